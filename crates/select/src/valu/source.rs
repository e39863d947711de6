//! One source of a vector instruction before it has an operand, and its `abs` and `neg` modifiers.

use smallvec::SmallVec;
use wavelift_isa::{Modifiers, Type};
use wavelift_lir::{Op, Sign, Value};

use crate::context::Context;

pub type Words = SmallVec<[Value; 2]>;

pub struct Source {
    /// Its dwords, or the boolean of a mask.
    pub words: Words,
    pub ty: Type,
    /// Its bits as the operand's type sees them.
    pub constant: Option<u64>,
}

impl Source {
    /// The source with this index of an instruction that is not packed. Its sign changes are added to `mods`.
    #[inline]
    pub fn new(
        context: &Context,
        ty: Type,
        words: &[Value],
        index: usize,
        allows_abs: bool,
        mods: &mut Modifiers,
    ) -> Self {
        let mut words = match *words {
            // This is the common case, and faster than copying a slice.
            [word] => Words::from_buf_and_len([word; 2], 1),
            _ => Words::from_slice(words),
        };
        if let (Type::F16 | Type::F32 | Type::F64, Some(top)) = (ty, words.last_mut()) {
            let stripped = strip_sign_changes(context, *top, ty, allows_abs);
            *top = stripped.word;
            mods.abs |= u8::from(stripped.abs) << index;
            mods.neg |= u8::from(stripped.neg) << index;
        }
        let high = words.get(1).copied().unwrap_or(Value::ZERO);
        let constant = context.source.as_constant64([words[0], high]).map(|bits| bits & ty.constant_mask());
        Self { words, ty, constant }
    }
}

/// The word that holds a float's sign, with the modifiers that stand for the operations on that sign.
#[derive(Clone, Copy)]
pub struct Stripped {
    pub word: Value,
    pub abs: bool,
    /// Applied after `abs`.
    pub neg: bool,
}

/// Looks through the bit operations that only change the sign of a float. An integer is left as it is.
pub fn strip_sign_changes(context: &Context, word: Value, ty: Type, allows_abs: bool) -> Stripped {
    let mut found = Stripped { word, abs: false, neg: false };
    let sign_bit: u32 = match ty {
        Type::F16 | Type::F16x2 => 1 << 15,
        Type::F32 | Type::F32x2 | Type::F64 => 1 << 31,
        _ => return found,
    };
    while let Some((op, args)) = context.definition(found.word) {
        let has_sign_mask = args.get(1).is_some_and(|&mask| context.constant(mask) == Some(sign_bit));
        // The walk goes inwards, so an `abs` that was found already hides any further negation.
        match op {
            Op::Xor if has_sign_mask => found.neg ^= !found.abs,
            Op::Or if has_sign_mask && allows_abs => {
                found.neg ^= !found.abs;
                found.abs = true;
            }
            Op::Extract { sign: Sign::Unsigned, offset: 0, width } if 1 << width == sign_bit && allows_abs => {
                found.abs = true;
            }
            // This extension changes only bits above the float.
            Op::Extract { offset: 0, width, .. } if 1 << width > sign_bit => {}
            _ => break,
        }
        found.word = args[0];
    }
    found
}
