//! Conversions between floats that are packed into registers, of which one side is narrower than f32.

use crate::Element;

/// The sources are the values, then any random number, then any scale. Where two sources hold values, they give
/// elements in turn. Elements lie side by side from bit 0 of the first register on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conversion {
    /// The elements that one lane converts.
    pub count: u8,
    pub from: Element,
    pub to: Element,
    /// Whether the exponent of the last source multiplies what is widened, or divides what is narrowed.
    pub is_scaled: bool,
    /// Whether a random number decides the rounding. Otherwise it is to nearest even, whatever the mode.
    pub is_stochastic: bool,
}

impl Conversion {
    /// The bits of all the elements that are read.
    pub const fn source_bits(self) -> u32 {
        self.count as u32 * self.from.bits() as u32
    }

    /// The bits of all the elements that are written.
    pub const fn result_bits(self) -> u32 {
        self.count as u32 * self.to.bits() as u32
    }
}
