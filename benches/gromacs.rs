//! flock-3d against GROMACS on the same pairs, one thread each. GROMACS has the best short-range
//! code that there is for a CPU.
//!
//! `cargo bench --bench gromacs` needs `gmx` on the path, and installs nothing. GROMACS is given the
//! boids' positions and velocities, and a Lennard-Jones force that is cut off at their range. Its
//! pair list is padded, so that it misses no pair either.

mod support;

use std::fmt::Write;
use std::path::Path;
use std::process::{Command, ExitCode};

use support::{FLOCK_STEPS, flock};
use throng::World3;

const AGENTS: usize = 100_000;
const TURNS: usize = 3;

/// The steps that GROMACS keeps a list for. The fastest of these counts.
const LIVES: [u32; 3] = [3, 5, 8];

/// A length of 1 is this many nanometres. A second is a picosecond.
const NANOMETRES: f32 = 0.25;

/// The force is too weak to change a speed, so the padding holds.
const TOPOLOGY: &str = "[ defaults ]\n1 1\n[ atomtypes ]\nB 1e12 0.0 A 1e-12 0.0\n\
    [ moleculetype ]\nBOID 0\n[ atoms ]\n1 B 1 BOID B 1 0.0\n[ system ]\nflock\n[ molecules ]\n";

fn coordinates(world: &World3) -> String {
    let mut text = format!("flock\n{}\n", world.len());
    for (number, agent) in world.agents().enumerate() {
        let [x, y, z] = (agent.position() * NANOMETRES).to_array();
        let [u, v, w] = (agent.velocity() * NANOMETRES).to_array();
        let number = number % 100_000;
        writeln!(text, "{number:5}BOID     B{number:5}{x:8.3}{y:8.3}{z:8.3}{u:8.4}{v:8.4}{w:8.4}")
            .unwrap();
    }
    let [x, y, z] = world.settings().size.unwrap().map(|side| side * NANOMETRES);
    text + &format!("{x} {y} {z}\n")
}

fn parameters(world: &World3, life: u32) -> String {
    let (kind, dt) = (world.kinds().next().unwrap().1, world.settings().dt);
    let range = kind.boids.as_ref().unwrap().range * NANOMETRES;
    let padded = range + 2.0 * kind.max_speed * dt * (life - 1) as f32 * NANOMETRES;
    format!(
        "dt = {dt}\nnsteps = {FLOCK_STEPS}\nnstlist = {life}\nverlet-buffer-tolerance = -1\nrlist = {padded}\n\
         rvdw = {range}\nrcoulomb = {range}\ncomm-mode = none\nnstcalcenergy = -1\nnstenergy = 0\nnstlog = 0\n"
    )
}

fn gmx(folder: &Path, arguments: &str) {
    let mut command = Command::new("gmx");
    command.current_dir(folder).env("GMX_MAXBACKUP", "-1").args(arguments.split(' '));
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Runs what was prepared for a `life`. Returns the milliseconds of a step, and its instruction set.
fn gromacs_ms(folder: &Path, life: u32) -> (f64, String) {
    gmx(folder, &format!("mdrun -s {life}.tpr -nt 1 -nb cpu -noconfout"));
    let log = std::fs::read_to_string(folder.join("md.log")).unwrap();
    assert!(log.contains("Pair Search distance check"), "GROMACS has left the pairs out");
    let after = |label: &str| log.split_once(label).unwrap().1.split_whitespace();
    let seconds: f64 = after("  Time:").nth(1).unwrap().parse().unwrap();
    (seconds * 1e3 / (FLOCK_STEPS + 1) as f64, after("SIMD instructions:").next().unwrap().into())
}

fn throng_ms() -> f64 {
    let mut run = flock::<3>(AGENTS, 1);
    let started = std::time::Instant::now();
    (0..FLOCK_STEPS).for_each(|_| run.step().unwrap());
    started.elapsed().as_secs_f64() * 1e3 / FLOCK_STEPS as f64
}

fn main() -> ExitCode {
    if Command::new("gmx").arg("--version").output().is_err() {
        eprintln!(
            "This needs GROMACS's `gmx` on the path. Debian and conda-forge have it as `gromacs`."
        );
        return ExitCode::from(2);
    }
    let (folder, run) = (tempfile::tempdir().unwrap(), flock::<3>(AGENTS, 1));
    let (folder, world) = (folder.path(), run.world());
    let write = |name: &str, text: String| std::fs::write(folder.join(name), text).unwrap();
    write("conf.gro", coordinates(world));
    write("topol.top", format!("{TOPOLOGY}BOID {AGENTS}\n"));
    for life in LIVES {
        write("grompp.mdp", parameters(world, life));
        gmx(folder, &format!("grompp -o {life}.tpr -maxwarn 2"));
    }
    for _ in 0..TURNS {
        let runs = LIVES.map(|life| (gromacs_ms(folder, life), life));
        let ((theirs, simd), life) =
            runs.into_iter().min_by(|a, b| a.0.0.total_cmp(&b.0.0)).unwrap();
        let ours = throng_ms();
        println!(
            "throng ({}) {ours:.2} ms, GROMACS ({simd}, lists kept for {life} steps) {theirs:.2} ms: {:.2} times",
            world.simd(),
            theirs / ours
        );
    }
    ExitCode::SUCCESS
}
