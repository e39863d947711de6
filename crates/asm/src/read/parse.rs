//! Parses an expression, and resolves its names as they stand at that line.

use wavelift_isa::Relocation;
use wavelift_object::RelocationKind;
use wavelift_object::unit::Place;

use super::cursor::Cursor;
use super::expression::{Expression, FUNCTIONS, OPERATORS, Operator, Step};
use super::symbols::{Definition, Symbols};
use crate::error::Result;
use crate::limits;

/// The specifiers that no instruction of a compiler has.
const OTHER_SPECIFIERS: [(&str, RelocationKind); 3] =
    [("@gotpcrel", RelocationKind::GotPcRel), ("@rel64", RelocationKind::Rel64), ("@abs64", RelocationKind::Abs64)];

pub struct Parser<'a> {
    pub cursor: &'a mut Cursor,
    pub symbols: &'a mut Symbols,
    /// What `.` stands for.
    pub here: Place,
}

impl Parser<'_> {
    pub fn expression(mut self) -> Result<Expression> {
        let mut expression = Expression { steps: Vec::new(), position: self.cursor.position() };
        self.binary(&mut expression.steps, 0, 0)?;
        Ok(expression)
    }

    /// An expression that has no operator outside brackets, other than a sign.
    pub fn operand(mut self) -> Result<Expression> {
        let mut expression = Expression { steps: Vec::new(), position: self.cursor.position() };
        self.unary(&mut expression.steps, 0)?;
        Ok(expression)
    }

    /// Takes only the operators whose precedence is above `floor`.
    fn binary(&mut self, steps: &mut Vec<Step>, floor: u8, depth: usize) -> Result<()> {
        self.unary(steps, depth)?;
        while let Some((spelling, operator, precedence)) =
            OPERATORS.into_iter().find(|(spelling, ..)| self.cursor.rest().starts_with(spelling))
            && precedence > floor
        {
            self.cursor.advance(spelling.len());
            self.binary(steps, precedence, depth + 1)?;
            steps.push(Step::Binary(operator));
        }
        Ok(())
    }

    fn unary(&mut self, steps: &mut Vec<Step>, depth: usize) -> Result<()> {
        if depth > limits::EXPRESSION_DEPTH {
            let message = format!("the expression nests more than {} deep", limits::EXPRESSION_DEPTH);
            return Err(self.cursor.position().limit(message));
        }
        let signs = [
            ("-", 0, Operator::Subtract),
            ("+", 0, Operator::Add),
            ("~", -1, Operator::Xor),
            ("!", 0, Operator::Equal),
        ];
        let Some((_, left, operator)) = signs.into_iter().find(|(sign, ..)| self.cursor.eat(sign)) else {
            self.primary(steps, depth)?;
            return self.specifier(steps);
        };
        steps.push(Step::Integer(left));
        self.unary(steps, depth + 1)?;
        steps.push(Step::Binary(operator));
        if operator == Operator::Equal {
            // `!` gives 1, and a comparison -1.
            steps.extend([Step::Integer(1), Step::Binary(Operator::And)]);
        }
        Ok(())
    }

    fn primary(&mut self, steps: &mut Vec<Step>, depth: usize) -> Result<()> {
        if self.cursor.eat("(") {
            self.binary(steps, 0, depth + 1)?;
            return self.cursor.expect(")");
        }
        let word = self.cursor.peek_word();
        let is_call = self.cursor.rest()[word.len()..].trim_ascii_start().starts_with('(');
        let Some((name, function)) = FUNCTIONS.into_iter().find(|(name, _)| is_call && *name == word) else {
            steps.push(self.leaf()?);
            return Ok(());
        };
        self.cursor.advance(name.len());
        self.cursor.expect("(")?;
        let mut count = 0;
        while count == 0 || self.cursor.eat(",") {
            self.binary(steps, 0, depth + 1)?;
            count += 1;
        }
        steps.push(Step::Call(function, count));
        self.cursor.expect(")")
    }

    fn leaf(&mut self) -> Result<Step> {
        let position = self.cursor.position();
        let id = match (self.cursor.peek_word(), self.cursor.rest().chars().next()) {
            (_, Some('\'')) => {
                let &[byte] = &self.cursor.quoted()?[..] else { return Err(position.error("expected one character")) };
                return Ok(Step::Integer(byte.into()));
            }
            (_, Some('0'..='9')) => {
                let word = self.cursor.take_word();
                let label = |direction| word.strip_suffix(direction)?.parse().ok();
                if let Some(number) = label('f') {
                    self.symbols.next_numbered(number, position)?
                } else if let Some(number) = label('b') {
                    let last = self.symbols.last_numbered(number);
                    last.ok_or_else(|| position.error(format!("no label `{number}:` comes before this line")))?
                } else {
                    return integer(&word).map(Step::Integer).map_err(|problem| position.error(problem));
                }
            }
            (".", _) => {
                self.cursor.advance(1);
                let id = self.symbols.anonymous(".", position)?;
                self.symbols.define(id, Definition::Label(self.here), position)?;
                id
            }
            ("", first) if first != Some('"') => return Err(self.cursor.expected("a number or a symbol")),
            _ => self.symbols.named(&self.cursor.name()?, position)?,
        };
        Ok(self.symbols.step(id))
    }

    fn specifier(&mut self, steps: &mut Vec<Step>) -> Result<()> {
        let rest = self.cursor.rest();
        if !rest.starts_with('@') {
            return Ok(());
        }
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '@').unwrap_or(rest.len());
        let written = &rest[..length];
        let mut known =
            Relocation::all().map(|kind| (kind.specifier(), kind.into())).into_iter().chain(OTHER_SPECIFIERS);
        let Some((_, kind)) = known.find(|(name, _)| name.eq_ignore_ascii_case(written)) else {
            return Err(self
                .cursor
                .position()
                .error(format!("`{written}` is not a kind of relocation, as `@rel32@lo` is")));
        };
        self.cursor.advance(length);
        steps.push(Step::Specifier(kind));
        Ok(())
    }
}

/// A decimal, hexadecimal, binary or octal integer. C's suffixes mean nothing.
fn integer(word: &str) -> Result<i64, String> {
    let number = word.trim_end_matches(['u', 'U', 'l', 'L']);
    let after = |prefixes: [&str; 2]| prefixes.into_iter().find_map(|prefix| number.strip_prefix(prefix));
    let (digits, radix) = match (after(["0x", "0X"]), after(["0b", "0B"])) {
        (Some(digits), _) => (digits, 16),
        (_, Some(digits)) => (digits, 2),
        _ if number.starts_with('0') => (number, 8),
        _ => (number, 10),
    };
    u64::from_str_radix(digits, radix).map(u64::cast_signed).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => format!("`{word}` does not fit in 64 bits"),
        _ if word.contains('.') => format!("`{word}` is a float, and an expression takes only integers"),
        _ if radix == 8 => format!("`{word}` is not an integer; a leading 0 means octal"),
        _ => format!("`{word}` is not an integer"),
    })
}
