//! A box's move among blocks: clipping it, stepping up, and holding an edge.

use smallvec::SmallVec;

use super::mover::Mover;
use super::nearby::{self, Swept};
use super::rules::Rules;
use super::solids::{EPSILON, Solids, clip, is_free, is_spent};
use crate::arena::Arena;
use crate::arena::vicinity::Vicinity;
use crate::math::{Aabb, DVec3, cell, dvec3, horizontal_squared, narrow};

/// 1.16 clips a move along one axis in each block's own coordinates, which changes the last bits.
fn collide_locally<const AXIS: usize>(arena: &Arena, body: &Aabb, wanted: DVec3) -> DVec3 {
    let spent = |t: f64| if is_spent(t) { 0.0 } else { t };
    let (region, mut t) = (body.stretch(wanted), spent(wanted[AXIS]));
    arena.solids(cell(region.min) - 1, cell(region.max) + 1, |at, block| {
        let local = body.shift(-at.as_dvec3());
        t = spent(block.boxes.iter().fold(t, |t, part| clip::<AXIS>(&local, part, t)));
    });
    DVec3::AXES[AXIS] * t + 0.0
}

/// The axis of a move that 1.16 clips in each block's own coordinates.
#[inline(always)]
fn lone_axis(rules: &Rules, wanted: DVec3) -> Option<u32> {
    let moving = || wanted.cmpne(DVec3::ZERO).bitmask();
    (!rules.position_is_state && moving().is_power_of_two()).then(|| moving().trailing_zeros())
}

/// The move before any step up, if the vicinity can give it.
#[inline(always)]
fn collide_quickly(arena: &Arena, rules: &Rules, near: &mut Vicinity, body: &Aabb, wanted: DVec3) -> Option<Swept> {
    if lone_axis(rules, wanted).is_some() { None } else { nearby::sweep(arena, near, body, wanted) }
}

fn collide_thoroughly(arena: &Arena, rules: &Rules, body: &Aabb, wanted: DVec3) -> DVec3 {
    match lone_axis(rules, wanted) {
        Some(0) => collide_locally::<0>(arena, body, wanted),
        Some(1) => collide_locally::<1>(arena, body, wanted),
        Some(_) => collide_locally::<2>(arena, body, wanted),
        None => {
            let mut solids = Solids::default();
            solids.gather(arena, &body.stretch(wanted));
            solids.sweep(*body, wanted)
        }
    }
}

#[inline(always)]
fn has_landed(wanted: DVec3, plain: DVec3) -> bool {
    (plain.y != wanted.y) & (wanted.y < 0.0)
}

#[inline(always)]
fn tries_to_step(mover: &Mover, wanted: DVec3, plain: DVec3, height: f32) -> bool {
    ((plain.x != wanted.x) | (plain.z != wanted.z)) && (mover.on_ground | has_landed(wanted, plain)) && height > 0.0
}

/// The move that is really made, after a step up if that gets further.
#[inline(always)]
pub fn resolve(arena: &Arena, rules: &Rules, mover: &mut Mover, wanted: DVec3, height: f32) -> DVec3 {
    if let Some(Swept { made: plain, is_clear }) =
        collide_quickly(arena, rules, &mut mover.vicinity, &mover.bounds, wanted)
    {
        let heights = (plain.y.min(0.0), plain.y.max(height.into()));
        if !tries_to_step(mover, wanted, plain, height)
            || (lone_axis(rules, wanted.with_y(0.0)).is_none()
                && nearby::is_sheer(&mover.vicinity, &mover.bounds, wanted, heights))
        {
            mover.is_clear = is_clear && rules.position_is_state;
            return plain;
        }
    }
    mover.is_clear = false;
    // By parts, so that the usual path keeps its result in registers.
    let [x, y, z] = resolve_thoroughly(arena, rules, mover, wanted.to_array(), height);
    dvec3(x, y, z)
}

