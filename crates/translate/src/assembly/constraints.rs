//! Reads a string of constraints, such as `=&v,{s4},0,i,~{memory}`.

use wavelift_isa::{Reg, RegRange};

#[derive(Default)]
pub struct Constraints {
    pub outputs: Vec<Constraint>,
    pub inputs: Vec<Constraint>,
    /// Those that the allocator hands out. SCC, VCC and M0 always count as clobbered.
    pub clobbers: Vec<RegRange>,
    pub clobbers_memory: bool,
}

pub struct Constraint {
    /// As it is written, for messages.
    pub text: String,
    /// The ways to pass the operand, any of which will do.
    pub codes: Vec<Code>,
    pub clobbers_early: bool,
}

#[derive(Clone, Copy)]
pub enum Code {
    /// Any registers of the file that starts with this one.
    File(Reg),
    /// If it names one register, a wider operand goes on from there.
    Fixed(RegRange),
    /// The registers of the output with this index.
    Tied(usize),
    Immediate(Immediate),
}

/// The constants that an operand may be.
#[derive(Clone, Copy)]
pub enum Immediate {
    Any,
    InlineInteger,
    /// An integer or a float that needs no literal.
    Inline,
    Signed {
        bits: u32,
    },
    UnsignedOrInline,
    /// 64 bits, of which each half needs no literal.
    InlineHalves,
}

impl Constraints {
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut all = Self::default();
        for item in text.split(',').map(str::trim).filter(|_| !text.is_empty()) {
            if let Some(clobber) = item.strip_prefix('~') {
                all.add_clobber(clobber)?;
            } else if let Some(codes) = item.strip_prefix('=') {
                if !all.inputs.is_empty() {
                    return Err(format!("the output `{item}` follows an input"));
                }
                let late = codes.strip_prefix('&');
                all.outputs.push(Constraint::parse(item, late.unwrap_or(codes), late.is_some())?);
            } else {
                // `%` only lets this operand change places with the next.
                all.inputs.push(Constraint::parse(item, item.trim_start_matches('%'), false)?);
            }
        }
        Ok(all)
    }

    fn add_clobber(&mut self, text: &str) -> Result<(), String> {
        match text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            Some("memory") => self.clobbers_memory = true,
            // A name that is no register here, such as `cc`, is no danger: what the text overwrites is found anyway.
            Some(name) => self.clobbers.extend(register(name)),
            None => return Err(format!("the clobber `~{text}` lacks its braces")),
        }
        Ok(())
    }
}

impl Constraint {
    fn parse(text: &str, mut rest: &str, clobbers_early: bool) -> Result<Self, String> {
        if rest.contains(['*', '|', '!']) {
            return Err(format!("the constraint `{text}` is for memory, a label or alternatives; use a register"));
        }
        let mut codes = Vec::new();
        while let Some(first) = rest.chars().next() {
            let length = match first {
                '{' => rest.find('}').map_or(rest.len(), |end| end + 1),
                '0'..='9' => rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()),
                '^' => rest.ceil_char_boundary(3),
                _ => first.len_utf8(),
            };
            let (word, after) = rest.split_at(length);
            codes.extend(Code::named(word));
            rest = after;
        }
        if codes.is_empty() {
            return Err(format!("the constraint `{text}` is unknown"));
        }
        Ok(Self { text: text.to_owned(), codes, clobbers_early })
    }
}

impl Code {
    fn named(word: &str) -> Option<Self> {
        Some(match word {
            "v" | "^VA" => Self::File(Reg::vgpr(0)),
            "s" | "r" => Self::File(Reg::sgpr(0)),
            "a" => Self::File(Reg::agpr(0)),
            "i" | "n" | "^DB" => Self::Immediate(Immediate::Any),
            "I" => Self::Immediate(Immediate::InlineInteger),
            "J" => Self::Immediate(Immediate::Signed { bits: 16 }),
            "A" => Self::Immediate(Immediate::Inline),
            "B" => Self::Immediate(Immediate::Signed { bits: 32 }),
            "C" => Self::Immediate(Immediate::UnsignedOrInline),
            "^DA" => Self::Immediate(Immediate::InlineHalves),
            _ if let Ok(output) = word.parse() => Self::Tied(output),
            _ => Self::Fixed(register(word.strip_prefix('{')?.strip_suffix('}')?)?),
        })
    }
}

/// Besides the assembler's names, `v[4]` stands for `v4`.
fn register(name: &str) -> Option<RegRange> {
    let name = name.to_ascii_lowercase();
    if name.contains(':') { name.parse().ok() } else { name.replace(['[', ']'], "").parse().ok() }
}
