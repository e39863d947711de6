//! What a runtime and the hardware do to start a launch: fill memory, and set each wave's first registers.

mod geometry;
mod image;
mod kernarg;
mod kernel;
mod shader;
mod wave;

use geometry::Geometry;
pub(crate) use image::Image;
use wavelift_abi::{Field, Input, InputLayout, Os, Stage, Target};
use wavelift_isa::{Feature, Reg};
use wavelift_object::EntryPoint;

use crate::checks::Calls;
use crate::memory::{GlobalMemory, Region, RegionId, SCRATCH_BASE, SWIZZLE};
use crate::noise::Noise;
use crate::scheduler::Scheduler;
use crate::timing::{Capacity, Simulation, Timeline};
use crate::wave::{Mode, Registers};
use crate::{Alias, Argument, Error, Launch, MEMORY_LIMIT, Outcome, Trace};

/// The most scratch for one lane. Hardware's size field ends at half of this, before any dynamic stack.
const MAX_SCRATCH_BYTES: u32 = 256 << 10;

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
}
