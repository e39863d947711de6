//! The scalar instructions that work on a lane mask, for each wave size.

use wavelift_abi::WaveSize;
use wavelift_isa::Opcode::{self, *};
use wavelift_mir::Arg;

pub struct MaskOps {
    pub mov: Opcode,
    pub cselect: Opcode,
    pub and: Opcode,
    pub or: Opcode,
    pub xor: Opcode,
    /// This and the next two complement their second source.
    pub and_not: Opcode,
    pub or_not: Opcode,
    pub xor_not: Opcode,
    /// The constant with a bit for every lane.
    pub all_lanes: Arg,
}

impl MaskOps {
    pub fn of(wave_size: WaveSize) -> &'static Self {
        match wave_size {
            WaveSize::Wave32 => &Self {
                mov: s_mov_b32,
                cselect: s_cselect_b32,
                and: s_and_b32,
                or: s_or_b32,
                xor: s_xor_b32,
                and_not: s_andn2_b32,
                or_not: s_orn2_b32,
                xor_not: s_xnor_b32,
                all_lanes: Arg::Const(u32::MAX, 0),
            },
            WaveSize::Wave64 => &Self {
                mov: s_mov_b64,
                cselect: s_cselect_b64,
                and: s_and_b64,
                or: s_or_b64,
                xor: s_xor_b64,
                and_not: s_andn2_b64,
                or_not: s_orn2_b64,
                xor_not: s_xnor_b64,
                all_lanes: Arg::Const(u32::MAX, u32::MAX),
            },
        }
    }
}
