//! Runs on public data sets, which are not part of the project. `THRONG_DATA` names their folder.

use std::collections::BTreeSet;
use std::path::Path;

use throng::formats::{LevelOptions, Scenario, read_level, read_map};
use throng::plumbing::{Trip, read_trips};
use throng::{EventKind, Execution, Kind, Obstacle, Order, Settings, Spawn, Terrain, World2};

use crate::support::Folder;

pub fn data(name: &str) -> Vec<u8> {
    let folder = std::env::var_os("THRONG_DATA").expect("THRONG_DATA should name the data folder");
    std::fs::read(Path::new(&folder).join(name)).unwrap()
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn pedestrian_trajectories_start_from_their_first_frame() {
    for (name, people, first) in [
        ("030_c_56_h0", 75, ["2.27855", "2.6407"]),
        ("traj_UNI_CORR_500_01", 1, ["4.6012", "1.8909"]),
    ] {
        let folder = Folder::new();
        folder.write("t.txt", data(&format!("trajectories/{name}.txt")));
        assert_eq!(folder.json("run t.txt --steps 60 --out o.csv")["agents"], people);
        assert_eq!(folder.rows("o.csv")[0][2..4], first);
    }
}

const MAPS: [&str; 6] =
    ["arena", "brc000d", "den520d", "BigGameHunters", "maze512-8-0", "Berlin_0_1024"];

/// A folder with a map as `m.map` and its trips as `m.scen`, and the trips.
fn benchmark(name: &str) -> (Folder, Vec<Trip>) {
    let folder = Folder::new();
    folder
        .write("m.map", data(&format!("maps/{name}.map")))
        .write("m.scen", data(&format!("maps/{name}.map.scen")));
    let trips =
        read_trips(folder.path("m.scen"), Some(&read_map(folder.path("m.map")).unwrap())).unwrap();
    (folder, trips)
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn route_gives_every_published_length() {
    for name in MAPS {
        let (folder, trips) = benchmark(name);
        let lengths: Vec<f64> =
            folder.run("route m.map m.scen").lines().map(|line| line.parse().unwrap()).collect();
        assert_eq!(lengths.len(), trips.len());
        for (trip, found) in trips.iter().zip(lengths) {
            // The files give 0 for a goal that cannot be reached.
            let unreachable = trip.length == 0.0 && trip.start != trip.goal;
            assert!(
                if unreachable {
                    found.is_infinite()
                } else {
                    (found - trip.length).abs() <= 1e-5 * trip.length
                },
                "{name}: {found} for {trip:?}"
            );
        }
    }
    let (folder, trips) = benchmark("losttemple");
    assert_eq!(folder.run("route m.map m.scen").lines().count(), trips.len());
}

const SOLDIER: &str = "[kind.soldier]\nradius = 0.4\nmax_speed = 3\nmax_accel = 6\n";

#[test]
#[ignore = "needs THRONG_DATA"]
fn forty_lone_units_at_once_walk_nearly_the_shortest_way() {
    for name in MAPS {
        let (folder, mut trips) = benchmark(name);
        trips.retain(|trip| trip.length > 0.0);
        for offset in 0..3 {
            // Two bodies cannot start on one tile, and the arena's trips share a few.
            let mut starts = BTreeSet::new();
            let chosen: Vec<_> = trips
                .iter()
                .skip(offset)
                .step_by(trips.len() / 40)
                .take(40)
                .filter(|trip| starts.insert(trip.start.map(f32::to_bits)))
                .collect();
            let centre = |[x, y]: [f32; 2]| format!("{x}.5,{y}.5");
            let rows: Vec<_> = chosen
                .iter()
                .map(|trip| format!("{},{}", centre(trip.start), centre(trip.goal)))
                .collect();
            folder.write("a.csv", format!("x,y,goal_x,goal_y\n{}", rows.join("\n")));
            folder.write(
                "s.toml",
                format!("[world]\ndt = 0.1\nmap = 'm.map'\n{SOLDIER}[[spawn]]\nfile = 'a.csv'"),
            );
            let allowed = |trip: &Trip| 1.15 * trip.length / 3.0 + 3.0;
            folder.run(&format!(
                "run s.toml --events e.csv --steps {:.0}",
                10.0 * allowed(chosen[chosen.len() - 1]) + 100.0
            ));
            let events = folder.rows("e.csv");
            assert_eq!(events.len(), chosen.len(), "{name}");
            let mut worst = 0_f64;
            for event in events {
                let (seconds, trip) = (
                    event[0].parse::<f64>().unwrap() / 10.0,
                    chosen[event[1].parse::<usize>().unwrap()],
                );
                assert!(
                    event[2].starts_with("arrived") && seconds <= allowed(trip),
                    "{name}: {event:?} for {trip:?}"
                );
                worst = worst.max(seconds / allowed(trip));
            }
            println!("{name}: at worst {worst:.3} of the time allowed");
        }
    }
}

/// A folder with the Iron Harvest mesh as `m.mesh` and its trips as `m.scen`, and the trips.
fn iron_harvest() -> (Folder, Vec<Trip>) {
    let folder = Folder::new();
    folder
        .write("m.mesh", data("meshes/scene_mp_2p_01.mesh"))
        .write("m.scen", data("meshes/scene_mp_2p_01.mesh.scen"));
    let trips = read_trips(folder.path("m.scen"), None).unwrap();
    (folder, trips)
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn routes_on_a_real_mesh_are_nearly_the_shortest() {
    let (folder, trips) = iron_harvest();
    let lengths = folder.run("route m.mesh m.scen");
    let ratio = |(line, trip): (&str, &Trip)| line.parse::<f64>().unwrap() / trip.length;
    let ratios = Vec::from_iter(lengths.lines().zip(&trips).map(ratio));
    assert!(ratios.len() == 2000 && ratios.iter().sum::<f64>() <= 1.01 * 2000.0);
    assert!(ratios.iter().all(|ratio| (0.9999..=1.1).contains(ratio)));
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn lone_units_on_a_real_mesh_walk_nearly_the_shortest_way() {
    let (folder, trips) = iron_harvest();
    let mut world = World2::new(Settings::new().dt(0.1)).unwrap();
    world.add_level(read_level(folder.path("m.mesh"), &LevelOptions::new()).unwrap()).unwrap();
    let kind = world.add_kind(Kind::new().radius(0.4).max_speed(3.0).max_accel(6.0)).unwrap();
    let (mut walked, mut worst) = (0, 0_f64);
    for trip in trips.iter().step_by(10) {
        // It fits if it has room at both ends, and needs no other way than a point's.
        let has_room = |at: [f32; 2]| world.free_spot(kind, at).unwrap() == Some(at.into());
        let route = world.route(kind, trip.start, trip.goal).unwrap();
        let is_as_short =
            route.is_some_and(|route| f64::from(route.length) < 1.1 * trip.length + 1.0);
        if !(is_as_short && has_room(trip.start) && has_room(trip.goal)) {
            continue;
        }
        let id = world.spawn(Spawn::new(kind, trip.start)).unwrap();
        world.order(&[id], Order::move_to(trip.goal)).unwrap();
        let (allowed, start) = (1.15 * trip.length / 3.0 + 3.0, world.steps());
        world.step();
        while world.events().is_empty() {
            world.step();
            worst = worst.max(0.1 * (world.steps() - start) as f64 / allowed);
            assert!(worst <= 1.0, "{trip:?}");
        }
        assert_eq!(world.events()[0].kind, EventKind::Arrived, "{trip:?}");
        world.despawn(id).unwrap();
        walked += 1;
    }
    println!("{walked} of 200 trips fit, and took at worst {worst:.3} of the time allowed");
    assert!(walked >= 40);
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn real_tiled_maps_load() {
    let folder = std::path::PathBuf::from(std::env::var("THRONG_DATA").unwrap()).join("tiled");
    let ruins = read_level(folder.join("raytmx/example.tmx"), &LevelOptions::new()).unwrap();
    assert!(
        ruins.obstacles.contains(&Obstacle::cuboid([10.0, 10.0], [13.0, 11.0]))
            && ruins.obstacles.len() > 100
    );
    let sandbox = folder.join("sticker-knight/map/sandbox.tmx");
    assert!(
        read_level(&sandbox, &LevelOptions::new()).unwrap_err().to_string().contains("`ground`")
    );
    let ground = read_level(&sandbox, &LevelOptions::new().walls(vec!["ground".into()])).unwrap();
    assert_eq!(ground.obstacles[0], Obstacle::cuboid([0.0, 991.0 / 32.0], [8.0, 1087.0 / 32.0]));
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn an_army_of_ten_thousand_crosses_a_real_map() {
    let (folder, trips) = benchmark("BigGameHunters");
    let mut scenario = format!("[world]\ndt = 0.033333333\nmap = 'm.map'\n{SOLDIER}");
    for (group, Trip { start: [x, y], goal: [goal_x, goal_y], .. }) in
        trips[999..=1719].iter().step_by(80).enumerate()
    {
        scenario += &format!(
            "[[spawn]]\ngroup = '{group}'\ncount = 1000\nlayout = 'tiles'\ncentre = [{x}.5, {y}.5]\n"
        );
        scenario += &format!("[[order]]\ngroup = '{group}'\nmove = [{goal_x}.5, {goal_y}.5]\n");
    }
    folder.write("s.toml", scenario);
    let mut run =
        Scenario::open(folder.path("s.toml")).unwrap().start::<2>(Execution::new()).unwrap();
    let goals = Vec::from_iter(
        trips[999..=1719].iter().step_by(80).map(|trip| trip.goal.map(|at| at + 0.5)),
    );
    let (mut ended, mut arrived, mut is_home) = (0, 0, vec![false; 10_000]);
    // When half, and when 95%, have been within 1.25 times the radius of their crowd.
    let (near, mut times) = (1.25 * 0.4 * (1000.0_f32 / 0.75).sqrt(), [f32::INFINITY; 2]);
    while run.world().steps() < 18_000 && ended < 10_000 {
        run.step().unwrap();
        let (world, map) = (run.world(), run.world().map().unwrap());
        ended += world.events().len();
        arrived += world
            .events()
            .iter()
            .filter(|event| matches!(event.kind, EventKind::Arrived | EventKind::ArrivedNear))
            .count();
        let [xs, ys] = world.columns().positions();
        assert!(
            xs.iter().zip(ys).all(|(&x, &y)| map.tile_at([x, y]).and_then(|tile| map.get(tile))
                == Some(Terrain::GROUND))
        );
        assert!(world.steps() != 3 || world.agents().all(|agent| agent.speed() > 0.0));
        assert!(world.steps() != 30 || world.agents().all(|agent| !agent.explain().awaits_route));
        if world.steps() % 15 == 0 {
            for (number, agent) in world.agents().enumerate() {
                is_home[number] |= agent.position().distance(goals[number / 1000].into()) <= near;
            }
            let home = is_home.iter().filter(|&&is_home| is_home).count();
            for (time, _) in times.iter_mut().zip([5000, 9500]).filter(|(_, count)| home >= *count)
            {
                *time = time.min(world.steps() as f32 / 30.0);
            }
        }
    }
    println!(
        "{arrived} arrived after {} s; half and 95% were home after {times:?}",
        run.world().steps() / 30
    );
    assert!(arrived == 10_000 && times[0] <= 240.0 && times[1] <= 410.0);
}
