//! By how much a jump's landing was made or missed.

use super::Sample;
use crate::arena::Arena;
use crate::body::Hitbox;
use crate::math::{Aabb, DVec3, IVec3, cell, direction};
use crate::solve::bisect;

/// How far along the jump to look for an edge, in blocks.
const SEARCH: f64 = 3.0;
const STRIDE: f64 = 0.05;

#[derive(Clone, Copy, Debug)]
pub struct Margin {
    /// Along the jump: positive if it was made.
    pub blocks: f64,
    /// The feet, at the height of the edge.
    pub position: DVec3,
}

/// The margin of the jump or fall that `samples[at]` is in, or else of the last one before it.
pub fn margin(arena: &Arena, hitbox: Hitbox, samples: &[Sample], at: usize) -> Option<Margin> {
    let airborne = samples.get(..=at)?.iter().rposition(|sample| !sample.on_ground)?;
    let take_off = samples[..airborne].iter().rposition(|sample| sample.on_ground)?;
    let end = samples[airborne..]
        .iter()
        .position(|sample| sample.on_ground)
        .map_or(samples.len() - 1, |later| airborne + later);
    let ahead = direction((samples[end].position - samples[take_off].position).with_y(0.0));
    // Both games move down before they move across, so a tick's landing is decided where the tick starts.
    samples[take_off + 1..=end].windows(2).filter(|pair| pair[1].position.y < pair[0].position.y).find_map(|pair| {
        let (from, lowest) = (pair[0].position, pair[1].position.y - 1e-6);
        let top_under = |shift: f64| {
            let (sole, mut top) = (hitbox.at(from + ahead * shift), None);
            let swept = Aabb { min: sole.min.with_y(lowest), max: sole.max.with_y(from.y) };
            arena.solids(cell(swept.min) - IVec3::Y, cell(swept.max), |at, block| {
                let tops = block
                    .boxes
                    .iter()
                    .map(|part| part.shift(at.as_dvec3()))
                    .filter(|part| part.overlaps(&swept) && part.max.y <= from.y);
                top = top.or(tops.map(|part| part.max.y).find(|_| arena.block(at + IVec3::Y).boxes.is_empty()));
            });
            top
        };
        let made = top_under(0.0).is_some();
        let step = if made { -STRIDE } else { STRIDE };
        let past = (1..=(SEARCH / STRIDE) as u32)
            .map(|count| f64::from(count) * step)
            .find(|shift| top_under(*shift).is_some() != made)?;
        let edge = bisect(past - step, past, 30, |shift| if top_under(shift).is_some() { 1.0 } else { -1.0 });
        Some(Margin { blocks: -edge, position: from.with_y(top_under(if made { 0.0 } else { past })?) })
    })
}
