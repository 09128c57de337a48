//! Showing debug lines and labels, in an exported game too.

use godot::classes::base_material_3d::{BillboardMode, Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::label_3d::DrawFlags;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{IMeshInstance3D, ImmediateMesh, Label3D, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use super::lines::DebugLines;
use crate::scene::convert::Convert;
use crate::scene::node_ref::{Gone, NodeRef};

const NAME: &str = "BoresightDebugView";
/// For how many seconds to show lines that are drawn anew in every frame.
pub const UNTIL_RENEWED: f64 = 0.1;

/// Shows `lines` under `host` for `seconds`, in place of the last ones. It may add nodes, which runs
/// the game's signal handlers, so nothing may be borrowed.
pub fn show(host: &mut Node, lines: &DebugLines, seconds: f64) -> Result<(), Gone> {
    let mut view = match host.try_get_node_as(NAME) {
        Some(view) => NodeRef::new(view),
        None => {
            let view = new_view();
            host.add_child_ex(&view).internal(InternalMode::BACK).done();
            NodeRef::new(view)
        }
    };
    view.get_mut()?.bind_mut().seconds_left = seconds;
    if let Some(Ok(mut mesh)) = view.get()?.get_mesh().map(Gd::try_cast::<ImmediateMesh>) {
        draw_lines(&mut mesh, lines);
    }
    for _ in view.get()?.get_child_count() as usize..lines.labels.len() {
        view.get_mut()?.add_child(&new_label());
    }
    let labels = view.get()?.get_children();
    for (index, mut label) in (labels.iter_shared().flat_map(Gd::try_cast::<Label3D>)).enumerate() {
        match lines.labels.get(index) {
            Some((point, text, color)) => {
                label.set_position(point.convert());
                label.set_text(text);
                label.set_modulate(*color);
            }
            None => label.set_text(""),
        }
    }
    Ok(())
}

/// An internal child of the node that draws. It frees itself when it has not been drawn to for a
/// while.
#[derive(GodotClass)]
#[class(init, tool, internal, base = MeshInstance3D)]
struct BoresightDebugView {
    seconds_left: f64,
    base: Base<MeshInstance3D>,
}

#[godot_api]
impl IMeshInstance3D for BoresightDebugView {
    fn process(&mut self, delta: f64) {
        // The check comes first, so that a long frame cannot end the lines before they are renewed.
        if self.seconds_left < 0.0 {
            self.base_mut().queue_free();
        }
        self.seconds_left -= delta;
    }
}

fn new_view() -> Gd<BoresightDebugView> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
    material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
    material.set_flag(Flags::DISABLE_FOG, true);
    material.set_transparency(Transparency::ALPHA);

    let mut view = BoresightDebugView::new_alloc();
    view.set_name(NAME);
    view.set_mesh(&ImmediateMesh::new_gd());
    view.set_material_override(&material);
    view.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    view.set_as_top_level(true);
    view.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    view
}

fn new_label() -> Gd<Label3D> {
    let mut label = Label3D::new_alloc();
    label.set_billboard_mode(BillboardMode::ENABLED);
    label.set_draw_flag(DrawFlags::FIXED_SIZE, true);
    label.set_draw_flag(DrawFlags::DISABLE_DEPTH_TEST, true);
    label.set_pixel_size(0.001);
    label.set_offset(Vector2::new(0.0, 32.0));
    label
}

fn draw_lines(mesh: &mut ImmediateMesh, lines: &DebugLines) {
    mesh.clear_surfaces();
    if lines.lines.is_empty() {
        return;
    }
    mesh.surface_begin(PrimitiveType::LINES);
    for &(from, to, color) in &lines.lines {
        mesh.surface_set_color(color);
        mesh.surface_add_vertex(from.convert());
        mesh.surface_add_vertex(to.convert());
    }
    mesh.surface_end();
}
