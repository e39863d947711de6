//! Constants, constant expressions and the addresses of variables.

use smallvec::smallvec;
use wavelift_ir::{AddressSpace, Const, ConstKind, Global, Operand, Type};

use super::{Origin, Translator};
use crate::Error;
use crate::expand::{Accuracy, Words};
use wavelift_lir::{ObjectData, Op, Space, Value};

impl Translator<'_> {
    pub(super) fn constant(&mut self, constant: Const) -> Result<Words, Error> {
        let module = self.module;
        let ty = module.constants.ty(constant);
        let count = module.types.bits(ty).div_ceil(32) as usize;
        Ok(match *module.constants.kind(constant) {
            ConstKind::Int(bits) if ty == Type::I1 => smallvec![Value::boolean(bits != 0)],
            ConstKind::Int(bits) => self.builder.constant_words(bits, count),
            ConstKind::WideInt(ref value) => {
                let words = value.iter_u32_digits().chain(std::iter::repeat(0)).take(count);
                words.map(|word| self.builder.constant(word)).collect()
            }
            ConstKind::Float(bits) => self.builder.constant_words(bits.into(), count),
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => self.zero(ty),
            ConstKind::Aggregate(ref members) => {
                self.spend(members.len())?;
                let mut words = Words::new();
                members.iter().try_for_each(|&member| self.constant(member).map(|member| words.extend(member)))?;
                words
            }
            ConstKind::Splat(element) => self.get_lanes(element.into(), self.lane_count(ty))?,
            ConstKind::Bytes(ref bytes) => bytes.iter().map(|&byte| self.builder.constant(byte.into())).collect(),
            ConstKind::Global(global) => self.variable_address(global)?,
            ConstKind::Function(function) => {
                return Err(self.unsupported(format_args!(
                    "taking the address of function '{}'",
                    module.functions[function].name
                )));
            }
            ConstKind::GetElementPtr { element, base, ref indices, .. } => {
                let indices: Vec<Operand> = indices.iter().map(|&index| index.into()).collect();
                self.element_pointer(ty, element, base.into(), &indices)?
            }
            ConstKind::Cast(op, value) => self.cast(op, value.into(), ty)?,
            ConstKind::ICmp(predicate, a, b) => self.compare_integers(predicate, a.into(), b.into())?,
            ConstKind::Select(condition, a, b) => self.select(condition.into(), a.into(), b.into())?,
            ConstKind::Binary(op, a, b) => {
                let (a, b) = (self.constant(a)?, self.constant(b)?);
                self.binary(op, ty, [&a, &b], Accuracy::default())?
            }
        })
    }

    fn variable_address(&mut self, global: Global) -> Result<Words, Error> {
        let (variable, types) = (&self.module.globals[global], &self.module.types);
        let (name, align) = (&variable.name, variable.align.unwrap_or(types.align(variable.ty)));
        if let Some(index) = self.context.data[global] {
            return Ok(Words::from_slice(&self.builder.op64(Op::Symbol(index, align), &[])));
        }
        let size = types.alloc_size(variable.ty);
        let size =
            match (variable.address_space, variable.initializer.map(|constant| self.module.constants.kind(constant))) {
                (AddressSpace::LOCAL, None) if size == 0 => None,
                (AddressSpace::LOCAL, None | Some(ConstKind::Undef | ConstKind::Poison)) => Some(size),
                (AddressSpace::LOCAL, _) => {
                    return Err(self.unsupported(format_args!("an initialiser for LDS variable '{name}'")));
                }
                (_, None) => {
                    return Err(self.unsupported(format_args!("variable '{name}', which the module does not define")));
                }
                (AddressSpace::FLAT | AddressSpace::GLOBAL | AddressSpace::CONSTANT, _)
                    if variable.linkage.is_local() =>
                {
                    return Err(
                        self.unsupported(format_args!("variable '{name}', which leads to the address of a function"))
                    );
                }
                (space, _) => {
                    return Err(self.unsupported(format_args!("variable '{name}' in address space {}", space.0)));
                }
            };
        Ok(smallvec![self.object(Origin::Variable(global), ObjectData { space: Space::Lds, size, align })])
    }

    /// The address of the object with this origin.
    pub(super) fn object(&mut self, origin: Origin, data: ObjectData) -> Value {
        let object = *self.objects.entry(origin).or_insert_with(|| self.builder.function.objects.push(data));
        self.builder.op(Op::Object(object), &[])
    }
}
