//! Matches instructions against the hazards of RDNA's ALUs: [`VectorHazard`] and [`ScalarHazard`].

use crate::{
    AluCounter, Cost, Exposure, Field, Flow, Format, Implicit, Inst, Opcode, Operand, Processor, Reg, RegRange, Remedy,
    ScalarHazard, Type, VectorHazard, VectorPair,
};

/// A set of SGPRs and halves of VCC. It takes no other registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ScalarSet(u128);

impl ScalarSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self((2 << Reg::VCC_HI.index()) - 1);
    pub const VCC: Self = Self(3 << Reg::VCC.index());

    #[inline]
    fn add(&mut self, range: RegRange) {
        if range.first <= Reg::VCC_HI {
            self.0 |= ((1 << range.dwords) - 1) << range.first.index() & Self::ALL.0;
        }
    }

    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline]
    #[must_use]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// With the other register of each aligned pair.
    #[inline]
    fn whole_pairs(self) -> Self {
        const EVEN: u128 = u128::MAX / 3;
        let pairs = (self.0 | self.0 >> 1) & EVEN;
        Self(pairs | pairs << 1)
    }
}

/// The part that one instruction plays in a [`ScalarHazard`]. It waits, then reads, and then writes.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScalarUse {
    /// For each of [`ScalarHazard::COUNTERS`], whether it waits for zero.
    pub waits: [bool; 3],
    /// What it reads on an ALU.
    pub reads: ScalarSet,
    pub is_valu: bool,
    /// What it exposes to its own writes, and to those of later instructions.
    exposes_at_once: ScalarSet,
    exposes: ScalarSet,
    /// What earlier instructions have exposed is so no longer.
    covers: ScalarSet,
    /// What it writes on an ALU, by the counter that then counts the write.
    pub writes: [ScalarSet; 3],
}

impl ScalarUse {
    /// Brings the exposed registers past the instruction, and gives those of its writes that start the hazard.
    #[inline]
    pub fn write(&self, exposed: &mut ScalarSet) -> [ScalarSet; 3] {
        let endangered = exposed.union(self.exposes_at_once);
        *exposed = exposed.without(self.covers).union(self.exposes);
        self.writes.map(|writes| writes.intersection(endangered))
    }
}

impl Inst {
    /// The `s_waitcnt_depctr` that waits for these to be zero.
    pub fn alu_wait(counters: impl IntoIterator<Item = AluCounter>) -> Inst {
        let bits = counters.into_iter().fold(AluCounter::NO_WAIT, |bits, counter| counter.set(bits, 0));
        Inst::new(Opcode::s_waitcnt_depctr, &[Operand::Const(bits.into())])
    }

    /// Whether it issues only once the counter is zero.
    #[inline]
    pub fn drains(&self, counter: AluCounter) -> bool {
        match (self.opcode, self.operands[0]) {
            (Opcode::s_waitcnt_depctr, Operand::Const(bits)) => counter.get(bits as u16) == 0,
            _ => {
                let format = self.row().format;
                (format.is_vmem() || format == Format::Ds) && counter == AluCounter::VALU_VGPR_WRITES
            }
        }
    }

    #[inline]
    pub fn is_transcendental(&self) -> bool {
        self.row().cost == Cost::Transcendental
    }

    /// What it has written, if it can be the first instruction of the hazard.
    #[inline]
    pub fn starts(&self, hazard: &VectorHazard) -> Option<RegRange> {
        let can_start = match hazard.pair {
            VectorPair::TranscendentalAndUse => self.is_transcendental() && self.operands[0].is_vgpr(),
            VectorPair::ExecCompareAndPermute => self.row().compares_into_exec(),
            VectorPair::ProductAndFactor => self.row().wmma.is_some(),
        };
        if can_start { self.writes().next() } else { None }
    }

    /// Whether it is the second instruction of the hazard, after one that has written `result`.
    #[inline]
    pub fn completes(&self, hazard: &VectorHazard, result: RegRange) -> bool {
        let row = self.row();
        match hazard.pair {
            VectorPair::TranscendentalAndUse => {
                row.format.is_valu() && self.vgpr_sources().any(|(_, source)| source.overlaps(result))
            }
            VectorPair::ExecCompareAndPermute => row.permutes_lanes || self.opcode == Opcode::v_permlane64_b32,
            VectorPair::ProductAndFactor => row.wmma.is_some_and(|wmma| {
                let indices = wmma.is_sparse.then_some(Field::Src2);
                let fields = [Field::Src0, Field::Src1].into_iter().chain(indices);
                fields.filter_map(|field| self.range_of(field)).any(|source| source.overlaps(result))
            }),
        }
    }

    /// Whether it ends the hazard before it reads anything.
    #[inline]
    pub fn remedies(&self, hazard: &VectorHazard) -> bool {
        hazard.remedy == Remedy::Wait && self.drains(AluCounter::VALU_VGPR_WRITES)
    }

    /// Whether it is one of the VALU instructions that keep the two of the hazard apart.
    #[inline]
    pub fn separates(&self, hazard: &VectorHazard) -> bool {
        self.row().format.is_valu() && !(hazard.remedy == Remedy::Move && self.opcode == Opcode::v_nop)
    }

    /// The VGPRs whose old values can matter, each with the index of its operand.
    #[inline]
    pub fn vgpr_sources(&self) -> impl Iterator<Item = (usize, RegRange)> {
        let indices = (0..self.row().operands().len()).filter(|&i| self.operands[i].is_vgpr() && self.is_read(i));
        indices.filter_map(|index| Some((index, self.range(index)?)))
    }

    /// Whether this is an SALU instruction that writes EXEC.
    #[inline]
    pub fn salu_writes_exec(&self) -> bool {
        self.row().format.is_salu() && self.writes().any(|range| range.overlaps(Reg::EXEC.tuple(2)))
    }

    pub fn scalar_use(&self, hazard: &ScalarHazard, processor: &Processor) -> ScalarUse {
        let row = self.row();
        let is_valu = row.format.is_valu();
        let mut writes = ScalarSet::EMPTY;
        self.writes().for_each(|range| writes.add(range));
        let covers = if hazard.exposure == Exposure::Mask { writes } else { ScalarSet::EMPTY };
        let mut own = ScalarUse { is_valu, covers, ..ScalarUse::default() };
        if row.format.is_memory() {
            own.waits = [hazard.exposure == Exposure::Pair && matches!(row.format, Format::Smem | Format::Mubuf); _];
            return own;
        }
        if row.format == Format::Sopp && row.flow == Flow::Next {
            own.waits = ScalarHazard::COUNTERS.map(|counter| self.drains(counter));
            return own;
        }
        self.reads(processor).for_each(|range| own.reads.add(range));
        if is_valu {
            match hazard.exposure {
                Exposure::Mask => own.exposes = self.masks_read(),
                Exposure::Pair => {
                    own.exposes = own.reads.whole_pairs();
                    own.exposes_at_once = own.exposes;
                }
            }
            own.writes = [ScalarSet::EMPTY, writes.without(ScalarSet::VCC), writes.intersection(ScalarSet::VCC)];
        } else {
            let [by_salu, ..] = &mut own.writes;
            *by_salu = writes;
        }
        own
    }

    fn masks_read(&self) -> ScalarSet {
        let row = self.row();
        let mut masks = if row.always_reads().contains(Implicit::VCC) { ScalarSet::VCC } else { ScalarSet::EMPTY };
        let indices = row.operands().iter().enumerate().filter(|(_, info)| info.ty == Type::Mask && info.is_read);
        indices.filter_map(|(index, _)| self.range(index)).for_each(|range| masks.add(range));
        masks
    }
}
