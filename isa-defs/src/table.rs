//! One row per instruction that compute code can contain.
//!
//! A row has the mnemonic, the opcode numbers, the types of the results and the sources, and calls to the builder
//! methods of [`Row`] for whatever its format does not imply.
//!
//! An opcode number holds from its generation until a later entry changes it, or removes the instruction with `_`.
//! So `[gfx7 0x1D, gfx8 0x22]` is missing on gfx6 and 0x22 on gfx9, and `[gfx6 0x26, gfx8 _]` ends with gfx7.
//! Instructions move between VOP2 and VOP3, whose own numbers are those above 0xFF, so there the number tells the format.
//!
//! The rows stand in the files of this module. Each has a macro that adds them to those before it, and passes all on.

mod comparison;
mod long_vector;
mod memory;
mod scalar;
mod short_vector;
pub(crate) mod spellings;
mod wmma;

use crate::Atomic::*;
use crate::Class::{Agpr, Any, Scalar, Vgpr};
use crate::Cost::{Multiply, Transcendental};
use crate::Element::*;
use crate::Feature::*;
use crate::Flow::{Branch, Call, End, IndirectJump, Jump};
use crate::Part::{High, Low};
use crate::matrix::rows::matrix_rows;
use crate::{Format, Generation, Implicit, Row, Type};
use Opcode::*;
use comparison::comparison_rows;
use long_vector::long_vector_rows;
use memory::memory_rows;
use scalar::scalar_rows;
use short_vector::short_vector_rows;
use wmma::wmma_rows;

const SCC: Implicit = Implicit::SCC;
const VCC: Implicit = Implicit::VCC;
const EXEC: Implicit = Implicit::EXEC;
const M0: Implicit = Implicit::M0;

#[rustfmt::skip]
macro_rules! generation {
    (gfx6) => { Generation::Gfx6 };
    (gfx7) => { Generation::Gfx7 };
    (gfx8) => { Generation::Gfx8 };
    (gfx9) => { Generation::Gfx9 };
    (gfx10) => { Generation::Gfx10 };
    (gfx11) => { Generation::Gfx11 };
    (gfx12) => { Generation::Gfx12 };
}
use generation;

#[rustfmt::skip]
macro_rules! number {
    (_) => { None };
    ($number:literal) => { Some($number) };
}

macro_rules! instructions {
    ([] $($format:ident {
        $(
            $name:ident
            [$($since:ident $number:tt),+]
            ($($result:ident)* = $($source:ident)*)
            $($method:ident $arguments:tt)*;
        )*
    })*) => {
        /// An instruction, under its gfx9 mnemonic, or else its first.
        ///
        /// Earlier generations gave some of these names to other rows: gfx8's `v_add_u32` and gfx6's `v_add_i32` are
        /// `v_add_co_u32`, and gfx8's `v_fma_f16` is `v_fma_legacy_f16`.
        #[allow(non_camel_case_types)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Opcode {
            $($($name,)*)*
        }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$($($name,)*)*];
        }

        pub(crate) const NAMES: &str = concat!($($(stringify!($name), " ",)*)*);

        pub(crate) static ROWS: [Row; Opcode::ALL.len()] = [$($(
            Row::new(
                Format::$format,
                &[$((generation!($since), number!($number))),+],
                &[$(Type::$result),*],
                &[$(Type::$source),*],
            )
            $(.$method $arguments)*,
        )*)*];
    };
}

scalar_rows! { [short_vector_rows comparison_rows long_vector_rows memory_rows matrix_rows wmma_rows instructions] }
