//! Debug lines and labels, which work in an exported game too.

use glam::{Quat, Vec3};
use godot::classes::base_material_3d::{BillboardMode, Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::label_3d::DrawFlags;
use godot::classes::mesh::PrimitiveType;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{IMeshInstance3D, ImmediateMesh, Label3D, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use super::convert::Convert;

/// What to draw, in the world.
#[derive(Default, PartialEq)]
pub struct Sketch {
    pub lines: Vec<(Vec3, Vec3, Color)>,
    pub labels: Vec<(Vec3, String, Color)>,
}

impl Sketch {
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        if from.is_finite() && to.is_finite() {
            self.lines.push((from, to, color));
        }
    }

    /// Lines from each point to the next.
    pub fn path(&mut self, points: impl IntoIterator<Item = Vec3>, color: Color) {
        points.into_iter().reduce(|from, to| {
            self.line(from, to, color);
            to
        });
    }

    /// The outline of what `middle` sweeps when it turns by `angle` to each side about `axis`.
    pub fn fan(&mut self, apex: Vec3, middle: Vec3, axis: Vec3, angle: f32, color: Color) {
        const SEGMENTS: i8 = 24;
        let rim = (-SEGMENTS..=SEGMENTS).map(|step| {
            let turn = angle.min(std::f32::consts::PI) * f32::from(step) / f32::from(SEGMENTS);
            apex + Quat::from_axis_angle(axis, turn) * middle
        });
        self.path([apex].into_iter().chain(rim).chain([apex]), color);
    }

    /// Three short lines that cross at `point`.
    pub fn cross(&mut self, point: Vec3, radius: f32, color: Color) {
        for axis in Vec3::AXES {
            self.line(point - axis * radius, point + axis * radius, color);
        }
    }

    pub fn label(&mut self, point: Vec3, text: String, color: Color) {
        if point.is_finite() {
            self.labels.push((point, text, color));
        }
    }
}

/// Shows a [`Sketch`]. It is an internal child of the node that draws, made when first needed, and
/// it frees itself when it has not been drawn to for a while.
#[derive(GodotClass)]
#[class(init, tool, internal, base = MeshInstance3D)]
pub struct BoresightDebugView {
    #[init(val = ImmediateMesh::new_gd())]
    mesh: Gd<ImmediateMesh>,
    labels: Vec<Gd<Label3D>>,
    seconds_left: f64,
    base: Base<MeshInstance3D>,
}

#[godot_api]
impl IMeshInstance3D for BoresightDebugView {
    fn process(&mut self, delta: f64) {
        // The check comes first, so that a long frame cannot end a sketch before it is renewed.
        if self.seconds_left < 0.0 {
            self.base_mut().queue_free();
        }
        self.seconds_left -= delta;
    }
}

impl BoresightDebugView {
    const NAME: &str = "BoresightDebugView";
    /// How long to show a sketch that is drawn anew in every frame.
    pub const UNTIL_RENEWED: f64 = 0.1;

    /// Shows `sketch` under `host` for `seconds`, in place of the last one. `host` must not be
    /// bound, since a new child notifies it.
    pub fn show(host: &mut Node, sketch: &Sketch, seconds: f64) {
        let mut view = host.try_get_node_as(Self::NAME).unwrap_or_else(|| {
            let view = Self::create();
            host.add_child_ex(&view).internal(InternalMode::BACK).done();
            view
        });
        let mut view = view.bind_mut();
        view.seconds_left = seconds;
        view.draw_lines(sketch);
        view.draw_labels(sketch);
    }

    fn create() -> Gd<Self> {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        material.set_flag(Flags::DISABLE_FOG, true);
        material.set_transparency(Transparency::ALPHA);

        let mut view = Self::new_alloc();
        let mesh = view.bind().mesh.clone();
        view.set_name(Self::NAME);
        view.set_mesh(&mesh);
        view.set_material_override(&material);
        view.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        view.set_as_top_level(true);
        view.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        view
    }

    fn draw_lines(&mut self, sketch: &Sketch) {
        self.mesh.clear_surfaces();
        if sketch.lines.is_empty() {
            return;
        }
        self.mesh.surface_begin(PrimitiveType::LINES);
        for &(from, to, color) in &sketch.lines {
            self.mesh.surface_set_color(color);
            self.mesh.surface_add_vertex(from.convert());
            self.mesh.surface_add_vertex(to.convert());
        }
        self.mesh.surface_end();
    }

    fn draw_labels(&mut self, sketch: &Sketch) {
        // A game that searches the tree finds internal nodes too, and may free them.
        self.labels.retain(Gd::is_instance_valid);
        while self.labels.len() < sketch.labels.len() {
            let mut label = Label3D::new_alloc();
            label.set_billboard_mode(BillboardMode::ENABLED);
            label.set_draw_flag(DrawFlags::FIXED_SIZE, true);
            label.set_draw_flag(DrawFlags::DISABLE_DEPTH_TEST, true);
            label.set_pixel_size(0.001);
            label.set_offset(Vector2::new(0.0, 32.0));
            self.base_mut().add_child(&label);
            self.labels.push(label);
        }
        for (index, label) in self.labels.iter_mut().enumerate() {
            label.set_visible(index < sketch.labels.len());
            if let Some((point, text, color)) = sketch.labels.get(index) {
                label.set_position(point.convert());
                label.set_text(text);
                label.set_modulate(*color);
            }
        }
    }
}
