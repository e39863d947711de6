//! Seeded random instructions. Candidates of all kinds are generated, and those that pass the check are kept.

use fastrand::Rng;
use wavelift_isa::*;

/// Up to `count` legal instructions for each form of each row that the processor has.
pub fn legal_instructions(processor: &Processor, count: usize) -> Vec<Inst> {
    let mut generator = Generator { rng: Rng::with_seed(processor.elf_mach.into()), processor };
    let mut all = Vec::new();
    for &opcode in Opcode::ALL {
        let row = opcode.row();
        let Some((format, _)) = row.encoding(processor) else { continue };
        let extends = |feature| row.has_extended_forms && format != Format::Vop3 && processor.has(feature);
        let mut forms: Vec<FormGenerator> = Vec::new();
        if format != Format::Vop3 {
            forms.push(|_| Form::Native);
        }
        if format == Format::Vop3 || row.has_vop3_form {
            forms.push(|_| Form::Vop3);
        }
        if extends(Feature::Sdwa) && (!row.operands()[0].is_read || processor.generation == Generation::Gfx8) {
            forms.push(sdwa);
        }
        if extends(Feature::Dpp) && row.has_dpp_form() {
            forms.push(dpp);
        }
        for form in forms {
            let before = all.len();
            let candidates = (0..20_000).map(|_| generator.candidate(opcode, form));
            all.extend(candidates.filter(|inst| inst.check(processor).is_ok()).take(count));
            assert!(all.len() > before, "no legal {opcode:?} in some form on {}", processor.name);
        }
    }
    all
}

type FormGenerator = fn(&mut Rng) -> Form;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn sometimes<T: Default>(rng: &mut Rng, make: impl FnOnce(&mut Rng) -> T) -> T {
    if rng.u8(..3) == 0 { make(rng) } else { T::default() }
}

fn sdwa(rng: &mut Rng) -> Form {
    Form::Sdwa(Sdwa {
        dst_sel: sometimes(rng, |rng| pick(rng, &Select::ALL)),
        dst_unused: sometimes(rng, |rng| pick(rng, &Unused::ALL)),
        src_sel: [pick(rng, &Select::ALL), sometimes(rng, |rng| pick(rng, &Select::ALL))],
        sext: sometimes(rng, |rng| rng.u8(..4)),
    })
}

fn dpp(rng: &mut Rng) -> Form {
    let controls = std::iter::repeat_with(|| if rng.u8(..8) == 0 { rng.u16(..0x100) } else { rng.u16(0x100..0x160) });
    let control = controls.filter_map(DppControl::from_bits).next().unwrap();
    Form::Dpp(Dpp { control, row_mask: rng.u8(..16), bank_mask: rng.u8(..16), bound_ctrl: rng.bool() })
}

struct Generator<'a> {
    rng: Rng,
    processor: &'a Processor,
}

