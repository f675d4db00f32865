//! Play, step and speed, and the timeline with its marks.

use bevy_egui::egui::{self, Color32, Rect, RichText, Sense, Ui, pos2, vec2};

use crate::scenario::Edit;
use crate::sim::Happening;
use crate::ui::Workspace;
use crate::ui::session::Session;
use crate::ui::widgets::{ACCENT, BAD, GOOD, colour};
use crate::view::Colour;

pub fn show(workspace: &mut Workspace, ui: &mut Ui) {
    let session = &mut workspace.session;
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        ui.button("⏮").on_hover_text("Back to the start (R)").clicked().then(|| session.seek(0));
        session.playing ^= ui
            .add(egui::Button::new(if session.playing { "⏸ Pause" } else { "▶ Play" }).min_size(vec2(70.0, 0.0)))
            .on_hover_text("Space")
            .clicked();
        for (game, period, keys) in [("Minecraft", 3, [",", "."]), ("Vintage Story", 2, ["[", "]"])] {
            ui.separator();
            ui.button("⏴")
                .on_hover_text(format!("A {game} tick back ({})", keys[0]))
                .clicked()
                .then(|| session.step_tick(period, false));
            ui.button("⏵")
                .on_hover_text(format!("A {game} tick forward ({})", keys[1]))
                .clicked()
                .then(|| session.step_tick(period, true));
            ui.label(format!("{game} tick")).on_hover_text(format!("{} ticks a second", 60 / period));
            ui.monospace(format!("{:<5}", session.timeline.step() / period));
        }
        ui.separator();
        ui.add(egui::Slider::new(&mut session.speed, 0.1..=8.0).logarithmic(true).max_decimals(2).suffix("×"))
            .on_hover_text("Speed (+ and -)");
        if session.playing && session.reached < session.speed * 0.75 {
            ui.label(RichText::new(format!("reaching {:.1}×", session.reached)).color(ACCENT));
        }
        ui.separator();
        ui.label("Loop");
        ui.button("from here").on_hover_text("I").clicked().then(|| session.set_loop_end(false));
        ui.button("to here").on_hover_text("O").clicked().then(|| session.set_loop_end(true));
        if ui.add_enabled(session.looping.is_some(), egui::Button::new("off")).on_hover_text("L").clicked() {
            session.looping = None;
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            ui.monospace(format!("{:.2} s", f64::from(session.timeline.step()) / 60.0))
        });
    });
    bar(session, ui);
    ui.add_space(2.0);
}

fn bar(session: &mut Session, ui: &mut Ui) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::CLICK | Sense::DRAG);
    let (timeline, painter) = (&session.timeline, ui.painter_at(rect));
    let length = timeline.end().max(timeline.scenario.steps()).max(session.looping.map_or(60, |[_, end]| end));
    let x = |step: u32| rect.left() + rect.width() * step as f32 / length as f32;
    let span = |from, to| Rect::from_x_y_ranges(x(from)..=x(to), rect.y_range());
    painter.rect_filled(rect, 3.0, ui.visuals().extreme_bg_color);
    painter.rect_filled(span(0, timeline.end()), 3.0, Color32::from_rgb(42, 50, 66));
    session.looping.into_iter().for_each(|[from, to]| {
        _ = painter.rect_filled(span(from, to), 0.0, Color32::from_rgba_unmultiplied(60, 130, 220, 60))
    });

    let edits = timeline.entries().iter().filter_map(|entry| match entry.timed.edit {
        Edit::Spawn(_) => Some((entry.timed.step, 0, ACCENT)),
        Edit::Tune { .. } | Edit::Reload { .. } | Edit::Wind { .. } => {
            Some((entry.timed.step, 0, colour(Colour::VIOLET)))
        }
        Edit::Fill(_) => Some((entry.timed.step, 0, GOOD)),
        _ => None,
    });
    let impacts = timeline.history.marks.iter().map(|mark| {
        (mark.step, 1, if matches!(mark.what, Happening::HitBlock(_)) { Color32::from_gray(170) } else { BAD })
    });
    let mut last = None;
    for (step, lane, ink) in edits
        .chain(impacts)
        .filter(|&(step, lane, _)| last.replace((x(step) as i32, lane)) != Some((x(step) as i32, lane)))
    {
        painter.rect_filled(
            Rect::from_min_size(pos2(x(step) - 1.0, rect.top() + 2.0 + 9.0 * lane as f32), vec2(2.0, 7.0)),
            0.0,
            ink,
        );
    }
    painter.vline(
        x(timeline.cursor()).clamp(rect.left() + 1.0, rect.right() - 1.0),
        rect.y_range(),
        (2.0, Color32::WHITE),
    );

    let wanted = response
        .interact_pointer_pos()
        .map(|at| (((at.x - rect.left()) / rect.width()).clamp(0.0, 1.0) * length as f32).round() as u32);
    response.on_hover_text("Drag to rewind. Above: shots and spawns (gold), parameters (violet), blocks (green). Below: impacts (grey), damage (red).");
    if let Some(step) = wanted {
        session.playing = false;
        session.seek(step);
    }
}
