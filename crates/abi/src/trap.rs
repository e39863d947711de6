//! What HSA's trap handler and its runtime expect of a wave that traps.

/// The operands of `s_trap` that the handler knows.
pub const TRAP: u16 = 2;
pub const DEBUG_TRAP: u16 = 3;

/// Where a trap may do nothing, the wave tells the runtime itself. It sends an interrupt with these bits of its
/// doorbell, and the bit that asks for the queue to be aborted.
pub const DOORBELL_MASK: u32 = 0x3FF;
pub const ABORT_QUEUE: u32 = 1 << 10;
/// The operand of `s_sethalt` with which it then stops for good.
pub const FATAL_HALT: u16 = 5;
