//! What a runtime reads to start a kernel: the 64-byte descriptor, and its fields.

use std::ops::Range;

use wavelift_isa_defs::{Feature, Generation, Reg, WaveSize};

use crate::occupancy::{ACCUM_GRANULE, FIXED_SGPRS};
use crate::{Denormals, FloatMode, Input, InputLayout, Inputs, Os, Target};

/// SGPRs are encoded in blocks of 8, even where they are allocated by 16.
const SGPR_BLOCK: u16 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Word {
    Rsrc1,
    Rsrc2,
    Rsrc3,
    Properties,
    KernargPreload,
}

/// Some bits of a [`KernelDescriptor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    word: Word,
    shift: u32,
    width: u32,
}

const fn field(word: Word, shift: u32, width: u32) -> Field {
    Field { word, shift, width }
}

impl Field {
    pub const VGPR_BLOCKS: Field = field(Word::Rsrc1, 0, 6);
    pub const SGPR_BLOCKS: Field = field(Word::Rsrc1, 6, 4);
    pub const PRIORITY: Field = field(Word::Rsrc1, 10, 2);
    /// The four fields that follow, as one.
    pub const FLOAT_MODE: Field = field(Word::Rsrc1, 12, 8);
    pub const ROUND_32: Field = field(Word::Rsrc1, 12, 2);
    pub const ROUND_16_64: Field = field(Word::Rsrc1, 14, 2);
    pub const DENORMALS_32: Field = field(Word::Rsrc1, 16, 2);
    pub const DENORMALS_16_64: Field = field(Word::Rsrc1, 18, 2);
    pub const PRIVILEGED: Field = field(Word::Rsrc1, 20, 1);
    pub const DX10_CLAMP: Field = field(Word::Rsrc1, 21, 1);
    pub const DEBUG_MODE: Field = field(Word::Rsrc1, 22, 1);
    pub const IEEE: Field = field(Word::Rsrc1, 23, 1);
    /// From gfx9 on.
    pub const FP16_OVERFLOW: Field = field(Word::Rsrc1, 26, 1);
    /// From gfx10 on: a work-group may spread over both compute units of a work-group processor.
    pub const WGP_MODE: Field = field(Word::Rsrc1, 29, 1);
    /// Loads and image samples report their completion in order.
    pub const MEMORY_ORDERED: Field = field(Word::Rsrc1, 30, 1);
    /// Every wave of a SIMD gets its turn. Otherwise the oldest goes first.
    pub const FORWARD_PROGRESS: Field = field(Word::Rsrc1, 31, 1);
    /// With [`Feature::FixedNanModes`], in the place of [`Field::DX10_CLAMP`]: work-groups take turns.
    pub const ROUND_ROBIN: Field = field(Word::Rsrc1, 21, 1);
    /// It also brings [`Input::ScratchWaveOffset`], unless scratch is architected.
    pub const SCRATCH: Field = field(Word::Rsrc2, 0, 1);
    pub const USER_SGPRS: Field = field(Word::Rsrc2, 1, 5);
    pub const TRAP_HANDLER: Field = field(Word::Rsrc2, 6, 1);
    /// The highest dimension whose work-item id arrives.
    pub const WORK_ITEM_IDS: Field = field(Word::Rsrc2, 11, 2);
    /// Whether an address watch and a memory violation trap.
    pub const MEMORY_EXCEPTIONS: Field = field(Word::Rsrc2, 13, 2);
    pub const LDS_BLOCKS: Field = field(Word::Rsrc2, 15, 9);
    /// A bit for each arithmetic exception that traps.
    pub const EXCEPTIONS: Field = field(Word::Rsrc2, 24, 7);
    /// [`Field::LDS_BLOCKS`] of a pixel shader.
    pub const PIXEL_LDS_BLOCKS: Field = field(Word::Rsrc2, 8, 8);
    /// In a unified file, the VGPRs before the first AGPR: in fours, less one.
    pub const ACCUM_OFFSET: Field = field(Word::Rsrc3, 0, 6);
    /// In a unified file, whether a work-group's waves may run on several compute units.
    pub const SPLIT_WORK_GROUPS: Field = field(Word::Rsrc3, 16, 1);
    /// On gfx10 and gfx11, the VGPRs that the two halves of a wave of 64 lanes share, in eights.
    pub const SHARED_VGPR_BLOCKS: Field = field(Word::Rsrc3, 0, 4);
    pub const WAVE32: Field = field(Word::Properties, 10, 1);
    pub const DYNAMIC_STACK: Field = field(Word::Properties, 11, 1);
    /// How many dwords of the argument segment arrive after the other user SGPRs, and the first of them.
    pub const PRELOAD_LENGTH: Field = field(Word::KernargPreload, 0, 7);
    pub const PRELOAD_OFFSET: Field = field(Word::KernargPreload, 7, 9);

