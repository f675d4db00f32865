use super::{DVec3, dvec3};

/// An axis-aligned box, in blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: DVec3,
    pub max: DVec3,
}

impl Aabb {
    pub const CUBE: Self = Self { min: DVec3::ZERO, max: DVec3::ONE };
    /// Overlaps nothing, and vanishes in a union.
    pub const NOTHING: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    pub const fn from_array([x0, y0, z0, x1, y1, z1]: [f64; 6]) -> Self {
        Self { min: dvec3(x0, y0, z0), max: dvec3(x1, y1, z1) }
    }

    #[inline]
    pub fn between(a: DVec3, b: DVec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// A body's box: both games halve the width in f32 and add in f64.
    #[inline]
    pub fn standing(feet: DVec3, width: f32, height: f32) -> Self {
        let half = f64::from(width / 2.0);
        Self {
            min: dvec3(feet.x - half, feet.y, feet.z - half),
            max: dvec3(feet.x + half, feet.y + f64::from(height), feet.z + half),
        }
    }

    #[inline]
    pub fn shift(self, by: DVec3) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn shift_axis(&mut self, axis: usize, by: f64) {
        self.min[axis] += by;
        self.max[axis] += by;
    }

    /// Covers the box's whole move by `by`.
    #[inline]
    pub fn stretch(self, by: DVec3) -> Self {
        Self { min: self.min + by.min(DVec3::ZERO), max: self.max + by.max(DVec3::ZERO) }
    }

    #[inline]
    pub fn grow(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Strict: touching is no overlap.
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (self.min.cmplt(other.max) & self.max.cmpgt(other.min)).all()
    }

    #[inline]
    pub fn touches(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }

    /// The min faces are inside and the max faces are not.
    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        (point.cmpge(self.min) & point.cmplt(self.max)).all()
    }

    pub fn centre(&self) -> DVec3 {
        self.min + 0.5 * (self.max - self.min)
    }

    pub fn size(&self) -> DVec3 {
        self.max - self.min
    }

    pub fn distance(&self, other: &Self) -> f64 {
        (other.min - self.max).max(self.min - other.max).max(DVec3::ZERO).length()
    }

    /// Where the segment `from + t·delta` enters, as `t` and the axis of the face, if `0 < t < before`.
    /// A segment that starts inside the box does not enter it.
    #[inline]
    pub fn entry(&self, from: DVec3, delta: DVec3, mut before: f64) -> Option<(f64, usize)> {
        const SLACK: f64 = 1e-7;
        let mut found = None;
        for axis in 0..3 {
            if delta[axis].abs() <= SLACK {
                continue;
            }
            let face = if delta[axis] > 0.0 { self.min[axis] } else { self.max[axis] };
            let t = (face - from[axis]) / delta[axis];
            let within = |other: usize| {
                let at = from[other] + t * delta[other];
                self.min[other] - SLACK < at && at < self.max[other] + SLACK
            };
            if 0.0 < t && t < before && within((axis + 1) % 3) && within((axis + 2) % 3) {
                before = t;
                found = Some((t, axis));
            }
        }
        found
    }
}
