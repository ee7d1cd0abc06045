//! Rules that are written as formulas, and the named values that agents keep.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr::null;

use throng::{Command, Formula, NotFinite};

use crate::handle::ThrongWorld;
use crate::raw::{self, Room};
use crate::status::{Result, ThrongStatus};
use crate::values::{THRONG_UNSET, ThrongAgentId, ThrongKindId, given};

/// A number that formulas name.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongParam {
    /// Its name.
    pub name: *const c_char,
    /// Its number.
    pub number: f32,
}

/// A value that agents keep, and a formula for it.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongValue {
    /// Its name.
    pub name: *const c_char,
    /// In a kind, its first number. In a rule, its next.
    pub formula: *const c_char,
}

impl ThrongValue {
    /// # Safety
    /// Unless it is null, `first` points to `count` values, whose pointers are null or strings.
    pub(crate) unsafe fn read(
        name: &str,
        first: *const Self,
        count: usize,
    ) -> Result<Vec<(String, String)>> {
        // SAFETY: the caller's promise.
        unsafe {
            let read = |value: &Self| {
                Ok((
                    raw::text("name", value.name)?.into(),
                    raw::text("formula", value.formula)?.into(),
                ))
            };
            raw::items(name, first, count)?.iter().map(read).collect()
        }
    }
}

/// A rule that is written as formulas. Each is a string, or null to leave it out.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongFormula {
    /// Set by `throng_default_formula`.
    pub struct_size: usize,
    /// What reports call it. Default: "rule".
    pub name: *const c_char,
    /// Agents of any kind within this distance are its neighbours. Default: unset.
    pub range: f32,
    /// Only so many of the nearest are its neighbours. Default: 0, which is all in range.
    pub nearest: u32,
    /// A distance to cover, which is added to the offsets of the other rules.
    pub offset: *const c_char,
    /// A direction to turn to within the turn limits, and to fly along at top speed.
    pub heading: *const c_char,
    /// A velocity that carries the agent without turning it.
    pub drift: *const c_char,
    /// Numbers that its formulas name.
    pub params: *const ThrongParam,
    /// Default: 0.
    pub param_count: usize,
    /// What each of these values of the agent is after the step.
    pub next: *const ThrongValue,
    /// Default: 0.
    pub next_count: usize,
}

impl Default for ThrongFormula {
    fn default() -> Self {
        Self {
            struct_size: size_of::<Self>(),
            name: c"rule".as_ptr(),
            range: THRONG_UNSET,
            nearest: 0,
            offset: null(),
            heading: null(),
            drift: null(),
            params: null(),
            param_count: 0,
            next: null(),
            next_count: 0,
        }
    }
}

impl ThrongFormula {
    /// # Safety
    /// Its pointers are null or what their types say.
    pub(crate) unsafe fn to_formula(self) -> Result<(String, Formula)> {
        let mut rule = Formula::new();
        (rule.range, rule.nearest) =
            (given(self.range), (self.nearest > 0).then_some(self.nearest as usize));
        // SAFETY: the caller's promise.
        unsafe {
            rule.offset = raw::optional_text("offset", self.offset)?.map(String::from);
            rule.heading = raw::optional_text("heading", self.heading)?.map(String::from);
            rule.drift = raw::optional_text("drift", self.drift)?.map(String::from);
            rule.next = ThrongValue::read("next", self.next, self.next_count)?;
            for param in raw::items("params", self.params, self.param_count)? {
                rule.params.push((raw::text("name", param.name)?.into(), param.number));
            }
            Ok((raw::text("name", self.name)?.into(), rule))
        }
    }
}

/// Reads a named value of `count` agents into as many `numbers`. It is NaN for an agent whose kind lacks it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_values(
    world: Option<&ThrongWorld>,
    name: *const c_char,
    agents: *const ThrongAgentId,
    count: usize,
    numbers: *mut f32,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for a string, `count` ids, and room for as many numbers.
        let (name, agents, room) = unsafe {
            (raw::text("name", name)?, raw::items("agents", agents, count)?, Room::fixed("numbers", numbers, count)?)
        };
        world.value_index(name)?;
        let value = |&agent| Ok(world.agent(world.id(agent)?)?.value(name).unwrap_or(f32::NAN));
        room.fill(agents.iter().map(value).collect::<Result<Vec<_>>>()?, Some(&mut MaybeUninit::uninit()))
    })
}

/// Sets a named value of `count` agents from as many `numbers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_set_values(
    world: Option<&mut ThrongWorld>,
    name: *const c_char,
    agents: *const ThrongAgentId,
    count: usize,
    numbers: *const f32,
) -> ThrongStatus {
    commanding!(world => {
        // SAFETY: the header asks for a string, `count` ids, and as many numbers.
        let (name, agents, numbers) = unsafe {
            (raw::text("name", name)?, raw::items("agents", agents, count)?, raw::items("numbers", numbers, count)?)
        };
        let agents: Vec<_> = agents.iter().map(|&agent| world.id(agent)).collect::<throng::Result<_>>()?;
        Command::SetValues { name: name.into(), agents, numbers: numbers.into() }
    })
}

/// A formula that has given infinity or NaN. Such a result is left out.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct ThrongNotFinite {
    /// Its key in a scenario, such as "kind.fish.rules.school.offset", as a string that may be cut short.
    pub key: [c_char; 256],
    /// The kind whose formula it is.
    pub kind: ThrongKindId,
    /// The first step whose state would have shown such a result.
    pub step: u64,
    /// The lowest id among the agents that it failed for in that step.
    pub agent: ThrongAgentId,
    /// How many results have been left out since then.
    pub count: u64,
}

/// Each formula that has given a result that is not finite. The list only grows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn throng_world_not_finite(
    world: Option<&ThrongWorld>,
    reports: *mut ThrongNotFinite,
    item_size: usize,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> ThrongStatus {
    reading!(world => {
        // SAFETY: the header asks for room for `capacity` items.
        let room = unsafe { Room::new("reports", reports, item_size, capacity) }?;
        let report = |NotFinite { key, kind, step, agent, count, .. }: &NotFinite| ThrongNotFinite {
            key: raw::fixed_text(key),
            kind: kind.index() as u32,
            step: *step,
            agent: agent.number(),
            count: *count,
        };
        room.fill(world.not_finite().iter().map(report), count)
    })
}
