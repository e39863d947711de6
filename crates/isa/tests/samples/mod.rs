//! Seeded random instructions. Candidates of all kinds are generated, and those that pass the check are kept.

use fastrand::Rng;
use wavelift_isa::*;

/// One processor of each design, which together have every row.
pub const REPRESENTATIVES: [&str; 13] = [
    "gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100",
    "gfx1151", "gfx1201",
];

/// Up to `count` legal instructions for each form of each row that the processor has, in its default wave size.
pub fn legal_instructions(processor: &Processor, count: usize) -> Vec<Inst> {
    legal_instructions_in(processor, WaveSize::default_on(processor), count)
}

pub fn legal_instructions_in(processor: &Processor, wave_size: WaveSize, count: usize) -> Vec<Inst> {
    let mut generator = Generator { rng: Rng::with_seed(processor.elf_mach.into()), processor, wave_size };
    let mut all = Vec::new();
    for &opcode in Opcode::ALL.iter().filter(|&&opcode| opcode != Opcode::v_dual) {
        for form in forms(opcode.row(), processor) {
            let before = all.len();
            let candidates = (0..20_000).map(|_| generator.candidate(opcode, form));
            all.extend(candidates.filter(|inst| inst.check(processor).is_ok() && !is_beyond_llvm(inst)).take(count));
            assert!(all.len() > before, "no legal {opcode:?} in some form on {}", processor.name);
        }
    }
    if processor.supports(Opcode::v_dual) && wave_size == WaveSize::Wave32 {
        for x in DualOperation::all().filter(|operation| operation.can_be_first()) {
            for y in DualOperation::all() {
                let candidates = (0..20_000).map(|_| generator.halves([x, y]));
                let before = all.len();
                all.extend(
                    candidates
                        .filter_map(|halves| Inst::from_halves(halves, processor).ok())
                        .filter(|pair| !is_beyond_llvm(pair))
                        .take(count.div_ceil(2)),
                );
                assert!(all.len() > before, "no legal pair of {x:?} and {y:?} on {}", processor.name);
            }
        }
    }
    all
}

/// See "Limits of llvm-mc" in docs/errata.md.
fn is_beyond_llvm(inst: &Inst) -> bool {
    if let Some([x, y]) = inst.halves() {
        return x.ranges().any(|range| range.first.is_vgpr() && y.ranges().any(|other| other == range));
    }
    let mods = inst.mods;
    let streams_to_system = mods.temporal_hint == TemporalHint::NonTemporal && mods.scope == CacheScope::System;
    let is_inv_two_pi = matches!(inst.operand(Field::Src2), Operand::Const(0x3E22_F983 | 0x3118 | 0x3E22));
    let is_mixed = matches!(inst.opcode, Opcode::v_ldexp_f16 | Opcode::v_cmp_class_f16 | Opcode::v_cmpx_class_f16);
    let looks_float = is_mixed && inst.operands[2] == Operand::Const(0x3C00);
    let cascades_nearby = mods.temporal_hint == TemporalHint::Cascade && mods.scope < CacheScope::Device;
    mods.glc && streams_to_system || is_inv_two_pi && inst.row().wmma.is_some() || looks_float || cascades_nearby
}

fn forms(row: &Row, processor: &Processor) -> Vec<FormGenerator> {
    let Some((format, _)) = row.encoding(processor) else { return Vec::new() };
    let has = |feature| processor.has(feature);
    // LLVM prints both encodings of `v_nop` alike, so the long one has a golden test instead.
    let is_long = format == Format::Vop3 || row.has_vop3_form_on(processor) && !row.operands().is_empty();
    let extends = format.is_short_valu() && (row.has_extended_forms || row.takes_dpp);
    let has_sdwa =
        extends && has(Feature::Sdwa) && (!row.operands()[0].is_read || processor.generation == Generation::Gfx8);
    let has_dpp = extends && (row.has_dpp_form() || row.takes_dpp && (format != Format::Vopc || has(Feature::Vop3Dpp)));
    let has_long_dpp = row.takes_dpp && has(Feature::Vop3Dpp) && (is_long || format == Format::Vop3p);
    let all: [(bool, FormGenerator); 7] = [
        (format != Format::Vop3, |_| Form::Native),
        (is_long, |_| Form::Vop3),
        (has_sdwa, sdwa),
        (has_dpp && has(Feature::Dpp), |rng| Form::Dpp(dpp(rng))),
        (has_dpp && has(Feature::Dpp8), |rng| Form::Dpp8(dpp8(rng))),
        (has_long_dpp, |rng| Form::Vop3Dpp(dpp(rng))),
        (has_long_dpp, |rng| Form::Vop3Dpp8(dpp8(rng))),
    ];
    all.into_iter().filter_map(|(exists, form)| exists.then_some(form)).collect()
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

fn dpp8(rng: &mut Rng) -> Dpp8 {
    Dpp8::from_bits(rng.u32(..), rng.bool())
}

fn dpp(rng: &mut Rng) -> Dpp {
    let controls = std::iter::repeat_with(|| if rng.u8(..8) == 0 { rng.u16(..0x100) } else { rng.u16(0x100..0x170) });
    let control = controls.filter_map(DppControl::from_bits).next().unwrap();
    let fetch_inactive = sometimes(rng, |_| true);
    Dpp { control, row_mask: rng.u8(..16), bank_mask: rng.u8(..16), bound_ctrl: rng.bool(), fetch_inactive }
}

struct Generator<'a> {
    rng: Rng,
    processor: &'a Processor,
    wave_size: WaveSize,
}

