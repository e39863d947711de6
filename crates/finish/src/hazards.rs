//! Inserts the `s_nop` instructions that hazards and XNACK replay need.
//!
//! Runs after waits are inserted, since they give wait states and end clauses too. Ensures that on every path each
//! hazard row's two instructions are far enough apart, and that every memory clause can be replayed. Later steps may
//! add instructions that touch no register, but must remove none.

use wavelift_isa::{
    Access, Format, HAZARD_ACROSS_AGPR_COPY, Hazard, HazardRoles, HazardSet, Inst, MAX_NOP_WAIT_STATES, Need, Opcode,
    Operand, Processor, Reg, RegRange,
};

use crate::code::{Code, Machine, falls_through, insert_all};

pub fn pad_hazards(code: &mut Code, machine: Machine) {
    let edges = incoming_edges(code);
    let mut window = Window::new(machine.processor.longest_hazard(), |hazard| hazard.wait_states(machine.processor));
    let mut clause = Clause::default();
    let copies_matter = HAZARD_ACROSS_AGPR_COPY.wait_states(machine.processor) > 0;
    let mut padding = Vec::new();
    let mut nops = Vec::new();
    for index in 0..code.blocks.len() {
        padding.clear();
        nops.clear();
        window.forget();
        for (position, inst) in code.blocks[index].iter().enumerate() {
            let search = Search { code, edges: &edges, processor: machine.processor, block: index, padding: &padding };
            let mut missing = 0;
            for hazard in window.step(inst.hazard_roles()).iter() {
                missing = missing.max(search.missing(hazard.row(), inst));
            }
            if copies_matter && inst.has_need(HAZARD_ACROSS_AGPR_COPY.need) && search.may_follow_agpr_copy() {
                missing = missing.max(search.missing(HAZARD_ACROSS_AGPR_COPY, inst));
            }
            if machine.xnack && clause.must_end_before(inst, missing > 0, machine.processor) {
                missing = 1;
            }
            padding.push(missing);
            for given in (0..missing).step_by(MAX_NOP_WAIT_STATES.into()) {
                let states = (missing - given).min(MAX_NOP_WAIT_STATES);
                nops.push((position, Inst::new(Opcode::s_nop, &[Operand::Const(u64::from(states) - 1)])));
            }
        }
        insert_all(&mut code.blocks[index], &nops);
    }
}

/// Rules out most hazards without a search, by the opcodes of the last few instructions.
struct Window {
    /// One for each wait state of the processor's longest hazard. The first is for the next instruction.
    slots: Vec<WindowSlot>,
}

/// What is known about the instruction `n` after the next, where `n` is the slot's index.
struct WindowSlot {
    /// The hazards that need more than `n` wait states.
    lasting: HazardSet,
    /// The hazards that may still be open there.
    open: HazardSet,
}

impl Window {
    fn new(length: u8, wait_states: impl Fn(&Hazard) -> u8) -> Self {
        let slot = |distance| {
            let lasting = HazardSet::of_rows(|hazard| wait_states(hazard) > distance);
            WindowSlot { lasting, open: lasting }
        };
        Self { slots: (0..length).map(slot).collect() }
    }

    /// Allows for anything having come before.
    fn forget(&mut self) {
        for slot in &mut self.slots {
            slot.open = slot.lasting;
        }
    }

    /// Moves past an instruction, and gives the hazards in which it may come second.
    #[inline]
    fn step(&mut self, roles: HazardRoles) -> HazardSet {
        // Each set moves one slot nearer. What leaves the first slot is open at this instruction.
        let mut moving = HazardSet::EMPTY;
        for slot in self.slots.iter_mut().rev() {
            moving = std::mem::replace(&mut slot.open, moving | slot.lasting & roles.first);
        }
        moving & roles.second
    }
}

/// A way into a block. A taken conditional branch skips the `s_branch` or `s_endpgm` behind it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Edge {
    to: usize,
    from: usize,
    skipped: usize,
}

/// Every edge, sorted by its end.
fn incoming_edges(code: &Code) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (from, block) in code.blocks.iter().enumerate() {
        for (skipped, inst) in block.iter().rev().take(2).enumerate() {
            edges.extend(inst.target().map(|label| Edge { to: label.index(), from, skipped }));
        }
        edges.extend(falls_through(block).then_some(Edge { to: from + 1, from, skipped: 0 }));
    }
    edges.sort_unstable();
    edges
}

/// Looks back from the next instruction of a block.
struct Search<'a> {
    code: &'a Code,
    edges: &'a [Edge],
    processor: &'a Processor,
    block: usize,
    /// The wait states planned before each earlier instruction of the block.
    padding: &'a [u8],
}

/// How looking back through one block ends.
enum Outcome {
    /// This many wait states are missing, perhaps none.
    Settled(u8),
    /// The start of the block is reached, with this many wait states still to find.
    Open(u8),
}

