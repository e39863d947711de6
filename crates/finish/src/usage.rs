//! Counts the registers that finished code names.

use wavelift_abi::Budget;
use wavelift_isa::{Implicit, Listing, Processor, Reg, RegRange};
use wavelift_mir::Function;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RegisterUse {
    /// The highest SGPR plus one, without VCC or any other reserved register.
    pub sgprs: u32,
    /// The highest VGPR plus one.
    pub vgprs: u32,
    /// The highest AGPR plus one.
    pub agprs: u32,
    pub vcc: bool,
    /// Whether an operand names `flat_scratch`, as the code that sets it up does. A `flat_*` access alone does not.
    pub flat_scratch: bool,
}

/// Adds those of the listing to what is `used` besides.
pub fn count_registers(listing: &Listing, processor: &Processor, mut used: RegisterUse) -> RegisterUse {
    for inst in &listing.insts {
        used.vcc |= inst.row().implicit_reads(processor).contains(Implicit::VCC);
        inst.ranges().for_each(|range| used.add(range));
    }
    used
}

/// The operands and clobbers of inline assembly count even if no instruction names them, as far as the budget goes.
/// That is how a program asks for fewer waves.
pub fn count_assembly_registers(function: &Function, budget: &Budget) -> RegisterUse {
    let mut used = RegisterUse::default();
    let insts = function.blocks.values().filter(|_| !function.texts.is_empty()).flat_map(|data| &data.insts);
    for inst in insts.filter(|inst| inst.is_assembly()) {
        let operands = (0..inst.args.len()).filter_map(|index| inst.physical_registers(index, function.wave_size));
        let clobbers = function.fixed_registers(inst).into_iter().flat_map(|fixed| fixed.clobbers.iter().copied());
        operands.chain(clobbers).for_each(|range| used.add(range));
    }
    RegisterUse {
        sgprs: used.sgprs.min(budget.sgprs.into()),
        vgprs: used.vgprs.min(budget.vgprs.into()),
        agprs: used.agprs.min(budget.agprs.into()),
        ..used
    }
}

impl RegisterUse {
    #[inline]
    fn add(&mut self, range: RegRange) {
        let end = |first: u16| u32::from(first) + u32::from(range.dwords);
        if let Some(first) = range.first.as_vgpr() {
            self.vgprs = self.vgprs.max(end(first));
        } else if let Some(first) = range.first.as_agpr() {
            self.agprs = self.agprs.max(end(first));
        } else if let Some(first) = range.first.as_sgpr() {
            self.sgprs = self.sgprs.max(end(first));
        } else {
            self.vcc |= range.overlaps(Reg::VCC.tuple(2));
            self.flat_scratch |= range.overlaps(Reg::FLAT_SCRATCH.tuple(2));
        }
    }
}
