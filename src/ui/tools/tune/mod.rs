//! The Tune tool: an entity file's variants, sliders and warnings.

mod report;

use std::sync::Arc;
use std::time::Duration;

use bevy_egui::egui::{self, RichText, Ui};
use report::Wish;

use crate::math::DVec3;
use crate::mods::{EntityFile, Mod, built_in_names};
use crate::scenario::Game;
use crate::ui::Workspace;
use crate::ui::bench::Bench;
use crate::ui::opening::Request;
use crate::ui::saving::Purpose;
use crate::ui::session::Session;
use crate::ui::settings::Settings;
use crate::ui::watch::LOOK_EVERY;
use crate::ui::widgets::{ACCENT, choice, form, game_name, games, hint, parameter_row, problem, row, section};
use crate::view::{Colour, Sketch};
use crate::vintage_story::parameter::Parameter;

#[derive(Default)]
pub struct Tune {
    pub bench: Option<Bench>,
    /// The open mod, with its entity files.
    pub store: Option<(Arc<Mod>, Vec<String>)>,
    wish: Wish,
    pub shows_editor: bool,
    /// The line that the editor marks, and whether it has yet to scroll there.
    pub(super) line: Option<(usize, bool)>,
    /// Set while the diff is shown, with what to say about it once that is known.
    pub(super) reviewing: Option<Option<(u64, Option<String>)>>,
    /// The disk no longer holds what was read.
    stale: bool,
    since_look: Duration,
}

impl Tune {
    pub fn review(&mut self) {
        self.reviewing = Some(None);
    }

    /// Closes the diff, and says whether it was open.
    pub fn stop_reviewing(&mut self) -> bool {
        self.reviewing.take().is_some()
    }

    pub fn update(&mut self, session: &mut Session, elapsed: Duration, settings: &Settings) {
        self.since_look += elapsed;
        self.bench.iter().for_each(|bench| bench.keep_ghost(session));
        let Some(bench) = self.bench.as_mut().filter(|_| self.since_look >= LOOK_EVERY) else { return };
        self.since_look = Duration::ZERO;
        let was_stale = std::mem::replace(&mut self.stale, bench.file.sources.iter().any(|source| source.is_stale()));
        if self.stale && !bench.is_edited() {
            self.load(session, settings, true);
        } else if was_stale && !self.stale && !bench.has_broken_text() {
            // A broken save was taken back.
            bench.error = None;
        }
    }

    fn has_conflict(&self) -> bool {
        self.stale && self.bench.as_ref().is_some_and(Bench::is_edited)
    }

    /// Reads the file again, unless that would lose changes.
    pub fn reload(&mut self, session: &mut Session, settings: &Settings) {
        if self.bench.as_ref().is_some_and(|bench| !bench.is_edited()) {
            self.load(session, settings, false);
        }
    }

    pub(super) fn load(&mut self, session: &mut Session, settings: &Settings, from_outside: bool) {
        let Some(bench) = &mut self.bench else { return };
        let file = bench
            .file
            .source()
            .path
            .as_ref()
            .map_or_else(|| bench.file.as_saved(), |path| EntityFile::open(path, settings.install()));
        bench.load(session, file, from_outside);
        self.stale &= bench.error.is_some();
    }

    /// The open editor shows a mistake itself.
    pub fn has_notice(&self) -> bool {
        self.has_conflict() || self.bench.as_ref().is_some_and(|bench| bench.error.is_some() && !self.shows_editor)
    }

    pub fn notice(&mut self, ui: &mut Ui, session: &mut Session, settings: &Settings) {
        if let Some(error) = self.bench.as_ref().and_then(|bench| bench.error.as_ref()) {
            problem(ui, format!("{error}\nThe last good values are still in use."));
        }
        if self.has_conflict() {
            problem(ui, "The file changed on disk, and you have unsaved changes here.");
            ui.button("Load it, and lose my changes").clicked().then(|| self.load(session, settings, false));
        }
    }

    /// The true collision box over each of the entity's bodies, and a name over each ghost that has left its twin.
    pub fn in_scene(&self, session: &Session, sketch: &mut Sketch) {
        let Some(bench) = &self.bench else { return };
        for body in session.timeline.sim.unordered().filter(|body| body.kind() == bench.subject.entity.code).take(60) {
            sketch.outline(body.state.hitbox.at(session.drawn_at(&body)), Colour::GOLD.faded(0.5));
        }
        for ghost in session.ghost.iter().flat_map(|ghost| ghost.sim.unordered()) {
            let ([width, height], twin) = (ghost.size().map(f64::from), session.timeline.sim.body(ghost.id()));
            if twin.is_none_or(|twin| twin.position().distance(ghost.position()) > width.max(1.0)) {
                sketch.label(session.drawn_at(&ghost) + DVec3::Y * (height + 0.3), bench.titles()[0], Colour::CYAN);
            }
        }
    }
}

pub(super) fn file_name(label: &str) -> &str {
    label.rsplit(['/', '\\']).next().unwrap_or(label)
}

