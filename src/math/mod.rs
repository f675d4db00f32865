//! Arithmetic that both games share.

mod aabb;
mod random;

pub use aabb::Aabb;
pub use bevy::math::{DVec3, IVec3, dvec3, ivec3};
pub use random::{Stream, hash_text, mix};

/// Cells further out than this are all air, which keeps cell arithmetic from overflowing.
const FARTHEST: f64 = 1e9;

/// `f64::floor` is a library call on the default x86-64 target; this is a few instructions.
#[inline(always)]
pub fn floor(x: f64) -> i32 {
    // Adding 1.5 × 2^52 leaves the nearest integer in the low bits.
    const SHIFT: f64 = 6_755_399_441_055_744.0;
    let x = x.clamp(-FARTHEST, FARTHEST);
    let shifted = x + SHIFT;
    shifted.to_bits() as i32 - i32::from(shifted - SHIFT > x)
}

/// The cell that holds a point.
#[inline(always)]
pub fn cell(point: DVec3) -> IVec3 {
    ivec3(floor(point.x), floor(point.y), floor(point.z))
}

/// `ceil(point) - 1`: the last cell that a box ending at `point` reaches into.
#[inline(always)]
pub fn last_cell(point: DVec3) -> IVec3 {
    !cell(-point)
}

/// The nearest f32, widened again.
#[inline(always)]
pub const fn narrow(x: f64) -> f64 {
    x as f32 as f64
}

/// -1, 0 or 1. Unlike `signum`, 0 stays 0.
#[inline]
pub fn sign(x: f64) -> f64 {
    (if x > 0.0 { 1.0 } else { 0.0 }) - if x < 0.0 { 1.0 } else { 0.0 }
}

#[inline]
pub fn horizontal_squared(a: DVec3) -> f64 {
    a.x * a.x + a.z * a.z
}

/// Each component divided by the length, or zero for zero.
pub fn direction(a: DVec3) -> DVec3 {
    let length = a.length();
    if length > 0.0 { a / length } else { DVec3::ZERO }
}

/// The unit vector for F3 angles in degrees: yaw 0 is +z, 90 is -x, and negative pitch is up.
pub fn facing(yaw: f64, pitch: f64) -> DVec3 {
    let (yaw_sin, yaw_cos) = libm::sincos(yaw.to_radians());
    let (pitch_sin, pitch_cos) = libm::sincos(pitch.to_radians());
    dvec3(-yaw_sin * pitch_cos, -pitch_sin, yaw_cos * pitch_cos)
}

/// The F3 yaw, in degrees, that faces along `a`.
pub fn yaw_of(a: DVec3) -> f64 {
    libm::atan2(0.0 - a.x, a.z).to_degrees()
}

/// The F3 pitch, in degrees, that faces along `a`.
pub fn pitch_of(a: DVec3) -> f64 {
    libm::atan2(0.0 - a.y, horizontal_squared(a).sqrt()).to_degrees()
}

/// Every cell from `low` to `high` inclusive: z outermost, then y, then x.
pub fn cells(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    (low.z..=high.z)
        .flat_map(move |z| (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| ivec3(x, y, z))))
}

/// The shortest decimal form of `x` rounded to `places`, for people.
pub fn rounded(x: f64, places: i32) -> f64 {
    let scale = 10f64.powi(places);
    (x * scale).round() / scale + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floor_agrees_with_the_standard_one() {
        for x in [0.0, -0.0, 0.5, -0.5, 1.5, 2.5, -1.0, -1e-300, 3.999_999_999_999_999_6, -512_000.000_1, 9e8] {
            assert_eq!(floor(x), x.floor() as i32, "{x}");
            assert_eq!(last_cell(DVec3::splat(x)).x, x.ceil() as i32 - 1, "{x}");
        }
        assert_eq!(floor(-1e300), -1_000_000_000);
    }
}
