//! Evaluates the constants that give variables and aliases their contents.
//!
//! Assumes a verified module. The only addresses are those that a 64-bit relocation can express; any other expression
//! is refused.

use std::borrow::Cow;

use wavelift_abi::Aperture;
use wavelift_ir::{AddressSpace, BinaryOp, CastOp, Const, ConstKind, Global, Module, Type, TypeKind};
use wavelift_object::{Contents, DataPointer};

use crate::layout::IndexWalk;
use crate::symbols::Symbols;

/// The contents of a variable of `size` bytes. An error names what is unsupported.
pub fn variable_contents(
    module: &Module,
    symbols: &Symbols,
    initialiser: Const,
    size: u64,
) -> Result<Contents, Cow<'static, str>> {
    let mut image = Image { module, symbols, bytes: vec![0; size as usize], pointers: Vec::new() };
    image.write(initialiser, 0)?;
    Ok(Contents::Bytes { bytes: image.bytes, pointers: image.pointers })
}

/// The contents of an alias, if it names a place in a data object.
pub fn alias_contents(module: &Module, symbols: &Symbols, aliasee: Const) -> Option<Contents> {
    let image = Image { module, symbols, bytes: Vec::new(), pointers: Vec::new() };
    let Scalar { object, bits } = image.evaluate(aliasee).ok()?;
    Some(Contents::Alias { target: object?, offset: bits as u64 })
}

/// The bytes of one variable.
struct Image<'a> {
    module: &'a Module,
    symbols: &'a Symbols,
    bytes: Vec<u8>,
    pointers: Vec<DataPointer>,
}

/// A number, or the address of a data object plus a number.
#[derive(Clone, Copy)]
struct Scalar {
    object: Option<u32>,
    bits: u128,
}

impl Scalar {
    fn number(bits: u128) -> Self {
        Self { object: None, bits }
    }

    /// Gives nothing if no relocation can express the result.
    fn binary(op: BinaryOp, a: Self, b: Self) -> Option<Self> {
        Some(match (op, a.object, b.object) {
            (BinaryOp::Add, object, None) | (BinaryOp::Add, None, object) => {
                Self { object, bits: a.bits.wrapping_add(b.bits) }
            }
            (BinaryOp::Sub, object, None) => Self { object, bits: a.bits.wrapping_sub(b.bits) },
            (BinaryOp::Sub, first, second) if first == second => Self::number(a.bits.wrapping_sub(b.bits)),
            (BinaryOp::Xor, None, None) => Self::number(a.bits ^ b.bits),
            _ => return None,
        })
    }
}

const EXPRESSION: Cow<str> = Cow::Borrowed("this constant expression in an initialiser");

