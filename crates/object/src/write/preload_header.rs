//! The code before a kernel whose arguments are preloaded. Only firmware that does not preload runs it.

use wavelift_abi::{Input, PRELOAD_HEADER_BYTES, RegisterFile, Target};
use wavelift_isa::Opcode::*;
use wavelift_isa::{Inst, Listing, Modifiers, Operand, Waitcnt};

use crate::Entry;

/// The loads of the arguments, and their wait. A jump to the end of the [`PRELOAD_HEADER_BYTES`] must follow.
pub fn loads(entry: &Entry, target: &Target) -> Option<Listing> {
    let processor = target.processor;
    let layout = entry.resources.descriptor.input_layout(target);
    let segment = layout.register(Input::KernargPtr).filter(|_| layout.preloaded_dwords > 0)?;
    let mut insts = Vec::new();
    let mut loaded = 0;
    while loaded < layout.preloaded_dwords {
        let first = layout.argument(RegisterFile::Scalar, loaded);
        let fits = |&(dwords, _): &(u8, _)| {
            let is_aligned = first.index().is_multiple_of(processor.tuple_alignment(first.tuple(dwords)).into());
            is_aligned && loaded + u16::from(dwords) <= layout.preloaded_dwords
        };
        let wide_loads = [(8, s_load_dwordx8), (4, s_load_dwordx4), (2, s_load_dwordx2)];
        let (dwords, opcode) = wide_loads.into_iter().find(fits).unwrap_or((1, s_load_dword));
        let mods = Modifiers { offset: 4 * i32::from(loaded), ..Modifiers::default() };
        insts.push(Inst::new(opcode, &[first.into(), segment.into()]).with(mods));
        loaded += u16::from(dwords);
    }
    insts.push(Inst::waitcnt(Waitcnt { lgkm: Some(0), ..Waitcnt::NONE }, processor.generation));
    Some(Listing { insts, ..Listing::default() })
}

/// The loads with their jump. The caller pads them to [`PRELOAD_HEADER_BYTES`].
pub fn with_jump(entry: &Entry, target: &Target) -> Option<Listing> {
    let mut header = loads(entry, target)?;
    let used: u32 = header.insts.iter().map(|inst| inst.size(target.processor)).sum();
    // A branch is one dword, and counts dwords from its own end.
    let distance = (PRELOAD_HEADER_BYTES - used) / 4 - 1;
    header.insts.push(Inst::new(s_branch, &[Operand::Const(distance.into())]));
    Some(header)
}
