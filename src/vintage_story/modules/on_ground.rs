use bevy::ecs::component::Component;

use super::{Context, Module, friction};
use crate::math::{DVec3, floor, narrow};

/// Walking, ground friction and jumping, on the ground and for 0.15 s after leaving it.
#[derive(Component, Clone, Debug, Default)]
pub struct OnGround {
    /// Seconds of grace left.
    coyote: f32,
    /// Seconds for which a knockback keeps the grace from starting again.
    no_coyote: f32,
    /// Seconds not yet spent by the 60 Hz inner loop.
    carry: f32,
    /// The acceleration on x and z.
    drive: [f64; 2],
    /// Ticks until the next jump is allowed.
    jump_wait: u32,
}

impl Module for OnGround {
    const NAME: &'static str = "OnGround";

    #[inline(always)]
    fn apply(&mut self, context: &Context, mut velocity: DVec3) -> Option<DVec3> {
        let Context { terrain, clock, controls, contacts, creature, input, .. } = *context;
        self.jump_wait = self.jump_wait.saturating_sub(1);
        if contacts.is_standing() && self.no_coyote <= 0.0 {
            self.coyote = 0.15;
        }
        if self.coyote > 0.0 && input.knockback_pending {
            (self.coyote, self.no_coyote) = (0.0, 0.16);
        }
        if !contacts.is_standing() && self.coyote <= 0.0 {
            return None;
        }
        self.coyote -= clock.dt;
        self.no_coyote = (self.no_coyote - clock.dt).max(0.0);

        let feet = *context.position;
        let (down, up) = (narrow(-0.05), narrow(0.01));
        let below = &terrain.at(feet, down).vintage;
        let same_cell = floor(feet.y + down) == floor(feet.y + up);
        let inside = if same_cell { 1.0 } else { terrain.at(feet, up).vintage.walk_speed_multiplier };
        let mut pace = if controls.sneak { narrow(0.35) } else { 1.0 } * if controls.sprint { 2.0 } else { 1.0 };
        if contacts.feet_in_liquid {
            pace /= 2.5;
        }
        pace =
            pace * f64::from(below.walk_speed_multiplier * inside) * f64::from(creature.walk_speed.clamp(0.0, 999.0));

        let kept = 1.0 - friction(creature.entity.has_attributes, context.drag.ground);
        self.carry = (self.carry + clock.dt).min(1.0);
        while self.carry > 1.0 / 60.0 {
            self.carry -= 1.0 / 60.0;
            for (drive, axis) in self.drive.iter_mut().zip([0, 2]) {
                *drive += (input.walk[axis] * pace - *drive) * f64::from(below.drag_multiplier);
                velocity[axis] = (velocity[axis] + *drive) * kept;
            }
        }
        // The game waits more than 500 ms of wall time.
        if controls.jump && self.jump_wait == 0 {
            (self.jump_wait, velocity.y) = (clock.rate / 2 + 1, f64::from(8.2f32 / 60.0));
        }
        Some(velocity)
    }
}
