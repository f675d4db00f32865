//! Camera keys that follow a body and its ghost.

use crate::math::{Aabb, DVec3};
use crate::scenario::{CameraKey, Scenario};
use crate::sim::Sim;
use crate::view::camera;

/// Steps between keys.
const SPACING: usize = 6;
const MAX_KEYS: usize = 2000;
/// A ghost further off than this many blocks is left out, so that the body stays large.
const REACH: f64 = 6.0;
/// Yaws and pitches to try, the best looking first.
const ANGLES: [[f64; 2]; 5] = [[-165.0, 18.0], [-15.0, 18.0], [-165.0, 45.0], [-15.0, 45.0], [-100.0, 60.0]];

/// Follows the `chosen` body from step `first` to `last`, or else the one that strays furthest from its ghost.
pub fn keys(
    run: &Scenario,
    ghost: &Scenario,
    chosen: Option<&str>,
    [first, last]: [u32; 2],
    aspect: f64,
) -> Vec<CameraKey> {
    let (mut sim, mut twin) = (Sim::new(run), Sim::new(ghost));
    let names: Vec<&str> =
        chosen.map_or_else(|| ghost.spec.spawn.iter().map(|spawn| &*spawn.name).collect(), |name| vec![name]);
    let mut tracks: Vec<Vec<(u32, Aabb, Aabb)>> = vec![Vec::new(); names.len()];
    for step in (first..=last).step_by(SPACING.max(last as usize / MAX_KEYS)) {
        sim.run_to(step);
        twin.run_to(step);
        for (name, track) in names.iter().zip(&mut tracks) {
            let [own, other] = [&sim, &twin].map(|sim| sim.find(name).map(|body| body.bounds()));
            track.extend(own.map(|own| (step, own, other.unwrap_or(own))));
        }
    }
    // Height counts for more, because a fall or a step is soon over and a lead lasts.
    let gap = |(_, own, other): &(u32, Aabb, Aabb)| {
        let apart = (own.centre() - other.centre()).abs();
        apart.x.max(apart.z).min(REACH) + 3.0 * apart.y
    };
    let strayed = |track: &Vec<_>| track.iter().map(gap).fold(0.0, f64::max);
    let track = tracks.into_iter().max_by(|a, b| strayed(a).total_cmp(&strayed(b))).unwrap_or_default();
    let both = |(_, own, other): &(u32, Aabb, Aabb)| {
        own.union(own.shift((other.centre() - own.centre()).clamp_length_max(REACH)))
    };
    let from = |[yaw, pitch]: [f64; 2]| -> Vec<CameraKey> {
        let key = |at: usize| {
            // The neighbours in time steady the picture.
            let near = track[at.saturating_sub(2)..].iter().take(5).map(both).fold(both(&track[at]), Aabb::union);
            // The caption covers the bottom of the picture.
            let near = near.union(near.shift(DVec3::NEG_Y * near.size().y * 0.2));
            camera::framing(&CameraKey { step: track[at].0, yaw, pitch, ..CameraKey::default() }, near, aspect)
        };
        (0..track.len()).map(key).collect()
    };
    let hidden = |keys: &Vec<CameraKey>| {
        let seen = keys.iter().zip(&track);
        seen.filter(|(key, (_, own, _))| sim.arena().cast_outlines(camera::eye(key), own.centre()).is_some()).count()
    };
    ANGLES.into_iter().map(from).min_by_key(hidden).unwrap_or_default()
}
