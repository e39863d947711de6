//! How an entry function gets access to its private memory.

use wavelift_isa_defs::{Feature, Generation, WaveSize};

use crate::{EntryKind, Input, Inputs, Interface, Os, Stage, Target};

/// The last word of RDNA's scratch descriptor, and the bit in it that interleaves 64 lanes and not 32.
const RDNA_WORD_3: u32 = 0x31C1_6000;
const WIDE_INTERLEAVE: u32 = 1 << 21;

/// Where the scratch buffer descriptor comes from. If there is one, the prologue then adds
/// [`Input::ScratchWaveOffset`] to the address in words 0 and 1, with carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScratchSetup {
    /// There is none: `scratch_*` instructions work from the start.
    Architected,
    /// All four words arrive as [`Input::ScratchDescriptor`].
    Preloaded,
    /// Words 0 and 1 are loaded from the address in [`Input::ImplicitBufferPtr`].
    LoadedBase { words_2_3: [u32; 2] },
    /// Words 0 and 1 are [`Input::ImplicitBufferPtr`] itself.
    PointerAsBase { words_2_3: [u32; 2] },
    /// Words 0 and 1 are literals that the driver fills in: the low halves of [`ScratchSetup::SYMBOLS`].
    RelocatedBase { words_2_3: [u32; 2] },
    /// All four words are loaded from `offset` in a table. The low half of the table's address is
    /// [`Input::GlobalTable`], and the high half is `high_half` or else that of the program counter.
    /// Word 3 is for 64 lanes, so a smaller wave keeps only the bits of `word_3_mask`.
    Table { offset: u32, high_half: Option<u32>, word_3_mask: Option<u32> },
}

impl ScratchSetup {
    pub const SYMBOLS: [&str; 2] = ["SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"];

    /// What the prologue reads.
    pub fn inputs(self) -> Inputs {
        let offset = Inputs::default().with(Input::ScratchWaveOffset);
        match self {
            Self::Architected => Inputs::default(),
            Self::Preloaded => offset.with(Input::ScratchDescriptor),
            Self::LoadedBase { .. } | Self::PointerAsBase { .. } => offset.with(Input::ImplicitBufferPtr),
            Self::RelocatedBase { .. } => offset,
            Self::Table { .. } => offset.with(Input::GlobalTable),
        }
    }

    /// The choice for an entry function without the attribute `amdgpu-git-ptr-high`.
    pub fn of(target: &Target, kind: EntryKind) -> ScratchSetup {
        let words_2_3 = target.scratch_words_2_3();
        let compute_shader = kind == EntryKind::Shader(Stage::Compute);
        match (target.os(), kind) {
            _ if target.processor.has(Feature::ArchitectedScratch) => Self::Architected,
            (Os::Hsa, _) | (Os::Mesa, EntryKind::Kernel) => Self::Preloaded,
            (Os::Mesa, _) if compute_shader => Self::PointerAsBase { words_2_3 },
            (Os::Mesa, _) => Self::LoadedBase { words_2_3 },
            (Os::None, _) => Self::RelocatedBase { words_2_3 },
            (Os::Pal, _) => Self::Table {
                offset: if compute_shader { 16 } else { 0 },
                high_half: None,
                word_3_mask: (target.wave_size == WaveSize::Wave32).then_some(!WIDE_INTERLEAVE),
            },
        }
    }
}

/// How `flat_scratch` is made from the pair `(a, b)` in [`Input::FlatScratchInit`] and the wave offset `w`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlatScratchSetup {
    /// `flat_scratch_lo = b` and `flat_scratch_hi = (a + w) >> 8`.
    SizeAndOffset,
    /// `flat_scratch = (a, b) + w`, in 64 bits. With [`Feature::FlatScratchInHardwareRegisters`], `s_setreg_b32` sets it.
    Address,
}

impl FlatScratchSetup {
    /// What the prologue reads.
    pub fn inputs(self) -> Inputs {
        Inputs::default().with(Input::FlatScratchInit).with(Input::ScratchWaveOffset)
    }
}

impl Target {
    /// The last two words of a scratch descriptor: no bound, and dwords interleaved across a wave's lanes.
    pub fn scratch_words_2_3(&self) -> [u32; 2] {
        let word_3 = match self.processor.generation {
            Generation::Gfx6 | Generation::Gfx7 => 0xE8_F000,
            Generation::Gfx8 => 0xE8_0000,
            Generation::Gfx9 => 0xE0_0000,
            _ if self.wave_size == WaveSize::Wave32 => RDNA_WORD_3,
            _ => RDNA_WORD_3 | WIDE_INTERLEAVE,
        };
        [u32::MAX, word_3]
    }

    /// Whether flat pointers can be made to reach the stack, by a kernel's prologue or by the hardware.
    pub fn kernels_set_up_flat_stack(&self) -> bool {
        matches!(self.os(), Os::Hsa | Os::Mesa) || self.flat_scratch_setup().is_none()
    }

    /// `None` where the hardware sets `flat_scratch` itself.
    pub fn flat_scratch_setup(&self) -> Option<FlatScratchSetup> {
        match self.processor.generation {
            _ if self.processor.has(Feature::ArchitectedScratch) => None,
            Generation::Gfx9 | Generation::Gfx10 => Some(FlatScratchSetup::Address),
            _ => Some(FlatScratchSetup::SizeAndOffset),
        }
    }
}

impl Interface {
    pub fn scratch_setup(&self, target: &Target) -> ScratchSetup {
        match ScratchSetup::of(&self.target(target), self.kind()) {
            ScratchSetup::Table { offset, word_3_mask, .. } if !self.is_callable() => {
                ScratchSetup::Table { offset, high_half: self.requests.table_high_half, word_3_mask }
            }
            // Its caller passes the descriptor.
            setup if self.is_callable() && setup != ScratchSetup::Architected => ScratchSetup::Preloaded,
            setup => setup,
        }
    }
}
