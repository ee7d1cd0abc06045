//! What a game did long ago, or does over and over, leaves no trace.

use throng::glam::vec2;
use throng::*;

use crate::army::{Army, block, soldier, walled};

fn reloaded(world: &World2) -> World2 {
    World2::load(&world.save(), Execution::new().threads(1)).unwrap()
}

#[test]
fn a_loaded_world_forgets_a_replaced_kind_no_more_than_the_original_does() {
    let mut army = Army::new();
    let depot = army.add_obstacle(Obstacle::ball([0.0, 0.0], 3.0)).unwrap();
    let giant = army.add_kind(soldier().radius(5.0)).unwrap();
    army.replace_kind(giant, soldier().radius(0.1)).unwrap();
    let crowd = block(100, 100, 0.21, [0.0, 0.0]).into_iter();
    army.add(soldier().radius(0.1), 0, crowd.filter(|at| (3.2..10.4).contains(&at.length())));
    let workers = army.add(soldier().radius(0.1), 0, block(4, 5, 0.3, [20.0, 0.0]));
    let mut copy = reloaded(&army);
    for world in [&mut *army, &mut copy] {
        world.order(&workers, Order::approach(depot, 0.1)).unwrap();
    }
    assert_eq!(army.save().difference(&copy.save()), None);
}

#[test]
fn a_kind_may_change_its_class_any_number_of_times() {
    let mut army = Army::on(walled([20, 20], &[[10, 0, 10, 15]]));
    let boat = army.add_kind(soldier().class(Class::boat())).unwrap();
    let unit = army.add(soldier(), 0, [[5.0, 5.0]]);
    for terrain in 100..=255 {
        army.replace_kind(boat, soldier().class(Class::boat().cost(Terrain(terrain), 1))).unwrap();
    }
    army.send(&unit, [15.0, 5.0]);
    army.finish(20.0);
    assert_eq!(army.heard(unit[0]), [EventKind::Arrived]);
}

#[test]
fn routes_know_the_edges_of_a_world_that_was_once_cleared_of_obstacles() {
    let mut army = Army::with(Settings::new().size([60.0; 2]).boundary(Boundary::Bounce));
    let rocks = army.add_obstacles([[2.0; 2], [58.0; 2]].map(|at| Obstacle::ball(at, 1.0)));
    rocks.unwrap().into_iter().for_each(|rock| army.remove_obstacle(rock).unwrap());
    let units = army.add(soldier(), 0, block(5, 5, 1.5, [30.0, 30.0]));
    let kind = army.agent(units[0]).unwrap().kind();
    assert!(army.can_reach(kind, [30.0, 30.0], [30.0, 59.0]).unwrap());
    army.add_obstacle(Obstacle::ball([2.0, 2.0], 1.0)).unwrap();
    let mut copy = reloaded(&army);
    for world in [&mut *army, &mut copy] {
        world.order(&units, Order::move_in(Formation::new(Shape::Box), [30.0, 59.5])).unwrap();
    }
    assert_eq!(army.save().difference(&copy.save()), None);
}

#[test]
fn a_far_obstacle_that_has_been_removed_leaves_routes_as_they_were() {
    let mut army = Army::new();
    let trees = block(20, 20, 2.9, [0.0, 0.0]).into_iter().map(|at| Obstacle::ball(at, 1.0));
    army.add_obstacles(trees).unwrap();
    let kind = army.add_kind(soldier().radius(0.4)).unwrap();
    let route = |army: &Army| army.route(kind, [-40.0, 1.0], [0.0, 0.0]).unwrap();
    let before = route(&army);
    let far = army.add_obstacle(Obstacle::ball([1e5, 1e5], 1.0)).unwrap();
    army.remove_obstacle(far).unwrap();
    assert!(before.is_some() && route(&army) == before);
}

