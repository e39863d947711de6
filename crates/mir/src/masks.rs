//! The scalar instructions that work on lane masks, which have a bit for each lane of the wave.

use wavelift_abi::WaveSize;
use wavelift_isa::Opcode::{self, *};

use crate::operand::Arg;

pub struct MaskOps {
    /// The constant in which every lane's bit is set.
    pub all_lanes: Arg,
    pub mov: Opcode,
    pub cselect: Opcode,
    /// Sets a run of bits, given their count and the first.
    pub bit_field: Opcode,
    pub not: Opcode,
    pub and: Opcode,
    pub or: Opcode,
    pub xor: Opcode,
    /// This and the next two complement their second source.
    pub and_not: Opcode,
    pub or_not: Opcode,
    pub xor_not: Opcode,
    /// Gives the old EXEC, and sets it to `EXEC | source`.
    pub or_saveexec: Opcode,
    /// Gives the old EXEC, and sets it to `EXEC & source`.
    pub and_saveexec: Opcode,
    /// Gives the old EXEC, and sets it to `EXEC & !source`. Not every processor has it.
    pub and_not_saveexec: Opcode,
}

impl MaskOps {
    pub fn of(wave_size: WaveSize) -> &'static Self {
        match wave_size {
            WaveSize::Wave32 => &Self {
                all_lanes: Arg::Const(u32::MAX, 0),
                mov: s_mov_b32,
                cselect: s_cselect_b32,
                bit_field: s_bfm_b32,
                not: s_not_b32,
                and: s_and_b32,
                or: s_or_b32,
                xor: s_xor_b32,
                and_not: s_andn2_b32,
                or_not: s_orn2_b32,
                xor_not: s_xnor_b32,
                or_saveexec: s_or_saveexec_b32,
                and_saveexec: s_and_saveexec_b32,
                and_not_saveexec: s_andn1_saveexec_b32,
            },
            WaveSize::Wave64 => &Self {
                all_lanes: Arg::Const(u32::MAX, u32::MAX),
                mov: s_mov_b64,
                cselect: s_cselect_b64,
                bit_field: s_bfm_b64,
                not: s_not_b64,
                and: s_and_b64,
                or: s_or_b64,
                xor: s_xor_b64,
                and_not: s_andn2_b64,
                or_not: s_orn2_b64,
                xor_not: s_xnor_b64,
                or_saveexec: s_or_saveexec_b64,
                and_saveexec: s_and_saveexec_b64,
                and_not_saveexec: s_andn1_saveexec_b64,
            },
        }
    }
}
