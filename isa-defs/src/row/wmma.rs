//! The methods that build the row of one of RDNA's matrix instructions from its product.

use super::Row;
use crate::{Class, Cost, Element, Factor, Field, OperandInfo, Type, WaveSize, Wmma};

impl Row {
    pub(crate) const fn wmma(self, k: u8, [a, b]: [Element; 2], result: Type) -> Self {
        self.multiplies_tiles(Wmma { k, a, b, result, is_sparse: false, repeats_factors: false })
    }

    pub(crate) const fn repeating_wmma(self, k: u8, [a, b]: [Element; 2], result: Type) -> Self {
        let row = self.multiplies_tiles(Wmma { k, a, b, result, is_sparse: false, repeats_factors: true });
        // A result of 16 bits keeps the other half of each register.
        if matches!(result, Type::F16 | Type::Bf16) { row.updates() } else { row }
    }

    pub(crate) const fn sparse_wmma(self, k: u8, [a, b]: [Element; 2], result: Type) -> Self {
        self.multiplies_tiles(Wmma { k, a, b, result, is_sparse: true, repeats_factors: false }).updates()
    }

    const fn multiplies_tiles(mut self, wmma: Wmma) -> Self {
        const fn factor(field: Field, dwords: u8) -> OperandInfo {
            OperandInfo { dwords, ..OperandInfo::source(field, Class::Vgpr, Type::B32) }
        }
        // The smaller wave needs the more registers.
        let dwords = wmma.result_dwords(WaveSize::Wave32);
        self = self.push(OperandInfo { dwords, ..OperandInfo::result(Field::Dst, Class::Vgpr, wmma.result) });
        self = self.push(factor(Field::Src0, wmma.factor_dwords(Factor::A, WaveSize::Wave32)));
        self = self.push(factor(Field::Src1, wmma.factor_dwords(Factor::B, WaveSize::Wave32)));
        self = self.push(match wmma.is_sparse {
            true => OperandInfo::source(Field::Src2, Class::Vgpr, Type::B32),
            false => OperandInfo { dwords, ..OperandInfo::source(Field::Src2, Class::Addend, wmma.result) },
        });
        let is_integer = matches!(wmma.result, Type::B32);
        Self {
            wmma: Some(wmma),
            result_count: 1,
            cost: Cost::Matrix,
            takes_clamp: is_integer,
            signs_factors: is_integer,
            ..self
        }
    }
}
