//! What a runtime and the hardware do to start a launch: fill memory, and set each wave's first registers.

mod geometry;
mod image;
mod kernarg;
mod shader;

use geometry::Geometry;
pub(crate) use image::Image;
use wavelift_abi::{
    Aperture, Field, FlatScratchSetup, Input, InputLayout, Os, PRELOAD_HEADER_BYTES, PacketField, RegisterFile, Stage,
    Target,
};
use wavelift_isa::{Feature, Reg, RegRange};
use wavelift_object::EntryPoint;

use crate::checks::Calls;
use crate::memory::{
    FLAT_SCRATCH_OFFSET, GlobalMemory, PRIVATE_APERTURE, Region, RegionId, SCRATCH_BASE, SHARED_APERTURE, SWIZZLE,
    Scratch,
};
use crate::noise::Noise;
use crate::scheduler::Scheduler;
use crate::timing::{Capacity, Simulation, Timeline};
use crate::wave::{Mode, Registers, Wave};
use crate::{Alias, Argument, Error, Launch, MEMORY_LIMIT, Outcome, Trace};

/// The most scratch for one lane. Hardware's size field ends at half of this, before any dynamic stack.
const MAX_SCRATCH_BYTES: u32 = 256 << 10;
/// Enough for `amd_queue_t`.
const QUEUE_BYTES: usize = 256;

/// The first two words of the scratch descriptor.
const SCRATCH_WORDS: u64 = SCRATCH_BASE | (SWIZZLE as u64) << 32;

fn scratch_descriptor(target: &Target) -> u128 {
    let [records, format] = target.scratch_words_2_3().map(u128::from);
    u128::from(SCRATCH_WORDS) | records << 64 | format << 96
}

/// Puts the low `size` bytes of `value` at `offset`, if they lie within `bytes`.
fn put(bytes: &mut [u8], offset: u32, size: u32, value: impl Into<u128>) {
    if let Some(place) = bytes.get_mut(offset as usize..offset as usize + size as usize) {
        for (byte, value) in place.iter_mut().zip(value.into().to_le_bytes()) {
            *byte = value;
        }
    }
}

fn map_constant(global: &mut GlobalMemory, name: &str, bytes: Vec<u8>) -> u64 {
    let id = global.map(Region { name: name.to_owned(), bytes, alignment: 256, writable: 0..0 });
    global.base(id)
}

/// Everything that decides how the waves of one launch begin.
struct Dispatch<'a> {
    target: &'a Target,
    entry: &'a EntryPoint,
    geometry: Geometry,
    pc: u64,
    mode: Mode,
    lds_bytes: u32,
    scratch_bytes: u32,
    layout: InputLayout,
    /// The inputs that are the same for all waves.
    common: Vec<(Input, u128)>,
    presets: Vec<ArgumentRegister>,
}

/// A register that holds a shader's argument, or a preloaded one of a kernel.
struct ArgumentRegister {
    reg: Reg,
    /// One value for all lanes, or one for each.
    values: Vec<u32>,
}

pub(crate) fn run(
    target: &Target,
    entry: &EntryPoint,
    image: &Image,
    mut global: GlobalMemory,
    launch: &Launch,
    arguments: &mut [Argument],
    trace: Option<Trace>,
) -> Result<Outcome, Error> {
    let target = &entry.descriptor.target(target);
    let buffers = map_buffers(arguments, &mut global)?;
    let outcome = Dispatch::new(target, entry, image, launch).and_then(|mut dispatch| {
        let addresses = addresses(&buffers, &launch.aliases, &mut global)?;
        if entry.stage != Stage::Compute
            || launch.shader.is_some()
            || target.os() == Os::Mesa && entry.kernel_code.is_none()
        {
            dispatch.prepare_shader(launch, &addresses, &mut global)?;
        } else {
            dispatch.prepare_kernel(launch, arguments, &addresses, image, &mut global)?;
        }
        dispatch.execute(launch, image, &mut global, trace)
    });
    for (argument, buffer) in arguments.iter_mut().zip(buffers) {
        if let Some(id) = buffer {
            *argument = Argument::Buffer(global.take(id));
        }
    }
    outcome
}

