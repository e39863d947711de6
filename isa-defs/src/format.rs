//! The instruction formats.

/// A layout of instruction bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Sop1,
    Sop2,
    Sopk,
    Sopc,
    Sopp,
    /// Scalar memory, called SMRD before gfx8.
    Smem,
    Vop1,
    Vop2,
    Vopc,
    Vop3,
    Vop3p,
    /// Matrix instructions, which have VOP3P's signature and other fields.
    Mfma,
    /// A matrix instruction behind two dwords that give it scales.
    ScaledMfma,
    /// RDNA's matrix instructions, in VOP3P's layout.
    Wmma,
    /// A dual-issue pair.
    Vopd,
    Ds,
    /// Buffer instructions, called VBUFFER from gfx12.
    Mubuf,
    Flat,
    Global,
    Scratch,
}

impl Format {
    pub(crate) const COUNT: usize = Self::Scratch as usize + 1;

    /// Scalar arithmetic. Program control (`Sopp`) is not counted.
    #[inline]
    pub const fn is_salu(self) -> bool {
        matches!(self, Self::Sop1 | Self::Sop2 | Self::Sopk | Self::Sopc)
    }

    /// Matrix instructions are counted.
    #[inline]
    pub const fn is_valu(self) -> bool {
        matches!(
            self,
            Self::Vop1
                | Self::Vop2
                | Self::Vopc
                | Self::Vop3
                | Self::Vop3p
                | Self::Mfma
                | Self::ScaledMfma
                | Self::Wmma
                | Self::Vopd
        )
    }

    /// The VALU formats of one dword.
    #[inline]
    pub const fn is_short_valu(self) -> bool {
        matches!(self, Self::Vop1 | Self::Vop2 | Self::Vopc)
    }

    /// Vector memory. LDS (`Ds`) is not counted.
    #[inline]
    pub const fn is_vmem(self) -> bool {
        matches!(self, Self::Mubuf | Self::Flat | Self::Global | Self::Scratch)
    }

    /// Scalar memory, vector memory or LDS.
    #[inline]
    pub const fn is_memory(self) -> bool {
        self.is_vmem() || matches!(self, Self::Smem | Self::Ds)
    }
}
