//! The operations that can be a half of a dual-issue pair.

use crate::Opcode::{self, *};

/// By its opcode number in the `Vopd` format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DualOperation(u8);

/// Each number with the plain instruction that does the same. A processor may have one only as a half.
const OPERATIONS: [(u8, Opcode); 17] = [
    (0, v_fmac_f32),
    (1, v_fmaak_f32),
    (2, v_fmamk_f32),
    (3, v_mul_f32),
    (4, v_add_f32),
    (5, v_sub_f32),
    (6, v_subrev_f32),
    (7, v_mul_legacy_f32),
    (8, v_mov_b32),
    (9, v_cndmask_b32),
    (10, v_max_f32),
    (11, v_min_f32),
    (12, v_dot2c_f32_f16),
    (13, v_dot2c_f32_bf16),
    (16, v_add_u32),
    (17, v_lshlrev_b32),
    (18, v_and_b32),
];

impl DualOperation {
    pub fn all() -> impl Iterator<Item = Self> {
        OPERATIONS.into_iter().map(|(number, _)| Self(number))
    }

    #[inline]
    pub fn of(opcode: Opcode) -> Option<Self> {
        OPERATIONS.into_iter().find(|&(_, known)| known == opcode).map(|(number, _)| Self(number))
    }

    pub fn from_number(number: u32) -> Option<Self> {
        Self::all().find(|operation| operation.number() == number)
    }

    pub fn number(self) -> u32 {
        self.0.into()
    }

    #[inline]
    pub fn opcode(self) -> Opcode {
        OPERATIONS.into_iter().find(|&(number, _)| number == self.0).expect("it was made from the table").1
    }

    /// Whether it can be the first half, X, whose field has four bits. Any can be the second, Y.
    #[inline]
    pub const fn can_be_first(self) -> bool {
        self.0 < 16
    }
}
