//! Joins a statement's constraints with the values of its call.

use wavelift_ir::Type;
use wavelift_isa::{self as isa, Processor, Reg, RegRange};
use wavelift_lir::{Op, Sign, Value, WIDEST_OPERAND, Wave, Words};

use super::constraints::{Code, Constraint, Constraints, Immediate};
use crate::emitter::Emitter;

/// LLVM's front ends allow no more.
const MOST_OPERANDS: usize = 256;

/// An operand in registers. A tied input is one with its output.
pub struct Register {
    /// Unless it is fixed, this tells only its file and its width.
    pub shape: RegRange,
    pub is_fixed: bool,
    pub input: Option<Words>,
    pub is_output: bool,
    pub clobbers_early: bool,
    /// VCC, M0 or EXEC, if the text is to find it there. It then passes through SGPRs.
    pub special: Option<RegRange>,
}

impl Register {
    pub fn is_scalar(&self) -> bool {
        !self.shape.first.is_vector()
    }
}

/// What the text means by a number.
#[derive(Clone, Copy)]
pub enum Mention {
    /// An index in [`Operands::registers`].
    Register(usize),
    Immediate(i64),
}

/// A member of the call's result.
#[derive(Clone, Copy)]
pub struct Output {
    pub register: usize,
    pub ty: Type,
}

#[derive(Default)]
pub struct Operands {
    pub registers: Vec<Register>,
    pub outputs: Vec<Output>,
    /// By the number of the constraint.
    pub mentions: Vec<Mention>,
}

impl Operands {
    pub fn bind(out: &mut Emitter, all: &Constraints, result: Type, inputs: &[(Type, Words)]) -> Result<Self, String> {
        let output_types = output_types(out, result, all.outputs.len())?;
        if inputs.len() != all.inputs.len() {
            return Err(format!("there are {} constraints for {} inputs", all.inputs.len(), inputs.len()));
        } else if output_types.len() + inputs.len() > MOST_OPERANDS {
            return Err(format!("there are more than {MOST_OPERANDS} operands"));
        }
        let mut operands = Self::default();
        for (constraint, ty) in all.outputs.iter().zip(output_types) {
            let register = operands.registers.len();
            let output = new_register(out, constraint, ty)?;
            operands.registers.push(Register { is_output: true, clobbers_early: constraint.clobbers_early, ..output });
            operands.outputs.push(Output { register, ty });
            operands.mentions.push(Mention::Register(register));
        }
        for (constraint, (ty, words)) in all.inputs.iter().zip(inputs) {
            let mention = operands.add_input(out, constraint, *ty, words)?;
            operands.mentions.push(mention);
        }
        Ok(operands)
    }

    fn add_input(
        &mut self,
        out: &mut Emitter,
        constraint: &Constraint,
        ty: Type,
        words: &[Value],
    ) -> Result<Mention, String> {
        let processor = out.context.target.processor;
        if let Some(number) = constant(out, ty, words) {
            let bits = out.layout.width(ty);
            let allows = |code: &Code| matches!(code, Code::Immediate(kind) if kind.allows(number, bits, processor));
            if constraint.codes.iter().any(allows) {
                return Ok(Mention::Immediate(number));
            }
        }
        let index = match constraint.codes[..] {
            [Code::Tied(output)] if output < self.outputs.len() && self.registers[output].input.is_none() => output,
            [Code::Tied(_)] => return Err(format!("`{}` names no output, or one that is tied twice", constraint.text)),
            _ => {
                self.registers.push(new_register(out, constraint, ty)?);
                self.registers.len() - 1
            }
        };
        let register = &mut self.registers[index];
        if register.special.is_some_and(|special| special.overlaps(Reg::EXEC.tuple(2))) {
            return Err("EXEC cannot be an input".into());
        }
        if dwords_of(out, ty, register.is_scalar())? != register.shape.dwords {
            return Err(format!("the input `{}` is not as wide as its output", constraint.text));
        }
        register.input = Some(if register.is_scalar() && ty == Type::I1 {
            let mask = out.builder.op64(Op::Wave(Wave::Ballot), words);
            Words::from_slice(&mask[..register.shape.dwords.into()])
        } else {
            out.pack(words, ty)
        });
        Ok(Mention::Register(index))
    }
}

