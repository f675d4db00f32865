//! A moment of a run: bodies, trails, impacts and damage.

pub use super::bodies::place;
use super::bodies::{self, Style};
use super::{Colour, Sketch};
use crate::body::BodyId;
use crate::math::{Aabb, DVec3, dvec3, mix};
use crate::scenario::{Caption, Edit, Models};
use crate::sim::Happening;
use crate::timeline::{Timeline, Track};

/// Steps for which a finished trail and its mark stay.
const LINGER: u32 = 6 * 60;
const FLASH: u32 = 14;
const FLOAT: u32 = 70;
const MAX_TRAIL_POINTS: usize = 3000;

#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub timeline: &'a Timeline,
    /// The same run with the saved values.
    pub ghost: Option<&'a Timeline>,
    pub models: &'a Models,
    /// How far the next step has come. `None` draws bodies where they are.
    pub fraction: Option<f64>,
    pub hidden: Option<BodyId>,
}

impl Scene<'_> {
    pub fn draw(&self, sketch: &mut Sketch) {
        let (timeline, step) = (self.timeline, self.timeline.step());
        let hurt = timeline
            .history
            .marks_between(step.saturating_sub(FLASH), step)
            .filter(|mark| matches!(mark.what, Happening::Hurt(_) | Happening::FallDamage(_)));
        let mut flashing: Vec<BodyId> = hurt.map(|mark| mark.body).collect();
        flashing.sort_unstable();
        let style = Style { fraction: self.fraction, ghostly: false, flashing: &flashing, hidden: self.hidden };
        bodies::draw(sketch, &timeline.sim, self.models, style);
        self.ghost
            .iter()
            .for_each(|ghost| bodies::draw(sketch, &ghost.sim, self.models, Style { ghostly: true, ..style }));
        let mut budget = MAX_TRAIL_POINTS;
        for track in
            timeline.history.tracks.values().rev().filter(|track| track.identity.blueprint.species.is_missile())
        {
            budget = budget.saturating_sub(if budget > 0 { self.trail(sketch, track) } else { 0 });
        }
        self.marks(sketch);
        timeline
            .scenario
            .spec
            .labels
            .iter()
            .for_each(|label| sketch.label(label.position.into(), &label.text, Colour::WHITE));
        clouds(sketch, timeline.sim.arena().bounds().map_or(0.0, |bounds| bounds.max.y));
    }

    /// A dot for each tick. Returns how many.
    fn trail(&self, sketch: &mut Sketch, track: &Track) -> usize {
        let (step, blueprint) = (self.timeline.step(), &track.identity.blueprint);
        let Some(age) = track.until(step).next_back().map(|last| step - last.step).filter(|age| *age < LINGER) else {
            return 0;
        };
        let colour = blueprint
            .colour
            .map_or(if blueprint.game.is_minecraft() { Colour::GOLD } else { Colour::CYAN }, Colour::of);
        // The newest sample is ahead of a body that is drawn between ticks.
        let body =
            self.timeline.sim.body(track.identity.id).filter(|body| !body.state.stuck && self.fraction.is_some());
        let count = track.until(step).len() - usize::from(body.is_some());
        let points = track.until(step).take(count).skip(count.saturating_sub(400)).map(|sample| sample.position);
        let fresh = 1.0 - f64::from(age) / f64::from(LINGER);
        sketch.path(
            points.chain(body.map(|body| place(&body, step, self.fraction))),
            0.6 + 2.6 * fresh,
            colour.faded(0.15 + 0.6 * fresh),
        );
        count.min(400)
    }

    fn marks(&self, sketch: &mut Sketch) {
        let (step, mut labelled) = (self.timeline.step(), 0);
        for mark in self.timeline.history.marks_between(step.saturating_sub(LINGER), step).rev().take(150) {
            let age = f64::from(step - mark.step) + self.fraction.unwrap_or(0.0);
            let floating = mark.position + DVec3::Y * (0.4 + age / 60.0);
            let fading = (2.0 - 2.0 * age / f64::from(FLOAT)).min(1.0);
            match mark.what {
                Happening::HitBlock(_) => {
                    sketch.ring(mark.position, 0.3, Colour::GOLD.faded(1.0 - age / f64::from(LINGER)));
                    if let Some((distance, seconds)) = mark.flight.filter(|_| labelled < 3) {
                        sketch.label(
                            mark.position + DVec3::Y * 0.8,
                            format!("{distance:.1} blocks, {seconds:.2} s"),
                            Colour::GOLD,
                        );
                        labelled += 1;
                    }
                }
                Happening::Hurt(damage) if fading > 0.0 => {
                    sketch.label(floating, format!("-{}", crate::math::rounded(damage, 1)), Colour::RED.faded(fading))
                }
                Happening::FallDamage(damage) if fading > 0.0 => sketch.label(
                    floating,
                    format!("-{} fall", crate::math::rounded(damage, 1)),
                    Colour::RED.faded(fading),
                ),
                Happening::Exploded { power } if age < 24.0 => {
                    for number in 0..24 {
                        let way = crate::math::facing(f64::from(number) * 137.5, f64::from(number) * -4.5 + 25.0);
                        let puff = mark.position + way * f64::from(power) * 0.75 * (age / 24.0).sqrt();
                        let colour =
                            Colour::hex(0xffb030).towards(Colour::WHITE, age as f32 / 24.0).faded(0.85 - age / 30.0);
                        sketch.block(Aabb::between(puff, puff).grow(f64::from(power) * 0.1), colour);
                    }
                }
                _ => {}
            }
        }
    }

    pub fn caption(&self, captions: &[Caption]) -> Option<String> {
        let seconds = f64::from(self.timeline.step()) / 60.0;
        let shown: Vec<&str> = captions
            .iter()
            .filter(|caption| (caption.from..caption.to).contains(&seconds) && !caption.text.trim().is_empty())
            .map(|caption| caption.text.as_str())
            .collect();
        (!shown.is_empty()).then(|| shown.join("\n"))
    }

    /// Each parameter that has been changed by now, with its latest value.
    pub fn changed_parameters(&self) -> Vec<String> {
        let past = self.timeline.entries().iter().take_while(|entry| entry.timed.step <= self.timeline.step());
        let tuned = past.filter_map(|entry| {
            if let Edit::Tune { code, parameter, value } = &entry.timed.edit {
                Some(((code, *parameter), *value))
            } else {
                None
            }
        });
        let latest: std::collections::BTreeMap<_, _> = tuned.collect();
        latest.into_iter().map(|((code, parameter), value)| format!("{code}: {} {value}", parameter.key())).collect()
    }
}

/// A few slabs far out and high up, which give the sky some depth.
fn clouds(sketch: &mut Sketch, ground: f64) {
    let base = (DVec3::from(sketch.camera.focus) / 2000.0).round() * 2000.0;
    for number in (0..28).filter(|_| sketch.camera.distance < 130.0).collect::<Vec<u64>>() {
        let random = |salt| (mix(number, salt) % 1000) as f64 / 1000.0;
        let centre = base.with_y(ground + 30.0 + 50.0 * random(1))
            + crate::math::facing(number as f64 * 137.5, 0.0) * (260.0 + 300.0 * random(2));
        let half = dvec3(18.0 + 30.0 * random(3), 2.5, 14.0 + 24.0 * random(4));
        sketch.block(Aabb { min: centre - half, max: centre + half }, Colour::WHITE);
    }
}
