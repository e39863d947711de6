//! Writes a function as text. Whatever the parser would assume is left out.

use std::fmt::{self, Display, Formatter};

use cranelift_entity::{EntityRef, SecondaryMap};
use wavelift_abi::{Region, ScheduleHint};
use wavelift_cfg::Block;
use wavelift_ir::{Align, Scope, Unroll};
use wavelift_isa::Dpp;
use wavelift_isa::WaveSize;
use wavelift_text::{Spellings, commas};

use super::assembly;
use super::spelling::{
    ATOMICS, BUFFER_KINDS, DEFAULT_MAX_ID, DIMENSIONS, FILES, INPUTS, PLAIN_OPS, SCOPES, SIGNS, SPACES, STABILITIES,
    UNROLL_HINTS, VARIANCES, default_align, default_sign_bits, passed_input_word,
};
use crate::access::{Access, BufferKind, Stability};
use crate::block::{Edge, Terminator};
use crate::dot::Dot;
use crate::entities::{Inst, Value};
use crate::facts::Facts;
use crate::function::Function;
use crate::matrix::Product;
use crate::op::{Op, Wave};
use crate::signature::{FULL_DPP_MASK, check_signature};

impl Function {
    /// The body as [`parse`](crate::parse) reads it, with any pending replacements applied.
    pub fn display(&self) -> impl Display {
        fmt::from_fn(move |f| Printer::new(&self.resolved()).body(f))
    }
}

/// Displays the parts of a function that has no pending replacements. It need not be valid.
pub struct Printer<'a> {
    function: &'a Function,
    /// For the values that have no name. Numbers rise as the values do, because their order settles ties in passes.
    numbers: SecondaryMap<Value, Option<u64>>,
}

impl<'a> Printer<'a> {
    pub fn new(function: &'a Function) -> Self {
        let mut values: Vec<Value> =
            function.blocks.keys().flat_map(|block| function.values_defined_in(block)).collect();
        values.retain(|&value| function.names[value].is_none());
        values.sort_unstable();
        let taken = function.names.values().flatten().filter_map(|name| name.parse::<u32>().ok());
        let first = taken.max().map_or(0, |highest| u64::from(highest) + 1);
        let mut numbers = SecondaryMap::new();
        for (number, value) in (first..).zip(values) {
            numbers[value] = Some(number);
        }
        Self { function, numbers }
    }

    fn body(&self, f: &mut Formatter) -> fmt::Result {
        if self.function.changes_float_mode {
            writeln!(f, "  changes-float-mode")?;
        }
        for (id, statement) in &self.function.statements {
            write!(f, "  assembly @{} ", id.index())?;
            assembly::write(f, statement.clone())?;
            writeln!(f)?;
        }
        for (object, data) in &self.function.objects {
            write!(f, "  object @{} {}", object.index(), SPACES.word(data.space))?;
            match data.size {
                Some(size) => write!(f, " size {size}")?,
                None => f.write_str(" dynamic")?,
            }
            writeln!(f, " align {}", data.align.bytes())?;
        }
        for (block, data) in &self.function.blocks {
            writeln!(f, "{}", self.label(block))?;
            for &inst in &data.insts {
                writeln!(f, "  {}", self.inst(inst))?;
            }
            writeln!(f, "  {}", self.terminator(block))?;
        }
        Ok(())
    }

    pub fn value(&self, value: Value) -> impl Display {
        fmt::from_fn(move |f| match self.function.as_constant(value).map(u32::cast_signed) {
            Some(_) if self.function.facts(value).is_boolean => write!(f, "{}", value == Value::TRUE),
            Some(small @ -4096..=4096) => write!(f, "{small}"),
            Some(bits) => write!(f, "{bits:#x}"),
            None if let Some(name) = &self.function.names[value] => write!(f, "%{name}"),
            None if let Some(number) = self.numbers[value] => write!(f, "%{number}"),
            None => write!(f, "%undefined.{}", value.index()),
        })
    }

