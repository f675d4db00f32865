//! The workbench's report, and asking for an outcome.

use bevy_egui::egui::{self, DragValue, RichText, Ui};
use egui_plot::{Line, VLine};

use crate::ui::Workspace;
use crate::ui::widgets::{ACCENT, Memo, choice, form, hint, plot, row, section};
use crate::vintage_story::parameter::Parameter;
use crate::workbench::{Figure, Tuning, sweep, tune};

pub struct Wish {
    figure: Figure,
    value: f64,
    parameter: Parameter,
    answer: Option<String>,
    curve: Memo<(u64, String, Figure, Parameter), Vec<[f64; 2]>>,
}

impl Default for Wish {
    fn default() -> Self {
        Self {
            figure: Figure::TerminalVelocity,
            value: -8.0,
            parameter: Parameter::GravityFactor,
            answer: None,
            curve: Memo::default(),
        }
    }
}

pub fn show(workspace: &mut Workspace, ui: &mut Ui) {
    let (session, wish) = (&mut workspace.session, &mut workspace.tools.tune.wish);
    let Some(bench) = &mut workspace.tools.tune.bench else { return };
    let Some(behavior) = bench.subject.entity.behavior else {
        return hint(ui, "With no physics behavior, there is nothing to measure.");
    };
    ui.label(RichText::new("Measured by simulating").color(ACCENT));
    let [saved, tuned] = &bench.reports;
    ui.spacing_mut().interact_size.y = 14.0;
    egui::Grid::new("report").striped(true).min_col_width(30.0).show(ui, |ui| {
        ["", "saved", "tuned", ""].into_iter().for_each(|title| _ = ui.weak(title));
        ui.end_row();
        let mut line = |name: &str, help: &str, values: [Option<f64>; 2], unit: &str| {
            let [before, after] = values.map(|value| {
                value.map_or("–".to_owned(), |value| format!("{:.*}", if value.abs() < 10.0 { 3 } else { 2 }, value))
            });
            ui.label(name).on_hover_text(help);
            ui.label(&before);
            ui.label(if before == after { RichText::new(after) } else { RichText::new(after).color(ACCENT) });
            ui.weak(unit);
            ui.end_row();
        };
        Figure::ALL.into_iter().for_each(|figure| {
            line(figure.name(), figure.method(), [saved.get(figure), tuned.get(figure)], figure.unit())
        });
        for (at, (gait, speed)) in tuned.gaits.iter().enumerate().take(8) {
            let (name, help) =
                (gait.task.chars().take(20).collect::<String>(), format!("Top speed at movespeed {}.", gait.movespeed));
            line(&name, &help, [saved.gaits.get(at).and_then(|gait| gait.1), *speed], "blocks/s");
        }
    });
    ui.spacing_mut().interact_size.y = 18.0;
    tuned.step_failure.iter().for_each(|why| hint(ui, format!("Stepping: {why}.")));

    section(ui, "Ask for an outcome");
    wish.parameter = if wish.parameter.place(behavior).is_some() { wish.parameter } else { Parameter::GravityFactor };
    form(ui, "wish", |ui| {
        row(ui, "Make", "", |ui| {
            choice(ui, "figure", &mut wish.figure, Figure::ALL, |figure| figure.name().to_owned())
        });
        row(ui, "by", "", |ui| {
            choice(ui, "by", &mut wish.parameter, Parameter::of(behavior), |parameter| parameter.key().to_owned())
        });
        row(ui, "equal", "", |ui| {
            ui.add(
                DragValue::new(&mut wish.value)
                    .speed(0.05)
                    .range(-1e6..=1e6)
                    .suffix(format!(" {}", wish.figure.unit())),
            );
            if ui.button("Find it").clicked() {
                wish.answer =
                    session.report(tune(&bench.subject, wish.figure, wish.value, wish.parameter)).map(|tuning| {
                        match tuning {
                            Tuning::Found(value) => {
                                bench.set(session, wish.parameter, value);
                                format!("Set {} to {value}.", wish.parameter.key())
                            }
                            Tuning::Unreachable(range) => {
                                format!("Sorry: {}.", Tuning::why_not(range, wish.figure, wish.parameter))
                            }
                        }
                    });
            }
        });
    });
    wish.answer.iter().for_each(|answer| _ = ui.label(answer));
    // A sweep is forty reports, so it waits until a slider is let go.
    let points = match wish.curve.last().filter(|_| ui.input(|input| input.pointer.any_down())) {
        Some(points) => points.clone(),
        None => wish
            .curve
            .get((bench.revision, bench.subject.entity.code.clone(), wish.figure, wish.parameter), || {
                sweep(&bench.subject, wish.figure, wish.parameter)
            })
            .clone(),
    };
    plot("sweep", 130.0).x_axis_label(wish.parameter.key()).show(ui, |plot| {
        plot.line(Line::new(wish.figure.name(), points).color(ACCENT));
        plot.vline(VLine::new("now", bench.subject.entity.parameters[wish.parameter]).color(egui::Color32::WHITE));
    });
    if !bench.resolved.unsimulated().is_empty() {
        hint(ui, format!("Not simulated: {}.", bench.resolved.unsimulated().join(", ")));
    }
}
