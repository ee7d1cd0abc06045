//! A unit finds its own braking point, and ends exactly on its goal.

use throng::{Kind, Order, Settings, Spawn, World2};

fn main() -> throng::Result<()> {
    let mut world = World2::new(Settings::new().dt(0.5))?;
    let tank = world.add_kind(Kind::new().max_speed(3.0).max_accel(2.0))?;
    let id = world.spawn(Spawn::new(tank, [0.0, 0.0]))?;
    world.order(&[id], Order::move_to([8.0, 6.0]))?;

    while world.events().is_empty() {
        world.step();
        let tank = world.agent(id)?;
        println!("at {:.3}, speed {:.3}", tank.position(), tank.speed());
    }
    println!("{}", world.events()[0].kind);
    Ok(())
}
