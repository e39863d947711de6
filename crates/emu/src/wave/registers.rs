//! The contents of a wave's scalar and vector registers.

use wavelift_isa::{Operand, Reg, WaveSize};

use super::lanes::{LANES, Lanes, blend, expand};
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::noise::Noise;

/// The bits of M0 that bound LDS accesses on older processors.
pub(crate) const M0_LDS_LIMIT: u32 = 0x1_ffff;

/// The registers of a wave.
#[derive(Clone, Debug)]
pub struct Registers {
    /// Every register below the VGPRs, by [`Reg::index`].
    scalars: [u32; Reg::vgpr(0).index()],
    /// The VGPRs, and after them the AGPRs.
    vectors: Vec<Lanes>,
    vgprs: u16,
    /// A bit for each lane of the wave.
    all_lanes: u64,
    /// The mask of the latest write to only some lanes.
    partial_mask: u64,
    /// The same mask, kept [`expand`]ed because the next write mostly has it too.
    partial_lanes: Lanes,
}

impl Registers {
    pub(crate) fn noise(vgprs: u16, agprs: u16, wave_size: WaveSize, noise: &mut Noise) -> Self {
        let mut registers = Self {
            scalars: noise.words(),
            vectors: (0..vgprs + agprs).map(|_| noise.words()).collect(),
            partial_mask: 0,
            partial_lanes: expand(0),
            vgprs,
            all_lanes: u64::MAX >> (LANES - wave_size.lanes() as usize),
        };
        registers.set(Reg::NULL, 0);
        registers.set_scc(noise.word() & 1 != 0);
        // Code that forgets to set M0 for LDS must not get away with it by luck.
        registers.set(Reg::M0, noise.word() & !M0_LDS_LIMIT);
        registers
    }

    /// How many lanes the wave has.
    #[inline]
    pub fn lanes(&self) -> usize {
        self.all_lanes.trailing_ones() as usize
    }

    /// A scalar register's value, or a vector register's in every lane. `None` for one that the wave was not granted.
    pub fn values(&self, reg: Reg) -> Option<&[u32]> {
        match reg.as_vgpr() {
            Some(number) if number >= self.vgprs => None,
            _ if reg.is_vector() => self.vectors.get(self.vector_index(reg)).map(|lanes| &lanes[..self.lanes()]),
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
            Reg::NULL => 0,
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

    /// `reg` is not `null`.
    #[inline]
    pub(crate) fn set(&mut self, reg: Reg, value: u32) {
        self.scalars[reg.index()] = value;
    }

    #[inline]
    pub(crate) fn set_pair(&mut self, reg: Reg, value: u64) {
        self.set(reg, value as u32);
        self.set(reg.plus(1), (value >> 32) as u32);
    }

    /// The bit for each lane that one or two registers hold.
    #[inline]
    pub(crate) fn mask(&self, reg: Reg) -> u64 {
        self.pair(reg) & self.all_lanes
    }

    #[inline]
    pub(crate) fn set_mask(&mut self, reg: Reg, mask: u64) {
        if self.all_lanes == u64::MAX { self.set_pair(reg, mask) } else { self.set(reg, mask as u32) }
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
        self.mask(Reg::EXEC)
    }

    pub(crate) fn is_every_lane_active(&self) -> bool {
        self.exec() == self.all_lanes
    }

    /// A vector register's place in `vectors`.
    #[inline]
    fn vector_index(&self, reg: Reg) -> usize {
        match reg.as_agpr() {
            Some(number) => usize::from(self.vgprs + number),
            None => reg.index() - Reg::vgpr(0).index(),
        }
    }

    #[inline]
    pub(crate) fn vector(&self, reg: Reg) -> &Lanes {
        &self.vectors[self.vector_index(reg)]
    }

    #[inline]
    pub(crate) fn vector_mut(&mut self, reg: Reg) -> &mut Lanes {
        let index = self.vector_index(reg);
        &mut self.vectors[index]
    }

    /// Writes the given lanes of a vector register.
    #[inline]
    pub(crate) fn write_lanes(&mut self, reg: Reg, values: &Lanes, lanes: u64) {
        let index = self.vector_index(reg);
        if lanes == self.all_lanes {
            self.vectors[index] = *values;
            return;
        }
        if lanes != self.partial_mask {
            self.partial_mask = lanes;
            self.partial_lanes = expand(lanes);
        }
        blend(&mut self.vectors[index], values, &self.partial_lanes);
    }
}
