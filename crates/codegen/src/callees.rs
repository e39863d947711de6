//! What is known of the ordinary functions that have been compiled: what a call of each overwrites, and what a kernel
//! must have in order to call it.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_abi::call::{RETURN_ADDRESS, is_callee_saved};
use wavelift_abi::{Budget, Calls, Usage};
use wavelift_isa::{Feature, Listing, Operand, Processor, Reg};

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

struct Callee {
    usage: Usage,
    named: Vec<u32>,
    /// In rising order.
    clobbers: Vec<Reg>,
}

pub(crate) struct Callees {
    processor: &'static Processor,
    compiled: FxHashMap<u32, Callee>,
    /// All that the convention lets a callee overwrite.
    caller_saved: Vec<Reg>,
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

/// The symbols that code names, in rising order.
pub(crate) fn named_symbols(listing: &Listing) -> Vec<u32> {
    let symbol_of = |operand| if let Operand::Symbol(named) = operand { Some(named.symbol) } else { None };
    let symbols: BTreeSet<u32> = listing.insts.iter().flat_map(|inst| inst.operands).filter_map(symbol_of).collect();
    symbols.into_iter().collect()
}

impl Callees {
    pub fn new(processor: &'static Processor) -> Self {
        let agprs = if processor.has(Feature::Agprs) { Reg::AGPRS } else { 0 };
        let sgprs = (0..processor.addressable_sgprs).map(Reg::sgpr);
        let registers = sgprs.chain((0..Reg::VGPRS).map(Reg::vgpr)).chain((0..agprs).map(Reg::agpr));
        let caller_saved = registers.filter(|&reg| !is_callee_saved(reg, processor)).collect();
        Self { processor, compiled: FxHashMap::default(), caller_saved }
    }

    /// What a call may overwrite, in rising order.
    pub fn clobbers(&self, callee: Option<u32>) -> &[Reg] {
        let known = callee.and_then(|symbol| self.compiled.get(&symbol));
        known.map_or(&self.caller_saved, |callee| &callee.clobbers)
    }

    /// A linker may replace a function that `is_weak` by one that overwrites more. `is_function` tells what a symbol is.
    pub fn add(
        &mut self,
        symbol: u32,
        listing: &Listing,
        usage: Usage,
        is_weak: bool,
        is_function: impl Fn(u32) -> bool,
    ) {
        let mut named = named_symbols(listing);
        named.retain(|&symbol| usage.calls != Calls::None && is_function(symbol));
        let mut written: FxHashSet<Reg> = RETURN_ADDRESS.tuple(2).regs().collect();
        written.extend(listing.insts.iter().flat_map(|inst| inst.writes()).flat_map(|range| range.regs()));
        written.extend(named.iter().flat_map(|&callee| self.clobbers(Some(callee))));
        let may_write_all = is_weak || usage.calls == Calls::Indirect;
        let clobbers = self.caller_saved.iter().copied().filter(|reg| may_write_all || written.contains(reg)).collect();
        self.compiled.insert(symbol, Callee { usage, named, clobbers });
    }

    /// Adds to a kernel's own usage that of its callees. `named` are the functions that its code names, and
    /// `pointed_to` those that a call through an address may reach. Unknown code is granted the `budget`.
    pub fn reach(&self, own: Usage, named: &[u32], pointed_to: &[u32], budget: &Budget) -> Reach {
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
                match self.compiled.get(&symbol) {
                    Some(Callee { usage, named, .. }) => {
                        reach.functions.push(Reached { symbol: Some(symbol), usage: *usage, named: named.clone() });
                    }
                    None => calls_unknown = true,
                }
            }
        }
        if calls_unknown {
            let agprs = if self.processor.has(Feature::Agprs) { budget.agprs } else { 0 };
            let granted =
                Usage { sgprs: budget.sgprs, vgprs: budget.vgprs, agprs, vcc: true, dynamic_stack: true, ..own };
            cover(&mut reach.usage, &granted);
        }
        self.add_stack(&mut reach, named, pointed_to);
        reach
    }

    /// Finds the deepest chain. What a cycle or a call through an address takes beyond it, only the run can show.
    fn add_stack(&self, reach: &mut Reach, named: &[u32], pointed_to: &[u32]) {
        // For each function whose search has ended: its bytes with its deepest chain, and the next function in that.
        let mut depths = FxHashMap::<u32, (u32, Option<u32>)>::default();
        let deepest_of = |depths: &FxHashMap<u32, (u32, Option<u32>)>, callees: &[u32]| {
            callees.iter().filter_map(|&callee| Some((depths.get(&callee)?.0, callee))).max()
        };
        let targets = if reach.usage.calls == Calls::Indirect { pointed_to } else { &[] };
        let roots = [named, targets].concat();
        let mut is_open = FxHashSet::default();
        let mut path: Vec<(u32, bool)> = roots.iter().map(|&symbol| (symbol, false)).collect();
        while let Some((symbol, is_leaving)) = path.pop() {
            let Some(callee) = self.compiled.get(&symbol).filter(|_| !depths.contains_key(&symbol)) else { continue };
            if is_leaving {
                let below = deepest_of(&depths, &callee.named);
                let bytes = callee.usage.scratch_bytes.saturating_add(below.map_or(0, |(bytes, _)| bytes));
                depths.insert(symbol, (bytes, below.map(|(_, next)| next)));
            } else if is_open.insert(symbol) {
                path.push((symbol, true));
                path.extend(callee.named.iter().map(|&next| (next, false)));
            } else {
                reach.usage.dynamic_stack = true;
            }
        }
        let Some((bytes, first)) = deepest_of(&depths, &roots) else { return };
        reach.usage.scratch_bytes = reach.usage.scratch_bytes.saturating_add(bytes);
        reach.deepest = std::iter::successors(Some(first), |symbol| depths[symbol].1).collect();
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
