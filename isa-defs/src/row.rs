//! The description of one instruction.

mod builder;
mod conversion;
mod matrix;
mod memory;
mod wmma;

use crate::{
    Class, Condition, Conversion, Cost, Feature, Field, Flow, Format, Generation, Implicit, MAX_OPERANDS, Matrix,
    Memory, Opcode, OperandInfo, Processor, Reg, RegRange, Type, Wmma,
};

/// Stands for the opcode number in a generation that lacks the instruction.
const ABSENT: u16 = u16::MAX;

/// On processors with this feature the instruction has only the VOP3 form, under this number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MovedToVop3 {
    pub feature: Feature,
    pub number: u16,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    /// Its format on gfx9, or else in the nearest generation that has it. [`Row::encoding`] has each processor's.
    pub format: Format,
    numbers: [u16; Generation::COUNT],
    requires: Option<Feature>,
    removed_by: Option<Feature>,
    /// What makes it go wrong on the processors that have that feature.
    bug: Option<Feature>,
    pub(crate) moved_to_vop3: Option<MovedToVop3>,
    operands: [OperandInfo; MAX_OPERANDS],
    operand_count: u8,
    /// How many of the operands are results. They come first.
    pub result_count: u8,
    /// Registers read implicitly on every processor. [`Row::implicit_reads`] is complete.
    reads: Implicit,
    pub implicit_writes: Implicit,
    /// The instruction that gives the same results with `Src0` and `Src1` exchanged. A processor may lack it.
    pub commuted: Option<Opcode>,
    pub memory: Option<Memory>,
    pub matrix: Option<Matrix>,
    pub wmma: Option<Wmma>,
    pub conversion: Option<Conversion>,
    pub condition: Option<Condition>,
    pub flow: Flow,
    pub cost: Cost,
    /// Whether it can be encoded as VOP3 where its format is `Vop1`, `Vop2` or `Vopc`.
    pub has_vop3_form: bool,
    /// Whether it can be encoded as SDWA, and as DPP where [`Row::has_dpp_form`] says so.
    pub has_extended_forms: bool,
    /// Whether it can have DPP where that is not confined to VOP1 and VOP2.
    pub takes_dpp: bool,
    /// The operands of 16 bits, as the bits of `op_sel` that choose their halves with [`Feature::True16`].
    pub half_operands: u8,
    pub takes_clamp: bool,
    pub takes_omod: bool,
    /// A VOP3 instruction with `op_sel` writes a 16-bit result to one half and keeps the other.
    pub takes_op_sel: bool,
    /// The bits of `op_sel` that choose the half or byte that the result goes to.
    pub result_select: u8,
    /// Those that choose the half or byte that a conversion reads. If either set has bits, it takes no others.
    pub source_select: u8,
    /// Whether it exchanges rows of 16 lanes between its two operands. Its `op_sel` then holds `fi` and `bound_ctrl`.
    pub swaps_rows: bool,
    /// Whether it gathers within or across rows of 16 lanes. Its `op_sel` then holds `fi` and `bound_ctrl`.
    pub permutes_lanes: bool,
    /// Whether the `neg` bits of its first two sources say that their elements are signed.
    pub signs_factors: bool,
    /// Whether it can read only one scalar value, however wide the constant bus is.
    pub(crate) reads_one_scalar: bool,
    /// Whether its source is the number of a barrier: an inline constant, or M0.
    pub names_barrier: bool,
    /// Whether the fields of `neg`, `abs` and `omod` hold a truth table instead.
    pub takes_truth_table: bool,
    /// Whether SDWA only picks the part of the source, and has no other effect.
    pub only_selects_source: bool,
    /// Whether each source is an f32, or an f16 if its `op_sel_hi` bit is set.
    pub mixes_precision: bool,
    /// Whether it is a dot product, whose result needs wait states unless the next dot product accumulates into it.
    pub is_dot: bool,
    /// Whether its last source is the number of the one lane that it reads or writes.
    pub selects_lane: bool,
    /// Whether it writes a hardware register, such as the mode.
    pub writes_hardware_register: bool,
    /// Whether results must not overlap sources.
    pub clobbers_early: bool,
    /// Whether it accesses registers relative to M0, or makes later instructions do so.
    pub indexes_registers: bool,
}

impl Row {
    /// Operands in assembly order.
    #[inline]
    pub fn operands(&self) -> &[OperandInfo] {
        &self.operands[..self.operand_count.into()]
    }

    /// The index of the operand that has this role.
    #[inline]
    pub fn position(&self, field: Field) -> Option<usize> {
        self.operands().iter().position(|operand| operand.field == field)
    }

