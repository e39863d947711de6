//! The shape of a symbol: what the files that share it must agree on. Reading one takes only its header.

use cranelift_entity::EntityRef;

use super::inputs::Entity;
use super::reader::Reader;
use crate::parse::Result;
use crate::parse::index::Role;
use crate::parse::lexer::Kind;
use crate::parse::symbols::symbol_name;
use crate::{AddressSpace, Align, CallingConvention, Func, PointeeKind, Type, Types};

#[derive(Clone)]
pub(super) enum Shape {
    Function(Signature),
    Variable(Variable),
    /// An alias of a symbol of its own file.
    Alias(Entity),
    /// An alias of an expression, of which only the address space is known.
    Address(AddressSpace),
}

#[derive(Clone, PartialEq)]
pub(super) struct Signature {
    convention: CallingConvention,
    return_type: Type,
    /// Each with the type in its `byval`, which changes what a call passes.
    params: Vec<(Type, Option<Type>)>,
    is_variadic: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Variable {
    space: AddressSpace,
    pub ty: Type,
    pub align: Align,
    /// Whether its type is a struct that is written out, and so has no name.
    is_literal_struct: bool,
}

impl Shape {
    pub fn read(reader: &mut Reader, entity: Entity) -> Result<Self> {
        let inputs = reader.inputs;
        let role = inputs.symbol(entity).role;
        let parser = reader.seek_entity(entity);
        if matches!(role, Role::EntryPoint | Role::Function) {
            let head = parser.function_head()?;
            let func = Func::new(0);
            let params = parser.params(func, false)?.into_iter().map(|param| {
                let copied = param.pointee.filter(|pointee| pointee.kind == PointeeKind::ByVal);
                (param.ty, copied.map(|pointee| pointee.ty))
            });
            return Ok(Self::Function(Signature {
                convention: head.convention,
                return_type: head.return_type,
                params: params.collect(),
                is_variadic: parser.symbols.variadic.remove(&func),
            }));
        }
        parser.lex.advance();
        parser.lex.expect(b'=')?;
        parser.symbol_prefix()?;
        if role == Role::Variable {
            let (mut variable, type_start) = parser.variable_head()?;
            if inputs.symbol(entity).is_definition {
                parser.skip_constant(variable.ty)?;
            }
            parser.global_properties(&mut variable)?;
            let types = &parser.module.types;
            return Ok(Self::Variable(Variable {
                space: variable.address_space,
                ty: variable.ty,
                align: variable.align.unwrap_or(types.align(variable.ty)),
                is_literal_struct: matches!(type_start.kind, Kind::Punct(b'{' | b'<'))
                    && types.is_aggregate(variable.ty),
            }));
        }
        parser.lex.advance();
        let start = parser.lex.token.mark;
        let aliasee = parser.aliasee()?;
        let space = parser.module.types.address_space(parser.module.constants.ty(aliasee)).unwrap_or_default();
        parser.lex.seek(start);
        parser.ty()?;
        parser.lex.expect(b',')?;
        let names_symbol = parser.ty().is_ok() && matches!(parser.lex.token.kind, Kind::Global | Kind::GlobalId);
        let target = if names_symbol { inputs.find(entity.file, &symbol_name(parser.lex.token)?) } else { None };
        Ok(target.map_or(Self::Address(space), Self::Alias))
    }

    /// Whether code that was written for `self` can use `chosen`. Neither may be an [`Alias`](Self::Alias).
    pub fn accepts(&self, chosen: &Self, types: &Types) -> bool {
        match (self, chosen) {
            (Self::Function(own), Self::Function(chosen)) => own == chosen,
            (Self::Variable(own), Self::Variable(chosen)) => {
                let size = types.alloc_size(own.ty);
                // clang gives a union or a partly zero array the unnamed type of its initialiser.
                let is_respelt = chosen.is_literal_struct
                    && !own.is_literal_struct
                    && types.is_aggregate(own.ty)
                    && size == types.alloc_size(chosen.ty);
                // `extern int table[]` and an opaque struct have no size, and so promise nothing.
                own.space == chosen.space && (own.ty == chosen.ty || size == 0 || is_respelt)
            }
            (Self::Address(_), _) | (_, Self::Address(_)) => self.space() == chosen.space(),
            _ => false,
        }
    }

    pub fn space(&self) -> AddressSpace {
        match *self {
            Self::Variable(Variable { space, .. }) | Self::Address(space) => space,
            Self::Function(_) | Self::Alias(_) => AddressSpace::FLAT,
        }
    }

    /// A noun phrase.
    pub fn describe(&self, types: &Types) -> String {
        match self {
            Self::Function(signature) => signature.describe(types),
            Self::Variable(Variable { space, ty, .. }) => {
                format!("a variable of type {} in address space {}", types.display(*ty), space.0)
            }
            Self::Alias(_) | Self::Address(_) => format!("an alias in address space {}", self.space().0),
        }
    }
}

impl Signature {
    fn describe(&self, types: &Types) -> String {
        let param = |&(ty, copied): &(Type, Option<Type>)| match copied {
            Some(copied) => format!("{} byval({})", types.display(ty), types.display(copied)),
            None => types.display(ty).to_string(),
        };
        let params: Vec<_> = self.params.iter().map(param).chain(self.is_variadic.then(|| "...".into())).collect();
        let kind = if self.convention.is_entry() { format!("an {}", self.convention) } else { "a function".into() };
        format!("{kind} of type {} ({})", types.display(self.return_type), params.join(", "))
    }
}
