//! The text of names, types and constants.

use std::fmt::{self, Display, Formatter, Write};

use super::commas;
use crate::{AddressSpace, Const, ConstKind, Flags, Module, Type, TypeKind, Types};

/// Any bytes as a string, with its quotes.
pub(super) struct Quoted<'a>(pub &'a [u8]);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for &byte in self.0 {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}

/// A name after its sigil, quoted if it must be.
pub(super) struct Name<'a>(pub &'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_plain = self.0.starts_with(|c: char| !c.is_ascii_digit())
            && self.0.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$-".contains(&byte));
        if is_plain { f.write_str(self.0) } else { Quoted(self.0.as_bytes()).fmt(f) }
    }
}

/// Whether a type is printed by a name. A struct that holds aggregates gets one, because spelling out shared members
/// could take exponential space.
pub(super) fn is_named(types: &Types, ty: Type) -> bool {
    match types.kind(ty) {
        TypeKind::Struct { fields, .. } => fields.iter().any(|&field| types.is_aggregate(field)),
        TypeKind::Opaque(spelling) => &**spelling == "opaque",
        _ => false,
    }
}

impl Types {
    /// The type in LLVM's syntax, as a message should show it: deep or long structs are cut short.
    pub fn display(&self, ty: Type) -> impl Display {
        fmt::from_fn(move |f| self.write_briefly(f, ty, 0))
    }

    fn write_briefly(&self, f: &mut Formatter<'_>, ty: Type, depth: u32) -> fmt::Result {
        if self.is_aggregate(ty) && (depth > 2 || self.field_offsets(ty).len() > 16) {
            return f.write_str("{ ... }");
        }
        self.write(f, ty, &|f, member| self.write_briefly(f, member, depth + 1))
    }

    /// The type as a module's text refers to it.
    pub(super) fn reference(&self, ty: Type) -> impl Display {
        fmt::from_fn(move |f| self.write_reference(f, ty))
    }

    fn write_reference(&self, f: &mut Formatter<'_>, ty: Type) -> fmt::Result {
        if is_named(self, ty) { write!(f, "%type.{}", ty.as_u32()) } else { self.contents(ty).fmt(f) }
    }

    /// The type as its definition spells it.
    pub(super) fn contents(&self, ty: Type) -> impl Display {
        fmt::from_fn(move |f| self.write(f, ty, &|f, member| self.write_reference(f, member)))
    }

    fn write(
        &self,
        f: &mut Formatter<'_>,
        ty: Type,
        member: &dyn Fn(&mut Formatter, Type) -> fmt::Result,
    ) -> fmt::Result {
        let member = |ty| fmt::from_fn(move |f| member(f, ty));
        match *self.kind(ty) {
            TypeKind::Void => f.write_str("void"),
            TypeKind::Int(bits) => write!(f, "i{bits}"),
            TypeKind::Half => f.write_str("half"),
            TypeKind::BFloat => f.write_str("bfloat"),
            TypeKind::Float => f.write_str("float"),
            TypeKind::Double => f.write_str("double"),
            TypeKind::Pointer(AddressSpace::FLAT) => f.write_str("ptr"),
            TypeKind::Pointer(space) => write!(f, "ptr addrspace({})", space.0),
            TypeKind::Vector { element, length } => write!(f, "<{length} x {}>", member(element)),
            TypeKind::Array { element, length } => write!(f, "[{length} x {}]", member(element)),
            TypeKind::Struct { ref fields, packed } => {
                let [open, close] = struct_brackets(packed);
                write!(f, "{open}{}{close}", commas(fields.iter().copied().map(member)))
            }
            TypeKind::Opaque(ref spelling) => f.write_str(spelling),
        }
    }
}

fn struct_brackets(packed: bool) -> [&'static str; 2] {
    if packed { ["<{ ", " }>"] } else { ["{ ", " }"] }
}

/// The keywords of the flags, each after a space.
pub(super) fn keywords(mut flags: Flags) -> String {
    let mut text = String::new();
    for &(flag, keyword) in Flags::KEYWORDS {
        if flags.contains(flag) {
            flags -= flag;
            text.extend([" ", keyword]);
        }
    }
    text
}

