//! Segments against blocks, with Minecraft's arithmetic. The mouse picks with it too.

use super::{Arena, Block, Flags};
use crate::math::{Aabb, DVec3, IVec3, cell};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockHit {
    pub point: DVec3,
    pub cell: IVec3,
    /// Points out of the face that was hit.
    pub normal: IVec3,
}

impl Arena {
    /// The first collision box on the way from `from` to `to`.
    #[inline]
    pub fn cast(&self, from: DVec3, to: DVec3) -> Option<BlockHit> {
        if self.is_plainly_clear(from, to) {
            return None;
        }
        self.walk(from, to, Flags::SOLID, |at| hit_in_cell(from, to, at, self.boxes_of_solid(at)))
    }

    /// As [`Self::cast`], against outlines.
    pub fn cast_outlines(&self, from: DVec3, to: DVec3) -> Option<BlockHit> {
        let flags = Flags::SOLID | Flags::OUTLINED;
        self.walk(from, to, flags, |at| {
            let block = self.block(at);
            hit_in_cell(from, to, at, block.outline.as_ref().unwrap_or(&block.boxes))
        })
    }

    /// As [`Self::cast`], against one box of the caller's choice in each block that has one of `flags`.
    pub fn cast_at(
        &self,
        from: DVec3,
        to: DVec3,
        flags: Flags,
        shape: impl Fn(IVec3, &Block) -> Aabb,
    ) -> Option<BlockHit> {
        self.walk(from, to, flags, |at| hit_in_cell(from, to, at, &[shape(at, self.block(at))]))
    }

    #[inline(always)]
    fn walk(&self, from: DVec3, to: DVec3, flags: Flags, test: impl Fn(IVec3) -> Option<BlockHit>) -> Option<BlockHit> {
        // The walk is longer than the segment by this share at each end.
        const BEYOND: f64 = -1e-7;
        let (start, end) = (from + BEYOND * (to - from), to + BEYOND * (from - to));
        let (region, mut at) = (Aabb::between(start, end), cell(start));
        // A short walk that follows `is_plainly_clear` is not worth a second look.
        let length = (to - from).length_squared();
        let is_short = flags == Flags::SOLID && length < 16.0;
        if length < 1e-7 || !if is_short { self.may_have(flags) } else { self.may_hold(flags, &region) } {
            return None;
        }
        let delta = end - start;
        let part = start - at.as_dvec3();
        let step = IVec3::from(delta.cmpgt(DVec3::ZERO)) - IVec3::from(delta.cmplt(DVec3::ZERO));
        let stride = DVec3::select(delta.cmpeq(DVec3::ZERO), DVec3::MAX, step.as_dvec3() / delta);
        let mut next = stride * DVec3::select(delta.cmpgt(DVec3::ZERO), 1.0 - part, part);
        // On a whole number, an axis that does not move would only test the first cell a second time.
        next = DVec3::select(delta.cmpeq(DVec3::ZERO) & part.cmpeq(DVec3::ZERO), DVec3::MAX, next);
        loop {
            if (if flags == Flags::SOLID { self.is_solid(at) } else { self.block(at).is(flags) })
                && let Some(hit) = test(at)
            {
                return Some(hit);
            }
            if next.cmpgt(DVec3::ONE).all() {
                return None;
            }
            if next.x < next.y && next.x < next.z {
                (at.x, next.x) = (at.x + step.x, next.x + stride.x);
            } else if next.x >= next.y && next.y < next.z {
                (at.y, next.y) = (at.y + step.y, next.y + stride.y);
            } else {
                (at.z, next.z) = (at.z + step.z, next.z + stride.z);
            }
        }
    }
}

fn hit_in_cell(from: DVec3, to: DVec3, at: IVec3, boxes: &[Aabb]) -> Option<BlockHit> {
    let (delta, corner) = (to - from, at.as_dvec3());
    let hit = |point, axis: usize| {
        let normal = IVec3::AXES[axis] * if delta[axis] > 0.0 { -1 } else { 1 };
        BlockHit { point, cell: at, normal }
    };
    let just_after = from + delta * 0.001;
    if boxes.iter().any(|part| part.contains(just_after - corner)) {
        return Some(hit(just_after, delta.abs().max_position()));
    }
    let nearer = |best: Option<(f64, usize)>, part: &Aabb| {
        part.shift(corner).entry(from, delta, best.map_or(1.0, |(t, _)| t)).or(best)
    };
    boxes.iter().fold(None, nearer).map(|(t, axis)| hit(from + t * delta, axis))
}
