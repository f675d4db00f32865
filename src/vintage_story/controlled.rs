//! The part of a `controlledphysics` tick that follows the modules: climbing, moving, stepping and landing.

use std::sync::Arc;

use bevy::ecs::component::Component;

use super::entity_type::{EntityType, Habitat};
use super::input::Input;
use super::parameter::Parameter;
use super::rules::{Clock, Rules};
use super::step::Refusal;
use super::sweep::{Sweeper, Swept, stop_blocked};
use super::terrain::{Probe, Terrain};
use crate::arena::Flags;
use crate::body::Controls;
use crate::math::{Aabb, DVec3, dvec3, floor, narrow};

/// A body moved by `controlledphysics` or `playerphysics`.
#[derive(Component, Clone, Debug)]
pub struct Creature {
    pub entity: Arc<EntityType>,
    pub rules: Rules,
    /// The player's stat that armour lowers; 1 for all else.
    pub walk_speed: f32,
}

/// Each flag keeps the previous tick's value until the step that sets it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Contacts {
    pub on_ground: bool,
    pub hit_vertically: bool,
    pub hit_horizontally: bool,
    pub feet_in_liquid: bool,
    pub swimming: bool,
    pub climbing: bool,
    pub stepping: bool,
}

impl Contacts {
    #[inline]
    pub fn is_standing(&self) -> bool {
        self.on_ground && !self.swimming
    }
}

#[derive(Component, Clone, Debug)]
pub struct Footing {
    /// The height at which the present fall began.
    pub fall_from: f64,
    /// The upward velocity at the start of this tick and of the one before.
    pub rise: f64,
    pub earlier_rise: f64,
    /// Why the last tick did not step on to what was in the way.
    pub refusal: Option<Refusal>,
}

/// One creature in the middle of its tick.
pub struct Walker<'a> {
    pub sweeper: Sweeper<'a>,
    pub clock: Clock,
    pub creature: &'a Creature,
    pub step_height: f32,
    pub controls: &'a Controls,
    pub input: &'a Input,
    pub contacts: &'a mut Contacts,
    pub footing: &'a mut Footing,
    pub position: DVec3,
    pub velocity: DVec3,
}

