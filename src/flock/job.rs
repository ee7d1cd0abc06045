//! What the flock passes see of one job's rows.

use std::iter::StepBy;
use std::ops::Range;

use super::screen::{Screen, Surrounds};
use crate::agents::{JOB, Registry, Scale, Status, Tuning, point_at};
use crate::level::Level;
use crate::math::lanes::*;
use crate::math::random::mix;
use crate::spatial::{Scene, SpatialIndex};
use crate::units::locomotion::{Effects, scale_of};

/// One vector for each row of a job.
pub(super) type JobVectors<const D: usize> = [[f32; JOB]; D];

/// How a kind looks for its flockmates in one scene.
#[derive(Clone, Copy)]
pub(super) struct Look {
    /// Negative if it does not.
    pub range: f32,
    /// Zero when it takes all in range.
    pub nearest: f32,
    /// How many agents the nearest are chosen among, itself included.
    pub among: f32,
}

impl Look {
    pub const NONE: Self = Self::new(-1.0, 0);

    pub const fn new(range: f32, nearest: usize) -> Self {
        Self { range, nearest: nearest as f32, among: 0.0 }
    }
}

/// What every job reads: the state from before the step.
#[derive(Clone, Copy)]
pub(super) struct Before<'a, const D: usize> {
    pub scene: Scene<'a, D>,
    pub index: &'a SpatialIndex<D>,
    pub kinds: &'a [u32],
    pub teams: &'a [u32],
    pub slots: &'a [u32],
    /// Both are empty in a plain flock.
    pub status: &'a [Status],
    pub effects: &'a [Option<Box<Effects<D>>>],
    pub level: &'a Level<D>,
    pub tunings: &'a [Tuning<D>],
    pub looks: &'a [Look],
    pub registry: &'a Registry,
    pub one_kind: bool,
    /// Whether the nearest few may be of any kind.
    pub mixes_kinds: bool,
    /// Whether terrain changes the speed of some kind.
    pub terrain_scales: bool,
    pub dt: f32,
    pub seed: u64,
    pub step: u64,
}

/// A [`Before`] that borrows a state's columns one by one, so that the others can be changed beside it.
macro_rules! before {
    ($state:expr, $positions:expr, $len:expr, $index:expr, $isa:expr, $looks:expr, $one_kind:expr) => {
        Before {
            scene: $crate::spatial::Scene {
                positions: $positions.axes(),
                radii: None,
                len: $len,
                space: &$state.space,
                isa: $isa,
            },
            index: $index,
            kinds: &$state.agents.rows.kind,
            teams: &$state.agents.rows.team,
            slots: &$state.agents.rows.slot,
            status: &$state.agents.units.status,
            effects: &$state.agents.units.locomotion.effects,
            level: &$state.level,
            tunings: &$state.tunings,
            looks: $looks,
            registry: &$state.agents.registry,
            one_kind: $one_kind,
            mixes_kinds: false,
            terrain_scales: (0..$state.kinds.len())
                .any(|kind| $state.level.changes_speed_of(kind as u32)),
            dt: $state.settings.dt,
            seed: $state.settings.seed,
            step: $state.steps,
        }
    };
}
pub(super) use before;

/// A run of rows. Its own columns, and the `row` that its methods take, count from its start.
#[derive(Clone, Copy)]
pub(super) struct Job<'a, const D: usize> {
    pub before: &'a Before<'a, D>,
    pub first: usize,
    pub len: usize,
    /// The kind of all the rows, if they share one.
    pub kind: Option<usize>,
    /// Whether the flock passes move any of the rows.
    pub any_free: bool,
    /// Whether a wall may hide a neighbour from any of the rows.
    pub is_near_walls: bool,
    /// The flags that some row has.
    flags: Status,
}

/// An agent with one of these is not moved by the flock passes.
const NOT_FREE: Status = Status(Status::LED.0 | Status::ASLEEP.0);

