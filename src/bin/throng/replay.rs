//! `throng replay`.

use std::io::Write;
use std::path::PathBuf;

use throng::either;
use throng::formats::read_recording;
use throng::host::AnyRun;
use throng::profiler::Source;

use crate::console::tell_notes;
use crate::failure::Failure;
use crate::run::PlayOptions;

#[derive(clap::Args)]
pub struct Args {
    /// A recording, from `run --record` or from a game
    recording: PathBuf,
    /// Take this many steps [default: all that were recorded]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    #[command(flatten)]
    play: PlayOptions,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let path = &args.recording;
    let run = AnyRun::replay(&read_recording(path)?, args.play.execution());
    let run = run.map_err(|error| Failure::BadInput(format!("{path:?}: {error}")))?;
    either!(run, run => {
        tell_notes(run.notes());
        args.play.play(*run, (path, &Source::new(&path.display().to_string())), args.steps, out)
    })
}
