//! The code being run. Each instruction is decoded and analysed once, when a wave first reaches it.

use std::ops::Range;

use wavelift_isa::{Cost, Field, Format, Inst, Opcode, Processor, Reg, RegRange};

use crate::checks::{Grant, HazardRoles, RegSet};
use crate::fault::Cause;
use crate::wave::Wave;

/// Modelled cycles of an ordinary instruction, and of a slow one or a taken branch.
pub(crate) const FAST_CYCLES: u64 = 4;
pub(crate) const SLOW_CYCLES: u64 = 16;

/// The part of the machine that executes an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Control,
    Scalar,
    Vector,
    ScalarMemory,
    VectorMemory,
    Lds,
}

pub(crate) struct Decoded {
    pub inst: Inst,
    /// Its address in the code object, and its length.
    pub address: u64,
    pub size: u64,
    pub unit: Unit,
    pub cycles: u64,
    pub reads: RegSet,
    pub writes: RegSet,
    /// The registers that a memory instruction fills later.
    pub loaded: Option<RegRange>,
    pub hazards: HazardRoles,
}

impl Decoded {
    fn new(inst: Inst, address: u64, size: u64, processor: &Processor, grant: &mut Grant) -> Result<Self, Cause> {
        let row = inst.row();
        let unit = match row.format {
            Format::Sopp => Unit::Control,
            Format::Smem => Unit::ScalarMemory,
            Format::Ds => Unit::Lds,
            format if format.is_salu() => Unit::Scalar,
            format if format.is_valu() => Unit::Vector,
            _ => Unit::VectorMemory,
        };
        let is_memory = matches!(unit, Unit::ScalarMemory | Unit::VectorMemory | Unit::Lds);
        let (mut reads, mut writes, mut loaded) = (RegSet::default(), RegSet::default(), None);
        for index in 0..row.operands().len() {
            let Some(range) = inst.range(index) else { continue };
            grant.admit(range)?;
            // A load into half a register lists it as read, but does not look at it.
            if inst.is_read(index) && !(is_memory && index < row.result_count.into()) {
                reads.insert(range);
            }
            if inst.is_written(index) {
                writes.insert(range);
                loaded = is_memory.then_some(range);
            }
        }
        row.implicit_reads(processor).ranges().for_each(|range| reads.insert(range));
        row.implicit_writes.ranges().for_each(|range| writes.insert(range));
        if reads.contains(Reg::VCC) {
            grant.admit(Reg::VCC.tuple(2))?;
        }
        let hazards = HazardRoles::of(&inst, &writes, processor);
        let cycles = if row.cost == Cost::Simple { FAST_CYCLES * u64::from(hazards.gives) } else { SLOW_CYCLES };
        Ok(Self { inst, address, size, unit, cycles, reads, writes, loaded, hazards })
    }

    /// Whether the registers that it touches depend on M0.
    #[inline]
    pub(crate) fn is_indexed(&self, wave: &Wave) -> bool {
        self.inst.row().indexes_registers || (self.unit == Unit::Vector && wave.mode.gpr_indexing())
    }

    /// The same instruction on the registers that M0 selects.
    pub(crate) fn indexed(&self, wave: &Wave, grant: &mut Grant, processor: &Processor) -> Result<Self, Cause> {
        use Opcode::*;
        let m0 = wave.registers.get(Reg::M0);
        let mut inst = self.inst;
        for (index, info) in inst.row().operands().iter().enumerate() {
            let Some(range) = inst.range(index) else { continue };
            let distance = match (inst.opcode, info.field, range.first.as_vgpr()) {
                (s_movrels_b32 | s_movrels_b64 | v_movrels_b32 | v_movrelsd_b32, Field::Src0, _)
                | (s_movreld_b32 | s_movreld_b64 | v_movreld_b32 | v_movrelsd_b32, Field::Dst, _) => m0 as i32,
                // M0 holds an 8-bit index, and from bit 12 whether it applies to each source and to the result.
                (_, field, Some(number)) if wave.mode.gpr_indexing() => {
                    let applies = m0 >> (12 + field.source_number().unwrap_or(3)) & 1 != 0;
                    if applies { i32::from((number as u8).wrapping_add(m0 as u8)) - i32::from(number) } else { 0 }
                }
                _ => 0,
            };
            inst.operands[index] = grant.displaced(range, distance)?.into();
        }
        Self::new(inst, self.address, self.size, processor, grant)
    }
}

pub(crate) struct Program<'a> {
    processor: &'static Processor,
    /// The loaded code object, the part of it that is code, and where it lies in global memory.
    image: &'a [u8],
    code: Range<u64>,
    base: u64,
    /// For each dword of code, one more than its index in `decoded`, or 0.
    slots: Vec<u32>,
    decoded: Vec<Decoded>,
}

impl<'a> Program<'a> {
    pub(crate) fn new(processor: &'static Processor, image: &'a [u8], code: Range<u64>, base: u64) -> Self {
        let slots = vec![0; (code.end - code.start) as usize / 4];
        Self { processor, image, code, base, slots, decoded: Vec::new() }
    }

    /// A program counter as an address in the code object.
    pub(crate) fn address(&self, pc: u64) -> u64 {
        pc.wrapping_sub(self.base)
    }

    /// The instruction at an address in the code object, and its length.
    pub(crate) fn decode(&self, address: u64) -> Result<(Inst, u64), Cause> {
        let bytes = self.image.get(address as usize..self.code.end as usize).filter(|_| address >= self.code.start);
        let (inst, size) =
            Inst::decode(bytes.ok_or(Cause::OutsideCode)?, self.processor).map_err(Cause::Undecodable)?;
        Ok((inst, size.into()))
    }

    #[inline]
    pub(crate) fn fetch(&mut self, pc: u64, grant: &mut Grant) -> Result<&Decoded, Cause> {
        let slot = (self.address(pc).wrapping_sub(self.code.start) / 4) as usize;
        if *self.slots.get(slot).ok_or(Cause::OutsideCode)? == 0 {
            self.add(slot, grant)?;
        }
        Ok(&self.decoded[self.slots[slot] as usize - 1])
    }

    #[cold]
    fn add(&mut self, slot: usize, grant: &mut Grant) -> Result<(), Cause> {
        let address = self.code.start + 4 * slot as u64;
        let (inst, size) = self.decode(address)?;
        self.decoded.push(Decoded::new(inst, address, size, self.processor, grant)?);
        self.slots[slot] = self.decoded.len() as u32;
        Ok(())
    }
}
