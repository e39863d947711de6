//! From an object or a code object to a text that assembles to the same sections, symbols and relocations.
//!
//! Whatever would not come back bit for bit as an instruction or a block is written as data. In a linked file, the
//! distances that the linker filled in become references again, so that they hold wherever the sections then go.

mod addresses;
mod items;
mod labels;
mod print;

use std::fmt;

use wavelift_object::CodeObject;

use self::labels::Labels;

pub fn disassemble<'a>(object: &'a CodeObject) -> impl fmt::Display + 'a {
    let mut labels = Labels::new(object);
    let sections = labels.sections().to_vec();
    let mut items = items::of_sections(object, &sections, &mut labels);
    for (&section, items) in sections.iter().zip(&mut items) {
        addresses::name_targets(object, section, items, &mut labels);
    }
    fmt::from_fn(move |f| print::Printer::new(object, &labels, &items).print(f, &items))
}
