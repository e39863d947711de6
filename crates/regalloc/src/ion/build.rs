//! Describes the function to Ion, for one window.
//!
//! Each variable has a [`Role`] in the run. Ion makes the moves between the variables that it places. The builder adds
//! a step for every other move: one from a constant, a slot or another window, and one into or out of an operand whose
//! position is not its variable's.
//!
//! Ensures what Ion assumes without checking: no value is an operand twice at one position of a step, and no two values
//! are fixed to one register there.

use regalloc2::{Operand, OperandConstraint, OperandKind, OperandPos, PReg, PRegSet, VReg};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_mir::{Arg, Block, Constraint, File, Inst, Terminator, Var};

use super::context::{Context, clobbers};
use super::mentions::Mentions;
use super::program::{BlockParts, End, Link, Move, Program, StepKind};
use super::skipped::Version;
use super::tuples::{Position, Tuples};
use super::window::{CLASS, Mode, Window};
use crate::error::Error;
use crate::index::{RegNumber, VarMap};
use crate::points::Point;
use crate::record::Cause;
use crate::transfers::{self, Destination, Transfer};
use crate::webs::{Node, OperandAt};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Ion chooses its place.
    Free,
    /// It has its register already, which is in the window. Ion sees it so as to keep the others out of its way.
    Fixed(PReg),
    /// It is in another window, in a slot or in the other file. Ion does not see it.
    Outside,
}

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
    /// If that register is in the window.
    value: Option<VReg>,
    cause: Cause,
}

pub struct Builder<'a> {
    context: &'a Context<'a>,
    tuples: &'a Tuples,
    homes: &'a VarMap<Option<RegNumber>>,
    window: Window,
    mode: Mode,
    file: File,
    program: Program,
    /// Ion's value for each variable whose definition has been passed.
    values: VarMap<VReg>,
    /// The value for each version of a variable whose definition can be skipped, by the block that made it.
    versions: FxHashMap<(Block, Var), VReg>,
    /// The copies that were made for a gathering, by its anchor and their register.
    copies: FxHashMap<(Node, RegNumber), Option<VReg>>,
    pending: Vec<Pending>,
    mentions: Mentions<'a>,
}

// The walk over the blocks, and the values that cross their borders.
impl<'a> Builder<'a> {
    /// Variables that have a home keep it, and Ion places the others.
    pub fn new(
        context: &'a Context,
        tuples: &'a Tuples,
        homes: &'a VarMap<Option<RegNumber>>,
        window: Window,
        mode: Mode,
    ) -> Self {
        let var_count = context.liveness.var_count();
        let mut program = Program::default();
        program.steps.reserve(var_count + 3 * context.function.blocks.len());
        program.operands.reserve(3 * var_count);
        program.operand_vars.reserve(3 * var_count);
        Self {
            context,
            tuples,
            homes,
            window,
            mode,
            file: context.request.file,
            program,
            values: VarMap::filled(VReg::invalid(), var_count),
            versions: FxHashMap::default(),
            copies: FxHashMap::default(),
            pending: Vec::new(),
            mentions: Mentions::new(context),
        }
    }

    pub fn build(mut self) -> Result<Program, Error> {
        for block in self.context.function.blocks.keys() {
            self.add_block(block);
        }
        let end = regalloc2::Inst::new(self.program.steps.len());
        for (_, _, label_end, _) in &mut self.program.labels {
            *label_end = end;
        }
        if self.program.value_count >= VReg::MAX {
            return Err(Error::TooLarge);
        }
        self.program.reverse_values();
        Ok(self.program)
    }

    fn add_block(&mut self, block: Block) {
        let Context { function, liveness, .. } = *self.context;
        let data = &function.blocks[block];
        self.mentions.start_block(block);
        let first_step = self.program.steps.len() as u32;
        let first_param = self.program.passed.len() as u32;
        if block == Block::ENTRY {
            self.add_inputs();
        } else {
            self.add_params(block);
        }
        for (index, inst) in data.insts.iter().enumerate() {
            self.add_inst(inst, liveness.points.reading(block, index));
        }
        while let Some(var) = self.mentions.owed.pop() {
            self.move_source(var.into());
        }
        self.end_moves(Cause::Edge, liveness.points.terminator(block));

        let first_arg = self.program.passed.len() as u32;
        self.add_args(block);
        let kind = if data.terminator == Terminator::Exit { StepKind::Exit } else { StepKind::Branch };
        self.program.end_step(kind, liveness.points.terminator(block));
        self.program.blocks.push(BlockParts {
            steps: first_step..self.program.steps.len() as u32,
            params: first_param..first_arg,
            args: first_arg..self.program.passed.len() as u32,
        });
    }

