//! How units, their orders and their events are kept in a save.

use std::sync::Arc;

use super::unit::Progress;
use super::{
    Camera, Cycle, Event, EventKind, Formation, Limit, Lock, Mode, Order, OrderId, Path, Quarry,
    Rare, Shape, Task, Teams, Trip, Unit, View,
};
use crate::codec::{Fault, Reader, Stored, Writer, by_name, cases, record, require, wrapper};
use crate::error::{check_amount, check_angle};
use crate::limits;

by_name!(Cycle, EventKind, Limit, Shape);
wrapper!([] OrderId);
wrapper!([const D: usize] Camera<D>);
record!([const D: usize] View<f32, D> { eye, facing });
record!([] Event { agent, kind, order, other });
record!([] Teams { allied });
record!([] Lock { target, unseen });
record!([] Formation { shape, facing, spacing, match_speed });

record!([const D: usize] Unit<D> { mode, clearing, progress, lock, limit, slip, way, rare } check |unit| {
    require(unit.waiting() == 0 || matches!(unit.mode, Mode::Busy(..)), "orders wait behind none")?;
    require((0.0..=1.0).contains(&unit.slip), "`slip` is a part of a step")
});
record!([const D: usize] Rare<D> { queue, camera, scale, knock } check |rare| {
    require(rare.queue.len() <= limits::QUEUE, "the queue is too long")
});
record!([] Progress { best, last, stalled, weary, patient, retreat, detour } check |progress| {
    let times = [progress.stalled, progress.weary, progress.retreat];
    require(times.iter().all(|time| *time >= 0.0), "a time is negative")?;
    require((-1..=1).contains(&progress.detour), "`detour` is a side")
});

cases!([const D: usize] Mode<D> {
    "free" => Free,
    "busy" => Busy(order, task),
    "driven" => Driven(velocity),
    "resting" => Resting,
    "settled" => Settled { goal, own },
    "returning" => Returning(goal),
});

cases!([const D: usize] Task<D> {
    "move" => Move(trip),
    "brake" => Brake { distance },
    "face" => Face { heading, turn, left },
    "align" => Align { goal, heading, ending },
    "chase" => Chase { range, quarry },
    "stop" => Stop(ending),
    "settle" => Settle { goal, facing, ending },
    "hold" => Hold,
    "resume" => Resume,
} check |task| match *task {
    Task::Brake { distance } => Ok(check_amount("distance", distance as f32)?),
    Task::Face { heading, left, .. } => {
        Ok(check_angle("heading", heading).and(check_angle("left", left.unwrap_or(0.0) as f32))?)
    }
    Task::Align { heading, .. }
    | Task::Settle { facing: Some(heading), .. }
    | Task::Move(Trip { facing: Some(heading), .. }) => Ok(check_angle("facing", heading)?),
    Task::Chase { range, .. } => Ok(check_amount("range", range)?),
    _ => Ok(()),
});

record!([const D: usize] Trip<D> { goal, path, passed, crowd, party, group, top_speed, facing } check |trip| {
    require(trip.path.as_ref().is_none_or(|path| (trip.passed as usize) < path.0.len()), "it is past its last waypoint")?;
    require(trip.crowd.is_finite() && trip.crowd >= 0.0 && trip.top_speed > 0.0, "its `crowd` or its `top_speed` is impossible")
});
record!([const D: usize] Quarry<D> { offset, reach, slack, fleeing } check |quarry| {
    let amounts = [quarry.reach, quarry.slack, quarry.fleeing];
    require(amounts.iter().all(|amount| (0.0..1e13).contains(amount)), "an amount is impossible")
});
wrapper!([const D: usize] Path<D>, check |path| {
    require(path.0.iter().all(|(_, beyond)| (0.0..f32::MAX).contains(beyond)), "a length is impossible")
});

/// A group may share a million waypoints, which are written once.
impl<const D: usize> Stored for Arc<Path<D>> {
    fn write(&self, out: &mut Writer) {
        out.shared(self);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self, Fault> {
        input.shared()
    }
}

cases!([const D: usize] Order<D> {
    "move" => Move { goal, formation },
    "waypoints" => Waypoints { points },
    "brake" => Brake { distance },
    "face" => Face { heading, turn },
    "chase" => Chase { range },
    "stop" => Stop,
    "hold" => Hold,
    "resume" => Resume,
} check |order| Ok(order.check()?));
