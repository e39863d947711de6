//! A statement of inline assembly as text: `"TEXT" results(v0:2) sources(s0, v0) FLAGS clobbers(v4)`.

use std::fmt::{self, Formatter};

use wavelift_isa::{Processor, Reg, RegRange};
use wavelift_text::{Quoted, Result, Scanner, commas};

use crate::assembly::Statement;

type Field<T> = fn(&mut Statement) -> &mut T;

const LISTS: [(&str, Field<Vec<RegRange>>); 3] = [
    ("results", |statement| &mut statement.results),
    ("sources", |statement| &mut statement.sources),
    ("clobbers", |statement| &mut statement.clobbers),
];

const FLAGS: [(&str, Field<bool>); 5] = [
    ("fixed", |statement| &mut statement.is_fixed),
    ("tied", |statement| &mut statement.is_tied),
    ("early-clobber", |statement| &mut statement.clobbers_early),
    ("effect", |statement| &mut statement.has_effect),
    ("blank", |statement| &mut statement.is_blank),
];

/// The statement is a copy, since the tables borrow fields mutably.
pub fn write(f: &mut Formatter, mut statement: Statement) -> fmt::Result {
    write!(f, "{}", Quoted(&statement.text))?;
    for (word, field) in LISTS {
        let ranges = field(&mut statement).iter().map(|range| format!("{}:{}", range.first, range.dwords));
        if ranges.len() > 0 {
            write!(f, " {word}({})", commas(ranges))?;
        }
    }
    for (word, field) in FLAGS {
        if *field(&mut statement) {
            write!(f, " {word}")?;
        }
    }
    Ok(())
}

pub fn parse(scanner: &mut Scanner, processor: &Processor) -> Result<Statement> {
    let start = scanner.clone();
    let mut statement = Statement { text: scanner.string()?, ..Statement::default() };
    for (word, field) in LISTS {
        if scanner.eat(word) {
            scanner.expect("(")?;
            *field(&mut statement) = scanner.list(")", parse_range)?;
        }
    }
    for (word, field) in FLAGS {
        *field(&mut statement) = scanner.eat(word);
    }
    statement.check(processor).map_err(|rule| start.error(format_args!("in this assembly: {rule}")))?;
    Ok(statement)
}

fn parse_range(scanner: &mut Scanner) -> Result<RegRange> {
    let first: Reg = scanner.read("a register", |word| word.parse().ok())?;
    let dwords = if scanner.eat(":") { scanner.number()? } else { 1 };
    Ok(first.tuple(dwords))
}
