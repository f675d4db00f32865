//! Bodies that can affect each other, ticked one after another in spawn order.

use bevy::ecs::prelude::*;

use super::Plan;
use super::motion::{Motion, Steered, report_flight};
use crate::body::BodyId;
use crate::math::{Aabb, DVec3};
use crate::minecraft::explosion::Explosion;
use crate::minecraft::life::Life;
use crate::minecraft::living::Living;
use crate::minecraft::object::Fate;
use crate::minecraft::projectile::Phase;
use crate::sim::hits::Crowd;
use crate::sim::neighbours::Sort;

pub fn tick_in_turn(plan: Res<Plan>, mut crowd: Crowd, mut steered: Query<Steered>, mut lives: Query<&mut Life>) {
    crowd.gather(plan.may_explode);
    for at in 0..crowd.roster.alive.len() {
        let (id, entity) = crowd.roster.alive[at];
        let Crowd { stage, outbox, neighbours, members, .. } = &mut crowd;
        let Some(mut member) = members.get_mut(entity).ok().filter(|member| member.identity.is_minecraft()) else {
            continue;
        };
        let mut body = Motion::begin(member.identity, &mut member.position, &mut member.previous, &mut member.velocity);
        if let Some(projectile) = &mut member.projectile {
            let Ok(mut life) = lives.get_mut(entity) else { continue };
            let impact = body.fly(stage, (projectile, &mut life), &**neighbours);
            if impact.is_some() || projectile.phase == Phase::Removed {
                report_flight(&mut outbox.open(), id, projectile.phase, impact.as_ref());
            }
            if plan.may_explode {
                let gone = projectile.phase == Phase::Removed;
                neighbours.update(
                    id,
                    *body.position,
                    if gone { Aabb::NOTHING } else { projectile.bounds(*body.position) },
                );
            }
            if let Some(impact) = impact {
                let (identity, projectile) = (member.identity.clone(), projectile.clone());
                crowd.land(&identity, &projectile, &impact);
            }
        } else if let Some(object) = &mut member.object {
            let (fate, feet, rules) = (body.tumble(stage, outbox, object), *body.position, object.rules);
            neighbours.update(id, feet, if fate == Fate::Stays { object.mover.bounds } else { Aabb::NOTHING });
            if fate == Fate::Explodes {
                crowd.explode(id, &Explosion::of_tnt(rules, feet));
            }
        } else if let (Some(living), Ok((controls, step, mut pilot))) = (&mut member.living, steered.get_mut(entity)) {
            body.walk(stage, outbox, living, (controls, step, &mut pilot));
            let (feet, bounds) = (*body.position, living.mover.bounds);
            // Pushing changes only x and z of the velocity, which settling neither reads nor writes.
            living.settle(&stage.arena, controls, feet, body.velocity);
            *member.hitbox = living.mind.hitbox();
            neighbours.update(id, feet, living.mover.bounds);
            if stage.entity_collisions {
                push_neighbours(&mut crowd, id, entity, &bounds);
            }
        }
    }
}

fn push_neighbours(crowd: &mut Crowd, id: BodyId, entity: Entity, bounds: &Aabb) {
    let others = crowd.neighbours.in_order(bounds, |near| near.sort == Sort::Living && near.target.id != id);
    let Some(own) = others.first().and_then(|_| crowd.members.get(entity).ok()) else { return };
    let (arena, feet, mut velocity) = (&crowd.stage.arena, own.position.0, own.velocity.0);
    let Some((rules, pushable)) = own.living.map(|living| (living.mind.rules, living.is_pushable(arena, feet))) else {
        return;
    };
    for near in others {
        let Ok(mut other) = crowd.members.get_mut(near.entity) else { continue };
        let gives_way = other.living.is_some_and(|living| living.is_pushable(arena, near.target.feet));
        if let Some(push) = Living::push(rules, near.target.feet - feet).filter(|_| gives_way) {
            other.velocity.0 += push;
            velocity -= if pushable || !rules.climbers_stand_firm { push } else { DVec3::ZERO };
        }
    }
    crowd.members.get_mut(entity).into_iter().for_each(|mut own| own.velocity.0 = velocity);
}
