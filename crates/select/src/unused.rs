//! Removes the machine instructions whose results nothing reads.

use wavelift_mir::{Arg, Condition, File, Function, LiveFlags, Terminator};

pub fn remove_unused(function: &mut Function) {
    let mut is_read = [File::Scalar, File::Vector].map(|file| vec![false; function.var_count(file)]);
    let read = |is_read: &mut [Vec<bool>; 2], function: &Function, args: &[Arg]| {
        function.visit_all_vars(args, |var| is_read[var.file() as usize][var.index()] = true);
    };
    // Only an argument can be read before the block that defines it is reached.
    function.blocks.values().for_each(|data| read(&mut is_read, function, &data.args));
    let mut is_needed = Vec::new();
    for block in function.blocks.keys().rev() {
        let data = &function.blocks[block];
        let mut flags = LiveFlags::before(data.terminator);
        is_needed.reserve(data.insts.len());
        if let Terminator::Branch { condition: Condition::Lanes { mask, .. }, .. } = data.terminator {
            read(&mut is_read, function, &[mask]);
        }
        for inst in data.insts.iter().rev() {
            let has_reader = |arg| function.vars(arg).iter().any(|var| is_read[var.file() as usize][var.index()]);
            let needed = inst.results().iter().any(has_reader)
                || inst.is_ordered
                || inst.writes_memory()
                || flags.come_from(inst);
            is_needed.push(needed);
            if needed {
                flags.step_back(inst);
                read(&mut is_read, function, inst.sources());
            }
        }
        function.blocks[block].insts.retain(|_| is_needed.pop() == Some(true));
    }
}
