//! The state of one wave.

use wavelift_abi::{Denormals, Field, KernelDescriptor};
use wavelift_isa::{Operand, Processor, Reg};

use crate::checks::{Hazards, History, Waits};
use crate::fault::Cause;
use crate::float::rounding::Direction;
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE, Scratch, Stamp, StoredBytes};
use crate::noise::Noise;

/// The lanes in a wave.
pub const LANES: usize = 64;

/// One value for each lane.
pub(crate) type Lanes<T = u32> = [T; LANES];

/// The bits of M0 that bound LDS accesses on older processors.
pub(crate) const M0_LDS_LIMIT: u32 = 0x1_ffff;

/// The positions of the ones in a mask, in rising order.
pub(crate) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(position)
    })
}

/// All ones in the lanes of `mask`, and zero in the others.
#[inline]
pub(crate) fn expand(mask: u64) -> Lanes {
    const QUADS: [[u32; 4]; 16] = {
        let (mut quads, mut index) = ([[0; 4]; 16], 0);
        while index < 64 {
            quads[index / 4][index % 4] = ((index / 4) as u32 >> (index % 4) & 1).wrapping_neg();
            index += 1;
        }
        quads
    };
    let mut lanes = [0; LANES];
    for (index, quad) in lanes.as_chunks_mut().0.iter_mut().enumerate() {
        *quad = QUADS[(mask >> (4 * index)) as usize & 15];
    }
    lanes
}

/// Copies the lanes in which `taken` has all ones.
#[inline(never)]
fn blend(to: &mut Lanes, from: &Lanes, taken: &Lanes) {
    for lane in 0..LANES {
        to[lane] ^= (to[lane] ^ from[lane]) & taken[lane];
    }
}

/// The hardware register MODE.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mode(u32);

impl Mode {
    const ROUNDING: u32 = 0xf;
    const DX10_CLAMP: u32 = 1 << 8;
    const IEEE: u32 = 1 << 9;
    const EXCEPTION_TRAPS: u32 = 0x7f << 12;
    const FP16_OVERFLOW: u32 = 1 << 23;
    const GPR_INDEXING: u32 = 1 << 27;
    const SKIP_VECTOR: u32 = 1 << 28;

    pub(crate) fn new(bits: u32) -> Result<Self, Cause> {
        if bits & Self::SKIP_VECTOR != 0 {
            return Err(Cause::Unsupported("the VSKIP bit of MODE"));
        }
        if bits & Self::EXCEPTION_TRAPS != 0 {
            return Err(Cause::Unsupported("traps on floating-point exceptions"));
        }
        Ok(Self(bits))
    }

    pub(crate) fn of(descriptor: &KernelDescriptor) -> Self {
        let flags = descriptor.get(Field::DX10_CLAMP) * Self::DX10_CLAMP + descriptor.get(Field::IEEE) * Self::IEEE;
        Self(descriptor.get(Field::FLOAT_MODE) | flags | (descriptor.get(Field::FP16_OVERFLOW) * Self::FP16_OVERFLOW))
    }

    /// Whether every result goes to the nearest number, and overflows to infinity.
    #[inline]
    pub(crate) fn rounds_as_usual(self) -> bool {
        self.0 & (Self::ROUNDING | Self::FP16_OVERFLOW) == 0
    }

    pub(crate) fn rounding_32(self) -> Direction {
        Direction::from_bits(self.0)
    }

    pub(crate) fn rounding_16_64(self) -> Direction {
        Direction::from_bits(self.0 >> 2)
    }

    /// Whether a result of 16 or 8 bits that overflows becomes the greatest finite number.
    pub(crate) fn clamps_overflow(self) -> bool {
        self.0 & Self::FP16_OVERFLOW != 0
    }

    pub(crate) fn bits(self) -> u32 {
        self.0
    }

    pub(crate) fn denormals_32(self) -> Denormals {
        Denormals::from_bits(self.0 >> 4)
    }

    pub(crate) fn denormals_16_64(self) -> Denormals {
        Denormals::from_bits(self.0 >> 6)
    }

    pub(crate) fn dx10_clamp(self) -> bool {
        self.0 & Self::DX10_CLAMP != 0
    }

    pub(crate) fn ieee(self) -> bool {
        self.0 & Self::IEEE != 0
    }

    pub(crate) fn gpr_indexing(self) -> bool {
        self.0 & Self::GPR_INDEXING != 0
    }

    pub(crate) fn set_gpr_indexing(&mut self, on: bool) {
        self.0 = self.0 & !Self::GPR_INDEXING | if on { Self::GPR_INDEXING } else { 0 };
    }
}

/// The registers of a wave.
#[derive(Clone, Debug)]
pub struct Registers {
    /// Every register below the VGPRs, by [`Reg::index`].
    scalars: [u32; Reg::vgpr(0).index()],
    /// The VGPRs, and after them the AGPRs.
    vectors: Vec<Lanes>,
    vgprs: u16,
    /// The mask of the latest write to only some lanes, and its [`expand`]ed form.
    partial: (u64, Lanes),
}

impl Registers {
    pub(crate) fn noise(vgprs: u16, agprs: u16, noise: &mut Noise) -> Self {
        let mut registers = Self {
            scalars: noise.words(),
            vectors: (0..vgprs + agprs).map(|_| noise.words()).collect(),
            partial: (0, expand(0)),
            vgprs,
        };
        registers.set_scc(noise.word() & 1 != 0);
        // Code that forgets to set M0 for LDS must not get away with it by luck.
        registers.set(Reg::M0, noise.word() & !M0_LDS_LIMIT);
        registers
    }

