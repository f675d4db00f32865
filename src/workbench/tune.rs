//! Asking for an outcome.

use super::{Figure, Report, Subject};
use crate::error::Result;
use crate::math::rounded;
use crate::mods::place_for;
use crate::sim::map_in_parallel;
use crate::solve::bisect;
use crate::vintage_story::parameter::Parameter;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tuning {
    Found(f64),
    /// With the least and greatest figure that the parameter gives, if it gives any.
    Unreachable(Option<[f64; 2]>),
}

fn figure_at(subject: &Subject, figure: Figure, parameter: Parameter, value: f64) -> Option<f64> {
    let mut subject = subject.clone();
    subject.entity.set(parameter, value);
    Report::measure(&subject, &[figure], &[]).ok()?.get(figure)
}

fn figures_at(subject: &Subject, figure: Figure, parameter: Parameter, values: &[f64]) -> Vec<(f64, Option<f64>)> {
    map_in_parallel(values, 1, |value| (value[0], figure_at(subject, figure, parameter, value[0])))
}

fn usual_values(parameter: Parameter, count: u32) -> impl Iterator<Item = f64> {
    let (low, high) = parameter.row().usual.clone().into_inner();
    (0..=count).map(move |step| low + (high - low) * f64::from(step) / f64::from(count))
}

/// A figure over a parameter's usual range.
pub fn sweep(subject: &Subject, figure: Figure, parameter: Parameter) -> Vec<[f64; 2]> {
    let values: Vec<f64> = usual_values(parameter, 40).collect();
    figures_at(subject, figure, parameter, &values)
        .into_iter()
        .filter_map(|(value, result)| Some([value, result?]))
        .collect()
}

/// The shortest value near the present one that gives `wanted`.
pub fn tune(subject: &Subject, figure: Figure, wanted: f64, parameter: Parameter) -> Result<Tuning> {
    place_for(parameter, subject.entity.behavior)?;
    // "Fall at 8" means down.
    let wanted = if figure == Figure::TerminalVelocity { -wanted.abs() } else { wanted };
    let (row, present) = (parameter.row(), subject.entity.parameters[parameter]);
    let (top, most) = (*row.usual.end(), *row.allowed.end());
    let beyond = [1e-4, 1e-3, 0.01, 0.02, 1.5, 2.0, 3.0, 5.0, 10.0, 100.0].map(|times| (top * times).min(most));
    let mut values: Vec<f64> = usual_values(parameter, 16).chain(beyond).chain([present]).collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    let samples: Vec<(f64, f64)> = figures_at(subject, figure, parameter, &values)
        .into_iter()
        .filter_map(|(value, result)| Some((value, result?)))
        .collect();

    let error = |value| figure_at(subject, figure, parameter, value).map_or(f64::MAX, |result| result - wanted);
    let mut brackets: Vec<_> = samples
        .windows(2)
        .filter(|pair| (pair[0].1 < wanted) != (pair[1].1 < wanted))
        .map(|pair| (pair[0].0, pair[1].0))
        .collect();
    brackets
        .extend(samples.iter().filter(|sample| (sample.1 - wanted).abs() < 1e-9).map(|sample| (sample.0, sample.0)));
    brackets.sort_by(|a, b| ((a.0 + a.1) / 2.0 - present).abs().total_cmp(&((b.0 + b.1) / 2.0 - present).abs()));
    for (low, high) in brackets.into_iter().take(3) {
        let exact = bisect(low, high, if low == high { 0 } else { 22 }, error);
        let near = |slack: f64| {
            (0..=7)
                .map(|places| rounded(exact, places))
                .find(|value| parameter.check(*value).is_ok() && error(*value).abs() <= slack)
        };
        // A figure that moves in whole ticks may only come close.
        if let Some(value) = near(1e-4 * wanted.abs().clamp(0.1, 4.0)).or_else(|| near(5e-3 * wanted.abs())) {
            return Ok(Tuning::Found(value));
        }
    }
    let results = samples.iter().map(|sample| sample.1);
    Ok(Tuning::Unreachable(results.clone().reduce(f64::min).zip(results.reduce(f64::max)).map(<[f64; 2]>::from)))
}

impl Tuning {
    pub fn why_not(range: Option<[f64; 2]>, figure: Figure, parameter: Parameter) -> String {
        let (figure, unit, key) = (figure.key(), figure.unit(), parameter.key());
        match range.map(|range| range.map(|end| rounded(end, 3))) {
            None => format!("this entity has no {figure} at any {key}"),
            Some([low, high]) if low == high => format!("{key} does not change {figure}, which stays at {low} {unit}"),
            Some([low, high]) => format!("no {key} gives that; it gives {figure} from {low} to {high} {unit}"),
        }
    }
}
