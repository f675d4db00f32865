//! One tick of a player or mob: input, jump, travel.

use bevy::ecs::component::Component;

use super::input::{Pose, mob_input, player_input};
use super::mob::{Attributes, Mob, Quirk};
use super::mover::{Mover, Moving, Traits};
use super::rules::Rules;
use super::travel::Input;
use crate::arena::{Arena, Flags, Fluid};
use crate::body::{Controls, Hitbox, StepHeight};
use crate::math::{Aabb, DVec3, IVec3, cell, dvec3, horizontal_squared, narrow, sign};

#[derive(Component, Clone, Debug)]
pub struct Living {
    pub mover: Mover,
    pub mind: Mind,
}

/// All that a living entity keeps besides its box.
#[derive(Clone, Debug)]
pub struct Mind {
    pub rules: &'static Rules,
    pub mob: &'static Mob,
    pub attributes: Attributes,
    pub pose: Pose,
    pub sprinting: bool,
    pub ledger: Ledger,
    pub(super) glancing: bool,
    /// The last yaw with its sine and cosine, since the table is too large to stay in a cache.
    heading: (f32, (f32, f32)),
    jump_delay: u8,
    eyes_wet: bool,
    swimming: bool,
    was_sneaking: bool,
    /// A spider's `against_wall` at the end of its last tick.
    clinging: bool,
    /// The standing box fitted at the end of the last tick, and no block has changed since.
    pub stood_freely: bool,
}

/// The velocity at points of the last tick, from which the inspector tells what changed it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ledger {
    pub at_start: DVec3,
    pub before_move: DVec3,
    pub after_move: DVec3,
    pub gravity: f64,
}

impl Living {
    pub fn new(
        rules: &'static Rules,
        mob: &'static Mob,
        attributes: Attributes,
        feet: DVec3,
        on_ground: bool,
        sneaking: bool,
    ) -> Self {
        let sneaking = sneaking && mob.quirk == Quirk::Player;
        let mind = Mind {
            rules,
            mob,
            attributes,
            pose: if sneaking { Pose::Crouching } else { Pose::Standing },
            sprinting: false,
            ledger: Ledger::default(),
            glancing: false,
            heading: (0.0, rules.sin_cos(0.0)),
            jump_delay: 0,
            eyes_wet: false,
            swimming: false,
            was_sneaking: sneaking,
            clinging: false,
            stood_freely: false,
        };
        Self { mover: Mover::new(feet, mind.hitbox(), on_ground), mind }
    }

    /// Runs the tick up to pushing, and returns the fall damage. Only across a call does the compiler know that no
    /// write changes the arena.
    #[inline(never)]
    pub fn tick(
        &mut self,
        arena: &Arena,
        controls: &Controls,
        step: StepHeight,
        position: &mut DVec3,
        velocity: &mut DVec3,
    ) -> f64 {
        // The same tick twice: the compiler drops every look for these blocks from the second.
        if arena.may_have(Flags::ACTIVE) {
            self.tick_among_things(arena, controls, step, position, velocity)
        } else {
            self.run_tick(arena, controls, step, position, velocity)
        }
    }

    #[inline(never)]
    fn tick_among_things(
        &mut self,
        arena: &Arena,
        controls: &Controls,
        step: StepHeight,
        position: &mut DVec3,
        velocity: &mut DVec3,
    ) -> f64 {
        self.run_tick(arena, controls, step, position, velocity)
    }

    #[inline(always)]
    fn run_tick(
        &mut self,
        arena: &Arena,
        controls: &Controls,
        step: StepHeight,
        position: &mut DVec3,
        velocity: &mut DVec3,
    ) -> f64 {
        let mind = &mut self.mind;
        let player = mind.is_player();
        let traits = Traits {
            living: true,
            player,
            sneaking: player && controls.sneak,
            ignores_cobwebs: mind.mob.quirk == Quirk::Spider,
            step_height: step.0,
        };
        let (rules, hitbox) = (mind.rules, mind.hitbox());
        let body = &mut Moving {
            arena,
            rules,
            state: &mut self.mover,
            position: *position,
            velocity: *velocity,
            hitbox,
            traits,
        };
        mind.ledger.at_start = body.velocity;
        let submerged = mind.sense_fluids(body);
        let input = mind.read_controls(body, controls, submerged);
        if mind.mob.quirk == Quirk::Blaze {
            glide(body.state, &mut body.velocity);
        }
        mind.jump_delay = mind.jump_delay.saturating_sub(1);
        cut_off(body);
        mind.jump(body, &input);
        if mind.swimming {
            body.aside(|body| swim_along_look(body, controls));
        }
        let effects = mind.attributes.effects;
        let old_reset = effects.slow_falling > 0 && body.velocity.y <= 0.0;
        if if rules.float_falls { effects.slow_falling > 0 || effects.levitation > 0 } else { old_reset } {
            body.state.fall_distance = 0.0;
        }
        let fluid = body.state.immersion.in_water || body.state.immersion.in_lava;
        let moved = if fluid {
            {
                let mind = &mut *mind;
                body.aside(move |body| mind.travel_in_fluid(body, &input))
            }
        } else {
            mind.travel_in_air(body, &input)
        };
        if rules.late_block_effects {
            body.apply_block_effects(&moved);
        }
        (*position, *velocity) = (body.position, body.velocity);
        // No block hurts more than a plain one, so a short fall needs no look at it.
        let fell = moved.fell;
        let may_hurt = (fell > 0.0) & (fell + 1e-6 > mind.attributes.safe_fall_distance);
        if may_hurt { body.aside(move |body| mind.fall_damage(body, fell)) } else { 0.0 }
    }

