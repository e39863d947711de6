//! The vector ALU's floating-point operations and conversions.

use std::ops::{Add, Mul, Sub};

use half::f16;
use wavelift_abi::Denormals;
use wavelift_isa::{Element, Generation, Inst, Opcode, Processor, Type};

use super::alu::{Alu, Value};
use crate::float::small::SmallFloat;
use crate::float::{self, Float, Nans, approximate, division, via_f64};
use crate::wave::set_bits;

/// Which denormals of type `ty` an instruction flushes, where the wave's mode says `mode`.
pub(super) fn denormals(inst: &Inst, ty: Type, mode: Denormals, processor: &Processor) -> Denormals {
    use Opcode::*;
    match inst.opcode {
        v_cndmask_b16 | v_dot2_f16_f16 => Denormals::KEEP,
        v_s_exp_f32 | v_s_log_f32 | v_s_rcp_f32 | v_s_rsq_f32 | v_s_sqrt_f32 => Denormals::FLUSH,
        v_fma_legacy_f32 | v_cubeid_f32 | v_cubesc_f32 | v_cubetc_f32 | v_cubema_f32
            if processor.generation >= Generation::Gfx12 =>
        {
            Denormals::FLUSH
        }
        v_cndmask_b32 | v_pk_mov_b32 | v_cvt_f32_bf16 | v_cmp_class_f16 | v_cmp_class_f32 | v_cmp_class_f64
        | v_cmpx_class_f16 | v_cmpx_class_f32 | v_cmpx_class_f64 | v_min_legacy_f32 | v_max_legacy_f32 => {
            Denormals::KEEP
        }
        v_min_f16 | v_min_f32 | v_min_f64 | v_max_f16 | v_max_f32 | v_max_f64 | v_min3_f32 | v_max3_f32
        | v_med3_f32
            if processor.generation < Generation::Gfx9 =>
        {
            Denormals::KEEP
        }
        v_div_fmas_f32 | v_div_fmas_f64 => Denormals { flush_inputs: false, ..mode },
        v_mad_f32 | v_mac_f32 | v_madmk_f32 | v_madak_f32 | v_mad_legacy_f32 | v_mad_f16 | v_mac_f16 | v_madmk_f16
        | v_madak_f16 | v_mad_legacy_f16 | v_rcp_f32 | v_rcp_iflag_f32 | v_rcp_legacy_f32 | v_rsq_f32
        | v_rsq_legacy_f32 | v_rsq_clamp_f32 | v_sqrt_f32 | v_exp_f32 | v_log_f32 | v_log_clamp_f32 => Denormals::FLUSH,
        v_mad_mix_f32 | v_mad_mixlo_f16 | v_mad_mixhi_f16 if ty == Type::F32 => Denormals::FLUSH,
        _ => mode,
    }
}

/// A product that is rounded and flushed, and then a sum.
fn unfused<F: Arithmetic>(a: F, b: F, c: F) -> F {
    (a * b).flushed() + c
}

/// The results of the `v_cube*` instructions for a direction.
struct CubeCoordinates {
    /// The face that the direction points at.
    face: f32,
    s: f32,
    t: f32,
    twice_major_axis: f32,
}

fn cube(x: f32, y: f32, z: f32) -> CubeCoordinates {
    let sign = |axis: f32| if axis < 0.0 { -1.0 } else { 1.0 };
    let face = |first: u8, axis: f32| f32::from(first + u8::from(axis < 0.0));
    if z.abs() >= x.abs() && z.abs() >= y.abs() {
        CubeCoordinates { face: face(4, z), s: sign(z) * x, t: -y, twice_major_axis: 2.0 * z }
    } else if y.abs() >= x.abs() {
        CubeCoordinates { face: face(2, y), s: x, t: sign(y) * z, twice_major_axis: 2.0 * y }
    } else {
        CubeCoordinates { face: face(0, x), s: -sign(x) * z, t: -y, twice_major_axis: 2.0 * x }
    }
}

trait Arithmetic: Float + Value + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {}

impl Arithmetic for f16 {}
impl Arithmetic for f32 {}
impl Arithmetic for f64 {}

