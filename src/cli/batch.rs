//! `aim --batch`: targets in, answers out, a block at a time.

use std::io::{Read, Write};
use std::path::Path;

use super::aim::Solver;
use super::output::{Outcome, open_text};
use super::solutions::Layout;
use crate::error::{Error, Result};
use crate::sim::map_in_parallel;
use crate::text::Columns;
use crate::trace::Format;

const BLOCK_BYTES: usize = 1 << 20;

/// Answers whatever has arrived before it waits for more, so another program can talk to it line by line.
pub fn run(solver: &Solver, path: &Path, layout: Layout, out: &mut dyn Write) -> Outcome {
    let (mut input, mut pending, mut block) = (open_text(path)?, Vec::new(), vec![0; BLOCK_BYTES]);
    let (mut header, mut columns, mut lines_done, mut rows_done) = (None, None, 0, false);
    let mut title = None;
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
                let named =
                    Columns::of_header(line).map_err(|error| error.at_line(lines_done).in_file(path.display()))?;
                if named.is_some() || !Columns::holds_point(line) {
                    (header, title) = (named.or(header), title.or(Some(lines_done)));
                    continue;
                }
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
        if let (0, None, None, Some(line)) = (count, columns, header, title) {
            let error = Error::new("no line has a target").help("give each row x,y,z");
            return Err(error.at_line(line).in_file(path.display()).into());
        } else if count == 0 {
            return Ok(out.write_all(if layout.format == Format::Json { b"\n]\n" } else { b"" })?);
        }
    }
}
