//! The Versions tool: one flight under several versions, and a logged flight against them.

use bevy_egui::egui::{self, DragValue, Ui};

use super::Wish;
use super::land::{around, free_kinds};
use super::paste::{PasteBox, motion_row, place_row, tags_row};
use super::releases::covered_by;
use crate::arena::MAX_COORDINATE;
use crate::error::Result;
use crate::math::{Aabb, DVec3, dvec3};
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::scenario::{Game, Spawn, Spec};
use crate::solve::flight::Ground;
use crate::solve::tags::tagged;
use crate::solve::{compare, versions};
use crate::text::{Source, read_log};
use crate::ui::saving::Purpose;
use crate::ui::session::Session;
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{Memo, choice, colour, form, hint, problem, row, words};
use crate::view::{Colour, Sketch, camera};

const INKS: [Colour; 5] = [Colour::WHITE, Colour::VIOLET, Colour::GOLD, Colour::CYAN, Colour::GREEN];

#[derive(Clone, PartialEq)]
struct Question {
    kind: Kind,
    from: DVec3,
    velocity: DVec3,
    floor: f64,
    ticked: [bool; 5],
    source: Source,
}

/// What to say about a log, and its positions.
type Reading = (Vec<String>, Vec<DVec3>);

pub struct Versions {
    question: Question,
    every_digit: bool,
    pasted: PasteBox,
    shows_log: bool,
    log: String,
    outcomes: Memo<Question, Result<Vec<versions::Outcome>>>,
    reading: Memo<(Question, String), Result<Reading>>,
}

impl Default for Versions {
    fn default() -> Self {
        let kind = Kind::Projectile(crate::minecraft::projectile::ProjectileKind::EnderPearl);
        let question = Question {
            kind,
            from: dvec3(0.0, 1.52, 0.0),
            velocity: dvec3(1.0, 0.5, 0.0),
            floor: 0.0,
            ticked: [false, false, true, true, false],
            source: Source::default(),
        };
        Self {
            question,
            every_digit: false,
            pasted: PasteBox::default(),
            shows_log: false,
            log: String::new(),
            outcomes: Memo::default(),
            reading: Memo::default(),
        }
    }
}

fn ink(version: Version) -> Colour {
    INKS[Version::PROFILES.iter().position(|profile| *profile == version).unwrap_or(0)]
}

fn bounds(outcomes: &[versions::Outcome]) -> Aabb {
    around(&outcomes.iter().flat_map(|outcome| outcome.flight.path()).collect::<Vec<_>>())
}

/// The flights by themselves, in their colours and in view.
fn scene(outcomes: &[versions::Outcome], floor: f64, session: &Session) -> Result<Spec> {
    let mut spec = versions::to_scenario(outcomes, floor)?;
    for (spawn, outcome) in spec.spawn.iter_mut().zip(outcomes) {
        let Colour([red, green, blue, _]) = ink(outcome.version);
        spawn.colour = Some([red, green, blue]);
    }
    Ok(Spec { camera: vec![camera::overview(bounds(outcomes), session.aspect)], ..spec })
}

impl Question {
    fn versions(&self) -> Vec<Version> {
        Version::PROFILES
            .into_iter()
            .zip(self.ticked)
            .filter(|(_, ticked)| *ticked)
            .map(|(version, _)| version)
            .collect()
    }

    fn spawn(&self, version: Version) -> Result<Spawn> {
        let spawn = Spawn::of_kind(words(self.kind.id()), Game::Minecraft(version), self.kind.id(), self.from);
        tagged(Spawn { velocity: Some(self.velocity.into()), ..spawn }, self.kind, &self.source)
    }

    fn read(&self, text: &str) -> Result<Reading> {
        let (log, version) = (read_log(text)?, self.versions().first().copied().unwrap_or(Version::NEWEST));
        // The launch above is the expected one only if the log starts there.
        let expected = Some(self.spawn(version)?).filter(|_| log.entries[0].position.distance(self.from) < 4.0);
        let verdict = compare::compare(&log, self.kind, version, expected.as_ref())?;
        let lines = verdict.describe(version).into_iter().chain(verdict.advice().map(str::to_owned));
        Ok((lines.collect(), log.entries.iter().map(|entry| entry.position).collect()))
    }
}

