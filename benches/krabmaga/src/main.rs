//! flock-2d against the same rule on krABMaga's 2D field, one thread each.
//!
//! `cargo run --release --manifest-path benches/krabmaga/Cargo.toml`

#[allow(dead_code, reason = "only the rule is used")]
#[path = "../../support/plain.rs"]
mod plain;
#[allow(dead_code, reason = "there is one row")]
#[path = "../../support/table.rs"]
mod table;

use std::fmt;
use std::hash::{Hash, Hasher};

use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D, toroidal_distance};
use krabmaga::engine::location::Real2D;
use throng::Execution;
use throng::formats::Scenario;

const SIDE: f32 = 500.0;
const RANGE: f32 = 4.0;

#[derive(Clone, Copy)]
struct Bird {
    id: u32,
    position: [f32; 2],
    velocity: [f32; 2],
}

impl Location2D<Real2D> for Bird {
    fn get_location(self) -> Real2D {
        Real2D { x: self.position[0], y: self.position[1] }
    }

    fn set_location(&mut self, Real2D { x, y }: Real2D) {
        self.position = [x, y];
    }
}

impl PartialEq for Bird {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Bird {}

impl Hash for Bird {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id.hash(state);
    }
}

impl fmt::Display for Bird {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id.fmt(f)
    }
}

/// Returns the mean number of neighbours. It leaves out krABMaga's scheduler, in its favour.
fn step(birds: &mut [Bird], field: &mut Field2D<Bird>) -> f64 {
    birds.iter().for_each(|&bird| field.set_object_location(bird, bird.get_location()));
    field.lazy_update();
    let mut neighbours = 0;
    for bird in &mut *birds {
        let mut sums = plain::Sums::default();
        for other in field.get_neighbors_within_relax_distance(bird.get_location(), RANGE) {
            let apart = [0, 1].map(|axis| toroidal_distance(other.position[axis], bird.position[axis], SIDE));
            if other.id != bird.id && apart[0] * apart[0] + apart[1] * apart[1] <= RANGE * RANGE {
                sums.add(apart, other.velocity);
            }
        }
        neighbours += u64::from(sums.count);
        (bird.position, bird.velocity) = sums.steer(bird.position, bird.velocity, [SIDE; 2]);
    }
    neighbours as f64 / birds.len() as f64
}

fn main() {
    let mut run = Scenario::open("flock-2d").unwrap().start::<2>(Execution::new().threads(1)).unwrap();
    let bird = |(agent, id): (throng::Agent<'_, 2>, u32)| Bird { id, position: agent.position().into(), velocity: agent.velocity().into() };
    let mut birds: Vec<Bird> = run.world().agents().zip(0..).map(bird).collect();
    // It is the field that is not marked toroidal whose search goes across the seams.
    let mut field = Field2D::new(SIDE, SIDE, RANGE, false);
    let mut ours = || {
        run.step().unwrap();
        run.world().stats().neighbours()
    };
    let row = table::compare(120, [&mut ours, &mut || step(&mut birds, &mut field)]);
    println!("     a ms      b ms   b / a   a work  b work\n{row}   flock-2d : krabmaga");
}
