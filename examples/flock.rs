//! A flock in 3D, and what each pass of its last step cost.

use throng::{Boids, Boundary, Kind, Pass, Scatter, Settings, World3};

fn main() -> throng::Result<()> {
    let mut world = World3::new(Settings::new().size([60.0; 3]).boundary(Boundary::Wrap))?;
    let rules = Boids::new(4.0).cohesion(0.5).alignment(1.0).separation(3.0).separation_range(1.5);
    let bird = world.add_kind(Kind::new().min_speed(4.0).max_speed(8.0).boids(rules))?;
    world.scatter(Scatter::new(bird, 15_000).speed(6.0))?;

    for _ in 0..120 {
        world.step();
    }

    let stats = world.stats();
    for &pass in Pass::ALL.iter().filter(|&&pass| !stats.time(pass).is_zero()) {
        println!("{pass:<20}{:>12.2?}", stats.time(pass));
    }
    println!("{:.1} neighbours an agent, hash {:016x}", stats.neighbours(), world.state_hash());
    Ok(())
}
