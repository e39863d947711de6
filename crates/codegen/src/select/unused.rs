//! Removes the machine instructions whose results nothing reads.

use wavelift_mir::{Arg, Condition, File, Function, LiveFlags, Terminator};

pub fn remove_unused(function: &mut Function) {
    let mut is_read = [File::Scalar, File::Vector].map(|file| vec![false; function.var_count(file)]);
    let read = |is_read: &mut [Vec<bool>; 2], function: &Function, args: &[Arg]| {
        args.iter().flat_map(|arg| function.vars(arg)).for_each(|var| is_read[var.file() as usize][var.index()] = true);
    };
    // Only an argument can be read before the block that defines it is reached.
    function.blocks.values().for_each(|data| read(&mut is_read, function, &data.args));
    let mut is_needed = Vec::new();
    for block in function.blocks.keys().rev() {
        let data = &function.blocks[block];
        let mut flags = LiveFlags::before(data.terminator);
        if let Terminator::Branch { condition: Condition::Lanes { mask, .. }, .. } = data.terminator {
            read(&mut is_read, function, &[mask]);
        }
        for inst in data.insts.iter().rev() {
            let mut results = inst.results().iter().flat_map(|arg| function.vars(arg));
            let needed = results.any(|var| is_read[var.file() as usize][var.index()])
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
