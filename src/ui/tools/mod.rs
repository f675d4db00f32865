//! The tools in the left panel. Each has a form there, and acts on clicks in the arena.

mod aim;
mod build;
mod keys;
mod land;
mod mobs;
mod paste;
mod play;
mod releases;
#[cfg(test)]
mod tests;
mod tune;
mod tune_windows;
mod twin;
mod versions;
mod weapon;

use bevy_egui::egui::{PointerButton, Ui};

use super::Workspace;
use super::saving::Purpose;
use super::session::Session;
use super::viewport::Pointer;
use super::widgets::scroll;
use crate::scenario::{Game, Scenario, Spec};
use crate::view::Sketch;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Fire,
    Mobs,
    Tune,
    Aim,
    Build,
    Play,
    Land,
    Versions,
}

impl Tool {
    /// Each with its name, and what the mouse does in it.
    pub const ALL: [(Self, &str, &str); 8] = [
        (Self::Fire, "Fire", "Click to shoot there, or press F. Shift+click moves the shooter. Right click selects."),
        (Self::Mobs, "Mobs", "Click to drop a mob, or on one to select it. Shift+click sends the selection there."),
        (Self::Tune, "Tune", "Drop an entity file or a mod here. Click a body to select it."),
        (Self::Aim, "Aim", "Click a block or a mob to see both arcs. Shift+click moves the shooter."),
        (
            Self::Build,
            "Build",
            "Click places, right click removes, middle click picks. Shift+click two corners to fill.",
        ),
        (Self::Play, "Play", "Click a mob to take it over, or right click it to see its keys."),
        (Self::Land, "Land", "Click where it should land. Shift+click where it starts."),
        (Self::Versions, "Versions", "Shift+click where it starts."),
    ];
}

/// What a tool wants that takes the whole workspace.
enum Wish {
    Ask(Purpose),
    /// A scene of its own, and its name.
    Open(Box<Spec>, &'static str),
    /// A copy of the selection.
    Twin(Game),
}

#[derive(Default)]
pub struct Tools {
    pub shown: Tool,
    pub weapon: weapon::Weapon,
    pub mobs: mobs::Mobs,
    pub tune: tune::Tune,
    pub aim: aim::Aim,
    pub build: build::Build,
    pub play: play::Play,
    pub land: land::Land,
    pub versions: versions::Versions,
}

impl Tools {
    /// Forgets what belonged to the last arena.
    pub fn enter(&mut self, session: &Session) {
        self.weapon.stand_in(session);
        (self.aim, self.play) = Default::default();
        self.land.put_away();
        self.tune.bench.iter_mut().for_each(|bench| bench.on_course = false);
    }

    pub fn hint(&self) -> &'static str {
        match self.shown {
            Tool::Play if self.play.is_active() => {
                "W A S D move, Space jumps, E sprints, drag to look, click to throw, Esc lets go."
            }
            tool => Tool::ALL[tool as usize].2,
        }
    }

    pub fn in_scene(&mut self, session: &mut Session, pointer: Option<Pointer>, sketch: &mut Sketch) {
        let selects = |pointer: &Pointer| match pointer.click {
            Some(PointerButton::Secondary) => self.shown != Tool::Build,
            Some(PointerButton::Primary) => self.shown == Tool::Tune,
            _ => false,
        };
        pointer.filter(selects).into_iter().for_each(|pointer| session.select(pointer.body));
        match self.shown {
            Tool::Fire => self.weapon.in_scene(session, pointer, sketch),
            Tool::Mobs => self.mobs.in_scene(session, pointer, self.tune.bench.as_ref(), sketch),
            Tool::Tune => self.tune.in_scene(session, sketch),
            Tool::Aim => self.aim.in_scene(session, pointer, &mut self.weapon, sketch),
            Tool::Build => {
                self.build.in_scene(session, pointer, sketch);
                self.land.draw(sketch);
            }
            Tool::Play => self.play.in_scene(session, pointer, &self.weapon, sketch),
            Tool::Land => self.land.in_scene(pointer, sketch),
            Tool::Versions => self.versions.in_scene(pointer, sketch),
        }
        self.build.draw_boxes(session, pointer, sketch);
    }
}

pub fn show(workspace: &mut Workspace, ui: &mut Ui) {
    for (tools, first) in Tool::ALL.chunks(4).zip([1, 5]) {
        ui.columns(4, |columns| {
            for ((column, (tool, name, _)), key) in columns.iter_mut().zip(tools).zip(first..) {
                let button = bevy_egui::egui::Button::new(*name).selected(workspace.tools.shown == *tool);
                if column
                    .add_sized([column.available_width(), 22.0], button)
                    .on_hover_text(format!("Key {key}"))
                    .clicked()
                {
                    workspace.tools.shown = *tool;
                }
            }
        });
    }
    ui.separator();
    scroll(ui, |ui| {
        let Workspace { session, tools, .. } = workspace;
        let mut wish = None;
        match tools.shown {
            Tool::Fire => tools.weapon.show(ui, session),
            Tool::Mobs => tools.mobs.show(ui, session, tools.tune.bench.as_ref()),
            Tool::Tune => tune::show(workspace, ui),
            Tool::Aim => tools.aim.show(ui, session, &mut tools.weapon),
            Tool::Build => {
                tools.land.show_in_build(ui, session);
                tools.build.show(ui, session);
            }
            Tool::Play => wish = tools.play.show(ui, session, &mut tools.weapon).map(Wish::Twin),
            Tool::Land => wish = tools.land.show(ui, session),
            Tool::Versions => wish = tools.versions.show(ui, session),
        }
        match wish {
            Some(Wish::Ask(purpose)) => workspace.ask(purpose),
            Some(Wish::Open(spec, name)) => {
                let scenario = workspace.session.report(Scenario::from_spec(*spec));
                scenario.into_iter().for_each(|scenario| workspace.replace(scenario, name));
            }
            Some(Wish::Twin(game)) => twin::add(workspace, game),
            None => {}
        }
    });
}
