//! A fingerprint of the state.

use super::World;
use crate::agents::Row;
use crate::math::Point;
use crate::math::random::mix;
use crate::orders::{Mode, Rare, Task, Unit};

impl<const D: usize> World<D> {
    /// A hash of the step count and of every agent's state, to the bit. Worlds that were given
    /// the same calls have the same hash, whatever their [`Execution`](crate::Execution), within
    /// one version of this crate.
    ///
    /// Tags are left out: they are the host's, and may differ between peers.
    pub fn state_hash(&self) -> u64 {
        let (state, rows) = (&self.state, &self.state.rows);
        let of_row = |row: usize| {
            let digest =
                Digest(state.registry.id(state.rows.slot[row]).0).row(&state.rows.get(row));
            let memories = (0..state.tuning(row).rules.len())
                .map(|place| state.registry.memory(place, rows.slot[row]));
            let digest = memories.fold(digest, |digest, memory| digest.numbers(&memory));
            state
                .units
                .get(row)
                .map_or(digest, |unit| {
                    digest
                        .word(rows.status[row].0)
                        .points(&[
                            rows.course.wanted.get(row),
                            rows.course.remainder.get(row),
                            rows.swerve.get(row),
                        ])
                        .numbers(&[rows.course.credit[row], rows.course.hindered[row]])
                        .unit(unit)
                })
                .0
        };
        // A sum, because the order of the rows must not matter.
        let agents = (0..state.rows.len()).map(of_row).fold(0, u64::wrapping_add);
        let mut digest = [state.steps, state.registry.next_id().0, state.orders, agents]
            .into_iter()
            .fold(Digest(state.seed), Digest::word);
        if let Some(ground) = &state.level.ground {
            digest = state
                .routes
                .ledger()
                .fold(digest.word(ground.version).word(ground.digest), Digest::word);
        }
        for (_, obstacle) in &state.level.obstacles.all {
            let (centre, half, radius) = obstacle.form();
            digest = digest.points(&[centre, half]).numbers(&[radius]);
        }
        for (id, stowed) in &self.state.stowed {
            digest = digest
                .word(id.0)
                .row(&stowed.row)
                .word(stowed.status.0)
                .rare(stowed.rare.as_deref());
        }
        state
            .teams
            .alliances()
            .fold(digest, |digest, (team, other)| digest.word(team).word(other))
            .0
    }
}

#[derive(Clone, Copy)]
struct Digest(u64);

impl Digest {
    fn word(self, word: impl Into<u64>) -> Self {
        Self(mix(self.0, word.into()))
    }

    fn numbers(self, numbers: &[f32]) -> Self {
        numbers.iter().map(|number| number.to_bits()).fold(self, Self::word)
    }

    fn points<const D: usize>(self, points: &[Point<D>]) -> Self {
        points.iter().fold(self, |digest, point| digest.numbers(&point.0))
    }

    fn row<const D: usize>(self, row: &Row<D>) -> Self {
        self.points(&[row.position, row.velocity, row.heading]).word(row.kind).word(row.team)
    }

    fn unit<const D: usize>(self, unit: &Unit<D>) -> Self {
        let progress = &unit.progress;
        let digest = self
            .numbers(&[
                progress.best,
                progress.last,
                progress.stalled,
                progress.weary,
                progress.retreat,
                progress.detour.into(),
            ])
            .numbers(&unit.way.as_ref().map(|way| way.digest()).unwrap_or_default())
            .word(unit.clearing)
            .word(unit.lock.target.map_or(u64::MAX, |target| target.0))
            .word(unit.lock.unseen.map_or(u64::MAX, u64::from))
            .rare(unit.rare.as_deref());
        let digest = match unit.mode {
            Mode::Free | Mode::Resting | Mode::Busy(..) => digest,
            Mode::Driven(point) | Mode::Returning(point) => digest.points(&[point]),
            Mode::Settled { goal, own } => digest.points(&[goal]).word(own),
        };
        unit.tasks().fold(digest, |digest, (id, task)| digest.word(id.0).task(task))
    }

    fn rare<const D: usize>(self, rare: Option<&Rare<D>>) -> Self {
        let Some(Rare { scale, knock, camera, .. }) = rare else { return self };
        let digest = self.numbers(&[scale.speed, scale.accel, scale.turn]).points(&[*knock]);
        camera.map_or(digest, |camera| digest.points(&[camera.0.eye, camera.0.facing]))
    }

    fn task<const D: usize>(self, task: &Task<D>) -> Self {
        let angle = |angle: Option<f32>| angle.unwrap_or(f32::INFINITY);
        match *task {
            Task::Move(ref trip) => {
                let (next, beyond) = trip.waypoint().unwrap_or_default();
                self.points(&[trip.goal, next]).numbers(&[
                    beyond,
                    trip.crowd,
                    trip.top_speed,
                    angle(trip.facing),
                ])
            }
            Task::Brake { distance } => self.word(distance.to_bits()),
            Task::Face { heading, turn, left } => {
                self.numbers(&[heading]).word(turn as u8).word(left.map_or(1, f64::to_bits))
            }
            Task::Align { goal, heading, ending } => {
                self.points(&[goal]).numbers(&[heading]).word(ending as u8)
            }
            Task::Settle { goal, facing, ending } => {
                self.points(&[goal]).numbers(&[angle(facing)]).word(ending as u8)
            }
            Task::Chase { range, quarry } => self.numbers(&[range]).word(quarry.is_some()),
            Task::Stop(ending) => self.word(ending as u8),
            Task::Hold => self.word(u8::MAX),
            Task::Resume => self,
        }
    }
}
