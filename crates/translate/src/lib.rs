//! Translates one entry function to the low IR, inlining its calls and splitting its values into dwords.
//!
//! Assumes a verified module. A value becomes the [`Words`] of its scalars in order; an `i1` is one boolean. Undefined
//! and poison values become zero. Whatever cannot be compiled is refused here. It too becomes zero, so that
//! translation can go on and find the rest.

mod access;
mod arithmetic;
mod atomic;
mod buffer;
mod call;
mod constant;
mod control;
mod data;
mod entry;
mod error;
mod expand;
mod float_environment;
mod float_intrinsic;
mod fuse;
mod index;
mod instruction_intrinsic;
mod integer_intrinsic;
mod intrinsic;
mod machine_state;
mod masked;
mod plan;
mod pointer;
mod reduction;
mod shape;
mod transfer;
mod vector_intrinsic;
mod wave;

use std::ops::Range;
use std::rc::Rc;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use wavelift_abi::{Convention, Interface, Target};
use wavelift_ir::{self as ir, Module, Operand, Position, Type};

pub use self::fuse::FpContract;
pub use self::index::Steps;
use self::intrinsic::Call;
use self::plan::Plan;
pub use crate::data::{DataIndices, collect_data};
pub use crate::error::{Error, ErrorKind, Refusals};
use crate::expand::{Accuracy, Float, Floats, Memory, Words};
use wavelift_lir::{self as lir, Builder, Object, Value};

/// What an entry function is compiled within.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub module: &'a Module,
    pub target: &'a Target,
    pub data: &'a DataIndices,
    pub interface: &'a Interface,
    pub fp_contract: FpContract,
}

impl Context<'_> {
    /// False for a shader that returns values, which runs on into whatever follows it.
    pub fn ends_program(&self) -> bool {
        !matches!(&self.interface.convention, Convention::Shader(signature) if !signature.ends_program)
    }
}

/// The most low instructions that one entry function may have, with everything inlined.
const MOST_INSTS: usize = 1 << 22;

/// What gave rise to an object. The calls of a function share its stack objects, as no two are ever active together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Variable(ir::Global),
    Alloca(ir::Func, ir::Inst),
    ByValue(ir::Func, usize),
}

/// One call being inlined, or the entry function itself.
struct Frame<'a> {
    id: ir::Func,
    function: &'a ir::Function,
    plan: Rc<Plan<'a>>,
    /// Where in `Translator::words` each value is.
    values: Vec<Range<u32>>,
}

struct Translator<'a> {
    context: Context<'a>,
    module: &'a Module,
    builder: Builder<'a>,
    frame: Frame<'a>,
    callers: Vec<ir::Func>,
    words: Vec<Value>,
    objects: FxHashMap<Origin, Object>,
    inlined_sizes: FxHashMap<ir::Func, usize>,
    plans: FxHashMap<ir::Func, Rc<Plan<'a>>>,
    refusals: Refusals,
    position: Position,
    /// Counts input instructions, so that code that folds to nothing is bounded too.
    work: usize,
}

pub fn translate(context: Context, id: ir::Func) -> Result<lir::Function, Error> {
    let frame = Frame::new(context.module, id, Rc::new(Plan::new(context.module, &context.module.functions[id])));
    let expected_insts = frame.function.inst_count() * 3 / 2 + 2 * frame.function.params.len();
    let mut output = lir::Function::with_capacity(expected_insts);
    let mut translator = Translator {
        context,
        module: context.module,
        builder: Builder::new(&mut output, context.target.processor),
        position: frame.function.position,
        frame,
        callers: Vec::new(),
        words: Vec::with_capacity(expected_insts),
        objects: FxHashMap::default(),
        inlined_sizes: FxHashMap::default(),
        plans: FxHashMap::default(),
        refusals: Refusals::default(),
        work: 0,
    };
    translator.move_to(translator.position);
    translator.entry_function().or_else(|error| translator.refusals.note(error))?;
    translator.refusals.check()?;
    Ok(output)
}

impl<'a> Frame<'a> {
    fn new(module: &'a Module, id: ir::Func, plan: Rc<Plan<'a>>) -> Self {
        let function = &module.functions[id];
        Self { id, function, plan, values: vec![0..0; function.value_count()] }
    }
}

impl<'a> Translator<'a> {
    fn unsupported(&self, what: impl std::fmt::Display) -> Error {
        Error::unsupported(self.position, what)
    }

    #[inline]
    fn move_to(&mut self, position: Position) {
        (self.position, self.builder.function.line) = (position, position.line);
    }

    fn type_of(&self, operand: Operand) -> Type {
        self.module.type_of(self.frame.function, operand)
    }

    #[inline]
    fn get(&mut self, operand: Operand) -> Result<Words, Error> {
        match operand {
            Operand::Value(value) => Ok(self.words_of(value)),
            Operand::Const(constant) => {
                self.constant(constant).or_else(|error| self.recover(error, self.module.constants.ty(constant)))
            }
        }
    }

