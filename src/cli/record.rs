use std::path::PathBuf;

use super::output::Outcome;

/// Render a scenario or replay to .mp4, .gif or .png, with no window
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  tickfall record same-drop -o drop.gif --size 640x360\n\nMP4 needs ffmpeg. A .png is the last frame."
)]
pub struct Record {
    /// A scenario or replay file, or an example's name
    scenario: PathBuf,
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// [default: 1280x720, or 640x360 for a GIF]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// [default: 30, or 20 for a GIF]
    #[arg(long, value_name = "N")]
    fps: Option<u32>,
    /// Simulated seconds to record [default: to the scenario's end]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    seconds: Option<f64>,
    /// Simulated seconds to skip first
    #[arg(long, value_name = "S", default_value_t = 0.0, allow_hyphen_values = true)]
    start: f64,
    /// Below 1 is slow motion
    #[arg(long, default_value_t = 1.0)]
    speed: f64,
    /// auto frames the action, unless the scenario has camera keys
    #[arg(long, value_parser = ["auto", "fixed", "orbit"], default_value = "auto")]
    camera: String,
    /// Keep the camera on this body
    #[arg(long, value_name = "NAME", conflicts_with = "camera")]
    follow: Option<String>,
    /// Text to show throughout
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    caption: Option<String>,
    /// Leave out the ticks, speed and changed parameters
    #[arg(long)]
    no_readout: bool,
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides.ok_or("write it like 1280x720")
}

impl Record {
    #[cfg(not(feature = "gui"))]
    pub fn run(self) -> Outcome {
        Err(super::no_renderer().into())
    }

    #[cfg(feature = "gui")]
    pub fn run(self) -> Outcome {
        use std::sync::Arc;
        use std::sync::atomic::{AtomicBool, Ordering};

        use signal_hook::consts::{SIGINT, SIGTERM};

        use super::output::{Failure, notice, progress_bar};
        use crate::record::{Clip, Shooting, record};
        use crate::scenario::Scenario;

        let scenario = Scenario::find(&self.scenario, None)?;
        scenario.notices().iter().for_each(notice);
        let shooting = match (self.follow, self.camera.as_str()) {
            (Some(name), _) => Shooting::Follow(name),
            (None, "fixed") => Shooting::Fixed,
            (None, "orbit") => Shooting::Orbit,
            (None, _) => Shooting::Auto,
        };
        let Self { output, size, fps, seconds, start, speed, caption, .. } = self;
        let clip = Clip { output, size, fps, seconds, start, speed, shooting, caption, readout: !self.no_readout };
        // Ending in order is what removes the unfinished file.
        let cancelled = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            let _ = signal_hook::flag::register(signal, cancelled.clone());
        }
        let bar = progress_bar(0);
        let result = record(scenario, None, &clip, |done, total| {
            bar.set_length(total.into());
            bar.set_position(done.into());
            !cancelled.load(Ordering::Relaxed)
        });
        drop(bar);
        match result {
            _ if cancelled.load(Ordering::Relaxed) => Err(Failure::No("cancelled; nothing was written".into())),
            Ok(recorded) => {
                recorded.notice.into_iter().for_each(notice);
                recorded
                    .mismatch
                    .map_or(Ok(()), |why| Err(Failure::No(format!("{why}; the clip shows what it does now"))))
            }
            Err(error) => Err(error.into()),
        }
    }
}
