//! Reads an operation: its name, its arguments and its attributes.

use rustc_hash::FxHashMap;
use wavelift_abi::{CachePolicy, Input, KindMask, Region, ScheduleHint};
use wavelift_ir::{AliasScopes, Align};
use wavelift_isa::{Counter, Dpp, Dpp8, DppControl, Opcode, Processor, Waits, WaveSize};
use wavelift_text::{Result, Scanner, Spellings};

use super::spelling::{
    ATOMICS, BUFFER_KINDS, DEFAULT_MAX_ID, DIMENSIONS, FILES, INPUTS, PLAIN_OPS, SCOPES, SIGNS, SPACES, STABILITIES,
    default_align,
};
use super::syntax::{Name, Operand, alignment, attributes};
use crate::access::{Access, BufferKind, Stability};
use crate::assembly::Assembly;
use crate::call::Call;
use crate::dot::Dot;
use crate::entities::Object;
use crate::matrix::Product;
use crate::op::{NoWrap, Op, Wave};
use crate::signature::{FULL_DPP_MASK, check_signature, op_for};

/// What the statements before a function's blocks have given names to.
#[derive(Default)]
pub struct Declared<'a> {
    pub objects: FxHashMap<&'a str, Object>,
    pub assembly: FxHashMap<&'a str, Assembly>,
}

/// Reads up to the end of the line. The operation that it gives has a valid signature.
pub fn parse_op<'a>(
    scanner: &mut Scanner<'a>,
    processor: &Processor,
    declared: &Declared,
) -> Result<(Op, Vec<Operand<'a>>, NoWrap)> {
    let start = scanner.clone();
    let mut op = parse_name(scanner, processor, declared)?;
    let args = Operand::parse_list(scanner)?;
    let count = |args: usize| u8::try_from(args).unwrap_or(u8::MAX);
    match &mut op {
        Op::Replace(dwords) => *dwords = count(args.len().saturating_sub(2)),
        Op::WholeWave(dwords) => *dwords = count(args.len()),
        Op::Wave(Wave::Dpp(dpp)) => {
            scanner.expect("control")?;
            let at_control = scanner.clone();
            dpp.control =
                DppControl::from_bits(scanner.number()?).ok_or_else(|| at_control.expected("a DPP control"))?;
        }
        _ => {}
    }
    let mut no_wrap = NoWrap::NONE;
    attributes(scanner, |scanner, word| {
        match word {
            "nuw" => no_wrap.unsigned = true,
            "nsw" => no_wrap.signed = true,
            _ => return parse_attribute(scanner, word, &mut op, processor),
        }
        Ok(matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Or))
    })?;
    if !scanner.is_at_line_end() {
        return Err(scanner.expected("an attribute or the end of the line"));
    }
    check_signature(op, args.len()).map_err(|rule| start.error(format_args!("in `{}`: {rule}", start.peek())))?;
    Ok((op, args, no_wrap))
}

