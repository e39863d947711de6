//! The values that cross the borders of blocks: inputs, the arguments of jumps, and outputs.
//!
//! Allocation turns those of one file into moves, and leaves the other file's as they are.

use wavelift_isa::Reg;
use wavelift_mir::{Arg, Block, File, Function, Terminator, Var};

use crate::index::RegNumber;

/// Where an argument of a terminator goes.
#[derive(Clone, Copy)]
pub enum Destination {
    /// A variable of the file, or a slot.
    Param(Var),
    Output(Reg),
}

pub struct Transfer {
    pub to: Destination,
    pub from: Arg,
}

/// Whether the allocation of `file` gives the variable its place.
#[inline]
pub fn is_own(var: Var, file: File) -> bool {
    var.file() == file || var.file() == File::Slot
}

/// Each parameter of the entry block that is this file's, and the register in which it arrives.
pub fn inputs(function: &Function, file: File) -> impl Iterator<Item = (Var, Reg)> {
    let params = function.blocks[Block::ENTRY].params.iter().copied();
    params.zip(function.inputs.iter().copied()).filter(move |&(param, _)| is_own(param, file))
}

/// What a block's terminator passes to this file's parameters or outputs.
pub fn leaving(function: &Function, block: Block, file: File) -> impl Iterator<Item = Transfer> {
    let args = function.blocks[block].args.iter().enumerate();
    args.filter_map(move |(position, &from)| Some(Transfer { to: destination(function, block, position, file)?, from }))
}

fn destination(function: &Function, block: Block, position: usize, file: File) -> Option<Destination> {
    match function.blocks[block].terminator {
        Terminator::Jump(target) => {
            let param = function.blocks[target].params[position];
            is_own(param, file).then_some(Destination::Param(param))
        }
        _ => {
            let output = function.outputs[position];
            RegNumber::of(output, file).map(|_| Destination::Output(output))
        }
    }
}

/// The highest register of this file in which a value arrives or must be left, plus one.
pub fn extent(function: &Function, file: File) -> u32 {
    let numbers = function.inputs.iter().chain(&function.outputs).filter_map(|&reg| RegNumber::of(reg, file));
    numbers.map(|number| number.extent(1)).max().unwrap_or(0)
}

/// Removes this file's arguments, parameters, inputs and outputs, once moves have taken their place.
pub fn remove(function: &mut Function, file: File) {
    for block in function.blocks.keys() {
        let mut args = std::mem::take(&mut function.blocks[block].args);
        let mut positions = 0..;
        args.retain(|_| {
            positions.next().is_some_and(|position| destination(function, block, position, file).is_none())
        });
        function.blocks[block].args = args;
    }
    for data in function.blocks.values_mut() {
        data.params.retain(|&param| !is_own(param, file));
    }
    let is_foreign = |reg: &Reg| RegNumber::of(*reg, file).is_none();
    function.inputs.retain(is_foreign);
    function.outputs.retain(is_foreign);
    function.forget_vars(File::Slot);
}
