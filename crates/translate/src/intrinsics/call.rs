//! A call of an intrinsic: its operands, and the ways to refuse it.

use std::fmt::Display;

use smallvec::SmallVec;
use wavelift_ir::{self as ir, Align, Intrinsic, Operand, Slot, Type};
use wavelift_isa::Opcode;
use wavelift_lir::{Value, Words};

use crate::emitter::Emitter;
use crate::error::Error;
use crate::frame::Frame;

/// The verifier has matched the operands and the result with the intrinsic's signature.
pub struct Call<'f, 'a> {
    pub frame: &'f Frame<'a>,
    pub inst: ir::Inst,
    pub intrinsic: Intrinsic,
    pub operands: &'a [Operand],
    /// Of the first two operands.
    pub aligns: [Align; 2],
    pub result: Type,
}

impl Call<'_, '_> {
    pub fn type_of(&self, index: usize) -> Type {
        self.frame.type_of(self.operands[index])
    }

    pub fn get(&self, out: &mut Emitter, index: usize) -> Result<Words, Error> {
        self.frame.get(out, self.operands[index])
    }

    pub fn get_packed(&self, out: &mut Emitter, index: usize) -> Result<Words, Error> {
        self.frame.get_packed(out, self.operands[index])
    }

    /// The packed dwords of these operands, one after another.
    pub fn get_dwords(&self, out: &mut Emitter, operands: &[Operand]) -> Result<Words, Error> {
        let mut words = Words::new();
        for &operand in operands {
            words.extend(self.frame.get_packed(out, operand)?);
        }
        Ok(words)
    }

    /// An operand that the verifier has found to be a constant of at most 32 bits.
    pub fn immediate(&self, index: usize) -> u32 {
        self.frame.module.as_int(self.operands[index]).unwrap_or(0) as u32
    }

    /// The operands that are values, and the flags among them, each in their order.
    pub fn values_and_flags(&self) -> (Vec<Operand>, Vec<bool>) {
        let mut values = Vec::new();
        let mut flags = Vec::new();
        for (index, slot) in self.intrinsic.signature().params.iter().enumerate() {
            match slot {
                Slot::Immediate(_) => flags.push(self.immediate(index) != 0),
                _ => values.push(self.operands[index]),
            }
        }
        (values, flags)
    }

    /// Computes each element of the result with `scalar`, from the same element of the operands. A scalar operand
    /// counts for every element. Where the result is a struct of two, `scalar` gives the words of both.
    pub fn elementwise(
        &self,
        out: &mut Emitter,
        mut scalar: impl FnMut(&mut Emitter, &[&[Value]]) -> Result<Words, Error>,
    ) -> Result<Words, Error> {
        let count = out.layout.element_count(self.type_of(0));
        let mut args = SmallVec::<[Words; 4]>::new();
        for &operand in self.operands {
            args.push(self.frame.get_broadcast(out, operand, count)?);
        }
        let args: SmallVec<[&[Value]; 4]> = args.iter().map(Words::as_slice).collect();
        let words = out.each_element(count, &args, |out, args| scalar(out, args))?;
        if !out.types.is_aggregate(self.result) {
            return Ok(words);
        }
        // The words are a vector of pairs, and the result is a pair of vectors.
        let first_size = out.layout.member_words(self.result, &[0]).len() / count;
        let pairs = words.chunks(words.len() / count);
        let firsts = pairs.clone().map(|pair| &pair[..first_size]);
        let seconds = pairs.map(|pair| &pair[first_size..]);
        Ok(firsts.chain(seconds).flatten().copied().collect())
    }

    /// `detail` follows the intrinsic's name in the message.
    pub fn refuse(&self, out: &Emitter, detail: impl Display) -> Error {
        out.unsupported(format_args!("the intrinsic {} {detail}", self.intrinsic.name()))
    }

    /// For an intrinsic that has a row in the table, but no arm in the file of its family.
    pub fn refuse_unknown(&self, out: &Emitter) -> Error {
        out.unsupported(format_args!("the intrinsic {}", self.intrinsic.name()))
    }

    pub fn refuse_type(&self, out: &Emitter, ty: Type) -> Error {
        self.refuse(out, format_args!("for {}", out.types.display(ty)))
    }

    pub fn refuse_lacking(&self, out: &Emitter, what: impl Display) -> Error {
        self.refuse(out, format_args!("on {}, which lacks {what}", out.builder.processor.name))
    }

    /// Gives the instruction back if the processor has it.
    pub fn require(&self, out: &Emitter, opcode: Opcode) -> Result<Opcode, Error> {
        if out.builder.processor.supports(opcode) { Ok(opcode) } else { Err(self.refuse_lacking(out, opcode.name())) }
    }
}
