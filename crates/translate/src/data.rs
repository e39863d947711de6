//! Turns the module's variables in global and constant memory, and its aliases, into the program's table of data.

use std::borrow::Cow;

use wavelift_abi::{Aperture, ScratchSetup};
use wavelift_ir::{
    AddressSpace, Align, BinaryOp, CastOp, Const, ConstKind, Func, Global, GlobalVariable, Linkage, Module, Position,
    Type, TypeKind,
};
use wavelift_object::{Contents, Data, DataPointer, Symbol};

use crate::error::{Error, Refusals};
use crate::layout::IndexWalk;
use crate::symbols::Symbols;

/// The most bytes that the initialisers of one module may spell out. Variables that are all zero do not count.
const MAX_BYTES: u64 = 1 << 28;

/// An item for each of the [`Symbols`]. The functions have no code yet.
pub struct Definitions {
    pub data: Vec<Data>,
    /// Why an item has no contents. That matters only if something needs it.
    pub faults: Vec<(u32, Error)>,
}

pub fn define_symbols(module: &Module, symbols: &Symbols, refusals: &mut Refusals) -> Result<Definitions, Error> {
    if let Some(list) = module.globals.values().find(|variable| lists_constructors(module, variable)) {
        refusals
            .note(Error::unsupported(list.position, "global constructors and destructors; call them from a kernel"))?;
    }
    let mut definitions = Definitions { data: Vec::with_capacity(symbols.count as usize), faults: Vec::new() };
    let mut bytes_left = MAX_BYTES;
    for &global in &symbols.kept_variables {
        definitions.add_variable(module, symbols, &module.globals[global], &mut bytes_left)?;
    }
    for (_, fault) in definitions.faults.drain(..) {
        refusals.note(fault)?;
    }
    definitions.data.extend(ScratchSetup::SYMBOLS.map(Data::undefined));
    for &global in &symbols.other_variables {
        definitions.add_variable(module, symbols, &module.globals[global], &mut bytes_left)?;
    }
    for function in module.functions.values() {
        let symbol = Symbol { name: function.name.clone(), linkage: function.linkage, visibility: function.visibility };
        let align = function.align.unwrap_or(Align::ONE);
        let contents = if function.is_declaration() {
            undefined(module, symbols, &function.name, function.position)
        } else {
            Ok(Contents::Undefined)
        };
        definitions.add(symbol, align, false, contents);
    }
    for alias in &module.aliases {
        let image = Image { module, symbols, bytes: Vec::new(), pointers: Vec::new() };
        let contents = match image.evaluate(alias.aliasee) {
            Ok(Scalar { object: Some(target), bits }) => Ok(Contents::Alias { target, offset: bits as u64 }),
            _ => Err(Error::unsupported(alias.position, "an alias of a kernel, or of what is not in global memory")),
        };
        let symbol = Symbol { name: alias.name.clone(), linkage: alias.linkage, visibility: alias.visibility };
        definitions.add(symbol, Align::ONE, false, contents);
    }
    Ok(definitions)
}

impl Definitions {
    fn add(&mut self, symbol: Symbol, align: Align, writable: bool, contents: Result<Contents, Error>) {
        let contents = contents.unwrap_or_else(|fault| {
            self.faults.push((self.data.len() as u32, fault));
            Contents::Undefined
        });
        self.data.push(Data { symbol, align, writable, contents });
    }

    fn add_variable(
        &mut self,
        module: &Module,
        symbols: &Symbols,
        variable: &GlobalVariable,
        bytes_left: &mut u64,
    ) -> Result<(), Error> {
        let size = module.types.alloc_size(variable.ty);
        let writable = !variable.is_constant || variable.externally_initialized;
        let contents = match variable.initializer {
            None => undefined(module, symbols, &variable.name, variable.position),
            Some(constant) if writable && is_blank(module, constant) => Ok(Contents::Zeros(size)),
            Some(constant) => {
                let too_large =
                    || Error::limit(variable.position, format!("the initialisers exceed {MAX_BYTES} bytes"));
                *bytes_left = bytes_left.checked_sub(size).ok_or_else(too_large)?;
                let mut image = Image { module, symbols, bytes: vec![0; size as usize], pointers: Vec::new() };
                match image.write(constant, 0) {
                    Ok(()) => Ok(Contents::Bytes { bytes: image.bytes, pointers: image.pointers }),
                    Err(what) => Err(Error::unsupported(variable.position, what)),
                }
            }
        };
        let symbol = Symbol { name: variable.name.clone(), linkage: variable.linkage, visibility: variable.visibility };
        self.add(symbol, variable.align.unwrap_or(module.types.align(variable.ty)), writable, contents);
        Ok(())
    }
}

/// Translation refuses what must not be undefined, but code that was read as text has been past that.
fn undefined(module: &Module, symbols: &Symbols, name: &str, position: Position) -> Result<Contents, Error> {
    if symbols.allows_undefined {
        Ok(Contents::Undefined)
    } else {
        Err(Error::unsupported(position, format_args!("a use of {}", module.describe_missing(name, position))))
    }
}

/// Why a function's address cannot be taken, if it cannot.
pub fn lack_of_address(module: &Module, symbols: &Symbols, id: Func) -> Option<String> {
    let function = &module.functions[id];
    if function.convention.is_entry() {
        Some(format!("the address of '{}', which is a kernel or a shader", function.name))
    } else if function.is_declaration() && !symbols.allows_undefined {
        Some(format!("the address of {}", module.describe_missing(&function.name, function.position)))
    } else {
        None
    }
}

/// The bytes that an object holds all through every run. None if the host, a linker or a loader can change any.
pub fn constant_bytes(data: &Data) -> &[u8] {
    let may_be_replaced = matches!(data.symbol.linkage, Linkage::Weak | Linkage::LinkOnce | Linkage::Common);
    match &data.contents {
        Contents::Bytes { bytes, pointers } if pointers.is_empty() && !data.writable && !may_be_replaced => bytes,
        _ => &[],
    }
}

fn lists_constructors(module: &Module, variable: &GlobalVariable) -> bool {
    matches!(variable.name.as_str(), "llvm.global_ctors" | "llvm.global_dtors")
        && module.types.alloc_size(variable.ty) > 0
}

fn is_blank(module: &Module, constant: Const) -> bool {
    matches!(module.constants.kind(constant), ConstKind::Zero | ConstKind::Undef | ConstKind::Poison)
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
            ConstKind::Function(id) => match lack_of_address(self.module, self.symbols, id) {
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
