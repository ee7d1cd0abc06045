//! Every call is a command that survives as bytes, and a recording of a world plays as that world did.

use throng::host::{Agreement, Run};
use throng::*;

use crate::army::{Army, block, soldier};
use crate::random_calls::{Counting, Dice, Host};
use crate::support::{steps, world};

fn replay<const D: usize>(bytes: &[u8]) -> Result<Run<D>>
where
    Dim<D>: Dimension<D>,
{
    let (recording, execution) =
        (Recording::from_bytes(bytes.into())?, Execution::new().threads(1));
    let mut run =
        Run::replay_with_rules(&recording, execution, |_| Some(SharedRule::new(Counting)))?;
    (0..run.steps_left()).for_each(|_| run.step().unwrap());
    Ok(run)
}

fn outcome<const D: usize>(run: &Run<D>) -> (Option<u64>, Option<u64>) {
    let Agreement { agreed, differed, .. } = run.agreement().unwrap();
    (agreed, differed)
}

fn random_calls_replay<const D: usize>(seed: u64)
where
    Dim<D>: Dimension<D>,
{
    let (mut host, mut dice) = (Host::<D>::new(seed, Execution::new().threads(1)), Dice(!seed));
    // The first snapshot is from before the recording, which must then hold all of it.
    let (mut snapshots, mut bytes) = (vec![host.world.snapshot()], Vec::new());
    host.world.start_recording(3);
    for _ in 0..150 {
        let _ = host.call();
        match dice.below(30) {
            0 | 1 => snapshots.push(host.world.snapshot()),
            2 => host.world.restore(&snapshots[dice.below(snapshots.len())]),
            3 => bytes.extend(host.world.take_recording()),
            _ => steps(&mut host.world, dice.below(2)),
        }
    }
    bytes.extend(host.world.stop_recording());
    let run = replay::<D>(&bytes).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    assert_eq!(run.world().save().difference(&host.world.save()), None, "seed {seed}");
    assert_eq!(
        (outcome(&run), run.notes()),
        ((Some(host.world.steps()), None), &[][..]),
        "seed {seed}"
    );
}

#[test]
fn random_calls_and_rollbacks_replay_to_the_same_save() {
    (0..100).for_each(random_calls_replay::<2>);
    (0..20).for_each(random_calls_replay::<3>);
}

#[test]
fn peers_that_exchange_bytes_stay_in_step() {
    let mut peers = [world(Settings::<2>::new()), world(Settings::new())];
    let mut send = |command: Command<2>| {
        let received = Command::from_bytes(&command.to_bytes()).unwrap();
        let results = [peers[0].apply(&command), peers[1].apply(&received)];
        assert_eq!((&results[0], peers[0].state_hash()), (&results[1], peers[1].state_hash()));
        results[0].clone()
    };
    let kind = soldier().lock(LockOn::new(9.0, 3.0)).into();
    let Ok(Applied::Kind(kind)) = send(Command::AddKind { kind }) else { panic!() };
    let spawns = vec![Spawn::new(kind, [1.0, 1.0]), Spawn::new(kind, [4.0, 1.0]).team(1)];
    let Ok(Applied::Agents(ids)) = send(Command::Spawn { spawns }) else { panic!() };
    assert_eq!(send(Command::ToggleLock { agent: ids[0] }), Ok(Applied::Target(Some(ids[1]))));
    assert!(send(Command::LockCandidate { agent: ids[0], target: ids[0] }).is_err());
    assert!(send(Command::Teleport { agent: ids[0], position: [1e30, 0.0] }).is_err());
    assert!(send(Command::Order { agents: ids, order: Order::move_to([9.0, 9.0]) }).is_ok());
    assert_eq!(send(Command::Step), Ok(Applied::Nothing));
}

