//! Puts registers and slots in the place of variables, and moves in the place of parameters.

use cranelift_entity::SecondaryMap;
use wavelift_isa::Reg;
use wavelift_mir::{Arg, Block, File, Function, Inst, Terminator, Var};

use crate::assignment::Assignment;
use crate::liveness::Point;
use crate::moves::{self, Spares};
use crate::record::{Cause, Insertion};
use crate::{number_in, register};

struct Rewriter<'a> {
    assignment: &'a Assignment,
    file: File,
    spares: Option<Spares>,
    insts: Vec<Inst>,
    log: Option<&'a mut Vec<Insertion>>,
}

/// Returns the size of the spill area.
pub fn rewrite(function: &mut Function, assignment: &Assignment, file: File, log: Option<&mut Vec<Insertion>>) -> u32 {
    let spares = assignment.spares().map(|(spare, slot)| Spares::new(register(file, spare), slot));
    let mut rewriter = Rewriter { assignment, file, spares, insts: Vec::new(), log };
    let mut destinations = SecondaryMap::<Block, Vec<Option<Arg>>>::new();
    for (block, data) in function.blocks.iter_mut().filter(|(_, data)| !data.params.is_empty()) {
        destinations[block] = data.params.iter().map(|&param| rewriter.locate(param)).collect();
        data.params.retain(|&param| rewriter.locate(param).is_none());
    }
    let own_register = |reg: &Reg| number_in(file, *reg).map(|_| Arg::Reg(*reg));
    let outputs: Vec<Option<Arg>> = function.outputs.iter().map(own_register).collect();
    function.outputs.retain(|reg| own_register(reg).is_none());

    let inputs = destinations[Block::ENTRY].iter().zip(&function.inputs);
    rewriter.move_all(inputs.filter_map(|(&to, &from)| Some((to?, Arg::Reg(from)))).collect(), Cause::Input);
    function.inputs.retain(|reg| own_register(reg).is_none());

    let mut point = 0;
    for block in function.blocks.keys() {
        let old = std::mem::take(&mut function.blocks[block].insts);
        point += 1;
        rewriter.insts.reserve(old.len());
        for inst in &old {
            rewriter.rewrite_inst(function, inst, point);
            point += 2;
        }
        point += 1;
        let data = &mut function.blocks[block];
        match data.terminator {
            Terminator::Jump(to) => rewriter.pass_args(&mut data.args, &destinations[to], Cause::Edge),
            _ => rewriter.pass_args(&mut data.args, &outputs, Cause::Output),
        }
        data.insts = std::mem::take(&mut rewriter.insts);
    }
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

    fn rewrite_inst(&mut self, function: &Function, old: &Inst, point: Point) {
        let registers = &self.assignment.registers;
        let mut inst = *old;
        for (operand, arg) in old.args.iter().enumerate() {
            let vars = function.vars(arg);
            let Some(first) = vars.first().and_then(|&var| self.locate(var)) else { continue };
            inst.args[operand] = first;
            if (vars.len() > 1 || old.is_tied)
                && let Some(&anchor) = registers.webs.gathered.get(&(point, operand as u8))
            {
                let first = registers.number(anchor as usize);
                inst.args[operand] = self.register(first);
                let is_repeat = inst.args[old.result_count.into()..operand].contains(&inst.args[operand])
                    && old.args[old.result_count.into()..operand].iter().any(|other| function.vars(other) == vars);
                for (to, var) in (first..).zip(vars).filter(|_| !is_repeat) {
                    let from = registers.number(var.index());
                    if from != to {
                        self.insts.push(Inst { line: old.line, ..Inst::copy(self.register(to), self.register(from)) });
                        self.note(
                            self.insts.len() - 1,
                            if old.is_tied && operand == Inst::TIED { Cause::Tied } else { Cause::Tuple },
                        );
                    }
                }
            }
        }
        self.insts.push(inst);
    }

    /// Moves the arguments that have a target, and leaves the others in the list.
    fn pass_args(&mut self, args: &mut Vec<Arg>, targets: &[Option<Arg>], cause: Cause) {
        let mut moves = Vec::new();
        let mut targets = targets.iter();
        args.retain(|&arg| {
            let Some(&Some(to)) = targets.next() else { return true };
            moves.push((to, if let Arg::Var(var) = arg { self.locate(var).unwrap_or(arg) } else { arg }));
            false
        });
        self.move_all(moves, cause);
    }

    fn move_all(&mut self, moves: Vec<(Arg, Arg)>, cause: Cause) {
        let start = self.insts.len();
        moves::sequence(moves, self.spares.as_mut(), &mut self.insts);
        self.note(start, cause);
    }

    /// Logs the moves from this index on.
    fn note(&mut self, start: usize, cause: Cause) {
        if let Some(log) = &mut self.log {
            log.extend(self.insts[start..].iter().map(|inst| Insertion::new(inst, cause)));
        }
    }
}
