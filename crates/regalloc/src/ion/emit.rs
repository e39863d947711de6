//! Carries out Ion's answer: puts in each operand's register, and adds Ion's moves and those of the builder's steps.

use std::iter::Peekable;
use std::slice;

use regalloc2::{Edit, ProgPoint};
use rustc_hash::FxHashMap;
use wavelift_cfg::Graph;
use wavelift_mir::{Arg, Block, Function, Inst, Terminator, Var};

use super::idle::IdleRegisters;
use super::program::{End, Move, Program, Step, StepKind};
use super::run::Run;
use super::tuples::Tuples;
use super::window::Mode;
use crate::assignment::Slots;
use crate::index::{RegNumber, VarMap};
use crate::insertions::Insertions;
use crate::liveness::Liveness;
use crate::mover::Mover;
use crate::points::Point;
use crate::record::{Cause, Home};
use crate::webs::OperandAt;

pub struct Emitter<'a, 'b> {
    run: &'a Run,
    tuples: &'a Tuples,
    /// A variable's home if it has one, and otherwise where the latest step with it has it.
    registers: VarMap<Option<RegNumber>>,
    idle: &'a IdleRegisters,
    liveness: &'a Liveness,
    slots: &'a Slots,
    mover: &'a mut Mover<'b>,
    /// Ion's moves that are still to come, in program order.
    edits: Peekable<slice::Iter<'a, (ProgPoint, Edit)>>,
    /// The moves of the block at hand.
    moves: Insertions,
}

impl<'a, 'b> Emitter<'a, 'b> {
    pub fn new(
        run: &'a Run,
        tuples: &'a Tuples,
        homes: VarMap<Option<RegNumber>>,
        idle: &'a IdleRegisters,
        liveness: &'a Liveness,
        slots: &'a Slots,
        mover: &'a mut Mover<'b>,
    ) -> Self {
        let edits = run.output.edits.iter().peekable();
        let moves = Insertions::default();
        Self { run, tuples, registers: homes, idle, liveness, slots, mover, edits, moves }
    }

    pub fn emit(mut self, function: &mut Function) {
        let predecessors = (self.run.mode == Mode::Split).then(|| function.predecessors());
        for block in function.blocks.keys() {
            if let Some(&[from]) = predecessors.as_ref().map(|predecessors| &predecessors[block][..]) {
                self.end_jump_with_edits(function, from, block);
            }
            let mut insts = std::mem::take(&mut function.blocks[block].insts);
            self.emit_block(function, block, &mut insts);
            self.moves.insert_into(&mut insts);
            function.blocks[block].insts = insts;
        }
    }

    /// Ion puts the moves of a block's only edge at the block's start. They belong before the jump, since only there is
    /// an argument that lives on the same value as its parameter.
    fn end_jump_with_edits(&mut self, function: &mut Function, from: Block, to: Block) {
        let Program { blocks, steps, .. } = &self.run.program;
        if !blocks[to].params.is_empty() {
            let jump = steps[blocks[from].steps.end as usize - 1];
            self.add_edits_before(regalloc2::Inst(blocks[to].steps.start), jump, 0);
            function.blocks[from].insts.append(&mut self.moves.insts);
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

            match function.blocks[block].terminator {
                Terminator::Jump(target) if step.kind == StepKind::Branch && self.run.mode == Mode::Whole => {
                    self.add_edits_of_jump(regalloc2::Inst(index), &function.blocks[target].params);
                }
                _ => self.add_edits_before(regalloc2::Inst(index), step, line),
            }
            match step.kind {
                StepKind::Inst => {
                    self.note_registers(index as usize);
                    self.moves.place_before(next);
                    self.rewrite_inst(function, &mut insts[next], step.point);
                    next += 1;
                }
                StepKind::Moves(cause) => self.add_moves(index as usize, cause, line),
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

    /// Ion breaks a cycle of moves with a scratch register, where GCN can swap. So its moves are composed into one
    /// parallel move again, of which only what reaches the parameters is kept.
    fn add_edits_of_jump(&mut self, index: regalloc2::Inst, params: &[Var]) {
        let mut origins = FxHashMap::default();
        while let Some(&(_, Edit::Move { from, to })) = self.edits.next_if(|(at, _)| *at <= ProgPoint::before(index)) {
            let from = self.place(from);
            origins.insert(self.place(to), origins.get(&from).copied().unwrap_or(from));
        }
        for &param in params.iter().take_while(|_| !origins.is_empty()) {
            let to = self.locate(param);
            self.mover.add(to, origins.get(&to).copied().unwrap_or(to));
        }
        self.mover.flush(Cause::Edge, 0, &[], &mut self.moves.insts);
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

    fn add_moves(&mut self, step: usize, cause: Cause, line: u32) {
        for &Move { to, from } in self.run.program.moves_of(step) {
            self.mover.add(self.resolve(to), self.resolve(from));
        }
        let idle = self.idle.of_step(step).iter().map(|&number| self.register(number)).collect::<Vec<_>>();
        self.mover.flush(cause, line, &idle, &mut self.moves.insts);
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
