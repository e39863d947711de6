//! Reductions over the elements of a vector, and over the active lanes of a wave.

use wavelift_ir::Intrinsic::{self, *};
use wavelift_ir::{BinaryOp, Type};

use super::Translator;
use super::intrinsic::Call;
use crate::Error;
use crate::expand::{FloatOp, Words};
use wavelift_lir::{Edge, Op, Relation, Sign, Terminator, Value, Wave};

impl Translator<'_> {
    /// One step of a reduction over scalars of type `ty`.
    fn combine(&mut self, intrinsic: Intrinsic, ty: Type, total: &[Value], next: &[Value]) -> Result<Words, Error> {
        let width = self.width(ty);
        let format = self.format(ty);
        Ok(match intrinsic {
            ReduceSMin | WaveSMin => self.integer_intrinsic(SMin, &[total, next], ty, ty)?,
            ReduceSMax | WaveSMax => self.integer_intrinsic(SMax, &[total, next], ty, ty)?,
            ReduceUMin | WaveUMin => self.integer_intrinsic(UMin, &[total, next], ty, ty)?,
            ReduceUMax | WaveUMax => self.integer_intrinsic(UMax, &[total, next], ty, ty)?,
            ReduceAdd | PartialReduceAdd | WaveAdd => self.integer_binary(BinaryOp::Add, total, next, width),
            WaveSub => self.integer_binary(BinaryOp::Sub, total, next, width),
            ReduceMul => self.integer_binary(BinaryOp::Mul, total, next, width),
            ReduceAnd | WaveAnd => self.integer_binary(BinaryOp::And, total, next, width),
            ReduceOr | WaveOr => self.integer_binary(BinaryOp::Or, total, next, width),
            ReduceXor | WaveXor => self.integer_binary(BinaryOp::Xor, total, next, width),
            ReduceFAdd | PartialReduceFAdd | WaveFAdd => self.floats(format).add(total, next),
            WaveFSub => self.floats(format).sub(total, next),
            ReduceFMul => self.floats(format).mul(total, next),
            ReduceFMin | WaveFMin => self.floats(format).apply(FloatOp::Min, &[total, next]),
            ReduceFMax | WaveFMax => self.floats(format).apply(FloatOp::Max, &[total, next]),
            ReduceFMinimum => self.floats(format).extremum_or_nan(FloatOp::Min, total, next),
            ReduceFMaximum => self.floats(format).extremum_or_nan(FloatOp::Max, total, next),
            _ => return Err(self.refuse_intrinsic(intrinsic, "")),
        })
    }

    /// Combines the elements from first to last, after any start value. A partial reduction has several totals, which
    /// take the elements in turn.
    pub(super) fn reduce_vector(&mut self, call: Call) -> Result<Words, Error> {
        let element = self.module.types.scalar(call.result);
        let size = self.word_count(element);
        let mut words = Words::new();
        for &operand in call.operands {
            words.extend(self.get(operand)?);
        }
        let (totals, rest) = words.split_at_mut(self.word_count(call.result));
        for round in rest.chunks(totals.len()) {
            for (total, next) in totals.chunks_mut(size).zip(round.chunks(size)) {
                total.copy_from_slice(&self.combine(call.intrinsic, element, total, next)?);
            }
        }
        Ok(Words::from_slice(totals))
    }

    /// A loop of the whole wave, which reads the active lanes from the lowest up.
    pub(super) fn reduce_wave(&mut self, call: Call) -> Result<Words, Error> {
        let ty = call.result;
        let value = self.get_packed(call.operands[0])?;
        let active = self.builder.op64(Op::Wave(Wave::Ballot), &[Value::TRUE]);
        let start = self.identity(call.intrinsic, ty);
        let state = [&active[..], &start].concat();
        let header = self.builder.block_like(&state);
        let exit = self.builder.function.new_block();
        self.builder.jump(header, &state);

        let state = self.builder.enter(header);
        let (unread, total) = state.split_at(active.len());
        let lane = self.builder.trailing_zeros(unread, self.context.interface.wave_size.lanes(), false);
        let next: Words = value.iter().map(|&word| self.builder.op(Op::ReadLane, &[word, lane])).collect();
        let next = self.unpack(&next, ty);
        let total = self.combine(call.intrinsic, ty, total, &next)?;

        // Taking one away clears the lowest set bit, and sets only bits below it.
        let one = self.builder.constant_words(1, unread.len());
        let less = self.builder.sub_words(unread, &one);
        let unread = self.builder.bitwise(Op::And, unread, &less);
        let none = self.builder.constant_words(0, unread.len());
        let goes_on = self.builder.compare_words(Relation::Unequal, &unread, &none);
        let back = Edge { to: header, args: [&unread[..], &total].concat() };
        self.builder.terminate(Terminator::Branch(goes_on, [back, Edge::plain(exit)]));
        self.builder.block = exit;
        Ok(total)
    }

    /// The total of a wave reduction before any lane is read.
    fn identity(&mut self, intrinsic: Intrinsic, ty: Type) -> Words {
        let width = self.width(ty);
        let format = self.format(ty);
        let integer = match intrinsic {
            WaveFAdd => return self.floats(format).constant(-0.0),
            WaveFMin | WaveFMax => return self.floats(format).constant(f64::NAN),
            WaveUMin | WaveAnd => self.builder.highest(Sign::Unsigned, width),
            WaveSMin => self.builder.highest(Sign::Signed, width),
            WaveSMax => {
                let highest = self.builder.highest(Sign::Signed, width);
                self.builder.not_words(&highest)
            }
            _ => return self.zero(ty),
        };
        self.of_integers(integer, width)
    }
}
