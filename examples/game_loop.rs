//! Fixed steps under uneven frames, with instance data for a GPU and a query under the cursor.

use std::time::Duration;

use throng::glam::vec2;
use throng::{Boids, Clock, Kind, Scatter, Settings, World2, bytemuck};

fn main() -> throng::Result<()> {
    let mut world = World2::new(Settings::new().dt(1.0 / 30.0))?;
    let fish = world.add_kind(Kind::new().max_speed(5.0).boids(Boids::new(3.0).alignment(1.0)))?;
    world.scatter(Scatter::new(fish, 1000).within([0.0, 0.0], [50.0, 50.0]).speed(3.0))?;

    let (mut clock, mut instances) = (Clock::new(&world), Vec::new());
    for frame in [7, 16, 16, 50, 2000, 16].map(Duration::from_millis) {
        for _ in 0..clock.advance(frame) {
            world.step();
        }
        world.write_instances(clock.blend(), &mut instances);
        let for_the_gpu: &[u8] = bytemuck::cast_slice(&instances);
        let under_cursor = world.query().within_radius(vec2(25.0, 25.0), 2.0)?;
        println!(
            "frame of {frame:>4?}: step {:>2}, {} bytes, {} fish under the cursor",
            world.steps(),
            for_the_gpu.len(),
            under_cursor.len()
        );
    }
    Ok(())
}