impl Image<'_> {
    /// Positions count bits, as the elements of a vector need not fill whole bytes.
    fn write(&mut self, constant: Const, position: u64) -> Result<(), Cow<'static, str>> {
        let types = &self.module.types;
        let ty = self.module.constants.ty(constant);
        let place = |index: u64| match *types.kind(ty) {
            TypeKind::Vector { element, .. } => position + index * u64::from(types.bits(element)),
            TypeKind::Array { element, .. } => position + 8 * index * types.alloc_size(element),
            _ => position + 8 * types.field_offsets(ty)[index as usize],
        };
        match self.module.constants.kind(constant) {
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => {}
            ConstKind::Bytes(bytes) => self.bytes[position as usize / 8..][..bytes.len()].copy_from_slice(bytes),
            ConstKind::Aggregate(members) => {
                for (index, &member) in (0..).zip(members) {
                    self.write(member, place(index))?;
                }
            }
            &ConstKind::Splat(member) => {
                for index in 0..types.member_count(ty).unwrap_or(0) {
                    self.write(member, place(index))?;
                }
            }
            ConstKind::WideInt(value) => self.put(&value.to_bytes_le(), position, types.bits(ty)),
            _ => match self.evaluate(constant)? {
                Scalar { object: Some(target), bits } => {
                    self.pointers.push(DataPointer { offset: position / 8, target, addend: bits as i64 })
                }
                Scalar { object: None, bits } => self.put(&bits.to_le_bytes(), position, types.bits(ty)),
            },
        }
        Ok(())
    }

    /// Writes a number of `width` bits, of which those past its bytes are zero.
    fn put(&mut self, number: &[u8], position: u64, width: u32) {
        let number = &number[..number.len().min(width.div_ceil(8) as usize)];
        if position.is_multiple_of(8) && width.is_multiple_of(8) {
            return self.bytes[position as usize / 8..][..number.len()].copy_from_slice(number);
        }
        for (at, bit) in (position..).zip(0..(8 * number.len()).min(width as usize)) {
            self.bytes[at as usize / 8] |= (number[bit / 8] >> (bit % 8) & 1) << (at % 8);
        }
    }

    fn evaluate(&self, constant: Const) -> Result<Scalar, Cow<'static, str>> {
        use CastOp::{AddrSpaceCast, Bitcast, IntToPtr, PtrToInt, Trunc, ZExt};
        let Module { types, constants, .. } = self.module;
        let ty = constants.ty(constant);
        let width = types.bits(ty);
        let scalar = match *constants.kind(constant) {
            _ if types.member_count(ty).is_some() => return Err(EXPRESSION),
            ConstKind::Int(bits) => Scalar::number(bits),
            ConstKind::Float(bits) => Scalar::number(bits.into()),
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => Scalar::number(0),
            ConstKind::Global(global) => {
                let object =
                    self.symbols.of_variable(self.module, global).ok_or_else(|| self.describe_unplaced(global))?;
                Scalar { object: Some(object), bits: 0 }
            }
            ConstKind::Function(id) => match self.symbols.lack_of_address(self.module, id) {
                Some(what) => return Err(what.into()),
                None => Scalar { object: Some(self.symbols.of_function(id)), bits: 0 },
            },
            // Between address spaces of different widths, only `null` has a known counterpart.
            ConstKind::Cast(AddrSpaceCast, from) if width != types.bits(constants.ty(from)) => {
                let is_null = matches!(self.evaluate(from)?, Scalar { object: None, bits: 0 });
                match types.address_space(ty) {
                    Some(AddressSpace::LOCAL | AddressSpace::PRIVATE) if is_null => {
                        Scalar::number(Aperture::NULL.into())
                    }
                    _ => return Err(EXPRESSION),
                }
            }
            ConstKind::Cast(AddrSpaceCast | Bitcast | PtrToInt | IntToPtr | Trunc | ZExt, from) => {
                self.evaluate(from)?
            }
            ConstKind::Binary(op, a, b) if width <= u128::BITS => {
                Scalar::binary(op, self.evaluate(a)?, self.evaluate(b)?).ok_or(EXPRESSION)?
            }
            ConstKind::GetElementPtr { element, base, ref indices, .. } => {
                let base = self.evaluate(base)?;
                let offset = self.element_offset(element, indices).ok_or(EXPRESSION)?;
                Scalar { bits: base.bits.wrapping_add(offset), ..base }
            }
            _ => return Err(EXPRESSION),
        };
        if scalar.object.is_some() && width != 64 {
            return Err(EXPRESSION);
        }
        let mask = u128::MAX >> (128 - width.clamp(1, 128));
        Ok(Scalar { bits: scalar.bits & mask, ..scalar })
    }

    /// Why an initialiser cannot hold the address of a variable that has no data object.
    fn describe_unplaced(&self, global: Global) -> Cow<'static, str> {
        let variable = &self.module.globals[global];
        let is_missing = variable.initializer.is_none() && variable.address_space != AddressSpace::LOCAL;
        if is_missing && self.module.files.is_linked() {
            let missing = self.module.describe_missing(&variable.name, variable.position);
            return format!("an initialiser with the address of {missing}").into();
        }
        "the address of an undefined or LDS variable in an initialiser".into()
    }

    /// The bytes that a `getelementptr` adds, if its indices are numbers.
    fn element_offset(&self, element: Type, indices: &[Const]) -> Option<u128> {
        let Module { types, constants, .. } = self.module;
        let mut walk = IndexWalk::new(types, element);
        let mut offset = 0u128;
        for &index in indices {
            let spare_bits = 128 - types.bits(constants.ty(index)).clamp(1, 128);
            let signed_index = (constants.as_int(index)? << spare_bits) as i128 >> spare_bits;
            let step = walk.step(constants.as_field_index(index));
            let scaled = (signed_index as u128).wrapping_mul(step.stride.into());
            offset = offset.wrapping_add(step.offset.into()).wrapping_add(scaled);
        }
        Some(offset)
    }
}