    /// Ion takes no parameters at the entry, so a move from the input registers defines them.
    fn add_inputs(&mut self) {
        for (param, input) in transfers::inputs(self.context.function, self.file) {
            // A parameter that is spilled is a slot, which has no entry among the registers.
            let placed = if param.file() == self.file { self.tuples.registers[param] } else { None };
            let arrival = RegNumber::of(input, self.file).filter(|&number| placed == Some(number));
            let to = match arrival.and_then(|number| self.window.preg(number)) {
                Some(preg) => {
                    let value = self.new_version(param);
                    self.add_operand(Operand::reg_fixed_def(value, preg), Some(param))
                }
                None => self.move_destination(param),
            };
            self.program.moves.push(Move { to, from: End::Arg(Arg::Reg(input)) });
        }
        self.end_moves(Cause::Input, Point::FIRST);
    }

    fn add_params(&mut self, block: Block) {
        let Context { function, liveness, skipped, .. } = self.context;
        for &param in &function.blocks[block].params {
            self.add_param(param);
        }
        for &(var, version) in &skipped.live_in[block] {
            if self.role(var) == Role::Outside {
                continue;
            }
            let home = liveness.points.block_at(liveness.definition(var));
            self.versions.entry((home, var)).or_insert(self.values[var]);
            match version {
                Version::Of(maker) => self.values[var] = self.versions[&(maker, var)],
                Version::Param => self.add_param(var),
                Version::Undefined => _ = self.move_destination(var),
            }
            self.versions.insert((block, var), self.values[var]);
        }
        self.end_moves(Cause::Edge, liveness.points.block_start(block));
    }

    fn add_param(&mut self, param: Var) {
        if self.role(param) == Role::Outside {
            return;
        }
        let value = self.new_version(param);
        self.program.passed.push(value);
        // Only an operand can fix a value to its register, or show which one it has got.
        if self.mode == Mode::Whole {
            self.move_source(param.into());
        }
    }

    fn add_args(&mut self, block: Block) {
        let Context { function, liveness, skipped, .. } = self.context;
        let point = liveness.points.terminator(block);
        let mut sources = FxHashMap::default();
        for Transfer { to, from } in transfers::leaving(function, block, self.file) {
            let to = match (to, from) {
                (Destination::Output(output), _) => End::Arg(Arg::Reg(output)),
                (Destination::Param(param), _) if self.role(param) == Role::Outside => End::Arg(param.into()),
                (Destination::Param(param), Arg::Var(arg)) if self.role(arg) == self.role(param) => {
                    self.program.passed.push(self.values[arg]);
                    continue;
                }
                (Destination::Param(param), _) => self.pass_temporary(param),
            };
            let from = *sources.entry(from).or_insert_with(|| self.move_source(from));
            self.program.moves.push(Move { to, from });
        }

        let Terminator::Jump(target) = function.blocks[block].terminator else {
            return self.end_moves(Cause::Output, point);
        };
        for var in skipped.params(target) {
            match self.role(var) {
                Role::Outside => {}
                _ if liveness.definition(var) < point => self.program.passed.push(self.values[var]),
                _ => _ = self.pass_temporary(var),
            }
        }
        self.end_moves(Cause::Edge, point);
    }

    /// Defines a new value in the open step, and passes it to the parameter.
    fn pass_temporary(&mut self, param: Var) -> End {
        let value = self.new_value();
        self.program.passed.push(value);
        let constraint = self.constraint(param, OperandConstraint::Any);
        self.add_operand(Operand::new(value, constraint, OperandKind::Def, OperandPos::Late), None)
    }
}

