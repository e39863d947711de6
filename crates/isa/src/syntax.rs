//! The spellings of LLVM's assembly syntax. The printer and the parser both take them from here.

use crate::{
    Access, CacheScope, DppControl, Feature, Form, Format, Generation, Inst, Modifiers, Omod, Opcode, Processor,
    Relocation, Row, Select, TemporalHint, Type, Unused, Waitcnt,
};

/// Label 3 is `.L3`, unless the caller gives another prefix.
pub(crate) const LABEL_PREFIX: &str = ".L";
/// Symbol 3 is `symbol3`, unless the caller gives it a name.
pub(crate) const SYMBOL_PREFIX: &str = "symbol";

pub(crate) const SHORT_SUFFIX: &str = "_e32";
pub(crate) const VOP3_SUFFIX: &str = "_e64";
pub(crate) const SDWA_SUFFIX: &str = "_sdwa";
pub(crate) const DPP_SUFFIX: &str = "_dpp";
pub(crate) const VOP3_DPP_SUFFIX: &str = "_e64_dpp";

/// It takes the place of `v_` in the mnemonic of each half of a dual-issue pair.
pub(crate) const DUAL_PREFIX: &str = "v_dual_";
pub(crate) const DUAL_SEPARATOR: &str = "::";

/// What follows a VGPR to name its low or its high half.
pub(crate) const HALF_SUFFIXES: [&str; 2] = [".l", ".h"];

pub(crate) const DPP8: &str = "dpp8";
pub(crate) const FETCH_INACTIVE: &str = "fi";
pub(crate) const BYTE_SEL: &str = "byte_sel";
pub(crate) const INDEX_KEY: &str = "index_key";
/// RDNA's name for `row_newbcast`.
pub(crate) const ROW_SHARE: &str = "row_share";

/// The parts of the operand of `s_delay_alu`.
pub(crate) const DELAY_FIRST: &str = "instid0";
pub(crate) const DELAY_DISTANCE: &str = "instskip";
pub(crate) const DELAY_SECOND: &str = "instid1";

pub(crate) const CACHE_SCOPES: [(CacheScope, &str); 4] = [
    (CacheScope::ComputeUnit, "SCOPE_CU"),
    (CacheScope::ShaderEngine, "SCOPE_SE"),
    (CacheScope::Device, "SCOPE_DEV"),
    (CacheScope::System, "SCOPE_SYS"),
];

/// The hints of an atomic that returns the old value.
pub(crate) const RETURNING_HINTS: [(TemporalHint, &str); 2] =
    [(TemporalHint::Regular, "TH_ATOMIC_RETURN"), (TemporalHint::NonTemporal, "TH_ATOMIC_NT_RETURN")];

/// The names that these hints have at the scope of the system.
pub(crate) const BYPASS_HINTS: [(TemporalHint, &str); 2] =
    [(TemporalHint::LastUse, "TH_LOAD_BYPASS"), (TemporalHint::WriteBack, "TH_STORE_BYPASS")];

/// The value of an instruction's `th`, unless that can be left out.
pub(crate) fn temporal_hint(access: Access, mods: &Modifiers) -> Option<&'static str> {
    let hint = mods.temporal_hint;
    let own = TemporalHint::of(access).iter().find(|&&(known, ..)| known == hint && hint != TemporalHint::Regular);
    let returning = spelling(&RETURNING_HINTS, hint).filter(|_| mods.glc);
    let bypassing = spelling(&BYPASS_HINTS, hint).filter(|_| mods.scope == CacheScope::System);
    returning.or(bypassing).or(own.map(|&(.., name)| name))
}

/// Other names that assemblers take for instructions.
pub(crate) const ALIASES: [(Opcode, &str); 2] =
    [(Opcode::v_accvgpr_read_b32, "v_accvgpr_read"), (Opcode::v_accvgpr_write_b32, "v_accvgpr_write")];

