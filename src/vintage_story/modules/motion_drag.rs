use bevy::ecs::component::Component;

use super::{Context, Module};
use crate::body::DragFactors;
use crate::math::{DVec3, narrow};
use crate::vintage_story::rules::Clock;

/// Air or water drag, on every tick. It holds the share of velocity that a tick keeps.
#[derive(Component, Clone, Debug)]
pub struct MotionDrag {
    air: f32,
    water: f32,
}

impl MotionDrag {
    pub fn new(clock: Clock, factors: &DragFactors) -> Self {
        let kept = |base: f32, factor: f64| clock.drag((1.0 - (1.0 - base) * factor as f32).max(0.0).into()) as f32;
        Self { air: kept(0.983, factors.air), water: kept(0.92, factors.water) }
    }
}

impl Module for MotionDrag {
    const NAME: &'static str = "MotionDrag";

    #[inline(always)]
    fn apply(&mut self, context: &Context, velocity: DVec3) -> Option<DVec3> {
        let wet = context.contacts.feet_in_liquid || context.contacts.swimming;
        let velocity = velocity * f64::from(if wet { self.water } else { self.air });
        Some(if context.controls.flying { velocity * narrow(context.clock.drag(narrow(0.8))) } else { velocity })
    }
}
