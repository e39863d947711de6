//! The part of a report that tells what a kernel can call, and which function sets each of its limits.

use wavelift_abi::Calls;
use wavelift_codegen::{Reach, Reached};
use wavelift_object::{Entry, Program};

/// The calls of a kernel that are not inlined. Its registers and its scratch cover them all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallGraph {
    /// The kernel, and then each function that it can come to.
    pub functions: Vec<CallNode>,
    /// The function that takes the most VGPRs. Absent if that is code from outside the module, which is granted the
    /// whole budget.
    pub vgprs_set_by: Option<String>,
    /// Likewise for SGPRs.
    pub sgprs_set_by: Option<String>,
    /// From the kernel on, the chain of calls whose frames add up to its scratch. It leaves out any recursion.
    pub scratch_set_by: Vec<String>,
}

/// One function of a [`CallGraph`], without its callees.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallNode {
    /// Its symbol.
    pub name: String,
    /// Its highest VGPR, plus one.
    pub vgprs: u32,
    /// Its highest numbered SGPR, plus one.
    pub sgprs: u32,
    /// The bytes of each lane's stack, without any `alloca` of run-time size.
    pub frame_bytes: u32,
    /// The functions that its code names.
    pub callees: Vec<String>,
    /// Whether it calls through an address, which may be that of any function.
    pub calls_indirectly: bool,
}

pub(super) fn call_graph(program: &Program, entry: &Entry, reach: &Reach) -> CallGraph {
    let name = |&symbol: &u32| program.data[symbol as usize].symbol.name.clone();
    let node = |function: &Reached| CallNode {
        name: function.symbol.as_ref().map_or_else(|| entry.symbol.name.clone(), name),
        vgprs: function.usage.vgprs.into(),
        sgprs: function.usage.sgprs.into(),
        frame_bytes: function.usage.scratch_bytes,
        callees: function.named.iter().map(name).collect(),
        calls_indirectly: function.usage.calls == Calls::Indirect,
    };
    let functions: Vec<CallNode> = reach.functions.iter().map(node).collect();
    let with_total = |total: u16, own: fn(&CallNode) -> u32| {
        functions.iter().find(|function| own(function) == total.into()).map(|function| function.name.clone())
    };
    CallGraph {
        vgprs_set_by: with_total(reach.usage.vgprs, |function| function.vgprs),
        sgprs_set_by: with_total(reach.usage.sgprs, |function| function.sgprs),
        scratch_set_by: [entry.symbol.name.clone()].into_iter().chain(reach.deepest.iter().map(name)).collect(),
        functions,
    }
}
