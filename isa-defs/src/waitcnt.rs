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

    /// The greatest value of each field: vm, exp and lgkm.
    ///
    /// Assembly writes that for a counter that it does not wait on. A compiler therefore asks for less.
    pub const fn limits(generation: Generation) -> [u8; 3] {
        [if matches!(generation, Generation::Gfx9) { 63 } else { 15 }, 7, 15]
    }

    /// Every counter at its [limit](Self::limits).
    pub fn greatest(generation: Generation) -> Self {
        let [vm, exp, lgkm] = Self::limits(generation);
        Self { vm: Some(vm), exp: Some(exp), lgkm: Some(lgkm) }
    }

    /// A count at or past its limit waits for nothing.
    pub fn to_bits(self, generation: Generation) -> u16 {
        let field = |count: Option<u8>, limit: u8| u16::from(count.unwrap_or(limit).min(limit));
        let [vm, exp, lgkm] = Self::limits(generation);
        let vm = field(self.vm, vm);
        vm & 15 | field(self.exp, exp) << 4 | field(self.lgkm, lgkm) << 8 | (vm >> 4) << 14
    }

    /// A field at its limit stands for no wait.
    pub fn from_bits(bits: u16, generation: Generation) -> Self {
        let [vm, exp, lgkm] = Self::counts(bits, generation);
        let [vm_limit, exp_limit, lgkm_limit] = Self::limits(generation);
        Self {
            vm: (vm < vm_limit).then_some(vm),
            exp: (exp < exp_limit).then_some(exp),
            lgkm: (lgkm < lgkm_limit).then_some(lgkm),
        }
    }

    /// The most accesses that are in flight after the wait: vm, exp and lgkm. That holds of a field at its limit too.
    pub fn counts(bits: u16, generation: Generation) -> [u8; 3] {
        let [vm_limit, exp_limit, lgkm_limit] = Self::limits(generation);
        let vm = bits & 15 | (bits >> 14) << 4;
        [vm as u8 & vm_limit, (bits >> 4) as u8 & exp_limit, (bits >> 8) as u8 & lgkm_limit]
    }
}
