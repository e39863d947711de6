//! Carries out Ion's answer: puts in each operand's register, and adds Ion's moves and those of the builder's steps.

use std::iter::Peekable;
use std::slice;

use regalloc2::{Edit, ProgPoint};
use wavelift_mir::{Arg, Block, File, Function, Inst, Terminator, Var};

use super::program::{End, Move, Step, StepKind};
use super::run::Run;
use super::tuples::Tuples;
use super::window::Mode;
use crate::assignment::Slots;
use crate::index::{RegNumber, VarMap};
use crate::insertions::Insertions;
use crate::liveness::Liveness;
use crate::mover::Mover;
use crate::occupancy::Occupancy;
use crate::points::Point;
use crate::record::{Cause, Home};
use crate::webs::OperandAt;

pub struct Emitter<'a, 'b> {
    run: &'a Run,
    tuples: &'a Tuples,
    /// A variable's home if it has one, and otherwise where the latest step with it has it.
    registers: VarMap<Option<RegNumber>>,
    register_count: u32,
    liveness: &'a Liveness,
    slots: &'a Slots,
    mover: &'a mut Mover<'b>,
    /// Ion's moves that are still to come, in program order.
    edits: Peekable<slice::Iter<'a, (ProgPoint, Edit)>>,
    /// Made when it is first needed.
    occupancy: Option<Occupancy>,
    /// The moves of the block at hand.
    moves: Insertions,
}

impl<'a, 'b> Emitter<'a, 'b> {
    pub fn new(
        run: &'a Run,
        tuples: &'a Tuples,
        homes: VarMap<Option<RegNumber>>,
        register_count: u32,
        liveness: &'a Liveness,
        slots: &'a Slots,
        mover: &'a mut Mover<'b>,
    ) -> Self {
        let edits = run.output.edits.iter().peekable();
        let moves = Insertions::default();
        Self { run, tuples, registers: homes, register_count, liveness, slots, mover, edits, occupancy: None, moves }
    }

    pub fn emit(mut self, function: &mut Function) {
        for block in function.blocks.keys() {
            let mut insts = std::mem::take(&mut function.blocks[block].insts);
            self.emit_block(function, block, &mut insts);
            self.moves.insert_into(&mut insts);
            function.blocks[block].insts = insts;
        }
    }

    fn emit_block(&mut self, function: &Function, block: Block, insts: &mut [Inst]) {
        let points = &self.liveness.points;
        // The instructions before this one are rewritten.
        let mut next = 0;
        for index in self.run.program.blocks[block].steps.clone() {
            let step = self.run.program.steps[index as usize];
            while next < insts.len() && points.reading(block, next) < step.point {
                self.rewrite_inst(function, &mut insts[next], points.reading(block, next));
                next += 1;
            }
            let served = points.inst_in(block, step.point).and_then(|index| insts.get(index));
            let line = served.map_or(0, |inst| inst.line);

            self.add_edits_before(regalloc2::Inst(index), step, line);
            match step.kind {
                StepKind::Inst => {
                    self.note_registers(index as usize);
                    self.moves.place_before(next);
                    self.rewrite_inst(function, &mut insts[next], step.point);
                    next += 1;
                }
                StepKind::Moves(cause) => self.add_moves(function, block, index as usize, cause, line),
                StepKind::Branch | StepKind::Exit => {}
            }
            self.moves.place_before(next);
        }
    }

    fn add_edits_before(&mut self, index: regalloc2::Inst, step: Step, line: u32) {
        while let Some(&(_, Edit::Move { from, to })) = self.edits.next_if(|(at, _)| *at <= ProgPoint::before(index)) {
            let cause = match step.kind {
                StepKind::Branch => Cause::Edge,
                _ if from.is_stack() || to.is_stack() => Cause::Pressure,
                _ => Cause::Split,
            };
            self.mover.add(self.place(to), self.place(from));
            self.mover.flush(cause, line, &[], &mut self.moves.insts);
        }
    }

    #[inline]
    fn note_registers(&mut self, step: usize) {
        let Run { program, output, window, mode, .. } = self.run;
        for operand in program.operands_of(step).filter(|_| *mode == Mode::Split) {
            if let (Some(var), Some(preg)) = (program.operand_vars[operand], output.allocs[operand].as_reg()) {
                self.registers[var] = Some(window.number(preg));
            }
        }
    }

    #[inline]
    fn rewrite_inst(&self, function: &Function, inst: &mut Inst, point: Point) {
        for operand in 0..inst.args.len() {
            let arg = inst.args[operand];
            let vars = function.vars(&arg);
            let Some(&low) = vars.first() else { continue };
            if low.file() == self.run.file {
                let position = self.tuples.position(inst, OperandAt { point, operand: operand as u8 }, vars);
                inst.args[operand] =
                    position.map_or_else(|| self.locate(low), |position| self.register(position.first));
            } else if let Some(slot) = self.slots.locate(low) {
                inst.args[operand] = slot;
            }
        }
    }

    fn add_moves(&mut self, function: &Function, block: Block, step: usize, cause: Cause, line: u32) {
        for &Move { to, from } in self.run.program.moves_of(step) {
            self.mover.add(self.resolve(to), self.resolve(from));
        }
        let idle = match function.blocks[block].terminator {
            Terminator::Jump(target) if self.mover.has_move_between_slots() => self.idle_registers(block, target, step),
            _ => Vec::new(),
        };
        self.mover.flush(cause, line, &idle, &mut self.moves.insts);
    }

    /// The VGPRs that hold nothing on either side of an edge. They are known only if every variable has a home.
    fn idle_registers(&mut self, from: Block, to: Block, step: usize) -> Vec<Arg> {
        let Self { run, liveness, .. } = *self;
        if run.file != File::Vector || run.mode == Mode::Split {
            return Vec::new();
        }
        let occupancy = self.occupancy.get_or_insert_with(|| Occupancy::of_vars(liveness, &self.registers));
        let sides = [liveness.points.terminator(from), liveness.points.block_start(to)];
        // The step's temporary copies belong to no variable.
        let operands = &run.output.allocs[run.program.operands_of(step)];
        let is_operand =
            |number| operands.iter().any(|place| place.as_reg().is_some_and(|preg| run.window.number(preg) == number));
        let idle = occupancy.free_at(self.register_count, sides).filter(|&number| !is_operand(number));
        idle.map(|number| Arg::Reg(number.in_file(run.file))).collect()
    }

    fn resolve(&self, end: End) -> Arg {
        match end {
            End::Operand(index) => self.place(self.run.output.allocs[index as usize]),
            End::Register(number) => self.register(number),
            End::Arg(Arg::Var(var)) => self.locate(var),
            End::Arg(arg) => arg,
        }
    }

    fn place(&self, place: regalloc2::Allocation) -> Arg {
        match self.run.home(place, self.slots.count()) {
            Home::Register(number) => self.register(RegNumber(number)),
            Home::Slot(number) => Arg::Slot(number),
        }
    }

    /// The register or slot of a variable. One of the other file stays as it is.
    #[inline]
    fn locate(&self, var: Var) -> Arg {
        let place = if var.file() == self.run.file {
            self.registers[var].map(|number| self.register(number))
        } else {
            self.slots.locate(var)
        };
        place.unwrap_or(var.into())
    }

    #[inline]
    fn register(&self, number: RegNumber) -> Arg {
        Arg::Reg(number.in_file(self.run.file))
    }
}