/// The operation with its attributes at their defaults.
fn parse_name(scanner: &mut Scanner, processor: &Processor, declared: &Declared) -> Result<Op> {
    let start = scanner.clone();
    let name = scanner.take();
    if let Some(op) = PLAIN_OPS.value(name) {
        return Ok(op);
    } else if let Some(opcode) = Opcode::from_name(name) {
        if !processor.supports(opcode) {
            return Err(start.error(format_args!("{} has no {name}", processor.name)));
        }
        return op_for(opcode).ok_or_else(|| start.error(format_args!("{name} cannot stand in the low IR")));
    }
    let parts: Vec<&str> = name.split('.').collect();
    Ok(match parts[..] {
        ["extract", sign] => Op::Extract { sign: part(&start, &SIGNS, sign)?, offset: 0, width: 0 },
        ["replace"] => Op::Replace(0),
        ["whole-wave"] => Op::WholeWave(0),
        ["dpp"] => Op::Wave(Wave::Dpp(Dpp {
            control: DppControl::QuadPerm(0),
            row_mask: FULL_DPP_MASK,
            bank_mask: FULL_DPP_MASK,
            bound_ctrl: false,
            fetch_inactive: false,
        })),
        ["dpp8"] => Op::Wave(Wave::Dpp8(Dpp8::from_bits(0, false))),
        ["wait"] => Op::Wait(Waits::NONE),
        ["schedule-barrier"] => Op::Hint(ScheduleHint::Barrier(KindMask(scanner.number()?))),
        ["schedule-group"] => Op::Hint(ScheduleHint::Group {
            kinds: KindMask(scanner.number()?),
            size: scanner.number()?,
            pipeline: scanner.number()?,
        }),
        ["interleave"] => Op::Hint(ScheduleHint::Interleave(scanner.number()?)),
        ["input", input] => Op::Input(part(&start, &INPUTS, input)?),
        ["work-item-id", axis] => Op::WorkItemId { dimension: part(&start, &DIMENSIONS, axis)?, max: DEFAULT_MAX_ID },
        ["argument", file] => Op::Argument { file: part(&start, &FILES, file)?, index: scanner.number()? },
        ["symbol"] => Op::Symbol(scanner.number()?, Align::ONE),
        ["got-entry"] => Op::GotEntry(scanner.number()?),
        ["call"] => Op::Call(Call::default()),
        ["address"] => Op::Object(look_up(scanner, &declared.objects)?),
        ["assembly"] => Op::Assembly(look_up(scanner, &declared.assembly)?),
        ["to-flat", space] => Op::ToFlat(part(&start, &SPACES, space)?),
        ["load", space, bytes] => Op::Load(access(&start, space, bytes)?),
        ["bitop3"] => Op::BitOp3(0),
        ["load-transposed", space, bytes] => Op::LoadTransposed(access(&start, space, bytes)?, 0),
        ["load-into-lds", space, bytes] => {
            let access = Access { stability: Stability::Ordered, ..access(&start, space, bytes)? };
            Op::LoadIntoLds { access, is_async: false }
        }
        ["store", space, bytes] => Op::Store(access(&start, space, bytes)?),
        ["atomic", operation, space, bytes] => {
            let access = Access { stability: Stability::Ordered, ..access(&start, space, bytes)? };
            Op::Atomic(access, part(&start, &ATOMICS, operation)?)
        }
        _ => return Err(start.expected(PLAIN_OPS.what)),
    })
}

fn look_up<T: Copy>(scanner: &mut Scanner, table: &FxHashMap<&str, T>) -> Result<T> {
    let name = Name::parse(scanner, Some("@"))?;
    table.get(name.text).copied().ok_or_else(|| name.error(format!("@{} is not defined", name.text)))
}

/// What one part of the dotted name at `start` stands for.
fn part<T: Copy + PartialEq>(start: &Scanner, spellings: &Spellings<T>, word: &str) -> Result<T> {
    spellings.value(word).ok_or_else(|| start.error(format_args!("expected {}, not `{word}`", spellings.choices())))
}

fn access(start: &Scanner, space: &str, bytes: &str) -> Result<Access> {
    let bytes = bytes.parse().map_err(|_| start.error(format_args!("expected a size in bytes, not `{bytes}`")))?;
    Ok(Access::new(part(start, &SPACES, space)?, bytes, default_align(bytes)))
}

