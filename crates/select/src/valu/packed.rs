//! Lets a packed instruction pick and negate the two elements of a source itself, by `op_sel` and `neg`.

use cranelift_entity::EntityRef;
use smallvec::smallvec;
use wavelift_isa::{Format, Modifiers, Type};
use wavelift_lir::{Def, Op, Pair, Value};

use super::source::{Source, Words, strip_sign_changes};
use crate::context::Context;

/// Where the low and the high element of a source come from.
struct Swizzle {
    /// A source of two floats has a single word here if both elements are that word.
    words: Words,
    /// For each element, whether it is the high half of `words`.
    is_high: [bool; 2],
    is_negated: [bool; 2],
}

/// The source with this index. Its choice of halves and their signs are added to `mods`.
pub fn source(context: &Context, ty: Type, words: &[Value], index: usize, mods: &mut Modifiers) -> Source {
    let identity = || Swizzle { words: words.into(), is_high: [false, true], is_negated: [false; 2] };
    let Swizzle { words, is_high, is_negated } = find_swizzle(context, ty, words).unwrap_or_else(identity);
    let constant = inline_splat(context, ty, &words);
    // An inline constant fills only the low element.
    let is_high = if constant.is_some() { [false; 2] } else { is_high };
    let bit = |is_set: bool| u8::from(is_set) << index;
    mods.op_sel |= bit(is_high[0]);
    mods.op_sel_hi = Some(mods.op_sel_hi.unwrap_or(0) | bit(is_high[1]));
    mods.neg |= bit(is_negated[0]);
    mods.neg_hi |= bit(is_negated[1]);
    Source { words, ty, constant }
}

/// The inline constant that both elements are.
fn inline_splat(context: &Context, ty: Type, words: &[Value]) -> Option<u64> {
    let bits = context.constant(words[0])?;
    let element = match ty {
        Type::F32x2 if words.len() == 1 => bits,
        Type::F16x2 | Type::B16x2 if bits >> 16 == bits & 0xFFFF => bits & 0xFFFF,
        _ => return None,
    };
    Some(element.into()).filter(|&bits| ty.is_inline(bits, context.processor))
}

fn find_swizzle(context: &Context, ty: Type, words: &[Value]) -> Option<Swizzle> {
    let elements = match (words, context.definition(words[0])) {
        (&[low, high], _) | (_, Some((Op::Halves, &[low, high]))) => [low, high],
        _ => return None,
    };
    let [low, high] = elements.map(|element| strip_sign_changes(context, element, ty, false));
    let (words, is_high) = if ty == Type::F32x2 {
        pair_with(context, low.word, high.word)
    } else {
        dword_with(context, low.word, high.word)?
    };
    Some(Swizzle { words, is_high, is_negated: [low.neg, high.neg] })
}

/// A dword that has both these halves, and whether each is its high one.
fn dword_with(context: &Context, low: Value, high: Value) -> Option<(Words, [bool; 2])> {
    let (dword, low_is_high) = context.source.half_of(low);
    let (other, high_is_high) = context.source.half_of(high);
    (dword == other).then(|| (smallvec![dword], [low_is_high, high_is_high]))
}

/// A pair that has both these dwords, and whether each is its second.
fn pair_with(context: &Context, low: Value, high: Value) -> (Words, [bool; 2]) {
    match register_pair_of(context, low).filter(|pair| pair.contains(&high)) {
        Some(pair) => (pair.into(), [low == pair[1], high == pair[1]]),
        None if low == high => (smallvec![low], [false; 2]),
        None => (smallvec![low, high], [false, true]),
    }
}

/// The aligned pair of registers in which a load or a packed instruction leaves this dword.
fn register_pair_of(context: &Context, word: Value) -> Option<Pair> {
    let Def::Result(inst) = context.source.values[word].def else { return None };
    let data = &context.source.insts[inst];
    let gives_tuple = match data.op {
        Op::Load(_) => true,
        Op::Machine(opcode) => opcode.row().format == Format::Vop3p,
        _ => false,
    };
    let first = (word.index() - data.result(0).index()) as u32 & !1;
    (gives_tuple && first + 2 <= data.results().len() as u32).then(|| [data.result(first), data.result(first + 1)])
}
