//! Checks that the code stays within the registers that its descriptor asks for.

use wavelift_abi::{KernelDescriptor, Target};
use wavelift_isa::{Feature, Field, Inst, Reg, RegRange};

use crate::fault::Cause;

/// VCC and `flat_scratch` take the top of a wave's SGPRs, so the count depends on all the code that has run so far.
/// An input that the code never reads does not count: LLVM lets VCC take its place.
pub(crate) struct RegisterBounds<'a> {
    target: &'a Target,
    descriptor: &'a KernelDescriptor,
    granted_vgprs: u16,
    sgprs: u32,
    uses_vcc: bool,
    uses_flat_scratch: bool,
}

impl<'a> RegisterBounds<'a> {
    pub(crate) fn new(target: &'a Target, descriptor: &'a KernelDescriptor) -> Self {
        let granted_vgprs = descriptor.granted_vgprs(target);
        Self { target, descriptor, granted_vgprs, sgprs: 0, uses_vcc: false, uses_flat_scratch: false }
    }

    /// Checks and counts registers that an instruction names.
    pub(crate) fn check(&mut self, range: RegRange) -> Result<(), Cause> {
        self.uses_vcc |= range.overlaps(Reg::VCC.tuple(2));
        self.uses_flat_scratch |= range.overlaps(Reg::FLAT_SCRATCH.tuple(2));
        self.check_displaced(range, 0).map(drop)
    }

    /// Refuses a 64-bit shift whose amount is in the wave's last VGPR, if that VGPR ends an allocation block.
    pub(crate) fn check_shift_amount(&self, inst: &Inst) -> Result<(), Cause> {
        const ALLOCATION_BLOCK: u16 = 8;
        let is_exposed = inst.row().has_bug(Feature::ShiftAmountBug, self.target.processor)
            && self.granted_vgprs.is_multiple_of(ALLOCATION_BLOCK);
        let register = Reg::vgpr(self.granted_vgprs - 1);
        if is_exposed && inst.operand(Field::Src0).reg() == Some(register) {
            return Err(Cause::ShiftAmountInLastVgpr { register });
        }
        Ok(())
    }

    /// Checks and counts the registers `distance` away from `range`, and gives the first of them.
    pub(crate) fn check_displaced(&mut self, range: RegRange, distance: i32) -> Result<Reg, Cause> {
        let displace = |number: u16| u32::from(number).wrapping_add_signed(distance);
        let within = |file, needed: u32, granted: u16| {
            let granted = u32::from(granted);
            if needed > granted { Err(Cause::TooFewRegisters { file, needed, granted }) } else { Ok(()) }
        };
        if let Some(first) = range.first.as_vgpr().map(displace) {
            within("VGPR", first.saturating_add(range.dwords.into()), self.granted_vgprs)?;
            return Ok(Reg::vgpr(first as u16));
        }
        if let Some(first) = range.first.as_agpr() {
            within("AGPR", u32::from(first) + u32::from(range.dwords), self.descriptor.granted_agprs(self.target))?;
            return Ok(range.first);
        }
        let first = range.first.as_sgpr().map(displace);
        self.sgprs = self.sgprs.max(first.map_or(0, |first| first.saturating_add(range.dwords.into())));
        let special = self.target.special_sgprs(self.uses_vcc, self.uses_flat_scratch);
        within("SGPR", self.sgprs.saturating_add(special.into()), self.descriptor.granted_sgprs(self.target))?;
        within("SGPR", self.sgprs, self.target.processor.addressable_sgprs)?;
        Ok(first.map_or(range.first, |first| Reg::sgpr(first as u16)))
    }
}
