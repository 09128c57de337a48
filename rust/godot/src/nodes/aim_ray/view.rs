//! The lines of sight of a camera and of a pair of eyes.

use boresight_core::geometry::Ray;
use glam::{Affine3A, Vec3};
use godot::classes::Camera3D;
use godot::classes::camera_3d::ProjectionType;

/// The line through the middle of `camera`'s picture. It starts level with `eyes`, so that nothing
/// between the camera and the character is aimed at.
pub fn camera_line(camera: &Camera3D, transform: &Affine3A, eyes: Vec3) -> Option<Ray> {
    let basis = transform.matrix3;
    let [right, up, back] =
        [basis.x_axis, basis.y_axis, basis.z_axis].map(|axis| Vec3::from(axis).normalize_or_zero());
    let mut direction = -back;
    if camera.get_projection() == ProjectionType::FRUSTUM {
        let skew = camera.get_frustum_offset() / camera.get_near();
        direction += right * skew.x + up * skew.y;
    }
    let offset = right * camera.get_h_offset() + up * camera.get_v_offset();
    let mut line = Ray {
        origin: Vec3::from(transform.translation) + offset,
        direction: direction.try_normalize()?,
    };
    line.origin = line.at(line.depth_of(eyes).max(0.0));
    line.is_sound().then_some(line)
}

pub fn eye_line(transform: &Affine3A) -> Option<Ray> {
    Ray::along(transform, Vec3::NEG_Z)
}
