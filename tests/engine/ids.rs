//! An id names one agent for ever, and the order of the rows never shows.

use throng::{Error, Scatter, Spawn};

use crate::support::{bird, steps, world, wrapped};

#[test]
fn ids_hold_through_heavy_churn() {
    let mut world = world(wrapped::<2>(110.0));
    let kind = world.add_kind(bird()).unwrap();
    let spawn = |tag: u64| {
        Spawn::new(kind, [(tag * 37 % 1100) as f32 / 10.0, (tag * 91 % 1097) as f32 / 10.0])
            .tag(!tag)
    };
    let mut alive = world.spawn_many(&(0..5000).map(spawn).collect::<Vec<_>>()).unwrap();
    let mut dead = Vec::new();
    for step in 0..120 {
        for turn in 0..100 {
            dead.push(alive.remove((step * 131 + turn * 47) % alive.len()));
            world.despawn(dead[dead.len() - 1]).unwrap();
            alive.push(world.spawn(spawn(4999 + dead.len() as u64)).unwrap());
        }
        world.step();
        assert!(world.agents().map(|agent| agent.id()).eq(alive.iter().copied()));
        assert!(alive.iter().all(|&id| world.agent(id).unwrap().tag() == !id.number()));
    }
    for id in dead {
        assert!(matches!(world.despawn(id), Err(Error::StaleId { .. })));
        assert!(world.agent(id).is_err() && world.id(id.number()).is_err());
    }
    assert_eq!(world.len(), 5000);
    assert!(world.id(u64::MAX).is_err());
}

#[test]
fn raw_columns_match_their_ids() {
    let mut world = world(wrapped::<3>(30.0));
    let kind = world.add_kind(bird()).unwrap();
    world.scatter(Scatter::new(kind, 300).speed(6.0)).unwrap();
    steps(&mut world, 3);
    let columns = world.columns();
    assert_eq!(columns.positions()[0].len(), 300);
    for (row, id) in columns.ids().enumerate() {
        let agent = world.agent(id).unwrap();
        assert_eq!(columns.positions().map(|axis| axis[row]), agent.position().to_array());
        assert_eq!(columns.velocities().map(|axis| axis[row]), agent.velocity().to_array());
    }
}
