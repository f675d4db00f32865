//! Shortcuts for a body's move: proofs from its vicinity that most blocks, or a step up, need no look.
//!
//! Each gives the same bits as the long way, or gives up.

use super::solids::{EPSILON, axis_order, clip, is_spent, overlaps_deeply};
use crate::arena::Arena;
use crate::arena::vicinity::{Cells, Span, Vicinity, cells_of, columns_of, fixed};
use crate::math::{Aabb, DVec3, IVec3, dvec3};

/// More than a sum of places in a vicinity is rounded by, even at the world's border.
const SLACK: i64 = fixed(EPSILON / 4.0);

/// The layers that may be beside a body, which the game shrinks by [`EPSILON`].
#[inline(always)]
fn maybe_beside(body: Span, axis: usize) -> Cells {
    body.grow(SLACK - fixed(EPSILON)).layers(axis)
}

#[inline(always)]
fn surely_beside(body: Span, axis: usize) -> Cells {
    body.grow(-SLACK - fixed(EPSILON)).layers(axis)
}

/// Whether the result could depend on how many blocks the game tests for a spent move.
#[inline(always)]
fn is_delicate(t: f64) -> bool {
    t.abs().to_bits() < EPSILON.to_bits() && t.to_bits() != 0
}

pub struct Swept {
    pub made: DVec3,
    /// True only if the box ends up overlapping no block by more than [`EPSILON`].
    pub is_clear: bool,
}

/// A move in progress.
struct Sweep<'a> {
    arena: &'a Arena,
    near: &'a Vicinity,
    start: &'a Aabb,
    wanted: DVec3,
    body: Aabb,
    spans: [Span; 3],
    /// The solid cells that the move may meet.
    met: Cells,
}

impl Sweep<'_> {
    #[inline(always)]
    fn slide<const AXIS: usize>(&mut self) -> Option<f64> {
        let (mut t, [one, other]) = (self.wanted[AXIS], [(AXIS + 1) % 3, (AXIS + 2) % 3]);
        let beside = maybe_beside(self.spans[one], one) & maybe_beside(self.spans[other], other);
        let mut cells = self.met & beside & (self.near.partial | !surely_beside(self.spans[AXIS], AXIS));
        let reach = (self.body.min[AXIS] + t.min(0.0), self.body.max[AXIS] + t.max(0.0));
        while cells != 0 && !is_spent(t) {
            let (at, rest) = (self.near.cell(cells), cells & (cells - 1));
            if (cells ^ rest) & self.near.partial != 0 {
                t = clip_by_parts::<AXIS>(self.arena, at, self.start.stretch(self.wanted), self.body, t);
            } else {
                let cube = Aabb::CUBE.shift(at.as_dvec3());
                let reached = (cube.max[AXIS] > reach.0) & (cube.min[AXIS] < reach.1);
                t = if reached { clip::<AXIS>(&self.body, &cube, t) } else { t };
            }
            cells = rest;
        }
        self.body.shift_axis(AXIS, t);
        self.spans[AXIS] = self.spans[AXIS].shift(fixed(t));
        (!is_delicate(t)).then_some(t)
    }

    #[inline(always)]
    fn finish(mut self) -> Option<Swept> {
        let (y, DVec3 { x, z, .. }) = (self.slide::<1>()?, self.wanted);
        let level = self.met & maybe_beside(self.spans[1], 1);
        if level == 0 {
            return (!(is_delicate(x) | is_delicate(z))).then_some(Swept { made: dvec3(x, y, z), is_clear: true });
        }
        let made = if axis_order(self.wanted)[1] == 2 {
            let z = self.slide::<2>()?;
            dvec3(self.slide::<0>()?, y, z)
        } else {
            dvec3(self.slide::<0>()?, y, self.slide::<2>()?)
        };
        Some(Swept { made, is_clear: level & maybe_beside(self.spans[0], 0) & maybe_beside(self.spans[2], 2) == 0 })
    }
}

