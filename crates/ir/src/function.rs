//! Functions: a signature with attributes and, unless it is a declaration, tables of blocks, instructions and values.
//!
//! Indexing a function with an [`Inst`] gives its [`Instruction`], and with a [`List`] the slice that it stands for.

use std::marker::PhantomData;
use std::ops::{Index, Range};
use std::sync::Arc;

use cranelift_entity::{Keys, entity_impl};

use crate::body::Body;
use crate::keyword::{flag_spellings, keyword_enum};
use crate::{AliasScopes, Align, Instruction, Linkage, Operand, Position, Terminator, Type, Unroll, Visibility};

/// A basic block of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "b");

impl Block {
    /// Where every function starts. Its parameters are the function's, and no edge leads to it.
    pub const ENTRY: Self = Self(0);
}

/// An instruction of one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inst(u32);
entity_impl!(Inst, "inst");

/// A block parameter or an instruction's result, in one function.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value, "%v");

/// Where a [`Value`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueDef {
    Param(Block),
    Result(Inst),
}

/// A run of operands or indices, stored in its function: `&function[list]`.
#[derive(Clone, Copy, Debug)]
pub struct List<T> {
    start: u32,
    end: u32,
    item: PhantomData<T>,
}

impl<T: Copy> List<T> {
    pub const EMPTY: Self = Self { start: 0, end: 0, item: PhantomData };

    pub(crate) fn append(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len() as u32;
        pool.extend_from_slice(items);
        Self { start, end: pool.len() as u32, item: PhantomData }
    }

    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The values that an integer result can take: from `start` up to but excluding `end`, wrapping at its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ValueRange {
    pub start: u64,
    pub end: u64,
}

keyword_enum! {
    /// How a function is entered.
    #[derive(Default)]
    CallingConvention {
        /// `spir_kernel` reads as this too.
        Kernel = "amdgpu_kernel",
        Vertex = "amdgpu_vs",
        Pixel = "amdgpu_ps",
        Compute = "amdgpu_cs",
        Geometry = "amdgpu_gs",
        Hull = "amdgpu_hs",
        Export = "amdgpu_es",
        Local = "amdgpu_ls",
        /// Any convention for functions that other functions call.
        #[default]
        Callable = "ccc",
    }
}

impl CallingConvention {
    pub fn is_shader(self) -> bool {
        !matches!(self, Self::Kernel | Self::Callable)
    }

    /// Whether the hardware starts such a function: a kernel or a shader.
    pub fn is_entry(self) -> bool {
        self != Self::Callable
    }
}

bitflags::bitflags! {
    /// The attributes of a parameter that take no argument.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct ParamFlags: u8 {
        const INREG = 1 << 0;
        const NOALIAS = 1 << 1;
        const READONLY = 1 << 2;
        const WRITEONLY = 1 << 3;
        const READNONE = 1 << 4;
        const SIGNEXT = 1 << 5;
        const ZEROEXT = 1 << 6;
    }
}

impl ParamFlags {
    /// Those that decide how a value is passed or returned. The others are only promises.
    pub const PASSING: Self = Self::INREG.union(Self::SIGNEXT).union(Self::ZEROEXT);
}

flag_spellings!(ParamFlags, KEYWORDS, from_keyword {
    INREG = "inreg",
    NOALIAS = "noalias",
    READONLY = "readonly",
    WRITEONLY = "writeonly",
    READNONE = "readnone",
    SIGNEXT = "signext",
    ZEROEXT = "zeroext",
});

keyword_enum! {
    /// How a pointer parameter stands for a value in memory.
    PointeeKind {
        /// For a kernel, the value itself lies in the argument segment.
        ByRef = "byref",
        /// The callee gets a copy of its own.
        ByVal = "byval",
        StructReturn = "sret",
    }
}

/// The attribute `byref(T)`, `byval(T)` or `sret(T)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointee {
    pub kind: PointeeKind,
    pub ty: Type,
}

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Param {
    pub ty: Type,
    /// Absent for an unnamed or numbered parameter.
    pub name: Option<String>,
    pub flags: ParamFlags,
    pub pointee: Option<Pointee>,
    pub align: Option<Align>,
}

impl Param {
    /// An unnamed parameter with no attributes.
    pub fn new(ty: Type) -> Self {
        Self { ty, name: None, flags: ParamFlags::empty(), pointee: None, align: None }
    }

