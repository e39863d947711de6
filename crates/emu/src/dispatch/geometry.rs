//! How a grid divides into work-groups.

use wavelift_abi::{WaveSize, WorkGroup};
use wavelift_object::KernelInfo;

use crate::wave::LANES;
use crate::{Error, Launch};

pub(super) struct Geometry {
    pub dimensions: u32,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub offset: [u64; 3],
    wave_size: WaveSize,
}

fn show([x, y, z]: [u32; 3]) -> String {
    format!("{x},{y},{z}")
}

fn padded<T: Copy>(what: &str, given: &[T], padding: T) -> Result<[T; 3], Error> {
    if given.len() > 3 {
        return Err(Error::Launch(format!("the {what} has {} dimensions, and can have three at most", given.len())));
    }
    Ok([0, 1, 2].map(|axis| given.get(axis).copied().unwrap_or(padding)))
}

fn extent(what: &str, given: &[u32]) -> Result<Option<[u32; 3]>, Error> {
    if given.contains(&0) {
        return Err(Error::Launch(format!("the {what} must be at least 1 in every dimension")));
    }
    (!given.is_empty()).then(|| padded(what, given, 1)).transpose()
}

impl Geometry {
    pub(super) fn new(launch: &Launch, info: Option<&KernelInfo>, wave_size: WaveSize) -> Result<Self, Error> {
        let largest = info.map_or(WorkGroup::MAX_SIZE, |info| info.max_work_group_size.clamp(1, WorkGroup::MAX_SIZE));
        let required = info.and_then(|info| info.required_work_group_size).filter(|size| !size.contains(&0));
        let grid = extent("grid", &launch.grid)?;
        // Kernels may assume that all work-groups are whole, so the default divides the grid.
        let divides = |size: &u32| grid.is_none_or(|[width, ..]| width.is_multiple_of(*size));
        let widest = (1..=largest.min(LANES as u32)).rfind(divides).unwrap_or(1);
        let block = extent("block", &launch.block)?.or(required).unwrap_or([widest, 1, 1]);
        if let Some(required) = required.filter(|required| *required != block) {
            return Err(Error::Launch(format!(
                "the kernel requires a block of {}, not {}",
                show(required),
                show(block)
            )));
        }
        if block.iter().map(|&size| u128::from(size)).product::<u128>() > largest.into() {
            let message = format!("a block of {} is too large: the kernel allows {largest} work-items", show(block));
            return Err(Error::Launch(message));
        }
        let block_dimensions = block.iter().rposition(|&size| size > 1).unwrap_or(0) + 1;
        let dimensions = if grid.is_some() { launch.grid.len() } else { block_dimensions.max(launch.block.len()) };
        Ok(Self {
            dimensions: dimensions as u32,
            grid: grid.unwrap_or(block),
            block,
            offset: padded("global offset", &launch.global_offset, 0)?,
            wave_size,
        })
    }

    /// How many work-groups lie along each axis, partial ones included.
    pub(super) fn group_counts(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.grid[axis].div_ceil(self.block[axis]))
    }

    pub(super) fn groups(&self) -> impl Iterator<Item = [u32; 3]> {
        let [width, height, depth] = self.group_counts();
        (0..depth).flat_map(move |z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])))
    }

    pub(super) fn waves(&self, group: [u32; 3]) -> u32 {
        self.group_size(group).iter().product::<u32>().div_ceil(self.wave_size.lanes())
    }

    /// Checks that the launch has a wave that is to be traced.
    pub(super) fn check_wave(&self, group: [u32; 3], wave: u32) -> Result<(), Error> {
        let last = self.group_counts().map(|count| count - 1);
        let message = if group.iter().zip(last).any(|(index, last)| *index > last) {
            format!("there is no work-group {} to trace; the last is {}", show(group), show(last))
        } else if wave >= self.waves(group) {
            format!("there is no wave {wave} to trace; the last in its work-group is {}", self.waves(group) - 1)
        } else {
            return Ok(());
        };
        Err(Error::Launch(message))
    }

    /// The block, or less of it at the far edges of the grid.
    pub(super) fn group_size(&self, group: [u32; 3]) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.block[axis].min(self.grid[axis] - group[axis] * self.block[axis]))
    }
}
