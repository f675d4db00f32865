//! `aim --batch`: targets in, answers out, a block at a time.

use std::fmt::Write as _;
use std::io::{Read, Write};
use std::path::Path;

use serde_json::json;

use super::aim::Solver;
use super::output::{Outcome, open_text};
use crate::error::{Error, Result};
use crate::math::{DVec3, rounded};
use crate::sim::map_in_parallel;
use crate::solve::aim::Solution;
use crate::text::Columns;
use crate::trace::{Format, csv_text, push_number};

const BLOCK_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub struct Layout {
    pub format: Format,
    /// Whether there is an arena, and so a column for the block in the way.
    pub blocks: bool,
}

impl Layout {
    pub fn header(self) -> String {
        match self.format {
            Format::Csv => format!("x,y,z,arc,yaw,pitch,ticks,miss{}\n", if self.blocks { ",blocked_by" } else { "" }),
            Format::Table => "         x          y          z  arc         yaw     pitch  ticks     miss\n".into(),
            Format::Json | Format::Jsonl => String::new(),
        }
    }

    #[inline]
    pub fn push(self, text: &mut String, target: DVec3, solutions: &[Option<Solution>; 2]) {
        let mut found = solutions.iter().flatten().peekable();
        if matches!(self.format, Format::Json | Format::Jsonl) {
            let _ =
                writeln!(text, "{}", json!({ "target": target.to_array(), "solutions": found.collect::<Vec<_>>() }));
        } else if found.peek().is_none() {
            self.push_row(text, target, None);
        } else {
            found.for_each(|solution| self.push_row(text, target, Some(solution)));
        }
    }

    #[inline]
    fn push_row(self, text: &mut String, target: DVec3, solution: Option<&Solution>) {
        let obstacle = solution.and_then(|solution| solution.blocked_by.as_ref());
        if self.format == Format::Table {
            let answer = |found: &Solution| {
                format!(
                    "{:5} {:9.3} {:9.3} {:6} {:8.4}",
                    found.arc.name(),
                    found.yaw,
                    found.pitch,
                    found.ticks,
                    found.miss
                )
            };
            let blocked = obstacle.map_or(String::new(), |obstacle| format!("  {obstacle}"));
            let _ = writeln!(
                text,
                "{:10} {:10} {:10}  {}{blocked}",
                target.x,
                target.y,
                target.z,
                solution.map_or("out of reach".into(), answer)
            );
            return;
        }
        let field = |text: &mut String, number: f64| {
            push_number(text, number);
            text.push(',');
        };
        target.to_array().into_iter().for_each(|number| field(text, number));
        match solution {
            Some(found) => {
                text.extend([found.arc.name(), ","]);
                field(text, found.yaw);
                field(text, found.pitch);
                text.extend([itoa::Buffer::new().format(found.ticks), ","]);
                push_number(text, rounded(found.miss, 5));
            }
            None => *text += "none,,,,",
        }
        if self.blocks {
            text.extend([",", &obstacle.map_or("".into(), |obstacle| csv_text(&obstacle.block))]);
        }
        text.push('\n');
    }
}

/// Answers whatever has arrived before it waits for more, so another program can talk to it line by line.
pub fn run(solver: &Solver, path: &Path, layout: Layout, out: &mut dyn Write) -> Outcome {
    let (mut input, mut pending, mut block) = (open_text(path)?, Vec::new(), vec![0; BLOCK_BYTES]);
    let (mut header, mut columns, mut lines_done, mut rows_done) = (None, None, 0, false);
    out.write_all(if layout.format == Format::Json { "[".into() } else { layout.header() }.as_bytes())?;
    loop {
        out.flush()?;
        let count = input.read(&mut block).map_err(|cause| Error::io(path, cause))?;
        pending.extend_from_slice(&block[..count]);
        let whole = if count == 0 {
            pending.len()
        } else {
            pending.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1)
        };
        if pending.len() - whole > 16 * BLOCK_BYTES {
            return Err(Error::new("this line is longer than the limit of 16 MB")
                .at_line(lines_done + 1)
                .in_file(path.display())
                .into());
        }
        let text = String::from_utf8_lossy(&pending[..whole]);
        let mut rows = Vec::new();
        for line in text.lines().flat_map(|line| line.split('\r')) {
            lines_done += 1;
            if Columns::is_blank(line) {
                continue;
            } else if columns.is_none() && lines_done <= 20 && Columns::is_prose(line) {
                header = Columns::of_header(line)
                    .map_err(|error| error.at_line(lines_done).in_file(path.display()))?
                    .or(header);
                continue;
            }
            rows.push((*columns.get_or_insert(header.unwrap_or(Columns::of_count(3))), line, lines_done));
        }
        let answer = |rows: &[(Columns, &str, usize)]| -> (String, Result<()>) {
            let mut text = String::with_capacity(rows.len() * 64);
            let result = rows.iter().try_for_each(|(columns, line, number)| {
                let target = columns.point(line).map_err(|error| error.at_line(*number).in_file(path.display()))?;
                layout.push(&mut text, target, &solver.solve(target));
                Ok(())
            });
            (text, result)
        };
        for (text, result) in map_in_parallel(&rows, 512, answer) {
            match layout.format {
                Format::Json => text.lines().try_for_each(|line| {
                    write!(out, "{}\n{line}", if std::mem::replace(&mut rows_done, true) { "," } else { "" })
                })?,
                _ => out.write_all(text.as_bytes())?,
            }
            result?;
        }
        pending.drain(..whole);
        if count == 0 {
            return Ok(out.write_all(if layout.format == Format::Json { b"\n]\n" } else { b"" })?);
        }
    }
}
