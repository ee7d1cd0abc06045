//! Writes `scenarios/spiral.csv`: 500 agents on a sunflower spiral, circling its centre.
//!
//! `cargo run --example spiral_table > scenarios/spiral.csv`

fn main() {
    let golden_angle = std::f32::consts::PI * (3.0 - 5_f32.sqrt());
    println!("x,y,vx,vy");
    for agent in 1..=500_u16 {
        let radius = f32::from(agent).sqrt();
        let (sin, cos) = libm::sincosf(f32::from(agent) * golden_angle);
        println!("{:.3},{:.3},{:.3},{:.3}", radius * cos, radius * sin, -5.0 * sin, 5.0 * cos);
    }
}
