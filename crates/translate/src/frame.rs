//! The words that stand for the values of one function: the entry function, or one call that is being inlined.

use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::EntityRef;
use wavelift_abi::Region;
use wavelift_ir::{self as ir, Flags, Module, Operand, Type};
use wavelift_lir::{Sign, Value, Words};

use crate::constant::constant_words;
use crate::emitter::Emitter;
use crate::error::Error;
use crate::expand::float::Accuracy;
use crate::operations::vector::broadcast;
use crate::plan::Plan;

/// What a pointer is based on.
#[derive(Clone, Copy)]
pub struct Provenance {
    /// The memory that it stays within.
    pub region: Region,
    /// Whether the kernel can only read that memory.
    pub is_read_only: bool,
}

impl Provenance {
    pub fn writable(region: Region) -> Self {
        Self { region, is_read_only: false }
    }
}

pub struct Frame<'a> {
    pub module: &'a Module,
    pub id: ir::Func,
    pub function: &'a ir::Function,
    pub plan: Rc<Plan<'a>>,
    /// False for an inlined call.
    pub is_entry: bool,
    /// For each parameter, what it is based on if it is a pointer.
    pub provenances: Vec<Provenance>,
    /// Where in `stack` each value's words are.
    values: Vec<Range<u32>>,
    /// The words of the callers' values, and then of this function's. A caller lends it to its callee.
    stack: Vec<Value>,
}

impl<'a> Frame<'a> {
    pub fn of_entry(module: &'a Module, id: ir::Func, plan: Rc<Plan<'a>>, expected_words: usize) -> Self {
        let function = plan.function;
        Self {
            module,
            id,
            function,
            plan,
            is_entry: true,
            provenances: Vec::new(),
            values: vec![0..0; function.value_count()],
            stack: Vec::with_capacity(expected_words),
        }
    }

    /// Does `work` in the frame of a call.
    pub fn with_callee<T>(&mut self, id: ir::Func, plan: Rc<Plan<'a>>, work: impl FnOnce(&mut Self) -> T) -> T {
        let function = plan.function;
        let height = self.stack.len();
        let mut callee = Self {
            module: self.module,
            id,
            function,
            plan,
            is_entry: false,
            provenances: Vec::new(),
            values: vec![0..0; function.value_count()],
            stack: std::mem::take(&mut self.stack),
        };
        let outcome = work(&mut callee);
        self.stack = callee.stack;
        self.stack.truncate(height);
        outcome
    }

    /// How many words this frame and those of its callers hold.
    pub fn words_held(&self) -> usize {
        self.stack.len()
    }

    #[inline]
    pub fn set(&mut self, value: ir::Value, words: &[Value]) {
        let start = self.stack.len() as u32;
        self.stack.extend_from_slice(words);
        self.values[value.index()] = start..self.stack.len() as u32;
    }

    pub fn set_params(&mut self, block: ir::Block, args: &[Words]) {
        for (&param, words) in self.function.block_params(block).iter().zip(args) {
            self.set(param, words);
        }
    }

    #[inline]
    pub fn words_of(&self, value: ir::Value) -> Words {
        let range = &self.values[value.index()];
        // The commonest lengths are copied without a call of `memcpy`.
        match self.stack[range.start as usize..range.end as usize] {
            [word] => Words::from_buf_and_len([word; _], 1),
            [low, high] => Words::from_buf_and_len([low, high, low, high], 2),
            ref words => Words::from_slice(words),
        }
    }

    #[inline]
    pub fn first_word_of(&self, value: ir::Value) -> Value {
        self.stack[self.values[value.index()].start as usize]
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        self.module.type_of(self.function, operand)
    }

    #[inline]
    pub fn get(&self, out: &mut Emitter, operand: Operand) -> Result<Words, Error> {
        match operand {
            Operand::Value(value) => Ok(self.words_of(value)),
            Operand::Const(constant) => constant_words(out, constant),
        }
    }

    /// An operand with `count` elements: a scalar is repeated.
    pub fn get_broadcast(&self, out: &mut Emitter, operand: Operand, count: usize) -> Result<Words, Error> {
        let words = self.get(out, operand)?;
        Ok(broadcast(out, words, self.type_of(operand), count))
    }

    /// A scalar or vector operand as the dwords that it has in memory.
    pub fn get_packed(&self, out: &mut Emitter, operand: Operand) -> Result<Words, Error> {
        let words = self.get(out, operand)?;
        Ok(out.pack(&words, self.type_of(operand)))
    }

    /// An unsigned integer operand, extended or truncated to `width` bits.
    pub fn get_unsigned(&self, out: &mut Emitter, operand: Operand, width: u32) -> Result<Words, Error> {
        let words = self.get(out, operand)?;
        Ok(out.resize(Sign::Unsigned, &words, out.layout.width(self.type_of(operand)), width))
    }

    /// Whether anything uses an instruction's result.
    pub fn is_used(&self, inst: ir::Inst) -> bool {
        self.function[inst].result.is_some_and(|result| self.plan.use_count(result) > 0)
    }

    /// The error that an instruction's flags and `!fpmath` allow.
    #[inline]
    pub fn accuracy(&self, inst: ir::Inst) -> Accuracy {
        Accuracy {
            ulps: self.function.max_ulps(inst).unwrap_or(0.0),
            is_approximate: self.function[inst].flags.contains(Flags::AFN),
        }
    }
}
