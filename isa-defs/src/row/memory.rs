//! The methods that build the row of a memory instruction: its address operands, and what it accesses.

use super::Row;
use crate::{Access, Atomic, Class, Field, Format, Implicit, Memory, OperandInfo, Part, Type};

impl Row {
    pub(super) const fn with_memory_operands(mut self, results: &[Type], sources: &[Type]) -> Self {
        use {Class::*, Field::*, OperandInfo as Info};
        const fn base(ty: Type) -> Info {
            Info::source(Base, Sgpr, ty).excluding(Implicit::M0_AND_EXEC)
        }
        if let [ty] = results {
            let class = if matches!(self.format, Format::Smem) { Sgpr } else { Vgpr };
            self = self.push(Info::result(Dst, class, *ty).excluding(Implicit::M0_AND_EXEC));
        }
        match (self.format, results, sources) {
            (Format::Smem, _, []) | (_, [], []) => self,
            (Format::Smem, _, [ty, ..]) => {
                self.push(base(*ty)).push(Info::source(Offset, Sgpr, Type::B32).excluding(Implicit::EXEC).optional())
            }
            (Format::Ds, ..) => self.push(Info::source(Address, Vgpr, Type::B32)).with_data(sources),
            (Format::Mubuf, ..) => self
                .with_data(sources)
                .push(Info::source(Address, Vgpr, Type::B64).optional())
                .push(base(Type::B128))
                .push(Info::source(Offset, Scalar, Type::B32)),
            (Format::Flat, ..) => self.push(Info::source(Address, Vgpr, Type::B64)).with_data(sources),
            (Format::Global, ..) => {
                self.push(Info::source(Address, Vgpr, Type::B64)).with_data(sources).push(base(Type::B64).optional())
            }
            _ => self
                .push(Info::source(Address, Vgpr, Type::B32).optional())
                .with_data(sources)
                .push(base(Type::B32).optional()),
        }
    }

    const fn with_data(mut self, data: &[Type]) -> Self {
        let mut i = 0;
        while i < data.len() {
            self = self.push(OperandInfo::source([Field::Data0, Field::Data1][i], Class::Vgpr, data[i]));
            i += 1;
        }
        self
    }

    const fn accesses(self, access: Access, bytes: u8) -> Self {
        Self { memory: Some(Memory::new(access, bytes)), ..self }
    }

    const fn memory_mut(&mut self) -> &mut Memory {
        self.memory.as_mut().expect("the access is stated first")
    }

    pub(crate) const fn load(self, bytes: u8) -> Self {
        self.accesses(Access::Load, bytes)
    }

    pub(crate) const fn store(self, bytes: u8) -> Self {
        self.accesses(Access::Store, bytes)
    }

    pub(crate) const fn cache_control(self) -> Self {
        self.accesses(Access::CacheControl, 0)
    }

    /// In vector memory the old value comes back only with `glc`; a buffer atomic puts it over its data.
    pub(crate) const fn atomic(mut self, operation: Atomic, bytes: u8) -> Self {
        self.operands[0].is_optional = matches!(self.format, Format::Flat | Format::Global);
        self.accesses(Access::Atomic(operation), bytes)
    }

    /// An atomic on the LDS counter whose address is in M0. It has a result, and no other operand.
    pub(crate) const fn counts_lanes(self, operation: Atomic) -> Self {
        Self { operand_count: 1, ..self.atomic(operation, 4).reads(Implicit::M0) }
    }

    pub(crate) const fn formatted(mut self) -> Self {
        self.memory_mut().is_formatted = true;
        self
    }

    pub(crate) const fn transposed(mut self, element_bits: u8) -> Self {
        self.memory_mut().transposed_bits = Some(element_bits);
        self
    }

    /// The data goes to LDS, at the address in M0, so the load loses its result.
    pub(crate) const fn into_lds(mut self) -> Self {
        self.memory_mut().is_into_lds = true;
        self.result_count = 0;
        self.operand_count -= 1;
        let mut index = 0;
        while index < self.operand_count as usize {
            self.operands[index] = self.operands[index + 1];
            index += 1;
        }
        self.reads(Implicit::M0)
    }

    pub(crate) const fn signed(mut self) -> Self {
        self.memory_mut().sign_extends = true;
        self
    }

    pub(crate) const fn half(mut self, part: Part) -> Self {
        self.memory_mut().part = part;
        self.updates()
    }

    pub(crate) const fn pair(mut self, stride: u16) -> Self {
        self.memory_mut().pair_stride = Some(stride);
        self
    }
}
