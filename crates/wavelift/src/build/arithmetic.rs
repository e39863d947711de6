//! Operations on values.

use wavelift_ir::{Flags, Op};

use super::{BinaryOp, BuildErrorKind, Builder, CastOp, FastMath, FloatPredicate, IntPredicate, Result, Type, Value};

/// # Arithmetic
///
/// On vectors, these work lane by lane. Square roots, minima, bit counts and the like are [intrinsics](Self::intrinsic).
impl Builder<'_> {
    /// Applies to the floating-point operations that are appended from now on.
    pub fn set_fast_math(&mut self, fast_math: FastMath) {
        self.fast_math = fast_math;
    }

    /// `lhs op rhs`, which all have one type.
    pub fn binary(&mut self, op: BinaryOp, lhs: impl Into<Value>, rhs: impl Into<Value>) -> Result {
        let (lhs, rhs) = (self.operand(lhs)?, self.operand(rhs)?);
        self.plain(Op::Binary { op: op.lower(), lhs, rhs })
    }

    /// A float with its sign flipped.
    pub fn fneg(&mut self, value: impl Into<Value>) -> Result {
        let value = self.operand(value)?;
        self.plain(Op::FNeg(value))
    }

    /// Compares two integers or pointers of one type, and gives a [`Type::BOOL`].
    pub fn icmp(&mut self, predicate: IntPredicate, lhs: impl Into<Value>, rhs: impl Into<Value>) -> Result {
        let (lhs, rhs) = (self.operand(lhs)?, self.operand(rhs)?);
        self.plain(Op::ICmp { predicate: predicate.lower(), lhs, rhs })
    }

    /// Compares two floats of one type, and gives a [`Type::BOOL`].
    pub fn fcmp(&mut self, predicate: FloatPredicate, lhs: impl Into<Value>, rhs: impl Into<Value>) -> Result {
        let (lhs, rhs) = (self.operand(lhs)?, self.operand(rhs)?);
        self.plain(Op::FCmp { predicate: predicate.lower(), lhs, rhs })
    }

    /// Converts `value` to the type `to`.
    pub fn cast(&mut self, op: CastOp, value: impl Into<Value>, to: Type) -> Result {
        let (value, to) = (self.operand(value)?, self.lower(to)?);
        self.value(Op::Cast { op: op.lower(), value }, Some(to), Flags::empty())
    }

    /// One of two values, without a branch. A scalar condition can choose between whole vectors.
    pub fn select(
        &mut self,
        condition: impl Into<Value>,
        if_true: impl Into<Value>,
        if_false: impl Into<Value>,
    ) -> Result {
        let (condition, if_true, if_false) =
            (self.operand(condition)?, self.operand(if_true)?, self.operand(if_false)?);
        self.plain(Op::Select { condition, if_true, if_false })
    }
}

/// # Vectors
impl Builder<'_> {
    /// A vector of these scalars, which all have one type.
    pub fn vector(&mut self, lanes: &[Value]) -> Result {
        let element = lanes.first().map_or(Type::I32, |first| first.ty().element());
        if let Some(odd) = lanes.iter().find(|lane| lane.ty() != element) {
            return Err(BuildErrorKind::Type.error(format!("a lane has type {}, but must be {element}", odd.ty())));
        }
        let zero = Value::constant(element.vector(length(lanes)), 0);
        [&[zero], lanes].concat().into_iter().try_for_each(|value| self.operand(value).map(drop))?;
        lanes.iter().zip(0u32..).try_fold(zero, |vector, (&lane, index)| self.insert_lane(vector, index, lane))
    }

    /// The lane at `index`, which need not be constant but must be in range.
    pub fn extract_lane(&mut self, vector: Value, index: impl Into<Value>) -> Result {
        let (vector, index) = (self.operand(vector)?, self.operand(index)?);
        self.plain(Op::ExtractElement { vector, index })
    }

    /// A copy of `vector` with `value` at `index`, which need not be constant but must be in range.
    pub fn insert_lane(&mut self, vector: Value, index: impl Into<Value>, value: impl Into<Value>) -> Result {
        let (vector, index, element) = (self.operand(vector)?, self.operand(index)?, self.operand(value)?);
        self.plain(Op::InsertElement { vector, element, index })
    }

    /// A vector of chosen lanes from two vectors of one type. The lanes of `second` are numbered after those of `first`.
    pub fn shuffle(&mut self, first: Value, second: Value, lanes: &[u32]) -> Result {
        let ty = self.lower(first.ty().vector(length(lanes)))?;
        let (first, second, mask) = (self.operand(first)?, self.operand(second)?, self.ir().indices(lanes));
        self.value(Op::ShuffleVector { first, second, mask }, Some(ty), Flags::empty())
    }
}

fn length<T>(lanes: &[T]) -> u32 {
    lanes.len().try_into().unwrap_or(u32::MAX)
}