    /// Notes a refusal, and gives a stand-in for the value of this type that could not be made.
    #[cold]
    fn recover(&mut self, error: Error, ty: Type) -> Result<Words, Error> {
        self.refusals.note(error).map(|()| self.zero(ty))
    }

    #[inline]
    fn words_of(&self, value: ir::Value) -> Words {
        let range = &self.frame.values[value.index()];
        match self.words[range.start as usize..range.end as usize] {
            [word] => Words::from_buf_and_len([word; _], 1),
            [low, high] => Words::from_buf_and_len([low, high, low, high], 2),
            ref words => Words::from_slice(words),
        }
    }

    #[inline]
    fn set(&mut self, value: ir::Value, words: &[Value]) {
        let start = self.words.len() as u32;
        self.words.extend_from_slice(words);
        self.frame.values[value.index()] = start..self.words.len() as u32;
    }

    fn floats(&mut self, format: Float) -> Floats<'_, 'a> {
        Floats { builder: &mut self.builder, format, mode: self.context.interface.float_mode }
    }

    fn memory(&mut self) -> Memory<'_, 'a> {
        Memory { builder: &mut self.builder, target: self.context.target }
    }

    /// Accounts for some work, and refuses a function that has grown too large.
    fn spend(&mut self, work: usize) -> Result<(), Error> {
        self.work += work;
        if self.work.max(self.builder.function.insts.len()).max(self.words.len() / 4) <= MOST_INSTS {
            return Ok(());
        }
        let name = &self.context.interface.name;
        Err(Error::limit(self.position, format!("function '{name}' exceeds {MOST_INSTS} instructions after inlining")))
    }

    fn instruction(&mut self, inst: ir::Inst) -> Result<(), Error> {
        let function = self.frame.function;
        let instruction = &function[inst];
        self.move_to(instruction.position);
        self.spend(1)?;
        let ty = function.result_type(inst);
        if let (Some(result), Type::I32) = (instruction.result, ty)
            && let Some(word) = self.plain_dword(&instruction.op)
        {
            self.set(result, &[word]);
            return Ok(());
        }
        let words = self.operation(inst, ty).or_else(|error| self.recover(error, ty))?;
        if let Some(result) = instruction.result {
            self.set(result, &words);
        }
        Ok(())
    }

    /// `ty` is the result's.
    #[inline]
    fn operation(&mut self, inst: ir::Inst, ty: Type) -> Result<Words, Error> {
        let function = self.frame.function;
        let instruction = &function[inst];
        Ok(match instruction.op {
            ir::Op::Binary { .. } | ir::Op::Intrinsic { .. } if let Some(words) = self.fused(instruction, ty)? => words,
            ir::Op::Binary { op, lhs, rhs } => {
                let (a, b, accuracy) = (
                    self.get(lhs)?,
                    self.get(rhs)?,
                    if op == ir::BinaryOp::FDiv { self.accuracy(inst) } else { Accuracy::default() },
                );
                self.binary(op, ty, [&a, &b], accuracy)?
            }
            ir::Op::FNeg(value) => self.negate(value)?,
            ir::Op::ICmp { predicate, lhs, rhs } => self.compare_integers(predicate, lhs, rhs)?,
            ir::Op::FCmp { predicate, lhs, rhs } => self.compare_floats(predicate, lhs, rhs)?,
            ir::Op::Cast { op, value } => self.cast(op, value, ty)?,
            ir::Op::Select { condition, if_true, if_false } => self.select(condition, if_true, if_false)?,
            ir::Op::Freeze(value) => self.get(value)?,
            ir::Op::GetElementPtr { element, base, indices } => {
                self.element_pointer(ty, element, base, &function[indices])?
            }
            ir::Op::Load { .. } | ir::Op::Store { .. } | ir::Op::AtomicRmw { .. } | ir::Op::CmpXchg { .. } => {
                self.access(inst, ty)?
            }
            ir::Op::Alloca { element, count, align } => self.alloca(inst, element, count, align)?,
            ir::Op::Fence(sync) => {
                self.memory().fence(sync);
                Words::new()
            }
            ir::Op::ExtractElement { vector, index } => self.extract_element(vector, index)?,
            ir::Op::InsertElement { vector, element, index } => self.insert_element(vector, element, index)?,
            ir::Op::ShuffleVector { first, second, mask } => self.shuffle(first, second, &function[mask])?,
            ir::Op::ExtractValue { aggregate, indices } => {
                let range = self.member_words(self.type_of(aggregate), &function[indices]);
                Words::from_slice(&self.get(aggregate)?[range])
            }
            ir::Op::InsertValue { aggregate, value, indices } => {
                let (range, mut words) = (self.member_words(ty, &function[indices]), self.get(aggregate)?);
                words[range].copy_from_slice(&self.get(value)?);
                words
            }
            ir::Op::Call { callee, args } => self.call(callee, &function[args])?,
            ir::Op::Intrinsic { intrinsic, args, aligns } => {
                self.intrinsic(Call { inst, intrinsic, operands: &function[args], aligns, result: ty })?
            }
            ir::Op::Unsupported(ref what) => return Err(self.unsupported(what)),
        })
    }
}
