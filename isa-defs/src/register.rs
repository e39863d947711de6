//! Registers, numbered alike on every generation.

use std::fmt;
use std::str::FromStr;

use crate::Generation;

/// One dword of register state. As an operand, it is the first register of a tuple.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(u16);

impl Reg {
    /// `vcc` as a pair, `vcc_lo` alone.
    pub const VCC: Reg = Reg(106);
    pub const VCC_HI: Reg = Reg(107);
    pub const FLAT_SCRATCH: Reg = Reg(108);
    pub const FLAT_SCRATCH_HI: Reg = Reg(109);
    /// The trap handler's register that llc borrows with [`Feature::PrivilegedTrapBug`](crate::Feature::PrivilegedTrapBug).
    pub const TTMP2: Reg = Reg(110);
    /// The trap handler's registers that gfx12 starts a wave with. Other code can only read them.
    pub const TTMP7: Reg = Reg(115);
    pub const TTMP8: Reg = Reg(116);
    pub const TTMP9: Reg = Reg(117);
    pub const M0: Reg = Reg(124);
    /// Of any width. It reads as zero, and drops what is written.
    pub const NULL: Reg = Reg(125);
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
    pub const SGPRS: u16 = 106;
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

    /// The operand code, which is mostly the index. `flat_scratch` follows the last SGPR, and gfx11 exchanged M0 and
    /// `null`. An AGPR has the code of the VGPR with its number.
    #[inline]
    pub fn code(self, generation: Generation) -> u32 {
        u32::from(match self {
            Self::FLAT_SCRATCH | Self::FLAT_SCRATCH_HI if generation >= Generation::Gfx8 => self.0 - 6,
            Self::FLAT_SCRATCH | Self::FLAT_SCRATCH_HI => self.0 - 4,
            Self::M0 | Self::NULL if generation >= Generation::Gfx11 => self.0 ^ 1,
            _ if self.is_agpr() => self.0 - Self::VGPRS,
            _ => self.0,
        })
    }

    pub fn from_code(code: u32, generation: Generation) -> Option<Reg> {
        use Generation::*;
        let index = match (code, generation) {
            (102 | 103, Gfx8 | Gfx9) => code + 6,
            (104 | 105, Gfx8 | Gfx9) => return None,
            (104 | 105, Gfx6 | Gfx7) => code + 4,
            (124 | 125, Gfx11 | Gfx12) => code ^ 1,
            (125, Gfx10) | (110, Gfx11) | (115..=117, Gfx12) => code,
            (0..=107 | 124 | 126 | 127 | 235..=238 | 253 | 256..512, _) => code,
            _ => return None,
        };
        Some(Reg(index as u16))
    }

    /// The register `dwords` earlier in the same file.
    pub const fn minus(self, dwords: u16) -> Reg {
        Reg(self.0 - dwords)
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

/// The registers that have a name in place of a number. A pair comes before its low half.
const NAMES: [(&str, RegRange); 20] = [
    ("vcc", Reg::VCC.tuple(2)),
    ("vcc_lo", Reg::VCC.tuple(1)),
    ("vcc_hi", Reg::VCC_HI.tuple(1)),
    ("exec", Reg::EXEC.tuple(2)),
    ("exec_lo", Reg::EXEC.tuple(1)),
    ("exec_hi", Reg::EXEC_HI.tuple(1)),
    ("m0", Reg::M0.tuple(1)),
    ("null", Reg::NULL.tuple(1)),
    ("ttmp2", Reg::TTMP2.tuple(1)),
    ("ttmp7", Reg::TTMP7.tuple(1)),
    ("ttmp8", Reg::TTMP8.tuple(1)),
    ("ttmp9", Reg::TTMP9.tuple(1)),
    ("flat_scratch", Reg::FLAT_SCRATCH.tuple(2)),
    ("flat_scratch_lo", Reg::FLAT_SCRATCH.tuple(1)),
    ("flat_scratch_hi", Reg::FLAT_SCRATCH_HI.tuple(1)),
    ("src_shared_base", Reg::SHARED_BASE.tuple(1)),
    ("src_shared_limit", Reg::SHARED_LIMIT.tuple(1)),
    ("src_private_base", Reg::PRIVATE_BASE.tuple(1)),
    ("src_private_limit", Reg::PRIVATE_LIMIT.tuple(1)),
    ("src_scc", Reg::SCC.tuple(1)),
];

impl fmt::Display for RegRange {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (file, number) = if let Some(number) = self.first.as_vgpr() {
            ('v', number)
        } else if let Some(number) = self.first.as_agpr() {
            ('a', number)
        } else if let Some(number) = self.first.as_sgpr() {
            ('s', number)
        } else {
            let fits = |named: &RegRange| named.first == self.first && named.dwords <= self.dwords.max(1);
            match NAMES.iter().find(|(_, named)| fits(named)) {
                Some((name, _)) => return f.write_str(name),
                None => ('s', self.first.0),
            }
        };
        match self.dwords {
            0 | 1 => write!(f, "{file}{number}"),
            dwords => write!(f, "{file}[{number}:{}]", number + u16::from(dwords) - 1),
        }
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

impl RegRange {
    /// The registers `first` to `last` of the file with this letter.
    pub fn numbered(file: &str, first: u16, last: u16) -> Option<RegRange> {
        let (file_start, file_size) = match file {
            "s" => (Reg::sgpr(0), Reg::SGPRS),
            "v" => (Reg::vgpr(0), Reg::VGPRS),
            "a" => (Reg::agpr(0), Reg::AGPRS),
            _ => return None,
        };
        let dwords = last.checked_sub(first).filter(|_| last < file_size)? + 1;
        Some(file_start.plus(first).tuple(dwords.try_into().ok()?))
    }
}

/// The text does not name a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown register")]
pub struct UnknownRegister;

/// The inverse of `Display`. `null` or a read-only register has one name for every width, and is read as one dword.
impl FromStr for RegRange {
    type Err = UnknownRegister;

    fn from_str(text: &str) -> Result<Self, UnknownRegister> {
        let named = || NAMES.iter().find(|(name, _)| *name == text).map(|&(_, range)| range);
        parse_numbered(text).or_else(named).ok_or(UnknownRegister)
    }
}

/// The inverse of `Display`: one dword, so `vcc_lo` and not `vcc`.
impl FromStr for Reg {
    type Err = UnknownRegister;

    fn from_str(text: &str) -> Result<Self, UnknownRegister> {
        let range: RegRange = text.parse()?;
        if range.dwords == 1 { Ok(range.first) } else { Err(UnknownRegister) }
    }
}

/// Reads `v3` or `s[4:7]`.
fn parse_numbered(text: &str) -> Option<RegRange> {
    let (file, numbers) = text.split_at_checked(1)?;
    let (first, last) = match numbers.strip_prefix('[') {
        Some(inside) => inside.strip_suffix(']')?.split_once(':')?,
        None => (numbers, numbers),
    };
    let parse = |digits: &str| {
        let is_plain = digits == "0" || !digits.starts_with(['0', '+']);
        digits.parse().ok().filter(|_| is_plain)
    };
    RegRange::numbered(file, parse(first)?, parse(last)?)
}
