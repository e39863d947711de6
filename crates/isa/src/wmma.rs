//! The widths and the modifiers of RDNA's matrix instructions.

use crate::{Element, Factor, Field, Inst, Modifiers, Type, Wmma};

impl Inst {
    pub(crate) fn wmma_dwords(&self, field: Field) -> u8 {
        let wmma = self.row().wmma.expect("every row of the format has a product");
        match field {
            Field::Src0 => wmma.factor_dwords(Factor::A, self.wave_size),
            Field::Src1 => wmma.factor_dwords(Factor::B, self.wave_size),
            Field::Src2 if wmma.is_sparse => 1,
            _ => wmma.result_dwords(self.wave_size),
        }
    }

    /// The instruction's modifiers, less those that it has no place for.
    ///
    /// `neg` and `neg_hi` negate the low and the high halves of 16-bit factors. For a float C they are `neg` and `abs`.
    pub(crate) fn usable_wmma_modifiers(&self, wmma: Wmma) -> Modifiers {
        const FACTORS: u8 = 0b011;
        const ADDEND: u8 = 0b100;
        let row = self.row();
        let mods = self.mods;
        let factors = if matches!(wmma.a, Element::F16 | Element::Bf16) { FACTORS } else { 0 };
        let addend = if wmma.result.is_float() && !wmma.is_sparse { ADDEND } else { 0 };
        let op_sel = match wmma.result {
            _ if wmma.is_sparse => mods.op_sel % wmma.index_sets(self.wave_size),
            Type::F16 | Type::Bf16 if wmma.repeats_factors => mods.op_sel & Modifiers::HIGH_ADDEND,
            _ => 0,
        };
        Modifiers {
            neg: mods.neg & if row.signs_factors { Modifiers::SIGNED_FACTORS } else { factors | addend },
            neg_hi: mods.neg_hi & (factors | addend),
            op_sel,
            clamp: mods.clamp && row.takes_clamp,
            ..Modifiers::default()
        }
    }
}
