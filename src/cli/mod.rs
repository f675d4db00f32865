//! The command line. Results go to standard output and notices to standard error. Exit 0 is success,
//! 1 is an honest "no", and 2 is bad input.

mod aim;
mod batch;
mod check;
mod compare;
mod entity;
mod inspect;
mod land;
mod lists;
mod output;
mod record;
mod run;
mod set;
mod shot;
mod solutions;
mod spread;
mod tune;
mod versions;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use output::{Failure, Outcome, notice};

#[derive(Parser)]
#[command(
    version,
    about,
    override_usage = "tickfall [OPTIONS] [FILE]\n       tickfall [OPTIONS] <COMMAND>",
    after_help = "Examples:\n  tickfall                 open the window\n  tickfall wolf.json       tune an entity file\n  tickfall run same-drop   print a trace\n\nEach command's --help has an example. Exit 0 is success, 1 is an honest \"no\", and 2 is bad input."
)]
struct Arguments {
    /// A scenario, an example's name, an entity file, a mod folder or zip, or a build, to open in the window
    file: Option<PathBuf>,
    /// Threads to compute on. Results never depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Record(record::Record),
    Aim(aim::Aim),
    Spread(spread::Spread),
    Land(land::Land),
    Versions(versions::Versions),
    Compare(compare::Compare),
    Presets(lists::Presets),
    Inspect(inspect::Inspect),
    Set(set::Set),
    Tune(tune::Tune),
    Check(check::Check),
    Examples(lists::Examples),
    Schema(lists::Schema),
    Completions(lists::Completions),
}

/// Runs the `tickfall` command.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    crate::sim::use_threads(arguments.threads.map(usize::from));
    let out = &mut std::io::stdout().lock();
    let outcome = match arguments.command {
        None => open_window(arguments.file),
        Some(_) if arguments.file.is_some() => {
            Err(crate::Error::new("a file before a command is not read").help("put the command first").into())
        }
        Some(Command::Run(command)) => command.run(out),
        Some(Command::Record(command)) => command.run(),
        Some(Command::Aim(command)) => command.run(out),
        Some(Command::Spread(command)) => command.run(out),
        Some(Command::Land(command)) => command.run(out),
        Some(Command::Versions(command)) => command.run(out),
        Some(Command::Compare(command)) => command.run(out),
        Some(Command::Presets(command)) => command.run(out),
        Some(Command::Inspect(command)) => command.run(out),
        Some(Command::Set(command)) => command.run(out),
        Some(Command::Tune(command)) => command.run(out),
        Some(Command::Check(command)) => command.run(out),
        Some(Command::Examples(command)) => command.run(out),
        Some(Command::Schema(command)) => command.run(out),
        Some(Command::Completions(command)) => command.run(out),
    };
    let (message, code) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Output(cause)) if cause.kind() == std::io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        Err(Failure::No(why)) => (why, 1),
        Err(Failure::Input(error)) => (format!("error: {error}"), 2),
        Err(Failure::Output(cause)) => (format!("error: cannot write the output: {cause}"), 2),
    };
    notice(message);
    ExitCode::from(code)
}

#[cfg(feature = "gui")]
fn open_window(file: Option<PathBuf>) -> Outcome {
    Ok(crate::ui::open(file.as_deref())?)
}

#[cfg(not(feature = "gui"))]
fn open_window(_: Option<PathBuf>) -> Outcome {
    Err(no_renderer().into())
}

#[cfg(not(feature = "gui"))]
fn no_renderer() -> crate::Error {
    crate::Error::new("this tickfall was built without its renderer")
        .help("use `tickfall run SCENARIO`, or build it with the default features")
}
