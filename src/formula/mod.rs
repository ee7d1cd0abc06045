//! Formulas: text that is compiled once into a short list of operations, each of which then runs
//! over many agents or many pairs before the next.
//!
//! The parser builds a graph of operations on single numbers, the scheduler gives them an order and
//! registers, and the machine runs them. There is no instruction that jumps.

mod batch;
mod folds;
mod functions;
mod graph;
mod machine;
mod names;
mod op;
mod parser;
mod program;
mod registers;
mod schedule;
mod scope;
mod tokens;

pub(crate) use self::batch::{Columns, Pairs};
pub(crate) use self::graph::{Field, Input};
pub(crate) use self::machine::Machine;
pub(crate) use self::names::check_name;
pub(crate) use self::parser::{Compiler, Shape};
pub(crate) use self::program::{Operand, Program, Stage};
pub(crate) use self::registers::CAPACITY;
pub(crate) use self::scope::Scope;

/// Why a formula is refused.
#[derive(Debug)]
pub(crate) struct Mistake {
    /// The byte of its text at which the mistake starts.
    pub at: usize,
    pub cause: String,
}

impl Mistake {
    fn at<T>(at: usize, cause: impl Into<String>) -> Result<T, Self> {
        Err(Self { at, cause: cause.into() })
    }
}