/// Registers that the hardware has and the tables do not, apart from most of the trap handler's `ttmp`.
pub(crate) const UNSUPPORTED_REGISTERS: &[&str] = &[
    "vccz",
    "src_vccz",
    "execz",
    "src_execz",
    "lds_direct",
    "src_lds_direct",
    "pops_exiting_wave_id",
    "src_pops_exiting_wave_id",
    "xnack_mask",
    "xnack_mask_lo",
    "xnack_mask_hi",
    "tba",
    "tba_lo",
    "tba_hi",
    "tma",
    "tma_lo",
    "tma_hi",
    "pc",
];

pub(crate) const DST_SEL: &str = "dst_sel";
pub(crate) const DST_UNUSED: &str = "dst_unused";
pub(crate) const SRC0_SEL: &str = "src0_sel";
pub(crate) const SRC1_SEL: &str = "src1_sel";
pub(crate) const SDWA_MODIFIERS: [&str; 4] = [DST_SEL, DST_UNUSED, SRC0_SEL, SRC1_SEL];

/// Before a [`Flag`], it says that the flag is off.
pub(crate) const NEGATION: &str = "no";

/// The modifier that sends a load's data to LDS. It comes last.
pub(crate) const LDS_BIT: &str = "lds";

/// The modifiers that a swap of rows keeps in `op_sel`. Each is followed by `:1`.
pub(crate) const ROW_SWAP_FLAGS: [(u8, &str); 2] =
    [(Modifiers::BOUND_CTRL, "bound_ctrl"), (Modifiers::FETCH_INACTIVE, FETCH_INACTIVE)];

pub(crate) const RELOCATIONS: [(Relocation, &str); 6] = [
    (Relocation::Abs32Lo, "@abs32@lo"),
    (Relocation::Abs32Hi, "@abs32@hi"),
    (Relocation::Rel32Lo, "@rel32@lo"),
    (Relocation::Rel32Hi, "@rel32@hi"),
    (Relocation::GotPcRel32Lo, "@gotpcrel32@lo"),
    (Relocation::GotPcRel32Hi, "@gotpcrel32@hi"),
];

pub(crate) const OMODS: [(Omod, &str); 3] = [(Omod::Mul2, "mul:2"), (Omod::Mul4, "mul:4"), (Omod::Div2, "div:2")];

pub(crate) const SELECTS: [(Select, &str); 7] = [
    (Select::Byte0, "BYTE_0"),
    (Select::Byte1, "BYTE_1"),
    (Select::Byte2, "BYTE_2"),
    (Select::Byte3, "BYTE_3"),
    (Select::Word0, "WORD_0"),
    (Select::Word1, "WORD_1"),
    (Select::Dword, "DWORD"),
];

pub(crate) const UNUSED_BITS: [(Unused, &str); 3] =
    [(Unused::Pad, "UNUSED_PAD"), (Unused::Sext, "UNUSED_SEXT"), (Unused::Preserve, "UNUSED_PRESERVE")];

