//! What one body does to another: hits, knockback and explosions, across both games.

use bevy::ecs::prelude::*;
use bevy::ecs::system::SystemParam;

use super::event::Outbox;
use super::neighbours::{Neighbour, Neighbours, Sort};
use super::{Happening, Identity, Roster, Stage};
use crate::body::{BodyId, Hitbox, Position, Previous, Velocity};
use crate::math::{Aabb, DVec3, direction, dvec3, narrow};
use crate::minecraft::explosion::Explosion;
use crate::minecraft::living::Living;
use crate::minecraft::object::Object;
use crate::minecraft::projectile::{Impact, Projectile, ProjectileKind, Struck};
use crate::minecraft::target::Target;
use crate::scenario::Species;
use crate::vintage_story::controlled::Creature;
use crate::vintage_story::modules::Knockback;
use crate::vintage_story::terrain::ORIGIN;

/// Minecraft's velocity unit in Vintage Story's.
const TO_VINTAGE: f64 = 20.0 / 60.0;

#[derive(bevy::ecs::query::QueryData)]
#[query_data(mutable)]
pub struct Member {
    pub entity: Entity,
    pub identity: &'static Identity,
    pub position: &'static mut Position,
    pub previous: &'static mut Previous,
    pub velocity: &'static mut Velocity,
    pub hitbox: &'static mut Hitbox,
    pub living: Option<&'static mut Living>,
    pub object: Option<&'static mut Object>,
    pub projectile: Option<&'static mut Projectile>,
    pub creature: Option<(&'static Creature, &'static mut Knockback)>,
}

/// Every body, for work that must be done one body at a time.
#[derive(SystemParam)]
pub struct Crowd<'w, 's> {
    pub stage: Res<'w, Stage>,
    pub roster: Res<'w, Roster>,
    pub outbox: Res<'w, Outbox>,
    pub neighbours: ResMut<'w, Neighbours>,
    pub members: Query<'w, 's, Member>,
}

/// A hit, before the victim's own game turns it into knockback.
pub struct Blow {
    /// The projectile's velocity, in any unit.
    pub heading: DVec3,
    /// Where the attacker is, in arena coordinates.
    pub from: DVec3,
    /// Vintage Story's measure: 1 for a plain hit.
    pub strength: f64,
    /// A stone lifts a third as much.
    pub lift: f64,
    pub punch: u8,
}

impl Blow {
    pub fn plain(heading: DVec3, from: DVec3) -> Self {
        Self { heading, from, strength: 1.0, lift: 1.0, punch: 0 }
    }
}

impl MemberItem<'_, '_> {
    /// In arena coordinates.
    pub fn feet(&self) -> DVec3 {
        if self.identity.is_minecraft() { self.position.0 } else { self.position.0 - ORIGIN }
    }

    pub fn bounds(&self) -> Aabb {
        match (&self.living, &self.object, &self.projectile) {
            (Some(living), ..) => living.mover.bounds,
            (_, Some(object), _) => object.mover.bounds,
            (.., Some(projectile)) => projectile.bounds(self.position.0),
            _ => self.hitbox.at(self.feet()),
        }
    }

    fn eye(&self) -> f32 {
        let own = self
            .living
            .as_ref()
            .map(|living| living.mind.eye())
            .or(self.object.as_ref().map(|object| object.kind.eye()));
        own.or(self.projectile.as_ref().map(|projectile| projectile.kind.eye())).unwrap_or(0.85 * self.hitbox.height)
    }

    fn sort(&self) -> Sort {
        match (&self.living, &self.creature, &self.object) {
            (Some(_), ..) => Sort::Living,
            (_, Some(_), _) => Sort::Creature,
            (.., Some(object)) if object.kind.is_block() => Sort::Block,
            _ => Sort::Loose,
        }
    }

    /// Knocks a mob back by its own game's rule, and gives anything else a nudge.
    pub fn take(&mut self, blow: &Blow) {
        let (feet, level) = (self.feet(), direction(blow.heading.with_y(0.0)));
        if let Some(living) = &self.living {
            let from = if living.mind.rules.deflection { -blow.heading } else { blow.from - feet };
            living.knock_back(&mut self.velocity.0, narrow(0.4), from);
            let punch = 0.6 * f64::from(blow.punch) * (1.0 - living.mind.attributes.knockback_resistance);
            if punch > 0.0 && level != DVec3::ZERO {
                self.velocity.0 += (level * punch).with_y(0.1);
            }
        } else if let Some((creature, knockback)) = &mut self.creature {
            let push = Knockback::of_hit(feet - blow.from, blow.strength, creature.entity.knockback_resistance);
            knockback.pending = Some(push * dvec3(1.0, blow.lift, 1.0));
        } else {
            self.push((level * 0.4).with_y(0.3));
        }
    }

