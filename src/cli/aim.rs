use std::io::Write;
use std::path::PathBuf;

use serde_json::json;

use super::batch;
use super::output::{Failure, Outcome, print_json};
use super::shot::ShotOptions;
use super::solutions::{HEADINGS, Layout, table_row};
use crate::error::{Error, Result};
use crate::math::{DVec3, dvec3, rounded};
use crate::solve::aim::{Aimer, Solution, Trajectory};
use crate::solve::continuous::{self, Curve};
use crate::text::read_point;
use crate::trace::Format;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Model {
    /// The game's own ticks.
    #[default]
    Exact,
    /// The smooth formula that is often quoted, with its true miss.
    Continuous,
}

/// Find the angles that hit a target
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  tickfall aim --preset bow --from 0,0,0 --to 50,1,0\n  tickfall aim --preset bow --from 0,0,0 --distances 10:100:10 --heights -10:10:5 --format csv"
)]
#[command(group(clap::ArgGroup::new("targets").required(true).args(["to", "batch", "distances"])))]
pub struct Aim {
    /// The point to hit
    #[arg(long, value_name = "X,Y,Z", value_parser = read_point, allow_hyphen_values = true)]
    to: Option<DVec3>,
    /// The target's steady velocity, in the game's unit
    #[arg(long, value_name = "X,Y,Z", value_parser = read_point, allow_hyphen_values = true)]
    target_velocity: Option<DVec3>,
    /// A file with an x,y,z target on each line, or - for standard input
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// Print a table of pitches for these distances towards +z, each for the lowest arc that is not blocked
    #[arg(long, value_name = "FROM:TO:STEP", value_parser = series)]
    distances: Option<Series>,
    /// The table's heights above the shooter's feet
    #[arg(long, value_name = "FROM:TO:STEP", value_parser = series, allow_hyphen_values = true, conflicts_with_all = ["to", "batch"])]
    heights: Option<Series>,
    /// Only this arc
    #[arg(long, value_enum)]
    arc: Option<Trajectory>,
    #[arg(long, value_enum, default_value_t)]
    model: Model,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    shot: ShotOptions,
}

#[derive(Clone)]
struct Series(Vec<f64>);

fn series(text: &str) -> Result<Series> {
    let [from, to, step] = read_point(&text.replace(':', ","))
        .map_err(|_| Error::new("write FROM:TO:STEP, such as 10:100:10"))?
        .to_array();
    match (to - from) / step {
        count if (0.0..1000.0).contains(&count) => {
            Ok(Series((0..=(count + 1e-9) as u32).map(|at| rounded(from + step * f64::from(at), 9)).collect()))
        }
        _ => Err(Error::new("the steps must lead from FROM to TO, and be at most 1000")),
    }
}

/// Answers one target at a time.
pub struct Solver {
    aimer: Aimer,
    curve: Option<Curve>,
    velocity: DVec3,
    arc: Option<Trajectory>,
}

impl Solver {
    #[inline]
    pub fn solve(&self, target: DVec3) -> [Option<Solution>; 2] {
        match &self.curve {
            Some(curve) => continuous::aim(&self.aimer, curve, target)
                .map(|found| found.filter(|found| self.arc.is_none_or(|arc| arc == found.arc))),
            None => self.aimer.solve(&self.aimer.goal(target, self.velocity), self.arc),
        }
    }
}

impl Aim {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let shot = self.shot.shot()?;
        let curve = (self.model == Model::Continuous).then(|| Curve::of(&shot, 0.0)).transpose()?;
        let arena = self.shot.ground(None)?.arena;
        let moving = shot.spawn.launch.as_ref().is_some_and(|launch| launch.shooter_velocity.is_some());
        if curve.is_some() && (self.target_velocity.is_some() || moving || arena.is_some()) {
            return Err(Error::new("the continuous model knows only a still shooter and target in open air")
                .help("use --model exact")
                .into());
        }
        let aimer = arena.iter().fold(Aimer::new(shot)?, Aimer::in_arena);
        let solver = Solver { aimer, curve, velocity: self.target_velocity.unwrap_or_default(), arc: self.arc };
        match (self.to, &self.batch, &self.distances) {
            (Some(target), ..) => self.one(&solver, target, arena.is_some(), out),
            (_, Some(path), _) => {
                batch::run(&solver, path, Layout { format: self.format, blocks: arena.is_some() }, out)
            }
            (.., distances) => self.table(&solver, distances.as_ref().map_or(&[], |series| &series.0), out),
        }
    }

    fn one(&self, solver: &Solver, target: DVec3, blocks: bool, out: &mut dyn Write) -> Outcome {
        let solutions: Vec<Solution> = solver.solve(target).into_iter().flatten().collect();
        let range = solutions.is_empty().then(|| solver.aimer.longest_range(target.y)).flatten();
        match self.format {
            Format::Json | Format::Jsonl if solutions.is_empty() => {
                print_json(out, &json!({ "solutions": [], "longestRange": range }))?
            }
            Format::Json | Format::Jsonl => print_json(out, &json!({ "solutions": solutions }))?,
            Format::Csv => {
                let layout = Layout { format: Format::Csv, blocks };
                let mut text = layout.header();
                layout.push(&mut text, target, &solver.solve(target));
                out.write_all(text.as_bytes())?;
            }
            Format::Table if solutions.is_empty() => {}
            Format::Table => {
                writeln!(out, "{HEADINGS}")?;
                solutions.iter().try_for_each(|solution| writeln!(out, "{}", table_row(solution)))?;
                writeln!(out, "Angles are F3 degrees: negative pitch is up. The miss is in blocks.")?;
            }
        }
        if solutions.is_empty() {
            Err(Failure::No(solver.aimer.why_not(target)))
        } else if solutions.iter().all(|solution| solution.blocked_by.is_some()) {
            Err(Failure::No("every arc is blocked".into()))
        } else {
            Ok(())
        }
    }

    fn table(&self, solver: &Solver, distances: &[f64], out: &mut dyn Write) -> Outcome {
        let (heights, from) = (self.heights.as_ref().map_or(&[0.0][..], |series| &series.0), solver.aimer.shot.from);
        let pitch = |distance: f64, height: f64| {
            let mut arcs = solver.solve(from + dvec3(0.0, height, distance)).into_iter().flatten();
            arcs.find(|found| found.blocked_by.is_none()).map(|found| found.pitch)
        };
        let rows = crate::sim::map_in_parallel(distances, 1, |distance| {
            heights.iter().map(|height| pitch(distance[0], *height)).collect::<Vec<_>>()
        });
        if matches!(self.format, Format::Json | Format::Jsonl) {
            return Ok(print_json(out, &json!({ "distances": distances, "heights": heights, "pitches": rows }))?);
        }
        let line = |first: String, cells: Vec<String>| match self.format {
            Format::Csv => format!("{first},{}", cells.join(",")),
            _ => cells.iter().fold(format!("{first:>15}"), |line, cell| {
                line + &format!("{:>9}", if cell.is_empty() { "-" } else { cell })
            }),
        };
        writeln!(out, "{}", line("distance/height".into(), heights.iter().map(f64::to_string).collect()))?;
        for (distance, row) in distances.iter().zip(rows) {
            writeln!(
                out,
                "{}",
                line(
                    distance.to_string(),
                    row.iter().map(|pitch| pitch.map_or(String::new(), |pitch| format!("{pitch:.3}"))).collect()
                )
            )?;
        }
        Ok(())
    }
}
