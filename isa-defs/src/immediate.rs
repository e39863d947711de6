//! The parts of the 16-bit immediates of `s_sendmsg`, `s_set_gpr_idx_on` and `ds_swizzle_b32`, and their names.

use crate::Generation::{self, Gfx6, Gfx8, Gfx9, Gfx10, Gfx11, Gfx12};

/// What `s_sendmsg` can send, or from number 128 on `s_sendmsg_rtn_*`.
#[derive(Clone, Copy, Debug)]
pub struct Message {
    pub name: &'static str,
    pub number: u16,
    since: Generation,
    until: Generation,
    /// The names and numbers of its operations. If it has any, one must be given.
    pub operations: &'static [(&'static str, u16)],
}

const GEOMETRY: &[(&str, u16)] = &[("GS_OP_NOP", 0), ("GS_OP_CUT", 1), ("GS_OP_EMIT", 2), ("GS_OP_EMIT_CUT", 3)];
const SYSTEM: &[(&str, u16)] = &[
    ("SYSMSG_OP_ECC_ERR_INTERRUPT", 1),
    ("SYSMSG_OP_REG_RD", 2),
    ("SYSMSG_OP_HOST_TRAP_ACK", 3),
    ("SYSMSG_OP_TTRACE_PC", 4),
];

impl Message {
    pub const INTERRUPT: u16 = 1;
    /// Gives the number of the wave's queue.
    pub const GET_DOORBELL: u16 = 0x80;
    /// Gives up the wave's VGPRs and scratch, just before it ends.
    pub const DEALLOC_VGPRS: u16 = 3;
    /// Gives a count of a clock of constant frequency.
    pub const GET_REALTIME: u16 = 0x83;

    const ALL: &[Message] = &[
        Self::new("MSG_INTERRUPT", Self::INTERRUPT, Gfx6, Gfx12),
        Self { operations: GEOMETRY, ..Self::new("MSG_GS", 2, Gfx6, Gfx10) },
        Self { operations: GEOMETRY, ..Self::new("MSG_GS_DONE", 3, Gfx6, Gfx10) },
        Self::new("MSG_HS_TESSFACTOR", 2, Gfx11, Gfx12),
        Self::new("MSG_DEALLOC_VGPRS", Self::DEALLOC_VGPRS, Gfx11, Gfx12),
        Self::new("MSG_SAVEWAVE", 4, Gfx8, Gfx10),
        Self::new("MSG_STALL_WAVE_GEN", 5, Gfx9, Gfx11),
        Self::new("MSG_HALT_WAVES", 6, Gfx9, Gfx11),
        Self::new("MSG_ORDERED_PS_DONE", 7, Gfx9, Gfx10),
        Self::new("MSG_EARLY_PRIM_DEALLOC", 8, Gfx9, Gfx9),
        Self::new("MSG_GS_ALLOC_REQ", 9, Gfx9, Gfx12),
        Self::new("MSG_GET_DOORBELL", 10, Gfx9, Gfx10),
        Self::new("MSG_GET_DDID", 11, Gfx10, Gfx10),
        Self { operations: SYSTEM, ..Self::new("MSG_SYSMSG", 15, Gfx6, Gfx12) },
        Self::new("MSG_RTN_GET_DOORBELL", Self::GET_DOORBELL, Gfx11, Gfx12),
        Self::new("MSG_RTN_GET_DDID", 0x81, Gfx11, Gfx12),
        Self::new("MSG_RTN_GET_TMA", 0x82, Gfx11, Gfx12),
        Self::new("MSG_RTN_GET_REALTIME", Self::GET_REALTIME, Gfx11, Gfx12),
        Self::new("MSG_RTN_SAVE_WAVE", 0x84, Gfx11, Gfx12),
        Self::new("MSG_RTN_GET_TBA", 0x85, Gfx11, Gfx12),
        Self::new("MSG_RTN_GET_TBA_TO_PC", 0x86, Gfx11, Gfx12),
        Self::new("MSG_RTN_GET_SE_AID_ID", 0x87, Gfx12, Gfx12),
    ];
    pub const GREATEST_OPERATION: u8 = 7;
    pub const GREATEST_STREAM: u8 = 3;

    const fn new(name: &'static str, number: u16, since: Generation, until: Generation) -> Self {
        Self { name, number, since, until, operations: &[] }
    }

    /// The messages that a generation has.
    pub fn of(generation: Generation) -> impl Iterator<Item = &'static Message> {
        Self::ALL.iter().filter(move |message| (message.since..=message.until).contains(&generation))
    }

    /// From gfx11 there are no operations, and the number has their bits.
    pub fn greatest_number(generation: Generation) -> u8 {
        if generation >= Gfx11 { u8::MAX } else { 15 }
    }

    pub const fn bits(number: u16, operation: u16, stream: u16) -> u16 {
        number | operation << 4 | stream << 8
    }
}

/// The operands that `s_set_gpr_idx_on` can index, from bit 0 up.
pub const INDEXED_OPERANDS: [&str; 4] = ["SRC0", "SRC1", "SRC2", "DST"];

/// Which lane each lane of `ds_swizzle_b32` reads, within its half of the wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Swizzle {
    /// Two bits for each lane of a quad.
    Quad(u8),
    /// Lane `i` reads `(i & and | or) ^ xor`.
    Masks {
        and: u8,
        or: u8,
        xor: u8,
    },
    Rotate {
        is_right: bool,
        lanes: u8,
    },
    Fft(u8),
}

impl Swizzle {
    /// The bits of a lane's number that a swizzle can change.
    pub const LANE_MASK: u8 = 31;

    pub fn exists_in(self, generation: Generation) -> bool {
        matches!(self, Self::Quad(_) | Self::Masks { .. }) || generation >= Gfx9
    }

    pub fn to_bits(self) -> u16 {
        match self {
            Self::Quad(lanes) => 0x8000 | u16::from(lanes),
            Self::Masks { and, or, xor } => u16::from(and) | u16::from(or) << 5 | u16::from(xor) << 10,
            Self::Rotate { is_right, lanes } => 0xC000 | u16::from(is_right) << 10 | u16::from(lanes) << 5,
            Self::Fft(mask) => 0xE000 | u16::from(mask),
        }
    }
}
