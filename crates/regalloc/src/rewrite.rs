//! Carries out an [`Assignment`]: puts registers and slots in the place of variables, and moves in the place of
//! parameters.

use wavelift_mir::{Arg, Block, File, Function, Inst, Terminator, Var};

use crate::assignment::{Assignment, Slots};
use crate::index::RegNumber;
use crate::insertions::Insertions;
use crate::mover::Mover;
use crate::occupancy::Occupancy;
use crate::points::{Point, Points};
use crate::record::Cause;
use crate::transfers::{self, Destination, Transfer};
use crate::webs::OperandAt;

pub struct Rewriter<'a, 'b> {
    pub file: File,
    pub points: &'a Points,
    pub registers: &'a Assignment,
    pub slots: &'a Slots,
    pub mover: &'a mut Mover<'b>,
}

impl Rewriter<'_, '_> {
    pub fn rewrite(mut self, function: &mut Function) {
        let mut copies = Insertions::default();
        let mut occupancy = None;
        for block in function.blocks.keys() {
            let mut insts = std::mem::take(&mut function.blocks[block].insts);
            for (index, inst) in insts.iter_mut().enumerate() {
                self.rewrite_inst(function, inst, self.points.reading(block, index), &mut copies.insts);
                copies.place_before(index);
            }
            copies.insert_into(&mut insts);
            self.pass_args(function, block, &mut occupancy, &mut insts);
            function.blocks[block].insts = insts;
        }
        self.take_inputs(function);
    }

    /// The register or slot of a variable. One of the other file stays as it is.
    #[inline]
    fn locate(&self, var: Var) -> Arg {
        if var.file() == self.file {
            self.register(self.registers.number(var))
        } else {
            self.slots.locate(var).unwrap_or(var.into())
        }
    }

    #[inline]
    fn register(&self, number: RegNumber) -> Arg {
        Arg::Reg(number.in_file(self.file))
    }

    #[inline]
    fn rewrite_inst(&mut self, function: &Function, inst: &mut Inst, point: Point, copies: &mut Vec<Inst>) {
        for operand in 0..inst.args.len() {
            let arg = inst.args[operand];
            let vars = function.vars(&arg);
            let Some(&low) = vars.first().filter(|&&var| transfers::is_own(var, self.file)) else { continue };
            inst.args[operand] = self.locate(low);
            if (vars.len() > 1 || inst.is_tied)
                && let Some(gathering) =
                    self.registers.webs.gatherings.get(&OperandAt { point, operand: operand as u8 })
            {
                let first = self.registers.number(gathering.anchor);
                inst.args[operand] = self.register(first);
                if gathering.reuses_copies {
                    continue;
                }
                for (offset, &var) in (0..).zip(vars) {
                    self.mover.add(self.register(first + offset), self.locate(var));
                    self.mover.flush(Cause::of_gathering(inst, operand), inst.line, &[], copies);
                }
            }
        }
    }

    fn take_inputs(&mut self, function: &mut Function) {
        for (param, input) in transfers::inputs(function, self.file) {
            self.mover.add(self.locate(param), Arg::Reg(input));
        }
        let mut moves = Vec::new();
        self.mover.flush(Cause::Input, 0, &[], &mut moves);
        function.blocks[Block::ENTRY].insts.splice(..0, moves);
    }

    /// `occupancy` is made when it is first needed.
    fn pass_args(
        &mut self,
        function: &Function,
        block: Block,
        occupancy: &mut Option<Occupancy>,
        insts: &mut Vec<Inst>,
    ) {
        for Transfer { to, from } in transfers::leaving(function, block, self.file) {
            let to = match to {
                Destination::Param(param) => self.locate(param),
                Destination::Output(output) => Arg::Reg(output),
            };
            self.mover.add(to, if let Arg::Var(var) = from { self.locate(var) } else { from });
        }
        let Terminator::Jump(target) = function.blocks[block].terminator else {
            return self.mover.flush(Cause::Output, 0, &[], insts);
        };
        let mut idle = Vec::new();
        if self.file == File::Vector && self.mover.has_move_between_slots() {
            let Assignment { webs, solution, count } = self.registers;
            let occupancy = occupancy.get_or_insert_with(|| Occupancy::of(&webs.problem, solution));
            let sides = [self.points.terminator(block), self.points.block_start(target)];
            idle.extend(occupancy.free_at(*count, sides).map(|number| self.register(number)));
        }
        self.mover.flush(Cause::Edge, 0, &idle, insts);
    }
}
