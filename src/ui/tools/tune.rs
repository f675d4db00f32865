//! The Tune tool: an entity file's variants, sliders and warnings.

use std::sync::Arc;
use std::time::Duration;

use bevy_egui::egui::{self, RichText, Ui};

use crate::mods::{EntityFile, Mod, built_in_names};
use crate::scenario::{Game, Scenario};
use crate::ui::Workspace;
use crate::ui::bench::Bench;
use crate::ui::desk::LOOK_EVERY;
use crate::ui::opening::{Purpose, Request};
use crate::ui::panels::report::Wish;
use crate::ui::session::Session;
use crate::ui::settings::Settings;
use crate::ui::widgets::{ACCENT, choice, form, game_name, games, hint, parameter_row, problem, row, section};
use crate::view::{Colour, Sketch};
use crate::vintage_story::parameter::Parameter;

#[derive(Default)]
pub struct Tune {
    pub bench: Option<Bench>,
    /// The open mod, with its entity files.
    pub store: Option<(Arc<Mod>, Vec<String>)>,
    pub wish: Wish,
    pub(super) shows_editor: bool,
    /// The line that the editor should scroll to.
    pub(super) line: Option<usize>,
    /// Set while the diff is shown, with what to say about it once that is known.
    pub(super) reviewing: Option<Option<(u64, Option<String>)>>,
    /// The file changed on disk while it had unsaved changes here.
    conflict: bool,
    since_look: Duration,
}

impl Tune {
    pub fn review(&mut self) {
        self.reviewing = Some(None);
    }

    pub fn update(&mut self, session: &mut Session, elapsed: Duration, settings: &Settings) {
        self.since_look += elapsed;
        let Some(bench) = self.bench.as_ref().filter(|_| self.since_look >= LOOK_EVERY) else { return };
        let stale = bench.file.sources.iter().any(|source| source.is_stale());
        (self.since_look, self.conflict) = (Duration::ZERO, stale && bench.is_edited());
        if stale && !self.conflict {
            self.load(session, settings, true);
        }
    }

    /// Reads the file again, unless that would lose changes.
    pub fn reload(&mut self, session: &mut Session, settings: &Settings) {
        if self.bench.as_ref().is_some_and(|bench| !bench.is_edited()) {
            self.load(session, settings, false);
        }
    }

    pub(super) fn load(&mut self, session: &mut Session, settings: &Settings, keep_ghost: bool) {
        let Some(bench) = &mut self.bench else { return };
        let file = bench
            .file
            .source()
            .path
            .as_ref()
            .map_or_else(|| bench.file.as_saved(), |path| EntityFile::open(path, settings.install()));
        bench.load(session, file, keep_ghost);
    }

    /// The true collision box over each of the entity's bodies.
    pub fn in_scene(&self, session: &Session, sketch: &mut Sketch) {
        let Some(bench) = &self.bench else { return };
        for body in session.timeline.sim.unordered().filter(|body| body.kind() == bench.subject.entity.code).take(60) {
            sketch.outline(body.state.hitbox.at(session.drawn_at(&body)), Colour::GOLD.faded(0.5));
        }
    }
}

pub fn show(workspace: &mut Workspace, ui: &mut Ui) {
    let tune = &workspace.tools.tune;
    let listed = tune.store.iter().flat_map(|(_, list)| list.iter().map(String::as_str));
    let short = |name: &str| name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned();
    let mut wanted = None;
    let [open, folder] = ui
        .horizontal(|ui| {
            let title = tune.bench.as_ref().map_or("Choose an entity".to_owned(), |bench| {
                short(&bench.file.source().label) + if bench.is_edited() { " *" } else { "" }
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
        (ui.selectable_label(on_course, "Test course")
            .on_hover_text("A change reruns it beside a ghost of the saved values.")
            .clicked())
        .then(|| workspace.go_to_course());
        if ui
            .selectable_label(!on_course, "Sandbox")
            .on_hover_text("Drop it with the Mobs tool. A change acts on the next tick.")
            .clicked()
            && on_course
        {
            Scenario::example("showcase").into_iter().for_each(|scenario| workspace.replace(scenario, "showcase"));
            workspace.tools.mobs.choose_open_file();
            workspace.tools.shown = super::Tool::Mobs;
        }
    });
    let Workspace { session, tools, settings, .. } = workspace;
    let tune = &mut tools.tune;
    if tune.conflict {
        problem(ui, "The file changed on disk, and you have unsaved changes here.");
        ui.button("Load it, and lose my changes").clicked().then(|| tune.load(session, settings, false));
    }
    let Some(bench) = &mut tune.bench else { return };
    bench.error.iter().for_each(|error| problem(ui, format!("{error}\nThe last good values are still in use.")));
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
            let (slider, moved) = parameter_row(ui, parameter, bench.subject.entity.parameters[parameter]);
            slider.drag_started().then(|| session.timeline.begin_gesture());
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
        (tune.shows_editor, tune.line) = (true, Some(line));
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
        let mut gait = gaits.iter().position(|gait| gait.movespeed == subject.movespeed).unwrap_or(0);
        let name = |at: &usize| format!("{}, {}", gaits[*at].task, gaits[*at].movespeed);
        let new_gait = !gaits.is_empty()
            && row(ui, "Gait", "An AI task's movespeed.", |ui| choice(ui, "gait", &mut gait, 0..gaits.len(), name));
        subject.movespeed = if new_gait { gaits[gait].movespeed } else { subject.movespeed };
        let new_rules = row(ui, "Rules", "", |ui| {
            choice(ui, "rules", &mut subject.game, games().filter(|game| !Game::is_minecraft(*game)), game_name)
        });
        (new_gait || new_rules).then(|| bench.remeasure(session));
    });
}

/// Returns a line that the user wants to see.
fn warnings(ui: &mut Ui, session: &mut Session, bench: &mut Bench) -> Option<usize> {
    let (mut line, mut repaired) = (None, None);
    section(ui, &format!("Warnings: {}", bench.warnings.len()));
    for warning in bench.warnings.iter().take(50) {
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
