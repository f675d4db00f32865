//! The windows that float over the rest.

use bevy_egui::egui::{self, Context, Modal, Window};
use egui_file_dialog::DialogState;

use crate::ui::Workspace;
use crate::ui::opening::Loss;
use crate::ui::shortcuts::SHEET;
use crate::ui::widgets::{ACCENT, form, problem};

pub fn show(workspace: &mut Workspace, context: &Context) {
    let Workspace { session, tools, export, settings, .. } = workspace;
    let wanted = export.show(context, session).or(tools.tune.windows(context, session, settings));
    wanted.into_iter().for_each(|purpose| workspace.ask(purpose));
    if let Some((purpose, mut dialog)) = workspace.desk.dialog.take() {
        dialog.update(context);
        match dialog.take_picked() {
            Some(path) => workspace.picked(purpose, path),
            None if *dialog.state() == DialogState::Open => workspace.desk.dialog = Some((purpose, dialog)),
            None => {}
        }
    }
    Window::new("Shortcuts")
        .open(&mut workspace.desk.shows_shortcuts)
        .collapsible(false)
        .resizable(false)
        .default_pos([330.0, 60.0])
        .show(context, |ui| {
            form(ui, "keys", |ui| {
                for (keys, does) in SHEET {
                    ui.colored_label(ACCENT, keys);
                    ui.label(does);
                    ui.end_row();
                }
            });
        });
    ask_about_unsaved(workspace, context);
}

fn ask_about_unsaved(workspace: &mut Workspace, context: &Context) {
    let Some((request, loss)) = workspace.desk.pending.clone() else { return };
    Modal::new(egui::Id::new("unsaved")).show(context, |ui| {
        let (question, keep, discard) = match &loss {
            Loss::Entity => ("The entity file has changes that are not saved.", "Review and save…", "Discard them"),
            Loss::Run(_) => ("This run is not saved, and no copy of it can be kept.", "Save the replay…", "Discard it"),
        };
        ui.label(question);
        if let Loss::Run(why) = &loss {
            problem(ui, why);
        }
        let [keep, discard, cancel] =
            ui.horizontal(|ui| [keep, discard, "Cancel"].map(|name| ui.button(name).clicked())).inner;
        workspace.desk.pending.take_if(|_| keep || discard || cancel);
        match loss {
            Loss::Entity if keep => workspace.tools.tune.review(),
            Loss::Entity if discard => workspace.leave_run(request),
            Loss::Run(_) if keep => workspace.save_replay(),
            Loss::Run(_) if discard => workspace.carry_out(request),
            _ => {}
        }
    });
}
