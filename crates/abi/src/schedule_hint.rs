//! What a program can tell the scheduler. The masks are those of LLVM's `llvm.amdgcn.sched.*` intrinsics.

/// A mark in a block that is no instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScheduleHint {
    /// Only instructions of these kinds may move across it.
    Barrier(KindMask),
    /// The next stage of a pipeline: `size` instructions of these kinds should follow those of the stage before.
    Group { kinds: KindMask, size: u16, pipeline: u8 },
    /// Matrix instructions should alternate with others, by the strategy of `llvm.amdgcn.iglp.opt` with this number.
    Interleave(u8),
}

/// Each instruction is of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InstKind {
    /// Any vector instruction that is none of the next two.
    VectorAlu,
    Transcendental,
    Matrix,
    ScalarAlu,
    VectorLoad,
    VectorStore,
    LdsLoad,
    LdsStore,
    /// No mask has it.
    Other,
}

impl InstKind {
    pub const ALL: [Self; 9] = [
        Self::VectorAlu,
        Self::Transcendental,
        Self::Matrix,
        Self::ScalarAlu,
        Self::VectorLoad,
        Self::VectorStore,
        Self::LdsLoad,
        Self::LdsStore,
        Self::Other,
    ];
}

/// A set of [`InstKind`]s. A kind has a bit of its own, and shares another with its like.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KindMask(pub u16);

impl KindMask {
    pub const NONE: Self = Self(0);
    const ALU: Self = Self(0x1);
    const VECTOR_ALU: Self = Self(0x2);
    const SCALAR_ALU: Self = Self(0x4);
    pub const MATRIX: Self = Self(0x8);
    const VECTOR_MEMORY: Self = Self(0x10);
    const VECTOR_LOAD: Self = Self(0x20);
    const VECTOR_STORE: Self = Self(0x40);
    pub const LDS: Self = Self(0x80);
    const LDS_LOAD: Self = Self(0x100);
    const LDS_STORE: Self = Self(0x200);
    pub const TRANSCENDENTAL: Self = Self(0x400);

    pub fn contains(self, kind: InstKind) -> bool {
        let (own, shared) = match kind {
            InstKind::VectorAlu => (Self::VECTOR_ALU, Self::ALU),
            InstKind::Transcendental => (Self::TRANSCENDENTAL, Self::ALU),
            InstKind::Matrix => (Self::MATRIX, Self::ALU),
            InstKind::ScalarAlu => (Self::SCALAR_ALU, Self::ALU),
            InstKind::VectorLoad => (Self::VECTOR_LOAD, Self::VECTOR_MEMORY),
            InstKind::VectorStore => (Self::VECTOR_STORE, Self::VECTOR_MEMORY),
            InstKind::LdsLoad => (Self::LDS_LOAD, Self::LDS),
            InstKind::LdsStore => (Self::LDS_STORE, Self::LDS),
            InstKind::Other => return false,
        };
        self.0 & (own.0 | shared.0) != 0
    }
}
