//! A save goes on as its world would have, and one that is cut, damaged or newer is an error.

use throng::formats::{Run, Scenario};
use throng::*;

use crate::army::{Army, block, soldier, walled};
use crate::random_calls::{Dice, Host};
use crate::support::{steps, world};

fn alone() -> Execution {
    Execution::new().threads(1)
}

fn marching() -> Army {
    let mut army = Army::on(walled([30, 20], &[[15, 0, 15, 14]]));
    let ids = army.add(soldier(), 0, block(3, 2, 1.5, [5.0, 5.0]));
    army.send(&ids, [25.0, 5.0]);
    army.queue(&ids, Order::waypoints([[20.0, 18.0], [3.0, 3.0]])).unwrap();
    steps(&mut army, 40);
    army
}

/// The same bytes, with a checksum that suits them.
fn resealed(mut bytes: Vec<u8>) -> Result<Save> {
    let end = bytes.len() - 4;
    let checksum = crc32fast::hash(&bytes[..end]);
    bytes[end..].copy_from_slice(&checksum.to_le_bytes());
    Save::from_bytes(bytes)
}

#[test]
#[ignore = "long"]
fn every_built_in_scenario_resumes_to_the_same_bytes() {
    fn check<const D: usize>(name: &str, scenario: &Scenario)
    where
        Dim<D>: Dimension<D>,
    {
        let mut run = scenario.start::<D>(alone()).unwrap();
        (0..25).for_each(|_| run.step().unwrap());
        let mut resumed =
            Run::<D>::resume(&run.save(), Execution::new().threads(3).share_everything()).unwrap();
        assert_eq!(resumed.world().events(), run.world().events());
        (0..40).for_each(|_| run.step().and(resumed.step()).unwrap());
        assert_eq!(run.save().difference(&resumed.save()), None, "{name}");
        assert!(run.save() == resumed.save(), "{name}");
    }
    for name in Scenario::built_in_names() {
        let mut scenario = Scenario::open(name).unwrap();
        scenario.scale_to(1200);
        match scenario.dimensions().unwrap() {
            2 => check::<2>(name, &scenario),
            _ => check::<3>(name, &scenario),
        }
    }
}

#[test]
fn a_save_loads_at_every_step_of_every_order() {
    let face = Order::face(3.0, motion::Turn::Left);
    for order in [Order::brake(1.0), Order::move_to([8.0, 5.0]), face, Order::Stop, Order::Hold] {
        let mut army = marching();
        let ids = Vec::from_iter(army.columns().ids());
        army.order(&ids, order.clone()).unwrap();
        // Weakened, so that it overshoots.
        army.set_scale(ids[0], Scale::new().accel(0.2)).unwrap();
        for _ in 0..40 {
            let mut loaded = World2::load(&army.save(), alone()).unwrap();
            army.step();
            loaded.step();
            assert_eq!(army.save().difference(&loaded.save()), None, "{order:?}");
        }
    }
}

#[test]
fn a_run_that_is_rolled_back_gets_its_orders_again() {
    let scenario = Scenario::parse("s", include_str!("../fixtures/format-1.toml")).unwrap();
    let mut run = scenario.start::<2>(alone()).unwrap();
    let start = run.world().snapshot();
    let [first, again] = [(); 2].map(|()| {
        run.world_mut().restore(&start);
        (0..130).for_each(|_| run.step().unwrap());
        (run.world().len(), run.save())
    });
    assert_eq!((first.0, first.1 == again.1), (6, true));
}

#[test]
fn ids_go_on_from_where_they_were() {
    let mut army = marching();
    let (last, kind) = (army.id(5).unwrap(), army.kind_id(0).unwrap());
    army.despawn(last).unwrap();
    let mut loaded = World2::load(&army.save(), alone()).unwrap();
    assert!(matches!(loaded.agent(last), Err(Error::StaleId { id: 5, .. })));
    let new = loaded.spawn(Spawn::new(kind, [1.0, 1.0])).unwrap();
    assert_eq!((new.number(), loaded.order(&[new], Order::Hold).unwrap().number()), (6, 2));
    loaded.step();
    assert_eq!(loaded.events().iter().filter(|event| event.agent == last).count(), 2);
}

