//! The player's ranged weapons.

use crate::error::{Error, Result};
use crate::math::{DVec3, facing};

#[derive(Debug, PartialEq)]
pub struct Preset {
    pub name: &'static str,
    /// The built-in entity that it launches.
    pub kind: &'static str,
    /// Blocks per 1/60 s.
    pub speed: f64,
}

pub static PRESETS: [Preset; 4] = [
    Preset { name: "bow", kind: "arrow", speed: 1.0 },
    Preset { name: "sling", kind: "stone", speed: 0.8 },
    Preset { name: "spear", kind: "spear", speed: 0.65 },
    Preset { name: "stone", kind: "stone", speed: 0.5 },
];

/// The player's, in blocks.
pub const EYE_HEIGHT: f64 = 1.7;

impl Preset {
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = PRESETS.iter().find(|preset| preset.name == name);
        found.ok_or_else(|| Error::unknown("Vintage Story preset", name, PRESETS.iter().map(|preset| preset.name)))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Launch {
    /// The start's height above the shooter's position.
    pub eye: f64,
    /// Degrees, as in Minecraft.
    pub yaw: f64,
    pub pitch: f64,
    pub speed: f64,
}

impl Launch {
    /// The start and velocity. The thrower's own velocity is not added.
    pub fn fire(&self, feet: DVec3) -> (DVec3, DVec3) {
        (feet.with_y(feet.y + self.eye), facing(self.yaw, self.pitch) * self.speed)
    }
}
