//! The function that is being built, and what every layer needs to add to it.
//!
//! An [`Emitter`] knows the input's types, but not its values: it works on words.

use std::cell::OnceCell;
use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use wavelift_asm::InlineAssembler;
use wavelift_ir::{self as ir, Position, Type, Types};
use wavelift_lir::{self as lir, Block, Builder, Inst, Object, ObjectData, Op, Sign, Value, Words};

use crate::call_graph::changes_float_mode;
use crate::context::{Context, OptLevel};
use crate::error::{Error, Refusals};
use crate::expand::float::{FloatBuilder, FloatFormat};
use crate::expand::memory::MemoryBuilder;
use crate::functions::reaches;
use crate::layout::Layout;

/// The most low instructions that one entry function may have, with everything inlined.
pub const MAX_INSTS: usize = 1 << 22;
/// The most that one operation on a vector may become. They come with so many live values that more would take minutes.
const MAX_INSTS_OF_VECTOR: usize = 1 << 18;

/// What gave rise to an object. The calls of a function share its stack objects, as no two are ever active together.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Origin {
    Variable(ir::Global),
    Alloca(ir::Func, ir::Inst),
    ByValue {
        callee: ir::Func,
        param: usize,
    },
    /// The variable with the first free address of the stack.
    StackTop,
}

pub struct Emitter<'a> {
    pub context: Context<'a>,
    pub types: &'a Types,
    pub layout: Layout<'a>,
    pub builder: Builder<'a>,
    pub refusals: Refusals,
    /// The instructions that stand in for what was refused.
    pub markers: FxHashSet<Inst>,
    /// The function that all else is inlined into.
    pub entry: ir::Func,
    /// Whether it keeps track of the top of its stack, as it may have an `alloca` of run-time size.
    pub has_stack_top: bool,
    /// Whether it has turned out to have one.
    pub has_dynamic_stack: bool,
    /// Made for the first statement of inline assembly.
    pub assembler: Option<InlineAssembler<'a>>,
    /// Worked out when it is first asked for, which is rare.
    changes_rounding: OnceCell<bool>,
    freezes: OnceCell<bool>,
    /// Where in the input translation is.
    position: Position,
    objects: FxHashMap<Origin, Object>,
    /// Counts input instructions and elements, so that code that folds to nothing is bounded too.
    work: usize,
}

impl<'a> Emitter<'a> {
    pub fn new(context: Context<'a>, entry: ir::Func, output: &'a mut lir::Function) -> Self {
        let position = context.module.functions[entry].position;
        output.line = position.line;
        Self {
            context,
            types: &context.module.types,
            layout: Layout::new(&context.module.types),
            builder: Builder::new(output, context.target.processor, context.constant_data),
            refusals: Refusals::default(),
            markers: FxHashSet::default(),
            entry,
            has_stack_top: false,
            has_dynamic_stack: false,
            assembler: None,
            changes_rounding: OnceCell::new(),
            freezes: OnceCell::new(),
            position,
            objects: FxHashMap::default(),
            work: 0,
        }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// Ties what is built or refused from now on to this place in the input.
    #[inline]
    pub fn move_to(&mut self, position: Position) {
        self.position = position;
        self.builder.function.line = position.line;
    }

    /// `what` is a noun phrase.
    pub fn unsupported(&self, what: impl Display) -> Error {
        Error::unsupported(self.position, what)
    }

    /// Notes a refusal, which counts if this block can be reached.
    #[cold]
    pub fn refuse_in(&mut self, block: Block, error: Error) -> Result<(), Error> {
        let marker = self.builder.function.new_inst(Op::Fence, &[]);
        self.builder.function.blocks[block].insts.push(marker);
        self.markers.insert(marker);
        self.refusals.note(error)
    }

    /// Notes a refusal of what began in this block, and gives zero for the value of this type that could not be made.
    #[cold]
    pub fn recover(&mut self, block: Block, error: Error, ty: Type) -> Result<Words, Error> {
        self.refuse_in(block, error)?;
        Ok(self.layout.zero(ty))
    }

    /// Accounts for some work, and refuses a function that has grown too large.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), Error> {
        self.work += work;
        if self.work.max(self.builder.function.insts.len()) <= MAX_INSTS { Ok(()) } else { Err(self.too_large()) }
    }

    #[cold]
    pub fn too_large(&self) -> Error {
        let name = &self.context.interface.name;
        Error::limit(self.position, format!("function '{name}' exceeds {MAX_INSTS} instructions after inlining"))
    }

    pub fn wave_size(&self) -> u32 {
        self.context.interface.wave_size.lanes()
    }

    /// Whether the rounding mode can be another than to nearest, anywhere in the entry function.
    pub fn may_change_rounding(&self) -> bool {
        let Context { module, calls, interface, .. } = self.context;
        let writes_mode = |_: &ir::Function, instruction: &ir::Instruction| match instruction.op {
            ir::Op::Intrinsic { intrinsic, .. } => changes_float_mode(intrinsic),
            ir::Op::IndirectCall { .. } => calls.changes_float_mode,
            _ => false,
        };
        let may_inherit = interface.is_callable() && calls.changes_float_mode;
        may_inherit || *self.changes_rounding.get_or_init(|| reaches(module, self.entry, writes_mode))
    }

