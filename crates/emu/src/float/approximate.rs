//! The transcendental instructions, which hardware only approximates, and the table behind argument reduction.

use std::f64::consts::TAU;

use super::Float;

/// The first 1,201 bits of 2/π after the binary point.
const TWO_OVER_PI: [u64; 19] = [
    0xa2f9836e4e441529,
    0xfc2757d1f534ddc0,
    0xdb6295993c439041,
    0xfe5163abdebbc561,
    0xb7246e3a424dd2e0,
    0x06492eea09d1921c,
    0xfe1deb1cb129a73e,
    0xe88235f52ebb4484,
    0xe99c7026b45f7e41,
    0x3991d639835339f4,
    0x9c845f8bbdf9283b,
    0x1ff897ffde05980f,
    0xef2f118b5a0a6d1f,
    0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b,
    0x3d0739f78a5292ea,
    0x6bfb5fb11f8d5d08,
    0x56033046fc7b0000,
];

/// The result of an approximating instruction whose true value is `exact`.
///
/// It is the nearest number. With `perturb`, an inexact one moves to the neighbour on the other side of `exact`, the
/// worst that an accuracy of one ulp allows. The f64 instructions are only as accurate as the f32 ones.
pub(crate) fn rounded<F: Float>(exact: f64, perturb: bool) -> F {
    let nearest = F::nearest(exact);
    let size = nearest.widen().abs();
    if !perturb || !size.is_normal() {
        nearest
    } else if F::FRACTION_BITS == f64::FRACTION_BITS {
        let single_ulp = 1 << (f64::FRACTION_BITS - f32::FRACTION_BITS);
        F::with_bits(if nearest.bits() % single_ulp == 0 { nearest.bits() } else { nearest.bits() ^ (single_ulp / 2) })
    } else {
        F::with_bits(nearest.bits() + u64::from(size < exact.abs()) - u64::from(size > exact.abs()))
    }
}

/// The sine of an angle given in whole turns.
pub(crate) fn sine(turns: f64) -> f64 {
    let angle = turns - turns.round();
    match angle.abs() {
        _ if turns == 0.0 => turns,
        0.5 => 0.0,
        _ => libm::sin(angle * TAU),
    }
}

/// The cosine of an angle given in whole turns.
pub(crate) fn cosine(turns: f64) -> f64 {
    sine(0.25 - (turns - turns.round()).abs())
}

/// `v_trig_preop_f64`: 53 bits of 2/π, the `segment`th such piece that matters for reducing `a`.
pub(crate) fn two_over_pi_segment(a: f64, segment: u32) -> f64 {
    let exponent = a.biased_exponent();
    let skipped = (segment & 31) as i32 * 53 + (exponent - 1077).max(0);
    let word = |index: i32| u128::from(TWO_OVER_PI.get(index as usize).copied().unwrap_or(0));
    let window = word(skipped / 64) << 64 | word(skipped / 64 + 1);
    let bits = (window << (skipped % 64) >> (128 - 53)) as u64;
    // For the largest arguments the piece is scaled up, so that it does not underflow.
    libm::scalbn(bits as f64, -53 - skipped + if exponent >= 1968 { 128 } else { 0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn perturbing_crosses_the_true_value_and_spares_exact_results() {
        assert_eq!(rounded::<f32>(1.0 / 3.0, false).to_bits(), 0x3eaa_aaab);
        assert_eq!(rounded::<f32>(1.0 / 3.0, true).to_bits(), 0x3eaa_aaaa);
        assert_eq!(rounded::<f32>(0.25, true), 0.25);
        assert_eq!(rounded::<f64>(0.25, true), 0.25);
        assert_eq!((rounded::<f64>(1.0 / 3.0, true) - 1.0 / 3.0).abs(), 2f64.powi(-26));
    }

    #[test]
    fn quarter_turns_are_exact() {
        assert_eq!([0.0, 0.25, 0.5, 0.75, 7.0].map(sine), [0.0, 1.0, 0.0, -1.0, 0.0]);
        assert_eq!([0.0, 0.25, 0.5, 0.75, 7.0].map(cosine), [1.0, 0.0, -1.0, 0.0, 1.0]);
    }

    #[test]
    fn segments_add_up_to_two_over_pi() {
        assert_eq!(two_over_pi_segment(1.0, 0).to_bits(), 0x3fe4_5f30_6dc9_c882);
        assert_eq!(two_over_pi_segment(1.0, 0) + two_over_pi_segment(1.0, 1), std::f64::consts::FRAC_2_PI);
        assert_eq!(two_over_pi_segment(2f64.powi(54 + 53), 0), two_over_pi_segment(1.0, 1));
    }
}
