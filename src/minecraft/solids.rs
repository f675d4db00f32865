//! The boxes that a move can meet, and sliding along one axis among them.

use smallvec::SmallVec;

use crate::arena::{Arena, Block, Flags};
use crate::math::{Aabb, DVec3, IVec3, cell, dvec3, last_cell};

pub const EPSILON: f64 = 1e-7;

/// Visits the blocks that overlap `region`, in the game's order.
#[inline(always)]
pub fn gather<'a>(arena: &'a Arena, region: &Aabb, mut visit: impl FnMut(IVec3, &'a Block)) {
    let beyond = i32::from(arena.may_hold(Flags::OVERSIZED, &region.grow(1.0)));
    arena.solids(
        cell(region.min) - beyond,
        last_cell(region.max) + beyond,
        #[inline(always)]
        |at, block| {
            let overlaps = match block.is(Flags::FULL_CUBE) {
                true => beyond == 0 || Aabb::CUBE.shift(at.as_dvec3()).overlaps(region),
                false => overlaps_deeply(block, at, region),
            };
            if overlaps {
                visit(at, block);
            }
        },
    );
}

#[inline(never)]
pub fn overlaps_deeply(block: &Block, at: IVec3, region: &Aabb) -> bool {
    let mut parts = block.boxes.iter().map(|part| part.shift(at.as_dvec3()));
    parts.any(|part| (part.max.min(region.max) - part.min.max(region.min)).min_element() > EPSILON)
}

#[inline(never)]
pub fn is_free(arena: &Arena, region: &Aabb) -> bool {
    let mut free = true;
    gather(arena, region, |_, _| free = false);
    free
}

/// What is left of a move by `t` along `AXIS`. A box already entered does not block.
#[inline(always)]
pub fn clip<const AXIS: usize>(body: &Aabb, other: &Aabb, t: f64) -> f64 {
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

/// The game tests for a spent move before each block.
#[inline(always)]
pub fn is_spent(t: f64) -> bool {
    t.abs() < EPSILON
}

/// The order in which a move's axes are taken.
#[inline(always)]
pub fn axis_order(wanted: DVec3) -> [usize; 3] {
    if wanted.x.abs() < wanted.z.abs() { [1, 2, 0] } else { [1, 0, 2] }
}

/// Boxes, with the first of each block marked.
#[derive(Default)]
pub struct Solids(SmallVec<[(Aabb, bool); 12]>);

impl Solids {
    #[inline(always)]
    pub fn gather(&mut self, arena: &Arena, region: &Aabb) {
        gather(
            arena,
            region,
            #[inline(always)]
            |at, block| {
                for (index, part) in block.boxes.iter().enumerate() {
                    self.0.push((part.shift(at.as_dvec3()), index == 0));
                }
            },
        );
    }

    pub fn boxes(&self) -> impl Iterator<Item = &Aabb> {
        self.0.iter().map(|(part, _)| part)
    }

    #[inline(always)]
    fn slide<const AXIS: usize>(&self, body: &mut Aabb, mut t: f64) -> f64 {
        for (other, starts_block) in &self.0 {
            if *starts_block && is_spent(t) {
                return 0.0;
            }
            t = clip::<AXIS>(body, other, t);
        }
        body.shift_axis(AXIS, t);
        t
    }

    /// How much of `wanted` a box can move.
    pub fn sweep(&self, mut body: Aabb, wanted: DVec3) -> DVec3 {
        let y = self.slide::<1>(&mut body, wanted.y);
        if axis_order(wanted)[1] == 2 {
            let z = self.slide::<2>(&mut body, wanted.z);
            dvec3(self.slide::<0>(&mut body, wanted.x), y, z)
        } else {
            let x = self.slide::<0>(&mut body, wanted.x);
            dvec3(x, y, self.slide::<2>(&mut body, wanted.z))
        }
    }
}
