//! Dropping mobs and objects, sending them places, and the wind.

use std::sync::Arc;

use bevy_egui::egui::{DragValue, Slider, Ui};

use super::paste::PasteBox;
use super::releases::game_row;
use crate::math::{DVec3, dvec3, rounded};
use crate::minecraft::kind::Kind;
use crate::minecraft::launch::Preset;
use crate::minecraft::mob::Mob;
use crate::mods::{built_in_names, to_json};
use crate::scenario::{Behavior, Edit, Game, Spawn};
use crate::solve::tags::tagged;
use crate::ui::bench::Bench;
use crate::ui::session::Session;
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{choice, form, hint, row, section, words};
use crate::view::{Colour, Sketch};

const OPEN_FILE: &str = "the open entity file";

#[derive(Clone, Copy, PartialEq)]
enum Task {
    Stand,
    Wander,
    Follow,
    Shoot,
}

/// How a new body starts.
#[derive(Clone, Copy)]
struct Start {
    height: f64,
    task: Task,
}

pub struct Mobs {
    game: Game,
    kind: &'static str,
    count: u32,
    /// For other bodies, and for a player.
    starts: [Start; 2],
    pasted: PasteBox,
}

impl Default for Mobs {
    fn default() -> Self {
        Self {
            game: Game::VINTAGE_STORY,
            kind: "wolf",
            count: 1,
            starts: [Start { height: 3.0, task: Task::Wander }, Start { height: 0.0, task: Task::Stand }],
            pasted: PasteBox::default(),
        }
    }
}

impl Mobs {
    pub fn choose_open_file(&mut self) {
        (self.game, self.kind) = (Game::VINTAGE_STORY, OPEN_FILE);
    }

    fn start(&mut self) -> &mut Start {
        &mut self.starts[usize::from(self.kind == "player")]
    }

