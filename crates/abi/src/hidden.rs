//! The arguments that an HSA runtime puts after a kernel's explicit ones.

use crate::{Aperture, CodeObjectVersion};

macro_rules! hidden_kinds {
    ($($kind:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Hidden {
            $($kind,)*
        }

        impl Hidden {
            pub const ALL: &[Hidden] = &[$(Hidden::$kind,)*];

            /// Its `.value_kind` in metadata.
            pub fn name(self) -> &'static str {
                match self {
                    $(Hidden::$kind => concat!("hidden_", $name),)*
                }
            }
        }
    };
}

hidden_kinds! {
    BlockCountX "block_count_x",
    BlockCountY "block_count_y",
    BlockCountZ "block_count_z",
    GroupSizeX "group_size_x",
    GroupSizeY "group_size_y",
    GroupSizeZ "group_size_z",
    RemainderX "remainder_x",
    RemainderY "remainder_y",
    RemainderZ "remainder_z",
    GlobalOffsetX "global_offset_x",
    GlobalOffsetY "global_offset_y",
    GlobalOffsetZ "global_offset_z",
    GridDims "grid_dims",
    PrintfBuffer "printf_buffer",
    HostcallBuffer "hostcall_buffer",
    MultiGridSyncArg "multigrid_sync_arg",
    HeapV1 "heap_v1",
    DefaultQueue "default_queue",
    CompletionAction "completion_action",
    DynamicLdsSize "dynamic_lds_size",
    PrivateBase "private_base",
    SharedBase "shared_base",
    QueuePtr "queue_ptr",
    None "none",
}

use Hidden::*;

/// Each argument's offset within the implicit block, from version 5.
const BLOCK: &[(Hidden, u32)] = &[
    (BlockCountX, 0),
    (BlockCountY, 4),
    (BlockCountZ, 8),
    (GroupSizeX, 12),
    (GroupSizeY, 14),
    (GroupSizeZ, 16),
    (RemainderX, 18),
    (RemainderY, 20),
    (RemainderZ, 22),
    (GlobalOffsetX, 40),
    (GlobalOffsetY, 48),
    (GlobalOffsetZ, 56),
    (GridDims, 64),
    (PrintfBuffer, 72),
    (HostcallBuffer, 80),
    (MultiGridSyncArg, 88),
    (HeapV1, 96),
    (DefaultQueue, 104),
    (CompletionAction, 112),
    (DynamicLdsSize, 120),
    (PrivateBase, 192),
    (SharedBase, 196),
    (QueuePtr, 200),
];

/// The offsets up to version 4. There the printf buffer takes the place of the hostcall buffer.
const SHORT_BLOCK: &[(Hidden, u32)] = &[
    (GlobalOffsetX, 0),
    (GlobalOffsetY, 8),
    (GlobalOffsetZ, 16),
    (HostcallBuffer, 24),
    (DefaultQueue, 32),
    (CompletionAction, 40),
    (MultiGridSyncArg, 48),
];

impl Hidden {
    pub fn size(self) -> u32 {
        match self {
            GroupSizeX | GroupSizeY | GroupSizeZ | RemainderX | RemainderY | RemainderZ | GridDims => 2,
            BlockCountX | BlockCountY | BlockCountZ | DynamicLdsSize | PrivateBase | SharedBase => 4,
            _ => 8,
        }
    }

    /// The function attribute that says it is not needed.
    pub(crate) fn dropped_by(self) -> Option<&'static str> {
        Some(match self {
            HostcallBuffer => "amdgpu-no-hostcall-ptr",
            MultiGridSyncArg => "amdgpu-no-multigrid-sync-arg",
            HeapV1 => "amdgpu-no-heap-ptr",
            DefaultQueue => "amdgpu-no-default-queue",
            CompletionAction => "amdgpu-no-completion-action",
            QueuePtr => "amdgpu-no-queue-ptr",
            _ => return Option::None,
        })
    }

    /// Every argument that a version has, with its offset within the implicit block.
    pub(crate) fn block(version: CodeObjectVersion) -> &'static [(Hidden, u32)] {
        if version >= CodeObjectVersion::V5 { BLOCK } else { SHORT_BLOCK }
    }

    /// The size of the implicit block unless something asks for another.
    pub(crate) fn block_size(version: CodeObjectVersion) -> u32 {
        if version >= CodeObjectVersion::V5 { 256 } else { 56 }
    }

    pub(crate) fn base_of(aperture: Aperture) -> Hidden {
        match aperture {
            Aperture::Lds => SharedBase,
            Aperture::Private => PrivateBase,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HiddenArgument {
    pub kind: Hidden,
    /// From the start of the kernarg segment.
    pub offset: u32,
}
