//! Puts registers and slots in the place of variables, and moves in the place of parameters.

use wavelift_isa::Reg;
use wavelift_mir::{Arg, Block, File, Function, Inst, Terminator, Var};

use crate::assignment::Assignment;
use crate::liveness::{Point, Range};
use crate::moves::{self, Spares};
use crate::occupancy::Occupancy;
use crate::record::{Cause, Insertion};
use crate::webs::Gathering;
use crate::{number_in, register};

struct Rewriter<'a> {
    assignment: &'a Assignment,
    file: File,
    spares: Option<Spares>,
    /// Made when it is first needed.
    occupancy: Option<Occupancy>,
    /// The copies that tuples of the block at hand need, each with the index of its instruction.
    copies: Vec<(usize, Inst)>,
    /// The moves of the edge at hand, as `(to, from)`.
    moves: Vec<(Arg, Arg)>,
    log: Option<&'a mut Vec<Insertion>>,
}

/// Returns the size of the spill area.
pub fn rewrite(function: &mut Function, assignment: &Assignment, file: File, log: Option<&mut Vec<Insertion>>) -> u32 {
    let spares = assignment.spares().map(|(spare, slot)| Spares::new(register(file, spare), slot));
    let mut rewriter =
        Rewriter { assignment, file, spares, occupancy: None, copies: Vec::new(), moves: Vec::new(), log };
    for block in function.blocks.keys() {
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        for (index, inst) in insts.iter_mut().enumerate() {
            rewriter.rewrite_inst(function, inst, index, assignment.registers.liveness.reading(block, index));
        }
        rewriter.insert_copies(&mut insts);
        if !function.blocks[block].args.is_empty() {
            rewriter.pass_args(function, block, &mut insts);
        }
        function.blocks[block].insts = insts;
    }
    rewriter.take_inputs(function);
    function.blocks.values_mut().for_each(|data| data.params.retain(|&param| rewriter.locate(param).is_none()));
    let is_foreign = |reg: &Reg| number_in(file, *reg).is_none();
    function.inputs.retain(is_foreign);
    function.outputs.retain(is_foreign);
    function.forget_vars(File::Slot);
    rewriter.spares.map_or(0, |spares| spares.slots_used())
}

impl Rewriter<'_> {
    /// The register or slot of a variable, unless it belongs to the other file.
    #[inline]
    fn locate(&self, var: Var) -> Option<Arg> {
        match var.file() {
            File::Slot => self.assignment.slots.as_ref().map(|slots| Arg::Slot(slots.number(var.index()))),
            file => (file == self.file).then(|| self.register(self.assignment.registers.number(var.index()))),
        }
    }

    #[inline]
    fn register(&self, number: u32) -> Arg {
        Arg::Reg(register(self.file, number))
    }

    #[inline]
    fn rewrite_inst(&mut self, function: &Function, inst: &mut Inst, index: usize, point: Point) {
        for operand in 0..inst.args.len() {
            let arg = inst.args[operand];
            let vars = function.vars(&arg);
            let Some(first) = vars.first().and_then(|&var| self.locate(var)) else { continue };
            inst.args[operand] = first;
            if (vars.len() > 1 || inst.is_tied)
                && let Some(&Gathering { anchor, is_filled }) =
                    self.assignment.registers.webs.gathered.get(&(point, operand as u8))
            {
                let first = self.assignment.registers.number(anchor as usize);
                inst.args[operand] = self.register(first);
                let cause = if inst.is_tied && operand == Inst::TIED { Cause::Tied } else { Cause::Tuple };
                if !is_filled {
                    self.gather(vars, first, (index, inst.line), cause);
                }
            }
        }
    }

    /// Copies the variables that are not yet there into the registers from `first` on.
    fn gather(&mut self, vars: &[Var], first: u32, (index, line): (usize, u32), cause: Cause) {
        for (to, var) in (first..).zip(vars) {
            let [to, from] = [to, self.assignment.registers.number(var.index())].map(|number| self.register(number));
            if from != to {
                let copy = Inst { line, ..Inst::copy(to, from) };
                self.note(&[copy], cause);
                self.copies.push((index, copy));
            }
        }
    }

    fn insert_copies(&mut self, insts: &mut Vec<Inst>) {
        let mut end = insts.len();
        insts.extend(self.copies.iter().map(|&(_, copy)| copy));
        while let Some((index, copy)) = self.copies.pop() {
            let at = index + self.copies.len();
            insts.copy_within(index..end, at + 1);
            (insts[at], end) = (copy, index);
        }
    }

    fn take_inputs(&mut self, function: &mut Function) {
        let entry = &mut function.blocks[Block::ENTRY];
        for (&param, &from) in entry.params.iter().zip(&function.inputs) {
            self.moves.extend(self.locate(param).map(|to| (to, Arg::Reg(from))));
        }
        let mut insts = Vec::new();
        self.move_all(&[], Cause::Input, &mut insts);
        entry.insts.splice(..0, insts);
    }

    /// Moves the arguments of this file, and leaves the others in the list.
    fn pass_args(&mut self, function: &mut Function, block: Block, insts: &mut Vec<Inst>) {
        let mut args = std::mem::take(&mut function.blocks[block].args);
        let next = function.blocks[block].terminator.successors().next();
        let mut positions = 0..;
        args.retain(|&arg| {
            let target = positions.next().and_then(|position| match next {
                Some(to) => self.locate(function.blocks[to].params[position]),
                None => {
                    Some(function.outputs[position]).filter(|&reg| number_in(self.file, reg).is_some()).map(Arg::Reg)
                }
            });
            let from = if let Arg::Var(var) = arg { self.locate(var).unwrap_or(arg) } else { arg };
            self.moves.extend(target.filter(|&to| to != from).map(|to| (to, from)));
            target.is_none()
        });
        function.blocks[block].args = args;
        match function.blocks[block].terminator {
            Terminator::Jump(to) => {
                let idle = self.idle_registers(block, to);
                self.move_all(&idle, Cause::Edge, insts);
            }
            _ => self.move_all(&[], Cause::Output, insts),
        }
    }

    /// The VGPRs that hold nothing on either side of an edge, if it has moves between slots.
    fn idle_registers(&mut self, from: Block, to: Block) -> Vec<Arg> {
        let Self { assignment: Assignment { registers, .. }, file, .. } = *self;
        if file != File::Vector || !self.moves.iter().any(|&step| moves::is_between_slots(step)) {
            return Vec::new();
        }
        let occupancy = self.occupancy.get_or_insert_with(|| Occupancy::of(&registers.webs.problem, &registers.firsts));
        let sides = [registers.liveness.block_end(from) - 1, registers.liveness.block_start(to)].map(Range::at);
        let idle = (0..registers.count).filter(|&number| sides.iter().all(|&side| occupancy.is_free(number, side)));
        idle.map(|number| Arg::Reg(register(file, number))).collect()
    }

    fn move_all(&mut self, idle: &[Arg], cause: Cause, insts: &mut Vec<Inst>) {
        self.moves.retain(|(to, from)| to != from);
        if !self.moves.is_empty() {
            let start = insts.len();
            moves::sequence(&self.moves, self.spares.as_mut(), idle, insts);
            self.note(&insts[start..], cause);
            self.moves.clear();
        }
    }

    fn note(&mut self, moves: &[Inst], cause: Cause) {
        if let Some(log) = &mut self.log {
            log.extend(moves.iter().map(|inst| Insertion::new(inst, cause)));
        }
    }
}
