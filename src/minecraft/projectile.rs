//! One tick of a projectile. The sandbox, the aim solver and the spread all fly through [`Projectile::tick`].

use bevy::ecs::component::Component;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::explosion::Explosion;
use super::fluid::{Bather, Immersion};
use super::life::Life;
use super::projectile_kind::Row;
pub use super::projectile_kind::{Family, ProjectileKind};
use super::rules::Rules;
use super::solids::is_free;
use super::target::{NO_TARGETS, Targets};
use crate::arena::{AIR, Arena, BlockHit, Flags};
use crate::body::BodyId;
use crate::math::{Aabb, DVec3, Stream, cell, cells, dvec3, narrow, sign};

/// The order of the steps in a projectile's tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "these are the words that scenarios use")]
pub enum TickOrder {
    /// Move, drag, gravity: arrows, and everything before 1.21.2.
    #[serde(alias = "A")]
    #[value(alias = "move_first")]
    MoveFirst,
    /// Gravity, drag, move: thrown things from 1.21.2.
    #[serde(alias = "B")]
    #[value(alias = "forces_first")]
    ForcesFirst,
    /// Gravity, move, drag: the order of TNT and items.
    #[serde(alias = "C")]
    #[value(alias = "gravity_first")]
    GravityFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Flying,
    Stuck,
    Removed,
}

#[derive(Component, Clone, Debug)]
pub struct Projectile {
    pub rules: &'static Rules,
    pub kind: ProjectileKind,
    family: Family,
    /// Blocks per tick², at the version's width.
    pub gravity: f64,
    pub drag: f32,
    pub water_drag: f32,
    pub order: TickOrder,
    pub phase: Phase,
    pub in_water: bool,
    pub shooter: Option<BodyId>,
    /// The way that a stuck arrow points. Only drawing reads it.
    pub stuck_along: [i8; 3],
    pub(super) spares_shooter: bool,
    /// A trident hits one body in its life.
    spent: bool,
    /// An older fireball's constant thrust. Boxed, because a million arrows have none.
    fixed_thrust: Option<Box<DVec3>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Struck {
    Block(BlockHit),
    Body { id: BodyId, hurt: bool },
}

#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub point: DVec3,
    pub struck: Struck,
    /// The position at the start of the tick, and the velocity at the hit.
    pub from: DVec3,
    pub velocity: DVec3,
}

impl Projectile {
    pub fn new(rules: &'static Rules, kind: ProjectileKind) -> Self {
        let Row { family, gravity, drag, water_drag, .. } = *kind.row();
        let forces_first = rules.forces_first && matches!(family, Family::Thrown | Family::Fireball);
        let order = if forces_first { TickOrder::ForcesFirst } else { TickOrder::MoveFirst };
        let mut projectile = Self {
            rules,
            kind,
            family,
            gravity,
            drag,
            water_drag,
            order,
            phase: Phase::Flying,
            in_water: false,
            shooter: None,
            stuck_along: [0, -1, 0],
            spares_shooter: true,
            spent: false,
            fixed_thrust: None,
        };
        projectile.set_gravity(gravity);
        projectile
    }

    pub fn set_gravity(&mut self, gravity: f64) {
        self.gravity = if self.rules.wide_gravity { gravity } else { narrow(gravity) };
    }

    /// Points a fireball along `aim`, and returns the velocity that it starts with.
    pub fn point_along(&mut self, aim: DVec3) -> DVec3 {
        let thrust = self.rules.unit(aim) * 0.1;
        if self.rules.thrust_along_velocity || !self.kind.has_thrust() {
            return thrust;
        }
        self.fixed_thrust = Some(Box::new(thrust));
        DVec3::ZERO
    }

    #[inline]
    pub fn bounds(&self, position: DVec3) -> Aabb {
        let sink = if self.kind == ProjectileKind::WindCharge { narrow(0.15) } else { 0.0 };
        self.kind.hitbox().at(position.with_y(position.y - sink))
    }

    /// Runs a flying projectile's tick number `age`, counted from 1.
    #[inline(always)]
    pub fn tick(
        &mut self,
        arena: &Arena,
        targets: &(impl Targets + ?Sized),
        age: u32,
        position: &mut DVec3,
        velocity: &mut DVec3,
    ) -> Option<Impact> {
        if !targets.exist() && self.fly_freely(arena, position, velocity) {
            return None;
        }
        // Through copies, so that a solver's loop can keep its own in registers.
        let (mut place, mut speed) = (*position, *velocity);
        let impact = self.fly_among_things(arena, targets, age, &mut place, &mut speed);
        (*position, *velocity) = (place, speed);
        impact
    }

