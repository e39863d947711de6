//! Builds a [`Record`], and leaves a trail to it in the allocated code.
//!
//! The trail is in [`Inst::line`]. Before rewriting, that is set to the instruction's step plus one, which the moves
//! that serve the instruction inherit. Afterwards it is set to the key for [`Record::origin`].

use std::collections::BTreeMap;

use wavelift_mir::{File, Function, Inst, Op, Var};

use crate::index::VarMap;
use crate::liveness::Liveness;
use crate::points::{Point, Points};
use crate::record::{Cause, Insertion, Kind, Method, Origin, Peak, Record, Stay, Step, Tenancy, Value};
use crate::spill::Origins;

pub struct Recorder {
    record: Record,
    /// For each variable that went in, and each copy of one.
    values: VarMap<Value>,
    /// The copies of a custom splitter that are still in the code, by their trail.
    copies: BTreeMap<u32, Insertion>,
}

impl Recorder {
    /// Takes the function before it is spilled.
    pub fn new(function: &Function, liveness: &Liveness, file: File) -> Self {
        let mut values: VarMap<Value> =
            liveness.vars().map(|var| Value { var, line: function.line_of(var), constant: None }).collect();
        for (var, bits) in insts(function).filter_map(Inst::as_constant).filter(|(var, _)| var.file() == file) {
            values[var].constant = Some(bits);
        }
        let point = liveness.peak_point();
        let live = liveness.vars().filter(|&var| liveness.is_live_at(var, point));
        let peak =
            Peak { step: step_at(&liveness.points, point) as usize, values: live.map(|var| values[var]).collect() };
        let record = Record { before: steps(function, liveness), peak, ..Record::default() };
        Self { record, values, copies: BTreeMap::new() }
    }

    /// Takes the original of each variable that splitting has added.
    pub fn note_copies(&mut self, originals: &[Var]) {
        for &original in originals {
            self.values.push(self.values[original]);
        }
    }

    /// Takes a copy that is removed after rewriting.
    pub fn note_idle_copy(&mut self, copy: &Inst) {
        self.copies.remove(&copy.line);
    }

    /// Takes the function with its spill code, just before it is rewritten.
    pub fn note_assignment(&mut self, function: &mut Function, liveness: &Liveness, origins: &Origins, stays: &[Stay]) {
        let value = |var: Var| self.values[origins.of(var)];
        for &Stay { var, home, interval } in stays {
            let steps = step_at(&liveness.points, interval.start)..step_at(&liveness.points, interval.end);
            self.record.tenancies.push(Tenancy { value: value(var), home, steps });
        }
        for (trail, inst) in (1..).zip(insts(function)).filter(|(_, inst)| inst.op == Op::Move) {
            let value = function.vars(&inst.args[0]).first().map(|&var| value(var));
            let insertion = Insertion { value, ..Insertion::new(inst, Cause::Pressure) };
            // The spiller never moves from register to register.
            if insertion.kind == Kind::Copy {
                self.copies.insert(trail, Insertion { cause: Cause::Split, ..insertion });
            } else {
                self.record.insertions.push(insertion);
            }
        }
        self.record.after = steps(function, liveness);
        number_instructions(function);
    }

    /// The log for the moves that rewriting adds.
    pub fn insertions(&mut self) -> &mut Vec<Insertion> {
        &mut self.record.insertions
    }

    /// Takes the rewritten function.
    pub fn finish(mut self, function: &mut Function, method: Method) -> Record {
        let Record { after, insertions, origins, .. } = &mut self.record;
        // Rewriting has logged its moves with the trail in the place of their lines.
        for insertion in insertions.iter_mut().filter(|insertion| insertion.value.is_none() && insertion.line > 0) {
            insertion.line = after[insertion.line as usize - 1].line;
        }
        insertions.extend(self.copies.into_values());
        for inst in insts(function) {
            let added = matches!(inst.op, Op::Move | Op::Swap).then(|| Insertion::new(inst, Cause::Pressure).kind);
            origins.push(Origin { step: (inst.line as usize).checked_sub(1), added });
        }
        number_instructions(function);
        Record { method, ..self.record }
    }
}

fn insts(function: &Function) -> impl Iterator<Item = &Inst> {
    function.blocks.values().flat_map(|data| &data.insts)
}

/// Sets each `line` to the instruction's number, from 1.
fn number_instructions(function: &mut Function) {
    for (number, inst) in (1..).zip(function.blocks.values_mut().flat_map(|data| &mut data.insts)) {
        inst.line = number;
    }
}

/// The number of instructions that have ended before a point.
fn step_at(points: &Points, point: Point) -> u32 {
    let block = points.block_at(point);
    // Each earlier block has two points of its own, which are as many as an instruction has.
    let in_earlier_blocks = points.block_start(block).0 / Point::PER_INST - block.as_u32();
    in_earlier_blocks + (point - points.block_start(block)).saturating_sub(1) / Point::PER_INST
}

fn steps(function: &Function, liveness: &Liveness) -> Vec<Step> {
    let points = &liveness.points;
    let step = |inst: &Inst| Step { line: inst.line, pressure: 0, is_spill_code: inst.op == Op::Move };
    let mut steps: Vec<Step> = insts(function).map(step).chain([Step::default()]).collect();
    for block in function.blocks.keys() {
        // A terminator reads nothing that was not live at the point before it.
        for point in (points.block_start(block).0..points.terminator(block).0).map(Point) {
            let step = &mut steps[step_at(points, point) as usize];
            step.pressure = step.pressure.max(liveness.pressure_at(point));
        }
    }
    steps
}
