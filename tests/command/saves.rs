//! `--save`, `--resume` and `throng diff`, and the files of every released format.

use crate::support::Folder;

const SCENARIO: &str = include_str!("../fixtures/format-1.toml");

#[test]
fn a_resumed_run_ends_as_an_unbroken_one_and_reports_each_event_once() {
    let folder = Folder::new();
    let whole = folder.write("s.toml", SCENARIO).json("run s.toml --events whole.csv --save whole");
    for step in [0, 1, 60, 100, 110] {
        folder.run(&format!("run s.toml --steps {step} --save half --events a.csv --threads 1"));
        let rest = folder.json("run --resume half --events b.csv --save end --threads 3");
        assert_eq!((&rest["hash"], &rest["steps"]), (&whole["hash"], &(900 - step).into()));
        assert_eq!([folder.rows("a.csv"), folder.rows("b.csv")].concat(), folder.rows("whole.csv"));
        assert!(folder.run("diff whole end").contains("the same, at step 900"));
    }
    folder.run("run --resume half --steps 5 --every 7 --out o.csv --render o.png");
    let mut steps: Vec<_> = folder.rows("o.csv").into_iter().map(|row| row[0].clone()).collect();
    steps.dedup();
    assert_eq!(steps, ["110", "112", "115"]);
    assert!(std::fs::read(folder.path("o.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_save_of_format_1_opens_whole() {
    let folder = Folder::new();
    folder.write("old", include_bytes!("../fixtures/format-1.save"));
    let summary = folder.json("run --resume old --out o.csv --every 1000 --events e.csv");
    assert_eq!((&summary["steps"], &summary["agents"]), (&840.into(), &6.into()));
    let rows = folder.rows("o.csv");
    assert_eq!(rows.len(), 10 + 6);
    assert_eq!(rows[4].join(","), "60,4,3.0,20.0,0.0,0.0,0.0,soldier,1,0.0,0.0");
    for red in &rows[10..14] {
        let [x, y] = [2, 3].map(|column| red[column].parse::<f32>().unwrap());
        assert!((x - 25.0).abs() < 2.0 && (y - 10.0).abs() < 2.0, "{red:?}");
    }
    assert_eq!(folder.rows("e.csv").iter().filter(|row| row[2].starts_with("arrived")).count(), 8);
}

#[test]
fn diff_names_the_agent_and_the_field() {
    let folder = Folder::new();
    folder.write("s.toml", SCENARIO).run("run s.toml --steps 0 --save a");
    folder.run("run s.toml --steps 0 --save b --set spawn.2.at=[[9,21]]");
    let said = "agent 5: `position` is [9.0, 20.0] in the first, and [9.0, 21.0] in the second\n";
    folder.command("diff a b").code(1).stdout(said);
}

#[test]
fn a_bad_save_is_refused_and_an_old_one_survives() {
    let folder = Folder::new();
    folder.write("s.toml", SCENARIO).run("run s.toml --steps 3 --save good");
    let bytes = std::fs::read(folder.path("good")).unwrap();
    folder
        .write("cut", &bytes[..500])
        .refuses("run --resume cut --save good", &["cut:", "cut off"]);
    folder.refuses("run --resume s.toml", &["not a throng save"]);
    folder.refuses("run --resume good --save good", &["already reads"]);
    folder.refuses("run --resume good --seed 2", &["--seed"]);
    assert_eq!(std::fs::read(folder.path("good")).unwrap(), bytes);
}
