//! What a kernel must declare so as to cover all that it can call: registers, and the stack of its deepest chain.

use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_abi::{Budget, Calls, Usage};

use crate::callees::{Callee, Callees};

/// One function of those that a kernel runs.
#[derive(Clone, Debug)]
pub struct Reached {
    /// Absent for the kernel.
    pub symbol: Option<u32>,
    /// Its own.
    pub usage: Usage,
    /// The functions that its code names.
    pub named: Vec<u32>,
}

/// What a kernel takes together with all that it can call.
#[derive(Clone, Debug)]
pub struct Reach {
    pub usage: Usage,
    /// The kernel, and then the others in the order in which a search finds them.
    pub functions: Vec<Reached>,
    /// The chain of calls that takes the most stack, without any cycle.
    pub deepest: Vec<u32>,
}

impl Reach {
    /// Adds to a kernel's own usage that of its callees. `named` are the functions that its code names, and
    /// `pointed_to` those that a call through an address may reach. Unknown code is granted the `budget`.
    pub(crate) fn of(callees: &Callees, own: Usage, named: &[u32], pointed_to: &[u32], budget: &Budget) -> Self {
        let kernel = Reached { symbol: None, usage: own, named: named.to_vec() };
        let mut reach = Reach { usage: own, functions: vec![kernel], deepest: Vec::new() };
        let mut seen = FxHashSet::default();
        let mut calls_unknown = false;
        let mut next = 0;
        while let Some(caller) = reach.functions.get(next).cloned() {
            next += 1;
            cover(&mut reach.usage, &caller.usage);
            let is_indirect = caller.usage.calls == Calls::Indirect;
            let targets = if is_indirect { pointed_to } else { &[] };
            calls_unknown |= is_indirect && targets.is_empty();
            reach.usage.dynamic_stack |= is_indirect;
            for &symbol in caller.named.iter().chain(targets).filter(|&&symbol| seen.insert(symbol)) {
                match callees.get(symbol) {
                    Some(Callee { usage, named, may_be_replaced, .. }) => {
                        calls_unknown |= may_be_replaced;
                        reach.functions.push(Reached { symbol: Some(symbol), usage: *usage, named: named.clone() });
                    }
                    None => calls_unknown = true,
                }
            }
        }
        if calls_unknown {
            let granted = Usage {
                sgprs: budget.sgprs,
                vgprs: budget.vgprs,
                agprs: budget.agprs,
                vcc: true,
                dynamic_stack: true,
                ..own
            };
            cover(&mut reach.usage, &granted);
        }
        reach.add_stack(callees, named, pointed_to);
        reach
    }

    /// Finds the deepest chain. What a cycle or a call through an address takes beyond it, only the run can show.
    fn add_stack(&mut self, callees: &Callees, named: &[u32], pointed_to: &[u32]) {
        // For each function whose search has ended: its bytes with its deepest chain, and the next function in that.
        let mut depths = FxHashMap::<u32, (u32, Option<u32>)>::default();
        let deepest_of = |depths: &FxHashMap<u32, (u32, Option<u32>)>, symbols: &[u32]| {
            symbols.iter().filter_map(|&callee| Some((depths.get(&callee)?.0, callee))).max()
        };
        let targets = if self.usage.calls == Calls::Indirect { pointed_to } else { &[] };
        let roots = [named, targets].concat();
        let mut is_open = FxHashSet::default();
        let mut path: Vec<(u32, bool)> = roots.iter().map(|&symbol| (symbol, false)).collect();
        while let Some((symbol, is_leaving)) = path.pop() {
            let Some(callee) = callees.get(symbol).filter(|_| !depths.contains_key(&symbol)) else { continue };
            if is_leaving {
                let below = deepest_of(&depths, &callee.named);
                let bytes = callee.usage.scratch_bytes.saturating_add(below.map_or(0, |(bytes, _)| bytes));
                depths.insert(symbol, (bytes, below.map(|(_, next)| next)));
            } else if is_open.insert(symbol) {
                path.push((symbol, true));
                path.extend(callee.named.iter().map(|&next| (next, false)));
            } else {
                self.usage.dynamic_stack = true;
            }
        }
        let Some((bytes, first)) = deepest_of(&depths, &roots) else { return };
        self.usage.scratch_bytes = self.usage.scratch_bytes.saturating_add(bytes);
        self.deepest = std::iter::successors(Some(first), |symbol| depths[symbol].1).collect();
    }
}

fn cover(total: &mut Usage, callee: &Usage) {
    total.sgprs = total.sgprs.max(callee.sgprs);
    total.vgprs = total.vgprs.max(callee.vgprs);
    total.agprs = total.agprs.max(callee.agprs);
    total.calls = total.calls.max(callee.calls);
    total.vcc |= callee.vcc;
    total.dynamic_stack |= callee.dynamic_stack;
}
