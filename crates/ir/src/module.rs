//! A module and its symbols.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};

use crate::keyword::keyword_enum;
use crate::{
    AddressSpace, Align, Const, Constants, Files, Function, Operand, Position, Signature, Type, Types, Warning,
};

/// A function of a module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Func(u32);
entity_impl!(Func, "func");

/// A global variable of a module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Global(u32);
entity_impl!(Global, "global");

/// The signature of an indirect call in a module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SignatureId(u32);
entity_impl!(SignatureId, "signature");

/// A statement of inline assembly in a module.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssemblyId(u32);
entity_impl!(AssemblyId, "assembly");

/// What `asm` is followed by in a call. Its meaning is checked only where it is compiled.
#[derive(Clone, Debug)]
pub struct InlineAssembly {
    pub text: String,
    pub constraints: String,
    pub has_side_effects: bool,
}

/// One `module asm`.
#[derive(Clone, Debug)]
pub struct ModuleAssembly {
    pub text: String,
    pub position: Position,
}

keyword_enum! {
    /// How a symbol combines with those of other modules.
    #[derive(Default)]
    Linkage {
        #[default]
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        /// Only lists such as `llvm.compiler.used` have it.
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

impl Linkage {
    /// Whether other modules cannot see the symbol.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }
}

keyword_enum! {
    /// The ELF visibility of a symbol.
    #[derive(Default)]
    Visibility {
        #[default]
        Default = "default",
        Hidden = "hidden",
        Protected = "protected",
    }
}

/// A variable or constant in memory.
#[derive(Clone, Debug)]
pub struct GlobalVariable {
    /// Without the `@`.
    pub name: String,
    pub position: Position,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub address_space: AddressSpace,
    /// The type of the contents.
    pub ty: Type,
    pub is_constant: bool,
    /// The host may change the contents before a kernel runs, even those of a constant.
    pub externally_initialized: bool,
    /// Absent for a declaration.
    pub initializer: Option<Const>,
    pub align: Option<Align>,
    pub section: Option<String>,
}

impl GlobalVariable {
    /// A declaration of a writable variable.
    pub fn new(name: impl Into<String>, address_space: AddressSpace, ty: Type) -> Self {
        Self {
            name: name.into(),
            position: Position::default(),
            linkage: Linkage::default(),
            visibility: Visibility::default(),
            address_space,
            ty,
            is_constant: false,
            externally_initialized: false,
            initializer: None,
            align: None,
            section: None,
        }
    }
}

/// A second name for an address. Uses of the name are already replaced by the aliasee.
#[derive(Clone, Debug)]
pub struct Alias {
    pub name: String,
    pub position: Position,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub aliasee: Const,
}

/// One translation unit, or several that were linked. Functions and globals are in the order of the text, or in that
/// in which the link reached them.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub triple: Option<String>,
    pub triple_position: Position,
    /// The module flag `amdhsa_code_object_version` (or the older `amdgpu_code_object_version`) as written: 500 for v5.
    pub code_object_version: Option<u32>,
    /// The module flag `amdgpu.xnack`.
    pub xnack: Option<bool>,
    /// The module flag `amdgpu.sramecc`.
    pub sramecc: Option<bool>,
    /// The first entry of `opencl.ocl.version`: major and minor.
    pub opencl_version: Option<[u32; 2]>,
    /// Whether `llvm.printf.fmts` is present.
    pub has_printf_formats: bool,
    pub types: Types,
    pub constants: Constants,
    pub globals: PrimaryMap<Global, GlobalVariable>,
    pub functions: PrimaryMap<Func, Function>,
    /// What indirect calls take their callees to be. Two rows may be equal.
    pub signatures: PrimaryMap<SignatureId, Signature>,
    pub aliases: Vec<Alias>,
    pub inline_assembly: PrimaryMap<AssemblyId, InlineAssembly>,
    pub assembly: Vec<ModuleAssembly>,
    /// In the order of the text, each message once.
    pub warnings: Vec<Warning>,
    pub files: Files,
}

impl Module {
    /// The type of an operand of `function`.
    #[inline]
    pub fn type_of(&self, function: &Function, operand: Operand) -> Type {
        function.body.type_of(&self.constants, operand)
    }

    /// The value of an operand that is a constant scalar integer, zero-extended.
    #[inline]
    pub fn as_int(&self, operand: Operand) -> Option<u128> {
        match operand {
            Operand::Value(_) => None,
            Operand::Const(constant) => self.constants.as_int(constant),
        }
    }

    /// Keeps only the first so many functions and globals, which must not refer to the others.
    pub fn truncate(&mut self, functions: usize, globals: usize) {
        fn truncate<K: EntityRef, V>(table: &mut PrimaryMap<K, V>, length: usize) {
            let mut rows = Vec::from(std::mem::take(table));
            rows.truncate(length);
            *table = rows.into();
        }
        truncate(&mut self.functions, functions);
        truncate(&mut self.globals, globals);
    }

    /// Names a symbol that is only declared, for an error at a use of it.
    pub fn describe_missing(&self, name: &str, declaration: Position) -> String {
        match self.files.place(declaration) {
            Some(place) => format!("'{name}', which is declared at {place} but defined in no input"),
            None => format!("'{name}', which the module does not define"),
        }
    }

    /// Each `module asm` on lines of its own.
    pub fn assembly_text(&self) -> String {
        self.assembly.iter().flat_map(|part| part.text.lines()).flat_map(|line| [line, "\n"]).collect()
    }

    /// The `module asm` that has this line of [`Self::assembly_text`], or else the first.
    pub fn assembly_position(&self, line: u32) -> Position {
        let mut positions = self.assembly.iter().flat_map(|part| part.text.lines().map(|_| part.position));
        let first = self.assembly.first().map(|part| part.position);
        positions.nth(line.saturating_sub(1) as usize).or(first).unwrap_or_default()
    }

    /// The kernels and shaders that the module defines.
    pub fn entry_points(&self) -> impl Iterator<Item = (Func, &Function)> {
        self.functions.iter().filter(|(_, function)| function.convention.is_entry() && !function.is_declaration())
    }
}
