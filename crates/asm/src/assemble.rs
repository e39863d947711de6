//! From a whole text to the contents of an object file.

mod data;
mod fixups;
mod kernels;
mod linkage;
mod metadata;
mod output;
mod sections;
mod target;

use object::elf;
use wavelift_abi::{Target, TargetRequest};
use wavelift_object::unit::Unit;
use wavelift_object::{WriteError, identity_notes};

use self::kernels::Kernels;
use self::output::{FixupKind, Output};
use crate::error::{Error, Position, Result, Warning};
use crate::read::{Definitions, Directive, Instruction, Line, Reader, Statement, split};

/// What a text comes to.
pub struct Assembled {
    unit: Unit,
    /// Where each of the unit's symbols is defined, or else first mentioned.
    positions: Vec<Position>,
    pub warnings: Vec<Warning>,
}

impl Assembled {
    pub fn relocatable(&self) -> Vec<u8> {
        self.unit.relocatable()
    }

    pub fn loadable(self) -> Result<Vec<u8>> {
        let names: Vec<_> = self.unit.symbols.values().map(|symbol| symbol.name.clone()).collect();
        self.unit.loadable().map_err(|error| {
            let is_named = |known: &String| matches!(&error, WriteError::Symbol { name, .. } if name == known);
            names.iter().position(is_named).map_or(Position::default(), |index| self.positions[index]).error(&error)
        })
    }
}

/// The target is what the text states. `request` fills in what it leaves out, and must agree with the rest.
pub fn assemble(text: &str, request: &TargetRequest) -> Result<Assembled, Error> {
    let lines = split(text)?;
    let (target, warnings) = target::choose(&lines, request)?;
    Assembler::read(lines, target, warnings)?.finish()
}

/// Like [`assemble`], where the target is settled.
pub fn assemble_for(text: &str, target: &Target) -> Result<Assembled, Error> {
    Assembler::read(split(text)?, target.clone(), Vec::new())?.finish()
}

/// What a text defines for inline assembly. It may still refer to symbols that it lacks.
pub(crate) fn definitions_in(text: &str, target: &Target) -> Result<Definitions> {
    Ok(Assembler::read(split(text)?, target.clone(), Vec::new())?.reader.into_definitions())
}

struct Assembler {
    reader: Reader,
    output: Output,
    kernels: Kernels,
    notes: Vec<u8>,
    drops_debug_info: bool,
}

impl Assembler {
    fn read(lines: Vec<Line>, target: Target, warnings: Vec<Warning>) -> Result<Self> {
        let output = Output::new(&target);
        let notes = identity_notes(&target);
        let mut reader = Reader::new(lines, target, output.here())?;
        reader.warnings = warnings;
        let mut assembler = Self { reader, output, kernels: Kernels::default(), notes, drops_debug_info: false };
        while let Some(statement) = assembler.reader.next()? {
            match statement {
                Statement::Instruction(instruction) => assembler.instruction(instruction)?,
                Statement::Directive(mut directive) => assembler.directive(&mut directive)?,
            }
            assembler.reader.here = assembler.output.here();
        }
        Ok(assembler)
    }

    fn instruction(&mut self, Instruction { inst, pending, position }: Instruction) -> Result<()> {
        const DWORD: u64 = size_of::<u32>() as u64;
        let start = self.output.here();
        if !start.offset.is_multiple_of(DWORD) {
            return Err(position.error("an instruction must start at a multiple of 4 bytes; add `.p2align 2`"));
        }
        let mut bytes = Vec::new();
        inst.encode(self.reader.symbols.target.processor, &mut bytes).map_err(|cause| position.error(cause))?;
        self.output.raise_alignment(DWORD, position)?;
        self.output.append(&bytes, position)?;
        match pending {
            Some(target) if inst.target().is_some() => self.output.add_fixup(start.offset, FixupKind::Branch, target),
            Some(literal) => self.output.add_fixup(self.output.here().offset - DWORD, FixupKind::Literal, literal),
            None => Ok(()),
        }
    }

    fn directive(&mut self, directive: &mut Directive) -> Result<()> {
        let Self { reader, output, kernels, notes, .. } = self;
        let is_known = data::follow(directive, reader, output)?
            || sections::follow(directive, reader, output)?
            || linkage::follow(directive, reader, output)?
            || kernels.follow(directive, reader, output)?
            || metadata::follow(directive, reader, notes)?
            || target::follow(directive, &reader.symbols.target)?
            || self.pass_over(directive);
        if !is_known {
            return Err(directive.position.error(format!("unknown directive `{}`", directive.name)));
        }
        directive.cursor.expect_end()
    }

    /// Passes over a directive that has no bearing on what the code does.
    fn pass_over(&mut self, Directive { name, position, cursor }: &mut Directive) -> bool {
        let is_for_debuggers =
            name == ".loc" || name.starts_with(".cfi_") || name == ".file" && !cursor.rest().starts_with('"');
        if is_for_debuggers && !std::mem::replace(&mut self.drops_debug_info, true) {
            self.reader.warn(*position, "debug information is left out");
        }
        let is_known = is_for_debuggers
            || [".file", ".ident", ".addrsig", ".addrsig_sym", ".no_dead_strip"].contains(&name.as_str());
        if is_known {
            cursor.advance(cursor.rest().len());
        }
        is_known
    }

    fn finish(mut self) -> Result<Assembled> {
        self.kernels.finish(&mut self.reader, &mut self.output)?;
        let Reader { mut symbols, warnings, .. } = self.reader;
        let (mut sections, fixups) = self.output.into_parts();
        for fixup in fixups {
            fixups::resolve(&fixup, &mut symbols, &mut sections)?;
        }
        if self.drops_debug_info {
            // They refer to tables that were not made.
            for section in sections.values_mut().filter(|section| section.name.starts_with(".debug_")) {
                if !section.flags.contains(elf::SHF_ALLOC) {
                    section.contents = wavelift_object::unit::Contents { align: 1, ..Default::default() };
                }
            }
        }
        let positions = symbols.ids().map(|id| symbols[id].position).collect();
        let (placed, by_name) = linkage::table(&mut symbols, &sections)?;
        let unit = Unit { target: symbols.target, sections, symbols: placed, by_name, notes: self.notes };
        Ok(Assembled { unit, positions, warnings })
    }
}
