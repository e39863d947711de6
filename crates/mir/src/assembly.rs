//! Inline assembly, which is one instruction until its registers are known.

use cranelift_entity::entity_impl;
use wavelift_isa::MAX_OPERANDS;

/// An entry in a function's table of assembly texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TextId(u32);
entity_impl!(TextId);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Assembly {
    /// It has a hole for each mention of an operand, as the assembler's `template` has it.
    pub text: TextId,
    /// The width of each operand, or 0 where there is none.
    pub dwords: [u8; MAX_OPERANDS],
    /// Whether it has no instructions. Its clobbers then only steer the allocator, and may lie beyond the budget.
    pub is_blank: bool,
}
