//! What bodies did, for trails, plots and marks. Everything here is capped, so it cannot grow with time.

use std::collections::{BTreeMap, VecDeque};

use crate::body::{BodyId, Controls};
use crate::math::{DVec3, horizontal_squared};
use crate::sim::{Body, Happening, Identity, Sim};

const MAX_SHOT_TRACKS: usize = 120;
const MAX_MOB_TRACKS: usize = 32;
/// Ten minutes of a Vintage Story mob.
const MAX_SAMPLES: usize = 18_000;
const MAX_SHOT_SAMPLES: usize = 1200;
const MAX_MARKS: usize = 20_000;
const MAX_MARKS_IN_A_STEP: usize = 200;

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub step: u32,
    pub position: DVec3,
    /// The distance moved in the tick, in blocks per second.
    pub speed: f32,
    pub on_ground: bool,
    /// What was held in this tick.
    pub controls: Controls,
}

#[derive(Clone, Debug)]
pub struct Track {
    pub identity: Identity,
    pub samples: VecDeque<Sample>,
}

impl Track {
    pub fn until(&self, step: u32) -> impl DoubleEndedIterator<Item = &Sample> + ExactSizeIterator {
        self.samples.range(..self.samples.partition_point(|sample| sample.step <= step))
    }
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub step: u32,
    pub body: BodyId,
    pub position: DVec3,
    pub what: Happening,
    /// A hit's distance over the ground, and its flight in seconds.
    pub flight: Option<(f64, f64)>,
}

#[derive(Default)]
pub struct History {
    pub tracks: BTreeMap<BodyId, Track>,
    /// In step order.
    pub marks: VecDeque<Mark>,
    /// The first id that has not been considered for a track.
    seen: u32,
}

impl History {
    /// Keeps a track of this body from now on, in place of the oldest of its sort if need be.
    pub fn watch(&mut self, body: &Body, step: u32) {
        if self.tracks.contains_key(&body.id()) {
            return;
        }
        let is_mob = body.species().is_mob();
        let alike: Vec<BodyId> = self
            .tracks
            .iter()
            .filter(|(_, track)| track.identity.blueprint.species.is_mob() == is_mob)
            .map(|(id, _)| *id)
            .collect();
        if alike.len() >= if is_mob { MAX_MOB_TRACKS } else { MAX_SHOT_TRACKS } {
            self.tracks.remove(&alike[0]);
        }
        self.tracks.insert(
            body.id(),
            Track { identity: body.identity.clone(), samples: VecDeque::from([sample(body, step)]) },
        );
    }

    /// Starts tracks for the newest bodies.
    pub fn notice_spawns(&mut self, sim: &Sim) {
        let first = self.seen.max(sim.next_id().saturating_sub(MAX_SHOT_TRACKS as u32));
        let few = sim.next_id().saturating_sub(first) <= MAX_MOB_TRACKS as u32;
        sim.bodies_from(first)
            .filter(|body| few || !body.species().is_mob())
            .for_each(|body| self.watch(&body, sim.steps()));
        self.seen = self.seen.max(sim.next_id());
    }

    /// Records a step that has not been seen before.
    pub fn record(&mut self, sim: &Sim) {
        let step = sim.steps();
        for (id, track) in self.tracks.iter_mut().filter(|(_, track)| step.is_multiple_of(track.identity.period.into()))
        {
            let Some(body) = sim.body_or_departed(*id) else { continue };
            let is_hit =
                |event: &&crate::sim::Event| matches!(event.what, Happening::HitBlock(_) | Happening::HitBody { .. });
            let own = sim.events()[sim.events().partition_point(|event| event.body < *id)..]
                .iter()
                .take_while(|event| event.body == *id);
            let (hit, is_mob) = (own.clone().find(is_hit), body.species().is_mob());
            let full = track.samples.len() >= if is_mob { MAX_SAMPLES } else { MAX_SHOT_SAMPLES };
            if is_mob && full {
                track.samples.pop_front();
            } else if full || (body.state.stuck && hit.is_none()) {
                continue;
            }
            track
                .samples
                .push_back(Sample { position: hit.map_or(body.position(), |hit| hit.position), ..sample(&body, step) });
        }
        for event in sim.events().iter().take(MAX_MARKS_IN_A_STEP) {
            let start = self.tracks.get(&event.body).and_then(|track| track.samples.front());
            let flight = start.map(|start| {
                (horizontal_squared(event.position - start.position).sqrt(), f64::from(step - start.step) / 60.0)
            });
            self.marks.push_back(Mark { step, body: event.body, position: event.position, what: event.what, flight });
        }
        self.marks.drain(..self.marks.len().saturating_sub(MAX_MARKS));
        self.notice_spawns(sim);
    }

    /// Forgets what comes after `sim`'s state.
    pub fn forget_after(&mut self, sim: &Sim) {
        let step = sim.steps();
        self.seen = self.seen.min(sim.next_id());
        self.marks.truncate(self.marks.partition_point(|mark| mark.step <= step));
        self.tracks.retain(|id, track| {
            track.samples.truncate(track.samples.partition_point(|sample| sample.step <= step));
            id.0 < sim.next_id()
        });
    }

    pub fn marks_between(&self, from: u32, to: u32) -> impl DoubleEndedIterator<Item = &Mark> {
        self.marks.range(
            self.marks.partition_point(|mark| mark.step < from.min(to))
                ..self.marks.partition_point(|mark| mark.step <= to),
        )
    }
}

fn sample(body: &Body, step: u32) -> Sample {
    Sample {
        step,
        position: body.position(),
        speed: if body.tick() == 0 { body.real_velocity() } else { body.pace() }.length() as f32,
        on_ground: body.on_ground(),
        controls: body.controls.copied().unwrap_or_default(),
    }
}
