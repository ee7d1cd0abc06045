//! Windows has devices for names, ignores capitals, and lets nobody else read a locked file.

#![cfg(windows)]

use std::fs::File;

use crate::support::Folder;

const RUN: &str = "run flock --agents 100 --steps 1";

#[test]
fn nul_takes_any_number_of_outputs() {
    let folder = Folder::new();
    folder.run(&format!("{RUN} --out NUL --events nul --save NUL"));
    assert!(folder.names().is_empty());
}

#[test]
fn a_name_in_other_capitals_is_the_same_file() {
    let folder = Folder::new();
    folder.write("birds.csv", "x,y\n1,2\n");
    folder.refuses("run birds.csv --out Birds.CSV", &["already reads or writes"]);
    folder.refuses(&format!("{RUN} --out a.csv --events A.csv"), &["already reads or writes"]);
    assert_eq!((folder.read("birds.csv"), folder.names().len()), ("x,y\n1,2\n".into(), 1));
}

#[test]
fn a_file_is_replaced_by_either_slash() {
    let folder = Folder::new();
    folder.write("out/a.csv", "old").write("out/b.csv", "old");
    folder.run(&format!(r"{RUN} --out out\a.csv --events out/b.csv"));
    assert!(["out/a.csv", "out/b.csv"].iter().all(|name| folder.read(name).starts_with("step,id")));
}

#[test]
fn the_journal_of_a_sweep_that_is_running_is_left_alone() {
    let folder = Folder::new();
    folder.write("sweep.csv.runs", "throng sweep 0\n");
    let journal = File::open(folder.path("sweep.csv.runs")).unwrap();
    journal.lock().unwrap();
    folder.refuses("sweep vicsek --agents 20 --steps 4 --vary world.dt=1,2", &["another sweep"]);
    assert_eq!(folder.names(), ["sweep.csv.runs"]);
}
