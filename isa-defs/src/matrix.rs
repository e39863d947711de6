//! What a row says about an instruction of the matrix core, which computes D = A × B + C for the whole wave.
//!
//! Such an instruction ignores EXEC: it reads and writes every lane, and each result depends on other lanes' sources.

pub(crate) mod hazard;
pub(crate) mod layout;
pub(crate) mod rows;

use crate::{Feature, Format, Opcode, Processor, Type};

/// The type of the elements of A or B.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    F64,
    F32,
    /// An f32 of which only the top 10 fraction bits count.
    Xf32,
    F16,
    Bf16,
    I8,
    I4,
    /// E4M3: as OCP defines it with [`Feature::OcpFloat8`].
    Fp8,
    /// E5M2, likewise.
    Bf8,
    /// E2M3.
    Fp6,
    /// E3M2.
    Bf6,
    /// E2M1.
    Fp4,
}

impl Element {
    /// The types that `cbsz` and `blgp` choose in the `f8f6f4` instructions, in the order of their encodings.
    pub const SELECTABLE: [Self; 5] = [Self::Fp8, Self::Bf8, Self::Fp6, Self::Bf6, Self::Fp4];

    pub const fn bits(self) -> u8 {
        match self {
            Self::F64 => 64,
            Self::F32 | Self::Xf32 => 32,
            Self::F16 | Self::Bf16 => 16,
            Self::I8 | Self::Fp8 | Self::Bf8 => 8,
            Self::Fp6 | Self::Bf6 => 6,
            Self::I4 | Self::Fp4 => 4,
        }
    }
}

/// One of the two matrices that are multiplied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    A,
    B,
}

/// What the fields `cbsz`, `abid` and `blgp` of an instruction mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MatrixKind {
    /// They broadcast blocks of A and lanes of B, except with f64, which has no broadcasts.
    Dense,
    /// A holds two of every four elements of a row, and C is the old D. The last operand says where the two belong,
    /// and `cbsz` and `abid` choose the part of it that is read.
    Sparse,
    /// `cbsz` chooses the element type of A, and `blgp` that of B.
    MixedFormats,
}

/// The part of the hardware that does the multiplications. Hazards depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pipeline {
    /// AMD's XDL: everything but f64, and from gfx942 but f32.
    Xdl,
    /// AMD's SGEMM.
    Single,
    /// AMD's DGEMM.
    Double,
}

/// `blocks` independent products, each of an `m` × `k` matrix and a `k` × `n` one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    pub m: u8,
    pub n: u8,
    pub k: u8,
    pub blocks: u8,
    /// With [`MatrixKind::MixedFormats`], a row has the widest types. [`Matrix::with_formats`] gives the real ones.
    pub a: Element,
    pub b: Element,
    pub kind: MatrixKind,
    /// On the first processor that has the row. [`Matrix::passes`] is complete.
    pub(crate) first_passes: u8,
}

impl Matrix {
    /// The cycles of one pass.
    pub const PASS_CYCLES: u8 = 4;

    /// The same product with the element types that these fields choose, unless one of them names none.
    pub fn with_formats(self, cbsz: u8, blgp: u8) -> Option<Self> {
        if self.kind != MatrixKind::MixedFormats {
            return Some(self);
        }
        let a = *Element::SELECTABLE.get(usize::from(cbsz))?;
        let b = *Element::SELECTABLE.get(usize::from(blgp))?;
        Some(Self { a, b, ..self })
    }

    pub const fn element(self, factor: Factor) -> Element {
        match factor {
            Factor::A => self.a,
            Factor::B => self.b,
        }
    }

    /// The type of the elements of C and D. A constant C gives each element its value.
    pub const fn result_type(self) -> Type {
        match self.a {
            Element::F64 => Type::F64,
            Element::I8 => Type::B32,
            _ => Type::F32,
        }
    }

    pub const fn factor_dwords(self, factor: Factor) -> u8 {
        (self.factor_items(factor) * self.element(factor).bits() as usize / 32) as u8
    }

    /// The width of C and of D.
    pub const fn result_dwords(self) -> u8 {
        self.result_items() as u8 * self.result_type().dwords()
    }

    /// Whether part of D is written before the sources are all read. D must then be exactly C or apart from it, which
    /// the encoder checks, and should be apart from the other sources, as LLVM keeps it.
    pub const fn writes_early(self) -> bool {
        self.result_dwords() > 4
    }

    /// For how many passes it keeps the matrix core busy: 2, 4, 8 or 16.
    pub const fn passes(self, processor: &Processor) -> u8 {
        match (self.kind, self.a) {
            (MatrixKind::MixedFormats, _) if self.a.bits() < 8 && self.b.bits() < 8 => self.first_passes / 2,
            (_, Element::F64) if self.blocks == 1 && processor.has(Feature::Cdna4Matrix) => self.first_passes * 2,
            _ => self.first_passes,
        }
    }

    pub const fn pipeline(self, processor: &Processor) -> Pipeline {
        match self.a {
            Element::F64 => Pipeline::Double,
            Element::F32 if processor.has(Feature::Cdna3Matrix) => Pipeline::Single,
            _ => Pipeline::Xdl,
        }
    }

    /// Whether the bits of `blgp` are `neg`, and negate A, B and C.
    pub const fn takes_neg(self, processor: &Processor) -> bool {
        matches!(self.a, Element::F64) && processor.has(Feature::Cdna3Matrix)
    }
}

impl Processor {
    /// Its instruction that computes the same product as `opcode`. gfx942 renamed the instructions that it kept, and
    /// renumbered some, so they have two rows. LLVM's intrinsics have the older names.
    pub fn same_product(&self, opcode: Opcode) -> Option<Opcode> {
        self.opcodes(opcode.row().format).find(|&candidate| candidate.has_same_product(opcode))
    }

    /// Its instruction that computes the same product as the scaled `opcode`, but takes no scales.
    pub fn unscaled_product(&self, opcode: Opcode) -> Option<Opcode> {
        self.opcodes(Format::Mfma).find(|candidate| candidate.row().matrix == opcode.row().matrix)
    }
}

impl Opcode {
    /// Whether both are matrix instructions that differ at most in their names, their numbers and their speed.
    pub fn has_same_product(self, other: Self) -> bool {
        let product = |opcode: Self| opcode.row().matrix.map(|matrix| Matrix { first_passes: 0, ..matrix });
        product(self).is_some() && product(self) == product(other) && self.row().format == other.row().format
    }
}
