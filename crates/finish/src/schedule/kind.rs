//! Sorts instructions into the kinds that scheduling hints name.

use wavelift_abi::InstKind;
use wavelift_isa::{Cost, Format};
use wavelift_mir::{Inst, Op};

pub fn kind_of(inst: &Inst) -> InstKind {
    let Some(opcode) = inst.opcode() else {
        return if matches!(inst.op, Op::Dpp(..) | Op::Dpp8(_) | Op::SwapRows(_)) {
            InstKind::VectorAlu
        } else {
            InstKind::Other
        };
    };
    let row = opcode.row();
    match row.format {
        _ if inst.is_ordered => InstKind::Other,
        _ if row.is_product() => InstKind::Matrix,
        _ if row.cost == Cost::Transcendental => InstKind::Transcendental,
        format if format.is_valu() => InstKind::VectorAlu,
        format if format.is_salu() => InstKind::ScalarAlu,
        format if format.is_vmem() && inst.writes_memory() => InstKind::VectorStore,
        format if format.is_vmem() => InstKind::VectorLoad,
        Format::Ds if inst.writes_memory() => InstKind::LdsStore,
        Format::Ds => InstKind::LdsLoad,
        _ => InstKind::Other,
    }
}