pub fn show(workspace: &mut Workspace, ui: &mut Ui) {
    let tune = &workspace.tools.tune;
    let listed = tune.store.iter().flat_map(|(_, list)| list.iter().map(String::as_str));
    let mut wanted = None;
    let [open, folder] = ui
        .horizontal(|ui| {
            let title = tune.bench.as_ref().map_or("Choose an entity".to_owned(), |bench| {
                file_name(&bench.file.source().label).to_owned() + if bench.is_edited() { " *" } else { "" }
            });
            egui::ComboBox::from_id_salt("entity").width(150.0).height(420.0).truncate().selected_text(title).show_ui(
                ui,
                |ui| {
                    let names = listed.map(|inside| {
                        (inside, inside.split_once("/entities/").map_or(inside, |(_, rest)| rest).to_owned())
                    });
                    for (name, shown) in names
                        .chain(built_in_names().map(|name| -> (&str, String) { (name, format!("built in: {name}")) }))
                    {
                        wanted = wanted.take().or(ui.selectable_label(false, shown).clicked().then(|| name.to_owned()));
                    }
                },
            );
            [
                ui.button("File…").on_hover_text("An entity file or a mod zip").clicked(),
                ui.button("Mod…").on_hover_text("A mod's folder").clicked(),
            ]
        })
        .inner;
    wanted.into_iter().for_each(|name| workspace.request(Request::Entity(name)));
    open.then(|| workspace.ask(Purpose::Open));
    folder.then(|| workspace.ask(Purpose::OpenMod));

    let Some(on_course) = workspace.tools.tune.bench.as_ref().map(|bench| bench.on_course) else {
        return hint(
            ui,
            "Open a Vintage Story entity file, a mod's folder or a mod zip, or drop one on the window. It runs on a test course, and every slider reruns it at once.",
        );
    };
    ui.horizontal(|ui| {
        for (name, help, chosen, request) in [
            ("Test course", "A change reruns it beside a ghost of the saved values.", on_course, Request::Course),
            ("Sandbox", "Drop it with the Mobs tool. A change acts on the next tick.", !on_course, Request::Sandbox),
        ] {
            (ui.selectable_label(chosen, name).on_hover_text(help).clicked() && !chosen)
                .then(|| workspace.request(request));
        }
    });
    let Workspace { session, tools, settings, .. } = workspace;
    let tune = &mut tools.tune;
    let Some(bench) = &mut tune.bench else { return };
    choices(ui, session, bench);
    form(ui, "parameters", |ui| {
        let climbs = bench.subject.entity.can_climb;
        for parameter in bench
            .subject
            .entity
            .behavior
            .into_iter()
            .flat_map(Parameter::of)
            .filter(|parameter| climbs || !parameter.key().starts_with("climb"))
        {
            let (_, moved) = parameter_row(ui, parameter, bench.subject.entity.parameters[parameter]);
            moved.into_iter().for_each(|value| bench.set(session, parameter, value));
        }
    });
    let edited = bench.is_edited();
    let [save, revert] = ui
        .horizontal(|ui| {
            ui.toggle_value(&mut tune.shows_editor, "Edit the text");
            ["Save…", "Revert"].map(|name| ui.add_enabled(edited, egui::Button::new(name)).clicked())
        })
        .inner;
    if let Some(line) = warnings(ui, session, bench) {
        (tune.shows_editor, tune.line) = (true, Some((line, true)));
    }
    save.then(|| tune.review());
    revert.then(|| tune.load(session, settings, false));
}

fn choices(ui: &mut Ui, session: &mut Session, bench: &mut Bench) {
    form(ui, "choices", |ui| {
        let mut variant = bench.variant;
        if bench.file.variants.len() > 1 {
            if row(ui, "Variant", "", |ui| {
                choice(ui, "variant", &mut variant, 0..bench.file.variants.len(), |at| {
                    bench.file.variants[*at].code.clone()
                })
            }) {
                bench.choose_variant(session, &bench.file.variants[variant].code.clone());
            }
            row(ui, "", "", |ui| ui.checkbox(&mut bench.alone, "Change this variant alone"));
        }
        let subject = &mut bench.subject;
        let gaits = &subject.entity.gaits;
        let name = |at: &usize| format!("{}, {}", gaits[*at].task, gaits[*at].movespeed);
        let new_gait = !gaits.is_empty()
            && row(ui, "Gait", "An AI task's movespeed.", |ui| {
                choice(ui, "gait", &mut bench.gait, 0..gaits.len(), name)
            });
        let new_rules = row(ui, "Rules", "", |ui| {
            choice(ui, "rules", &mut subject.game, games().filter(|game| !Game::is_minecraft(*game)), game_name)
        });
        (new_gait || new_rules).then(|| bench.rerun(session));
    });
}

/// Returns a line that the user wants to see.
fn warnings(ui: &mut Ui, session: &mut Session, bench: &mut Bench) -> Option<usize> {
    let (mut line, mut repaired) = (None, None);
    let (mistakes, notes): (Vec<_>, Vec<_>) = bench.warnings.iter().partition(|warning| warning.is_mistake);
    section(ui, &format!("Warnings: {}", mistakes.len()));
    let first_note = mistakes.len().min(50);
    for (at, warning) in mistakes.iter().take(50).chain(notes.iter().take(50)).enumerate() {
        (at == first_note).then(|| section(ui, &format!("Notes: {}", notes.len())));
        egui::Frame::group(ui.style()).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(&warning.message);
            hint(ui, format!("Fix: {}", warning.fix));
            ui.horizontal(|ui| {
                let own = warning.file == bench.file.source().label;
                let place = ui
                    .add_enabled(own, egui::Link::new(RichText::new(format!("line {}", warning.line)).color(ACCENT)))
                    .on_disabled_hover_text(&warning.file);
                line = line.or(place.clicked().then_some(warning.line));
                if warning.can_be_repaired() && ui.button("Fix it").clicked() {
                    repaired = Some(bench.file.repair(bench.variant, warning));
                }
            });
        });
    }
    repaired.into_iter().for_each(|file| bench.change(session, file));
    if let Err(why) = &bench.model {
        hint(
            ui,
            format!(
                "Drawn as a stand-in of the right size: {}{}.",
                why.message,
                why.help.as_ref().map_or(String::new(), |help| format!("; {help}"))
            ),
        );
    }
    line
}