    /// Runs the tick of one that has no body to hit, if it is sure to meet nothing, and says whether it did.
    #[inline(always)]
    pub fn fly_freely(&mut self, arena: &Arena, position: &mut DVec3, velocity: &mut DVec3) -> bool {
        // The same tick twice: the compiler drops every other kind's rules from the first.
        if self.family == Family::Arrow && self.order == TickOrder::MoveFirst && !self.in_water {
            has_clear_way(arena, *position, *position + *velocity)
                && self.fly::<true>(arena, NO_TARGETS, 0, position, velocity).is_none()
        } else {
            // More than gravity, thrust and the box can reach below the feet in one tick.
            arena.is_above_all(position.y - velocity.y.abs() - self.gravity.abs() - 0.5)
                && self.fly::<true>(arena, NO_TARGETS, 0, position, velocity).is_none()
        }
    }

    /// [`Self::tick`] without its shortcut.
    #[inline(never)]
    pub fn fly_among_things(
        &mut self,
        arena: &Arena,
        targets: &(impl Targets + ?Sized),
        age: u32,
        position: &mut DVec3,
        velocity: &mut DVec3,
    ) -> Option<Impact> {
        self.fly::<false>(arena, targets, age, position, velocity)
    }

    /// With `ALONE`, there is known to be nothing near, and every look at the world is compiled out.
    #[inline(always)]
    fn fly<const ALONE: bool>(
        &mut self,
        arena: &Arena,
        targets: &(impl Targets + ?Sized),
        age: u32,
        position: &mut DVec3,
        velocity: &mut DVec3,
    ) -> Option<Impact> {
        let (rules, from) = (self.rules, *position);
        let late_fluid_test = rules.late_fluid_test && self.family != Family::Spit;
        if !late_fluid_test {
            self.sense_fluids::<ALONE>(arena, from, velocity);
        }
        if !ALONE && self.family == Family::Arrow && is_buried(arena, from) {
            self.phase = Phase::Stuck;
            *velocity = if rules.buried_arrows_stop { DVec3::ZERO } else { *velocity };
            return None;
        }
        match self.order {
            TickOrder::MoveFirst => {}
            TickOrder::ForcesFirst => *velocity = self.dragged(self.fallen(*velocity)),
            TickOrder::GravityFirst => *velocity = self.fallen(*velocity),
        }
        let impact = if ALONE { None } else { self.cast(arena, targets, age, from, *velocity) };
        let stops_at = impact.as_ref().and_then(|impact| self.on_impact(impact, position, velocity));
        if !ALONE && self.family == Family::Spit && self.dissolves(arena, from) {
            self.phase = Phase::Removed;
            return impact;
        }
        *position = stops_at.unwrap_or(*position + *velocity);
        if !ALONE && rules.arrows_stop_dead && self.phase == Phase::Stuck {
            return impact;
        }
        match self.order {
            TickOrder::MoveFirst => *velocity = self.fallen(self.dragged(*velocity)),
            TickOrder::ForcesFirst => {}
            TickOrder::GravityFirst => *velocity = self.dragged(*velocity),
        }
        if late_fluid_test {
            self.sense_fluids::<ALONE>(arena, *position, velocity);
        }
        impact
    }

    #[inline(always)]
    fn sense_fluids<const ALONE: bool>(&mut self, arena: &Arena, position: DVec3, velocity: &mut DVec3) {
        // Left unwritten in a dry flight, a crowd's rows stay clean in every core's cache.
        if self.in_water {
            std::hint::cold_path();
            self.in_water = false;
        }
        if !ALONE && arena.may_have(Flags::FLUID) {
            let mut immersion = Immersion::default();
            let bounds = &self.bounds(position);
            immersion.scan(
                &Bather { arena, rules: self.rules, bounds, player: false, known_dry: false },
                true,
                velocity,
            );
            self.in_water = immersion.in_water;
        }
    }

    #[inline(always)]
    fn fallen(&self, velocity: DVec3) -> DVec3 {
        velocity.with_y(velocity.y - self.gravity)
    }

    #[inline(always)]
    fn dragged(&self, mut velocity: DVec3) -> DVec3 {
        if self.family == Family::Fireball {
            velocity += self.thrust(velocity);
        }
        velocity * f64::from(if self.in_water { self.water_drag } else { self.drag })
    }

    /// What gravity and drag added in a tick of free flight that ended with `velocity`.
    pub fn last_changes(&self, velocity: DVec3) -> [DVec3; 2] {
        let (gravity, kept) =
            (DVec3::NEG_Y * self.gravity, f64::from(if self.in_water { self.water_drag } else { self.drag }));
        let dragged = if self.order == TickOrder::MoveFirst { velocity - gravity } else { velocity };
        [gravity, if kept > 0.0 { dragged - dragged / kept } else { DVec3::ZERO }]
    }

    fn thrust(&self, velocity: DVec3) -> DVec3 {
        match &self.fixed_thrust {
            Some(thrust) => **thrust,
            None if self.kind.has_thrust() && self.rules.thrust_along_velocity => self.rules.unit(velocity) * 0.1,
            None => DVec3::ZERO,
        }
    }

