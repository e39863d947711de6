//! The intrinsics of the matrix core. Their names and signatures follow from the instruction table.
//!
//! An intrinsic has the name of the first instruction that computes its product, with dots for underscores.

use std::sync::LazyLock;

use wavelift_isa_defs::{Element, Factor, Format, Matrix, MatrixKind, Opcode};

use super::{Class, IntrinsicSignature, Slot};
use crate::Type;

const I32: Slot = Slot::Fixed(Type::I32);
const IMM32: Slot = Slot::Immediate(Type::I32);

/// One of `llvm.amdgcn.mfma.*` and `llvm.amdgcn.smfmac.*`. Each takes A, B and C, and then:
///
/// | Kind | Further arguments |
/// |---|---|
/// | dense | `cbsz`, `abid`, `blgp` |
/// | sparse | the indices of A, `cbsz`, `abid` |
/// | scaled | the formats of A and of B, a byte number and the scales of A, the same two for B |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatrixIntrinsic(Opcode);

struct Row {
    opcode: Opcode,
    matrix: Matrix,
    name: String,
    signature: IntrinsicSignature,
}

/// In the order of the opcodes.
static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let mut rows: Vec<Row> = Vec::new();
    for &opcode in Opcode::ALL {
        let Some(matrix) = opcode.row().matrix else { continue };
        // The instructions with mixed formats are reached through their scaled forms.
        let is_unscaled = matrix.kind == MatrixKind::MixedFormats && opcode.row().format != Format::ScaledMfma;
        if !is_unscaled && !rows.iter().any(|row| row.opcode.has_same_product(opcode)) {
            let name = opcode.name().replace('_', ".").replacen("v.", "llvm.amdgcn.", 1);
            rows.push(Row { opcode, matrix, name, signature: signature(matrix) });
        }
    }
    rows
});

impl MatrixIntrinsic {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| Self(row.opcode))
    }

    pub(super) fn from_stem(stem: &str) -> Option<Self> {
        if !stem.starts_with("amdgcn.mfma.") && !stem.starts_with("amdgcn.smfmac.") {
            return None;
        }
        ROWS.iter().find(|row| row.name.strip_prefix("llvm.") == Some(stem)).map(|row| Self(row.opcode))
    }

    fn row(self) -> &'static Row {
        &ROWS[ROWS.partition_point(|row| (row.opcode as usize) < self.0 as usize)]
    }

    pub(super) fn name(self) -> &'static str {
        &self.row().name
    }

    pub(super) fn signature(self) -> &'static IntrinsicSignature {
        &self.row().signature
    }

    /// The instruction on the first processor that has one.
    pub fn opcode(self) -> Opcode {
        self.0
    }

    pub fn matrix(self) -> Matrix {
        self.row().matrix
    }
}

fn signature(matrix: Matrix) -> IntrinsicSignature {
    let sums = match matrix.a {
        Element::F64 => vector_or_scalar(Type::DOUBLE, matrix.result_dwords() / 2),
        Element::I8 => vector_or_scalar(Type::I32, matrix.result_dwords()),
        _ => vector_or_scalar(Type::FLOAT, matrix.result_dwords()),
    };
    let a = factor_type(matrix, Factor::A);
    let b = factor_type(matrix, Factor::B);
    let (overloads, params): (&[Class], _) = match matrix.kind {
        MatrixKind::Dense => (&[], vec![a, b, sums, IMM32, IMM32, IMM32]),
        MatrixKind::Sparse => (&[], vec![a, b, sums, I32, IMM32, IMM32]),
        MatrixKind::MixedFormats => (
            &[Class::IntVector, Class::IntVector],
            vec![Slot::Overload(0), Slot::Overload(1), sums, IMM32, IMM32, IMM32, I32, IMM32, I32],
        ),
    };
    IntrinsicSignature { overloads, params: params.leak(), result: sums }
}

fn factor_type(matrix: Matrix, factor: Factor) -> Slot {
    let dwords = matrix.factor_dwords(factor);
    match matrix.element(factor) {
        Element::F64 => vector_or_scalar(Type::DOUBLE, dwords / 2),
        Element::F32 | Element::Xf32 => vector_or_scalar(Type::FLOAT, dwords),
        Element::F16 => vector_or_scalar(Type::HALF, 2 * dwords),
        // Only gfx950's products have so wide an A. The others' intrinsics are older than LLVM's use of `bfloat`.
        Element::Bf16 if matrix.factor_dwords(Factor::A) == 4 => vector_or_scalar(Type::BFLOAT, 2 * dwords),
        Element::Bf16 => vector_or_scalar(Type::I16, 2 * dwords),
        _ if dwords == 2 && matrix.kind == MatrixKind::Dense => Slot::Fixed(Type::I64),
        _ => vector_or_scalar(Type::I32, dwords),
    }
}

fn vector_or_scalar(element: Type, length: u8) -> Slot {
    if length == 1 { Slot::Fixed(element) } else { Slot::Vector(element, length.into()) }
}
