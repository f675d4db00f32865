//! A scenario's `arena`.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::TerrainSpec;
use super::fault::{At, Checked, optional, vector};
use crate::arena::{Arena, Block, Flags, VintageBlock};
use crate::builds;
use crate::error::Error;
use crate::math::{Aabb, DVec3, IVec3};
use crate::vintage_story::rules::WorldConfig;

/// Chunks that all fills together may touch, which bounds the time that they take.
const MAX_FILL_WORK: f64 = 2e7;

/// Terrain comes first, then builds, then fills. Later blocks win, and everything else is air.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct ArenaSpec {
    /// The scenario's own blocks, by name.
    pub blocks: BTreeMap<String, BlockSpec>,
    pub terrain: Option<TerrainSpec>,
    pub builds: Vec<BuildSpec>,
    pub fill: Vec<Fill>,
    /// Vintage Story's wind, the same everywhere.
    pub wind: Option<[f64; 3]>,
    pub wind_affected_entity_movement: Option<bool>,
    pub creature_swim_speed: Option<f64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct BlockSpec {
    /// Each is `[x0, y0, z0, x1, y1, z1]`, inside the cell.
    pub boxes: Vec<[f64; 6]>,
    pub drag_multiplier: Option<f64>,
    pub walk_speed_multiplier: Option<f64>,
    pub climbable: Option<bool>,
    pub can_step: Option<bool>,
    pub allow_step_when_stuck: Option<bool>,
    /// 1 to 7 makes it a liquid.
    pub liquid_level: Option<u8>,
    pub push_vector: Option<[f64; 3]>,
    pub material_density: Option<f64>,
}

/// A `.schem`, `.litematic` or structure `.nbt` file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BuildSpec {
    pub file: String,
    /// Where its lowest corner goes.
    #[serde(default)]
    pub at: [i32; 3],
}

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
}

impl BlockSpec {
    /// A plain block of one box.
    pub fn slab(height: f64) -> Self {
        Self { boxes: vec![[0.0, 0.0, 0.0, 1.0, height, 1.0]], ..Self::default() }
    }

    fn block(&self, name: &str) -> Checked<Block> {
        let boxes: Vec<Aabb> = self.boxes.iter().copied().map(Aabb::from_array).collect();
        let fits = |part: &Aabb| {
            part.min.cmpge(DVec3::NEG_ONE).all()
                && part.min.cmple(part.max).all()
                && part.max.cmple(DVec3::splat(2.0)).all()
        };
        if boxes.len() > 64 || !boxes.iter().all(fits) {
            let help = "write [x0, y0, z0, x1, y1, z1] in blocks, low corner first, at most a block outside the cell; 64 boxes at most";
            return Err(Error::new("a box is inside out or too large").help(help)).at("boxes");
        }
        let number =
            |key, value, default, range| optional(key, value, range).map(|value| value.unwrap_or(default) as f32);
        let vintage = VintageBlock {
            drag_multiplier: number("dragMultiplier", self.drag_multiplier, 1.0, 0.0..=2.0)?,
            walk_speed_multiplier: number("walkSpeedMultiplier", self.walk_speed_multiplier, 1.0, 0.0..=10.0)?,
            can_step: self.can_step.unwrap_or(true),
            allow_step_when_stuck: self.allow_step_when_stuck.unwrap_or(false),
            liquid_level: number("liquidLevel", self.liquid_level.map(f64::from), 0.0, 0.0..=7.0)? as u8,
            push_vector: Some(vector("pushVector", self.push_vector, 1.0)?.as_vec3().into()),
            material_density: number("materialDensity", self.material_density, 1000.0, 0.001..=1e6)?,
        };
        Ok(Block::custom(name, boxes, self.climbable.unwrap_or(false), vintage))
    }
}

impl ArenaSpec {
    pub(super) fn build(&self, folder: &Path, seed: u64, notices: &mut Vec<String>) -> Checked<Arena> {
        vector("wind", self.wind, 100.0)?;
        optional("creatureSwimSpeed", self.creature_swim_speed, 0.0..=100.0)?;
        let chunks = |fill: &Fill| {
            ((IVec3::from(fill.to).as_dvec3() - IVec3::from(fill.from).as_dvec3()).abs() / 16.0 + 1.0).element_product()
        };
        if self.fill.len() > 1 && self.fill.iter().map(|fill| chunks(fill).min(4.2e6)).sum::<f64>() > MAX_FILL_WORK {
            return Err(Error::new("the fills together cover more than the limit of 20 million chunks")
                .help("use fewer or smaller boxes"))
            .at("fill");
        }
        let mut arena = Arena::default();
        for (name, block) in &self.blocks {
            block.block(name).and_then(|block| Ok(arena.define(block)?)).at(name).at("blocks")?;
        }
        self.terrain.iter().try_for_each(|terrain| terrain.raise(&mut arena, seed)).at("terrain")?;
        let mut cells = 0;
        for (at, build) in self.builds.iter().enumerate() {
            let place = |arena: &mut Arena| match cells > builds::MAX_VOLUME {
                true => Err(Error::new("the builds together are larger than the limit of 512 × 512 × 512")),
                false => builds::place(&folder.join(build.file.replace('\\', "/")), arena, build.at.into()),
            };
            let summary = place(&mut arena).at("file").at(at).at("builds")?;
            cells += IVec3::from(summary.size).as_i64vec3().element_product();
            notices.extend(summary.notice());
        }
        self.fill.iter().enumerate().try_for_each(|(at, fill)| fill.apply(&mut arena).at(at)).at("fill")?;
        Ok(arena)
    }

    pub fn world_config(&self) -> WorldConfig {
        WorldConfig {
            wind: self.wind.unwrap_or_default().into(),
            wind_affected_entity_movement: self.wind_affected_entity_movement.unwrap_or(false),
            creature_swim_speed: self.creature_swim_speed.unwrap_or(1.0) as f32,
        }
    }

    /// The same settings, with `arena`'s blocks as a short fill list that needs no other file.
    pub fn holding(&self, arena: &Arena) -> Self {
        let mut blocks = self.blocks.clone();
        for block in arena.palette().iter().filter(|block| block.state.is_none() && block.is(Flags::FULL_CUBE)) {
            blocks.entry(block.name.to_string()).or_insert_with(|| BlockSpec::slab(1.0));
        }
        let regions = arena.merged().into_iter();
        let fill =
            regions.map(|(low, high, id)| Fill::new(low, high, &*arena.palette()[usize::from(id)].name)).collect();
        Self { blocks, terrain: None, builds: Vec::new(), fill, ..self.clone() }
    }
}
