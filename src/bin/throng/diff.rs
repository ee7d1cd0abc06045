//! `throng diff`.

use std::io::Write;
use std::path::PathBuf;

use throng::formats::read_save;

use crate::failure::Failure;

#[derive(clap::Args)]
pub struct Args {
    /// A save
    a: PathBuf,
    /// Another, usually of the same step
    b: PathBuf,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let (a, b) = (read_save(&args.a)?, read_save(&args.b)?);
    let Some(difference) = a.difference(&b) else {
        return Ok(writeln!(out, "the worlds are the same, at step {}", a.steps())?);
    };
    if a.steps() != b.steps() {
        writeln!(out, "the first is at step {}, and the second at step {}", a.steps(), b.steps())?;
    }
    writeln!(out, "{difference}")?;
    Err(Failure::Check("the worlds differ".into()))
}
