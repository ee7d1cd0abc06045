//! Rules of the host's own.

use std::fmt;
use std::sync::Arc;

use super::{AgentId, KindId, Memory, Rows, point_at};
use crate::codec::{Sink, Walk, load, record};
use crate::math::random::Random;
use crate::math::{Dim, Dimension, Point, Space, VecN, Vector};

/// A steering rule, which runs for each agent of a kind in every step, in parallel.
///
/// The run has the same bits at any thread count and with any index, if `steer` depends only on
/// what it is shown. For the same bits on every target, use `libm` and not `std` for trigonometry.
///
/// ```
/// use throng::{Kind, Rule, Steer, Surroundings};
///
/// struct Tag;
///
/// impl Rule<2> for Tag {
///     fn name(&self) -> &str {
///         "tag"
///     }
///     fn range(&self) -> f32 {
///         5.0
///     }
///     fn steer(&self, around: &mut Surroundings<'_, 2>) -> Steer<2> {
///         let nearest = around.neighbours().min_by(|a, b| a.distance().total_cmp(&b.distance()));
///         nearest.map_or(Steer::NONE, |other| Steer::offset(other.offset()))
///     }
/// }
///
/// let player = Kind::new().max_speed(3.0).rule(Tag);
/// ```
pub trait Rule<const D: usize>: Send + Sync + 'static {
    /// What profiles call it.
    fn name(&self) -> &str;

    /// How far it sees other agents, of any kind. It is read when the kind is added.
    fn range(&self) -> f32;

    /// What one agent wants, from the state before the step.
    fn steer(&self, around: &mut Surroundings<'_, D>) -> Steer<D>;
}

/// A [`Rule`] as a kind holds it. Two are equal if they are clones of one.
#[derive(Clone)]
pub struct SharedRule<const D: usize> {
    pub(crate) rule: Arc<dyn Rule<D>>,
    pub(crate) name: Arc<str>,
    pub(crate) range: f32,
}

impl<const D: usize> SharedRule<D> {
    /// Takes a rule, and reads its name and its range.
    pub fn new(rule: impl Rule<D>) -> Self {
        Self { name: rule.name().into(), range: rule.range(), rule: Arc::new(rule) }
    }
}

/// What is stored of a custom rule. The host supplies the real one before a world gets it.
struct Absent {
    name: String,
    range: f32,
}

record!([] Absent { name, range });

impl<const D: usize> Rule<D> for Absent {
    fn name(&self) -> &str {
        &self.name
    }

    fn range(&self) -> f32 {
        self.range
    }

    fn steer(&self, _: &mut Surroundings<'_, D>) -> Steer<D> {
        Steer::NONE
    }
}

impl<const D: usize> Walk for SharedRule<D> {
    fn walk(&self, out: &mut impl Sink) {
        Absent { name: self.name.to_string(), range: self.range }.walk(out);
    }
}

load!([const D: usize] SharedRule<D>, |input| Absent::load(input).map(Self::new));

#[cfg(feature = "save")]
impl<const D: usize> SharedRule<D> {
    pub(crate) fn absent(name: String, range: f32) -> Self {
        Self::new(Absent { name, range })
    }
}

/// Replaces rules that were read from bytes with those that the host gives for their names.
#[cfg(feature = "save")]
pub(crate) fn supply_rules<const D: usize>(
    stored: &mut [SharedRule<D>],
    mut given: impl FnMut(&str) -> Option<SharedRule<D>>,
) -> crate::Result<()> {
    for rule in stored {
        let SharedRule { name, range, .. } = &*rule;
        let found = given(name).filter(|found| found.range == *range);
        *rule = found.ok_or_else(|| {
            let remedy = format!(
                "a kind has the custom rule {name:?} with a range of {range}, which a Rust program \
                 must give to a call that ends in `_with_rules`"
            );
            crate::Error::invalid("rules", "incomplete", remedy)
        })?;
    }
    Ok(())
}

impl<const D: usize> PartialEq for SharedRule<D> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.rule, &other.rule)
    }
}

impl<const D: usize> fmt::Debug for SharedRule<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.name.fmt(f)
    }
}

/// What a [`Rule`] asks for. A vector that is not finite asks for nothing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Steer<const D: usize> {
    pub(crate) offset: Point<D>,
    pub(crate) heading: Point<D>,
}

record!([const D: usize] Steer<D> { offset, heading });

