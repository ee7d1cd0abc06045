//! Putting the nodes of a graph in order, and giving them registers.

use std::collections::{BTreeMap, BTreeSet};

use super::graph::{Field, Folding, Graph, Id, Input, Node, ONE, Term, ZERO};
use super::op::Op;
use super::program::*;

pub(super) fn program(graph: &Graph, results: &[Term]) -> Program {
    let mut stage = Vec::<usize>::new();
    for &node in &graph.nodes {
        let latest = node.arguments().iter().map(|&id| stage[id]).max().unwrap_or(0);
        stage.push(latest + usize::from(matches!(node, Node::Fold { .. })));
    }
    let program = Program { registers: FIRST_FREE, ..Program::default() };
    let mut scheduler =
        Scheduler { graph, program, register: vec![0; stage.len()], free: Vec::new() };

    // A number of an agent keeps its register to the end if another piece of code reads it.
    let (mut kept, mut by_stage) = (BTreeSet::from_iter(results.concat()), vec![Vec::new()]);
    for id in graph.needed([&results.concat()[..], &[ZERO, ONE]].concat(), |_| true) {
        let is_elsewhere = |&used: &Id| graph.is_of_pairs[id] || stage[used] != stage[id];
        kept.extend(graph.nodes[id].arguments().into_iter().filter(is_elsewhere));
        by_stage.resize(by_stage.len().max(stage[id] + 1), Vec::new());
        by_stage[stage[id]].extend((!graph.is_of_pairs[id]).then_some(id));
        scheduler.note_source(id);
    }
    scheduler.program.code = scheduler.code(&by_stage[0], &kept);
    for ids in &by_stage[1..] {
        let folds = scheduler.folds(ids);
        let stage = Stage { code: scheduler.code(ids, &kept), ..folds };
        scheduler.program.stages.push(stage);
    }
    let operands = |term: &Term| term.iter().map(|&id| scheduler.operand(id, false)).collect();
    Program { results: results.iter().map(operands).collect(), ..scheduler.program }
}

struct Scheduler<'a> {
    graph: &'a Graph,
    program: Program,
    /// Where each node is, in the code that is being written.
    register: Vec<Register>,
    free: Vec<Register>,
}

/// How a fold goes on, its term, and the register of its total.
type Fold = (Folding, Id, Register);

