//! The directives that choose a section.

use object::elf;
use wavelift_object::unit::{Group, Section};

use super::output::{Output, SectionKey, Selection};
use crate::error::{Position, Result};
use crate::read::{Cursor, Directive, Reader};
use crate::spelling::{SECTION_FLAGS, SECTION_TYPES, meaning};

/// The writer makes these itself.
const RESERVED: [&str; 9] =
    [".symtab", ".strtab", ".shstrtab", ".dynsym", ".dynstr", ".dynamic", ".hash", ".rela.dyn", ".group"];

/// Returns false if the directive is of another kind.
pub fn follow(
    Directive { name, position, cursor }: &mut Directive,
    reader: &mut Reader,
    output: &mut Output,
) -> Result<bool> {
    match name.as_str() {
        ".text" | ".data" | ".rodata" | ".bss" => {
            output.select(SectionKey::plain(name), Section::named(name), *position)?
        }
        ".section" => select(cursor, reader, output)?,
        ".pushsection" => {
            output.pushed.push(output.selection);
            select(cursor, reader, output)?;
        }
        ".popsection" => {
            output.selection =
                output.pushed.pop().ok_or_else(|| position.error("no `.pushsection` comes before this"))?;
        }
        ".previous" => {
            let Selection { current, previous } = output.selection;
            let previous = previous.ok_or_else(|| position.error("no other section comes before this"))?;
            output.selection = Selection { current: previous, previous: Some(current) };
        }
        _ => return Ok(false),
    }
    Ok(true)
}

/// Reads `NAME[, "FLAGS"[, @TYPE[, ITEM_SIZE][, GROUP[, comdat]][, unique, N]]]`.
fn select(cursor: &mut Cursor, reader: &mut Reader, output: &mut Output) -> Result<()> {
    let position = cursor.position();
    let name = read_name(cursor, position)?;
    let mut section = Section::named(&name);
    let mut key = SectionKey::plain(&name);
    let has_flags = cursor.eat(",");
    if has_flags {
        section.flags |= read_flags(cursor)?;
        if cursor.eat(",") {
            section.kind = read_type(cursor)?;
        }
    }
    if section.flags.contains(elf::SHF_MERGE) {
        cursor.expect(",")?;
        section.item_size = reader.count(cursor)?;
    }
    if section.flags.contains(elf::SHF_GROUP) {
        cursor.expect(",")?;
        let signature = reader.symbols.named(&cursor.name()?, position)?;
        key.group = Some(Group { signature, is_comdat: eat_option(cursor, "comdat") });
        section.group = key.group;
        // The writer sets it, in the kind of file that has groups.
        section.flags.0 &= !elf::SHF_GROUP.0;
    }
    if eat_option(cursor, "unique") {
        cursor.expect(",")?;
        key.unique = Some(reader.number(cursor)?);
    }
    if section.is_zero_fill() && section.is_code() {
        return Err(position.error("a section of zeros cannot hold code"));
    }
    let asked = (section.kind, section.flags, section.item_size);
    output.select(key, section, position)?;
    let section = output.section();
    if has_flags && asked != (section.kind, section.flags, section.item_size) {
        return Err(position.error(format!("`{name}` had another type or other flags before")));
    }
    Ok(())
}

/// Passes over `, word`, if that comes next.
fn eat_option(cursor: &mut Cursor, word: &str) -> bool {
    let mut after = cursor.clone();
    let is_next = after.eat(",") && after.take_word() == word;
    if is_next {
        *cursor = after;
    }
    is_next
}

fn read_name(cursor: &mut Cursor, position: Position) -> Result<String> {
    let name = if cursor.rest().starts_with('"') {
        cursor.text()?
    } else {
        let name = cursor.rest().split([',', ' ', '\t']).next().unwrap_or_default().to_owned();
        cursor.advance(name.len());
        name
    };
    if name.is_empty() || name.contains(char::is_control) || RESERVED.contains(&name.as_str()) {
        return Err(position.error(format!("{name:?} cannot be the name of a section")));
    }
    Ok(name)
}

fn read_flags(cursor: &mut Cursor) -> Result<elf::SectionFlags> {
    let position = cursor.position();
    let mut flags = elf::SectionFlags(0);
    // The older spelling is `#alloc,#write`.
    while cursor.eat("#") {
        let word = cursor.take_word();
        let names = [("alloc", elf::SHF_ALLOC), ("write", elf::SHF_WRITE), ("execinstr", elf::SHF_EXECINSTR)];
        flags |= meaning(&names, &word)
            .ok_or_else(|| position.unsupported(format!("the flag `#{word}` is not supported")))?;
        if !cursor.eat(",") {
            return Ok(flags);
        }
    }
    for letter in cursor.text()?.chars() {
        let known = SECTION_FLAGS.into_iter().find(|(known, _)| *known == letter);
        flags |= known.ok_or_else(|| position.unsupported(format!("the flag {letter:?} is not supported")))?.1;
    }
    Ok(flags)
}

fn read_type(cursor: &mut Cursor) -> Result<elf::SectionType> {
    let position = cursor.position();
    let name = if cursor.eat("@") || cursor.eat("%") { cursor.take_word() } else { cursor.text()? };
    meaning(&SECTION_TYPES, &name)
        .ok_or_else(|| position.unsupported(format!("sections of the type `{name}` are not supported")))
}
