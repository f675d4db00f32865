//! The selected body.

use bevy_egui::egui::{self, RichText, Ui};
use egui_plot::{Line, VLine};

use crate::math::DVec3;
use crate::scenario::Edit;
use crate::ui::Workspace;
use crate::ui::session::Session;
use crate::ui::tools::Tool;
use crate::ui::widgets::{ACCENT, GOOD, colour, form, game_name, hint, parameter_row, plot, row, section};
use crate::view::Colour;
use crate::vintage_story::parameter::Parameter;

fn numbers(ui: &mut Ui, vector: DVec3, places: usize) {
    let [x, y, z] = (vector + 0.0).to_array();
    ui.label(RichText::new(format!("{x:8.places$} {y:8.places$} {z:8.places$}")).monospace().size(11.0))
        .on_hover_text(vector.to_string());
}

pub fn show(workspace: &mut Workspace, ui: &mut Ui) {
    let Workspace { session, tools, .. } = workspace;
    let Some((body, details)) =
        session.selected().and_then(|body| Some((body, session.timeline.sim.details(body.id())?)))
    else {
        return;
    };
    let (id, name, game, is_mob) = (body.id(), body.name(), body.identity.blueprint.game, body.species().is_mob());
    ui.heading(&name);
    hint(ui, format!("{}, {}, tick {}", body.kind(), game_name(&game), body.tick()));
    form(ui, "state", |ui| {
        row(ui, "Position", "The feet, in blocks.", |ui| numbers(ui, body.position(), 3));
        let stored = format!("What the game stores for the next tick, in {}.", game.unit());
        row(ui, "Velocity", &stored, |ui| numbers(ui, body.velocity(), 4));
        let moved = body.pace();
        row(ui, "Moved/s", "Its move in this tick, in blocks per second.", |ui| numbers(ui, moved, 2));
        row(ui, "Speed", "How fast it moved in this tick.", |ui| ui.label(format!("{:.2} blocks/s", moved.length())));
    });
    ui.horizontal_wrapped(|ui| {
        for (flag, on) in &details.flags {
            ui.add(
                egui::Label::new(if *on {
                    RichText::new(*flag).color(GOOD)
                } else {
                    RichText::new(*flag).weak().strikethrough()
                })
                .extend(),
            );
        }
    });
    details.refusal.into_iter().for_each(|why| _ = ui.colored_label(ACCENT, format!("No step: {why}.")));
    ui.horizontal(|ui| {
        ui.toggle_value(&mut session.following, "Follow").on_hover_text("G");
        ui.button("Shove").on_hover_text("A plain hit, away from the camera (K)").clicked().then(|| session.shove());
        if is_mob && ui.button("Take over").on_hover_text("Play it with the keyboard.").clicked() {
            tools.shown = Tool::Play;
            tools.play.take_over(session);
        }
        ui.button("Remove").on_hover_text("Delete").clicked().then(|| session.edit(Edit::Remove { body: name }));
    });
    if !details.changes.is_empty() {
        section(ui, "Added in this tick");
        ui.spacing_mut().interact_size.y = 13.0;
        form(ui, "changes", |ui| {
            for (part, change) in details.changes {
                row(ui, part, game.unit(), |ui| match change {
                    Some(change) => numbers(ui, change, 4),
                    None => _ = ui.weak("did not run"),
                });
            }
        });
        ui.spacing_mut().interact_size.y = 18.0;
    }
    plots(session, ui, id);
    let Some((entity, behavior)) = details.entity.and_then(|entity| Some((entity.clone(), entity.behavior?))) else {
        return;
    };
    section(ui, &format!("Parameters of every {}", entity.code));
    form(ui, "parameters", |ui| {
        let wiki = matches!(game, crate::scenario::Game::VintageStory(rules) if rules.reads_air_drag_factor);
        for parameter in Parameter::of(behavior).take(7) {
            let parameter =
                if wiki && parameter == Parameter::AirDragFallingFactor { Parameter::AirDragFactor } else { parameter };
            let (slider, moved) = parameter_row(ui, parameter, entity.parameters[parameter]);
            if slider.drag_started() || (moved.is_some() && !slider.dragged()) {
                session.timeline.begin_gesture();
            }
            match (moved, tools.tune.bench.as_mut().filter(|bench| bench.subject.entity.code == entity.code && !wiki)) {
                (Some(value), Some(bench)) => bench.set(session, parameter, value),
                (Some(value), None) => session.edit_more(Edit::Tune { code: entity.code.clone(), parameter, value }),
                (None, _) => {}
            }
        }
    });
}

/// Height and speed round the cursor. A click on either moves the cursor.
fn plots(session: &mut Session, ui: &mut Ui, id: crate::body::BodyId) {
    let Some(track) = session.timeline.history.tracks.get(&id) else { return };
    let (now, mut clicked) = (session.timeline.step(), None);
    let near = || track.samples.iter().filter(|sample| sample.step + 480 >= now && sample.step <= now + 240);
    for (name, is_height, ink) in
        [("Height, blocks", true, Colour::GOLD), ("Speed, blocks moved per second", false, Colour::CYAN)]
    {
        let points: Vec<[f64; 2]> = near()
            .map(|sample| {
                [f64::from(sample.step) / 60.0, if is_height { sample.position.y } else { sample.speed.into() }]
            })
            .collect();
        ui.colored_label(colour(ink), name);
        let first = points.first().map_or(0.0, |point| point[1]);
        let shown = plot(name, if is_height { 56.0 } else { 70.0 })
            .show_axes([!is_height, true])
            .include_y(first + 1.0)
            .include_y(if is_height { first } else { 0.0 })
            .show(ui, |plot| {
                plot.line(Line::new(name, points).color(colour(ink)));
                plot.vline(VLine::new("now", f64::from(now) / 60.0).color(egui::Color32::WHITE));
                plot.pointer_coordinate()
            });
        clicked = clicked.or(shown.inner.filter(|_| shown.response.clicked()));
    }
    if let Some(point) = clicked {
        session.playing = false;
        session.seek((point.x * 60.0).round().max(0.0) as u32);
    }
}
