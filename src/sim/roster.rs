//! Who is in the arena, by id and by name.

use std::collections::HashMap;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use bevy::ecs::prelude::*;

use crate::body::BodyId;
use crate::math::{Stream, mix};
use crate::scenario::{Blueprint, split_member};

/// What a body was spawned from, and when. It displays as the body's name.
#[derive(Component, Clone, Debug)]
pub struct Identity {
    pub id: BodyId,
    pub blueprint: Arc<Blueprint>,
    /// Among the bodies of its spawn.
    pub index: u32,
    /// The ticks of its clock that had passed at its spawn.
    pub born: u32,
    /// Steps in one of its ticks.
    pub period: u8,
}

impl Identity {
    /// The ticks that it has had by `step`.
    #[inline]
    pub fn age(&self, step: u32) -> u32 {
        step / u32::from(self.period) - self.born
    }

    #[inline]
    pub fn is_minecraft(&self) -> bool {
        self.period == 3
    }

    /// Random numbers of this body's own for this step.
    pub fn random(&self, seed: u64, step: u32) -> Stream {
        Stream::new(mix(seed, u64::from(step) + 2), self.blueprint.key(self.index))
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.blueprint.name)?;
        self.blueprint.count.map_or(Ok(()), |_| write!(f, "#{}", self.index))
    }
}

#[derive(Resource, Clone, Default)]
pub struct Roster {
    /// In id order.
    pub alive: Vec<(BodyId, Entity)>,
    pub next_id: u32,
    /// The ids of each spawn. What behaviours shoot is left out, so that this does not grow with time.
    pub spawns: Arc<HashMap<Arc<str>, Range<u32>>>,
    /// Whether any body has had a tick of 1, 2 and 3 steps.
    pub periods: [bool; 3],
}

impl Roster {
    #[inline]
    pub fn entity(&self, id: BodyId) -> Option<Entity> {
        // Until a body is removed, its id is its place.
        let guess = self.alive.get(id.0 as usize).filter(|found| found.0 == id);
        guess.or_else(|| self.among(id.0..id.0 + 1).first()).map(|found| found.1)
    }

    pub fn among(&self, ids: Range<u32>) -> &[(BodyId, Entity)] {
        &self.alive[self.places(ids)]
    }

    /// Where these ids are in `alive`.
    pub fn places(&self, ids: Range<u32>) -> Range<usize> {
        let place = |id: u32| self.alive.partition_point(|found| found.0.0 < id);
        place(ids.start)..place(ids.end)
    }

    /// The ids that a spawn's name, or `NAME#3`, stands for.
    pub fn ids(&self, name: &str) -> Option<Range<u32>> {
        self.spawns.get(name).cloned().or_else(|| {
            let (group, index) = split_member(name)?;
            self.spawns.get(group)?.clone().nth(index as usize).map(|id| id..id + 1)
        })
    }

    /// The first living body of that name.
    pub fn first(&self, name: &str) -> Option<(BodyId, Entity)> {
        self.among(self.ids(name)?).first().copied()
    }
}
