//! Arithmetic on `half`, `float` and `double`, done in `f64` and then rounded.
//!
//! A double has more than twice the digits of the narrower formats, so rounding twice does no harm to sums, products,
//! quotients and square roots.

use half::f16;
use wavelift_ir::{BinaryOp, FloatPredicate, Intrinsic};

use super::Result;
use super::integers::Int;

/// A floating-point type, by its width.
#[derive(Clone, Copy)]
pub(super) struct Float(pub u32);

impl Float {
    pub fn value(self, bits: u128) -> f64 {
        match self.0 {
            16 => f16::from_bits(bits as u16).to_f64(),
            32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits as u64),
        }
    }

    pub fn round(self, value: f64) -> u128 {
        match self.0 {
            16 => {
                // The library's conversion goes through `f32`, so it is handed a value that is already rounded.
                let unit = libm::scalbn(1.0, (libm::frexp(value).1 - 11).max(-24));
                f16::from_f64((value / unit).round_ties_even() * unit).to_bits().into()
            }
            32 => (value as f32).to_bits().into(),
            _ => value.to_bits().into(),
        }
    }

    pub fn round_integer(self, value: i128) -> u128 {
        if self.0 == 32 { (value as f32).to_bits().into() } else { self.round(value as f64) }
    }

    pub fn sign_bit(self) -> u128 {
        1 << (self.0 - 1)
    }

    pub fn binary(self, op: BinaryOp, a: u128, b: u128) -> Result<u128> {
        let x = self.value(a);
        let y = self.value(b);
        Ok(self.round(match op {
            BinaryOp::FAdd => x + y,
            BinaryOp::FSub => x - y,
            BinaryOp::FMul => x * y,
            BinaryOp::FDiv => x / y,
            _ => return Err(format!("`{op}` is not interpreted")),
        }))
    }

    pub fn compare(self, predicate: FloatPredicate, a: u128, b: u128) -> bool {
        let outcome = match self.value(a).partial_cmp(&self.value(b)) {
            Some(std::cmp::Ordering::Equal) => 1,
            Some(std::cmp::Ordering::Greater) => 2,
            Some(std::cmp::Ordering::Less) => 4,
            None => 8,
        };
        predicate as u8 & outcome != 0
    }

    /// The value truncated and clamped to an integer of at most 64 bits, and whether it was in range.
    pub fn to_integer(self, bits: u128, to: Int, is_signed: bool) -> (u128, bool) {
        let value = self.value(bits);
        let whole = self.value(bits) as i128;
        let (least, most) =
            if is_signed { (!to.signed_max(), to.signed_max()) } else { (0, to.unsigned_max() as i128) };
        (to.wrap(whole.clamp(least, most) as u128), !value.is_nan() && (least..=most).contains(&whole))
    }

    /// The bit of `llvm.is.fpclass` that the value belongs to. Every NaN counts as quiet.
    fn class(self, bits: u128) -> u128 {
        let value = self.value(bits);
        let least_normal = match self.0 {
            16 => f16::MIN_POSITIVE.to_f64(),
            32 => f32::MIN_POSITIVE.into(),
            _ => f64::MIN_POSITIVE,
        };
        // 0 for a zero, 1 for a denormal, 2 for a normal number and 3 for an infinity.
        let rank = u32::from(value != 0.0) + u32::from(value.abs() >= least_normal) + u32::from(value.is_infinite());
        match (value.is_nan(), value.is_sign_negative()) {
            (true, _) => 2,
            (false, true) => 32 >> rank,
            (false, false) => 64 << rank,
        }
    }

    pub fn intrinsic(self, intrinsic: Intrinsic, result: Int, [a, b, c]: [u128; 3]) -> Result<u128> {
        use Intrinsic::*;
        let x = self.value(a);
        let y = self.value(b);
        let z = self.value(c);
        Ok(self.round(match intrinsic {
            Fabs => return Ok(a & !self.sign_bit()),
            CopySign => return Ok(a & !self.sign_bit() | b & self.sign_bit()),
            IsFpClass => return Ok((self.class(a) & b != 0).into()),
            FpToSiSat | FpToUiSat => return Ok(self.to_integer(a, result, intrinsic == FpToSiSat).0),
            Sqrt => x.sqrt(),
            Floor => x.floor(),
            Ceil => x.ceil(),
            Trunc => x.trunc(),
            Round => x.round(),
            Rint | NearbyInt | RoundEven => x.round_ties_even(),
            Canonicalize => x,
            Fma if self.0 == 32 => (x as f32).mul_add(y as f32, z as f32).into(),
            Fma => x.mul_add(y, z),
            FMulAdd if self.value(self.round(x * y)) == x * y && x.mul_add(y, -(x * y)) == 0.0 => x * y + z,
            Ldexp => libm::scalbn(x, b as i32),
            MinNum | ReduceFMin => x.min(y),
            MaxNum | ReduceFMax => x.max(y),
            Minimum | Maximum if x.is_nan() || y.is_nan() => f64::NAN,
            Minimum => std::cmp::min_by(x, y, f64::total_cmp),
            Maximum => std::cmp::max_by(x, y, f64::total_cmp),
            ReduceFAdd => x + y,
            ReduceFMul => x * y,
            _ => return Err(format!("`{}` is not interpreted", intrinsic.name())),
        }))
    }
}
