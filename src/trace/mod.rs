//! The trace: a row for each body in each tick of its own clock.

mod format;
mod hashes;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::{Duration, Instant};

pub use format::{Format, csv_text, push_number};
pub use hashes::{HashCheck, checkpoints};

use crate::body::BodyId;
use crate::scenario::Scenario;
use crate::sim::{Body, Happening, Identity, Sim, State};

#[derive(Clone, Debug)]
pub struct Options {
    pub format: Format,
    /// Keeps the ticks that are multiples of this.
    pub every: Option<u32>,
    /// Keeps each body's last row.
    pub last: bool,
    /// Keeps one body's rows.
    pub only: Option<String>,
    /// Counts the ticks of bodies that are not stuck, which takes time.
    pub count: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub body_ticks: u64,
    pub simulating: Duration,
    pub mismatch: Option<String>,
}

/// What a row says beyond the body's state.
#[derive(Clone, Default)]
pub struct Notes {
    pub hit: Option<Hit>,
    pub fall_damage: Option<f64>,
    pub damage: Option<f64>,
    pub explosion: Option<f32>,
}

#[derive(Clone)]
pub struct Hit {
    pub position: crate::math::DVec3,
    pub block: Option<std::sync::Arc<str>>,
    /// The victim's name, and the damage.
    pub body: Option<(String, f64)>,
}

/// Runs a scenario to its end, and writes the trace as it goes.
pub fn run(scenario: &Scenario, options: &Options, out: &mut dyn Write) -> io::Result<Outcome> {
    let mut sim = Sim::before_edits(scenario);
    let mut writer = Writer {
        rows: format::Rows::new(options.format, scenario),
        out,
        options,
        notes: BTreeMap::new(),
        ended: Vec::new(),
        seen: 0,
    };
    let (mut outcome, mut check, end) = (Outcome::default(), HashCheck::default(), scenario.steps());
    loop {
        outcome.mismatch = outcome.mismatch.or(check.look(&scenario.spec.hashes, sim.steps(), || sim.short_hash()));
        writer.step(&sim, end)?;
        let before_edits = sim.departed().count();
        sim.apply_due_edits();
        writer.step_after_edits(&sim, before_edits, end)?;
        if sim.steps() == end {
            break;
        }
        if options.count {
            outcome.body_ticks += sim.bodies_due() as u64;
        }
        let started = Instant::now();
        sim.advance();
        outcome.simulating += started.elapsed();
    }
    writer.finish(&sim)?;
    Ok(outcome)
}

/// Whether a body has had its last tick by `step`, in a run of `end` steps.
fn is_final(body: &Body, step: u32, end: u32) -> bool {
    let period = u32::from(body.identity.period);
    step + period - step % period > end
}

struct Writer<'a> {
    rows: format::Rows,
    out: &'a mut dyn Write,
    options: &'a Options,
    /// For each body's next row, with the step that they are from. A victim of the other game may tick later.
    notes: BTreeMap<BodyId, (u32, Notes)>,
    /// The last rows of removed bodies, when only last rows are printed, which is in spawn order.
    ended: Vec<(Identity, State, Notes)>,
    /// The first id that has had no row.
    seen: u32,
}

