//! From what finished code uses to what its object file declares.

use std::ops::Range;

use wavelift_isa_defs::{Feature, Generation, Reg, WaveSize};

use crate::occupancy::{ACCUM_GRANULE, INIT_BUG_SGPRS, accum_offset};
use crate::shader::RegisterCounts;
use crate::{
    Budget, CodeObjectVersion, ConfigKey, Convention, EntryKind, Error, Field, Input, InputLayout, Inputs, Interface,
    KernelCode, KernelDescriptor, Mode, Needs, Os, Resource, Stage, Target, Warning,
};

/// The lowest bit of the field in which the scratch size registers count a wave's blocks.
const SCRATCH_SHIFT: u32 = 12;
/// The unit of [`Field::prefetch_size`].
const PREFETCH_BLOCK: u32 = 128;
/// The bytes that each lane gets for a dynamic stack, where no runtime can be asked for one. llc assumes as many.
const ASSUMED_DYNAMIC_STACK: u32 = 16 << 10;

/// What the finished code of a function uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The set that the code's [`InputLayout`] was made from.
    pub inputs: Inputs,
    /// The highest numbered SGPR, plus one.
    pub sgprs: u16,
    /// The highest VGPR, plus one.
    pub vgprs: u16,
    /// The highest AGPR, plus one.
    pub agprs: u16,
    pub vcc: bool,
    pub flat_scratch: bool,
    /// With the padding that dynamic LDS needs after it.
    pub lds_bytes: u32,
    /// It uses an LDS variable whose size the launch decides. Pointer arguments need not be counted.
    pub dynamic_lds: bool,
    /// Per lane.
    pub scratch_bytes: u32,
    pub spilled_sgprs: u32,
    pub spilled_vgprs: u32,
    pub calls: Calls,
    /// The stack grows beyond `scratch_bytes`, by an amount that only the run shows.
    pub dynamic_stack: bool,
    /// The VGPRs below this count are written only in active lanes. Above lie those of whole-wave code.
    pub allocated_vgprs: u16,
    /// From this VGPR on, those that calls leave alone hold SGPRs in their lanes.
    pub first_lane_vgpr: u16,
    /// The size of the function's own code. Only a processor with a [`Field::prefetch_size`] needs it.
    pub code_bytes: u32,
}

impl Usage {
    pub fn needs(&self) -> Needs {
        Needs { inputs: self.inputs, flat_scratch: self.flat_scratch, lds_bytes: self.lds_bytes, agprs: self.agprs }
    }
}

/// The calls that a function makes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Calls {
    #[default]
    None,
    /// Only of functions that its code names.
    Direct,
    /// Also through addresses.
    Indirect,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resources {
    pub usage: Usage,
    /// What the code was allowed.
    pub budget: Budget,
    /// The count that metadata reports, with the special SGPRs.
    pub sgpr_count: u16,
    /// The count that metadata reports, with the debugger's VGPRs: a [`Target::vector_count`].
    pub vgpr_count: u16,
    /// The counts that are asked for, raised so that no more waves run than the attributes allow.
    pub padded_sgprs: u16,
    pub padded_vgprs: u16,
    /// `padded_sgprs` without the special ones.
    pub next_free_sgpr: u16,
    pub debugger_vgprs: Range<u16>,
    /// Waves per SIMD as llc states them, which can be more than [`Resources::resident_waves`].
    pub occupancy: u16,
    /// The waves that fit on a SIMD, given that LDS comes in whole blocks.
    pub resident_waves: u16,
    /// Its entry offset is left for the object writer.
    pub descriptor: KernelDescriptor,
    pub warning: Option<Warning>,
}

