//! The Land tool: the Motion that puts an entity on a spot.

use bevy_egui::egui::{self, DragValue, Ui};

use super::weapon::paste_row;
use crate::math::{Aabb, DVec3, dvec3};
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::solve::flight::Ground;
use crate::solve::land::{Answer, Fixed, Request};
use crate::ui::session::Session;
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{Memo, choice, form, hint, problem, row, section, vector, words};
use crate::view::{Colour, Sketch};

#[derive(Clone, Copy, PartialEq)]
struct Question {
    version: Version,
    kind: Kind,
    from: DVec3,
    to: DVec3,
    /// Flight time, peak or speed.
    fixed: usize,
    values: [f64; 3],
    minds_blocks: bool,
}

pub struct Land {
    question: Question,
    pasted: String,
    answer: Memo<(Question, u64), Result<Answer, String>>,
}

impl Default for Land {
    fn default() -> Self {
        let kind = Kind::Projectile(crate::minecraft::projectile::ProjectileKind::Snowball);
        let question = Question {
            version: Version::NEWEST,
            kind,
            from: dvec3(-17.5, 1.5, 11.5),
            to: dvec3(7.5, 0.0, 12.5),
            fixed: 0,
            values: [30.0, 8.0, 1.5],
            minds_blocks: true,
        };
        Self { question, pasted: String::new(), answer: Memo::default() }
    }
}

/// The kinds that fly freely.
pub fn free_kinds() -> impl Iterator<Item = Kind> {
    Kind::all().filter(|kind| !matches!(kind, Kind::Projectile(kind) if kind.has_thrust()))
}

impl Land {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        let question = &mut self.question;
        form(ui, "land", |ui| {
            let versions = Version::PROFILES.into_iter().rev();
            row(ui, "Version", "", |ui| {
                choice(ui, "version", &mut question.version, versions, |version| format!("Minecraft {version}"))
            });
            row(ui, "Entity", "", |ui| choice(ui, "kind", &mut question.kind, free_kinds(), |kind| words(kind.id())));
            row(ui, "Start", "", |ui| vector(ui, &mut question.from, 0.1));
            if let Some(pasted) = paste_row(ui, &mut self.pasted, session, question.from) {
                (question.from, question.kind) =
                    (pasted.position, pasted.kind.and_then(|id| Kind::named(id).ok()).unwrap_or(question.kind));
            }
            row(ui, "Target", "", |ui| vector(ui, &mut question.to, 0.1));
            let names = [("flight time", " ticks"), ("peak above the start", " blocks"), ("speed", " blocks/tick")];
            row(ui, "Fix the", "", |ui| choice(ui, "fixed", &mut question.fixed, 0..3, |at| names[*at].0.to_owned()));
            row(ui, "at", "", |ui| {
                ui.add(
                    DragValue::new(&mut question.values[question.fixed])
                        .range(0.05..=1200.0)
                        .speed(0.1)
                        .suffix(names[question.fixed].1),
                )
            });
        });
        ui.checkbox(&mut question.minds_blocks, "Mind this arena's blocks");
        let (question, arena) = (*question, session.timeline.sim.arena().clone());
        let answer = self.answer.get((question, std::sync::Arc::as_ptr(&arena) as u64), || {
            let Question { version, kind, from, to, fixed, values, minds_blocks } = question;
            let (fixed, ground) = (
                [Fixed::Ticks, Fixed::Peak, Fixed::Speed][fixed](values[fixed]),
                Ground { arena: minds_blocks.then_some(arena), floor: None },
            );
            Request { version, kind, from, to, fixed, ground }.solve().unwrap_or_else(|error| Err(error.to_string()))
        });
        section(ui, "Answer");
        let answer = match answer {
            Ok(answer) => answer,
            Err(why) => return problem(ui, why),
        };
        answer.command.iter().for_each(|command| {
            _ = ui.add(
                egui::TextEdit::multiline(&mut command.as_str())
                    .code_editor()
                    .desired_rows(2)
                    .desired_width(f32::INFINITY),
            )
        });
        hint(
            ui,
            format!(
                "Run as written, it reaches {:.3} in tick {}, {:.4} blocks from the target.",
                answer.landing, answer.tick, answer.error
            ),
        );
        answer.warnings.iter().for_each(|warning| problem(ui, warning));
        ui.horizontal_wrapped(|ui| {
            if let Some(command) = answer.command.as_ref().filter(|_| ui.button("Copy command").clicked()) {
                ui.ctx().copy_text(command.clone());
            }
            let [x, y, z] = answer.velocity.to_array();
            ui.button("Copy velocity")
                .on_hover_text(format!("{x}, {y}, {z}"))
                .clicked()
                .then(|| ui.ctx().copy_text(format!("{x}, {y}, {z}")));
            ui.button("Summon").clicked().then(|| session.spawn(answer.spawn.clone()));
            ui.button("Frame").clicked().then(|| session.frame(around(&answer.flight.path())));
        });
    }

    pub fn in_scene(&mut self, pointer: Option<Pointer>, sketch: &mut Sketch) {
        if let Some((pointer, point)) =
            pointer.filter(Pointer::is_click).and_then(|pointer| Some((pointer, pointer.point()?)))
        {
            *(if pointer.shift { &mut self.question.from } else { &mut self.question.to }) =
                point + if pointer.shift { DVec3::Y } else { DVec3::ZERO };
        }
        sketch.dot(self.question.from, 9.0, Colour::GOLD);
        sketch.ring(self.question.to, 0.5, Colour::RED);
        let Some(Ok(answer)) = self.answer.last() else { return };
        sketch.path(answer.flight.path(), 3.0, if answer.lands() { Colour::GREEN } else { Colour::RED });
        if let Some(path) = answer.capped.as_ref().map(|flight| flight.path()) {
            path.last().into_iter().for_each(|end| sketch.label(*end, "as clients are sent it", Colour::VIOLET));
            sketch.path(path, 2.0, Colour::VIOLET);
        }
    }
}

pub fn around(points: &[DVec3]) -> Aabb {
    points.iter().map(|point| Aabb::between(*point, *point)).reduce(Aabb::union).unwrap_or(Aabb::CUBE)
}
