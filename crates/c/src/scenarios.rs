//! Starting a world from a scenario.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use throng::either;
use throng::formats::Scenario;

use crate::handle::{ThrongWorld, create, free, read};
use crate::raw::{self, Room, put};
use crate::status::{ThrongStatus, guard, need};
use crate::world::ThrongExecution;

/// A scenario that has been read, and can still be changed before it starts.
pub struct ThrongScenario(Scenario);

/// Opens a scenario file or, if there is no such file, the built-in scenario of that name. A
/// recording opens as a scenario too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_scenario_open(
    path_or_name: *const c_char,
    scenario: Option<&mut MaybeUninit<Option<Box<ThrongScenario>>>>,
) -> ThrongStatus {
    create("scenario", scenario, || {
        // SAFETY: the header asks for a string.
        let path_or_name = unsafe { raw::text("path_or_name", path_or_name) }?;
        Ok(ThrongScenario(Scenario::open(path_or_name)?))
    })
}

/// Reads a scenario from its TOML text. Errors call it `name`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_scenario_parse(
    name: *const c_char,
    text: *const c_char,
    scenario: Option<&mut MaybeUninit<Option<Box<ThrongScenario>>>>,
) -> ThrongStatus {
    create("scenario", scenario, || {
        // SAFETY: the header asks for two strings.
        let (name, text) = unsafe { (raw::text("name", name)?, raw::text("text", text)?) };
        Ok(ThrongScenario(Scenario::parse(name, text)?))
    })
}

/// Frees a scenario. The worlds that it started go on.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scenario_free(scenario: Option<Box<ThrongScenario>>) {
    free(scenario);
}

/// Overrides a dotted key, such as "kind.bird.max_speed", with a TOML value. Its angles are degrees.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_scenario_set(
    scenario: Option<&mut ThrongScenario>,
    key: *const c_char,
    value: *const c_char,
) -> ThrongStatus {
    guard(|| {
        // SAFETY: the header asks for two strings.
        let (key, value) = unsafe { (raw::text("key", key)?, raw::text("value", value)?) };
        Ok(need("scenario", scenario)?.0.set(key, value)?)
    })
}

/// Scales its counts to this many agents in all, and its world with them.
#[unsafe(no_mangle)]
pub extern "C" fn throng_scenario_scale_to(
    scenario: Option<&mut ThrongScenario>,
    agents: usize,
) -> ThrongStatus {
    guard(|| need("scenario", scenario).map(|scenario| scenario.0.scale_to(agents)))
}

/// Checks the whole scenario, and builds its world. `execution` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_scenario_start(
    scenario: Option<&ThrongScenario>,
    execution: *const ThrongExecution,
    world: Option<&mut MaybeUninit<Option<Box<ThrongWorld>>>>,
) -> ThrongStatus {
    create("world", world, || {
        // SAFETY: the header asks for a definition.
        let execution = unsafe { ThrongExecution::read(execution) }?;
        let ThrongScenario(scenario) = need("scenario", scenario)?;
        Ok(ThrongWorld::new(scenario.start_any(execution)?))
    })
}

/// What was left out of the tables that the world started from, such as agents that a tracker lost.
/// It is a string with a line for each note, to show to the user. `count` includes its zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_notes(
    world: Option<&ThrongWorld>,
    text: *mut c_char,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    read(world, |any| {
        let notes = either!(any, run => run.notes().join("\n"));
        // SAFETY: the header asks for `capacity` bytes of room.
        unsafe { Room::fixed("text", text.cast(), capacity) }?.fill(notes.bytes().chain([0]), count)
    })
}

/// How many steps the world's scenario asks for. Nothing stops it from taking more.
#[unsafe(no_mangle)]
pub extern "C" fn throng_world_planned_steps(
    world: Option<&ThrongWorld>,
    steps: Option<&mut MaybeUninit<u64>>,
) -> ThrongStatus {
    read(world, |any| put("steps", steps, either!(any, run => run.planned_steps())))
}
