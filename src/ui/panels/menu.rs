//! The menu bar.

use bevy_egui::egui::{self, Button, RichText, Ui};

use crate::scenario::EXAMPLES;
use crate::ui::opening::Request;
use crate::ui::saving::Purpose;
use crate::ui::widgets::{ACCENT, BAD};
use crate::ui::{Workspace, autosave};

fn item(ui: &mut Ui, name: &str, keys: &str, enabled: bool) -> bool {
    ui.add_enabled(enabled, Button::new(name).shortcut_text(keys)).clicked()
}

pub fn show(workspace: &mut Workspace, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.label(RichText::new("tickfall").color(ACCENT).size(15.0));
        ui.menu_button("File", |ui| file(workspace, ui));
        ui.menu_button("Edit", |ui| edit(workspace, ui));
        ui.menu_button("Examples", |ui| {
            for example in &EXAMPLES {
                if ui.button(example.name).on_hover_text(example.about()).clicked() {
                    workspace.request(Request::Example(example.name));
                }
            }
        });
        let (selected, session) = (workspace.session.selected().is_some(), &mut workspace.session);
        ui.menu_button("View", |ui| {
            if item(ui, "Frame everything", "Home", true) {
                session.frame_all();
            }
            ui.add_enabled(selected, egui::Checkbox::new(&mut session.following, "Follow the selection (G)"));
            ui.checkbox(&mut workspace.tools.build.shows_boxes, "Collision boxes (B)");
            ui.checkbox(&mut session.replaying_camera, "Replay the camera's moves");
        });
        workspace.desk.shows_shortcuts ^= ui.button("Shortcuts").on_hover_text("F1").clicked();
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui
                .button(RichText::new("⏺ Record").color(BAD))
                .on_hover_text("Everything is always recorded. This makes a clip of it.")
                .clicked()
            {
                workspace.export.open(session);
            }
            let history = format!("History holds {} MB of its 256 MB.", session.timeline.keyframe_bytes() >> 20);
            ui.weak(format!("bodies: {}   {:.0} fps", session.timeline.sim.population(), 1.0 / session.frame_seconds))
                .on_hover_text(history);
        });
    });
}

fn file(workspace: &mut Workspace, ui: &mut Ui) {
    let selected = workspace.session.selected().is_some();
    let asks = |workspace: &mut Workspace, ui: &mut Ui, name, keys, enabled, purpose| {
        item(ui, name, keys, enabled).then(|| workspace.ask(purpose))
    };
    asks(workspace, ui, "Open…", "Ctrl+O", true, Purpose::Open);
    asks(workspace, ui, "Open a mod's folder…", "", true, Purpose::OpenMod);
    for (title, paths) in
        [("Recent", workspace.settings.recent.clone()), ("Unsaved runs", workspace.autosave.recoverable.clone())]
    {
        ui.add_enabled_ui(!paths.is_empty(), |ui| {
            ui.menu_button(title, |ui| {
                for path in paths {
                    let name = if title == "Recent" { path.display().to_string() } else { autosave::describe(&path) };
                    ui.button(name).clicked().then(|| workspace.request(Request::Open(path)));
                }
            })
        });
    }
    ui.separator();
    item(ui, "Save the replay", "Ctrl+S", true).then(|| workspace.save_replay());
    asks(workspace, ui, "Save the replay as…", "", true, Purpose::SaveReplay);
    asks(workspace, ui, "Save as a scenario…", "", true, Purpose::SaveScenario);
    asks(workspace, ui, "Export the selection's trace…", "", selected, Purpose::ExportTrace);
    ui.separator();
    asks(workspace, ui, "Choose Vintage Story's folder…", "", true, Purpose::ChooseInstall);
    item(ui, "Quit", "Ctrl+Q", true).then(|| workspace.request(Request::Quit));
}

fn edit(workspace: &mut Workspace, ui: &mut Ui) {
    item(ui, "Undo", "Ctrl+Z", workspace.can_undo()).then(|| workspace.undo());
    item(ui, "Redo", "Ctrl+Shift+Z", workspace.can_redo()).then(|| workspace.redo());
    let session = &mut workspace.session;
    ui.separator();
    if item(ui, "Reset: clear every edit and start again", "", true) {
        session.seek(0);
        session.timeline.begin_gesture();
        session.timeline.rewrite(Vec::new(), |_| true);
        session.timeline.cut_at_cursor();
    }
    if item(ui, "End the run here", "", session.timeline.cursor() < session.timeline.end()) {
        session.timeline.begin_gesture();
        session.timeline.cut_at_cursor();
    }
}
