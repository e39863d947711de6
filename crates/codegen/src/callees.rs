//! What is known of the ordinary functions that have been compiled, and above all what a call of each overwrites.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_abi::call::{RETURN_ADDRESS, is_callee_saved};
use wavelift_abi::{Calls, Usage};
use wavelift_isa::{Feature, Listing, Operand, Processor, Reg};

pub(crate) struct Callee {
    pub usage: Usage,
    /// The functions that its code names.
    pub named: Vec<u32>,
    /// Whether a linker may put another function in its place.
    pub may_be_replaced: bool,
    /// In rising order.
    clobbers: Vec<Reg>,
}

pub(crate) struct Callees {
    compiled: FxHashMap<u32, Callee>,
    /// All that the convention lets a callee overwrite.
    caller_saved: Vec<Reg>,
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
        Self { compiled: FxHashMap::default(), caller_saved }
    }

    /// What a call may overwrite, in rising order.
    pub fn clobbers(&self, callee: Option<u32>) -> &[Reg] {
        let known = callee.and_then(|symbol| self.compiled.get(&symbol));
        known.map_or(&self.caller_saved, |callee| &callee.clobbers)
    }

    /// `is_function` tells what a symbol is.
    pub fn add(
        &mut self,
        symbol: u32,
        listing: &Listing,
        usage: Usage,
        may_be_replaced: bool,
        is_function: impl Fn(u32) -> bool,
    ) {
        let mut named = named_symbols(listing);
        named.retain(|&symbol| usage.calls != Calls::None && is_function(symbol));
        let mut written: FxHashSet<Reg> = RETURN_ADDRESS.tuple(2).regs().collect();
        written.extend(listing.insts.iter().flat_map(|inst| inst.writes()).flat_map(|range| range.regs()));
        written.extend(named.iter().flat_map(|&callee| self.clobbers(Some(callee))));
        let may_write_all = may_be_replaced || usage.calls == Calls::Indirect;
        let clobbers = self.caller_saved.iter().copied().filter(|reg| may_write_all || written.contains(reg)).collect();
        self.compiled.insert(symbol, Callee { usage, named, may_be_replaced, clobbers });
    }

    pub fn get(&self, symbol: u32) -> Option<&Callee> {
        self.compiled.get(&symbol)
    }
}
