//! DPP and DPP8, with which a VALU instruction reads its first source from another lane.

use crate::{Feature, Processor};

/// Reads the first source from another lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dpp {
    pub control: DppControl,
    /// The rows of 16 lanes that are written.
    pub row_mask: u8,
    /// The banks of 4 lanes, within each row, that are written.
    pub bank_mask: u8,
    /// A lane whose source lane is missing or inactive reads zero. Otherwise it is not written.
    pub bound_ctrl: bool,
    /// An inactive source lane is read all the same.
    pub fetch_inactive: bool,
}

impl Dpp {
    pub fn exists_on(self, processor: &Processor) -> bool {
        self.control.exists_on(processor)
            && self.row_mask | self.bank_mask < 16
            && (!self.fetch_inactive || processor.has(Feature::Dpp8))
    }
}

/// Reads the first source from any lane of the same group of eight. Every active lane is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dpp8 {
    /// Three bits for each lane, from the lowest byte up.
    lanes: [u8; 3],
    /// An inactive source lane is read all the same. Otherwise it gives zero.
    pub fetch_inactive: bool,
}

impl Dpp8 {
    pub const GROUP: usize = 8;

    /// Takes the low 24 bits, as they are encoded.
    pub const fn from_bits(bits: u32, fetch_inactive: bool) -> Self {
        let [low, middle, high, _] = bits.to_le_bytes();
        Self { lanes: [low, middle, high], fetch_inactive }
    }

    pub const fn to_bits(self) -> u32 {
        let [low, middle, high] = self.lanes;
        u32::from_le_bytes([low, middle, high, 0])
    }

    /// The lane of the wave that `lane` reads.
    #[inline]
    pub const fn source_lane(self, lane: usize) -> usize {
        let within = lane % Self::GROUP;
        lane - within + (self.to_bits() >> (3 * within)) as usize % Self::GROUP
    }
}

/// Where each lane reads from. A left shift makes lane `i` read lane `i + n`; `n` is from 1 to 15.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DppControl {
    /// Two bits for each lane of a quad.
    QuadPerm(u8),
    RowShl(u8),
    RowShr(u8),
    RowRor(u8),
    WaveShl1,
    WaveRol1,
    WaveShr1,
    WaveRor1,
    RowMirror,
    RowHalfMirror,
    RowBcast15,
    RowBcast31,
    /// Every lane reads this lane, from 0 to 15, of its own row. RDNA calls it `row_share`.
    RowNewBcast(u8),
    /// Lane `i` reads lane `i ^ n`, with `n` from 0 to 15.
    RowXmask(u8),
}

impl DppControl {
    const FIXED: [(Self, u16); 8] = [
        (Self::WaveShl1, 0x130),
        (Self::WaveRol1, 0x134),
        (Self::WaveShr1, 0x138),
        (Self::WaveRor1, 0x13C),
        (Self::RowMirror, 0x140),
        (Self::RowHalfMirror, 0x141),
        (Self::RowBcast15, 0x142),
        (Self::RowBcast31, 0x143),
    ];

    /// Every control that some processor has.
    pub fn all() -> impl Iterator<Item = Self> {
        let quads = (0..=u8::MAX).map(Self::QuadPerm);
        let shifts = (1..=15).flat_map(|lanes| [Self::RowShl(lanes), Self::RowShr(lanes), Self::RowRor(lanes)]);
        let broadcasts = (0..=15).flat_map(|lane| [Self::RowNewBcast(lane), Self::RowXmask(lane)]);
        quads.chain(shifts).chain(broadcasts).chain(Self::FIXED.map(|(control, _)| control))
    }

    /// `None` for a shift that is out of range.
    pub fn to_bits(self) -> Option<u16> {
        match self {
            Self::QuadPerm(lanes) => Some(lanes.into()),
            Self::RowShl(n @ 1..=15) => Some(0x100 + u16::from(n)),
            Self::RowShr(n @ 1..=15) => Some(0x110 + u16::from(n)),
            Self::RowRor(n @ 1..=15) => Some(0x120 + u16::from(n)),
            Self::RowNewBcast(lane @ ..=15) => Some(0x150 + u16::from(lane)),
            Self::RowXmask(mask @ ..=15) => Some(0x160 + u16::from(mask)),
            _ => Self::FIXED.iter().find(|(control, _)| *control == self).map(|&(_, bits)| bits),
        }
    }

    pub fn exists_on(self, processor: &Processor) -> bool {
        let feature = match self {
            Self::RowNewBcast(_) => Feature::DppRowBroadcast,
            Self::RowXmask(_) => Feature::Dpp8,
            Self::WaveShl1 | Self::WaveRol1 | Self::WaveShr1 | Self::WaveRor1 => Feature::DppAcrossRows,
            Self::RowBcast15 | Self::RowBcast31 => Feature::DppAcrossRows,
            _ => Feature::Dpp,
        };
        processor.has(feature) && self.to_bits().is_some()
    }

    pub fn from_bits(bits: u16) -> Option<Self> {
        let lanes = bits as u8 & 15;
        let variable = [
            Self::QuadPerm(bits as u8),
            Self::RowShl(lanes),
            Self::RowShr(lanes),
            Self::RowRor(lanes),
            Self::RowNewBcast(lanes),
            Self::RowXmask(lanes),
        ];
        let fixed = Self::FIXED.map(|(control, _)| control);
        variable.into_iter().chain(fixed).find(|control| control.to_bits() == Some(bits))
    }
}
