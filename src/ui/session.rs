//! The run that is on screen: its clock, its selection and its camera.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::arena::Arena;
use crate::body::BodyId;
use crate::error::Result;
use crate::math::{Aabb, DVec3};
use crate::scenario::{CameraKey, Caption, Edit, Models, Scenario, Spawn, Spec};
use crate::sim::Body;
use crate::timeline::{Pacer, Timeline};
use crate::view::camera;
use crate::view::scene::{Scene, place};

/// The most that a frame spends on simulating.
const FRAME_BUDGET: Duration = Duration::from_millis(40);
/// Steps between the camera's keys while it moves.
const KEY_SPACING: u32 = 4;
const MAX_CAMERA_KEYS: usize = 20_000;

pub struct Message {
    pub text: String,
    pub is_error: bool,
    pub since: Instant,
}

/// The arena's blocks at one moment. It equals another only if no block has been edited between them.
#[derive(Clone)]
pub struct Blocks(pub Arc<Arena>);

impl PartialEq for Blocks {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

pub struct Session {
    pub name: String,
    /// Where Save writes, once the user has chosen.
    pub path: Option<PathBuf>,
    pub timeline: Timeline,
    /// The same course with the saved values.
    pub ghost: Option<Timeline>,
    pub models: Models,
    pub captions: Vec<Caption>,
    pub playing: bool,
    pub speed: f64,
    /// The speed really reached, lately.
    pub reached: f64,
    pub frame_seconds: f64,
    pacer: Pacer,
    pub looping: Option<[u32; 2]>,
    /// By name too, because an earlier edit can change ids.
    selection: Option<(BodyId, String)>,
    pub following: bool,
    pub camera: CameraKey,
    /// Set when code, and not the mouse, turned or zoomed the camera.
    pub camera_moved: bool,
    /// The camera follows its recorded keys.
    pub replaying_camera: bool,
    pub aspect: f64,
    /// The timeline's revision when it was last saved.
    pub saved_revision: u64,
    pub messages: VecDeque<Message>,
    spawned: u32,
}

impl Session {
    pub fn new(scenario: Scenario, name: &str) -> Self {
        let (spec, notices) = (scenario.spec.clone(), scenario.notices().to_vec());
        let mut session = Self {
            name: name.to_owned(),
            path: None,
            timeline: Timeline::new(scenario),
            ghost: None,
            models: spec.models.clone(),
            captions: spec.captions.clone(),
            playing: true,
            speed: 1.0,
            reached: 1.0,
            frame_seconds: 0.02,
            pacer: Pacer::default(),
            looping: None,
            selection: None,
            following: false,
            camera: spec.camera.first().copied().unwrap_or(CameraKey {
                yaw: -150.0,
                pitch: 28.0,
                distance: 30.0,
                ..CameraKey::default()
            }),
            camera_moved: true,
            replaying_camera: spec.camera.len() > 1,
            aspect: 1.4,
            saved_revision: 0,
            messages: VecDeque::new(),
            spawned: 0,
        };
        if spec.camera.is_empty() {
            session.frame_all();
        }
        notices.into_iter().for_each(|notice| session.say(notice));
        session
    }

    pub fn say(&mut self, text: impl ToString) {
        let text = text.to_string();
        self.messages.retain(|message| message.text != text);
        self.messages.push_back(Message { text, is_error: false, since: Instant::now() });
        self.messages.drain(..self.messages.len().saturating_sub(4));
    }

    /// Shows an error as a message. The scene lives on.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result
            .map_err(|error| {
                self.say(error);
                self.messages.back_mut().into_iter().for_each(|message| message.is_error = true);
            })
            .ok()
    }

    /// One thing to undo.
    pub fn edit(&mut self, edit: Edit) {
        self.timeline.begin_gesture();
        self.edit_more(edit);
    }

    /// Undone together with the edit before it.
    pub fn edit_more(&mut self, edit: Edit) {
        self.looping = self.looping.filter(|_| self.ghost.is_some());
        let result = self.timeline.edit(edit);
        self.report(result);
    }

    /// Every spawn of the run, with its step.
    pub fn spawns(&self) -> impl Iterator<Item = (u32, &Spawn)> {
        let later = self.timeline.entries().iter().filter_map(|entry| match &entry.timed.edit {
            Edit::Spawn(spawn) => Some((entry.timed.step, &**spawn)),
            _ => None,
        });
        self.timeline.scenario.spec.spawn.iter().map(|spawn| (0, spawn)).chain(later)
    }

    /// Spawns under a name of its own, which is returned.
    pub fn spawn(&mut self, spawn: Spawn) -> String {
        let numbers = self.spawns().filter_map(|(_, spawn)| spawn.name.rsplit_once(' ')?.1.parse::<u32>().ok());
        self.spawned = numbers.fold(self.spawned, u32::max).saturating_add(1);
        let name = format!("{} {}", spawn.name.chars().take(40).collect::<String>(), self.spawned);
        self.edit(Edit::Spawn(Box::new(Spawn { name: name.clone(), ..spawn })));
        name
    }

    pub fn blocks(&self) -> Blocks {
        Blocks(self.timeline.sim.arena().clone())
    }

    pub fn select(&mut self, id: Option<BodyId>) {
        let body = id.and_then(|id| self.timeline.sim.body(id));
        body.iter().for_each(|body| self.timeline.history.watch(body, self.timeline.sim.steps()));
        self.selection = body.map(|body| (body.id(), body.name()));
        self.following &= self.selection.is_some();
    }

    pub fn select_named(&mut self, name: &str) {
        self.select(self.timeline.sim.find(name).map(|body| body.id()));
    }

