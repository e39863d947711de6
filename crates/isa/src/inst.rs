//! A machine instruction, and the registers that it reads and writes.

use crate::{
    Access, Atomic, Factor, Feature, Field, Form, Format, Generation, Implicit, Label, MAX_OPERANDS, Modifiers, Opcode,
    Operand, Processor, Reg, RegRange, Row, Sdwa, Type, Unused, Waitcnt, WaveSize,
};

/// Operands stand in the order of the opcode's row, which is the order of the assembly:
///
/// | Format | Operands |
/// |---|---|
/// | ALU | results (a carry or condition included), then sources (a carry or `v_cndmask_b32`'s mask last) |
/// | `Mfma`, `ScaledMfma` | D, A, B, C or a sparse A's indices, then any scales of A and of B |
/// | `Wmma` | D, A, B, C or a sparse A's indices |
/// | `Vopd` | private: [`Inst::halves`] gives two plain instructions |
/// | `Smem` | result, base, SGPR offset or `Off` |
/// | `Ds` | result if any, address (but `ds_append` and `ds_consume` use M0), data if any |
/// | `Mubuf` | result or data, address or `Off`, descriptor, scalar offset |
/// | `Flat` | result if any (`Off` for an atomic without `glc`), address, data if any |
/// | `Global`, `Scratch` | as `Flat`, then a scalar base or `Off`; `Scratch` has an address or a base |
///
/// With architected scratch, `Scratch` can also have both or neither. Immediate memory offsets are in
/// [`Modifiers::offset`].
///
/// Two operands keep their places of GCN where RDNA's assembly differs. The result of a `v_cmpx_*` is then EXEC, and is
/// not written out. A compare-and-swap of LDS always has the expected value before the new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub opcode: Opcode,
    pub form: Form,
    pub operands: [Operand; MAX_OPERANDS],
    pub mods: Modifiers,
    /// That of its function. It is not encoded, but decides the width of masks, of VCC and EXEC, and of matrices.
    pub wave_size: WaveSize,
}

const _: () = assert!(size_of::<Inst>() <= 144, "every pass over finished code copies these");

impl Inst {
    /// The most general form, which [`Inst::shorten`] can narrow, in a wave of 64 lanes. Operands that are not given
    /// are `Off`.
    #[inline]
    pub fn new(opcode: Opcode, operands: &[Operand]) -> Self {
        let row = opcode.row();
        let gains_from_vop3 = row.has_vop3_form && opcode != Opcode::v_nop;
        let form = if gains_from_vop3 || row.format == Format::Vop3 { Form::Vop3 } else { Form::Native };
        let mut inst = Self {
            opcode,
            form,
            operands: [Operand::Off; MAX_OPERANDS],
            mods: Modifiers::default(),
            wave_size: WaveSize::Wave64,
        };
        inst.operands[..operands.len()].copy_from_slice(operands);
        inst
    }

    #[inline]
    #[must_use]
    pub fn with(self, mods: Modifiers) -> Self {
        Self { mods, ..self }
    }

    #[inline]
    #[must_use]
    pub fn in_wave(self, wave_size: WaveSize) -> Self {
        Self { wave_size, ..self }
    }

    pub fn waitcnt(wait: Waitcnt, generation: Generation) -> Self {
        Self::new(Opcode::s_waitcnt, &[Operand::Const(wait.to_bits(generation).into())])
    }

    /// What this waits for, if it is an `s_waitcnt`.
    #[inline]
    pub fn as_waitcnt(&self, generation: Generation) -> Option<Waitcnt> {
        match (self.opcode, self.operands[0]) {
            (Opcode::s_waitcnt, Operand::Const(bits)) => Some(Waitcnt::from_bits(bits as u16, generation)),
            _ => None,
        }
    }