#[test]
fn every_cut_and_every_changed_byte_is_refused() {
    let bytes = marching().save().as_bytes().to_vec();
    for place in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[place] ^= 1 << (place % 8);
        assert!(
            Save::from_bytes(damaged).is_err() && Save::from_bytes(bytes[..place].into()).is_err()
        );
    }
    let message = |bytes: Vec<u8>| Save::from_bytes(bytes).unwrap_err().to_string();
    assert!(message(bytes[..900].into()).contains("cut off"));
    assert!(message(b"x,y\n1,2\n".into()).contains("not a throng save"));
    let mut newer = bytes;
    newer[8] += 1;
    assert!(matches!(resealed(newer), Err(Error::NewerSave { format: 3, .. })));
}

#[test]
fn wrong_contents_under_a_right_checksum_are_refused_or_harmless() {
    let (bytes, mut dice, mut loaded) = (marching().save().as_bytes().to_vec(), Dice(1), 0);
    for _ in 0..3000 {
        let mut wrong = bytes.clone();
        wrong[20 + dice.below(bytes.len() - 24)] =
            dice.pick(&[0, 1, 23, 0x40, 0x7f, 0xf5, 0xf6, 0xff]);
        if let Ok(world) = resealed(wrong).and_then(|save| World2::load(&save, alone())) {
            let mut host = Host::of(world, 0);
            steps(&mut host.world, 6);
            assert_eq!(host.not_finite(), None);
            loaded += 1;
        }
    }
    assert!((100..2000).contains(&loaded), "{loaded}");
}

#[test]
fn an_awkward_number_anywhere_in_a_save_is_refused_or_harmless() {
    const FLOAT: u8 = 0xfa;
    let old = &include_bytes!("../fixtures/format-1.save")[..];
    let (current, mut loaded) = (marching().save(), 0);
    let places = |bytes| (21..<[u8]>::len(bytes) - 8).map(move |place| (bytes, place));
    for (bytes, place) in places(old)
        .chain(places(current.as_bytes()))
        .filter(|(bytes, place)| bytes[place - 1] == FLOAT)
    {
        for number in [f32::NAN, f32::INFINITY, f32::MAX, -9e12, 9e8, 1e-42, 0.0, -1.0] {
            let mut wrong = bytes.to_vec();
            wrong[place..place + 4].copy_from_slice(&number.to_be_bytes());
            if let Ok(world) = resealed(wrong).and_then(|save| World2::load(&save, alone())) {
                let mut host = Host::of(world, 0);
                steps(&mut host.world, 8);
                assert_eq!(host.not_finite(), None, "{number} at {place}");
                World2::load(&host.world.save(), alone())
                    .unwrap_or_else(|error| panic!("{number} at {place}: {error}"));
                loaded += 1;
            }
        }
    }
    assert!(loaded > 500, "{loaded}");
}

#[test]
fn the_wrong_dimensions_and_a_missing_rule_are_named() {
    struct Still(f32);
    impl Rule<2> for Still {
        fn name(&self) -> &str {
            "still"
        }
        fn range(&self) -> f32 {
            self.0
        }
        fn steer(&self, _: &mut Surroundings<'_, 2>) -> Steer<2> {
            Steer::NONE
        }
    }
    let mut world = world(Settings::new());
    let kind = world.add_kind(Kind::new().rule(Still(1.0))).unwrap();
    let id = world.spawn(Spawn::new(kind, [0.0, 0.0]).tag(77)).unwrap();
    world.set_memory(id, 0, [1.0, 2.0, 3.0, f32::INFINITY]).unwrap();
    let save = world.save();
    assert_eq!(World3::load(&save, alone()).unwrap_err().setting(), Some("dimensions"));
    assert!(World2::load(&save, alone()).unwrap_err().to_string().contains("\"still\""));
    let with =
        |range| World2::load_with_rules(&save, alone(), |_, _| Some(SharedRule::new(Still(range))));
    assert!(with(2.0).is_err());
    let loaded = with(1.0).unwrap();
    let agent = loaded.agent(id).unwrap();
    assert_eq!((agent.memory(0), agent.tag()), ([1.0, 2.0, 3.0, f32::INFINITY], 77));
}