impl Writer<'_> {
    fn only_last(&self) -> bool {
        self.options.last && self.options.every.is_none()
    }

    fn is_due(&self, tick: u32) -> bool {
        !self.only_last() && tick.is_multiple_of(self.options.every.unwrap_or(1))
    }

    fn row(&mut self, identity: &Identity, state: &State, notes: &Notes) -> io::Result<()> {
        if self
            .options
            .only
            .as_ref()
            .is_none_or(|name| *name == identity.to_string() || **name == *identity.blueprint.name)
        {
            self.rows.push(identity, state, notes);
        }
        self.rows.drain(self.out, 1 << 16)
    }

    fn take_notes(&mut self, id: BodyId) -> Notes {
        self.notes.remove(&id).unwrap_or_default().1
    }

    fn note_events(&mut self, sim: &Sim, end: u32) {
        let step = sim.steps();
        self.notes.retain(|_, (noted, _)| step - *noted < 3);
        let is_wanted =
            |id| !self.options.last || self.options.every.is_some() || end - step < 3 || sim.body(id).is_none();
        for event in sim.events().iter().filter(|event| is_wanted(event.body)) {
            let (noted, notes) = self.notes.entry(event.body).or_default();
            *noted = step;
            let hit = |block, body| Some(Hit { position: event.position, block, body });
            match event.what {
                Happening::HitBlock(cell) => {
                    notes.hit = hit(cell.map(|cell| sim.arena().block(cell).name.clone()), None)
                }
                Happening::HitBody { victim, damage } => {
                    notes.hit = hit(None, sim.body_or_departed(victim).map(|victim| (victim.name(), damage)))
                }
                Happening::Hurt(damage) => *notes.damage.get_or_insert(0.0) += damage,
                Happening::FallDamage(damage) => notes.fall_damage = Some(damage),
                Happening::Exploded { power } => notes.explosion = Some(power),
            }
        }
    }

    fn step(&mut self, sim: &Sim, end: u32) -> io::Result<()> {
        let (step, seen) = (sim.steps(), std::mem::replace(&mut self.seen, sim.next_id()));
        self.note_events(sim, end);
        let is_final = |body: &Body| is_final(body, step, end);
        // With nothing to print, the bodies are not even looked at.
        let first = if self.only_last() && (end - step >= 3 || self.notes.is_empty()) { u32::MAX } else { 0 };
        let mut alive = sim
            .bodies_from(first)
            .filter(|body| body.id().0 >= seen || step.is_multiple_of(body.identity.period.into()))
            .peekable();
        let mut departed = sim.departed().peekable();
        loop {
            let gone = departed.peek().is_some_and(|gone| alive.peek().is_none_or(|next| gone.id() < next.id()));
            let Some(body) = (if gone { departed.next() } else { alive.next() }) else { return Ok(()) };
            if self.only_last() && !gone && is_final(&body) {
                continue;
            }
            let notes = self.take_notes(body.id());
            if self.only_last() && gone {
                self.ended.push((body.identity.clone(), body.state, notes));
            } else if self.is_due(body.tick()) || (self.options.last && (gone || is_final(&body))) {
                self.row(body.identity, &body.state, &notes)?;
            }
        }
    }

    /// The spawn rows of bodies that edits made, and the last rows of those that they removed.
    fn step_after_edits(&mut self, sim: &Sim, already_departed: usize, end: u32) -> io::Result<()> {
        let seen = std::mem::replace(&mut self.seen, sim.next_id());
        if self.only_last() {
            self.ended.extend(
                sim.departed().skip(already_departed).map(|body| (body.identity.clone(), body.state, Notes::default())),
            );
            return Ok(());
        }
        for body in sim.departed().skip(already_departed).filter(|_| self.options.last) {
            let is_written = body.id().0 < seen && (self.is_due(body.tick()) || is_final(&body, sim.steps(), end));
            if !is_written {
                self.row(body.identity, &body.state, &Notes::default())?;
            }
        }
        sim.bodies_from(seen).try_for_each(|body| self.row(body.identity, &body.state, &Notes::default()))
    }

    fn finish(&mut self, sim: &Sim) -> io::Result<()> {
        if self.only_last() {
            let mut ended = std::mem::take(&mut self.ended);
            ended.sort_unstable_by_key(|(identity, ..)| identity.id);
            let mut ended = ended.into_iter().peekable();
            for body in sim.bodies() {
                while let Some((identity, state, notes)) = ended.next_if(|(identity, ..)| identity.id < body.id()) {
                    self.row(&identity, &state, &notes)?;
                }
                let notes = self.take_notes(body.id());
                self.row(body.identity, &body.state, &notes)?;
            }
            ended.try_for_each(|(identity, state, notes)| self.row(&identity, &state, &notes))?;
        }
        self.rows.close();
        self.rows.drain(self.out, 0)?;
        self.out.flush()
    }
}