    #[inline(always)]
    fn cast(
        &mut self,
        arena: &Arena,
        targets: &(impl Targets + ?Sized),
        age: u32,
        from: DVec3,
        velocity: DVec3,
    ) -> Option<Impact> {
        let to = from + velocity;
        let outlines = !self.rules.thrown_hit_collision_shapes && matches!(self.family, Family::Thrown | Family::Spit);
        let block = if outlines { arena.cast_outlines(from, to) } else { arena.cast(from, to) };
        if targets.exist() && !self.spent {
            let segment = (from, block.map_or(to, |hit| hit.point));
            if let Some((target, point)) = self.find_target(arena, targets, age, segment, velocity) {
                let struck = Struck::Body { id: target.id, hurt: target.can_be_hurt };
                return Some(Impact { point, struck, from, velocity });
            }
        }
        block.map(|hit| Impact { point: hit.point, struck: Struck::Block(hit), from, velocity })
    }

    /// Reacts to a hit, and returns where the move ends if the hit cuts it short.
    #[cold]
    fn on_impact(&mut self, impact: &Impact, position: &mut DVec3, velocity: &mut DVec3) -> Option<DVec3> {
        const BACK_OFF: f64 = narrow(0.05);
        let rules = self.rules;
        let bounce = |velocity: DVec3, old: DVec3, new: DVec3, halves: bool| {
            if halves { velocity * -0.5 * new } else { velocity * old }
        };
        match (self.family, impact.struck) {
            (Family::Arrow, Struck::Block(_)) => {
                self.phase = Phase::Stuck;
                self.stuck_along = (rules.unit(*velocity) * 127.0).as_i8vec3().into();
                if rules.arrows_stop_dead {
                    return Some(impact.point - std::mem::take(velocity).map(sign) * BACK_OFF);
                }
                *velocity = impact.point - *position;
                *position -= rules.unit(*velocity) * BACK_OFF;
            }
            (Family::Arrow, Struck::Body { .. }) if self.kind == ProjectileKind::Trident => {
                self.spent = true;
                *velocity = bounce(*velocity, dvec3(-0.01, -0.1, -0.01), dvec3(0.02, 0.2, 0.02), rules.stops_at_hit);
            }
            (Family::Arrow, Struck::Body { hurt: false, .. }) => {
                *velocity = bounce(*velocity, DVec3::splat(-0.1), DVec3::splat(0.2), rules.deflection);
            }
            (Family::Spit, Struck::Body { .. }) => {}
            _ => self.phase = Phase::Removed,
        }
        (rules.stops_at_hit && self.family != Family::Spit).then_some(impact.point)
    }

    fn dissolves(&self, arena: &Arena, position: DVec3) -> bool {
        let bounds = self.bounds(position);
        self.in_water || !cells(cell(bounds.min), cell(bounds.max)).any(|at| arena.id_at(at) == AIR)
    }

    pub fn explosion(&self, impact: &Impact) -> Option<Explosion> {
        let here = if self.rules.stops_at_hit { impact.point } else { impact.from };
        let (centre, power) = match (self.kind, impact.struck) {
            (ProjectileKind::Fireball, _) => (here, 1.0),
            (ProjectileKind::WindCharge, Struck::Block(hit)) => (hit.point + hit.normal.as_dvec3() * 0.25, 1.2),
            (ProjectileKind::WindCharge, Struck::Body { .. }) => (here, 1.2),
            _ => return None,
        };
        Some(Explosion { rules: self.rules, centre, power, wind: self.kind == ProjectileKind::WindCharge })
    }

    /// An arrow's damage from its base damage and its speed.
    pub fn arrow_damage(&self, impact: &Impact, base: f64, critical: bool, random: &mut Stream) -> f64 {
        let damage = (narrow(self.rules.length(impact.velocity)) * base).ceil();
        damage + if critical { (random.uniform() * ((damage / 2.0).floor() + 2.0)).floor() } else { 0.0 }
    }

    /// After blocks changed: a stuck arrow with nothing left to hold it starts to fall.
    pub fn loosen(
        &mut self,
        life: &mut Life,
        arena: &Arena,
        position: DVec3,
        velocity: &mut DVec3,
        random: impl FnOnce() -> Stream,
    ) {
        if self.phase == Phase::Stuck && is_free(arena, &Aabb::between(position, position).grow(0.06)) {
            (self.phase, *life) = (Phase::Flying, Life::default());
            let mut random = random();
            *velocity *= dvec3(random.uniform(), random.uniform(), random.uniform()) * 0.2;
        }
    }
}

/// True only if an arrow meets no block and no fluid on its way.
#[inline(always)]
fn has_clear_way(arena: &Arena, from: DVec3, to: DVec3) -> bool {
    let is_dry = || !arena.may_have(Flags::FLUID) || !arena.may_hold(Flags::FLUID, &Aabb::between(from, to).grow(0.6));
    arena.is_above_all(if from.y < to.y { from.y } else { to.y } - 0.001)
        || (arena.is_plainly_clear(from, to) && is_dry())
}

#[inline(always)]
fn is_buried(arena: &Arena, position: DVec3) -> bool {
    !arena.is_above_all(position.y) && {
        let at = cell(position);
        arena.is_solid(at) && arena.block(at).boxes.iter().any(|part| part.shift(at.as_dvec3()).contains(position))
    }
}
