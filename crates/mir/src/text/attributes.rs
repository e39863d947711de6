//! The words that can follow an instruction's operands. Each is listed once, with the field that it stands for.

use std::fmt::{self, Formatter};

use wavelift_abi::{AliasScopes, Region};
use wavelift_isa::{CacheScope, Omod, Sdwa, TemporalHint};
use wavelift_text::{Result, Scanner, Spellings};

use super::spelling::SELECTS;
use crate::inst::Inst;

/// Where an attribute is kept.
type Field<T> = fn(&mut Inst) -> &mut T;

/// Written if they hold.
const FLAGS: &[(&str, Field<bool>)] = &[
    ("clamp", |inst| &mut inst.mods.clamp),
    ("offen", |inst| &mut inst.mods.offen),
    ("idxen", |inst| &mut inst.mods.idxen),
    ("addr64", |inst| &mut inst.mods.addr64),
    ("glc", |inst| &mut inst.mods.glc),
    ("slc", |inst| &mut inst.mods.slc),
    ("sc1", |inst| &mut inst.mods.sc1),
    ("dlc", |inst| &mut inst.mods.dlc),
    ("known-global", |inst| &mut inst.mods.known_global),
    ("may-be-overwritten", |inst| &mut inst.mods.may_be_overwritten),
    ("async", |inst| &mut inst.mods.is_async),
    ("ordered", |inst| &mut inst.is_ordered),
    ("invariant", |inst| &mut inst.is_invariant),
    ("early-clobber", |inst| &mut inst.clobbers_early),
];

/// Written with their number, unless that is zero.
const BYTES: &[(&str, Field<u8>)] = &[
    ("neg", |inst| &mut inst.mods.neg),
    ("abs", |inst| &mut inst.mods.abs),
    ("neg-hi", |inst| &mut inst.mods.neg_hi),
    ("op-sel", |inst| &mut inst.mods.op_sel),
    ("truth-table", |inst| &mut inst.mods.truth_table),
    ("offset1", |inst| &mut inst.mods.offset1),
    ("cbsz", |inst| &mut inst.mods.cbsz),
    ("abid", |inst| &mut inst.mods.abid),
    ("blgp", |inst| &mut inst.mods.blgp),
];

const OUTPUT_SCALES: Spellings<Omod> =
    Spellings { what: "a scale", words: &[(Omod::Mul2, "mul2"), (Omod::Mul4, "mul4"), (Omod::Div2, "div2")] };

const CACHE_SCOPES: Spellings<CacheScope> = Spellings {
    what: "a scope",
    words: &[(CacheScope::ShaderEngine, "engine"), (CacheScope::Device, "device"), (CacheScope::System, "system")],
};

const TEMPORAL_HINTS: Spellings<TemporalHint> = Spellings {
    what: "a temporal hint",
    words: &[
        (TemporalHint::NonTemporal, "nt"),
        (TemporalHint::HighPriority, "ht"),
        (TemporalHint::LastUse, "lu"),
        (TemporalHint::WriteBack, "wb"),
        (TemporalHint::NearNonTemporal, "nt-rt"),
        (TemporalHint::FarNonTemporal, "rt-nt"),
        (TemporalHint::NearNonTemporalFarHighPriority, "nt-ht"),
        (TemporalHint::NearNonTemporalFarWriteBack, "nt-wb"),
        (TemporalHint::Cascade, "cascade"),
    ],
};

/// Writes each attribute with a space before it. The instruction is a copy, since the tables borrow fields mutably.
pub fn write(f: &mut Formatter, mut inst: Inst) -> fmt::Result {
    if inst.mods.offset != 0 {
        write!(f, " offset {}", inst.mods.offset)?;
    }
    for (name, field) in BYTES {
        if let number @ 1.. = *field(&mut inst) {
            write!(f, " {name} {number}")?;
        }
    }
    if let Some(bits) = inst.mods.op_sel_hi {
        write!(f, " op-sel-hi {bits}")?;
    }
    if inst.mods.omod != Omod::None {
        write!(f, " {}", OUTPUT_SCALES.word(inst.mods.omod))?;
    }
    if let Some(Sdwa { src_sel: [first, second], sext, .. }) = inst.sdwa {
        write!(f, " sdwa({}, {}, {sext})", SELECTS.word(first), SELECTS.word(second))?;
    }
    if let Some(scope) = CACHE_SCOPES.find_word(inst.mods.scope) {
        write!(f, " cache-scope {scope}")?;
    }
    if let Some(hint) = TEMPORAL_HINTS.find_word(inst.mods.temporal_hint) {
        write!(f, " hint {hint}")?;
    }
    for (name, field) in FLAGS {
        if *field(&mut inst) {
            write!(f, " {name}")?;
        }
    }
    match inst.region {
        Region::Unknown => Ok(()),
        Region::Given => write!(f, " given-region"),
        Region::Own(number) => write!(f, " region {number}"),
        Region::Scoped(scopes) => write!(f, " scopes {:#x} {:#x}", scopes.within, scopes.apart_from),
    }
}

/// Reads the attributes up to the end of the line into the instruction.
pub fn read(scanner: &mut Scanner, inst: &mut Inst) -> Result<()> {
    let mut seen = Vec::new();
    while !scanner.is_at_line_end() {
        // The words that set one field exclude each other.
        let field = match scanner.peek() {
            "given-region" => "region",
            word if OUTPUT_SCALES.value(word).is_some() => "scale",
            word => word,
        };
        if seen.contains(&field) {
            return Err(scanner.error(format_args!("`{field}` is given twice")));
        }
        seen.push(field);
        read_one(scanner, inst)?;
    }
    Ok(())
}

fn read_one(scanner: &mut Scanner, inst: &mut Inst) -> Result<()> {
    let unknown = scanner.expected("an attribute or the end of the line");
    match scanner.take() {
        "offset" => inst.mods.offset = scanner.number()?,
        "op-sel-hi" => inst.mods.op_sel_hi = Some(scanner.number()?),
        "sdwa" => inst.sdwa = Some(read_sdwa(scanner)?),
        "cache-scope" => inst.mods.scope = scanner.keyword(&CACHE_SCOPES)?,
        "hint" => inst.mods.temporal_hint = scanner.keyword(&TEMPORAL_HINTS)?,
        "given-region" => inst.region = Region::Given,
        "region" => inst.region = Region::Own(scanner.number()?),
        "scopes" => {
            inst.region = Region::Scoped(AliasScopes { within: scanner.number()?, apart_from: scanner.number()? })
        }
        word if let Some(scale) = OUTPUT_SCALES.value(word) => inst.mods.omod = scale,
        word if let Some((_, field)) = FLAGS.iter().find(|(name, _)| *name == word) => *field(inst) = true,
        word if let Some((_, field)) = BYTES.iter().find(|(name, _)| *name == word) => {
            *field(inst) = scanner.number()?
        }
        _ => return Err(unknown),
    }
    Ok(())
}

/// The part of each source, and the set of the sources that are sign-extended. The result is always a whole dword.
fn read_sdwa(scanner: &mut Scanner) -> Result<Sdwa> {
    scanner.expect("(")?;
    let first = scanner.keyword(&SELECTS)?;
    scanner.expect(",")?;
    let second = scanner.keyword(&SELECTS)?;
    scanner.expect(",")?;
    let sext = scanner.number()?;
    scanner.expect(")")?;
    Ok(Sdwa { src_sel: [first, second], sext, ..Sdwa::default() })
}
