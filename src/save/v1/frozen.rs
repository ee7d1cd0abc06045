//! Format 1, as plain structs. The names and the order of the fields are the format, so nothing here
//! may change, and nothing here may use a type of the engine's that could.

#![allow(dead_code, reason = "the upgrade has no use for some fields")]

use minicbor::data::Type;

use crate::codec::{Fault, Load, Reader, load, require};
use crate::math::Point;

macro_rules! structs {
    ($($name:ident $(<$d:ident>)? { $($field:ident: $type:ty),+ $(,)? })+) => {$(
        pub(super) struct $name $(<const $d: usize>)? {
            $(pub $field: $type),+
        }

        load!([$(const $d: usize)?] $name $(<$d>)?, |input| input.record(|input| {
            Ok(Self { $($field: input.field(stringify!($field))?),+ })
        }));
    )+};
}

macro_rules! enums {
    ($($name:ident $(<$d:ident>)? {
        $($key:literal => $case:ident $({ $($field:ident: $type:ty),+ })?),+ $(,)?
    })+) => {$(
        pub(super) enum $name $(<const $d: usize>)? {
            $($case $({ $($field: $type),+ })?),+
        }

        load!([$(const $d: usize)?] $name $(<$d>)?, |input| input.case(|name, input| match name {
            $($key => Ok(Self::$case $({ $($field: input.field(stringify!($field))?),+ })?),)+
            _ => Err(Fault::new("there is no such case")),
        }));
    )+};
}

/// A cache, which is passed over.
pub(super) struct Skipped;

load!([] Skipped, |input| Ok(input.cbor.skip().map(|()| Self)?));

pub(super) struct Bytes(pub Vec<u8>);

load!([] Bytes, |input| Ok(Self(input.cbor.bytes()?.into())));

/// A cost for each terrain.
pub(super) struct Class(pub Vec<u8>);

load!([] Class, |input| Ok(Self(input.cbor.bytes()?.into())), check |class| {
    require(class.0.len() == 256, "a class has 256 costs")
});

/// Every agent, under its number.
pub(super) struct Agents<const D: usize>(pub Vec<(u64, Agent<D>)>);

load!([const D: usize] Agents<D>, |input| {
    let mut all = Vec::new();
    input.numbered(|id, input| Agent::load(input).map(|agent| all.push((id, agent))))?;
    Ok(Self(all))
});

/// Waypoints, each with the length of the path beyond it. A path is written out where it is first
/// met, and after that as its number among those.
pub(super) enum Path<const D: usize> {
    First(Vec<(Point<D>, f32)>),
    Again(usize),
}

impl<const D: usize> Load for Path<D> {
    fn load(input: &mut Reader<'_>) -> Result<Self, Fault> {
        require(input.cbor.datatype()? == Type::Tag, "a path has a tag")?;
        match input.cbor.tag()?.as_u64() {
            28 => Load::load(input).map(Self::First),
            29 => Load::load(input).map(Self::Again),
            _ => Err(Fault::new("there is no such tag")),
        }
    }
}

/// The flags of a unit that outlast a step.
pub(super) mod status {
    pub const LED: u32 = 1;
    pub const ASLEEP: u32 = 1 << 5;
    pub const MOVED: u32 = 1 << 6;
    pub const UNTARGETABLE: u32 = 1 << 18;
    pub const AUTO_LOCK: u32 = 1 << 19;
    pub const DISTURBED: u32 = 1 << 23;
}

