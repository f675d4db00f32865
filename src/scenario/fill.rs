//! Boxes of blocks, in a scenario's arena or in its edits.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fault::{At, Checked, Fault};
use crate::arena::{AIR, Arena};
use crate::error::Error;
use crate::math::IVec3;

/// Chunks that all fills together may touch, which bounds the time that they take.
const MAX_WORK: f64 = 2e7;

/// A box of one block, between inclusive corners.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Fill {
    pub from: [i32; 3],
    pub to: [i32; 3],
    /// One of `blocks`, or a Minecraft block state such as `oak_slab[type=top]`.
    pub block: String,
}

impl Fill {
    pub fn new(from: impl Into<IVec3>, to: impl Into<IVec3>, block: impl Into<String>) -> Self {
        Self { from: from.into().to_array(), to: to.into().to_array(), block: block.into() }
    }

    pub(crate) fn apply(&self, arena: &mut Arena) -> Checked<()> {
        let id = arena.id_of(&self.block).at("block")?;
        arena.fill(self.from.into(), self.to.into(), id).at("to")
    }

    /// The chunks that it touches. No arena has more than 4.2 million.
    fn work(&self) -> f64 {
        let size = (IVec3::from(self.to).as_dvec3() - IVec3::from(self.from).as_dvec3()).abs();
        (size / 16.0 + 1.0).element_product().min(4.2e6)
    }
}

/// A fault, with the index of its fill.
type Misfit = (usize, Box<Fault>);

/// Checks that `fills` fit the arena, and the work that the `earlier` ones have left. Gives the corners round them.
pub fn fit_fills(earlier: &[Fill], fills: &[&Fill], arena: &Arena) -> Result<Option<(IVec3, IVec3)>, Misfit> {
    let (mut work, mut hull) = (earlier.iter().map(Fill::work).sum::<f64>(), None);
    for (at, fill) in fills.iter().enumerate() {
        work += fill.work();
        if work > MAX_WORK {
            let error = Error::new("the fills together cover more than the limit of 20 million chunks");
            return Err((at, error.help("use fewer or smaller boxes").into()));
        }
        if arena.defined(&fill.block) != Some(AIR) {
            let (from, to) = (IVec3::from(fill.from), IVec3::from(fill.to));
            let (low, high) = hull.unwrap_or((from, from));
            let grown = arena.grown(low.min(from).min(to), high.max(from).max(to));
            hull = Some(grown.at("to").map_err(|fault| (at, fault))?);
        }
    }
    Ok(hull)
}

/// Makes `fills`, if they fit.
pub(super) fn apply_fills(earlier: &[Fill], fills: &[&Fill], arena: &mut Arena) -> Result<(), Misfit> {
    for (at, fill) in fills.iter().enumerate() {
        arena.id_of(&fill.block).at("block").map_err(|fault| (at, fault))?;
    }
    // Growing the arena rebuilds its directory, so it grows once.
    if let Some((low, high)) = fit_fills(earlier, fills, arena)? {
        arena.reserve(low, high).map_err(|error| (0, error.into()))?;
    }
    fills.iter().enumerate().try_for_each(|(at, fill)| fill.apply(arena).map_err(|fault| (at, fault)))
}
