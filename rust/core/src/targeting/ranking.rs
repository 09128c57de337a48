//! Which target comes first.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::bearing::Bearing;

/// The measure that counts most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Priority {
    /// The nearest, for melee.
    #[default]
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
    /// By the angle, with only exact ties left to the distance.
    pub const BY_ANGLE: Self = Self {
        priority: Priority::Alignment,
        similar_distance: 0.0,
        similar_angle: 0.0,
    };

    /// The indices of `bearings`, best first, in O(n log n).
    ///
    /// Take the best by the priority. Of all within the similar band of that, the best by the other
    /// measure wins. Then the same is done with those that are left. Unlike a loop that keeps the
    /// best so far, this gives one answer whatever order the targets come in.
    pub fn order(&self, bearings: &[Bearing]) -> Vec<usize> {
        let measures = |index: usize| self.measures(&bearings[index]);
        let mut sorted: Vec<usize> = (0..bearings.len()).collect();
        sorted.sort_by(|&a, &b| self.by_priority(&bearings[a], &bearings[b]));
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

    /// The id of the first of [`Self::order`], among the `targets` that `accept` keeps. That is asked
    /// about as few as will do, and about each at most once, since it may have to cast rays. The
    /// targets are left in no order.
    pub fn best<Id: Copy + PartialEq>(
        &self,
        targets: &mut [(Id, Bearing)],
        mut accept: impl FnMut(Id) -> bool,
    ) -> Option<Id> {
        targets.sort_unstable_by(|a, b| self.by_priority(&a.1, &b.1));
        let place = targets.iter().position(|&(id, _)| accept(id))?;
        let ((first, bearing), rest) = (targets[place], &mut targets[place..]);
        let (measure, _, width) = self.measures(&bearing);
        let similar = rest.partition_point(|(_, it)| self.measures(it).0 <= measure + width);
        let band = &mut rest[..similar.max(1)];
        band.sort_unstable_by(|(_, a), (_, b)| {
            let other = |it| self.measures(it).1.abs();
            other(a)
                .total_cmp(&other(b))
                .then_with(|| self.by_priority(a, b))
        });
        (band.iter().map(|&(id, _)| id)).find(|&id| id == first || accept(id))
    }

    /// The measure that counts most, the other one, and the width of the similar band.
    fn measures(&self, bearing: &Bearing) -> (f32, f32, f32) {
        match self.priority {
            Priority::Distance => (bearing.distance, bearing.angle, self.similar_distance),
            Priority::Alignment => (bearing.angle, bearing.distance, self.similar_angle),
        }
    }

    /// Compares by the measure that counts most. Then the other decides, and then the place,
    /// which tells mirror images apart.
    fn by_priority(&self, a: &Bearing, b: &Bearing) -> Ordering {
        let by_place = || {
            let orders = (0..3).map(|axis| a.point[axis].total_cmp(&b.point[axis]));
            orders.fold(Ordering::Equal, Ordering::then)
        };
        let (first, second) = (self.measures(a), self.measures(b));
        (first.0.total_cmp(&second.0))
            .then_with(|| first.1.total_cmp(&second.1).then_with(by_place))
    }
}
