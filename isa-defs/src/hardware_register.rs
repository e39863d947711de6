//! The operand of `s_getreg_b32` and `s_setreg_b32`.

use std::ops::RangeInclusive;

use crate::Generation::{self, *};
use crate::{Feature, Processor};

/// A register of wave state that is not an ordinary operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HardwareRegister(u16);

impl HardwareRegister {
    /// Rounding, denormals and the other modes of arithmetic.
    pub const MODE: Self = Self(1);
    /// TRAPSTS. Its low bits record the floating-point exceptions that were raised.
    pub const STATUS: Self = Self(2);
    /// From gfx12, the part of the status that holds the wave's priority, and whether it is halted.
    pub const PRIVILEGED_STATE: Self = Self(4);
    pub const TRAP_STATUS: Self = Self(3);
    /// SH_MEM_BASES, which has the addresses of the two apertures.
    pub const MEMORY_BASES: Self = Self(15);
    /// The halves of `flat_scratch`, with [`Feature::FlatScratchInHardwareRegisters`].
    pub const FLAT_SCRATCH: [Self; 2] = [Self(20), Self(21)];
    /// A count of the wave's cycles, from gfx10. It has 20 bits, until gfx12 adds a high half.
    pub const SHADER_CYCLES: Self = Self(29);
    pub const SHADER_CYCLES_BITS: u16 = 20;
    pub const SHADER_CYCLES_HI: Self = Self(30);
    /// From gfx12, the floating-point exceptions that were raised.
    pub const EXCEPTION_FLAGS: Self = Self(18);
    pub const GREATEST_NUMBER: u8 = (1 << HardwareField::OFFSET_SHIFT) - 1;

    /// Each name in assembly, after its `HW_REG_`, and the generations that have it.
    const NAMES: &[(&str, Self, RangeInclusive<Generation>)] = &[
        ("MODE", Self::MODE, Gfx6..=Gfx12),
        ("STATUS", Self::STATUS, Gfx6..=Gfx12),
        ("TRAPSTS", Self::TRAP_STATUS, Gfx6..=Gfx11),
        ("HW_ID", Self(4), Gfx6..=Gfx9),
        ("GPR_ALLOC", Self(5), Gfx6..=Gfx12),
        ("LDS_ALLOC", Self(6), Gfx6..=Gfx12),
        ("IB_STS", Self(7), Gfx6..=Gfx12),
        ("SH_MEM_BASES", Self::MEMORY_BASES, Gfx9..=Gfx11),
        ("TBA_LO", Self(16), Gfx9..=Gfx10),
        ("TBA_HI", Self(17), Gfx9..=Gfx10),
        ("TMA_LO", Self(18), Gfx9..=Gfx10),
        ("TMA_HI", Self(19), Gfx9..=Gfx10),
        ("FLAT_SCR_LO", Self::FLAT_SCRATCH[0], Gfx10..=Gfx11),
        ("FLAT_SCR_HI", Self::FLAT_SCRATCH[1], Gfx10..=Gfx11),
        ("HW_ID1", Self(23), Gfx10..=Gfx12),
        ("HW_ID2", Self(24), Gfx10..=Gfx12),
        ("SHADER_CYCLES", Self::SHADER_CYCLES, Gfx10..=Gfx11),
        ("POPS_PACKER", Self(25), Gfx10..=Gfx10),
        ("PERF_SNAPSHOT_PC_LO", Self(18), Gfx11..=Gfx11),
        ("PERF_SNAPSHOT_PC_HI", Self(19), Gfx11..=Gfx11),
        ("PERF_SNAPSHOT_DATA", Self(27), Gfx11..=Gfx11),
        ("PERF_SNAPSHOT_DATA", Self(10), Gfx12..=Gfx12),
        ("PERF_SNAPSHOT_PC_LO", Self(11), Gfx12..=Gfx12),
        ("PERF_SNAPSHOT_PC_HI", Self(12), Gfx12..=Gfx12),
        ("PERF_SNAPSHOT_DATA1", Self(15), Gfx12..=Gfx12),
        ("PERF_SNAPSHOT_DATA2", Self(16), Gfx12..=Gfx12),
        ("DVGPR_ALLOC_LO", Self(31), Gfx12..=Gfx12),
        ("DVGPR_ALLOC_HI", Self(32), Gfx12..=Gfx12),
        ("STATE_PRIV", Self::PRIVILEGED_STATE, Gfx12..=Gfx12),
        ("EXCP_FLAG_PRIV", Self(17), Gfx12..=Gfx12),
        ("EXCP_FLAG_USER", Self::EXCEPTION_FLAGS, Gfx12..=Gfx12),
        ("TRAP_CTRL", Self(19), Gfx12..=Gfx12),
        ("SCRATCH_BASE_LO", Self::FLAT_SCRATCH[0], Gfx12..=Gfx12),
        ("SCRATCH_BASE_HI", Self::FLAT_SCRATCH[1], Gfx12..=Gfx12),
        ("SCHED_MODE", Self(26), Gfx12..=Gfx12),
        ("SHADER_CYCLES_LO", Self::SHADER_CYCLES, Gfx12..=Gfx12),
        ("SHADER_CYCLES_HI", Self::SHADER_CYCLES_HI, Gfx12..=Gfx12),
    ];
    /// Those that come with [`Feature::ScopeBits`].
    const CDNA3_NAMES: &[(&str, Self)] = &[
        ("XCC_ID", Self(20)),
        ("SQ_PERF_SNAPSHOT_DATA", Self(21)),
        ("SQ_PERF_SNAPSHOT_DATA1", Self(22)),
        ("SQ_PERF_SNAPSHOT_PC_LO", Self(23)),
        ("SQ_PERF_SNAPSHOT_PC_HI", Self(24)),
    ];