impl Resources {
    pub fn new(target: &Target, interface: &Interface, mut usage: Usage) -> Result<Resources, Error> {
        let target = &interface.target(target);
        if usage.dynamic_stack && !target.can_declare_dynamic_stack() {
            usage.scratch_bytes = usage.scratch_bytes.saturating_add(ASSUMED_DYNAMIC_STACK);
        }
        let name = &interface.name;
        let layout = interface.input_layout(target, usage.inputs);
        let RegisterCounts { sgprs: numbered_sgprs, vgprs: used_vgprs } = totals(target, interface, &layout, &usage);
        let special_sgprs = target.special_sgprs(usage.vcc, usage.flat_scratch);
        let sgpr_count = sgpr_count(target, name, numbered_sgprs, special_sgprs)?;
        let debugger_vgprs = match target.reserved_vgprs() {
            0 => 0..0,
            count => used_vgprs.max(layout.vgprs)..used_vgprs.max(layout.vgprs) + count,
        };
        let vgprs = used_vgprs.max(debugger_vgprs.end);
        Resource::Vgprs.check(name, vgprs, Reg::VGPRS)?;
        let vgpr_count = target.vector_count(vgprs, usage.agprs);
        Resource::Lds.check(name, usage.lds_bytes, target.processor.lds_bytes)?;
        let max_scratch_bytes = target.scratch_bytes(u32::MAX);
        Resource::Scratch.check(name, usage.scratch_bytes, max_scratch_bytes)?;

        let budget = interface.budget(target, usage.needs());
        let most_waves = *budget.waves.end();
        let padding = target.min_sgprs(most_waves).min(target.declarable_sgprs() + special_sgprs);
        let padded_sgprs = sgpr_count.max(padding).max(1);
        let padded_vgprs = vgpr_count.max(target.min_vgprs(most_waves)).max(1);
        let occupancy =
            target.occupancy(padded_sgprs, padded_vgprs).min(interface.nominal_waves(target, usage.lds_bytes));
        let missed = interface.requests.waves.filter(|(desired, _)| occupancy < *desired);
        let mut resources = Resources {
            usage,
            budget,
            sgpr_count,
            vgpr_count,
            padded_sgprs,
            padded_vgprs,
            next_free_sgpr: padded_sgprs - special_sgprs,
            debugger_vgprs,
            occupancy,
            resident_waves: occupancy.min(interface.resident_waves(target, usage.lds_bytes)),
            descriptor: KernelDescriptor::default(),
            warning: missed.map(|(desired, _)| Warning::Occupancy {
                function: name.clone(),
                desired,
                reached: occupancy,
            }),
        };
        resources.descriptor = resources.describe(target, interface, &layout);
        if target.has_unified_file() {
            resources.descriptor.set(Field::ACCUM_OFFSET, (accum_offset(vgprs) / ACCUM_GRANULE - 1).into());
        }
        Ok(resources)
    }

    fn describe(&self, target: &Target, interface: &Interface, layout: &InputLayout) -> KernelDescriptor {
        let mut descriptor = KernelDescriptor {
            lds_bytes: self.usage.lds_bytes,
            scratch_bytes: self.usage.scratch_bytes,
            kernarg_bytes: interface.kernarg().map_or(0, |kernarg| kernarg.size),
            ..KernelDescriptor::default()
        };
        let sgprs = if target.assembler_reserves_flat_scratch() {
            self.next_free_sgpr + target.special_sgprs(true, true)
        } else {
            self.padded_sgprs
        };
        let mode = interface.float_mode;
        descriptor.set(Field::VGPR_BLOCKS, (self.padded_vgprs.div_ceil(target.vgpr_block()) - 1).into());
        descriptor.set_sgprs(target, sgprs);
        descriptor.set(Field::DENORMALS_32, mode.denormals_32.bits());
        descriptor.set(Field::DENORMALS_16_64, mode.denormals_16_64.bits());
        if !target.processor.has(Feature::FixedNanModes) {
            descriptor.set(Field::DX10_CLAMP, mode.dx10_clamp.into());
            descriptor.set(Field::IEEE, mode.ieee.into());
        }
        descriptor.set_wave_modes(target);
        if let Some(field) = Field::prefetch_size(target.processor.generation) {
            descriptor.set(field, self.usage.code_bytes.div_ceil(PREFETCH_BLOCK).min(field.greatest()));
        }
        descriptor.set(Field::SCRATCH, (self.usage.scratch_bytes > 0 || self.usage.dynamic_stack).into());
        descriptor.set(Field::DYNAMIC_STACK, (self.usage.dynamic_stack && target.can_declare_dynamic_stack()).into());
        for field in layout.iter().filter_map(|(input, _)| Field::enabling(input)) {
            descriptor.set(field, 1);
        }
        let lds_blocks = self.usage.lds_bytes.div_ceil(target.lds_field_bytes());
        match interface.kind().stage() {
            Stage::Compute => {
                descriptor.set(Field::USER_SGPRS, layout.user_sgprs.into());
                descriptor.set(Field::PRELOAD_LENGTH, layout.preloaded_dwords.into());
                let ids = Input::WORK_ITEM_IDS.iter().rposition(|id| layout.register(*id).is_some());
                descriptor.set(Field::WORK_ITEM_IDS, ids.unwrap_or(0) as u32);
                // An HSA runtime fills in these two itself.
                if target.os() != Os::Hsa {
                    descriptor.set(Field::TRAP_HANDLER, target.trap_handler.into());
                    descriptor.set(Field::LDS_BLOCKS, lds_blocks);
                }
            }
            Stage::Pixel => descriptor.set(Field::PIXEL_LDS_BLOCKS, lds_blocks),
            _ => {}
        }
        descriptor
    }

    /// The header of a kernel on a target that [has them](Target::has_kernel_code_headers).
    pub fn kernel_code(&self, target: &Target, interface: &Interface) -> KernelCode {
        let align = interface.kernarg().map_or(1, |kernarg| kernarg.align);
        KernelCode {
            descriptor: self.descriptor,
            isa_version: target.processor.version.map(u16::from),
            xnack: target.xnack_may_be_on(),
            sgpr_count: self.sgpr_count,
            vgpr_count: self.vgpr_count,
            debugger_vgprs: self.debugger_vgprs.clone(),
            kernarg_align_log2: KernelCode::SEGMENT_ALIGN_LOG2.max(align.ilog2() as u8),
        }
    }

