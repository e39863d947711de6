//! How a memory instruction of gfx12 treats the caches.

use crate::Access;

/// The threads for which an access is coherent, or whose caches a write-back or an invalidation reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum CacheScope {
    /// One compute unit, and so only half of a work-group processor.
    #[default]
    ComputeUnit,
    ShaderEngine,
    Device,
    System,
}

impl CacheScope {
    /// In the order of their encodings.
    pub const ALL: [Self; 4] = [Self::ComputeUnit, Self::ShaderEngine, Self::Device, Self::System];
}

/// How soon the data will be used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TemporalHint {
    #[default]
    Regular,
    NonTemporal,
    HighPriority,
    /// Of a load. A dirty line that it hits may be dropped.
    LastUse,
    /// Of a store. The line stays dirty in the far cache.
    WriteBack,
    NearNonTemporal,
    FarNonTemporal,
    NearNonTemporalFarHighPriority,
    NearNonTemporalFarWriteBack,
    /// Of an atomic that returns nothing. It need not reach its scope before the next release.
    Cascade,
}

use TemporalHint::*;

impl TemporalHint {
    /// The bit of an atomic's field that makes it return the old value.
    pub const RETURNS: u32 = 1;

    /// The hints that this kind of access can have, each with its bits and its name in assembly.
    pub fn of(access: Access) -> &'static [(Self, u32, &'static str)] {
        match access {
            Access::Load => &[
                (Regular, 0, "TH_LOAD_RT"),
                (NonTemporal, 1, "TH_LOAD_NT"),
                (HighPriority, 2, "TH_LOAD_HT"),
                (LastUse, 3, "TH_LOAD_LU"),
                (NearNonTemporal, 4, "TH_LOAD_NT_RT"),
                (FarNonTemporal, 5, "TH_LOAD_RT_NT"),
                (NearNonTemporalFarHighPriority, 6, "TH_LOAD_NT_HT"),
            ],
            Access::Store => &[
                (Regular, 0, "TH_STORE_RT"),
                (NonTemporal, 1, "TH_STORE_NT"),
                (HighPriority, 2, "TH_STORE_HT"),
                (WriteBack, 3, "TH_STORE_WB"),
                (NearNonTemporal, 4, "TH_STORE_NT_RT"),
                (FarNonTemporal, 5, "TH_STORE_RT_NT"),
                (NearNonTemporalFarHighPriority, 6, "TH_STORE_NT_HT"),
                (NearNonTemporalFarWriteBack, 7, "TH_STORE_NT_WB"),
            ],
            Access::Atomic(_) => {
                &[(Regular, 0, "TH_ATOMIC_RT"), (NonTemporal, 2, "TH_ATOMIC_NT"), (Cascade, 4, "TH_ATOMIC_CASCADE_RT")]
            }
            Access::CacheControl => &[(Regular, 0, "TH_DEFAULT")],
        }
    }

    /// Its bits, if this kind of access can have it.
    pub fn bits(self, access: Access) -> Option<u32> {
        Self::of(access).iter().find(|(hint, ..)| *hint == self).map(|&(_, bits, _)| bits)
    }

    /// A scalar load has only the hints that treat near and far caches alike.
    pub const fn suits_scalar_load(self) -> bool {
        matches!(self, Regular | NonTemporal | HighPriority | LastUse)
    }

    pub fn from_bits(bits: u32, access: Access) -> Option<Self> {
        Self::of(access).iter().find(|(_, known, _)| *known == bits).map(|&(hint, ..)| hint)
    }
}