    /// The values, with a space before them if there are any.
    fn args(&self, values: &[Value]) -> impl Display {
        let space = if values.is_empty() { "" } else { " " };
        fmt::from_fn(move |f| write!(f, "{space}{}", commas(values.iter().map(|&value| self.value(value)))))
    }

    /// A value where it is defined, with those of its facts that are not `implied`.
    fn definition(&self, value: Value, implied: Facts) -> impl Display {
        fmt::from_fn(move |f| {
            let facts = self.function.facts(value);
            self.value(value).fmt(f)?;
            if facts == implied {
                return Ok(());
            }
            f.write_str(":")?;
            flag(f, facts.is_boolean && !implied.is_boolean, "bool")?;
            flag(f, facts.variance != implied.variance, VARIANCES.word(facts.variance))?;
            if facts.zeros != implied.zeros {
                write!(f, " zeros {:#x}", facts.zeros)?;
            }
            attribute(f, "sign-bits", facts.sign_bits, default_sign_bits(implied, facts.zeros))
        })
    }

    pub fn label(&self, block: Block) -> impl Display {
        fmt::from_fn(move |f| {
            let data = &self.function.blocks[block];
            write!(f, "{block}")?;
            if !data.params.is_empty() {
                write!(f, "({})", commas(data.params.iter().map(|&param| self.definition(param, Facts::UNKNOWN))))?;
            }
            f.write_str(":")?;
            flag(f, data.is_divergent_loop, "divergent-loop")?;
            match data.unroll {
                Unroll::Auto => Ok(()),
                Unroll::Count(count) => write!(f, " unroll {count}"),
                hint => write!(f, " unroll {}", UNROLL_HINTS.word(hint)),
            }
        })
    }

    pub fn inst(&self, inst: Inst) -> impl Display {
        fmt::from_fn(move |f| {
            let data = &self.function.insts[inst];
            let args = self.function.args(inst);
            let is_well_formed = check_signature(data.op, args.len()).is_ok();
            let result = |index: u8| {
                let implied = is_well_formed.then(|| self.function.implied_facts(data.op, args, index));
                self.definition(data.result(index.into()), implied.unwrap_or(Facts::UNKNOWN))
            };
            if data.result_count > 0 {
                write!(f, "{} = ", commas((0..data.result_count).map(result)))?;
            }
            op_name(f, data.op)?;
            self.args(args).fmt(f)?;
            flag(f, data.no_wrap.unsigned, "nuw")?;
            flag(f, data.no_wrap.signed, "nsw")?;
            op_attributes(f, data.op)
        })
    }

    fn edge(&self, edge: &Edge) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{}", edge.to)?;
            if edge.args.is_empty() {
                return Ok(());
            }
            write!(f, "({})", commas(edge.args.iter().map(|&arg| self.value(arg))))
        })
    }

    pub fn terminator(&self, block: Block) -> impl Display {
        fmt::from_fn(move |f| match &self.function.blocks[block].terminator {
            Terminator::Jump(edge) => write!(f, "jump {}", self.edge(edge)),
            Terminator::Branch(condition, [taken, otherwise]) => {
                write!(f, "branch {}, {}, {}", self.value(*condition), self.edge(taken), self.edge(otherwise))
            }
            Terminator::Return(values) => write!(f, "return{}", self.args(values)),
        })
    }
}

/// Only an invalid function has a value that its table lacks.
fn word<T: Copy + PartialEq>(spellings: &Spellings<T>, value: T) -> &'static str {
    spellings.find_word(value).unwrap_or("invalid")
}

fn flag(f: &mut Formatter, is_set: bool, word: &str) -> fmt::Result {
    if is_set { write!(f, " {word}") } else { Ok(()) }
}

fn attribute<T: Display + PartialEq>(f: &mut Formatter, name: &str, value: T, default: T) -> fmt::Result {
    if value == default { Ok(()) } else { write!(f, " {name} {value}") }
}

fn optional_attribute(f: &mut Formatter, name: &str, value: Option<impl Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write!(f, " {name} {value}"))
}

