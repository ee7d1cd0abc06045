//! `throng scenarios`.

use std::io::Write;

use throng::formats::Scenario;

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// Print this scenario, as a file to edit and run
    name: Option<String>,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    if let Some(name) = &args.name {
        return Ok(write!(out, "{}", Scenario::built_in_text(name)?)?);
    }
    for name in Scenario::built_in_names() {
        let first_line = Scenario::built_in_text(name)?.lines().next().unwrap_or_default();
        writeln!(out, "{name:<14}{}", first_line.trim_start_matches("# "))?;
    }
    Ok(())
}
