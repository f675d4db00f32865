//! The Land tool: the Motion that puts an entity on a spot.

use bevy_egui::egui::{self, DragValue, Ui};

use super::Wish;
use super::paste::{PasteBox, place_row, tags_row};
use super::releases::command_version_row;
use crate::math::{Aabb, DVec3, cell, dvec3};
use crate::minecraft::kind::Kind;
use crate::minecraft::rules::Version;
use crate::scenario::{ArenaSpec, Edit, Fill, Spawn, Spec};
use crate::solve::flight::{Ground, has_thrust};
use crate::solve::land::{Answer, Fixed, Request};
use crate::text::Source;
use crate::ui::session::{Blocks, Session};
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{GOOD, Memo, choice, form, hint, problem, row, section, words};
use crate::view::{Colour, Sketch};

#[derive(Clone, PartialEq)]
struct Question {
    version: Version,
    kind: Kind,
    from: DVec3,
    to: DVec3,
    /// Flight time, peak or speed.
    fixed: usize,
    values: [f64; 3],
    minds_blocks: bool,
    source: Source,
}

type Answers = Memo<(Question, Blocks), Result<Answer, String>>;

pub struct Land {
    question: Question,
    /// For the start, and for the target.
    pasted: [PasteBox; 2],
    answer: Answers,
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
            source: Source::default(),
        };
        Self { question, pasted: Default::default(), answer: Memo::default() }
    }
}

/// The kinds that fly freely.
pub fn free_kinds() -> impl Iterator<Item = Kind> {
    Kind::all().filter(|kind| !has_thrust(*kind))
}

impl Question {
    fn solve<'a>(&self, answers: &'a mut Answers, session: &Session) -> &'a Result<Answer, String> {
        answers.get((self.clone(), session.blocks()), || {
            let Self { version, kind, from, to, fixed, values, minds_blocks, source } = self.clone();
            let fixed = [Fixed::Ticks, Fixed::Peak, Fixed::Speed][fixed](values[fixed]);
            let ground = Ground { arena: minds_blocks.then(|| session.blocks().0), floor: None };
            let request = Request { version, kind, from, to, fixed, ground, body: Spawn::default(), source };
            request.solve().unwrap_or_else(|error| Err(error.to_string()))
        })
    }

    /// Lays a lawn to build on under the lower end of the flight, in an arena of its own if this one cannot reach there.
    fn lay_ground(&self, session: &mut Session) -> Option<Wish> {
        let (low, high) = (cell(self.from.min(self.to)), cell(self.from.max(self.to)));
        let lawn = Fill::new((low - 8).with_y(low.y - 1), (high + 8).with_y(low.y - 1), "grass_block");
        session.timeline.begin_gesture();
        if session.timeline.edit(Edit::Fill(lawn.clone())).is_ok() {
            return None;
        }
        let arena = ArenaSpec { fill: vec![lawn], ..ArenaSpec::default() };
        Some(Wish::Open(Box::new(Spec { arena, ..Spec::default() }), "landing"))
    }
}

/// Wraps only after a space or a comma, so that numbers stay whole.
fn show_command(ui: &mut Ui, command: &str) {
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(4).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 12.0;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = [0.0, 2.0].into();
            for piece in command.split_inclusive([' ', ',']) {
                let label = egui::Label::new(egui::RichText::new(piece).monospace());
                ui.add(if piece.len() < 30 { label.extend() } else { label.wrap() });
            }
        });
    });
}

impl Land {
    /// Stops showing the arc in the Build tool.
    pub fn put_away(&mut self) {
        self.answer = Memo::default();
    }

    fn start_rows(&mut self, ui: &mut Ui, session: &mut Session) {
        let question = &mut self.question;
        place_row(ui, "Start", "", &mut question.from);
        if let Some((pasted, source)) = self.pasted[0].show(ui, session, "Start", question.from) {
            question.from = pasted.position;
            question.kind = pasted.kind.and_then(|id| Kind::named(id).ok()).unwrap_or(question.kind);
            // A bare position moves the start of the command that was pasted before it.
            if source.is_summon() || source.tag("Pos").is_some() {
                question.source = source;
            }
        }
        let source = &mut question.source;
        let is_placed_by_it =
            source.is_relative() && source.read().is_ok_and(|pasted| pasted.position == question.from);
        if let Some(mut origin) = source.origin.filter(|_| is_placed_by_it) {
            place_row(ui, "~ is at", "Where the command is run from.", &mut origin);
            source.origin = Some(origin);
            question.from = source.read().map_or(question.from, |pasted| pasted.position);
            self.pasted[0].moved(origin, question.from);
        }
        if !source.text.is_empty() {
            tags_row(ui, source);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Option<Wish> {
        form(ui, "land", |ui| {
            command_version_row(ui, &mut self.question.version);
            row(ui, "Entity", "", |ui| {
                choice(ui, "kind", &mut self.question.kind, free_kinds(), |kind| words(kind.id()))
            });
            self.start_rows(ui, session);
            let question = &mut self.question;
            place_row(ui, "Target", "", &mut question.to);
            if let Some((pasted, _)) = self.pasted[1].show(ui, session, "Start", question.from) {
                question.to = pasted.position;
            }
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
        ui.checkbox(&mut self.question.minds_blocks, "Mind this arena's blocks");
        section(ui, "Answer");
        let (question, mut wish) = (&self.question, None);
        let answer = question.solve(&mut self.answer, session).as_ref().map_err(|why| problem(ui, why)).ok()?;
        answer.command.iter().for_each(|command| show_command(ui, command));
        hint(ui, answer.describe());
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
            let is_over_nothing =
                |point: DVec3| session.timeline.sim.arena().top(cell(point).x, cell(point).z).is_none();
            if [question.from, question.to].into_iter().any(is_over_nothing)
                && ui
                    .button("Add ground")
                    .on_hover_text("A lawn under the flight, for the Build tool's walls.")
                    .clicked()
            {
                wish = question.lay_ground(session);
                session.frame(around(&answer.flight.path()).grow(3.0));
            }
        });
        wish
    }

    /// Once Land has been used, keeps its arc up to date and says whether it clears the blocks.
    pub fn show_in_build(&mut self, ui: &mut Ui, session: &Session) {
        if self.answer.last().is_none() {
            return;
        }
        let Ok(answer) = self.question.solve(&mut self.answer, session) else { return };
        match answer.warnings.first().filter(|_| !answer.lands()) {
            Some(why) => problem(ui, format!("Land's arc: {why}.")),
            None if !self.question.minds_blocks => hint(ui, "Land's arc does not mind these blocks."),
            None if answer.lands() => _ = ui.colored_label(GOOD, "Land's arc reaches its target."),
            None => problem(ui, "Land's arc misses its target."),
        }
    }

    pub fn in_scene(&mut self, pointer: Option<Pointer>, sketch: &mut Sketch) {
        if let Some((pointer, point)) =
            pointer.filter(Pointer::is_click).and_then(|pointer| Some((pointer, pointer.point()?)))
        {
            *(if pointer.shift { &mut self.question.from } else { &mut self.question.to }) =
                point + if pointer.shift { DVec3::Y } else { DVec3::ZERO };
        }
        self.draw(sketch);
    }

    pub fn draw(&self, sketch: &mut Sketch) {
        let Some(answer) = self.answer.last() else { return };
        sketch.dot(self.question.from, 9.0, Colour::GOLD);
        sketch.ring(self.question.to, 0.5, Colour::RED);
        let Ok(answer) = answer else { return };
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
