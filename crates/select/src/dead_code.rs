//! Removes the machine instructions whose results nothing reads. An unused carry goes to `null`, where there is one.
//!
//! Assumes that a definition comes before its uses in the order of blocks, so one backward walk finds them all. Block
//! parameters and their arguments are kept.

use wavelift_isa::{Feature, Processor, Reg};
use wavelift_mir::{Arg, Condition, File, Function, LiveFlags, Terminator};

/// The variables that a live instruction or a terminator reads, by file.
struct UsedVars([Vec<bool>; 3]);

impl UsedVars {
    fn new(function: &Function) -> Self {
        Self([File::Scalar, File::Vector, File::Accumulator].map(|file| vec![false; function.var_count(file)]))
    }

    #[inline]
    fn insert(&mut self, function: &Function, args: &[Arg]) {
        function.visit_all_vars(args, |var| self.0[var.file() as usize][var.index()] = true);
    }

    #[inline]
    fn contains_any(&self, function: &Function, args: &[Arg]) -> bool {
        args.iter().any(|arg| function.vars(arg).iter().any(|var| self.0[var.file() as usize][var.index()]))
    }
}

pub fn remove(function: &mut Function, processor: &Processor) {
    let mut used = UsedVars::new(function);
    for data in function.blocks.values() {
        used.insert(function, &data.args);
    }
    // A stack, with the block's first instruction on top.
    let mut live_marks = Vec::new();
    for block in function.blocks.keys().rev() {
        let data = &function.blocks[block];
        let mut flags = LiveFlags::before(data.terminator);
        live_marks.reserve(data.insts.len());
        if let Terminator::Branch { condition: Condition::Lanes { mask, .. }, .. } = data.terminator {
            used.insert(function, &[mask]);
        }
        for inst in data.insts.iter().rev() {
            let is_live = used.contains_any(function, inst.results())
                || inst.is_ordered
                || inst.writes_memory()
                || flags.come_from(inst);
            live_marks.push(is_live);
            if is_live {
                flags.step_back(inst);
                used.insert(function, inst.sources());
            }
        }
        function.blocks[block].insts.retain(|_| live_marks.pop() == Some(true));
    }
    if processor.has(Feature::NullRegister) {
        drop_unused_carries(function, &used);
    }
}

fn drop_unused_carries(function: &mut Function, used: &UsedVars) {
    for block in function.blocks.keys() {
        for index in 0..function.blocks[block].insts.len() {
            let inst = &function.blocks[block].insts[index];
            if let (Some(_), &[_, carry]) = (inst.opcode(), inst.results())
                && carry != Arg::VCC
                && !used.contains_any(function, &[carry])
            {
                function.blocks[block].insts[index].args[1] = Arg::Reg(Reg::NULL);
            }
        }
    }
}
