//! A turret turns from 350 to 10 degrees: the short way across zero, and then the long way back.

use throng::motion::Turn;
use throng::{Kind, Order, Settings, Spawn, World2};

fn main() -> throng::Result<()> {
    let mut world = World2::new(Settings::new().dt(0.5))?;
    let turret = world.add_kind(Kind::new().turn_rate(90_f32.to_radians()))?;
    let id = world.spawn(Spawn::new(turret, [0.0, 0.0]).heading(350_f32.to_radians()))?;
    world.order(&[id], Order::face(10_f32.to_radians(), Turn::Shortest))?;
    world.queue(&[id], Order::face(350_f32.to_radians(), Turn::Left))?;

    while world.agent(id)?.orders().next().is_some() {
        world.step();
        let ended = world.events().first().map(|event| event.kind.to_string()).unwrap_or_default();
        println!("{:6.1} {ended}", world.agent(id)?.heading().to_degrees().rem_euclid(360.0));
    }
    Ok(())
}
