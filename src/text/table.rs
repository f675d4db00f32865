//! Rows of numbers, as spreadsheets and people write them.

use smallvec::SmallVec;

use crate::arena::MAX_COORDINATE;
use crate::error::{Error, Result};
use crate::math::DVec3;

pub type Fields<'a> = SmallVec<[&'a str; 8]>;

/// Splits at tabs, else semicolons, else commas, else spaces. Empty fields at the end are dropped.
#[inline]
pub fn fields(line: &str) -> Fields<'_> {
    let line = line.trim_end();
    let mut fields: Fields = match [b'\t', b';', b','].into_iter().find(|mark| line.as_bytes().contains(mark)) {
        Some(mark) => {
            let mut quoted = false;
            let is_end = |letter| {
                quoted ^= letter == '"';
                letter == char::from(mark) && !quoted
            };
            line.split(is_end).map(|field| field.trim().trim_matches('"').trim()).collect()
        }
        None => line.split_whitespace().collect(),
    };
    while fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}

#[inline]
pub fn number(field: &str) -> Result<f64> {
    let written = || field.replace('−', "-").replacen(',', ".", 1).parse().ok();
    let error = match field.parse::<f64>().ok().or_else(written) {
        Some(number) if number.abs() <= MAX_COORDINATE => return Ok(number),
        Some(_) => Error::new(format!("`{field}` is not a finite number within 30,000,000")),
        None => Error::new(format!("`{}` is not a number", field.chars().take(40).collect::<String>())),
    };
    Err(error.help("write numbers plainly, such as -12.5"))
}

/// `X,Y,Z`, or the same with spaces.
pub fn read_point(text: &str) -> Result<DVec3> {
    match fields(text.trim().trim_matches(['[', ']', '(', ')']))[..] {
        [x, y, z] => Ok(DVec3::new(number(x)?, number(y)?, number(z)?)),
        _ => Err(Error::new(format!("`{text}` is not three numbers")).help("write X,Y,Z, such as 0,64,-12.5")),
    }
}

/// Which fields of a row are which.
#[derive(Clone, Copy, Debug)]
pub struct Columns {
    pub tick: Option<usize>,
    pub position: [usize; 3],
    pub velocity: Option<[usize; 3]>,
    /// The most fields that a row may have. One more is likely a decimal comma that has split a number.
    width: usize,
}

impl Columns {
    pub fn is_blank(line: &str) -> bool {
        let line = line.trim_start_matches([' ', '\t', ',', ';', '"']).trim();
        // A spreadsheet's `#N/A` is no comment. A chat's code fence is one, if no row shares its line.
        let is_fence = line.strip_prefix("```").is_some_and(|language| language.chars().all(char::is_alphabetic));
        line.is_empty() || line == "#" || line.starts_with("# ") || is_fence
    }

    /// The columns that `line` names, if it is a header.
    pub fn of_header(line: &str) -> Result<Option<Self>> {
        let names: Vec<String> =
            fields(line).iter().map(|name| name.to_lowercase().replace([' ', '_', '.'], "")).collect();
        let find = |prefixes: &[&str], axis: &str| {
            names.iter().position(|name| {
                name.split('(')
                    .next()
                    .and_then(|name| name.strip_suffix(axis))
                    .is_some_and(|prefix| prefixes.contains(&prefix))
            })
        };
        let triple = |prefixes: &[&str]| Some([find(prefixes, "x")?, find(prefixes, "y")?, find(prefixes, "z")?]);
        let tick = names.iter().position(|name| matches!(name.as_str(), "tick" | "ticks" | "t"));
        const POSITION: [&str; 4] = ["", "pos", "position", "target"];
        match (
            triple(&POSITION),
            ["x", "y", "z"].into_iter().filter(|axis| find(&POSITION, axis).is_none()).collect::<Vec<_>>(),
        ) {
            (Some(position), _) => {
                let unnamed = line.chars().rev().take_while(|letter| ",;\t\" ".contains(*letter));
                let width = names.len() + unnamed.filter(|letter| ",;\t".contains(*letter)).count();
                Ok(Some(Self { tick, position, velocity: triple(&["v", "vel", "mot", "motion"]), width }))
            }
            (None, missing) if missing.len() < 3 => {
                Err(Error::new(format!("the header has no column {}", missing.join(" or ")))
                    .help("it needs x, y and z"))
            }
            (None, _) => Ok(None),
        }
    }

    /// Whether `line` is a title or a header of some kind, and not a row with a slip in it.
    pub fn is_prose(line: &str) -> bool {
        let fields =
            if line.contains([',', ';', '\t']) { fields(line) } else { line.split_whitespace().take(1).collect() };
        fields
            .iter()
            .all(|field| !field.starts_with(|letter: char| letter.is_ascii_digit() || "-−+.#".contains(letter)))
    }

    /// Whether `line` has three numbers among its words, and so is meant as a row whatever it starts with.
    pub fn holds_point(line: &str) -> bool {
        let words = line.split(|letter: char| letter.is_whitespace() || ",;=\"'()[]{}".contains(letter));
        // `x:10` is a number, and the time `10:30` is not.
        let numbers = words.map(|word| word.trim_start_matches(char::is_alphabetic).strip_prefix(':').unwrap_or(word));
        numbers.filter(|word| number(word).is_ok()).count() >= 3
    }

    /// The columns of a file with no header: `x,y,z`, with `tick` before them and `vx,vy,vz` after if there are more.
    pub fn of_count(count: usize) -> Self {
        let count = if matches!(count, 4 | 6 | 7) { count } else { 3 };
        let first = count % 3;
        let velocity = (count > 4).then_some([first + 3, first + 4, first + 5]);
        Self { tick: (first == 1).then_some(0), position: [first, first + 1, first + 2], velocity, width: count }
    }

    #[inline]
    pub fn pick<'a>(&self, fields: &Fields<'a>, columns: [usize; 3]) -> Result<[&'a str; 3]> {
        match columns.map(|column| fields.get(column)) {
            [Some(x), Some(y), Some(z)] if fields.len() <= self.width => Ok([x, y, z]),
            _ => Err(Error::new(format!("this row has {} fields", fields.len()))
                .help("give each row x,y,z, or name every column in a header")),
        }
    }

    #[inline]
    pub fn point(&self, line: &str) -> Result<DVec3> {
        let [x, y, z] = self.pick(&fields(line), self.position)?;
        Ok(DVec3::new(number(x)?, number(y)?, number(z)?))
    }
}
