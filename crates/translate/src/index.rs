//! `getelementptr`: the address is built so that its constant part comes last, where an access takes it as its offset.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{self as ir, BinaryOp, CastOp, Flags, Operand, Type, TypeKind, Types, ValueDef};

use super::Translator;
use crate::Error;
use crate::expand::Words;
use wavelift_lir::Sign::{Signed, Unsigned};
use wavelift_lir::{Sign, Value};

/// How many instructions deep an index is searched for a constant.
const SEARCH_DEPTH: u32 = 4;

/// An integer as another plus a constant.
struct Split {
    rest: Words,
    constant: u64,
}

/// Follows the indices of a `getelementptr` into its type.
pub struct Steps<'a> {
    types: &'a Types,
    ty: Type,
    is_inside: bool,
}

impl<'a> Steps<'a> {
    pub fn new(types: &'a Types, element: Type) -> Self {
        Self { types, ty: element, is_inside: false }
    }

    /// The bytes that the next index adds: a fixed number, and a number for each unit of the index.
    pub fn next(&mut self, field: Option<u64>) -> (u64, u64) {
        let outer = self.ty;
        match *self.types.kind(outer) {
            _ if !std::mem::replace(&mut self.is_inside, true) => {}
            TypeKind::Array { element, .. } => self.ty = element,
            // A vector's elements have no padding, however the layout aligns them on their own.
            TypeKind::Vector { element, .. } => {
                self.ty = element;
                return (0, self.types.store_size(element));
            }
            _ => {
                let field = field.unwrap_or(0);
                self.ty = self.types.member(outer, field).unwrap_or(Type::VOID);
                return (self.types.field_offsets(outer).get(field as usize).copied().unwrap_or(0), 0);
            }
        }
        (0, self.types.alloc_size(self.ty))
    }
}