    /// Whether to rely on `nsw`, `nuw` and `!range`. Breaking one gives poison, which the low IR cannot mark. That does
    /// no harm, unless `freeze` makes an integer of it that the program may use like any other.
    #[inline]
    pub fn trusts_promises(&self) -> bool {
        let module = self.context.module;
        let freezes_integer = |function: &ir::Function, instruction: &ir::Instruction| match instruction.op {
            ir::Op::Freeze(operand) => {
                let ty = self.types.scalar(module.type_of(function, operand));
                ty != Type::I1 && !self.types.is_float(ty)
            }
            _ => false,
        };
        self.context.level > OptLevel::O0 && !*self.freezes.get_or_init(|| reaches(module, self.entry, freezes_integer))
    }

    pub fn floats(&mut self, format: FloatFormat) -> FloatBuilder<'_, 'a> {
        FloatBuilder { builder: &mut self.builder, format, mode: self.context.interface.float_mode }
    }

    pub fn memory(&mut self) -> MemoryBuilder<'_, 'a> {
        MemoryBuilder { builder: &mut self.builder, target: self.context.target }
    }

    /// The object with this origin, if it has been made.
    pub fn object(&self, origin: Origin) -> Option<Object> {
        self.objects.get(&origin).copied()
    }

    /// The address of the object with this origin, which is made on its first use. The inlined copies of an `alloca`
    /// share one, though their arguments can give each another size.
    pub fn object_address(&mut self, origin: Origin, data: ObjectData) -> Value {
        let objects = &mut self.builder.function.objects;
        let object = *self.objects.entry(origin).or_insert_with(|| objects.push(data));
        objects[object].size = objects[object].size.max(data.size);
        self.builder.op(Op::Object(object), &[])
    }

    /// Makes the origin stand for no object, until [`Self::object_address`] gives it a new one.
    pub fn forget_object(&mut self, origin: Origin) {
        self.objects.remove(&origin);
    }

    /// Applies `scalar` to each element of operands that all have `count` of them, and joins the results.
    #[inline]
    pub fn each_element(
        &mut self,
        count: usize,
        operands: &[&[Value]],
        mut scalar: impl FnMut(&mut Self, &[&[Value]]) -> Result<Words, Error>,
    ) -> Result<Words, Error> {
        if count == 1 {
            return scalar(self, operands);
        }
        let mut words = Words::new();
        let most_insts = self.builder.function.insts.len() + MAX_INSTS_OF_VECTOR;
        for index in 0..count {
            self.spend(1)?;
            if self.builder.function.insts.len() > most_insts {
                let message = format!("this operation on a vector exceeds {MAX_INSTS_OF_VECTOR} instructions");
                return Err(Error::limit(self.position, message));
            }
            let mut elements = SmallVec::<[&[Value]; 4]>::new();
            for operand in operands {
                let size = operand.len() / count;
                elements.push(&operand[index * size..][..size]);
            }
            words.extend(scalar(self, &elements)?);
        }
        Ok(words)
    }

    /// Turns each boolean among the words into 0 or 1.
    #[inline]
    pub fn booleans_to_integers(&mut self, words: &[Value]) -> Words {
        let builder = &mut self.builder;
        let integer =
            |&word: &Value| if builder.function.facts(word).is_boolean { builder.select(word, 1, 0) } else { word };
        words.iter().map(integer).collect()
    }

    /// Turns integers of `width` bits into booleans if that is 1, and leaves wider ones as they are.
    #[inline]
    pub fn booleans_from_integers(&mut self, mut words: Words, width: u32) -> Words {
        if width == 1 {
            for word in &mut words {
                let bit = self.builder.and(*word, 1);
                *word = self.builder.unequal(bit, 0);
            }
        }
        words
    }

    /// Each lane's own bit of a mask.
    pub fn boolean_of_mask(&mut self, mask: &[Value]) -> Words {
        let lane = self.builder.op(Op::LaneId, &[]);
        let shifted = self.builder.shift_down(Sign::Unsigned, mask, lane);
        self.booleans_from_integers(Words::from_slice(&shifted[..1]), 1)
    }

    /// Extends or truncates an integer, either width of which may be 1.
    pub fn resize(&mut self, sign: Sign, words: &[Value], from: u32, to: u32) -> Words {
        let count = to.div_ceil(32) as usize;
        let resized = if from == 1 {
            let word = self.builder.select(words[0], if sign == Sign::Signed { u32::MAX } else { 1 }, 0);
            self.builder.resize(sign, &[word], 32, count)
        } else if to <= from {
            Words::from_slice(&words[..count])
        } else {
            self.builder.resize(sign, words, from, count)
        };
        self.booleans_from_integers(resized, to)
    }

    /// A scalar or vector as the dwords that it has in memory.
    pub fn pack(&mut self, words: &[Value], ty: Type) -> Words {
        let integers = self.booleans_to_integers(words);
        self.builder.pack(&integers, self.layout.width(ty))
    }

    /// The inverse of [`Self::pack`].
    pub fn unpack(&mut self, packed: &[Value], ty: Type) -> Words {
        let width = self.layout.width(ty);
        let integers = self.builder.unpack(packed, width, self.layout.element_count(ty) as u32);
        self.booleans_from_integers(integers, width)
    }
}
