//! Finding the nodes that properties name.

use godot::init::is_editor_hint;
use godot::prelude::*;

use super::class::NodeClass;
use super::context::Context;
use super::problems::{Problem, Problems};
use crate::scene::watch::{Cached, Watch};

/// A `*_node` property, described for its messages.
pub struct Link {
    pub property: &'static str,
    /// Completes "Set it to ...".
    pub wanted: &'static str,
}

impl Link {
    /// The node at `path` from `host`, which `watch` then watches.
    pub fn find<T>(&self, host: &Node, path: &NodePath, watch: &mut Watch) -> Result<Gd<T>, Problem>
    where
        T: Inherits<Node>,
    {
        let Self { property, wanted } = self;
        let problem =
            |cause: &str| Problem::new(format!("{property} {cause}. Set it to {wanted}."));
        if path.is_empty() {
            return Err(problem("is empty"));
        }
        let node = host.get_node_or_null(path);
        let node = node.filter(|node| node.is_inside_tree()).ok_or_else(|| {
            problem(&format!(
                "is \"{path}\", but no node is there: it may have been freed, moved or renamed"
            ))
        })?;
        watch.node(&node);
        node.try_cast()
            .map_err(|node| problem(&format!("is \"{path}\", which is a {}", node.get_class())))
    }
}

/// What a `*_node` property leads to, where that comes and goes in the course of a game, as a target
/// or a gun does.
pub struct Transient<T> {
    pub cached: Cached<T>,
    /// The last path that led to it.
    found_at: Option<NodePath>,
}

impl<T> Default for Transient<T> {
    fn default() -> Self {
        Self {
            cached: Cached::default(),
            found_at: None,
        }
    }
}

impl<T> Transient<T> {
    /// As [`Cached::get_or_find`]. Once `path` has led to something, it is a
    /// [quiet](Problem::quiet) problem that it no longer does, or has been cleared.
    pub fn get_or_find(
        &mut self,
        path: &NodePath,
        find: impl FnOnce(&mut Watch) -> Result<T, Problem>,
    ) -> Result<&mut T, Problem> {
        let found_at = &mut self.found_at;
        self.cached.get_or_find(|watch| {
            let found = find(watch).map_err(|problem| match found_at {
                Some(last) if last == path || path.is_empty() => problem.quiet(),
                _ => problem,
            })?;
            *found_at = (!is_editor_hint()).then(|| path.clone());
            Ok(found)
        })
    }

    /// Reads the value, which `find` binds if that is needed. See [`read_bound`].
    #[inline]
    pub fn read<R>(
        &mut self,
        path: &NodePath,
        find: impl FnOnce(&mut Watch) -> Result<T, Problem>,
        mut read: impl FnMut(&mut T) -> Result<R, Problems>,
    ) -> Result<R, Problems> {
        read_bound(&mut self.cached, &mut read)
            .unwrap_or_else(|| read(self.get_or_find(path, find)?))
    }
}

/// What `read` gives for the value in `cache`, unless that has to be bound first.
///
/// A read checks each node that it touches, so a steady frame needs no other check. One that fails
/// with no problem to tell has met a node that is gone, and the value is bound anew.
#[inline]
pub fn read_bound<T, R>(
    cache: &mut Cached<T>,
    read: impl FnOnce(&mut T) -> Result<R, Problems>,
) -> Option<Result<R, Problems>> {
    let result = read(cache.get_mut()?);
    if result.as_ref().is_err_and(Problems::is_empty) {
        cache.expire();
        return None;
    }
    Some(result)
}

/// The rig in `cache`, which `bind` finds if that is needed. It fails for a node that is out of the
/// tree, or has a bad value.
#[inline]
pub fn bound_rig<'a, T>(
    cache: &'a mut Cached<T>,
    cx: &Context<impl NodeClass>,
    bind: impl FnOnce(&mut Watch) -> Result<T, Problems>,
) -> Result<&'a mut T, Problems> {
    let mut problems = cx.bad_values.clone();
    if cx.is_in_tree()
        && let Some(rig) = problems.note(cache.get_or_find(bind))
        && problems.is_empty()
    {
        return Ok(rig);
    }
    Err(problems)
}

/// The node that a saved state names. `path` may be any text, since it may come from the network.
pub fn saved_node<T: Inherits<Node>>(host: &Node, path: &str) -> Option<Gd<T>> {
    let is_path = path.starts_with('/') && !path.contains([':', '\0']) && host.is_inside_tree();
    is_path.then(|| host.try_get_node_as(path))?
}
