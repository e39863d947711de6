//! Marks the loads through a `noalias` argument as invariant, if nothing in the kernel may write there.
//!
//! They can then be shared and hoisted across stores and barriers, and the scalar unit may make them. Assumes nothing,
//! and changes only the stability of loads.

use rustc_hash::FxHashSet;
use wavelift_abi::Region;
use wavelift_lir::{Access, Function, Op, Space, Stability};

pub fn mark_read_only_loads(function: &mut Function) {
    let mut written = FxHashSet::default();
    let mut loads = Vec::new();
    for &inst in function.blocks.values().flat_map(|data| &data.insts) {
        match function.insts[inst].op {
            Op::Load(Access { space: Space::Global, stability: Stability::Plain, region: Region::Own(_), .. }) => {
                loads.push(inst);
            }
            Op::Store(access) | Op::Atomic(access, _) if access.space.may_overlap(Space::Global) => {
                written.insert(access.region);
            }
            op @ (Op::Call(_) | Op::Assembly(_)) if op.has_effect() => _ = written.insert(Region::Unknown),
            _ => {}
        }
    }
    for inst in loads {
        if let Op::Load(access) = &mut function.insts[inst].op
            && !written.iter().any(|region| region.may_overlap(access.region))
        {
            access.stability = Stability::Invariant;
        }
    }
}