#[inline(never)]
fn resolve_thoroughly(arena: &Arena, rules: &Rules, mover: &Mover, wanted: [f64; 3], height: f32) -> [f64; 3] {
    let (body, wanted) = (&mover.bounds, DVec3::from(wanted));
    let collide = |body: &Aabb, wanted| collide_thoroughly(arena, rules, body, wanted);
    let plain = collide(body, wanted);
    if !tries_to_step(mover, wanted, plain, height) {
        plain
    } else if rules.lowest_step {
        step_up_lowest(arena, body, wanted, plain, has_landed(wanted, plain), height)
    } else {
        step_up_and_down(collide, body, wanted, plain, height.into())
    }
    .to_array()
}

fn step_up_and_down(
    collide: impl Fn(&Aabb, DVec3) -> DVec3,
    body: &Aabb,
    wanted: DVec3,
    plain: DVec3,
    height: f64,
) -> DVec3 {
    let level = wanted.with_y(0.0);
    let mut best = collide(body, wanted.with_y(height));
    let rise = collide(&body.stretch(level), dvec3(0.0, height, 0.0));
    if rise.y < height {
        let under_ceiling = collide(&body.shift(rise), level) + rise;
        if horizontal_squared(under_ceiling) > horizontal_squared(best) {
            best = under_ceiling;
        }
    }
    if horizontal_squared(best) > horizontal_squared(plain) {
        best + collide(&body.shift(best), dvec3(0.0, -best.y + wanted.y, 0.0))
    } else {
        plain
    }
}

fn step_up_lowest(arena: &Arena, body: &Aabb, wanted: DVec3, plain: DVec3, landed: bool, height: f32) -> DVec3 {
    let floor = if landed { body.shift(dvec3(0.0, plain.y, 0.0)) } else { *body };
    let region = floor.stretch(wanted.with_y(height.into()));
    let region = if landed { region } else { region.stretch(dvec3(0.0, narrow(-1e-5), 0.0)) };
    let mut solids = Solids::default();
    solids.gather(arena, &region);
    let levels = solids.boxes().flat_map(|part| [part.min.y, part.max.y]).map(|y| (y - floor.min.y) as f32);
    let mut rises: SmallVec<[f32; 16]> =
        levels.filter(|rise| (0.0..=height).contains(rise) && *rise != plain.y as f32).collect();
    rises.sort_unstable_by(f32::total_cmp);
    rises.dedup();
    let mut tries = rises.into_iter().map(|rise| solids.sweep(floor, wanted.with_y(rise.into())));
    let further = tries.find(|moved| horizontal_squared(*moved) > horizontal_squared(plain));
    further.map_or(plain, |moved| moved.with_y(moved.y - (body.min.y - floor.min.y)))
}

/// Whether the body, moved by `x` and `z`, could fall by `depth`.
pub fn would_drop(arena: &Arena, rules: &Rules, body: &Aabb, x: f64, z: f64, depth: f64) -> bool {
    if !rules.edges_probe_underfoot {
        return is_free(arena, &body.shift(dvec3(x, -depth, z)));
    }
    let (inset, below) = if rules.fine_edges { (EPSILON, EPSILON) } else { (0.0, narrow(1e-5)) };
    let min = dvec3(body.min.x + inset + x, body.min.y - depth - below, body.min.z + inset + z);
    is_free(arena, &Aabb { min, max: dvec3(body.max.x - inset + x, body.min.y, body.max.z - inset + z) })
}

/// Shortens a sneaking player's move so that it ends over something.
pub fn hold_edge(arena: &Arena, rules: &Rules, body: &Aabb, wanted: DVec3, step_height: f32) -> DVec3 {
    let drops = |x, z| would_drop(arena, rules, body, x, z, step_height.into());
    let less = |t: f64| {
        let spent = (-0.05..0.05).contains(&t) || (t == 0.05 && rules.edges_probe_underfoot);
        if spent { 0.0 } else { t - 0.05f64.copysign(t) }
    };
    let (mut x, mut z) = (wanted.x, wanted.z);
    while x != 0.0 && drops(x, 0.0) {
        x = less(x);
    }
    while z != 0.0 && drops(0.0, z) {
        z = less(z);
    }
    while x != 0.0 && z != 0.0 && drops(x, z) {
        (x, z) = (less(x), less(z));
    }
    dvec3(x, wanted.y, z)
}
