//! The kinds of entry function, and the hardware registers that configure each.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Kernel,
    Shader(Stage),
}

impl EntryKind {
    /// The hardware stage that runs it.
    pub fn stage(self) -> Stage {
        match self {
            EntryKind::Kernel => Stage::Compute,
            EntryKind::Shader(stage) => stage,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Compute,
    Export,
    Geometry,
    Hull,
    Local,
    Pixel,
    Vertex,
}

/// The byte address of a hardware register, as `.AMDGPU.config` gives it. PAL counts in dwords.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ConfigKey(pub u32);

impl ConfigKey {
    pub const PIXEL_INPUT_ENA: ConfigKey = ConfigKey(0x286CC);
    pub const PIXEL_INPUT_ADDR: ConfigKey = ConfigKey(0x286D0);
    /// PAL learns from it that a compute shader has waves of 32 lanes.
    pub const DISPATCH_INITIATOR: ConfigKey = ConfigKey(0xB800);
    /// These two keys name no register, but statistics for the driver. They end a function's list.
    pub(crate) const SPILLED_SGPRS: ConfigKey = ConfigKey(4);
    pub const SPILLED_VGPRS: ConfigKey = ConfigKey(8);

    pub fn pal(self) -> u32 {
        self.0 / 4
    }
}

impl Stage {
    /// In the order of their names.
    pub const ALL: [Stage; 7] =
        [Self::Compute, Self::Export, Self::Geometry, Self::Hull, Self::Local, Self::Pixel, Self::Vertex];

    /// The two letters that follow `amdgpu_` in its calling convention.
    pub fn name(self) -> &'static str {
        match self {
            Self::Compute => "cs",
            Self::Export => "es",
            Self::Geometry => "gs",
            Self::Hull => "hs",
            Self::Local => "ls",
            Self::Pixel => "ps",
            Self::Vertex => "vs",
        }
    }

    pub fn rsrc1(self) -> ConfigKey {
        ConfigKey(match self {
            Self::Compute => 0xB848,
            Self::Export => 0xB328,
            Self::Geometry => 0xB228,
            Self::Hull => 0xB428,
            Self::Local => 0xB528,
            Self::Pixel => 0xB028,
            Self::Vertex => 0xB128,
        })
    }

    pub fn rsrc2(self) -> ConfigKey {
        ConfigKey(self.rsrc1().0 + 4)
    }

    /// The register that holds a wave's scratch size.
    pub fn scratch_size(self) -> ConfigKey {
        ConfigKey(if self == Stage::Compute { 0xB860 } else { 0x286E8 })
    }
}
