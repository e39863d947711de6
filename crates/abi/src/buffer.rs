//! Buffer resources, and the cache policy that LLVM's buffer intrinsics take.

use wavelift_isa_defs::{Access, CacheScope, Feature, Processor, TemporalHint};

/// In the second word of a resource, the bits of the base address. The stride and the swizzle bits lie above them.
pub const RESOURCE_BASE_HIGH_BITS: u32 = 16;

/// The cache bits of a buffer intrinsic's last argument. A processor with [`Feature::TemporalHints`] has a scope and a
/// hint there, and any other has single bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CachePolicy(u8);

impl CachePolicy {
    const GLC: u8 = 1 << 0;
    const SLC: u8 = 1 << 1;
    const DLC: u8 = 1 << 2;
    const SC1: u8 = 1 << 4;
    const HINT: u8 = 0b111;
    const SCOPE_SHIFT: u8 = 3;
    const SCOPE: u8 = 0b11 << Self::SCOPE_SHIFT;
    /// It forbids merging a swizzled access. Buffer accesses are never merged here.
    const SWIZZLED: u8 = 1 << 3;
    const SWIZZLED_WITH_HINTS: u8 = 1 << 6;
    const VOLATILE: u32 = 1 << 31;

    /// The policy and whether the access is volatile, unless a bit is set that means nothing.
    pub fn from_argument(bits: u32, processor: &Processor) -> Option<(Self, bool)> {
        let (known, without_effect) = if processor.has(Feature::TemporalHints) {
            (Self::HINT | Self::SCOPE, Self::SWIZZLED_WITH_HINTS)
        } else if processor.has(Feature::DlcBit) {
            (Self::GLC | Self::SLC | Self::DLC, Self::SWIZZLED | Self::SC1)
        } else {
            (Self::GLC | Self::SLC | Self::SC1, Self::SWIZZLED | Self::DLC)
        };
        let policy = u8::try_from(bits & !Self::VOLATILE).ok()? & !without_effect;
        (policy & !known == 0).then_some((Self(policy), bits & Self::VOLATILE != 0))
    }

    /// With what sets a volatile access apart from an atomic one of system scope: it stays out of the last-level cache,
    /// where a bit can ask for that.
    #[must_use]
    pub fn made_volatile(self, processor: &Processor) -> Self {
        let has_bit = processor.has(Feature::DlcBit) && !processor.has(Feature::DlcBypassesArrayCache);
        if has_bit { Self(self.0 | Self::DLC) } else { self }
    }

    pub fn bits(self) -> u32 {
        self.0.into()
    }

    /// Processors with scope bits call it `sc0`.
    pub fn glc(self) -> bool {
        self.0 & Self::GLC != 0
    }

    /// Processors with scope bits call it `nt`.
    pub fn slc(self) -> bool {
        self.0 & Self::SLC != 0
    }

    pub fn dlc(self) -> bool {
        self.0 & Self::DLC != 0
    }

    pub fn sc1(self) -> bool {
        self.0 & Self::SC1 != 0
    }

    pub fn scope(self) -> CacheScope {
        CacheScope::ALL[usize::from((self.0 & Self::SCOPE) >> Self::SCOPE_SHIFT)]
    }

    /// Bits that mean nothing for this kind of access give the regular hint.
    pub fn temporal_hint(self, access: Access) -> TemporalHint {
        let ignored = if matches!(access, Access::Atomic(_)) { TemporalHint::RETURNS } else { 0 };
        TemporalHint::from_bits(u32::from(self.0 & Self::HINT) & !ignored, access).unwrap_or_default()
    }
}
