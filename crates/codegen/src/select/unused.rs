//! Removes the machine instructions whose results nothing reads.

use wavelift_isa::Implicit;
use wavelift_mir::{Arg, Condition, File, Function, Inst, Terminator};

/// What is read by the instructions kept so far, going backwards.
struct Reads {
    vars: [Vec<bool>; 2],
    scc: bool,
    vcc: bool,
}

impl Reads {
    fn add(&mut self, function: &Function, args: &[Arg]) {
        args.iter()
            .flat_map(|arg| function.vars(arg))
            .for_each(|var| self.vars[var.file() as usize][var.index()] = true);
    }

    fn needs(&self, function: &Function, inst: &Inst) -> bool {
        let mut results = inst.results().iter().flat_map(|arg| function.vars(arg));
        results.any(|var| self.vars[var.file() as usize][var.index()])
            || inst.is_ordered
            || inst.writes_memory()
            || self.scc && inst.writes_scc()
            || self.vcc && inst.results().contains(&Arg::VCC)
    }
}

pub fn remove_unused(function: &mut Function) {
    let mut reads = Reads {
        vars: [File::Scalar, File::Vector].map(|file| vec![false; function.var_count(file)]),
        scc: false,
        vcc: false,
    };
    // Only an argument can be read before the block that defines it is reached.
    function.blocks.values().for_each(|data| reads.add(function, &data.args));
    let mut is_needed = Vec::new();
    for block in function.blocks.keys().rev() {
        let data = &function.blocks[block];
        reads.scc = matches!(data.terminator, Terminator::Branch { condition: Condition::Scc, .. });
        if let Terminator::Branch { condition: Condition::Lanes { mask, .. }, .. } = data.terminator {
            reads.add(function, &[mask]);
        }
        for inst in data.insts.iter().rev() {
            let needed = reads.needs(function, inst);
            is_needed.push(needed);
            if needed {
                reads.scc = reads.scc && !inst.writes_scc() || inst.reads_implicitly(Implicit::SCC);
                reads.vcc = reads.vcc && !inst.results().contains(&Arg::VCC) || inst.reads_vcc();
                reads.add(function, inst.sources());
            }
        }
        function.blocks[block].insts.retain(|_| is_needed.pop() == Some(true));
    }
}