impl<'a, const D: usize> Job<'a, D> {
    pub fn new(before: &'a Before<'a, D>, number: usize) -> Self {
        let first = number * JOB;
        let len = JOB.min(before.scene.len - first);
        let kinds = &before.kinds[first..first + len];
        let shared =
            before.one_kind || kinds.iter().fold(true, |all, &kind| all & (kind == kinds[0]));
        let status = before.status.get(first..first + len).unwrap_or(&[Status::NONE]);
        let any_free = status.iter().fold(false, |any, status| any | !status.has(NOT_FREE));
        let flags = status.iter().fold(Status::NONE, |all, &status| all | status);
        Self {
            before,
            first,
            len,
            kind: shared.then_some(kinds[0] as usize),
            any_free,
            is_near_walls: false,
            flags,
        }
    }

    /// Whether any row that the flock passes move has a velocity.
    pub fn any_coasts(self, velocity: &[&mut [f32]; D]) -> bool {
        let Some(status) = self.before.status.get(self.first..self.first + self.len) else {
            return true;
        };
        let moves = |axis: &&mut [f32]| {
            status
                .iter()
                .zip(&**axis)
                .fold(false, |any, (status, &part)| any | (!status.has(NOT_FREE) & (part != 0.0)))
        };
        velocity.iter().any(moves)
    }

    /// The same, having looked for walls within `range` of its rows.
    pub fn seeing(self, range: f32) -> Self {
        Self {
            is_near_walls: self
                .surrounds()
                .near(self.first..self.first + self.len, range)
                .is_some(),
            ..self
        }
    }

