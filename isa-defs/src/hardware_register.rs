//! The operand of `s_getreg_b32` and `s_setreg_b32`.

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
}

/// Consecutive bits of a [`HardwareRegister`], as an instruction's 16-bit immediate names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HardwareField(pub u16);

impl HardwareField {
    const OFFSET_SHIFT: u16 = 6;
    const WIDTH_SHIFT: u16 = 11;

    pub const fn new(register: HardwareRegister, offset: u16, width: u16) -> Self {
        assert!(width > 0 && offset + width <= 32);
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
