//! The vector ALU's operations where MODE asks for something other than rounding to nearest with overflow to infinity.
//!
//! Every instruction that rounds is either carried out here or refused by [`check`]. The approximations, such as
//! `v_rcp_f32`, are within their accuracy in every direction.

use half::f16;
use wavelift_isa::{Cost, Inst, Omod, Opcode, Type};

use super::alu::{Alu, Value};
use crate::fault::Cause;
use crate::float::Float;
use crate::float::rounding::{Direction, Rounding};
use crate::wave::Mode;

/// How results of a type are rounded.
fn rounding_of(mode: Mode, ty: Type) -> Rounding {
    Rounding {
        direction: if matches!(ty, Type::F16 | Type::F16x2 | Type::F64) {
            mode.rounding_16_64()
        } else {
            mode.rounding_32()
        },
        clamps_overflow: matches!(ty, Type::F16 | Type::F16x2) && mode.clamps_overflow(),
    }
}

/// Refuses an instruction that depends on the mode in a way that AMD's manuals do not define.
pub(super) fn check(inst: &Inst, mode: Mode) -> Result<(), Cause> {
    use Opcode::*;
    let row = inst.row();
    let rounding = rounding_of(mode, row.operands()[0].ty);
    let is_unmodelled = inst.mods.omod != Omod::None
        || matches!(inst.opcode, v_div_fmas_f32 | v_div_fmas_f64 | v_div_scale_f32 | v_div_scale_f64)
        || matches!(inst.opcode, v_div_fixup_f16 | v_div_fixup_legacy_f16 | v_div_fixup_f32 | v_div_fixup_f64)
        || matches!(inst.opcode, v_cvt_pknorm_i16_f32 | v_cvt_pknorm_u16_f32 | v_cvt_pk_u8_f32)
        || matches!(inst.opcode, v_dot2_f32_f16 | v_dot2c_f32_f16 | v_dot2_f32_bf16 | v_dot2c_f32_bf16 | v_cubema_f32);
    let always_rounds_to_nearest = inst.opcode == v_dot2_f16_f16;
    if rounding.clamps_overflow && (is_unmodelled || always_rounds_to_nearest || row.cost == Cost::Transcendental) {
        return Err(Cause::UnsupportedRounding("clamp f16 overflows"));
    }
    match rounding.direction {
        Direction::Up if is_unmodelled => Err(Cause::UnsupportedRounding("round up")),
        Direction::Down if is_unmodelled => Err(Cause::UnsupportedRounding("round down")),
        Direction::TowardZero if is_unmodelled => Err(Cause::UnsupportedRounding("round toward zero")),
        _ => Ok(()),
    }
}

/// A product that is rounded and flushed, and then a sum.
fn unfused<F: Float>(rounding: Rounding, a: F, b: F, c: F) -> F {
    rounding.add(rounding.multiply(a, b).flushed(), c)
}

fn fused<F: Float>(rounding: Rounding, a: F, b: F, c: F) -> F {
    rounding.fma(a.widen(), b.widen(), c.widen())
}

/// `a - floor(a)`, kept below 1.
fn fract<F: Float>(rounding: Rounding, a: F) -> F {
    let fraction: F = rounding.fma(a.widen().floor(), -1.0, a.widen());
    if fraction.widen() == 1.0 { F::with_bits(fraction.bits() - 1) } else { fraction }
}

impl Alu<'_> {
    /// Runs an operation that rounds, or gives `None` for any other.
    #[cold]
    pub(super) fn directed(&mut self, opcode: Opcode) -> Option<()> {
        use Opcode::*;
        let ty = opcode.row().operands().first()?.ty;
        let rounding = rounding_of(self.mode, ty);
        let single = rounding_of(self.mode, Type::F32);
        let double = rounding_of(self.mode, Type::F64);
        let legacy_product = move |a: f32, b: f32| if a == 0.0 || b == 0.0 { 0.0 } else { rounding.multiply(a, b) };
        match opcode {
            v_cvt_f16_f32 => self.unary(|a: f32| rounding.convert::<f16>(a)),
            v_cvt_f16_i16 => self.unary(|a: i16| rounding.convert::<f16>(a)),
            v_cvt_f16_u16 => self.unary(|a: u16| rounding.convert::<f16>(a)),
            v_cvt_f32_i32 => self.unary(|a: i32| rounding.convert::<f32>(a)),
            v_cvt_f32_u32 => self.unary(|a: u32| rounding.convert::<f32>(a)),
            // See "Rounding" in docs/errata.md.
            v_cvt_f32_f64 => self.unary(|a: f64| double.convert::<f32>(a)),
            v_mul_legacy_f32 => self.binary(legacy_product),
            v_mad_legacy_f32 => self.ternary(|a, b, c| rounding.add(legacy_product(a, b).flushed(), c)),
            v_fma_legacy_f32 | v_fmac_legacy_f32 => {
                self.ternary(|a: f32, b: f32, c| if a == 0.0 || b == 0.0 { c } else { fused(rounding, a, b, c) });
            }
            v_mad_mixlo_f16 | v_mad_mixhi_f16 => {
                self.ternary(|a: f32, b, c| rounding.convert::<f16>(unfused(single, a, b, c)))
            }
            v_fma_mixlo_f16 | v_fma_mixhi_f16 => {
                self.ternary(|a: f32, b, c| rounding.convert::<f16>(fused(single, a, b, c)))
            }
            _ if ty == Type::F16 => return self.directed_of_any_width::<f16>(opcode, rounding),
            _ if ty == Type::F64 => return self.directed_of_any_width::<f64>(opcode, rounding),
            _ => return self.directed_of_any_width::<f32>(opcode, rounding),
        }
        Some(())
    }

    fn directed_of_any_width<F: Float + Value>(&mut self, opcode: Opcode, rounding: Rounding) -> Option<()> {
        use Opcode::*;
        match opcode {
            v_add_f16 | v_add_f32 | v_add_f64 => self.binary(|a: F, b| rounding.add(a, b)),
            v_sub_f16 | v_sub_f32 => self.binary(|a: F, b| rounding.subtract(a, b)),
            v_subrev_f16 | v_subrev_f32 => self.binary(|a: F, b| rounding.subtract(b, a)),
            v_mul_f16 | v_mul_f32 | v_mul_f64 => self.binary(|a: F, b| rounding.multiply(a, b)),
            v_fma_f16 | v_fma_legacy_f16 | v_fma_f32 | v_fmac_f32 | v_fmamk_f32 | v_fmaak_f32 | v_fma_mix_f32
            | v_fmac_f16 | v_fmamk_f16 | v_fmaak_f16 | v_fma_f64 | v_fmac_f64 => {
                self.ternary(|a: F, b, c| fused(rounding, a, b, c))
            }
            v_mad_f16 | v_mad_legacy_f16 | v_mac_f16 | v_madmk_f16 | v_madak_f16 | v_mad_f32 | v_mac_f32
            | v_madmk_f32 | v_madak_f32 | v_mad_mix_f32 => self.ternary(|a: F, b, c| unfused(rounding, a, b, c)),
            v_fract_f16 | v_fract_f32 | v_fract_f64 => self.unary(|a: F| fract(rounding, a)),
            v_ldexp_f32 | v_ldexp_f64 => self.binary(|a: F, exponent| rounding.scale::<F>(a.widen(), exponent)),
            v_ldexp_f16 => self.binary(|a: F, exponent: i16| rounding.scale::<F>(a.widen(), exponent.into())),
            _ => return None,
        }
        Some(())
    }
}