#[test]
fn a_difference_names_the_first_agent_and_field() {
    let base = marching().save();
    let after = |change: fn(&mut World2, [AgentId; 2]) -> Result<()>| {
        let mut world = World2::load(&base, alone()).unwrap();
        let ids = [2, 4].map(|number| world.id(number).unwrap());
        change(&mut world, ids).unwrap();
        let hash_differs = world.state_hash() != World2::load(&base, alone()).unwrap().state_hash();
        let found = base.difference(&world.save());
        assert_eq!(found.is_some(), hash_differs);
        found.map(|found| (found.agent(), found.field().to_string()))
    };
    assert_eq!(after(|world, [a, _]| world.set_tag(a, 9)), Some((Some(2), "tag".into())));
    assert_eq!(
        after(|world, [a, b]| world.set_team(b, 1).and(world.teleport(a, [1.0, 1.0]))),
        Some((Some(2), "position".into()))
    );
    assert_eq!(after(|world, [_, b]| world.despawn(b)), Some((Some(4), String::new())));
    assert_eq!(
        after(|world, _| world.order(&[], Order::Stop).map(drop)),
        Some((None, "next_order".into()))
    );
}

#[test]
fn a_difference_sees_the_orders_that_are_still_to_come() {
    let save = |name: &str, goal: &str| {
        let text = format!(
            "kind.a = {{}}\nspawn = [{{ at = [[0, 0]] }}]\norder = [{{ step = 5, move = {goal} }}]"
        );
        Scenario::parse(name, &text).unwrap().start::<2>(alone()).unwrap().save()
    };
    assert_eq!(save("a.toml", "[1, 2]").difference(&save("b.toml", "[1, 2]")), None);
    let found = save("a.toml", "[1, 2]").difference(&save("a.toml", "[1, 3]")).unwrap();
    assert_eq!(found.field(), "script.cues.0.action.give.order.move.goal");
}

#[test]
fn a_half_searched_route_goes_on_from_a_save_as_it_would_have() {
    let mut map = walled([90, 70], &[[40, 0, 41, 60], [60, 9, 61, 69]]).route_budget(100);
    map.fill([10, 20], [39, 40], Terrain::SWAMP).unwrap();
    let mut army = Army::on(map);
    let wader = soldier().class(Class::ground().cost(Terrain::SWAMP, 3));
    let ids = army.add(wader, 0, block(2, 2, 1.5, [5.0, 5.0]));
    army.send(&ids, [85.0, 65.0]);
    steps(&mut army, 30);
    assert!(army.agent(ids[0]).unwrap().explain().awaits_route);
    let mut loaded = World2::load(&army.save(), alone()).unwrap();
    [&mut *army, &mut loaded].into_iter().for_each(|world| steps(world, 300));
    assert!(!army.agent(ids[0]).unwrap().explain().awaits_route);
    assert_eq!(army.save().difference(&loaded.save()), None);
}

#[test]
fn the_hash_covers_the_tiles_of_the_map() {
    let hash = |tile| {
        let mut army = Army::on(Map::new(9, 9).unwrap());
        army.set_tiles(tile, tile, Terrain::WALL).unwrap();
        army.state_hash()
    };
    assert_ne!(hash([1, 2]), hash([2, 1]));
}

#[test]
fn a_snapshot_undoes_edits_and_can_be_restored_twice() {
    let mut army = marching();
    let snapshot = army.snapshot();
    steps(&mut army, 200);
    let unbroken = army.save();
    for _ in 0..2 {
        army.set_tiles([10, 14], [20, 19], Terrain::WALL).unwrap();
        army.step();
        army.restore(&snapshot);
        assert_eq!((army.steps(), army.map().unwrap().get([12, 16])), (40, Some(Terrain::GROUND)));
        steps(&mut army, 200);
        assert_eq!(army.save().difference(&unbroken), None);
    }
}
