//! Folds what only constants allow: loads from constant variables, and `f32` arithmetic.

use wavelift_isa::Opcode::{self, *};

use crate::access::{Access, Space, Stability};
use crate::builder::Builder;
use crate::entities::Value;
use crate::op::Op;

impl Builder<'_> {
    #[inline]
    pub(crate) fn fold_load(&mut self, access: Access, address: &[Value]) -> Option<Value> {
        let &[low, high] = address else { return None };
        if access.space != Space::Global || access.stability == Stability::Ordered || access.bytes > 4 {
            return None;
        }
        let (Op::Symbol(symbol, _), _) = self.function.source64([low, high])? else { return None };
        let start = usize::try_from(access.offset).ok()?;
        let bytes = self.constant_data.get(symbol as usize)?.get(start..start + usize::from(access.bytes))?;
        Some(self.constant(bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte))))
    }

    /// Folds only what is exact and has no denormal, so that the wave's float mode cannot matter.
    #[inline]
    pub(crate) fn fold_float(&mut self, opcode: Opcode, args: &[Value]) -> Option<Value> {
        let first = self.function.as_constant(*args.first()?)?;
        let float = |index: usize| {
            let number = f32::from_bits(self.function.as_constant(args[index])?);
            (number.is_normal() || number == 0.0).then_some(f64::from(number))
        };
        let exact = match opcode {
            v_cvt_f32_i32 => f64::from(first as i32),
            v_cvt_f32_u32 => f64::from(first),
            v_mul_f32 => float(0)? * float(1)?,
            v_add_f32 => exact_sum(float(0)?, float(1)?)?,
            v_sub_f32 => exact_sum(float(0)?, -float(1)?)?,
            v_fma_f32 => exact_sum(float(0)? * float(1)?, float(2)?)?,
            _ => return None,
        };
        let single = exact as f32;
        (f64::from(single) == exact && (single.is_normal() || single == 0.0)).then(|| self.constant(single.to_bits()))
    }
}

/// The sum, unless it is rounded or zero. The sign of a zero sum depends on the rounding mode.
fn exact_sum(a: f64, b: f64) -> Option<f64> {
    let sum = a + b;
    (sum != 0.0 && sum - a == b && sum - b == a).then_some(sum)
}
