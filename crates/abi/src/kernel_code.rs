//! `amd_kernel_code_t`, the 256-byte header that older runtimes read in place of a [`KernelDescriptor`].

use std::ops::Range;

use wavelift_isa_defs::WaveSize;

use crate::descriptor::{put, take};
use crate::{Field, Input, KernelDescriptor};

/// It stands just before the code of a kernel on Mesa and in version 2 code objects.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelCode {
    pub descriptor: KernelDescriptor,
    pub isa_version: [u16; 3],
    pub xnack: bool,
    pub sgpr_count: u16,
    pub vgpr_count: u16,
    pub debugger_vgprs: Range<u16>,
    pub kernarg_align_log2: u8,
}

impl KernelCode {
    pub const SIZE: usize = 256;
    /// The least alignment that it can state for a segment.
    pub(crate) const SEGMENT_ALIGN_LOG2: u8 = 4;
    pub(crate) const WAVE32: u32 = Field::WAVE32.mask();
    /// The properties that a [`KernelDescriptor`] has in the same place: the user inputs, and the wave size.
    const SHARED_PROPERTIES: u32 = ((1 << Input::USER.len()) - 1) | Self::WAVE32;
    pub(crate) const DWORD_PRIVATE_ELEMENTS: u32 = 1 << 17;
    pub(crate) const POINTERS_64: u32 = 1 << 19;
    pub(crate) const DYNAMIC_STACK: u32 = 1 << 20;
    pub(crate) const XNACK: u32 = 1 << 22;

    pub fn encode(&self) -> [u8; Self::SIZE] {
        let descriptor = &self.descriptor;
        let properties = u32::from(descriptor.properties) & Self::SHARED_PROPERTIES
            | Self::DWORD_PRIVATE_ELEMENTS
            | Self::POINTERS_64
            | (descriptor.get(Field::DYNAMIC_STACK) * Self::DYNAMIC_STACK)
            | (u32::from(self.xnack) * Self::XNACK);
        let mut bytes = [0; Self::SIZE];
        // Format version 1.2, and the machine kind for GPUs.
        put(&mut bytes, 0, [1, 0, 0, 0, 2, 0, 0, 0, 1, 0]);
        for (index, number) in self.isa_version.into_iter().enumerate() {
            put(&mut bytes, 10 + 2 * index, number.to_le_bytes());
        }
        put(&mut bytes, KernelDescriptor::ENTRY_OFFSET, (Self::SIZE as i64).to_le_bytes());
        put(&mut bytes, KernelDescriptor::RSRC1, descriptor.rsrc1.to_le_bytes());
        put(&mut bytes, KernelDescriptor::RSRC2, descriptor.rsrc2.to_le_bytes());
        put(&mut bytes, KernelDescriptor::PROPERTIES, properties.to_le_bytes());
        put(&mut bytes, 60, descriptor.scratch_bytes.to_le_bytes());
        put(&mut bytes, 64, descriptor.lds_bytes.to_le_bytes());
        put(&mut bytes, 72, descriptor.kernarg_bytes.to_le_bytes());
        put(&mut bytes, 84, self.sgpr_count.to_le_bytes());
        put(&mut bytes, 86, self.vgpr_count.to_le_bytes());
        put(&mut bytes, 88, self.debugger_vgprs.start.to_le_bytes());
        put(&mut bytes, 90, (self.debugger_vgprs.len() as u16).to_le_bytes());
        // The alignments of the kernarg, LDS and scratch segments, and the wave size.
        put(
            &mut bytes,
            100,
            [self.kernarg_align_log2, Self::SEGMENT_ALIGN_LOG2, Self::SEGMENT_ALIGN_LOG2, self.wave_size_log2()],
        );
        // No calling convention.
        put(&mut bytes, 104, (-1i32).to_le_bytes());
        bytes
    }

    pub fn wave_size_log2(&self) -> u8 {
        let wave_size = if self.descriptor.get(Field::WAVE32) == 0 { WaveSize::Wave64 } else { WaveSize::Wave32 };
        wave_size.lanes().ilog2() as u8
    }

    pub fn decode(bytes: &[u8; Self::SIZE]) -> Self {
        let short = |at| u16::from_le_bytes(take(bytes, at));
        let word = |at| u32::from_le_bytes(take(bytes, at));
        let properties = word(KernelDescriptor::PROPERTIES);
        let mut descriptor = KernelDescriptor {
            lds_bytes: word(64),
            scratch_bytes: word(60),
            kernarg_bytes: word(72),
            entry_offset: i64::from_le_bytes(take(bytes, KernelDescriptor::ENTRY_OFFSET)),
            rsrc1: word(KernelDescriptor::RSRC1),
            rsrc2: word(KernelDescriptor::RSRC2),
            rsrc3: 0,
            properties: (properties & Self::SHARED_PROPERTIES) as u16,
            kernarg_preload: 0,
        };
        descriptor.set(Field::DYNAMIC_STACK, u32::from(properties & Self::DYNAMIC_STACK != 0));
        KernelCode {
            descriptor,
            isa_version: [10, 12, 14].map(short),
            xnack: properties & Self::XNACK != 0,
            sgpr_count: short(84),
            vgpr_count: short(86),
            debugger_vgprs: short(88)..short(88).saturating_add(short(90)),
            kernarg_align_log2: bytes[100],
        }
    }
}
