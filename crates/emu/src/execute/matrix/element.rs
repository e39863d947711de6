//! The values of the elements and scales that the matrix core reads.

use half::f16;
use wavelift_isa::{Element, Processor};

use crate::float::Float;
use crate::float::small::SmallFloat;
pub(super) use crate::float::small::scale;

/// The fraction bits of an f32 that `xf32` drops.
const XF32_DROPPED: u64 = (1 << 13) - 1;

/// `flushes` makes a denormal of 16 or 32 bits zero.
#[inline]
pub(in crate::execute) fn value(element: Element, bits: u64, flushes: bool, processor: &Processor) -> f64 {
    fn widen(value: impl Float, flushes: bool) -> f64 {
        if flushes { value.flushed().widen() } else { value.widen() }
    }
    match element {
        Element::F64 => f64::from_bits(bits),
        Element::F32 => widen(f32::with_bits(bits), flushes),
        Element::Xf32 if f32::with_bits(bits).is_nan() => f64::NAN,
        Element::Xf32 => f32::with_bits(bits & !XF32_DROPPED).into(),
        Element::F16 => widen(f16::with_bits(bits), flushes),
        Element::Bf16 => widen(f32::with_bits(bits << 16), flushes),
        Element::I8 => (bits as i8).into(),
        _ => SmallFloat::of(element, processor).map_or(f64::NAN, |format| format.decode(bits as u32)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_of_each_small_format() {
        let on = |name, element, bits| value(element, bits, false, Processor::by_name(name).unwrap());
        let cases = [
            (Element::Fp8, [0x7e, 0x81], [448.0, -1.0 / 512.0]),
            (Element::Bf8, [0x7b, 0xfc], [57344.0, f64::NEG_INFINITY]),
            (Element::Fp6, [0x1f, 0x21], [7.5, -0.125]),
            (Element::Bf6, [0x1f, 0x21], [28.0, -0.0625]),
            (Element::Fp4, [0x7, 0x9], [6.0, -0.5]),
        ];
        for (element, bits, expected) in cases {
            assert_eq!(bits.map(|bits| on("gfx950", element, bits)), expected, "{element:?}");
        }
        assert!(on("gfx950", Element::Fp8, 0xff).is_nan());
        assert_eq!(on("gfx942", Element::Fp8, 0x7f), 240.0);
        assert_eq!(on("gfx942", Element::Xf32, 0x3f80_3fff), 1.0 + 1.0 / 1024.0);
        assert_eq!([127, 130].map(scale), [1.0, 8.0]);
        assert!(scale(255).is_nan());
    }
}