impl Translator<'_> {
    pub(super) fn element_pointer(
        &mut self,
        ty: Type,
        element: Type,
        base: Operand,
        indices: &[Operand],
    ) -> Result<Words, Error> {
        let (lanes, module) = (self.lane_count(ty), self.module);
        let address_dwords = self.space(ty)?.pointer_dwords();
        let mut operands: SmallVec<[Words; 4]> = SmallVec::new();
        for &operand in [base].iter().chain(indices) {
            operands.push(self.get_lanes(operand, lanes)?);
        }
        let operands: SmallVec<[&[Value]; 4]> = operands.iter().map(Words::as_slice).collect();
        self.each_lane(lanes, &operands, |this, args| {
            let (address, resource) = args[0].split_at(address_dwords);
            let Split { rest: mut address, constant: mut offset } = this.split_constant(address);
            let object = this.take_object(&mut address);
            let mut steps = Steps::new(&module.types, element);
            for (&index, words) in indices.iter().zip(&args[1..]) {
                let field =
                    if let Operand::Const(index) = index { module.constants.as_field_index(index) } else { None };
                let (fixed, stride) = steps.next(field);
                let count = this.split_index(index, words, 32 * address_dwords as u32);
                offset = offset.wrapping_add(fixed).wrapping_add(count.constant.wrapping_mul(stride));
                address = this.builder.add_scaled(&address, &count.rest, stride);
            }
            // An object's address will be a constant too.
            address[0] = this.builder.add(address[0], object);
            let offset = this.builder.constant_words(offset.into(), address.len());
            let mut words = this.builder.add_words(&address, &offset);
            words.extend_from_slice(resource);
            Ok(words)
        })
    }

    /// Takes the address of an object out of a sum, and gives it, or zero.
    fn take_object(&self, address: &mut [Value]) -> Value {
        let [word] = address else { return Value::ZERO };
        let Some(place) = self.builder.function.place_in_object(*word) else { return Value::ZERO };
        *word = place.index;
        place.start
    }

    /// An index, extended or cut to the width of a pointer.
    fn split_index(&mut self, index: Operand, words: &[Value], pointer_width: u32) -> Split {
        let (ty, width) = (self.type_of(index), self.width(self.type_of(index)));
        let is_plain = self.module.types.vector_length(ty).is_none() && matches!(width, 32 | 64);
        let found =
            is_plain.then(|| self.peel(index, (width < pointer_width).then_some(Signed), SEARCH_DEPTH)).flatten();
        let (words, peeled) = found.as_ref().map_or((words, 0), |split| (&split.rest, split.constant));
        let count = self.resize(Signed, words, width, pointer_width);
        let Split { rest, constant } = self.split_constant(&count);
        Split { rest, constant: constant.wrapping_add(peeled) }
    }

    /// Splits off a constant that the input's flags allow. With a sign, the sum holds after both parts are extended
    /// by it; without one, modulo the operand's width, which is 32 or 64.
    fn peel(&mut self, operand: Operand, sign: Option<Sign>, depth: u32) -> Option<Split> {
        let (function, Operand::Value(value), 1..) = (self.frame.function, operand, depth) else { return None };
        let ValueDef::Result(inst) = function.value_def(value) else { return None };
        let (flags, width) = (function[inst].flags, self.width(function.value_type(value)));
        let (op, lhs, rhs) = match function[inst].op {
            ir::Op::Binary { op, lhs, rhs } => (op, lhs, rhs),
            ir::Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt), value } if self.type_of(value) == Type::I32 => {
                let signs = match op {
                    CastOp::ZExt if flags.contains(Flags::NNEG) => &[Unsigned, Signed][..],
                    CastOp::ZExt => &[Unsigned],
                    _ => &[Signed],
                };
                return signs.iter().filter(|_| sign.is_none()).find_map(|&sign| {
                    let Split { rest, constant } = self.peel(value, Some(sign), depth - 1)?;
                    Some(Split { rest: self.resize(sign, &rest, 32, width), constant })
                });
            }
            _ => return None,
        };
        let is_exact = match sign {
            _ if op == BinaryOp::Or => flags.contains(Flags::DISJOINT),
            Some(sign) => flags.contains(if sign == Signed { Flags::NSW } else { Flags::NUW }),
            None => true,
        };
        let extended = |bits: u128| if sign == Some(Signed) && width == 32 { bits as i32 as u64 } else { bits as u64 };
        match (op, self.module.as_int(rhs).map(extended)) {
            _ if !is_exact => None,
            (BinaryOp::Add | BinaryOp::Or, Some(own)) => {
                let Split { rest, constant } = self.peeled(lhs, sign, depth - 1)?;
                Some(Split { rest, constant: constant.wrapping_add(own) })
            }
            // What is left of a signed operand can overflow where the whole did not.
            _ if sign == Some(Signed) => None,
            (BinaryOp::Add | BinaryOp::Or, None) => {
                let (a, b) = (self.peeled(lhs, sign, depth - 1)?, self.peeled(rhs, sign, depth - 1)?);
                let constant = Some(a.constant.wrapping_add(b.constant)).filter(|_| a.constant | b.constant != 0)?;
                Some(Split { rest: self.builder.add_words(&a.rest, &b.rest), constant })
            }
            (BinaryOp::Shl | BinaryOp::Mul, Some(by)) => {
                let factor = if op == BinaryOp::Mul { by } else { 1 << Some(by).filter(|&by| by < width.into())? };
                let (Split { rest, constant }, by) = (self.peel(lhs, sign, depth - 1)?, self.get(rhs).ok()?);
                Some(Split {
                    rest: self.integer_binary(op, &rest, &by, width),
                    constant: constant.wrapping_mul(factor),
                })
            }
            _ => None,
        }
    }

    /// Like [`Self::peel`], with a constant of zero where none is found.
    fn peeled(&mut self, operand: Operand, sign: Option<Sign>, depth: u32) -> Option<Split> {
        self.peel(operand, sign, depth).or_else(|| Some(Split { rest: self.get(operand).ok()?, constant: 0 }))
    }

    /// Splits off a constant that known bits allow, from one or two words.
    fn split_constant(&mut self, words: &[Value]) -> Split {
        let builder = &self.builder;
        let (rest, constant) = builder.split_offset(words[0]);
        let (rest, constant) = match *words {
            [low, high] if let Some(bits) = builder.function.as_constant64([low, high]) => {
                (smallvec![Value::ZERO; 2], bits)
            }
            [_, Value::ZERO] if builder.function.facts(rest).max().checked_add(constant).is_some() => {
                (smallvec![rest, Value::ZERO], constant.into())
            }
            [low, high] => {
                let (rest, constant) = builder.split_offset64([low, high]);
                (Words::from_slice(&rest), constant as u64)
            }
            _ => (smallvec![rest], constant.into()),
        };
        Split { rest, constant }
    }
}
