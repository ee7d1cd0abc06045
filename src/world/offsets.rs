//! What each rule asks of one agent. The passes only ever hold the sum, so they are run again for
//! each rule alone, on a copy of the agent and those that it can see.

use super::{Agent, Execution, World};
use crate::agents::{AgentId, Formulas, Status, Tuning};
use crate::error::Result;
use crate::exec::Call;
use crate::math::{Dim, Dimension, Point, VecN};
use crate::spatial::Index;
use crate::state::State;

/// What one rule asks of an agent.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RuleOffset<V> {
    /// The setting that turns the rule on, `obstacles`, or the name of a custom rule.
    pub rule: String,
    /// The distance that it wants covered within the horizon.
    pub offset: V,
}

/// Gives the first tuning one rule of the second.
type TurnOn<const D: usize> = fn(&mut Tuning<D>, &Tuning<D>);

fn built_in<const D: usize>() -> [(&'static str, TurnOn<D>); 9] {
    [
        ("cohesion", |one, all| one.cohesion = all.cohesion),
        ("alignment", |one, all| one.alignment_time = all.alignment_time),
        ("separation", |one, all| one.separation_range = all.separation_range),
        ("goal", |one, all| one.goal_weight = all.goal_weight),
        ("cruise_speed", |one, all| one.cruise_time = all.cruise_time),
        ("wander", |one, all| one.wander = all.wander),
        ("margin", |one, all| one.margin_weight = all.margin_weight),
        ("flee", |one, all| one.reactions.extend(all.reactions.iter().filter(|rule| rule.flees))),
        ("pursue", |one, all| {
            one.reactions.extend(all.reactions.iter().filter(|rule| !rule.flees))
        }),
    ]
}

fn without_rules<const D: usize>(kind: &Tuning<D>) -> Tuning<D> {
    Tuning {
        cohesion: 0.0,
        alignment_time: 0.0,
        separation_range: 0.0,
        goal_weight: 0.0,
        cruise_time: 0.0,
        wander: 0.0,
        margin_weight: 0.0,
        reactions: Vec::new(),
        rules: Vec::new(),
        formulas: Formulas { rules: Vec::new(), ..kind.formulas.clone() },
        ..kind.clone()
    }
}

impl<const D: usize> World<D>
where
    Dim<D>: Dimension<D>,
{
    /// The offsets that an agent's rules will ask for in the next step, leaving out those of zero.
    /// A unit under orders has none, and Vicsek's model and the zones ask for headings instead.
    /// This is for inspecting one agent, and far too slow for all.
    pub fn offsets(&self, agent: AgentId) -> Result<Vec<RuleOffset<VecN<D>>>> {
        let _call = self.begin(Call::Queries);
        let agent = self.agent(agent)?;
        let kind = self.state.tuning(agent.row);
        if self.state.status(agent.row).has(Status::LED) || !kind.is_steered() {
            return Ok(Vec::new());
        }
        let few = self.surroundings(agent)?;
        let mut pipeline = Execution::new().threads(1).index(Index::Brute).start()?;
        let mut offset_with = |tuning: Tuning<D>, level: bool| {
            let mut state = few.clone();
            state.tunings[agent.kind().index()] = tuning;
            if level {
                state.level.clone_from(&self.state.level);
            }
            pipeline.last_offset(&mut state)
        };

        let mut offsets = Vec::new();
        for (name, turn_on) in built_in() {
            let mut one = without_rules(kind);
            turn_on(&mut one, kind);
            offsets.push((name, offset_with(one, false)));
        }
        // A custom rule's memory and random numbers go by its place, so those before it stay.
        let mut before = Point::ZERO;
        for (place, rule) in kind.rules.iter().enumerate() {
            let sum = offset_with(
                Tuning { rules: kind.rules[..=place].to_vec(), ..without_rules(kind) },
                false,
            );
            offsets.push((&rule.name, sum - std::mem::replace(&mut before, sum)));
        }
        for rule in &kind.formulas.rules {
            let mut one = without_rules(kind);
            one.formulas.rules.push(rule.clone());
            offsets.push((&rule.name, offset_with(one, false)));
        }
        offsets.push((
            "obstacles",
            offset_with(kind.clone(), true) - offset_with(kind.clone(), false),
        ));

        let asked = offsets.into_iter().filter(|(_, offset)| !offset.is_zero());
        Ok(asked
            .map(|(rule, offset)| RuleOffset { rule: rule.into(), offset: offset.to_glam() })
            .collect())
    }

    /// A state in which only `agent` moves. It is in the last row, after all that its rules can see.
    fn surroundings(&self, agent: Agent<'_, D>) -> Result<State<D>> {
        let (state, kind) = (&self.state, self.state.tuning(agent.row));
        let reach_of = |range: f32, nearest: usize, is_of_mates: bool| -> Result<f32> {
            let among = self
                .query()
                .filter(|other| !is_of_mates || kind.accepts(agent.kind(), other.kind()));
            // With a blind angle or a wall, the nearest that it sees may be any distance off.
            let sees_all = nearest > 0 && kind.view < -1.0 && state.level.is_empty();
            let found = among.k_nearest(agent.point().0, if sees_all { nearest + 1 } else { 0 })?;
            Ok(found.last().map_or(range, |last| last.distance))
        };
        let mut reach = reach_of(kind.range, kind.nearest, true)?.max(kind.separation_range);
        for rule in &kind.formulas.rules {
            reach = reach.max(reach_of(rule.range, rule.nearest, false)?);
        }
        let others = kind.reactions.iter().map(|rule| rule.range).chain(kind.own_ranges());
        let reach = others.fold(reach, f32::max);

        let mut few = State::new(state.settings.clone())?;
        (few.steps, few.agents.registry) = (state.steps, state.agents.registry.clone());
        (few.kinds, few.tunings) = (state.kinds.clone(), state.tunings.clone());
        few.populations = vec![0; state.kinds.len()];
        few.set_value_names(state.values.clone());
        few.agents.add_units();
        let mut rows = Vec::new();
        let screens = state.level.screens(agent.kind().0.into(), agent.team().into());
        self.visit_near(agent.point(), reach * 1.001, |row| {
            let there = state.agents.rows.position.get(row);
            let is_seen = state.space.between(agent.point(), there).length() <= reach * 1.001
                && screens.sees(agent.point(), there, &state.space);
            rows.extend((row != agent.row && is_seen).then_some(row));
        });
        for row in rows.into_iter().chain([agent.row]) {
            let slot = state.agents.rows.slot[row];
            few.agents.registry.place(few.agents.rows.len(), &[slot]);
            let last = few.push(state.agents.rows.get(row), slot);
            for (column, &number) in state.agents.rows.values.of_row(row).enumerate() {
                few.agents.rows.values.set(column, last, number);
            }
            few.agents.units.status[last] =
                Status::NONE.with(Status::LED | Status::ASLEEP, row != agent.row);
        }
        Ok(few)
    }
}
