//! The Versions tool: one flight under several versions, and a logged flight against them.

use bevy_egui::egui::{self, DragValue, Ui};

use super::land::{around, free_kinds};
use super::weapon::paste_row;
use crate::error::Result;
use crate::math::{DVec3, dvec3};
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::scenario::{Game, Spawn};
use crate::solve::flight::Ground;
use crate::solve::{compare, versions};
use crate::text::read_log;
use crate::ui::opening::Purpose;
use crate::ui::session::Session;
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{Memo, choice, colour, form, hint, problem, row, section, vector, words};
use crate::view::{Colour, Sketch};

const INKS: [Colour; 5] = [Colour::WHITE, Colour::VIOLET, Colour::GOLD, Colour::CYAN, Colour::GREEN];

#[derive(Clone, Copy, PartialEq)]
struct Question {
    kind: Kind,
    from: DVec3,
    velocity: DVec3,
    floor: f64,
    ticked: [bool; 5],
}

/// What to say about a log, and its positions.
type Reading = (Vec<String>, Vec<DVec3>);

pub struct Versions {
    question: Question,
    every_digit: bool,
    pasted: String,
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
        };
        Self {
            question,
            every_digit: false,
            pasted: String::new(),
            log: String::new(),
            outcomes: Memo::default(),
            reading: Memo::default(),
        }
    }
}

fn ink(version: Version) -> Colour {
    INKS[Version::PROFILES.iter().position(|profile| *profile == version).unwrap_or(0)]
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

    fn spawn(&self, version: Version) -> Spawn {
        let Colour([red, green, blue, _]) = ink(version);
        let spawn = Spawn::of_kind(
            format!("{} in {version}", words(self.kind.id())),
            Game::Minecraft(version),
            self.kind.id(),
            self.from,
        );
        Spawn { velocity: Some(self.velocity.into()), colour: Some([red, green, blue]), ..spawn }
    }

    fn read(&self, text: &str) -> Result<Reading> {
        let (log, version) = (read_log(text)?, self.versions().first().copied().unwrap_or(Version::NEWEST));
        // The launch above is the expected one only if the log starts there.
        let expected = Some(self.spawn(version)).filter(|_| log.entries[0].position.distance(self.from) < 4.0);
        Ok((
            compare::compare(&log, self.kind, version, expected.as_ref())?.describe(version),
            log.entries.iter().map(|entry| entry.position).collect(),
        ))
    }
}

impl Versions {
    /// Returns a file dialog to open.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Option<Purpose> {
        let question = &mut self.question;
        form(ui, "versions", |ui| {
            row(ui, "Entity", "", |ui| choice(ui, "kind", &mut question.kind, free_kinds(), |kind| words(kind.id())));
            row(ui, "Start", "", |ui| vector(ui, &mut question.from, 0.1));
            row(ui, "Motion", "Blocks per tick. Speeds above 10 are fine here.", |ui| {
                vector(ui, &mut question.velocity, 0.02)
            });
            if let Some(pasted) = paste_row(ui, &mut self.pasted, session, question.from) {
                (question.from, question.velocity) = (pasted.position, pasted.velocity.unwrap_or(question.velocity));
                question.kind = pasted.kind.and_then(|id| Kind::named(id).ok()).unwrap_or(question.kind);
            }
            row(ui, "Floor at y", "An endless floor. The arena's blocks are ignored here.", |ui| {
                ui.add(DragValue::new(&mut question.floor).range(-3e7..=3e7))
            });
        });
        ui.horizontal_wrapped(|ui| {
            for (version, ticked) in Version::PROFILES.into_iter().zip(&mut question.ticked) {
                ui.checkbox(ticked, egui::RichText::new(version.to_string()).color(colour(ink(version))));
            }
            ui.checkbox(&mut self.every_digit, "Every digit");
        });
        let (question, mut wanted) = (*question, None);
        let ground = Ground { arena: None, floor: Some(question.floor) };
        match self.outcomes.get(question, || {
            versions::compare(&question.spawn(Version::NEWEST), question.kind, &question.versions(), &ground)
        }) {
            Ok(outcomes) => {
                versions::describe(outcomes, self.every_digit)
                    .iter()
                    .for_each(|line| if line.starts_with(' ') { hint(ui, line.trim()) } else { _ = ui.label(line) });
                ui.horizontal(|ui| {
                    ui.button("Fire all").clicked().then(|| {
                        question.versions().into_iter().for_each(|version| _ = session.spawn(question.spawn(version)))
                    });
                    ui.button("Frame").clicked().then(|| {
                        session.frame(around(
                            &outcomes.iter().flat_map(|outcome| outcome.flight.path()).collect::<Vec<_>>(),
                        ))
                    });
                    wanted = ui
                        .button("Save the ticks…")
                        .clicked()
                        .then(|| Purpose::SaveText("versions.csv".into(), versions::to_csv(outcomes)));
                });
            }
            Err(error) => problem(ui, error),
        }
        section(ui, "Compare a log");
        egui::ScrollArea::vertical().max_height(70.0).show(ui, |ui| {
            ui.add(
                egui::TextEdit::multiline(&mut self.log)
                    .hint_text("Paste rows of x,y,z, or a Carpet log")
                    .desired_rows(3)
                    .desired_width(f32::INFINITY),
            );
        });
        match self.reading.get((question, self.log.clone()), || question.read(&self.log)) {
            Ok((lines, _)) => lines.iter().for_each(|line| _ = ui.label(line)),
            Err(error) if !self.log.trim().is_empty() => problem(ui, error),
            Err(_) => {}
        }
        wanted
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
