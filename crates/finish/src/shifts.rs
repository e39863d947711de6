//! Keeps the amount of a 64-bit shift out of the wave's last VGPR, where some processors misread it.
//!
//! That can only be the highest VGPR that the code names, and only if it ends a block of eight. Its pair changes places
//! with another for the one instruction, which needs no free register.

use wavelift_isa::Opcode::*;
use wavelift_isa::{Feature, Inst, Operand, Reg};

use crate::code::{Code, Machine, insert_all};

const VGPR_BLOCK: u16 = 8;

/// The VGPR that holds the amount, if this is a 64-bit shift and that VGPR ends a block.
fn endangered_amount(inst: &Inst) -> Option<u16> {
    let is_shift = matches!(inst.opcode, v_lshlrev_b64 | v_lshrrev_b64 | v_ashrrev_i64);
    inst.operands[1].reg().filter(|_| is_shift)?.as_vgpr().filter(|number| (number + 1).is_multiple_of(VGPR_BLOCK))
}

pub fn move_shift_amounts(code: &mut Code, machine: Machine) {
    let insts = || code.blocks.iter().flatten();
    if !machine.processor.has(Feature::ShiftAmountBug) {
        return;
    }
    let Some(last) = insts().filter_map(endangered_amount).max() else { return };
    if insts()
        .flat_map(Inst::ranges)
        .any(|range| range.first.as_vgpr().is_some_and(|first| first + u16::from(range.dwords) > last + 1))
    {
        return;
    }
    let mut swaps = Vec::new();
    for block in &mut code.blocks {
        swaps.clear();
        for (position, inst) in block.iter_mut().enumerate().filter(|(_, inst)| endangered_amount(inst) == Some(last)) {
            let exchange = rename_pair(inst, Reg::vgpr(last - 1));
            swaps.extend([position, position + 1].into_iter().flat_map(|at| exchange.map(|swap| (at, swap))));
        }
        insert_all(block, &swaps);
    }
}

/// Makes a shift use a low pair that it does not name in place of `pair`, and gives the swaps that go around it.
fn rename_pair(inst: &mut Inst, pair: Reg) -> [Inst; 2] {
    let is_free = |other: &Reg| inst.ranges().all(|range| !range.overlaps(other.tuple(2)));
    let other = [0, 2].map(Reg::vgpr).into_iter().find(is_free).unwrap_or(Reg::vgpr(4));
    let halves = [0, 1].map(|half| [pair, other].map(|first| Operand::Reg(first.plus(half))));
    for operand in &mut inst.operands {
        *operand = halves.iter().find(|[old, _]| old == operand).map_or(*operand, |&[_, new]| new);
    }
    halves.map(|registers| Inst::new(v_swap_b32, &registers))
}
