//! An account of one allocation, for reports. Nothing here runs unless it is asked for.
//!
//! A *step* is an instruction, counted from 0 in layout order. One more step stands for the function's end.

use std::ops::Range;

use wavelift_mir::{Arg, File, Function, Inst, Op, Var};

use crate::assignment::Assignment;
use crate::liveness::{Liveness, Point};
use crate::spill::Origins;

#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The steps of the function that went in.
    pub before: Vec<Step>,
    /// The same with the spill code of [`Cause::Pressure`] among them. Other insertions have no step.
    pub after: Vec<Step>,
    pub peak: Peak,
    pub tenancies: Vec<Tenancy>,
    pub insertions: Vec<Insertion>,
    pub(crate) origins: Vec<crate::Origin>,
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

/// A variable of the function that went in. Its reloads and its slot count as itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub var: Var,
    /// [`Function::line_of`] it.
    pub line: u32,
    pub constant: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home {
    Register(u32),
    Slot(u32),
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
    /// What is moved, for [`Cause::Pressure`].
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

/// Builds a [`Record`] from the function as it is before and after spilling.
pub(crate) struct Recorder {
    pub record: Record,
    /// By the index of a variable that went in.
    values: Vec<Value>,
}

impl Recorder {
    pub fn new(function: &Function, liveness: &Liveness, file: File) -> Self {
        let vars = (0..liveness.var_count()).map(|index| Var::new(file, index));
        let mut values: Vec<Value> =
            vars.map(|var| Value { var, line: function.line_of(var), constant: None }).collect();
        for (var, bits) in insts(function).filter_map(Inst::as_constant).filter(|(var, _)| var.file() == file) {
            values[var.index()].constant = Some(bits);
        }
        let counts = liveness.counts();
        let highest = counts.iter().max();
        let point = counts.iter().position(|count| Some(count) == highest).unwrap_or(0) as Point;
        let is_live = |value: &&Value| liveness.ranges(value.var.index()).iter().any(|range| range.contains(point));
        let peak =
            Peak { step: step_at(liveness, point) as usize, values: values.iter().filter(is_live).copied().collect() };
        Self { record: Record { before: steps(function, liveness), peak, ..Record::default() }, values }
    }

    /// Takes the function with its spill code, just before it is rewritten.
    pub fn add_assignment(&mut self, function: &Function, origins: &Origins, assignment: &Assignment) {
        let value = |var: Var| self.values[origins.of(var).index()];
        let registers = assignment
            .registers
            .vars()
            .map(|(var, number)| (var, Home::Register(number), &assignment.registers.liveness));
        let slots = assignment
            .slots
            .iter()
            .flat_map(|slots| slots.vars().map(|(var, number)| (var, Home::Slot(number), &slots.liveness)));
        for (var, home, liveness) in registers.chain(slots) {
            let spans = liveness
                .ranges(var.index())
                .iter()
                .map(|range| step_at(liveness, range.start)..step_at(liveness, range.end));
            self.record.tenancies.extend(spans.map(|steps| Tenancy { value: value(var), home, steps }));
        }
        for inst in insts(function).filter(|inst| inst.op == Op::Move) {
            let value = function.vars(&inst.args[0]).first().map(|&var| value(var));
            self.record.insertions.push(Insertion { value, ..Insertion::new(inst, Cause::Pressure) });
        }
        self.record.after = steps(function, &assignment.registers.liveness);
    }
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.values().flat_map(|data| &data.insts)
}

/// The number of instructions that have ended before a point.
fn step_at(liveness: &Liveness, point: Point) -> u32 {
    let block = liveness.block_at(point);
    let start = liveness.block_start(block);
    start / 2 - block.as_u32() + (point - start).saturating_sub(1) / 2
}

fn steps(function: &Function, liveness: &Liveness) -> Vec<Step> {
    let step = |inst: &Inst| Step { line: inst.line, pressure: 0, is_spill_code: inst.op == Op::Move };
    let mut steps: Vec<Step> = insts(function).map(step).chain([Step::default()]).collect();
    let counts = liveness.counts();
    // A terminator reads nothing that was not live at the point before it.
    for point in function.blocks.keys().flat_map(|block| liveness.block_start(block)..liveness.block_end(block) - 1) {
        let pressure = &mut steps[step_at(liveness, point) as usize].pressure;
        *pressure = counts[point as usize].max(*pressure);
    }
    steps
}
