//! The flags and outputs of a run.

use crate::support::Folder;

#[test]
fn the_bare_command_steps_a_flock_and_prints_each_pass() {
    let printed = Folder::new().run("");
    for part in
        ["50000 agents", "neighbours", "separation", "solve", "drag", "limits", "move", "hash"]
    {
        assert!(printed.contains(part), "{printed}");
    }
}

#[test]
#[ignore = "long"]
fn every_built_in_scenario_prints_a_file_that_runs_the_same() {
    let folder = Folder::new();
    let listed = folder.run("scenarios");
    assert!(listed.lines().count() >= 4);
    for name in listed.lines().map(|line| line.split(' ').next().unwrap()) {
        folder.write("copy.toml", folder.run(&format!("scenarios {name}")));
        let hash = |scenario| folder.json(&format!("run {scenario} --steps 2"))["hash"].clone();
        assert_eq!(hash("copy.toml"), hash(name));
    }
}

#[test]
fn json_has_the_promised_keys_and_scaling_keeps_the_density() {
    for name in ["flock-2d", "flock-3d"] {
        let report = Folder::new().json(&format!("run {name} --agents 3001 --steps 5"));
        assert_eq!((&report["agents"], &report["steps"]), (&3001.into(), &5.into()));
        assert!((19.0..21.5).contains(&report["neighbours"].as_f64().unwrap()), "{report}");
        let time = |key: &str| report["step_ms"][key].as_f64().unwrap();
        assert!(time("median") <= time("p99") && time("p99") <= time("max"));
        let passes: f64 =
            report["passes"].as_object().unwrap().values().map(|ms| ms.as_f64().unwrap()).sum();
        assert!((passes - time("mean")).abs() < 1e-6);
    }
}

#[test]
fn the_hash_follows_the_inputs_and_not_the_execution() {
    let folder = Folder::new();
    let hash = |flags| folder.json(&format!("run two-species --steps 5 {flags}"))["hash"].clone();
    let usual = hash("");
    for flags in
        ["--threads 1", "--threads 3", "--index kiddo", "--index brute", "--simd off", "--seed 1"]
    {
        assert_eq!(hash(flags), usual, "{flags}");
    }
    for flags in [
        "--seed 2",
        "--set kind.goose.boids.range=6",
        "--set spawn.1.speed=5",
        "--set world.boundary=wrap",
    ] {
        assert_ne!(hash(flags), usual, "{flags}");
    }
}

#[test]
fn trajectories_keep_the_first_every_kth_and_the_last_step() {
    let folder = Folder::new();
    folder.write("s.toml", "[world]\ndt = 0.5\n[kind.'=a,b']\n[[spawn]]\nat = [[0, 0], [2, 1]]\nvelocity = [0, -2]\nteam = 4");
    folder.run("run s.toml --steps 3 --every 2 --out o.csv");
    let row = |step, id, x, y| {
        let motion = if step == 0 { 0.0 } else { -2.0 };
        format!("{step},{id},{x:?},{y:?},0.0,-2.0,270.0,\"'=a,b\",4,0.0,{motion:?}\n")
    };
    let rows = [0, 2, 3].map(|step| {
        row(step, 0, 0.0, 0.0 - f64::from(step)) + &row(step, 1, 2.0, 1.0 - f64::from(step))
    });
    assert_eq!(
        folder.read("o.csv"),
        "step,id,x,y,vx,vy,heading,kind,team,motion_x,motion_y\n".to_owned() + &rows.concat()
    );

    folder.write("back.toml", "[kind.other]\n[kind.'=a,b']\n[[spawn]]\nfile = 'o.csv'\nframe = 2");
    folder.run("run back.toml --steps 0 --out back.csv");
    assert_eq!(folder.read("back.csv").lines().nth(2), Some(row(0, 1, 2.0, -1.0).trim_end()));
}

#[test]
fn numbers_read_back_exactly_in_3d() {
    let folder = Folder::new();
    folder.run("run flock-3d --agents 200 --steps 3 --out a.csv");
    assert!(folder.read("a.csv").starts_with("step,id,x,y,z,vx,vy,vz,heading,"));
    folder.write(
        "in/s.toml",
        "[world]\ndimensions = 3\n[kind.bird]\n[[spawn]]\nfile = '../a.csv'\nframe = 3",
    );
    folder.run("run in/s.toml --steps 0 --out b.csv");
    let numbers = |name, skip| {
        folder.rows(name).into_iter().skip(skip).map(|row| row[1..8].to_vec()).collect::<Vec<_>>()
    };
    assert_eq!(numbers("a.csv", 600), numbers("b.csv", 0));
}

#[test]
fn the_shipped_table_runs() {
    let folder = Folder::new();
    folder.write("spiral.csv", include_str!("../../scenarios/spiral.csv"));
    folder.write("s.toml", include_str!("../../scenarios/from-table.toml"));
    let [direct, through_scenario] =
        ["spiral.csv", "s.toml"].map(|file| folder.json(&format!("run {file} --steps 10")));
    assert_eq!((&direct["agents"], &direct["hash"]), (&500.into(), &through_scenario["hash"]));
}

#[test]
#[ignore = "long"]
fn a_scenario_that_is_written_elsewhere_runs_the_same() {
    use throng::formats::Scenario;

    let folder = Folder::new();
    folder.write("in/a.csv", "x,y\n1,2\n3,4\n").write("out/keep", "");
    folder.write("in/s.toml", "[kind.'a \"b\".c'.boids]\nrange = 4.1\n[[spawn]]\nfile = 'a.csv'\n");
    let built_in = Scenario::built_in_names().map(|name| (name.into(), "--agents 300"));
    for (path, options) in built_in.chain([(folder.path("in/s.toml"), "")]) {
        let mut scenario = Scenario::open(&path).unwrap();
        scenario.set("world.seed", &u64::MAX.to_string()).unwrap();
        if !options.is_empty() {
            scenario.scale_to(300);
        }
        scenario.write(folder.path("out/t.toml")).unwrap();
        let original = format!("run {} --steps 3 --seed {} {options}", path.display(), u64::MAX);
        assert_eq!(folder.json("run out/t.toml --steps 3")["hash"], folder.json(&original)["hash"]);
    }
}

#[test]
fn every_built_in_scenario_scales_down_to_ten_agents() {
    for name in throng::formats::Scenario::built_in_names() {
        let folder = Folder::new();
        let notes =
            folder.notes(&format!("run {name} --agents 10 --steps 2 --every 2 --out o.csv"));
        assert!(notes.lines().all(|note| note.contains("sparser")), "{notes}");
        assert_eq!(folder.rows("o.csv").iter().filter(|row| row[0] == "2").count(), 10);
    }
}

#[test]
fn scaling_keeps_a_rare_kind_and_says_when_it_cannot_keep_the_density() {
    let folder = Folder::new();
    folder.run("run predator --agents 100 --steps 0 --out o.csv");
    assert_eq!(folder.read("o.csv").matches("hawk").count(), 1);
    let mut crowded = throng::formats::Scenario::open("flock-2d").unwrap();
    crowded.scale_to(5);
    let run = crowded.start::<2>(throng::Execution::new()).unwrap();
    assert!(run.notes()[0].contains("sparser"));
}
