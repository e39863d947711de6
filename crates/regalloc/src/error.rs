//! Why an allocation fails.

use wavelift_isa::Reg;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// Even with everything spilled, the code needs this many registers.
    BudgetTooSmall { needed: u32 },
    /// The instruction on this line has a fixed operand or a clobber in a register that the budget does not cover.
    FixedBeyondBudget { line: u32, register: Reg },
    /// The function has more values or operands than regalloc2 can number, and no other policy can take it.
    TooLarge,
    /// The answer of a custom policy, spiller or splitter is wrong. The line is that of the fault, or 0.
    Policy { line: u32, fault: String },
    /// regalloc2 or the checker found a fault, which is never the input's.
    Internal(String),
}