/// Moves the contents of the buffer arguments into global memory.
fn map_buffers(arguments: &mut [Argument], global: &mut GlobalMemory) -> Result<Vec<Option<RegionId>>, Error> {
    let size = |argument: &Argument| if let Argument::Buffer(bytes) = argument { bytes.len() } else { 0 };
    if arguments.iter().map(size).sum::<usize>() > MEMORY_LIMIT {
        return Err(Error::Launch(format!("the buffers take more than the emulator's {} MiB", MEMORY_LIMIT >> 20)));
    }
    let mut regions = vec![None; arguments.len()];
    for (index, argument) in arguments.iter_mut().enumerate() {
        let Argument::Buffer(bytes) = argument else { continue };
        let name = format!("argument {index}");
        let writable = 0..bytes.len();
        regions[index] = Some(global.map(Region { name, bytes: std::mem::take(bytes), alignment: 256, writable }));
    }
    Ok(regions)
}

/// Where each argument points, if it is a buffer.
fn addresses(
    buffers: &[Option<RegionId>],
    aliases: &[Alias],
    global: &mut GlobalMemory,
) -> Result<Vec<Option<u64>>, Error> {
    let mut addresses: Vec<_> = buffers.iter().map(|buffer| buffer.map(|id| global.base(id))).collect();
    for &Alias { argument, buffer, offset } in aliases {
        match (addresses.get_mut(argument), buffers.get(buffer)) {
            (Some(Some(address)), Some(&Some(id))) if offset <= global.contents(id).len() => {
                *address = global.base(id) + offset as u64;
            }
            _ => return Err(Error::Launch(format!("argument {argument} cannot point into argument {buffer}"))),
        }
    }
    Ok(addresses)
}

impl<'a> Dispatch<'a> {
    fn new(target: &'a Target, entry: &'a EntryPoint, image: &Image, launch: &Launch) -> Result<Self, Error> {
        let descriptor = &entry.descriptor;
        let stack = if descriptor.get(Field::DYNAMIC_STACK) != 0 { launch.dynamic_stack } else { 0 };
        let is_scratch_off = target.processor.has(Feature::ArchitectedScratch) && descriptor.get(Field::SCRATCH) == 0;
        let scratch_bytes = if is_scratch_off && entry.stage == Stage::Compute {
            0
        } else {
            descriptor.scratch_bytes.saturating_add(stack)
        };
        if scratch_bytes > MAX_SCRATCH_BYTES {
            let message = format!("each lane needs {scratch_bytes} bytes of scratch, and can have {MAX_SCRATCH_BYTES}");
            return Err(Error::Unsupported(message));
        }
        let geometry = Geometry::new(launch, entry.info.as_ref(), target.wave_size)?;
        for (input, count) in Input::WORK_GROUP_IDS.into_iter().zip(geometry.group_counts()) {
            if let Some(most) = target.packed_bits(input).map(|bits| 1 << bits.len()).filter(|&most| count > most) {
                let name = target.processor.name;
                return Err(Error::Launch(format!("{name} can have {most} work-groups along Y or Z, not {count}")));
            }
        }
        Ok(Self {
            target,
            entry,
            geometry,
            pc: image.base.wrapping_add(entry.address),
            mode: Mode::of(descriptor, target.processor),
            lds_bytes: descriptor.lds_bytes.saturating_add(launch.dynamic_lds),
            scratch_bytes,
            layout: InputLayout::default(),
            common: vec![(Input::GlobalTable, image.table.into())],
            presets: Vec::new(),
        })
    }