    /// How much of the code is fetched before a wave starts, in units of 128 bytes, if the generation can do that.
    pub const fn prefetch_size(generation: Generation) -> Option<Field> {
        match generation {
            Generation::Gfx11 => Some(field(Word::Rsrc3, 4, 6)),
            Generation::Gfx12 => Some(field(Word::Rsrc3, 4, 8)),
            _ => None,
        }
    }

    /// The bit that enables an SGPR input of a kernel.
    pub const fn enabling(input: Input) -> Option<Field> {
        let index = input as u32;
        let first_user = Input::USER[0] as u32;
        let first_system = Input::SYSTEM[0] as u32;
        match input {
            Input::ScratchWaveOffset => Some(Field::SCRATCH),
            _ if index < first_user || index >= Input::WorkItemIdX as u32 => None,
            _ if index < first_system => Some(field(Word::Properties, index - first_user, 1)),
            _ => Some(field(Word::Rsrc2, 7 + index - first_system, 1)),
        }
    }

    /// One of its bits, as a field.
    pub(crate) const fn bit(self, index: u32) -> Field {
        field(self.word, self.shift + index, 1)
    }

    /// Its bits within its word.
    pub(crate) const fn mask(self) -> u32 {
        self.greatest() << self.shift
    }

    pub(crate) const fn greatest(self) -> u32 {
        (1 << self.width) - 1
    }

    /// Its bits, counted from the start of an encoded descriptor.
    pub(crate) fn encoded_bits(self) -> Range<u32> {
        let byte = match self.word {
            Word::Rsrc1 => KernelDescriptor::RSRC1,
            Word::Rsrc2 => KernelDescriptor::RSRC2,
            Word::Rsrc3 => KernelDescriptor::RSRC3,
            Word::Properties => KernelDescriptor::PROPERTIES,
            Word::KernargPreload => KernelDescriptor::KERNARG_PRELOAD,
        };
        let first = 8 * byte as u32 + self.shift;
        first..first + self.width
    }
}

/// The resources and the starting state of a wave. Of these, an object file holds only `rsrc1` and `rsrc2` for a shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct KernelDescriptor {
    pub lds_bytes: u32,
    /// Per lane.
    pub scratch_bytes: u32,
    pub kernarg_bytes: u32,
    /// From the descriptor to the first instruction.
    pub entry_offset: i64,
    pub rsrc1: u32,
    pub rsrc2: u32,
    pub rsrc3: u32,
    pub properties: u16,
    pub kernarg_preload: u16,
}

impl KernelDescriptor {
    pub const SIZE: usize = 64;
    /// Where `entry_offset` is encoded.
    pub const ENTRY_OFFSET: usize = 16;
    const RSRC3: usize = 44;
    pub(crate) const RSRC1: usize = 48;
    pub(crate) const RSRC2: usize = 52;
    pub(crate) const PROPERTIES: usize = 56;
    const KERNARG_PRELOAD: usize = 58;

    pub fn get(&self, field: Field) -> u32 {
        let word = match field.word {
            Word::Rsrc1 => self.rsrc1,
            Word::Rsrc2 => self.rsrc2,
            Word::Rsrc3 => self.rsrc3,
            Word::Properties => self.properties.into(),
            Word::KernargPreload => self.kernarg_preload.into(),
        };
        (word & field.mask()) >> field.shift
    }

