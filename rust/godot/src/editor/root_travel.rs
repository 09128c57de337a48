//! The inspector's button that fills in an attack's `root_travel` from a clip.

use godot::classes::{
    AnimationMixer, EditorInspectorPlugin, EditorInterface, IEditorInspectorPlugin, MenuButton,
    PopupMenu,
};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use super::scene;
use crate::scene::tree::subtree;
use crate::skeleton::root_motion::root_travel;

const PROPERTY: &str = "root_travel";
/// The step of the property in the inspector, in metres. A root that goes less far stands still.
const STEP: f64 = 0.001;

/// The button calls its methods by name: a closure would dangle once the library is reloaded.
#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorInspectorPlugin)]
pub struct BoresightRootTravel {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for BoresightRootTravel {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|it| it.is_class("AimAssistParameters"))
    }

    fn parse_property(
        &mut self,
        object: Option<Gd<Object>>,
        _type: VariantType,
        name: GString,
        _hint: PropertyHint,
        _hint_string: GString,
        _usage: PropertyUsageFlags,
        _wide: bool,
    ) -> bool {
        if name != PROPERTY {
            return false;
        }
        let mut button = MenuButton::new_alloc();
        button.set_text("Root Travel from a Clip...");
        button.set_tooltip_text("Sets root_travel to how far a clip's root has gone at hit_time.");
        button.set_flat(false);
        button.set_theme_type_variation("InspectorActionButton");
        if let Some(mut menu) = button.get_popup() {
            let [list, pick] = ["list_clips", "pick_clip"]
                .map(|method| self.base().callable(method).bind(vslice![menu, object]));
            button.connect("about_to_popup", &list);
            menu.connect("index_pressed", &pick);
        }
        self.base_mut()
            .add_property_editor_ex(PROPERTY, &button)
            .add_to_end(true)
            .done();
        false
    }
}

#[godot_api]
impl BoresightRootTravel {
    /// Fills `menu` with the clips of the edited scene that have root motion, or else with why there
    /// are none.
    #[func]
    fn list_clips(&self, mut menu: Gd<PopupMenu>, parameters: Gd<Object>) {
        menu.clear();
        let hit_time: f32 = parameters.get("hit_time").to();
        let mixers: Vec<_> = (scene::root().iter())
            .flat_map(|root| subtree::<AnimationMixer>(root))
            .collect();
        for mixer in &mixers {
            add_clips(&mut menu, mixer, hit_time.into());
        }
        if menu.get_item_count() == 0 {
            menu.add_item(why_none(&mixers));
            menu.set_item_disabled(0, true);
        }
    }

    #[func]
    fn pick_clip(&self, index: i32, menu: Gd<PopupMenu>, parameters: Gd<Object>) {
        let (before, after) = (parameters.get(PROPERTY), menu.get_item_metadata(index));
        if let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() {
            let action = history.create_action_ex("Set root_travel from a clip");
            action.custom_context(&parameters).done();
            history.add_do_property(&parameters, PROPERTY, &after);
            history.add_undo_property(&parameters, PROPERTY, &before);
            history.commit_action();
        }
    }
}

/// Each item has its travel as its metadata. A clip that moves only after `hit_time` is greyed out.
fn add_clips(menu: &mut PopupMenu, mixer: &Gd<AnimationMixer>, hit_time: f64) {
    let mut heading = Some(format!("{}, by hit_time {hit_time:.2} s", mixer.get_name()));
    for clip in mixer.get_animation_list().as_slice() {
        let travel = |until| {
            let metres = root_travel(mixer, &clip.into(), until).unwrap_or_default();
            (f64::from(metres) / STEP).round() * STEP
        };
        let by_blow = travel(hit_time);
        if by_blow == 0.0 && travel(f64::INFINITY) == 0.0 {
            continue;
        }
        if let Some(heading) = heading.take() {
            menu.add_separator_ex().label(&heading).done();
            menu.set_item_disabled(-1, true);
        }
        menu.add_item(&format!("{clip}: {by_blow:.2} m"));
        menu.set_item_metadata(-1, &by_blow.to_variant());
        menu.set_item_disabled(-1, by_blow == 0.0);
    }
}

fn why_none(mixers: &[Gd<AnimationMixer>]) -> &'static str {
    if mixers.is_empty() {
        "This scene has no AnimationPlayer or AnimationTree. Open the character's scene."
    } else if mixers
        .iter()
        .all(|it| it.get_root_motion_track().is_empty())
    {
        "No AnimationPlayer or AnimationTree has a root_motion_track. Set that first."
    } else {
        "No clip moves the root_motion_track. Check that it names the root bone."
    }
}
