//! Components that the bodies of both games share.

use bevy::ecs::component::Component;

use crate::math::{Aabb, DVec3};

/// Counts up in spawn order, which is the order in which bodies act on each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) u32);

/// The feet, in the game's own coordinates: Vintage Story's are offset from the arena's.
#[derive(Component, Clone, Copy, Debug)]
pub struct Position(pub DVec3);

/// [`Position`] before the last tick, for drawing between ticks.
#[derive(Component, Clone, Copy, Debug)]
pub struct Previous(pub DVec3);

/// In the game's own unit: blocks per tick in Minecraft, blocks per 1/60 s in Vintage Story.
#[derive(Component, Clone, Copy, Debug)]
pub struct Velocity(pub DVec3);

/// In blocks, centred on the feet.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Hitbox {
    pub width: f32,
    pub height: f32,
}

impl Hitbox {
    #[inline]
    pub fn at(self, feet: DVec3) -> Aabb {
        Aabb::standing(feet, self.width, self.height)
    }
}

#[derive(Component, Clone, Copy, Debug)]
pub struct GravityFactor(pub f64);

/// An entity file's numbers, as written.
#[derive(Component, Clone, Copy, Debug)]
pub struct DragFactors {
    pub ground: f64,
    pub wall: f64,
    pub air: f64,
    pub water: f64,
}

/// In blocks.
#[derive(Component, Clone, Copy, Debug)]
pub struct StepHeight(pub f32);

/// What a script, a behaviour or the keyboard holds down. Only these steer a mob.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// A player's key, or a Minecraft mob's speed modifier.
    pub forward: f64,
    /// +1 is left.
    pub strafe: f64,
    /// F3 degrees.
    pub yaw: f64,
    pub pitch: f64,
    pub jump: bool,
    pub sprint: bool,
    pub sneak: bool,
    pub flying: bool,
    pub up: bool,
    pub down: bool,
}