// Instructions.
impl Builder<'_> {
    fn add_inst(&mut self, inst: &Inst, point: Point) {
        let function = self.context.function;
        let result_count = usize::from(inst.result_count);
        let mut copies_out = SmallVec::<[CopyOut; 2]>::new();

        // Sources with a position go first, so that a plain use of one of their variables can share the operand.
        let mut plain_sources = SmallVec::<[Var; 8]>::new();
        for operand in result_count..inst.args.len() {
            let vars = function.vars_of(self.file, &inst.args[operand]);
            if vars.is_empty() {
                continue;
            }
            match self.tuples.position(inst, OperandAt { point, operand: operand as u8 }, vars) {
                Some(position) => self.read_at(position, vars, self.cause_of_copy(inst, operand), point),
                None => plain_sources.push(vars[0]),
            }
        }
        for var in plain_sources {
            if self.role(var) != Role::Outside && !self.defer(var, point) {
                self.read(var, self.operand_constraint());
            }
        }

        let timing = if inst.clobbers_early { OperandPos::Early } else { OperandPos::Late };
        for operand in 0..result_count {
            let vars = function.vars_of(self.file, &inst.args[operand]);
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
            let numbers = clobbers(self.context.function, inst, self.file);
            let pregs: PRegSet = numbers.filter_map(|number| self.window.preg(number)).collect();
            self.program.clobbers.insert(self.program.steps.len(), pregs);
        } else if self.pending.is_empty() {
            return;
        }
        for Pending { operand, var } in self.pending.drain(..) {
            self.program.operands.push(operand);
            self.program.operand_vars.push(var);
        }
        self.program.end_step(StepKind::Inst, point);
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
        self.mode == Mode::Whole && self.mentions.defer(var, point)
    }

    /// `constraint` applies if Ion places the variable.
    #[inline]
    fn read(&mut self, var: Var, constraint: OperandConstraint) {
        if self.role(var) != Role::Outside && !self.is_pending(var) {
            let operand =
                Operand::new(self.values[var], self.constraint(var, constraint), OperandKind::Use, OperandPos::Early);
            self.pending.push(Pending { operand, var: Some(var) });
        }
    }

    #[inline]
    fn is_pending(&self, var: Var) -> bool {
        self.pending.iter().any(|pending| pending.var == Some(var))
    }

    fn read_at(&mut self, position: Position, vars: &[Var], cause: Cause, point: Point) {
        for (offset, &var) in (0..).zip(vars) {
            let register = position.first + offset;
            let preg = self.window.preg(register);
            let fixed = preg.map(OperandConstraint::FixedReg);
            // Another operand has brought the variable there already.
            if self.pending.iter().any(|pending| Some(pending.operand.constraint()) == fixed) {
                continue;
            }
            // Where coalescing has kept a variable out of a tuple, a copy is cheaper than the splits that Ion would make.
            let is_meant_to_be_there = self.tuples.registers[var] == Some(register) || cause == Cause::Fixed;
            let may_go_there = self.may_be_fixed(var) && is_meant_to_be_there && !self.is_pending(var);
            match fixed {
                Some(_) if self.homes[var] == Some(register) && self.defer(var, point) => {}
                Some(fixed) if may_go_there || self.homes[var] == Some(register) => self.read(var, fixed),
                None if self.homes[var] == Some(register) => {}
                _ => self.read_copy(var, register, position, cause, point),
            }
        }
    }

    /// Makes the instruction read a copy of the variable from this register.
    fn read_copy(&mut self, var: Var, register: RegNumber, position: Position, cause: Cause, point: Point) {
        let key = position.gathering.map(|gathering| (gathering.anchor, register));
        let reuses_copies = position.gathering.is_some_and(|gathering| gathering.reuses_copies);
        let earlier = key.filter(|_| reuses_copies).and_then(|key| self.copies.get(&key).copied());
        let preg = self.window.preg(register);
        let copy = match earlier {
            Some(copy) => {
                // Ion's live range must be as long as the one that the tuples were placed for.
                if self.mode == Mode::Whole {
                    self.read(var, OperandConstraint::Any);
                }
                copy
            }
            None => {
                let from = self.move_source(var.into());
                let copy = preg.map(|_| self.new_value());
                let to = self.register_end(register, copy, OperandKind::Def);
                self.program.moves.push(Move { to, from });
                self.program.end_step(StepKind::Moves(cause), point);
                self.copies.extend(key.map(|key| (key, copy)));
                copy
            }
        };
        if let (Some(copy), Some(preg)) = (copy, preg) {
            self.pending.push(Pending { operand: Operand::reg_fixed_use(copy, preg), var: None });
        }
    }

    #[inline]
    fn write(&mut self, var: Var, timing: OperandPos, point: Point) {
        if self.role(var) == Role::Outside {
            return;
        }
        let constraint = self.constraint(var, self.operand_constraint());
        let operand = match self.context.chains.predecessors[var].filter(|_| self.mode == Mode::Whole) {
            Some(source) => {
                self.values[var] = self.values[source];
                self.program.links.push(Link { source, result: var });
                if self.defer(var, point) {
                    return;
                }
                Operand::new(self.values[var], constraint, OperandKind::Use, OperandPos::Late)
            }
            None => Operand::new(self.new_version(var), constraint, OperandKind::Def, timing),
        };
        self.pending.push(Pending { operand, var: Some(var) });
    }

    /// Gives the copy that must follow, if the variable cannot be in that register.
    fn write_at(&mut self, register: RegNumber, var: Var, timing: OperandPos, cause: Cause) -> Option<CopyOut> {
        let is_at_home = self.homes[var] == Some(register);
        let Some(preg) = self.window.preg(register) else {
            return (!is_at_home).then_some(CopyOut { var, register, value: None, cause });
        };
        let is_direct = is_at_home || self.may_be_fixed(var);
        let value = if is_direct { self.new_version(var) } else { self.new_value() };
        let operand = Operand::new(value, OperandConstraint::FixedReg(preg), OperandKind::Def, timing);
        self.pending.push(Pending { operand, var: is_direct.then_some(var) });
        (!is_direct).then_some(CopyOut { var, register, value: Some(value), cause })
    }

    fn copy_out(&mut self, copy: CopyOut, point: Point) {
        let from = self.register_end(copy.register, copy.value, OperandKind::Use);
        let to = self.move_destination(copy.var);
        self.program.moves.push(Move { to, from });
        self.program.end_step(StepKind::Moves(copy.cause), point);
    }
}