impl Versions {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Option<Wish> {
        let question = &mut self.question;
        form(ui, "versions", |ui| {
            row(ui, "Entity", "", |ui| choice(ui, "kind", &mut question.kind, free_kinds(), |kind| words(kind.id())));
            place_row(ui, "Start", "", &mut question.from);
            motion_row(ui, "Motion", "Blocks per tick. Speeds above 10 are fine here.", &mut question.velocity);
            if let Some((pasted, source)) = self.pasted.show(ui, session, "Start", question.from) {
                question.source = source;
                (question.from, question.velocity) = (pasted.position, pasted.velocity.unwrap_or(question.velocity));
                question.kind = pasted.kind.and_then(|id| Kind::named(id).ok()).unwrap_or(question.kind);
            }
            let plain = Question { source: Source::default(), ..question.clone() };
            if question.spawn(Version::NEWEST) != plain.spawn(Version::NEWEST) {
                tags_row(ui, &mut question.source);
            }
            row(ui, "Floor at y", "An endless floor. The arena's blocks are ignored here.", |ui| {
                ui.add(DragValue::new(&mut question.floor).range(-MAX_COORDINATE..=MAX_COORDINATE))
            });
        });
        ui.horizontal_wrapped(|ui| {
            for (version, ticked) in Version::PROFILES.into_iter().zip(&mut question.ticked) {
                ui.checkbox(ticked, egui::RichText::new(covered_by(version)).color(colour(ink(version))));
            }
            ui.checkbox(&mut self.every_digit, "Every digit");
        });
        ui.separator();
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_log, false, "Landings");
            ui.selectable_value(&mut self.shows_log, true, "Compare a log");
        });
        let question = &self.question;
        let outcomes = self.outcomes.get(question.clone(), || {
            let ground = Ground { arena: None, floor: Some(question.floor) };
            versions::compare(&question.spawn(Version::NEWEST)?, question.kind, &question.versions(), &ground)
        });
        if self.shows_log {
            self.show_log(ui);
            return None;
        }
        let (outcomes, mut wish) = (outcomes.as_ref().map_err(|error| problem(ui, error)).ok()?, None);
        ui.horizontal_wrapped(|ui| {
            let fire = ui.button("Fire all").on_hover_text("Opens a scene of only these flights and their floor.");
            ui.button("Frame").clicked().then(|| session.frame(bounds(outcomes)));
            if ui.button("Save the ticks…").clicked() {
                wish = Some(Wish::Ask(Purpose::SaveText("versions.csv".into(), versions::to_csv(outcomes))));
            }
            let save = ui.button("Save the scenario…").on_hover_text("The scene of Fire all, as one file to share.");
            if fire.clicked() || save.clicked() {
                wish = session.report(scene(outcomes, question.floor, session)).map(|spec| match fire.clicked() {
                    true => Wish::Open(Box::new(spec), "versions"),
                    false => Wish::Ask(Purpose::SaveText("versions.json5".into(), spec.to_text())),
                });
            }
        });
        versions::describe(outcomes, self.every_digit)
            .iter()
            .for_each(|line| if line.starts_with(' ') { hint(ui, line.trim()) } else { _ = ui.label(line) });
        wish
    }

    fn show_log(&mut self, ui: &mut Ui) {
        egui::ScrollArea::vertical().max_height(70.0).show(ui, |ui| {
            ui.add(
                egui::TextEdit::multiline(&mut self.log)
                    .hint_text("Paste rows of x,y,z, or a Carpet log")
                    .desired_rows(3)
                    .desired_width(f32::INFINITY),
            );
        });
        match self.reading.get((self.question.clone(), self.log.clone()), || self.question.read(&self.log)) {
            Ok((lines, _)) => lines.iter().for_each(|line| _ = ui.label(line)),
            Err(error) if !self.log.trim().is_empty() => problem(ui, error),
            Err(_) => {}
        }
    }

    pub fn in_scene(&mut self, pointer: Option<Pointer>, sketch: &mut Sketch) {
        if let Some(point) =
            pointer.filter(|pointer| pointer.is_click() && pointer.shift).and_then(|pointer| pointer.point())
        {
            (self.question.from, self.question.floor) = (point + DVec3::Y * 1.52, point.y);
        }
        for outcome in self.outcomes.last().into_iter().flatten().flatten() {
            sketch.path(outcome.flight.path(), 3.0, ink(outcome.version));
            outcome
                .flight
                .landing
                .iter()
                .for_each(|landing| sketch.label(landing.point, outcome.version.to_string(), ink(outcome.version)));
        }
        self.reading
            .last()
            .into_iter()
            .flatten()
            .for_each(|(_, positions)| sketch.path(positions.iter().copied(), 5.0, Colour::RED));
    }
}
