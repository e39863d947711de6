//! Turns the module's variables in global and constant memory into the program's data objects.

use cranelift_entity::SecondaryMap;
use wavelift_abi::Aperture;
use wavelift_ir::{
    AddressSpace, BinaryOp, CastOp, Const, ConstKind, Global, GlobalVariable, Linkage, Module, Type, TypeKind,
};
use wavelift_object::{Contents, Data, DataPointer, Symbol};

use crate::error::{Error, Refusals};

/// The most bytes that the initialisers of one module may spell out. Variables that are all zero do not count.
const MOST_BYTES: u64 = 1 << 28;

/// For each variable that has a data object, the object's index.
pub type DataIndices = SecondaryMap<Global, Option<u32>>;

fn has_data(variable: &GlobalVariable) -> bool {
    matches!(variable.address_space, AddressSpace::FLAT | AddressSpace::GLOBAL | AddressSpace::CONSTANT)
        && variable.initializer.is_some()
        && variable.linkage != Linkage::Appending
        && variable.section.as_deref() != Some("llvm.metadata")
}

/// Marks the module's own variables that hold the address of a function, or of another such variable. They cannot be
/// written, but a linked library often has some that no kernel uses.
fn function_tables(module: &Module) -> SecondaryMap<Global, bool> {
    let mut holders = SecondaryMap::<Global, Vec<Global>>::new();
    let mut waiting = Vec::new();
    for (global, variable) in module.globals.iter().filter(|(_, variable)| variable.linkage.is_local()) {
        let mut parts = Vec::from_iter(variable.initializer);
        while let Some(part) = parts.pop() {
            match *module.constants.kind(part) {
                ConstKind::Function(_) => waiting.push(global),
                ConstKind::Global(held) => holders[held].push(global),
                ConstKind::Aggregate(ref members) => parts.extend(members),
                ConstKind::Cast(_, inner) | ConstKind::GetElementPtr { base: inner, .. } => parts.push(inner),
                _ => {}
            }
        }
    }
    let mut is_marked = SecondaryMap::<Global, bool>::new();
    while let Some(global) = waiting.pop() {
        is_marked[global] = true;
        waiting.append(&mut holders[global]);
    }
    is_marked
}

pub fn collect_data(module: &Module, refusals: &mut Refusals) -> Result<(Vec<Data>, DataIndices), Error> {
    let is_left_out = function_tables(module);
    let variables = || module.globals.iter().filter(|&(global, variable)| has_data(variable) && !is_left_out[global]);
    let runs_code = |variable: &&GlobalVariable| {
        matches!(variable.name.as_str(), "llvm.global_ctors" | "llvm.global_dtors")
            && module.types.alloc_size(variable.ty) > 0
    };
    if let Some(list) = module.globals.values().find(runs_code) {
        refusals
            .note(Error::unsupported(list.position, "global constructors and destructors; call them from a kernel"))?;
    }
    let mut indices = DataIndices::new();
    (0..).zip(variables()).for_each(|(index, (global, _))| indices[global] = Some(index));
    let mut room = MOST_BYTES;
    let object = |(_, variable): (Global, &GlobalVariable)| {
        let size = module.types.alloc_size(variable.ty);
        let is_blank = |constant| {
            matches!(module.constants.kind(constant), ConstKind::Zero | ConstKind::Undef | ConstKind::Poison)
        };
        let writable = !variable.is_constant || variable.externally_initialized;
        let contents = match variable.initializer {
            Some(constant) if !(writable && is_blank(constant)) => {
                let too_large =
                    || Error::limit(variable.position, format!("the initialisers exceed {MOST_BYTES} bytes"));
                room = room.checked_sub(size).ok_or_else(too_large)?;
                let mut image =
                    Image { module, indices: &indices, bytes: vec![0; size as usize], pointers: Vec::new() };
                image.write(constant, 0).or_else(|what| refusals.note(Error::unsupported(variable.position, what)))?;
                Contents::Bytes { bytes: image.bytes, pointers: image.pointers }
            }
            _ => Contents::Zeros(size),
        };
        let symbol = Symbol { name: variable.name.clone(), linkage: variable.linkage, visibility: variable.visibility };
        Ok(Data { symbol, align: variable.align.unwrap_or(module.types.align(variable.ty)), writable, contents })
    };
    let data = variables().map(object).collect::<Result<_, _>>()?;
    Ok((data, indices))
}

/// The bytes of one variable.
struct Image<'a> {
    module: &'a Module,
    indices: &'a DataIndices,
    bytes: Vec<u8>,
    pointers: Vec<DataPointer>,
}

/// A number, or the address of a data object plus a number.
type Scalar = (Option<u32>, u128);

const EXPRESSION: &str = "this constant expression in an initialiser";