impl Alu<'_> {
    pub(super) fn floating(&mut self, opcode: Opcode, processor: &Processor) -> Option<()> {
        if !self.mode.rounds_as_usual() && self.directed(opcode).is_some() {
            return Some(());
        }
        let same_type = match opcode.row().operands().get(usize::from(opcode.row().result_count))?.ty {
            Type::F16 => self.of_any_width::<f16>(opcode, processor),
            Type::F32 => self.of_any_width::<f32>(opcode, processor),
            Type::F64 => self.of_any_width::<f64>(opcode, processor),
            _ => None,
        };
        same_type
            .or_else(|| self.convert(opcode))
            .or_else(|| self.of_one_width(opcode))
            .or_else(|| self.widen_float8(opcode, processor))
    }

    fn approximate<F: Arithmetic>(&mut self, function: impl Fn(f64) -> f64) {
        let perturb = self.perturb;
        self.costly(
            |a: F, _: u32| if a.unordered() { a.quieted() } else { approximate::rounded(function(a.widen()), perturb) },
        );
    }

    /// The operations that exist for several widths. `F` is the type of the first source.
    fn of_any_width<F: Arithmetic>(&mut self, opcode: Opcode, processor: &Processor) -> Option<()> {
        use Opcode::*;
        let nans = self.mode.nans(processor);
        let minimum = |a: F, b: F| float::min(a, b, Nans::Win);
        let maximum = |a: F, b: F| float::max(a, b, Nans::Win);
        let vcc = self.vcc;
        // Before gfx9, an angle beyond 256 turns counts as 0.
        let most_turns = if processor.generation < Generation::Gfx9 { 256.0 } else { f64::INFINITY };
        let angle = |turns: f64| if turns.abs() > most_turns && turns.is_finite() { 0.0 } else { turns };
        match opcode {
            v_add_f16 | v_add_f32 | v_add_f64 => self.binary(|a: F, b: F| a + b),
            v_sub_f16 | v_sub_f32 => self.binary(|a: F, b: F| a - b),
            v_subrev_f16 | v_subrev_f32 => self.binary(|a: F, b: F| b - a),
            v_mul_f16 | v_mul_f32 | v_mul_f64 => self.binary(|a: F, b: F| a * b),
            v_fma_f16 | v_fma_legacy_f16 | v_fmac_f16 | v_fmamk_f16 | v_fmaak_f16 | v_fma_f64 | v_fmac_f64 => {
                self.ternary(F::fused);
            }
            v_mad_f16 | v_mad_legacy_f16 | v_mac_f16 | v_madmk_f16 | v_madak_f16 | v_mad_f32 | v_mac_f32
            | v_madmk_f32 | v_madak_f32 => self.ternary(unfused::<F>),
            v_min_f16 | v_min_f32 | v_min_f64 => self.binary(|a: F, b| float::min(a, b, nans)),
            v_max_f16 | v_max_f32 | v_max_f64 => self.binary(|a: F, b| float::max(a, b, nans)),
            v_min3_f16 | v_min3_f32 => self.ternary(|a: F, b, c| float::min(float::min(a, b, nans), c, nans)),
            v_max3_f16 | v_max3_f32 => self.ternary(|a: F, b, c| float::max(float::max(a, b, nans), c, nans)),
            v_med3_f16 | v_med3_f32 => self.ternary(|a: F, b, c| float::median(a, b, c, nans)),
            v_minmax_f16 | v_minmax_f32 => self.ternary(|a: F, b, c| float::max(float::min(a, b, nans), c, nans)),
            v_maxmin_f16 | v_maxmin_f32 => self.ternary(|a: F, b, c| float::min(float::max(a, b, nans), c, nans)),
            v_minimum_f16 | v_minimum_f32 | v_minimum_f64 => self.binary(minimum),
            v_maximum_f16 | v_maximum_f32 | v_maximum_f64 => self.binary(maximum),
            v_minimum3_f16 => self.ternary(|a, b, c| minimum(minimum(a, b), c)),
            v_maximum3_f16 => self.ternary(|a, b, c| maximum(maximum(a, b), c)),
            v_minimummaximum_f16 | v_minimummaximum_f32 => self.ternary(|a, b, c| maximum(minimum(a, b), c)),
            v_maximumminimum_f16 | v_maximumminimum_f32 => self.ternary(|a, b, c| minimum(maximum(a, b), c)),
            v_trunc_f16 | v_trunc_f32 | v_trunc_f64 => self.unary(|a: F| via_f64(a, f64::trunc)),
            v_ceil_f16 | v_ceil_f32 | v_ceil_f64 => self.unary(|a: F| via_f64(a, f64::ceil)),
            v_floor_f16 | v_floor_f32 | v_floor_f64 => self.unary(|a: F| via_f64(a, f64::floor)),
            v_rndne_f16 | v_rndne_f32 | v_rndne_f64 => self.unary(|a: F| via_f64(a, f64::round_ties_even)),
            v_fract_f16 | v_fract_f32 | v_fract_f64 => self.unary(float::fract::<F>),
            v_frexp_mant_f16 | v_frexp_mant_f32 | v_frexp_mant_f64 => {
                self.costly(|a: F, _: u32| float::frexp_mantissa(a))
            }
            v_frexp_exp_i32_f32 | v_frexp_exp_i32_f64 => self.costly(|a: F, _: u32| float::frexp_exponent(a)),
            v_frexp_exp_i16_f16 => self.unary(|a: F| float::frexp_exponent(a) as i16),
            v_ldexp_f32 | v_ldexp_f64 => self.costly(float::ldexp::<F>),
            v_ldexp_f16 => self.binary(|a: F, exponent: i16| float::ldexp(a, exponent.into())),
            v_cmp_class_f16 | v_cmp_class_f32 | v_cmp_class_f64 | v_cmpx_class_f16 | v_cmpx_class_f32
            | v_cmpx_class_f64 => self.binary(|a: F, classes: u32| float::class_bit(a) & classes != 0),
            v_div_scale_f32 | v_div_scale_f64 => self.ternary(division::scale::<F>),
            v_div_fmas_f32 | v_div_fmas_f64 => self.by_lane(|[a, b, c], lane| {
                division::scaled_fma::<F>(a.get(lane), b.get(lane), c.get(lane), vcc >> lane & 1 != 0)
            }),
            v_div_fixup_f16 | v_div_fixup_legacy_f16 | v_div_fixup_f32 | v_div_fixup_f64 => {
                self.ternary(division::fixup::<F>);
            }
            v_rcp_f16 | v_rcp_f32 | v_rcp_iflag_f32 | v_rcp_f64 => self.approximate::<F>(f64::recip),
            v_rsq_f16 | v_rsq_f32 | v_rsq_f64 => self.approximate::<F>(|a| a.sqrt().recip()),
            v_sqrt_f16 | v_sqrt_f32 | v_sqrt_f64 => self.approximate::<F>(f64::sqrt),
            v_exp_f16 | v_exp_f32 => self.approximate::<F>(libm::exp2),
            v_log_f16 | v_log_f32 => self.approximate::<F>(libm::log2),
            v_log_clamp_f32 => self.approximate::<F>(|a| libm::log2(a).clamp(f32::MIN.into(), f32::MAX.into())),
            v_sin_f16 | v_sin_f32 => self.approximate::<F>(|a| approximate::sine(angle(a))),
            v_cos_f16 | v_cos_f32 => self.approximate::<F>(|a| approximate::cosine(angle(a))),
            v_rcp_legacy_f32 => self.approximate::<F>(|a| if a == 0.0 { a } else { a.recip() }),
            v_rsq_legacy_f32 => self.approximate::<F>(|a| if a == 0.0 { a } else { a.sqrt().recip() }),
            v_rsq_clamp_f32 | v_rsq_clamp_f64 => {
                let greatest = F::with_bits(F::nearest(f64::INFINITY).bits() - 1).widen();
                self.approximate::<F>(|a| a.sqrt().recip().clamp(-greatest, greatest));
            }
            _ => return None,
        }
        Some(())
    }

    /// Conversions. Those to integers saturate and turn NaN into 0, as Rust's do.
    fn convert(&mut self, opcode: Opcode) -> Option<()> {
        use Opcode::*;
        match opcode {
            v_cvt_f16_f32 => self.unary(f16::from_f32),
            v_cvt_f32_f16 => self.unary(f16::to_f32),
            v_cvt_f32_f64 => self.unary(|a: f64| a as f32),
            v_cvt_f64_f32 => self.unary(|a: f32| f64::from(a)),
            v_cvt_f16_i16 => self.unary(|a: i16| f16::from_f32(a.into())),
            v_cvt_f16_u16 => self.unary(|a: u16| f16::from_f32(a.into())),
            v_cvt_f32_i32 => self.unary(|a: i32| a as f32),
            v_cvt_f32_u32 => self.unary(|a: u32| a as f32),
            v_cvt_f64_i32 => self.unary(|a: i32| f64::from(a)),
            v_cvt_f64_u32 => self.unary(|a: u32| f64::from(a)),
            v_cvt_i16_f16 => self.unary(|a: f16| a.to_f32() as i16),
            v_cvt_u16_f16 => self.unary(|a: f16| a.to_f32() as u16),
            v_cvt_i32_f32 => self.unary(|a: f32| a as i32),
            v_cvt_u32_f32 => self.unary(|a: f32| a as u32),
            v_cvt_i32_f64 => self.unary(|a: f64| a as i32),
            v_cvt_u32_f64 => self.unary(|a: f64| a as u32),
            v_cvt_flr_i32_f32 => self.unary(|a: f32| a.floor() as i32),
            v_cvt_rpi_i32_f32 => self.unary(|a: f32| (f64::from(a) + 0.5).floor() as i32),
            v_cvt_f32_ubyte0 => self.unary(|a: [u8; 4]| f32::from(a[0])),
            v_cvt_f32_ubyte1 => self.unary(|a: [u8; 4]| f32::from(a[1])),
            v_cvt_f32_ubyte2 => self.unary(|a: [u8; 4]| f32::from(a[2])),
            v_cvt_f32_ubyte3 => self.unary(|a: [u8; 4]| f32::from(a[3])),
            v_cvt_off_f32_i4 => self.unary(|a: i8| f32::from(a << 4 >> 4) / 16.0),
            v_cvt_pkrtz_f16_f32 => self.binary(|a: f32, b: f32| [a, b].map(float::truncate_to_half)),
            v_cvt_pknorm_i16_f32 => {
                self.binary(|a: f32, b: f32| {
                    [a, b].map(|part| (part.clamp(-1.0, 1.0) * 32767.0).round_ties_even() as i16)
                });
            }
            v_cvt_pknorm_u16_f32 => {
                self.binary(|a: f32, b: f32| [a, b].map(|part| (part * 65535.0).round_ties_even() as u16))
            }
            v_cvt_pk_u8_f32 => self.ternary(|a: f32, byte: u32, mut bytes: [u8; 4]| {
                bytes[byte as usize % 4] = a.round_ties_even() as u8;
                bytes
            }),
            v_pack_b32_f16 => self.binary(|a: f16, b: f16| [a, b]),
            _ => return None,
        }
        Some(())
    }

    fn widen_float8(&mut self, opcode: Opcode, processor: &Processor) -> Option<()> {
        use Opcode::*;
        let element = if matches!(opcode, v_cvt_f32_fp8 | v_cvt_pk_f32_fp8) { Element::Fp8 } else { Element::Bf8 };
        let format = SmallFloat::of(element, processor)?;
        let widen = |bits: u8| format.decode(bits.into()) as f32;
        match opcode {
            v_cvt_f32_fp8 | v_cvt_f32_bf8 => self.unary(widen),
            v_cvt_pk_f32_fp8 | v_cvt_pk_f32_bf8 => self.unary(|pair: [u8; 2]| pair.map(widen)),
            _ => return None,
        }
        Some(())
    }

    /// The operations that exist for one width only.
    fn of_one_width(&mut self, opcode: Opcode) -> Option<()> {
        use Opcode::*;
        match opcode {
            v_mad_mix_f32 => self.ternary(unfused::<f32>),
            v_fma_f32 | v_fmac_f32 | v_fmamk_f32 | v_fmaak_f32 | v_fma_mix_f32 => {
                self.ternary(float::quick_fma);
                // The mask has the lanes in which the quick way may have rounded wrongly.
                let [a, b, c] = self.sources;
                for lane in set_bits(self.mask()) {
                    self.result.low[lane] = f32::fused(a.get(lane), b.get(lane), c.get(lane)).to_bits();
                }
            }
            v_mad_mixlo_f16 | v_mad_mixhi_f16 => self.ternary(|a, b, c| f16::from_f32(unfused(a, b, c))),
            v_fma_mixlo_f16 | v_fma_mixhi_f16 => self.ternary(|a: f32, b, c| f16::from_f32(a.fused(b, c))),
            v_dot2_f32_f16 | v_dot2c_f32_f16 => self.ternary(|a: [f16; 2], b: [f16; 2], c: f32| {
                (a[0].widen() * b[0].widen() + a[1].widen() * b[1].widen() + c.widen()) as f32
            }),
            v_mul_legacy_f32 => self.binary(float::legacy_product),
            v_mad_legacy_f32 => self.ternary(|a, b, c: f32| float::legacy_product(a, b).flushed() + c),
            v_min_legacy_f32 => self.binary(|a: f32, b: f32| if a < b { a } else { b }),
            v_max_legacy_f32 => self.binary(|a: f32, b: f32| if a >= b { a } else { b }),
            v_trig_preop_f64 => self.binary(approximate::two_over_pi_segment),
            v_cubeid_f32 => self.ternary(|x, y, z| cube(x, y, z).face),
            v_cubesc_f32 => self.ternary(|x, y, z| cube(x, y, z).s),
            v_cubetc_f32 => self.ternary(|x, y, z| cube(x, y, z).t),
            v_cubema_f32 => self.ternary(|x, y, z| cube(x, y, z).twice_major_axis),
            _ => return None,
        }
        Some(())
    }
}