    /// Only what decides how it is passed: no name, and no promises.
    pub(crate) fn passing(&self) -> Self {
        Self { name: None, flags: self.flags & ParamFlags::PASSING, ..*self }
    }
}

/// What a caller and its callee must agree on. The parameters have no names, and all flags are within
/// [`ParamFlags::PASSING`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub params: Vec<Param>,
    pub return_type: Type,
    pub return_flags: ParamFlags,
}

keyword_enum! {
    /// What a function's attributes ask of the inliner. `Never` wins if both are given.
    #[derive(Default, PartialOrd, Ord)]
    Inlining {
        #[default]
        Default = "",
        Always = "alwaysinline",
        Never = "noinline",
    }
}

/// What OpenCL's `kernel_arg_*` metadata says of one parameter.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelArgInfo {
    /// `kernel_arg_name`
    pub name: Option<String>,
    /// `kernel_arg_type`
    pub type_name: Option<String>,
    /// `kernel_arg_base_type`
    pub base_type_name: Option<String>,
    /// `kernel_arg_access_qual`
    pub access_qualifier: Option<String>,
    /// `kernel_arg_type_qual`
    pub type_qualifiers: Option<String>,
}

impl KernelArgInfo {
    /// The metadata names of the fields, in the order of [`Self::fields`].
    pub(crate) const FIELDS: [&str; 5] = [
        "kernel_arg_name",
        "kernel_arg_type",
        "kernel_arg_base_type",
        "kernel_arg_access_qual",
        "kernel_arg_type_qual",
    ];

    pub(crate) fn fields(&self) -> [&Option<String>; 5] {
        [&self.name, &self.type_name, &self.base_type_name, &self.access_qualifier, &self.type_qualifiers]
    }

    pub(crate) fn fields_mut(&mut self) -> [&mut Option<String>; 5] {
        let Self { name, type_name, base_type_name, access_qualifier, type_qualifiers } = self;
        [name, type_name, base_type_name, access_qualifier, type_qualifiers]
    }
}

/// The metadata attached to a kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KernelMetadata {
    pub reqd_work_group_size: Option<[u32; 3]>,
    pub work_group_size_hint: Option<[u32; 3]>,
    /// The type, and whether it is signed.
    pub vec_type_hint: Option<(Type, bool)>,
    /// One for each parameter, or empty.
    pub args: Vec<KernelArgInfo>,
}

/// A definition or a declaration. Intrinsics are not functions.
#[derive(Clone, Debug)]
pub struct Function {
    /// Without the `@`.
    pub name: String,
    pub position: Position,
    pub linkage: Linkage,
    pub visibility: Visibility,
    pub convention: CallingConvention,
    /// Whether it is callable by a convention with other registers than `ccc`, such as `amdgpu_gfx`. Such a function
    /// can only be inlined.
    pub has_foreign_convention: bool,
    pub params: Vec<Param>,
    pub return_type: Type,
    /// Within [`ParamFlags::PASSING`].
    pub return_flags: ParamFlags,
    pub inlining: Inlining,
    pub align: Option<Align>,
    /// Whether it is `local_unnamed_addr`. Front ends do not say that of a definition, but LLVM's optimiser always does.
    pub is_optimised: bool,
    /// The string attributes as key and value; functions with one attribute group share them.
    pub attributes: Arc<[(String, String)]>,
    /// Empty unless the function is a kernel or a shader.
    pub metadata: KernelMetadata,
    pub(crate) body: Body,
}

impl Function {
    /// A declaration with external linkage and no attributes.
    pub fn new(name: impl Into<String>, convention: CallingConvention, params: Vec<Param>, return_type: Type) -> Self {
        Self {
            name: name.into(),
            position: Position::default(),
            linkage: Linkage::default(),
            visibility: Visibility::default(),
            convention,
            has_foreign_convention: false,
            params,
            return_type,
            return_flags: ParamFlags::empty(),
            inlining: Inlining::Default,
            align: None,
            is_optimised: false,
            attributes: Arc::default(),
            metadata: KernelMetadata::default(),
            body: Body::default(),
        }
    }

    pub fn signature(&self) -> Signature {
        let params = self.params.iter().map(Param::passing).collect();
        Signature { params, return_type: self.return_type, return_flags: self.return_flags }
    }

