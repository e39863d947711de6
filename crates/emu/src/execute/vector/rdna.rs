//! The vector ALU's operations that only RDNA has, apart from those that exist for floats of several widths.

use half::f16;
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Element, Processor};

use super::alu::Alu;
use super::cdna4::widen_bfloat;
use super::integer::dot;
use crate::float::Float;
use crate::float::small::{Round, SmallFloat};

/// The `N` equal parts of a dword, from the lowest up.
fn parts<const N: usize>(bits: u32, is_signed: bool) -> [i32; N] {
    let width = 32 / N;
    std::array::from_fn(|index| {
        let at_top = bits << (32 - width * (index + 1));
        if is_signed { at_top.cast_signed() >> (32 - width) } else { (at_top >> (32 - width)).cast_signed() }
    })
}

impl Alu<'_> {
    pub(super) fn rdna(&mut self, opcode: Opcode, processor: &Processor) -> Option<()> {
        let format = |element| SmallFloat::of(element, processor);
        match opcode {
            v_mov_b16 => self.unary(|a: u16| a),
            v_not_b16 => self.unary(|a: u16| !a),
            v_and_b16 => self.binary(|a: u16, b: u16| a & b),
            v_or_b16 => self.binary(|a: u16, b: u16| a | b),
            v_xor_b16 => self.binary(|a: u16, b: u16| a ^ b),
            v_cndmask_b16 => self.ternary(|a: u16, b: u16, mask: u16| a & !mask | b & mask),
            v_cvt_i32_i16 => self.unary(|a: i16| i32::from(a)),
            v_cvt_u32_u16 => self.unary(|a: u16| u32::from(a)),
            v_xor3_b32 => self.ternary(|a: u32, b: u32, c: u32| a ^ b ^ c),
            v_minmax_u32 => self.ternary(|a: u32, b, c| a.min(b).max(c)),
            v_minmax_i32 => self.ternary(|a: i32, b, c| a.min(b).max(c)),
            v_maxmin_u32 => self.ternary(|a: u32, b, c| a.max(b).min(c)),
            v_maxmin_i32 => self.ternary(|a: i32, b, c| a.max(b).min(c)),
            v_dot4_i32_iu8 => self.dot_of_stated_signs::<4>(),
            v_dot8_i32_iu4 => self.dot_of_stated_signs::<8>(),
            v_cvt_pk_i16_f32 => self.binary(|a: f32, b: f32| [a as i16, b as i16]),
            v_cvt_pk_u16_f32 => self.binary(|a: f32, b: f32| [a as u16, b as u16]),
            v_fma_legacy_f32 | v_fmac_legacy_f32 => {
                self.ternary(|a: f32, b: f32, c| if a == 0.0 || b == 0.0 { c } else { a.fused(b, c) });
            }
            v_dot2_f16_f16 => self.ternary(|a: [f16; 2], b: [f16; 2], c: f16| {
                f16::nearest(a[0].widen() * b[0].widen() + a[1].widen() * b[1].widen() + c.widen())
            }),
            v_dot2_bf16_bf16 => self.dot_of_bfloats(format(Element::Bf16)?),
            v_dot4_f32_fp8_fp8 => self.dot_of_float8(format(Element::Fp8)?, format(Element::Fp8)?),
            v_dot4_f32_fp8_bf8 => self.dot_of_float8(format(Element::Fp8)?, format(Element::Bf8)?),
            v_dot4_f32_bf8_fp8 => self.dot_of_float8(format(Element::Bf8)?, format(Element::Fp8)?),
            v_dot4_f32_bf8_bf8 => self.dot_of_float8(format(Element::Bf8)?, format(Element::Bf8)?),
            s_cvt_hi_f32_f16 => {
                let flushes = self.mode.denormals_16_64().flush_inputs;
                self.unary(|[_, high]: [f16; 2]| if flushes { high.flushed() } else { high }.to_f32());
            }
            _ => return None,
        }
        Some(())
    }

    fn dot_of_stated_signs<const N: usize>(&mut self) {
        let [is_a_signed, is_b_signed] = [1, 2].map(|bit| self.signed_factors & bit != 0);
        self.exact(|a, b, c: i32| dot(parts::<N>(a, is_a_signed), parts::<N>(b, is_b_signed)) + i64::from(c));
    }

    /// It flushes every denormal, whatever the mode.
    fn dot_of_bfloats(&mut self, format: SmallFloat) {
        let value = |bits: u16| widen_bfloat(bits).flushed().widen();
        self.ternary(|a: [u16; 2], b: [u16; 2], c: u16| {
            let sum = value(a[0]) * value(b[0]) + value(a[1]) * value(b[1]) + value(c);
            format.flush(format.encode(sum, Round::NearestEven, false)) as u16
        });
    }

    fn dot_of_float8(&mut self, of_a: SmallFloat, of_b: SmallFloat) {
        self.ternary(|a: [u8; 4], b: [u8; 4], c: f32| {
            let products = a.into_iter().zip(b).map(|(a, b)| of_a.decode(a.into()) * of_b.decode(b.into()));
            products.fold(c.widen(), |sum, product| sum + product) as f32
        });
    }
}
