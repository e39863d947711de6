//! Counts the registers that finished code names.

use wavelift_isa::{Implicit, Listing, Processor, Reg};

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

pub fn count_registers(listing: &Listing, processor: &Processor) -> RegisterUse {
    let mut used = RegisterUse::default();
    for inst in &listing.insts {
        used.vcc |= inst.row().implicit_reads(processor).contains(Implicit::VCC);
        for range in inst.ranges() {
            let end = |first: u16| u32::from(first) + u32::from(range.dwords);
            if let Some(first) = range.first.as_vgpr() {
                used.vgprs = used.vgprs.max(end(first));
            } else if let Some(first) = range.first.as_agpr() {
                used.agprs = used.agprs.max(end(first));
            } else if let Some(first) = range.first.as_sgpr() {
                used.sgprs = used.sgprs.max(end(first));
            } else {
                used.vcc |= range.overlaps(Reg::VCC.tuple(2));
                used.flat_scratch |= range.overlaps(Reg::FLAT_SCRATCH.tuple(2));
            }
        }
    }
    used
}
