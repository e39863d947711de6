//! Buffer resources, and the cache policy that LLVM's buffer intrinsics take.

/// In the second word of a resource, the bits of the base address. The stride and the swizzle bits lie above them.
pub const RESOURCE_BASE_HIGH_BITS: u32 = 16;

/// The cache bits of a buffer intrinsic's last argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CachePolicy(u8);

impl CachePolicy {
    const GLC: u8 = 1 << 0;
    const SLC: u8 = 1 << 1;
    const SC1: u8 = 1 << 4;
    /// RDNA's `dlc` bit, and the bit that forbids merging a swizzled access. Buffer accesses are never merged here.
    const WITHOUT_EFFECT: u8 = 1 << 2 | 1 << 3;
    const VOLATILE: u32 = 1 << 31;

    /// The policy and whether the access is volatile, unless a bit is set that means nothing.
    pub fn from_argument(bits: u32) -> Option<(Self, bool)> {
        let policy = u8::try_from(bits & !Self::VOLATILE).ok()? & !Self::WITHOUT_EFFECT;
        let is_known = policy & !(Self::GLC | Self::SLC | Self::SC1) == 0;
        is_known.then_some((Self(policy), bits & Self::VOLATILE != 0))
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

    pub fn sc1(self) -> bool {
        self.0 & Self::SC1 != 0
    }
}