impl Scheduler<'_> {
    /// Takes note of a node that no instruction writes.
    fn note_source(&mut self, id: Id) {
        let (node, register) = (self.graph.nodes[id], self.program.registers);
        self.program.reads_ids |=
            matches!(node, Node::Input(Input::Own(Field::Id)) | Node::Other(Field::Id));
        match node {
            Node::Constant(bits) => self.program.constants.push((f32::from_bits(bits), register)),
            Node::Input(input) => self.program.inputs.push((input, register)),
            Node::Fold { how: Folding::Sum, .. } => self.program.totals.push((0.0, register)),
            Node::Fold { how: Folding::Least, .. } => {
                self.program.totals.push((f32::INFINITY, register))
            }
            _ => return,
        }
        (self.register[id], self.program.registers) = (register, register + 1);
    }

    fn assign(&mut self, id: Id) -> Register {
        self.register[id] = self.free.pop().unwrap_or(self.program.registers);
        self.program.registers = self.program.registers.max(self.register[id] + 1);
        self.register[id]
    }

    fn operand(&self, id: Id, among_pairs: bool) -> Operand {
        match self.graph.as_constant(id) {
            Some(number) => Operand::Constant(number, self.register[id]),
            None if among_pairs && !self.graph.is_of_pairs[id] => Operand::Own(self.register[id]),
            None => Operand::Register(self.register[id]),
        }
    }

    fn instruction(&self, id: Id) -> Option<Instruction> {
        Some(match self.graph.nodes[id] {
            Node::Other(field) => Instruction::Other(field),
            Node::Difference { field, own, period } => {
                let (own, period) = (self.operand(own, true), f32::from_bits(period));
                Instruction::Difference(Difference { field, own, period })
            }
            Node::Compute(op, arguments) => Instruction::Compute(
                op,
                arguments.map(|used| self.operand(used, self.graph.is_of_pairs[id])),
            ),
            _ => return None,
        })
    }

    /// Works out some nodes in order. The register of each is free after its last use, unless it is `kept`.
    fn code(&mut self, ids: &[Id], kept: &BTreeSet<Id>) -> Code {
        let nodes = &self.graph.nodes;
        let uses = ids
            .iter()
            .flat_map(|&id| nodes[id].arguments().into_iter().map(move |used| (used, id)));
        let (last_use, mut code, mut passing) =
            (BTreeMap::from_iter(uses), Code::new(), BTreeSet::new());
        for &id in ids {
            let Some(instruction) = self.instruction(id) else { continue };
            code.push((instruction, self.assign(id)));
            passing.extend((!kept.contains(&id)).then_some(id));
            let spent = nodes[id]
                .arguments()
                .into_iter()
                .filter(|used| last_use[used] == id && passing.remove(used));
            self.free.extend(spent.map(|used| self.register[used]));
        }
        code
    }

    /// The code for some `roots` among pairs, and those of them that it gives registers. The square
    /// of the distance is at hand in `squared`.
    fn code_among_pairs(&mut self, roots: Vec<Id>, squared: Register) -> (Code, Vec<Id>) {
        let graph = self.graph;
        let is_to_do = |id: Id| graph.is_of_pairs[id] && id != graph.squared;
        let mut ids = graph.needed(roots.clone(), is_to_do);
        ids.retain(|&id| is_to_do(id));
        self.register[graph.squared] = squared;
        let roots = BTreeSet::from_iter(roots.into_iter().filter(|&id| is_to_do(id)));
        (self.code(&ids, &roots), roots.into_iter().collect())
    }

    /// The pass over the neighbours for the folds among `ids`.
    fn folds(&mut self, ids: &[Id]) -> Stage {
        let (graph, mut stage) = (self.graph, Stage::default());
        let mut by_condition = BTreeMap::<[Id; 2], Vec<Fold>>::new();
        for &id in ids {
            let Node::Fold { how, term, condition } = graph.nodes[id] else { continue };
            let fold = (how, term, self.register[id]);
            // One that needs code is picked even with no condition, which drops those out of range.
            if condition != ONE || !self.take_directly(fold, &mut stage.of_all) {
                let sides = match graph.nodes[condition] {
                    Node::Compute(Op::Less, [less, more, _]) if graph.is_of_pairs[condition] => {
                        [less, more]
                    }
                    _ => [ZERO, condition],
                };
                by_condition.entry(sides).or_default().push(fold);
            }
        }
        let sides = by_condition.keys().flatten().copied().collect();
        stage.of_all.code = self.code_among_pairs(sides, SQUARED).0;
        let conditions =
            Vec::from_iter(by_condition.keys().map(|sides| sides.map(|id| self.operand(id, true))));
        stage.of_some = conditions
            .into_iter()
            .zip(by_condition.into_values().map(|folds| self.picked(folds)))
            .collect();
        stage
    }

    /// Adds a fold to `all` if it needs no code.
    fn take_directly(&self, (how, term, total): Fold, all: &mut Folds) -> bool {
        match (how, self.instruction(term)) {
            (Folding::Sum, _) if term == ONE => all.count = Some(total),
            (Folding::Sum, Some(Instruction::Difference(difference))) => {
                all.differences.push((difference, total))
            }
            _ => return false,
        }
        true
    }

    fn picked(&mut self, mut folds: Vec<Fold>) -> Folds {
        let mut all = Folds::default();
        folds.retain(|&fold| !self.take_directly(fold, &mut all));
        let (code, terms) =
            self.code_among_pairs(folds.iter().map(|&(_, term, _)| term).collect(), PICKED_SQUARED);
        for (how, term, total) in folds {
            let list = if how == Folding::Sum { &mut all.sums } else { &mut all.leasts };
            list.push((self.operand(term, true), total));
        }
        self.free.extend(terms.into_iter().map(|id| self.register[id]));
        Folds { code, ..all }
    }
}
