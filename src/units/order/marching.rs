//! Keeping one's place in a march, and keeping the march to the pace of its last member.

use std::collections::BTreeMap;

use super::unit::Unit;
use super::{Agenda, Mode, Task};
use crate::agents::{Rows, Status};
use crate::groups::{Groups, March, Mark, Place};
use crate::math::{Point, Real, Space};
use crate::units::messages::{Destination, Manoeuvre, Wish};

/// A member that is within this many pitches of its mark stands still.
const IN_PLACE: f32 = 0.02;

/// Nobody waits for a member that is more seconds away than this.
const LEFT_BEHIND: f32 = 20.0;

/// What a member wants that has this `place`, unless it is time that it made for its slot.
pub(super) fn keep_step<const D: usize>(unit: &Unit<'_, D>, place: Place) -> Option<Wish<D>> {
    let (march, shared) = (unit.group?.march.as_deref()?, unit.shared);
    let beat = March::beat(shared.dt);
    let steps = beat - shared.step % beat;
    let depth = march.depth_after((2 * beat) as f32 * shared.dt);
    let mark = march.mark(place, depth);
    let braking = unit.speed * unit.speed / (2.0 * unit.kind.max_brake) + 2.0 * unit.gait.circle();
    if depth + braking >= march.track.end().depth || mark.left <= 0.0 {
        return None;
    }
    let offset = way_to(shared.space, unit.position, march, mark);
    let point = shared.space.nearest_inside(unit.position + offset);
    let is_walled_in = |start| mark.is_early && !unit.has_room_in_view(start, point.xy());
    if unit.gait.min_speed == 0.0
        && (offset.length() < IN_PLACE * march.column.pitch
            || is_walled_in(march.track.start().middle))
    {
        return Some(Wish::Perform(Manoeuvre::Rest));
    }
    // A mark that is near would fall within a turning circle.
    let further = (4.0 * unit.gait.circle() - offset.length()).at_least(0.0);
    let point = unit.room_near(point + Point::of_plane(mark.ahead * further));
    Some(Wish::Reach(Destination {
        top_speed: offset.length() / ((steps + beat) as f32 * shared.dt),
        beyond: mark.left,
        margin: 0.0,
        steps: steps as u32 - 1,
        ..Destination::at(point)
    }))
}

/// From a member to its `mark`. One that is a little ahead of that waits for it, and does not go back.
fn way_to<const D: usize>(
    space: &Space<D>,
    position: Point<D>,
    march: &March,
    mark: Mark,
) -> Point<D> {
    let offset = space
        .between(position, space.nearest_inside(Point::of_solid(mark.point.extend(mark.height))));
    let is_near = offset.length() < 2.0 * (march.column.radius + march.column.pitch);
    let lead = if is_near { (-offset.xy().dot(mark.ahead)).at_least(0.0) } else { 0.0 };
    offset + Point::of_plane(mark.ahead * lead)
}

/// On each beat, moves the anchors on and sets their speeds.
pub(crate) fn pace_marches<const D: usize>(
    groups: &mut Groups<D>,
    (rows, status, agendas): (&Rows<D>, &[Status], &[Box<Agenda<D>>]),
    space: &Space<D>,
    (step, dt): (u64, f32),
) {
    let beat = March::beat(dt);
    if !step.is_multiple_of(beat) {
        return;
    }
    let seconds = beat as f32 * dt;
    groups.marches().for_each(|(_, march)| march.advance(seconds));
    let mut lags = BTreeMap::<u64, f32>::new();
    for row in (0..rows.len()).filter(|&row| status[row].has(Status::MARCHING)) {
        if let Mode::Busy(id, Task::Move(task)) = &agendas[row].mode
            && let Some(place) = task.place.as_deref()
            && let Some(march) = groups.get(id.0).and_then(|group| group.march.as_deref())
        {
            let mark = march.mark(*place, march.depth_after(0.0));
            let lag = way_to(space, rows.position.get(row), march, mark).length();
            let counts = lag < LEFT_BEHIND * march.column.speeds[1];
            let most = lags.entry(id.0).or_default();
            *most = most.at_least(if counts { lag } else { 0.0 });
        }
    }
    groups.marches().for_each(|(id, march)| march.set_speed(lags.get(&id).copied(), seconds));
}