structs! {
    World<D> {
        settings: Settings<D>,
        steps: u64,
        kinds: Vec<Kind<D>>,
        ground: Option<Ground>,
        obstacles: Obstacles<D>,
        teams: Teams,
        units: bool,
        agents: Agents<D>,
        next_agent: u64,
        next_order: u64,
        routes: Skipped,
        converging: Vec<([u32; D], (u64, f64))>,
        events: Vec<Event>,
        next_events: Vec<Event>,
    }
    Settings<D> { dt: f32, seed: u64, size: Option<[f32; D]>, boundary: String }
    Ground { map: Map, version: u32, eased: u32, footprints: Skipped }
    Map { size: [u32; 2], tiles: Bytes, tile_size: f32, sight: Class, route_budget: u32, route_memory: usize }
    Obstacles<D> { all: Vec<(u64, Obstacle<D>)>, added: u64 }
    Teams { allied: Vec<(u32, u32)> }
    Event { agent: u64, kind: String, order: Option<u64>, other: Option<u64> }

    Kind<D> {
        name: String,
        max_speed: f32,
        min_speed: f32,
        max_accel: f32,
        max_brake: Option<f32>,
        drag: f32,
        turn_rate: f32,
        turn_radius: f32,
        boids: Option<Boids<D>>,
        vicsek: Option<Vicsek>,
        zones: Option<Zones>,
        rules: Vec<Rule>,
        lock: Option<LockOn>,
        radius: f32,
        mass: f32,
        layers: u32,
        yields: String,
        foresight: Option<f32>,
        class: Class,
    }
    Boids<D> {
        range: f32,
        separation_range: f32,
        cohesion: f32,
        separation: f32,
        alignment: f32,
        goal: Option<[f32; D]>,
        goal_weight: f32,
        coast: f32,
        horizon: f32,
        solver: String,
        view: f32,
        nearest: Option<usize>,
        cruise_speed: Option<f32>,
        cruise_weight: f32,
        wander: f32,
        reactions: Vec<Reaction>,
        goal_path: Vec<[f32; D]>,
        goal_speed: f32,
        margin: f32,
        margin_weight: f32,
    }
    Reaction { kind: u16, range: f32, weight: f32, flees: bool }
    Vicsek { range: f32, noise: f32 }
    Zones { repulsion: f32, orientation: f32, attraction: f32, view: f32, noise: f32 }
    Rule { name: String, range: f32 }
    LockOn { range: f32, half_angle: f32, keep_angle: f32, grace: f32, priority: String }

    Agent<D> {
        kind: u16,
        team: u16,
        position: Point<D>,
        velocity: Point<D>,
        heading: Point<D>,
        previous: Point<D>,
        tag: u64,
        memory: Vec<[u32; 4]>,
        state: Standing<D>,
    }
    Unit<D> {
        mode: Mode<D>,
        clearing: bool,
        progress: Progress,
        lock: Lock,
        limit: Option<String>,
        slip: f32,
        way: Skipped,
        rare: Option<Box<Rare<D>>>,
    }
    Motion<D> {
        remainder: Point<D>,
        wanted: Point<D>,
        swerve: Point<D>,
        pushed: Point<D>,
        aim: Skipped,
        slowing: f32,
        remaining: Skipped,
        beyond: Skipped,
        leash: Skipped,
        credit: Skipped,
        hindered: Skipped,
    }
    Progress { best: f32, last: f32, stalled: f32, weary: f32, patient: bool, retreat: f32, detour: i8 }
    Lock { target: Option<u64>, unseen: Option<u32> }
    Rare<D> { queue: Vec<(u64, Task<D>)>, camera: Option<Camera<D>>, scale: Scale, knock: Point<D> }
    Camera<D> { eye: Point<D>, facing: Point<D> }
    Scale { speed: f32, accel: f32, turn: f32 }
    Trip<D> {
        goal: Point<D>,
        path: Option<Path<D>>,
        passed: u32,
        crowd: f32,
        party: u32,
        group: Option<Group<D>>,
        top_speed: f32,
        facing: Option<f32>,
    }
    Group<D> { hub: Point<D>, breadth: f32, middle: Point<D>, spread: f32 }

    Run<D> { steps: u64, groups: Vec<(Option<String>, Vec<u64>)>, cues: Vec<Cue<D>> }
    Cue<D> { step: u64, group: Option<String>, action: Action<D>, source: Place }
    Place { file: String, line: Option<usize> }
    Formation { shape: String, facing: Option<f32>, spacing: Option<f32>, match_speed: bool }
}

enums! {
    Obstacle<D> {
        "ball" => Ball { centre: [f32; D], radius: f32 },
        "cuboid" => Cuboid { min: [f32; D], max: [f32; D] },
    }
    Standing<D> {
        "plain" => Plain,
        "unit" => Unit { mind: Box<Unit<D>>, status: u32, site: u32, motion: Motion<D> },
        "stowed" => Stowed { status: u32, rare: Option<Box<Rare<D>>> },
    }
    Mode<D> {
        "free" => Free,
        "busy" => Busy { order: u64, task: Task<D> },
        "driven" => Driven { velocity: Point<D> },
        "resting" => Resting,
        "settled" => Settled { goal: Point<D>, own: bool },
        "returning" => Returning { goal: Point<D> },
    }
    Task<D> {
        "move" => Move { trip: Trip<D> },
        "brake" => Brake { distance: f64 },
        "face" => Face { heading: f32, turn: String, left: Option<f64> },
        "align" => Align { goal: Point<D>, heading: f32, ending: String },
        "chase" => Chase { range: f32, quarry: Option<Skipped> },
        "stop" => Stop { ending: String },
        "settle" => Settle { goal: Point<D>, facing: Option<f32>, ending: String },
        "hold" => Hold,
        "resume" => Resume,
    }
    Action<D> {
        "edit" => Edit { corner: [u32; 2], opposite: [u32; 2], terrain: u8 },
        "give" => Give { order: Order<D>, queued: bool },
        "lock" => Lock { how: Locking },
        "despawn" => Despawn,
    }
    Locking { "best" => Best, "cycle" => Cycle { way: String }, "off" => Off, "auto" => Auto }
    Order<D> {
        "move" => Move { goal: [f32; D], formation: Formation },
        "waypoints" => Waypoints { points: Vec<[f32; D]> },
        "brake" => Brake { distance: f32 },
        "face" => Face { heading: f32, turn: String },
        "chase" => Chase { range: f32 },
        "stop" => Stop,
        "hold" => Hold,
        "resume" => Resume,
    }
}
