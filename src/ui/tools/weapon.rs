//! The Fire tool, and the weapon that aiming and playing share with it.

use bevy_egui::egui::{self, DragValue, Slider, Ui};

use super::paste::{PasteBox, place_row};
use super::releases::game_row;
use crate::error::Result;
use crate::math::{Aabb, DVec3, cell, dvec3, horizontal_squared, pitch_of, rounded, yaw_of};
use crate::minecraft::launch::Preset;
use crate::scenario::{Game, LaunchSpec, Spawn};
use crate::solve::aim::Aimer;
use crate::solve::shot::Shot;
use crate::ui::session::Session;
use crate::ui::viewport::Pointer;
use crate::ui::widgets::{choice, form, hint, problem, row, words};
use crate::view::{Colour, Sketch};

#[derive(Clone, PartialEq)]
pub struct Weapon {
    pub game: Game,
    pub preset: &'static str,
    /// The shooter's feet, and its velocity in blocks per tick.
    pub from: DVec3,
    pub moving: DVec3,
    pub yaw: f64,
    pub pitch: f64,
    pub draw: u32,
    pub volley: u32,
    pub spread: bool,
    /// A speed, gravity and drag in place of the preset's.
    pub custom: Option<[f64; 3]>,
    pub pasted: PasteBox,
}

impl Default for Weapon {
    fn default() -> Self {
        let from = dvec3(-17.5, 0.0, 11.5);
        Self {
            game: Game::MINECRAFT,
            preset: "bow",
            from,
            moving: DVec3::ZERO,
            yaw: -90.0,
            pitch: -6.0,
            draw: 20,
            volley: 1,
            spread: false,
            custom: None,
            pasted: PasteBox::default(),
        }
    }
}

impl Weapon {
    /// Moves the shooter to the ground at the west end of a new arena.
    pub fn stand_in(&mut self, session: &Session) {
        let arena = session.timeline.sim.arena();
        self.from = arena.bounds().filter(|_| session.name != "showcase").map_or(Self::default().from, |bounds| {
            let at = cell(bounds.centre().with_x((bounds.min.x + 1.0).max(session.camera.focus[0] - 40.0)));
            arena.top(at.x, at.z).map_or(at.with_y(0), |top| at.with_y(top + 1)).as_dvec3() + dvec3(0.5, 0.0, 0.5)
        });
    }

    pub fn inaccuracy(&self) -> Option<f64> {
        Preset::named(self.preset).ok().filter(|_| self.game.is_minecraft()).map(|preset| preset.inaccuracy(2))
    }

    /// One shot with no spread.
    pub fn spawn(&self) -> Spawn {
        let (minecraft, custom) = (self.game.is_minecraft(), self.custom.filter(|_| self.game.is_minecraft()));
        let moving = Some(self.moving).filter(|moving| minecraft && *moving != DVec3::ZERO);
        let launch = LaunchSpec {
            yaw: Some(self.yaw),
            pitch: Some(self.pitch),
            speed: custom.map(|custom| custom[0]),
            charge_ticks: Some(self.draw).filter(|draw| minecraft && self.preset == "bow" && *draw < 20),
            shooter_velocity: moving.map(Into::into),
            shooter_on_ground: moving.map(|moving| moving.y == 0.0),
            ..LaunchSpec::of(self.preset)
        };
        Spawn {
            launch: Some(Box::new(launch)),
            gravity: custom.map(|custom| custom[1]),
            drag: custom.map(|custom| custom[2]),
            ..Spawn::new(words(self.preset), self.game, self.from)
        }
    }

    pub fn shot(&self) -> Result<Shot> {
        Shot::of(self.spawn())
    }

    pub fn fire(&self, session: &mut Session) {
        let mut spawn = Spawn { count: Some(self.volley).filter(|count| *count > 1), ..self.spawn() };
        // Without spread, a volley would fly as one.
        spawn
            .launch
            .iter_mut()
            .for_each(|launch| launch.inaccuracy = self.inaccuracy().filter(|_| self.spread || self.volley > 1));
        spawn.scatter = (self.volley > 1 && !self.game.is_minecraft()).then_some([0.6, 0.3, 0.6]);
        session.spawn(spawn);
    }

    /// The rows that choose what is fired.
    pub fn choose(&mut self, ui: &mut Ui) {
        game_row(ui, &mut self.game);
        let presets = self.game.presets();
        self.preset = if presets.contains(&self.preset) { self.preset } else { presets[0] };
        row(ui, "Weapon", "", |ui| choice(ui, "preset", &mut self.preset, presets, |name| words(name)));
        if self.game.is_minecraft() && self.preset == "bow" {
            row(ui, "Draw", "How long the bow is drawn. 20 ticks is full.", |ui| {
                ui.add(Slider::new(&mut self.draw, 3..=20).suffix(" ticks"))
            });
        }
    }

    pub fn place(&mut self, ui: &mut Ui, session: &mut Session) {
        place_row(ui, "Shooter", "Its feet. Shift+click in the arena to move it.", &mut self.from);
        if let Some((pasted, _)) = self.pasted.show(ui, session, "the shooter", self.from) {
            self.from = pasted.position;
            pasted
                .rotation
                .into_iter()
                .for_each(|[yaw, pitch]| (self.yaw, self.pitch) = (yaw, pitch.clamp(-90.0, 90.0)));
        }
    }

