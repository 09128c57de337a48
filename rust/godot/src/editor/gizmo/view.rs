//! One of the editor's 3D views, and where the world appears in it.

use glam::Vec3;
use godot::classes::{Camera3D, Control, EditorInterface};
use godot::prelude::*;

use crate::scene::convert::Convert;
use crate::scene::tree::ancestors;

#[derive(PartialEq)]
pub struct View {
    viewport: InstanceId,
    /// Holds the picture, and the canvas that is drawn over it.
    panel: InstanceId,
    from_world: Transform3D,
    projection: Projection,
    size: Vector2,
}

impl View {
    /// The views that are showing.
    pub fn all() -> Vec<Self> {
        const MOST: i32 = 4;
        (0..MOST).filter_map(Self::at).collect()
    }

    fn at(index: i32) -> Option<Self> {
        let editor = EditorInterface::singleton();
        let viewport = editor.get_editor_viewport_3d_ex().idx(index).done()?;
        let picture = viewport.get_parent()?.try_cast::<Control>().ok()?;
        let camera = viewport
            .get_camera_3d()
            .filter(|_| picture.is_visible_in_tree())?;
        Some(Self {
            panel: picture.get_parent()?.instance_id(),
            from_world: camera.get_camera_transform().convert().inverse().convert(),
            projection: camera.get_camera_projection(),
            size: picture.get_size(),
            viewport: viewport.instance_id(),
        })
    }

    pub fn has_canvas(&self, canvas: &Gd<Control>) -> bool {
        ancestors(canvas).any(|node| node.instance_id() == self.panel)
    }

    pub fn has_camera(&self, camera: &Gd<Camera3D>) -> bool {
        (camera.get_parent()).is_some_and(|it| it.instance_id() == self.viewport)
    }

    /// Where `point` appears, in the canvas's pixels. `None` if it is behind the camera.
    pub fn point(&self, point: Vec3) -> Option<Vector2> {
        let clip = self.clip(point);
        (ahead(clip) > 0.0).then(|| self.pixel(clip))
    }

    /// How many pixels from the `pointer` a `point` of the world appears.
    pub fn distance(&self, point: Vec3, pointer: Vector2) -> Option<f32> {
        Some(self.point(point)?.distance_to(pointer))
    }

    /// The part of a line that is ahead of the camera.
    pub fn line(&self, from: Vec3, to: Vec3) -> Option<[Vector2; 2]> {
        let (from, to) = (self.clip(from), self.clip(to));
        let cut = || from.lerp(to, ahead(from) / (ahead(from) - ahead(to)));
        let ends = match (ahead(from) > 0.0, ahead(to) > 0.0) {
            (true, true) => [from, to],
            (true, false) => [from, cut()],
            (false, true) => [cut(), to],
            (false, false) => return None,
        };
        Some(ends.map(|end| self.pixel(end)))
    }

    fn clip(&self, point: Vec3) -> Vector4 {
        let Vector3 { x, y, z } = self.from_world * point.convert();
        self.projection * Vector4::new(x, y, z, 1.0)
    }

    fn pixel(&self, clip: Vector4) -> Vector2 {
        (Vector2::new(clip.x, -clip.y) / clip.w + Vector2::ONE) * self.size / 2.0
    }
}

/// How far a point in clip space is beyond the near plane. Negative before it.
fn ahead(clip: Vector4) -> f32 {
    clip.z + clip.w
}
