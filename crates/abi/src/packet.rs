//! The dispatch packet that starts an HSA kernel, and that [`Input::DispatchPtr`](crate::Input::DispatchPtr) points to.

/// A field of `hsa_kernel_dispatch_packet_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PacketField {
    pub offset: u32,
    pub size: u32,
}

impl PacketField {
    /// The size of the whole packet.
    pub const PACKET_BYTES: usize = 64;
    /// The type of packet, in the low byte of [`PacketField::HEADER`].
    pub const KERNEL_DISPATCH: u8 = 2;

    pub const HEADER: Self = Self::at(0, 2);
    pub const DIMENSIONS: Self = Self::at(2, 2);
    pub const WORK_GROUP_SIZES: [Self; 3] = [Self::at(4, 2), Self::at(6, 2), Self::at(8, 2)];
    pub const GRID_SIZES: [Self; 3] = [Self::at(12, 4), Self::at(16, 4), Self::at(20, 4)];
    /// Per lane.
    pub const SCRATCH_BYTES: Self = Self::at(24, 4);
    pub const LDS_BYTES: Self = Self::at(28, 4);
    pub const DESCRIPTOR_ADDRESS: Self = Self::at(32, 8);
    pub const KERNARG_ADDRESS: Self = Self::at(40, 8);

    const fn at(offset: u32, size: u32) -> Self {
        Self { offset, size }
    }
}
