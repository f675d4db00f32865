//! A scenario's `arena`.

use std::collections::BTreeMap;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fault::{At, Checked, optional, vector};
use super::fill::apply_fills;
use super::{Fill, TerrainSpec};
use crate::arena::{Arena, Block, Flags, VintageBlock};
use crate::builds;
use crate::error::{Error, Result};
use crate::math::{Aabb, DVec3};
use crate::vintage_story::entity_type::{Behavior, EntityType};
use crate::vintage_story::parameter::Parameter;
use crate::vintage_story::rules::WorldConfig;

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
        let mut arena = Arena::default();
        for (name, block) in &self.blocks {
            block.block(name).and_then(|block| Ok(arena.define(block)?)).at(name).at("blocks")?;
        }
        self.terrain.iter().try_for_each(|terrain| terrain.raise(&mut arena, seed)).at("terrain")?;
        let mut footprint = builds::Footprint::default();
        for (at, build) in self.builds.iter().enumerate() {
            let summary = footprint.place(&folder.join(build.file.replace('\\', "/")), &mut arena, build.at.into());
            notices.extend(summary.at("file").at(at).at("builds")?.notice());
        }
        let fills: Vec<&Fill> = self.fill.iter().collect();
        apply_fills(&[], &fills, &mut arena).or_else(|(at, fault)| Err(fault).at(at)).at("fill")?;
        Ok(arena)
    }

    pub(crate) fn check_entity(&self, entity: &EntityType) -> Result<()> {
        match entity.behavior {
            Some(Behavior::Passive) => self.check_ground_drag(entity.parameters[Parameter::GroundDragFactor]),
            _ => Ok(()),
        }
    }

    /// A block's `dragMultiplier` scales an object's `groundDragFactor`, so their product has the factor's limit.
    pub(crate) fn check_ground_drag(&self, factor: f64) -> Result<()> {
        let limit = *Parameter::GroundDragFactor.row().allowed.end();
        let mut multipliers = self.blocks.iter().filter_map(|(name, block)| Some((name, block.drag_multiplier?)));
        multipliers.find(|(_, multiplier)| factor * multiplier > limit).map_or(Ok(()), |(name, multiplier)| {
            Err(Error::new(format!(
                "with groundDragFactor {factor}, an object speeds up without end on `{name}`, whose dragMultiplier is {multiplier}"
            ))
            .help(format!("keep their product at {limit} or less")))
        })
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