    fn prepare_kernel(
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

    fn execute(
        &self,
        launch: &Launch,
        image: &Image,
        global: &mut GlobalMemory,
        mut trace: Option<Trace>,
    ) -> Result<Outcome, Error> {
        if let Some(trace) = &trace {
            self.geometry.check_wave(trace.work_group, trace.wave)?;
        }
        let max_lds = self.target.processor.lds_bytes;
        if self.lds_bytes > max_lds {
            let needed = self.lds_bytes;
            let name = self.target.processor.name;
            return Err(Error::Launch(format!("a work-group needs {needed} bytes of LDS, but {name} has {max_lds}")));
        }
        let mut scheduler = Scheduler::new(self.target, self.entry, image, global, launch, self.mode);
        let mut noise = Noise::new(0);
        let registers = Registers::noise(0, 0, self.target.wave_size, &mut noise);
        let added_lds_bytes = self.lds_bytes - self.entry.descriptor.lds_bytes;
        let mut outcome =
            Outcome { waves: 0, instructions: 0, cycles: 0, elapsed_cycles: None, added_lds_bytes, registers };
        let mut simulation = launch.measure_elapsed.then(|| self.simulation());
        for group in self.geometry.groups() {
            let count = self.geometry.waves(group);
            let mut waves: Vec<_> = (0..count).map(|number| self.wave(group, number, count, &mut noise)).collect();
            for wave in &mut waves {
                wave.calls = launch.checks_calls.then(Calls::default);
            }
            if simulation.is_some() {
                for wave in &mut waves {
                    wave.timeline = Some(Timeline::new(self.target.processor.compute_unit().cache_line_bytes));
                }
            }
            let trace = trace.as_mut().filter(|trace| trace.work_group == group);
            scheduler.run(group, &mut waves, self.lds_bytes, &mut noise, trace).map_err(Error::Fault)?;
            if let Some(simulation) = &mut simulation {
                simulation.add_group(waves.iter_mut().filter_map(|wave| wave.timeline.take()).collect());
            }
            for wave in waves {
                outcome.waves += 1;
                outcome.instructions += wave.steps;
                outcome.cycles += wave.cycles;
                outcome.registers = wave.registers;
            }
        }
        outcome.elapsed_cycles = simulation.map(Simulation::finish);
        Ok(outcome)
    }

    /// An empty compute unit or work-group processor, with room for as much of this launch as its descriptor allows.
    fn simulation(&self) -> Simulation {
        let group_waves = self.geometry.waves([0, 0, 0]);
        let capacity = Capacity::new(self.target, &self.entry.descriptor, group_waves, self.lds_bytes);
        Simulation::new(self.target, capacity)
    }

    /// Wave `number` of the `count` in a work-group.
    fn wave(&self, group: [u32; 3], number: u32, count: u32, noise: &mut Noise) -> Wave {
        let descriptor = &self.entry.descriptor;
        let target = self.target;
        let lanes = target.wave_size.lanes() as usize;
        let scratch = Scratch::new(self.scratch_bytes, lanes, descriptor.get(Field::DYNAMIC_STACK) != 0, number, noise);
        let vgprs = descriptor.granted_vgprs(target);
        let mut registers = Registers::noise(vgprs, descriptor.granted_agprs(target), target.wave_size, noise);
        if target.flat_scratch_setup().is_none() {
            registers.set_pair(Reg::FLAT_SCRATCH, scratch.address());
        }
        let [x, y, z] = self.geometry.group_size(group);
        let items = (number * lanes as u32..x * y * z).take(lanes);
        registers.set_pair(Reg::EXEC, u64::MAX >> (u64::BITS as usize - items.len()));

        let per_wave = Input::WORK_GROUP_IDS.into_iter().zip(group).chain([
            (Input::WorkGroupInfo, target.work_group_info(number, count)),
            (Input::ScratchWaveOffset, scratch.wave_offset),
        ]);
        for (input, value) in self.common.iter().copied().chain(per_wave.map(|(input, value)| (input, value.into()))) {
            let range = self.layout.register(input).map(|first| first.tuple(input.dwords()));
            for (dword, reg) in range.into_iter().flat_map(RegRange::regs).enumerate() {
                registers.set(reg, (value >> (32 * dword)) as u32);
            }
        }
        self.set_architected_ids(&mut registers, group, number);
        for (axis, input) in Input::WORK_ITEM_IDS.into_iter().enumerate() {
            if let Some(reg) = self.layout.register(input) {
                let ids = items.clone().map(|item| [item % x, item / x % y, item / (x * y)][axis]);
                let shift = target.packed_bits(input).map_or(0, |bits| bits.start);
                for (lane, id) in registers.vector_mut(reg).iter_mut().zip(ids) {
                    *lane = if shift == 0 { id } else { *lane | id << shift };
                }
            }
        }
        for ArgumentRegister { reg, values } in &self.presets {
            registers.preset(*reg, values);
        }
        Wave::new(number, self.pc, registers, self.mode, scratch, target.processor)
    }

    /// Sets the ids that arrive outside the SGPR file, where several share a register.
    fn set_architected_ids(&self, registers: &mut Registers, group: [u32; 3], number: u32) {
        let target = self.target;
        let Some((register, bits)) = target.architected_wave_id() else { return };
        let field = ((1 << bits.len()) - 1) << bits.start;
        registers.set(register, registers.get(register) & !field | number << bits.start);

        // X always arrives. Y arrives if Y or Z is enabled, and Z is zero unless it is enabled.
        let [_, has_y, has_z] = Input::WORK_GROUP_IDS.map(|input| self.layout.register(input).is_some());
        for ((input, id), arrives) in Input::WORK_GROUP_IDS.into_iter().zip(group).zip([true, has_y || has_z, has_z]) {
            let Some(register) = target.architected_register(input).filter(|_| arrives) else { continue };
            let shift = target.packed_bits(input).map_or(0, |bits| bits.start);
            registers.set(register, if shift == 0 { id } else { registers.get(register) | id << shift });
        }
    }
}
