//! Checks code whose registers are all allocated:
//! - each instruction can be encoded, and names only labels and symbols that exist;
//! - in [`Code`], branches stand only at the end of a block;
//! - in a [`Listing`], every branch is in range.
//!
//! Waits and hazards are left to the emulator, and to the cross-check with LLVM's passes.

use wavelift_isa::{Flow, Inst, Listing, Operand, Processor, Reg};

use crate::code::{Code, check_assumptions};

pub struct Fault {
    /// The index of the instruction, counted through all the blocks.
    pub index: usize,
    pub message: String,
}

fn fault(index: usize, inst: &Inst, processor: &Processor, cause: impl std::fmt::Display) -> Fault {
    Fault { index, message: format!("in `{}`: {cause}", inst.display(processor)) }
}

pub fn verify_code(code: &Code, processor: &Processor, symbol_count: u32) -> Result<(), Fault> {
    let mut index = 0;
    for block in code.blocks.values() {
        for (place, inst) in block.iter().enumerate() {
            check_inst(inst, processor, code.blocks.len(), symbol_count)
                .and_then(|()| check_place(inst, &block[place + 1..]))
                .and_then(|()| check_assumptions(inst, &block[..place]).map_err(String::from))
                .map_err(|cause| fault(index, inst, processor, cause))?;
            index += 1;
        }
    }
    Ok(())
}

pub fn verify_listing(listing: &Listing, processor: &Processor, symbol_count: u32) -> Result<(), Fault> {
    for (index, inst) in listing.insts.iter().enumerate() {
        check_inst(inst, processor, listing.labels.len(), symbol_count)
            .map_err(|cause| fault(index, inst, processor, cause))?;
    }
    match listing.encode(processor) {
        Ok(_) => Ok(()),
        Err(error) => Err(fault(error.index, &listing.insts[error.index], processor, error.cause)),
    }
}

fn check_inst(inst: &Inst, processor: &Processor, label_count: usize, symbol_count: u32) -> Result<(), String> {
    for operand in inst.operands {
        match operand {
            Operand::Label(label) if label.index() >= label_count => return Err("there is no such label".into()),
            Operand::Symbol(symbol) if symbol.symbol >= symbol_count => return Err("there is no such symbol".into()),
            _ => {}
        }
    }
    check_reach(inst)?;
    inst.check(processor).map_err(|illegal| illegal.to_string())
}

/// An index can only reach from one VGPR to others that exist.
fn check_reach(inst: &Inst) -> Result<(), String> {
    for (index, reach) in inst.mods.reach.into_iter().enumerate().filter(|&(_, reach)| reach > 0) {
        let is_one_dword = inst.row().operands().get(index).is_some_and(|info| info.dwords == 1);
        let first = inst.operands[index].reg().and_then(Reg::as_vgpr).filter(|_| is_one_dword);
        // The width of a range must fit in a byte.
        if reach == u8::MAX || first.is_none_or(|first| first + u16::from(reach) >= Reg::VGPRS) {
            return Err(format!("operand {index} cannot reach {reach} further VGPRs"));
        }
    }
    Ok(())
}

/// `later` is the rest of the instruction's block.
fn check_place(inst: &Inst, later: &[Inst]) -> Result<(), String> {
    match (inst.row().flow, later) {
        (Flow::Jump | Flow::Branch, _) if inst.target().is_none() => Err("a branch must go to a label".into()),
        (Flow::Next | Flow::Call, _) | (_, []) => Ok(()),
        (Flow::Branch, [last]) if matches!(last.row().flow, Flow::Jump | Flow::End) => Ok(()),
        _ => Err("it must end its block".into()),
    }
}
