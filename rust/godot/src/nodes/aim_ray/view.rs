//! The lines of sight of a camera and of a pair of eyes.

use boresight_core::geometry::Ray;
use glam::{Affine3A, Vec2, Vec3};
use godot::classes::Camera3D;
use godot::classes::camera_3d::ProjectionType;

pub const MIDDLE: Vec2 = Vec2::splat(0.5);

/// The line through `point` of `camera`'s picture, which is (0, 0) at the top left and (1, 1) at the
/// bottom right.
pub fn camera_line(camera: &Camera3D, transform: &Affine3A, point: Vec2) -> Option<Ray> {
    let basis = transform.matrix3;
    let [right, up, back] =
        [basis.x_axis, basis.y_axis, basis.z_axis].map(|axis| Vec3::from(axis).normalize_or_zero());
    let (mut shift, mut skew) = (
        Vec2::new(camera.get_h_offset(), camera.get_v_offset()),
        Vec2::ZERO,
    );
    let kind = camera.get_projection();
    if point != MIDDLE || kind == ProjectionType::FRUSTUM {
        let [x, y, z, _] = camera.get_camera_projection().cols;
        let across =
            ((point - MIDDLE) * Vec2::new(2.0, -2.0) + Vec2::new(z.x, z.y)) / Vec2::new(x.x, y.y);
        *if kind == ProjectionType::ORTHOGONAL {
            &mut shift
        } else {
            &mut skew
        } += across;
    }
    let line = Ray {
        origin: Vec3::from(transform.translation) + right * shift.x + up * shift.y,
        direction: (right * skew.x + up * skew.y - back).try_normalize()?,
    };
    line.is_sound().then_some(line)
}

/// Where the mouse is in `camera`'s picture, as [`camera_line`] takes it.
pub fn cursor_point(camera: &Camera3D) -> Option<Vec2> {
    let viewport = camera.get_viewport()?;
    let point = viewport.get_mouse_position() / viewport.get_visible_rect().size;
    point.is_finite().then_some(Vec2::new(point.x, point.y))
}

pub fn eye_line(transform: &Affine3A) -> Option<Ray> {
    Ray::along(transform, Vec3::NEG_Z)
}
