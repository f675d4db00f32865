//! The Play tool: steering a mob with the keyboard. Keys become edits, so playing is recorded like all else.

use bevy_egui::egui::{self, Key, Ui};

use super::weapon::Weapon;
use super::{keys, twin};
use crate::body::Controls;
use crate::math::{DVec3, rounded};
use crate::scenario::{CameraKey, Control, Edit, Game, Spawn, Species, TimedEdit};
use crate::sim::Body;
use crate::ui::session::Session;
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{choice, form, hint, row, section};
use crate::view::Sketch;

#[derive(Default)]
pub struct Play {
    /// The mob's name.
    mob: Option<String>,
    held: Controls,
    /// A tap of jump that no tick has seen yet.
    tapped: bool,
    /// The step up to which the keyboard has been steering. After a rewind, the recording plays until a key is pressed.
    live_at: Option<u32>,
    /// Until the user switches it, the mob sprints if it was sprinting.
    sprint: Option<bool>,
}

/// What a body that has not ticked yet is about to hold.
fn opening<'a>(body: &Body<'a>) -> Option<&'a Control> {
    body.identity
        .blueprint
        .script
        .first()
        .filter(|control| body.tick() == 0 && control.tick.is_none_or(|tick| tick <= 1))
}

impl Play {
    pub fn is_active(&self) -> bool {
        self.mob.is_some()
    }

    fn sprints(&self, session: &Session) -> bool {
        let was = |body: Body| {
            body.controls.is_some_and(|held| held.sprint)
                || opening(&body).is_some_and(|first| first.sprint == Some(true))
        };
        self.sprint
            .unwrap_or_else(|| self.mob.as_ref().and_then(|name| session.timeline.sim.find(name)).is_some_and(was))
    }

    /// Ends what has been played with the keys let go, so that they are not held for the rest of the run.
    pub fn end_take(&mut self, session: &mut Session) {
        let (Some(step), Some(name)) = (self.live_at.take(), &self.mob) else { return };
        let last = session.timeline.entries().iter().rev().find_map(|entry| match &entry.timed.edit {
            Edit::Steer { body, controls } if body == name && entry.timed.step <= step => Some(controls),
            _ => None,
        });
        let Some(last) = last else { return };
        let released =
            Control { forward: Some(0.0), strafe: Some(0.0), jump: Some(false), sneak: Some(false), ..*last.clone() };
        if released != **last {
            let edit = Edit::Steer { body: name.clone(), controls: Box::new(released) };
            session.timeline.rewrite(vec![TimedEdit { step, edit }], |_| false);
            session.timeline.catch_up(std::time::Duration::MAX);
        }
    }

    pub fn take_over(&mut self, session: &mut Session) {
        self.end_take(session);
        let Some((body, held)) = session.selected().and_then(|body| Some((body, body.controls?))) else {
            return;
        };
        let (name, yaw) = (body.name(), opening(&body).and_then(|first| first.yaw).unwrap_or(held.yaw));
        (*self, session.following, session.looping) = (Self { mob: Some(name), ..Self::default() }, true, None);
        session.move_camera(CameraKey { yaw, pitch: 18.0, distance: 6.0, ..session.camera });
    }

    pub fn let_go(&mut self, session: &mut Session) {
        self.end_take(session);
        (*self, session.following) = (Self::default(), false);
        session.move_camera(CameraKey { distance: session.camera.distance.max(10.0), ..session.camera });
    }

    pub fn release_keys(&mut self) {
        self.held = Controls::default();
    }

    pub fn read_keys(&mut self, session: &mut Session, context: &egui::Context) {
        if !self.is_active() {
            return;
        }
        if self.live_at != Some(session.timeline.cursor()) {
            self.end_take(session);
        }
        context.input(|input| {
            let axis = |plus, minus| f64::from(i8::from(input.key_down(plus)) - i8::from(input.key_down(minus)));
            if input.key_pressed(Key::E) {
                self.sprint = Some(!self.sprints(session));
            }
            self.tapped |= input.key_pressed(Key::Space);
            let (forward, strafe, jump) = (axis(Key::W, Key::S), axis(Key::A, Key::D), input.key_down(Key::Space));
            self.held = if input.modifiers.command {
                Controls::default()
            } else {
                Controls { forward, strafe, jump, sneak: input.modifiers.shift, ..Controls::default() }
            };
            let (camera, turn) = (session.camera, f64::from(input.stable_dt.min(0.1)) * 100.0);
            let (yaw, pitch) =
                (axis(Key::ArrowRight, Key::ArrowLeft) * turn, axis(Key::ArrowDown, Key::ArrowUp) * turn);
            let distance = if !input.key_pressed(Key::V) {
                camera.distance
            } else if camera.distance < 0.5 {
                6.0
            } else {
                0.02
            };
            if (yaw, pitch, distance) != (0.0, 0.0, camera.distance) {
                session.move_camera(CameraKey {
                    yaw: camera.yaw + yaw,
                    pitch: (camera.pitch + pitch).clamp(-88.0, 88.0),
                    distance,
                    ..camera
                });
            }
        });
    }

