//! `passivephysics`: items, arrows, spears and stones.

use std::sync::Arc;

use bevy::ecs::component::Component;

use super::controlled::Contacts;
use super::entity_type::{Class, EntityType};
use super::parameter::Parameter;
use super::rules::{Clock, WorldConfig};
use super::sweep::{Sweeper, stop_blocked};
use super::terrain::{Probe, Terrain};
use crate::body::BodyId;
use crate::math::{Aabb, DVec3, dvec3, horizontal_squared, narrow};

#[derive(Component, Clone, Debug)]
pub struct Passive {
    pub entity: Arc<EntityType>,
    pub contacts: Contacts,
    pub stuck: bool,
    /// The shooter, until the projectile has left it behind.
    pub spared: Option<BodyId>,
    /// The velocity at the start of its last tick of flight.
    pub heading: DVec3,
    /// The speed at the start of the last tick, or 0 if it was stuck.
    pub speed_before: f64,
    /// Whether any part of the last tick met a block.
    pub touched: bool,
    density: f32,
    /// The share of velocity kept in air and in water, by a whole tick and by a part.
    kept: [[f64; 2]; 2],
    /// A thrown thing's velocity at the end of the last tick.
    last: DVec3,
}

impl Passive {
    pub fn new(entity: Arc<EntityType>, density: Option<f32>, terrain: Terrain, position: DVec3) -> Self {
        let item = entity.class == Class::Item;
        let wet = item && terrain.is_liquid(position, 0);
        let mut passive = Self {
            contacts: Contacts { feet_in_liquid: wet, swimming: wet, ..Contacts::default() },
            stuck: false,
            spared: None,
            heading: DVec3::NEG_Y,
            touched: false,
            speed_before: 0.0,
            density: density.unwrap_or(if item { 2000.0 } else { 3000.0 }),
            kept: [[0.0; 2]; 2],
            last: DVec3::ZERO,
            entity: entity.clone(),
        };
        passive.retune(entity);
        passive
    }

    pub fn retune(&mut self, entity: Arc<EntityType>) {
        let base = |base: f32, parameter| (1.0 - f64::from(1.0 - base) * entity.parameters[parameter]).max(0.0);
        let (air, water) = (base(0.983, Parameter::AirDragFactor), base(0.92, Parameter::WaterDragFactor));
        self.kept = [Clock::SERVER, Clock::PART].map(|clock| [narrow(clock.drag(air)), clock.drag(water)]);
        self.entity = entity;
    }

    /// Runs one tick, and says whether a projectile stuck in it.
    pub fn tick(&mut self, terrain: Terrain, world: &WorldConfig, position: &mut DVec3, velocity: &mut DVec3) -> bool {
        let class = self.entity.class;
        self.speed_before = if self.stuck { 0.0 } else { velocity.length() };
        self.heading = if self.stuck { self.heading } else { *velocity };
        let mut sweeper = Sweeper::new(terrain, self.entity.hitbox(), if class.is_missile() { 0.0 } else { 1.0 });
        let (clock, parts, kept) = match velocity.length() > 0.1 {
            true => (Clock::PART, 10, self.kept[1]),
            false => (Clock::SERVER, 1, self.kept[0]),
        };
        let mut bounced = false;
        self.touched = false;
        for _ in 0..parts {
            let before = self.contacts;
            *velocity = self.fall(terrain, clock, *position, self.slow(terrain, clock, kept, *position, *velocity));
            self.travel(&mut sweeper, clock, position, velocity);
            let struck = is_touching(&self.contacts) && !is_touching(&before);
            self.touched |= is_touching(&self.contacts);
            if class == Class::Projectile && struck {
                *velocity = DVec3::ZERO;
            } else if matches!(class, Class::ThrownStone | Class::ThrownItem) {
                self.skip(&before, velocity);
                if struck && !bounced && (class == Class::ThrownStone || *velocity != DVec3::ZERO) {
                    bounced = true;
                    self.bounce(velocity);
                }
            }
        }
        let was_stuck = self.stuck;
        self.finish(terrain, world, *position, velocity);
        class == Class::Projectile && self.stuck && !was_stuck
    }

    fn slow(&self, terrain: Terrain, clock: Clock, [air, water]: [f64; 2], feet: DVec3, mut velocity: DVec3) -> DVec3 {
        if self.contacts.on_ground {
            if horizontal_squared(velocity).sqrt() < 0.00001 {
                velocity *= DVec3::Y;
            } else if !self.contacts.feet_in_liquid {
                let friction = 0.3 * self.entity.parameters[Parameter::GroundDragFactor];
                let kept = 1.0 - friction * f64::from(terrain.at(feet, narrow(-0.05)).vintage.drag_multiplier);
                velocity *= dvec3(kept, 1.0, kept);
            }
        }
        if !self.contacts.feet_in_liquid {
            return velocity * air;
        }
        let scale = 300.0 / self.density.clamp(750.0, 2500.0) * clock.k();
        velocity * water + DVec3::from(terrain.push_vector(feet).map(|push| f64::from(push * scale)))
    }

