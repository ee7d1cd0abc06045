//! Speed 50 stops in exactly 400, whatever the length of a step.

use throng::{Kind, Order, Settings, Spawn, World2, motion};

fn main() -> throng::Result<()> {
    println!("it takes an acceleration of {}", motion::acceleration_between(50.0, 0.0, 400.0));
    for dt in [1.0, 0.3, 1.0 / 60.0] {
        let mut world = World2::new(Settings::new().dt(dt))?;
        let train = world.add_kind(Kind::new().max_brake(5.0))?;
        let id = world.spawn(Spawn::new(train, [0.0, 0.0]).velocity([50.0, 0.0]))?;
        world.order(&[id], Order::brake(400.0))?;
        while world.events().is_empty() {
            world.step();
        }
        println!(
            "dt {dt:.3}: at rest at {} after {} steps",
            world.agent(id)?.position().x,
            world.steps()
        );
    }
    Ok(())
}
