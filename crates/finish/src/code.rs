//! Allocated code in blocks, and its control flow.

use std::fmt;

use wavelift_isa::{Flow, Inst, Label, Opcode, Operand, Processor};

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

    /// The code as assembly, with every block's label.
    pub fn display(&self, processor: &Processor) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            for (index, block) in self.blocks.iter().enumerate() {
                writeln!(f, ".L{index}:")?;
                block.iter().try_for_each(|inst| writeln!(f, "\t{}", inst.display(processor)))?;
            }
            Ok(())
        })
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
