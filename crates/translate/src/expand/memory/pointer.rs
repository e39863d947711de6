//! A pointer, as memory accesses see it.

use wavelift_abi::{CachePolicy, Region};
use wavelift_ir::{Align, Scope};
use wavelift_isa::{Feature, Processor};
use wavelift_lir::{Access, Pair, Space, Stability, Value, Words};

/// An address with what is known of it.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub space: Space,
    /// The second word is unused in a space of 32 bits.
    pub base: Pair,
    /// Used only in a buffer, where `base` is an offset into it.
    pub resource: [Value; 4],
    pub offset: i32,
    pub align: Align,
    pub stability: Stability,
    pub region: Region,
    pub is_nontemporal: bool,
    pub cache_policy: CachePolicy,
}

impl Pointer {
    /// The words of a pointer into a buffer are its offset, and then its resource.
    pub fn new(space: Space, words: &[Value], align: Align) -> Self {
        let (base, resource) = match *words {
            [offset, a, b, c, d] => ([offset, Value::ZERO], [a, b, c, d]),
            _ => ([words[0], words.get(1).copied().unwrap_or(Value::ZERO)], [Value::ZERO; 4]),
        };
        Self {
            space,
            base,
            resource,
            offset: 0,
            align,
            stability: Stability::Plain,
            region: Region::Unknown,
            is_nontemporal: false,
            cache_policy: CachePolicy::default(),
        }
    }

    pub fn address(&self) -> &[Value] {
        &self.base[..self.space.pointer_dwords()]
    }

    /// The pointer with other words for [`Pointer::address`].
    #[must_use]
    pub fn at(self, address: &[Value], align: Align) -> Self {
        Self { base: Self::new(self.space, address, align).base, align, ..self }
    }

    /// The pointer of a volatile access.
    #[must_use]
    pub fn made_volatile(self, processor: &Processor) -> Self {
        Self {
            stability: Stability::Ordered,
            // Single cache bits cannot say both.
            is_nontemporal: self.is_nontemporal && processor.has(Feature::TemporalHints),
            cache_policy: self.cache_policy.made_volatile(processor),
            ..self
        }
    }

    /// The address arguments of an access.
    pub fn operands(&self) -> Words {
        let mut words = Words::from_slice(self.address());
        if self.space == Space::Buffer {
            words.extend(self.resource);
            words.push(Value::ZERO);
        }
        words
    }

    #[must_use]
    pub fn plus(self, bytes: u32) -> Self {
        Self { offset: self.offset.wrapping_add_unsigned(bytes), align: self.align.at_offset(bytes.into()), ..self }
    }

    pub fn access(&self, bytes: u32) -> Access {
        let coherence = if self.stability == Stability::Ordered { Scope::System } else { Scope::SingleThread };
        let access = Access::new(self.space, bytes as u8, self.align);
        Access {
            offset: self.offset,
            stability: self.stability,
            region: self.region,
            coherence,
            is_nontemporal: self.is_nontemporal,
            cache_policy: self.cache_policy,
            ..access
        }
    }
}
