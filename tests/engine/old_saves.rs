//! Whatever version 0.1.0 could save opens whole, and its orders end as they would have there.

#[path = "../fixtures/format-1/describe.rs"]
pub mod describe;

use std::path::Path;

use throng::host::Run;
use throng::*;

use self::describe::{Counting, describe, endings};

fn file(name: &str, extension: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1");
    std::fs::read(folder.join(name).with_extension(extension)).unwrap()
}

pub fn fixture(name: &str) -> Save {
    Save::from_bytes(file(name, "save")).unwrap()
}

pub fn load<const D: usize>(save: &Save) -> Result<World<D>>
where
    Dim<D>: Dimension<D>,
{
    World::load_with_rules(save, Execution::new().threads(1), |_, _| {
        Some(SharedRule::new(Counting))
    })
}

fn assert_whole<const D: usize>(name: &str)
where
    Dim<D>: Dimension<D>,
{
    let world = load::<D>(&fixture(name)).unwrap();
    let seen = describe(&world, |agent| agent.stops().into_iter().map(Into::into).collect());
    let expected = String::from_utf8(file(name, "txt")).unwrap();
    assert_eq!(
        seen.lines().zip(expected.lines()).find(|(seen, expected)| seen != expected),
        None,
        "{name}"
    );
    assert_eq!(seen.len(), expected.len(), "{name}");
}

fn assert_same_endings<const D: usize>(name: &str)
where
    Dim<D>: Dimension<D>,
{
    let mut run = Run::<D>::resume(&fixture(name), Execution::new().threads(1)).unwrap();
    assert_eq!(
        endings(&mut run, 2000),
        String::from_utf8(file(name, "endings")).unwrap(),
        "{name}"
    );
    assert_eq!(run.world().validate(), Ok(()));
}

#[test]
fn agents_kinds_orders_locks_and_maps_come_through() {
    for name in ["orders-2d", "flocks-2d", "routes", "settle", "align", "returning", "cues"] {
        assert_whole::<2>(name);
    }
    ["orders-3d", "flocks-3d"].into_iter().for_each(assert_whole::<3>);
}

#[test]
fn every_order_ends_with_its_own_id_and_the_same_event() {
    for name in ["orders-2d", "routes", "settle", "align", "returning", "stop", "cues"] {
        assert_same_endings::<2>(name);
    }
    assert_same_endings::<3>("orders-3d");
}

#[test]
fn an_upgraded_save_is_one_of_the_current_format() {
    let save = fixture("flocks-3d");
    assert!(load::<3>(&save).unwrap().save() == save);
}
