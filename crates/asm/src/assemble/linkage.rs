//! The directives that describe symbols, and the table of symbols that comes of them.

use std::rc::Rc;

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap};
use object::elf;
use wavelift_object::KERNEL_CODE_SYMBOL;
use wavelift_object::unit::{Home, PlacedSymbol, Section, SymbolId};

use super::data::check_alignment;
use super::output::{Output, SectionKey, Sections};
use crate::error::Result;
use crate::read::{Cursor, Definition, Directive, Expression, Reader, Symbol, Symbols};
use crate::spelling::{BINDINGS, SYMBOL_TYPES, VISIBILITIES, meaning};

/// Returns false if the directive is of another kind.
pub fn follow(
    Directive { name, cursor, .. }: &mut Directive,
    reader: &mut Reader,
    output: &mut Output,
) -> Result<bool> {
    match name.as_str() {
        name if let Some(binding) = meaning(&BINDINGS, name) => each(cursor, reader, |symbol| {
            // A weak symbol is global too.
            if (symbol.binding, binding) != (Some(elf::STB_WEAK), elf::STB_GLOBAL) {
                symbol.binding = Some(binding);
            }
        })?,
        name if let Some(visibility) = meaning(&VISIBILITIES, name) => {
            each(cursor, reader, |symbol| symbol.visibility = visibility)?;
        }
        ".amdgpu_hsa_kernel" => each(cursor, reader, |symbol| symbol.kind = KERNEL_CODE_SYMBOL)?,
        ".type" => {
            let id = read_symbol(cursor, reader)?;
            cursor.eat(",");
            let position = cursor.position();
            let _ = cursor.eat("@") || cursor.eat("%") || cursor.eat("#");
            let word = cursor.name()?;
            let unknown = || position.unsupported(format!("symbols of the type `{word}` are not supported"));
            let kind = meaning(&SYMBOL_TYPES, &word).ok_or_else(unknown)?;
            if reader.symbols[id].kind != KERNEL_CODE_SYMBOL {
                reader.symbols[id].kind = kind;
            }
        }
        ".size" => {
            let id = read_symbol(cursor, reader)?;
            cursor.expect(",")?;
            reader.symbols[id].size = Some(reader.expression(cursor)?.into());
        }
        ".comm" | ".lcomm" | ".amdgpu_lds" => reserve(name, cursor, reader, output)?,
        _ => return Ok(false),
    }
    Ok(true)
}

pub fn read_symbol(cursor: &mut Cursor, reader: &mut Reader) -> Result<SymbolId> {
    let position = cursor.position();
    reader.symbols.named(&cursor.name()?, position)
}

fn each(cursor: &mut Cursor, reader: &mut Reader, change: impl Fn(&mut Symbol)) -> Result<()> {
    loop {
        let id = read_symbol(cursor, reader)?;
        change(&mut reader.symbols[id]);
        if !cursor.eat(",") {
            return Ok(());
        }
    }
}

/// Reads `NAME, SIZE[, ALIGNMENT]`. A local symbol goes in `.bss`, and a linker places the others.
fn reserve(directive: &str, cursor: &mut Cursor, reader: &mut Reader, output: &mut Output) -> Result<()> {
    let position = cursor.position();
    let id = read_symbol(cursor, reader)?;
    cursor.expect(",")?;
    let size = reader.count(cursor)?;
    let is_lds = directive == ".amdgpu_lds";
    let align = match (cursor.eat(","), directive) {
        // For this architecture LLVM writes the exponent.
        (true, ".comm") => u32::try_from(reader.count(cursor)?).ok().and_then(|exponent| 1u64.checked_shl(exponent)),
        (true, _) => Some(reader.count(cursor)?),
        (false, _) => Some(if is_lds { 4 } else { 1 }),
    };
    let align = check_alignment(align, position)?;
    let symbol = &mut reader.symbols[id];
    symbol.kind = elf::STT_OBJECT;
    symbol.size = Some(Rc::new(Expression::number(size.cast_signed(), position)));
    let definition = if !is_lds && (directive == ".lcomm" || symbol.binding == Some(elf::STB_LOCAL)) {
        let selection = output.selection;
        output.select(SectionKey::plain(".bss"), Section::named(".bss"), position)?;
        output.raise_alignment(align, position)?;
        output.repeat(&[0], output.here().offset.wrapping_neg() % align, position)?;
        let place = output.here();
        output.repeat(&[0], size, position)?;
        output.selection = selection;
        Definition::Label(place)
    } else {
        output.charge(size.saturating_add(align), position)?;
        symbol.binding = symbol.binding.filter(|&binding| binding == elf::STB_WEAK).or(Some(elf::STB_GLOBAL));
        Definition::Unplaced(if is_lds { Home::Lds { align } } else { Home::Common { align } })
    };
    reader.symbols.define(id, definition, position)
}