impl Generator<'_> {
    fn candidate(&mut self, opcode: Opcode, form: FormGenerator) -> Inst {
        let mut inst = Inst { form: form(&mut self.rng), ..Inst::new(opcode, &[]) };
        for (operand, info) in inst.operands.iter_mut().zip(opcode.row().operands()) {
            *operand = self.operand(info);
        }
        if matches!(opcode, Opcode::v_div_scale_f32 | Opcode::v_div_scale_f64) {
            inst.operands[3] = inst.operands[2];
        }
        let usual_op_sel_hi = inst.op_sel_hi();
        inst.mods = match opcode.row().format {
            Format::Mfma | Format::ScaledMfma => self.matrix_modifiers(),
            format if format.is_valu() => self.vector_modifiers(opcode.row()),
            _ => self.memory_modifiers(),
        };
        inst.mods.op_sel_hi.take_if(|bits| *bits == usual_op_sel_hi);
        inst
    }

    fn operand(&mut self, info: &OperandInfo) -> Operand {
        let kind = self.rng.u8(..8);
        match info.class {
            _ if info.is_optional && kind < 4 => Operand::Off,
            _ if info.ty == Type::Mask && kind < 6 => Reg::VCC.into(),
            Class::Immediate if info.field == Field::Imm16 => {
                Operand::Const(if kind < 3 { self.rng.u64(..8) } else { self.rng.u64(..0x10000) })
            }
            Class::Immediate => self.constant(info.ty),
            Class::Scalar | Class::Any if kind < 2 => self.constant(info.ty),
            Class::Any if kind > 2 => Reg::vgpr(self.rng.u16(..256)).into(),
            Class::Addend if kind < 2 => self.constant(info.ty),
            Class::Vector | Class::Addend => {
                let is_odd_allowed = info.dwords == 1 || !self.processor.has(Feature::AlignedVectorTuples);
                let number = self.rng.u16(..256) & if is_odd_allowed { !0 } else { !1 };
                if kind.is_multiple_of(2) { Reg::vgpr(number) } else { Reg::agpr(number) }.into()
            }
            Class::Agpr => Reg::agpr(self.rng.u16(..256)).into(),
            Class::Vgpr if kind == 7 => Reg::agpr(self.rng.u16(..256)).into(),
            Class::Vgpr => Reg::vgpr(self.rng.u16(..256)).into(),
            _ => self.scalar_register().into(),
        }
    }

    fn scalar_register(&mut self) -> Reg {
        loop {
            let code = match self.rng.u8(..4) {
                0 => self.rng.u32(100..256),
                1 => pick(&mut self.rng, &[102, 104, 106, 107, 124, 126, 127]),
                _ => self.rng.u32(..104),
            };
            if let Some(reg) = Reg::from_code(code, self.processor.generation) {
                return reg;
            }
        }
    }

    fn constant(&mut self, ty: Type) -> Operand {
        const EDGES: [u32; 10] =
            [1, 65, 0x3C00, 0x7FFF, 0xFFEF, 0xFFFF, 0x3E22_F983, 0x8000_0000, 0xFFFF_FFEF, u32::MAX];
        let constant = match self.rng.u8(..4) {
            0 => Constant::Inline(self.rng.u8(128..=208)),
            1 => Constant::Inline(self.rng.u8(240..=248)),
            2 => Constant::Literal(pick(&mut self.rng, &EDGES)),
            _ => Constant::Literal(self.rng.u32(..) & ty.constant_mask() as u32),
        };
        Operand::Const(ty.decode_constant(constant, self.processor).unwrap_or(0))
    }

    fn vector_modifiers(&mut self, row: &Row) -> Modifiers {
        let rng = &mut self.rng;
        Modifiers {
            neg: sometimes(rng, |rng| rng.u8(..8)),
            abs: sometimes(rng, |rng| rng.u8(..8)),
            neg_hi: sometimes(rng, |rng| rng.u8(..8)),
            op_sel: sometimes(rng, |rng| rng.u8(..16)),
            op_sel_hi: sometimes(rng, |rng| Some(rng.u8(..8))),
            clamp: sometimes(rng, |_| true),
            omod: sometimes(rng, |rng| pick(rng, &Omod::ALL)),
            truth_table: if row.takes_truth_table { rng.u8(..) } else { 0 },
            ..Modifiers::default()
        }
    }

    fn matrix_modifiers(&mut self) -> Modifiers {
        let rng = &mut self.rng;
        Modifiers {
            cbsz: sometimes(rng, |rng| rng.u8(..9)),
            abid: sometimes(rng, |rng| rng.u8(..17)),
            blgp: sometimes(rng, |rng| rng.u8(..9)),
            neg: sometimes(rng, |rng| rng.u8(..8)),
            op_sel: sometimes(rng, |rng| rng.u8(..5)),
            op_sel_hi: sometimes(rng, |rng| Some(rng.u8(..5))),
            ..Modifiers::default()
        }
    }

    fn memory_modifiers(&mut self) -> Modifiers {
        let rng = &mut self.rng;
        let limit = pick(rng, &[0, 256, 1024, 4096, 0x10000, 0x10_0000]);
        Modifiers {
            glc: sometimes(rng, |_| true),
            slc: sometimes(rng, |_| true),
            sc1: sometimes(rng, |_| true),
            offen: sometimes(rng, |_| true),
            idxen: sometimes(rng, |_| true),
            addr64: sometimes(rng, |_| true),
            offset: pick(rng, &[limit, limit - 1, limit - 4, -limit, -limit - 1, limit / 7]),
            offset1: sometimes(rng, |rng| rng.u8(..)),
            ..Modifiers::default()
        }
    }
}
