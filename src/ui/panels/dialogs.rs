//! The windows that float over the rest.

use bevy_egui::egui::{self, Align2, Context, Modal, Window};
use egui_file_dialog::DialogState;

use crate::ui::Workspace;
use crate::ui::opening::Request;
use crate::ui::shortcuts::SHEET;
use crate::ui::widgets::{ACCENT, form};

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
    offer_recovery(workspace, context);
    ask_about_unsaved(workspace, context);
}

fn offer_recovery(workspace: &mut Workspace, context: &Context) {
    let Some(path) = workspace.desk.recoverable.first().filter(|_| workspace.desk.offers_recovery).cloned() else {
        return;
    };
    Window::new("recovery").title_bar(false).resizable(false).anchor(Align2::CENTER_TOP, [0.0, 36.0]).show(
        context,
        |ui| {
            ui.horizontal(|ui| {
                ui.label("Your last run was not saved.");
                let open = ui.button("Open it").clicked();
                workspace.desk.offers_recovery =
                    !(open | ui.button("Not now").on_hover_text("File > Unsaved runs keeps the last ten.").clicked());
                open.then(|| workspace.request(Request::Open(path)));
            });
        },
    );
}

fn ask_about_unsaved(workspace: &mut Workspace, context: &Context) {
    let Some(request) = workspace.desk.pending.clone() else { return };
    Modal::new(egui::Id::new("unsaved")).show(context, |ui| {
        ui.label("The entity file has changes that are not saved.");
        ui.horizontal(|ui| {
            let [review, discard, cancel] =
                ["Review and save…", "Discard them", "Cancel"].map(|name| ui.button(name).clicked());
            workspace.desk.pending.take_if(|_| review || discard || cancel);
            review.then(|| workspace.tools.tune.review());
            discard.then(|| workspace.carry_out(request));
        });
    });
}
