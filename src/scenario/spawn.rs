//! A spawn as a scenario writes it.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Behavior, Control, Game, LaunchSpec};
use crate::math::DVec3;
use crate::minecraft::mob::{AttributeOverrides, Effects};
use crate::minecraft::projectile::TickOrder;

/// One body, or `count` alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Spawn {
    pub name: String,
    /// `minecraft`, `minecraft@1.20.4`, `vintagestory` or `vintagestory@wiki`.
    pub rules: String,
    /// A Minecraft entity id, or one of the built-in Vintage Story entities.
    pub kind: Option<String>,
    /// A Vintage Story entity file, relative to the scenario.
    pub file: Option<String>,
    pub variant: Option<String>,
    /// A Vintage Story entity file's content.
    pub entity: Option<Arc<serde_json::Value>>,
    /// The feet. With a launch preset, the shooter's feet.
    pub position: [f64; 3],
    /// Blocks per tick in Minecraft, blocks per 1/60 s in Vintage Story.
    pub velocity: Option<[f64; 3]>,
    pub launch: Option<Box<LaunchSpec>>,
    /// Makes this many bodies, named `NAME#0` and on.
    pub count: Option<u32>,
    /// Moves each by a seeded offset within plus or minus this much.
    pub scatter: Option<[f64; 3]>,
    #[serde(default)]
    pub controls: Vec<Control>,
    pub behavior: Option<Arc<Behavior>>,
    /// Red, green and blue, for its trail and its stand-in.
    pub colour: Option<[u8; 3]>,

    pub on_ground: Option<bool>,
    /// A Minecraft player that is already sneaking.
    pub sneak: Option<bool>,
    pub attributes: Option<Box<AttributeOverrides>>,
    pub effects: Option<Effects>,
    /// TNT's ticks to its explosion. The default is 80.
    pub fuse: Option<u32>,

    /// A fireball's aim, of any length.
    pub direction: Option<[f64; 3]>,
    /// A Minecraft projectile's own gravity, in blocks per tick².
    pub gravity: Option<f64>,
    /// The share of its velocity that a Minecraft projectile keeps in each tick.
    pub drag: Option<f64>,
    #[serde(alias = "waterDrag")]
    pub water_drag: Option<f64>,
    pub order: Option<TickOrder>,
    /// The body that a projectile spares at first.
    pub shooter: Option<String>,
    /// A projectile's damage. A Minecraft arrow's is multiplied by its speed.
    pub damage: Option<f64>,
    /// An arrow's enchantment levels.
    pub power: Option<u8>,
    pub punch: Option<u8>,

    /// The Vintage Story player's stat.
    #[serde(rename = "walkSpeed")]
    pub walk_speed: Option<f64>,
    /// A Vintage Story object's. Water's is 1000.
    #[serde(rename = "materialDensity")]
    pub material_density: Option<f64>,
}

impl Spawn {
    pub fn new(name: impl Into<String>, game: Game, position: DVec3) -> Self {
        Self { name: name.into(), rules: game.to_string(), position: position.into(), ..Self::default() }
    }

    pub fn of_kind(name: impl Into<String>, game: Game, kind: &str, position: DVec3) -> Self {
        Self { kind: Some(kind.to_owned()), ..Self::new(name, game, position) }
    }
}
