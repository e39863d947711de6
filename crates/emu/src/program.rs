//! The code being run. An instruction is decoded and analysed when a wave first reaches it. Instructions with the
//! same bytes share the result.

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;
use wavelift_isa::{Authority, Field, Format, HazardSet, Inst, Opcode, Processor, Reg, RegRange};

use crate::checks::{HazardRoles, RegSet, RegisterBounds};
use crate::dispatch::Image;
use crate::execute::VectorPlan;
use crate::fault::Cause;
use crate::timing::InstCost;
use crate::wave::{Mode, Wave};

/// The part of the machine that executes an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Control,
    Scalar,
    Vector,
    Matrix,
    ScalarMemory,
    VectorMemory,
    Lds,
}

impl Unit {
    fn of(format: Format) -> Self {
        match format {
            Format::Sopp => Self::Control,
            Format::Smem => Self::ScalarMemory,
            Format::Ds => Self::Lds,
            Format::Mfma | Format::ScaledMfma => Self::Matrix,
            format if format.is_salu() => Self::Scalar,
            format if format.is_valu() => Self::Vector,
            _ => Self::VectorMemory,
        }
    }
}

pub(crate) struct Decoded {
    pub inst: Inst,
    /// Its length in bytes.
    pub size: u8,
    pub unit: Unit,
    pub cost: InstCost,
    pub reads: RegSet,
    pub writes: RegSet,
    /// The registers that a memory instruction fills later.
    pub loaded: Option<RegRange>,
    pub hazards: HazardRoles,
    pub vector: VectorPlan,
    always_indexed: bool,
}

impl Decoded {
    /// Whether the registers that it touches depend on M0.
    #[inline]
    fn is_indexed(&self, wave: &Wave) -> bool {
        self.always_indexed || (wave.mode.gpr_indexing() && self.unit == Unit::Vector)
    }
}

/// Names a [`Decoded`] in a [`Program`].
#[derive(Clone, Copy, Default)]
pub(crate) struct InstId(u32);

pub(crate) struct Program<'a> {
    processor: &'static Processor,
    /// The mode that waves start in.
    mode: Mode,
    bounds: RegisterBounds<'a>,
    /// The hazards that the processor has.
    hazards: HazardSet,
    /// The loaded code object, the part of it that is code, and where it lies in global memory.
    image: &'a [u8],
    code: Range<u64>,
    base: u64,
    /// The instruction at each dword of code.
    slots: Vec<Option<InstId>>,
    /// The instructions by their encodings.
    by_bytes: FxHashMap<&'a [u8], InstId>,
    /// The instructions that indexing by M0 has produced.
    by_registers: FxHashMap<Inst, InstId>,
    decoded: Vec<Decoded>,
}

impl Index<InstId> for Program<'_> {
    type Output = Decoded;

    #[inline]
    fn index(&self, id: InstId) -> &Decoded {
        &self.decoded[id.0 as usize]
    }
}

impl<'a> Program<'a> {
    pub(crate) fn new(processor: &'static Processor, image: &'a Image, bounds: RegisterBounds<'a>, mode: Mode) -> Self {
        Self {
            processor,
            mode,
            bounds,
            hazards: HazardSet::of_rows(|hazard| {
                hazard.wait_states(processor) > 0 && hazard.authority == Authority::ManualAndLlvm
            }),
            image: &image.bytes,
            code: image.code.clone(),
            base: image.base,
            slots: vec![None; (image.code.end - image.code.start) as usize / 4],
            by_bytes: FxHashMap::default(),
            by_registers: FxHashMap::default(),
            decoded: Vec::new(),
        }
    }

    /// A program counter as an address in the code object.
    pub(crate) fn address(&self, pc: u64) -> u64 {
        pc.wrapping_sub(self.base)
    }

