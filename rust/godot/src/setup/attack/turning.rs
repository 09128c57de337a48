//! Which node of a character turns: the body, or something that carries its model.

use godot::classes::{RegEx, Script};
use godot::prelude::*;

use crate::scene::tree::subtree;

/// A statement that can change a node's yaw. Its group is the node with a dot, or empty for `self`.
const TURN: &str = r#"(?mx) (?: ^ | : ) [\ \t]*
    ( (?: [$%]? (?: [\w/%]+ | "[^"\n]+" ) \. )?? )
    (?: (?:global_)? transform \. )?
    (?: (?:global_)? (?: rotation (?:_degrees)? (?:\.y)? | basis | quaternion ) \s* [-+*]? = (?!=)
      | (?:global_)? transform \s* = .* (?: looking_at | rotated | orientation )
      | (?: look_at | look_at_from_position | rotate_y | rotate | global_rotate | rotate_object_local
          | set_quaternion | set_basis | set_rotation ) \( )"#;

/// The first of `carriers` that a script under `root` turns, and that script's file name. The
/// scripts are read, and not run.
pub fn turned_by_script(root: &Node, carriers: &[Gd<Node3D>]) -> Option<(Gd<Node3D>, GString)> {
    let turn = RegEx::create_from_string(TURN)?;
    let mut turned = Vec::new();
    for host in subtree::<Node>(root) {
        for script in std::iter::successors(host.get_script(), |it| it.get_base_script()) {
            for found in turn.search_all(&script.get_source_code()).iter_shared() {
                let subject = found.get_string_ex().name(&1.to_variant()).done();
                let node = node_named(subject.to_string().trim_end_matches('.'), &host, &script);
                turned.extend(node.map(|node| (node, script.get_path().get_file())));
            }
        }
    }
    (carriers.iter()).find_map(|node| turned.iter().find(|(it, _)| it == node).cloned())
}

/// The node that `subject` stands for in the `script` of `host`.
fn node_named(subject: &str, host: &Gd<Node>, script: &Gd<Script>) -> Option<Gd<Node3D>> {
    let at = |path: &str| host.try_get_node_as(&path.replace(['$', '"'], ""));
    match subject {
        "" | "self" => at("."),
        "owner" => host.get_owner().unwrap_or(host.clone()).try_cast().ok(),
        path if path.starts_with(['$', '%']) => at(path),
        // The editor has an exported variable's value, but runs no `@onready`.
        variable => host.get(variable).try_to().ok().or_else(|| {
            let declaration = RegEx::create_from_string(&format!(
                r#"\bvar\s+\Q{variable}\E\b[^=\n]*=\s*(?:get_node\(\^?)?([$%]*"[^"\n]+"|[$%][\w/%]+|get_parent\(\)|owner\b)"#
            ))?;
            let found = declaration.search(&script.get_source_code())?;
            let value = found.get_string_ex().name(&1.to_variant()).done();
            match value.to_string().as_str() {
                "get_parent()" => at(".."),
                "owner" => node_named("owner", host, script),
                path => at(path),
            }
        }),
    }
}
