//! Rows as text. In the formats for programs, every number reads back exactly.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, Write};

use super::Notes;
use crate::math::DVec3;
use crate::scenario::Scenario;
use crate::sim::{Identity, State};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For people.
    #[default]
    Table,
    Json,
    /// One JSON object per line.
    Jsonl,
    Csv,
}

#[inline]
pub fn push_number(text: &mut String, number: f64) {
    text.push_str(zmij::Buffer::new().format(number));
}

/// A CSV field that a spreadsheet shows as text, and never runs as a formula.
pub fn csv_text(text: &str) -> Cow<'_, str> {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    match guard.is_empty() && !text.contains([',', ';', '"', '\n', '\r', '\t']) {
        true => text.into(),
        false => format!("\"{guard}{}\"", text.replace('"', "\"\"")).into(),
    }
}

fn push_vector(text: &mut String, vector: DVec3) {
    push_number(text, vector.x);
    text.push(',');
    push_number(text, vector.y);
    text.push(',');
    push_number(text, vector.z);
}

fn push_json_text(text: &mut String, value: &str) {
    if value.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
        text.extend(["\"", value, "\""]);
    } else {
        *text += &serde_json::Value::from(value).to_string();
    }
}

pub struct Rows {
    format: Format,
    text: String,
    name: String,
    name_width: usize,
    any: bool,
}

impl Rows {
    pub fn new(format: Format, scenario: &Scenario) -> Self {
        let width = |name: &str, count: Option<u32>| {
            name.chars().count() + count.map_or(0, |count| 1 + count.to_string().len())
        };
        let name_width =
            scenario.blueprints.iter().map(|blueprint| width(&blueprint.name, blueprint.count)).fold(8, usize::max);
        let text = match format {
            Format::Table => {
                let [x, y, z, vx, vy, vz] = ["x", "y", "z", "vx", "vy", "vz"];
                format!("{:name_width$} {:>6} {x:>12} {y:>12} {z:>12} {vx:>11} {vy:>11} {vz:>11}\n", "name", "tick")
            }
            Format::Csv => "name,tick,x,y,z,vx,vy,vz,on_ground,hit_x,hit_y,hit_z,hit,damage,fall_damage\n".into(),
            Format::Json => "[".into(),
            Format::Jsonl => String::new(),
        };
        Self { format, text, name: String::new(), name_width, any: false }
    }

    pub fn push(&mut self, identity: &Identity, state: &State, notes: &Notes) {
        self.name.clear();
        self.name += &identity.blueprint.name;
        if identity.blueprint.count.is_some() {
            self.name.extend(["#", itoa::Buffer::new().format(identity.index)]);
        }
        if self.format == Format::Json {
            self.text += if self.any { ",\n" } else { "\n" };
        }
        match self.format {
            Format::Table => self.push_table(state, notes),
            Format::Csv => self.push_csv(state, notes),
            Format::Json | Format::Jsonl => self.push_json(state, notes),
        }
        if self.format != Format::Json {
            self.text.push('\n');
        }
        self.any = true;
    }

    fn push_json(&mut self, state: &State, notes: &Notes) {
        let text = &mut self.text;
        *text += "{\"name\":";
        push_json_text(text, &self.name);
        text.extend([",\"tick\":", itoa::Buffer::new().format(state.tick), ",\"position\":["]);
        push_vector(text, state.position);
        *text += "],\"velocity\":[";
        push_vector(text, state.velocity);
        *text += if state.on_ground { "],\"on_ground\":true" } else { "],\"on_ground\":false" };
        let extras = [
            (",\"fall_distance\":", state.fall_distance),
            (",\"fall_damage\":", notes.fall_damage),
            (",\"damage\":", notes.damage),
            (",\"explosion\":", notes.explosion.map(|power| crate::math::rounded(power.into(), 3))),
        ];
        for (key, number) in extras.into_iter().filter_map(|(key, number)| Some((key, number?))) {
            *text += key;
            push_number(text, number);
        }
        if let Some(hit) = &notes.hit {
            *text += ",\"hit\":{\"position\":[";
            push_vector(text, hit.position);
            text.push(']');
            if let Some(block) = &hit.block {
                *text += ",\"block\":";
                push_json_text(text, block);
            }
            if let Some((victim, damage)) = &hit.body {
                *text += ",\"body\":";
                push_json_text(text, victim);
                *text += ",\"damage\":";
                push_number(text, *damage);
            }
            text.push('}');
        }
        text.push('}');
    }

    fn push_csv(&mut self, state: &State, notes: &Notes) {
        let text = &mut self.text;
        text.extend([&*csv_text(&self.name), ",", itoa::Buffer::new().format(state.tick), ","]);
        push_vector(text, state.position);
        text.push(',');
        push_vector(text, state.velocity);
        *text += if state.on_ground { ",true," } else { ",false," };
        match &notes.hit {
            Some(hit) => {
                push_vector(text, hit.position);
                text.extend([",", &csv_text(hit.what())]);
            }
            None => *text += ",,,",
        }
        for number in [notes.damage, notes.fall_damage] {
            text.push(',');
            number.into_iter().for_each(|number| push_number(text, number));
        }
    }

    fn push_table(&mut self, state: &State, notes: &Notes) {
        let (text, width) = (&mut self.text, self.name_width);
        // Control characters in a name must not reach the terminal.
        let _ = write!(text, "{:width$} {:>6}", self.name.replace(char::is_control, "\u{fffd}"), state.tick);
        state.position.to_array().into_iter().for_each(|number| push_fixed(text, number, 13, 4));
        state.velocity.to_array().into_iter().for_each(|number| push_fixed(text, number, 12, 6));
        text.extend(state.on_ground.then_some("  on ground").into_iter().chain(state.stuck.then_some("  stuck")));
        if let Some(hit) = &notes.hit {
            let _ = write!(text, "  hit {} at {:.4}", hit.what().escape_debug(), hit.position);
        }
        text.extend(notes.damage.map(|damage| format!("  damage {damage:.1}")));
        text.extend(notes.fall_damage.map(|damage| format!("  fall damage {damage:.1}")));
        text.extend(notes.explosion.map(|_| "  explodes"));
    }

    pub fn close(&mut self) {
        if self.format == Format::Json {
            self.text += "\n]\n";
        }
    }

    /// Writes the rows out once there are at least `least` bytes of them.
    pub fn drain(&mut self, out: &mut dyn Write, least: usize) -> io::Result<()> {
        if self.text.len() >= least {
            out.write_all(self.text.as_bytes())?;
            self.text.clear();
        }
        Ok(())
    }
}

/// As `{:>width$.places$}`, by way of integers, which is several times faster.
fn push_fixed(text: &mut String, number: f64, width: usize, places: u32) {
    let (scale, mut whole, mut part) = (10u64.pow(places), itoa::Buffer::new(), itoa::Buffer::new());
    let scaled = (number.abs() * scale as f64 + 0.5) as u64;
    let (sign, whole, part) = (
        if number < 0.0 && scaled > 0 { "-" } else { "" },
        whole.format(scaled / scale),
        part.format(scale + scaled % scale),
    );
    text.extend([
        &"             "[..width.saturating_sub(sign.len() + whole.len() + part.len()).max(1)],
        sign,
        whole,
        ".",
        &part[1..],
    ]);
}

impl super::Hit {
    fn what(&self) -> &str {
        self.body.as_ref().map(|(victim, _)| victim.as_str()).or(self.block.as_deref()).unwrap_or("block")
    }
}
