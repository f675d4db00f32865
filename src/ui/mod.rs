//! The window. All of its state is a plain [`Workspace`], which panels read and change; only `app.rs` knows Bevy.

mod app;
mod autosave;
mod bench;
mod close_up;
mod desk;
mod export;
mod opening;
mod panels;
mod saving;
mod session;
mod settings;
mod shortcuts;
#[cfg(test)]
mod tests;
mod tools;
mod viewport;
mod watch;
mod widgets;

use std::time::Duration;

pub use app::open;
use bevy_egui::egui::{self, Panel, Rect, Ui};
use session::Session;
use tools::Tools;

use crate::view::Sketch;

pub struct Workspace {
    session: Session,
    tools: Tools,
    desk: desk::Desk,
    autosave: autosave::Autosave,
    watch: watch::Watch,
    export: export::Export,
    settings: settings::Settings,
    /// The part of the window that shows the arena.
    viewport: Rect,
    quit: bool,
}

impl Workspace {
    fn new(settings: settings::Settings) -> Self {
        let scenario = crate::scenario::Scenario::example("showcase").expect("the examples are tested");
        Self {
            session: Session::new(scenario, "showcase"),
            tools: Tools::default(),
            desk: desk::Desk::default(),
            autosave: autosave::Autosave::new(settings.folder.as_deref()),
            watch: watch::Watch::default(),
            export: export::Export::default(),
            settings,
            viewport: Rect::ZERO,
            quit: false,
        }
    }

    /// Everything that time does. It is apart from `show`, which may run twice in a frame.
    fn update(&mut self, elapsed: Duration) {
        let (session, tools) = (&mut self.session, &mut self.tools);
        session.run(elapsed, |session| tools.play.before_step(session));
        self.tools.tune.update(&mut self.session, elapsed, &self.settings);
        self.autosave.update(&mut self.session, self.tools.tune.bench.as_ref(), elapsed);
        self.watch.update(&mut self.session, &self.settings, elapsed).into_iter().for_each(|again| self.request(again));
        self.export.update(&mut self.session);
    }

    /// Lays out the panels, handles input, and sketches the frame.
    fn show(&mut self, ui: &mut Ui, sketch: &mut Sketch) {
        self.tools.tune.bench.iter_mut().for_each(|bench| ui.input(|input| bench.steps.watch(input)));
        shortcuts::handle(self, ui.ctx());
        Panel::top("menu").show_inside(ui, |ui| panels::menu::show(self, ui));
        Panel::bottom("timeline").show_inside(ui, |ui| panels::transport::show(self, ui));
        let side = |ui: &Ui| egui::Frame::side_top_panel(ui.style()).inner_margin(8);
        let left =
            Panel::left("tools").frame(side(ui)).default_size(self.settings.panel_widths[0]).size_range(280.0..=640.0);
        self.settings.panel_widths[0] = left.show_inside(ui, |ui| tools::show(self, ui)).response.rect.width();
        let reporting = self.tools.shown == tools::Tool::Tune && self.tools.tune.bench.is_some();
        if reporting || self.session.selected().is_some() {
            let right = Panel::right("details")
                .frame(side(ui))
                .default_size(self.settings.panel_widths[1])
                .size_range(280.0..=640.0);
            let details = |ui: &mut Ui| {
                widgets::scroll(ui, |ui| {
                    if reporting {
                        self.tools.tune.report(ui, &mut self.session)
                    } else {
                        panels::inspector::show(self, ui)
                    }
                })
            };
            self.settings.panel_widths[1] = right.show_inside(ui, details).response.rect.width();
        }
        self.viewport = ui.available_rect_before_wrap();
        viewport::show(self, ui, sketch);
        panels::dialogs::show(self, ui.ctx());
        panels::notices::banners(self, ui.ctx());
        panels::notices::messages(ui.ctx(), self.viewport, &mut self.session.messages);
        self.desk.was_typing = ui.ctx().egui_wants_keyboard_input();
    }

    fn can_undo(&self) -> bool {
        let timeline = &self.session.timeline;
        timeline.can_undo() || self.tools.tune.bench.as_ref().is_some_and(|bench| bench.steps.is_next_to_undo(timeline))
    }

    fn can_redo(&self) -> bool {
        let timeline = &self.session.timeline;
        timeline.can_redo() || self.tools.tune.bench.as_ref().is_some_and(|bench| bench.steps.is_next_to_redo(timeline))
    }

    /// Takes back the latest change, to the entity file or to the run.
    fn undo(&mut self) {
        let session = &mut self.session;
        match self.tools.tune.bench.as_mut().filter(|bench| bench.steps.is_next_to_undo(&session.timeline)) {
            Some(bench) => {
                bench.undo(session);
                (self.tools.shown != tools::Tool::Tune).then(|| session.say("Undid a change to the entity file."));
            }
            None => session.timeline.undo(),
        }
    }

    fn redo(&mut self) {
        let session = &mut self.session;
        match self.tools.tune.bench.as_mut().filter(|bench| bench.steps.is_next_to_redo(&session.timeline)) {
            Some(bench) => bench.redo(session),
            None => session.timeline.redo(),
        }
    }
}