/// Tells whether the operation has this attribute.
fn parse_attribute(scanner: &mut Scanner, word: &str, op: &mut Op, processor: &Processor) -> Result<bool> {
    match (&mut *op, word) {
        (&mut Op::Machine(opcode), "clamp") => *op = Op::Saturating(opcode),
        (Op::Dot(Dot { clamp, .. }) | Op::Matrix(Product { clamp, .. }), "clamp") => *clamp = true,
        (Op::Dot(Dot { signed_factors, .. }) | Op::Matrix(Product { signed_factors, .. }), "signed") => {
            *signed_factors = scanner.number()?;
        }
        (Op::Matrix(product), "high-halves") => product.uses_high_halves = true,
        (Op::Matrix(product), "lanes") => {
            let with_lanes = |word: &str| WaveSize::ALL.into_iter().find(|size| word.parse() == Ok(size.lanes()));
            product.wave_size = scanner.read("32 or 64", with_lanes)?;
        }
        (Op::Wave(Wave::Dpp8(dpp8)), "selectors") => {
            let too_wide = scanner.expected("24 bits");
            let bits = scanner.number()?;
            *dpp8 = Some(Dpp8::from_bits(bits, false)).filter(|dpp8| dpp8.to_bits() == bits).ok_or(too_wide)?;
        }
        (Op::Call(call), "symbol") => call.callee = Some(scanner.number()?),
        (Op::Call(call), "sgprs") => call.sgprs = scanner.number()?,
        (Op::Call(call), "vgprs") => call.vgprs = scanner.number()?,
        (Op::Call(call), "results") => call.results = scanner.number()?,
        (Op::Call(call), "tail") => call.is_tail = true,
        (Op::Call(call), "work-item-ids") => call.inputs.insert(Input::WorkItemIdX),
        (Op::Call(call), _) if let Some(input) = INPUTS.value(word) => call.inputs.insert(input),
        (Op::Effect(_, immediate), "imm") => *immediate = scanner.number()?,
        (Op::Wave(Wave::Shuffle(_, offset)), "offset") => *offset = scanner.number()?,
        (Op::Wave(Wave::Dpp(dpp)), "row-mask") => dpp.row_mask = scanner.number()?,
        (Op::Wave(Wave::Dpp(dpp)), "bank-mask") => dpp.bank_mask = scanner.number()?,
        (Op::Wave(Wave::Dpp(dpp)), "bound-ctrl") => dpp.bound_ctrl = true,
        (Op::Matrix(product), "cbsz") => product.cbsz = scanner.number()?,
        (Op::Matrix(product), "abid") => product.abid = scanner.number()?,
        (Op::Matrix(product), "blgp") => product.blgp = scanner.number()?,
        (Op::Matrix(product), "scale-byte-a") => product.scale_bytes[0] = scanner.number()?,
        (Op::Matrix(product), "scale-byte-b") => product.scale_bytes[1] = scanner.number()?,
        (Op::Extract { offset, .. }, "offset") => *offset = scanner.number()?,
        (Op::Extract { width, .. }, "width") => *width = scanner.number()?,
        (Op::Wait(wait), _) if let Some(counter) = Counter::by_short_name(word) => {
            wait[counter] = Some(scanner.number()?);
        }
        (Op::WorkItemId { max, .. }, "max") => *max = scanner.number()?,
        (Op::Symbol(_, align), "align") => *align = alignment(scanner)?,
        (Op::Convert(_, bits) | Op::Wave(Wave::SwapRows(_, bits) | Wave::Gather(_, bits)), "op-sel") => {
            *bits = scanner.number()?
        }
        (Op::BitOp3(table), "table") => *table = scanner.number()?,
        (Op::LoadTransposed(_, bits), "element-bits") => *bits = scanner.number()?,
        (Op::LoadIntoLds { is_async, .. }, "async") => *is_async = true,
        (
            Op::Load(access)
            | Op::Store(access)
            | Op::Atomic(access, _)
            | Op::LoadTransposed(access, _)
            | Op::LoadIntoLds { access, .. },
            _,
        ) => {
            return parse_access_attribute(scanner, word, access, processor);
        }
        _ => return Ok(false),
    }
    Ok(true)
}

fn parse_access_attribute(
    scanner: &mut Scanner,
    word: &str,
    access: &mut Access,
    processor: &Processor,
) -> Result<bool> {
    match word {
        "indexed" => access.is_indexed = true,
        "offset" => access.offset = scanner.number()?,
        "second-offset" => access.second_offset = Some(scanner.number()?),
        "align" => access.align = alignment(scanner)?,
        "region" if scanner.eat("given") => access.region = Region::Given,
        "region" => access.region = Region::Own(scanner.number()?),
        "scopes" => {
            access.region = Region::Scoped(AliasScopes { within: scanner.number()?, apart_from: scanner.number()? })
        }
        "coherent" => access.coherence = scanner.keyword(&SCOPES)?,
        "nontemporal" => access.is_nontemporal = true,
        "cache-policy" => {
            let at_policy = scanner.clone();
            let bits: u8 = scanner.number()?;
            let Some((policy, _)) = CachePolicy::from_argument(bits.into(), processor) else {
                return Err(at_policy.expected("a cache policy"));
            };
            access.cache_policy = policy;
        }
        _ if let (Some(stability), Stability::Plain) = (STABILITIES.value(word), access.stability) => {
            access.stability = stability;
        }
        _ if let (Some(kind), BufferKind::Bytes) = (BUFFER_KINDS.value(word), access.buffer_kind) => {
            access.buffer_kind = kind;
        }
        _ => return Ok(false),
    }
    Ok(true)
}
