//! The operation that stands for a product of matrices, on CDNA's matrix core or with RDNA's WMMA.

use std::ops::Range;

use wavelift_isa::{Factor, Format, Matrix, MatrixKind, Modifiers, Opcode, Type, WaveSize, Wmma};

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
    /// That of the function. It decides the widths of a WMMA's operands.
    pub wave_size: WaveSize,
    /// For a WMMA on integers, a bit for each factor that is signed, and whether the sums saturate.
    pub signed_factors: u8,
    pub clamp: bool,
    /// Where each element of C and D takes half a dword, whether that is the high one.
    pub uses_high_halves: bool,
}

impl Product {
    pub fn new(opcode: Opcode) -> Self {
        Self {
            opcode,
            cbsz: 0,
            abid: 0,
            blgp: 0,
            scale_bytes: [0; 2],
            wave_size: WaveSize::default(),
            signed_factors: 0,
            clamp: false,
            uses_high_halves: false,
        }
    }

    pub fn wmma(self) -> Option<Wmma> {
        self.opcode.row().wmma
    }

    /// The shape and the types. A valid operation has this or else [`Self::wmma`].
    pub fn matrix(self) -> Option<Matrix> {
        self.opcode.row().matrix?.with_formats(self.cbsz, self.blgp)
    }

    fn is_scaled(self) -> bool {
        self.opcode.row().format == Format::ScaledMfma
    }

    pub fn result_count(self) -> u8 {
        match self.wmma() {
            Some(wmma) => wmma.result_dwords(self.wave_size),
            None => self.matrix().map_or(0, Matrix::result_dwords),
        }
    }

    fn factor_dwords(self, factor: Factor) -> u8 {
        match self.wmma() {
            Some(wmma) => wmma.factor_dwords(factor, self.wave_size),
            None => self.matrix().map_or(0, |matrix| matrix.factor_dwords(factor)),
        }
    }

    pub fn is_sparse(self) -> bool {
        self.wmma().is_some_and(|wmma| wmma.is_sparse)
            || self.matrix().is_some_and(|matrix| matrix.kind == MatrixKind::Sparse)
    }

    /// Where the dwords of A or B are among the arguments.
    pub fn factor(self, factor: Factor) -> Range<usize> {
        let dwords = |factor| usize::from(self.factor_dwords(factor));
        let start = if factor == Factor::A { 0 } else { dwords(Factor::A) };
        start..start + dwords(factor)
    }

    /// Where the dwords of C are among the arguments.
    pub fn addend(self) -> Range<usize> {
        let start = self.factor(Factor::B).end;
        start..start + usize::from(self.result_count())
    }

    pub(crate) fn arg_count(self) -> usize {
        self.addend().end + usize::from(self.is_sparse()) + 2 * usize::from(self.is_scaled())
    }

    /// Whether it is a matrix instruction with a place for each modifier.
    pub fn is_valid(self) -> bool {
        let mut plain = Self::new(self.opcode);
        if let Some(wmma) = self.wmma() {
            let row = self.opcode.row();
            let has_halves = wmma.repeats_factors && matches!(wmma.result, Type::F16 | Type::Bf16);
            plain.wave_size = self.wave_size;
            plain.signed_factors = if row.signs_factors { self.signed_factors & Modifiers::SIGNED_FACTORS } else { 0 };
            plain.clamp = self.clamp && row.takes_clamp;
            plain.uses_high_halves = self.uses_high_halves && has_halves;
            return self == plain;
        }
        let Some(matrix) = self.matrix() else { return false };
        let without_controls = Self { cbsz: 0, abid: 0, blgp: 0, scale_bytes: [0; 2], ..self };
        let highest_abid = if matrix.kind == MatrixKind::MixedFormats { 0 } else { 15 };
        let highest_blgp = if matrix.kind == MatrixKind::Sparse { 0 } else { 7 };
        let highest_byte = if self.is_scaled() { 3 } else { 0 };
        without_controls == plain
            && self.cbsz <= 7
            && self.abid <= highest_abid
            && self.blgp <= highest_blgp
            && self.scale_bytes.iter().all(|&byte| byte <= highest_byte)
    }
}
