//! The command line of the viewer.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use throng::Execution;
use throng::formats::FileError;
use throng_viewer::{Source, Window};

/// Watch, tune and command a throng scenario in a window
#[derive(Parser)]
#[command(version)]
struct Options {
    /// A scenario file, a built-in name, or a table of agents (.csv, .tsv or .txt)
    #[arg(default_value = "flock")]
    scenario: PathBuf,
    /// Scale the counts to this many agents, and the world with them
    #[arg(long, value_name = "N")]
    agents: Option<usize>,
    /// Use this seed [default: the scenario's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Override a dotted key, as in kind.bird.boids.range=6
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
    /// Use this many threads [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Start paused
    #[arg(long)]
    paused: bool,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(key, value)| (key.into(), value.into()))
        .ok_or("write it as KEY=VALUE")
}

impl Options {
    fn source(&self) -> Result<Source, FileError> {
        let execution = Execution::new().threads(self.threads.unwrap_or(0));
        let mut source = Source::open(&self.scenario, execution)?;
        let seed = self.seed.map(|seed| ("world.seed".into(), seed.to_string()));
        for (key, value) in self.set.iter().chain(&seed) {
            source.scenario.set(key, value)?;
        }
        self.agents.into_iter().for_each(|agents| source.scenario.scale_to(agents));
        source.paused = self.paused;
        Ok(source)
    }
}

fn main() -> ExitCode {
    let options = Options::parse();
    match options.source().and_then(Window::new).map(Window::open) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(cause)) => {
            eprintln!("error: {cause}");
            eprintln!("To draw the run without a window, use `--render`:");
            eprintln!("  throng run {:?} --render run.gif", options.scenario);
            ExitCode::FAILURE
        }
        Err(bad_input) => {
            eprintln!("error: {bad_input}");
            ExitCode::from(2)
        }
    }
}
