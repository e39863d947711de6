//! The values that a wave finds in its registers when it starts.

use std::ops::Range;

use wavelift_ir::Intrinsic;
use wavelift_isa_defs::{Feature, Generation, Reg};

use crate::Target;

const PACKED_ID_BITS: u32 = 10;

/// With [`Feature::ArchitectedWorkGroupIds`], where each of [`Input::WORK_GROUP_IDS`] is, in any function.
const ARCHITECTED_IDS: [(Reg, Option<Range<u32>>); 3] =
    [(Reg::TTMP9, None), (Reg::TTMP7, Some(0..16)), (Reg::TTMP7, Some(16..32))];

/// With the same feature, the register and the bits that have a wave's number within its work-group.
pub const WAVE_ID: (Reg, Range<u32>) = (Reg::TTMP8, 25..30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Input {
    /// The pointer that Mesa gives a shader.
    ImplicitBufferPtr,
    /// The low half of the address of PAL's global information table.
    GlobalTable,
    ScratchDescriptor,
    DispatchPtr,
    QueuePtr,
    KernargPtr,
    DispatchId,
    FlatScratchInit,
    PrivateSegmentSize,
    WorkGroupIdX,
    WorkGroupIdY,
    WorkGroupIdZ,
    WorkGroupInfo,
    /// The byte offset of this wave's part of scratch memory.
    ScratchWaveOffset,
    /// The address of a kernel's hidden arguments, as an ordinary function gets it.
    ImplicitArgPtr,
    ReturnAddress,
    StackPointer,
    WorkItemIdX,
    WorkItemIdY,
    WorkItemIdZ,
}

use Input::*;

impl Input {
    /// What a runtime puts in a kernel's first SGPRs, in order.
    pub const USER: [Input; 7] =
        [ScratchDescriptor, DispatchPtr, QueuePtr, KernargPtr, DispatchId, FlatScratchInit, PrivateSegmentSize];
    /// What the hardware puts in the SGPRs after those, in order.
    pub const SYSTEM: [Input; 5] = [WorkGroupIdX, WorkGroupIdY, WorkGroupIdZ, WorkGroupInfo, ScratchWaveOffset];
    pub const WORK_GROUP_IDS: [Input; 3] = [WorkGroupIdX, WorkGroupIdY, WorkGroupIdZ];
    pub const WORK_ITEM_IDS: [Input; 3] = [WorkItemIdX, WorkItemIdY, WorkItemIdZ];
    /// What only an ordinary function has.
    pub const OF_CALL: [Input; 3] = [ImplicitArgPtr, ReturnAddress, StackPointer];
    const COUNT: usize = WorkItemIdZ as usize + 1;

    pub fn all() -> impl Iterator<Item = Input> {
        let of_launch = [ImplicitBufferPtr, GlobalTable].into_iter().chain(Self::USER).chain(Self::SYSTEM);
        of_launch.chain(Self::OF_CALL).chain(Self::WORK_ITEM_IDS)
    }

    /// What an intrinsic gives, if it gives an input.
    pub fn read_by(intrinsic: Intrinsic) -> Option<Input> {
        Some(match intrinsic {
            Intrinsic::WorkitemIdX => WorkItemIdX,
            Intrinsic::WorkitemIdY => WorkItemIdY,
            Intrinsic::WorkitemIdZ => WorkItemIdZ,
            Intrinsic::WorkgroupIdX => WorkGroupIdX,
            Intrinsic::WorkgroupIdY => WorkGroupIdY,
            Intrinsic::WorkgroupIdZ => WorkGroupIdZ,
            Intrinsic::DispatchPtr => DispatchPtr,
            Intrinsic::DispatchId => DispatchId,
            Intrinsic::QueuePtr => QueuePtr,
            Intrinsic::KernargSegmentPtr => KernargPtr,
            Intrinsic::ImplicitArgPtr => ImplicitArgPtr,
            Intrinsic::ImplicitBufferPtr => ImplicitBufferPtr,
            _ => return None,
        })
    }

    /// How many consecutive registers it fills.
    pub const fn dwords(self) -> u8 {
        match self {
            ScratchDescriptor => 4,
            ImplicitBufferPtr | DispatchPtr | QueuePtr | KernargPtr | DispatchId | FlatScratchInit => 2,
            ImplicitArgPtr | ReturnAddress => 2,
            _ => 1,
        }
    }

    /// For a work-item id, its bits where all three share a register.
    pub fn packed_bits(self) -> Option<Range<u32>> {
        let dimension = Self::WORK_ITEM_IDS.iter().position(|&id| id == self)? as u32;
        Some(dimension * PACKED_ID_BITS..(dimension + 1) * PACKED_ID_BITS)
    }
}

impl Target {
    /// The bits of its register that hold an input, if it is an id that shares that with others. Those of ids that are
    /// not enabled are zero, but `ttmp7` means nothing unless one of its two is enabled.
    pub fn packed_bits(&self, input: Input) -> Option<Range<u32>> {
        let work_item_bits = input.packed_bits().filter(|_| self.processor.has(Feature::PackedWorkItemIds));
        work_item_bits.or_else(|| self.architected_place(input)?.1)
    }

    /// The register outside the SGPR file that holds an input, if there is one. Calls do not pass such an input.
    pub fn architected_register(&self, input: Input) -> Option<Reg> {
        self.architected_place(input).map(|(register, _)| register)
    }

    /// The register outside the SGPR file, and its bits, with the number of a wave within its work-group.
    pub fn architected_wave_id(&self) -> Option<(Reg, Range<u32>)> {
        self.processor.has(Feature::ArchitectedWorkGroupIds).then_some((Reg::TTMP8, 25..30))
    }

    /// The value of [`Input::WorkGroupInfo`] in wave `number` of the `count` in a work-group.
    pub fn work_group_info(&self, number: u32, count: u32) -> u32 {
        let is_first = u32::from(number == 0) << 31;
        match self.processor.generation {
            Generation::Gfx12 => count,
            Generation::Gfx10 | Generation::Gfx11 => is_first | number << 20 | count,
            _ => is_first | count,
        }
    }

    fn architected_place(&self, input: Input) -> Option<(Reg, Option<Range<u32>>)> {
        let dimension = Input::WORK_GROUP_IDS.iter().position(|&id| id == input)?;
        self.processor.has(Feature::ArchitectedWorkGroupIds).then(|| ARCHITECTED_IDS[dimension].clone())
    }
}

/// A set of [`Input`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Inputs(u32);

impl Inputs {
    #[must_use]
    pub const fn with(self, input: Input) -> Inputs {
        Inputs(self.0 | 1 << input as u32)
    }

    pub const fn insert(&mut self, input: Input) {
        *self = self.with(input);
    }

    pub const fn contains(self, input: Input) -> bool {
        self.0 >> input as u32 & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Input> {
        Input::all().filter(move |input| self.contains(*input))
    }
}

impl std::ops::BitOr for Inputs {
    type Output = Inputs;

    fn bitor(self, other: Inputs) -> Inputs {
        Inputs(self.0 | other.0)
    }
}

impl FromIterator<Input> for Inputs {
    fn from_iter<I: IntoIterator<Item = Input>>(inputs: I) -> Inputs {
        inputs.into_iter().fold(Inputs::default(), Inputs::with)
    }
}

/// Where each input arrives. It can hold more inputs than were asked for, since some come only with others.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InputLayout {
    registers: [Option<Reg>; Input::COUNT],
    /// How many SGPRs the runtime fills before the hardware's own begin.
    pub user_sgprs: u16,
    /// How many SGPRs, from `s0` up, are filled at the start. A shader's arguments count.
    pub sgprs: u16,
    /// How many VGPRs, from `v0` up, are filled at the start.
    pub vgprs: u16,
    /// How many dwords of a kernel's argument segment arrive in user SGPRs.
    pub preloaded_dwords: u16,
    /// Where those begin, or a shader's `inreg` arguments.
    pub(crate) first_argument_sgpr: u16,
    /// Those of an ordinary function's `inreg` arguments, which need not be adjacent.
    pub(crate) argument_sgprs: Vec<Reg>,
}

impl InputLayout {
    /// The first register of an input.
    pub fn register(&self, input: Input) -> Option<Reg> {
        self.registers[input as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Input, Reg)> {
        Input::all().filter_map(|input| Some((input, self.register(input)?)))
    }

    /// A kernel's layout, with at least `user_sgprs` SGPRs before the system's.
    pub(crate) fn of_kernel(target: &Target, inputs: Inputs, preloaded_dwords: u16, user_sgprs: u16) -> InputLayout {
        let mut layout = InputLayout::default();
        if inputs.contains(GlobalTable) {
            layout.push(GlobalTable);
            // The pointers that follow are pairs.
            layout.sgprs = 2;
        }
        for input in Input::USER {
            if inputs.contains(input) {
                layout.push(input);
            }
        }
        layout.first_argument_sgpr = layout.sgprs;
        layout.preloaded_dwords = preloaded_dwords;
        layout.sgprs = (layout.sgprs + preloaded_dwords).max(user_sgprs);
        layout.user_sgprs = layout.sgprs;
        for input in Input::SYSTEM.into_iter().filter(|&input| inputs.contains(input)) {
            layout.place_at(input, target.architected_register(input).unwrap_or(Reg::sgpr(layout.sgprs)));
        }
        let last_id = Input::WORK_ITEM_IDS.iter().rposition(|id| inputs.contains(*id)).unwrap_or(0);
        for (dimension, id) in (0..).zip(&Input::WORK_ITEM_IDS[..=last_id]) {
            let vgpr = if target.processor.has(Feature::PackedWorkItemIds) { 0 } else { dimension };
            layout.registers[*id as usize] = Some(Reg::vgpr(vgpr));
            layout.vgprs = vgpr + 1;
        }
        layout
    }

    pub(crate) fn push(&mut self, input: Input) {
        self.place(input, self.sgprs);
    }

    pub(crate) fn place(&mut self, input: Input, sgpr: u16) {
        self.place_at(input, Reg::sgpr(sgpr));
    }

    pub(crate) fn place_at(&mut self, input: Input, first: Reg) {
        self.registers[input as usize] = Some(first);
        let end = |number: Option<u16>| number.map_or(0, |number| number + u16::from(input.dwords()));
        self.sgprs = self.sgprs.max(end(first.as_sgpr()));
        self.vgprs = self.vgprs.max(end(first.as_vgpr()));
    }
}
