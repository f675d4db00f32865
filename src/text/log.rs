//! A projectile's logged positions: CSV, Carpet's `/log projectiles full`, or lines of `/data get entity`.

use super::command::{items, tagged_number, top_level};
use super::table::{Columns, fields};
use crate::error::{Error, Result};
use crate::math::DVec3;

/// Two minutes of flight.
const MAX_TICKS: u32 = 2400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    pub tick: u32,
    pub position: DVec3,
    pub velocity: Option<DVec3>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Log {
    pub entries: Vec<Entry>,
    /// The most decimals that any position has, and any velocity.
    decimals: [i32; 2],
}

impl Log {
    /// How far rounding may have moved a position, and a velocity.
    pub fn rounding(&self) -> [f64; 2] {
        self.decimals.map(|decimals| 0.5 * 10f64.powi(-decimals))
    }

    fn vector(&mut self, words: [&str; 3], which: usize) -> Result<DVec3> {
        for word in words {
            let (digits, exponent) =
                word.trim_end_matches(['d', 'D', 'f', 'F']).split_once(['e', 'E']).unwrap_or((word, "0"));
            let places = digits
                .split_once(['.', ','])
                .map_or(0, |(_, part)| part.bytes().take_while(u8::is_ascii_digit).count().min(30));
            self.decimals[which] =
                self.decimals[which].max((places as i32 - i32::from(exponent.parse::<i8>().unwrap_or(0))).min(30));
        }
        Ok(DVec3::new(tagged_number(words[0])?, tagged_number(words[1])?, tagged_number(words[2])?))
    }

    fn read_line(&mut self, line: &str, columns: &mut Option<Columns>) -> Result<()> {
        let after = |word: &str| {
            line.split_once(word)
                .map(|(_, rest)| rest.split([' ', '\t', ',', '[', ']', ':']).filter(|word| !word.is_empty()))
        };
        let three = |word| after(word).and_then(|mut words| Some([words.next()?, words.next()?, words.next()?]));
        let data = &line[line.find('{').unwrap_or(line.len())..];
        let (tick, position, velocity) = if let (Some(mut tick), Some(position)) = (after("tick:"), three("pos")) {
            (tick.next(), position, three("mot"))
        } else if let Some(position) = top_level(data, "Pos")
            .or(line.rfind('[').map(|at| &line[at..]).filter(|list| list.trim_end().ends_with("d]")))
        {
            (None, items(position)?, top_level(data, "Motion").map(items).transpose()?)
        } else if Columns::is_blank(line) {
            return Ok(());
        } else if Columns::is_prose(line) && (self.entries.is_empty() || columns.is_none()) {
            *columns = Columns::of_header(line)?.or(*columns);
            return Ok(());
        } else {
            let row = fields(line);
            let columns = *columns.get_or_insert(Columns::of_count(row.len()));
            let velocity = columns.velocity.map(|at| columns.pick(&row, at)).transpose()?;
            (columns.tick.and_then(|at| row.get(at).copied()), columns.pick(&row, columns.position)?, velocity)
        };
        let (first, next) =
            (self.entries.first().map(|entry| entry.tick), self.entries.last().map_or(0, |entry| entry.tick + 1));
        let tick = tick.map_or(Ok(next.into()), tagged_number)?;
        if tick.fract() != 0.0 || tick < f64::from(next) {
            return Err(Error::new(format!("tick {tick} does not follow the row before"))
                .help("a log holds one flight, with whole ticks in order"));
        } else if tick > f64::from(first.unwrap_or(tick as u32) + MAX_TICKS) {
            return Err(Error::new(format!("the log is longer than the limit of {MAX_TICKS} ticks")));
        }
        let entry = Entry {
            tick: tick as u32,
            position: self.vector(position, 0)?,
            velocity: velocity.map(|words| self.vector(words, 1)).transpose()?,
        };
        self.entries.push(entry);
        Ok(())
    }
}

pub fn read_log(text: &str) -> Result<Log> {
    let (mut log, mut columns) = (Log::default(), None);
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines
        .zip(1..)
        .try_for_each(|(line, number)| log.read_line(line, &mut columns).map_err(|error| error.at_line(number)))?;
    if log.entries.len() < 2 {
        return Err(
            Error::new("the log has fewer than two positions").help("give a row of x,y,z or tick,x,y,z for each tick")
        );
    }
    Ok(log)
}