impl Generator<'_> {
    fn candidate(&mut self, opcode: Opcode, form: FormGenerator) -> Inst {
        let mut inst = Inst { form: form(&mut self.rng), wave_size: self.wave_size, ..Inst::new(opcode, &[]) };
        for (operand, info) in inst.operands.iter_mut().zip(opcode.row().operands()) {
            *operand = self.operand(info);
        }
        if opcode.row().compares_into_exec() && self.processor.has(Feature::CmpxWritesOnlyExec) {
            inst.operands[0] = Reg::EXEC.into();
        }
        if matches!(opcode, Opcode::v_div_scale_f32 | Opcode::v_div_scale_f64) {
            inst.operands[3] = inst.operands[2];
        }
        let usual_op_sel_hi = inst.op_sel_hi();
        inst.mods = match opcode.row().format {
            Format::Mfma | Format::ScaledMfma => self.matrix_modifiers(),
            format if format.is_valu() => self.vector_modifiers(opcode.row()),
            format if format.is_salu() && self.rng.bool() => Modifiers::default(),
            _ => self.memory_modifiers(opcode.row()),
        };
        inst.mods.op_sel_hi.take_if(|bits| *bits == usual_op_sel_hi);
        inst
    }

    fn halves(&mut self, operations: [DualOperation; 2]) -> [Inst; 2] {
        let constant = self.constant(Type::F32);
        operations.map(|operation| {
            let mut half = self.candidate(operation.opcode(), |_| Form::Native).with(Modifiers::default());
            if let Some(index) = half.row().position(Field::Literal) {
                half.operands[index] = constant;
            }
            half
        })
    }

    fn operand(&mut self, info: &OperandInfo) -> Operand {
        let kind = self.rng.u8(..8);
        match info.class {
            _ if info.is_optional && kind < 4 => Operand::Off,
            _ if info.ty == Type::Mask && kind < 6 => Reg::VCC.into(),
            Class::Immediate if info.field == Field::Imm16 => {
                Operand::Const(self.rng.u64(..[8, 8, 8, 0x100, 0x800].get(usize::from(kind)).unwrap_or(&0x10000)))
            }
            Class::Null => Reg::NULL.into(),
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
                1 => pick(&mut self.rng, &[102, 104, 106, 107, 124, 125, 126, 127]),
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

    fn memory_modifiers(&mut self, row: &Row) -> Modifiers {
        let rng = &mut self.rng;
        let has_dlc = self.processor.has(Feature::DlcBit);
        let has_hints = self.processor.has(Feature::TemporalHints);
        let hints = row.memory.filter(|_| has_hints).map(|memory| TemporalHint::of(memory.access));
        let temporal_hint = hints.map_or(TemporalHint::Regular, |hints| pick(rng, hints).0);
        let limit = pick(rng, &[0, 256, 1024, 4096, 0x10000, 0x10_0000, 2048, 0x80_0000]);
        Modifiers {
            glc: sometimes(rng, |_| true),
            slc: sometimes(rng, |_| true),
            sc1: sometimes(rng, |_| true),
            dlc: has_dlc && sometimes(rng, |_| true),
            scope: hints.map_or(CacheScope::default(), |_| pick(rng, &CacheScope::ALL)),
            temporal_hint,
            offen: sometimes(rng, |_| true),
            idxen: sometimes(rng, |_| true),
            addr64: sometimes(rng, |_| true),
            offset: pick(rng, &[limit, limit - 1, limit - 4, -limit, -limit - 1, limit / 7]),
            offset1: sometimes(rng, |rng| rng.u8(..)),
            ..Modifiers::default()
        }
    }
}