    pub const fn numbered(number: u8) -> Self {
        assert!(number <= Self::GREATEST_NUMBER);
        Self(number as u16)
    }

    /// The processor's register of this name.
    pub fn named(name: &str, processor: &Processor) -> Option<Self> {
        let name = name.strip_prefix("HW_REG_")?;
        // gfx12 puts a word before most names.
        let name = name.strip_prefix("WAVE_").filter(|_| processor.generation >= Gfx12).unwrap_or(name);
        let of_generation = Self::NAMES.iter().filter(|(.., generations)| generations.contains(&processor.generation));
        let of_cdna3 = Self::CDNA3_NAMES.iter().copied().filter(|_| processor.has(Feature::ScopeBits));
        let mut names = of_generation.map(|&(known, register, _)| (known, register)).chain(of_cdna3);
        names.find(|(known, _)| *known == name).map(|(_, register)| register)
    }
}

/// Consecutive bits of a [`HardwareRegister`], as an instruction's 16-bit immediate names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HardwareField(pub u16);

impl HardwareField {
    const OFFSET_SHIFT: u16 = 6;
    const WIDTH_SHIFT: u16 = 11;

    pub const fn new(register: HardwareRegister, offset: u16, width: u16) -> Self {
        assert!(width > 0 && offset + width <= 32);
        Self::unchecked(register, offset, width)
    }

    /// As [`Self::new`], but the field may reach past the register's last bit.
    pub const fn unchecked(register: HardwareRegister, offset: u16, width: u16) -> Self {
        Self(register.0 | offset << Self::OFFSET_SHIFT | (width - 1) << Self::WIDTH_SHIFT)
    }

    pub const fn register(self) -> HardwareRegister {
        HardwareRegister(self.0 % (1 << Self::OFFSET_SHIFT))
    }

    const fn offset(self) -> u16 {
        (self.0 % (1 << Self::WIDTH_SHIFT)) >> Self::OFFSET_SHIFT
    }

    const fn width(self) -> u16 {
        (self.0 >> Self::WIDTH_SHIFT) + 1
    }

    /// The field's bits, in their place in the register.
    pub const fn mask(self) -> u32 {
        u32::MAX >> (32 - self.width()) << self.offset()
    }

    /// The field's value, given the whole register's.
    pub const fn extract(self, whole: u32) -> u32 {
        (whole & self.mask()) >> self.offset()
    }

    /// The whole register's value after the field is set.
    pub const fn insert(self, whole: u32, value: u32) -> u32 {
        whole & !self.mask() | value << self.offset() & self.mask()
    }
}
