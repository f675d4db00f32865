//! The Play tool: steering a mob with the keyboard. Keys become edits, so playing is recorded like all else.

use bevy_egui::egui::{self, Key, Ui};

use super::keys;
use super::weapon::Weapon;
use crate::body::Controls;
use crate::math::{DVec3, rounded};
use crate::scenario::{CameraKey, Control, Edit, Spawn, Species};
use crate::ui::session::Session;
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{form, hint, section};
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
    sprint: bool,
}

impl Play {
    pub fn is_active(&self) -> bool {
        self.mob.is_some()
    }

    pub fn take_over(&mut self, session: &mut Session) {
        let Some((body, held)) = session.selected().and_then(|body| Some((body, body.controls?))) else {
            return;
        };
        // Before its first tick, it is about to face where its script says.
        let scripted =
            body.identity.blueprint.script.first().and_then(|control| control.yaw).filter(|_| body.tick() == 0);
        let (name, yaw) = (body.name(), scripted.unwrap_or(held.yaw));
        (self.mob, self.live_at, session.following, session.looping) = (Some(name), None, true, None);
        session.move_camera(CameraKey { yaw, pitch: 18.0, distance: 6.0, ..session.camera });
    }

    pub fn let_go(&mut self, session: &mut Session) {
        self.release_keys();
        self.before_step(session);
        (self.mob, session.following) = (None, false);
        session.move_camera(CameraKey { distance: session.camera.distance.max(10.0), ..session.camera });
    }

    pub fn release_keys(&mut self) {
        self.held = Controls::default();
    }

    pub fn read_keys(&mut self, session: &mut Session, context: &egui::Context) {
        if !self.is_active() {
            return;
        }
        context.input(|input| {
            let axis = |plus, minus| f64::from(i8::from(input.key_down(plus)) - i8::from(input.key_down(minus)));
            self.sprint ^= input.key_pressed(Key::E);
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
        if self.live_at != Some(step) {
            self.live_at = None;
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
        let mut wanted = Controls { yaw, pitch, jump: self.held.jump || self.tapped, sprint: self.sprint, ..self.held };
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
        let moving = (body.state.position - body.state.previous) * 3.0 / f64::from(body.identity.period);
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

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, weapon: &mut Weapon) {
        ui.horizontal(|ui| {
            if self.is_active() {
                ui.button("Let go (Esc)").clicked().then(|| self.let_go(session));
                ui.checkbox(&mut self.sprint, "Sprint (E)");
                ui.button("One tick (.)").clicked().then(|| self.step(session));
            } else if session.selected().is_some_and(|body| body.species().is_mob()) {
                ui.button("Take the selection over").clicked().then(|| self.take_over(session));
            }
        });
        if !session.selected().is_some_and(|body| body.species().is_mob()) {
            return hint(
                ui,
                "Click a mob or a player of either game to play it, or right click it to see its keys. The Mobs tool drops one, and the parkour example has a jump ready.",
            );
        }
        egui::CollapsingHeader::new("What it throws (F or click)")
            .show(ui, |ui| form(ui, "throw", |ui| weapon.choose(ui)));
        section(ui, "Keys, a row per tick");
        keys::table(ui, session);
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
