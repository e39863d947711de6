//! Decides whether the hardware can make an `atomicrmw` with one instruction. The others need compare-and-swap.

use wavelift_ir::{self as ir, AtomicOp, Flags, Scope};
use wavelift_isa::{self as isa, Atomic, Feature};
use wavelift_lir::Space;

use super::access::AtomicAccess;
use crate::emitter::Emitter;
use crate::expand::float::FloatFormat;
use crate::frame::Frame;

/// Whether one instruction can make an update in this space.
pub fn is_native(
    out: &Emitter,
    frame: &Frame,
    inst: ir::Inst,
    access: AtomicAccess,
    operation: Atomic,
    space: Space,
) -> bool {
    let processor = out.builder.processor;
    let flags = frame.function[inst].flags;
    let is_float = matches!(operation, Atomic::FloatAdd | Atomic::PackedHalfAdd | Atomic::FloatMin | Atomic::FloatMax);
    // Fine-grained memory across PCIe takes only exchanges, additions and compare-and-swap.
    let is_on_device = flags.contains(Flags::NO_REMOTE_MEMORY);
    let reaches_memory = space == Space::Lds
        || flags.contains(Flags::NO_FINE_GRAINED_MEMORY)
        || processor.has(Feature::FineGrainedAtomics) && (is_on_device || access.sync.sync.scope != Scope::System)
        || !is_float && (is_on_device || matches!(operation, Atomic::Swap | Atomic::Add));
    if !reaches_memory {
        return false;
    }
    if !is_float {
        return true;
    }

    let is_single_add = operation == Atomic::FloatAdd && access.bytes == 4;
    let flushes = is_single_add && space != Space::Lds && processor.has(Feature::GlobalFloatAddFlushes);
    let denormals = out.context.interface.float_mode.denormals_32;
    let may_flush = flags.contains(Flags::IGNORE_DENORMAL_MODE) || denormals.flush_inputs && denormals.flush_results;
    if flushes && !may_flush {
        return false;
    }
    let wanted = isa::Memory::new(isa::Access::Atomic(operation), access.bytes as u8);
    let opcode = processor.memory_opcodes(space.vector_format(out.context.target), wanted).next();
    opcode.is_some_and(|opcode| processor.atomic_returns(opcode) || !frame.is_used(inst))
}

/// The operation that some processor has for an update. The format and the count of elements matter only for floats.
pub fn hardware_operation(op: AtomicOp, format: FloatFormat, count: usize) -> Option<Atomic> {
    let is_one_wide_float = count == 1 && matches!(format, FloatFormat::Single | FloatFormat::Double);
    Some(match op {
        AtomicOp::Xchg => Atomic::Swap,
        AtomicOp::Add => Atomic::Add,
        AtomicOp::Sub => Atomic::Sub,
        AtomicOp::And => Atomic::And,
        AtomicOp::Or => Atomic::Or,
        AtomicOp::Xor => Atomic::Xor,
        AtomicOp::Max => Atomic::SignedMax,
        AtomicOp::Min => Atomic::SignedMin,
        AtomicOp::UMax => Atomic::UnsignedMax,
        AtomicOp::UMin => Atomic::UnsignedMin,
        AtomicOp::UIncWrap => Atomic::Inc,
        AtomicOp::UDecWrap => Atomic::Dec,
        AtomicOp::FAdd if (format, count) == (FloatFormat::Half, 2) => Atomic::PackedHalfAdd,
        AtomicOp::FAdd if is_one_wide_float => Atomic::FloatAdd,
        AtomicOp::FMin if is_one_wide_float => Atomic::FloatMin,
        AtomicOp::FMax if is_one_wide_float => Atomic::FloatMax,
        _ => return None,
    })
}
