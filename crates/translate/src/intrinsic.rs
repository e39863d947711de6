//! Sends each intrinsic to the file for its family, and has what the families share.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{self as ir, Align, Family, Intrinsic, Operand, Type};
use wavelift_isa::Opcode;

use super::Translator;
use crate::Error;
use crate::expand::Words;
use wavelift_lir::{Op, Sign, Space, Value};

/// A call of an intrinsic, which the verifier has matched with its signature.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub inst: ir::Inst,
    pub intrinsic: Intrinsic,
    pub operands: &'a [Operand],
    /// Of the first two operands.
    pub aligns: [Align; 2],
    pub result: Type,
}

impl Translator<'_> {
    pub(super) fn intrinsic(&mut self, call: Call) -> Result<Words, Error> {
        match call.intrinsic.family() {
            Family::Float | Family::Integer => self.elementwise(call),
            Family::Instruction => self.single_instruction(call),
            Family::Float8 => self.float8_conversion(call),
            Family::Reduction => self.reduce_vector(call),
            Family::Vector => self.vector_intrinsic(call),
            Family::Transfer => self.transfer(call),
            Family::Masked => self.masked_access(call),
            Family::Buffer => self.buffer_intrinsic(call),
            Family::Hint => self.hint(call),
            Family::Launch => self.launch_query(call),
            Family::Control => self.machine_state(call),
            Family::FloatEnvironment => self.float_environment(call),
            Family::Wave => self.wave_intrinsic(call),
            Family::WaveReduction => self.reduce_wave(call),
        }
    }

    pub(super) fn refuse_intrinsic(&self, intrinsic: Intrinsic, detail: &str) -> Error {
        self.unsupported(format_args!("the intrinsic {}{detail}", intrinsic.name()))
    }

    pub(super) fn refuse_overload(&self, intrinsic: Intrinsic, ty: Type) -> Error {
        self.refuse_intrinsic(intrinsic, &format!(" for {}", self.module.types.display(ty)))
    }

    /// The instruction that an intrinsic stands for, if the processor has it.
    pub(super) fn require(&self, intrinsic: Intrinsic, opcode: Opcode) -> Result<Opcode, Error> {
        if self.builder.processor.supports(opcode) {
            Ok(opcode)
        } else {
            Err(self.refuse_lacking(intrinsic, opcode.name()))
        }
    }

    pub(super) fn refuse_lacking(&self, intrinsic: Intrinsic, what: &str) -> Error {
        self.refuse_intrinsic(intrinsic, &format!(" on {}, which lacks {what}", self.builder.processor.name))
    }

    /// The dwords of these operands, one after another.
    pub(super) fn get_dwords(&mut self, operands: &[Operand]) -> Result<Words, Error> {
        operands.iter().try_fold(Words::new(), |mut words, &operand| {
            words.extend(self.get_packed(operand)?);
            Ok(words)
        })
    }

    /// An operand that the verifier has found to be a constant of at most 32 bits.
    pub(super) fn immediate(&self, operand: Operand) -> u32 {
        self.module.as_int(operand).unwrap_or(0) as u32
    }

    fn hint(&mut self, call: Call) -> Result<Words, Error> {
        use Intrinsic::*;
        Ok(match call.intrinsic {
            LifetimeStart | LifetimeEnd | Assume => Words::new(),
            IsConstant => smallvec![Value::boolean(matches!(call.operands[0], Operand::Const(_)))],
            ObjectSize if self.immediate(call.operands[1]) == 1 => self.zero(call.result),
            ObjectSize => {
                let width = self.width(call.result);
                let unknown = self.builder.highest(Sign::Unsigned, width);
                self.of_integers(unknown, width)
            }
            _ => self.get(call.operands[0])?,
        })
    }

    fn launch_query(&mut self, call: Call) -> Result<Words, Error> {
        use Intrinsic::*;
        let source = self.context.interface.source(self.context.target, call.intrinsic);
        if let Some(source) = source.map_err(|error| Error::of_abi(self.position, error))? {
            return Ok(self.launch_value(source));
        }
        Ok(smallvec![match call.intrinsic {
            WavefrontSize => self.builder.constant(self.context.interface.wave_size.lanes()),
            GroupStaticSize => self.builder.op(Op::StaticLdsSize, &[]),
            IsShared | IsPrivate => {
                let aperture = self.aperture(if call.intrinsic == IsShared { Space::Lds } else { Space::Private })?;
                let pointer = self.get(call.operands[0])?;
                self.builder.equal(pointer[1], aperture)
            }
            _ => return Err(self.refuse_intrinsic(call.intrinsic, "")),
        }])
    }

    /// An intrinsic that computes each element of its result from the same element of its operands.
    fn elementwise(&mut self, call: Call) -> Result<Words, Error> {
        let Call { intrinsic, operands, result, .. } = call;
        let first = self.type_of(operands[0]);
        let last = self.type_of(operands[operands.len() - 1]);
        let lanes = self.lane_count(first);
        let accuracy = self.accuracy(call.inst);
        let args: SmallVec<[Words; 4]> =
            operands.iter().map(|&operand| self.get_lanes(operand, lanes)).collect::<Result<_, _>>()?;
        let args: SmallVec<[&[Value]; 4]> = args.iter().map(Words::as_slice).collect();
        let format = self.format(first);
        let opcode = self.float_instruction(call)?;
        let words = self.each_lane(lanes, &args, |this, args| match intrinsic {
            _ if let Some(opcode) = opcode => Ok(smallvec![this.builder.machine(opcode, &args.concat())]),
            Intrinsic::Modf => Ok(this.floats(format).split_at_point(args[0])),
            Intrinsic::FpTruncRound => {
                let rounding = ir::Rounding::ALL[this.immediate(operands[1]) as usize];
                let narrow = this.format(result);
                Ok(this.floats(format).narrow(args[0], narrow, rounding))
            }
            _ if intrinsic.family() == Family::Float => {
                this.float_intrinsic(intrinsic, args, [first, last, result], accuracy)
            }
            _ => this.integer_intrinsic(intrinsic, args, first, result),
        })?;
        // A pair of vectors came out as a pair for each lane.
        let Some(member) = self.module.types.member(result, 0).filter(|_| self.module.types.is_aggregate(result))
        else {
            return Ok(words);
        };
        let pairs = || words.chunks(words.len() / lanes);
        let split = self.word_count(member) / lanes;
        let firsts = pairs().map(|pair| &pair[..split]);
        let seconds = pairs().map(|pair| &pair[split..]);
        Ok(firsts.chain(seconds).flatten().copied().collect())
    }
}
