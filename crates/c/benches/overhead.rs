//! Stepping 100,000 agents through the C functions against stepping them in Rust. The two take
//! turns in one run, so that a noisy machine slows both.

#[path = "../../../benches/support/table.rs"]
mod table;

use std::ffi::CString;
use std::hint::black_box;
use std::mem::MaybeUninit;

use table::{Table, compare};
use throng::formats::Scenario;
use throng::{Dim, Dimension, Execution};
use throng_c::*;

const AGENTS: usize = 100_000;
const STEPS: u64 = 240;

/// What a C function writes to its result.
fn result_of<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> ThrongStatus) -> T {
    let mut result = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut result)), ThrongStatus::Ok);
    // SAFETY: a call that works writes its result.
    unsafe { result.assume_init() }
}

fn start_through_c(name: &str) -> Option<Box<ThrongWorld>> {
    let name = CString::new(name).unwrap();
    // SAFETY: `name` is a string.
    let mut scenario = result_of(|made| unsafe { throng_scenario_open(name.as_ptr(), made) });
    assert_eq!(throng_scenario_scale_to(scenario.as_deref_mut(), AGENTS), ThrongStatus::Ok);
    // SAFETY: the execution may be null.
    result_of(|made| unsafe { throng_scenario_start(scenario.as_deref(), std::ptr::null(), made) })
}

fn rust_against_c<const D: usize>(name: &str) -> String
where
    Dim<D>: Dimension<D>,
{
    let mut scenario = Scenario::open(name).unwrap();
    scenario.scale_to(AGENTS);
    let (mut run, mut world) =
        (scenario.start::<D>(Execution::new()).unwrap(), start_through_c(name));
    // Behind a pointer the call cannot be inlined, as it could not be from C.
    let step: extern "C" fn(Option<&mut ThrongWorld>) -> ThrongStatus =
        black_box(throng_world_step);
    let mut in_rust = || {
        run.step().unwrap();
        run.world().len() as f64 / 1e3
    };
    let mut through_c = || {
        assert_eq!(step(world.as_deref_mut()), ThrongStatus::Ok);
        result_of(|len| throng_world_len(world.as_deref(), len)) as f64 / 1e3
    };
    let row = compare(STEPS, [&mut in_rust, &mut through_c]);
    let hash = result_of(|hash| throng_world_state_hash(world.as_deref(), hash));
    assert_eq!(hash, run.world().state_hash());
    row
}

fn main() {
    let Some(table) = Table::from_arguments() else { return };
    table.row("flock-2d, 100,000, Rust : C", || rust_against_c::<2>("flock-2d"));
    table.row("flock-3d, 100,000, Rust : C", || rust_against_c::<3>("flock-3d"));
}
