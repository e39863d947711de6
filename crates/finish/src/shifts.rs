//! Keeps the amount of a 64-bit shift out of the wave's last VGPR, where some processors misread it.
//!
//! 1. VGPRs are given to a wave in granules of eight. So the last can be named only if the highest VGPR that the code
//!    names ends a granule.
//! 2. Around each shift by that VGPR, its aligned pair is swapped with a low pair. That needs no free register.
//!
//! Assumes that waits and hazard padding come later, as the swaps may need both.

use cranelift_entity::EntityRef;
use wavelift_isa::Opcode::*;
use wavelift_isa::{Feature, Inst, Operand, Processor, Reg, RegRange};

use crate::code::{Code, Insertion, Machine, insert_all};
use crate::inst_index::InstIndex;

const VGPR_GRANULE: u16 = 8;

pub fn move_shift_amounts(code: &mut Code, machine: Machine) {
    if !machine.processor.has(Feature::ShiftAmountBug) {
        return;
    }
    let Some(last_vgpr) = misread_vgpr(code, machine.processor) else { return };
    let last_pair = Reg::vgpr(last_vgpr - 1);
    let mut insertions = Vec::new();
    for insts in code.blocks.values_mut() {
        insertions.clear();
        for (index, shift) in insts.iter_mut().enumerate() {
            if amount_at_granule_end(shift, machine.processor) != Some(last_vgpr) {
                continue;
            }
            let swaps = replace_pair(shift, last_pair);
            let index = InstIndex::new(index);
            for before in [index, index.next()] {
                insertions.extend(swaps.map(|inst| Insertion { before, inst }));
            }
        }
        insert_all(insts, &insertions);
    }
}

/// The number of the wave's last VGPR, if a shift takes its amount from it.
fn misread_vgpr(code: &Code, processor: &Processor) -> Option<u16> {
    let insts = code.blocks.values().flatten();
    let amount = insts.clone().filter_map(|inst| amount_at_granule_end(inst, processor)).max()?;
    let is_higher =
        |range: RegRange| range.first.as_vgpr().is_some_and(|first| first + u16::from(range.dwords) > amount + 1);
    let is_last = !insts.flat_map(Inst::ranges).any(is_higher);
    is_last.then_some(amount)
}

/// The number of the VGPR that holds the amount, if this is a 64-bit shift and that VGPR ends a granule.
fn amount_at_granule_end(inst: &Inst, processor: &Processor) -> Option<u16> {
    if !inst.row().has_bug(Feature::ShiftAmountBug, processor) {
        return None;
    }
    let number = inst.operands[1].reg()?.as_vgpr()?;
    (number + 1).is_multiple_of(VGPR_GRANULE).then_some(number)
}

/// Makes a shift use a low pair in place of `old`, and gives the swaps that go before it and again after it.
fn replace_pair(shift: &mut Inst, old: Reg) -> [Inst; 2] {
    // A shift names at most two pairs besides `old`, so one of the first three is unused.
    let is_unused = |pair: &Reg| shift.ranges().all(|range| !range.overlaps(pair.tuple(2)));
    let new = [Reg::vgpr(0), Reg::vgpr(2)].into_iter().find(is_unused).unwrap_or(Reg::vgpr(4));
    for operand in &mut shift.operands {
        if *operand == Operand::Reg(old) {
            *operand = new.into();
        } else if *operand == Operand::Reg(old.plus(1)) {
            *operand = new.plus(1).into();
        }
    }
    let swap = |half| Inst::new(v_swap_b32, &[old.plus(half).into(), new.plus(half).into()]);
    [swap(0), swap(1)]
}