fn op_name(f: &mut Formatter, op: Op) -> fmt::Result {
    match op {
        Op::Machine(opcode)
        | Op::Saturating(opcode)
        | Op::Dot(Dot { opcode, .. })
        | Op::Matrix(Product { opcode, .. })
        | Op::Convert(opcode, _)
        | Op::Effect(opcode, _)
        | Op::Wave(Wave::Gather(opcode, _))
        | Op::Wave(Wave::CountBelow(opcode) | Wave::Shuffle(opcode, _) | Wave::SwapRows(opcode, _)) => {
            f.write_str(opcode.name())
        }
        Op::Extract { sign, .. } => write!(f, "extract.{}", SIGNS.word(sign)),
        Op::Replace(_) => f.write_str("replace"),
        Op::WholeWave(_) => f.write_str("whole-wave"),
        Op::Wave(Wave::Dpp(_)) => f.write_str("dpp"),
        Op::Wave(Wave::Dpp8(_)) => f.write_str("dpp8"),
        Op::Wait(_) => f.write_str("wait"),
        Op::Hint(ScheduleHint::Barrier(kinds)) => write!(f, "schedule-barrier {:#x}", kinds.0),
        Op::Hint(ScheduleHint::Group { kinds, size, pipeline }) => {
            write!(f, "schedule-group {:#x} {size} {pipeline}", kinds.0)
        }
        Op::Hint(ScheduleHint::Interleave(strategy)) => write!(f, "interleave {strategy}"),
        Op::Input(input) => write!(f, "input.{}", word(&INPUTS, input)),
        Op::WorkItemId { dimension, .. } => write!(f, "work-item-id.{}", word(&DIMENSIONS, dimension)),
        Op::Argument { file, index } => write!(f, "argument.{} {index}", FILES.word(file)),
        Op::Symbol(symbol, _) => write!(f, "symbol {symbol}"),
        Op::GotEntry(symbol) => write!(f, "got-entry {symbol}"),
        Op::Call(_) => f.write_str("call"),
        Op::Assembly(assembly) => write!(f, "assembly @{}", assembly.statement.index()),
        Op::Object(object) => write!(f, "address @{}", object.index()),
        Op::ToFlat(space) => write!(f, "to-flat.{}", SPACES.word(space)),
        Op::Load(access) => write!(f, "load.{}.{}", SPACES.word(access.space), access.bytes),
        Op::LoadTransposed(access, _) => write!(f, "load-transposed.{}.{}", SPACES.word(access.space), access.bytes),
        Op::LoadIntoLds { access, .. } => write!(f, "load-into-lds.{}.{}", SPACES.word(access.space), access.bytes),
        Op::BitOp3(_) => f.write_str("bitop3"),
        Op::Store(access) => write!(f, "store.{}.{}", SPACES.word(access.space), access.bytes),
        Op::Atomic(access, operation) => {
            write!(f, "atomic.{}.{}.{}", word(&ATOMICS, operation), SPACES.word(access.space), access.bytes)
        }
        _ => f.write_str(word(&PLAIN_OPS, op)),
    }
}