#[inline(never)]
fn clip_by_parts<const AXIS: usize>(arena: &Arena, at: IVec3, region: Aabb, body: Aabb, t: f64) -> f64 {
    let block = arena.block(at);
    let clipped = block.boxes.iter().fold(t, |t, part| clip::<AXIS>(&body, &part.shift(at.as_dvec3()), t));
    if clipped == t || overlaps_deeply(block, at, &region) { clipped } else { t }
}

#[inline(always)]
fn spans(near: &Vicinity, body: &Aabb) -> [Span; 3] {
    [near.span(0, body), near.span(1, body), near.span(2, body)]
}

/// The cells that a box may reach into while it moves by `by`.
#[inline(always)]
fn swept([x, y, z]: [Span; 3], by: DVec3) -> Option<Cells> {
    let along = |span: Span, t: f64| span.stretch(fixed(t)).grow(SLACK);
    cells_of([along(x, by.x), along(y, by.y), along(z, by.z)])
}

/// How much of `wanted` a box can move. The vicinity follows it.
#[inline(always)]
pub fn sweep(arena: &Arena, near: &mut Vicinity, body: &Aabb, wanted: DVec3) -> Option<Swept> {
    let mut at = spans(near, body);
    let cells = match swept(at, wanted).filter(|_| near.is_of(arena)) {
        Some(cells) => cells,
        None if near.move_to(arena, &body.stretch(wanted), wanted) => {
            at = spans(near, body);
            swept(at, wanted)?
        }
        None => return None,
    };
    match cells & near.solid {
        0 => Some(Swept { made: wanted, is_clear: true }),
        _ if near.crowded => None,
        met => Sweep { arena, near, start: body, wanted, body: *body, spans: at, met }.finish(),
    }
}

/// True only if all that a move by `wanted` can meet, from `low` to `high` above the body, is whole cubes that are
/// in its way at every such height. A step up then gets no further than [`sweep`] did.
#[inline(always)]
pub fn is_sheer(near: &Vicinity, body: &Aabb, wanted: DVec3, (low, high): (f64, f64)) -> bool {
    let [x, y, z] = spans(near, body);
    let (lowest, highest) = (y.shift(fixed(low)), y.shift(fixed(high)));
    let heights = Span(lowest.0, highest.1).grow(SLACK - fixed(EPSILON));
    let along = |span: Span, t: f64| span.stretch(fixed(t)).grow(SLACK);
    let ceiling = Span(heights.0, heights.1 + 2 * fixed(EPSILON));
    cells_of([along(x, wanted.x), ceiling, along(z, wanted.z)]).is_some_and(|cells| {
        let (met, always) = (cells & near.solid, surely_beside(Span(highest.0, lowest.1), 1));
        met & near.partial == 0 && columns_of(met) == columns_of(met & always)
    })
}

/// A whole cube that the feet stand on, well inside its top. No other block of its layer can be as near.
#[inline(always)]
pub fn cube_under(arena: &Arena, near: &Vicinity, feet: DVec3) -> Option<IVec3> {
    let round = |axis| Span(near.place(axis, feet[axis]), near.place(axis, feet[axis])).grow(fixed(0.001));
    let cells = cells_of([round(0), round(1).shift(fixed(-0.5)), round(2)])?;
    let at = near.cell(cells);
    let is_cube = cells.is_power_of_two() && cells & near.solid & !near.partial != 0 && near.is_of(arena);
    (is_cube && feet.y == f64::from(at.y + 1)).then_some(at)
}

/// True only if a fluid scan, which shrinks the box by 0.001, would find nothing.
#[inline(always)]
pub fn is_dry(arena: &Arena, near: &Vicinity, body: &Aabb) -> bool {
    let ([x, y, z], margin) = (spans(near, body), fixed(-0.0005));
    let cells = cells_of([x.grow(margin), y.grow(margin), z.grow(margin)]);
    cells.is_some_and(|cells| cells & near.unusual == 0) && near.is_of(arena)
}
