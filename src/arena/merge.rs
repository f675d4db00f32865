//! An arena as a short list of boxes.

use std::collections::HashMap;

use super::{AIR, Arena, BlockId};
use crate::math::{IVec3, cells, ivec3};

/// Inclusive corners and the block between them.
pub type Region = (IVec3, IVec3, BlockId);

impl Arena {
    /// Boxes that do not overlap and together give every block.
    pub fn merged(&self) -> Vec<Region> {
        let mut by_revision: HashMap<u64, Vec<Region>> = HashMap::new();
        let mut regions = Vec::new();
        for (chunk, revision) in self.chunk_revisions() {
            let corner = Self::chunk_corner(chunk);
            let local = by_revision.entry(revision).or_insert_with(|| self.merge_chunk(corner));
            regions.extend(local.iter().map(|&(low, high, id)| (low + corner, high + corner, id)));
        }
        for axis in [0, 2, 1] {
            regions = join(regions, axis);
        }
        regions.sort_by_key(|&(low, _, _)| (low.y, low.z, low.x));
        regions
    }

    /// Greedy boxes within one chunk, relative to its corner.
    fn merge_chunk(&self, corner: IVec3) -> Vec<Region> {
        let index = |at: IVec3| (at.z << 8 | at.y << 4 | at.x) as usize;
        let all = || cells(IVec3::ZERO, IVec3::splat(15));
        let mut left: Vec<BlockId> = all().map(|at| self.id_at(corner + at)).collect();
        let mut regions = Vec::new();
        for low in all() {
            let (id, mut high) = (left[index(low)], low);
            if id == AIR {
                continue;
            }
            for step in [IVec3::X, IVec3::Z, IVec3::Y] {
                let layer = |high: IVec3| cells(low + step * (high - low + 1), high + step);
                while (high + step).max_element() < 16 && layer(high).all(|at| left[index(at)] == id) {
                    high += step;
                }
            }
            cells(low, high).for_each(|at| left[index(at)] = AIR);
            regions.push((low, high, id));
        }
        regions
    }
}

/// Joins boxes of one block that meet face to face along `axis`.
fn join(mut regions: Vec<Region>, axis: usize) -> Vec<Region> {
    let flatten = ivec3(1, 1, 1) - IVec3::AXES[axis];
    let section = |&(low, high, id): &Region| ((low * flatten).to_array(), (high * flatten).to_array(), id);
    regions.sort_unstable_by_key(|region| (section(region), region.0[axis]));
    regions.dedup_by(|next, kept| {
        let meets = section(next) == section(kept) && kept.1[axis] + 1 == next.0[axis];
        if meets {
            kept.1 = next.1;
        }
        meets
    });
    regions
}
