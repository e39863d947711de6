//! The verifier. A module that passes has these properties:
//!
//! - Every type, constant and operand is well formed and within the [`limits`].
//! - Operands, results, arguments and initialisers have the types that LLVM requires. Memory is accessed only as
//!   sized types, and an `alloca` gives a private or a flat pointer.
//! - Intrinsics match their signatures, direct calls their callees', and indirect calls their own.
//! - Every block has a terminator, no edge leads to the entry block, and edges pass one argument for each parameter.
//! - In reachable blocks, every use is dominated by its definition. Unreachable blocks are only checked for types.
//! - Symbols, and the named parameters of a function, have distinct names. Kernels return `void`.
//!
//! It does not look for recursion, for calls of mere declarations, or at which address spaces an operation can use.

/// An error whose position a caller fills in.
macro_rules! problem {
    ($kind:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, Default::default(), format!($($message)+))
    };
}

/// Fails with a type error, or with one of the given kind, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $kind:ident, $($message:tt)+) => {
        if !$condition {
            return Err(problem!($kind, $($message)+));
        }
    };
    ($condition:expr, $($message:tt)+) => {
        ensure!($condition, Type, $($message)+)
    };
}

mod constants;
mod dominance;
mod instructions;
mod intrinsics;
mod rules;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Block, CallingConvention, Const, Error, Function, GlobalVariable, Module, Operand, Param, Position, Terminator,
    Type, TypeKind, Types, limits,
};
pub(crate) use intrinsics::overloads;
pub(crate) use rules::wide_float_message;

type Result<T = ()> = std::result::Result<T, Error>;

/// Checks a module that was built. [`parse`](crate::parse) does this itself.
///
/// # Panics
///
/// May panic if the module holds a handle from another module or function.
pub fn verify(module: &Module) -> Result {
    for ty in module.types.iter() {
        check_type(&module.types, ty, Position::default())?;
    }
    check_names(module)?;
    let mut verifier = Verifier::new(module);
    for global in module.globals.values() {
        verifier.global(global).map_err(|error| error.at(global.position, &global.name))?;
    }
    for alias in &module.aliases {
        verifier.alias(alias.aliasee).map_err(|error| error.at(alias.position, &alias.name))?;
    }
    for function in module.functions.values() {
        verifier.function(function)?;
    }
    Ok(())
}

/// Checks one type, given that its members are sound.
pub(crate) fn check_type(types: &Types, ty: Type, position: Position) -> Result {
    let check = || {
        match *types.kind(ty) {
            TypeKind::Int(bits) => limits::check_integer(bits)?,
            TypeKind::Vector { element, length } => {
                limits::check_vector(length)?;
                ensure!(rules::is_scalar(types, element), "a vector must hold integers, floats or pointers");
            }
            TypeKind::Array { element, .. } => ensure!(element != Type::VOID, "an array cannot hold `void`"),
            TypeKind::Struct { ref fields, .. } => {
                ensure!(!fields.contains(&Type::VOID), "a struct cannot hold `void`")
            }
            _ => {}
        }
        ensure!(types.depth(ty) <= limits::NESTING, Limit, "nesting is deeper than {}", limits::NESTING);
        ensure!(types.alloc_size(ty) <= limits::TYPE_BYTES, Limit, "this type is over {} bytes", limits::TYPE_BYTES);
        Ok(())
    };
    check().map_err(|error| Error::new(error.kind(), position, error.message()))
}

fn check_names(module: &Module) -> Result {
    let globals = module.globals.values().map(|global| &global.name);
    let functions = module.functions.values().map(|function| &function.name);
    let mut seen = FxHashSet::default();
    for name in globals.chain(functions).chain(module.aliases.iter().map(|alias| &alias.name)) {
        ensure!(seen.insert(name), Name, "`@{name}` is defined twice");
    }
    Ok(())
}

pub(crate) struct Verifier<'a> {
    module: &'a Module,
    types: &'a Types,
    constants: constants::ConstantChecker<'a>,
}

