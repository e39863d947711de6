//! Which instructions can see a lane that is not active.

use crate::{Modifiers, Opcode};

/// Whether an instruction with this `op_sel` can read its first source in an inactive lane.
#[inline]
pub fn reads_inactive_lanes(opcode: Opcode, op_sel: u8) -> bool {
    matches!(opcode, Opcode::v_readlane_b32 | Opcode::v_permlane64_b32)
        || op_sel & Modifiers::FETCH_INACTIVE != 0 && opcode.row().permutes_lanes
}
