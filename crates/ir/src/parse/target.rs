//! The lines `target triple` and `target datalayout`, and the check that the module's pointers suit the hardware.

use super::lexer::{Kind, Token};
use super::refusals::Refusals;
use super::{Parser, Result};
use crate::layout::{DataLayout, PointerConflict};
use crate::{AddressSpace, ConstKind, ErrorKind, Module, Op, Position, Type, TypeKind, Types};

impl<'a> Parser<'a> {
    pub(super) fn target_property(&mut self) -> Result<()> {
        self.lex.advance();
        let is_triple = self.lex.eat_word("triple");
        if !is_triple && !self.lex.eat_word("datalayout") {
            return Err(self.lex.expected("`triple` or `datalayout`"));
        }
        self.lex.expect(b'=')?;
        let value = self.lex.expect_kind(Kind::String, "a string")?;
        if value.text.is_empty() {
            return Ok(());
        }
        if !is_triple {
            return self.data_layout(value);
        }
        self.module.triple = Some(value.string()?.into_owned());
        self.module.triple_position = value.position();
        Ok(())
    }

    /// As in LLVM, the last layout in the text holds for the whole module.
    fn data_layout(&mut self, string: Token<'a>) -> Result<()> {
        let Some(in_force) = self.layout_string else { return self.restart_with_layout(string) };
        if in_force.text == string.text {
            return Ok(());
        }
        if in_force.position() < string.position() {
            return self.restart_with_layout(self.last_layout_string().unwrap_or(string));
        }
        self.warn(string, format!("the data layout on line {} replaces this one", in_force.position().line));
        Ok(())
    }

    /// Searches the rest of the text, so that many layouts do not cost a restart each.
    fn last_layout_string(&self) -> Option<Token<'a>> {
        let mut ahead = self.lex;
        let mut last = None;
        while ahead.token.kind != Kind::End {
            if !ahead.eat_word("datalayout") {
                ahead.advance();
            } else if ahead.eat(b'=') && ahead.token.kind == Kind::String && !ahead.token.text.is_empty() {
                last = Some(ahead.token);
            }
        }
        last
    }

    /// The text so far was read under another layout, so the parser starts again from the top.
    fn restart_with_layout(&mut self, string: Token<'a>) -> Result<()> {
        let layout = DataLayout::parse(&string.string()?);
        let layout = layout.map_err(|message| string.error(ErrorKind::Unsupported, message))?;
        *self = Self::new(self.lex.source());
        self.module.types = Types::new(layout);
        self.layout_string = Some(string);
        Ok(())
    }

    pub(super) fn check_pointer_layouts(&mut self) {
        if let Some(string) = self.layout_string {
            refuse_wrong_pointers(&self.module, self.module.types.layout(), string.position(), &mut self.refusals);
        }
    }
}

/// Refuses a layout that gives the wrong form to pointers that the module uses.
pub(super) fn refuse_wrong_pointers(module: &Module, layout: &DataLayout, position: Position, refusals: &mut Refusals) {
    for space in AddressSpace::named() {
        let Some(conflict) = layout.pointer_conflict(space) else { continue };
        if depends_on_size(module, space) || conflict != PointerConflict::Unstated && uses_pointers(module, space) {
            refusals.note(position, describe(conflict, space));
        }
    }
}

/// Whether any size or offset in the module follows from the size of a pointer into `space`.
fn depends_on_size(module: &Module, space: AddressSpace) -> bool {
    let pointer = Type::known_pointer(space);
    let in_type = module.types.iter().any(|ty| match *module.types.kind(ty) {
        TypeKind::Vector { element, .. } | TypeKind::Array { element, .. } => element == pointer,
        TypeKind::Struct { ref fields, .. } => fields.contains(&pointer),
        _ => false,
    });
    let in_constant = module.constants.iter().any(|constant| {
        matches!(*module.constants.kind(constant), ConstKind::GetElementPtr { element, .. } if element == pointer)
    });
    let mut instructions = module.functions.values().flat_map(|function| function.body.insts.values());
    let in_code = instructions.any(|inst| matches!(inst.op, Op::GetElementPtr { element, .. } if element == pointer));
    in_type || in_constant || in_code
}

fn uses_pointers(module: &Module, space: AddressSpace) -> bool {
    let of_values = module.functions.values().flat_map(|function| function.body.values.values().map(|value| value.ty));
    let of_constants = module.constants.iter().map(|constant| module.constants.ty(constant));
    of_values.chain(of_constants).any(|ty| ty == Type::known_pointer(space))
}

fn describe(conflict: PointerConflict, space: AddressSpace) -> String {
    let bits = space.pointer_bits();
    let difference = match conflict {
        PointerConflict::Unstated => format!("64 bits by default, but they have {bits}; add `p{}:32:32`", space.0),
        PointerConflict::Width(stated) => format!("{stated} bits, but they have {bits}"),
        PointerConflict::IndexWidth(stated) => {
            format!("an index of {stated} bits, but theirs has {}", space.index_bits())
        }
        PointerConflict::NullIsAllOnes => "a `null` of all ones, which is not supported".to_owned(),
    };
    format!("the data layout gives pointers into address space {} {difference}", space.0)
}