    pub fn set(&mut self, field: Field, value: u32) {
        debug_assert!(value >> field.width == 0, "{value} does not fit {field:?}");
        let updated = |word: u32| word & !field.mask() | value << field.shift & field.mask();
        match field.word {
            Word::Rsrc1 => self.rsrc1 = updated(self.rsrc1),
            Word::Rsrc2 => self.rsrc2 = updated(self.rsrc2),
            Word::Rsrc3 => self.rsrc3 = updated(self.rsrc3),
            Word::Properties => self.properties = updated(self.properties.into()) as u16,
            Word::KernargPreload => self.kernarg_preload = updated(self.kernarg_preload.into()) as u16,
        }
    }

    pub fn encode(&self) -> [u8; Self::SIZE] {
        let mut bytes = [0; Self::SIZE];
        put(&mut bytes, 0, self.lds_bytes.to_le_bytes());
        put(&mut bytes, 4, self.scratch_bytes.to_le_bytes());
        put(&mut bytes, 8, self.kernarg_bytes.to_le_bytes());
        put(&mut bytes, Self::ENTRY_OFFSET, self.entry_offset.to_le_bytes());
        put(&mut bytes, Self::RSRC3, self.rsrc3.to_le_bytes());
        put(&mut bytes, Self::RSRC1, self.rsrc1.to_le_bytes());
        put(&mut bytes, Self::RSRC2, self.rsrc2.to_le_bytes());
        put(&mut bytes, Self::PROPERTIES, self.properties.to_le_bytes());
        put(&mut bytes, Self::KERNARG_PRELOAD, self.kernarg_preload.to_le_bytes());
        bytes
    }

    pub fn decode(bytes: &[u8; Self::SIZE]) -> Self {
        KernelDescriptor {
            lds_bytes: u32::from_le_bytes(take(bytes, 0)),
            scratch_bytes: u32::from_le_bytes(take(bytes, 4)),
            kernarg_bytes: u32::from_le_bytes(take(bytes, 8)),
            entry_offset: i64::from_le_bytes(take(bytes, Self::ENTRY_OFFSET)),
            rsrc3: u32::from_le_bytes(take(bytes, Self::RSRC3)),
            rsrc1: u32::from_le_bytes(take(bytes, Self::RSRC1)),
            rsrc2: u32::from_le_bytes(take(bytes, Self::RSRC2)),
            properties: u16::from_le_bytes(take(bytes, Self::PROPERTIES)),
            kernarg_preload: u16::from_le_bytes(take(bytes, Self::KERNARG_PRELOAD)),
        }
    }

    /// How many VGPRs a wave gets.
    pub fn granted_vgprs(&self, target: &Target) -> u16 {
        let divides_file = target.has_unified_file() && target.has_descriptors();
        self.vector_count(target).min(if divides_file { self.accum_offset() } else { Reg::VGPRS })
    }

    /// How many AGPRs a wave gets.
    pub fn granted_agprs(&self, target: &Target) -> u16 {
        let vgprs = if target.has_unified_file() { self.granted_vgprs(target) } else { 0 };
        if target.processor.has(Feature::Agprs) { (self.vector_count(target) - vgprs).min(Reg::AGPRS) } else { 0 }
    }

    /// The [`Target::vector_count`] that a wave gets.
    pub fn vector_count(&self, target: &Target) -> u16 {
        (self.get(Field::VGPR_BLOCKS) as u16 + 1) * self.target(target).vgpr_block()
    }

    /// Where the AGPRs start in a unified file.
    pub fn accum_offset(&self) -> u16 {
        (self.get(Field::ACCUM_OFFSET) as u16 + 1) * ACCUM_GRANULE
    }

    /// How many SGPRs are asked for, those that [`Target::special_sgprs`] counts included.
    pub fn granted_sgprs(&self, target: &Target) -> u16 {
        if target.has_fixed_sgprs() { FIXED_SGPRS } else { (self.get(Field::SGPR_BLOCKS) as u16 + 1) * SGPR_BLOCK }
    }

    /// Asks for at least so many SGPRs, where a wave can ask.
    pub(crate) fn set_sgprs(&mut self, target: &Target, count: u16) {
        let blocks = if target.has_fixed_sgprs() { 0 } else { count.div_ceil(SGPR_BLOCK) - 1 };
        self.set(Field::SGPR_BLOCKS, blocks.into());
    }

