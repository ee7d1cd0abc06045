//! Reading formulas into a graph, and checking that numbers and vectors are where each belongs.

use super::graph::{Graph, Id, Term, ZERO};
use super::op::Op;
use super::tokens::{self, Token};
use super::{Mistake, Program, Scope, schedule};
use crate::limits;
use crate::wording::excerpt;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Shape {
    Number,
    Vector,
}

impl Shape {
    pub(super) fn of(term: &Term) -> Self {
        if term.len() == 1 { Self::Number } else { Self::Vector }
    }

    /// Accepts a term of this shape, for `what` needs one.
    pub(super) fn check(self, term: &Term, at: usize, what: &str) -> Result<(), Mistake> {
        let cause = match self {
            _ if self == Self::of(term) => return Ok(()),
            Self::Number => {
                "a number, and this is a vector: take its `length`, or a part such as `.x`"
            }
            Self::Vector => "a vector, and this is a number: make one with `vec`, or multiply one",
        };
        Mistake::at(at, format!("{what} needs {cause}"))
    }
}

/// Compiles the formulas of one rule into one program, so that they share their work.
pub(crate) struct Compiler<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) graph: Graph,
    /// Whether there is a neighbour to speak of.
    pub(super) is_in_fold: bool,
    /// How many random numbers have been asked for.
    pub(super) draws: u32,
    /// What has been named, under a name that is a kind's too.
    pub(super) hidden_kinds: Vec<(Id, String)>,
    results: Vec<Term>,
}

impl<'a> Compiler<'a> {
    pub fn new(scope: Scope<'a>) -> Self {
        let graph = Graph::new(scope.period);
        Self {
            scope,
            graph,
            is_in_fold: false,
            draws: 0,
            hidden_kinds: Vec::new(),
            results: Vec::new(),
        }
    }

    /// Adds a formula, whose result is the program's next.
    pub fn add(&mut self, text: &str, shape: Shape) -> Result<(), Mistake> {
        let term = self.parse(text, None)?;
        shape.check(&term, 0, "it")?;
        self.results.push(term);
        Ok(())
    }

    pub fn finish(self) -> Program {
        schedule::program(&self.graph, &self.results)
    }

    /// With `arguments`, the text is the definition of a function, which calls them `a`, `b` and `c`.
    pub(super) fn parse(
        &mut self,
        text: &str,
        arguments: Option<&[Term]>,
    ) -> Result<Term, Mistake> {
        let mut parser =
            Parser { tokens: tokens::split(text)?, compiler: self, arguments, depth: 0 };
        let term = parser.expression(0)?;
        match parser.peek() {
            (_, Token::End) => Ok(term),
            (at, Token::Symbol(")")) => Mistake::at(at, "this `)` closes nothing"),
            (at, _) => Mistake::at(at, "an operator such as `+` or `*` is missing before this"),
        }
    }

    fn operate(&mut self, at: usize, symbol: &str, a: Term, b: Term) -> Result<Term, Mistake> {
        let shapes = (Shape::of(&a), Shape::of(&b));
        let op = match (symbol, shapes) {
            ("+" | "-", (left, right)) if left != right => {
                return Mistake::at(
                    at,
                    format!("`{symbol}` has a number on one side and a vector on the other"),
                );
            }
            ("*", (Shape::Vector, Shape::Vector)) => {
                return Mistake::at(at, "two vectors have no `*`: use `dot` or `cross`");
            }
            ("+", _) => Op::Add,
            ("-", _) => Op::Subtract,
            ("*", _) => Op::Multiply,
            ("/", _) => Shape::Number.check(&b, at, "the right of `/`").map(|()| Op::Divide)?,
            _ => {
                [&a, &b]
                    .into_iter()
                    .try_for_each(|term| Shape::Number.check(term, at, &format!("`{symbol}`")))?;
                self.check_kinds(at, [a[0], b[0]])?;
                let mut compute = |op, arguments: [Id; 2]| self.graph.compute(op, &arguments);
                return Ok(vec![match (symbol, a[0], b[0]) {
                    ("<", a, b) | (">", b, a) => compute(Op::Less, [a, b]),
                    ("<=", a, b) | (">=", b, a) => compute(Op::AtMost, [a, b]),
                    ("==", a, b) => compute(Op::Equal, [a, b]),
                    ("!=", a, b) => {
                        let equal = compute(Op::Equal, [a, b]);
                        compute(Op::Equal, [equal, ZERO])
                    }
                    ("and", a, b) => compute(Op::And, [a, b]),
                    ("or", a, b) => compute(Op::Or, [a, b]),
                    ("^", ..) => return self.call(at, "pow", vec![(at, a), (at, b)]),
                    _ => return self.call(at, "mod", vec![(at, a), (at, b)]),
                }]);
            }
        };
        let part = |axis| self.graph.compute(op, &[a[axis % a.len()], b[axis % b.len()]]);
        Ok((0..a.len().max(b.len())).map(part).collect())
    }
}

/// How tightly each operator binds.
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 7;
const POWER: u8 = 8;

fn binding(symbol: &str) -> Option<u8> {
    Some(match symbol {
        "or" => 1,
        "and" => 2,
        "<" | "<=" | ">" | ">=" | "==" | "!=" => COMPARISON,
        "+" | "-" => 5,
        "*" | "/" | "%" => 6,
        "^" => POWER,
        _ => return None,
    })
}

