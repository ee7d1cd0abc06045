//! Metrics, arrays and sweeps, and quick versions of the published results.

use crate::support::Folder;

/// For each point of a sweep over one key, the means of polarisation and milling over its seeds.
fn means(folder: &Folder, seeds: usize) -> Vec<[f64; 2]> {
    let mean = |runs: &[Vec<String>], column: usize| {
        runs.iter().map(|run| run[column].parse::<f64>().unwrap()).sum::<f64>() / seeds as f64
    };
    folder.rows("sweep.csv").chunks(seeds).map(|runs| [mean(runs, 2), mean(runs, 3)]).collect()
}

#[test]
fn vicseks_order_falls_with_noise_as_published() {
    let folder = Folder::new();
    for (agents, expected) in
        [(100, [0.952, 0.818, 0.620, 0.131, 0.089]), (400, [0.948, 0.795, 0.55, 0.066, 0.044])]
    {
        folder.notes(&format!("sweep vicsek --agents {agents} --vary kind.particle.vicsek.noise=57.3,114.6,171.9,286.5,360 --burn-in 500 --seeds 3"));
        for ([found, _], expected) in means(&folder, 3).into_iter().zip(expected) {
            assert!(
                (found - expected).abs() < if expected == 0.55 { 0.04 } else { 0.02 },
                "{found} for {expected}"
            );
        }
    }
}

#[test]
#[ignore = "long"]
fn couzins_zones_give_a_swarm_a_torus_and_parallel_schools() {
    let folder = Folder::new();
    folder.run("sweep couzin --vary kind.fish.zones.orientation=1,2,5 --burn-in 1500 --seeds 20");
    let (found, mills) = (
        means(&folder, 20),
        folder.rows("sweep.csv")[20..40]
            .iter()
            .filter(|run| run[3].parse::<f64>().unwrap() > 0.6)
            .count(),
    );
    assert!(
        (found[0][0] - 0.17).abs() < 0.03 && (found[0][1] - 0.19).abs() < 0.07 && mills > 10,
        "{found:?}"
    );
    assert!((found[2][0] - 0.906).abs() < 0.004 && (found[2][1] - 0.03).abs() < 0.02, "{found:?}");
    folder.notes("sweep couzin --vary kind.fish.zones.orientation=13 --set kind.fish.zones.attraction=20 --burn-in 1500 --seeds 2");
    assert!(means(&folder, 2)[0][0] > 0.99);
}

#[test]
fn metrics_and_arrays_follow_every() {
    let folder = Folder::new();
    folder.run("run vicsek-3d --steps 25 --every 10 --metrics m.csv --out t.npy");
    assert!(folder.read("m.csv").starts_with("step,polarisation,milling,"));
    assert_eq!(
        folder.rows("m.csv").iter().map(|row| format!("{} {}", row[0], row[7])).collect::<Vec<_>>(),
        ["0 400", "10 400", "20 400", "25 400"]
    );

    folder.run("run vicsek-3d --steps 25 --every 10 --out t.csv");
    let (bytes, last) =
        (std::fs::read(folder.path("t.npy")).unwrap(), folder.rows("t.csv").pop().unwrap());
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert!(
        start % 64 == 0
            && String::from_utf8_lossy(&bytes[..start]).contains("'shape':(1600,)")
            && bytes.len() == start + 1600 * 60
    );
    let floats = (bytes[bytes.len() - 44..bytes.len() - 16]
        .chunks(4)
        .chain(bytes[bytes.len() - 12..].chunks(4)))
    .map(|four| f32::from_le_bytes(four.try_into().unwrap()));
    assert!(
        floats.eq(last[2..9].iter().chain(&last[11..]).map(|cell| cell.parse::<f32>().unwrap()))
    );
}

#[test]
fn a_sweep_goes_on_from_its_finished_runs() {
    let folder = Folder::new();
    // The third point is refused only at its step 5, which stops the sweep as an interruption would.
    let scenario = "[kind.a]\nmax_accel = 1\n[[spawn]]\nat = [[0, 0]]\nspeed = 2\n[[order]]\nstep = 5\nbrake = 9";
    let command = "sweep s.toml --steps 20 --vary order.brake=9:1:-4 --seeds 2 --threads 1";
    folder.write("s.toml", scenario).refuses(command, &["needs 2"]);
    let journal = folder.read("sweep.csv.runs");
    assert!(journal.lines().count() == 5 && !folder.path("sweep.csv").exists());
    folder.refuses(&command.replace("20", "21"), &["different sweep"]);

    folder
        .write(
            "sweep.csv.runs",
            journal + &format!("4{}\n5{}\n3{}", " 7".repeat(16), " 8".repeat(16), " 9".repeat(16)),
        )
        .run(command);
    assert_eq!(
        folder.rows("sweep.csv").iter().map(|row| row[..3].join(" ")).collect::<Vec<_>>(),
        ["9 1 1", "9 2 1", "5 1 1", "5 2 1", "1 1 7", "1 2 8"]
    );
    assert!(
        !folder.path("sweep.csv.runs").exists()
            && folder.read("sweep.svg").matches("<circle").count() == 3
    );
}

#[test]
fn a_bad_sweep_is_refused_before_anything_runs() {
    let folder = Folder::new();
    for (options, cause) in [
        ("--vary kind.particle.vicsek.nose=1,2", "did you mean `noise`"),
        ("--vary kind.particle.vicsek.noise=1,999", "`noise`"),
        ("--vary world.dt=2:1:0.5", "empty"),
        ("--vary world.dt=1:2:0", "empty"),
        ("--vary world.dt=", "empty"),
        ("--vary world.dt=1:2:0.001 --seeds 9999", "at most"),
        ("--vary world.dt=1 --burn-in 1500", "--burn-in"),
    ] {
        folder.refuses(&format!("sweep vicsek {options}"), &[cause]);
        assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 0);
    }
}
