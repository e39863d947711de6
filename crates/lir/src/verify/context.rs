//! What is being verified, and the errors that quote a statement of it.

use std::fmt::Display;

use wavelift_abi::{Interface, Target};
use wavelift_cfg::Block;
use wavelift_text::{Error, Result};

use crate::entities::{Inst, Value};
use crate::function::Function;
use crate::text::Printer;

/// How far a function has come. Each stage keeps what the earlier ones ensure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// As translated: blocks can be unreachable, and in any order.
    Raw,
    /// Every block is reachable, and comes after its dominators.
    Tidy,
    /// No object is left.
    Placed,
    /// A wave can follow the blocks one by one.
    Structured,
    /// Variance is known, and only the result of an [`Op::PerLane`](crate::Op::PerLane) leaves a divergent loop.
    Uniform,
    /// Every address mode can be encoded.
    Fitted,
    /// Whole-wave code is expanded.
    Selectable,
}

/// What a function can refer to.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub target: &'a Target,
    pub interface: &'a Interface,
    /// How many data objects the program has.
    pub symbol_count: u32,
}

/// The rule that is broken, if any.
pub type Verdict = std::result::Result<(), String>;

#[derive(Clone, Copy)]
pub enum Statement {
    Label(Block),
    Inst(Inst),
    Terminator(Block),
}

pub struct Context<'a> {
    /// With no pending replacements.
    pub function: &'a Function,
    pub stage: Stage,
    pub scope: &'a Scope<'a>,
}

impl Context<'_> {
    pub fn error(&self, statement: Statement, rule: impl Display) -> Error {
        let printer = Printer::new(self.function);
        let blocks = &self.function.blocks;
        let (line, text) = match statement {
            Statement::Label(block) => (blocks[block].line, printer.label(block).to_string()),
            Statement::Inst(inst) => (self.function.insts[inst].line, printer.inst(inst).to_string()),
            Statement::Terminator(block) => (blocks[block].terminator_line, printer.terminator(block).to_string()),
        };
        // A block that a pass made has no line of its own.
        let line = if line == 0 { self.function.line.max(1) } else { line };
        Error::on_line(line, format_args!("in `{text}`: {rule}"))
    }

    /// For messages only, as it numbers all values.
    pub fn name(&self, value: Value) -> String {
        Printer::new(self.function).value(value).to_string()
    }

    pub fn check_each_inst(&self, mut check: impl FnMut(Inst) -> Verdict) -> Result<()> {
        for &inst in self.function.blocks.values().flat_map(|data| &data.insts) {
            check(inst).map_err(|rule| self.error(Statement::Inst(inst), rule))?;
        }
        Ok(())
    }

    /// Checks each value that a statement uses, along with the statement's block.
    pub fn check_each_use(&self, mut check: impl FnMut(Block, Statement, Value) -> Verdict) -> Result<()> {
        for (block, data) in &self.function.blocks {
            let mut check_use = |user, value| check(block, user, value).map_err(|rule| self.error(user, rule));
            for &inst in &data.insts {
                for &arg in self.function.args(inst) {
                    check_use(Statement::Inst(inst), arg)?;
                }
            }
            let passed = data.terminator.edges().iter().flat_map(|edge| &edge.args);
            for &value in data.terminator.operands().iter().chain(passed) {
                check_use(Statement::Terminator(block), value)?;
            }
        }
        Ok(())
    }

    pub fn check_kind(&self, value: Value, is_boolean: bool) -> Verdict {
        match (self.function.facts(value).is_boolean, is_boolean) {
            (true, false) => Err(format!("{} must be a dword, not a boolean", self.name(value))),
            (false, true) => Err(format!("{} must be a boolean, not a dword", self.name(value))),
            _ => Ok(()),
        }
    }
}
