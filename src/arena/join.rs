//! How fences, walls, panes and stairs take their shape from their neighbours when they are placed.

use super::{Arena, Block, BlockState, Flags, SIDES};
use crate::math::IVec3;

fn is_pane(block: &Block) -> bool {
    block.kind().ends_with("_pane") || block.kind().ends_with("_bars")
}

fn is_wall(block: &Block) -> bool {
    block.kind().ends_with("_wall")
}

/// A stair's facing, as a place in [`SIDES`], and whether it is upside down.
fn stair(block: &Block) -> Option<(usize, bool)> {
    let state = block.state.filter(|state| state.name().ends_with("_stairs"))?;
    Some((SIDES.iter().position(|(name, _)| state.is("facing", name))?, state.is("half", "top")))
}

impl Arena {
    /// The state that the block at `at` should have beside its neighbours, if it has another now.
    pub fn joined(&self, at: IVec3) -> Option<BlockState> {
        let block = self.block(at);
        let state = block.state.filter(|_| block.is(Flags::SOLID) && !block.is(Flags::FULL_CUBE))?;
        let joined = match stair(block) {
            Some(own) => state.with("shape", self.stair_shape(at, own))?,
            None if block.is(Flags::FENCE) || is_wall(block) || is_pane(block) => self.with_arms(at, block, state)?,
            None => return None,
        };
        (joined != state).then_some(joined)
    }

    fn with_arms(&self, at: IVec3, block: &Block, mut state: BlockState) -> Option<BlockState> {
        let arms = SIDES.map(|(_, side)| {
            let other = self.block(at + side);
            let kin = if block.is(Flags::FENCE) { other.is(Flags::FENCE) } else { is_wall(other) || is_pane(other) };
            let gate = other.kind().ends_with("_fence_gate") && !is_pane(block);
            kin || gate || (other.has_full_face(-side) && !other.kind().ends_with("_leaves"))
        });
        let words = if is_wall(block) { ["none", "low"] } else { ["false", "true"] };
        for ((name, _), arm) in SIDES.into_iter().zip(arms) {
            state = state.with(name, words[usize::from(arm)])?;
        }
        // A wall that runs straight through has no post.
        let straight = arms == [true, false, true, false] || arms == [false, true, false, true];
        Some(state.with("up", if straight { "false" } else { "true" }).unwrap_or(state))
    }

    fn stair_shape(&self, at: IVec3, own @ (facing, top): (usize, bool)) -> &'static str {
        let beside = |side: usize| stair(self.block(at + SIDES[side % 4].1));
        let across =
            |side: usize| beside(side).filter(|other| other.1 == top && other.0 % 2 != facing % 2).map(|other| other.0);
        let is_left = |turn: usize| turn == (facing + 3) % 4;
        if let Some(turn) = across(facing).filter(|turn| beside(turn + 2) != Some(own)) {
            if is_left(turn) { "outer_left" } else { "outer_right" }
        } else if let Some(turn) = across(facing + 2).filter(|turn| beside(*turn) != Some(own)) {
            if is_left(turn) { "inner_left" } else { "inner_right" }
        } else {
            "straight"
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::ivec3;

    fn joined(blocks: &[([i32; 3], &str)]) -> String {
        let mut arena = Arena::default();
        for (at, name) in blocks {
            let id = arena.id_of(name).unwrap();
            arena.fill((*at).into(), (*at).into(), id).unwrap();
        }
        arena.joined(ivec3(0, 0, 0)).map_or("unchanged".into(), |state| state.to_string())
    }

    #[test]
    fn blocks_join_their_neighbours() {
        let (here, east, west, north) = ([0, 0, 0], [1, 0, 0], [-1, 0, 0], [0, 0, -1]);
        assert_eq!(
            joined(&[(here, "oak_fence"), (east, "stone"), (north, "birch_fence"), (west, "glass_pane")]),
            "oak_fence[east=true,north=true]"
        );
        assert_eq!(
            joined(&[(here, "brick_wall"), (east, "iron_bars"), (west, "brick_wall")]),
            "brick_wall[east=low,up=false,west=low]"
        );
        assert_eq!(joined(&[(here, "oak_stairs"), (north, "oak_stairs[facing=west]")]), "oak_stairs[shape=outer_left]");
        assert_eq!(joined(&[(here, "oak_stairs"), (east, "oak_stairs")]), "unchanged");
    }
}
