//! How a player or mob moves once its input is known: in air, on the ground and in fluids, and what a fall costs.

use super::living::Mind;
use super::mob::{Attributes, Quirk};
use super::mover::{Moved, Moving};
use super::solids::is_free;
use crate::arena::Flags;
use crate::math::{DVec3, cell, cells, dvec3, horizontal_squared, last_cell, narrow};

/// The strafe and forward input with the heading that turns it into the world.
#[derive(Clone, Copy)]
pub(super) struct Input {
    pub strafe: f32,
    pub forward: f32,
    pub sin: f32,
    pub cos: f32,
    pub speed: f32,
    pub air_speed: f32,
    pub jump: bool,
}

impl Input {
    #[inline(always)]
    fn turn(&self, x: f64, z: f64) -> DVec3 {
        let (sin, cos) = (f64::from(self.sin), f64::from(self.cos));
        dvec3(x * cos - z * sin, 0.0, z * cos + x * sin)
    }

    #[inline(always)]
    fn accelerate(&self, body: &mut Moving, amount: f32) {
        let input = dvec3(self.strafe.into(), 0.0, self.forward.into());
        let squared = input.length_squared();
        if squared >= 1e-7 {
            let input = if squared > 1.0 { body.rules.unit(input) } else { input } * f64::from(amount);
            body.velocity += self.turn(input.x, input.z);
        }
    }

    /// Whether a wall turned the move by less than 8°.
    #[inline(always)]
    fn glances(&self, made: DVec3) -> bool {
        let wish = self.turn(self.strafe.into(), self.forward.into());
        let (wished, moved) = (horizontal_squared(wish), horizontal_squared(made));
        let along = wish.x * made.x + wish.z * made.z;
        // Past 10°, the angle is not worth working out.
        (wished >= narrow(1e-5)) & (moved >= narrow(1e-5)) & (along * along > 0.97 * wished * moved)
            && libm::acos(along / (wished * moved).sqrt()) < narrow(0.139_626_34)
    }
}

impl Mind {
    #[inline(always)]
    fn gravity(&self, rise: f64) -> f64 {
        let floats = self.attributes.effects.slow_falling > 0 && rise <= 0.0;
        if floats { self.attributes.gravity.min(0.01) } else { self.attributes.gravity }
    }

    #[inline(always)]
    fn make_move(&mut self, body: &mut Moving, input: &Input) -> Moved {
        self.ledger.before_move = body.velocity;
        let moved = body.make_move();
        self.ledger.after_move = body.velocity;
        self.glancing = body.state.against_wall
            && self.rules.glancing_keeps_sprint
            && body.traits.player
            && input.glances(moved.made);
        moved
    }

    #[inline(always)]
    pub(super) fn travel_in_air(&mut self, body: &mut Moving, input: &Input) -> Moved {
        let mut gravity = self.gravity(body.velocity.y);
        let (drag, push) = if body.state.on_ground {
            let slip = body.slipperiness();
            (slip * 0.91, input.speed * (0.216_000_02 / (slip * slip * slip)))
        } else {
            (0.91, input.air_speed)
        };
        input.accelerate(body, push);
        if self.is_climbing(body.arena, body.position) {
            const LIMIT: f64 = narrow(0.15);
            let DVec3 { x, y, z } = body.velocity;
            let slowest = if body.traits.sneaking { 0.0 } else { -LIMIT };
            body.velocity = dvec3(x.clamp(-LIMIT, LIMIT), y.max(slowest), z.clamp(-LIMIT, LIMIT));
            body.state.fall_distance = 0.0;
        }
        let moved = self.make_move(body, input);
        if self.is_climbing(body.arena, body.position) && (body.state.against_wall || input.jump) {
            body.velocity.y = 0.2;
        }
        if self.rules.jump_keeps_rise {
            gravity = self.gravity(self.ledger.after_move.y);
        }
        let levitation = self.attributes.effects.levitation;
        self.ledger.gravity = match levitation {
            0 => -gravity,
            level => (0.05 * f64::from(level) - body.velocity.y) * 0.2,
        };
        if levitation > 0 && !self.rules.float_falls {
            body.state.fall_distance = 0.0;
        }
        body.velocity.y += self.ledger.gravity;
        body.velocity *= dvec3(drag.into(), narrow(0.98), drag.into());
        moved
    }

    pub(super) fn travel_in_fluid(&mut self, body: &mut Moving, input: &Input) -> Moved {
        let (gravity, falling) = (self.gravity(body.velocity.y), body.velocity.y <= 0.0);
        let in_water = body.state.immersion.in_water;
        input.accelerate(body, 0.02);
        let moved = self.make_move(body, input);
        if in_water && body.state.against_wall && self.is_climbing(body.arena, body.position) {
            body.velocity.y = 0.2;
        }
        let deep_lava = !in_water && body.state.immersion.lava_depth > 0.4;
        let drag = if in_water { narrow(if self.sprinting { 0.9 } else { 0.8 }) } else { 0.5 };
        body.velocity *= dvec3(drag, if deep_lava { 0.5 } else { narrow(0.8) }, drag);
        let dragged = body.velocity.y;
        if !deep_lava && !self.sprinting && gravity != 0.0 {
            let hovers = falling && (dragged - 0.005).abs() >= 0.003 && (dragged - gravity / 16.0).abs() < 0.003;
            body.velocity.y = if hovers { -0.003 } else { dragged - gravity / 16.0 };
        }
        if !in_water {
            body.velocity.y -= gravity / 4.0;
        }
        self.ledger.gravity = body.velocity.y - dragged;
        if body.state.against_wall {
            let rise = body.velocity.y + narrow(0.6) - body.position.y + moved.from.y;
            let bank = body.state.bounds.shift(body.velocity.with_y(rise));
            let dry = || !cells(cell(bank.min), last_cell(bank.max)).any(|at| body.arena.block(at).is(Flags::FLUID));
            if is_free(body.arena, &bank) && dry() {
                body.velocity.y = narrow(0.3);
            }
        }
        moved
    }

    pub(super) fn fall_damage(&self, body: &Moving, fall: f64) -> f64 {
        let Attributes { safe_fall_distance, fall_damage_multiplier, effects, .. } = self.attributes;
        if !self.mob.takes_fall_damage() {
            return 0.0;
        }
        let block = body.landing_block();
        let hardness: f32 = match () {
            () if block.is(Flags::HONEY | Flags::HAY) => 0.2,
            () if block.is(Flags::SLIME) && (self.rules.wide_falls || !body.traits.sneaking) => 0.0,
            () => 1.0,
        };
        let safe = safe_fall_distance + f64::from(effects.jump_boost);
        let damage = if self.rules.wide_falls {
            ((fall + 1e-6 - safe) * f64::from(hardness) * fall_damage_multiplier).floor()
        } else {
            let excess = match (self.rules.attributes, self.mob.quirk) {
                (true, _) => fall as f32 - safe as f32,
                (false, Quirk::Llama) => fall as f32 * 0.5 - safe_fall_distance as f32,
                (false, _) => fall as f32 - safe_fall_distance as f32 - f32::from(effects.jump_boost),
            };
            (f64::from(excess * hardness) * fall_damage_multiplier).ceil()
        };
        damage.max(0.0)
    }
}
