//! Registers, numbered alike on every generation.

use std::fmt;

use crate::Generation;

/// One dword of register state. As an operand, it is the first register of a tuple.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(u16);

impl Reg {
    pub const FLAT_SCRATCH: Reg = Reg(104);
    pub const FLAT_SCRATCH_HI: Reg = Reg(105);
    /// `vcc` as a pair, `vcc_lo` alone.
    pub const VCC: Reg = Reg(106);
    pub const VCC_HI: Reg = Reg(107);
    pub const M0: Reg = Reg(124);
    /// `exec` as a pair, `exec_lo` alone.
    pub const EXEC: Reg = Reg(126);
    pub const EXEC_HI: Reg = Reg(127);
    /// A read-only source. An aperture's address is in the high half of a 64-bit read.
    pub const SHARED_BASE: Reg = Reg(235);
    pub const SHARED_LIMIT: Reg = Reg(236);
    pub const PRIVATE_BASE: Reg = Reg(237);
    pub const PRIVATE_LIMIT: Reg = Reg(238);
    pub const SCC: Reg = Reg(253);

    /// The most SGPRs that any processor can name.
    pub const SGPRS: u16 = 104;
    pub const VGPRS: u16 = 256;
    pub const AGPRS: u16 = 256;
    /// Every [`Reg::index`] is below this.
    pub const COUNT: usize = (Self::FIRST_AGPR + Self::AGPRS) as usize;
    const FIRST_VGPR: u16 = 256;
    const FIRST_AGPR: u16 = Self::FIRST_VGPR + Self::VGPRS;

    #[inline]
    pub const fn sgpr(number: u16) -> Reg {
        assert!(number < Self::SGPRS);
        Reg(number)
    }

    #[inline]
    pub const fn vgpr(number: u16) -> Reg {
        assert!(number < Self::VGPRS);
        Reg(Self::FIRST_VGPR + number)
    }

    #[inline]
    pub const fn agpr(number: u16) -> Reg {
        assert!(number < Self::AGPRS);
        Reg(Self::FIRST_AGPR + number)
    }

    /// A dense index: SGPRs from 0, the other writable scalar registers below 128, VGPRs from 256 and AGPRs from 512.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The operand code, which is the index except that gfx8 moved `flat_scratch` down over the top two SGPRs.
    /// An AGPR has the code of the VGPR with its number.
    #[inline]
    pub fn code(self, generation: Generation) -> u32 {
        let moved = matches!(self, Self::FLAT_SCRATCH | Self::FLAT_SCRATCH_HI) && generation >= Generation::Gfx8;
        u32::from(self.0 - if self.is_agpr() { Self::VGPRS } else { 2 * u16::from(moved) })
    }

    pub fn from_code(code: u32, generation: Generation) -> Option<Reg> {
        match code {
            102 | 103 if generation >= Generation::Gfx8 => Some(Reg(code as u16 + 2)),
            104 | 105 if generation >= Generation::Gfx8 => None,
            0..=107 | 124 | 126 | 127 | 235..=238 | 253 | 256..512 => Some(Reg(code as u16)),
            _ => None,
        }
    }

    /// The register `dwords` further into a tuple.
    #[inline]
    pub const fn plus(self, dwords: u16) -> Reg {
        Reg(self.0 + dwords)
    }

    /// `n` for `s<n>`.
    #[inline]
    pub const fn as_sgpr(self) -> Option<u16> {
        if self.0 < Self::SGPRS { Some(self.0) } else { None }
    }

    /// `n` for `v<n>`.
    #[inline]
    pub const fn as_vgpr(self) -> Option<u16> {
        if self.is_vgpr() { Some(self.0 - Self::FIRST_VGPR) } else { None }
    }

    /// `n` for `a<n>`.
    #[inline]
    pub const fn as_agpr(self) -> Option<u16> {
        self.0.checked_sub(Self::FIRST_AGPR)
    }

    #[inline]
    pub const fn is_vgpr(self) -> bool {
        self.is_vector() && !self.is_agpr()
    }

    #[inline]
    pub const fn is_agpr(self) -> bool {
        self.0 >= Self::FIRST_AGPR
    }

    /// Whether it holds a dword for each lane: a VGPR or an AGPR.
    #[inline]
    pub const fn is_vector(self) -> bool {
        self.0 >= Self::FIRST_VGPR
    }

    /// Whether this is a source, such as an aperture, that no operand can write.
    #[inline]
    pub const fn is_read_only(self) -> bool {
        self.0 > Self::EXEC_HI.0 && !self.is_vector()
    }

    #[inline]
    pub const fn tuple(self, dwords: u8) -> RegRange {
        RegRange { first: self, dwords }
    }
}

/// Consecutive registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegRange {
    pub first: Reg,
    pub dwords: u8,
}

impl RegRange {
    /// The [`Reg::index`] of each register.
    #[inline]
    pub const fn indices(self) -> std::ops::Range<usize> {
        self.first.index()..self.first.index() + self.dwords as usize
    }

    #[inline]
    pub fn regs(self) -> impl Iterator<Item = Reg> {
        (0..self.dwords.into()).map(move |dword| self.first.plus(dword))
    }

    #[inline]
    pub const fn overlaps(self, other: RegRange) -> bool {
        self.first.index() < other.indices().end && other.first.index() < self.indices().end
    }
}

impl fmt::Display for RegRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match (self.first, self.dwords) {
            (Reg::FLAT_SCRATCH, 1) => "flat_scratch_lo",
            (Reg::FLAT_SCRATCH, _) => "flat_scratch",
            (Reg::FLAT_SCRATCH_HI, _) => "flat_scratch_hi",
            (Reg::VCC, 1) => "vcc_lo",
            (Reg::VCC, _) => "vcc",
            (Reg::VCC_HI, _) => "vcc_hi",
            (Reg::M0, _) => "m0",
            (Reg::EXEC, 1) => "exec_lo",
            (Reg::EXEC, _) => "exec",
            (Reg::EXEC_HI, _) => "exec_hi",
            (Reg::SHARED_BASE, _) => "src_shared_base",
            (Reg::SHARED_LIMIT, _) => "src_shared_limit",
            (Reg::PRIVATE_BASE, _) => "src_private_base",
            (Reg::PRIVATE_LIMIT, _) => "src_private_limit",
            (Reg::SCC, _) => "src_scc",
            (reg, dwords) => {
                let (file, number) = match (reg.as_vgpr(), reg.as_agpr()) {
                    (Some(number), _) => ('v', number),
                    (_, Some(number)) => ('a', number),
                    _ => ('s', reg.0),
                };
                return match dwords {
                    0 | 1 => write!(f, "{file}{number}"),
                    _ => write!(f, "{file}[{number}:{}]", number + u16::from(dwords) - 1),
                };
            }
        };
        f.write_str(name)
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.tuple(1).fmt(f)
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
