//! The read-only view of a function that policies, spillers and splitters share.

use std::fmt;
use std::ops::Range;

use wavelift_codegen::regalloc::{self, InstId, Var, View};

/// A kind of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegisterFile {
    /// SGPRs.
    Scalar,
    /// VGPRs; or AGPRs, which are a problem of their own with the same rules.
    Vector,
}

/// The instructions of one function, and its values of one register file before they are coalesced.
///
/// For VGPRs this is the code that one lane follows. For SGPRs it is the code that the wave follows, with the VGPRs'
/// spill code in it.
#[derive(Clone, Copy)]
pub struct Code<'a> {
    view: &'a View<'a>,
}

impl<'a> Code<'a> {
    pub(super) fn new(view: &'a View<'a>) -> Self {
        Self { view }
    }

    pub(super) fn value(self, var: Var) -> Value<'a> {
        Value { code: self, var }
    }

    pub(super) fn instruction(self, id: InstId) -> Instruction<'a> {
        Instruction { code: self, id }
    }

    /// The registers that are being allocated.
    pub fn file(&self) -> RegisterFile {
        if self.view.file == regalloc::File::Scalar { RegisterFile::Scalar } else { RegisterFile::Vector }
    }

    /// How many of them may be used.
    pub fn budget(&self) -> u32 {
        self.view.budget
    }

    /// In the order of their [ids](Value::id).
    pub fn values(&self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let code = *self;
        code.view.vars().map(move |var| code.value(var))
    }

    /// In program order, in which each loop is an unbroken run.
    pub fn instructions(&self) -> impl ExactSizeIterator<Item = Instruction<'a>> + use<'a> {
        let code = *self;
        code.view.insts.keys().map(move |id| code.instruction(id))
    }
}

/// One dword in SSA form: it is defined once, and needs one register.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    code: Code<'a>,
    pub(super) var: Var,
}

impl<'a> Value<'a> {
    /// A small number that no other value of its [`Code`] has.
    pub fn id(&self) -> usize {
        self.var.index()
    }

    /// The line of the input that defines it, unless it is the compiler's own. Linked sources count as one text.
    pub fn line(&self) -> Option<u32> {
        known(self.code.view.line_of(self.var))
    }

    /// The instruction that writes it. A phi and an input have none.
    pub fn definition(&self) -> Option<Instruction<'a>> {
        self.code.view.definition(self.var).map(|id| self.code.instruction(id))
    }

    /// The instructions that read it, in program order. A value that flows into a phi is read by a `jump`.
    pub fn uses(&self) -> impl ExactSizeIterator<Item = Instruction<'a>> + use<'a> {
        let code = self.code;
        code.view.uses(self.var).iter().map(move |&id| code.instruction(id))
    }

    /// The values that it would best share a register with: across a phi, a tied operand or a split.
    pub fn affinities(&self) -> impl ExactSizeIterator<Item = Affinity<'a>> + use<'a> {
        let code = self.code;
        let affinities = code.view.affinities(self.var).iter();
        affinities.map(move |it| Affinity { value: code.value(it.other), instruction: code.instruction(it.inst) })
    }

    /// The [points](Instruction::point) at which it is live, in rising order.
    pub fn live_range(&self) -> impl ExactSizeIterator<Item = Range<u32>> + use<'a> {
        self.code.view.live_range(self.var)
    }

    /// Whether it is live just before this instruction.
    pub fn is_live_before(&self, instruction: Instruction) -> bool {
        self.code.view.is_live_before(self.var, instruction.id)
    }

    /// Whether it can be neither spilled nor split, because `v_readlane_b32` may read lanes that a copy would miss.
    pub fn is_pinned(&self) -> bool {
        self.code.view.is_pinned(self.var)
    }
}

/// A copy that is saved if two values get one register.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Affinity<'a> {
    /// The other value.
    pub value: Value<'a>,
    /// The instruction that needs the copy, or is it.
    pub instruction: Instruction<'a>,
}

/// An instruction of machine IR, or the end of a block.
#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    code: Code<'a>,
    pub(super) id: InstId,
}

impl Instruction<'_> {
    /// The point at which it reads. It writes at the next one.
    pub fn point(&self) -> u32 {
        self.code.view.insts[self.id].point.0
    }

    /// Its name in machine IR, such as `v_add_f32`. A block ends with `jump`, `branch` or `exit`. Stores, reloads and
    /// copies that the allocator has added for this file are `move`.
    pub fn mnemonic(&self) -> &'static str {
        self.code.view.insts[self.id].mnemonic
    }

    /// The line of the input that it comes from, if it has one.
    pub fn line(&self) -> Option<u32> {
        known(self.code.view.insts[self.id].line)
    }

    /// How many loops it is in.
    pub fn loop_depth(&self) -> u32 {
        self.code.view.insts[self.id].loop_depth
    }

    /// How many values need a register while it reads.
    pub fn pressure(&self) -> u32 {
        self.code.view.pressure_before(self.id)
    }
}

fn known(line: u32) -> Option<u32> {
    (line > 0).then_some(line)
}

impl fmt::Debug for Code<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.instructions()).finish()
    }
}

impl fmt::Debug for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Value").field("id", &self.id()).field("line", &self.line()).finish()
    }
}

impl fmt::Debug for Instruction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} at point {}", self.mnemonic(), self.point())
    }
}
