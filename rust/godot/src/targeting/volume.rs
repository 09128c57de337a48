//! Volumes to search, and cutting them into tiles.
//!
//! Godot Physics takes the first 2,048 shapes within a query's bounds, and only then looks at their
//! layers. A floor of `GridMap` cells can so hide every target, unless each query is kept small.

use std::f32::consts::FRAC_PI_4;

use boresight_core::targeting::Solid;
use glam::{Affine3A, Vec3};
use godot::classes::{BoxShape3D, ConvexPolygonShape3D, Shape3D};
use godot::prelude::*;

use crate::scene::convert::Convert;

/// The side of a tile, in metres. However it is turned, it covers under half of the engine's limit
/// of one-metre cells.
const TILE: f32 = 20.0;
/// A volume as small as an attack's can afford tiles that are fine enough for cells of 25 cm.
const FINE_TILE: f32 = 7.0;
/// Bounds the work of one search: a longer cone gets longer slices.
const MOST_TILES: f32 = 8.0;

/// A piece of a volume, and its place in that.
pub type Tile = (Gd<Shape3D>, Affine3A);

fn tile_count(length: f32) -> f32 {
    (length / TILE).ceil().clamp(1.0, MOST_TILES)
}

/// Boxes that fill the bounds of `solid`. There are none if it is small enough as it is, or so large
/// that it would take too many.
pub fn tiles_of(solid: &Solid) -> Vec<Tile> {
    let (low, high) = solid.bounds();
    let side = if (high - low).max_element() <= FINE_TILE * 3.0 {
        FINE_TILE
    } else {
        TILE
    };
    let counts = ((high - low) / side).ceil().max(Vec3::ONE);
    if counts == Vec3::ONE
        || counts.element_product() > MOST_TILES.powi(2)
        || !(high - low).is_finite()
    {
        return Vec::new();
    }
    let size = (high - low) / counts;
    let mut shape = BoxShape3D::new_gd();
    shape.set_size(size.convert());
    let [across, up, along] = counts.as_uvec3().to_array();
    let cell = |index| glam::uvec3(index % across, index / across % up, index / across / up);
    let place = |index| Affine3A::from_translation(low + (cell(index).as_vec3() + 0.5) * size);
    let tile = |index| (shape.clone().upcast(), place(index));
    (0..across * up * along).map(tile).collect()
}

/// All that is within `angle` of +Z, out to `length`, with `room` metres to spare on each side.
#[derive(Clone, Copy, PartialEq)]
pub struct Cone {
    pub length: f32,
    pub angle: f32,
    pub room: f32,
}

impl Cone {
    /// A square frustum round the cone: whole, or if `is_tiled`, in slices along its length.
    pub fn tiles(self, is_tiled: bool) -> Vec<Tile> {
        let half_width = |depth: f32| match self.angle < FRAC_PI_4 {
            true => depth * self.angle.tan() + self.room,
            false => self.length + self.room,
        };
        let corners = |depth: f32| {
            let half = half_width(depth);
            [(half, half), (half, -half), (-half, half), (-half, -half)]
                .map(|(x, y)| Vector3::new(x, y, depth))
        };
        let count = if is_tiled {
            tile_count(self.length)
        } else {
            1.0
        };
        let slice = |index: u8| {
            let ends = [index, index + 1].map(|end| self.length * f32::from(end) / count);
            let mut shape = ConvexPolygonShape3D::new_gd();
            shape.set_points(&ends.into_iter().flat_map(corners).collect());
            (shape.upcast(), Affine3A::IDENTITY)
        };
        (0..count as u8).map(slice).collect()
    }
}
