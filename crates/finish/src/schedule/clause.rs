//! A run of loads can be replayed after a page fault, so none may overwrite another's address. Keeping the addresses
//! live to the end of the run avoids the padding that would otherwise split it.

use smallvec::SmallVec;
use wavelift_abi::Target;
use wavelift_isa::Format;
use wavelift_mir::{Arg, File, Function, Inst, Op};

use super::Counts;
use super::graph::format;
use super::order::Placed;

const MOST_KEPT: usize = 16;

/// The instructions in their new order.
pub fn arrange(function: &Function, insts: &[Inst], order: &[Placed], target: &Target, limits: Counts) -> Vec<Inst> {
    let own = |unit: &Placed| unit.insts.among(insts);
    let is_replayed = target.xnack_may_be_on();
    let replayed_file = |unit: &Placed| match own(unit) {
        [load] if is_replayed && load.result_count > 0 && !load.is_ordered => match format(load)? {
            Format::Smem => Some(File::Scalar),
            format => format.is_vmem().then_some(File::Vector),
        },
        _ => None,
    };
    let mut arranged = Vec::with_capacity(insts.len() + insts.len() / 16 + 2);
    for run in order.chunk_by(|a, b| replayed_file(a).is_some_and(|file| replayed_file(b) == Some(file))) {
        run.iter().for_each(|unit| arranged.extend_from_slice(own(unit)));
        let ([_, .., last], Some(file)) = (run, replayed_file(&run[0])) else { continue };
        let mut addresses = SmallVec::<[Arg; MOST_KEPT]>::new();
        for load in run.iter().flat_map(own) {
            function.visit_vars(file, load.sources(), |var| {
                if addresses.len() <= MOST_KEPT && !addresses.contains(&var.into()) {
                    addresses.push(var.into());
                }
            });
        }
        if addresses.len() <= MOST_KEPT && last.live[file as usize] + addresses.len() as u32 <= limits[file as usize] {
            arranged.extend(addresses.chunks(Inst::TIED).map(|kept| Inst::pseudo(Op::Fence, 0, kept)));
        }
    }
    arranged
}
