//! Reads and rounds to any float format of up to 32 bits, from a description of its fields.

use wavelift_isa::{Element, Feature, Processor};

/// Which bit patterns are not numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    /// The greatest exponent holds infinity and the NaNs.
    Ieee,
    /// The greatest magnitude is NaN.
    OnlyNan,
    /// The bits of -0 are NaN, and the bias is one more than usual.
    NanForMinusZero,
    None,
}

#[derive(Clone, Copy)]
pub(crate) enum Round {
    NearestEven,
    /// Adds the top bits of this number below the last place of the result, and rounds toward zero.
    Stochastic(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct SmallFloat {
    exponent_bits: i32,
    fraction_bits: i32,
    specials: Specials,
}

impl SmallFloat {
    /// `None` for an element that is no float, or is wider.
    pub(crate) fn of(element: Element, processor: &Processor) -> Option<Self> {
        let ocp = |specials| if processor.has(Feature::OcpFloat8) { specials } else { Specials::NanForMinusZero };
        let (exponent_bits, fraction_bits, specials) = match element {
            Element::F32 => (8, 23, Specials::Ieee),
            Element::F16 => (5, 10, Specials::Ieee),
            Element::Bf16 => (8, 7, Specials::Ieee),
            Element::Fp8 => (4, 3, ocp(Specials::OnlyNan)),
            Element::Bf8 => (5, 2, ocp(Specials::Ieee)),
            Element::Fp6 => (2, 3, Specials::None),
            Element::Bf6 => (3, 2, Specials::None),
            Element::Fp4 => (2, 1, Specials::None),
            Element::F64 | Element::Xf32 | Element::I8 | Element::I4 => return None,
        };
        Some(Self { exponent_bits, fraction_bits, specials })
    }

    fn sign_bit(self) -> u32 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    fn bias(self) -> i32 {
        (1 << (self.exponent_bits - 1)) - i32::from(self.specials != Specials::NanForMinusZero)
    }

    /// The bits of the greatest finite number.
    fn greatest(self) -> u32 {
        match self.specials {
            Specials::Ieee => self.sign_bit() - (1 << self.fraction_bits) - 1,
            Specials::OnlyNan => self.sign_bit() - 2,
            Specials::NanForMinusZero | Specials::None => self.sign_bit() - 1,
        }
    }

    /// Turns a denormal into a zero of the same sign.
    pub(crate) fn flush(self, bits: u32) -> u32 {
        if (bits & !self.sign_bit()) >> self.fraction_bits == 0 { bits & self.sign_bit() } else { bits }
    }

    pub(crate) fn decode(self, bits: u32) -> f64 {
        let magnitude = bits & (self.sign_bit() - 1);
        let is_negative = bits & self.sign_bit() != 0;
        let value = match self.specials {
            Specials::NanForMinusZero if is_negative && magnitude == 0 => f64::NAN,
            Specials::Ieee if magnitude == self.greatest() + 1 => f64::INFINITY,
            _ if magnitude > self.greatest() => f64::NAN,
            _ => {
                let exponent = (magnitude as i32 >> self.fraction_bits).max(1);
                let significand = magnitude as i32 - ((exponent - 1) << self.fraction_bits);
                libm::scalbn(significand.into(), exponent - self.bias() - self.fraction_bits)
            }
        };
        if is_negative { -value } else { value }
    }

    /// What is too large becomes the greatest number if `saturates`, or if the format has nothing else for it.
    pub(crate) fn encode(self, value: f64, round: Round, saturates: bool) -> u32 {
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        let magnitude = if value.is_finite() { self.rounded(value.abs(), round) } else { u64::MAX };
        let is_in_range = magnitude <= self.greatest().into();
        match self.specials {
            Specials::NanForMinusZero if magnitude == 0 => 0,
            _ if is_in_range => sign | magnitude as u32,
            Specials::None => sign | self.greatest(),
            _ if saturates && !value.is_nan() => sign | self.greatest(),
            Specials::NanForMinusZero => self.sign_bit(),
            Specials::Ieee if value.is_nan() => sign | (self.greatest() + 1) | 1 << (self.fraction_bits - 1),
            Specials::Ieee | Specials::OnlyNan => sign | (self.greatest() + 1),
        }
    }

    /// The bits of a magnitude, as if the exponent had no upper limit.
    fn rounded(self, magnitude: f64, round: Round) -> u64 {
        // Denormals have the last place of the least normal number.
        let exponent = if magnitude == 0.0 { 1 } else { (libm::ilogb(magnitude) + self.bias()).max(1) };
        let places = libm::scalbn(magnitude, self.fraction_bits + self.bias() - exponent);
        let significand = match round {
            Round::NearestEven => places.round_ties_even(),
            Round::Stochastic(random) => {
                // As many bits count as the fraction of an f32 loses.
                let random_bits = f32::MANTISSA_DIGITS as i32 - 1 - self.fraction_bits;
                let top = u64::from(random) >> (32 - random_bits);
                (places + libm::scalbn(top as f64, -random_bits)).trunc()
            }
        };
        // The leading one, and any carry out of the fraction, go into the exponent field.
        ((exponent as u64 - 1) << self.fraction_bits) + significand as u64
    }
}

/// The power of two that an E8M0 scale stands for.
pub(crate) fn scale(bits: u8) -> f64 {
    if bits == u8::MAX { f64::NAN } else { libm::scalbn(1.0, i32::from(bits) - 127) }
}

#[cfg(test)]
mod tests {
    use Element::*;

    use super::*;

    fn on(name: &str, element: Element) -> SmallFloat {
        SmallFloat::of(element, Processor::by_name(name).unwrap()).unwrap()
    }

    #[test]
    fn every_number_comes_back() {
        for name in ["gfx942", "gfx950"] {
            for element in [Fp8, Bf8, Fp6, Bf6, Fp4] {
                let format = on(name, element);
                for bits in (0..1 << element.bits()).filter(|&bits| !format.decode(bits).is_nan()) {
                    assert_eq!(format.encode(format.decode(bits), Round::NearestEven, false), bits);
                    assert_eq!(format.encode(format.decode(bits), Round::Stochastic(u32::MAX), false), bits);
                }
            }
        }
    }

    #[test]
    fn halves_agree_with_another_implementation() {
        for single in (0..u32::MAX).step_by(40_961).map(f32::from_bits).filter(|single| !single.is_nan()) {
            let encoded = |element| on("gfx950", element).encode(single.into(), Round::NearestEven, false);
            assert_eq!(encoded(F16), half::f16::from_f32(single).to_bits().into());
            assert_eq!(encoded(Bf16), half::bf16::from_f32(single).to_bits().into());
            assert_eq!(encoded(F32), single.to_bits());
        }
    }

    #[test]
    fn what_is_out_of_range() {
        let encoded = |name, element, limit: f64, saturates| {
            let values = [limit.next_down(), limit.next_up(), f64::NEG_INFINITY, -1e-9, f64::NAN];
            values.map(|value| on(name, element).encode(value, Round::NearestEven, saturates))
        };
        assert_eq!(encoded("gfx942", Fp8, 248.0, false), [0x7f, 0x80, 0x80, 0, 0x80]);
        assert_eq!(encoded("gfx942", Fp8, 248.0, true), [0x7f, 0x7f, 0xff, 0, 0x80]);
        assert_eq!(encoded("gfx950", Fp8, 464.0, false), [0x7e, 0x7f, 0xff, 0x80, 0x7f]);
        assert_eq!(encoded("gfx950", Fp8, 464.0, true), [0x7e, 0x7e, 0xfe, 0x80, 0x7f]);
        assert_eq!(encoded("gfx950", Bf8, 61440.0, false), [0x7b, 0x7c, 0xfc, 0x80, 0x7e]);
        assert_eq!(encoded("gfx950", Bf8, 61440.0, true), [0x7b, 0x7b, 0xfb, 0x80, 0x7e]);
        assert_eq!(encoded("gfx950", Fp4, 7.0, false), [7, 7, 15, 8, 7]);
        assert_eq!([0x7f, 0x08, 0x81].map(|bits| on("gfx942", Fp8).decode(bits)), [240.0, 1.0 / 128.0, -1.0 / 1024.0]);
        assert_eq!([0x7f, 0x01].map(|bits| on("gfx942", Bf8).decode(bits)), [57344.0, 1.0 / 131072.0]);
    }

    #[test]
    fn stochastic_rounding_goes_up_in_proportion() {
        let ups = |value, lower: u32| {
            let randoms = (0..16).map(|sixteenth| Round::Stochastic(sixteenth << 28));
            randoms.filter(|&round| on("gfx950", Fp4).encode(value, round, false) == lower + 1).count()
        };
        assert_eq!([ups(0.125, 0), ups(2.5, 4), ups(5.5, 6)], [4, 8, 12]);
    }
}
