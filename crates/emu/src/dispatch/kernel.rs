//! Prepares the launch of a kernel: its queue, its dispatch packet, and the inputs that all its waves share.

use wavelift_abi::{Aperture, Field, FlatScratchSetup, Input, Os, PRELOAD_HEADER_BYTES, PacketField, RegisterFile};
use wavelift_isa::Feature;

use super::{ArgumentRegister, Dispatch, Image, map_constant, put, scratch_descriptor};
use crate::memory::{FLAT_SCRATCH_OFFSET, GlobalMemory, PRIVATE_APERTURE, SCRATCH_BASE, SHARED_APERTURE};
use crate::{Argument, Error, Launch};

/// Enough for `amd_queue_t`.
const QUEUE_BYTES: usize = 256;

impl Dispatch<'_> {
    pub(super) fn prepare_kernel(
        &mut self,
        launch: &Launch,
        arguments: &[Argument],
        addresses: &[Option<u64>],
        image: &Image,
        global: &mut GlobalMemory,
    ) -> Result<(), Error> {
        let mut queue = vec![0; QUEUE_BYTES];
        put(&mut queue, Aperture::Lds.queue_offset(), 4, SHARED_APERTURE);
        put(&mut queue, Aperture::Private.queue_offset(), 4, PRIVATE_APERTURE);
        let queue = map_constant(global, "the queue", queue);
        let kernarg = self.kernarg_segment(launch, arguments, addresses, queue)?;
        self.layout = self.entry.descriptor.input_layout(self.target);
        self.preload(&kernarg)?;
        let kernarg = map_constant(global, "the kernel arguments", kernarg);
        let descriptor = image.base.wrapping_add(self.entry.descriptor_address.unwrap_or(0));
        let packet = map_constant(global, "the dispatch packet", self.packet(descriptor, kernarg));
        let lane_size = self.scratch_bytes.next_multiple_of(4);
        let flat_scratch = match self.target.flat_scratch_setup() {
            None | Some(FlatScratchSetup::Address) => SCRATCH_BASE,
            Some(FlatScratchSetup::SizeAndOffset) => u64::from(lane_size) << 32 | u64::from(FLAT_SCRATCH_OFFSET),
        };
        // With no enable bits, a padded count cannot tell whether these two come first. No code there reads them, so
        // their registers get what they would hold otherwise: the arguments' address and the dispatch id.
        let is_unmarked = matches!(self.target.os(), Os::Pal | Os::None);
        let is_unsure = is_unmarked && self.target.processor.has(Feature::InputSgprPaddingBug);
        let (packet, queue) = if is_unsure { (kernarg, 0) } else { (packet, queue) };
        self.common.extend([
            (Input::ScratchDescriptor, scratch_descriptor(self.target)),
            (Input::DispatchPtr, packet.into()),
            (Input::QueuePtr, queue.into()),
            (Input::KernargPtr, kernarg.into()),
            (Input::DispatchId, 0),
            (Input::FlatScratchInit, flat_scratch.into()),
            (Input::PrivateSegmentSize, lane_size.into()),
        ]);
        Ok(())
    }

    /// Puts the dwords of the argument segment that the descriptor asks for in SGPRs, and skips the code that loads them.
    fn preload(&mut self, segment: &[u8]) -> Result<(), Error> {
        let count = self.layout.preloaded_dwords;
        if count == 0 {
            return Ok(());
        }
        let descriptor = &self.entry.descriptor;
        let refuse = |cause: &str| Err(Error::Unsupported(format!("the descriptor preloads arguments {cause}")));
        if !self.target.processor.has(Feature::KernargPreload) {
            return refuse("on a processor that cannot");
        }
        if u32::from(self.layout.user_sgprs) > descriptor.get(Field::USER_SGPRS) {
            return refuse("beyond its count of user SGPRs");
        }
        let first = descriptor.get(Field::PRELOAD_OFFSET) as usize;
        let Some(dwords) = segment.as_chunks().0.get(first..first + usize::from(count)) else {
            return refuse("from beyond the end of their segment");
        };
        for (index, dword) in (0..).zip(dwords) {
            let reg = self.layout.argument(RegisterFile::Scalar, index);
            self.presets.push(ArgumentRegister { reg, values: vec![u32::from_le_bytes(*dword)] });
        }
        self.pc = self.pc.wrapping_add(PRELOAD_HEADER_BYTES.into());
        Ok(())
    }

    fn packet(&self, descriptor: u64, kernarg: u64) -> Vec<u8> {
        let mut packet = vec![0; PacketField::PACKET_BYTES];
        let mut set = |PacketField { offset, size }, value: u64| put(&mut packet, offset, size, value);
        set(PacketField::HEADER, PacketField::KERNEL_DISPATCH.into());
        set(PacketField::DIMENSIONS, self.geometry.dimensions.into());
        for axis in 0..3 {
            set(PacketField::WORK_GROUP_SIZES[axis], self.geometry.block[axis].into());
            set(PacketField::GRID_SIZES[axis], self.geometry.grid[axis].into());
        }
        set(PacketField::SCRATCH_BYTES, self.scratch_bytes.into());
        set(PacketField::LDS_BYTES, self.lds_bytes.into());
        set(PacketField::DESCRIPTOR_ADDRESS, descriptor);
        set(PacketField::KERNARG_ADDRESS, kernarg);
        packet
    }
}
