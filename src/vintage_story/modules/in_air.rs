use bevy::ecs::component::Component;

use super::{Context, Module, friction};
use crate::math::{DVec3, dvec3, narrow};

/// Steering while flying, climbing or falling.
#[derive(Component, Clone, Debug)]
pub struct InAir {
    pub air_moving_strength: f32,
}

impl Module for InAir {
    const NAME: &'static str = "InAir";

    #[inline(always)]
    fn apply(&mut self, context: &Context, velocity: DVec3) -> Option<DVec3> {
        let Context { clock, controls, contacts, creature, input, .. } = *context;
        if controls.flying {
            let keys = (f64::from(controls.up) - f64::from(controls.down)) * f64::from(clock.dt * 1.5 / 2.0);
            return Some(velocity + if controls.up || controls.down { input.fly.with_y(keys) } else { input.fly });
        }
        if contacts.hit_vertically || contacts.hit_horizontally || contacts.feet_in_liquid {
            return None;
        }
        let strength = self.air_moving_strength;
        Some(if contacts.climbing {
            let kept = 1.0 - friction(creature.entity.has_attributes, context.drag.wall);
            (velocity + input.walk) * libm::pow(kept, clock.k().into())
        } else if controls.jump || !creature.entity.is_player() {
            velocity + input.walk * f64::from(strength * creature.walk_speed.min(1.0) * clock.dt * 60.0)
        } else {
            let drag = narrow(clock.drag(narrow(0.98)));
            velocity * dvec3(drag, 1.0, drag) + input.walk * f64::from(strength / 4.0)
        })
    }
}
