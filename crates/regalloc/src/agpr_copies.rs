//! The instructions that fill an AGPR. What one instruction cannot do goes through a new VGPR variable.
//!
//! Assumes that VGPRs are not allocated yet.

use smallvec::{SmallVec, smallvec};
use wavelift_isa::Opcode::{v_accvgpr_mov_b32, v_accvgpr_read_b32, v_accvgpr_write_b32, v_mov_b32};
use wavelift_isa::{Feature, Processor, Type};
use wavelift_mir::{Arg, File, Function, Inst};

/// The source is a physical AGPR, a constant, or a variable of another file.
pub fn copy_to_agpr(function: &mut Function, processor: &Processor, to: Arg, from: Arg) -> SmallVec<[Inst; 2]> {
    let is_unified = processor.has(Feature::UnifiedVectorFile);
    let to_vgpr = match from {
        Arg::Reg(_) if is_unified => return smallvec![Inst::new(v_accvgpr_mov_b32, &[to, from])],
        Arg::Reg(_) => v_accvgpr_read_b32,
        Arg::Const(bits, _) if !Type::B32.is_inline(bits.into(), processor) => v_mov_b32,
        Arg::Var(var) if var.file() == File::Scalar && !is_unified => v_mov_b32,
        _ => return smallvec![Inst::new(v_accvgpr_write_b32, &[to, from])],
    };
    let vgpr = function.new_var(File::Vector).into();
    smallvec![Inst::new(to_vgpr, &[vgpr, from]), Inst::new(v_accvgpr_write_b32, &[to, vgpr])]
}

/// Exchanges two physical AGPRs.
pub fn swap_agprs(function: &mut Function, one: Arg, other: Arg) -> [Inst; 4] {
    let from_one = function.new_var(File::Vector).into();
    let from_other = function.new_var(File::Vector).into();
    [
        Inst::new(v_accvgpr_read_b32, &[from_one, one]),
        Inst::new(v_accvgpr_read_b32, &[from_other, other]),
        Inst::new(v_accvgpr_write_b32, &[other, from_one]),
        Inst::new(v_accvgpr_write_b32, &[one, from_other]),
    ]
}
