use bevy::ecs::component::Component;

use super::{Context, Module};
use crate::math::{DVec3, direction, pitch_of};

/// Adds a hit's velocity once, after drag.
#[derive(Component, Clone, Debug, Default)]
pub struct Knockback {
    pub pending: Option<DVec3>,
}

impl Module for Knockback {
    const NAME: &'static str = "Knockback";

    #[inline(always)]
    fn apply(&mut self, _: &Context, velocity: DVec3) -> Option<DVec3> {
        self.pending.take().map(|knockback| velocity + knockback)
    }
}

impl Knockback {
    /// The knockback of a hit along `away`, from the attacker to the victim. A plain hit has strength 1.
    pub fn of_hit(away: DVec3, strength: f64, resistance: f32) -> DVec3 {
        let push = match (10.0..=80.0).contains(&pitch_of(away).abs()) {
            true => direction(away).with_y(0.7),
            false => direction(direction(away).with_y(0.05)),
        };
        push * (strength * f64::from(((1.0 - resistance) / 10.0).clamp(0.0, 1.0)))
    }
}
