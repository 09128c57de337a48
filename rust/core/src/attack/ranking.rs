//! Which target comes first.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::bearing::Bearing;

/// The measure that counts most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Priority {
    /// The nearest, for melee.
    Distance,
    /// The best aligned, for ranged attacks.
    Alignment,
}

/// How targets are ranked. The two bands must not be negative.
#[derive(Clone, Copy, Debug)]
pub struct Ranking {
    /// See [`Priority`].
    pub priority: Priority,
    /// Within this of the nearest, the angle decides.
    pub similar_distance: f32,
    /// Within this of the best aligned, the distance decides.
    pub similar_angle: f32,
}

impl Ranking {
    /// The indices of `bearings`, best first, in O(n log n).
    ///
    /// Take the best by the priority. Of all within the similar band of that, the best by the other
    /// measure wins. Then the same is done with those that are left. Unlike a loop that keeps the
    /// best so far, this gives one answer whatever order the targets come in.
    pub fn order(&self, bearings: &[Bearing]) -> Vec<usize> {
        let measures = |index: usize| {
            let Bearing {
                distance, angle, ..
            } = bearings[index];
            match self.priority {
                Priority::Distance => (distance, angle, self.similar_distance),
                Priority::Alignment => (angle, distance, self.similar_angle),
            }
        };
        // Targets that measure the same, as mirror images do, are told apart by their places.
        let by_priority = |&a: &usize, &b: &usize| {
            let key = |index: usize| {
                [measures(index).0]
                    .into_iter()
                    .chain(bearings[index].point.to_array())
            };
            (key(a).zip(key(b))).fold(Ordering::Equal, |order, (a, b)| order.then(a.total_cmp(&b)))
        };
        let mut sorted: Vec<usize> = (0..bearings.len()).collect();
        sorted.sort_by(by_priority);

        let mut order = Vec::with_capacity(sorted.len());
        let mut taken = vec![false; sorted.len()];
        // Places in `sorted`, by the other measure. Floats that aren't negative sort as their bits.
        let mut band = BTreeSet::new();
        let mut band_end = 0;
        for best in 0..sorted.len() {
            let (measure, _, width) = measures(sorted[best]);
            let is_similar =
                |place: usize| place <= best || measures(sorted[place]).0 <= measure + width;
            while band_end < sorted.len() && is_similar(band_end) {
                band.insert((measures(sorted[band_end]).1.abs().to_bits(), band_end));
                band_end += 1;
            }
            while !taken[best]
                && let Some((_, place)) = band.pop_first()
            {
                taken[place] = true;
                order.push(sorted[place]);
            }
        }
        order
    }
}
