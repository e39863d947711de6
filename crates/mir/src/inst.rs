//! Instructions.

use cranelift_entity::packed_option::PackedOption;
use wavelift_abi::{Region, ScheduleHint, WaveSize};
use wavelift_isa::{
    self as isa, Access, Dpp, Dpp8, Form, Implicit, MAX_OPERANDS, Matrix, Modifiers, Opcode, Operand, Sdwa, Waits,
};

use crate::assembly::Assembly;
use crate::fixed::FixedId;
use crate::operand::Arg;
use crate::register::Var;

/// A machine instruction or a pseudo-instruction. The operands of the latter are given in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Machine(Opcode),
    /// An instruction whose first source comes from other lanes. If any lane may get nothing, its result is tied.
    Dpp(Opcode, Dpp),
    /// `(result, source)`: `v_mov_b32` from any lane of the same eight.
    Dpp8(Dpp8),
    /// `(pair)`, tied: `v_permlane16_swap_b32` or `v_permlane32_swap_b32` on the two VGPRs. It takes `op_sel`.
    SwapRows(Opcode),
    /// `(result, tuple, index)`: copies the VGPR at a scalar index. It leaves M0 as LDS needs it.
    ReadIndexed {
        dwords: u8,
    },
    /// `(tuple, source, index)`, with the tuple tied: the same the other way.
    WriteIndexed {
        dwords: u8,
    },
    /// Waits until no more than these accesses are in flight.
    Wait(Waits),
    /// An instruction that reads M0: its own operands, and then the value for M0. It leaves M0 as LDS needs it.
    WithM0(Opcode),
    /// `(mask)`: saves EXEC, and makes every lane active.
    EnterWholeWave,
    /// `(mask)`: puts back EXEC, and the VGPRs of the lanes that are not in it.
    LeaveWholeWave,
    /// Puts a symbol's address in a pair and overwrites SCC. The three instructions that do so must stay adjacent.
    Address,
    /// `(results, address, sources...)`: jumps to a function, which comes back. All but the address are fixed, and any
    /// of those may be absent. It overwrites SCC and VCC besides its clobbers, and leaves M0 as LDS needs it.
    Call,
    /// `(results..., sources...)`, all in registers. It overwrites SCC and VCC besides its clobbers, and leaves M0 as
    /// LDS needs it. If it is ordered, nothing moves across it.
    Assembly(Assembly),
    /// `(result)`: what the stack pointer must grow by to pass the frame, which is known only after allocation.
    FrameSize,
    /// `(result, least)`: the highest `least` so far, kept in an SGPR of its own. It overwrites SCC.
    RaiseStack,
    /// No instruction. It keeps its sources live and leaves its results undefined. If it is ordered, no memory access
    /// moves across it.
    Fence,
    /// No instruction, but a mark for the scheduler. It alone says what may move across it.
    Hint(ScheduleHint),
    /// A copy made by the allocator, between registers, slots and constants. It leaves SCC alone.
    Move,
    /// Exchanges two registers. The allocator makes it only where SCC is dead.
    Swap,
}

/// Whether an instruction can stand in an [`Op::Dpp`]: it has that form, names only dwords, and does not accumulate.
pub fn suits_dpp(opcode: Opcode) -> bool {
    let row = opcode.row();
    let is_plain = |info: &isa::OperandInfo| info.ty != isa::Type::Mask && !(info.is_written && info.is_read);
    row.has_dpp_form() && row.always_reads() == Implicit::EXEC && row.operands().iter().all(is_plain)
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// In the order of the opcode's row, which has results first. But see [`Inst::accumulating_in_place`].
    pub args: [Arg; MAX_OPERANDS],
    pub result_count: u8,
    /// The last of `args` is no operand, but what the first result's registers must hold beforehand.
    pub is_tied: bool,
    /// No result may share a register with a source.
    pub clobbers_early: bool,
    /// Its fixed operands and clobbers, if it has any.
    pub fixed: PackedOption<FixedId>,
    /// It must run, and keep its place among other such instructions and memory accesses.
    pub is_ordered: bool,
    /// A load from memory that nothing writes while the kernel runs.
    pub is_invariant: bool,
    /// The memory that it may touch, for telling accesses apart.
    pub region: Region,
    pub mods: Modifiers,
    /// For an instruction that reads parts of its sources.
    pub sdwa: Option<Sdwa>,
    /// The line of the input that it comes from, or 0.
    pub line: u32,
}

