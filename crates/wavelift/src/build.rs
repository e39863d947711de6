//! Makes kernels by calls rather than from text. Start with [`Module::build_kernel`].
//!
//! A function is a graph of [`Block`]s in SSA form. Where LLVM has a phi, a block has a parameter, and each branch to
//! the block passes an argument. Operations mean what LLVM's of the same name mean.
//!
//! ```
//! use wavelift::build::{BinaryOp, IntPredicate, Type};
//!
//! // The sum of the numbers below n, for n of at least 1.
//! let mut module = wavelift::Module::new();
//! let mut b = module.build_function("triangle", Some(Type::I32))?;
//! let n = b.param("n", Type::I32)?;
//! let again = b.block();
//! let done = b.block();
//! let i = b.block_param(again, Type::I32)?;
//! let sum = b.block_param(again, Type::I32)?;
//! b.jump(again, &[0.into(), 0.into()])?;
//!
//! b.switch_to(again)?;
//! let sum = b.binary(BinaryOp::Add, sum, i)?;
//! let i = b.binary(BinaryOp::Add, i, 1)?;
//! let more = b.icmp(IntPredicate::Ult, i, n)?;
//! b.branch(more, again, &[i, sum], done, &[])?;
//!
//! b.switch_to(done)?;
//! b.ret(Some(sum))?;
//! b.finish()?;
//! assert!(module.to_string().contains("phi i32"));
//! # Ok::<(), wavelift::build::BuildError>(())
//! ```

mod arithmetic;
mod calls;
mod control;
mod error;
mod memory;
mod operations;
mod types;
mod value;

use std::fmt;

use wavelift_ir as ir;

pub use self::control::Block;
use self::error::from_ir_error;
pub use self::error::{BuildError, BuildErrorKind};
pub use self::memory::Access;
pub use self::operations::{AtomicOp, Axis, BinaryOp, CastOp, FastMath, FloatPredicate, IntPredicate, Ordering, Scope};
pub use self::types::{AddressSpace, Type};
pub use self::value::Value;
use self::value::{Owner, Source};
use crate::module::{Module, Symbols};

type Result<T = Value> = std::result::Result<T, BuildError>;

/// The alignment of the widest LDS access. More would gain nothing.
const LDS_ALIGN: u64 = 16;

/// Appends to one kernel or function, starting in its first block.
///
/// No method panics. Each checks its arguments, and after an error the builder can go on as if it had not been called.
/// Dropping the builder without [`finish`](Self::finish) discards the function.
///
/// Whatever takes `impl Into<Value>` takes a Rust number as a constant: `1` is an `i32`, and `1.0f32` a `float`.
#[must_use = "the function is discarded unless it is finished"]
pub struct Builder<'m> {
    parent: &'m mut Module,
    /// This and `symbols` are moved out of `parent` and put back on drop. A leaked builder then leaves an empty module,
    /// and never an invalid one.
    module: ir::Module,
    symbols: Symbols,
    func: ir::Func,
    /// How many variables the module had before.
    earlier_variables: usize,
    owner: Owner,
    block: ir::Block,
    fast_math: FastMath,
    is_finished: bool,
}

impl<'m> Builder<'m> {
    pub(crate) fn new(parent: &'m mut Module, function: ir::Function) -> Result<Self> {
        let name = &function.name;
        if name.is_empty() || name.starts_with("llvm.") || name.contains(char::is_control) {
            return Err(BuildErrorKind::Name.error(format!("{name:?} cannot name a function")));
        }
        if parent.symbols.contains_key(name) {
            return Err(BuildErrorKind::Name.error(format!("the module already has a `@{name}`")));
        }
        let Module { ir: mut module, symbols } = std::mem::take(parent);
        let func = module.functions.push(function);
        let earlier_variables = module.globals.len();
        ir::Builder::new(&mut module, func);
        let owner = Owner::unique();
        let block = ir::Block::ENTRY;
        let fast_math = FastMath::default();
        Ok(Self { parent, module, symbols, func, earlier_variables, owner, block, fast_math, is_finished: false })
    }

    /// Adds a parameter after those that there are. A kernel's [`AddressSpace::Local`] pointer gets LDS whose size the
    /// launch decides, aligned to 16 bytes.
    pub fn param(&mut self, name: &str, ty: Type) -> Result {
        if name.is_empty() || self.function().params.iter().any(|param| param.name.as_deref() == Some(name)) {
            return Err(BuildErrorKind::Name.error(format!("the parameter name {name:?} is empty or taken")));
        }
        let lowered = self.lower(ty)?;
        let is_lds = self.function().convention.is_entry() && ty == Type::pointer(AddressSpace::Local);
        let align = is_lds.then(|| ir::Align::covering(LDS_ALIGN));
        self.function().params.push(ir::Param { name: Some(name.to_owned()), align, ..ir::Param::new(lowered) });
        let value = self.ir().add_block_param(ir::Block::ENTRY, lowered);
        Ok(self.wrap(value.into(), ty))
    }

    /// Promises that memory which is reached through a pointer parameter, and written, is reached in no other way. This
    /// is C's `restrict` and LLVM's `noalias`.
    pub fn set_no_alias(&mut self, param: Value) -> Result<()> {
        let operand = self.operand(param)?;
        let index = self.function().block_params(ir::Block::ENTRY).iter().position(|&known| operand == known.into());
        let Some(index) = index.filter(|_| param.ty().lanes().is_none() && param.ty().address_space().is_some()) else {
            return Err(BuildErrorKind::Type.error("only a pointer parameter can be `noalias`"));
        };
        self.function().params[index].flags |= ir::ParamFlags::NOALIAS;
        Ok(())
    }