    pub fn customise(&mut self, ui: &mut Ui) {
        let mut on = self.custom.is_some();
        ui.checkbox(&mut on, "Custom speed, gravity and drag");
        let own = || {
            self.shot()
                .ok()
                .and_then(|shot| crate::solve::continuous::Curve::of(&shot, 0.0).ok())
                .map(|curve| [curve.speed, curve.gravity, 1.0 - curve.drag])
        };
        self.custom = if on { self.custom.or_else(own) } else { None };
        if let Some([speed, gravity, drag]) = &mut self.custom {
            form(ui, "custom", |ui| {
                row(ui, "Speed", "Blocks per tick.", |ui| ui.add(Slider::new(speed, 0.1..=10.0)));
                row(ui, "Gravity", "Blocks per tick².", |ui| ui.add(Slider::new(gravity, 0.0..=0.2)));
                row(ui, "Drag", "The share of its velocity that it keeps in each tick.", |ui| {
                    ui.add(Slider::new(drag, 0.8..=1.0))
                });
            });
        }
    }

    pub fn angles(&mut self, ui: &mut Ui) {
        for (name, help, angle, limit) in [
            ("Yaw", "F3 degrees: 0 faces +z, -90 faces +x.", &mut self.yaw, 180.0),
            ("Pitch", "F3 degrees: negative is up.", &mut self.pitch, 90.0),
        ] {
            row(ui, name, help, |ui| {
                ui.add(
                    Slider::new(angle, -limit..=limit)
                        .clamping(egui::SliderClamping::Edits)
                        .suffix("°")
                        .custom_formatter(|angle, _| rounded(angle, 3).to_string()),
                )
            });
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session) {
        form(ui, "fire", |ui| {
            self.choose(ui);
            self.angles(ui);
            self.place(ui, session);
            row(ui, "Volley", "Shots at once. A volley always has spread.", |ui| {
                ui.add(DragValue::new(&mut self.volley).range(1..=100_000));
                ui.add_enabled(self.game.is_minecraft(), egui::Checkbox::new(&mut self.spread, "Game's spread"));
            });
        });
        self.game.is_minecraft().then(|| self.customise(ui));
        ui.add_space(4.0);
        ui.add(egui::Button::new("Fire (F)").selected(true).min_size([ui.available_width(), 28.0].into()))
            .clicked()
            .then(|| self.fire(session));
        match self
            .shot()
            .map(|shot| (shot.path(self.yaw, self.pitch, session.timeline.sim.arena(), 200.0).1, shot.rate()))
        {
            Ok((Some(end), rate)) => {
                let range = horizontal_squared(end.point - self.from).sqrt();
                hint(
                    ui,
                    format!(
                        "Lands {range:.2} blocks away in tick {} ({:.2} s), at {:.2}.",
                        end.tick,
                        f64::from(end.tick) / rate,
                        end.point
                    ),
                );
            }
            Ok((None, _)) => hint(ui, "It misses the arena."),
            Err(error) => problem(ui, error),
        }
    }

    /// Shift+click moves the shooter. Returns a plain click's target: a body's middle, or a point on a block.
    pub fn take_click(&mut self, session: &Session, pointer: Option<Pointer>) -> Option<(DVec3, DVec3)> {
        let pointer = pointer.filter(Pointer::is_click)?;
        if pointer.shift {
            self.from = pointer.standing_room(0.6)?;
            return None;
        }
        let body = pointer.body.and_then(|id| session.timeline.sim.body(id)).filter(|body| body.species().is_mob());
        let drift = |body: &crate::sim::Body| body.pace() / self.game.units_per_second();
        body.map(|body| (body.bounds().centre(), drift(&body))).or(pointer.point().map(|point| (point, DVec3::ZERO)))
    }

    pub fn draw_shooter(&self, sketch: &mut Sketch) {
        sketch.block(Aabb::standing(self.from, 0.6, 1.8), Colour::GOLD.faded(0.35));
        sketch.ring(self.from, 0.7, Colour::GOLD);
    }

    pub fn in_scene(&mut self, session: &mut Session, pointer: Option<Pointer>, sketch: &mut Sketch) {
        if let Some(((target, velocity), aimer)) =
            self.take_click(session, pointer).and_then(|click| Some((click, self.shot().and_then(Aimer::new).ok()?)))
        {
            let solutions = aimer.clone().in_arena(session.timeline.sim.arena()).aim(target, velocity);
            let best = solutions.iter().find(|solution| solution.blocked_by.is_none()).or(solutions.first());
            let towards = (rounded(yaw_of(target - self.from), 3), rounded(pitch_of(target - self.from).min(-38.0), 3));
            (self.yaw, self.pitch) = best.map_or(towards, |best| (best.yaw, best.pitch));
            best.is_none().then(|| session.say(aimer.why_not(target)));
            self.fire(session);
        }
        self.draw_shooter(sketch);
        if let Ok((path, end)) =
            self.shot().map(|shot| shot.path(self.yaw, self.pitch, session.timeline.sim.arena(), 60.0))
        {
            sketch.path(path.into_iter().take(400), 2.5, Colour::WHITE.faded(0.45));
            end.into_iter().for_each(|end| sketch.ring(end.point, 0.5, Colour::WHITE));
        }
    }
}
