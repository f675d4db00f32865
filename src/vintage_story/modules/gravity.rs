use bevy::ecs::component::Component;

use super::{Context, Module};
use crate::math::{DVec3, narrow};

/// Pulls down, a little harder the faster the fall.
#[derive(Component, Clone, Debug, Default)]
pub struct Gravity;

impl Module for Gravity {
    const NAME: &'static str = "Gravity";

    #[inline(always)]
    fn apply(&mut self, context: &Context, velocity: DVec3) -> Option<DVec3> {
        let Context { contacts, creature, .. } = *context;
        let held_up = context.controls.flying || contacts.climbing || (contacts.swimming && context.input.moving);
        if held_up || creature.entity.is_buoyed(contacts.swimming) || context.position.y <= -100.0 {
            return None;
        }
        let pull = f64::from(0.37 * context.gravity.0 as f32) + (narrow(-0.015) * velocity.y).max(0.0);
        let pull = match contacts.feet_in_liquid {
            true if creature.rules.third_of_gravity => pull / 3.0,
            true => pull * narrow(0.33),
            false => pull,
        };
        Some(velocity.with_y(velocity.y - pull * f64::from(context.clock.dt)))
    }
}