impl<'a> Walker<'a> {
    #[inline]
    pub fn terrain(&self) -> Terrain<'a> {
        self.sweeper.terrain
    }

    #[inline]
    pub fn entity(&self) -> &'a EntityType {
        &self.creature.entity
    }

    /// Moves the creature, and returns its fall damage.
    #[inline]
    pub fn travel(&mut self) -> f64 {
        self.contacts.climbing = self.entity().can_climb && self.finds_hold();
        if self.contacts.climbing && self.input.walk.y == 0.0 {
            self.climb_by_keys();
        }
        let wanted = self.velocity * f64::from(self.clock.k());
        let aim = wanted + self.position;
        let mut end = self.sweep(0.0);
        self.footing.refusal = None;
        let raised = if self.entity().is_player() { self.step_player(end) } else { self.step(end, wanted) };
        self.contacts.stepping = raised.is_some();
        if let Some(height) = raised {
            self.position.y = height;
            end = self.sweep(1.0);
        }
        if self.controls.sneak && self.contacts.on_ground && self.velocity.y <= 0.0 {
            end = self.hold_edges(end);
        }
        let Contacts { hit_horizontally, climbing, stepping, .. } = *self.contacts;
        if hit_horizontally && !climbing && !stepping && self.entity().habitat != Habitat::Underwater {
            self.work_along_wall();
        }
        (self.position, self.velocity) = (end, stop_blocked(self.velocity, aim, end));
        self.settle()
    }

    #[inline]
    fn sweep(&mut self, reach: f64) -> DVec3 {
        let wanted = self.velocity * f64::from(self.clock.k());
        let Swept { end, hit_vertically, hit_horizontally, hit_climbable } =
            self.sweeper.sweep(self.position, wanted, reach);
        (self.contacts.hit_vertically, self.contacts.hit_horizontally) = (hit_vertically, hit_horizontally);
        let entity = self.entity();
        if hit_horizontally && entity.can_climb && (hit_climbable || entity.can_climb_anywhere) && !self.controls.sneak
        {
            self.velocity.y = 0.04;
        }
        end
    }

    fn climb_by_keys(&mut self) {
        // The game swaps the two names.
        let parameters = &self.entity().parameters;
        if self.controls.sneak {
            let speed = narrow(parameters[Parameter::ClimbUpSpeed]);
            self.velocity.y = (self.velocity.y - speed).max(-speed);
        }
        if self.controls.jump {
            self.velocity.y = f64::from(parameters[Parameter::ClimbDownSpeed] as f32 * self.clock.dt * 60.0);
        }
    }

    fn hold_edges(&self, mut end: DVec3) -> DVec3 {
        let (hitbox, from) = (self.sweeper.hitbox, self.position);
        let (half, height) = (f64::from(hitbox.width / 2.0 - 0.1), f64::from((hitbox.height - 0.1) / 2.0));
        let sole = Aabb { min: dvec3(-half, 0.0, -half), max: dvec3(half, height, half) };
        let dip = f64::from(0.37 * self.clock.dt);
        let held = |x, y: f64, z| self.terrain().probe(sole.shift(dvec3(x, y - dip, z)), Probe::Touching);
        if held(from.x, from.y, from.z) {
            let on_ladder = self.terrain().column(from, -1).is(Flags::CLIMBABLE);
            let back = |end: f64, from: f64| if on_ladder { end + (from - end) / 10.0 } else { from };
            if !held(end.x, end.y, from.z) {
                end.x = back(end.x, from.x);
            }
            if !held(from.x, end.y, end.z) {
                end.z = back(end.z, from.z);
            }
        }
        end
    }

    /// Climbs out of a pool, or creeps along a wall that is met head on.
    fn work_along_wall(&mut self) {
        if [0.5, 0.0, -0.05].iter().any(|&rise| self.terrain().liquid_level(self.position, rise) == 7) {
            self.velocity.y += 0.2 * f64::from(self.clock.dt);
            self.contacts.stepping = true;
            return;
        }
        let across = if self.velocity.x.abs() > self.velocity.z.abs() { 2 } else { 0 };
        let along = &mut self.velocity[across];
        if along.abs() < 0.001 {
            *along += if *along < 0.0 { -0.0025 } else { 0.0025 };
        }
    }

    #[inline]
    fn settle(&mut self) -> f64 {
        let (terrain, feet, entity) = (self.terrain(), self.position, self.entity());
        let (contacts, rise) = (&mut *self.contacts, self.footing.rise);
        let was_on_ground = contacts.on_ground;
        contacts.swimming = terrain.liquid_level(feet, entity.swim_line()) > 0;
        contacts.on_ground = (contacts.hit_vertically && rise <= 0.0 && !contacts.climbing) || contacts.stepping;
        let level = terrain.liquid_level(feet, 0.0);
        contacts.feet_in_liquid = level > 0
            && f64::from(level + u8::from(terrain.is_liquid(feet, 1))) / 8.0 >= feet.y - f64::from(floor(feet.y));
        let damage = if contacts.on_ground && !was_on_ground { fall_damage(entity, self.footing, feet.y) } else { 0.0 };
        if rise > 0.0 || contacts.on_ground || contacts.climbing {
            self.footing.fall_from = feet.y;
        }
        damage
    }
}

fn fall_damage(entity: &EntityType, footing: &Footing, y: f64) -> f64 {
    let (height, speed) = ((footing.fall_from - y).abs(), footing.rise.min(footing.earlier_rise));
    if !entity.has_health || entity.fall_damage_multiplier <= 0.0 || height < 3.5 || speed > -0.19 {
        return 0.0;
    }
    let damage = (height * f64::from(entity.fall_damage_multiplier) - 3.5).max(0.0);
    let expected_speed = narrow(-0.041) * libm::pow(damage, 0.75) - narrow(0.22);
    narrow(damage - 20.0 * (speed - expected_speed).max(0.0)).max(0.0)
}
