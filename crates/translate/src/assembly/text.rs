//! A statement's text, cut at the mentions of its operands: `$0`, `${1}` and `${2:n}`.

use std::fmt::Display;

use wavelift_asm::template::Hole;
use wavelift_isa::{INLINE_INTEGERS, RegRange};

use super::operands::{Mention, Operands};

enum Piece {
    Plain(String),
    /// An index in [`Operands::registers`].
    Register(usize),
}

pub struct Text(Vec<Piece>);

impl Text {
    /// An operand in VCC, M0 or EXEC gets a move from its SGPRs before the text, or one to them after it.
    pub fn parse(mut rest: &str, operands: &Operands) -> Result<Self, String> {
        let mut pieces = Vec::new();
        let mut moves_out = Vec::new();
        for (index, register) in operands.registers.iter().enumerate() {
            let Some(special) = register.special else { continue };
            let mnemonic = if special.dwords == 1 { "s_mov_b32" } else { "s_mov_b64" };
            if register.input.is_some() {
                pieces.extend([plain(format_args!("{mnemonic} {special}, ")), Piece::Register(index), plain('\n')]);
            }
            if register.is_output {
                let source = plain(format_args!(", {special}"));
                moves_out.extend([plain(format_args!("\n{mnemonic} ")), Piece::Register(index), source]);
            }
        }
        while let Some((before, after)) = rest.split_once('$') {
            let (inside, after) = split_mention(after).ok_or("a `$` is followed by no number, `{…}` or `$`")?;
            pieces.extend([plain(before), mention(inside, operands)?]);
            rest = after;
        }
        pieces.push(plain(rest));
        pieces.append(&mut moves_out);
        Ok(Self(pieces))
    }

    /// The text with these registers for the operands.
    pub fn with_registers(&self, registers: &[RegRange]) -> String {
        self.join(str::to_owned, registers)
    }

    pub fn template(&self, holes: &[Hole]) -> String {
        self.join(|text| text.replace('$', "$$"), holes)
    }

    fn join(&self, escape: impl Fn(&str) -> String, operands: &[impl Display]) -> String {
        let spell = |piece: &Piece| match piece {
            Piece::Plain(text) => escape(text),
            Piece::Register(index) => operands[*index].to_string(),
        };
        self.0.iter().map(spell).collect()
    }
}

fn plain(text: impl Display) -> Piece {
    Piece::Plain(text.to_string())
}

/// What a mention says after its `$`, without any braces, and the text after it.
fn split_mention(text: &str) -> Option<(&str, &str)> {
    match text.chars().next()? {
        '$' => Some(text.split_at(1)),
        '{' => text[1..].split_once('}'),
        '0'..='9' => Some(text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))),
        _ => None,
    }
}

fn mention(inside: &str, operands: &Operands) -> Result<Piece, String> {
    let (number, modifier) = inside.split_once(':').unwrap_or((inside, ""));
    let operand = number.parse().ok().and_then(|number: usize| operands.mentions.get(number));
    Ok(match (number, modifier, operand) {
        ("$", "", _) => plain('$'),
        // Labels belong to one copy of a statement anyway, so its number need not be unique.
        ("", "uid", _) => plain(0),
        ("", "comment", _) => plain(';'),
        ("", "private", _) => plain(".L"),
        (_, "" | "r", Some(&Mention::Register(index))) => {
            operands.registers[index].special.map_or(Piece::Register(index), plain)
        }
        (_, "" | "r", Some(&Mention::Immediate(number))) if number > *INLINE_INTEGERS.end() => {
            plain(format_args!("{number:#x}"))
        }
        (_, "" | "r" | "c", Some(Mention::Immediate(number))) => plain(number),
        (_, "n", Some(Mention::Immediate(number))) => plain(number.wrapping_neg()),
        (_, _, Some(_)) => return Err(format!("operand {number} has no modifier `{modifier}`")),
        (_, _, None) => return Err(format!("there is no operand `{inside}`")),
    })
}