    fn bytes_from(&self, address: u64) -> Result<&'a [u8], Cause> {
        let bytes = self.image.get(address as usize..self.code.end as usize);
        bytes.filter(|_| address >= self.code.start).ok_or(Cause::OutsideCode)
    }

    /// The instruction at an address in the code object, in assembly syntax.
    pub(crate) fn disassemble(&self, address: u64) -> Option<String> {
        let (inst, _) = Inst::decode(self.bytes_from(address).ok()?, self.processor).ok()?;
        Some(inst.display(self.processor).to_string())
    }

    /// The instruction that a wave executes next, on the registers that it really touches.
    #[inline]
    pub(crate) fn fetch(&mut self, wave: &Wave) -> Result<InstId, Cause> {
        let slot = (self.address(wave.pc).wrapping_sub(self.code.start) / 4) as usize;
        let id = match self.slots.get(slot) {
            Some(&Some(id)) => id,
            Some(None) => self.decode(slot)?,
            None => return Err(Cause::OutsideCode),
        };
        if self[id].is_indexed(wave) { self.resolve_index(id, wave) } else { Ok(id) }
    }

    #[inline(never)]
    fn decode(&mut self, slot: usize) -> Result<InstId, Cause> {
        let bytes = self.bytes_from(self.code.start + 4 * slot as u64)?;
        // No encoding is the start of another, so the first that matches is the instruction.
        let sizes = (4..=Inst::MAX_SIZE as usize).step_by(4);
        let known = sizes.map_while(|size| bytes.get(..size)).find_map(|encoding| self.by_bytes.get(encoding));
        let id = match known {
            Some(&id) => id,
            None => {
                let (inst, size) = Inst::decode(bytes, self.processor).map_err(Cause::Undecodable)?;
                let id = self.add(inst, size as u8)?;
                self.by_bytes.insert(&bytes[..size as usize], id);
                id
            }
        };
        Ok(*self.slots[slot].insert(id))
    }

    fn add(&mut self, inst: Inst, size: u8) -> Result<InstId, Cause> {
        let row = inst.row();
        let processor = self.processor;
        let unit = Unit::of(row.format);
        let is_memory = matches!(unit, Unit::ScalarMemory | Unit::VectorMemory | Unit::Lds);
        let mut reads = RegSet::default();
        let mut writes = RegSet::default();
        let mut loaded = None;
        for index in 0..row.operands().len() {
            let Some(range) = inst.range(index) else { continue };
            self.bounds.check(range)?;
            // A load into half a register lists it as read, but does not look at it.
            if inst.is_read(index) && !(is_memory && index < row.result_count.into()) {
                reads.insert(range);
            }
            if inst.is_written(index) {
                writes.insert(range);
                loaded = is_memory.then_some(range);
            }
        }
        for range in row.implicit_reads(processor).ranges() {
            reads.insert(range);
        }
        for range in row.implicit_writes.ranges() {
            writes.insert(range);
        }
        if reads.contains(Reg::VCC) {
            self.bounds.check(Reg::VCC.tuple(2))?;
        }
        self.bounds.check_shift_amount(&inst)?;
        let hazards = HazardRoles::new(&inst, &writes, self.hazards, processor);
        let cost = InstCost::of(&inst, hazards.wait_states.into(), processor);
        let vector = if unit == Unit::Vector { VectorPlan::new(&inst, self.mode, processor) } else { VectorPlan::NONE };
        let always_indexed = row.indexes_registers;
        self.decoded.push(Decoded { inst, size, unit, cost, reads, writes, loaded, hazards, vector, always_indexed });
        Ok(InstId(self.decoded.len() as u32 - 1))
    }

    /// The same instruction on the registers that M0 selects.
    #[inline(never)]
    fn resolve_index(&mut self, id: InstId, wave: &Wave) -> Result<InstId, Cause> {
        use Opcode::*;
        let m0 = wave.registers.get(Reg::M0);
        let mut inst = self[id].inst;
        let size = self[id].size;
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
            inst.operands[index] = self.bounds.check_displaced(range, distance)?.into();
        }
        if let Some(&known) = self.by_registers.get(&inst) {
            return Ok(known);
        }
        let id = self.add(inst, size)?;
        self.by_registers.insert(inst, id);
        Ok(id)
    }
}
