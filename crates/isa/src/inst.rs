//! A machine instruction, and the registers that it reads and writes.

use crate::{
    Access, Dpp, Factor, Field, Form, Format, Generation, Label, MAX_OPERANDS, Modifiers, Opcode, Operand, Processor,
    Reg, RegRange, Row, Sdwa, Type, Unused, Waitcnt,
};

/// Operands stand in the order of the opcode's row, which is the order of the assembly:
///
/// | Format | Operands |
/// |---|---|
/// | ALU | results (a carry or condition included), then sources (a carry or `v_cndmask_b32`'s mask last) |
/// | `Mfma`, `ScaledMfma` | D, A, B, C or a sparse A's indices, then any scales of A and of B |
/// | `Smem` | result, base, SGPR offset or `Off` |
/// | `Ds` | result if any, address (but `ds_append` and `ds_consume` use M0), data if any |
/// | `Mubuf` | result or data, address or `Off`, descriptor, scalar offset |
/// | `Flat` | result if any (`Off` for an atomic without `glc`), address, data if any |
/// | `Global`, `Scratch` | as `Flat`, then a scalar base or `Off`; `Scratch` has an address or a base |
///
/// With architected scratch, `Scratch` can also have both or neither. Immediate memory offsets are in
/// [`Modifiers::offset`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Inst {
    pub opcode: Opcode,
    pub form: Form,
    pub operands: [Operand; MAX_OPERANDS],
    pub mods: Modifiers,
}

impl Inst {
    /// The most general form, which [`Inst::shorten`] can narrow. Operands that are not given are `Off`.
    #[inline]
    pub fn new(opcode: Opcode, operands: &[Operand]) -> Self {
        let row = opcode.row();
        let form = if row.has_vop3_form || row.format == Format::Vop3 { Form::Vop3 } else { Form::Native };
        let mut inst = Self { opcode, form, operands: [Operand::Off; MAX_OPERANDS], mods: Modifiers::default() };
        inst.operands[..operands.len()].copy_from_slice(operands);
        inst
    }

    #[inline]
    #[must_use]
    pub fn with(self, mods: Modifiers) -> Self {
        Self { mods, ..self }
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
        let is_packed = row.format == Format::Vop3p && !row.mixes_precision;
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
            _ => info.dwords,
        }
    }

    /// The registers that an operand can stand for, if any.
    #[inline]
    pub fn range(&self, index: usize) -> Option<RegRange> {
        let reach = self.mods.reach.get(index).copied().unwrap_or(0);
        self.operands[index].reg().map(|first| first.tuple(self.dwords(index) + reach))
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
        let keeps_old_bits =
            matches!(self.form, Form::Sdwa(Sdwa { dst_unused: Unused::Preserve, .. }) | Form::Dpp(Dpp { .. }));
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
        explicit.chain(self.row().implicit_reads(processor).ranges())
    }

    /// The registers written, implicit ones included.
    #[inline]
    pub fn writes(&self) -> impl Iterator<Item = RegRange> {
        // Only the first two operands are ever written.
        let candidates = 0..self.row().operands().len().min(2);
        let explicit = candidates.filter(|&i| self.is_written(i)).filter_map(|i| self.range(i));
        explicit.chain(self.row().implicit_writes.ranges())
    }

    /// The registers that operands name.
    #[inline]
    pub fn ranges(&self) -> impl Iterator<Item = RegRange> {
        (0..self.row().operands().len()).filter_map(|index| self.range(index))
    }
}
