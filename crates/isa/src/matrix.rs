//! The operands and modifiers of matrix instructions, and the rules that only they have.

mod hazard;

pub use hazard::{MatrixAccess, MatrixWait};

use crate::{
    Factor, Feature, Field, Format, Illegal, Inst, Matrix, MatrixKind, Modifiers, Operand, Processor, RegRange,
};

impl Inst {
    /// The product that a matrix instruction computes, with the element types that its modifiers choose.
    #[inline]
    pub fn matrix(&self) -> Option<Matrix> {
        self.row().matrix?.with_formats(self.mods.cbsz, self.mods.blgp)
    }

    /// The registers with the C of a matrix instruction, unless that is a constant.
    pub fn addend(&self) -> Option<RegRange> {
        let is_sparse = self.row().matrix?.kind == MatrixKind::Sparse;
        self.range_of(if is_sparse { Field::Dst } else { Field::Src2 })
    }

    /// The registers of each source of a matrix instruction but C.
    pub(crate) fn factors(&self) -> impl Iterator<Item = RegRange> {
        let is_sparse = self.row().matrix.is_some_and(|matrix| matrix.kind == MatrixKind::Sparse);
        let fields = [Field::Src0, Field::Src1, Field::ScaleA, Field::ScaleB];
        fields.into_iter().chain(is_sparse.then_some(Field::Src2)).filter_map(|field| self.range_of(field))
    }

    /// Which byte of its scale operand a scaled matrix instruction applies to a factor.
    pub fn scale_byte(&self, factor: Factor) -> u8 {
        let bit = |bits: u8| bits >> factor as u8 & 1;
        bit(self.op_sel_hi()) << 1 | bit(self.mods.op_sel)
    }

    /// Checks how D and C go together. Each has passed on its own.
    pub(crate) fn check_accumulator(&self, matrix: Matrix, processor: &Processor) -> Result<(), Illegal> {
        const ADDEND: usize = 3;
        let result = self.range(0).ok_or(Illegal::OperandKind(0))?;
        if result.first.is_vgpr() && !processor.has(Feature::UnifiedVectorFile) {
            return Err(Illegal::OperandKind(0));
        }
        match self.addend() {
            None if processor.has(Feature::MatrixConstantBug) => Err(Illegal::OperandKind(ADDEND)),
            Some(addend) if addend.first.is_agpr() != result.first.is_agpr() => Err(Illegal::OperandKind(ADDEND)),
            Some(addend) if matrix.writes_early() && addend != result && addend.overlaps(result) => {
                Err(Illegal::Overlap)
            }
            _ => Ok(()),
        }
    }

    /// The modifiers of a matrix instruction, less those that it has no place for.
    pub(crate) fn usable_matrix_modifiers(&self, processor: &Processor) -> Modifiers {
        let mods = self.mods;
        let Some(matrix) = self.matrix() else { return Modifiers::default() };
        let is_scaled = self.row().format == Format::ScaledMfma;
        let takes_neg = matrix.takes_neg(processor);
        Modifiers {
            cbsz: mods.cbsz & 7,
            abid: if matrix.kind == MatrixKind::MixedFormats { 0 } else { mods.abid & 15 },
            blgp: if takes_neg || matrix.kind == MatrixKind::Sparse { 0 } else { mods.blgp & 7 },
            neg: if takes_neg { mods.neg & 7 } else { 0 },
            op_sel: if is_scaled { mods.op_sel & 3 } else { 0 },
            op_sel_hi: mods.op_sel_hi.filter(|_| is_scaled).map(|bits| bits & 3),
            ..Modifiers::default()
        }
    }

    pub(crate) fn is_in_agprs(&self, field: Field) -> bool {
        matches!(self.operand(field), Operand::Reg(reg) if reg.is_agpr())
    }
}
