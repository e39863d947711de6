//! An account of one allocation, for reports. Nothing here runs unless it is asked for.
//!
//! A *step* is an instruction, counted from 0 in layout order. One more step stands for the function's end.

use std::ops::Range;

use wavelift_mir::{Arg, File, Inst, Var};

use crate::points::Interval;

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The steps of the function that went in.
    pub before: Vec<Step>,
    /// The same with the moves of the spiller and of a custom splitter among them. Other insertions have no step.
    pub after: Vec<Step>,
    pub peak: Peak,
    pub tenancies: Vec<Tenancy>,
    pub insertions: Vec<Insertion>,
    pub method: Method,
    /// For each instruction of the allocated code, in layout order.
    pub(crate) origins: Vec<Origin>,
}

impl Record {
    /// Of the instruction that has this `line` in the allocated code. One that a later pass made has none.
    pub fn origin(&self, line: u32) -> Origin {
        (line as usize).checked_sub(1).and_then(|index| self.origins.get(index)).copied().unwrap_or_default()
    }
}

/// The line of the input for an [`Inst::line`], in code that may have been through a recorded allocation.
pub fn input_line(earlier: Option<&Record>, line: u32) -> u32 {
    earlier.map_or(line, |record| record.origin(line).step.map_or(0, |step| record.after[step].line))
}

/// Who chose the registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Method {
    /// The name of the policy that ran.
    pub policy: &'static str,
    /// Why the policy or the spill heuristic is not the one that was asked for.
    pub substitution: Option<Substitution>,
    /// The variables that got a register, reloads included.
    pub values: u32,
    /// Those whose register was regalloc2's choice.
    pub values_by_regalloc2: u32,
}

/// A reason to use another policy or spill heuristic than the one that was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Substitution {
    /// Only `ion` can meet fixed operands and clobbers.
    FixedRegisters,
    /// Only `ion` can let regalloc2 choose what to spill.
    SpillsByIon,
    /// regalloc2 cannot number so many values, so `best-fit` runs.
    TooManyValues,
    /// regalloc2 cannot be told to keep a value's inactive lanes, so it does not choose what to spill.
    LaneReads,
}

/// What an instruction of the allocated code was made from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin {
    /// The step of [`Record::after`] that it is or serves. A move on an edge has none.
    pub step: Option<usize>,
    /// What it does, if the allocator added it.
    pub added: Option<Kind>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The instruction's [`Inst::line`]. Spill code has that of the instruction that it serves, or 0 at a block's end.
    pub line: u32,
    /// The values that need a register while it runs.
    pub pressure: u32,
    pub is_spill_code: bool,
}

/// The first place with the highest pressure before spilling.
#[derive(Clone, Debug, Default)]
pub struct Peak {
    /// An index into [`Record::before`].
    pub step: usize,
    pub values: Vec<Value>,
}

/// A variable of the function that went in. Its copies, its reloads and its slot count as itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub var: Var,
    /// The line of the input that defines it, or 0.
    pub line: u32,
    pub constant: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Register(u32),
    Slot(u32),
}

/// An interval of points during which a variable is in one place.
#[derive(Clone, Copy)]
pub(crate) struct Stay {
    pub var: Var,
    pub home: Home,
    pub interval: Interval,
}

/// A stretch of the program during which a value is in one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tenancy {
    pub value: Value,
    pub home: Home,
    /// Indices into [`Record::after`], from the step that writes it up to but excluding the last that reads it. The
    /// ranges of one home are disjoint. A range is empty for a parameter that dies at once.
    pub steps: Range<u32>,
}

/// A move of one dword that the allocator added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Insertion {
    pub kind: Kind,
    pub cause: Cause,
    /// The [`Inst::line`] of the instruction that it serves, or 0.
    pub line: u32,
    /// What is moved, for the code of the spiller and of a custom splitter.
    pub value: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Store,
    Reload,
    /// A constant is put in a register.
    Rematerialisation,
    /// From register to register, or an exchange of two.
    Copy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// More values were live than the budget holds.
    Pressure,
    /// A block's parameter and its argument are in different places.
    Edge,
    /// The dwords of an operand must be adjacent.
    Tuple,
    /// An instruction overwrites a source that is needed later.
    Tied,
    /// A value does not stay in the register that it arrives in.
    Input,
    /// A result of the function must be left in a given register.
    Output,
    /// An operand must be in a given register.
    Fixed,
    /// regalloc2 or a custom splitter has split a live range.
    Split,
}

impl Cause {
    /// That of a copy into the registers of the operand with this index.
    pub(crate) fn of_gathering(inst: &Inst, operand: usize) -> Self {
        if inst.is_tied && operand == Inst::TIED { Self::Tied } else { Self::Tuple }
    }
}

impl Insertion {
    pub(crate) fn new(inst: &Inst, cause: Cause) -> Self {
        let kind = match inst.args {
            [Arg::Slot(_), ..] => Kind::Store,
            [Arg::Var(to), ..] if to.file() == File::Slot => Kind::Store,
            [_, Arg::Slot(_), ..] => Kind::Reload,
            [_, Arg::Var(from), ..] if from.file() == File::Slot => Kind::Reload,
            [_, Arg::Reg(_) | Arg::Var(_), ..] => Kind::Copy,
            _ => Kind::Rematerialisation,
        };
        Self { kind, cause, line: inst.line, value: None }
    }
}