    /// Writes the held keys, if they differ from what the mob holds.
    pub fn before_step(&mut self, session: &mut Session) {
        let (step, Some(name)) = (session.timeline.step(), self.mob.clone()) else { return };
        let sprint = self.sprints(session);
        if self.live_at != Some(step) {
            self.end_take(session);
            if self.held == Controls::default() && !self.tapped {
                return;
            }
            // Playing on from here replaces what was played after it.
            session.timeline.begin_gesture();
            session.timeline.rewrite(Vec::new(), |timed| {
                timed.step >= step && matches!(&timed.edit, Edit::Steer { body, .. } if *body == name)
            });
            session.timeline.catch_up(std::time::Duration::MAX);
        }
        let was_live = self.live_at.replace(step + 1).is_some();
        let Some(body) = session
            .timeline
            .sim
            .find(&name)
            .filter(|body| (step + 1).is_multiple_of(body.identity.period.into()) || !was_live)
        else {
            return;
        };
        let (yaw, pitch) = (rounded(session.camera.yaw, 1), rounded(session.camera.pitch.clamp(-90.0, 90.0), 0));
        let mut wanted = Controls { yaw, pitch, jump: self.held.jump || self.tapped, sprint, ..self.held };
        self.tapped &= !(step + 1).is_multiple_of(body.identity.period.into());
        if matches!(body.species(), Species::Living { mob, .. } if mob.id != "player")
            && (wanted.forward, wanted.strafe) != (0.0, 0.0)
        {
            // A Minecraft mob only walks where it faces.
            wanted = Controls {
                forward: 1.0,
                strafe: 0.0,
                yaw: yaw - wanted.strafe.atan2(wanted.forward).to_degrees(),
                ..wanted
            };
        }
        if body.controls != Some(&wanted) || !was_live {
            session.edit_more(Edit::Steer { body: name, controls: Box::new(Control::holding(&wanted)) });
        }
    }

    /// One tick of the mob's own clock, with the keys that are held.
    pub fn step(&mut self, session: &mut Session) {
        let period = self
            .mob
            .as_ref()
            .and_then(|name| session.timeline.sim.find(name))
            .map_or(3, |body| u32::from(body.identity.period));
        session.playing = false;
        for _ in session.timeline.step() % period..period {
            self.before_step(session);
            session.timeline.advance();
        }
    }

    pub fn throw(&self, session: &mut Session, weapon: &Weapon) {
        let Some(body) = self.mob.as_ref().and_then(|name| session.timeline.sim.find(name)) else { return };
        let moving = body.pace() / Game::MINECRAFT.units_per_second();
        let (yaw, pitch) = (rounded(session.camera.yaw, 2), rounded(session.camera.pitch.clamp(-90.0, 90.0), 2));
        let held = Weapon {
            from: body.position(),
            moving: if body.on_ground() { moving * (DVec3::ONE - DVec3::Y) } else { moving },
            yaw,
            pitch,
            ..weapon.clone()
        };
        session.spawn(Spawn { shooter: self.mob.clone(), ..held.spawn() });
    }

    /// Returns a game to copy the selection into.
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, weapon: &mut Weapon) -> Option<Game> {
        ui.horizontal(|ui| {
            if self.is_active() {
                ui.button("Let go (Esc)").clicked().then(|| self.let_go(session));
                let mut sprint = self.sprints(session);
                ui.checkbox(&mut sprint, "Sprint (E)").changed().then(|| self.sprint = Some(sprint));
                ui.button("One tick (.)").clicked().then(|| self.step(session));
            } else if session.selected().is_some_and(|body| body.species().is_mob()) {
                ui.button("Take the selection over").clicked().then(|| self.take_over(session));
            }
        });
        let Some(body) = session.selected().filter(|body| body.species().is_mob()) else {
            hint(
                ui,
                "Click a mob or a player of either game to play it, or right click it to see its keys. The Mobs tool places one, and the parkour example has a jump ready.",
            );
            return None;
        };
        let (twin, mut name) = (twin::menu(ui, &body), body.name());
        // A copy stands inside its original, where a click cannot tell them apart.
        let near = |other: &Body| {
            other.species().is_mob() && other.identity.blueprint.position == body.identity.blueprint.position
        };
        let alike: Vec<String> =
            session.timeline.sim.bodies().take(2000).filter(near).take(12).map(|body| body.name()).collect();
        if alike.len() > 1 && !self.is_active() {
            form(ui, "whose", |ui| {
                row(ui, "Keys of", "", |ui| choice(ui, "whose", &mut name, alike, String::clone))
                    .then(|| session.select_named(&name));
            });
        }
        egui::CollapsingHeader::new("What it throws (F or click)")
            .show(ui, |ui| form(ui, "throw", |ui| weapon.choose(ui)));
        section(ui, "Keys, a row per tick");
        keys::table(ui, session);
        twin
    }

    pub fn in_scene(&mut self, session: &mut Session, pointer: Option<Pointer>, weapon: &Weapon, sketch: &mut Sketch) {
        match pointer.filter(Pointer::is_click) {
            Some(_) if self.is_active() => self.throw(session, weapon),
            Some(Pointer { body: body @ Some(_), .. }) => {
                session.select(body);
                self.take_over(session);
            }
            _ => {}
        }
        keys::draw(session, sketch);
    }
}
