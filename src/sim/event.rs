//! What systems report, from any thread, and how it is put in order after the step.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::ecs::prelude::*;

use super::{Roster, Sim};
use crate::body::BodyId;
use crate::math::{DVec3, IVec3};
use crate::scenario::Blueprint;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub body: BodyId,
    /// In arena coordinates.
    pub position: DVec3,
    pub what: Happening,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Happening {
    /// With the cell. A Vintage Story projectile sticks to whatever is near, so it has none.
    HitBlock(Option<IVec3>),
    HitBody {
        victim: BodyId,
        damage: f64,
    },
    Hurt(f64),
    FallDamage(f64),
    Exploded {
        power: f32,
    },
}

#[derive(Default)]
pub struct Mail {
    pub events: Vec<Event>,
    pub removals: Vec<BodyId>,
    /// Each with its shooter.
    pub shots: Vec<(BodyId, Arc<Blueprint>)>,
}

#[derive(Resource, Default)]
pub struct Outbox(Mutex<Mail>);

impl Outbox {
    pub fn open(&self) -> MutexGuard<'_, Mail> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn report(&self, body: BodyId, position: DVec3, what: Happening) {
        self.open().events.push(Event { body, position, what });
    }

    pub fn remove(&self, body: BodyId) {
        self.open().removals.push(body);
    }
}

impl Sim {
    pub(super) fn empty_outbox(&mut self) {
        let Mail { mut events, removals, mut shots } = std::mem::take(&mut *self.world.resource::<Outbox>().open());
        // Stable, because one body's events are already in order.
        events.sort_by_key(|event| event.body);
        // A Vintage Story missile may have stuck in a block behind the mob that it hit.
        events.dedup_by(|later, earlier| {
            let overtaken = later.body == earlier.body && earlier.what == Happening::HitBlock(None);
            *earlier = if overtaken { *later } else { *earlier };
            overtaken
        });
        self.events = events;
        self.departed.clear();
        self.despawn(removals);
        shots.sort_by_key(|(shooter, _)| *shooter);
        for (shooter, blueprint) in shots {
            self.spawn(&[blueprint], Some(shooter));
        }
    }

    pub(super) fn despawn(&mut self, mut ids: Vec<BodyId>) {
        ids.sort_unstable();
        ids.dedup();
        let (Some(&first), Some(&last)) = (ids.first(), ids.last()) else { return };
        let ended: Vec<_> =
            ids.iter().filter_map(|id| self.body(*id)).map(|body| (body.identity.clone(), body.state)).collect();
        self.departed.extend(ended);
        let mut roster = self.world.resource_mut::<Roster>();
        let places = roster.places(first.0..last.0 + 1);
        let gone: Vec<_> = roster.alive.extract_if(places, |(id, _)| ids.binary_search(id).is_ok()).collect();
        self.free(gone);
    }

    /// Takes bodies that have left the roster out of the world.
    pub(super) fn free(&mut self, bodies: impl IntoIterator<Item = (BodyId, Entity)>) {
        for (_, entity) in bodies {
            self.world.despawn(entity);
        }
        // Bevy logs each removed component, and only an `App` empties that log by itself.
        self.world.clear_trackers();
    }
}
