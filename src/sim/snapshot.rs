//! Copies of the whole state, for rewinding, and a hash of it, for checking replays.

use bevy::ecs::prelude::*;

use super::bundles::{Common, CreatureBody, LivingBody, ObjectParts, Parts, PassiveParts, ProjectileParts};
use super::vintage_story::{PlayerClock, ServerClock};
use super::{Identity, Roster, Sim, Stage};
use crate::math::mix;
use crate::minecraft::living::Living;
use crate::minecraft::object::Object;
use crate::minecraft::projectile::Projectile;
use crate::scenario::Blueprint;
use crate::vintage_story::passive::Passive;

/// The bodies of one sort.
trait Group: Send + Sync {
    fn restore(&self, world: &mut World, roster: &mut Roster);
    /// `first_new` is the first id that no earlier snapshot holds.
    fn bytes(&self, first_new: u32) -> usize;
}

impl<B: Parts> Group for Vec<(Common, B)> {
    fn restore(&self, world: &mut World, roster: &mut Roster) {
        let ids = self.iter().map(|(common, _)| common.identity.id);
        roster.alive.extend(ids.zip(world.spawn_batch(self.iter().cloned())));
    }

    fn bytes(&self, first_new: u32) -> usize {
        let is_new = |Identity { id, index, .. }: &Identity| id.0 >= first_new && *index == 0;
        let blueprints = self.iter().filter(|(common, _)| is_new(&common.identity)).count();
        // The allowances are for what is boxed: a behaviour's state, and a blueprint's name and launch.
        let body = size_of::<(Common, B)>() + if size_of::<B>() > 300 { 128 } else { 0 };
        self.len() * body + blueprints * (size_of::<Blueprint>() + 256)
    }
}

fn group<Marker: Component, B: Parts>(world: &mut World) -> Box<dyn Group> {
    let mut bodies = world.query_filtered::<EntityRef, With<Marker>>();
    Box::new(bodies.iter(world).map(<(Common, B)>::copy).collect::<Vec<_>>())
}

pub struct Snapshot {
    stage: Stage,
    roster: Roster,
    groups: [Box<dyn Group>; 6],
}

impl Snapshot {
    pub fn step(&self) -> u32 {
        self.stage.step
    }

    /// Roughly the memory that it holds beyond what it shares with an earlier one.
    pub fn bytes(&self, earlier: Option<&Self>) -> usize {
        let changed = earlier.filter(|earlier| !std::sync::Arc::ptr_eq(&earlier.stage.arena, &self.stage.arena));
        let renamed =
            earlier.is_some_and(|earlier| !std::sync::Arc::ptr_eq(&earlier.roster.spawns, &self.roster.spawns));
        let first_new = earlier.map_or(0, |earlier| earlier.roster.next_id);
        1024 + self.groups.iter().map(|group| group.bytes(first_new)).sum::<usize>()
            + changed.map_or(0, |earlier| self.stage.arena.bytes_beyond(&earlier.stage.arena))
            + if renamed { self.roster.spawns.len() * 48 } else { 0 }
    }
}

impl Sim {
    pub(crate) fn snapshot(&mut self) -> Snapshot {
        let world = &mut self.world;
        let groups = [
            group::<Projectile, ProjectileParts>(world),
            group::<Object, ObjectParts>(world),
            group::<Living, LivingBody>(world),
            group::<Passive, PassiveParts>(world),
            group::<ServerClock, CreatureBody<ServerClock>>(world),
            group::<PlayerClock, CreatureBody<PlayerClock>>(world),
        ];
        let Roster { next_id, spawns, periods, .. } = world.resource::<Roster>();
        let roster = Roster { alive: Vec::new(), next_id: *next_id, spawns: spawns.clone(), periods: *periods };
        Snapshot { stage: self.stage().clone(), roster, groups }
    }

    pub(crate) fn restore(&mut self, snapshot: &Snapshot) {
        // From the back, so that no table has a gap to fill.
        let alive = std::mem::take(&mut self.world.resource_mut::<Roster>().alive);
        self.free(alive.into_iter().rev());
        let mut roster = snapshot.roster.clone();
        snapshot.groups.iter().for_each(|group| group.restore(&mut self.world, &mut roster));
        roster.alive.sort_unstable_by_key(|(id, _)| *id);
        self.world.insert_resource(roster);
        self.world.insert_resource(snapshot.stage.clone());
        self.build_schedules();
        self.bodies.update_archetypes(&self.world);
        (self.events, self.departed) = Default::default();
    }

    /// A hash of every body's position, velocity and footing. Replays depend on it, so it must never change.
    pub fn state_hash(&self) -> u64 {
        let of_body = |body: super::Body| {
            let numbers = body.state.position.to_array().into_iter().chain(body.state.velocity.to_array());
            // Adding zero makes the two zeroes one.
            numbers.fold(mix(body.identity.id.0.into(), body.state.on_ground.into()), |hash, number| {
                mix(hash, (number + 0.0).to_bits())
            })
        };
        // A sum, so that the order of the bodies cannot matter.
        self.unordered().map(of_body).fold(0, u64::wrapping_add)
    }

    /// As much of the hash as a replay keeps.
    pub(crate) fn short_hash(&self) -> u32 {
        self.state_hash() as u32
    }
}