impl<'a> Verifier<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, types: &module.types, constants: constants::ConstantChecker::new(module) }
    }

    fn global(&mut self, global: &GlobalVariable) -> Result {
        ensure!(!global.name.is_empty(), Name, "a global needs a name");
        ensure!(global.ty != Type::VOID, "a global cannot have type void");
        let Some(initializer) = global.initializer else { return Ok(()) };
        rules::sized(self.types, global.ty)?;
        rules::same(self.types, "the initialiser", self.module.constants.ty(initializer), global.ty)?;
        self.constants.check(initializer)
    }

    fn alias(&mut self, aliasee: Const) -> Result {
        rules::pointer(self.types, self.module.constants.ty(aliasee))?;
        self.constants.check(aliasee)
    }

    pub fn function(&mut self, function: &Function) -> Result {
        let at = |position| move |error: Error| error.at(position, &function.name);
        self.signature(function).map_err(at(function.position))?;
        for block in function.blocks() {
            let end = function.terminator_position(block);
            let start = function.block_insts(block).first().map_or(end, |&inst| function[inst].position);
            for &param in function.block_params(block) {
                self.value_type(function.value_type(param)).map_err(at(start))?;
            }
            for &inst in function.block_insts(block) {
                self.instruction(function, inst).map_err(at(function[inst].position))?;
            }
            let Some(terminator) = &function.body.blocks[block].terminator else {
                return Err(problem!(Structure, "block {block} has no terminator").at(end, &function.name));
            };
            self.terminator(function, terminator).map_err(at(end))?;
        }
        dominance::check(function, &self.module.files)
    }

    fn signature(&self, function: &Function) -> Result {
        ensure!(!function.name.is_empty(), Name, "a function needs a name");
        let is_kernel = function.convention == CallingConvention::Kernel;
        ensure!(!is_kernel || function.return_type == Type::VOID, "a kernel must return void");
        if function.return_type != Type::VOID {
            self.value_type(function.return_type)?;
        }
        let mut names = FxHashSet::default();
        for param in &function.params {
            self.param(param)?;
            if function.convention.is_entry() {
                rules::sized(self.types, param.ty)?;
            }
            if let Some(name) = &param.name {
                ensure!(!name.is_empty() && names.insert(name), Name, "the parameter name `%{name}` is empty or taken");
            }
        }
        if !function.is_declaration() {
            let entry = function.block_params(Block::ENTRY).iter().map(|&param| function.value_type(param));
            let declared = function.params.iter().map(|param| param.ty);
            ensure!(entry.eq(declared), Structure, "the entry block's parameters are not the function's");
        }
        Ok(())
    }

    fn param(&self, param: &Param) -> Result {
        self.value_type(param.ty)?;
        let Some(pointee) = param.pointee else { return Ok(()) };
        ensure!(self.types.address_space(param.ty).is_some(), "`{}` needs a pointer parameter", pointee.kind);
        rules::sized(self.types, pointee.ty)
    }

    #[inline]
    fn value_type(&self, ty: Type) -> Result {
        ensure!(ty != Type::VOID, "a value cannot have type void");
        let most = limits::VALUE_SCALARS;
        ensure!(self.types.scalar_count(ty) <= most, Limit, "a value cannot hold more than {most} scalars");
        let most = limits::VALUE_BYTES;
        ensure!(self.types.store_size(ty) <= most, Limit, "a value cannot take more than {most} bytes");
        Ok(())
    }

    /// Checks an operand and returns its type.
    #[inline]
    fn operand(&mut self, function: &Function, operand: Operand) -> Result<Type> {
        match operand {
            Operand::Value(value) => Ok(function.value_type(value)),
            Operand::Const(constant) => {
                let ty = self.module.constants.ty(constant);
                self.value_type(ty)?;
                self.constants.check(constant).map(|()| ty)
            }
        }
    }

    pub fn terminator(&mut self, function: &Function, terminator: &Terminator) -> Result {
        let ty = terminator.operand().map_or(Ok(Type::VOID), |operand| self.operand(function, operand))?;
        match terminator {
            Terminator::Return(_) => rules::same(self.types, "the returned value", ty, function.return_type)?,
            Terminator::Branch { .. } => rules::same(self.types, "the condition", ty, Type::I1)?,
            Terminator::Switch { cases, .. } => {
                ensure!(self.types.is_int(ty), "`switch` needs an integer, not {}", self.types.display(ty));
                let mut seen = FxHashSet::default();
                for case in cases {
                    rules::same(self.types, "a case", self.module.constants.ty(case.value), ty)?;
                    let value = self.module.constants.as_int(case.value);
                    ensure!(value.is_some(), "a case must be a number below 2^128");
                    ensure!(seen.insert(value), Structure, "case {} is given twice", value.unwrap_or(0));
                }
            }
            Terminator::Jump(_) | Terminator::Unreachable => {}
        }
        self.edges(function, terminator)
    }

    fn edges(&mut self, function: &Function, terminator: &Terminator) -> Result {
        let mut first_args = FxHashMap::default();
        for target in terminator.targets() {
            ensure!(target.block != Block::ENTRY, Structure, "no branch may lead to the entry block");
            let params = function.block_params(target.block);
            let args = &function[target.args];
            let block = target.block;
            let needed = params.len();
            let given = args.len();
            ensure!(
                needed == given,
                Structure,
                "the number of arguments for block {block} must be {needed}, not {given}"
            );
            if !args.is_empty()
                && !matches!(terminator, Terminator::Jump(_))
                && let Some(earlier) = first_args.insert(block, args)
            {
                let same = std::ptr::eq(earlier, args) || earlier == args;
                ensure!(same, Structure, "two edges to block {block} have different arguments");
                continue;
            }
            for (&param, &arg) in params.iter().zip(args) {
                let ty = self.operand(function, arg)?;
                rules::same(self.types, "a block argument", ty, function.value_type(param))?;
            }
        }
        Ok(())
    }
}
