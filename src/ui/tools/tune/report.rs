//! The workbench's report, and asking for an outcome.

use bevy_egui::egui::{self, DragValue, RichText, Ui};
use egui_plot::{Line, VLine};

use super::Tune;
use crate::ui::bench::Bench;
use crate::ui::session::Session;
use crate::ui::widgets::{ACCENT, Memo, choice, form, hint, plot, row, section};
use crate::vintage_story::entity_type::Behavior;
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

impl Tune {
    pub fn report(&mut self, ui: &mut Ui, session: &mut Session) {
        let Some(bench) = &mut self.bench else { return };
        let Some(behavior) = bench.subject.entity.behavior else {
            return hint(ui, "With no physics behavior, there is nothing to measure.");
        };
        ui.label(RichText::new("Measured by simulating").color(ACCENT));
        let [before, after] = &bench.reports;
        let figures = Figure::ALL.map(|figure| Row {
            name: figure.name().to_owned(),
            help: figure.method().to_owned(),
            values: [before.get(figure), after.get(figure)],
            unit: figure.unit(),
        });
        table(ui, "figures", bench.titles(), figures);
        after.step_failure.iter().for_each(|why| hint(ui, format!("Stepping: {why}.")));
        if !bench.resolved.unsimulated().is_empty() {
            hint(ui, format!("Not simulated: {}.", bench.resolved.unsimulated().join(", ")));
        }
        ask(ui, session, bench, &mut self.wish, behavior);
        gaits(ui, bench);
    }
}

struct Row {
    name: String,
    help: String,
    values: [Option<f64>; 2],
    unit: &'static str,
}

fn table(ui: &mut Ui, id: &str, titles: [&str; 2], rows: impl IntoIterator<Item = Row>) {
    let height = std::mem::replace(&mut ui.spacing_mut().interact_size.y, 14.0);
    egui::Grid::new(id).striped(true).min_col_width(30.0).show(ui, |ui| {
        [""].into_iter().chain(titles).for_each(|title| _ = ui.weak(title));
        ui.end_row();
        for Row { name, help, values, unit } in rows {
            let [before, after] = values.map(|value| {
                value.map_or("–".to_owned(), |value| format!("{:.*}", if value.abs() < 10.0 { 3 } else { 2 }, value))
            });
            ui.label(name).on_hover_text(help);
            ui.label(&before);
            ui.label(if before == after { RichText::new(after) } else { RichText::new(after).color(ACCENT) });
            (!unit.is_empty()).then(|| ui.weak(unit));
            ui.end_row();
        }
    });
    ui.spacing_mut().interact_size.y = height;
}

fn gaits(ui: &mut Ui, bench: &Bench) {
    let [before, after] = bench.reports.each_ref().map(|report| &report.gaits);
    if after.is_empty() {
        return;
    }
    section(ui, "Top speed at each gait, in blocks/s");
    let distinct = after.iter().enumerate().filter(|(at, gait)| !after[..*at].contains(gait));
    let rows = distinct.map(|(at, (gait, speed))| Row {
        name: format!("{:.22}, {}", gait.task, gait.movespeed),
        help: format!("The task {} at movespeed {}.", gait.task, gait.movespeed),
        values: [before.get(at).and_then(|gait| gait.1), *speed],
        unit: "",
    });
    table(ui, "gaits", bench.titles(), rows);
}

fn ask(ui: &mut Ui, session: &mut Session, bench: &mut Bench, wish: &mut Wish, behavior: Behavior) {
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
}
