//! A bow, which shoots across its length.

use glam::{Mat3, Vec3};

use super::names::Words;
use crate::geometry::Ray;

/// Whether `name` is a bow's. A crossbow shoots along its length, as a gun does.
pub fn is_bow(name: &str) -> bool {
    let words = Words::of(name);
    words.has(&["bow", "longbow", "shortbow", "recurve"]) && !words.contains(&["cross"])
}

/// The line of an arrow, from the front of the bow's middle. `None` if the mesh has no size.
///
/// A bow is flat, and the arrow lies in its plane. Of the two ways along that line, it takes the one
/// nearer to `reach`, the way in which the arm holds the bow out.
pub fn find_arrow(triangles: &[[Vec3; 3]], reach: Vec3) -> Option<Ray> {
    let (middle, spread) = spread_of(triangles)?;
    let columns = [spread.x_axis, spread.y_axis, spread.z_axis];
    let widest = (columns.into_iter()).max_by(|a, b| a.length().total_cmp(&b.length()))?;
    let length = settle(widest, |way| spread * way)?;
    let across = |way: Vec3| way.reject_from_normalized(length);
    let start = (across(reach).try_normalize()).unwrap_or(length.any_orthonormal_vector());
    let direction = settle(start, |way| across(spread * way)).unwrap_or(start);
    let depths = (triangles.as_flattened().iter()).map(|&it| (it - middle).dot(direction));
    Some(Ray {
        origin: middle + direction * depths.fold(0.0, f32::max),
        direction,
    })
}

/// The centre of the surface, and its covariance.
fn spread_of(triangles: &[[Vec3; 3]]) -> Option<(Vec3, Mat3)> {
    let square = |it: Vec3| Mat3::from_cols(it * it.x, it * it.y, it * it.z);
    let (mut total, mut first, mut second) = (0.0, Vec3::ZERO, Mat3::ZERO);
    for &[a, b, c] in triangles {
        let (area, sum) = ((b - a).cross(c - a).length(), a + b + c);
        if area.is_normal() {
            total += area;
            first += sum * area / 3.0;
            second += (square(a) + square(b) + square(c) + square(sum)) * area / 12.0;
        }
    }
    let middle = first / total;
    (middle.is_finite()).then(|| (middle, second / total - square(middle)))
}

/// The direction that `stretch` lengthens most, found from `start` by power iteration.
fn settle(start: Vec3, stretch: impl Fn(Vec3) -> Vec3) -> Option<Vec3> {
    (0..24).try_fold(start.try_normalize()?, |way, _| {
        stretch(way).try_normalize()
    })
}
