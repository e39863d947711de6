//! Allocated code in blocks, and its control flow.

use std::collections::BTreeSet;

use cranelift_entity::EntityRef;
use wavelift_abi::WaveSize;
use wavelift_cfg::{Block, BlockMap, Graph};
use wavelift_isa::{Flow, Format, Inst, Label, Listing, Opcode, Operand, Processor};

use crate::inst_index::InstIndex;

/// One function after register allocation, in final layout order.
///
/// - Each block has the label with its own number, and the first is the entry.
/// - Branches stand only at the end of a block. A conditional one may be followed by `s_branch` or `s_endpgm`.
/// - A block falls through unless it ends in a jump or `s_endpgm`. The last may fall off the end of the function.
/// - Blocks may be empty or unreachable.
/// - Each instruction meets `check_assumptions`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    pub blocks: BlockMap<Vec<Inst>>,
    /// The blocks of inline assembly. Passes add to them only what they need to be right.
    pub assembly: BTreeSet<Block>,
}

/// The hardware that code is finished for.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub processor: &'static Processor,
    pub wave_size: WaveSize,
    /// Whether XNACK is on or "any".
    pub xnack: bool,
    /// Whether the code is an ordinary function, whose caller may have left accesses in flight.
    pub is_callable: bool,
    /// The most VGPRs that a wave can have without costing its SIMD another.
    pub vgprs_for_most_waves: u16,
}

impl FromIterator<Vec<Inst>> for Code {
    fn from_iter<I: IntoIterator<Item = Vec<Inst>>>(blocks: I) -> Self {
        Self { blocks: blocks.into_iter().collect(), assembly: BTreeSet::new() }
    }
}

impl Code {
    /// The blocks that are not inline assembly.
    pub(crate) fn compiled_blocks_mut(&mut self) -> impl Iterator<Item = &mut Vec<Inst>> {
        self.blocks.iter_mut().filter(|(block, _)| !self.assembly.contains(block)).map(|(_, insts)| insts)
    }

    /// The block after this one in the layout, if execution can fall into it.
    pub(crate) fn fallthrough(&self, block: Block) -> Option<Block> {
        let next = Block::new(block.index() + 1);
        (self.blocks.is_valid(next) && falls_through(&self.blocks[block])).then_some(next)
    }

    /// The instructions in one list, with a label for each block. Branches may be out of range.
    pub fn to_listing(&self) -> Listing {
        let mut listing = Listing::default();
        for insts in self.blocks.values() {
            listing.labels.push(listing.insts.len() as u32);
            listing.insts.extend(insts);
        }
        listing
    }

    /// The inverse of [`Code::to_listing`], if the labels are in order and the first stands at the start.
    pub fn of_listing(listing: &Listing) -> Option<Self> {
        if listing.labels.first() != Some(&0) || !listing.labels.is_sorted() {
            return None;
        }
        let starts = listing.labels.iter().map(|&start| start as usize);
        let ends = starts.clone().skip(1).chain([listing.insts.len()]);
        let blocks = starts.zip(ends).map(|(start, end)| listing.insts[start..end].to_vec());
        Some(blocks.collect())
    }
}

impl Graph for Code {
    fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// A block can come twice.
    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        let last_insts = self.blocks[block].iter().rev().take(MAX_BRANCHES);
        last_insts.filter_map(target_block).chain(self.fallthrough(block))
    }
}

/// A block ends in at most a conditional branch and a jump.
pub(crate) const MAX_BRANCHES: usize = 2;

pub(crate) fn label_of(block: Block) -> Label {
    Label(block.as_u32())
}

/// The block that an instruction branches to.
#[inline]
pub(crate) fn target_block(inst: &Inst) -> Option<Block> {
    inst.target().map(|label| Block::new(label.index()))
}

pub(crate) fn branch_to(opcode: Opcode, target: Label) -> Inst {
    Inst::new(opcode, &[target.into()])
}

/// Whether execution can go on past the last of these instructions.
pub(crate) fn falls_through(insts: &[Inst]) -> bool {
    insts.last().is_none_or(|inst| !matches!(inst.row().flow, Flow::Jump | Flow::IndirectJump | Flow::End))
}

/// Whether this adds a symbol's distance to the result of `s_getpc_b64`. Its addend counts the bytes between the two,
/// so whoever inserts anything before it must raise that.
pub(crate) fn is_pc_relative(inst: &Inst) -> bool {
    inst.operands.iter().any(|operand| matches!(operand, Operand::Symbol(symbol) if symbol.kind.is_relative()))
}

/// Checks that the passes can insert waits and padding around an instruction. `earlier` comes before it in its block.
pub(crate) fn check_assumptions(inst: &Inst, earlier: &[Inst]) -> Result<(), &'static str> {
    let last = || earlier.iter().rfind(|other| other.opcode != Opcode::s_waitcnt_depctr);
    if is_pc_relative(inst) && !last().is_some_and(|last| last.opcode == Opcode::s_getpc_b64 || is_pc_relative(last)) {
        return Err("only instructions with relative symbols may stand between it and its `s_getpc_b64`");
    }
    // A reach can be stated only for VGPRs.
    if inst.row().indexes_registers && inst.row().format == Format::Sop1 {
        return Err("the SGPRs that it touches are not known, so its waits and hazards cannot be found");
    }
    Ok(())
}

/// An instruction that a pass plans to add.
#[derive(Clone, Copy)]
pub(crate) struct Insertion {
    pub before: InstIndex,
    pub inst: Inst,
}

/// Makes all the insertions, moving each old instruction at most once. They must be in the order of their places.
pub(crate) fn insert_all(insts: &mut Vec<Inst>, insertions: &[Insertion]) {
    let mut unmoved_end = insts.len();
    insts.extend(insertions.iter().map(|insertion| insertion.inst));
    for (earlier_insertions, insertion) in insertions.iter().enumerate().rev() {
        let old_place = insertion.before.index();
        let new_place = old_place + earlier_insertions;
        insts.copy_within(old_place..unmoved_end, new_place + 1);
        insts[new_place] = insertion.inst;
        unmoved_end = old_place;
    }
}