    fn fall(&self, terrain: Terrain, clock: Clock, feet: DVec3, velocity: DVec3) -> DVec3 {
        if self.stuck || self.entity.is_buoyed(self.contacts.swimming) {
            return velocity;
        }
        let (parameters, k) = (&self.entity.parameters, f64::from(clock.k()));
        let gravity = narrow(0.37) * parameters[Parameter::GravityFactor] / 60.0 * k;
        if !self.contacts.swimming {
            return velocity.with_y(velocity.y - gravity);
        }
        let lightness = (1.0 - self.density / terrain.column(feet, 0).vintage.material_density).clamp(-1.0, 1.0);
        let lift = (60.0 * lightness * self.depth(terrain, feet).clamp(0.0, 1.0)).clamp(-0.5, 1.5) - 1.0;
        let brake = (10.0 * (velocity.length() * k) - narrow(0.02)).clamp(1.0, 1.25);
        velocity.with_y(velocity.y + gravity * f64::from(lift) * parameters[Parameter::BoyancyMul]) * (1.0 / brake)
    }

    fn depth(&self, terrain: Terrain, feet: DVec3) -> f32 {
        (terrain.surface(feet, 1) - feet.y as f32) - (self.entity.selection_box[1] - self.entity.swim_line() as f32)
    }

    fn travel(&mut self, sweeper: &mut Sweeper, clock: Clock, position: &mut DVec3, velocity: &mut DVec3) {
        let wanted = *velocity * f64::from(clock.k());
        let swept = sweeper.sweep(*position, wanted, 0.0);
        (*velocity, *position) = (stop_blocked(*velocity, wanted + *position, swept.end), swept.end);
        let feet_in_liquid = sweeper.terrain.liquid_level(*position, 0.0) > 0;
        self.contacts = Contacts {
            on_ground: swept.hit_vertically && velocity.y <= 0.0,
            hit_vertically: swept.hit_vertically,
            hit_horizontally: swept.hit_horizontally,
            feet_in_liquid,
            swimming: feet_in_liquid && self.depth(sweeper.terrain, *position) > 0.0,
            ..Contacts::default()
        };
    }

    /// A thrown thing skips on water.
    fn skip(&self, before: &Contacts, velocity: &mut DVec3) {
        let rise = self.last.y;
        let shallow =
            if self.entity.class == Class::ThrownStone { rise <= 0.0 } else { narrow(-0.3) < rise && rise < 0.0 };
        if self.contacts.feet_in_liquid && !before.feet_in_liquid && shallow {
            velocity.y = (rise * -0.5).clamp(narrow(-0.1), narrow(0.1));
        }
    }

    fn bounce(&self, velocity: &mut DVec3) {
        if self.contacts.hit_horizontally {
            for axis in [0, 2] {
                velocity[axis] = self.last[axis] * narrow(if velocity[axis] == 0.0 { -0.4 } else { 0.4 });
            }
        }
        let stone = self.entity.class == Class::ThrownStone;
        if self.contacts.hit_vertically && self.last.y <= if stone { 0.0 } else { -0.01 } {
            velocity.y = (self.last.y * narrow(-0.3)).clamp(narrow(-0.1), narrow(0.1));
        } else if self.contacts.hit_vertically && !stone && (0.0..=0.000_000_1).contains(&velocity.y) {
            *velocity *= DVec3::Y;
        }
    }

    fn finish(&mut self, terrain: Terrain, world: &WorldConfig, feet: DVec3, velocity: &mut DVec3) {
        match self.entity.class {
            Class::Projectile => {
                self.stuck = self.stuck || is_touching(&self.contacts) || self.is_held(terrain, feet);
                *velocity = if self.stuck { DVec3::ZERO } else { *velocity };
            }
            Class::ThrownItem => {
                self.stuck = velocity.length_squared() < 0.01 * 0.01
                    && terrain.probe(self.entity.hitbox().at(feet), Probe::Touching);
                *velocity *= if self.stuck { DVec3::Y } else { DVec3::ONE };
            }
            Class::Item
                if world.wind != DVec3::ZERO
                    && !(is_touching(&self.contacts) || self.contacts.swimming || terrain.is_sheltered(feet)) =>
            {
                *velocity +=
                    world.wind / 1000.0 * f64::from((1000.0 / self.density).clamp(1.0, 10.0)) / (1.0 + velocity.abs());
            }
            _ => {}
        }
        self.last = *velocity;
    }

    /// Whether a block is near enough for a projectile to stick in.
    pub fn is_held(&self, terrain: Terrain, feet: DVec3) -> bool {
        let [width, height] = self.entity.selection_box;
        let (half, bottom, top) = (f64::from(width / 2.0 + 0.05), narrow(-0.05), f64::from(height + 0.05));
        terrain
            .probe(Aabb { min: dvec3(-half, bottom, -half), max: dvec3(half, top, half) }.shift(feet), Probe::Touching)
    }
}

fn is_touching(contacts: &Contacts) -> bool {
    contacts.hit_vertically || contacts.hit_horizontally
}