    fn kinds(&self, has_file: bool) -> Vec<&'static str> {
        let mut kinds: Vec<Kind> = Kind::all().collect();
        kinds.sort_by_key(|kind| (!matches!(kind, Kind::Living(_)), matches!(kind, Kind::Projectile(_))));
        match self.game {
            Game::Minecraft(_) => kinds.into_iter().map(Kind::id).collect(),
            Game::VintageStory(_) => has_file.then_some(OPEN_FILE).into_iter().chain(built_in_names()).collect(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, bench: Option<&Bench>) {
        form(ui, "mobs", |ui| {
            game_row(ui, &mut self.game);
            let kinds = self.kinds(bench.is_some());
            self.kind = if kinds.contains(&self.kind) { self.kind } else { kinds[0] };
            row(ui, "Body", "", |ui| choice(ui, "kind", &mut self.kind, kinds, |kind| words(kind)));
            row(ui, "How many", "", |ui| ui.add(DragValue::new(&mut self.count).range(1..=100_000)));
            row(ui, "Drop from", "Blocks above the click.", |ui| {
                ui.add(Slider::new(&mut self.start().height, 0.0..=40.0))
            });
            let shoots = self.game.is_minecraft() && Mob::named(self.kind).and_then(Preset::of_mob).is_some();
            let tasks =
                [Task::Stand, Task::Wander, Task::Follow, Task::Shoot].into_iter().take(3 + usize::from(shoots));
            let task = &mut self.start().task;
            *task = if *task == Task::Shoot && !shoots { Task::Wander } else { *task };
            let name = |task: &Task| {
                ["stand", "wander", "follow the selection", "shoot at the selection"][*task as usize].to_owned()
            };
            row(ui, "Then", "", |ui| choice(ui, "task", task, tasks, name));
            if let Some((pasted, source)) =
                self.pasted.show(ui, session, "the middle of the view", session.camera.focus.into())
            {
                let game = if self.game.is_minecraft() { self.game } else { Game::MINECRAFT };
                let kind = pasted.kind.unwrap_or(if self.game.is_minecraft() { self.kind } else { "player" });
                let spawn = Spawn {
                    velocity: pasted.velocity.map(Into::into),
                    ..Spawn::of_kind(words(kind), game, kind, pasted.position)
                };
                if let Some(spawn) = session.report(Kind::named(kind).and_then(|kind| tagged(spawn, kind, &source))) {
                    let name = session.spawn(spawn);
                    session.select_named(&name);
                    session.following = true;
                }
            }
        });
        hint(ui, "These behaviours only press keys. Neither game's AI is simulated, and nothing dies.");

        section(ui, "Vintage Story's wind");
        let config = *session.timeline.sim.config();
        let (mut on, mut wind) = (config.wind_affected_entity_movement, config.wind);
        if ui.checkbox(&mut on, "windAffectedEntityMovement").changed() {
            session
                .edit(Edit::Wind { wind: if on && wind == DVec3::ZERO { [1.5, 0.0, 0.0] } else { wind.into() }, on });
        }
        let slider = ui.add(
            Slider::new(&mut wind.x, -3.0..=3.0).clamping(bevy_egui::egui::SliderClamping::Edits).text("eastward"),
        );
        slider.drag_started().then(|| session.timeline.begin_gesture());
        slider.changed().then(|| session.edit_more(Edit::Wind { wind: wind.into(), on }));
        hint(ui, "Only wind above 0.8 counts, and a creature samples it once in 5 s of walking.");
    }

    pub fn in_scene(
        &mut self,
        session: &mut Session,
        pointer: Option<Pointer>,
        bench: Option<&Bench>,
        sketch: &mut Sketch,
    ) {
        let Some((pointer, ground)) = pointer.and_then(|pointer| Some((pointer, pointer.standing_room(1.4)?))) else {
            return;
        };
        let (selected, reach) =
            (session.selected().map(|body| body.name()), rounded((f64::from(self.count - 1)).sqrt() * 0.7, 1));
        if pointer.shift {
            sketch.ring(ground, 0.4, Colour::GREEN);
            let behavior = Arc::new(Behavior { go_to: Some(ground.into()), ..Behavior::default() });
            selected
                .filter(|_| pointer.is_click())
                .into_iter()
                .for_each(|body| session.edit(Edit::Behave { body, behavior: behavior.clone() }));
        } else if pointer.body.is_some() {
            pointer.is_click().then(|| session.select(pointer.body));
        } else {
            sketch.ring(ground, reach.max(0.5), Colour::CYAN);
            let at = ground + DVec3::Y * self.start().height;
            sketch.line(ground, at, Colour::CYAN);
            pointer.is_click().then(|| self.drop_at(session, at, reach, selected, bench));
        }
    }

    fn drop_at(
        &mut self,
        session: &mut Session,
        at: DVec3,
        reach: f64,
        selected: Option<String>,
        bench: Option<&Bench>,
    ) {
        let (many, task) = (self.count > 1, self.start().task);
        let mut spawn = Spawn {
            count: many.then_some(self.count),
            scatter: many.then_some([reach, 0.0, reach]),
            ..Spawn::of_kind(words(self.kind), self.game, self.kind, at)
        };
        if let Some(bench) = bench.filter(|_| self.kind == OPEN_FILE) {
            (spawn.name, spawn.kind, spawn.entity) =
                (bench.subject.entity.code.clone(), None, Some(Arc::new(to_json(&bench.subject.entity))));
            bench.lend_model(session);
        } else if let Some(tuned) =
            session.timeline.sim.unordered().find(|body| !self.game.is_minecraft() && body.kind() == self.kind)
        {
            // It joins the others of its kind, with any tuning that they have had.
            let entity = session
                .timeline
                .sim
                .details(tuned.id())
                .and_then(|details| details.entity)
                .filter(|now| Some(now) != tuned.species().entity());
            entity.into_iter().for_each(|entity| (spawn.kind, spawn.entity) = (None, Some(Arc::new(to_json(&entity)))));
        }
        let is_mob = crate::scenario::Blueprint::of(&spawn, &mut Default::default())
            .is_ok_and(|blueprint| blueprint.species.is_mob());
        let behavior = match (task, selected) {
            (Task::Stand, _) => None,
            (Task::Follow, follow @ Some(_)) => Some(Behavior { follow, ..Behavior::default() }),
            (Task::Shoot, shoot @ Some(_)) => Some(Behavior { shoot, ..Behavior::default() }),
            _ => Some(Behavior { wander: Some(8.0), ..Behavior::default() }),
        };
        let thrust = Kind::named(self.kind).is_ok_and(|kind| self.game.is_minecraft() && matches!(kind, Kind::Projectile(kind) if kind.row().family == crate::minecraft::projectile::Family::Fireball));
        let name = session.spawn(Spawn {
            behavior: behavior.filter(|_| is_mob).map(Arc::new),
            direction: thrust.then_some(dvec3(0.0, -1.0, 0.0).into()),
            ..spawn
        });
        matches!(task, Task::Stand | Task::Wander).then(|| session.select_named(&name));
    }
}

#[test]
fn a_player_stands_where_it_is_put() {
    let mut session = Session::new(crate::Scenario::example("parkour").unwrap(), "parkour");
    let (point, normal) = (dvec3(16.5, 0.5, 0.5), crate::math::IVec3::Y);
    let hit = Some(crate::arena::BlockHit { point, cell: crate::math::cell(point), normal });
    let pointer = Pointer { hit, body: None, click: Some(bevy_egui::egui::PointerButton::Primary), shift: false };
    let mut mobs = Mobs { game: Game::MINECRAFT, kind: "player", ..Mobs::default() };
    mobs.in_scene(&mut session, Some(pointer), None, &mut Sketch::default());
    for step in [0, 300] {
        session.timeline.jump(step);
        assert_eq!(session.selected().unwrap().position(), point);
    }
}
