//! The options that choose a scenario and say how it is computed.

use std::path::{Path, PathBuf};

use throng::formats::Scenario;
use throng::host::AnyRun;
use throng::{Execution, Index, SimdLevel, either};

use crate::console::tell_notes;
use crate::failure::Failure;

/// Starts a scenario, and says what was left out of its files.
pub fn start(scenario: &Scenario, execution: Execution) -> Result<AnyRun, Failure> {
    let run = scenario.start_any(execution)?;
    either!(&run, run => tell_notes(run.notes()));
    Ok(run)
}

#[derive(clap::Args)]
pub struct ScenarioOptions {
    /// A scenario file, a built-in name, a table of agents (.csv, .tsv or .txt), a save or a recording
    #[arg(required = true)]
    scenario: Option<PathBuf>,
    /// Take this many steps [default: the scenario's]
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    /// Scale the counts to this many agents, and the world with them
    #[arg(long, value_name = "N")]
    agents: Option<usize>,
    #[command(flatten)]
    overrides: Overrides,
}

#[derive(clap::Args)]
pub struct Overrides {
    /// Use this seed [default: the scenario's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Override a dotted key, as in kind.bird.boids.range=6
    #[arg(long, value_name = "KEY=VALUE", value_parser = key_and_value)]
    set: Vec<(String, String)>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.into(), value.into()))
}

impl ScenarioOptions {
    /// Only `run --resume` does without one.
    pub fn path(&self) -> &Path {
        self.scenario.as_deref().unwrap_or(Path::new(""))
    }

    /// Each option that was given, with the key of the scenario that it decides.
    pub fn keys(&self) -> impl Iterator<Item = (&str, &str)> {
        let own = [
            self.steps.map(|_| ("steps", "world.steps")),
            self.agents.map(|_| ("agents", "world.agents")),
        ];
        own.into_iter().flatten().chain(self.overrides.set.iter().map(|(key, _)| ("set", &**key)))
    }

    pub fn overrides(&self) -> &[(String, String)] {
        &self.overrides.set
    }

    pub fn open(&self) -> Result<Scenario, Failure> {
        self.overrides.open(self.path(), self.agents)
    }
}

impl Overrides {
    pub fn open(&self, path: &Path, agents: Option<usize>) -> Result<Scenario, Failure> {
        let mut scenario = Scenario::open(path)?;
        for (key, value) in &self.set {
            scenario.set(key, value)?;
        }
        if let Some(seed) = self.seed {
            scenario.set("world.seed", &seed.to_string())?;
        }
        if let Some(agents) = agents {
            scenario.scale_to(agents);
        }
        Ok(scenario)
    }
}

#[derive(clap::Args)]
pub struct ExecutionOptions {
    /// Use this many threads [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    /// Find neighbours with tiles, kiddo or brute
    #[arg(long, default_value_t)]
    index: Index,
    /// Use this instruction set: auto, off, sse2, sse4.2, avx2, avx512 or neon
    #[arg(long, value_name = "LEVEL", default_value_t)]
    simd: SimdLevel,
}

impl ExecutionOptions {
    pub fn execution(&self) -> Execution {
        Execution::new().threads(self.threads.unwrap_or(0)).index(self.index).simd(self.simd)
    }
}
