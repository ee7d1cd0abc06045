//! The hash covers every field of a save, and a field with a default may be left out of one.

use std::collections::BTreeMap;
use std::ops::Range;

use minicbor::Decoder;
use minicbor::data::Type;
use throng::*;

use crate::old_saves::{fixture, load};
use crate::support::steps;

const HEADER: usize = 20;

/// Each value in the item that `cbor` is at, by its path without numbers.
fn find(cbor: &mut Decoder<'_>, path: &str, found: &mut Vec<(String, Range<usize>, Type)>) {
    let (start, kind) = (cbor.position(), cbor.datatype().unwrap());
    match kind {
        Type::MapIndef => {
            cbor.map().unwrap();
            while cbor.datatype().unwrap() != Type::Break {
                if cbor.datatype().unwrap() == Type::String {
                    let name = cbor.str().unwrap();
                    find(cbor, &format!("{path}.{name}"), found);
                } else {
                    (0..2).for_each(|_| find(cbor, path, found));
                }
            }
            cbor.set_position(cbor.position() + 1);
        }
        Type::Array => (0..cbor.array().unwrap().unwrap()).for_each(|_| find(cbor, path, found)),
        _ => cbor.skip().unwrap(),
    }
    found.push((path.into(), start..cbor.position(), kind));
}

fn values(save: &Save) -> Vec<(String, Range<usize>, Type)> {
    let (mut cbor, mut found) = (Decoder::new(save.as_bytes()), Vec::new());
    cbor.set_position(HEADER);
    find(&mut cbor, "", &mut found);
    found
}

/// The save with some of its bytes replaced, and a length and a checksum that suit.
fn with(save: &Save, range: Range<usize>, new: &[u8]) -> Result<Save> {
    let old = save.as_bytes();
    let mut bytes = [&old[..range.start], new, &old[range.end..old.len() - 4]].concat();
    let length = (bytes.len() - HEADER) as u64;
    bytes[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Save::from_bytes(bytes)
}

/// Other values for the place of this one.
fn others(value: &[u8], kind: Type) -> Vec<Vec<u8>> {
    let flipped = |place: usize, bit: u8| {
        let mut other = value.to_vec();
        other[place] ^= bit;
        other
    };
    let number = |number: f32| minicbor::to_vec(number).unwrap();
    let names = "ahead nearest to_all literal bounce line left speed braking stuck lost other";
    match kind {
        Type::MapIndef | Type::Array => Vec::new(),
        Type::Null => vec![number(1.0), vec![1], minicbor::to_vec("speed").unwrap()],
        Type::String => names.split(' ').map(|name| minicbor::to_vec(name).unwrap()).collect(),
        Type::F32 => vec![flipped(4, 1), number(1.0), number(0.5)],
        _ => [1, 2, 0x20].map(|bit| flipped(value.len() - 1, bit)).into(),
    }
}

/// Changes the first few values under each path. Counts in `taken` the changes that were accepted.
fn change_each_field<const D: usize>(name: &str, taken: &mut BTreeMap<String, u32>)
where
    Dim<D>: Dimension<D>,
{
    let mut world = load::<D>(&fixture(name)).unwrap();
    steps(&mut world, 6);
    let (save, hash, mut tried) = (world.save(), world.state_hash(), BTreeMap::new());
    for (path, range, kind) in
        values(&save).into_iter().filter(|(path, ..)| path.starts_with(".world."))
    {
        let times: &mut u32 = tried.entry((path.clone(), kind.to_string())).or_default();
        *times += 1;
        for other in
            others(&save.as_bytes()[range.clone()], kind).into_iter().filter(|_| *times <= 3)
        {
            let count = taken.entry(path.clone()).or_default();
            let changed = with(&save, range.clone(), &other).and_then(|save| load::<D>(&save));
            if let Some(changed) = changed.ok().filter(|changed| changed.save() != save) {
                assert_ne!(changed.state_hash(), hash, "{path}");
                *count += 1;
            }
        }
    }
}

#[test]
fn a_change_to_any_saved_field_is_refused_or_changes_the_hash() {
    let mut taken = BTreeMap::new();
    for name in ["orders-2d", "flocks-2d", "routes", "settle", "cues"] {
        change_each_field::<2>(name, &mut taken);
    }
    change_each_field::<3>("orders-3d", &mut taken);
    let accepted =
        Vec::from_iter(taken.iter().filter(|(_, count)| **count > 0).map(|(path, _)| path));
    assert!(accepted.len() * 10 > taken.len() * 8, "{taken:#?}");
    for end in [
        "settings.dt",
        "settings.origin",
        "kinds.max_speed",
        "kinds.name",
        "all.tag",
        "stream.breadth",
        "backoff.setbacks",
        "entries.turn",
        "frontier.level",
    ] {
        assert!(accepted.iter().any(|path| path.ends_with(end)), "{end}");
    }
}

#[test]
fn a_setting_a_table_or_a_column_that_a_save_lacks_has_its_default() {
    let save = fixture("settle");
    for path in [".settings.origin", ".kinds.mass", ".teams", ".agents.all.unit.contacts.slip"] {
        let (_, value, _) = values(&save)
            .into_iter()
            .find(|(found, range, _)| {
                let key = path.rsplit('.').next().unwrap();
                *found == format!(".world{path}")
                    && save.as_bytes()[..range.start].ends_with(key.as_bytes())
            })
            .unwrap();
        let key = value.start - 1 - path.rsplit('.').next().unwrap().len();
        let older = with(&save, key..value.end, &[]).unwrap();
        assert_eq!(load::<2>(&older).unwrap().save().difference(&save), None, "{path}");
    }
}
