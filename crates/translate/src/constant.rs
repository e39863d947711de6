//! Constants, constant expressions and the addresses of variables and functions.

use smallvec::smallvec;
use wavelift_ir::{AddressSpace, Align, Const, ConstKind, Func, Global, GlobalVariable, Module, Operand, Type};
use wavelift_lir::{ObjectData, Op, Sign, Space, Stability, Value, Words};

use crate::context::Context;
use crate::emitter::{Emitter, Origin};
use crate::error::Error;
use crate::expand::float::Accuracy;
use crate::expand::memory::{self, Pointer};
use crate::operations::arithmetic::{binary, compare_integers, select};
use crate::operations::cast::cast;
use crate::operations::element_pointer::{Operands, Split, element_pointer};
use crate::operations::vector::broadcast;

/// The words of a constant. One that is unsupported is noted, and gives zero.
#[inline]
pub fn constant_words(out: &mut Emitter, constant: Const) -> Result<Words, Error> {
    let block = out.builder.block;
    evaluate(out, constant).or_else(|error| out.recover(block, error, out.context.module.constants.ty(constant)))
}

fn evaluate(out: &mut Emitter, constant: Const) -> Result<Words, Error> {
    let module = out.context.module;
    let constants = &module.constants;
    let ty = constants.ty(constant);
    let dwords = module.types.bits(ty).div_ceil(32) as usize;
    Ok(match *constants.kind(constant) {
        ConstKind::Int(bits) if ty == Type::I1 => smallvec![Value::boolean(bits != 0)],
        ConstKind::Int(bits) => out.builder.constant_words(bits, dwords),
        ConstKind::WideInt(ref value) => {
            let words = value.iter_u32_digits().chain(std::iter::repeat(0)).take(dwords);
            words.map(|word| out.builder.constant(word)).collect()
        }
        ConstKind::Float(bits) => out.builder.constant_words(bits.into(), dwords),
        ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => out.layout.zero(ty),
        ConstKind::Aggregate(ref members) => {
            out.spend(members.len())?;
            let mut words = Words::new();
            for &member in members {
                words.extend(evaluate(out, member)?);
            }
            words
        }
        ConstKind::Splat(element) => {
            let words = constant_words(out, element)?;
            broadcast(out, words, constants.ty(element), out.layout.element_count(ty))
        }
        ConstKind::Bytes(ref bytes) => bytes.iter().map(|&byte| out.builder.constant(byte.into())).collect(),
        ConstKind::Global(global) => variable_address(out, global)?,
        ConstKind::Function(function) => function_address(out, function)?,
        ConstKind::GetElementPtr { element, base, ref indices, .. } => {
            let indices: Vec<Operand> = indices.iter().map(|&index| index.into()).collect();
            element_pointer(out, &ConstantOperands(module), ty, element, base.into(), &indices)?
        }
        ConstKind::Cast(op, value) => {
            let words = constant_words(out, value)?;
            cast(out, op, words, constants.ty(value), ty)?
        }
        ConstKind::ICmp(predicate, lhs, rhs) => {
            let a = constant_words(out, lhs)?;
            let b = constant_words(out, rhs)?;
            compare_integers(out, predicate, constants.ty(lhs), &a, &b)?
        }
        ConstKind::Select(condition, if_true, if_false) => {
            let condition = constant_words(out, condition)?;
            let if_true = constant_words(out, if_true)?;
            let if_false = constant_words(out, if_false)?;
            select(out, &condition, &if_true, &if_false)?
        }
        ConstKind::Binary(op, lhs, rhs) => {
            let a = evaluate(out, lhs)?;
            let b = evaluate(out, rhs)?;
            binary(out, op, ty, &a, &b, Accuracy::default())?
        }
    })
}

/// The operands of a constant `getelementptr`.
struct ConstantOperands<'a>(&'a Module);

fn as_constant(operand: Operand) -> Const {
    match operand {
        Operand::Const(constant) => constant,
        Operand::Value(_) => unreachable!("a constant expression has only constants as operands"),
    }
}

impl Operands for ConstantOperands<'_> {
    fn type_of(&self, operand: Operand) -> Type {
        self.0.constants.ty(as_constant(operand))
    }

    fn get(&self, out: &mut Emitter, operand: Operand) -> Result<Words, Error> {
        constant_words(out, as_constant(operand))
    }

    /// A constant is whole in its words already.
    fn split(&self, _: &mut Emitter, _: Operand, _: Option<Sign>) -> Option<Split> {
        None
    }
}

pub fn function_address(out: &mut Emitter, id: Func) -> Result<Words, Error> {
    let Context { module, symbols, .. } = out.context;
    if let Some(what) = symbols.lack_of_address(module, id) {
        return Err(out.unsupported(what));
    }
    Ok(symbol_address(out, symbols.of_function(id), Align::ONE, !module.functions[id].is_declaration()))
}

/// What another object defines may lie anywhere, so its address is loaded from the global offset table.
fn symbol_address(out: &mut Emitter, symbol: u32, align: Align, is_defined: bool) -> Words {
    if is_defined {
        return Words::from_slice(&out.builder.op64(Op::Symbol(symbol, align), &[]));
    }
    let entry = out.builder.op64(Op::GotEntry(symbol), &[]);
    let pointer = Pointer::new(Space::Global, &entry, Align::covering(8));
    memory::load(&mut out.memory(), Pointer { stability: Stability::Invariant, ..pointer }, 8)
}

fn variable_address(out: &mut Emitter, global: Global) -> Result<Words, Error> {
    let Context { module, symbols, calls, interface, .. } = out.context;
    let variable = &module.globals[global];
    let align = variable.align.unwrap_or(out.types.align(variable.ty));
    if let Some(symbol) = symbols.of_variable(module, global) {
        return Ok(symbol_address(out, symbol, align, variable.initializer.is_some()));
    }
    let size = lds_size(out, variable)?;
    if let Some(address) = calls.lds.address(global, (!interface.is_callable()).then_some(out.entry)) {
        Ok(smallvec![out.builder.constant(address as u32)])
    } else if interface.is_callable() {
        Err(out.unsupported(format_args!("LDS variable '{}' in a function that no kernel here calls", variable.name)))
    } else {
        Ok(smallvec![out.object_address(Origin::Variable(global), ObjectData { space: Space::Lds, size, align })])
    }
}

/// The size of a variable that has no data object, and so must be in LDS. Dynamic LDS has none.
fn lds_size(out: &Emitter, variable: &GlobalVariable) -> Result<Option<u64>, Error> {
    let name = &variable.name;
    let size = out.types.alloc_size(variable.ty);
    let initializer = variable.initializer.map(|constant| out.context.module.constants.kind(constant));
    let what = match (variable.address_space, initializer) {
        (AddressSpace::LOCAL, None) if size == 0 => return Ok(None),
        (AddressSpace::LOCAL, None | Some(ConstKind::Undef | ConstKind::Poison)) => return Ok(Some(size)),
        (AddressSpace::LOCAL, _) => format!("an initialiser for LDS variable '{name}'"),
        (_, None) => format!("variable {}", out.context.module.describe_missing(name, variable.position)),
        (space, _) => format!("variable '{name}' in address space {}", space.0),
    };
    Err(out.unsupported(what))
}
