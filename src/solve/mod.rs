//! Ballistics. Every answer is checked by flying it through the sandbox's own tick code.

pub mod aim;
pub mod compare;
pub mod continuous;
pub mod flight;
pub mod land;
mod linear;
mod search;
pub mod shot;
pub mod spread;
pub mod tags;
#[cfg(test)]
mod tests;
pub mod versions;

/// Where `f` changes sign between `a` and `b`, given that it does.
pub fn bisect(mut a: f64, mut b: f64, rounds: u32, mut f: impl FnMut(f64) -> f64) -> f64 {
    let starts_negative = f(a) < 0.0;
    for _ in 0..rounds {
        let middle = (a + b) / 2.0;
        *(if (f(middle) < 0.0) == starts_negative { &mut a } else { &mut b }) = middle;
    }
    (a + b) / 2.0
}

/// Where `f`, which rises and then falls, is greatest between `a` and `b`.
fn summit(mut a: f64, mut b: f64, f: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..40 {
        let (left, right) = (a + (b - a) / 3.0, b - (b - a) / 3.0);
        (a, b) = if f(left) < f(right) { (left, b) } else { (a, right) };
    }
    (a + b) / 2.0
}
