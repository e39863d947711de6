//! Kernarg preloading: the first dwords of a kernel's argument segment arrive in the last of its user SGPRs.

use wavelift_ir::{Function, Module, Param, ParamFlags};
use wavelift_isa_defs::Feature;

use crate::{Input, Target};

/// The most SGPRs that a runtime fills, preloaded arguments included.
pub(crate) const MAX_USER_SGPRS: u16 = 16;
/// Firmware that preloads skips this many bytes at a kernel's start. Older firmware runs them, so they hold the loads.
pub const PRELOAD_HEADER_BYTES: u32 = 256;

/// The dwords that the leading `inreg` arguments cover, up to the last that fits beside the segment's address.
///
/// `ends` has the offset of the byte after each argument.
pub(crate) fn wanted_dwords(
    module: &Module,
    function: &Function,
    target: &Target,
    ends: impl Iterator<Item = u32>,
) -> u16 {
    if !target.processor.has(Feature::KernargPreload) || !target.has_descriptors() {
        return 0;
    }
    let room = MAX_USER_SGPRS - u16::from(Input::KernargPtr.dwords());
    let is_wanted = |param: &&Param| {
        param.flags.contains(ParamFlags::INREG) && param.pointee.is_none() && !module.types.is_aggregate(param.ty)
    };
    let ends = function.params.iter().take_while(is_wanted).zip(ends).map(|(_, end)| end.div_ceil(4));
    ends.take_while(|&end| end <= room.into()).last().unwrap_or(0) as u16
}
