//! The one way to keep a node from one call to the next.

use godot::prelude::*;

/// A node that the game may free or take out of the tree at any time, with or without a signal.
///
/// Each access checks the instance id. The game's code never runs while a runtime is borrowed, so a
/// reference into one holds for as long as it can be used. Should one be cloned and kept, the godot
/// crate's own check turns the slip into an error message.
///
/// That check runs again whenever a `Gd` is dereferenced, and takes a lock. For several calls in a
/// row, dereference it once.
pub struct NodeRef<T: GodotClass>(Gd<T>);

/// The node has been freed, or has left the tree.
#[derive(Clone, Copy)]
pub struct Gone;

impl<T: Inherits<Node>> NodeRef<T> {
    pub fn new(node: Gd<T>) -> Self {
        Self(node)
    }

    pub fn id(&self) -> InstanceId {
        self.0.instance_id_unchecked()
    }

    /// The node, unless it has been freed.
    pub fn get(&self) -> Result<&Gd<T>, Gone> {
        self.0.is_instance_valid().then_some(&self.0).ok_or(Gone)
    }

    /// The node to change, unless it has been freed.
    pub fn get_mut(&mut self) -> Result<&mut Gd<T>, Gone> {
        (self.0.is_instance_valid().then_some(&mut self.0)).ok_or(Gone)
    }

    /// Another reference to the node, unless it has been freed.
    pub fn try_clone(&self) -> Result<Self, Gone> {
        self.get().cloned().map(Self)
    }

    /// The node, if it is in the tree. Only there has it a global transform and a world.
    pub fn in_tree(&self) -> Result<&Gd<T>, Gone> {
        let node = self.get()?;
        (node.upcast_ref().is_inside_tree().then_some(node)).ok_or(Gone)
    }
}

impl NodeRef<Node3D> {
    /// The node, dereferenced, if it is in the tree.
    #[inline]
    pub fn placed(&self) -> Result<&Node3D, Gone> {
        let node: &Node3D = self.get()?;
        node.is_inside_tree().then_some(node).ok_or(Gone)
    }

    #[inline]
    pub fn global_transform(&self) -> Result<Transform3D, Gone> {
        Ok(self.placed()?.get_global_transform())
    }

    #[inline]
    pub fn local_transform(&self) -> Result<Transform3D, Gone> {
        Ok(self.placed()?.get_transform())
    }
}
