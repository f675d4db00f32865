//! The tunable keys of an entity file. This one table feeds reading, sliders, `inspect`, `set` and `tune`.

use std::ops::{Index, IndexMut, RangeInclusive};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::entity_type::Behavior;
use crate::error::{Error, Result};

/// A physics key of a Vintage Story entity file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Parameter {
    GravityFactor,
    GroundDragFactor,
    AirDragFallingFactor,
    AirDragFactor,
    WaterDragFactor,
    WallDragFactor,
    AirMovingStrength,
    StepHeight,
    StepUpSpeed,
    ClimbUpSpeed,
    ClimbDownSpeed,
    ClimbAnywhereStepThreshold,
    BoyancyMul,
}

/// Where in an entity file the game looks for a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The physics entry of the behavior list.
    BehaviorEntry,
    /// The root's `attributes.physics`.
    AttributesPhysics,
}

pub struct Row {
    pub key: &'static str,
    pub unit: &'static str,
    pub default: f64,
    /// What a slider offers.
    pub usual: RangeInclusive<f64>,
    /// Outside this, the game's arithmetic fails or runs away.
    pub allowed: RangeInclusive<f64>,
    pub help: &'static str,
}

#[rustfmt::skip]
static ROWS: [Row; 13] = [
    Row { key: "gravityFactor", unit: "×", default: 1.0, usual: 0.0..=4.0, allowed: -100.0..=100.0,
        help: "Scales the game's gravity of 0.37." },
    Row { key: "groundDragFactor", unit: "×", default: 1.0, usual: 0.0..=3.0, allowed: 0.0..=6.66,
        help: "Scales ground friction of 0.3. Lower is faster and slides further." },
    Row { key: "airDragFallingFactor", unit: "×", default: 1.0, usual: 0.0..=20.0, allowed: 0.0..=58.8,
        help: "Scales drag out of water, on the ground too. Higher falls more slowly." },
    Row { key: "airDragFactor", unit: "×", default: 1.0, usual: 0.0..=20.0, allowed: 0.0..=58.8,
        help: "Scales an object's drag out of water. The game ignores this key on creatures." },
    Row { key: "waterDragFactor", unit: "×", default: 1.0, usual: 0.0..=10.0, allowed: 0.0..=12.5,
        help: "Scales drag while the feet are in liquid." },
    Row { key: "wallDragFactor", unit: "×", default: 1.0, usual: 0.0..=3.0, allowed: 0.0..=6.66,
        help: "Scales friction of 0.3 while climbing." },
    Row { key: "airMovingStrength", unit: "×", default: 0.05, usual: 0.0..=1.0, allowed: -100.0..=100.0,
        help: "How much of the walk vector steers the creature in the air." },
    Row { key: "stepHeight", unit: "blocks", default: 0.6, usual: 0.0..=4.0, allowed: 0.0..=100.0,
        help: "The highest ledge that the creature tries to walk up." },
    Row { key: "stepUpSpeed", unit: "blocks per 1/60 s", default: 0.07, usual: 0.0..=0.5, allowed: 0.0..=10.0,
        help: "How fast the creature rises on to a ledge." },
    Row { key: "climbUpSpeed", unit: "blocks per 1/60 s", default: 0.07, usual: 0.0..=0.3, allowed: -10.0..=10.0,
        help: "Speed down a ladder while sneaking. The game swaps the two climb names." },
    Row { key: "climbDownSpeed", unit: "blocks per 1/60 s", default: 0.035, usual: 0.0..=0.3, allowed: -10.0..=10.0,
        help: "Speed up a ladder while jumping. The game swaps the two climb names." },
    Row { key: "climbAnywhereStepThreshold", unit: "blocks", default: 0.375, usual: 0.0..=1.0, allowed: -100.0..=100.0,
        help: "A climber on the ground takes hold only of boxes higher than this." },
    Row { key: "boyancyMul", unit: "×", default: 1.0, usual: 0.0..=4.0, allowed: -100.0..=100.0,
        help: "Scales how an object floats or sinks. The game spells it this way." },
];

impl Parameter {
    pub const ALL: [Self; 13] = [
        Self::GravityFactor,
        Self::GroundDragFactor,
        Self::AirDragFallingFactor,
        Self::AirDragFactor,
        Self::WaterDragFactor,
        Self::WallDragFactor,
        Self::AirMovingStrength,
        Self::StepHeight,
        Self::StepUpSpeed,
        Self::ClimbUpSpeed,
        Self::ClimbDownSpeed,
        Self::ClimbAnywhereStepThreshold,
        Self::BoyancyMul,
    ];

    pub fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    pub fn key(self) -> &'static str {
        self.row().key
    }

    /// Keys match in any letter case, as in the game.
    pub fn named(key: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|parameter| parameter.key().eq_ignore_ascii_case(key));
        found.ok_or_else(|| Error::unknown("parameter", key, Self::ALL.map(Self::key)))
    }

    /// Where `behavior` reads this key, if it does. An object without `airDragFactor` also takes that
    /// value from `airDragFallingFactor` on its entry.
    pub fn place(self, behavior: Behavior) -> Option<Place> {
        use Parameter::*;
        match (behavior == Behavior::Passive, self) {
            (true, GravityFactor | GroundDragFactor | AirDragFactor | WaterDragFactor | BoyancyMul) => {
                Some(Place::BehaviorEntry)
            }
            (true, _) | (false, AirDragFactor | BoyancyMul) => None,
            (false, StepHeight | StepUpSpeed | ClimbUpSpeed | ClimbDownSpeed | ClimbAnywhereStepThreshold) => {
                Some(Place::BehaviorEntry)
            }
            (false, _) => Some(Place::AttributesPhysics),
        }
    }

    /// The keys that `behavior` reads.
    pub fn of(behavior: Behavior) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |parameter| parameter.place(behavior).is_some())
    }

    pub fn check(self, value: f64) -> Result<f64> {
        let Row { key, allowed, .. } = self.row();
        if allowed.contains(&value) {
            return Ok(value);
        }
        Err(Error::new(format!("{key} is {value}, at which the game's arithmetic fails or runs away")).help(format!(
            "use a value from {} to {}",
            allowed.start(),
            allowed.end()
        )))
    }
}

/// A value for each key, as written in the file. The physics narrows those that the game holds as f32.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parameters([f64; 13]);

impl Default for Parameters {
    fn default() -> Self {
        Self(Parameter::ALL.map(|parameter| parameter.row().default))
    }
}

impl Index<Parameter> for Parameters {
    type Output = f64;

    fn index(&self, parameter: Parameter) -> &f64 {
        &self.0[parameter as usize]
    }
}

impl IndexMut<Parameter> for Parameters {
    fn index_mut(&mut self, parameter: Parameter) -> &mut f64 {
        &mut self.0[parameter as usize]
    }
}
