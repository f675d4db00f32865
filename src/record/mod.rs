//! Rendering a scenario to a clip, with no window. Frames come from simulated time alone.

mod gif_file;
mod lettering;
mod sink;
mod studio;

use std::path::PathBuf;

use bevy::math::DVec2;
use lettering::Overlay;
pub use sink::has_ffmpeg;
use sink::{Kind, Sink};
use studio::Studio;

use crate::error::{Error, Result};
use crate::math::{Aabb, DVec3};
use crate::scenario::{CameraKey, MAX_SECONDS, Scenario, steps_in};
use crate::timeline::Timeline;
use crate::view::scene::{Scene, place};
use crate::view::{Sketch, camera};

const MAX_SIDE: u32 = 4096;

#[derive(Clone, Debug, PartialEq)]
pub enum Shooting {
    /// The scenario's camera keys, or else a still view of all the action.
    Auto,
    /// The first view, held.
    Fixed,
    Orbit,
    Follow(String),
}

#[derive(Clone, Debug)]
pub struct Clip {
    pub output: PathBuf,
    pub size: Option<[u32; 2]>,
    pub fps: Option<u32>,
    /// In simulated seconds.
    pub start: f64,
    pub seconds: Option<f64>,
    pub speed: f64,
    pub shooting: Shooting,
    pub caption: Option<String>,
    pub readout: bool,
}

/// What the user should know of a clip that was written.
pub struct Recorded {
    /// Where the replay first differs from its hashes.
    pub mismatch: Option<String>,
    pub notice: Option<String>,
}

/// A checked clip.
struct Plan<'a> {
    clip: &'a Clip,
    size: [u32; 2],
    fps: u32,
    /// In steps.
    first: f64,
    last: f64,
    frames: u32,
}

impl<'a> Plan<'a> {
    fn of(clip: &'a Clip, kind: Kind, scenario: &Scenario) -> Result<Self> {
        let (size, fps, fastest) = if kind == Kind::Gif { ([640, 360], 20, 50) } else { ([1280, 720], 30, 240) };
        let (size, fps) = (clip.size.unwrap_or(size), clip.fps.unwrap_or(fps));
        let seconds = clip.seconds.unwrap_or(scenario.spec.seconds - clip.start);
        let checks = [
            (
                size.iter().all(|side| (16..=MAX_SIDE).contains(side)),
                format!("each side of the size must be from 16 to {MAX_SIDE}"),
            ),
            (
                kind != Kind::Mp4 || size.iter().all(|side| side % 2 == 0),
                "an MP4's width and height must be even".into(),
            ),
            ((1..=fastest).contains(&fps), format!("the frame rate must be from 1 to {fastest} for this format")),
            ((0.01..=100.0).contains(&clip.speed), "the speed must be from 0.01 to 100".into()),
            (
                clip.seconds.is_some() || clip.start <= scenario.spec.seconds,
                format!(
                    "the start is after the scenario's end at {} s; give a length to go on past it",
                    scenario.spec.seconds
                ),
            ),
            (
                clip.start >= 0.0 && seconds >= 0.0 && clip.start + seconds <= MAX_SECONDS,
                "the start and length must be 0 or more, and within a day".into(),
            ),
            (kind == Kind::Png || seconds > 0.0, "the clip would have no length; for one frame, record a .png".into()),
        ];
        if let Some((_, why)) = checks.into_iter().find(|(holds, _)| !holds) {
            return Err(Error::new(why));
        }
        let (first, last) = (clip.start * 60.0, (clip.start + seconds) * 60.0);
        let frames =
            if kind == Kind::Png { 1 } else { ((seconds / clip.speed * f64::from(fps)).round() as u32).max(1) };
        Ok(Self { clip, size, fps, first: if kind == Kind::Png { last } else { first }, last, frames })
    }

    fn time_of(&self, frame: u32) -> f64 {
        self.first + f64::from(frame) * 60.0 * self.clip.speed / f64::from(self.fps)
    }
}

/// Makes the sketch and the lettering of any moment.
struct Director<'a> {
    plan: &'a Plan<'a>,
    timeline: Timeline,
    ghost: Option<Timeline>,
    view: CameraKey,
    /// Where a followed body was last seen.
    followed: Option<DVec3>,
}