    pub fn surrounds(self) -> Surrounds<'a, D> {
        let Before { scene, level, kinds, teams, .. } = *self.before;
        Surrounds { scene, level, kinds, teams }
    }

    /// The walls that may hide those within `range` from the tile at `row`.
    #[inline(always)]
    pub fn screen<S: Simd>(self, row: usize, range: Floats<S>) -> Option<Screen<'a, D>> {
        if self.is_near_walls {
            self.surrounds().screen(self.first + row, range.0.reduce_max())
        } else {
            None
        }
    }

    /// The first row of each tile.
    #[inline(always)]
    pub fn tiles<S: Simd>(self, _: S) -> StepBy<Range<usize>> {
        (0..self.len).step_by(width::<S>())
    }

    #[inline(always)]
    pub fn kind_of(self, row: usize) -> usize {
        self.before.kinds[self.first + row] as usize
    }

    /// Each stretch of rows that share a kind, after that kind.
    #[inline(always)]
    pub fn runs(self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let (kinds, mut end) = (&self.before.kinds[self.first..][..self.len], 0);
        std::iter::from_fn(move || {
            let (start, &kind) = (end, kinds.get(end)?);
            let is_all_alike =
                |kinds: &&[u32]| kinds.iter().fold(true, |all, &it| all & (it == kind));
            end += match self.kind {
                Some(_) => kinds.len(),
                None => {
                    MAX_LANES
                        * kinds[end..].chunks_exact(MAX_LANES).take_while(is_all_alike).count()
                }
            };
            end += kinds[end..].iter().take_while(|&&other| other == kind).count();
            Some((kind as usize, start..end))
        })
    }

    /// The number of the agent in `row`.
    #[inline(always)]
    pub fn id(self, row: usize) -> u64 {
        self.before.registry.id(self.before.slots[self.first + row]).number()
    }

    /// Twice 32 random bits for each lane, from its id and a `key`.
    #[inline(always)]
    pub fn draws<S: Simd>(self, simd: S, row: usize, key: u64) -> [Ints<S>; 2] {
        let mut halves = [[0; MAX_LANES]; 2];
        for lane in 0..width::<S>().min(self.len - row) {
            let bits = mix(key, self.id(row + lane));
            (halves[0][lane], halves[1][lane]) = (bits as u32, (bits >> 32) as u32);
        }
        [load_ints(simd, &halves[0], 0), load_ints(simd, &halves[1], 0)]
    }

    /// The lanes of a tile whose agents are of a `kind`.
    #[inline(always)]
    pub fn of_kind<S: Simd>(self, simd: S, row: usize, kind: usize) -> Mask<S> {
        load_ints(simd, self.before.kinds, self.first + row).simd_eq(kind as i32)
            & self.live(simd, row)
    }

    /// The lanes of a tile that hold agents and not padding.
    #[inline(always)]
    pub fn live<S: Simd>(self, simd: S, row: usize) -> Mask<S> {
        first_lanes(simd, self.len - row)
    }

    #[inline(always)]
    pub fn positions<S: Simd>(self, simd: S, row: usize) -> Vectors<S, D> {
        Vectors::load(simd, &self.before.scene.positions, self.first + row)
    }

    /// `new` in the lanes that the flock passes move, and `old` in the others.
    #[inline(always)]
    pub fn if_free<S: Simd>(
        self,
        simd: S,
        row: usize,
        new: Vectors<S, D>,
        old: Vectors<S, D>,
    ) -> Vectors<S, D> {
        if self.flags.has(NOT_FREE) { Vectors::select(self.free(simd, row), new, old) } else { new }
    }

    /// The lanes that the flock passes move.
    #[inline(always)]
    pub fn free<S: Simd>(self, simd: S, row: usize) -> Mask<S> {
        if !self.flags.has(NOT_FREE) {
            return Mask::<S>::splat(simd, true);
        }
        !Status::lanes(simd, self.before.status, self.first + row, NOT_FREE)
    }

    /// A limit of each lane's kind, times that agent's own `factor`.
    #[inline(always)]
    pub fn limit<S: Simd>(
        self,
        simd: S,
        row: usize,
        pick: impl Fn(&Tuning<D>) -> f32,
        factor: fn(Scale) -> f32,
    ) -> Floats<S> {
        let limit = self.setting(simd, row, pick);
        if !self.is_scaled() {
            return limit;
        }
        let mut factors = [1.0; MAX_LANES];
        for (value, row) in factors[..width::<S>()].iter_mut().zip(row..self.len) {
            *value = factor(self.scale(row));
        }
        limit * Floats::load(simd, &factors, 0)
    }

    /// Whether the limits of some row may differ from those of its kind.
    #[inline(always)]
    pub fn is_scaled(self) -> bool {
        self.flags.has(Status::SCALED) || self.before.terrain_scales
    }

    /// An agent's own scale, with that of the terrain under it.
    fn scale(self, row: usize) -> Scale {
        let (before, row) = (self.before, self.first + row);
        let scale = scale_of(&before.effects[row]);
        let terrain =
            before.level.speed_at(before.kinds[row], point_at(&before.scene.positions, row));
        Scale { speed: scale.speed * terrain, ..scale }
    }

    /// A setting of each lane's kind.
    #[inline(always)]
    pub fn setting<S: Simd>(
        self,
        simd: S,
        row: usize,
        pick: impl Fn(&Tuning<D>) -> f32,
    ) -> Floats<S> {
        self.by_kind(simd, row, self.before.tunings, pick)
    }

    /// The same for how it looks for flockmates.
    #[inline(always)]
    pub fn look<S: Simd>(self, simd: S, row: usize, pick: impl Fn(&Look) -> f32) -> Floats<S> {
        self.by_kind(simd, row, self.before.looks, pick)
    }

    /// Looks each lane's kind up in `table`.
    #[inline(always)]
    pub fn by_kind<S: Simd, T>(
        self,
        simd: S,
        row: usize,
        table: &[T],
        pick: impl Fn(&T) -> f32,
    ) -> Floats<S> {
        match self.kind {
            Some(kind) => Floats::splat(simd, pick(&table[kind])),
            None => by_kind(simd, &self.before.kinds[self.first + row..], table, pick),
        }
    }
}

/// The columns that a job writes.
pub(super) struct Motion<'a, const D: usize> {
    pub position: [&'a mut [f32]; D],
    pub velocity: [&'a mut [f32]; D],
    pub heading: [&'a mut [f32]; D],
    /// Empty until some agent needs it.
    pub remainder: [&'a mut [f32]; D],
}
