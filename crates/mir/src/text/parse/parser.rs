//! The parser's state, and the pieces of syntax that all its parts use.

use std::str::FromStr;

use wavelift_abi::WaveSize;
use wavelift_text::{Result, Scanner};

use crate::function::Function;

/// Registers keep their numbers, and every pass has tables as long as the highest. So that a short text cannot ask for
/// much memory, a function has this many numbers, and [`NUMBERS_PER_STATEMENT`] more for each of its statements.
const LEAST_NUMBERS: usize = 16_384;
const NUMBERS_PER_STATEMENT: usize = 64;

pub struct Parser<'s, 'a> {
    pub scanner: &'s mut Scanner<'a>,
    pub function: Function,
    /// The number of every virtual register is below this.
    pub number_limit: usize,
}

impl<'s, 'a> Parser<'s, 'a> {
    pub fn new(scanner: &'s mut Scanner<'a>, wave_size: WaveSize) -> Self {
        let mut number_limit = LEAST_NUMBERS;
        let mut ahead = scanner.clone();
        while !ahead.is_finished() && ahead.peek() != "}" {
            number_limit += NUMBERS_PER_STATEMENT;
            ahead.skip_line();
        }
        Self { scanner, function: Function::new(wave_size), number_limit }
    }

    /// Items in round brackets, with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.scanner.expect("(")?;
        let mut items = Vec::new();
        while !self.scanner.eat(")") {
            if !items.is_empty() {
                self.scanner.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Like [`Self::list`], where no brackets stand for no items.
    pub fn optional_list<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.scanner.peek() == "(" { self.list(item) } else { Ok(Vec::new()) }
    }
}

/// The number in a name. Unlike [`str::parse`], this takes no sign.
pub fn decimal<T: FromStr>(digits: &str) -> Option<T> {
    if digits.starts_with('+') { None } else { digits.parse().ok() }
}
