//! The code being run. An instruction is decoded and analysed when a wave first reaches it. Instructions with the
//! same bytes share the result.

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;
use wavelift_abi::Target;
use wavelift_isa::{Authority, Field, Format, HazardSet, Inst, Opcode, Processor, Reg, RegRange, WaveSize};

use crate::checks::{Counts, HazardRoles, RegSet, RegisterBounds, RequestKind};
use crate::dispatch::Image;
use crate::execute::VectorPlan;
use crate::fault::Cause;
use crate::timing::InstCost;
use crate::wave::{Mode, Wave};

/// The part of the machine that executes an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Control,
    Wait(Counts),
    Scalar,
    /// Float arithmetic from scalar sources to a scalar result, in either ALU.
    ScalarFloat,
    Vector,
    Matrix,
    Wmma,
    ScalarMemory,
    VectorMemory,
    Lds,
}

impl Unit {
    fn of(inst: &Inst, processor: &Processor) -> Self {
        use Opcode::*;
        let row = inst.row();
        if let Some(counts) = Counts::of(inst, processor.generation) {
            return Self::Wait(counts);
        }
        let has_floats = row.operands().iter().any(|info| info.ty.is_float());
        let is_message = matches!(inst.opcode, s_sendmsg_rtn_b32 | s_sendmsg_rtn_b64);
        match row.format {
            _ if row.names_barrier || is_message || inst.opcode == s_sleep_var => Self::Control,
            Format::Sopp => Self::Control,
            Format::Smem => Self::ScalarMemory,
            Format::Ds => Self::Lds,
            Format::Mfma | Format::ScaledMfma => Self::Matrix,
            Format::Wmma => Self::Wmma,
            Format::Vop3 if row.has_scalar_result() && row.operands()[0].ty.is_float() && row.result_count == 1 => {
                Self::ScalarFloat
            }
            format if format.is_salu() && has_floats => Self::ScalarFloat,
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
    /// The cycles from the end of its issue until its results can be used.
    pub result_delay: u16,
    pub reads: RegSet,
    pub writes: RegSet,
    /// What it adds to the wave's counters.
    pub request: Option<RequestKind>,
    /// The registers that it fills later.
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
    wave_size: WaveSize,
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
    pub(crate) fn new(target: &Target, image: &'a Image, bounds: RegisterBounds<'a>, mode: Mode) -> Self {
        let processor = target.processor;
        Self {
            processor,
            wave_size: target.wave_size,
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
        let (inst, _) = Inst::decode_as(self.bytes_from(address).ok()?, self.processor, self.wave_size).ok()?;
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
                let (inst, size) =
                    Inst::decode_as(bytes, self.processor, self.wave_size).map_err(Cause::Undecodable)?;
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
        let unit = Unit::of(&inst, processor);
        for range in inst.ranges() {
            self.bounds.check(range)?;
        }
        // A load into half a register lists it as read, but does not look at it.
        let keeps_half = row.memory.is_some() && row.result_count > 0 && inst.is_read(0);
        let reads: RegSet = inst.reads(processor).skip(keeps_half.into()).collect();
        let writes: RegSet = inst.writes().collect();
        if [Reg::TTMP2, Reg::TTMP7, Reg::TTMP8, Reg::TTMP9].into_iter().any(|reg| writes.contains(reg)) {
            return Err(Cause::Undefined("only a trap handler can write its registers"));
        }
        let request = inst.event().and_then(|event| RequestKind::of(event, processor.generation));
        let loaded = request.and(inst.writes().next());
        if reads.contains(Reg::VCC) {
            self.bounds.check(Reg::VCC.tuple(2))?;
        }
        self.bounds.check_shift_amount(&inst)?;
        let hazards = HazardRoles::new(&inst, &writes, self.hazards, processor);
        let is_planned = matches!(unit, Unit::Vector | Unit::ScalarFloat);
        self.decoded.push(Decoded {
            inst,
            size,
            unit,
            cost: InstCost::of(&inst, unit, hazards.wait_states.into(), processor),
            result_delay: InstCost::result_delay(&inst, unit, processor),
            reads,
            writes,
            request,
            loaded,
            hazards,
            vector: if is_planned { VectorPlan::new(&inst, self.mode, processor) } else { VectorPlan::NONE },
            always_indexed: row.indexes_registers,
        });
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
