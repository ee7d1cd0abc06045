//! Plays scenes that between them use every pass, and prints for each the hash of its state and a
//! checksum of its save. `check` compares these between targets.

#[path = "../../../tests/engine/host_floats.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod host_floats;
#[path = "../../../tests/engine/random_calls.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod random_calls;
mod scenes;

use std::collections::BTreeSet;

use throng::*;

use self::random_calls::Host;

#[cfg(not(target_family = "wasm"))]
fn print(line: &str) {
    println!("{line}");
}

/// Bare WebAssembly has no standard output, so `run.mjs` lends it one.
#[cfg(target_family = "wasm")]
fn print(line: &str) {
    #[link(wasm_import_module = "host")]
    // SAFETY: the host's function takes any number, and touches no memory of ours.
    unsafe extern "C" {
        safe fn put(byte: u32);
    }
    line.bytes().chain([b'\n']).for_each(|byte| put(byte.into()));
}

struct Report {
    /// With `--brief`, it plays only enough for an unoptimised build to use every pass.
    brief: bool,
    passes: BTreeSet<&'static str>,
}

impl Report {
    /// Takes so many turns. Half way, the world is replaced by its own save.
    fn play<const D: usize>(
        &mut self,
        name: &str,
        mut host: Host<D>,
        turns: u64,
        turn: fn(&mut Host<D>),
    ) where
        Dim<D>: Dimension<D>,
    {
        for number in 0..turns {
            if number == turns / 2 {
                host.reload(Execution::new()).unwrap();
            }
            turn(&mut host);
            host.world.step();
            let used = Pass::ALL.iter().filter(|&&pass| !host.world.stats().time(pass).is_zero());
            self.passes.extend(used.map(|pass| pass.name()));
        }
        let (hash, save) = (host.world.state_hash(), host.world.save());
        let contents = &save.as_bytes()[..save.as_bytes().len() - 4];
        print(&format!("{name:<14}{hash:016x} {:08x}", crc32fast::hash(contents)));
    }

    fn flocks_and_random_calls<const D: usize>(&mut self, seeds: u64) -> Result<()>
    where
        Dim<D>: Dimension<D>,
    {
        for &boundary in Boundary::ALL.iter().take(if self.brief { 3 - D } else { 3 }) {
            self.play(
                &format!("{boundary} {D}D"),
                Host::<D>::of(scenes::flocks(boundary)?, 0),
                40,
                |_| (),
            );
        }
        for seed in 0..if self.brief { seeds / 4 } else { seeds } {
            // A refusal is as much a part of the play as any other result.
            self.play(
                &format!("random {D}D {seed}"),
                Host::<D>::new(seed, Execution::new()),
                300,
                |host| drop(host.call()),
            );
        }
        Ok(())
    }
}

fn main() -> Result<()> {
    let brief = std::env::args().any(|argument| argument == "--brief");
    let mut report = Report { brief, passes: BTreeSet::new() };
    report.flocks_and_random_calls::<2>(30)?;
    report.flocks_and_random_calls::<3>(8)?;
    if !brief {
        report.play("battle", Host::of(scenes::battle()?, 0), 400, |host| {
            scenes::battle_turn(&mut host.world).unwrap()
        });
        report.play("town", Host::of(scenes::town()?, 0), 250, |host| {
            scenes::town_turn(&mut host.world).unwrap()
        });
    }
    // WebAssembly cannot flush to zero, so the others agree with it only if the engine does not either.
    host_floats::set_mode(host_floats::FLUSH);
    report.play("flush to zero", Host::of(host_floats::specks(Execution::new())?, 0), 20, |_| ());
    // Bare WebAssembly has no clock to time the passes with.
    assert!(
        cfg!(target_family = "wasm") || report.passes.len() == Pass::ALL.len(),
        "only {:?} ran",
        report.passes
    );
    Ok(())
}
