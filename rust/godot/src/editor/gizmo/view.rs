//! One of the editor's 3D views, and where the world appears in it.

use glam::Vec3;
use godot::classes::{Camera3D, Control, EditorInterface};
use godot::prelude::*;

use crate::scene::convert::Convert;

#[derive(PartialEq)]
pub struct View {
    camera: Gd<Camera3D>,
    /// Holds the picture, and the canvas that is drawn over it.
    panel: Gd<Node>,
    from_world: Transform3D,
    projection: Projection,
    size: Vector2,
}

impl View {
    /// Those that are showing.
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
            panel: picture.get_parent()?,
            from_world: camera.get_camera_transform().convert().inverse().convert(),
            projection: camera.get_camera_projection(),
            size: picture.get_size(),
            camera,
        })
    }

    pub fn has_canvas(&self, canvas: &Gd<Control>) -> bool {
        self.panel.is_ancestor_of(canvas)
    }

    pub fn has_camera(&self, camera: &Gd<Camera3D>) -> bool {
        self.camera.get_parent() == camera.get_parent()
    }

    /// In the canvas's pixels. `None` if it is behind the camera.
    pub fn point(&self, point: Vec3) -> Option<Vector2> {
        let clip = self.clip(point);
        (ahead(clip) > 0.0).then(|| self.pixel(clip))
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

/// Positive beyond the near plane.
fn ahead(clip: Vector4) -> f32 {
    clip.z + clip.w
}
