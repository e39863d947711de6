//! The value that an `atomicrmw` leaves in memory, for where no instruction of the hardware computes it.

use smallvec::smallvec;
use wavelift_abi::FloatMode;
use wavelift_ir::AtomicOp;
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Builder, Op, Overflowing, Relation, Value, Words};

use crate::expand::float::{FloatBuilder, FloatFormat, FloatOp};

/// An operation on `count` elements of `width` bits each. The format and the mode matter only for floats.
#[derive(Clone, Copy)]
pub struct Arithmetic {
    pub op: AtomicOp,
    pub width: u32,
    pub count: u32,
    pub format: FloatFormat,
    pub mode: FloatMode,
}

impl Arithmetic {
    /// The arguments and the result are packed as in memory.
    pub fn new_value(self, builder: &mut Builder, old: &[Value], data: &[Value]) -> Words {
        let width = self.width;
        let zero: Words = smallvec![Value::ZERO; old.len()];
        match self.op {
            AtomicOp::Xchg => Words::from_slice(data),
            AtomicOp::Add => builder.add_words(old, data),
            AtomicOp::Sub => builder.sub_words(old, data),
            AtomicOp::And => builder.bitwise(Op::And, old, data),
            AtomicOp::Or => builder.bitwise(Op::Or, old, data),
            AtomicOp::Xor => builder.bitwise(Op::Xor, old, data),
            AtomicOp::Max => builder.extremum(Op::Max(Signed), old, data, width),
            AtomicOp::Min => builder.extremum(Op::Min(Signed), old, data, width),
            AtomicOp::UMax => builder.extremum(Op::Max(Unsigned), old, data, width),
            AtomicOp::UMin => builder.extremum(Op::Min(Unsigned), old, data, width),
            AtomicOp::USubSat => builder.saturating(Overflowing::Sub, Unsigned, old, data, width),
            AtomicOp::Nand => {
                let both = builder.bitwise(Op::And, old, data);
                builder.not_words(&both)
            }
            AtomicOp::UIncWrap => {
                let one = builder.constant_words(1, old.len());
                let wraps = builder.compare_integers(Relation::AtLeast(Unsigned), old, data, width);
                let more = builder.add_words(old, &one);
                builder.select_words(wraps, &zero, &more)
            }
            // Zero less one is the highest value, so the minimum covers both reasons to wrap.
            AtomicOp::UDecWrap => {
                let one = builder.constant_words(1, old.len());
                let less = builder.sub_words(old, &one);
                builder.extremum(Op::Min(Unsigned), &less, data, width)
            }
            AtomicOp::USubCond => {
                let (less, borrows) = builder.overflowing(Overflowing::Sub, Unsigned, old, data, width);
                builder.select_words(borrows, old, &less)
            }
            AtomicOp::FAdd => self.each_float(builder, old, data, |floats, a, b| floats.add(a, b)),
            AtomicOp::FSub => self.each_float(builder, old, data, |floats, a, b| floats.sub(a, b)),
            AtomicOp::FMax => self.each_float(builder, old, data, |floats, a, b| floats.apply(FloatOp::Max, &[a, b])),
            AtomicOp::FMin => self.each_float(builder, old, data, |floats, a, b| floats.apply(FloatOp::Min, &[a, b])),
            AtomicOp::FMaximum => {
                self.each_float(builder, old, data, |floats, a, b| floats.extremum_or_nan(FloatOp::Max, a, b))
            }
            AtomicOp::FMinimum => {
                self.each_float(builder, old, data, |floats, a, b| floats.extremum_or_nan(FloatOp::Min, a, b))
            }
        }
    }

    fn each_float(
        self,
        builder: &mut Builder,
        old: &[Value],
        data: &[Value],
        update: impl Fn(&mut FloatBuilder, &[Value], &[Value]) -> Words,
    ) -> Words {
        let Self { width, count, format, mode, .. } = self;
        let old = builder.unpack(old, width, count);
        let data = builder.unpack(data, width, count);
        let mut floats = FloatBuilder { builder, format, mode };
        let pairs = old.chunks(format.dwords()).zip(data.chunks(format.dwords()));
        let new: Words = pairs.flat_map(|(old, data)| update(&mut floats, old, data)).collect();
        builder.pack(&new, width)
    }
}
