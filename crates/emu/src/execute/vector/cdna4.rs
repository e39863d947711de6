//! The vector ALU's operations that gfx950 adds, apart from the conversions that their rows describe.

use half::{bf16, f16};
use wavelift_isa::Opcode::{self, *};

use super::alu::Alu;
use crate::execute::convert::next_random;
use crate::float::rounding::{Direction, Rounding};
use crate::float::{self, Float, Nans};

/// The union of the minterms that the table lists.
fn bit_op3(table: u8, a: u32, b: u32, c: u32) -> u32 {
    let literal = |value: u32, is_plain: u8| if is_plain & 1 != 0 { value } else { !value };
    let minterms = (0..8).filter(|minterm| table >> minterm & 1 != 0);
    minterms
        .fold(0, |result, minterm| result | literal(a, minterm >> 2) & literal(b, minterm >> 1) & literal(c, minterm))
}

/// The first NaN if there is one, and otherwise what `choose` makes of the three.
fn unless_nan<F: Float>(values: [F; 3], choose: fn(F, F, Nans) -> F) -> F {
    let [a, b, c] = values;
    let nan = values.into_iter().find(|value| value.unordered());
    nan.map_or_else(|| choose(choose(a, b, Nans::Win), c, Nans::Win), F::quieted)
}

pub(super) fn widen_bfloat(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

impl Alu<'_> {
    pub(super) fn cdna4(&mut self, opcode: Opcode) -> Option<()> {
        let table = self.truth_table;
        let to_nearest = Rounding { direction: Direction::Nearest, clamps_overflow: self.mode.clamps_overflow() };
        match opcode {
            v_prng_b32 => self.unary(next_random),
            v_bitop3_b32 => self.ternary(|a, b, c| bit_op3(table, a, b, c)),
            v_bitop3_b16 => self.ternary(|a, b, c| bit_op3(table, a, b, c) as u16),
            v_ashr_pk_i8_i32 => {
                self.ternary(|a: i32, b: i32, by: u32| [a, b].map(|part| part.wrapping_shr(by).clamp(-128, 127) as i8));
            }
            v_ashr_pk_u8_i32 => {
                self.ternary(|a: i32, b: i32, by: u32| [a, b].map(|part| part.wrapping_shr(by).clamp(0, 255) as u8));
            }
            v_cvt_f32_bf16 => self.unary(widen_bfloat),
            v_cvt_pk_f16_f32 => self.binary(|a: f32, b: f32| [a, b].map(|part| to_nearest.convert::<f16>(part))),
            v_cvt_pk_bf16_f32 => self.binary(|a: f32, b: f32| [a, b].map(|part| bf16::from_f32(part).to_bits())),
            v_dot2_f32_bf16 | v_dot2c_f32_bf16 => self.ternary(|a: [u16; 2], b: [u16; 2], c: f32| {
                let product = |half: usize| widen_bfloat(a[half]).widen() * widen_bfloat(b[half]).widen();
                (product(0) + product(1) + c.widen()) as f32
            }),
            v_minimum3_f32 => self.ternary(|a: f32, b, c| unless_nan([a, b, c], float::min)),
            v_maximum3_f32 => self.ternary(|a: f32, b, c| unless_nan([a, b, c], float::max)),
            v_pk_minimum3_f16 => self.ternary_on_halves(|a, b, c| unless_nan([a, b, c], float::min)),
            v_pk_maximum3_f16 => self.ternary_on_halves(|a, b, c| unless_nan([a, b, c], float::max)),
            _ => return None,
        }
        Some(())
    }
}
