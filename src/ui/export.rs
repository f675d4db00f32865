//! The Record button: a clip rendered on another thread from a copy of the run.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::JoinHandle;
use std::time::Instant;

use bevy_egui::egui::{self, DragValue, Ui};

use super::bench::Bench;
use super::close_up;
use super::saving::Purpose;
use super::session::Session;
use super::widgets::{choice, form, hint, row};
use crate::error::{Error, Result};
use crate::record::{Clip, Recorded, Shooting, has_ffmpeg, record};
use crate::scenario::{CameraKey, Caption, MAX_SECONDS, Scenario, steps_in};

#[derive(Default)]
struct Progress {
    done: AtomicU32,
    total: AtomicU32,
    cancelled: AtomicBool,
}

struct Job {
    thread: JoinHandle<Result<Recorded>>,
    progress: Arc<Progress>,
    path: PathBuf,
    started: Instant,
}

#[derive(Default)]
pub struct Export {
    /// Set while its window is open.
    form: Option<Form>,
    job: Option<Job>,
}

struct Form {
    has_ffmpeg: bool,
    ending: &'static str,
    size: [u32; 2],
    /// In seconds.
    range: [f64; 2],
    speed: f64,
    camera: &'static str,
    readout: bool,
    /// The run's captions, and those that have no text yet.
    captions: Vec<Caption>,
}

const CLOSE_UP: &str = "Close up, with the ghost";
const FOLLOW: &str = "Follow the selection";
const CAMERAS: [&str; 6] = ["As it was moved", "This view", "Frame the action", "Orbit", FOLLOW, CLOSE_UP];

impl Export {
    pub fn open(&mut self, session: &mut Session) {
        let [start, end] =
            session.looping.unwrap_or([session.timeline.end().saturating_sub(600), session.timeline.end().max(60)]);
        let range = [start, end].map(|step| crate::math::rounded(f64::from(step) / 60.0, 1));
        self.form = Some(Form {
            has_ffmpeg: has_ffmpeg(),
            ending: "gif",
            size: [640, 360],
            range,
            speed: 1.0,
            camera: if session.ghost.is_some() { CLOSE_UP } else { CAMERAS[1] },
            readout: true,
            captions: Vec::new(),
        });
        session.playing = false;
    }

    /// Closes the form, unless it is recording. Says whether it did.
    pub fn dismiss(&mut self) -> bool {
        self.form.take_if(|_| self.job.is_none()).is_some()
    }

    /// Returns the dialog to open, if the user asked for the clip.
    pub fn show(&mut self, context: &egui::Context, session: &mut Session) -> Option<Purpose> {
        let (mut open, mut wanted) = (self.form.is_some(), None);
        egui::Window::new("Record a clip")
            .open(&mut open)
            .collapsible(false)
            .resizable(false)
            .default_pos([330.0, 70.0])
            .show(context, |ui| {
                if let Some(job) = &self.job {
                    let (done, total) = (job.progress.done.load(Relaxed), job.progress.total.load(Relaxed).max(1));
                    let left = job.started.elapsed().as_secs_f64() * f64::from(total - done) / f64::from(done.max(1));
                    let text = if done < 5 {
                        "Starting".to_owned()
                    } else {
                        format!("Frame {done} of {total}, {left:.0} s left")
                    };
                    ui.add(egui::ProgressBar::new(done as f32 / total as f32).text(text).desired_width(300.0));
                    job.progress.cancelled.fetch_or(ui.button("Cancel").clicked(), Relaxed);
                } else if let Some(form) = &mut self.form {
                    form.show(ui, session);
                    wanted = ui.button("Choose a file and record…").clicked().then_some(Purpose::SaveClip(form.ending));
                }
            });
        self.form = self.form.take().filter(|_| open || self.job.is_some());
        wanted
    }

    pub fn start(&mut self, session: &Session, bench: Option<&Bench>, path: PathBuf) {
        let Some(Form { size, range: [start, end], speed, camera, readout, .. }) = self.form else { return };
        let (replay, ghost) = (session.replay(), session.ghost.as_ref().map(|ghost| ghost.scenario.clone()));
        let keys = match camera {
            "As it was moved" => session.timeline.camera.clone(),
            "Frame the action" => Vec::new(),
            _ => vec![CameraKey { step: 0, ..session.camera }],
        };
        let selected = session.selected().map(|body| body.name());
        let shooting = match (camera, selected.clone()) {
            ("Orbit", _) => Shooting::Orbit,
            (FOLLOW, Some(body)) => Shooting::Follow(body),
            _ => Shooting::Auto,
        };
        // A course starts with its tuned values, so it has no changes for the readout to list.
        let legend = bench.filter(|_| readout && ghost.is_some()).map(legend);
        let clip = Clip {
            output: path.clone(),
            size: Some(size),
            fps: None,
            start,
            seconds: Some(end - start),
            speed,
            shooting,
            caption: None,
            readout,
        };
        let progress = Arc::new(Progress::default());
        let shared = progress.clone();
        let thread = std::thread::spawn(move || {
            let mut spec = crate::scenario::Spec { camera: keys, ..replay() };
            spec.captions.extend(legend);
            if let Some(ghost) = ghost.as_ref().filter(|_| camera == CLOSE_UP) {
                let (run, aspect) = (Scenario::from_spec(spec.clone())?, f64::from(size[0]) / f64::from(size[1]));
                spec.camera = close_up::keys(&run, ghost, selected.as_deref(), [start, end].map(steps_in), aspect);
            }
            record(Scenario::from_spec(spec)?, ghost, &clip, |done, total| {
                shared.total.store(total, Relaxed);
                shared.done.store(done, Relaxed);
                !shared.cancelled.load(Relaxed)
            })
        });
        self.job = Some(Job { thread, progress, path, started: Instant::now() });
    }

