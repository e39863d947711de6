//! Builds the kernel argument segment, and gives LDS to the arguments that ask for it.

use wavelift_abi::{ArgumentKind, Hidden, Os};
use wavelift_object::Argument as Parameter;

use super::{Dispatch, put};
use crate::fault::byte_count;
use crate::memory::{PRIVATE_APERTURE, SHARED_APERTURE};
use crate::noise::Noise;
use crate::{Argument, Error, Launch, MEMORY_LIMIT};

/// The alignment of dynamic LDS where the metadata gives none.
const LDS_ALIGNMENT: u32 = 16;

/// Where arguments lie if each is aligned to the largest power of two that divides its size.
fn natural_layout(arguments: &[Argument], start: u32) -> Vec<Parameter> {
    let mut end = 0u32;
    let mut parameters = Vec::new();
    for argument in arguments {
        let (size, kind) = match argument {
            Argument::Value(bytes) => (bytes.len().min(MEMORY_LIMIT) as u32, ArgumentKind::ByValue),
            Argument::Buffer(_) => (8, ArgumentKind::GlobalBuffer),
            Argument::Local(_) => (4, ArgumentKind::DynamicSharedPointer),
        };
        let offset = end.next_multiple_of(1 << size.max(1).trailing_zeros());
        end = (offset + size).min(MEMORY_LIMIT as u32);
        parameters.push(Parameter { name: None, offset: start + offset, size, kind, pointee_align: None });
    }
    parameters
}

fn describe(parameter: &Parameter) -> String {
    let what = match parameter.kind {
        ArgumentKind::ByValue => format!("a value of {}", byte_count(parameter.size as usize)),
        ArgumentKind::GlobalBuffer => "a buffer".to_owned(),
        ArgumentKind::DynamicSharedPointer => "local memory".to_owned(),
        other => format!("an OpenCL {}", other.name()),
    };
    parameter.name.as_ref().map_or_else(|| what.clone(), |name| format!("{what} (`{name}`)"))
}

