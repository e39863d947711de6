//! The operand of `s_getreg_b32` and `s_setreg_b32`.

use crate::{Feature, Processor};

/// A register of wave state that is not an ordinary operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HardwareRegister(u16);

impl HardwareRegister {
    /// Rounding, denormals and the other modes of arithmetic.
    pub const MODE: Self = Self(1);
    /// TRAPSTS. Its low bits record the floating-point exceptions that were raised.
    pub const TRAP_STATUS: Self = Self(3);
    /// SH_MEM_BASES, which has the addresses of the two apertures.
    pub const MEMORY_BASES: Self = Self(15);
    pub const GREATEST_NUMBER: u8 = (1 << HardwareField::OFFSET_SHIFT) - 1;

    /// Each name in assembly, with a feature of the processors that have the register, unless all do.
    const NAMES: &[(&str, Self, Option<Feature>)] = &[
        ("HW_REG_MODE", Self::MODE, None),
        ("HW_REG_STATUS", Self(2), None),
        ("HW_REG_TRAPSTS", Self::TRAP_STATUS, None),
        ("HW_REG_HW_ID", Self(4), None),
        ("HW_REG_GPR_ALLOC", Self(5), None),
        ("HW_REG_LDS_ALLOC", Self(6), None),
        ("HW_REG_IB_STS", Self(7), None),
        ("HW_REG_SH_MEM_BASES", Self::MEMORY_BASES, Some(Feature::ApertureRegisters)),
        ("HW_REG_TBA_LO", Self(16), Some(Feature::ApertureRegisters)),
        ("HW_REG_TBA_HI", Self(17), Some(Feature::ApertureRegisters)),
        ("HW_REG_TMA_LO", Self(18), Some(Feature::ApertureRegisters)),
        ("HW_REG_TMA_HI", Self(19), Some(Feature::ApertureRegisters)),
        ("HW_REG_XCC_ID", Self(20), Some(Feature::ScopeBits)),
        ("HW_REG_SQ_PERF_SNAPSHOT_DATA", Self(21), Some(Feature::ScopeBits)),
        ("HW_REG_SQ_PERF_SNAPSHOT_DATA1", Self(22), Some(Feature::ScopeBits)),
        ("HW_REG_SQ_PERF_SNAPSHOT_PC_LO", Self(23), Some(Feature::ScopeBits)),
        ("HW_REG_SQ_PERF_SNAPSHOT_PC_HI", Self(24), Some(Feature::ScopeBits)),
    ];

    pub const fn numbered(number: u8) -> Self {
        assert!(number <= Self::GREATEST_NUMBER);
        Self(number as u16)
    }

    /// The processor's register of this name.
    pub fn named(name: &str, processor: &Processor) -> Option<Self> {
        let &(_, register, feature) = Self::NAMES.iter().find(|(known, ..)| *known == name)?;
        feature.is_none_or(|feature| processor.has(feature)).then_some(register)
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