/// Every symbol under its own id, and those that the file lists in the order of their names.
pub fn table(
    symbols: &mut Symbols,
    sections: &Sections,
) -> Result<(PrimaryMap<SymbolId, PlacedSymbol>, Vec<SymbolId>)> {
    let mut needed = EntitySet::new();
    for relocation in sections.values().flat_map(|section| &section.contents.relocations) {
        let is_named_by_section = match symbols[relocation.symbol].definition {
            Definition::Label(place) => !sections[place.section].flags.contains(elf::SHF_MERGE),
            _ => false,
        };
        if !is_named_by_section || relocation.kind.needs_got() {
            needed.insert(relocation.symbol);
        }
    }
    let mut signatures = EntitySet::new();
    signatures.extend(sections.values().filter_map(|section| Some(section.group?.signature)));

    let mut table = PrimaryMap::new();
    let mut by_name = Vec::new();
    for id in symbols.ids() {
        let mut placed = place(id, symbols)?;
        let symbol = &symbols[id];
        let is_worth_listing = match symbol.definition {
            Definition::None => symbol.is_exported(),
            _ => placed.home != Home::Undefined,
        };
        if signatures.contains(id) && placed.home == Home::Undefined && !symbol.is_exported() && !needed.contains(id) {
            // It only names its group.
            placed.binding = elf::STB_LOCAL;
            placed.home = Home::Absolute(0);
        }
        if symbol.is_anonymous && needed.contains(id) {
            placed.name = format!(".Lanonymous{}", id.index());
        }
        if needed.contains(id) || signatures.contains(id) || is_worth_listing && !symbol.is_temporary() {
            by_name.push(id);
        }
        table.push(placed);
    }
    by_name.sort_by(|&a, &b| table[a].name.cmp(&table[b].name));
    Ok((table, by_name))
}

fn place(id: SymbolId, symbols: &mut Symbols) -> Result<PlacedSymbol> {
    let Symbol { name, definition, position, binding, visibility, mut kind, mut size, .. } = symbols[id].clone();
    let home = match definition {
        Definition::None => Home::Undefined,
        Definition::Label(place) => Home::At(place),
        Definition::Constant(value) => Home::Absolute(value.cast_unsigned()),
        Definition::Unplaced(home) => home,
        Definition::Variable(expression) => {
            let value = symbols.value(&expression)?;
            // An alias is like what it names, unless it is said to be otherwise.
            if let Some(base) = value.plus.map(|base| &symbols[base.symbol]) {
                kind = if kind == elf::STT_NOTYPE { base.kind } else { kind };
                size = size.or(base.size.clone());
            }
            match (value.as_number(), value.as_place()) {
                (Some(number), _) => Home::Absolute(number.cast_unsigned()),
                (_, Some(place)) => Home::At(place),
                _ if symbols[id].is_exported() => {
                    return Err(
                        position.error(format!("`{name}` is exported, so it must be a number or a place in this file"))
                    );
                }
                _ => Home::Undefined,
            }
        }
    };
    let size = match size {
        Some(size) => {
            symbols.number(&size)?.try_into().map_err(|_| size.position.error("a size cannot be negative"))?
        }
        None => 0,
    };
    let binding = binding.unwrap_or(if home == Home::Undefined { elf::STB_GLOBAL } else { elf::STB_LOCAL });
    Ok(PlacedSymbol { name, binding, visibility, kind, home, size })
}