    /// The end of the tick. Pushing uses the box from before it.
    #[inline(always)]
    pub fn settle(&mut self, arena: &Arena, controls: &Controls, position: DVec3, velocity: &mut DVec3) {
        match self.mind.mob.quirk {
            Quirk::Chicken => glide(&self.mover, velocity),
            Quirk::Spider => self.mind.clinging = self.mover.against_wall,
            Quirk::Player => self.take_pose(arena, controls.sneak, position),
            _ => {}
        }
    }

    #[inline(always)]
    fn take_pose(&mut self, arena: &Arena, sneak: bool, feet: DVec3) {
        let mind = &mut self.mind;
        mind.was_sneaking = sneak;
        let wanted = if mind.swimming {
            Pose::Crawling
        } else if sneak {
            Pose::Crouching
        } else {
            Pose::Standing
        };
        let search = || [wanted, Pose::Crouching, Pose::Crawling].into_iter().find(|pose| pose.fits(arena, feet));
        let fitting = if wanted == mind.pose && self.mover.is_clear { Some(wanted) } else { search() };
        mind.stood_freely = fitting == Some(Pose::Standing);
        if let Some(pose) = fitting.filter(|pose| *pose != mind.pose) {
            mind.pose = pose;
            let (Hitbox { width, height }, min) = (pose.hitbox(), self.mover.bounds.min);
            self.mover.bounds = match mind.rules.position_is_state {
                true => pose.hitbox().at(feet),
                false => Aabb { min, max: min + dvec3(width.into(), height.into(), width.into()) },
            };
        }
    }

    /// A hit from `from`, the horizontal offset of the attacker.
    pub fn knock_back(&self, velocity: &mut DVec3, strength: f64, from: DVec3) {
        let rules = self.mind.rules;
        let width = |x: f64| if rules.wide_roots { x } else { narrow(x) };
        let strength = width(width(strength) * (1.0 - self.mind.attributes.knockback_resistance));
        if strength > 0.0 {
            let push = rules.unit(from.with_y(0.0)) * strength;
            let rise = if self.mover.on_ground { (velocity.y / 2.0 + strength).min(0.4) } else { velocity.y };
            *velocity = dvec3(velocity.x / 2.0 - push.x, rise, velocity.z / 2.0 - push.z);
        }
    }

    /// What an entity's tick adds to the velocity of one that overlaps it at `offset`.
    pub fn push(rules: &Rules, offset: DVec3) -> Option<DVec3> {
        let larger = offset.x.abs().max(offset.z.abs());
        (larger >= narrow(0.01)).then(|| {
            let root = rules.sqrt(larger);
            offset.with_y(0.0) / root * (1.0 / root).min(1.0) * narrow(0.05)
        })
    }

    pub fn is_pushable(&self, arena: &Arena, feet: DVec3) -> bool {
        self.mind.mob.quirk == Quirk::Llama || !self.mind.is_climbing(arena, feet)
    }
}

impl Mind {
    #[inline(always)]
    pub fn is_player(&self) -> bool {
        self.mob.quirk == Quirk::Player
    }

    #[inline(always)]
    pub fn hitbox(&self) -> Hitbox {
        if self.is_player() { self.pose.hitbox() } else { Hitbox { width: self.mob.width, height: self.mob.height } }
    }

    pub fn eye(&self) -> f32 {
        if self.is_player() { self.pose.eye() } else { self.mob.eye(self.rules) }
    }

    #[inline(always)]
    pub fn is_climbing(&self, arena: &Arena, feet: DVec3) -> bool {
        if self.mob.quirk == Quirk::Spider {
            return self.clinging;
        }
        arena.may_have(Flags::CLIMBABLE) && {
            let (block, below) = (arena.block_at(feet), || arena.block(cell(feet) - IVec3::Y));
            let facing = |block: &crate::arena::Block| block.state.and_then(|state| state.get("facing"));
            block.is(Flags::CLIMBABLE)
                || (block.is(Flags::OPEN_TRAPDOOR) && below().kind() == "ladder" && facing(below()) == facing(block))
        }
    }

    /// Returns whether the eyes were under water in the previous tick.
    #[inline(always)]
    fn sense_fluids(&mut self, body: &mut Moving) -> bool {
        body.sense_fluids(true);
        let state = &mut *body.state;
        if state.immersion.in_water {
            state.fall_distance = 0.0;
        }
        if state.immersion.in_lava {
            state.fall_distance *= 0.5;
        }
        let wet = body.traits.player && body.arena.may_have(Flags::WATER) && {
            let y = body.position.y + f64::from(self.eye())
                - if self.rules.exact_eyes { 0.0 } else { narrow(0.111_111_11) };
            let at = cell(body.position.with_y(y));
            body.arena.fluid_height(at, Fluid::Water).is_some_and(|height| y < f64::from(at.y as f32 + height))
        };
        std::mem::replace(&mut self.eyes_wet, wet)
    }

