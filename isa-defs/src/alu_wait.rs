//! The operands with which RDNA waits for its own ALUs: those of `s_waitcnt_depctr` and of `s_delay_alu`.

/// A field of `s_waitcnt_depctr`, which gfx12 calls `s_wait_alu`. The wave waits until the count is at most its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AluCounter {
    pub name: &'static str,
    shift: u8,
    /// Its greatest value, which waits for nothing.
    pub limit: u8,
}

impl AluCounter {
    pub const HOLD: Self = Self { name: "depctr_hold_cnt", shift: 7, limit: 1 };
    /// SALU instructions that have yet to write a scalar register.
    pub const SALU_WRITES: Self = Self { name: "depctr_sa_sdst", shift: 0, limit: 1 };
    /// VALU instructions that have yet to write a VGPR.
    pub const VALU_VGPR_WRITES: Self = Self { name: "depctr_va_vdst", shift: 12, limit: 15 };
    /// Those that have yet to write an SGPR.
    pub const VALU_SGPR_WRITES: Self = Self { name: "depctr_va_sdst", shift: 9, limit: 7 };
    /// Those that have yet to read an SGPR.
    pub const VALU_SGPR_READS: Self = Self { name: "depctr_va_ssrc", shift: 8, limit: 1 };
    /// Those that have yet to write VCC.
    pub const VALU_VCC_WRITES: Self = Self { name: "depctr_va_vcc", shift: 1, limit: 1 };
    /// Vector memory and LDS instructions that have yet to read their registers.
    pub const MEMORY_READS: Self = Self { name: "depctr_vm_vsrc", shift: 2, limit: 7 };

    pub const ALL: [Self; 7] = [
        Self::HOLD,
        Self::SALU_WRITES,
        Self::VALU_VGPR_WRITES,
        Self::VALU_SGPR_WRITES,
        Self::VALU_SGPR_READS,
        Self::VALU_VCC_WRITES,
        Self::MEMORY_READS,
    ];

    /// The operand that waits for nothing. Its other two bits have no meaning.
    pub const NO_WAIT: u16 = 0xFF9F;

    #[inline]
    pub const fn get(self, operand: u16) -> u8 {
        (operand >> self.shift) as u8 & self.limit
    }

    /// The operand with this field set to `count`.
    #[inline]
    pub const fn set(self, operand: u16, count: u8) -> u16 {
        operand & !((self.limit as u16) << self.shift) | ((count & self.limit) as u16) << self.shift
    }
}

/// An earlier instruction whose result a later one needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AluDependency {
    #[default]
    None,
    /// The VALU instruction that was issued so many before, from 1 to 4. Transcendental ones are not counted.
    Valu(u8),
    /// The transcendental one that was issued so many before, from 1 to 3.
    Transcendental(u8),
    /// One cycle, for the addend of a multiply-add.
    Accumulation,
    /// So many cycles, from 1 to 3, for the SALU.
    SaluCycles(u8),
}

impl AluDependency {
    /// In the order of their encodings, with their names in assembly.
    pub const ALL: [(Self, &str); 12] = [
        (Self::None, "NO_DEP"),
        (Self::Valu(1), "VALU_DEP_1"),
        (Self::Valu(2), "VALU_DEP_2"),
        (Self::Valu(3), "VALU_DEP_3"),
        (Self::Valu(4), "VALU_DEP_4"),
        (Self::Transcendental(1), "TRANS32_DEP_1"),
        (Self::Transcendental(2), "TRANS32_DEP_2"),
        (Self::Transcendental(3), "TRANS32_DEP_3"),
        (Self::Accumulation, "FMA_ACCUM_CYCLE_1"),
        (Self::SaluCycles(1), "SALU_CYCLE_1"),
        (Self::SaluCycles(2), "SALU_CYCLE_2"),
        (Self::SaluCycles(3), "SALU_CYCLE_3"),
    ];
}

/// The operand of `s_delay_alu`. It lets other waves issue in place of a stall, and never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AluDelay {
    /// What the next instruction needs.
    pub first: AluDependency,
    /// How many instructions after that one comes the one that needs `second`.
    pub distance: u8,
    pub second: AluDependency,
}

impl AluDelay {
    /// The name of each distance in assembly.
    pub const DISTANCES: [&str; 6] = ["SAME", "NEXT", "SKIP_1", "SKIP_2", "SKIP_3", "SKIP_4"];
    /// How far back an [`AluDependency::Valu`] and an [`AluDependency::Transcendental`] can point.
    pub const FARTHEST_VALU: u8 = 4;
    pub const FARTHEST_TRANSCENDENTAL: u8 = 3;
    const DISTANCE_SHIFT: u16 = 4;
    const SECOND_SHIFT: u16 = 7;

    /// `None` if a part is out of range.
    pub fn to_bits(self) -> Option<u16> {
        let code = |wanted| AluDependency::ALL.iter().position(|&(known, _)| known == wanted).map(|code| code as u16);
        let distance = Some(u16::from(self.distance)).filter(|&distance| Self::DISTANCES.len() > distance.into())?;
        Some(code(self.first)? | distance << Self::DISTANCE_SHIFT | code(self.second)? << Self::SECOND_SHIFT)
    }

    pub fn from_bits(bits: u16) -> Option<Self> {
        let dependency = |code: u16| AluDependency::ALL.get(usize::from(code)).map(|&(dependency, _)| dependency);
        let delay = Self {
            first: dependency(bits % (1 << Self::DISTANCE_SHIFT))?,
            distance: ((bits % (1 << Self::SECOND_SHIFT)) >> Self::DISTANCE_SHIFT) as u8,
            second: dependency(bits >> Self::SECOND_SHIFT)?,
        };
        delay.to_bits().map(|_| delay)
    }
}
