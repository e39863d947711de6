//! What printers and parsers share.

use std::fmt::{self, Display, Write};

/// The word for each value of a small type. One table serves both printing and parsing.
pub struct Spellings<T: 'static> {
    /// What the values are, for messages, as in "an address space".
    pub what: &'static str,
    pub words: &'static [(T, &'static str)],
}

impl<T: Copy + PartialEq> Spellings<T> {
    /// Panics if the table lacks the value.
    pub fn word(&self, value: T) -> &'static str {
        self.find_word(value).expect("every value has a spelling")
    }

    pub fn find_word(&self, value: T) -> Option<&'static str> {
        self.words.iter().find(|(known, _)| *known == value).map(|&(_, word)| word)
    }

    /// What the values are and all their words, for messages.
    pub fn choices(&self) -> impl Display {
        fmt::from_fn(|f| write!(f, "{} ({})", self.what, commas(self.words.iter().map(|&(_, word)| word))))
    }

    pub fn value(&self, word: &str) -> Option<T> {
        self.words.iter().find(|(_, known)| *known == word).map(|&(value, _)| value)
    }
}

/// Displays the items with a comma and a space between them.
pub fn commas<T: Display>(items: impl IntoIterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        for (index, item) in items.clone().into_iter().enumerate() {
            let separator = if index == 0 { "" } else { ", " };
            write!(f, "{separator}{item}")?;
        }
        Ok(())
    })
}

/// Displays text in quotes. As in LLVM IR, a byte that could be misread is `\` and two hexadecimal digits.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_char('"')?;
        for byte in self.0.bytes() {
            if byte.is_ascii_graphic() && !b"\"\\;".contains(&byte) {
                f.write_char(byte.into())?;
            } else {
                write!(f, "\\{byte:02X}")?;
            }
        }
        f.write_char('"')
    }
}