struct Parser<'p, 'a> {
    compiler: &'p mut Compiler<'a>,
    tokens: Vec<(usize, Token<'p>)>,
    arguments: Option<&'p [Term]>,
    depth: usize,
}

impl<'p> Parser<'p, '_> {
    fn peek(&self) -> (usize, Token<'p>) {
        self.tokens[self.tokens.len() - 1]
    }

    /// The end is never used up.
    fn next(&mut self) -> (usize, Token<'p>) {
        let next = self.peek();
        self.tokens.truncate((self.tokens.len() - 1).max(1));
        next
    }

    fn take(&mut self, symbol: &str) -> bool {
        matches!(self.peek().1, Token::Symbol(found) if found == symbol)
            && self.next().1 != Token::End
    }

    /// Reads as far as the operators bind more tightly than `floor`.
    fn expression(&mut self, floor: u8) -> Result<Term, Mistake> {
        self.depth += 1;
        if self.depth > limits::FORMULA_DEPTH {
            let most = limits::FORMULA_DEPTH;
            return Mistake::at(self.peek().0, format!("a formula nests at most {most} deep"));
        }
        let mut left = self.operand()?;
        // In `1 < r < 2`, the second comparison starts from the middle.
        let mut middle = None;
        while let (at, Token::Symbol(symbol)) = self.peek()
            && let Some(binding) = binding(symbol).filter(|&binding| binding > floor)
        {
            self.next();
            let right = self.expression(if binding == POWER { SIGN } else { binding })?;
            let next_middle = (binding == COMPARISON).then(|| right.clone());
            left = match std::mem::replace(&mut middle, next_middle) {
                Some(middle) if binding == COMPARISON => {
                    let second = self.compiler.operate(at, symbol, middle, right)?;
                    self.compiler.operate(at, "and", left, second)?
                }
                _ => self.compiler.operate(at, symbol, left, right)?,
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn operand(&mut self) -> Result<Term, Mistake> {
        let (at, token) = self.next();
        let mut term = match token {
            Token::Number(number) => vec![self.compiler.graph.constant(number)],
            Token::Quoted(name) => vec![self.compiler.kind(at, name)?],
            Token::Name(name) if self.take("(") => self.call(at, name)?,
            Token::Name(name) => self.name(at, name)?,
            Token::Symbol("(") => {
                self.expression(0).and_then(|term| self.close(at).map(|()| term))?
            }
            Token::Symbol("+") => self.expression(SIGN)?,
            Token::Symbol("-") => {
                let parts = self.expression(SIGN)?.into_iter();
                parts.map(|part| self.compiler.graph.compute(Op::Negate, &[part])).collect()
            }
            Token::Symbol("not") => {
                let condition = self.expression(NOT)?;
                Shape::Number.check(&condition, at, "`not`")?;
                self.compiler.operate(at, "==", condition, vec![ZERO])?
            }
            Token::Symbol(symbol) => {
                return Mistake::at(at, format!("a number or a name is missing before `{symbol}`"));
            }
            Token::End => return Mistake::at(at, "it ends where a number or a name should come"),
        };
        while self.take(".") {
            term = vec![self.part(&term)?];
        }
        Ok(term)
    }

    fn name(&mut self, at: usize, name: &str) -> Result<Term, Mistake> {
        match (self.arguments, name) {
            (Some(arguments), "a" | "b" | "c") => {
                Ok(arguments[usize::from(name.as_bytes()[0] - b'a')].clone())
            }
            (_, "other") => {
                self.compiler.of_pair(at, name)?;
                match (self.take("."), self.next()) {
                    (true, (at, Token::Name(name))) => self.compiler.others(at, name),
                    _ => Mistake::at(at, "`other` needs a name after it, as in `other.velocity`"),
                }
            }
            _ => self.compiler.name(at, name),
        }
    }

    fn part(&mut self, term: &Term) -> Result<Id, Mistake> {
        let (at, token) = self.next();
        let axis = ["x", "y", "z"].iter().position(|&axis| token == Token::Name(axis));
        Shape::Vector.check(term, at, "`.`")?;
        match axis.map(|axis| term.get(axis)) {
            Some(Some(&part)) => Ok(part),
            Some(None) if self.arguments.is_some() => Ok(ZERO),
            _ if term.len() == 2 => Mistake::at(at, "the parts of a 2D vector are `x` and `y`"),
            _ => Mistake::at(at, "the parts of a vector are `x`, `y` and `z`"),
        }
    }

    fn call(&mut self, at: usize, name: &str) -> Result<Term, Mistake> {
        let was_in_fold = self.compiler.is_in_fold;
        self.compiler.is_in_fold |= self.compiler.is_fold(at, name)?;
        let mut arguments = Vec::new();
        while !matches!(self.peek().1, Token::Symbol(")") | Token::End) {
            arguments.push((self.peek().0, self.expression(0)?));
            if !self.take(",") {
                break;
            }
        }
        self.close(at + name.len())?;
        self.compiler.is_in_fold = was_in_fold;
        // Definitions are written for three dimensions.
        if name == "vec" && self.arguments.is_some() {
            arguments.truncate(self.compiler.scope.period.len());
        }
        self.compiler.call(at, name, arguments)
    }

    fn close(&mut self, opened: usize) -> Result<(), Mistake> {
        match self.next() {
            (_, Token::Symbol(")")) => Ok(()),
            (_, Token::End) => Mistake::at(opened, "this `(` is never closed"),
            (at, Token::Name(name)) => {
                Mistake::at(at, format!("an operator or `)` is missing before {}", excerpt(name)))
            }
            (at, _) => Mistake::at(at, "an operator or `)` is missing before this"),
        }
    }
}
