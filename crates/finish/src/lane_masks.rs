//! The opcodes that work on lane masks, which have a bit for each lane of the wave. There is one row for each wave size.

use wavelift_abi::WaveSize;
use wavelift_isa::Opcode;
use wavelift_mir::Arg;

pub struct MaskOps {
    wave_size: WaveSize,
    /// The constant in which every lane's bit is set.
    pub all_lanes: Arg,
    pub mov: Opcode,
    pub not: Opcode,
    pub or: Opcode,
    pub and: Opcode,
    /// `first & !second`
    pub and_not: Opcode,
    /// Gives the old EXEC, and sets it to `EXEC | source`.
    pub or_saveexec: Opcode,
    /// Gives the old EXEC, and sets it to `EXEC & source`.
    pub and_saveexec: Opcode,
    /// Gives the old EXEC, and sets it to `EXEC & !source`. Not every processor has it.
    pub and_not_saveexec: Opcode,
}

const ROWS: &[MaskOps] = &[MaskOps {
    wave_size: WaveSize::Wave64,
    all_lanes: Arg::Const(u32::MAX, u32::MAX),
    mov: Opcode::s_mov_b64,
    not: Opcode::s_not_b64,
    or: Opcode::s_or_b64,
    and: Opcode::s_and_b64,
    and_not: Opcode::s_andn2_b64,
    or_saveexec: Opcode::s_or_saveexec_b64,
    and_saveexec: Opcode::s_and_saveexec_b64,
    and_not_saveexec: Opcode::s_andn1_saveexec_b64,
}];

impl MaskOps {
    pub fn of(wave_size: WaveSize) -> &'static Self {
        ROWS.iter().find(|row| row.wave_size == wave_size).expect("every processor's wave size has a row")
    }
}
