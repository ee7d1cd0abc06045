//! Drawing up a group in a formation: its slots on the ground, and its track if it marches.

use glam::Vec2;

use super::taken::Taken;
use super::{Giving, Member};
use crate::groups::{
    Column, Figure, Formation, FormationMember, Gauge, March, Place, Shape, Track,
};
use crate::level::Footing;
use crate::limits;
use crate::math::{Point, angle};

/// The most places that are tried for each member whose slot is in a wall or behind one.
const TRIES: usize = 256;

pub(super) struct Muster<'a, const D: usize> {
    giving: &'a Giving<'a, D>,
    goal: Point<D>,
    formation: Formation,
    given: &'a [Vec2],
    /// They are measured from the goal.
    recruits: Vec<FormationMember>,
}

impl<'a, const D: usize> Muster<'a, D> {
    /// For one member or more.
    pub fn new(
        giving: &'a Giving<'a, D>,
        goal: Point<D>,
        formation: Formation,
        given: &'a [Vec2],
    ) -> Self {
        // Measured from one member, a group that straddles a wrap seam stays in one piece.
        let (space, first) = (giving.shared.space, giving.members[0].start);
        let recruit = |member: &Member<'_, D>| FormationMember {
            start: (space.between(goal, first) + space.between(first, member.start)).xy(),
            radius: member.kind.body.radius,
            range: member
                .kind
                .lock
                .as_ref()
                .map_or(f32::INFINITY, |lock| lock.attack_range.unwrap_or(lock.range)),
        };
        Self {
            giving,
            goal,
            formation,
            given,
            recruits: giving.members.iter().map(recruit).collect(),
        }
    }

    fn figure(&self) -> Figure<'_> {
        Figure { formation: self.formation, given: self.given, recruits: &self.recruits }
    }

    fn footing(&self, member: &Member<'_, D>) -> Option<Footing<'a>> {
        self.giving.shared.level.footing(member.kind_number, member.team)
    }

    fn widest(&self) -> &'a Member<'a, D> {
        let members = self.giving.members;
        members.iter().max_by_key(|member| member.kind.body.radius.to_bits()).unwrap_or(&members[0])
    }

    /// The nearest place to `point` where a `member` has room, on the side that it comes from.
    fn room_near(&self, member: &Member<'_, D>, point: Vec2) -> Vec2 {
        let from = self.goal.xy() + self.figure().middle();
        self.giving.walls(member).sides(point.extend(0.0)).nearest_to(from.extend(0.0)).truncate()
    }

    /// The way that they come by or, if they are there already, that they face.
    fn approach(&self) -> Vec2 {
        let (figure, members) = (self.figure(), self.giving.members);
        let facing =
            members.iter().map(|member| member.heading.xy()).sum::<Vec2>().normalize_or(Vec2::X);
        let is_there = figure.middle().length() < figure.pitches()[0];
        if is_there { facing } else { (-figure.middle()).normalize_or(facing) }
    }

    /// A slot for each member. Unless the formation has a facing, it faces `ahead` or as it comes.
    pub fn slots(&self, ahead: Option<Vec2>) -> Vec<Point<D>> {
        let facing = self.formation.facing.map(|facing| angle::direction(facing).0.into());
        let mut slots = self.figure().slots(facing.or(ahead).unwrap_or_else(|| self.approach()));
        if self.giving.shared.level.has_routes() && self.fit(&mut slots) {
            self.figure().untangle(&mut slots);
        }
        let space = self.giving.shared.space;
        slots
            .into_iter()
            .map(|slot| space.nearest_inside(self.goal + Point::of_plane(slot)))
            .collect()
    }

    /// Moves the slots that are in a wall, or behind one from the goal, to the free ground that is
    /// nearest that by walking. Returns whether there were any.
    fn fit(&self, slots: &mut [Vec2]) -> bool {
        let (members, goal, pitches) =
            (self.giving.members, self.goal.xy(), self.figure().pitches());
        let radii = Vec::from_iter(
            members
                .iter()
                .zip(pitches)
                .map(|(member, pitch)| member.kind.body.radius.max(pitch / 3.0)),
        );
        let mut taken = Taken::new(radii.iter().copied().fold(0.0, f32::max));
        let sort = |&place: &usize| members[place].sort();
        let mut all = Vec::from_iter(0..members.len());
        all.sort_by_key(sort);
        let mut strays = Vec::new();
        for alike in all.chunk_by(|a, b| sort(a) == sort(b)) {
            let Some(footing) = self.footing(&members[alike[0]]) else { continue };
            let hub = self.room_near(&members[alike[0]], goal);
            let (good, bad): (Vec<usize>, Vec<usize>) = alike
                .iter()
                .partition(|&&place| footing.has_room_in_view(hub, goal + slots[place]));
            good.into_iter().for_each(|place| taken.add(goal + slots[place], radii[place]));
            strays.extend((!bad.is_empty()).then_some((footing, hub, bad)));
        }
        for (footing, hub, strays) in &strays {
            let mut ground = footing.ground_round(*hub).take(TRIES * members.len());
            for &place in strays {
                let slot = ground.find(|&slot| taken.is_free(slot, radii[place])).unwrap_or(*hub);
                taken.add(slot, radii[place]);
                slots[place] = slot - goal;
            }
        }
        !strays.is_empty()
    }

    /// The march to the goal at `top_speed`, each member's place in it, and its slot at the end. There
    /// is none without a route, or if that is shorter than a pitch.
    pub fn march(&self, top_speed: f32) -> Option<(March, Vec<Place>, Vec<Point<D>>)> {
        let mut formation = self.formation;
        if formation.shape == Shape::Gather {
            formation.shape = Shape::Keep;
        }
        let (figure, corners) = (Figure { formation, ..self.figure() }, self.route()?);
        let pitches = figure.pitches();
        let pitch = pitches.iter().copied().fold(f32::INFINITY, f32::min).max(1e-3);
        if corners.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f32>() < pitch {
            return None;
        }
        let gauge = |ahead: Vec2| Gauge {
            half_width: figure
                .slots(ahead)
                .iter()
                .map(|slot| slot.dot(ahead.perp()).abs())
                .fold(0.0, f32::max),
            pitch,
            footing: self.footing(self.widest()),
        };
        let track = Track::new(&corners, gauge((corners[1] - corners[0]).normalize_or(Vec2::X)));
        let (ahead, keeps) =
            (track.start().ahead, formation.shape == Shape::Keep && self.given.is_empty());
        let facing = if keeps { ahead } else { figure.present_facing(ahead).unwrap_or(ahead) };
        let into = |way: Vec2, offset: Vec2| Vec2::new(offset.dot(way), offset.dot(way.perp()));
        let places = figure.slots(facing).into_iter().zip(pitches);
        let places =
            Vec::from_iter(places.map(|(slot, pitch)| Place::new(into(facing, slot), pitch)));

        let last = track.end().ahead;
        let recruits = self.recruits.iter().zip(&places);
        let recruits = recruits.map(|(recruit, place)| FormationMember {
            start: last.rotate(place.offset),
            ..*recruit
        });
        let slots = Self { recruits: recruits.collect(), formation, ..*self }.slots(Some(last));
        let column = self.column(
            &places,
            pitch,
            top_speed,
            angle::of(Point::<2>::of_plane(into(ahead, facing))),
        );
        Some((March::new(track, column), places, slots))
    }

    /// The corners of the way from the group's middle to its goal, for its widest member.
    fn route(&self) -> Option<Vec<Vec2>> {
        let (widest, middle, goal) = (self.widest(), self.figure().middle(), self.goal.xy());
        let Some(footing) = self.footing(widest) else {
            return self.giving.shared.level.is_empty().then(|| vec![goal + middle, goal]);
        };
        // Their middle may be in a wall, or beyond one.
        let starts = self.recruits.iter().map(|recruit| recruit.start);
        let nearest = self
            .room_near(widest, goal + starts.min_by_key(|start| start.distance(middle).to_bits())?);
        let from =
            if footing.has_room_in_view(nearest, goal + middle) { goal + middle } else { nearest };
        footing.path(from, self.room_near(widest, goal))
    }

    fn column(&self, places: &[Place], pitch: f32, top_speed: f32, swing: f32) -> Column {
        let members = self.giving.members;
        let most = |pick: &dyn Fn(Vec2) -> f32| {
            places.iter().map(|place| pick(place.offset)).fold(0.0, f32::max)
        };
        let least_speed =
            members.iter().map(|member| 1.1 * member.kind.min_speed).fold(0.0, f32::max);
        let accels =
            members.iter().map(|member| member.kind.max_accel).filter(|&accel| accel > 0.0);
        let height = members.iter().map(|member| f64::from(member.start.solid().z)).sum::<f64>();
        Column {
            ends: [-most(&|offset| -offset.x), most(&|offset| offset.x)],
            radius: most(&Vec2::length),
            pitch,
            speeds: [least_speed, top_speed]
                .map(|speed| speed.min(top_speed).min(limits::MAGNITUDE)),
            accel: accels.fold(limits::MAGNITUDE, f32::min),
            swing,
            heights: [(height / members.len() as f64) as f32, self.goal.solid().z],
        }
    }
}
