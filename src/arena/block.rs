//! What each game needs to know about a block.

use std::ops::{BitOr, BitOrAssign};
use std::sync::Arc;

use super::BlockState;
use crate::math::{Aabb, IVec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flags(u16);

impl Flags {
    pub const NONE: Self = Self(0);
    #[cfg(test)]
    pub const ALL: Self = Self(u16::MAX);
    /// Has collision boxes.
    pub const SOLID: Self = Self(1);
    pub const FULL_CUBE: Self = Self(1 << 1);
    /// A box reaches outside the cell.
    pub const OVERSIZED: Self = Self(1 << 2);
    pub const WATER: Self = Self(1 << 3);
    pub const LAVA: Self = Self(1 << 4);
    pub const CLIMBABLE: Self = Self(1 << 5);
    pub const COBWEB: Self = Self(1 << 6);
    pub const HONEY: Self = Self(1 << 7);
    pub const SLIME: Self = Self(1 << 8);
    pub const HAY: Self = Self(1 << 9);
    pub const FENCE: Self = Self(1 << 10);
    pub const WALL_OR_GATE: Self = Self(1 << 11);
    /// Has a speed or jump factor.
    pub const SLOWING: Self = Self(1 << 12);
    pub const OPEN_TRAPDOOR: Self = Self(1 << 13);
    /// Fluid does not look past it when finding its flow.
    pub const DAM: Self = Self(1 << 14);
    /// Its outline is not its collision shape.
    pub const OUTLINED: Self = Self(1 << 15);
    pub const FLUID: Self = Self(Self::WATER.0 | Self::LAVA.0);
    /// Does more to a body than stop it.
    pub const ACTIVE: Self =
        Self(Self::FLUID.0 | Self::CLIMBABLE.0 | Self::COBWEB.0 | Self::HONEY.0 | Self::SLIME.0 | Self::SLOWING.0);

    pub fn without(self, these: Self) -> Self {
        Self(self.0 & !these.0)
    }

    #[inline(always)]
    pub fn any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for Flags {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fluid {
    Water,
    Lava,
}

impl Fluid {
    #[inline(always)]
    pub fn flag(self) -> Flags {
        match self {
            Self::Water => Flags::WATER,
            Self::Lava => Flags::LAVA,
        }
    }
}

/// A block's properties in Vintage Story.
#[derive(Clone, Debug, PartialEq)]
pub struct VintageBlock {
    pub drag_multiplier: f32,
    pub walk_speed_multiplier: f32,
    pub can_step: bool,
    pub allow_step_when_stuck: bool,
    /// 0, or 1 to 7 for a liquid.
    pub liquid_level: u8,
    /// `None` follows Minecraft's flow.
    pub push_vector: Option<[f32; 3]>,
    pub material_density: f32,
}

impl Default for VintageBlock {
    fn default() -> Self {
        Self {
            drag_multiplier: 1.0,
            walk_speed_multiplier: 1.0,
            can_step: true,
            allow_step_when_stuck: false,
            liquid_level: 0,
            push_vector: Some([0.0; 3]),
            material_density: 1000.0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    /// As a scenario spells it.
    pub name: Arc<str>,
    /// `None` for a scenario's own block.
    pub state: Option<BlockState>,
    pub flags: Flags,
    /// Collision boxes, relative to the cell.
    pub boxes: Vec<Aabb>,
    /// What 1.16's thrown projectiles hit, where it differs from `boxes`.
    pub outline: Option<Vec<Aabb>>,
    /// Minecraft's: 0 is a source, 1 to 7 flow and 8 to 15 fall.
    pub fluid_level: u8,
    pub slipperiness: f32,
    pub speed_factor: f32,
    pub jump_factor: f32,
    pub vintage: VintageBlock,
}

impl Block {
    /// Of all but a few.
    pub const SLIPPERINESS: f32 = 0.6;

    pub fn air() -> Self {
        Self { state: BlockState::named("air"), ..Self::custom("air", Vec::new(), false, VintageBlock::default()) }
    }

    /// A scenario's own block. To Minecraft's bodies it is plain, and its liquid is water.
    pub fn custom(name: &str, boxes: Vec<Aabb>, climbable: bool, vintage: VintageBlock) -> Self {
        let outside = |part: &Aabb| part.min.min_element() < 0.0 || part.max.max_element() > 1.0;
        let flags = (Flags::SOLID | Flags::DAM).when(!boxes.is_empty())
            | Flags::FULL_CUBE.when(boxes == [Aabb::CUBE])
            | Flags::OVERSIZED.when(boxes.iter().any(outside))
            | Flags::CLIMBABLE.when(climbable)
            | Flags::WATER.when(vintage.liquid_level > 0);
        Self {
            name: name.into(),
            state: None,
            flags,
            boxes,
            outline: None,
            fluid_level: 7 - vintage.liquid_level,
            slipperiness: Self::SLIPPERINESS,
            speed_factor: 1.0,
            jump_factor: 1.0,
            vintage,
        }
    }

    pub fn built_in(state: BlockState) -> Self {
        let name = state.name();
        let number = |key| state.get(key).and_then(|value| value.parse::<u8>().ok()).unwrap_or(0);
        let climbable = matches!(name, "ladder" | "vine") || name.contains("_vines");
        let mut block = Self::custom(&state.to_string(), state.boxes(), climbable, VintageBlock::default());
        block.state = Some(state);
        block.outline = outline(state, &block.boxes);
        block.flags |= Flags::OUTLINED.when(block.outline.is_some())
            | Flags::FENCE.when(name.ends_with("_fence"))
            | Flags::WALL_OR_GATE.when(name.ends_with("_wall") || name.ends_with("_fence_gate"))
            | Flags::OPEN_TRAPDOOR.when(name.ends_with("_trapdoor") && state.is("open", "true"));
        if matches!(name, "ladder" | "snow") || name.ends_with("_carpet") {
            block.flags.0 &= !Flags::DAM.0;
        }
        block.vintage.can_step = !(name.ends_with("_fence") || name.ends_with("_wall"));
        match name {
            "ice" | "packed_ice" | "frosted_ice" | "blue_ice" => {
                block.slipperiness = if name == "blue_ice" { 0.989 } else { 0.98 };
                block.vintage.drag_multiplier = 0.02;
            }
            "slime_block" => (block.slipperiness, block.flags) = (0.8, block.flags | Flags::SLIME),
            "soul_sand" => (block.speed_factor, block.flags) = (0.4, block.flags | Flags::SLOWING),
            "honey_block" => {
                (block.speed_factor, block.jump_factor) = (0.4, 0.5);
                block.flags |= Flags::HONEY | Flags::SLOWING;
            }
            "hay_block" => block.flags |= Flags::HAY,
            "cobweb" => block.flags |= Flags::COBWEB,
            "dirt_path" => block.vintage.walk_speed_multiplier = 1.3,
            "snow" if number("layers") < 8 => {
                block.vintage.walk_speed_multiplier = (1.0 - 0.05 * f64::from(number("layers"))) as f32;
                block.vintage.allow_step_when_stuck = true;
            }
            "water" => block.hold(Fluid::Water, number("level")),
            "lava" => block.hold(Fluid::Lava, number("level")),
            "kelp" | "kelp_plant" | "seagrass" | "tall_seagrass" | "bubble_column" => block.hold(Fluid::Water, 0),
            _ => {}
        }
        if state.is("waterlogged", "true") {
            block.hold(Fluid::Water, 0);
        }
        block
    }

    fn hold(&mut self, fluid: Fluid, level: u8) {
        self.flags |= fluid.flag();
        self.fluid_level = level;
        self.vintage.liquid_level = if level >= 8 { 7 } else { (7 - level).max(1) };
        self.vintage.push_vector = match fluid {
            Fluid::Lava => Some([0.0; 3]),
            Fluid::Water => (level >= 8).then_some([0.0, -0.003, 0.0]),
        };
    }

    /// The Minecraft name without properties; empty for a scenario's own block.
    pub fn kind(&self) -> &'static str {
        self.state.map_or("", BlockState::name)
    }

    #[inline(always)]
    pub fn is(&self, flags: Flags) -> bool {
        self.flags.any(flags)
    }

    /// Whether the boxes cover the whole face of the cell on `side`.
    pub fn has_full_face(&self, side: IVec3) -> bool {
        let axis = side.abs().max_position();
        let on_face = |part: &&Aabb| if side[axis] > 0 { part.max[axis] >= 1.0 } else { part.min[axis] <= 0.0 };
        let width = |part: &Aabb, axis: usize| part.max[axis].min(1.0) - part.min[axis].max(0.0);
        let area = |part: &Aabb| width(part, (axis + 1) % 3) * width(part, (axis + 2) % 3);
        self.boxes.iter().filter(on_face).map(area).sum::<f64>() >= 1.0
    }
}

/// The outlines of common blocks. The block table has none, so the rest use their collision shape.
fn outline(state: BlockState, boxes: &[Aabb]) -> Option<Vec<Aabb>> {
    let one = |sides: [f64; 6]| Some(vec![Aabb::from_array(sides.map(|side| side / 16.0))]);
    match state.name() {
        "short_grass" | "fern" | "dead_bush" => one([2.0, 0.0, 2.0, 14.0, 13.0, 14.0]),
        "tall_grass" | "large_fern" | "cobweb" | "soul_sand" | "honey_block" => Some(vec![Aabb::CUBE]),
        "snow" => one([0.0, 0.0, 0.0, 16.0, 2.0 * state.get("layers")?.parse::<f64>().ok()?, 16.0]),
        name if ["_fence", "_fence_gate", "_wall"].iter().any(|ending| name.ends_with(ending)) => {
            Some(boxes.iter().map(|part| Aabb { max: part.max.with_y(1.0), ..*part }).collect())
        }
        _ => None,
    }
}