    /// The lowest count that rounds up to [`Self::granted_sgprs`].
    pub fn least_sgprs(&self) -> u16 {
        self.get(Field::SGPR_BLOCKS) as u16 * SGPR_BLOCK + 1
    }

    /// With [`Feature::FixedNanModes`], only its denormal modes mean anything.
    pub fn float_mode(&self) -> FloatMode {
        FloatMode {
            denormals_32: Denormals::from_bits(self.get(Field::DENORMALS_32)),
            denormals_16_64: Denormals::from_bits(self.get(Field::DENORMALS_16_64)),
            ieee: self.get(Field::IEEE) != 0,
            dx10_clamp: self.get(Field::DX10_CLAMP) != 0,
        }
    }

    /// Sets what a kernel has unless it says otherwise: the target's wave size and mode, and ordered, fair waves.
    pub(crate) fn set_wave_modes(&mut self, target: &Target) {
        self.set(Field::WAVE32, (target.wave_size == WaveSize::Wave32).into());
        if target.processor.has(Feature::WorkGroupProcessors) {
            self.set(Field::WGP_MODE, (!target.cu_mode).into());
            self.set(Field::MEMORY_ORDERED, 1);
            self.set(Field::FORWARD_PROGRESS, 1);
        }
    }

    /// Where the inputs of a kernel with this descriptor arrive.
    pub fn input_layout(&self, target: &Target) -> InputLayout {
        let enabled = |input: &Input| Field::enabling(*input).is_some_and(|field| self.get(field) != 0);
        let ids = Input::WORK_ITEM_IDS.into_iter().take(self.get(Field::WORK_ITEM_IDS) as usize + 1);
        let architected = target.processor.has(Feature::ArchitectedScratch);
        let arrives = |input: &Input| !(architected && *input == Input::ScratchWaveOffset);
        let mut inputs: Inputs = Input::all().filter(enabled).filter(arrives).chain(ids).collect();
        let user_sgprs = self.get(Field::USER_SGPRS) as u16;
        if matches!(target.os(), Os::Pal | Os::None) {
            let table = target.os() == Os::Pal && inputs.contains(Input::ScratchWaveOffset);
            inputs = inputs | unmarked_user_inputs(user_sgprs, table);
        }
        // Arguments are preloaded into user SGPRs. A damaged descriptor may ask for more than there are registers.
        let preloaded_dwords = user_sgprs.min(self.get(Field::PRELOAD_LENGTH) as u16);
        InputLayout::of_kernel(target, inputs, preloaded_dwords, user_sgprs)
    }
}

/// Outside HSA and Mesa there are no enable bits, so the inputs in the user SGPRs are inferred from their number.
fn unmarked_user_inputs(user_sgprs: u16, table: bool) -> Inputs {
    use Input::*;
    let inputs: &[Input] = match (table, user_sgprs) {
        // llc's choice for a kernel without attributes.
        (true, 8..) => &[GlobalTable, QueuePtr, KernargPtr, DispatchId],
        (false, 8..) => &[DispatchPtr, QueuePtr, KernargPtr, DispatchId],
        (true, _) => &[GlobalTable, KernargPtr, DispatchId],
        (false, _) => &[KernargPtr, DispatchId],
    };
    inputs.iter().copied().take(usize::from(user_sgprs / 2)).collect()
}

impl Target {
    /// The unit in which LDS is given to a work-group.
    pub fn lds_block_bytes(&self) -> u32 {
        self.processor.lds_block_bytes
    }

    /// The unit of [`Field::LDS_BLOCKS`], which RDNA kept when its blocks grew.
    pub fn lds_field_bytes(&self) -> u32 {
        if self.processor.generation >= Generation::Gfx10 { 512 } else { self.lds_block_bytes() }
    }
}

pub(crate) fn put<const N: usize>(bytes: &mut [u8], at: usize, value: [u8; N]) {
    bytes[at..at + N].copy_from_slice(&value);
}

pub(crate) fn take<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    std::array::from_fn(|index| bytes[at + index])
}