/// How one of the tables above spells a value.
pub(crate) fn spelling<T: PartialEq>(table: &[(T, &'static str)], value: T) -> Option<&'static str> {
    table.iter().find(|(candidate, _)| *candidate == value).map(|&(_, text)| text)
}

/// The inverse of [`spelling`].
pub(crate) fn meaning<T: Copy>(table: &[(T, &str)], text: &str) -> Option<T> {
    table.iter().find(|(_, candidate)| *candidate == text).map(|&(value, _)| value)
}

/// The inline floats, in the order of their operand codes. The last is 1/(2π), with the digits that the type needs.
pub(crate) fn inline_floats(ty: Type) -> [&'static str; 9] {
    let inv_two_pi = if ty.constant_mask() == u64::MAX { "0.15915494309189532" } else { "0.15915494" };
    ["0.5", "-0.5", "1.0", "-1.0", "2.0", "-2.0", "4.0", "-4.0", inv_two_pi]
}

/// A counter in the operand of `s_waitcnt`.
pub(crate) struct Counter {
    pub name: &'static str,
    pub field: fn(&mut Waitcnt) -> &mut Option<u8>,
}

pub(crate) const COUNTERS: [Counter; 3] = [
    Counter { name: "vmcnt", field: |wait| &mut wait.vm },
    Counter { name: "expcnt", field: |wait| &mut wait.exp },
    Counter { name: "lgkmcnt", field: |wait| &mut wait.lgkm },
];

/// A modifier that is a bare word.
pub(crate) struct Flag {
    pub name: &'static str,
    pub field: fn(&mut Modifiers) -> &mut bool,
}

pub(crate) const ADDRESSING_FLAGS: &[Flag] = &[
    Flag { name: "idxen", field: |mods| &mut mods.idxen },
    Flag { name: "offen", field: |mods| &mut mods.offen },
    Flag { name: "addr64", field: |mods| &mut mods.addr64 },
];

const COHERENCE: &[Flag] = &[
    Flag { name: "glc", field: |mods| &mut mods.glc },
    Flag { name: "slc", field: |mods| &mut mods.slc },
    Flag { name: "dlc", field: |mods| &mut mods.dlc },
];
const SCOPE: &[Flag] = &[
    Flag { name: "sc0", field: |mods| &mut mods.glc },
    Flag { name: "nt", field: |mods| &mut mods.slc },
    Flag { name: "sc1", field: |mods| &mut mods.sc1 },
];

/// Whether a word that follows an operand is a modifier without a value, and so no symbol.
pub(crate) fn is_bare_modifier(word: &str) -> bool {
    let flags = [ADDRESSING_FLAGS, COHERENCE, SCOPE];
    word == "clamp" || flags.into_iter().flatten().any(|flag| flag.name == word)
}

/// Whether the SDWA form of a row has `dst_sel` and `dst_unused`.
pub(crate) fn has_result_select(row: &Row) -> bool {
    row.format != Format::Vopc && !row.only_selects_source
}

pub(crate) fn cache_flags(format: Format, processor: &Processor) -> &'static [Flag] {
    match format {
        _ if processor.has(Feature::TemporalHints) => &[],
        _ if format.is_vmem() && processor.has(Feature::ScopeBits) => SCOPE,
        _ => COHERENCE,
    }
}

/// A modifier of matrix instructions that is a number.
pub(crate) struct Control {
    pub name: &'static str,
    pub greatest: u8,
    pub field: fn(&mut Modifiers) -> &mut u8,
}

pub(crate) const MATRIX_CONTROLS: [Control; 3] = [
    Control { name: "cbsz", greatest: 7, field: |mods| &mut mods.cbsz },
    Control { name: "abid", greatest: 15, field: |mods| &mut mods.abid },
    Control { name: "blgp", greatest: 7, field: |mods| &mut mods.blgp },
];

/// The bits that each list of a matrix instruction shows.
pub(crate) const MATRIX_LIST_BITS: u8 = 0b111;

/// The bytes in one unit of a scalar load's offset, as it is written.
pub(crate) fn scalar_offset_unit(generation: Generation) -> i32 {
    if generation < Generation::Gfx8 { 4 } else { 1 }
}

/// The name of a DPP control, and the number that follows it if there is one.
pub(crate) fn dpp_control(control: DppControl, processor: &Processor) -> (&'static str, Option<u8>) {
    match control {
        DppControl::QuadPerm(lanes) => ("quad_perm", Some(lanes)),
        DppControl::RowShl(lanes) => ("row_shl", Some(lanes)),
        DppControl::RowShr(lanes) => ("row_shr", Some(lanes)),
        DppControl::RowRor(lanes) => ("row_ror", Some(lanes)),
        DppControl::WaveShl1 => ("wave_shl", Some(1)),
        DppControl::WaveRol1 => ("wave_rol", Some(1)),
        DppControl::WaveShr1 => ("wave_shr", Some(1)),
        DppControl::WaveRor1 => ("wave_ror", Some(1)),
        DppControl::RowMirror => ("row_mirror", None),
        DppControl::RowHalfMirror => ("row_half_mirror", None),
        DppControl::RowBcast15 => ("row_bcast", Some(15)),
        DppControl::RowBcast31 => ("row_bcast", Some(31)),
        DppControl::RowNewBcast(lane) if processor.has(Feature::Dpp8) => (ROW_SHARE, Some(lane)),
        DppControl::RowNewBcast(lane) => ("row_newbcast", Some(lane)),
        DppControl::RowXmask(mask) => ("row_xmask", Some(mask)),
    }
}

/// The positions of the bits that are set, from the lowest up.
pub(crate) fn set_bits(mask: u8) -> impl Iterator<Item = u8> {
    (0..8).filter(move |bit| mask >> bit & 1 != 0)
}

/// What follows the mnemonic to name the encoding. It is empty where there is no choice.
pub(crate) fn suffix(inst: &Inst, processor: &Processor) -> &'static str {
    let row = inst.row();
    let is_vop3 = row.encoding(processor).map_or(row.format, |(format, _)| format) == Format::Vop3;
    match inst.form {
        Form::Sdwa(_) => SDWA_SUFFIX,
        Form::Dpp(_) | Form::Dpp8(_) => DPP_SUFFIX,
        Form::Vop3Dpp(_) | Form::Vop3Dpp8(_) => VOP3_DPP_SUFFIX,
        _ if is_vop3 || !row.has_vop3_form => "",
        Form::Native if row.operands().is_empty() => "",
        Form::Native | Form::Dual(_) => SHORT_SUFFIX,
        Form::Vop3 => VOP3_SUFFIX,
    }
}

/// The bits that a list such as `neg_lo:[1,0]` shows: one for each source.
pub(crate) fn listed_source_bits(inst: &Inst) -> u8 {
    let sources = inst.row().operands().len().saturating_sub(1);
    (1 << sources) - 1
}

/// The bits that `op_sel:[..]` shows. In VOP3 the result's bit comes right after the last source's.
pub(crate) fn listed_op_sel_bits(inst: &Inst) -> u8 {
    let row = inst.row();
    if row.permutes_lanes {
        Modifiers::FETCH_INACTIVE | Modifiers::BOUND_CTRL
    } else if row.result_select.count_ones() == 2 || lists_addend(row) {
        0b1111
    } else if inst.form.is_vop3() && row.format != Format::Vop3p {
        listed_source_bits(inst) | Modifiers::OP_SEL_RESULT
    } else {
        listed_source_bits(inst)
    }
}

/// The bit that `op_sel:[..]` has for the addend of an instruction that [lists it](lists_addend).
pub(crate) const ADDEND_BIT: u8 = 0b0100;

/// Whether `op_sel:[..]` shows the result's bit twice, the first time as that of an addend, which is not encoded.
pub(crate) fn lists_addend(row: &Row) -> bool {
    row.format == Format::Vop2 && row.operands()[0].is_read
}

/// The bits of `op_sel` whose operands are written with one of [`HALF_SUFFIXES`].
pub(crate) fn suffixed_halves(inst: &Inst, processor: &Processor) -> u8 {
    // Where LLVM reads suffixes only on request, they are written only if there is no other way.
    let is_needed = || {
        inst.mods.op_sel != 0 && !inst.row().takes_op_sel
            || matches!(inst.opcode, Opcode::v_mov_b16 | Opcode::v_swap_b16)
    };
    let has_suffixes = processor.has(Feature::True16Syntax) || processor.has(Feature::True16) && is_needed();
    if has_suffixes { inst.vgpr_halves() } else { 0 }
}
