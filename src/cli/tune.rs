use std::io::Write;

use serde_json::json;

use super::entity::{EntityOptions, print_report};
use super::output::{Failure, Outcome, Style, assignment, print_json};
use crate::vintage_story::parameter::Parameter;
use crate::workbench::{Figure, Report, Tuning, tune};

/// Find the parameter value that gives a figure. It writes nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tickfall tune wolf --want terminalVelocity=-8 --by gravityFactor")]
pub struct Tune {
    #[command(flatten)]
    entity: EntityOptions,
    /// A figure that `tickfall inspect` measures, and the value wanted
    #[arg(long, value_name = "FIGURE=VALUE")]
    want: String,
    /// The parameter to change
    #[arg(long, value_name = "KEY")]
    by: String,
    #[arg(long, value_enum, default_value_t)]
    format: Style,
}

impl Tune {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let ((key, wanted), parameter) = (assignment(&self.want)?, Parameter::named(&self.by)?);
        let (figure, (file, variant)) = (Figure::named(key)?, self.entity.open()?);
        let mut subject = self.entity.subject(file.resolve(variant).checked()?)?;
        let value = match tune(&subject, figure, wanted, parameter)? {
            Tuning::Found(value) => value,
            Tuning::Unreachable(range) => {
                if self.format == Style::Json {
                    print_json(out, &json!({ "parameters": null, "range": range }))?;
                }
                return Err(Failure::No(Tuning::why_not(range, figure, parameter)));
            }
        };
        subject.entity.set(parameter, value);
        let report = Report::of(&subject)?;
        if self.format == Style::Json {
            return Ok(print_json(
                out,
                &json!({ "parameters": { parameter.key(): value }, "report": report.to_json() }),
            )?);
        }
        writeln!(out, "{}={value}\n\nMeasured with it", parameter.key())?;
        Ok(print_report(out, &report)?)
    }
}