    /// A scalar register's value, or a vector register's in every lane. `None` for one that the wave was not granted.
    pub fn values(&self, reg: Reg) -> Option<&[u32]> {
        match reg.as_vgpr() {
            Some(number) if number >= self.vgprs => None,
            _ if reg.is_vector() => self.vectors.get(self.row(reg)).map(|lanes| &lanes[..]),
            _ => Some(std::slice::from_ref(&self.scalars[reg.index()])),
        }
    }

    /// Gives a register one value, or a VGPR's first lanes one each.
    pub(crate) fn preset(&mut self, reg: Reg, values: &[u32]) {
        match (values, reg.is_vgpr()) {
            ([value], false) => self.set(reg, *value),
            ([value], true) => self.vector_mut(reg).fill(*value),
            _ => self.vector_mut(reg)[..values.len()].copy_from_slice(values),
        }
    }

    #[inline]
    pub(crate) fn get(&self, reg: Reg) -> u32 {
        if reg.is_read_only() { self.pair(reg) as u32 } else { self.scalars[reg.index()] }
    }

    #[inline]
    pub(crate) fn pair(&self, reg: Reg) -> u64 {
        let join = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        match reg {
            Reg::SHARED_BASE => join(0, SHARED_APERTURE),
            Reg::SHARED_LIMIT => join(u32::MAX, SHARED_APERTURE),
            Reg::PRIVATE_BASE => join(0, PRIVATE_APERTURE),
            Reg::PRIVATE_LIMIT => join(u32::MAX, PRIVATE_APERTURE),
            Reg::SCC => self.scc().into(),
            _ => join(self.scalars[reg.index()], self.scalars[reg.index() + 1]),
        }
    }

    /// The value of a constant, or of one or two scalar registers. An absent operand counts as 0.
    #[inline]
    pub(crate) fn scalar(&self, operand: Operand, dwords: u8) -> u64 {
        match operand {
            Operand::Reg(reg) if dwords == 2 => self.pair(reg),
            Operand::Reg(reg) => self.get(reg).into(),
            Operand::Const(bits) => bits,
            _ => 0,
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, reg: Reg, value: u32) {
        self.scalars[reg.index()] = value;
    }

    #[inline]
    pub(crate) fn set_pair(&mut self, reg: Reg, value: u64) {
        self.set(reg, value as u32);
        self.set(reg.plus(1), (value >> 32) as u32);
    }

    #[inline]
    pub(crate) fn scc(&self) -> bool {
        self.scalars[Reg::SCC.index()] != 0
    }

    #[inline]
    pub(crate) fn set_scc(&mut self, value: bool) {
        self.set(Reg::SCC, value.into());
    }

    /// The active lanes.
    #[inline]
    pub fn exec(&self) -> u64 {
        self.pair(Reg::EXEC)
    }

    /// A vector register's place in `vectors`.
    #[inline]
    fn row(&self, reg: Reg) -> usize {
        reg.index() - if reg.is_agpr() { Reg::agpr(0).index() - usize::from(self.vgprs) } else { Reg::vgpr(0).index() }
    }

    #[inline]
    pub(crate) fn vector(&self, reg: Reg) -> &Lanes {
        &self.vectors[self.row(reg)]
    }

    #[inline]
    pub(crate) fn vector_mut(&mut self, reg: Reg) -> &mut Lanes {
        let row = self.row(reg);
        &mut self.vectors[row]
    }

    /// Writes the given lanes of a vector register.
    #[inline]
    pub(crate) fn write_lanes(&mut self, reg: Reg, values: &Lanes, lanes: u64) {
        let row = self.row(reg);
        if lanes == u64::MAX {
            self.vectors[row] = *values;
            return;
        }
        if lanes != self.partial.0 {
            self.partial = (lanes, expand(lanes));
        }
        blend(&mut self.vectors[row], values, &self.partial.1);
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Running,
    AtBarrier,
    Ended,
}

pub(crate) struct Wave {
    /// Its number within the work-group.
    pub number: u32,
    pub state: State,
    pub pc: u64,
    pub registers: Registers,
    pub mode: Mode,
    /// The bits of TRAPSTS that are modelled. Only `s_setreg` changes them, since no exception is ever raised.
    pub trap_status: u32,
    pub scratch: Scratch,
    /// How many instructions it has executed.
    pub steps: u64,
    /// Its time in the cycle model.
    pub cycles: u64,
    pub waits: Waits,
    pub hazards: Hazards,
    pub history: History,
    pub stored: StoredBytes,
}

impl Wave {
    pub(crate) fn new(
        number: u32,
        pc: u64,
        registers: Registers,
        mode: Mode,
        scratch: Scratch,
        processor: &Processor,
    ) -> Self {
        Self {
            number,
            state: State::Running,
            pc,
            registers,
            mode,
            trap_status: 0,
            scratch,
            steps: 0,
            cycles: 0,
            waits: Waits::default(),
            hazards: Hazards::default(),
            history: History::new(processor),
            stored: StoredBytes::default(),
        }
    }

    pub(crate) fn stamp(&self) -> Stamp {
        Stamp::new(self.number, self.steps)
    }
}
