//! The set-up commands, in the 3D toolbar and in the scene tree's context menu.

use godot::classes::editor_context_menu_plugin::ContextMenuSlot;
use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::{EditorContextMenuPlugin, EditorPlugin, IEditorContextMenuPlugin, MenuButton};
use godot::prelude::*;

use super::commands::COMMANDS;
use super::{dialog, scene};
use crate::scene::tree::node_by_id;

const TOOLBAR: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_MENU;

pub struct Menus {
    toolbar: InstanceId,
    context: Gd<BoresightCommands>,
}

impl Menus {
    pub fn add_to(plugin: &mut EditorPlugin) -> Self {
        let context = BoresightCommands::new_gd();
        plugin.add_context_menu_plugin(ContextMenuSlot::SCENE_TREE, &context);

        let mut toolbar = MenuButton::new_alloc();
        toolbar.set_text("Boresight");
        toolbar.set_flat(false);
        toolbar.set_theme_type_variation("FlatMenuButton");
        toolbar.set_switch_on_hover(true);
        if let Some(mut popup) = toolbar.get_popup() {
            for command in COMMANDS {
                popup.add_item(command.title);
            }
            popup.connect("index_pressed", &context.callable("run"));
        }
        plugin.add_control_to_container(TOOLBAR, &toolbar);
        let toolbar = toolbar.instance_id();
        Self { toolbar, context }
    }

    pub fn remove_from(self, plugin: &mut EditorPlugin) {
        dialog::close();
        plugin.remove_context_menu_plugin(&self.context);
        if let Some(toolbar) = node_by_id::<MenuButton>(self.toolbar) {
            plugin.remove_control_from_container(TOOLBAR, &toolbar);
            toolbar.free();
        }
    }
}

/// The menus call its methods by name: a closure would dangle once the library is reloaded.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorContextMenuPlugin)]
struct BoresightCommands {
    base: Base<EditorContextMenuPlugin>,
}

#[godot_api]
impl IEditorContextMenuPlugin for BoresightCommands {
    fn popup_menu(&mut self, _paths: PackedStringArray) {
        let Ok((_, selected)) = scene::one_selected() else {
            return;
        };
        let commands = (0_u32..).zip(COMMANDS);
        for (index, command) in commands.filter(|(_, it)| (it.suits)(&selected)) {
            let run = self.base().callable("run").bind(vslice![index]).unbind(1);
            self.base_mut().add_context_menu_item(command.title, &run);
        }
    }
}

#[godot_api]
impl BoresightCommands {
    #[func]
    fn run(&self, index: u32) {
        if let Some(command) = COMMANDS.get(index as usize) {
            dialog::open(command);
        }
    }
}