impl Inst {
    /// The index in `args` of a tied source.
    pub const TIED: usize = MAX_OPERANDS - 1;
    /// The index in [`Self::row_args`] of a dense matrix instruction's C.
    pub const ADDEND: usize = 3;

    #[inline]
    pub fn new(opcode: Opcode, args: &[Arg]) -> Self {
        let row = opcode.row();
        Self { clobbers_early: row.clobbers_early, ..Self::pseudo(Op::Machine(opcode), row.result_count, args) }
    }

    #[inline]
    pub fn pseudo(op: Op, result_count: u8, given: &[Arg]) -> Self {
        debug_assert!(given.len() <= MAX_OPERANDS);
        let args = std::array::from_fn(|index| given.get(index).copied().unwrap_or(Arg::Off));
        Self {
            op,
            args,
            result_count,
            is_tied: false,
            clobbers_early: false,
            fixed: None.into(),
            is_ordered: false,
            is_invariant: false,
            region: Region::Unknown,
            mods: Modifiers::default(),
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

    /// Ties the D of a dense matrix instruction to its C. That becomes the last operand, and any scales move up.
    #[must_use]
    pub fn accumulating_in_place(mut self) -> Self {
        self.args[Self::ADDEND..].rotate_left(1);
        Self { is_tied: true, clobbers_early: false, ..self }
    }

    /// The operands in the order of the opcode's row, with the C of a matrix instruction in its place even if it is tied.
    #[inline]
    pub fn row_args(&self) -> [Arg; MAX_OPERANDS] {
        let mut args = self.args;
        if self.has_tied_addend() {
            args[Self::ADDEND..].rotate_right(1);
        }
        args
    }

    /// Whether it is [accumulating in place](Self::accumulating_in_place).
    #[inline]
    pub(crate) fn has_tied_addend(&self) -> bool {
        let addend = || self.opcode()?.row().operands().get(Self::ADDEND);
        self.is_tied && addend().is_some_and(|info| info.class == isa::Class::Addend)
    }

    /// Whether it multiplies matrices, on any processor.
    #[inline]
    pub fn is_product(&self) -> bool {
        self.opcode().is_some_and(|opcode| opcode.row().is_product())
    }

    /// The product that an instruction of CDNA's matrix core computes.
    #[inline]
    pub fn matrix(&self) -> Option<Matrix> {
        self.opcode()?.row().matrix?.with_formats(self.mods.cbsz, self.mods.blgp)
    }

    /// The operands that it writes.
    #[inline]
    pub fn results(&self) -> &[Arg] {
        &self.args[..self.result_count.into()]
    }

    /// The other operands, padded with [`Arg::Off`]. A tied source is the last.
    #[inline]
    pub fn sources(&self) -> &[Arg] {
        &self.args[self.result_count.into()..]
    }

    /// The results and sources, without a tied source.
    pub(crate) fn untied_args(&self) -> &[Arg] {
        if self.is_tied { &self.args[..Self::TIED] } else { &self.args }
    }

    #[inline]
    pub fn opcode(&self) -> Option<Opcode> {
        if let Op::Machine(opcode) = self.op { Some(opcode) } else { None }
    }

    #[inline]
    pub fn writes_scc(&self) -> bool {
        match self.op {
            Op::Machine(opcode) => opcode.row().implicit_writes.contains(Implicit::SCC),
            op => matches!(op, Op::Address | Op::Call | Op::Assembly(_) | Op::RaiseStack),
        }
    }

    #[inline]
    pub fn reads_implicitly(&self, registers: Implicit) -> bool {
        self.opcode().is_some_and(|opcode| opcode.row().always_reads().contains(registers))
    }

    #[inline]
    pub fn reads_vcc(&self) -> bool {
        self.reads_implicitly(Implicit::VCC) || self.sources().contains(&Arg::VCC)
    }

    /// Whether it has a fixed operand or a clobber.
    #[inline]
    pub fn names_fixed_registers(&self) -> bool {
        self.fixed.is_some()
    }

    /// The finished instruction for an [`Op::Machine`], in its most general form.
    #[inline]
    pub fn to_machine(
        &self,
        opcode: Opcode,
        wave_size: WaveSize,
        mut operand: impl FnMut(Arg) -> Option<Operand>,
    ) -> Option<isa::Inst> {
        let mut inst = isa::Inst::new(opcode, &[]).with(self.mods).in_wave(wave_size);
        inst.form = self.sdwa.map_or(inst.form, Form::Sdwa);
        for (place, arg) in inst.operands.iter_mut().zip(self.row_args()).take(opcode.row().operands().len()) {
            *place = operand(arg)?;
        }
        Some(inst)
    }

    /// Whether it changes what other instructions do, so that none may move across it.
    #[inline]
    pub fn is_scheduling_barrier(&self) -> bool {
        matches!(
            self.op,
            Op::Machine(Opcode::s_setreg_b32 | Opcode::s_setreg_imm32_b32)
                | Op::EnterWholeWave
                | Op::LeaveWholeWave
                | Op::Call
        ) || self.is_ordered && self.is_assembly()
    }

    #[inline]
    pub fn is_assembly(&self) -> bool {
        matches!(self.op, Op::Assembly(_))
    }

    /// Whether it is inline assembly without instructions.
    pub fn is_blank(&self) -> bool {
        matches!(self.op, Op::Assembly(Assembly { is_blank: true, .. }))
    }

    /// Whether the function's own code writes its clobbers, so that those must lie within the budget.
    pub fn writes_clobbers(&self) -> bool {
        self.op != Op::Call && !self.is_blank()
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

    /// The registers of the operand with this index, if they are physical.
    pub fn physical_registers(&self, index: usize, wave_size: WaveSize) -> Option<isa::RegRange> {
        let Arg::Reg(first) = self.args[index] else { return None };
        let dwords = match self.op {
            Op::Machine(opcode) => return self.with_stand_ins(opcode, wave_size)?.range(index),
            Op::WithM0(opcode) if index < opcode.row().operands().len() => {
                return Self { op: Op::Machine(opcode), ..*self }.physical_registers(index, wave_size);
            }
            Op::SwapRows(_) | Op::Address => 2,
            Op::Call if index == 1 => 2,
            Op::Assembly(assembly) => assembly.dwords[index],
            Op::ReadIndexed { dwords } if index == 1 => dwords,
            Op::WriteIndexed { dwords } if index == 0 => dwords,
            _ => 1,
        };
        Some(first.tuple(dwords))
    }

    /// Calls `visit` with the registers of each physical operand.
    #[inline]
    pub fn visit_physical_registers(&self, wave_size: WaveSize, visit: impl FnMut(isa::RegRange)) {
        let is_physical = |&index: &usize| matches!(self.args[index], Arg::Reg(_));
        let indices = (0..MAX_OPERANDS).filter(is_physical);
        match self.opcode().and_then(|opcode| self.with_stand_ins(opcode, wave_size)) {
            Some(machine) => indices.filter_map(|index| machine.range(index)).for_each(visit),
            None => indices.filter_map(|index| self.physical_registers(index, wave_size)).for_each(visit),
        }
    }

    /// A width can depend on whether another operand is there, but not on which register that is.
    #[inline]
    fn with_stand_ins(&self, opcode: Opcode, wave_size: WaveSize) -> Option<isa::Inst> {
        self.to_machine(opcode, wave_size, |arg| arg.to_operand().or(Some(isa::Reg::sgpr(0).into())))
    }
}
