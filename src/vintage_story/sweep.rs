//! A box against terrain, with the game's skin and its habit of cutting corners.

use smallvec::SmallVec;

use super::terrain::{Solid, Terrain, narrowed};
use crate::arena::Flags;
use crate::body::Hitbox;
use crate::math::{Aabb, DVec3, cell, dvec3};

const SKIN: f64 = 0.0001;

pub type Solids<'a> = SmallVec<[Solid<'a>; 12]>;

pub struct Sweeper<'a> {
    pub terrain: Terrain<'a>,
    pub hitbox: Hitbox,
    /// How far under the feet to look for tall boxes: 1, or 0 for missiles.
    pub below: f64,
    /// The boxes that the last sweep collected. Stepping reads them.
    pub solids: Solids<'a>,
}

#[derive(Clone, Copy)]
pub struct Swept {
    pub end: DVec3,
    pub hit_vertically: bool,
    pub hit_horizontally: bool,
    pub hit_climbable: bool,
}

impl<'a> Sweeper<'a> {
    #[inline]
    pub fn new(terrain: Terrain<'a>, hitbox: Hitbox, below: f64) -> Self {
        Self { terrain, hitbox, below, solids: Solids::new() }
    }

    /// Moves from `feet` by `wanted`, looking for boxes at least `reach` above the feet.
    #[inline]
    pub fn sweep(&mut self, feet: DVec3, wanted: DVec3, reach: f64) -> Swept {
        let skin = wanted.map(|along| if along.abs() > SKIN { SKIN.copysign(along) } else { 0.0 });
        let (mut body, mut by) = (self.hitbox.at(feet), wanted + skin);
        let low = body.min + by.min(DVec3::ZERO) - dvec3(0.0, self.below, 0.0);
        let high = body.max.with_y(body.max.y.max(body.min.y + reach)) + by.max(DVec3::ZERO);
        self.solids.clear();
        let solids = &mut self.solids;
        self.terrain
            .solids(cell(low), cell(high), |solid| solids.push(Solid { bounds: narrowed(solid.bounds), ..solid }));

        let fall = by.y;
        let hit_vertically = clip::<1>(solids, &mut body, &mut by.y).is_some();
        if (by.y - fall).abs() > SKIN {
            by.y += skin.y;
        }
        let level = by.with_y(0.0);
        let moved = body.shift(level);
        let mut walls = [None; 2];
        if solids.iter().any(|solid| solid.bounds.overlaps(&moved)) {
            // The game moves the box back by adding, which rounds.
            body = moved.shift(-level);
            walls = [clip::<0>(solids, &mut body, &mut by.x), clip::<2>(solids, &mut body, &mut by.z)];
        }
        Swept {
            end: feet + (by - skin),
            hit_vertically,
            hit_horizontally: walls != [None; 2],
            hit_climbable: walls.contains(&Some(true)),
        }
    }
}

/// Shortens `by` to the nearest box and moves the body. If there is one, says whether it is climbable.
#[inline(always)]
fn clip<const AXIS: usize>(solids: &[Solid], body: &mut Aabb, by: &mut f64) -> Option<bool> {
    let (wanted, mut hit) = (*by, None);
    for Solid { bounds, block, .. } in solids {
        let beside = |axis: usize| (bounds.max[axis] > body.min[axis]) & (bounds.min[axis] < body.max[axis]);
        let gap = if wanted > 0.0 { bounds.min[AXIS] - body.max[AXIS] } else { bounds.max[AXIS] - body.min[AXIS] };
        let in_the_way = if wanted > 0.0 { gap >= 0.0 && gap < wanted } else { gap <= 0.0 && gap > wanted };
        if in_the_way & beside((AXIS + 1) % 3) & beside((AXIS + 2) % 3) && gap.abs() <= by.abs() {
            hit = Some(block.is(Flags::CLIMBABLE) || (gap == *by && hit == Some(true)));
            *by = gap;
        }
    }
    body.shift_axis(AXIS, *by);
    hit
}

/// Zeroes each axis of the velocity on which the move fell short of `aim`.
#[inline]
pub fn stop_blocked(velocity: DVec3, aim: DVec3, end: DVec3) -> DVec3 {
    let zero = DVec3::ZERO;
    DVec3::select((aim.cmplt(end) & velocity.cmplt(zero)) | (aim.cmpgt(end) & velocity.cmpgt(zero)), zero, velocity)
}
