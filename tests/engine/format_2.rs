//! Whatever version 0.2.0 could save or record opens whole, and its orders end as they would have there.

#[path = "../fixtures/format-2/facts.rs"]
mod facts;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use throng::formats::{Scenario, read_recording, read_save};
use throng::host::Run;
use throng::*;

use crate::old_saves::describe::{Counting, endings};
use crate::old_saves::load;

const UNITS_IN_2D: [&str; 14] = [
    "orders-2d",
    "level",
    "mesh",
    "settling",
    "aligning",
    "returning",
    "stopping",
    "pacing",
    "pivot",
    "retreat",
    "waiting",
    "draft",
    "cues",
    "older-cues",
];

fn path(name: &str, extension: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-2");
    folder.join(name).with_extension(extension)
}

fn text(name: &str, extension: &str) -> String {
    std::fs::read_to_string(path(name, extension)).unwrap()
}

fn alone() -> Execution {
    Execution::new().threads(1)
}

fn assert_facts(name: &str, found: Vec<String>) {
    let (found, expected) = (BTreeSet::from_iter(found), text(name, "txt"));
    assert!(expected.lines().count() > 20);
    assert_eq!(expected.lines().find(|&fact| !found.contains(fact)), None, "{name}");
}

fn assert_whole<const D: usize>(name: &str)
where
    Dim<D>: Dimension<D>,
{
    assert_facts(name, facts::all(&load::<D>(&read_save(path(name, "save")).unwrap()).unwrap()));
}

fn assert_same_endings<const D: usize>(name: &str)
where
    Dim<D>: Dimension<D>,
{
    let mut run = Run::<D>::resume(&read_save(path(name, "save")).unwrap(), alone()).unwrap();
    assert_eq!(endings(&mut run, 1000), text(name, "endings"), "{name}");
    assert_eq!(run.world().validate(), Ok(()));
}

fn assert_replays<const D: usize>(name: &str)
where
    Dim<D>: Dimension<D>,
{
    let recording = read_recording(path(name, "rec")).unwrap();
    let rules = |_: &str| Some(SharedRule::new(Counting));
    let mut run = Run::<D>::replay_with_rules(&recording, alone(), rules).unwrap();
    (0..run.steps_left()).for_each(|_| run.step().unwrap());
    assert_facts(name, facts::lasting(run.world()));
    assert!(run.notes().iter().all(|note| !note.contains("cut off")), "{:?}", run.notes());
}

#[test]
fn agents_kinds_formulas_orders_and_levels_come_through() {
    UNITS_IN_2D.into_iter().chain(["flocks-2d"]).for_each(assert_whole::<2>);
    ["orders-3d", "flocks-3d"].into_iter().for_each(assert_whole::<3>);
}

#[test]
fn every_order_ends_with_its_own_id_and_the_same_event() {
    UNITS_IN_2D.into_iter().for_each(assert_same_endings::<2>);
    assert_same_endings::<3>("orders-3d");
}

#[test]
fn a_recording_of_every_command_plays_to_its_end() {
    assert_replays::<2>("calls-2d");
    assert_replays::<3>("calls-3d");
}

#[test]
fn a_scenario_with_every_new_key_runs_as_it_did() {
    let scenario = Scenario::open(path("../format-2", "toml")).unwrap();
    let mut run = scenario.start::<2>(alone()).unwrap();
    (0..5).for_each(|_| run.step().unwrap());
    assert_facts("cues", facts::all(run.world()));
    assert_eq!(endings(&mut run, 1000), text("cues", "endings"));
}