    pub fn selected(&self) -> Option<Body<'_>> {
        let (id, name) = self.selection.as_ref()?;
        self.timeline
            .sim
            .body(*id)
            .filter(|body| body.name() == *name)
            .or_else(|| self.timeline.sim.find(name).filter(|_| !name.contains('@')))
    }

    /// How far the next step has come, while the run plays.
    pub fn fraction(&self) -> Option<f64> {
        self.playing.then(|| self.pacer.fraction())
    }

    pub fn drawn_at(&self, body: &Body) -> DVec3 {
        place(body, self.timeline.step(), self.fraction())
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene {
            timeline: &self.timeline,
            ghost: self.ghost.as_ref(),
            models: &self.models,
            fraction: self.fraction(),
            hidden: None,
        }
    }

    pub fn seek(&mut self, step: u32) {
        self.timeline.seek(step);
        self.timeline.catch_up(FRAME_BUDGET);
    }

    /// Pauses at the next or the previous tick of a clock that ticks every `period` steps.
    pub fn step_tick(&mut self, period: u32, forward: bool) {
        let now = self.timeline.cursor();
        self.playing = false;
        self.seek(if forward { (now / period + 1) * period } else { now.saturating_sub(1) / period * period });
    }

    /// Puts the loop's start, or its end, at the cursor.
    pub fn set_loop_end(&mut self, is_end: bool) {
        let (now, [start, end]) = (self.timeline.cursor(), self.looping.unwrap_or([0, self.timeline.end()]));
        let [start, end] = if is_end {
            [if start < now { start } else { 0 }, now]
        } else {
            [now, if end > now { end } else { now + 120 }]
        };
        self.looping = (start < end).then_some([start, end]);
    }

    /// Hits the selection away from the camera.
    pub fn shove(&mut self) {
        let direction = crate::math::facing(self.camera.yaw, 0.0).map(|along| crate::math::rounded(along, 3)).into();
        self.selected().map(|body| body.name()).into_iter().for_each(|body| self.edit(Edit::Shove { body, direction }));
    }

    pub fn run(&mut self, elapsed: Duration, mut before_step: impl FnMut(&mut Self)) {
        let (started, mut steps) = (Instant::now(), 0);
        if self.timeline.catch_up(FRAME_BUDGET) && self.playing {
            self.pacer.add(elapsed, self.speed);
            while started.elapsed() < FRAME_BUDGET && self.pacer.take() {
                match self.looping.filter(|[_, end]| self.timeline.step() >= *end) {
                    Some([start, _]) => self.timeline.jump(start),
                    None => {
                        before_step(self);
                        self.timeline.advance();
                    }
                }
                steps += 1;
            }
            let share = (elapsed.as_secs_f64() / 1.5).min(1.0);
            self.reached += (f64::from(steps) / 60.0 / elapsed.as_secs_f64().max(1e-6) - self.reached) * share;
        }
        self.frame_seconds += (elapsed.as_secs_f64() - self.frame_seconds) * 0.05;
        self.ghost.iter_mut().for_each(|ghost| ghost.jump(self.timeline.step()));
        if let Some(why) = self.timeline.mismatch.take() {
            self.report::<()>(Err(crate::Error::new(why)));
        }
        self.keep_camera();
    }

    /// Records the camera where the run is new, and plays it back when asked.
    fn keep_camera(&mut self) {
        let step = self.timeline.step();
        self.replaying_camera &= step < self.timeline.end() || step == 0;
        if self.replaying_camera {
            let time = f64::from(step) + self.fraction().unwrap_or(0.0);
            camera::between_keys(&self.timeline.camera, time).into_iter().for_each(|key| self.move_camera(key));
            return;
        }
        let short = |number: f64| crate::math::rounded(number, 2);
        let CameraKey { focus, yaw, pitch, distance, .. } = self.camera;
        let now = CameraKey {
            step,
            focus: focus.map(short),
            yaw: short(yaw),
            pitch: short(pitch),
            distance: short(distance),
        };
        match self.timeline.camera.last().copied() {
            _ if step < self.timeline.end() || !self.playing => {}
            Some(last) if step < last.step + KEY_SPACING || now == (CameraKey { step, ..last }) => {}
            last => {
                // It stood still until just now.
                self.timeline.camera.extend(
                    last.filter(|last| step > last.step + 3 * KEY_SPACING)
                        .map(|last| CameraKey { step: step - KEY_SPACING, ..last }),
                );
                self.timeline.camera.push(now);
            }
        }
        if self.timeline.camera.len() > MAX_CAMERA_KEYS {
            self.timeline.camera = self.timeline.camera.iter().step_by(2).copied().collect();
        }
    }

    pub fn move_camera(&mut self, camera: CameraKey) {
        (self.camera, self.camera_moved) = (camera, true);
    }

    pub fn frame(&mut self, bounds: Aabb) {
        (self.following, self.replaying_camera) = (false, false);
        self.move_camera(camera::framing(&self.camera, bounds, self.aspect));
    }

    pub fn frame_all(&mut self) {
        let sim = &self.timeline.sim;
        self.frame(
            sim.arena()
                .bounds()
                .into_iter()
                .chain(camera::action(sim))
                .reduce(Aabb::union)
                .unwrap_or(Aabb::CUBE.grow(8.0)),
        );
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.timeline.revision != self.saved_revision
            && (!self.timeline.entries().is_empty() || !self.captions.is_empty() || self.path.is_some())
    }

    /// The run with its camera and captions. Calling the result does the slow part.
    pub fn replay(&self) -> impl FnOnce() -> Spec + Send + use<> {
        let (replay, captions, models) = (self.timeline.replay(), self.captions.clone(), self.models.clone());
        move || Spec { captions, models, ..replay() }
    }
}