impl Dispatch<'_> {
    /// `addresses` has the address of each argument that is a buffer.
    pub(super) fn kernarg_segment(
        &mut self,
        launch: &Launch,
        arguments: &[Argument],
        addresses: &[Option<u64>],
        queue: u64,
    ) -> Result<Vec<u8>, Error> {
        let start = self.target.explicit_argument_offset();
        let all =
            self.entry.info.as_ref().map_or_else(|| natural_layout(arguments, start), |info| info.arguments.clone());
        let explicit: Vec<_> =
            all.iter().filter(|parameter| !matches!(parameter.kind, ArgumentKind::Hidden(_))).collect();
        self.check_count(&explicit, arguments.len())?;
        let end =
            explicit.iter().map(|parameter| parameter.offset.saturating_add(parameter.size)).fold(start, u32::max);
        let declared = self.entry.info.as_ref().map_or(self.entry.descriptor.kernarg_bytes, |info| info.kernarg_size);
        if end.max(declared) as usize > MEMORY_LIMIT {
            return Err(Error::Unsupported(format!("the arguments take more than {} MiB", MEMORY_LIMIT >> 20)));
        }
        // Padding is noise, so that code which trusts it shows.
        let mut segment = Noise::new(1).bytes(end.max(declared) as usize);
        for (index, (parameter, argument)) in explicit.into_iter().zip(arguments).enumerate() {
            self.store_argument(&mut segment, parameter, argument, addresses[index]).map_err(|given| {
                let name = &self.entry.name;
                let wanted = describe(parameter);
                Error::Launch(format!("argument {index} of `{name}` must be {wanted}, not {given}"))
            })?;
        }
        for parameter in &all {
            if let ArgumentKind::Hidden(kind) = parameter.kind {
                put(&mut segment, parameter.offset, parameter.size, self.hidden(kind, queue));
            }
        }
        self.describe_grid(&mut segment, launch, start, end)?;
        Ok(segment)
    }

    fn check_count(&self, parameters: &[&Parameter], given: usize) -> Result<(), Error> {
        if parameters.len() == given {
            return Ok(());
        }
        let plural = if parameters.len() == 1 { "" } else { "s" };
        let mut message = format!("`{}` takes {} argument{plural}, not {given}", self.entry.name, parameters.len());
        for (index, parameter) in parameters.iter().enumerate() {
            message += &format!("\n  {index}: {}", describe(parameter));
        }
        Err(Error::Launch(message))
    }

    /// Stores one argument. If it does not suit the parameter, the error describes the argument.
    fn store_argument(
        &mut self,
        segment: &mut [u8],
        parameter: &Parameter,
        argument: &Argument,
        address: Option<u64>,
    ) -> Result<(), String> {
        let Parameter { offset, size, .. } = *parameter;
        match (parameter.kind, argument) {
            (ArgumentKind::ByValue, Argument::Value(bytes)) if bytes.len() == size as usize => {
                segment[offset as usize..][..bytes.len()].copy_from_slice(bytes);
            }
            (ArgumentKind::GlobalBuffer, Argument::Buffer(_) | Argument::Local(_)) => {
                put(segment, offset, size, address.unwrap_or(0));
            }
            (ArgumentKind::DynamicSharedPointer, Argument::Local(bytes)) => {
                let alignment = parameter.pointee_align.unwrap_or(LDS_ALIGNMENT);
                let start = self.lds_bytes.checked_next_multiple_of(alignment.max(1)).unwrap_or(u32::MAX);
                self.lds_bytes = start.saturating_add(*bytes);
                put(segment, offset, size, start);
            }
            (_, Argument::Value(bytes)) => return Err(format!("a value of {}", byte_count(bytes.len()))),
            (_, Argument::Buffer(_)) => return Err("a buffer".to_owned()),
            (_, Argument::Local(_)) => return Err("local memory".to_owned()),
        }
        Ok(())
    }

    fn hidden(&self, kind: Hidden, queue: u64) -> u64 {
        use Hidden::*;
        let grid = self.geometry.grid.map(u64::from);
        let block = self.geometry.block.map(u64::from);
        let axis = |first: Hidden| kind as usize - first as usize;
        match kind {
            BlockCountX | BlockCountY | BlockCountZ => grid[axis(BlockCountX)] / block[axis(BlockCountX)],
            GroupSizeX | GroupSizeY | GroupSizeZ => block[axis(GroupSizeX)],
            RemainderX | RemainderY | RemainderZ => grid[axis(RemainderX)] % block[axis(RemainderX)],
            GlobalOffsetX | GlobalOffsetY | GlobalOffsetZ => self.geometry.offset[axis(GlobalOffsetX)],
            GridDims => self.geometry.dimensions.into(),
            DynamicLdsSize => (self.lds_bytes - self.entry.descriptor.lds_bytes).into(),
            PrivateBase => PRIVATE_APERTURE.into(),
            SharedBase => SHARED_APERTURE.into(),
            QueuePtr => queue,
            // There is no host to print, allocate or enqueue.
            PrintfBuffer | HostcallBuffer | MultiGridSyncArg | HeapV1 | DefaultQueue | CompletionAction | None => 0,
        }
    }

    /// Fills what stands for hidden arguments outside HSA: the header before `start`, or Mesa's words after `end`.
    fn describe_grid(&self, segment: &mut [u8], launch: &Launch, start: u32, end: u32) -> Result<(), Error> {
        let geometry = &self.geometry;
        let mut put_words = |at: u32, words: &[u32]| {
            for (offset, word) in (at..).step_by(4).zip(words) {
                put(segment, offset, 4, *word);
            }
        };
        if start > 0 {
            put_words(0, [geometry.group_counts(), geometry.grid, geometry.block].as_flattened());
        }
        match self.target.os() {
            Os::Hsa => {}
            Os::Mesa => {
                let [x, y, z] = geometry.offset.map(|offset| offset as u32);
                put_words(end.next_multiple_of(4), &[geometry.dimensions, x, y, z]);
            }
            Os::Pal | Os::None if launch.global_offset.is_empty() => {}
            Os::Pal | Os::None => {
                return Err(Error::Launch("only HSA and Mesa kernels take a global offset".to_owned()));
            }
        }
        Ok(())
    }
}