    /// Adds a velocity in Minecraft's unit.
    fn push(&mut self, velocity: DVec3) {
        self.velocity.0 += if self.identity.is_minecraft() { velocity } else { velocity * TO_VINTAGE };
    }
}

impl<'s> Crowd<'_, 's> {
    /// Fills the grid with what projectiles can hit, and with `everything` else too for explosions.
    pub fn gather(&mut self, everything: bool) {
        let members =
            self.members.iter_mut().filter(|member| everything || member.sort() != Sort::Loose).map(|member| {
                let sort = member.sort();
                let target = Target {
                    id: member.identity.id,
                    bounds: member.bounds(),
                    feet: member.feet(),
                    can_be_hurt: sort != Sort::Block,
                };
                Neighbour::new(target, member.entity, sort)
            });
        self.neighbours.rebuild(members);
        self.neighbours.solid = self.stage.entity_collisions;
    }

    pub fn member(&mut self, id: BodyId) -> Option<MemberItem<'_, 's>> {
        self.members.get_mut(self.roster.entity(id)?).ok()
    }

    pub fn hurt(&mut self, victim: BodyId, damage: f64, blow: Option<&Blow>) {
        let Some(mut member) = self.member(victim) else { return };
        blow.into_iter().for_each(|blow| member.take(blow));
        let head = member.feet() + DVec3::Y * f64::from(member.hitbox.height);
        self.outbox.report(victim, head, Happening::Hurt(damage));
    }

    /// The effects of a Minecraft projectile's hit on everything but itself.
    pub fn land(&mut self, identity: &Identity, projectile: &Projectile, impact: &Impact) {
        let shooter = projectile.shooter.and_then(|id| self.member(id)).map(|member| member.feet());
        if let (Struck::Body { id: victim, hurt }, &Species::Projectile { damage, critical, punch, .. }) =
            (impact.struck, &identity.blueprint.species)
        {
            let (kind, is_player) = self.member(victim).map_or(("", false), |member| {
                let mob = member.living.map(|living| living.mind.mob.id);
                (mob.unwrap_or(""), mob == Some("player"))
            });
            let damage = damage.filter(|_| hurt).map(|damage| match projectile.kind {
                ProjectileKind::Arrow => projectile.arrow_damage(
                    impact,
                    damage,
                    critical,
                    &mut identity.random(self.stage.seed, self.stage.step),
                ),
                ProjectileKind::Snowball if kind == "blaze" => damage.max(3.0),
                _ => damage,
            });
            self.outbox.report(identity.id, impact.point, Happening::HitBody { victim, damage: damage.unwrap_or(0.0) });
            // Players ignore a hit that does no damage.
            if let Some(damage) = damage.filter(|damage| *damage > 0.0 || !is_player) {
                self.hurt(
                    victim,
                    damage,
                    Some(&Blow { punch, ..Blow::plain(impact.velocity, shooter.unwrap_or(impact.from)) }),
                );
            }
        }
        if let Some(owner) = projectile.shooter.filter(|_| projectile.kind == ProjectileKind::EnderPearl) {
            self.teleport(owner, impact.from);
        }
        projectile.explosion(impact).into_iter().for_each(|explosion| self.explode(identity.id, &explosion));
    }

    fn teleport(&mut self, owner: BodyId, to: DVec3) {
        let Some(mut member) = self.member(owner) else { return };
        let bounds = member.hitbox.at(to);
        let Some(living) = &mut member.living else { return };
        (living.mover.bounds, living.mover.fall_distance, living.mind.stood_freely) = (bounds, 0.0, false);
        (member.position.0, member.previous.0) = (to, to);
        self.neighbours.update(owner, to, bounds);
        self.hurt(owner, 5.0, None);
    }

    pub fn explode(&mut self, source: BodyId, explosion: &Explosion) {
        self.outbox.report(source, explosion.centre, Happening::Exploded { power: explosion.power });
        let region = Aabb::between(explosion.centre, explosion.centre).grow(explosion.reach() + 1.0);
        for near in self.neighbours.in_order(&region, |near| near.target.id != source) {
            let Ok(mut member) = self.members.get_mut(near.entity) else { continue };
            let Some((push, damage)) =
                explosion.strike(&self.stage.arena, near.target.feet, member.eye(), &near.target.bounds)
            else {
                continue;
            };
            member.push(push);
            if damage > 0.0 && matches!(near.sort, Sort::Living | Sort::Creature) {
                self.hurt(near.target.id, damage, None);
            }
        }
    }
}
