//! Writes a block in its new order, and keeps its memory clauses whole.
//!
//! With XNACK, a run of loads can be replayed after a page fault, so none may overwrite another's address. Keeping the
//! addresses live to the end of the run avoids the padding that would otherwise split it.

use smallvec::SmallVec;
use wavelift_abi::Target;
use wavelift_isa::Format;
use wavelift_mir::{Arg, File, Function, Inst, Op};

use super::alias::format;
use super::order::Placed;
use super::per_file::Counts;

/// The most dwords of addresses that are kept live for one clause.
const MAX_KEPT: usize = 16;

type Addresses = SmallVec<[Arg; MAX_KEPT]>;

/// The instructions in their new order, with a fence after each clause whose addresses fit within `limits`.
pub fn arrange(function: &Function, insts: &[Inst], order: &[Placed], target: &Target, limits: Counts) -> Vec<Inst> {
    let has_xnack = target.xnack_may_be_on();
    let clause_file = |node: &Placed| match &insts[node.insts.indices()] {
        [inst] if has_xnack => loaded_file(inst),
        _ => None,
    };
    let mut arranged = Vec::with_capacity(insts.len() + insts.len() / 16 + 2);
    for run in order.chunk_by(|a, b| clause_file(a).is_some_and(|file| clause_file(b) == Some(file))) {
        let start = arranged.len();
        for node in run {
            arranged.extend_from_slice(&insts[node.insts.indices()]);
        }
        if let [_, .., last] = run
            && let Some(file) = clause_file(last)
            && let Some(addresses) = addresses(function, &arranged[start..], file)
            && last.live[file] + addresses.len() as u32 <= limits[file]
        {
            // The last operand of an instruction is kept for a tied source.
            arranged.extend(addresses.chunks(Inst::TIED).map(|kept| Inst::pseudo(Op::Fence, 0, kept)));
        }
    }
    arranged
}

/// The file that a load writes, if it can be part of a clause.
fn loaded_file(inst: &Inst) -> Option<File> {
    if inst.result_count == 0 || inst.is_ordered {
        return None;
    }
    match format(inst)? {
        Format::Smem => Some(File::Scalar),
        format => format.is_vmem().then_some(File::Vector),
    }
}

/// The variables of one file that these loads read, unless they are too many.
fn addresses(function: &Function, loads: &[Inst], file: File) -> Option<Addresses> {
    let mut addresses = Addresses::new();
    for load in loads {
        function.visit_vars(file, load.sources(), |var| {
            if !addresses.contains(&var.into()) {
                addresses.push(var.into());
            }
        });
        if addresses.len() > MAX_KEPT {
            return None;
        }
    }
    Some(addresses)
}