    /// The hardware registers that a driver outside HSA is to set, in the order of `.AMDGPU.config`.
    pub fn config(&self, target: &Target, interface: &Interface) -> Vec<(ConfigKey, u32)> {
        let stage = interface.kind().stage();
        let pal = target.os() == Os::Pal;
        let mut registers = self.descriptor;
        if stage != Stage::Compute && !pal {
            // Mesa chooses the modes of a graphics stage, and enables its scratch.
            for field in [Field::FLOAT_MODE, Field::DX10_CLAMP, Field::IEEE, Field::SCRATCH] {
                registers.set(field, 0);
            }
        }
        let (block_bytes, _) = target.scratch_field();
        let scratch_blocks = (self.usage.scratch_bytes * interface.wave_size.lanes()).div_ceil(block_bytes);
        let rsrc1 = (stage.rsrc1(), registers.rsrc1);
        let rsrc2 = (stage.rsrc2(), registers.rsrc2);
        let scratch = (stage.scratch_size(), scratch_blocks << SCRATCH_SHIFT);
        let mut config = match stage {
            _ if pal => vec![rsrc1, rsrc2],
            Stage::Compute => vec![rsrc1, rsrc2, scratch],
            Stage::Pixel => vec![rsrc1, scratch, rsrc2],
            _ => vec![rsrc1, scratch],
        };
        if let (Stage::Pixel, Convention::Shader(shader)) = (stage, &interface.convention) {
            config.push((ConfigKey::PIXEL_INPUT_ENA, shader.pixel_inputs.enabled));
            config.push((ConfigKey::PIXEL_INPUT_ADDR, shader.pixel_inputs.allocated));
        }
        if pal && interface.kind() != EntryKind::Kernel && interface.wave_size == WaveSize::Wave32 {
            const WAVE32: u32 = 1 << 15;
            config.push((ConfigKey::DISPATCH_INITIATOR, WAVE32));
        }
        if !pal {
            config.push((ConfigKey::SPILLED_SGPRS, self.usage.spilled_sgprs));
            config.push((ConfigKey::SPILLED_VGPRS, self.usage.spilled_vgprs));
        }
        config
    }
}

impl Target {
    fn can_declare_dynamic_stack(&self) -> bool {
        self.os() == Os::Hsa && self.version >= CodeObjectVersion::V5
    }

    /// The bytes per lane that a value of [`Stage::scratch_size`] stands for.
    pub fn scratch_bytes(&self, register: u32) -> u32 {
        let (block_bytes, width) = self.scratch_field();
        (register >> SCRATCH_SHIFT) % (1 << width) * block_bytes / self.wave_size.lanes()
    }

    /// The bytes of a wave's scratch that the size registers count as one, and the bits that they have for the count.
    fn scratch_field(&self) -> (u32, u32) {
        match self.processor.generation {
            Generation::Gfx11 => (256, 15),
            Generation::Gfx12 => (256, 18),
            _ => (1024, 13),
        }
    }
}

/// The numbered SGPRs and the VGPRs, raised to cover the inputs that were asked for and a shader's arguments.
fn totals(target: &Target, interface: &Interface, layout: &InputLayout, usage: &Usage) -> RegisterCounts {
    let reads_ids = Input::WORK_ITEM_IDS.iter().any(|id| usage.inputs.contains(*id));
    let preloaded_vgprs = if interface.kind() == EntryKind::Kernel && !reads_ids { 0 } else { layout.vgprs };
    // User SGPRs that are only padding do not count.
    let ends = layout.iter().filter_map(|(input, first)| Some(first.as_sgpr()? + u16::from(input.dwords())));
    let is_padded = interface.kind() == EntryKind::Kernel && target.processor.has(Feature::InputSgprPaddingBug);
    let preloaded_sgprs = if is_padded && !interface.is_callable() { ends.max().unwrap_or(0) } else { layout.sgprs };
    let least = match &interface.convention {
        Convention::Shader(shader) if target.mode == Mode::Classic => shader.classic_counts(),
        _ => RegisterCounts::default(),
    };
    RegisterCounts {
        sgprs: usage.sgprs.max(preloaded_sgprs).max(least.sgprs),
        vgprs: usage.vgprs.max(preloaded_vgprs).max(least.vgprs),
    }
}

fn sgpr_count(target: &Target, function: &str, numbered: u16, special: u16) -> Result<u16, Error> {
    let count = numbered.saturating_add(special);
    if target.processor.has(Feature::SgprInitBug) {
        Resource::Sgprs.check(function, count, INIT_BUG_SGPRS)?;
        return Ok(INIT_BUG_SGPRS);
    }
    // From gfx8 the special registers lie beyond the addressable ones.
    if target.max_sgprs(1) <= target.processor.addressable_sgprs {
        Resource::Sgprs.check(function, count, target.processor.addressable_sgprs)?;
    }
    Resource::AddressableSgprs.check(function, numbered, target.declarable_sgprs())?;
    Ok(count)
}
