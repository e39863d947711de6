//! The SGPRs above the numbered ones that hold VCC, the XNACK mask and `flat_scratch`.
//!
//! They lie in that order, so using one reserves the ones before it too. Among fixed SGPRs there is only VCC.

use wavelift_isa_defs::{Feature, Generation};

use crate::Target;

/// Each of the three is a pair, where it is reserved at all.
const PAIR: u16 = 2;

/// How many SGPRs are reserved for each special register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecialSgprs {
    pub vcc: u16,
    pub xnack_mask: u16,
    pub flat_scratch: u16,
}

impl SpecialSgprs {
    pub fn of(target: &Target, uses_vcc: bool, uses_flat_scratch: bool) -> Self {
        let processor = target.processor;
        let has_flat_scratch =
            (uses_flat_scratch || processor.has(Feature::ArchitectedScratch)) && !target.has_fixed_sgprs();
        // The mask has its place from gfx8 on, even on a processor without XNACK.
        let has_xnack_mask =
            if has_flat_scratch { processor.generation >= Generation::Gfx8 } else { target.xnack_may_be_on() };
        let has_vcc = uses_vcc || has_xnack_mask || has_flat_scratch;
        let pair_if = |is_reserved: bool| if is_reserved { PAIR } else { 0 };
        Self { vcc: pair_if(has_vcc), xnack_mask: pair_if(has_xnack_mask), flat_scratch: pair_if(has_flat_scratch) }
    }

    pub fn total(self) -> u16 {
        self.vcc + self.xnack_mask + self.flat_scratch
    }
}

impl Target {
    /// The total of the [`SpecialSgprs`] of code that uses these registers.
    pub fn special_sgprs(&self, vcc: bool, flat_scratch: bool) -> u16 {
        SpecialSgprs::of(self, vcc, flat_scratch).total()
    }
}
