//! The operand of `s_waitcnt`.

use crate::Generation;

/// Waits until each given counter is at most that value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Waitcnt {
    /// Vector memory.
    pub vm: Option<u8>,
    /// Exports, and on gfx6 the data of stores.
    pub exp: Option<u8>,
    /// LDS and scalar memory.
    pub lgkm: Option<u8>,
}

impl Waitcnt {
    pub const NONE: Self = Self { vm: None, exp: None, lgkm: None };
    pub const ALL: Self = Self { vm: Some(0), exp: Some(0), lgkm: Some(0) };

    /// The value of each field that does not wait, as the counter cannot pass it: vm, exp and lgkm.
    pub const fn limits(generation: Generation) -> [u8; 3] {
        [if matches!(generation, Generation::Gfx9) { 63 } else { 15 }, 7, 15]
    }

    /// A count at or past its limit waits for nothing.
    pub fn to_bits(self, generation: Generation) -> u16 {
        let field = |count: Option<u8>, limit: u8| u16::from(count.unwrap_or(limit).min(limit));
        let [vm, exp, lgkm] = Self::limits(generation);
        let vm = field(self.vm, vm);
        vm & 15 | field(self.exp, exp) << 4 | field(self.lgkm, lgkm) << 8 | (vm >> 4) << 14
    }

    pub fn from_bits(bits: u16, generation: Generation) -> Self {
        let field = |bits: u16, limit: u8| Some(bits as u8 & limit).filter(|&count| count < limit);
        let [vm, exp, lgkm] = Self::limits(generation);
        Self { vm: field(bits & 15 | (bits >> 14) << 4, vm), exp: field(bits >> 4, exp), lgkm: field(bits >> 8, lgkm) }
    }
}
