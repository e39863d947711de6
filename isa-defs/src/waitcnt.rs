//! The operand of `s_waitcnt`.

use crate::{Counter, Generation};

/// Waits until each given counter is at most that value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Waitcnt {
    /// Vector memory, from gfx10 without its stores.
    pub vm: Option<u8>,
    /// Exports, and on gfx6 the data of stores.
    pub exp: Option<u8>,
    /// LDS and scalar memory.
    pub lgkm: Option<u8>,
}

/// The value of each counter's field. Even at its limit, a field bounds the accesses in flight after the wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitFields {
    pub vm: u8,
    pub exp: u8,
    pub lgkm: u8,
}

impl WaitFields {
    /// The greatest value of each field.
    ///
    /// Assembly writes the limit for a counter that it does not wait on, so a compiler that must wait asks for less.
    pub const fn limits(generation: Generation) -> Self {
        const fn limit(counter: Counter, generation: Generation) -> u8 {
            // gfx12 keeps the fields of gfx11, though it ignores them.
            let generation = if matches!(generation, Generation::Gfx12) { Generation::Gfx11 } else { generation };
            counter.info(generation).expect("every field has a counter").limit
        }
        const BY_GENERATION: [WaitFields; Generation::COUNT] = {
            let mut all = [WaitFields { vm: 0, exp: 0, lgkm: 0 }; _];
            let mut index = 0;
            while index < Generation::COUNT {
                let generation = Generation::ALL[index];
                all[index] = WaitFields {
                    vm: limit(Counter::Load, generation),
                    exp: limit(Counter::Export, generation),
                    lgkm: limit(Counter::LdsAndScalar, generation),
                };
                index += 1;
            }
            all
        };
        BY_GENERATION[generation as usize]
    }

    pub fn from_bits(bits: u16, generation: Generation) -> Self {
        let limits = Self::limits(generation);
        let (vm, exp, lgkm) = match generation {
            Generation::Gfx11 | Generation::Gfx12 => (bits >> 10, bits, bits >> 4),
            _ => (bits & 15 | (bits >> 14) << 4, bits >> 4, bits >> 8),
        };
        Self { vm: vm as u8 & limits.vm, exp: exp as u8 & limits.exp, lgkm: lgkm as u8 & limits.lgkm }
    }

    fn to_bits(self, generation: Generation) -> u16 {
        let [vm, exp, lgkm] = [self.vm, self.exp, self.lgkm].map(u16::from);
        match generation {
            Generation::Gfx11 | Generation::Gfx12 => exp | lgkm << 4 | vm << 10,
            _ => vm & 15 | exp << 4 | lgkm << 8 | (vm >> 4) << 14,
        }
    }
}

impl Waitcnt {
    pub const NONE: Self = Self { vm: None, exp: None, lgkm: None };
    pub const ALL: Self = Self { vm: Some(0), exp: Some(0), lgkm: Some(0) };

    /// [`WaitFields::limits`] for code that loops over the counters: vm, exp and lgkm.
    pub const fn limits(generation: Generation) -> [u8; 3] {
        let limits = WaitFields::limits(generation);
        [limits.vm, limits.exp, limits.lgkm]
    }

    /// Every counter at its limit.
    pub fn greatest(generation: Generation) -> Self {
        let limits = WaitFields::limits(generation);
        Self { vm: Some(limits.vm), exp: Some(limits.exp), lgkm: Some(limits.lgkm) }
    }

    /// A count at or past its limit waits for nothing.
    pub fn to_bits(self, generation: Generation) -> u16 {
        let limits = WaitFields::limits(generation);
        let field = |count: Option<u8>, limit: u8| count.unwrap_or(limit).min(limit);
        let fields = WaitFields {
            vm: field(self.vm, limits.vm),
            exp: field(self.exp, limits.exp),
            lgkm: field(self.lgkm, limits.lgkm),
        };
        fields.to_bits(generation)
    }

    /// A field at its limit stands for no wait.
    pub fn from_bits(bits: u16, generation: Generation) -> Self {
        let fields = WaitFields::from_bits(bits, generation);
        let limits = WaitFields::limits(generation);
        Self {
            vm: (fields.vm < limits.vm).then_some(fields.vm),
            exp: (fields.exp < limits.exp).then_some(fields.exp),
            lgkm: (fields.lgkm < limits.lgkm).then_some(fields.lgkm),
        }
    }
}
