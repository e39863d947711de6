//! Where the hardware keeps the floating-point environment, and how LLVM numbers its rounding modes.

use wavelift_isa_defs::{Generation, HardwareField, HardwareRegister};

/// A part of the floating-point environment. It holds the bits of a [`HardwareField`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateField(pub u16);

impl StateField {
    /// Two bits for `float`, and two above them for `half` and `double`.
    pub const ROUNDING: Self = Self::low_bits(HardwareRegister::MODE, 4);
    /// What `llvm.get.fpmode` reads, before [`StateField::MODE_MASK`] is applied.
    pub const FLOAT_MODE: Self = Self::low_bits(HardwareRegister::MODE, 24);
    /// Rounding, denormals, clamping, the IEEE bit, the exceptions that trap, and the clamping of half overflow.
    pub const MODE_MASK: u32 = 0x87_F3FF;

    /// The low and the high word of `llvm.get.fpenv`: the modes, and the exceptions that were raised.
    pub fn environment(generation: Generation) -> [Self; 2] {
        let exceptions = if generation >= Generation::Gfx12 {
            HardwareRegister::EXCEPTION_FLAGS
        } else {
            HardwareRegister::TRAP_STATUS
        };
        [Self::low_bits(HardwareRegister::MODE, 23), Self::low_bits(exceptions, 5)]
    }

    const fn low_bits(register: HardwareRegister, width: u16) -> Self {
        Self(HardwareField::new(register, 0, width).0)
    }

    /// Whether it lies in the register that rules float arithmetic.
    pub fn is_in_mode(self) -> bool {
        HardwareField(self.0).register() == HardwareRegister::MODE
    }
}

/// What `llvm.get.rounding` gives for these bits of [`StateField::ROUNDING`]. If both halves agree it is C's
/// `FLT_ROUNDS`, from 0 to 3. The twelve mixed settings count from 8.
pub fn rounding_number(field: u32) -> u32 {
    let single = field & 3;
    let double = field >> 2 & 3;
    if single == double {
        // The hardware has rounding toward zero last, and C has it first.
        (single + 1) % 4
    } else {
        8 + 3 * single + double - u32::from(double > single)
    }
}
