//! Bad input is refused where it enters, by name, and changes nothing.

use throng::{Boids, Boundary, Error, Execution, Kind, Scatter, Settings, Spawn, World2};

use crate::support::{bird, rules, world};

#[track_caller]
pub fn assert_names<T>(result: throng::Result<T>, setting: &str) {
    let error = result.err().expect("it should be refused");
    assert_eq!(error.setting(), Some(setting), "{error}");
    assert!(error.to_string().contains(setting), "{error}");
}

#[test]
fn bad_worlds() {
    for dt in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_names(World2::new(Settings::new().dt(dt)), "dt");
        assert_names(World2::new(Settings::new().size([5.0, dt])), "size");
    }
    assert_names(World2::new(Settings::new().boundary(Boundary::Wrap)), "size");
    assert_names(
        World2::with_execution(Settings::new(), Execution::new().threads(usize::MAX)),
        "threads",
    );
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    assert_names(
        World2::with_execution(Settings::new(), Execution::new().simd(foreign.parse().unwrap())),
        "simd",
    );
}

#[test]
fn bad_kinds() {
    let mut world = world(Settings::<2>::new());
    let good = world.add_kind(bird()).unwrap();
    for bad in [f32::NAN, -1.0] {
        let flocking = |rules: Boids<2>| bird().boids(rules);
        for (setting, kind) in [
            ("max_speed", bird().max_speed(bad)),
            ("min_speed", bird().min_speed(bad)),
            ("min_speed", bird().min_speed(9.0)),
            ("max_accel", bird().max_accel(bad)),
            ("drag", bird().drag(bad)),
            ("turn_rate", bird().turn_rate(bad)),
            ("turn_radius", bird().turn_radius(bad)),
            ("range", flocking(Boids::new(bad))),
            ("separation_range", flocking(rules().separation_range(bad))),
            ("cohesion", flocking(rules().cohesion(bad))),
            ("separation", flocking(rules().separation(bad))),
            ("alignment", flocking(rules().alignment(bad))),
            ("goal", flocking(rules().goal([bad * 1e20, 0.0]))),
            ("goal_weight", flocking(rules().goal_weight(bad))),
            ("coast", flocking(rules().coast(bad))),
            ("horizon", flocking(rules().horizon(bad))),
        ] {
            assert_names(world.replace_kind(good, kind.clone()), setting);
            assert_names(world.add_kind(kind), setting);
        }
    }
    assert!(world.kinds().eq([(good, &bird())]));
}

#[test]
fn an_unstable_step_is_refused_for_flocks_alone() {
    let mut world = world(Settings::<2>::new().dt(0.5));
    let mut add = |rules| world.add_kind(Kind::new().boids(rules));
    assert!(add(Boids::new(1.0).alignment(0.99)).is_ok());
    for rules in [
        Boids::new(1.0).alignment(1.0),
        Boids::new(1.0).horizon(0.5),
        Boids::new(1.0).coast(0.0).alignment(0.5),
    ] {
        assert!(matches!(add(rules), Err(Error::UnstableStep { limit: 0.5, .. })));
    }
    assert!(crate::support::world(Settings::<2>::new().dt(5.0)).add_kind(Kind::new()).is_ok());
}

#[test]
fn a_refused_call_changes_nothing() {
    let mut world = world(Settings::new().size([10.0; 2]).boundary(Boundary::Bounce));
    let kind = world.add_kind(bird()).unwrap();
    let good = Spawn::new(kind, [1.0, 1.0]);
    let [kept, gone] = [(); 2].map(|()| world.spawn(good).unwrap());
    world.despawn(gone).unwrap();
    let hash = world.state_hash();

    assert_names(world.spawn_many(&[good, Spawn::new(kind, [f32::NAN, 0.0])]), "position");
    assert_names(world.spawn(Spawn::new(kind, [11.0, 0.0])), "position");
    assert_names(world.spawn(good.velocity([0.0, f32::INFINITY])), "velocity");
    assert_names(world.spawn(good.heading(f32::NAN)), "heading");
    assert_names(world.scatter(Scatter::new(kind, usize::MAX)), "count");
    assert_names(world.scatter(Scatter::new(kind, 5).speed(-1.0)), "speed");
    assert_names(world.scatter(Scatter::new(kind, 5).within([5.0; 2], [4.0; 2])), "max");
    assert_names(world.query().nearest([f32::NAN; 2]), "point");
    assert_names(world.query().within_radius([0.0; 2], -1.0), "radius");
    assert!(world.despawn_many(&[kept, gone]).is_err());
    assert_eq!(world.state_hash(), hash);

    let mut other = crate::support::world(Settings::new());
    assert!(matches!(other.spawn(good), Err(Error::UnknownKind { .. })));
}
