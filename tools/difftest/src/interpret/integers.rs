//! Arithmetic on integers of 1 to 128 bits, held zero-extended.

use wavelift_ir::{AtomicOp, BinaryOp, Flags, IntPredicate, Intrinsic};

use super::Result;

/// An integer type, by its width.
#[derive(Clone, Copy)]
pub(crate) struct Int(pub u32);

impl Int {
    pub fn wrap(self, value: u128) -> u128 {
        value & self.unsigned_max()
    }

    pub fn signed(self, value: u128) -> i128 {
        (value << (128 - self.0)) as i128 >> (128 - self.0)
    }

    pub fn unsigned_max(self) -> u128 {
        u128::MAX >> (128 - self.0)
    }

    pub fn signed_max(self) -> i128 {
        (self.unsigned_max() >> 1) as i128
    }

    /// Whether an addition, subtraction, multiplication or left shift leaves the signed or unsigned range.
    pub fn overflows(self, op: BinaryOp, is_signed: bool, a: u128, b: u128) -> bool {
        let x = self.signed(a);
        let y = self.signed(b);
        let (unsigned, signed) = match op {
            BinaryOp::Add => (a.checked_add(b), x.checked_add(y)),
            BinaryOp::Sub => (a.checked_sub(b), x.checked_sub(y)),
            BinaryOp::Mul => (a.checked_mul(b), x.checked_mul(y)),
            _ => (Some(a << b).filter(|v| v >> b == a), Some(x << b).filter(|v| v >> b == x)),
        };
        if is_signed {
            signed.is_none_or(|value| self.signed(value as u128) != value)
        } else {
            unsigned.is_none_or(|value| self.wrap(value) != value)
        }
    }

    pub fn binary(self, op: BinaryOp, flags: Flags, a: u128, b: u128) -> Result<u128> {
        use BinaryOp::*;
        let x = self.signed(a);
        let y = self.signed(b);
        let is_undefined = match op {
            UDiv | URem => b == 0,
            SDiv | SRem => b == 0 || (y == -1 && x == !self.signed_max()),
            Shl | LShr | AShr => b >= self.0.into(),
            _ => false,
        };
        if is_undefined
            || flags.contains(Flags::NUW) && self.overflows(op, false, a, b)
            || flags.contains(Flags::NSW) && self.overflows(op, true, a, b)
            || flags.contains(Flags::DISJOINT) && a & b != 0
        {
            return Err(format!("`{op}` of {a:#x} and {b:#x} is undefined or poison in i{}", self.0));
        }
        Ok(self.wrap(match op {
            Add => a.wrapping_add(b),
            Sub => a.wrapping_sub(b),
            Mul => a.wrapping_mul(b),
            UDiv => a / b,
            URem => a % b,
            SDiv => (x / y) as u128,
            SRem => (x % y) as u128,
            Shl => a << b,
            LShr => a >> b,
            AShr => (x >> b) as u128,
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            FAdd | FSub | FMul | FDiv | FRem => return Err(format!("`{op}` of integers")),
        }))
    }

    pub fn compare(self, predicate: IntPredicate, a: u128, b: u128) -> bool {
        use IntPredicate::*;
        let x = self.signed(a);
        let y = self.signed(b);
        match predicate {
            Eq => a == b,
            Ne => a != b,
            Ugt => a > b,
            Uge => a >= b,
            Ult => a < b,
            Ule => a <= b,
            Sgt => x > y,
            Sge => x >= y,
            Slt => x < y,
            Sle => x <= y,
        }
    }

    fn saturating(self, op: BinaryOp, is_signed: bool, a: u128, b: u128) -> Result<u128> {
        let wrapped = self.binary(op, Flags::empty(), a, b)?;
        Ok(match (self.overflows(op, is_signed, a, b), is_signed) {
            (false, _) => wrapped,
            (true, false) if op == BinaryOp::Sub => 0,
            (true, false) => self.unsigned_max(),
            (true, true) if self.signed(a) < 0 => !self.signed_max() as u128,
            (true, true) => self.signed_max() as u128,
        })
    }

    /// The result before it is cut to the result's width.
    pub fn intrinsic(self, intrinsic: Intrinsic, [a, b, c]: [u128; 3]) -> Result<u128> {
        use Intrinsic::*;
        let bits = self.0;
        let x = self.signed(a);
        let y = self.signed(b);
        let amount = (c % u128::from(bits)) as u32;
        Ok(match intrinsic {
            Abs | Ctlz | Cttz if b != 0 => return Err("a bit count or `abs` that may give poison".into()),
            Abs => x.unsigned_abs(),
            SMin | ReduceSMin => x.min(y) as u128,
            SMax | ReduceSMax => x.max(y) as u128,
            UMin | ReduceUMin => a.min(b),
            UMax | ReduceUMax => a.max(b),
            ReduceAdd => a.wrapping_add(b),
            ReduceMul => a.wrapping_mul(b),
            ReduceAnd => a & b,
            ReduceOr => a | b,
            ReduceXor => a ^ b,
            SCmp => x.cmp(&y) as i128 as u128,
            UCmp => a.cmp(&b) as i128 as u128,
            Ctpop => a.count_ones().into(),
            Ctlz => (a.leading_zeros() - (128 - bits)).into(),
            Cttz => a.trailing_zeros().min(bits).into(),
            Bswap => a.swap_bytes() >> (128 - bits),
            BitReverse => a.reverse_bits() >> (128 - bits),
            Fshl => a << amount | b.unbounded_shr(bits - amount),
            Fshr => b >> amount | a.unbounded_shl(bits - amount),
            SAddSat | UAddSat => self.saturating(BinaryOp::Add, intrinsic == SAddSat, a, b)?,
            SSubSat | USubSat => self.saturating(BinaryOp::Sub, intrinsic == SSubSat, a, b)?,
            SShlSat | UShlSat => self.saturating(BinaryOp::Shl, intrinsic == SShlSat, a, b)?,
            Ubfe | Sbfe if c == 0 => 0,
            Ubfe if b + c < 32 => Int(c as u32).wrap(a >> b),
            Sbfe if b + c < 32 => Int(c as u32).signed(a >> b) as u128,
            _ => return Err(format!("`{}` is not interpreted", intrinsic.name())),
        })
    }

    /// What an `atomicrmw` leaves in memory.
    pub fn atomic(self, op: AtomicOp, old: u128, value: u128) -> Result<u128> {
        use AtomicOp::*;
        Ok(self.wrap(match op {
            Xchg => value,
            Add => old.wrapping_add(value),
            Sub => old.wrapping_sub(value),
            And => old & value,
            Nand => !(old & value),
            Or => old | value,
            Xor => old ^ value,
            Max => self.signed(old).max(self.signed(value)) as u128,
            Min => self.signed(old).min(self.signed(value)) as u128,
            UMax => old.max(value),
            UMin => old.min(value),
            UIncWrap if old >= value => 0,
            UIncWrap => old + 1,
            UDecWrap if old == 0 || old > value => value,
            UDecWrap => old - 1,
            USubCond => old.checked_sub(value).unwrap_or(old),
            USubSat => old.saturating_sub(value),
            FAdd | FSub | FMax | FMin | FMaximum | FMinimum => {
                return Err(format!("`atomicrmw {op}` is not interpreted"));
            }
        }))
    }
}
