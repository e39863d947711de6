//! Allocated code in blocks, and its control flow.

use wavelift_isa::{Flow, Inst, Label, Listing, Opcode, Operand, Processor};

/// One function after register allocation, in final layout order.
///
/// Block `i` has `Label(i)`, and block 0 is the entry. Branches stand only at the end of a block, where a conditional
/// one may be followed by `s_branch` or `s_endpgm`. A block falls through unless it ends in a jump or `s_endpgm`; the last may fall
/// off the end. Blocks may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Code {
    pub blocks: Vec<Vec<Inst>>,
}

/// The hardware that code is finished for.
#[derive(Clone, Copy, Debug)]
pub struct Machine {
    pub processor: &'static Processor,
    /// Whether XNACK is on or "any".
    pub xnack: bool,
}

pub(crate) fn falls_through(block: &[Inst]) -> bool {
    block.last().is_none_or(|inst| !matches!(inst.row().flow, Flow::Jump | Flow::IndirectJump | Flow::End))
}

impl Code {
    /// The blocks that can run right after this one, perhaps with repeats.
    pub(crate) fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        let block = &self.blocks[index];
        let next = (falls_through(block) && index + 1 < self.blocks.len()).then_some(index + 1);
        block.iter().rev().take(2).filter_map(Inst::target).map(Label::index).chain(next)
    }

    /// The instructions in one list, with a label for each block. Branches may be out of range.
    pub fn to_listing(&self) -> Listing {
        let mut listing = Listing::default();
        for block in &self.blocks {
            listing.labels.push(listing.insts.len() as u32);
            listing.insts.extend(block);
        }
        listing
    }

    /// The inverse of [`Code::to_listing`], if the labels are in order and the first stands at the start.
    pub fn of_listing(listing: &Listing) -> Option<Self> {
        if listing.labels.first() != Some(&0) || !listing.labels.is_sorted() {
            return None;
        }
        let ends = listing.labels[1..].iter().map(|&end| end as usize).chain([listing.insts.len()]);
        let blocks = listing.labels.iter().zip(ends).map(|(&start, end)| listing.insts[start as usize..end].to_vec());
        Some(Self { blocks: blocks.collect() })
    }
}

/// Inserts each instruction before the one at its index. The indices must not fall.
pub(crate) fn insert_all(block: &mut Vec<Inst>, insertions: &[(usize, Inst)]) {
    let mut end = block.len();
    block.extend(insertions.iter().map(|&(_, inst)| inst));
    for (earlier, &(index, inst)) in insertions.iter().enumerate().rev() {
        block.copy_within(index..end, index + earlier + 1);
        block[index + earlier] = inst;
        end = index;
    }
}

pub(crate) fn jump(opcode: Opcode, target: usize) -> Inst {
    Inst::new(opcode, &[Label(target as u32).into()])
}

/// Whether this adds a symbol's distance to the result of `s_getpc_b64`, so that nothing may be inserted before it.
pub(crate) fn is_pc_relative(inst: &Inst) -> bool {
    inst.operands.iter().any(|operand| matches!(operand, Operand::Symbol(symbol) if symbol.kind.is_relative()))
}
