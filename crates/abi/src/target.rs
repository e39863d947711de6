//! What is being compiled for, and how its code reaches memory.

use std::fmt;

use wavelift_isa_defs::{Feature, Generation, Opcode, Processor, WaveSize};

use crate::{Os, Triple, WaveFeatures};

/// The state of a feature that code is built for and a device runs with: XNACK or SRAMECC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Unsupported,
    /// The code runs either way.
    Any,
    Off,
    On,
}

impl Setting {
    pub fn may_be_on(self) -> bool {
        matches!(self, Setting::Any | Setting::On)
    }
}

/// The layout of an HSA code object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CodeObjectVersion {
    V2 = 2,
    V3,
    V4,
    V5,
    V6,
}

impl CodeObjectVersion {
    pub fn from_number(number: u64) -> Option<Self> {
        [Self::V2, Self::V3, Self::V4, Self::V5, Self::V6].into_iter().find(|version| *version as u64 == number)
    }
}

/// Whose rules decide implicit arguments and register budgets where LLVM's have changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Llvm22,
    /// LLVM between 2013 and 2020.
    Classic,
}

/// The instructions that reach global memory through an address in VGPRs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalAccess {
    /// `buffer_*` with `addr64`. Words 0 and 1 of the descriptor are a base address, which may be zero.
    Addr64 {
        words_2_3: [u32; 2],
    },
    Flat,
    Global,
}

/// A memory that a flat pointer sees through a 4 GiB window.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aperture {
    Lds,
    Private,
}

impl Aperture {
    /// The null pointer of this memory's own 32-bit address space, in which 0 is a valid address.
    /// Null is 0 in the flat, global and constant spaces.
    pub const NULL: u32 = u32::MAX;

    /// Where `amd_queue_t` keeps the high half of the window's address.
    pub fn queue_offset(self) -> u32 {
        match self {
            Aperture::Lds => 0x40,
            Aperture::Private => 0x44,
        }
    }
}

/// The padding after the last function: up to a multiple of `align`, and then `bytes` more.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeEnd {
    pub align: u64,
    pub bytes: u64,
    /// The instruction that fills it, with any operand zero.
    pub filler: Opcode,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    pub processor: &'static Processor,
    pub triple: Triple,
    pub xnack: Setting,
    pub sramecc: Setting,
    /// It matters on HSA only.
    pub version: CodeObjectVersion,
    pub mode: Mode,
    /// A trap handler takes SGPRs from each wave.
    pub trap_handler: bool,
    pub flat_for_global: bool,
    /// The runtime lets memory instructions take unaligned addresses.
    pub unaligned_access_mode: bool,
    /// Four VGPRs are kept for a debugger.
    pub debugger_vgprs: bool,
    /// That of a function that asks for none, or in [`Interface::target`](crate::Interface::target) the function's.
    pub wave_size: WaveSize,
    /// Likewise, whether a work-group stays on one compute unit. Otherwise it spreads over a work-group processor.
    pub cu_mode: bool,
    /// What the options say of those two. It holds for every function.
    pub wave_options: WaveFeatures,
}

impl Target {
    /// A processor and a triple, with every other choice at its default.
    pub fn new(processor: &'static Processor, triple: Triple) -> Target {
        let setting = |feature| if processor.has(feature) { Setting::Any } else { Setting::Unsupported };
        let hsa = triple.os == Os::Hsa;
        Target {
            processor,
            triple,
            xnack: setting(Feature::Xnack),
            sramecc: setting(Feature::Sramecc),
            version: CodeObjectVersion::V6,
            mode: Mode::default(),
            trap_handler: hsa,
            flat_for_global: hsa,
            unaligned_access_mode: hsa,
            debugger_vgprs: false,
            wave_size: WaveSize::default_on(processor),
            cu_mode: !processor.has(Feature::WorkGroupProcessors),
            wave_options: WaveFeatures::default(),
        }
    }

    pub fn os(&self) -> Os {
        self.triple.os
    }

    /// Whether memory instructions may be replayed.
    pub fn xnack_may_be_on(&self) -> bool {
        self.xnack.may_be_on()
    }

    /// Whether kernels have 64-byte descriptors in `.rodata`.
    pub fn has_descriptors(&self) -> bool {
        self.os() == Os::Hsa && self.version >= CodeObjectVersion::V3
    }

    /// Whether kernels start with an `amd_kernel_code_t`.
    pub fn has_kernel_code_headers(&self) -> bool {
        self.os() == Os::Mesa || (self.os() == Os::Hsa && !self.has_descriptors())
    }

    /// HSA and PAL need the padding in the file. Other drivers place the code themselves, and pad it then.
    pub fn code_end(&self) -> Option<CodeEnd> {
        let is_needed = self.processor.has(Feature::PrefetchesCode) && matches!(self.os(), Os::Hsa | Os::Pal);
        // RDNA fetches up to three cache lines ahead.
        let lines = |align| CodeEnd { align, bytes: 3 * align, filler: Opcode::s_code_end };
        is_needed.then_some(match self.processor.generation {
            Generation::Gfx10 => lines(64),
            Generation::Gfx11 | Generation::Gfx12 => lines(128),
            _ => CodeEnd { align: 64, bytes: 1024, filler: Opcode::s_nop },
        })
    }

