//! A box against blocks: clipping a move, stepping up, and holding an edge.

use smallvec::SmallVec;

use super::rules::Rules;
use crate::arena::{Arena, Block, Flags};
use crate::math::{Aabb, DVec3, IVec3, cell, dvec3, horizontal_squared, last_cell, narrow};

pub const EPSILON: f64 = 1e-7;

/// A gathered box. The game tests for a spent move once per block, so the first box of each is marked.
type Solids = SmallVec<[(Aabb, bool); 12]>;

/// Visits the blocks that overlap `region`, in the game's order.
#[inline(always)]
pub fn gather<'a>(arena: &'a Arena, region: &Aabb, mut visit: impl FnMut(IVec3, &'a Block)) {
    let beyond = i32::from(arena.may_hold(Flags::OVERSIZED, &region.grow(1.0)));
    arena.solids(
        cell(region.min) - beyond,
        last_cell(region.max) + beyond,
        #[inline(always)]
        |at, block| {
            let corner = at.as_dvec3();
            let overlaps = match block.is(Flags::FULL_CUBE) {
                true => beyond == 0 || Aabb::CUBE.shift(corner).overlaps(region),
                false => overlaps_deeply(block, corner, region),
            };
            if overlaps {
                visit(at, block);
            }
        },
    );
}

#[inline(never)]
fn overlaps_deeply(block: &Block, corner: DVec3, region: &Aabb) -> bool {
    let mut parts = block.boxes.iter().map(|part| part.shift(corner));
    parts.any(|part| (part.max.min(region.max) - part.min.max(region.min)).min_element() > EPSILON)
}

pub fn is_free(arena: &Arena, region: &Aabb) -> bool {
    let mut free = true;
    gather(arena, region, |_, _| free = false);
    free
}

#[inline(always)]
fn gather_solids(arena: &Arena, region: &Aabb, solids: &mut Solids) {
    gather(
        arena,
        region,
        #[inline(always)]
        |at, block| {
            for (index, part) in block.boxes.iter().enumerate() {
                solids.push((part.shift(at.as_dvec3()), index == 0));
            }
        },
    );
}

/// What is left of a move by `t` along `AXIS`. A box already entered does not block.
#[inline(always)]
fn clip<const AXIS: usize>(body: &Aabb, other: &Aabb, t: f64) -> f64 {
    let beside =
        |axis: usize| (other.max[axis] > body.min[axis] + EPSILON) & (other.min[axis] <= body.max[axis] - EPSILON);
    if !(beside((AXIS + 1) % 3) & beside((AXIS + 2) % 3)) {
        t
    } else if t > 0.0 && other.min[AXIS] > body.max[AXIS] - EPSILON {
        t.min(other.min[AXIS] - body.max[AXIS])
    } else if t < 0.0 && other.max[AXIS] <= body.min[AXIS] + EPSILON {
        t.max(other.max[AXIS] - body.min[AXIS])
    } else {
        t
    }
}

#[inline(always)]
fn slide<const AXIS: usize>(body: &mut Aabb, mut t: f64, solids: &[(Aabb, bool)]) -> f64 {
    for (other, starts_block) in solids {
        if *starts_block && t.abs() < EPSILON {
            return 0.0;
        }
        t = clip::<AXIS>(body, other, t);
    }
    body.shift_axis(AXIS, t);
    t
}

/// The order in which a move's axes are taken.
pub fn axis_order(wanted: DVec3) -> [usize; 3] {
    if wanted.x.abs() < wanted.z.abs() { [1, 2, 0] } else { [1, 0, 2] }
}

#[inline]
fn sweep(mut body: Aabb, wanted: DVec3, solids: &[(Aabb, bool)]) -> DVec3 {
    let y = slide::<1>(&mut body, wanted.y, solids);
    if axis_order(wanted)[1] == 2 {
        let z = slide::<2>(&mut body, wanted.z, solids);
        dvec3(slide::<0>(&mut body, wanted.x, solids), y, z)
    } else {
        let x = slide::<0>(&mut body, wanted.x, solids);
        dvec3(x, y, slide::<2>(&mut body, wanted.z, solids))
    }
}

/// 1.16 clips a move along one axis in each block's own coordinates, which changes the last bits.
fn collide_locally<const AXIS: usize>(arena: &Arena, body: &Aabb, wanted: DVec3) -> DVec3 {
    let spent = |t: f64| if t.abs() < EPSILON { 0.0 } else { t };
    let (region, mut t) = (body.stretch(wanted), spent(wanted[AXIS]));
    arena.solids(cell(region.min) - 1, cell(region.max) + 1, |at, block| {
        let local = body.shift(-at.as_dvec3());
        t = spent(block.boxes.iter().fold(t, |t, part| clip::<AXIS>(&local, part, t)));
    });
    DVec3::AXES[AXIS] * t + 0.0
}

fn collide(arena: &Arena, rules: &Rules, body: &Aabb, wanted: DVec3) -> DVec3 {
    if !rules.position_is_state {
        match wanted.cmpne(DVec3::ZERO).bitmask() {
            1 => return collide_locally::<0>(arena, body, wanted),
            2 => return collide_locally::<1>(arena, body, wanted),
            4 => return collide_locally::<2>(arena, body, wanted),
            _ => {}
        }
    }
    let mut solids = Solids::new();
    gather_solids(arena, &body.stretch(wanted), &mut solids);
    if solids.is_empty() { wanted } else { sweep(*body, wanted, &solids) }
}

/// The move that is really made, after a step up if that gets further.
#[inline]
pub fn resolve(arena: &Arena, rules: &Rules, body: &Aabb, wanted: DVec3, on_ground: bool, step_height: f32) -> DVec3 {
    let plain = collide(arena, rules, body, wanted);
    let landed = plain.y != wanted.y && wanted.y < 0.0;
    if !(step_height > 0.0 && (on_ground || landed) && (plain.x != wanted.x || plain.z != wanted.z)) {
        plain
    } else if rules.lowest_step {
        step_up_lowest(arena, body, wanted, plain, landed, step_height)
    } else {
        step_up_and_down(arena, rules, body, wanted, plain, step_height.into())
    }
}

fn step_up_and_down(arena: &Arena, rules: &Rules, body: &Aabb, wanted: DVec3, plain: DVec3, height: f64) -> DVec3 {
    let collide = |body: &Aabb, wanted| collide(arena, rules, body, wanted);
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
    let mut solids = Solids::new();
    gather_solids(arena, &region, &mut solids);
    let levels = solids.iter().flat_map(|(part, _)| [part.min.y, part.max.y]).map(|y| (y - floor.min.y) as f32);
    let mut rises: SmallVec<[f32; 16]> =
        levels.filter(|rise| (0.0..=height).contains(rise) && *rise != plain.y as f32).collect();
    rises.sort_unstable_by(f32::total_cmp);
    rises.dedup();
    let mut tries = rises.into_iter().map(|rise| sweep(floor, wanted.with_y(rise.into()), &solids));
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
