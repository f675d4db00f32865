use bevy::ecs::component::Component;

use super::{Context, Module};
use crate::math::{DVec3, dvec3, narrow};
use crate::vintage_story::entity_type::Habitat;
use crate::vintage_story::terrain::has_solid_side;

/// Swimming, and the push of flowing water.
#[derive(Component, Clone, Debug, Default)]
pub struct InLiquid {
    /// A player's stroke starts strong and fades.
    burst: f32,
    /// Ticks until a player's next stroke.
    stroke_wait: u32,
}

impl Module for InLiquid {
    const NAME: &'static str = "InLiquid";

    #[inline(always)]
    fn apply(&mut self, context: &Context, mut velocity: DVec3) -> Option<DVec3> {
        self.stroke_wait = self.stroke_wait.saturating_sub(1);
        if !context.contacts.feet_in_liquid {
            return None;
        }
        if context.contacts.swimming {
            velocity += self.swim(context);
        }
        let (terrain, feet) = (context.terrain, *context.position);
        let push = DVec3::from(terrain.push_vector(feet).map(f64::from));
        Some(if push.y < 0.0 && has_solid_side(terrain.column(feet, -1), true) { velocity } else { velocity + push })
    }
}

impl InLiquid {
    fn swim(&mut self, context: &Context) -> DVec3 {
        let Context { terrain, clock, controls, input, .. } = *context;
        let (entity, feet) = (&*context.creature.entity, *context.position);
        let depth = terrain.surface(feet, 2) - feet.y as f32 - entity.swim_line() as f32;
        let submersion = (depth.clamp(0.0, 1.0) + 0.075).min(1.0);
        let (strength, scale) = match entity.is_player() {
            true => (self.stroke(context), 1.0),
            false => (2.0, f64::from(context.world.creature_swim_speed)),
        };
        let mut rise = match controls.jump {
            true if entity.is_player() && input.moving && submersion <= 0.1 => 0.0,
            true => f64::from(0.005 * submersion * clock.dt * 60.0),
            false => input.fly.y * strength * narrow(0.03) * f64::from(submersion),
        };
        if entity.habitat == Habitat::Underwater && !entity.is_player() && !terrain.is_liquid(feet, 1) {
            let top = f64::from(terrain.surface(feet, 0) - entity.collision_box[1]);
            if feet.y > top {
                rise = -(feet.y - top).min(0.05);
            }
        }
        let level = scale * input.fly * strength * narrow(0.03);
        dvec3(level.x, scale * rise, level.z)
    }

    fn stroke(&mut self, context: &Context) -> f64 {
        // The game waits more than 2000 ms of wall time.
        if (context.input.moving || context.controls.jump) && self.stroke_wait == 0 {
            (self.burst, self.stroke_wait) = (6.0, context.clock.rate * 2 + 1);
        } else {
            self.burst = (self.burst - 0.1 * context.clock.dt * 60.0).max(1.0);
        }
        f64::from(1.0 + self.burst)
    }
}