impl Module {
    pub(super) fn typed_constant(&self, constant: Const) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{} {}", self.types.reference(self.constants.ty(constant)), self.constant(constant))
        })
    }

    pub(super) fn constant(&self, constant: Const) -> impl Display {
        fmt::from_fn(move |f| self.write_constant(f, constant))
    }

    fn write_constant(&self, f: &mut Formatter<'_>, constant: Const) -> fmt::Result {
        let ty = self.constants.ty(constant);
        let typed = |&member: &Const| self.typed_constant(member);
        match self.constants.kind(constant) {
            &ConstKind::Int(value) => integer(value, self.types.bits(ty)).fmt(f),
            ConstKind::WideInt(value) => value.fmt(f),
            &ConstKind::Float(bits) => float(bits, ty).fmt(f),
            ConstKind::Zero if self.types.address_space(ty).is_some() => f.write_str("null"),
            ConstKind::Zero => f.write_str("zeroinitializer"),
            ConstKind::Undef => f.write_str("undef"),
            ConstKind::Poison => f.write_str("poison"),
            ConstKind::Aggregate(members) => {
                let [open, close] = match *self.types.kind(ty) {
                    TypeKind::Struct { packed, .. } => struct_brackets(packed),
                    TypeKind::Vector { .. } => ["<", ">"],
                    _ => ["[", "]"],
                };
                write!(f, "{open}{}{close}", commas(members.iter().map(typed)))
            }
            ConstKind::Splat(member) => write!(f, "splat ({})", typed(member)),
            ConstKind::Bytes(bytes) => write!(f, "c{}", Quoted(bytes)),
            &ConstKind::Global(global) => write!(f, "@{}", Name(&self.globals[global].name)),
            &ConstKind::Function(func) => write!(f, "@{}", Name(&self.functions[func].name)),
            ConstKind::GetElementPtr { flags, element, base, indices } => {
                let operands = commas([base].into_iter().chain(indices).map(typed));
                let flags = keywords(*flags & Flags::ADDRESSING);
                write!(f, "getelementptr{flags} ({}, {operands})", self.types.reference(*element))
            }
            ConstKind::Cast(op, value) => write!(f, "{op} ({} to {})", typed(value), self.types.reference(ty)),
            ConstKind::Binary(op, lhs, rhs) => write!(f, "{op} ({}, {})", typed(lhs), typed(rhs)),
            ConstKind::ICmp(predicate, lhs, rhs) => write!(f, "icmp {predicate} ({}, {})", typed(lhs), typed(rhs)),
            ConstKind::Select(condition, if_true, if_false) => {
                write!(f, "select ({}, {}, {})", typed(condition), typed(if_true), typed(if_false))
            }
        }
    }
}

pub(super) fn integer(value: u128, bits: u32) -> impl Display {
    fmt::from_fn(move |f| match bits {
        1 => (value != 0).fmt(f),
        2..=128 => ((value << (128 - bits)) as i128 >> (128 - bits)).fmt(f),
        _ => value.fmt(f),
    })
}

/// In decimal if that is short and exact, else by its bits. A `float` is written as the double of the same value.
pub(super) fn float(bits: u64, ty: Type) -> impl Display {
    fmt::from_fn(move |f| {
        let single = f32::from_bits(bits as u32);
        let double = match ty {
            Type::HALF => return write!(f, "0xH{bits:04X}"),
            Type::BFLOAT => return write!(f, "0xR{bits:04X}"),
            // By hand, because a conversion may quieten a NaN.
            Type::FLOAT if single.is_nan() => f64::from_bits(bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29),
            Type::FLOAT => single.into(),
            _ => f64::from_bits(bits),
        };
        if double.abs() < 1e9 && (double * 256.0).fract() == 0.0 {
            write!(f, "{double:?}")
        } else {
            write!(f, "0x{:016X}", double.to_bits())
        }
    })
}