impl Image<'_> {
    /// Positions count bits, as the elements of a vector need not fill whole bytes.
    fn write(&mut self, constant: Const, position: u64) -> Result<(), &'static str> {
        let (types, ty) = (&self.module.types, self.module.constants.ty(constant));
        let place = |index: u64| match *types.kind(ty) {
            TypeKind::Vector { element, .. } => position + index * u64::from(types.bits(element)),
            TypeKind::Array { element, .. } => position + 8 * index * types.alloc_size(element),
            _ => position + 8 * types.field_offsets(ty)[index as usize],
        };
        match self.module.constants.kind(constant) {
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => {}
            ConstKind::Bytes(bytes) => self.bytes[position as usize / 8..][..bytes.len()].copy_from_slice(bytes),
            ConstKind::Aggregate(members) => {
                (0..).zip(members).try_for_each(|(index, &member)| self.write(member, place(index)))?
            }
            &ConstKind::Splat(member) => {
                (0..types.member_count(ty).unwrap_or(0)).try_for_each(|index| self.write(member, place(index)))?
            }
            ConstKind::WideInt(value) => self.put(&value.to_bytes_le(), position, types.bits(ty)),
            _ => match self.evaluate(constant)? {
                (Some(target), addend) => {
                    self.pointers.push(DataPointer { offset: position / 8, target, addend: addend as i64 })
                }
                (None, bits) => self.put(&bits.to_le_bytes(), position, types.bits(ty)),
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

    fn evaluate(&self, constant: Const) -> Result<Scalar, &'static str> {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let ty = constants.ty(constant);
        let (symbol, bits) = match *constants.kind(constant) {
            _ if types.member_count(ty).is_some() => return Err(EXPRESSION),
            ConstKind::Int(bits) => (None, bits),
            ConstKind::Float(bits) => (None, bits.into()),
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => (None, 0),
            ConstKind::Global(global) => {
                (Some(self.indices[global].ok_or("the address of an undefined or LDS variable in an initialiser")?), 0)
            }
            ConstKind::Function(_) => return Err("the address of a function in an initialiser"),
            ConstKind::Cast(CastOp::AddrSpaceCast, from) if types.bits(ty) != types.bits(constants.ty(from)) => {
                match (self.evaluate(from)?, types.address_space(ty)) {
                    ((None, 0), Some(AddressSpace::LOCAL | AddressSpace::PRIVATE)) => (None, Aperture::NULL.into()),
                    _ => return Err(EXPRESSION),
                }
            }
            ConstKind::Cast(
                CastOp::AddrSpaceCast
                | CastOp::Bitcast
                | CastOp::PtrToInt
                | CastOp::IntToPtr
                | CastOp::Trunc
                | CastOp::ZExt,
                from,
            ) => self.evaluate(from)?,
            ConstKind::Binary(op, a, b) if types.bits(ty) <= u128::BITS => {
                match (op, self.evaluate(a)?, self.evaluate(b)?) {
                    (BinaryOp::Add, (symbol, a), (None, b)) | (BinaryOp::Add, (None, a), (symbol, b)) => {
                        (symbol, a.wrapping_add(b))
                    }
                    (BinaryOp::Sub, (symbol, a), (None, b)) => (symbol, a.wrapping_sub(b)),
                    (BinaryOp::Sub, (first, a), (second, b)) if first == second => (None, a.wrapping_sub(b)),
                    (BinaryOp::Xor, (None, a), (None, b)) => (None, a ^ b),
                    _ => return Err(EXPRESSION),
                }
            }
            ConstKind::GetElementPtr { element, base, ref indices, .. } => {
                let (symbol, start) = self.evaluate(base)?;
                (symbol, start.wrapping_add(self.element_offset(element, indices).ok_or(EXPRESSION)?))
            }
            _ => return Err(EXPRESSION),
        };
        if symbol.is_some() && types.bits(ty) != 64 {
            return Err(EXPRESSION);
        }
        Ok((symbol, bits & u128::MAX >> (128 - types.bits(ty).clamp(1, 128))))
    }

    fn element_offset(&self, element: Type, indices: &[Const]) -> Option<u128> {
        let (types, constants) = (&self.module.types, &self.module.constants);
        let mut steps = crate::Steps::new(types, element);
        indices.iter().try_fold(0u128, |offset, &index| {
            let spare = 128 - types.bits(constants.ty(index)).clamp(1, 128);
            let count = (constants.as_int(index)? << spare) as i128 >> spare;
            let (fixed, stride) = steps.next(constants.as_field_index(index));
            Some(offset.wrapping_add(fixed.into()).wrapping_add((count as u128).wrapping_mul(stride.into())))
        })
    }
}
