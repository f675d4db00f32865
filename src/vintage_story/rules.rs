//! The two profiles, the clocks and the world's settings.

use crate::math::DVec3;

/// Where the wiki's page plainly differs from the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    /// A creature's air drag comes from `airDragFactor`, not `airDragFallingFactor`.
    pub reads_air_drag_factor: bool,
    /// Gravity in liquid is divided by 3, not multiplied by 0.33.
    pub third_of_gravity: bool,
    /// Wind is sampled on every walking tick, not every 5 s.
    pub prompt_wind: bool,
    /// A creature is placed on a ledge, and does not rise to it.
    pub instant_step: bool,
}

impl Rules {
    pub const GAME: Self =
        Self { reads_air_drag_factor: false, third_of_gravity: false, prompt_wind: false, instant_step: false };
    pub const WIKI: Self =
        Self { reads_air_drag_factor: true, third_of_gravity: true, prompt_wind: true, instant_step: true };
}

/// A tick's length, as the game's f32.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    /// In seconds.
    pub dt: f32,
    /// Whole ticks in a second.
    pub rate: u32,
}

impl Clock {
    pub const SERVER: Self = Self { dt: 1.0 / 30.0, rate: 30 };
    pub const PLAYER: Self = Self { dt: 1.0 / 60.0, rate: 60 };
    /// A fast object's tick is made of ten of these.
    pub const PART: Self = Self { dt: (1.0 / 30.0) / 10.0, rate: 300 };

    /// Turns a velocity into a move.
    #[inline(always)]
    pub fn k(self) -> f32 {
        self.dt * 60.0
    }

    /// What is left of a velocity after one tick of drag `base`.
    pub fn drag(self, base: f64) -> f64 {
        libm::pow(base, f64::from(self.dt * 33.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldConfig {
    pub wind: DVec3,
    pub wind_affected_entity_movement: bool,
    pub creature_swim_speed: f32,
}

impl Default for WorldConfig {
    fn default() -> Self {
        Self { wind: DVec3::ZERO, wind_affected_entity_movement: false, creature_swim_speed: 1.0 }
    }
}