    /// The format and opcode number on a processor that has the instruction.
    #[inline]
    pub const fn encoding(&self, processor: &Processor) -> Option<(Format, u16)> {
        match (self.requires, self.removed_by, self.moved_to_vop3) {
            (Some(feature), _, _) if !processor.has(feature) => None,
            (_, Some(feature), _) if processor.has(feature) => None,
            (_, _, Some(moved)) if processor.has(moved.feature) => Some((Format::Vop3, moved.number)),
            _ => self.encoding_in(processor.generation),
        }
    }

    #[inline]
    pub(crate) const fn encoding_in(&self, generation: Generation) -> Option<(Format, u16)> {
        match (self.format, self.numbers[generation as usize]) {
            (_, ABSENT) => None,
            // Generations move instructions between these two. VOP3's own numbers start above 0xFF.
            (Format::Vop3, number @ ..=0xFF) => Some((Format::Vop2, number)),
            (Format::Vop2, number @ 0x100..) => Some((Format::Vop3, number)),
            encoding => Some(encoding),
        }
    }

    /// Whether the processor has a bug, such as [`Feature::WideMadOverlapBug`], and this instruction suffers from it.
    #[inline]
    pub fn has_bug(&self, bug: Feature, processor: &Processor) -> bool {
        self.bug == Some(bug) && processor.has(bug)
    }

    /// The registers that it reads implicitly on every processor.
    #[inline]
    pub const fn always_reads(&self) -> Implicit {
        self.reads
    }

    #[inline]
    pub const fn implicit_reads(&self, processor: &Processor) -> Implicit {
        if matches!(self.format, Format::Ds) && self.memory.is_some() && processor.has(Feature::LdsNeedsM0) {
            self.reads.and(Implicit::M0)
        } else {
            self.reads
        }
    }

    /// The register that a VALU instruction reads over the constant bus without naming it.
    #[inline]
    pub const fn implicit_scalar_source(&self) -> Option<RegRange> {
        if self.reads.contains(Implicit::VCC) {
            Some(Reg::VCC.tuple(2))
        } else if self.reads.contains(Implicit::M0) {
            Some(Reg::M0.tuple(1))
        } else {
            None
        }
    }

    /// [`Row::has_vop3_form`], less what the processor lacks.
    #[inline]
    pub const fn has_vop3_form_on(&self, processor: &Processor) -> bool {
        self.has_vop3_form
            && !(self.is_dot && matches!(self.format, Format::Vop2) && processor.has(Feature::ShortDotsOnly))
    }

    /// Whether it can be encoded as DPP on every processor that has DPP and gives it a short format.
    #[inline]
    pub const fn has_dpp_form(&self) -> bool {
        self.has_extended_forms && self.operands[0].dwords == 1
    }

    /// Whether it multiplies matrices, and so reads and writes every lane.
    #[inline]
    pub const fn is_product(&self) -> bool {
        matches!(self.cost, Cost::Matrix)
    }

    /// Whether this is a `v_cmpx_*`.
    #[inline]
    pub const fn compares_into_exec(&self) -> bool {
        matches!(self.format, Format::Vopc) && self.implicit_writes.contains(Implicit::EXEC)
    }

    /// Whether its last result is in scalar registers.
    pub const fn has_scalar_result(&self) -> bool {
        self.result_count > 0 && matches!(self.operands[self.result_count as usize - 1].class, Class::Sgpr)
    }

    /// The width of what a store or atomic sends in its first data operand, or 0.
    pub const fn data_dwords(&self) -> u8 {
        let mut operands = self.operands.as_slice();
        while let [operand, rest @ ..] = operands {
            if matches!(operand.field, Field::Data0) {
                return operand.dwords;
            }
            operands = rest;
        }
        0
    }

    /// Whether this is an LDS instruction with two addresses, and so two offsets.
    #[inline]
    pub const fn is_lds_pair(&self) -> bool {
        matches!(self.memory, Some(Memory { pair_stride: Some(_), .. }))
    }

    /// Whether this is a load from vector memory whose data goes to LDS.
    #[inline]
    pub const fn loads_into_lds(&self) -> bool {
        matches!(self.memory, Some(Memory { is_into_lds: true, .. }))
    }

    /// Whether this is a scalar load through a buffer descriptor.
    #[inline]
    pub const fn reads_scalar_buffer(&self) -> bool {
        matches!((self.format, self.operands[1].ty), (Format::Smem, Type::B128))
    }
}
