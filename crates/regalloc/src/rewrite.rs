//! Puts registers and slots in the place of variables, and moves in the place of parameters.

use cranelift_entity::SecondaryMap;
use wavelift_isa::Reg;
use wavelift_mir::{Arg, Block, File, Function, Inst, Terminator, Var};

use crate::liveness::{Liveness, Point};
use crate::moves::{self, Spares};
use crate::webs::{self, Webs};
use crate::{Error, Outcome, Request, number_in, register, slots};

/// The webs of one file, with a first register or slot for each.
struct Placed {
    webs: Webs,
    firsts: Vec<u32>,
    /// The highest number used, plus one.
    count: u32,
}

impl Placed {
    fn new(webs: Webs, firsts: Vec<u32>) -> Self {
        let ends = webs.problem.webs.iter().zip(&firsts).map(|(web, first)| first + u32::from(web.width));
        Self { count: ends.max().unwrap_or(0), webs, firsts }
    }

    #[inline]
    fn number(&self, node: usize) -> u32 {
        let place = self.webs.places[node];
        self.firsts[place.web as usize] + place.column
    }
}

pub struct Assignment {
    registers: Placed,
    has_slots: bool,
    /// The registers that webs, inputs and outputs take.
    taken: u32,
}

impl Assignment {
    pub fn new(function: &Function, liveness: &Liveness, request: &Request) -> Result<Self, Error> {
        let webs = webs::build(function, liveness, request.file);
        let firsts = request.policy.solve(&webs.problem)?;
        let registers = Placed::new(webs, firsts);

        let boundary = function.inputs.iter().chain(&function.outputs).filter_map(|&reg| number_in(request.file, reg));
        let taken = boundary.fold(registers.count, |taken, number| taken.max(number + 1));
        Ok(Self { registers, has_slots: function.var_count(File::Slot) > 0, taken })
    }

    /// The registers needed, with the spare one that moves between slots pass through.
    pub fn registers(&self) -> u32 {
        self.taken + u32::from(self.has_slots)
    }
}

struct Rewriter<'a> {
    assignment: &'a Assignment,
    slots: Option<Placed>,
    file: File,
    spares: Option<Spares>,
    insts: Vec<Inst>,
}

pub fn rewrite(function: &mut Function, assignment: &Assignment, file: File) -> Outcome {
    let slots = assignment.has_slots.then(|| {
        let webs = webs::build(function, &Liveness::new(function, File::Slot), File::Slot);
        let firsts = slots::solve(&webs.problem);
        Placed::new(webs, firsts)
    });
    let spares = slots.as_ref().map(|slots| Spares::new(register(file, assignment.taken), slots.count));
    let mut rewriter = Rewriter { assignment, slots, file, spares, insts: Vec::new() };
    let mut destinations = SecondaryMap::<Block, Vec<Option<Arg>>>::new();
    for (block, data) in function.blocks.iter_mut().filter(|(_, data)| !data.params.is_empty()) {
        destinations[block] = data.params.iter().map(|&param| rewriter.locate(param)).collect();
        data.params.retain(|&param| rewriter.locate(param).is_none());
    }
    let own_register = |reg: &Reg| number_in(file, *reg).map(|_| Arg::Reg(*reg));
    let outputs: Vec<Option<Arg>> = function.outputs.iter().map(own_register).collect();
    function.outputs.retain(|reg| own_register(reg).is_none());

    let inputs = destinations[Block::ENTRY].iter().zip(&function.inputs);
    rewriter.move_all(inputs.filter_map(|(&to, &from)| Some((to?, Arg::Reg(from)))).collect());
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
        let targets = if let Terminator::Jump(to) = data.terminator { &destinations[to] } else { &outputs };
        rewriter.pass_args(&mut data.args, targets);
        data.insts = std::mem::take(&mut rewriter.insts);
    }
    function.forget_vars(File::Slot);
    Outcome { registers: assignment.registers(), slots: rewriter.spares.map_or(0, |spares| spares.slots_used()) }
}

impl Rewriter<'_> {
    /// The register or slot of a variable, unless it belongs to the other file.
    #[inline]
    fn locate(&self, var: Var) -> Option<Arg> {
        match (var.file(), &self.slots) {
            (File::Slot, Some(slots)) => Some(Arg::Slot(slots.number(var.index()))),
            (file, _) if file == self.file => Some(self.register(self.assignment.registers.number(var.index()))),
            _ => None,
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
                        self.insts.push(Inst::copy(self.register(to), self.register(from)));
                    }
                }
            }
        }
        self.insts.push(inst);
    }

    /// Moves the arguments that have a target, and leaves the others in the list.
    fn pass_args(&mut self, args: &mut Vec<Arg>, targets: &[Option<Arg>]) {
        let mut moves = Vec::new();
        let mut targets = targets.iter();
        args.retain(|&arg| {
            let Some(&Some(to)) = targets.next() else { return true };
            moves.push((to, if let Arg::Var(var) = arg { self.locate(var).unwrap_or(arg) } else { arg }));
            false
        });
        self.move_all(moves);
    }

    fn move_all(&mut self, moves: Vec<(Arg, Arg)>) {
        moves::sequence(moves, self.spares.as_mut(), &mut self.insts);
    }
}
