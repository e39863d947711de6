//! The fixed operands and the clobbers of an instruction, as numbers within one register file.

use std::ops::Range;

use wavelift_isa::RegRange;
use wavelift_mir::{File, Function, Inst};

use crate::index::RegNumber;

/// The registers of this file that are fixed for some of an instruction's operands.
pub fn fixed_operands(
    function: &Function,
    inst: &Inst,
    indices: Range<usize>,
    file: File,
) -> impl Iterator<Item = RegNumber> {
    let fixed = function.fixed_registers(inst).into_iter();
    let operands = fixed.flat_map(move |fixed| fixed.operands[indices.clone()].iter().zip(&inst.args[indices.clone()]));
    let ranges = operands.filter_map(|(first, arg)| Some(first.as_ref()?.tuple(function.vars(arg).len() as u8)));
    ranges.flat_map(RegRange::regs).filter_map(move |reg| RegNumber::of(reg, file))
}

/// The registers of this file that an instruction overwrites besides its results.
#[inline]
pub fn clobbers(function: &Function, inst: &Inst, file: File) -> impl Iterator<Item = RegNumber> {
    let ranges = function.fixed_registers(inst).into_iter().flat_map(|fixed| &fixed.clobbers);
    ranges.flat_map(|range| range.regs()).filter_map(move |reg| RegNumber::of(reg, file))
}
