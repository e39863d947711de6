//! The address spaces of AMD GPUs, and the widths of their pointers.

/// The number in `addrspace(N)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressSpace(pub u32);

impl AddressSpace {
    pub const FLAT: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
    /// The global data share.
    pub const REGION: Self = Self(2);
    /// The local data share, LDS.
    pub const LOCAL: Self = Self(3);
    pub const CONSTANT: Self = Self(4);
    pub const PRIVATE: Self = Self(5);
    pub const CONSTANT_32BIT: Self = Self(6);
    /// A 32-bit offset in the low bits, and a buffer's descriptor above it.
    pub const BUFFER_FAT_POINTER: Self = Self(7);
    /// A buffer's descriptor, whose low 48 bits are the base address.
    pub const BUFFER_RESOURCE: Self = Self(8);
    /// A buffer's descriptor, an index and an offset.
    pub const BUFFER_STRIDED_POINTER: Self = Self(9);

    /// The spaces that have a name above, and pointers whose width the hardware fixes.
    pub(crate) fn named() -> impl Iterator<Item = Self> {
        (0..=Self::BUFFER_STRIDED_POINTER.0).map(Self)
    }

    pub(crate) fn is_named(self) -> bool {
        self <= Self::BUFFER_STRIDED_POINTER
    }

    /// The width of a pointer into this space.
    pub fn pointer_bits(self) -> u32 {
        match self {
            Self::REGION | Self::LOCAL | Self::PRIVATE | Self::CONSTANT_32BIT => 32,
            Self::BUFFER_FAT_POINTER => 160,
            Self::BUFFER_RESOURCE => 128,
            Self::BUFFER_STRIDED_POINTER => 192,
            _ => 64,
        }
    }

    /// How many of a pointer's low bits are its address: those that `getelementptr` changes and `ptrtoaddr` gives.
    pub fn index_bits(self) -> u32 {
        match self {
            Self::BUFFER_FAT_POINTER | Self::BUFFER_STRIDED_POINTER => 32,
            Self::BUFFER_RESOURCE => 48,
            _ => self.pointer_bits(),
        }
    }
}
