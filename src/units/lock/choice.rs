//! Which target a unit takes by itself. One in range of its weapon comes first, then one that it can
//! get to. A unit with a camera takes the best in view, whatever lies between.

use glam::Vec2;

use super::roster::TargetTree;
use super::search::{Search, Terms};
use super::{Observer, balance};
use crate::agents::{Priority, Status};
use crate::math::{Point, Real};
use crate::units::{Crowd, Lock, Sight, Weapon};

/// It keeps its target unless another is this many radii more to the point.
const WORTH_A_CHANGE: f32 = 5.0;

/// It goes after an enemy only if this part of its leash is enough, or it would soon have to let go.
const WORTH_A_SORTIE: f32 = 0.7;

/// What a unit looks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    /// It has no target.
    Any,
    /// Its target is out of range, so it would rather have one that is not.
    InRange,
    /// The same, and it is time to think again about the target in this row. It may be unable to get
    /// at that, or be needed further along the line.
    Better { current: usize, is_held_up: bool },
}

/// A target, and whether it was taken only for want of one that the unit can get to.
pub(super) fn choose<const D: usize>(
    crowd: &Crowd<'_, D>,
    roster: &TargetTree<D>,
    (row, Lock { camera, is_fallback, .. }): (usize, Lock<D>),
    need: Need,
) -> Option<(Sight, bool)> {
    let observer = Observer::new(crowd, row, camera)?;
    let (mut search, kind) = (Search::new(crowd, roster, &observer), crowd.tuning(row));
    // A chaser looks away to get round others.
    let edge = if need == Need::Any { kind.lock_edge } else { -2.0 };
    let any =
        Terms { range: f32::INFINITY, edge, is_straight: false, focus: None, admits: &|_| true };
    if camera.is_some() {
        return Some((search.best(any)?, false));
    }
    let in_range = Weapon::of(crowd, row).and_then(|weapon| {
        search.best(Terms {
            range: 1.01 * (weapon.furthest() + kind.body.radius + roster.widest),
            admits: &|sight| weapon.covers(crowd.gap(row, sight.row), false),
            ..any
        })
    });
    let hunts = crowd.status[row].has(Status::HUNTING);
    if in_range.is_some() || need == Need::InRange || !crowd.status[row].has(Status::ACQUIRES) {
        return Some((in_range?, false));
    }

    let mut any = Terms {
        admits: &|sight| !hunts || is_within_leash(crowd, row, sight.row, WORTH_A_SORTIE),
        ..any
    };
    let mut best = search.best(any)?;
    if let Need::Better { current, is_held_up } = need {
        any.focus = Some(Vec2::ZERO);
        let nearest = if observer.settings.priority == Priority::Nearest {
            best
        } else {
            search.best(any)?
        };
        let lean = balance::lean(crowd, roster, row, observer.offset(nearest.row).xy());
        let focus = lean.or(is_held_up.then_some(Vec2::ZERO))?;
        any.focus = Some(focus);
        best = if focus == Vec2::ZERO { nearest } else { search.best(any)? };
        let miss = |other: usize| observer.offset(other).xy().distance_squared(focus);
        let margin = WORTH_A_CHANGE * kind.body.radius;
        if !is_fallback && miss(current) < miss(best.row) + margin * margin {
            return None;
        }
    }
    let Some(footing) = crowd.level.footing(crowd.kind[row], crowd.team[row]) else {
        return Some((best, false));
    };
    let is_joined =
        |sight: Sight| footing.joins(observer.position.xy(), crowd.position.get(sight.row).xy());
    let toward = observer.offset(best.row).direction_or(Point::ZERO);
    let walk = crowd.gap(row, best.row) - crowd.reach[row].at_least(0.0) + kind.body.radius;
    if kind.max_speed == 0.0 || !search.barriers.hide((toward * walk.at_least(0.0)).solid()) {
        Some((best, false))
    } else if hunts {
        // A way round could be of any length.
        Some((search.best(Terms { is_straight: true, ..any })?, false))
    } else {
        let joined = search.best(Terms { admits: &is_joined, ..any });
        joined.map(|sight| (sight, false)).or((need == Need::Any).then_some((best, true)))
    }
}

/// Whether a unit that hunts could have `other` in range without going beyond this `part` of its leash.
pub(super) fn is_within_leash<const D: usize>(
    crowd: &Crowd<'_, D>,
    row: usize,
    other: usize,
    part: f32,
) -> bool {
    let tether = crowd.agenda[row].duty().tether();
    let (post, leash) =
        tether.unwrap_or_else(|| (crowd.position.get(row), crowd.tuning(row).leash()));
    let reach = crowd.radius[row] + crowd.radius[other] + crowd.reach[row];
    crowd.space.between(post, crowd.position.get(other)).length() <= part * leash + reach
}
