//! Writes the operands and moves of Ion's steps, and keeps track of the value that stands for each variable.
//!
//! Each variable has a [`Role`] in the run, which decides whether Ion sees it and under what constraint. The *open
//! step* is the one that operands and moves are being added to.
//!
//! Assumes that a variable is defined in an earlier step than any that reads it.

use regalloc2::{Operand, OperandConstraint, OperandKind, OperandPos, PReg, VReg};
use wavelift_mir::{Arg, File, Var};

use crate::error::Error;
use crate::index::{RegNumber, VarMap};
use crate::ion::context::Context;
use crate::ion::program::{End, Program, StepKind};
use crate::ion::window::{CLASS, Mode, Window};
use crate::points::Point;
use crate::record::Cause;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Ion chooses its place.
    Free,
    /// It has its register already, which is in the window. Ion sees it so as to keep the others out of its way.
    Fixed(PReg),
    /// It is in another window, in a slot or in the other file. Ion does not see it.
    Outside,
}

pub struct StepWriter<'a> {
    pub homes: &'a VarMap<Option<RegNumber>>,
    pub window: Window,
    pub mode: Mode,
    pub file: File,
    pub program: Program,
    /// Ion's value for each variable whose definition has been passed.
    pub values: VarMap<VReg>,
}

impl<'a> StepWriter<'a> {
    pub fn new(context: &Context, homes: &'a VarMap<Option<RegNumber>>, window: Window, mode: Mode) -> Self {
        let var_count = context.liveness.var_count();
        let mut program = Program::default();
        program.steps.reserve(var_count + 3 * context.function.blocks.len());
        program.operands.reserve(3 * var_count);
        program.operand_vars.reserve(3 * var_count);
        let values = VarMap::filled(VReg::invalid(), var_count);
        Self { homes, window, mode, file: context.request.file, program, values }
    }

    /// Fails if the program has more values than regalloc2 can number.
    pub fn finish(self) -> Result<Program, Error> {
        let mut program = self.program;
        if program.value_count >= VReg::MAX {
            return Err(Error::TooLarge);
        }
        let end = regalloc2::Inst::new(program.steps.len());
        for (_, _, label_end, _) in &mut program.labels {
            *label_end = end;
        }
        program.reverse_values();
        Ok(program)
    }

    #[inline]
    pub fn role(&self, var: Var) -> Role {
        if var.file() != self.file {
            return Role::Outside;
        }
        self.homes[var].map_or(Role::Free, |home| self.window.preg(home).map_or(Role::Outside, Role::Fixed))
    }

    /// The constraint of an operand with this variable, which is `if_free` unless the variable has its register.
    #[inline]
    pub fn constraint(&self, var: Var, if_free: OperandConstraint) -> OperandConstraint {
        if let Role::Fixed(preg) = self.role(var) { OperandConstraint::FixedReg(preg) } else { if_free }
    }

    /// Past regalloc2's limit, all values get one number, and the program is refused at the end.
    #[inline]
    pub fn new_value(&mut self) -> VReg {
        self.program.value_count += 1;
        VReg::new(self.program.value_count.min(VReg::MAX) - 1, CLASS)
    }

    /// A new value, which stands for the variable from now on.
    #[inline]
    pub fn new_version(&mut self, var: Var) -> VReg {
        let value = self.new_value();
        self.values[var] = value;
        if self.mode == Mode::Split {
            let start = regalloc2::Inst::new(0);
            self.program.labels.push((value, start, start, var.index() as u32));
        }
        value
    }

    pub fn add_operand(&mut self, operand: Operand, var: Option<Var>) -> End {
        self.program.operands.push(operand);
        self.program.operand_vars.push(var);
        End::Operand(self.program.operands.len() as u32 - 1)
    }

    /// Makes the open step read something. A move can read a slot as well as a register.
    pub fn move_source(&mut self, arg: Arg) -> End {
        match arg {
            Arg::Var(var) if self.role(var) != Role::Outside => {
                let constraint = self.constraint(var, OperandConstraint::Any);
                self.add_operand(
                    Operand::new(self.values[var], constraint, OperandKind::Use, OperandPos::Early),
                    Some(var),
                )
            }
            _ => End::Arg(arg),
        }
    }

    /// Makes the open step define a variable.
    pub fn move_destination(&mut self, var: Var) -> End {
        if self.role(var) == Role::Outside {
            return End::Arg(var.into());
        }
        let constraint = self.constraint(var, OperandConstraint::Any);
        let value = self.new_version(var);
        self.add_operand(Operand::new(value, constraint, OperandKind::Def, OperandPos::Late), Some(var))
    }

    /// Makes the open step read or define a temporary copy in a given register. Outside the window it has no value.
    pub fn register_end(&mut self, register: RegNumber, copy: Option<VReg>, kind: OperandKind) -> End {
        match (copy, self.window.preg(register), kind) {
            (Some(copy), Some(preg), OperandKind::Use) => self.add_operand(Operand::reg_fixed_use(copy, preg), None),
            (Some(copy), Some(preg), OperandKind::Def) => self.add_operand(Operand::reg_fixed_def(copy, preg), None),
            _ => End::Register(register),
        }
    }

    /// Ends the open step as a parallel move, unless it is empty.
    pub fn end_moves(&mut self, cause: Cause, point: Point) {
        if self.program.has_open_step() {
            self.program.end_step(StepKind::Moves(cause), point);
        }
    }
}
