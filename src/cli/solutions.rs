//! How `aim` prints its answers.

use std::fmt::Write;

use serde_json::json;

use crate::math::{DVec3, rounded};
use crate::solve::aim::Solution;
use crate::trace::{Format, csv_text, push_number};

pub const HEADINGS: &str = "arc         yaw     pitch  ticks     miss";

/// A row under [`HEADINGS`].
pub fn table_row(Solution { arc, yaw, pitch, ticks, miss, blocked_by }: &Solution) -> String {
    let blocked = blocked_by.as_ref().map_or(String::new(), |obstacle| format!("  {obstacle}"));
    format!("{:5} {yaw:9.3} {pitch:9.3} {ticks:6} {miss:8.4}{blocked}", arc.name())
}

/// Rows that each start with their target.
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
            Format::Table => format!("         x          y          z  {HEADINGS}\n"),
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
        if self.format == Format::Table {
            let answer = solution.map_or("out of reach".into(), table_row);
            let _ = writeln!(text, "{:10} {:10} {:10}  {answer}", target.x, target.y, target.z);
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
            let obstacle = solution.and_then(|solution| solution.blocked_by.as_ref());
            text.extend([",", &obstacle.map_or("".into(), |obstacle| csv_text(&obstacle.block))]);
        }
        text.push('\n');
    }
}