// Values, operands and the ends of moves.
impl Builder<'_> {
    #[inline]
    fn role(&self, var: Var) -> Role {
        if var.file() != self.file {
            return Role::Outside;
        }
        self.homes[var].map_or(Role::Free, |home| self.window.preg(home).map_or(Role::Outside, Role::Fixed))
    }

    /// Whether one operand may fix the variable to a register. That takes a split, unless all its operands agree.
    fn may_be_fixed(&self, var: Var) -> bool {
        self.mode == Mode::Split && self.role(var) == Role::Free
    }

    /// That of a machine instruction's operand, for a variable that Ion places.
    #[inline]
    fn operand_constraint(&self) -> OperandConstraint {
        if self.mode == Mode::Whole { OperandConstraint::Any } else { OperandConstraint::Reg }
    }

    #[inline]
    fn constraint(&self, var: Var, if_free: OperandConstraint) -> OperandConstraint {
        if let Role::Fixed(preg) = self.role(var) { OperandConstraint::FixedReg(preg) } else { if_free }
    }

    /// Past regalloc2's limit, all values get one number, and the program is refused at the end.
    #[inline]
    fn new_value(&mut self) -> VReg {
        self.program.value_count += 1;
        VReg::new(self.program.value_count.min(VReg::MAX) - 1, CLASS)
    }

    /// A new value, which stands for the variable from now on.
    #[inline]
    fn new_version(&mut self, var: Var) -> VReg {
        let value = self.new_value();
        self.values[var] = value;
        if self.mode == Mode::Split {
            let start = regalloc2::Inst::new(0);
            self.program.labels.push((value, start, start, var.index() as u32));
        }
        value
    }

    fn add_operand(&mut self, operand: Operand, var: Option<Var>) -> End {
        self.program.operands.push(operand);
        self.program.operand_vars.push(var);
        End::Operand(self.program.operands.len() as u32 - 1)
    }

    /// Makes the open step read something. A move can read a slot as well as a register.
    fn move_source(&mut self, arg: Arg) -> End {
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
    fn move_destination(&mut self, var: Var) -> End {
        if self.role(var) == Role::Outside {
            return End::Arg(var.into());
        }
        let constraint = self.constraint(var, OperandConstraint::Any);
        let value = self.new_version(var);
        self.add_operand(Operand::new(value, constraint, OperandKind::Def, OperandPos::Late), Some(var))
    }

    /// Makes the open step read or define a temporary copy in a given register. Outside the window it has no value.
    fn register_end(&mut self, register: RegNumber, copy: Option<VReg>, kind: OperandKind) -> End {
        match (copy, self.window.preg(register), kind) {
            (Some(copy), Some(preg), OperandKind::Use) => self.add_operand(Operand::reg_fixed_use(copy, preg), None),
            (Some(copy), Some(preg), OperandKind::Def) => self.add_operand(Operand::reg_fixed_def(copy, preg), None),
            _ => End::Register(register),
        }
    }

    fn end_moves(&mut self, cause: Cause, point: Point) {
        if self.program.has_open_step() {
            self.program.end_step(StepKind::Moves(cause), point);
        }
    }
}
