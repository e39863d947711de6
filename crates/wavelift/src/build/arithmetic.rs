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
        let lhs = self.operand(lhs)?;
        let rhs = self.operand(rhs)?;
        self.inferred_value(Op::Binary { op: op.lower(), lhs, rhs })
    }

    /// A float with its sign flipped.
    pub fn fneg(&mut self, value: impl Into<Value>) -> Result {
        let value = self.operand(value)?;
        self.inferred_value(Op::FNeg(value))
    }

    /// Compares two integers or pointers of one type, and gives a [`Type::BOOL`].
    pub fn icmp(&mut self, predicate: IntPredicate, lhs: impl Into<Value>, rhs: impl Into<Value>) -> Result {
        let lhs = self.operand(lhs)?;
        let rhs = self.operand(rhs)?;
        self.inferred_value(Op::ICmp { predicate: predicate.lower(), lhs, rhs })
    }

    /// Compares two floats of one type, and gives a [`Type::BOOL`].
    pub fn fcmp(&mut self, predicate: FloatPredicate, lhs: impl Into<Value>, rhs: impl Into<Value>) -> Result {
        let lhs = self.operand(lhs)?;
        let rhs = self.operand(rhs)?;
        self.inferred_value(Op::FCmp { predicate: predicate.lower(), lhs, rhs })
    }

    /// Converts `value` to the type `to`.
    pub fn cast(&mut self, op: CastOp, value: impl Into<Value>, to: Type) -> Result {
        let value = self.operand(value)?;
        let to = self.lower(to)?;
        self.value(Op::Cast { op: op.lower(), value }, Some(to), Flags::empty())
    }

    /// One of two values, without a branch. A scalar condition can choose between whole vectors.
    pub fn select(
        &mut self,
        condition: impl Into<Value>,
        if_true: impl Into<Value>,
        if_false: impl Into<Value>,
    ) -> Result {
        let condition = self.operand(condition)?;
        let if_true = self.operand(if_true)?;
        let if_false = self.operand(if_false)?;
        self.inferred_value(Op::Select { condition, if_true, if_false })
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
        // Every operand is checked first, so that an error appends nothing.
        self.operand(zero)?;
        for &lane in lanes {
            self.operand(lane)?;
        }
        lanes.iter().zip(0u32..).try_fold(zero, |vector, (&lane, index)| self.insert_lane(vector, index, lane))
    }

    /// The lane at `index`, which need not be constant but must be in range.
    pub fn extract_lane(&mut self, vector: Value, index: impl Into<Value>) -> Result {
        let vector = self.operand(vector)?;
        let index = self.operand(index)?;
        self.inferred_value(Op::ExtractElement { vector, index })
    }

    /// A copy of `vector` with `value` at `index`, which need not be constant but must be in range.
    pub fn insert_lane(&mut self, vector: Value, index: impl Into<Value>, value: impl Into<Value>) -> Result {
        let vector = self.operand(vector)?;
        let index = self.operand(index)?;
        let element = self.operand(value)?;
        self.inferred_value(Op::InsertElement { vector, element, index })
    }

    /// A vector of chosen lanes from two vectors of one type. The lanes of `second` are numbered after those of `first`.
    pub fn shuffle(&mut self, first: Value, second: Value, lanes: &[u32]) -> Result {
        let ty = self.lower(first.ty().vector(length(lanes)))?;
        let first = self.operand(first)?;
        let second = self.operand(second)?;
        let mask = self.ir().indices(lanes);
        self.value(Op::ShuffleVector { first, second, mask }, Some(ty), Flags::empty())
    }
}

fn length<T>(lanes: &[T]) -> u32 {
    lanes.len().try_into().unwrap_or(u32::MAX)
}
