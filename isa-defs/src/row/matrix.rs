//! The methods that build the row of a matrix instruction from its product.

use super::Row;
use crate::{Class, Cost, Element, Factor, Field, Format, Matrix, MatrixKind, OperandInfo, Type};

impl Row {
    pub(crate) const fn dense(self, shape: [u8; 3], blocks: u8, elements: [Element; 2], passes: u8) -> Self {
        self.multiplies(MatrixKind::Dense, shape, blocks, elements, passes)
    }

    pub(crate) const fn sparse(self, shape: [u8; 3], blocks: u8, elements: [Element; 2], passes: u8) -> Self {
        self.multiplies(MatrixKind::Sparse, shape, blocks, elements, passes).updates()
    }

    pub(crate) const fn mixed(self, shape: [u8; 3], blocks: u8, elements: [Element; 2], passes: u8) -> Self {
        self.multiplies(MatrixKind::MixedFormats, shape, blocks, elements, passes)
    }

    const fn multiplies(
        mut self,
        kind: MatrixKind,
        [m, n, k]: [u8; 3],
        blocks: u8,
        [a, b]: [Element; 2],
        first_passes: u8,
    ) -> Self {
        const fn factor(field: Field, dwords: u8) -> OperandInfo {
            OperandInfo { dwords, ..OperandInfo::source(field, Class::Vector, Type::B32) }
        }
        let matrix = Matrix { m, n, k, blocks, a, b, kind, first_passes };
        let ty = matrix.result_type();
        let dwords = matrix.result_dwords();
        self = self.push(OperandInfo { dwords, ..OperandInfo::result(Field::Dst, Class::Vector, ty) });
        self = self.push(factor(Field::Src0, matrix.factor_dwords(Factor::A)));
        self = self.push(factor(Field::Src1, matrix.factor_dwords(Factor::B)));
        self = self.push(match kind {
            MatrixKind::Sparse => OperandInfo::source(Field::Src2, Class::Vgpr, Type::B32),
            _ => OperandInfo { dwords, ..OperandInfo::source(Field::Src2, Class::Addend, ty) },
        });
        if matches!(self.format, Format::ScaledMfma) {
            self = self.push(OperandInfo::source(Field::ScaleA, Class::Vgpr, Type::B32));
            self = self.push(OperandInfo::source(Field::ScaleB, Class::Vgpr, Type::B32));
        }
        Self { matrix: Some(matrix), result_count: 1, cost: Cost::Matrix, ..self }
    }
}
