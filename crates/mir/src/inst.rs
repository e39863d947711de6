//! Instructions and their operands.

use wavelift_isa::{Access, Dpp, Implicit, MAX_OPERANDS, Modifiers, Opcode, Reg, Sdwa, SymbolRef};

/// Where a [`Var`] lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum File {
    Scalar,
    Vector,
    /// The spill area of the file that is being allocated.
    Slot,
}

/// A virtual register of one dword. Each file numbers its own from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(u32);

impl Var {
    #[inline]
    pub fn new(file: File, index: usize) -> Self {
        Self((index as u32) << 2 | file as u32)
    }

    #[inline]
    pub fn file(self) -> File {
        match self.0 & 3 {
            0 => File::Scalar,
            1 => File::Vector,
            _ => File::Slot,
        }
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> 2) as usize
    }
}

/// An operand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Arg {
    #[default]
    Off,
    Var(Var),
    Pair([Var; 2]),
    /// Three or more dwords, kept in the function; see [`Function::tuple`](crate::Function::tuple).
    Tuple {
        start: u32,
        dwords: u8,
    },
    Reg(Reg),
    /// A dword of the spill area.
    Slot(u32),
    /// The low and high word of the bits, as the operand's type sees them.
    Const(u32, u32),
    Symbol(SymbolRef),
}

impl Arg {
    pub const EXEC: Self = Self::Reg(Reg::EXEC);
    pub const VCC: Self = Self::Reg(Reg::VCC);
    pub const ZERO: Self = Self::Const(0, 0);

    #[inline]
    pub const fn dword(bits: u32) -> Self {
        Self::Const(bits, 0)
    }
}

impl From<Var> for Arg {
    #[inline]
    fn from(var: Var) -> Self {
        Self::Var(var)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Machine(Opcode),
    /// `v_mov_b32` from other lanes. If any lane may get nothing, its result is tied.
    Dpp(Dpp),
    /// `(result, tuple, index)`: copies the VGPR at a scalar index. It leaves M0 as LDS needs it.
    ReadIndexed {
        dwords: u8,
    },
    /// `(tuple, source, index)`, with the tuple tied: the same the other way.
    WriteIndexed {
        dwords: u8,
    },
    /// An instruction that reads M0: its own operands, and then the value for M0. It leaves M0 as LDS needs it.
    WithM0(Opcode),
    /// `(mask)`: saves EXEC, and makes every lane active.
    EnterWholeWave,
    /// `(mask)`: puts back EXEC, and the VGPRs of the lanes that are not in it.
    LeaveWholeWave,
    /// Puts a symbol's address in a pair and overwrites SCC. The three instructions that do so must stay adjacent.
    Address,
    /// No instruction. It keeps its sources live and leaves its results undefined. If it is ordered, no memory access
    /// moves across it.
    Fence,
    /// A copy made by the allocator, between registers, slots and constants. It leaves SCC alone.
    Move,
    /// Exchanges two registers. The allocator makes it only where SCC is dead.
    Swap,
}

/// What an access is known to stay within.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    Unknown,
    /// Memory that is given to the kernel, perhaps more than once.
    Given,
    /// One variable, or the memory of one `noalias` argument.
    Own(u8),
}

impl Region {
    #[inline]
    pub fn may_overlap(self, other: Self) -> bool {
        self == other || self == Self::Unknown || other == Self::Unknown
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// In the order of the opcode's row, which has results first.
    pub args: [Arg; MAX_OPERANDS],
    pub result_count: u8,
    /// The last of `args` is no operand, but what the first result's registers must hold beforehand.
    pub is_tied: bool,
    /// No result may share a register with a source.
    pub clobbers_early: bool,
    /// It must run, and keep its place among other such instructions and memory accesses.
    pub is_ordered: bool,
    /// A load from memory that nothing writes while the kernel runs.
    pub is_invariant: bool,
    pub region: Region,
    pub mods: Modifiers,
    /// For an instruction that reads parts of its sources.
    pub sdwa: Option<Sdwa>,
    /// The line of the input that it comes from, or 0.
    pub line: u32,
}

impl Inst {
    pub const TIED: usize = MAX_OPERANDS - 1;

    #[inline]
    pub fn new(opcode: Opcode, args: &[Arg]) -> Self {
        let row = opcode.row();
        Self { clobbers_early: row.clobbers_early, ..Self::pseudo(Op::Machine(opcode), row.result_count, args) }
    }

    #[inline]
    pub fn pseudo(op: Op, result_count: u8, given: &[Arg]) -> Self {
        debug_assert!(given.len() <= MAX_OPERANDS);
        let args = std::array::from_fn(|index| given.get(index).copied().unwrap_or(Arg::Off));
        let mods = Modifiers::default();
        Self {
            op,
            args,
            result_count,
            is_tied: false,
            clobbers_early: false,
            is_ordered: false,
            is_invariant: false,
            region: Region::Unknown,
            mods,
            sdwa: None,
            line: 0,
        }
    }

    pub fn copy(to: Arg, from: Arg) -> Self {
        Self::pseudo(Op::Move, 1, &[to, from])
    }

    #[must_use]
    pub fn with(self, mods: Modifiers) -> Self {
        Self { mods, ..self }
    }

    #[must_use]
    pub fn ordered(self) -> Self {
        Self { is_ordered: true, ..self }
    }

    /// Makes the first operand a result whose registers start as `old`.
    #[must_use]
    pub fn tied_to(mut self, old: Arg) -> Self {
        self.args[Self::TIED] = old;
        Self { is_tied: true, result_count: 1, ..self }
    }

    #[inline]
    pub fn results(&self) -> &[Arg] {
        &self.args[..self.result_count.into()]
    }

    #[inline]
    pub fn sources(&self) -> &[Arg] {
        &self.args[self.result_count.into()..]
    }

    #[inline]
    pub fn opcode(&self) -> Option<Opcode> {
        if let Op::Machine(opcode) = self.op { Some(opcode) } else { None }
    }

    #[inline]
    pub fn writes_scc(&self) -> bool {
        self.opcode().map_or(self.op == Op::Address, |opcode| opcode.row().implicit_writes.contains(Implicit::SCC))
    }

    #[inline]
    pub fn reads_implicitly(&self, registers: Implicit) -> bool {
        self.opcode().is_some_and(|opcode| opcode.row().always_reads().contains(registers))
    }

    #[inline]
    pub fn reads_vcc(&self) -> bool {
        self.reads_implicitly(Implicit::VCC) || self.sources().contains(&Arg::VCC)
    }

    /// Whether it changes what other instructions do, so that none may move across it.
    #[inline]
    pub fn is_scheduling_barrier(&self) -> bool {
        matches!(self.op, Op::Machine(Opcode::s_setreg_b32) | Op::EnterWholeWave | Op::LeaveWholeWave)
    }

    /// Whether this is a store or an atomic.
    #[inline]
    pub fn writes_memory(&self) -> bool {
        let memory = self.opcode().and_then(|opcode| opcode.row().memory);
        memory.is_some_and(|memory| matches!(memory.access, Access::Store | Access::Atomic(_)))
    }

    /// The variable and its bits, if all this does is put a constant in one.
    #[inline]
    pub fn as_constant(&self) -> Option<(Var, u32)> {
        match (self.op, self.args[0], self.args[1]) {
            (Op::Machine(Opcode::s_mov_b32 | Opcode::v_mov_b32), Arg::Var(var), Arg::Const(bits, _)) => {
                Some((var, bits))
            }
            _ => None,
        }
    }
}
