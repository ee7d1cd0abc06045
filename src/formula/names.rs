//! What the names in a formula stand for.

use std::f32::consts::{PI, TAU};

use super::graph::{Field, Id, Input, Node, Term};
use super::op::Op;
use super::parser::Compiler;
use super::tokens::{WORDS, name_length};
use super::{Mistake, Scope};
use crate::wording::{excerpt, suggest};

/// What every agent has. A value or a parameter may take the place of the last two.
const OF_AGENTS: [&str; 7] = ["position", "velocity", "heading", "kind", "team", "speed", "id"];
const OF_PAIRS: [&str; 3] = ["d", "r", "other"];
const OF_WORLDS: [&str; 4] = ["dt", "time", "pi", "tau"];

const LONGEST_NAME: usize = 64;

/// What formulas call the thing that people often give this `name`.
pub(super) fn usual_word(name: &str) -> &str {
    match name {
        "t" => "time",
        "distance" | "dist" => "r",
        "norm" | "magnitude" => "length",
        "normalize" | "normalise" => "unit",
        "where" => "if",
        "avg" | "average" => "mean",
        _ => name,
    }
}

/// Accepts the name of a value or a parameter.
pub(crate) fn check_name(name: &str) -> Result<(), String> {
    if name.is_empty() || name_length(name) < name.len() {
        return Err("a name is made of letters, digits and `_`, and starts with no digit".into());
    }
    if name.chars().count() > LONGEST_NAME {
        return Err(format!("a name has at most {LONGEST_NAME} characters"));
    }
    match [&OF_AGENTS[..5], &OF_PAIRS, &OF_WORLDS, &WORDS].concat().contains(&name) {
        true => Err(format!("`{name}` has a meaning in every formula: choose another name")),
        false => Ok(()),
    }
}

impl Compiler<'_> {
    pub(super) fn name(&mut self, at: usize, name: &str) -> Result<Term, Mistake> {
        let term = self.look_up(at, name)?;
        let kind = self.scope.kinds.iter().position(|&known| known == name);
        if self.scope.is_strict
            && kind.is_some_and(|kind| self.graph.as_constant(term[0]) != Some(kind as f32))
        {
            self.hidden_kinds.push((term[0], name.into()));
        }
        Ok(term)
    }

    /// Refuses to compare a kind with a value or a parameter that hides a kind's name.
    pub(super) fn check_kinds(&self, at: usize, sides: [Id; 2]) -> Result<(), Mistake> {
        let is_kind = |&id: &Id| {
            let Node::Compute(Op::FromWhole, [bits, ..]) = self.graph.nodes[id] else {
                return false;
            };
            matches!(
                self.graph.nodes[bits],
                Node::Input(Input::Own(Field::Kind)) | Node::Other(Field::Kind)
            )
        };
        match self
            .hidden_kinds
            .iter()
            .find(|(id, _)| sides.contains(id) && sides.iter().any(is_kind))
        {
            Some((_, name)) => Mistake::at(
                at,
                format!("`{name}` is not only a kind's name here: for the kind, write '{name}'"),
            ),
            None => Ok(()),
        }
    }

    fn look_up(&mut self, at: usize, name: &str) -> Result<Term, Mistake> {
        let Scope { params, own_values, kinds, .. } = self.scope;
        if let Some(&(_, number)) = params.iter().find(|(known, _)| known == name) {
            return Ok(vec![self.graph.constant(number)]);
        }
        let is_own = own_values.iter().any(|(known, _)| known == name);
        if let Some(term) = self.of_agent(name, is_own, |field| Node::Input(Input::Own(field))) {
            return Ok(term);
        }
        Ok(vec![match name {
            "d" => return self.of_pair(at, name).map(|()| self.graph.apart.clone()),
            "r" => self
                .of_pair(at, name)
                .map(|()| self.graph.compute(Op::Sqrt, &[self.graph.squared]))?,
            "dt" => self.graph.constant(self.scope.dt),
            "pi" => self.graph.constant(PI),
            "tau" => self.graph.constant(TAU),
            "time" => self.graph.add(Node::Input(Input::Time)),
            "agents" => self.graph.add(Node::Input(Input::Agents)),
            "step" => self.graph.add(Node::Input(Input::Step)),
            _ if kinds.contains(&name) => self.kind(at, name)?,
            _ => {
                let own = params
                    .iter()
                    .map(|(name, _)| name)
                    .chain(own_values.iter().map(|(name, _)| name));
                let known =
                    [&OF_AGENTS[..], &OF_PAIRS, &OF_WORLDS, &["step", "agents"], kinds].concat();
                let hint = suggest(usual_word(name), own.map(String::as_str).chain(known));
                return Mistake::at(at, format!("unknown name {}: {hint}", excerpt(name)));
            }
        }])
    }

    /// What follows `other.`.
    pub(super) fn others(&mut self, at: usize, name: &str) -> Result<Term, Mistake> {
        self.of_agent(name, true, Node::of_other).ok_or_else(|| {
            let hint = suggest(name, self.scope.values.iter().map(String::as_str).chain(OF_AGENTS));
            Mistake { at, cause: format!("a neighbour has no {}: {hint}", excerpt(name)) }
        })
    }

    pub(super) fn kind(&mut self, at: usize, name: &str) -> Result<Id, Mistake> {
        let Some(index) = self.scope.kinds.iter().position(|&known| known == name) else {
            let hint = suggest(name, self.scope.kinds.iter().copied());
            return Mistake::at(at, format!("unknown kind {}: {hint}", excerpt(name)));
        };
        Ok(self.graph.constant(index as f32))
    }

    /// Accepts a `name` that has a meaning only for a pair.
    pub(super) fn of_pair(&self, at: usize, name: &str) -> Result<(), Mistake> {
        if self.is_in_fold {
            return Ok(());
        }
        let folds = "`sum`, `mean`, `min_of`, `max_of` or `count`";
        Mistake::at(at, format!("`{name}` belongs to one neighbour: use it inside {folds}"))
    }

    fn of_agent(&mut self, name: &str, has_value: bool, node: fn(Field) -> Node) -> Option<Term> {
        let (graph, axes) = (&mut self.graph, 0..self.scope.period.len());
        if let Some(column) = self.scope.values.iter().position(|known| has_value && known == name)
        {
            return Some(vec![graph.add(node(Field::Value(column)))]);
        }
        let mut vector = |field: fn(usize) -> Field| {
            axes.clone().map(|axis| graph.add(node(field(axis)))).collect()
        };
        let whole = match name {
            "position" => return Some(vector(Field::Position)),
            "velocity" => return Some(vector(Field::Velocity)),
            "heading" => return Some(vector(Field::Heading)),
            "speed" => {
                let velocity: Term = vector(Field::Velocity);
                let squared = graph.dot(&velocity, &velocity);
                return Some(vec![graph.compute(Op::Sqrt, &[squared])]);
            }
            "kind" => Field::Kind,
            "team" => Field::Team,
            "id" => Field::Id,
            _ => return None,
        };
        let bits = graph.add(node(whole));
        Some(vec![graph.compute(Op::FromWhole, &[bits])])
    }
}
