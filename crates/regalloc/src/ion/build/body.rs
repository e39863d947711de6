//! Describes the instructions of one block to Ion.
//!
//! An operand with a [`Position`] must be in given registers. Where its variables are elsewhere, a step with a copy goes
//! before the instruction for each source dword, and after it for each result dword.
//!
//! Ensures what Ion assumes without checking: no value is an operand twice at one position of a step, and no two values
//! are fixed to one register there.

use regalloc2::{Operand, OperandConstraint, OperandKind, OperandPos, PRegSet, VReg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_mir::{Block, Constraint, Inst, Var};

use super::steps::{Role, StepWriter};
use crate::fixed::clobbers;
use crate::index::RegNumber;
use crate::ion::context::Context;
use crate::ion::mentions::Mentions;
use crate::ion::program::{Link, Move, StepKind};
use crate::ion::tuples::{Position, Tuples};
use crate::ion::window::Mode;
use crate::points::Point;
use crate::record::Cause;
use crate::webs::{Node, OperandAt};

/// An operand of the instruction at hand. Its step can only be made after those of its copies.
#[derive(Clone, Copy)]
struct Pending {
    operand: Operand,
    var: Option<Var>,
}

/// A result that the instruction writes elsewhere than its variable is.
struct CopyOut {
    var: Var,
    register: RegNumber,
    /// Ion's value for the result, if that register is in the window.
    value: Option<VReg>,
    cause: Cause,
}

pub struct BodyBuilder<'a, 'run> {
    context: &'run Context<'run>,
    tuples: &'run Tuples,
    steps: &'a mut StepWriter<'run>,
    mentions: &'a mut Mentions<'run>,
    /// The copies that were made for each gathering, by its anchor and their register. Only its own block reuses them.
    copies: FxHashMap<(Node, RegNumber), Option<VReg>>,
    pending: SmallVec<[Pending; 16]>,
}

impl<'a, 'run> BodyBuilder<'a, 'run> {
    pub fn new(
        context: &'run Context,
        tuples: &'run Tuples,
        steps: &'a mut StepWriter<'run>,
        mentions: &'a mut Mentions<'run>,
    ) -> Self {
        Self { context, tuples, steps, mentions, copies: FxHashMap::default(), pending: SmallVec::new() }
    }

    pub fn build(mut self, block: Block) {
        let Context { function, liveness, .. } = *self.context;
        self.mentions.start_block(block);
        for (index, inst) in function.blocks[block].insts.iter().enumerate() {
            self.add_inst(inst, liveness.points.reading(block, index));
        }
        while let Some(var) = self.mentions.owed.pop() {
            self.steps.move_source(var.into());
        }
        self.steps.end_moves(Cause::Edge, liveness.points.terminator(block));
    }

    /// Adds the steps of the instruction that reads at `point`.
    fn add_inst(&mut self, inst: &Inst, point: Point) {
        let function = self.context.function;
        let result_count = usize::from(inst.result_count);
        let mut copies_out = SmallVec::<[CopyOut; 2]>::new();

        // Sources with a position go first, so that a plain use of one of their variables can share the operand.
        let mut plain_sources = SmallVec::<[Var; 8]>::new();
        for operand in result_count..inst.args.len() {
            let vars = function.vars_of(self.steps.file, &inst.args[operand]);
            if vars.is_empty() {
                continue;
            }
            match self.tuples.position(inst, OperandAt { point, operand: operand as u8 }, vars) {
                Some(position) => self.read_at(position, vars, self.cause_of_copy(inst, operand), point),
                None => plain_sources.push(vars[0]),
            }
        }
        for var in plain_sources {
            if self.steps.role(var) != Role::Outside && !self.defer(var, point) {
                self.read(var, self.operand_constraint());
            }
        }

        let timing = if inst.clobbers_early { OperandPos::Early } else { OperandPos::Late };
        for operand in 0..result_count {
            let vars = function.vars_of(self.steps.file, &inst.args[operand]);
            if vars.is_empty() {
                continue;
            }
            match self.tuples.position(inst, OperandAt { point, operand: operand as u8 }, vars) {
                Some(Position { first, .. }) => {
                    let cause = self.cause_of_copy(inst, operand);
                    for (offset, &var) in (0..).zip(vars) {
                        copies_out.extend(self.write_at(first + offset, var, timing, cause));
                    }
                }
                None => self.write(vars[0], timing, point.writing()),
            }
        }

        self.end_inst(inst, point);
        for copy in copies_out {
            self.copy_out(copy, point.writing());
        }
    }

    fn end_inst(&mut self, inst: &Inst, point: Point) {
        if inst.names_fixed_registers() {
            let numbers = clobbers(self.context.function, inst, self.steps.file);
            let pregs: PRegSet = numbers.filter_map(|number| self.steps.window.preg(number)).collect();
            self.steps.program.clobbers.insert(self.steps.program.steps.len(), pregs);
        } else if self.pending.is_empty() {
            return;
        }
        for Pending { operand, var } in self.pending.drain(..) {
            self.steps.program.operands.push(operand);
            self.steps.program.operand_vars.push(var);
        }
        self.steps.program.end_step(StepKind::Inst, point);
    }

    fn cause_of_copy(&self, inst: &Inst, operand: usize) -> Cause {
        match self.context.function.constraint(inst, operand) {
            Constraint::Fixed(_) => Cause::Fixed,
            _ => Cause::of_gathering(inst, operand),
        }
    }

    /// Whether the variable needs no operand at this point.
    #[inline]
    fn defer(&mut self, var: Var, point: Point) -> bool {
        self.steps.mode == Mode::Whole && self.mentions.defer(var, point)
    }

    /// Makes the instruction read the variable where it is. `constraint` applies if Ion places the variable.
    #[inline]
    fn read(&mut self, var: Var, constraint: OperandConstraint) {
        if self.steps.role(var) != Role::Outside && !self.is_pending(var) {
            let operand = Operand::new(
                self.steps.values[var],
                self.steps.constraint(var, constraint),
                OperandKind::Use,
                OperandPos::Early,
            );
            self.pending.push(Pending { operand, var: Some(var) });
        }
    }

    #[inline]
    fn is_pending(&self, var: Var) -> bool {
        self.pending.iter().any(|pending| pending.var == Some(var))
    }

    /// Makes the instruction read the variables from the registers of a position, through copies where it must.
    fn read_at(&mut self, position: Position, vars: &[Var], cause: Cause, point: Point) {
        for (offset, &var) in (0..).zip(vars) {
            let register = position.first + offset;
            let preg = self.steps.window.preg(register);
            let fixed = preg.map(OperandConstraint::FixedReg);
            // Another operand has brought the variable there already.
            if self.pending.iter().any(|pending| Some(pending.operand.constraint()) == fixed) {
                continue;
            }
            // Where coalescing has kept a variable out of a tuple, a copy is cheaper than the splits that Ion would make.
            let is_meant_to_be_there = self.tuples.registers[var] == Some(register) || cause == Cause::Fixed;
            let may_go_there = self.may_be_fixed(var) && is_meant_to_be_there && !self.is_pending(var);
            match fixed {
                Some(_) if self.steps.homes[var] == Some(register) && self.defer(var, point) => {}
                Some(fixed) if may_go_there || self.steps.homes[var] == Some(register) => self.read(var, fixed),
                None if self.steps.homes[var] == Some(register) => {}
                _ => self.read_copy(var, register, position, cause, point),
            }
        }
    }

    /// Makes the instruction read a copy of the variable from this register.
    fn read_copy(&mut self, var: Var, register: RegNumber, position: Position, cause: Cause, point: Point) {
        let key = position.gathering.map(|gathering| (gathering.anchor, register));
        let reuses_copies = position.gathering.is_some_and(|gathering| gathering.reuses_copies);
        let earlier = key.filter(|_| reuses_copies).and_then(|key| self.copies.get(&key).copied());
        let preg = self.steps.window.preg(register);
        let copy = match earlier {
            Some(copy) => {
                // Ion's live range must be as long as the one that the tuples were placed for.
                if self.steps.mode == Mode::Whole {
                    self.read(var, OperandConstraint::Any);
                }
                copy
            }
            None => {
                let from = self.steps.move_source(var.into());
                let copy = preg.map(|_| self.steps.new_value());
                let to = self.steps.register_end(register, copy, OperandKind::Def);
                self.steps.program.moves.push(Move { to, from });
                self.steps.program.end_step(StepKind::Moves(cause), point);
                self.copies.extend(key.map(|key| (key, copy)));
                copy
            }
        };
        if let (Some(copy), Some(preg)) = (copy, preg) {
            self.pending.push(Pending { operand: Operand::reg_fixed_use(copy, preg), var: None });
        }
    }

    /// Makes the instruction write the variable where it is. One that continues a chain is a further use of its value.
    #[inline]
    fn write(&mut self, var: Var, timing: OperandPos, point: Point) {
        if self.steps.role(var) == Role::Outside {
            return;
        }
        let constraint = self.steps.constraint(var, self.operand_constraint());
        let operand = match self.context.chains.predecessors[var].filter(|_| self.steps.mode == Mode::Whole) {
            Some(source) => {
                self.steps.values[var] = self.steps.values[source];
                self.steps.program.links.push(Link { source, result: var });
                if self.defer(var, point) {
                    return;
                }
                Operand::new(self.steps.values[var], constraint, OperandKind::Use, OperandPos::Late)
            }
            None => Operand::new(self.steps.new_version(var), constraint, OperandKind::Def, timing),
        };
        self.pending.push(Pending { operand, var: Some(var) });
    }

    /// Makes the instruction write this register. Gives the copy that must follow, if the variable cannot be there.
    fn write_at(&mut self, register: RegNumber, var: Var, timing: OperandPos, cause: Cause) -> Option<CopyOut> {
        let is_at_home = self.steps.homes[var] == Some(register);
        let Some(preg) = self.steps.window.preg(register) else {
            return (!is_at_home).then_some(CopyOut { var, register, value: None, cause });
        };
        let is_direct = is_at_home || self.may_be_fixed(var);
        let value = if is_direct { self.steps.new_version(var) } else { self.steps.new_value() };
        let operand = Operand::new(value, OperandConstraint::FixedReg(preg), OperandKind::Def, timing);
        self.pending.push(Pending { operand, var: is_direct.then_some(var) });
        (!is_direct).then_some(CopyOut { var, register, value: Some(value), cause })
    }

    fn copy_out(&mut self, copy: CopyOut, point: Point) {
        let from = self.steps.register_end(copy.register, copy.value, OperandKind::Use);
        let to = self.steps.move_destination(copy.var);
        self.steps.program.moves.push(Move { to, from });
        self.steps.program.end_step(StepKind::Moves(copy.cause), point);
    }

    /// Whether one operand may fix the variable to a register. That takes a split, unless all its operands agree.
    fn may_be_fixed(&self, var: Var) -> bool {
        self.steps.mode == Mode::Split && self.steps.role(var) == Role::Free
    }

    /// The constraint of a machine instruction's operand whose variable Ion places.
    #[inline]
    fn operand_constraint(&self) -> OperandConstraint {
        if self.steps.mode == Mode::Whole { OperandConstraint::Any } else { OperandConstraint::Reg }
    }
}