    #[inline]
    pub fn row(&self) -> &'static Row {
        self.opcode.row()
    }

    /// The operand with this role, or `Off` if the row has none.
    #[inline]
    pub fn operand(&self, field: Field) -> Operand {
        self.row().position(field).map_or(Operand::Off, |index| self.operands[index])
    }

    /// How many of the instructions after this one it makes a clause. Zero unless it is `s_clause`.
    #[inline]
    pub fn clause_length(&self) -> usize {
        const LENGTH_BITS: u64 = 0x3F;
        match (self.opcode, self.operands[0]) {
            (Opcode::s_clause, Operand::Const(bits)) => (bits & LENGTH_BITS) as usize + 1,
            _ => 0,
        }
    }

    /// The label that this branches to.
    #[inline]
    pub fn target(&self) -> Option<Label> {
        if let Operand::Label(label) = self.operands[0] { Some(label) } else { None }
    }

    /// The sources that give their high half to a packed high result; for mixed precision, those that are f16.
    #[inline]
    pub fn op_sel_hi(&self) -> u8 {
        self.mods.op_sel_hi.unwrap_or_else(|| self.usual_op_sel_hi())
    }

    /// Every source of packed math, and none of any other instruction.
    pub(crate) fn usual_op_sel_hi(&self) -> u8 {
        let row = self.row();
        let is_packed = matches!(row.format, Format::Vop3p | Format::Wmma) && !row.mixes_precision;
        if is_packed { (1 << (row.operands().len() - 1)) - 1 } else { 0 }
    }

    /// The width of an operand.
    #[inline]
    pub fn dwords(&self, index: usize) -> u8 {
        let row = self.row();
        let info = &row.operands()[index];
        match (info.field, row.format) {
            (Field::Address, Format::Mubuf) if !self.mods.addr64 => {
                u8::from(self.mods.offen) + u8::from(self.mods.idxen)
            }
            (Field::Address, Format::Global) if self.operand(Field::Base) != Operand::Off => 1,
            (Field::Src0 | Field::Src1, Format::Mfma | Format::ScaledMfma) => {
                let factor = if info.field == Field::Src0 { Factor::A } else { Factor::B };
                self.matrix().map_or(info.dwords, |matrix| matrix.factor_dwords(factor))
            }
            (field, Format::Wmma) => self.wmma_dwords(field),
            (Field::Dst, Format::Global) if row.memory.is_some_and(|memory| memory.transposed_bits.is_some()) => {
                info.dwords / self.wave_size.mask_dwords()
            }
            _ if info.ty == Type::Mask => self.wave_size.mask_dwords(),
            _ => info.dwords,
        }
    }

    /// The registers that an operand can stand for, if any. `null` stands for none.
    #[inline]
    pub fn range(&self, index: usize) -> Option<RegRange> {
        let reach = self.mods.reach.get(index).copied().unwrap_or(0);
        let first = self.operands[index].reg().filter(|&first| first != Reg::NULL)?;
        Some(first.tuple(self.dwords(index) + reach))
    }

    /// The registers of the operand with this role, if it has any.
    #[inline]
    pub fn range_of(&self, field: Field) -> Option<RegRange> {
        self.range(self.row().position(field)?)
    }

    /// Whether an operand's old value can matter. A result counts if it accumulates or is partly kept.
    #[inline]
    pub fn is_read(&self, index: usize) -> bool {
        let info = &self.row().operands()[index];
        let keeps_old_bits = match self.form {
            Form::Sdwa(Sdwa { dst_unused: Unused::Preserve, .. }) | Form::Dpp(_) | Form::Vop3Dpp(_) => true,
            Form::Dual(dual) => dual.accumulates(info.field),
            _ => false,
        };
        info.is_read || keeps_old_bits && info.ty != Type::Mask
    }

    /// Whether an operand is written. A buffer atomic's data is, with `glc`.
    #[inline]
    pub fn is_written(&self, index: usize) -> bool {
        let row = self.row();
        row.operands()[index].is_written
            || self.mods.glc && index == 0 && row.format == Format::Mubuf && self.is_atomic()
    }

    #[inline]
    pub fn access(&self) -> Option<Access> {
        self.row().memory.map(|memory| memory.access)
    }

    #[inline]
    pub fn is_atomic(&self) -> bool {
        matches!(self.access(), Some(Access::Atomic(_)))
    }

    /// The registers that a vector memory or LDS instruction loads into or takes its data from.
    pub(crate) fn data_registers(&self) -> impl Iterator<Item = Reg> {
        [Field::Dst, Field::Data0, Field::Data1].into_iter().filter_map(|field| self.operand(field).reg())
    }

    /// Whether this is a store or an atomic.
    #[inline]
    pub fn writes_memory(&self) -> bool {
        matches!(self.access(), Some(Access::Store | Access::Atomic(_)))
    }

    /// The registers read, implicit ones included.
    #[inline]
    pub fn reads(&self, processor: &Processor) -> impl Iterator<Item = RegRange> {
        let explicit = (0..self.row().operands().len()).filter(|&i| self.is_read(i)).filter_map(|i| self.range(i));
        let of_halves = if let Form::Dual(dual) = self.form { dual.implicit_reads() } else { Implicit::NONE };
        explicit.chain(self.implicit_ranges(self.row().implicit_reads(processor).and(of_halves)))
    }

    /// The registers written, implicit ones included.
    #[inline]
    pub fn writes(&self) -> impl Iterator<Item = RegRange> {
        // Only the first two operands are ever written.
        let candidates = 0..self.row().operands().len().min(2);
        let explicit = candidates.filter(|&i| self.is_written(i)).filter_map(|i| self.range(i));
        explicit.chain(self.implicit_ranges(self.row().implicit_writes))
    }

    /// VCC and EXEC have the width of the wave's masks, except in `s_*_saveexec_*`, which state their own.
    #[inline]
    fn implicit_ranges(&self, registers: Implicit) -> impl Iterator<Item = RegRange> + use<> {
        let row = self.row();
        registers.ranges_in(match (row.format, row.operands().first()) {
            (Format::Sop1, Some(result)) if result.dwords == 1 => WaveSize::Wave32,
            (Format::Sop1, _) => WaveSize::Wave64,
            _ => self.wave_size,
        })
    }

    /// Whether the first operand is the EXEC of a `v_cmpx_*`, which neither its text nor its short forms state.
    #[inline]
    pub(crate) fn has_implied_result(&self, processor: &Processor) -> bool {
        self.row().compares_into_exec() && processor.has(Feature::CmpxWritesOnlyExec)
    }

    /// The instruction with its operands in the order of the processor's text and fields. It is its own inverse.
    #[inline]
    pub(crate) fn in_hardware_order(mut self, processor: &Processor) -> Self {
        if processor.has(Feature::LdsSwapTakesNewFirst)
            && self.access() == Some(Access::Atomic(Atomic::CompareSwap))
            && let Some(second) = self.row().position(Field::Data1)
        {
            self.operands.swap(second - 1, second);
        }
        self
    }

    /// The registers that operands name.
    #[inline]
    pub fn ranges(&self) -> impl Iterator<Item = RegRange> {
        (0..self.row().operands().len()).filter_map(|index| self.range(index))
    }
}
