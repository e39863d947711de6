//! The operation that stands for an instruction of the matrix core.

use std::ops::Range;

use wavelift_isa::{Factor, Format, Matrix, MatrixKind, Opcode};

/// D = A × B + C for the whole wave. The arguments are the dwords of A, of B and of C, and then the indices of a
/// sparse A, or the scales of A and of B. The results are the dwords of D.
///
/// It reads and writes every lane, so either all lanes or none must reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Product {
    pub opcode: Opcode,
    /// These three mean what [`MatrixKind`] says.
    pub cbsz: u8,
    pub abid: u8,
    pub blgp: u8,
    /// Which byte of its scales applies to A, and which to B.
    pub scale_bytes: [u8; 2],
}

impl Product {
    pub fn new(opcode: Opcode) -> Self {
        Self { opcode, cbsz: 0, abid: 0, blgp: 0, scale_bytes: [0; 2] }
    }

    /// The shape and the types. Only an invalid operation has none.
    pub fn matrix(self) -> Option<Matrix> {
        self.opcode.row().matrix?.with_formats(self.cbsz, self.blgp)
    }

    fn is_scaled(self) -> bool {
        self.opcode.row().format == Format::ScaledMfma
    }

    pub fn result_count(self) -> u8 {
        self.matrix().map_or(0, Matrix::result_dwords)
    }

    /// Where the dwords of A or B are among the arguments.
    pub fn factor(self, factor: Factor) -> Range<usize> {
        let dwords = |factor| self.matrix().map_or(0, |matrix| matrix.factor_dwords(factor).into());
        let start = if factor == Factor::A { 0 } else { dwords(Factor::A) };
        start..start + dwords(factor)
    }

    /// Where the dwords of C are among the arguments.
    pub fn addend(self) -> Range<usize> {
        let start = self.factor(Factor::B).end;
        start..start + usize::from(self.result_count())
    }

    pub(crate) fn arg_count(self) -> usize {
        let is_sparse = self.matrix().is_some_and(|matrix| matrix.kind == MatrixKind::Sparse);
        self.addend().end + usize::from(is_sparse) + 2 * usize::from(self.is_scaled())
    }

    /// Whether it is a matrix instruction with a place for each modifier.
    pub(crate) fn is_valid(self) -> bool {
        let Some(matrix) = self.matrix() else { return false };
        let highest_abid = if matrix.kind == MatrixKind::MixedFormats { 0 } else { 15 };
        let highest_blgp = if matrix.kind == MatrixKind::Sparse { 0 } else { 7 };
        let highest_byte = if self.is_scaled() { 3 } else { 0 };
        self.cbsz <= 7
            && self.abid <= highest_abid
            && self.blgp <= highest_blgp
            && self.scale_bytes.iter().all(|&byte| byte <= highest_byte)
    }
}