impl Director<'_> {
    /// Runs through the clip once, to see where things go.
    fn find_view(&mut self, go_on: &mut dyn FnMut() -> bool) -> Result<()> {
        let (plan, keys) = (self.plan, self.timeline.scenario.spec.camera.clone());
        let follow = if let Shooting::Follow(name) = &plan.clip.shooting { Some(name) } else { None };
        let (mut action, mut found, start) = (None::<Aabb>, None, steps_in(plan.clip.start));
        for step in
            (start..=plan.last as u32).step_by(3).take_while(|_| (keys.is_empty() || follow.is_some()) && go_on())
        {
            self.timeline.jump(step);
            action = action.into_iter().chain(camera::action(&self.timeline.sim)).reduce(Aabb::union);
            found = found.or(follow.and_then(|name| self.timeline.sim.find(name)).map(|body| body.position()));
        }
        if let Some(name) = follow.filter(|_| found.is_none()) {
            self.timeline.jump(start);
            let firsts = self.timeline.sim.bodies().filter(|body| body.identity.index == 0);
            let names: Vec<String> = firsts.take(1000).map(|body| body.name()).collect();
            let unknown = Error::unknown("body", name, names.iter().map(String::as_str));
            let [from, to] = [plan.clip.start, crate::math::rounded(plan.last / 60.0, 3)];
            return Err(Error { message: format!("there is no body `{name}` between {from} s and {to} s"), ..unknown });
        }
        let bounds = action.or(self.timeline.sim.arena().bounds()).unwrap_or(Aabb::CUBE);
        self.view = camera::between_keys(&keys, plan.first)
            .unwrap_or_else(|| camera::overview(bounds, f64::from(plan.size[0]) / f64::from(plan.size[1])));
        self.followed = found;
        Ok(())
    }

    fn stage(&mut self, time: f64, sketch: &mut Sketch) -> Overlay {
        let (step, clip) = ((time + 1e-6) as u32, self.plan.clip);
        self.timeline.jump(step);
        self.ghost.iter_mut().for_each(|ghost| ghost.jump(step));
        let (spec, fraction) =
            (&self.timeline.scenario.spec, (self.plan.frames > 1).then_some((time - f64::from(step)).max(0.0)));
        sketch.begin(match &clip.shooting {
            Shooting::Auto => camera::between_keys(&spec.camera, time).unwrap_or(self.view),
            Shooting::Fixed => self.view,
            Shooting::Orbit => {
                CameraKey { yaw: self.view.yaw + (time - self.plan.first) / clip.speed * 0.15, ..self.view }
            }
            Shooting::Follow(name) => {
                self.followed = self.timeline.sim.find(name).map(|body| place(&body, step, fraction)).or(self.followed);
                CameraKey {
                    focus: (self.followed.unwrap_or_default() + DVec3::Y * 0.7).into(),
                    distance: 9.0,
                    ..self.view
                }
            }
        });
        let scene = Scene {
            timeline: &self.timeline,
            ghost: self.ghost.as_ref(),
            models: &spec.models,
            fraction,
            hidden: None,
        };
        scene.draw(sketch);
        let size = DVec2::from(self.plan.size.map(f64::from));
        let labels = sketch
            .labels
            .iter()
            .filter_map(|label| Some((camera::project(&sketch.camera, size, label.position)?, label.clone())));
        let clocks = format!("Minecraft tick {}   Vintage Story tick {}   {}× speed", step / 3, step / 2, clip.speed);
        let readout = std::iter::once(clocks)
            .chain(scene.changed_parameters())
            .chain((sketch.every_nth > 1).then(|| format!("1 body in {} is drawn", sketch.every_nth)));
        Overlay {
            labels: labels.collect(),
            caption: clip.caption.clone().into_iter().chain(scene.caption(&spec.captions)).reduce(|a, b| a + "\n" + &b),
            readout: readout.filter(|_| clip.readout).collect(),
        }
    }
}

/// Writes the clip, or leaves things as they were. `progress` gets the frames done and in all, and can
/// cancel.
pub fn record(
    scenario: Scenario,
    ghost: Option<Scenario>,
    clip: &Clip,
    mut progress: impl FnMut(u32, u32) -> bool,
) -> Result<Recorded> {
    let kind = Kind::of(&clip.output)?;
    let plan = Plan::of(clip, kind, &scenario)?;
    let mut sink = Sink::open(kind, &clip.output, plan.size, plan.fps)?;
    let cancelled = || Error::new("cancelled; nothing was written");
    // Frames are taken in order, so few keyframes are needed.
    let run = |scenario| Timeline::with_budget(scenario, 16 << 20);
    let mut director = Director {
        plan: &plan,
        timeline: run(scenario),
        ghost: ghost.map(run),
        view: CameraKey::default(),
        followed: None,
    };
    let mut studio = Studio::new(plan.size)?;
    director.find_view(&mut || progress(0, plan.frames))?;
    let (followed, mut shoot) = (
        director.followed,
        |director: &mut Director, frames: &[u32], counts: bool, take: &mut dyn FnMut(Vec<u8>) -> Result<()>| {
            for (&frame, done) in frames.iter().zip(0..) {
                if !progress(if counts { done } else { 0 }, plan.frames) {
                    // Bevy complains of a frame that nothing is left to take.
                    return studio.wait().and(Err(cancelled()));
                }
                studio.shoot(|picture| {
                    let overlay = director.stage(plan.time_of(frame), &mut picture.sketch);
                    picture.arena = director.timeline.sim.arena().clone();
                    overlay
                })?;
                studio.finished().try_for_each(&mut *take)?;
            }
            studio.wait()?;
            studio.finished().try_for_each(take)
        },
    );
    if kind == Kind::Gif {
        // One palette serves the whole clip, so that nothing flickers.
        shoot(&mut director, &[0, 1, 2, 3, 4].map(|part| (plan.frames - 1) * part / 4), false, &mut |frame| {
            sink.preview(&frame);
            Ok(())
        })?;
        director.followed = followed;
    }
    shoot(&mut director, &(0..plan.frames).collect::<Vec<_>>(), true, &mut |frame| sink.push(&frame))?;
    sink.finish()?;
    Ok(Recorded { mismatch: director.timeline.mismatch, notice: studio.lettering.notice() })
}