    pub fn update(&mut self, session: &mut Session) {
        let Some(job) = self.job.take_if(|job| job.thread.is_finished()) else { return };
        if let Some(Recorded { mismatch, notice }) =
            session.report(job.thread.join().unwrap_or_else(|_| Err(Error::new("the renderer failed"))))
        {
            let saved = Some(format!("Saved {}", job.path.display()));
            [mismatch, notice, saved].into_iter().flatten().for_each(|text| session.say(text));
            self.form = None;
        }
    }

    pub fn cancel_and_wait(&mut self) {
        if let Some(job) = self.job.take() {
            job.progress.cancelled.store(true, Relaxed);
            let _ = job.thread.join();
        }
    }
}

fn legend(bench: &Bench) -> Caption {
    let (changes, ghost) = (bench.changes().join(", "), bench.titles()[0]);
    Caption { from: 0.0, to: MAX_SECONDS, text: format!("{changes} (blue ghost: as {ghost})").trim().to_owned() }
}

impl Form {
    fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        form(ui, "clip", |ui| {
            row(ui, "Format", "A PNG is the last frame.", |ui| {
                for (ending, name) in [("gif", "GIF"), ("mp4", "MP4"), ("png", "PNG")] {
                    ui.add_enabled_ui(ending != "mp4" || self.has_ffmpeg, |ui| {
                        ui.selectable_value(&mut self.ending, ending, name)
                    });
                }
            });
            row(ui, "Size", "In pixels.", |ui| {
                choice(ui, "size", &mut self.size, [[640, 360], [1280, 720], [1920, 1080]], |[width, height]| {
                    format!("{width} × {height}")
                })
            });
            row(ui, "From, to", "In simulated seconds. It starts as the loop, or the last ten seconds.", |ui| {
                ui.add(DragValue::new(&mut self.range[0]).range(0.0..=86_000.0).speed(0.1).suffix(" s"));
                let start = self.range[0];
                ui.add(DragValue::new(&mut self.range[1]).range(start + 0.1..=86_001.0).speed(0.1).suffix(" s"));
            });
            row(ui, "Speed", "Below 1 is slow motion.", |ui| {
                ui.add(egui::Slider::new(&mut self.speed, 0.1..=8.0).logarithmic(true).suffix("×"))
            });
            let cameras = CAMERAS.into_iter().filter(|name| match *name {
                FOLLOW => session.selected().is_some(),
                CLOSE_UP => session.ghost.is_some(),
                _ => true,
            });
            row(ui, "Camera", "", |ui| choice(ui, "camera", &mut self.camera, cameras, |name| (*name).to_owned()));
        });
        ui.checkbox(&mut self.readout, "Show ticks, speed and changed parameters");
        if !self.has_ffmpeg {
            hint(ui, "MP4 needs ffmpeg, which was not found. GIF needs nothing.");
        }
        ui.separator();
        let written = |all: &[Caption]| -> Vec<Caption> {
            all.iter().filter(|caption| !caption.text.trim().is_empty()).cloned().collect()
        };
        if written(&self.captions) != session.captions {
            self.captions.clone_from(&session.captions);
        }
        self.captions.retain_mut(|caption| {
            let line = ui.horizontal(|ui| {
                ui.add(DragValue::new(&mut caption.from).range(0.0..=86_000.0).speed(0.1).suffix(" s"));
                ui.add(DragValue::new(&mut caption.to).range(caption.from..=86_000.0).speed(0.1).suffix(" s"));
                ui.add(egui::TextEdit::singleline(&mut caption.text).hint_text("Caption").desired_width(150.0));
                !ui.button("Remove").clicked()
            });
            line.inner
        });
        if ui.button("Add a caption").on_hover_text("Captions are saved with the replay.").clicked() {
            self.captions.push(Caption { from: self.range[0], to: self.range[1], text: String::new() });
        }
        let before = std::mem::replace(&mut session.captions, written(&self.captions));
        session.timeline.revision += u64::from(before != session.captions);
        ui.separator();
    }
}