    /// The value of a string attribute: empty if it has none, the last if it is given twice.
    pub fn attribute(&self, key: &str) -> Option<&str> {
        self.attributes.iter().rev().find(|(name, _)| name == key).map(|(_, value)| value.as_str())
    }

    pub fn is_declaration(&self) -> bool {
        self.body.blocks.is_empty()
    }

    /// The blocks in the order of the text, unreachable ones included. A use may come before its definition.
    pub fn blocks(&self) -> Keys<Block> {
        self.body.blocks.keys()
    }

    pub fn block_count(&self) -> usize {
        self.body.blocks.len()
    }

    pub fn inst_count(&self) -> usize {
        self.body.insts.len()
    }

    pub fn value_count(&self) -> usize {
        self.body.values.len()
    }

    #[inline]
    pub fn block_params(&self, block: Block) -> &[Value] {
        &self.body.blocks[block].params
    }

    #[inline]
    pub fn block_insts(&self, block: Block) -> &[Inst] {
        self.body.blocks[block].insts.as_slice(&self.body.inst_lists)
    }

    #[inline]
    pub fn terminator(&self, block: Block) -> &Terminator {
        self.body.blocks[block].terminator.as_ref().unwrap_or(&Terminator::Unreachable)
    }

    /// The line of the phi that stands for a block's parameter, or 0 if there is none.
    pub fn phi_line(&self, block: Block, index: usize) -> u32 {
        self.body.blocks[block].phi_lines.get(index).copied().unwrap_or(0)
    }

    pub fn terminator_position(&self, block: Block) -> Position {
        self.body.blocks[block].terminator_position
    }

    /// Every instruction, in no particular order.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.body.insts.values()
    }

    #[inline]
    pub fn value_type(&self, value: Value) -> Type {
        self.body.values[value].ty
    }

    #[inline]
    pub fn value_def(&self, value: Value) -> ValueDef {
        self.body.values[value].def
    }

    /// The type of the instruction's result, or `void`.
    #[inline]
    pub fn result_type(&self, inst: Inst) -> Type {
        self[inst].result.map_or(Type::VOID, |value| self.value_type(value))
    }

    /// Calls `visit` with each operand of the instruction.
    #[inline]
    pub fn visit_operands(&self, inst: Inst, visit: impl FnMut(Operand)) {
        self[inst].op.visit_operands(&self.body.operands, visit);
    }

    /// Calls `visit` with each argument of the block's edges, and with what its terminator reads itself.
    pub fn visit_terminator_operands(&self, block: Block, visit: impl FnMut(Operand)) {
        let terminator = self.terminator(block);
        let edge_args = terminator.targets().flat_map(|target| &self[target.args]).copied();
        edge_args.chain(terminator.operand()).for_each(visit);
    }

    /// What the block's terminator asks of the loop that it leads back in.
    pub fn unroll_hint(&self, block: Block) -> Unroll {
        self.body.blocks[block].unroll
    }

    /// The scopes of a load or a store. They hold for a whole run of the function.
    pub fn alias_scopes(&self, inst: Inst) -> Option<AliasScopes> {
        self.body.alias_scopes.get(&inst).copied()
    }

    /// The values that nothing defines, which only [`promote_variables`](crate::promote_variables) makes.
    pub fn undefined_values(&self) -> &[Value] {
        &self.body.undefined
    }

    /// The error that `!fpmath` allows, in units in the last place.
    pub fn max_ulps(&self, inst: Inst) -> Option<f32> {
        self.body.max_ulps.get(&inst).copied()
    }

    /// What `!range` or a call's `range` attribute says of an integer result of up to 64 bits.
    pub fn range(&self, inst: Inst) -> Option<ValueRange> {
        self.body.ranges.get(&inst).copied()
    }
}

impl Index<Inst> for Function {
    type Output = Instruction;

    #[inline]
    fn index(&self, inst: Inst) -> &Instruction {
        &self.body.insts[inst]
    }
}

impl Index<List<Operand>> for Function {
    type Output = [Operand];

    #[inline]
    fn index(&self, list: List<Operand>) -> &[Operand] {
        &self.body.operands[list.range()]
    }
}

impl Index<List<u32>> for Function {
    type Output = [u32];

    #[inline]
    fn index(&self, list: List<u32>) -> &[u32] {
        &self.body.indices[list.range()]
    }
}
