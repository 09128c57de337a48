//! Taylor series, for the small angles and steps that nearly every frame has.
//!
//! Within its range each is as exact as a float, and needs no root, division or call into the C
//! library.

/// The first terms of a series, taken in pairs so that they can be worked out side by side.
pub struct Series<const PAIRS: usize> {
    terms: [[f32; 2]; PAIRS],
    limit: f32,
}

/// atan(x) / x, of x².
pub const ARC_TANGENT: Series<4> = Series {
    terms: [
        [1.0, -1.0 / 3.0],
        [1.0 / 5.0, -1.0 / 7.0],
        [1.0 / 9.0, -1.0 / 11.0],
        [1.0 / 13.0, -1.0 / 15.0],
    ],
    limit: 0.16,
};

/// sin(x / 2) / x, of x².
pub const HALF_SINE: Series<2> = Series {
    terms: [[0.5, -1.0 / 48.0], [1.0 / 3840.0, -1.0 / 645_120.0]],
    limit: 0.7,
};

/// cos(x / 2), of x².
pub const HALF_COSINE: Series<2> = Series {
    terms: [[1.0, -1.0 / 8.0], [1.0 / 384.0, -1.0 / 46_080.0]],
    limit: 0.7,
};

/// (1 - exp(-x)) / x, of x.
pub const MEAN_DECAY: Series<4> = Series {
    terms: [
        [1.0, -1.0 / 2.0],
        [1.0 / 6.0, -1.0 / 24.0],
        [1.0 / 120.0, -1.0 / 720.0],
        [1.0 / 5040.0, -1.0 / 40_320.0],
    ],
    limit: 0.5,
};

impl<const PAIRS: usize> Series<PAIRS> {
    /// The sum at `x`, which must not be negative. `None` if that is out of range, or NaN.
    pub fn at(&self, x: f32) -> Option<f32> {
        let pairs = self.terms.iter().rev().map(|[even, odd]| even + odd * x);
        (pairs.reduce(|sum, pair| sum * (x * x) + pair)).filter(|_| x <= self.limit)
    }
}
