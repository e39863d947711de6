//! Types. A typed pointer reads as an opaque one, a byte type as the integer of its width, and a named type as its contents.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lexer::{Kind, Mark, Token};
use super::{Parser, Result};
use crate::types::is_wide_float;
use crate::verify::check_type;
use crate::{AddressSpace, ErrorKind, Type};

#[derive(Clone, Copy)]
enum NamedType {
    Unread(Mark),
    Reading,
    Read(Type),
}

#[derive(Default)]
pub(super) struct NamedTypes<'a> {
    table: FxHashMap<&'a str, NamedType>,
    /// Whether the table holds the definitions further on in the text too.
    complete: bool,
}

impl<'a> Parser<'a> {
    pub(super) fn type_definition(&mut self) -> Result<()> {
        let name = self.lex.take();
        self.lex.expect(b'=')?;
        self.lex.expect_word("type")?;
        let NamedTypes { table, complete } = &mut self.named_types;
        if !*complete && table.insert(name.text, NamedType::Unread(self.lex.token.mark)).is_some() {
            return Err(redefinition(name));
        }
        match self.lex.token.kind {
            Kind::Punct(_) => self.lex.skip_brackets(),
            _ if self.lex.word() == "opaque" => self.lex.expect_word("opaque"),
            _ => self.ty().map(drop),
        }
    }

    /// Marks the definitions in the rest of the text. Printed modules define types first, so this is rare.
    fn find_remaining_types(&mut self) -> Result<()> {
        self.named_types.complete = true;
        let mut lex = self.lex;
        while lex.token.kind != Kind::End {
            let name = lex.take();
            if matches!(name.kind, Kind::Local | Kind::LocalId) && lex.eat(b'=') && lex.eat_word("type") {
                let known = self.named_types.table.entry(name.text).or_insert(NamedType::Unread(lex.token.mark));
                if matches!(known, NamedType::Unread(first) if *first != lex.token.mark) {
                    return Err(redefinition(name));
                }
            }
        }
        Ok(())
    }

    fn named_type(&mut self, name: Token<'a>) -> Result<Type> {
        if !self.named_types.complete && !self.named_types.table.contains_key(name.text) {
            match self.file {
                Some(file) => {
                    let indexed = file.index.types.get(name.text);
                    self.named_types.table.extend(indexed.map(|&mark| (name.text, NamedType::Unread(file.mark(mark)))));
                }
                None => self.find_remaining_types()?,
            }
        }
        let mark = match self.named_types.table.get(name.text) {
            Some(&NamedType::Read(ty)) => return Ok(ty),
            Some(&NamedType::Unread(mark)) => mark,
            Some(NamedType::Reading) => {
                return Err(name.error(ErrorKind::Type, format!("type `%{}` contains itself", name.text)));
            }
            None => return Err(name.error(ErrorKind::Name, format!("type `%{}` is not defined", name.text))),
        };
        self.named_types.table.insert(name.text, NamedType::Reading);
        let ty = self.at_mark(mark, |parser| match parser.lex.word() {
            "opaque" => Ok(parser.module.types.opaque("opaque")),
            "" if parser.lex.token.kind != Kind::Local && parser.lex.token.kind != Kind::LocalId => parser.ty(),
            _ => parser.nested(Self::ty),
        })?;
        self.named_types.table.insert(name.text, NamedType::Read(ty));
        Ok(ty)
    }

    #[inline]
    pub(super) fn ty(&mut self) -> Result<Type> {
        let ty = self.base_type()?;
        if self.at_type_suffix() { self.type_suffixes(ty) } else { Ok(ty) }
    }

    #[inline]
    fn at_type_suffix(&self) -> bool {
        matches!(self.lex.token.kind, Kind::Punct(b'*' | b'(')) || self.lex.word() == "addrspace"
    }

    /// A function type reads as its result type, which is all that a call needs.
    fn type_suffixes(&mut self, mut ty: Type) -> Result<Type> {
        while self.at_type_suffix() {
            if self.lex.at(b'(') {
                self.lex.skip_brackets()?;
            } else {
                let space = self.address_space()?;
                self.lex.expect(b'*')?;
                ty = self.module.types.pointer(space);
            }
        }
        Ok(ty)
    }

    /// An optional `addrspace(N)` or `addrspace("name")`.
    #[inline]
    pub(super) fn address_space(&mut self) -> Result<AddressSpace> {
        if self.lex.word() != "addrspace" {
            return Ok(AddressSpace::FLAT);
        }
        if let Some(space) = self.lex.take_digit_argument() {
            return Ok(AddressSpace(space));
        }
        self.lex.advance();
        self.lex.expect(b'(')?;
        let space = if self.lex.token.kind == Kind::String {
            let name = self.lex.take();
            let unknown = || name.error(ErrorKind::Name, format!("no address space is named \"{}\"", name.text));
            let layout = self.file.map_or(self.module.types.layout(), |file| &file.index.layout);
            layout.space_named(name.text).ok_or_else(unknown)?
        } else {
            AddressSpace(self.lex.expect_number()?)
        };
        self.lex.expect(b')')?;
        Ok(space)
    }