    #[inline(always)]
    fn read_controls(&mut self, body: &mut Moving, controls: &Controls, submerged: bool) -> Input {
        if self.heading.0.to_bits() != (controls.yaw as f32).to_bits() {
            self.heading = (controls.yaw as f32, self.rules.sin_cos(controls.yaw as f32));
        }
        let (sin, cos) = self.heading.1;
        let still = Input { strafe: 0.0, forward: 0.0, sin, cos, speed: 0.0, air_speed: 0.02, jump: controls.jump };
        if !body.traits.player {
            let speed = (controls.forward * self.attributes.speed[0]) as f32;
            return Input { forward: mob_input(self.rules, speed), speed, ..still };
        }
        let (feet, in_water) = (body.position, body.state.immersion.in_water);
        let fits = |pose: Pose| pose.fits(body.arena, feet);
        let crouching = !self.swimming
            && (self.was_sneaking || (!self.stood_freely && !fits(Pose::Standing)))
            && fits(Pose::Crouching);
        let slow = crouching || (self.pose == Pose::Crawling && !in_water);
        let slowdown = if slow { self.attributes.sneaking_speed } else { 1.0 };
        let (strafe, forward) = (sign(controls.strafe) as f32, sign(controls.forward) as f32);

        let was_sprinting = self.sprinting;
        let brisk = if self.rules.square_input { !slow } else { forward * slowdown >= 0.8 };
        let stopped = forward <= 0.0 || (body.state.against_wall && !self.glancing) || (in_water && !submerged);
        self.sprinting = controls.sprint && (was_sprinting || submerged || brisk) && !stopped;
        self.swimming = self.sprinting && submerged;
        if in_water && controls.sneak {
            body.velocity.y -= narrow(0.04);
        }
        let (strafe, forward) = player_input(self.rules, strafe, forward, slowdown);
        let sprints_in_air = if self.rules.prompt_air_sprint { self.sprinting } else { was_sprinting };
        let speed = self.attributes.speed[usize::from(self.sprinting)] as f32;
        Input { strafe, forward, speed, air_speed: if sprints_in_air { 0.025_999_999 } else { 0.02 }, ..still }
    }

    #[inline(always)]
    fn jump(&mut self, body: &mut Moving, input: &Input) {
        if !input.jump {
            self.jump_delay = 0;
            return;
        }
        let (fluid, on_ground) = (body.state.immersion, body.state.on_ground);
        let depth = if fluid.in_lava { fluid.lava_depth } else { fluid.water_depth };
        if (fluid.in_lava || (fluid.in_water && depth > 0.0)) && (!on_ground || depth > 0.4) {
            body.velocity.y += narrow(0.04);
        } else if on_ground && self.jump_delay == 0 {
            self.jump_delay = 10;
            let factor = if body.arena.may_have(Flags::SLOWING) {
                body.aside(|body| body.factor(|block| block.jump_factor))
            } else {
                1.0
            };
            let power = self.attributes.jump_strength * factor + 0.1 * f32::from(self.attributes.effects.jump_boost);
            if self.rules.attributes && power <= 1e-5 {
                return;
            }
            body.velocity.y = if self.rules.jump_keeps_rise { body.velocity.y.max(power.into()) } else { power.into() };
            if self.sprinting {
                let boost = |x: f32| if self.rules.wide_sprint_jump { f64::from(x) * 0.2 } else { f64::from(x * 0.2) };
                body.velocity += dvec3(boost(-input.sin), 0.0, boost(input.cos));
            }
        }
    }
}

#[inline(always)]
fn cut_off(body: &mut Moving) {
    let DVec3 { x, y, z } = body.velocity;
    let kept = |speed: f64, small: bool| if small { 0.0 } else { speed };
    let [small_x, small_z] = match body.traits.player && body.rules.square_input {
        true => [horizontal_squared(body.velocity) < 9.0e-6; 2],
        false => [x.abs() < 0.003, z.abs() < 0.003],
    };
    body.velocity = dvec3(kept(x, small_x), kept(y, y.abs() < 0.003), kept(z, small_z));
}

#[inline(always)]
fn glide(mover: &Mover, velocity: &mut DVec3) {
    if !mover.on_ground && velocity.y < 0.0 {
        velocity.y *= 0.6;
    }
}

fn swim_along_look(body: &mut Moving, controls: &Controls) {
    let look = f64::from(-body.rules.sin_cos(controls.pitch as f32).0);
    if look <= 0.0 || controls.jump || body.arena.block_at(body.position + dvec3(0.0, 0.9, 0.0)).is(Flags::FLUID) {
        body.velocity.y += (look - body.velocity.y) * if look < -0.2 { 0.085 } else { 0.06 };
    }
}
