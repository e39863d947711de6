//! Reaches the slots of SGPRs that have overflowed from lanes of VGPRs into scratch.
//!
//! A *row* is one dword of each lane's scratch, and holds a slot in each lane. Rows pass through one VGPR. Scalar code
//! runs with any EXEC, even none, so each access sets EXEC and puts it back.
//!
//! Assumes that nothing else uses the registers of the [`Overflow`]. Ensures that SCC, VCC and M0 are not disturbed.

use wavelift_isa::Opcode::{s_mov_b32, v_readlane_b32, v_writelane_b32};
use wavelift_isa::{Feature, Processor, Reg, WaveSize};
use wavelift_mir::{Arg, Inst, MaskOps};

use crate::scratch::{Direction, Scratch};

/// Where the slots of SGPRs go that find no lane, and the registers that are set aside to reach them.
#[derive(Clone, Copy, Debug)]
pub struct Overflow {
    /// The slots before this one are lanes of VGPRs.
    pub first_slot: u32,
    /// The address of the first row in each lane's scratch.
    pub address: u32,
    /// The VGPR through which rows pass.
    pub vgpr: Reg,
    pub sgprs: OverflowSgprs,
}

/// The SGPRs of an [`Overflow`], which lie at the top of the budget.
#[derive(Clone, Copy, Debug)]
pub struct OverflowSgprs {
    /// The first of four, where the hardware needs a scratch resource. The caller must fill them at the function's start.
    pub descriptor: Option<Reg>,
    /// The first of two. They hold nothing between accesses.
    pub saved_exec: Reg,
    far_offset: Reg,
    /// How many SGPRs of the budget these take, with the gap that alignment leaves.
    pub reserved: u32,
}

impl OverflowSgprs {
    /// If the budget is too small for them, they start near s0 and [`Self::reserved`] is more than it.
    pub fn at_top_of(budget: u32, processor: &Processor) -> Self {
        let needs_descriptor = !processor.has(Feature::ArchitectedScratch);
        let descriptor_dwords = if needs_descriptor { 4 } else { 0 };
        let alignment = if needs_descriptor { 4 } else { 2 };
        let end = (budget / alignment * alignment).max(descriptor_dwords + 4);
        let descriptor = end - descriptor_dwords;
        let saved_exec = descriptor - 2;
        let far_offset = saved_exec - 1;
        Self {
            descriptor: needs_descriptor.then(|| Reg::sgpr(descriptor as u16)),
            saved_exec: Reg::sgpr(saved_exec as u16),
            far_offset: Reg::sgpr(far_offset as u16),
            reserved: budget.max(end) - far_offset,
        }
    }

    /// Without the gap.
    pub fn count(self) -> u32 {
        3 + if self.descriptor.is_some() { 4 } else { 0 }
    }
}

/// Writes the accesses of one block.
pub struct Rows<'a> {
    overflow: Overflow,
    scratch: Scratch<'a>,
    mask_ops: &'static MaskOps,
    /// The row that the VGPR holds in all its lanes.
    loaded: Option<u32>,
}

impl<'a> Rows<'a> {
    pub fn new(overflow: Overflow, processor: &'a Processor, wave_size: WaveSize) -> Self {
        let lanes = wave_size.lanes();
        let scratch = Scratch { processor, lanes, descriptor: overflow.sgprs.descriptor.map(Arg::Reg), frame: None };
        Self { overflow, scratch, mask_ops: MaskOps::of(wave_size), loaded: None }
    }

    pub fn holds(&self, slot: u32) -> bool {
        slot >= self.overflow.first_slot
    }

    pub fn access(&mut self, direction: Direction, data: Arg, slot: u32, insts: &mut Vec<Inst>) {
        let index = slot - self.overflow.first_slot;
        let row = index / self.scratch.lanes;
        let lane = Arg::dword(index % self.scratch.lanes);
        let vgpr = Arg::Reg(self.overflow.vgpr);
        match direction {
            Direction::Store => {
                insts.push(Inst::new(v_writelane_b32, &[vgpr, data, lane]));
                let select_lane = Inst::new(self.mask_ops.bit_field, &[Arg::EXEC, Arg::dword(1), lane]);
                self.transfer(direction, row, select_lane, insts);
                self.loaded.take_if(|loaded| *loaded != row);
            }
            Direction::Reload => {
                if self.loaded.replace(row) != Some(row) {
                    let select_all = Inst::new(self.mask_ops.mov, &[Arg::EXEC, self.mask_ops.all_lanes]);
                    self.transfer(direction, row, select_all, insts);
                }
                insts.push(Inst::new(v_readlane_b32, &[data, vgpr, lane]));
            }
        }
    }

    /// Moves the lanes that `set_exec` selects between the VGPR and a row.
    fn transfer(&self, direction: Direction, row: u32, set_exec: Inst, insts: &mut Vec<Inst>) {
        let Overflow { address, vgpr, sgprs, .. } = self.overflow;
        let saved_exec = Arg::Reg(sgprs.saved_exec);
        let far_offset = Arg::Reg(sgprs.far_offset);
        insts.push(Inst::new(self.mask_ops.mov, &[saved_exec, Arg::EXEC]));
        insts.push(set_exec);
        let access = self.scratch.access(direction, Arg::Reg(vgpr), address.saturating_add(4 * row), |value| {
            insts.push(Inst::new(s_mov_b32, &[far_offset, Arg::dword(value)]));
            far_offset
        });
        insts.push(access);
        insts.push(Inst::new(self.mask_ops.mov, &[Arg::EXEC, saved_exec]));
    }
}