fn op_attributes(f: &mut Formatter, op: Op) -> fmt::Result {
    match op {
        Op::Saturating(_) => f.write_str(" clamp"),
        Op::Dot(dot) => {
            attribute(f, "signed", dot.signed_factors, 0)?;
            flag(f, dot.clamp, "clamp")
        }
        Op::Wave(Wave::Dpp8(dpp8)) => write!(f, " selectors {:#x}", dpp8.to_bits()),
        Op::Effect(_, immediate) => attribute(f, "imm", immediate, 0),
        Op::Wave(Wave::Shuffle(_, offset)) => attribute(f, "offset", offset, 0),
        Op::Wave(Wave::Dpp(dpp)) => dpp_attributes(f, dpp),
        Op::Matrix(product) => product_attributes(f, product),
        Op::Extract { offset, width, .. } => {
            attribute(f, "offset", offset, 0)?;
            write!(f, " width {width}")
        }
        Op::Wait(wait) => wait.iter().try_for_each(|(counter, count)| write!(f, " {} {count}", counter.short_name())),
        Op::WorkItemId { max, .. } => attribute(f, "max", max, DEFAULT_MAX_ID),
        Op::Symbol(_, align) => attribute(f, "align", align.bytes(), Align::ONE.bytes()),
        Op::Load(access) | Op::Store(access) => access_attributes(f, access, Stability::Plain),
        Op::Convert(_, bits) | Op::Wave(Wave::SwapRows(_, bits) | Wave::Gather(_, bits)) => {
            attribute(f, "op-sel", bits, 0)
        }
        Op::Call(call) => {
            optional_attribute(f, "symbol", call.callee)?;
            call.passed_inputs().try_for_each(|input| write!(f, " {}", passed_input_word(input)))?;
            attribute(f, "sgprs", call.sgprs, 0)?;
            attribute(f, "vgprs", call.vgprs, 0)?;
            attribute(f, "results", call.results, 0)?;
            f.write_str(if call.is_tail { " tail" } else { "" })
        }
        Op::BitOp3(table) => write!(f, " table {table:#x}"),
        Op::LoadTransposed(access, bits) => {
            write!(f, " element-bits {bits}")?;
            access_attributes(f, access, Stability::Plain)
        }
        Op::LoadIntoLds { access, is_async } => {
            flag(f, is_async, "async")?;
            access_attributes(f, access, Stability::Ordered)
        }
        Op::Atomic(access, _) => access_attributes(f, access, Stability::Ordered),
        _ => Ok(()),
    }
}

fn dpp_attributes(f: &mut Formatter, dpp: Dpp) -> fmt::Result {
    if let Some(bits) = dpp.control.to_bits() {
        write!(f, " control {bits:#x}")?;
    }
    attribute(f, "row-mask", dpp.row_mask, FULL_DPP_MASK)?;
    attribute(f, "bank-mask", dpp.bank_mask, FULL_DPP_MASK)?;
    flag(f, dpp.bound_ctrl, "bound-ctrl")
}

fn product_attributes(f: &mut Formatter, product: Product) -> fmt::Result {
    attribute(f, "lanes", product.wave_size.lanes(), WaveSize::default().lanes())?;
    attribute(f, "signed", product.signed_factors, 0)?;
    flag(f, product.clamp, "clamp")?;
    flag(f, product.uses_high_halves, "high-halves")?;
    attribute(f, "cbsz", product.cbsz, 0)?;
    attribute(f, "abid", product.abid, 0)?;
    attribute(f, "blgp", product.blgp, 0)?;
    attribute(f, "scale-byte-a", product.scale_bytes[0], 0)?;
    attribute(f, "scale-byte-b", product.scale_bytes[1], 0)
}

fn access_attributes(f: &mut Formatter, access: Access, default_stability: Stability) -> fmt::Result {
    flag(f, access.is_indexed, "indexed")?;
    attribute(f, "offset", access.offset, 0)?;
    optional_attribute(f, "second-offset", access.second_offset)?;
    attribute(f, "align", access.align.bytes(), default_align(access.bytes).bytes())?;
    flag(f, access.stability != default_stability, word(&STABILITIES, access.stability))?;
    match access.region {
        Region::Unknown => {}
        Region::Given => f.write_str(" region given")?,
        Region::Own(number) => write!(f, " region {number}")?,
        Region::Scoped(scopes) => write!(f, " scopes {:#x} {:#x}", scopes.within, scopes.apart_from)?,
    }
    attribute(f, "coherent", SCOPES.word(access.coherence), SCOPES.word(Scope::SingleThread))?;
    flag(f, access.is_nontemporal, "nontemporal")?;
    attribute(f, "cache-policy", access.cache_policy.bits(), 0)?;
    flag(f, access.buffer_kind != BufferKind::Bytes, word(&BUFFER_KINDS, access.buffer_kind))
}