    fn base_type(&mut self) -> Result<Type> {
        let ty = match self.lex.word() {
            "i32" => Type::I32,
            "i64" => Type::I64,
            "ptr" => {
                self.lex.advance();
                let space = self.address_space()?;
                return Ok(self.module.types.pointer(space));
            }
            "i1" => Type::I1,
            "i8" => Type::I8,
            "i16" => Type::I16,
            "void" => Type::VOID,
            "half" => Type::HALF,
            "bfloat" => Type::BFLOAT,
            "float" => Type::FLOAT,
            "double" => Type::DOUBLE,
            _ => return self.rare_type(),
        };
        self.lex.advance();
        Ok(ty)
    }

    fn rare_type(&mut self) -> Result<Type> {
        let first = self.lex.token;
        let ty = match first.kind {
            Kind::Local | Kind::LocalId => {
                self.lex.advance();
                // A pointee is not needed, and reading it could lead back to the struct that holds the pointer.
                let is_pointee = self.at_type_suffix() && (self.nesting > 0 || !self.lex.at(b'('));
                return if is_pointee { Ok(Type::VOID) } else { self.named_type(first) };
            }
            Kind::Punct(bracket @ (b'<' | b'[' | b'{')) => {
                self.lex.advance();
                self.nested(|parser| parser.bracketed_type(bracket))?
            }
            Kind::Word => self.rare_word_type()?,
            _ => return Err(self.lex.expected("a type")),
        };
        check_type(&self.module.types, ty, first.position())?;
        Ok(ty)
    }

    fn rare_word_type(&mut self) -> Result<Type> {
        let word = self.lex.word();
        if let Some(bits) = self.lex.eat_keyword(|word| word.strip_prefix(['i', 'b'])?.parse().ok()) {
            self.has_byte_types |= word.starts_with('b');
            return Ok(self.module.types.int(bits));
        }
        if !is_opaque_type(word) {
            return Err(self.lex.expected("a type"));
        }
        self.lex.advance();
        self.has_wide_floats |= is_wide_float(word);
        if word == "target" {
            self.lex.skip_brackets()?;
            return Ok(self.module.types.opaque("opaque"));
        }
        Ok(self.module.types.opaque(word))
    }

    fn bracketed_type(&mut self, bracket: u8) -> Result<Type> {
        if bracket == b'{' {
            return self.struct_type(false);
        }
        if bracket == b'[' {
            let (length, element) = self.length_and_element(b']')?;
            return Ok(self.module.types.array(element, length));
        }
        if self.lex.eat(b'{') {
            let ty = self.struct_type(true)?;
            self.lex.expect(b'>')?;
            return Ok(ty);
        }
        if self.lex.word() == "vscale" {
            self.refuse_token("scalable vectors are not supported");
            self.lex.expect_word("x")?;
        }
        let position = self.lex.token.position();
        let (length, element) = self.length_and_element(b'>')?;
        if self.has_wide_floats && self.refuse_wide_float(position, element) {
            return Ok(element);
        }
        Ok(self.module.types.vector(element, length))
    }

    fn length_and_element<T: TryFrom<u64>>(&mut self, close: u8) -> Result<(T, Type)> {
        let length = self.lex.expect_number()?;
        self.lex.expect_word("x")?;
        let element = self.ty()?;
        self.lex.expect(close)?;
        Ok((length, element))
    }

    fn struct_type(&mut self, packed: bool) -> Result<Type> {
        let mut fields = SmallVec::<[Type; 16]>::new();
        self.list(b'}', |parser| {
            fields.push(parser.ty()?);
            Ok(())
        })?;
        Ok(self.module.types.structure(&fields, packed))
    }
}

fn is_opaque_type(word: &str) -> bool {
    is_wide_float(word) || matches!(word, "x86_amx" | "token" | "metadata" | "label" | "target")
}

pub(super) fn starts_type(word: &str) -> bool {
    matches!(word, "void" | "ptr" | "half" | "bfloat" | "float" | "double")
        || matches!(word.as_bytes(), [b'i' | b'b', b'0'..=b'9', ..])
        || is_opaque_type(word)
}

fn redefinition(name: Token) -> crate::Error {
    name.error(ErrorKind::Name, format!("type `%{}` is defined twice", name.text))
}
