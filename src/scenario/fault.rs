//! An error that knows which key of a scenario is at fault, so that its line can be found.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::error::Error;
use crate::math::DVec3;

#[derive(Debug)]
pub struct Fault {
    /// Keys and list indices, innermost first.
    pub path: Vec<String>,
    pub error: Error,
}

pub type Checked<T> = Result<T, Box<Fault>>;

impl From<Error> for Box<Fault> {
    fn from(error: Error) -> Self {
        Box::new(Fault { path: Vec::new(), error })
    }
}

impl From<Box<Fault>> for Error {
    fn from(fault: Box<Fault>) -> Self {
        fault.error
    }
}

pub trait At<T> {
    /// Says that any fault lies under `key`.
    fn at(self, key: impl Display) -> Checked<T>;
}

impl<T, E: Into<Box<Fault>>> At<T> for Result<T, E> {
    fn at(self, key: impl Display) -> Checked<T> {
        self.map_err(|fault| {
            let mut fault = fault.into();
            fault.path.push(key.to_string());
            fault
        })
    }
}

/// NaN is in no range.
pub fn within(key: &str, value: f64, range: RangeInclusive<f64>) -> Checked<f64> {
    if range.contains(&value) {
        return Ok(value);
    }
    let shown = if value.abs() < 1e15 { value.to_string() } else { format!("{value:e}") };
    Err(Error::new(format!("`{key}` is {shown}")).help(format!(
        "use a number from {} to {}",
        range.start(),
        range.end()
    )))
    .at(key)
}

pub fn optional(key: &str, value: Option<f64>, range: RangeInclusive<f64>) -> Checked<Option<f64>> {
    value.map(|value| within(key, value, range)).transpose()
}

/// A vector whose components are each within plus or minus `limit`; zero if it is absent.
pub fn vector(key: &str, value: impl Into<Option<[f64; 3]>>, limit: f64) -> Checked<DVec3> {
    let value = value.into().unwrap_or_default();
    value.iter().try_for_each(|component| within(key, *component, -limit..=limit).map(drop))?;
    Ok(value.into())
}

/// Refuses the first of `fields` that is given, because `what` would ignore it.
pub fn refuse(what: impl Display, fields: &[(&str, bool)]) -> Checked<()> {
    match fields.iter().find(|(_, given)| *given) {
        Some((key, _)) => Err(Error::new(format!("`{key}` does nothing for {what}")).help("remove it")).at(key),
        None => Ok(()),
    }
}
