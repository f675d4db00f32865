//! The camera as plain numbers: where it is, what it sees, and how it moves between keys.

use bevy::math::DVec2;
use bevy::prelude::Transform;

use crate::math::{Aabb, DVec3, facing};
use crate::scenario::CameraKey;
use crate::sim::Sim;

/// Vertical, in radians.
pub const FIELD_OF_VIEW: f64 = 0.8;

pub fn eye(camera: &CameraKey) -> DVec3 {
    DVec3::from(camera.focus) - facing(camera.yaw, camera.pitch) * camera.distance
}

/// Right, up and ahead.
fn axes(camera: &CameraKey) -> [DVec3; 3] {
    [facing(camera.yaw + 90.0, 0.0), facing(camera.yaw, camera.pitch - 90.0), facing(camera.yaw, camera.pitch)]
}

pub fn transform(camera: &CameraKey) -> Transform {
    let [_, up, ahead] = axes(camera);
    Transform::from_translation(eye(camera).as_vec3()).looking_to(ahead.as_vec3(), up.as_vec3())
}

fn focal_length(size: DVec2) -> f64 {
    size.y / 2.0 / (FIELD_OF_VIEW / 2.0).tan()
}

/// Where a point is in a picture of `size`, from its top left, if it is in the picture.
pub fn project(camera: &CameraKey, size: DVec2, point: DVec3) -> Option<DVec2> {
    let [right, up, ahead] = axes(camera).map(|axis| axis.dot(point - eye(camera)));
    let at = size / 2.0 + DVec2::new(right, -up) * focal_length(size) / ahead;
    (ahead > 0.1 && at.cmpge(DVec2::ZERO).all() && at.cmple(size).all()).then_some(at)
}

/// The direction from the eye through a place in the picture.
pub fn ray(camera: &CameraKey, size: DVec2, at: DVec2) -> DVec3 {
    let ([right, up, ahead], off) = (axes(camera), (at - size / 2.0) / focal_length(size));
    crate::math::direction(ahead + right * off.x - up * off.y)
}

/// `camera`, moved so that all of `bounds` is in view.
pub fn framing(camera: &CameraKey, bounds: Aabb, aspect: f64) -> CameraKey {
    let (half, slope) = (bounds.size() / 2.0 + 1.0, (FIELD_OF_VIEW / 2.0).tan() * 0.92);
    let [right, up, ahead] = axes(camera);
    let corners =
        (0..8).map(|bits| half * DVec3::from([1, 2, 4].map(|axis| if bits & axis == 0 { -1.0 } else { 1.0 })));
    let needed =
        corners.map(|corner| (corner.dot(right).abs() / aspect).max(corner.dot(up).abs()) / slope - corner.dot(ahead));
    CameraKey { focus: bounds.centre().into(), distance: needed.fold(5.0, f64::max), ..*camera }
}

/// Looks across the long side of `bounds`.
pub fn overview(bounds: Aabb, aspect: f64) -> CameraKey {
    let yaw = if bounds.size().x >= bounds.size().z { -160.0 } else { -70.0 };
    framing(&CameraKey { yaw, pitch: 24.0, ..CameraKey::default() }, bounds, aspect)
}

/// A box round the bodies, less those that have fallen out of the arena.
pub fn action(sim: &Sim) -> Option<Aabb> {
    let lowest = sim.arena().bounds().map_or(f64::MIN, |bounds| bounds.min.y - 8.0);
    sim.unordered()
        .chain(sim.departed())
        .map(|body| body.bounds())
        .filter(|bounds| bounds.max.y > lowest)
        .reduce(Aabb::union)
}

/// The camera at `step`, which may have a fraction.
pub fn between_keys(keys: &[CameraKey], step: f64) -> Option<CameraKey> {
    let next = keys.partition_point(|key| f64::from(key.step) <= step);
    let (from, to) = (keys.get(next.saturating_sub(1))?, keys.get(next).or(keys.last())?);
    let share = if to.step > from.step { (step - f64::from(from.step)) / f64::from(to.step - from.step) } else { 0.0 };
    let blend = |a: f64, b: f64| a + (b - a) * share;
    Some(CameraKey {
        step: step as u32,
        focus: std::array::from_fn(|axis| blend(from.focus[axis], to.focus[axis])),
        yaw: blend(from.yaw, to.yaw),
        pitch: blend(from.pitch, to.pitch),
        distance: blend(from.distance, to.distance),
    })
}