#[test]
fn a_command_for_a_group_goes_without_those_who_have_left_since() {
    let mut world = world(Settings::<2>::new());
    let kind = world.add_kind(soldier()).unwrap();
    let ids = world.spawn_many(&[0.0, 2.0, 4.0].map(|x| Spawn::new(kind, [x, 0.0]))).unwrap();
    world.despawn(ids[0]).and(world.stow(ids[1])).unwrap();
    assert!(world.order(&ids, Order::Hold).is_err());
    world.apply(&Command::Order { agents: ids.clone(), order: Order::Hold }).unwrap();
    assert_eq!(world.agent(ids[2]).unwrap().orders().count(), 1);
    assert!(world.apply(&Command::Stow { agent: ids[0] }).is_err());
    world.apply(&Command::Despawn { agents: ids.clone() }).unwrap();
    assert!(ids.iter().all(|id| world.id(id.number()).is_err()));
}

#[test]
fn a_command_that_is_cut_damaged_or_for_another_world_is_refused() {
    let bytes = Command::<2>::AddKind { kind: Kind::new().rule(Counting).into() }.to_bytes();
    let read = |bytes: &[u8]| {
        Command::<2>::from_bytes_with_rules(bytes, |_| Some(SharedRule::new(Counting)))
    };
    assert!(read(&bytes).is_ok());
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 8);
        assert!(read(&damaged).is_err() && read(&bytes[..place]).is_err());
    }
    assert!(Command::<2>::from_bytes(&bytes).unwrap_err().to_string().contains("\"counting\""));
    assert!(Command::<3>::from_bytes(&bytes).unwrap_err().to_string().contains("dimensions"));
}

/// A march of 20 steps, with a hash after each.
fn march() -> Vec<u8> {
    let mut army = Army::new();
    army.start_recording(1);
    let ids = army.add(soldier(), 0, block(2, 1, 1.5, [5.0, 5.0]));
    steps(&mut army, 10);
    army.send(&ids, [25.0, 5.0]);
    steps(&mut army, 10);
    army.stop_recording()
}

/// The recording, with `old` replaced by as many bytes in the frame that has it.
fn forged(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    let place = bytes.windows(old.len()).position(|found| found == old).unwrap();
    bytes[place..place + old.len()].copy_from_slice(new);
    let mut frame = 12;
    while frame < bytes.len() {
        let end =
            frame + 12 + u64::from_le_bytes(bytes[frame..frame + 8].try_into().unwrap()) as usize;
        let checksum = crc32fast::hash(&bytes[frame + 12..end]);
        bytes[frame + 8..frame + 12].copy_from_slice(&checksum.to_le_bytes());
        frame = end;
    }
    bytes
}

#[test]
fn a_replay_names_the_first_step_at_which_it_differs() {
    let run = replay::<2>(&forged(march(), &25_f32.to_be_bytes(), &26_f32.to_be_bytes())).unwrap();
    assert_eq!((outcome(&run), run.world().steps()), ((Some(10), Some(11)), 20));
}

#[test]
fn a_recording_of_another_version_plays_and_says_so() {
    let version = env!("CARGO_PKG_VERSION");
    let run =
        replay::<2>(&forged(march(), version.as_bytes(), "9".repeat(version.len()).as_bytes()))
            .unwrap();
    assert!(matches!(run.notes(), [note] if note.contains("999") && note.contains("may differ")));
    assert_eq!(outcome(&run), (Some(20), None));
}

#[test]
fn a_recording_that_is_cut_anywhere_plays_up_to_the_cut() {
    let (bytes, mut reached) = (march(), Vec::new());
    for length in 0..bytes.len() {
        match replay::<2>(&bytes[..length]) {
            Ok(run) => {
                assert!(run.notes()[0].contains("cut off") && outcome(&run).1.is_none());
                reached.push(run.world().steps());
            }
            Err(error) => {
                assert!(reached.is_empty() && matches!(error, Error::BadRecording { .. }))
            }
        }
    }
    reached.dedup();
    assert_eq!(reached, Vec::from_iter(0..=20));
}

#[test]
fn a_rollback_takes_a_few_bytes() {
    let mut army = Army::new();
    army.add(soldier(), 0, block(10, 10, 1.5, [5.0, 5.0]));
    army.start_recording(0);
    let snapshot = army.snapshot();
    army.take_recording();
    army.restore(&snapshot);
    assert!(army.take_recording().len() < 50);
}
