//! The text of inline assembly while its registers are not yet known.
//!
//! `${2:4:1}` is a hole for one register: the one that lies 4 past the start of operand 2. `$$` is a dollar sign.

use std::fmt::{self, Display, Write};

use wavelift_isa::RegRange;

/// A part of an operand of the compiler's instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hole {
    pub operand: u8,
    pub offset: u8,
    pub dwords: u8,
}

impl Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "${{{}:{}:{}}}", self.operand, self.offset, self.dwords)
    }
}

impl Hole {
    /// The hole that a text starts with after its `$`, and the rest.
    fn read(text: &str) -> Option<(Self, &str)> {
        let (inside, rest) = text.strip_prefix('{')?.split_once('}')?;
        let numbers: Vec<u8> = inside.split(':').map(|digits| digits.parse().ok()).collect::<Option<_>>()?;
        let [operand, offset, dwords] = numbers[..] else { return None };
        Some((Self { operand, offset, dwords }, rest))
    }

    fn within(self, operands: &[Option<RegRange>]) -> Option<RegRange> {
        let whole = (*operands.get(usize::from(self.operand))?)?;
        let fits = self.dwords > 0 && self.offset.checked_add(self.dwords)? <= whole.dwords;
        fits.then(|| whole.first.plus(self.offset.into()).tuple(self.dwords))
    }
}

/// Puts the operands' registers in a template's holes. Gives nothing if a hole is malformed or outside its operand.
pub fn fill(template: &str, operands: &[Option<RegRange>]) -> Option<String> {
    let mut text = String::new();
    let mut rest = template;
    while let Some((plain, after)) = rest.split_once('$') {
        text += plain;
        if let Some(after) = after.strip_prefix('$') {
            text.push('$');
            rest = after;
        } else {
            let (hole, after) = Hole::read(after)?;
            write!(text, "{}", hole.within(operands)?).ok()?;
            rest = after;
        }
    }
    Some(text + rest)
}