fn output_types(out: &Emitter, result: Type, count: usize) -> Result<Vec<Type>, String> {
    let types: Vec<Type> = match out.types.member_count(result) {
        _ if result == Type::VOID => Vec::new(),
        Some(_) if out.types.is_aggregate(result) => {
            (0..=count as u64).map_while(|index| out.types.member(result, index)).collect()
        }
        _ => vec![result],
    };
    if types.len() == count { Ok(types) } else { Err(format!("the result does not have {count} outputs")) }
}

/// In SGPRs, an `i1` is a mask of lanes.
fn dwords_of(out: &Emitter, ty: Type, is_scalar: bool) -> Result<u8, String> {
    let refusal = || format!("no register takes {}", out.types.display(ty));
    if out.types.is_aggregate(ty) {
        return Err(refusal());
    }
    let width = if is_scalar && ty == Type::I1 { out.wave_size() } else { out.layout.width(ty) };
    let dwords = (width as usize * out.layout.element_count(ty)).div_ceil(32);
    u8::try_from(dwords).ok().filter(|dwords| (1..=WIDEST_OPERAND).contains(dwords)).ok_or_else(refusal)
}

/// The first of a constraint's codes that is for registers.
fn new_register(out: &Emitter, constraint: &Constraint, ty: Type) -> Result<Register, String> {
    let text = &constraint.text;
    let named = constraint.codes.iter().find_map(|code| match *code {
        Code::File(first) => Some((first.tuple(1), false)),
        Code::Fixed(range) => Some((range, true)),
        Code::Tied(_) | Code::Immediate(_) => None,
    });
    let (named, is_fixed) = named.ok_or_else(|| format!("the operand for `{text}` is no constant that it allows"))?;
    let dwords = dwords_of(out, ty, !named.first.is_vector())?;
    let specials = [Reg::VCC.tuple(2), Reg::M0.tuple(1), Reg::EXEC.tuple(2)];
    let is_special = specials.iter().any(|special| special.overlaps(named));
    if named.dwords != dwords && (named.dwords > 1 || is_special) {
        return Err(format!("`{text}` is not as wide as {}", out.types.display(ty)));
    }
    let shape = if is_special { Reg::sgpr(0) } else { named.first }.tuple(dwords);
    let processor = out.context.target.processor;
    if !processor.can_allocate(shape) {
        return Err(format!("{} has no registers for `{text}`", processor.name));
    }
    let special = is_special.then_some(named);
    Ok(Register {
        shape,
        is_fixed: is_fixed && !is_special,
        input: None,
        is_output: false,
        clobbers_early: false,
        special,
    })
}

/// The bits of a value of at most two dwords, sign-extended. A true `i1` is 1.
fn constant(out: &mut Emitter, ty: Type, words: &[Value]) -> Option<i64> {
    let is_constant = words.iter().all(|&word| out.builder.function.as_constant(word).is_some());
    if !is_constant || !matches!(dwords_of(out, ty, false), Ok(1 | 2)) {
        return None;
    }
    let bits = out.layout.width(ty) * out.layout.element_count(ty) as u32;
    let packed = out.pack(words, ty);
    let sign = if bits == 1 { Sign::Unsigned } else { Sign::Signed };
    let extended = out.builder.resize(sign, &packed, bits, 2);
    out.builder.function.as_constant64([extended[0], extended[1]]).map(u64::cast_signed)
}

impl Immediate {
    /// `bits` is the width of the constant's type, or of its elements.
    fn allows(self, number: i64, bits: u32, processor: &Processor) -> bool {
        let unsigned = number.cast_unsigned();
        let is_inline_dword = |bits: u64| isa::Type::F32.is_inline(u64::from(bits as u32), processor);
        let is_inline_integer = isa::INLINE_INTEGERS.contains(&number);
        match self {
            Self::Any => true,
            Self::InlineInteger => is_inline_integer,
            Self::Inline if bits <= 16 => is_inline_integer || isa::Type::F16.is_inline(unsigned & 0xFFFF, processor),
            Self::Inline if bits <= 32 => is_inline_dword(unsigned),
            Self::Inline => isa::Type::F64.is_inline(unsigned, processor),
            Self::Signed { bits } => matches!(number >> (bits - 1), 0 | -1),
            Self::UnsignedOrInline => bits <= 32 || u32::try_from(number).is_ok() || is_inline_integer,
            Self::InlineHalves => is_inline_dword(unsigned) && is_inline_dword(unsigned >> 32),
        }
    }
}
