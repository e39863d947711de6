//! The AMDGPU relocation types, and what each puts in its place.

use wavelift_isa::Relocation;

/// The discriminants are ELF's `r_type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RelocationKind {
    Abs32Lo = 1,
    Abs32Hi = 2,
    Abs64 = 3,
    Rel32 = 4,
    Rel64 = 5,
    Abs32 = 6,
    GotPcRel = 7,
    GotPcRel32Lo = 8,
    GotPcRel32Hi = 9,
    Rel32Lo = 10,
    Rel32Hi = 11,
    /// The load address plus the addend.
    Relative64 = 13,
}

use RelocationKind::*;

const NAMES: [(RelocationKind, &str); 12] = [
    (Abs32Lo, "R_AMDGPU_ABS32_LO"),
    (Abs32Hi, "R_AMDGPU_ABS32_HI"),
    (Abs64, "R_AMDGPU_ABS64"),
    (Rel32, "R_AMDGPU_REL32"),
    (Rel64, "R_AMDGPU_REL64"),
    (Abs32, "R_AMDGPU_ABS32"),
    (GotPcRel, "R_AMDGPU_GOTPCREL"),
    (GotPcRel32Lo, "R_AMDGPU_GOTPCREL32_LO"),
    (GotPcRel32Hi, "R_AMDGPU_GOTPCREL32_HI"),
    (Rel32Lo, "R_AMDGPU_REL32_LO"),
    (Rel32Hi, "R_AMDGPU_REL32_HI"),
    (Relative64, "R_AMDGPU_RELATIVE64"),
];

impl RelocationKind {
    pub fn from_number(number: u32) -> Option<Self> {
        NAMES.iter().map(|(kind, _)| *kind).find(|kind| *kind as u32 == number)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(kind, _)| *kind == self).map_or("", |(_, name)| name)
    }

    /// How many bytes it fills in.
    pub fn size(self) -> usize {
        if matches!(self, Abs64 | Rel64 | Relative64) { 8 } else { 4 }
    }

    pub fn needs_got(self) -> bool {
        self.without_got().is_some()
    }

    /// For a kind that leads to an entry of the global offset table, the one that leads to a symbol in the same way.
    pub(crate) fn without_got(self) -> Option<Self> {
        match self {
            GotPcRel => Some(Rel32),
            GotPcRel32Lo => Some(Rel32Lo),
            GotPcRel32Hi => Some(Rel32Hi),
            _ => None,
        }
    }

    /// Whether it is relative to the program counter. Loading does not change such a value.
    pub fn is_pc_relative(self) -> bool {
        matches!(self, Rel32 | Rel64 | Rel32Lo | Rel32Hi)
    }

    /// Fills `bytes`, which are [`Self::size`] long and lie at the address `place`, to refer to `target`.
    pub fn apply(self, bytes: &mut [u8], place: u64, target: u64) {
        let value = if self.is_pc_relative() { target.wrapping_sub(place) } else { target };
        let value = if matches!(self, Abs32Hi | Rel32Hi) { value >> 32 } else { value };
        bytes.copy_from_slice(&value.to_le_bytes()[..self.size()]);
    }
}

impl From<Relocation> for RelocationKind {
    fn from(kind: Relocation) -> Self {
        match kind {
            Relocation::Abs32Lo => Abs32Lo,
            Relocation::Abs32Hi => Abs32Hi,
            Relocation::Rel32Lo => Rel32Lo,
            Relocation::Rel32Hi => Rel32Hi,
            Relocation::GotPcRel32Lo => GotPcRel32Lo,
            Relocation::GotPcRel32Hi => GotPcRel32Hi,
        }
    }
}