    /// Requires every launch of the kernel to have work-groups of this size. That gives better code, and smaller groups
    /// leave each work-item more registers. Once set, it cannot change, since the code may hold it as a constant.
    pub fn set_work_group_size(&mut self, size: [u32; 3]) -> Result<()> {
        let max_items = wavelift_abi::WorkGroup::MAX_SIZE;
        let items = size.into_iter().fold(1, u32::saturating_mul);
        if !self.function().convention.is_entry() {
            return Err(BuildErrorKind::Structure.error("only a kernel has a work-group size"));
        }
        if !(1..=max_items).contains(&items) {
            return Err(BuildErrorKind::Limit.error(format!("a work-group must have 1 to {max_items} work-items")));
        }
        if *self.function().metadata.reqd_work_group_size.get_or_insert(size) != size {
            return Err(BuildErrorKind::Structure.error("the kernel already has another work-group size"));
        }
        self.set_attribute("amdgpu-flat-work-group-size", &format!("{items},{items}"));
        Ok(())
    }

    /// Sets one of LLVM's string attributes, such as `amdgpu-waves-per-eu` or `denormal-fp-math-f32`. The value is
    /// checked when the kernel is compiled, and an unknown key is ignored.
    pub fn set_attribute(&mut self, key: &str, value: &str) {
        let attributes = &mut self.function().attributes;
        let others = attributes.iter().filter(|(known, _)| known != key).cloned();
        *attributes = others.chain([(key.to_owned(), value.to_owned())]).collect();
    }

    /// Adds the function to the module. It fails, and discards the function, unless every block is ended and every
    /// value is defined on all paths to its uses. The error names a [`Block`] or a [`Value`] as `{:?}` prints it.
    pub fn finish(mut self) -> Result<()> {
        self.ir().verify().map_err(from_ir_error)?;
        let variables = self.module.globals.values().skip(self.earlier_variables);
        self.symbols.extend(variables.map(|variable| (variable.name.clone(), None)));
        self.symbols.insert(self.module.functions[self.func].name.clone(), Some(self.func));
        self.is_finished = true;
        Ok(())
    }

    fn ir(&mut self) -> ir::Builder<'_> {
        ir::Builder::resume(&mut self.module, self.func, self.block)
    }

    fn function(&mut self) -> &mut ir::Function {
        &mut self.module.functions[self.func]
    }

    fn lower(&mut self, ty: Type) -> Result<ir::Type> {
        ty.lower(&mut self.module.types)
    }

    fn wrap(&self, operand: ir::Operand, ty: Type) -> Value {
        Value { ty, source: Source::Made(self.owner, operand) }
    }

    fn check_owner(&self, owner: Owner, what: &str) -> Result<()> {
        if owner != self.owner {
            return Err(BuildErrorKind::Foreign.error(format!("this {what} belongs to another function")));
        }
        Ok(())
    }

    fn operand(&mut self, value: impl Into<Value>) -> Result<ir::Operand> {
        let Value { ty, source } = value.into();
        match source {
            Source::Made(owner, operand) => self.check_owner(owner, "value").map(|()| operand),
            Source::Constant(bits) => value::constant(&mut self.module, ty, bits).map(ir::Operand::Const),
        }
    }

    fn operands(&mut self, values: &[Value]) -> Result<ir::List<ir::Operand>> {
        let operands = values.iter().map(|&value| self.operand(value)).collect::<Result<Vec<_>>>()?;
        Ok(self.ir().operands(&operands))
    }

    /// The IR's builder, if the current block can take more.
    fn open_block(&mut self) -> Result<ir::Builder<'_>> {
        let ir = self.ir();
        if ir.is_terminated() {
            return Err(BuildErrorKind::Structure.error("the current block has ended; switch to another"));
        }
        Ok(ir)
    }

    /// `result_type` is needed only where the operands do not determine it.
    fn append(&mut self, op: ir::Op, result_type: Option<ir::Type>, flags: ir::Flags) -> Result<Option<ir::Operand>> {
        let is_float = result_type.is_some_and(|ty| self.module.types.is_float(self.module.types.scalar(ty)));
        let flags = flags | self.fast_math.flags_for(&op, is_float);
        self.open_block()?.with_flags(flags).try_append(op, result_type).map_err(from_ir_error)
    }

    /// Appends an operation whose result is a scalar or a vector.
    fn value(&mut self, op: ir::Op, result_type: Option<ir::Type>, flags: ir::Flags) -> Result {
        let result = self.append(op, result_type, flags)?.expect("the operation has a result");
        let ty = self.ir().type_of(result);
        Ok(self.wrap(result, Type::lift(&self.module.types, ty)?))
    }

    /// The same, for an operation without flags whose operands determine its type.
    fn inferred_value(&mut self, op: ir::Op) -> Result {
        self.value(op, None, ir::Flags::empty())
    }

    fn member(&mut self, aggregate: ir::Operand, index: u32) -> Result {
        let indices = self.ir().indices(&[index]);
        self.inferred_value(ir::Op::ExtractValue { aggregate, indices })
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        if !self.is_finished {
            self.module.truncate(self.module.functions.len() - 1, self.earlier_variables);
        }
        std::mem::swap(&mut self.parent.ir, &mut self.module);
        std::mem::swap(&mut self.parent.symbols, &mut self.symbols);
    }
}

impl fmt::Debug for Builder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Builder").field("function", &self.module.functions[self.func].name).finish_non_exhaustive()
    }
}
