//! Describes the function to Ion, for one window: its blocks, and the values that cross their borders.
//!
//! Ion makes the moves between the variables that it places. The builder adds a step for every other move: one from a
//! constant, a slot or another window, and one into or out of an operand whose position is not its variable's. `body`
//! describes the instructions of each block, and `steps` writes the operands and moves for both.
//!
//! Assumes that no edge is critical. Ensures that the program is in strict SSA form, with the function's own blocks.

mod body;
mod steps;

use regalloc2::{Operand, OperandConstraint, OperandKind, OperandPos, VReg};
use rustc_hash::FxHashMap;
use wavelift_mir::{Arg, Block, Terminator, Var};

use self::body::BodyBuilder;
use self::steps::{Role, StepWriter};
use super::context::Context;
use super::mentions::Mentions;
use super::program::{BlockParts, End, Move, Program, StepKind};
use super::skipped::Version;
use super::tuples::Tuples;
use super::window::{Mode, Window};
use crate::error::Error;
use crate::index::{RegNumber, VarMap};
use crate::points::Point;
use crate::record::Cause;
use crate::transfers::{self, Destination, Transfer};

pub struct Builder<'a> {
    context: &'a Context<'a>,
    tuples: &'a Tuples,
    steps: StepWriter<'a>,
    /// The value for each version of a variable whose definition can be skipped, by the block that made it.
    versions: FxHashMap<(Block, Var), VReg>,
    mentions: Mentions<'a>,
}

impl<'a> Builder<'a> {
    /// Variables that have a home keep it, and Ion places the others.
    pub fn new(
        context: &'a Context,
        tuples: &'a Tuples,
        homes: &'a VarMap<Option<RegNumber>>,
        window: Window,
        mode: Mode,
    ) -> Self {
        Self {
            context,
            tuples,
            steps: StepWriter::new(context, homes, window, mode),
            versions: FxHashMap::default(),
            mentions: Mentions::new(context),
        }
    }

    pub fn build(mut self) -> Result<Program, Error> {
        for block in self.context.function.blocks.keys() {
            self.add_block(block);
        }
        self.steps.finish()
    }

    fn add_block(&mut self, block: Block) {
        let Context { function, liveness, .. } = *self.context;
        let data = &function.blocks[block];
        let first_step = self.steps.program.steps.len() as u32;
        let first_param = self.steps.program.passed.len() as u32;
        if block == Block::ENTRY {
            self.add_inputs();
        } else {
            self.add_params(block);
        }
        BodyBuilder::new(self.context, self.tuples, &mut self.steps, &mut self.mentions).build(block);

        let first_arg = self.steps.program.passed.len() as u32;
        self.add_args(block);
        let kind = if data.terminator == Terminator::Exit { StepKind::Exit } else { StepKind::Branch };
        self.steps.program.end_step(kind, liveness.points.terminator(block));
        self.steps.program.blocks.push(BlockParts {
            steps: first_step..self.steps.program.steps.len() as u32,
            params: first_param..first_arg,
            args: first_arg..self.steps.program.passed.len() as u32,
        });
    }

    /// Ion takes no parameters at the entry, so a move from the input registers defines them.
    fn add_inputs(&mut self) {
        for (param, input) in transfers::inputs(self.context.function, self.steps.file) {
            // A parameter that is spilled is a slot, which has no entry among the registers.
            let placed = if param.file() == self.steps.file { self.tuples.registers[param] } else { None };
            let arrival = RegNumber::of(input, self.steps.file).filter(|&number| placed == Some(number));
            let to = match arrival.and_then(|number| self.steps.window.preg(number)) {
                Some(preg) => {
                    let value = self.steps.new_version(param);
                    self.steps.add_operand(Operand::reg_fixed_def(value, preg), Some(param))
                }
                None => self.steps.move_destination(param),
            };
            self.steps.program.moves.push(Move { to, from: End::Arg(Arg::Reg(input)) });
        }
        self.steps.end_moves(Cause::Input, Point::FIRST);
    }

    fn add_params(&mut self, block: Block) {
        let Context { function, liveness, skipped, .. } = self.context;
        for &param in &function.blocks[block].params {
            self.add_param(param);
        }
        for &(var, version) in &skipped.live_in[block] {
            if self.steps.role(var) == Role::Outside {
                continue;
            }
            let home = liveness.points.block_at(liveness.definition(var));
            self.versions.entry((home, var)).or_insert(self.steps.values[var]);
            match version {
                Version::Of(maker) => self.steps.values[var] = self.versions[&(maker, var)],
                Version::Param => self.add_param(var),
                Version::Undefined => _ = self.steps.move_destination(var),
            }
            self.versions.insert((block, var), self.steps.values[var]);
        }
        self.steps.end_moves(Cause::Edge, liveness.points.block_start(block));
    }

    fn add_param(&mut self, param: Var) {
        if self.steps.role(param) == Role::Outside {
            return;
        }
        let value = self.steps.new_version(param);
        self.steps.program.passed.push(value);
        // Only an operand can fix a value to its register, or show which one it has got.
        if self.steps.mode == Mode::Whole {
            self.steps.move_source(param.into());
        }
    }

    fn add_args(&mut self, block: Block) {
        let Context { function, liveness, skipped, .. } = self.context;
        let point = liveness.points.terminator(block);
        let mut sources = FxHashMap::default();
        for Transfer { to, from } in transfers::leaving(function, block, self.steps.file) {
            let to = match (to, from) {
                (Destination::Output(output), _) => End::Arg(Arg::Reg(output)),
                (Destination::Param(param), _) if self.steps.role(param) == Role::Outside => End::Arg(param.into()),
                (Destination::Param(param), Arg::Var(arg)) if self.steps.role(arg) == self.steps.role(param) => {
                    self.steps.program.passed.push(self.steps.values[arg]);
                    continue;
                }
                (Destination::Param(param), _) => self.pass_temporary(param),
            };
            let from = *sources.entry(from).or_insert_with(|| self.steps.move_source(from));
            self.steps.program.moves.push(Move { to, from });
        }

        let Terminator::Jump(target) = function.blocks[block].terminator else {
            return self.steps.end_moves(Cause::Output, point);
        };
        for var in skipped.params(target) {
            match self.steps.role(var) {
                Role::Outside => {}
                _ if liveness.definition(var) < point => self.steps.program.passed.push(self.steps.values[var]),
                _ => _ = self.pass_temporary(var),
            }
        }
        self.steps.end_moves(Cause::Edge, point);
    }

    /// Defines a new value in the open step, and passes it to the parameter.
    fn pass_temporary(&mut self, param: Var) -> End {
        let value = self.steps.new_value();
        self.steps.program.passed.push(value);
        let constraint = self.steps.constraint(param, OperandConstraint::Any);
        self.steps.add_operand(Operand::new(value, constraint, OperandKind::Def, OperandPos::Late), None)
    }
}
