//! The selected mob's keys as a table, and the path that they give.

use bevy_egui::egui::{self, DragValue, RichText, Ui};

use crate::body::Controls;
use crate::math::sign;
use crate::scenario::{Control, Edit, TimedEdit};
use crate::timeline::Sample;
use crate::timeline::margin::{Margin, margin};
use crate::ui::session::Session;
use crate::ui::widgets::{ACCENT, BAD, GOOD, hint};
use crate::view::{Colour, Sketch};

/// Steps past the cursor that a paused path shows.
const LOOK_AHEAD: u32 = 150;

/// The selection's samples round the cursor, and the cursor's place among them.
fn samples(session: &Session) -> Option<(Vec<Sample>, usize)> {
    let (track, now) = (
        session.timeline.history.tracks.get(&session.selected().filter(|body| body.species().is_mob())?.id())?,
        session.timeline.step(),
    );
    let near: Vec<Sample> = track
        .samples
        .iter()
        .filter(|sample| sample.step + 300 >= now && sample.step <= now + LOOK_AHEAD)
        .copied()
        .collect();
    let at = near.partition_point(|sample| sample.step <= now).checked_sub(1)?;
    Some((near, at))
}

/// The jump that the cursor is in, or else the next, or else the last.
fn landing(session: &Session, samples: &[Sample], at: usize) -> Option<Margin> {
    let (arena, hitbox) = (session.timeline.sim.arena(), session.selected()?.state.hitbox);
    let next = samples[at..].iter().position(|sample| !sample.on_ground && sample.step > 9).map(|later| at + later);
    next.and_then(|next| margin(arena, hitbox, samples, next)).or_else(|| margin(arena, hitbox, samples, at))
}

fn describe(margin: &Margin) -> String {
    format!("{} by {:.4} blocks", if margin.blocks > 0.0 { "Made" } else { "Missed" }, margin.blocks.abs())
}

/// Gives the tick that ends at `step` other keys. Every other known tick keeps its own.
pub fn set_row(session: &mut Session, step: u32, controls: Controls) {
    let Some((name, track)) =
        session.selected().and_then(|body| Some((body.name(), session.timeline.history.tracks.get(&body.id())?)))
    else {
        return;
    };
    let pairs = track.samples.iter().zip(track.samples.iter().skip(1)).filter(|(_, row)| row.step >= step);
    let mut rows: Vec<(u32, Controls)> =
        pairs.map(|(before, row)| (before.step, if row.step == step { controls } else { row.controls })).collect();
    let (Some(first), Some(last)) = (rows.first().map(|row| row.0), track.samples.back().map(|row| row.step)) else {
        return;
    };
    rows.dedup_by_key(|row| row.1);
    let steer = |(step, controls): (u32, Controls)| TimedEdit {
        step,
        edit: Edit::Steer { body: name.clone(), controls: Box::new(Control::holding(&controls)) },
    };
    let replaced = |timed: &TimedEdit| {
        (first..last).contains(&timed.step) && matches!(&timed.edit, Edit::Steer { body, .. } if *body == name)
    };
    session.timeline.rewrite(rows.into_iter().map(steer).collect(), replaced);
    session.timeline.catch_up(std::time::Duration::MAX);
    session.select_named(&name);
}

pub fn table(ui: &mut Ui, session: &mut Session) {
    if !session.playing && session.timeline.sim.population() <= 2000 {
        session.timeline.look_ahead(LOOK_AHEAD);
    }
    let (Some((samples, at)), Some(identity)) =
        (samples(session), session.selected().map(|body| body.identity.clone()))
    else {
        return;
    };
    match landing(session, &samples, at) {
        Some(margin) => {
            _ = ui
                .colored_label(if margin.blocks > 0.0 { GOOD } else { BAD }, format!("Landing: {}", describe(&margin)))
        }
        None => hint(ui, "Pause, then click a key to change that tick."),
    }
    let (mut changed, mut sought) = (None, None);
    ui.spacing_mut().button_padding = [3.0, 0.0].into();
    egui::Grid::new("keys").striped(true).spacing([2.0, 1.0]).min_col_width(12.0).show(ui, |ui| {
        for (row, sample) in samples.iter().enumerate().skip(at.saturating_sub(8).max(1)).take(22) {
            let (mut keys, tick) =
                (sample.controls, RichText::new(format!("{:4}", identity.age(sample.step))).monospace());
            sought = sought.or(ui
                .link(if row == at { tick.color(ACCENT) } else { tick })
                .on_hover_text("Go to this tick")
                .clicked()
                .then_some(sample.step));
            let mut key = |name: &str, on: bool| {
                ui.add(egui::Button::selectable(on, if on { RichText::new(name) } else { RichText::new(name).weak() }))
                    .clicked()
            };
            for (axis, names) in [(&mut keys.forward, ["W", "S"]), (&mut keys.strafe, ["A", "D"])] {
                for (name, way) in names.into_iter().zip([1.0, -1.0]) {
                    *axis = if !key(name, sign(*axis) == way) {
                        *axis
                    } else if sign(*axis) == way {
                        0.0
                    } else {
                        way
                    };
                }
            }
            [("jump", &mut keys.jump), ("run", &mut keys.sprint), ("sneak", &mut keys.sneak)]
                .into_iter()
                .for_each(|(name, on)| *on ^= key(name, *on));
            let yaw = ui.add(
                DragValue::new(&mut keys.yaw)
                    .range(-1e6..=1e6)
                    .speed(0.2)
                    .suffix("°")
                    .custom_formatter(|yaw, _| format!("{yaw:.1}")),
            );
            ui.end_row();
            changed = changed.or((keys != sample.controls).then_some((sample.step, keys, yaw.dragged())));
        }
    });
    if let Some((step, keys, dragging)) = changed {
        session.playing = false;
        (!dragging).then(|| session.timeline.begin_gesture());
        set_row(session, step, keys);
    }
    if let Some(step) = sought {
        session.playing = false;
        session.seek(step);
    }
}

/// A box for each tick, and the landing's margin.
pub fn draw(session: &Session, sketch: &mut Sketch) {
    let (Some((samples, at)), Some(body)) = (samples(session), session.selected()) else { return };
    sketch.path(samples.iter().map(|sample| sample.position), 3.0, Colour::GOLD);
    for pair in samples
        .windows(2)
        .skip(at.saturating_sub(40))
        .filter(|pair| !session.playing && pair[0].position.distance(pair[1].position) > 0.02)
    {
        let ink = if pair[1].on_ground { Colour::GREEN } else { Colour::CYAN };
        sketch.outline(body.state.hitbox.at(pair[1].position), ink.faded(0.22));
    }
    landing(session, &samples, at).into_iter().for_each(|margin| {
        sketch.label(margin.position, describe(&margin), if margin.blocks > 0.0 { Colour::GREEN } else { Colour::RED })
    });
}
