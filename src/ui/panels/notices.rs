//! What the user has to see, drawn above every window and whatever the panels are scrolled to.

use std::collections::VecDeque;

use bevy_egui::egui::{self, Align2, Color32, Context, FontId, Id, LayerId, Order, Rect, Ui};

use crate::ui::Workspace;
use crate::ui::autosave;
use crate::ui::opening::Request;
use crate::ui::session::Message;
use crate::ui::widgets::{BAD, hint, problem};

/// Passing messages, from the top left of the arena.
pub fn messages(context: &Context, arena: Rect, messages: &mut VecDeque<Message>) {
    messages.retain(|message| {
        message.since.elapsed().as_secs_f64()
            < if message.is_error { 14.0 } else { 3.0 + message.text.len() as f64 / 25.0 }
    });
    let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::new("messages")));
    // The first line is left for the count of bodies that are drawn.
    let mut at = arena.min + egui::vec2(14.0, 32.0);
    for message in messages {
        let ink = if message.is_error { BAD } else { Color32::WHITE };
        let text =
            painter.layout(message.text.clone(), FontId::proportional(13.0), ink, arena.width().max(300.0) * 0.8);
        let place = Rect::from_min_size(at, text.size());
        painter.rect_filled(place.expand2([5.0, 2.0].into()), 4.0, Color32::from_gray(10));
        painter.galley(at, text, ink);
        at.y += place.height() + 8.0;
    }
}

/// What stays until it is dealt with, along the bottom of the arena.
pub fn banners(workspace: &mut Workspace, context: &Context) {
    if workspace.desk.dialog.is_some() || workspace.desk.pending.is_some() {
        return;
    }
    let arena = workspace.viewport;
    let mut bottom = arena.center_bottom() - egui::vec2(0.0, 34.0);
    let mut banner = |name: &str, contents: &mut dyn FnMut(&mut Ui)| {
        let area =
            egui::Area::new(Id::new(name)).order(Order::Foreground).pivot(Align2::CENTER_BOTTOM).fixed_pos(bottom);
        let shown = area.show(context, |ui| {
            egui::Frame::window(ui.style()).show(ui, |ui| {
                ui.set_width((arena.width() - 40.0).clamp(240.0, 480.0));
                contents(ui);
            })
        });
        bottom.y -= shown.response.rect.height() + 6.0;
    };
    let Workspace { session, tools, settings, watch, autosave, .. } = workspace;
    if let Some(error) = watch.broken.as_ref().map(|broken| broken.error.clone()) {
        banner("broken file", &mut |ui| {
            problem(ui, &error);
            hint(ui, "Mend the file in your editor. It opens here when you save it.");
            watch.broken.take_if(|_| ui.button("Never mind").clicked());
        });
    }
    if tools.tune.has_notice() {
        banner("entity file", &mut |ui| tools.tune.notice(ui, session, settings));
    }
    if let Some(path) = autosave.recoverable.first().filter(|_| autosave.offers_recovery).cloned() {
        banner("recovery", &mut |ui| {
            ui.label(format!("Your last run was not saved: {}.", autosave::describe(&path)));
            ui.horizontal(|ui| {
                let open = ui.button("Open it").clicked();
                let later = ui.button("Not now").on_hover_text("File > Unsaved runs keeps the last ten.").clicked();
                workspace.autosave.offers_recovery = !(open || later);
                open.then(|| workspace.request(Request::Open(path.clone())));
            });
        });
    }
}
