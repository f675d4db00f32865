//! The player and the mobs: sizes, attributes and effects.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rules::Rules;
use crate::math::narrow;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    None,
    Player,
    /// Climbs any wall and ignores cobwebs.
    Spider,
    /// Glides before it moves.
    Blaze,
    /// Glides after it moves.
    Chicken,
    SnowGolem,
    IronGolem,
    Llama,
    Piglin,
}

#[derive(Debug, PartialEq)]
pub struct Mob {
    pub id: &'static str,
    pub width: f32,
    pub height: f32,
    eye: f32,
    speed: f32,
    step_height: f32,
    pub quirk: Quirk,
}

const fn mob(id: &'static str, size: [f32; 2], eye: f32, speed: f32, step_height: f32, quirk: Quirk) -> Mob {
    Mob { id, width: size[0], height: size[1], eye, speed, step_height, quirk }
}

pub static MOBS: [Mob; 19] = [
    mob("player", [0.6, 1.8], 1.62, 0.1, 0.6, Quirk::Player),
    mob("zombie", [0.6, 1.95], 1.74, 0.23, 0.6, Quirk::None),
    mob("drowned", [0.6, 1.95], 1.74, 0.23, 1.0, Quirk::None),
    mob("skeleton", [0.6, 1.99], 1.74, 0.25, 0.6, Quirk::None),
    mob("witch", [0.6, 1.95], 1.62, 0.25, 0.6, Quirk::None),
    mob("villager", [0.6, 1.95], 1.62, 0.5, 0.6, Quirk::None),
    mob("pillager", [0.6, 1.95], 1.95 * 0.85, 0.35, 0.6, Quirk::None),
    mob("illusioner", [0.6, 1.95], 1.95 * 0.85, 0.5, 0.6, Quirk::None),
    mob("piglin", [0.6, 1.95], 1.79, 0.35, 0.6, Quirk::Piglin),
    mob("creeper", [0.6, 1.7], 1.7 * 0.85, 0.25, 0.6, Quirk::None),
    mob("enderman", [0.6, 2.9], 2.55, 0.3, 1.0, Quirk::None),
    mob("spider", [1.4, 0.9], 0.65, 0.3, 0.6, Quirk::Spider),
    mob("blaze", [0.6, 1.8], 1.8 * 0.85, 0.23, 0.6, Quirk::Blaze),
    mob("chicken", [0.4, 0.7], 0.644, 0.25, 0.6, Quirk::Chicken),
    mob("snow_golem", [0.7, 1.9], 1.7, 0.2, 0.6, Quirk::SnowGolem),
    mob("iron_golem", [1.4, 2.7], 2.7 * 0.85, 0.25, 1.0, Quirk::IronGolem),
    mob("llama", [0.9, 1.87], 1.7765, 0.175, 1.0, Quirk::Llama),
    mob("cow", [0.9, 1.4], 1.3, 0.2, 0.6, Quirk::None),
    mob("pig", [0.9, 0.9], 0.9 * 0.85, 0.25, 0.6, Quirk::None),
];

impl Mob {
    pub fn named(id: &str) -> Option<&'static Self> {
        MOBS.iter().find(|mob| mob.id == id)
    }

    pub fn eye(&self, rules: &Rules) -> f32 {
        if self.quirk == Quirk::Piglin && !rules.tall_piglin_eyes { 1.74 } else { self.eye }
    }

    pub fn takes_fall_damage(&self) -> bool {
        !matches!(self.quirk, Quirk::Blaze | Quirk::Chicken | Quirk::SnowGolem | Quirk::IronGolem)
    }
}

/// Base values that replace the kind's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AttributeOverrides {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub movement_speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step_height: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gravity: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub jump_strength: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sneaking_speed: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub safe_fall_distance: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fall_damage_multiplier: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub knockback_resistance: Option<f64>,
}

/// Permanent effects by level: 1 is level I, and 0 is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub struct Effects {
    pub speed: u16,
    pub slowness: u16,
    pub jump_boost: u16,
    pub slow_falling: u16,
    pub levitation: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Attributes {
    /// Movement speed with effects applied: walking, then sprinting.
    pub speed: [f64; 2],
    pub gravity: f64,
    pub safe_fall_distance: f64,
    pub fall_damage_multiplier: f64,
    pub knockback_resistance: f64,
    pub step_height: f32,
    pub jump_strength: f32,
    pub sneaking_speed: f32,
    pub effects: Effects,
}

impl Attributes {
    pub fn of(mob: &Mob, rules: &Rules, given: &AttributeOverrides, effects: Effects) -> Self {
        let llama = mob.quirk == Quirk::Llama && rules.attributes;
        let speed = |sprint: f64| {
            let modifiers =
                [sprint, narrow(0.2) * f64::from(effects.speed), narrow(-0.15) * f64::from(effects.slowness)];
            let base = given.movement_speed.unwrap_or(mob.speed.into());
            modifiers.iter().fold(base, |speed, modifier| speed * (1.0 + modifier)).max(0.0)
        };
        Self {
            speed: [speed(0.0), speed(narrow(0.3))],
            gravity: given.gravity.unwrap_or(0.08),
            safe_fall_distance: given.safe_fall_distance.unwrap_or(if llama { 6.0 } else { 3.0 }),
            fall_damage_multiplier: given.fall_damage_multiplier.unwrap_or(if llama { 0.5 } else { 1.0 }),
            knockback_resistance: given.knockback_resistance.unwrap_or(f64::from(mob.quirk == Quirk::IronGolem)),
            step_height: given.step_height.map_or(mob.step_height, |height| height as f32),
            jump_strength: given.jump_strength.unwrap_or(if llama { 0.5 } else { 0.42 }) as f32,
            sneaking_speed: given.sneaking_speed.unwrap_or(0.3) as f32,
            effects,
        }
    }
}
