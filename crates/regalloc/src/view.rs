//! A read-only view of a function's variables and instructions, for custom policies, spillers and splitters.
//!
//! It is made only for those, so that the built-in ones pay nothing for it. A terminator counts as an instruction.

use std::ops::Range;

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use wavelift_mir::{Arg, Block, File, Function, Inst, Op, Terminator, Var, op_name};

use crate::index::VarMap;
use crate::lane_reads::LaneReads;
use crate::liveness::Liveness;
use crate::points::Point;
use crate::record::{Record, input_line};
use crate::transfers::{self, Destination, Transfer};

/// An instruction or a terminator, counted in layout order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstId(u32);
entity_impl!(InstId);

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    /// Where it reads.
    pub point: Point,
    pub mnemonic: &'static str,
    /// The line of the input, or 0.
    pub line: u32,
    pub loop_depth: u32,
}

/// A move that is saved if a variable shares its register with the other one.
#[derive(Clone, Copy, Debug)]
pub struct Affinity {
    pub other: Var,
    /// The instruction that needs the move, or is it.
    pub inst: InstId,
}

pub struct View<'a> {
    pub file: File,
    pub budget: u32,
    pub insts: PrimaryMap<InstId, Instruction>,
    function: &'a Function,
    liveness: &'a Liveness,
    /// In rising order, each instruction once.
    uses: VarMap<Vec<InstId>>,
    affinities: VarMap<Vec<Affinity>>,
    lane_reads: LaneReads,
}

// What it shows.
impl View<'_> {
    /// The variables that the code mentions.
    pub fn vars(&self) -> impl Iterator<Item = Var> {
        self.liveness.vars().filter(|&var| self.has_var(var))
    }

    pub(crate) fn has_var(&self, var: Var) -> bool {
        var.file() == self.file && var.index() < self.liveness.var_count() && !self.liveness.range(var).is_empty()
    }

    pub fn line_of(&self, var: Var) -> u32 {
        self.function.line_of(var)
    }

    /// Nothing for a block's parameter.
    pub fn definition(&self, var: Var) -> Option<InstId> {
        let point = self.liveness.definition(var);
        self.liveness.points.inst_at(point).map(|_| self.inst_from(Point(point.0 - 1)))
    }

    pub fn uses(&self, var: Var) -> &[InstId] {
        &self.uses[var]
    }

    pub fn affinities(&self, var: Var) -> &[Affinity] {
        &self.affinities[var]
    }

    pub fn live_range(&self, var: Var) -> impl ExactSizeIterator<Item = Range<u32>> {
        self.liveness.range(var).iter().map(|interval| interval.start.0..interval.end.0)
    }

    pub fn is_live_before(&self, var: Var, inst: InstId) -> bool {
        let Some(&Instruction { point, .. }) = self.insts.get(inst) else { return false };
        // The live range of an early clobber starts where its own instruction reads.
        self.has_var(var) && self.liveness.is_live_at(var, point) && self.liveness.definition(var) < point
    }

    /// Whether the variable must stay in one register for its whole life.
    pub fn is_pinned(&self, var: Var) -> bool {
        self.lane_reads.contains(var)
    }

    pub fn pressure_before(&self, inst: InstId) -> u32 {
        self.liveness.pressure_at(self.insts[inst].point)
    }

    /// The first instruction that reads at this point or later.
    pub(crate) fn inst_from(&self, point: Point) -> InstId {
        InstId::new(self.insts.as_values_slice().partition_point(|inst| inst.point < point))
    }
}

// How it is made.
impl<'a> View<'a> {
    /// `earlier` is as in [`Request::earlier_record`](crate::Request::earlier_record).
    pub(crate) fn new(
        function: &'a Function,
        liveness: &'a Liveness,
        file: File,
        budget: u32,
        earlier: Option<&Record>,
    ) -> Self {
        let mut view = Self {
            file,
            budget,
            insts: PrimaryMap::new(),
            function,
            liveness,
            uses: VarMap::filled(Vec::new(), liveness.var_count()),
            affinities: VarMap::filled(Vec::new(), liveness.var_count()),
            lane_reads: LaneReads::new(function, liveness, file),
        };
        let loops = function.loops();
        for (block, data) in &function.blocks {
            let loop_depth = loops[block].map_or(0, |inner| inner.depth);
            for (index, inst) in data.insts.iter().enumerate() {
                let point = liveness.points.reading(block, index);
                let line = input_line(earlier, inst.line);
                view.add_inst(inst, Instruction { point, mnemonic: op_name(inst.op), line, loop_depth });
            }
            view.add_terminator(block, loop_depth);
        }
        view
    }

    fn add_inst(&mut self, inst: &Inst, instruction: Instruction) {
        let id = self.insts.push(instruction);
        self.add_uses(inst.sources(), id);
        if inst.is_tied {
            self.add_affinities(inst.args[0], inst.args[Inst::TIED], id);
        } else if inst.op == Op::Move {
            self.add_affinities(inst.args[0], inst.args[1], id);
        }
    }

    fn add_terminator(&mut self, block: Block, loop_depth: u32) {
        let function = self.function;
        let data = &function.blocks[block];
        let mnemonic = match data.terminator {
            Terminator::Jump(_) => "jump",
            Terminator::Branch { .. } => "branch",
            Terminator::Exit => "exit",
        };
        let point = self.liveness.points.terminator(block);
        let id = self.insts.push(Instruction { point, mnemonic, line: data.terminator_line(), loop_depth });
        self.add_uses(&data.args, id);
        for Transfer { to, from } in transfers::leaving(function, block, self.file) {
            if let Destination::Param(param) = to {
                self.add_affinities(param.into(), from, id);
            }
        }
    }

    fn add_uses(&mut self, sources: &[Arg], inst: InstId) {
        self.function.visit_vars(self.file, sources, |var| {
            if self.uses[var].last() != Some(&inst) {
                self.uses[var].push(inst);
            }
        });
    }

    /// Pairs the dwords of two operands.
    fn add_affinities(&mut self, to: Arg, from: Arg, inst: InstId) {
        let to = self.function.vars_of(self.file, &to);
        let from = self.function.vars_of(self.file, &from);
        for (&to, &from) in to.iter().zip(from).filter(|(to, from)| to != from) {
            self.affinities[to].push(Affinity { other: from, inst });
            self.affinities[from].push(Affinity { other: to, inst });
        }
    }
}
