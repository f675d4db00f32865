use bevy::ecs::component::Component;

use super::{Context, Module};
use crate::math::{DVec3, sign};

/// Pushes what walks in the open, if the world's setting is on.
#[derive(Component, Clone, Debug, Default)]
pub struct Wind {
    /// Seconds of walking since the last sample.
    clock: f32,
    gust: DVec3,
}

impl Module for Wind {
    const NAME: &'static str = "Wind";

    #[inline(always)]
    fn apply(&mut self, context: &Context, velocity: DVec3) -> Option<DVec3> {
        if !context.input.moving || !context.contacts.is_standing() {
            return None;
        }
        self.clock += context.clock.dt;
        if self.clock > 5.0 || context.creature.rules.prompt_wind {
            let blows = context.world.wind_affected_entity_movement && !context.terrain.is_sheltered(*context.position);
            let force = |wind: f64| (wind.abs() - 0.8).max(0.0) / 40.0 * sign(wind);
            (self.clock, self.gust) = (0.0, if blows { context.world.wind.map(force) } else { DVec3::ZERO });
        }
        Some(velocity + self.gust)
    }
}
