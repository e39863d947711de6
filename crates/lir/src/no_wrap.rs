//! Keeps the promise that an operation on dwords does not overflow, while the operation is folded.
//!
//! It may be broken where the result is never used, so only an access that is made, or a branch, can rely on it.

use crate::builder::Builder;
use crate::data::Def;
use crate::entities::{Inst, Value};
use crate::op::{NoWrap, Op};

impl Builder<'_> {
    /// Appends and folds an operation as [`Builder::op`] does, and keeps what the folds leave true of the promise.
    #[inline]
    pub fn exact_op(&mut self, op: Op, [a, b]: [Value; 2], no_wrap: NoWrap) -> Value {
        let first_new = self.function.insts.next_key();
        let result = self.op(op, &[a, b]);
        self.keep_promise(op, &[a, b], no_wrap, result, first_new);
        result
    }

    /// Marks the instruction that gives an operation's result, if it is `first_new` or was made after that.
    #[inline]
    pub(crate) fn keep_promise(&mut self, op: Op, args: &[Value], no_wrap: NoWrap, result: Value, first_new: Inst) {
        if no_wrap != NoWrap::NONE
            && let Def::Result(inst) = self.function.values[result].def
            && inst >= first_new
            && let (&[a, b], &[x, y]) = (args, self.function.args(inst))
        {
            let has_swapped = op.is_commutative() && self.function.as_constant(a).is_some();
            let old_args = if has_swapped { [b, a] } else { [a, b] };
            let kept = self.kept_by_fold(op, old_args, self.function.insts[inst].op, [x, y]);
            self.function.insts[inst].no_wrap = no_wrap.common(kept);
        }
    }

    /// For which signs the new operation is exact if the old one was.
    fn kept_by_fold(&self, old_op: Op, [a, b]: [Value; 2], new_op: Op, [x, y]: [Value; 2]) -> NoWrap {
        let function = &*self.function;
        match (old_op, new_op, function.as_constant(b)) {
            _ if (old_op, a, b) == (new_op, x, y) => NoWrap { unsigned: true, signed: true },
            (Op::Mul, Op::Shl, Some(factor)) if a == x => NoWrap { unsigned: true, signed: factor as i32 > 0 },
            (Op::Sub, Op::Add, Some(bits)) if a == x => NoWrap { unsigned: false, signed: bits as i32 != i32::MIN },
            (Op::Add, Op::Add, Some(second))
                if let Some((inner, first)) = function.with_constant(Op::Add, a)
                    && inner == x =>
            {
                let unsigned = first.checked_add(second).is_some();
                let signed = (first as i32).checked_add(second as i32).is_some();
                function.no_wrap(a).common(NoWrap { unsigned, signed })
            }
            _ => NoWrap::NONE,
        }
    }
}