#[test]
fn groups_that_are_ordered_at_every_step_leave_no_flows_behind() {
    let mut army = Army::new();
    let groups =
        [0.0, 30.0, 60.0, 90.0].map(|y| (army.add(soldier(), 0, block(5, 5, 1.2, [0.0, y])), y));
    let sizes = [(); 2].map(|()| {
        for _ in 0..60 {
            let x = 100.0 + army.seconds();
            groups.iter().for_each(|(group, y)| army.send(group, [x, *y]));
            army.step();
        }
        army.stats().route_bytes()
    });
    assert!(sizes[0] > 0 && 2 * sizes[1] < 3 * sizes[0], "{sizes:?}");
}

#[test]
fn an_order_that_is_repeated_while_the_game_is_paused_counts_once() {
    let end = |clicks| {
        let mut army = Army::new();
        let group = army.add(soldier(), 0, block(4, 4, 1.2, [0.0, 0.0]));
        for _ in 0..clicks {
            army.send(&group, [20.0, 0.0]);
            army.queue(&group, Order::move_to([0.0, 10.0])).unwrap();
        }
        army.finish(40.0);
        army.places()
    };
    assert_eq!(end(100), end(2));
}

#[test]
fn an_alliance_that_is_declared_again_changes_nothing() {
    let mut army = Army::new();
    army.add_obstacle(Obstacle::ball([0.0, 0.0], 1.0).team(1).breach(5.0)).unwrap();
    let hash = army.state_hash();
    army.set_allied(0, 1, false);
    assert_eq!(army.state_hash(), hash);
    army.set_allied(0, 1, true);
    assert_ne!(army.state_hash(), hash);
}

#[test]
fn a_free_spot_is_free_for_every_team() {
    let mut army = Army::new();
    army.add_obstacle(Obstacle::cuboid([0.0, 0.0], [4.0, 4.0]).open_to([0])).unwrap();
    let kind = army.add_kind(soldier()).unwrap();
    let spot = army.free_spot(kind, vec2(3.5, 2.0)).unwrap().unwrap();
    let enemy = army.spawn(Spawn::new(kind, spot).team(1)).unwrap();
    assert_eq!(army.at(enemy), spot);
}

#[test]
fn a_rule_never_inherits_the_memory_of_another() {
    struct Named(&'static str);
    impl Rule<2> for Named {
        fn name(&self) -> &str {
            self.0
        }
        fn range(&self) -> f32 {
            0.0
        }
        fn steer(&self, _: &mut Surroundings<'_, 2>) -> Steer<2> {
            Steer::NONE
        }
    }
    let mut army = Army::new();
    let kind = |rule| Kind::new().rule(Named(rule));
    let [same, other] = ["a", "b"].map(|rule| army.add_kind(kind(rule)).unwrap());
    let id = army.one(kind("a"), [0.0, 0.0]);
    let mut after = |change: &dyn Fn(&mut World2) -> Result<()>| {
        army.set_memory(id, 0, [1.0; 4]).and(change(&mut army)).unwrap();
        army.agent(id).unwrap().memory(0)[0]
    };
    assert_eq!(after(&|world| world.set_kind(id, same)), 1.0);
    assert_eq!(after(&|world| world.set_kind(id, other)), 0.0);
    assert_eq!(after(&|world| world.replace_kind(other, kind("b").drag(1.0))), 1.0);
    assert_eq!(after(&|world| world.replace_kind(other, kind("c"))), 0.0);
}

#[test]
fn a_change_of_one_terrain_leaves_what_the_host_made_of_the_class() {
    let text = "kind.a = {}\nchange = [{ step = 1, set = { \"kind.a.speeds.swamp\" = 0.5 } }]";
    let mut run =
        formats::Scenario::parse("s", text).unwrap().start::<2>(Execution::new()).unwrap();
    let id = run.world().kind_id(0).unwrap();
    run.world_mut().replace_kind(id, Kind::new().class(Class::flier())).unwrap();
    (0..2).for_each(|_| run.step().unwrap());
    assert_eq!(run.world().kind(id).unwrap().class, Class::flier().speed(Terrain::SWAMP, 0.5));
}
