//! What formulas compute, as a graph over single numbers. What is written twice is one node, and
//! what is constant is worked out at once.

use std::collections::{BTreeMap, BTreeSet};

use super::op::Op;

/// A node's place in its graph, which is after those of its arguments.
pub(super) type Id = usize;

/// A number as one node, or a vector as one for each axis.
pub(super) type Term = Vec<Id>;

/// A column of the agents.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Field {
    Position(usize),
    Velocity(usize),
    Heading(usize),
    /// By its place among the world's values.
    Value(usize),
    // These three are integers.
    Kind,
    Team,
    Id,
}

/// What a program is given for each agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Input {
    Own(Field),
    /// How many agents the world has.
    Agents,
    Step,
    Time,
    /// 32 random bits, which are the same for all agents and differ for each of these numbers.
    Key(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Folding {
    Sum,
    Least,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Node {
    /// As bits.
    Constant(u32),
    Input(Input),
    /// A neighbour's field, less a number of the agent's own. Its `period` is as bits.
    Difference {
        field: Field,
        own: Id,
        period: u32,
    },
    /// The bits of a neighbour's field.
    Other(Field),
    Compute(Op, [Id; 3]),
    /// Over the neighbours for which the condition is 1 and not 0.
    Fold {
        how: Folding,
        term: Id,
        condition: Id,
    },
}

impl Node {
    pub fn of_other(field: Field) -> Self {
        match field {
            Field::Kind | Field::Team | Field::Id => Self::Other(field),
            _ => Self::Difference { field, own: ZERO, period: f32::INFINITY.to_bits() },
        }
    }

    pub fn arguments(self) -> Vec<Id> {
        match self {
            Self::Compute(_, arguments) => arguments.into(),
            Self::Fold { term, condition, .. } => vec![term, condition],
            Self::Difference { own, .. } => vec![own],
            _ => Vec::new(),
        }
    }
}

pub(super) const ZERO: Id = 0;
pub(super) const ONE: Id = 1;

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// For each, whether it differs from one neighbour to the next.
    pub is_of_pairs: Vec<bool>,
    places: BTreeMap<Node, Id>,
    /// The vector to a neighbour, and the square of its length, which the search leaves behind.
    pub apart: Vec<Id>,
    pub squared: Id,
}

impl Graph {
    /// `period` is that of each axis.
    pub fn new(period: &[f32]) -> Self {
        let mut graph = Self::default();
        [0.0, 1.0].into_iter().for_each(|number| _ = graph.constant(number));
        let apart = Vec::from_iter(period.iter().enumerate().map(|(axis, period)| {
            let field = Field::Position(axis);
            let own = graph.add(Node::Input(Input::Own(field)));
            graph.add(Node::Difference { field, own, period: period.to_bits() })
        }));
        graph.squared = graph.dot(&apart, &apart);
        Self { apart, ..graph }
    }

    pub fn add(&mut self, node: Node) -> Id {
        *self.places.entry(node).or_insert_with(|| {
            self.is_of_pairs.push(match node {
                Node::Compute(_, arguments) => arguments.iter().any(|&id| self.is_of_pairs[id]),
                _ => matches!(node, Node::Difference { .. } | Node::Other(_)),
            });
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    /// The `roots` and what they are made of, in order. It `opens` only some nodes.
    pub fn needed(&self, mut roots: Vec<Id>, opens: impl Fn(Id) -> bool) -> Vec<Id> {
        let mut found = BTreeSet::new();
        while let Some(id) = roots.pop() {
            if found.insert(id) && opens(id) {
                roots.extend(self.nodes[id].arguments());
            }
        }
        found.into_iter().collect()
    }

    /// 1 where a number counts as true, and 0 elsewhere.
    pub fn truth(&mut self, id: Id) -> Id {
        match self.nodes[id] {
            Node::Compute(Op::Less | Op::AtMost | Op::Equal | Op::And | Op::Or, _) => id,
            _ => self.compute(Op::And, &[id, ONE]),
        }
    }

    pub fn constant(&mut self, number: f32) -> Id {
        self.add(Node::Constant(number.to_bits()))
    }

    pub fn as_constant(&self, id: Id) -> Option<f32> {
        if let Node::Constant(bits) = self.nodes[id] { Some(f32::from_bits(bits)) } else { None }
    }

    pub fn compute(&mut self, op: Op, given: &[Id]) -> Id {
        let arguments = [0, 1, 2].map(|place| given.get(place).copied().unwrap_or(ZERO));
        let is_distance =
            |id: Id| self.nodes[id] == Node::Compute(Op::Sqrt, [self.squared, ZERO, ZERO]);
        match (op, arguments.map(|id| self.as_constant(id))) {
            (_, [Some(a), Some(b), Some(c)]) => self.constant(op.of_constants([a, b, c])),
            // A distance is compared by its square, so that only the pairs that pass need a root.
            (Op::Less | Op::AtMost, [None, Some(limit @ 1e-9..1e9), _])
                if is_distance(given[0]) =>
            {
                let square = first_square(limit, op == Op::AtMost);
                let square = self.constant(square);
                self.compute(Op::Less, &[self.squared, square])
            }
            (Op::Less | Op::AtMost, [Some(limit @ 1e-9..1e9), None, _])
                if is_distance(given[1]) =>
            {
                let square = first_square(limit, op == Op::Less);
                let square = self.constant(square.next_down());
                self.compute(Op::Less, &[square, self.squared])
            }
            (Op::Subtract, _) if !self.is_of_pairs[given[1]] => {
                self.add(match self.nodes[given[0]] {
                    Node::Difference { field, own: ZERO, period } => {
                        Node::Difference { field, own: given[1], period }
                    }
                    _ => Node::Compute(op, arguments),
                })
            }
            _ => self.add(Node::Compute(op, arguments)),
        }
    }

    pub fn dot(&mut self, a: &[Id], b: &[Id]) -> Id {
        let first = self.compute(Op::Multiply, &[a[0], b[0]]);
        (1..a.len()).fold(first, |sum, axis| {
            let product = self.compute(Op::Multiply, &[a[axis], b[axis]]);
            self.compute(Op::Add, &[sum, product])
        })
    }
}

/// The least number whose rounded root reaches `limit`, or is `beyond` it.
fn first_square(limit: f32, beyond: bool) -> f32 {
    let root = if beyond { limit.next_up() } else { limit };
    let mut square = root * root * 0.999_999;
    while square.sqrt() < root {
        square = square.next_up();
    }
    square
}
