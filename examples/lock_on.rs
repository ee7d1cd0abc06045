//! A player locks on, and flicks a stick to cycle through the targets in view.

use throng::{Kind, Latch, LockOn, Settings, Spawn, World2};

fn main() -> throng::Result<()> {
    let mut world = World2::new(Settings::new())?;
    let kind = world.add_kind(Kind::new().lock(LockOn::new(20.0, 45_f32.to_radians())))?;
    let player = world.spawn(Spawn::new(kind, [0.0, 0.0]))?;
    for place in [[10.0, 4.0], [6.0, 0.0], [9.0, -5.0], [-3.0, 0.0]] {
        world.spawn(Spawn::new(kind, place).team(1))?;
    }
    println!("{} targets in view", world.candidates(player)?.len());

    world.lock(player)?;
    let mut latch = Latch::default();
    for stick in [0.0, 1.0, 1.0, 1.0, 0.0, -1.0, 0.0, -1.0] {
        if let Some(way) = latch.update(stick) {
            world.cycle_lock(player, way)?;
        }
        world.step();
        for event in world.events() {
            println!("stick {stick:4}: {} {:?}", event.kind, event.other);
        }
    }
    Ok(())
}