impl Search<'_> {
    fn may_follow_agpr_copy(&self) -> bool {
        self.code.blocks[self.block][..self.padding.len()].last().is_none_or(|inst| inst.has_need(Need::UsesAgpr))
    }

    /// The wait states that `second` lacks on the worst path.
    fn missing(&self, hazard: &Hazard, second: &Inst) -> u8 {
        let look_back = |insts: &[Inst], padding: &[u8], mut wanted: u8| {
            for (position, first) in insts.iter().enumerate().rev() {
                if first.endangers(hazard.cause, second, hazard.need, self.processor) {
                    return Outcome::Settled(wanted);
                }
                wanted = wanted.saturating_sub(first.wait_states() + padding.get(position).unwrap_or(&0));
                if wanted == 0 {
                    return Outcome::Settled(0);
                }
            }
            Outcome::Open(wanted)
        };
        let earlier = &self.code.blocks[self.block][..self.padding.len()];
        let mut reached = match look_back(earlier, self.padding, hazard.wait_states(self.processor)) {
            Outcome::Settled(missing) => return missing,
            Outcome::Open(wanted) => vec![BlockStart { block: self.block, wanted }],
        };
        let mut worst = 0;
        let mut searched = 0;
        while let Some(&BlockStart { block, wanted }) = reached.get(searched) {
            searched += 1;
            let first = self.edges.partition_point(|edge| edge.to < block);
            for edge in self.edges[first..].iter().take_while(|edge| edge.to == block) {
                let insts = &self.code.blocks[edge.from];
                match look_back(&insts[..insts.len() - edge.skipped], &[], wanted) {
                    Outcome::Settled(missing) => worst = worst.max(missing),
                    // A long hazard spans very many paths, so only a shorter way to a block is worth following.
                    Outcome::Open(wanted) => {
                        if !reached.iter().any(|start| start.block == edge.from && start.wanted >= wanted) {
                            reached.push(BlockStart { block: edge.from, wanted });
                        }
                    }
                }
            }
        }
        worst
    }
}

/// A block whose start the search has reached, with the wait states that are still to find there.
struct BlockStart {
    block: usize,
    wanted: u8,
}

/// The run of scalar memory instructions, or of vector memory ones, that ends at the previous instruction.
///
/// After a fault the whole run is replayed. So none of two or more may write a register that any of them reads, and
/// no store may follow a load. A run continues into the next block, and a jump into its middle only shortens it.
#[derive(Default)]
struct Clause {
    /// Whether it is scalar. `None` if there is no run.
    is_scalar: Option<bool>,
    reads: RegSet,
    writes: RegSet,
    has_load: bool,
}

impl Clause {
    /// Adds an instruction, and tells whether it needs an `s_nop` to start a new run. It may be padded already.
    fn must_end_before(&mut self, inst: &Inst, is_padded: bool, processor: &Processor) -> bool {
        let format = inst.row().format;
        if format != Format::Smem && !format.is_vmem() {
            self.is_scalar = None;
            return false;
        }
        let alone = Clause {
            is_scalar: Some(format == Format::Smem),
            reads: inst.reads(processor).collect(),
            writes: inst.writes().collect(),
            has_load: inst.access() != Some(Access::Store),
        };
        let continues = self.is_scalar == alone.is_scalar && !is_padded;
        let reads = self.reads.union(alone.reads);
        let writes = self.writes.union(alone.writes);
        let conflicts = reads.intersects(writes) || self.has_load && inst.access() != Some(Access::Load);
        let has_load = self.has_load || alone.has_load;
        *self = if continues && !conflicts { Clause { reads, writes, has_load, ..alone } } else { alone };
        continues && conflicts
    }
}

#[derive(Clone, Copy, Default)]
struct RegSet([u64; Reg::COUNT / 64]);

impl RegSet {
    fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    fn intersects(self, other: Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }
}

impl FromIterator<RegRange> for RegSet {
    fn from_iter<I: IntoIterator<Item = RegRange>>(ranges: I) -> Self {
        let mut set = Self::default();
        for index in ranges.into_iter().flat_map(RegRange::indices).filter(|&index| index < Reg::COUNT) {
            set.0[index / 64] |= 1 << (index % 64);
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use wavelift_isa::HazardId;

    use super::*;

    #[test]
    fn a_long_hazard_stays_open_for_all_of_its_wait_states() {
        const LENGTH: u8 = 21;
        let hazard: HazardSet = [HazardId::new(0)].into_iter().collect();
        let first = HazardRoles { first: hazard, second: HazardSet::EMPTY };
        let second = HazardRoles { first: HazardSet::EMPTY, second: hazard };
        let mut window = Window::new(LENGTH, |_| LENGTH);
        let steps_while_open = |window: &mut Window| (0..100).take_while(|_| window.step(second) == hazard).count();
        assert_eq!(steps_while_open(&mut window), LENGTH.into(), "at the start of a block");
        window.step(first);
        assert_eq!(steps_while_open(&mut window), LENGTH.into(), "after the first instruction");
    }
}
