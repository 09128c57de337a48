//! Which target comes first.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::bearing::Bearing;

/// The measure that counts most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
        let measures = |index: usize| self.measures(&bearings[index]);
        let sorted = self.by_priority(bearings);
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

    /// The first of [`Self::order`] among the targets that `accept` keeps. That is asked about as
    /// few as will do, and about each at most once, since it may have to cast rays.
    pub fn best(
        &self,
        bearings: &[Bearing],
        mut accept: impl FnMut(usize) -> bool,
    ) -> Option<usize> {
        let measures = |index: usize| self.measures(&bearings[index]);
        let mut sorted = self.by_priority(bearings);
        let place = sorted.iter().position(|&index| accept(index))?;
        let (first, rest) = (sorted[place], &mut sorted[place..]);
        let (measure, _, width) = measures(first);
        let similar = rest.partition_point(|&index| measures(index).0 <= measure + width);
        let band = &mut rest[..similar.max(1)];
        band.sort_by(|&a, &b| measures(a).1.abs().total_cmp(&measures(b).1.abs()));
        (band.iter().copied()).find(|&index| index == first || accept(index))
    }

    /// The measure that counts most, the other one, and the width of the similar band.
    fn measures(&self, bearing: &Bearing) -> (f32, f32, f32) {
        match self.priority {
            Priority::Distance => (bearing.distance, bearing.angle, self.similar_distance),
            Priority::Alignment => (bearing.angle, bearing.distance, self.similar_angle),
        }
    }

    /// The indices of `bearings`, by the measure that counts most. Targets that measure the same,
    /// as mirror images do, are told apart by their places.
    fn by_priority(&self, bearings: &[Bearing]) -> Vec<usize> {
        let key = |index: usize| {
            let Bearing { point, .. } = bearings[index];
            [self.measures(&bearings[index]).0, point.x, point.y, point.z]
        };
        let mut sorted: Vec<usize> = (0..bearings.len()).collect();
        sorted.sort_by(|&a, &b| {
            let orders = key(a).into_iter().zip(key(b)).map(|(a, b)| a.total_cmp(&b));
            orders.fold(Ordering::Equal, Ordering::then)
        });
        sorted
    }
}
