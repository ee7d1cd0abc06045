//! The `throng` command.

mod aside;
mod axis;
mod bench;
mod chart;
mod compare;
mod console;
mod diff;
mod failure;
mod interrupt;
mod metrics;
mod options;
mod output;
mod outputs;
mod profile;
mod progress;
mod render;
mod replay;
mod route;
mod run;
mod scenarios;
mod sweep;
mod writers;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::console::Pipe;
use crate::failure::Failure;

/// A data-oriented, parallel crowd engine. With no command, it steps 50,000 boids and prints what
/// each pass cost.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scenario, and print what each pass cost
    Run(Box<run::Args>),
    /// Play a recording, and exit with 1 if a hash differs from the recorded one
    Replay(Box<replay::Args>),
    /// Name a run's largest cost, and measure that of each kind, rule, order and pass
    Profile(Box<profile::Args>),
    /// Measure how a scenario scales with agents, threads and indexes
    Bench(Box<bench::Args>),
    /// Compare two JSON results, and exit with 1 if the second is slower or is not the same work
    Compare(compare::Args),
    /// Name the first agent and field in which two saves differ, and exit with 1 if there is one
    Diff(diff::Args),
    /// Run a grid of settings and seeds, and tabulate the flock's measures
    Sweep(Box<sweep::Args>),
    /// Print the shortest 8-neighbour length of each trip on a map, or inf
    Route(route::Args),
    /// List the built-in scenarios, or print one to edit
    Scenarios(scenarios::Args),
}

const NEXT_STEPS: &str = "
Next:
  throng run predator --render hunt.gif   see a run, or its last step as .png
  throng scenarios                        list the built-in scenarios
  throng run flock --out flock.csv        keep the trajectories
  throng run agents.csv                   start from your own positions
  throng profile flock                    see where the time goes
  throng help run                         every option";

fn main() -> ExitCode {
    interrupt::watch();
    let out = &mut Pipe::new(io::stdout().lock());
    let done = match Cli::parse().command {
        Some(Command::Run(args)) => run::run(&args, out),
        Some(Command::Replay(args)) => replay::run(&args, out),
        Some(Command::Profile(args)) => profile::run(&args, out),
        Some(Command::Bench(args)) => bench::run(&args, out),
        Some(Command::Compare(args)) => compare::run(&args, out),
        Some(Command::Diff(args)) => diff::run(&args, out),
        Some(Command::Sweep(args)) => sweep::run(&args, out),
        Some(Command::Route(args)) => route::run(&args, out),
        Some(Command::Scenarios(args)) => scenarios::run(&args, out),
        None => run::run(&run::Args::parse_from(["run", "flock"]), out)
            .and_then(|()| Ok(writeln!(out, "{NEXT_STEPS}")?)),
    };
    done.and_then(|()| Ok(out.flush()?)).map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