    pub fn global_access(&self) -> GlobalAccess {
        // A 32-bit data format marks the descriptor as valid.
        const VALID: u32 = 0xF000;
        // HSA addresses go through the IOMMU.
        const TRANSLATED: u32 = 1 << 24;
        let has = |feature| self.processor.has(feature);
        if has(Feature::GlobalAndScratch) {
            GlobalAccess::Global
        } else if has(Feature::Flat) && (self.flat_for_global || !has(Feature::BufferAddr64)) {
            GlobalAccess::Flat
        } else {
            GlobalAccess::Addr64 { words_2_3: [0, if self.os() == Os::Hsa { VALID | TRANSLATED } else { VALID }] }
        }
    }

    /// Whether a vector access to global memory may be aligned below its size and below 4 bytes.
    pub fn unaligned_global_access(&self) -> bool {
        self.unaligned_access_mode && self.processor.generation >= Generation::Gfx7
    }

    /// Whether an LDS access may have any alignment.
    pub fn unaligned_lds_access(&self) -> bool {
        self.unaligned_access_mode && self.processor.generation >= Generation::Gfx9
    }

    /// Whether a scratch access may be aligned below its size and below 4 bytes.
    pub fn unaligned_scratch_access(&self) -> bool {
        self.unaligned_access_mode && self.processor.generation >= Generation::Gfx9
    }

    /// The `e_flags` of an ELF header.
    pub fn elf_flags(&self) -> u32 {
        let features = if self.has_any_setting() {
            (self.xnack as u32) | (self.sramecc as u32) << 2
        } else {
            u32::from(self.xnack.may_be_on()) | u32::from(self.sramecc.may_be_on()) << 1
        };
        let generic_version = self.processor.generic_version.filter(|_| self.os() == Os::Hsa).unwrap_or(0);
        u32::from(self.processor.elf_mach) | features << 8 | u32::from(generic_version) << 24
    }

    /// The `EI_ABIVERSION` byte of an ELF header.
    pub fn elf_abi_version(&self) -> u8 {
        if self.os() == Os::Hsa { self.version as u8 - CodeObjectVersion::V2 as u8 } else { 0 }
    }

    /// The target that an ELF header names, unless its OS, version or processor is unknown.
    pub fn from_elf(os_abi: u8, abi_version: u8, flags: u32) -> Option<Target> {
        let mut target = Target::new(Processor::by_elf_mach(flags as u8)?, Triple::of(Os::from_elf_abi(os_abi)?));
        if target.os() == Os::Hsa {
            target.version = CodeObjectVersion::from_number(u64::from(abi_version) + CodeObjectVersion::V2 as u64)?;
        }
        let has_any_setting = target.has_any_setting();
        let features = flags >> 8;
        for (index, setting) in [&mut target.xnack, &mut target.sramecc].into_iter().enumerate() {
            if *setting == Setting::Unsupported {
                continue;
            }
            *setting = if has_any_setting {
                match features >> (2 * index) & 3 {
                    2 => Setting::Off,
                    3 => Setting::On,
                    _ => Setting::Any,
                }
            } else if features >> index & 1 == 1 {
                Setting::On
            } else {
                Setting::Off
            };
        }
        Some(target)
    }

    /// The ISA version in a version 2 code object, where an odd gfx9 stepping stands for XNACK.
    /// There is none for a processor, or a setting of it, that came after that format.
    pub fn version_2_isa(&self) -> Option<[u8; 3]> {
        match (self.processor.version, self.xnack) {
            ([8, ..], Setting::Off) => None,
            ([9, 0, stepping @ (0 | 2 | 4 | 6)], xnack) => Some([9, 0, stepping + u8::from(xnack.may_be_on())]),
            (version @ ([..=8, ..] | [9, 0, 12]), Setting::Off | Setting::Unsupported) => Some(version),
            (version @ [8, ..], _) => Some(version),
            _ => None,
        }
    }

    /// Whether the object format can tell "any" from "on".
    fn has_any_setting(&self) -> bool {
        self.os() == Os::Hsa && self.version >= CodeObjectVersion::V4
    }
}

/// The target id, such as `amdgcn-amd-amdhsa--gfx906:xnack-`, spelt as the code object version spells it.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-", self.triple)?;
        match (self.os(), self.version, self.version_2_isa()) {
            (Os::Hsa, CodeObjectVersion::V2, Some([major, minor, stepping])) => {
                write!(f, "gfx{major}{minor}{stepping:x}")
            }
            (Os::Hsa, CodeObjectVersion::V3, _) => {
                let on = |setting: Setting, text| if setting.may_be_on() { text } else { "" };
                write!(f, "{}{}{}", self.processor.name, on(self.xnack, "+xnack"), on(self.sramecc, "+sram-ecc"))
            }
            (os, ..) => {
                f.write_str(self.processor.name)?;
                for (name, setting) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
                    match (os, setting) {
                        (Os::Hsa, Setting::On) => write!(f, ":{name}+")?,
                        (Os::Hsa, Setting::Off) => write!(f, ":{name}-")?,
                        _ => {}
                    }
                }
                Ok(())
            }
        }
    }
}