impl<const D: usize> Steer<D> {
    /// Nothing.
    pub const NONE: Self = Self { offset: Point::ZERO, heading: Point::ZERO };

    /// A distance to cover, which is added to the offsets of the other rules before the solve.
    pub fn offset(offset: impl Into<[f32; D]>) -> Self {
        Self { offset: Vector(offset.into()), ..Self::NONE }
    }

    /// A direction to turn to within the turn limits, and then to move along at the kind's top
    /// speed, or at its own if the kind has none. The headings of several rules are added.
    pub fn heading(direction: impl Into<[f32; D]>) -> Self {
        Self { heading: Vector(direction.into()), ..Self::NONE }
    }
}

/// An agent as a [`Rule`] sees it.
#[derive(Clone, Copy)]
pub struct Seen<'a, const D: usize> {
    around: &'a Surroundings<'a, D>,
    row: usize,
}

/// One agent and its neighbours, before the step.
pub struct Surroundings<'a, const D: usize> {
    pub(crate) rows: &'a Rows<D>,
    /// Two of those columns, at hand.
    pub(crate) positions: [&'a [f32]; D],
    pub(crate) velocities: [&'a [f32]; D],
    pub(crate) registry: &'a super::Registry,
    /// The world, if a neighbour may lie across a seam of it.
    pub(crate) seams: Option<&'a Space<D>>,
    /// Which of its kind's rules this is.
    pub(crate) place: usize,
    pub(crate) row: usize,
    pub(crate) here: Point<D>,
    /// Their rows.
    pub(crate) neighbours: &'a [u32],
    pub(crate) random: Random,
    pub(crate) memory: Memory,
    pub(crate) step: u64,
    pub(crate) dt: f32,
}

impl<const D: usize> Surroundings<'_, D> {
    /// The agent that is being steered.
    pub fn own(&self) -> Seen<'_, D> {
        Seen { around: self, row: self.row }
    }

    /// The others within the rule's range, in id order.
    pub fn neighbours(&self) -> impl ExactSizeIterator<Item = Seen<'_, D>> + Clone {
        self.neighbours.iter().map(|&row| Seen { around: self, row: row as usize })
    }

    /// The next of this agent's random numbers for this rule and step, uniform from 0 up to 1.
    pub fn random(&mut self) -> f32 {
        self.random.unit()
    }

    /// What this rule keeps for the agent. Others see a change from the next step on.
    pub fn memory_mut(&mut self) -> &mut Memory {
        &mut self.memory
    }

    /// How many steps have been taken.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// The seconds in a step.
    pub fn dt(&self) -> f32 {
        self.dt
    }
}

impl<const D: usize> Seen<'_, D> {
    #[inline(always)]
    fn apart(self) -> Point<D> {
        let Surroundings { positions, seams, here, .. } = self.around;
        let mut apart = Point::ZERO;
        for axis in 0..D {
            apart[axis] = positions[axis][self.row] - here[axis];
            if let Some(space) = seams {
                apart[axis] = space.shortest_on(axis, apart[axis]);
            }
        }
        apart
    }
}

impl<const D: usize> Seen<'_, D>
where
    Dim<D>: Dimension<D>,
{
    /// Its id.
    pub fn id(self) -> AgentId {
        self.around.registry.id(self.around.rows.slot[self.row])
    }

    /// Its kind.
    pub fn kind(self) -> KindId {
        KindId(self.around.rows.kind[self.row] as u16)
    }

    /// Its team.
    pub fn team(self) -> u16 {
        self.around.rows.team[self.row] as u16
    }

    /// Where it is.
    pub fn position(self) -> VecN<D> {
        point_at(&self.around.positions, self.row).to_glam()
    }

    /// The shortest vector to it from the agent that is being steered.
    pub fn offset(self) -> VecN<D> {
        self.apart().to_glam()
    }

    /// The length of that.
    pub fn distance(self) -> f32 {
        self.apart().length()
    }

    /// Its velocity.
    pub fn velocity(self) -> VecN<D> {
        point_at(&self.around.velocities, self.row).to_glam()
    }

    /// The unit vector that it faces along.
    pub fn direction(self) -> VecN<D> {
        self.around.rows.heading.get(self.row).to_glam()
    }

    /// What it kept before the step, for the rule at the same place in its own kind's list.
    pub fn memory(self) -> Memory {
        self.around.registry.memory(self.around.place, self.around.rows.slot[self.row])
    }
}
