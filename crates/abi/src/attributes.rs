//! Reads the `amdgpu-*` function attributes. As in llc, a value that is not a number is an error, and a number that
//! cannot be met gives the default.

use std::ops::RangeInclusive;

use wavelift_ir::Function;

use crate::{Denormals, EntryKind, Error, FloatMode, Stage, Target};

/// The work-groups that an entry function may be started with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkGroup {
    /// Work-items in all three dimensions together.
    pub flat_size: RangeInclusive<u32>,
    pub required_size: Option<[u32; 3]>,
    pub size_hint: Option<[u32; 3]>,
    /// The grid is a whole number of groups, so no group is partial.
    pub uniform: bool,
}

impl WorkGroup {
    /// The most work-items that the hardware puts in a group.
    pub const MAX_SIZE: u32 = 1024;

    /// The highest work-item id in a dimension.
    pub fn max_id(&self, dimension: usize) -> u32 {
        let size = self.required_size.map_or(*self.flat_size.end(), |size| size[dimension]);
        size.clamp(1, Self::MAX_SIZE) - 1
    }

    pub(crate) fn of(function: &Function, kind: EntryKind, target: &Target) -> Result<WorkGroup, Error> {
        let default = if kind.stage() == Stage::Compute { Self::MAX_SIZE } else { target.wave_size.lanes() };
        const NAME: &str = "amdgpu-flat-work-group-size";
        let flat_size = match pair(function, NAME)? {
            Some((_, None)) => return Err(Error::IntegerPair { which: "second", name: NAME }),
            Some((low, Some(high))) if 1 <= low && low <= high && high <= Self::MAX_SIZE => low..=high,
            _ => 1..=default,
        };
        Ok(WorkGroup {
            flat_size,
            required_size: function.metadata.reqd_work_group_size,
            size_hint: function.metadata.work_group_size_hint,
            // From LLVM 23 the attribute has no value.
            uniform: matches!(function.attribute("uniform-work-group-size"), Some("" | "true")),
        })
    }
}

/// What the attributes ask for. Whether it can be granted is decided once the code's needs are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requests {
    pub waves: Option<(u16, Option<u16>)>,
    pub sgprs: Option<u16>,
    pub vgprs: Option<u16>,
    /// The least AGPRs of a unified file, and the most.
    pub agprs: Option<(u16, Option<u16>)>,
    pub table_high_half: Option<u32>,
}

impl Requests {
    pub fn of(function: &Function) -> Result<Requests, Error> {
        let narrow = |number: u32| u16::try_from(number).unwrap_or(u16::MAX);
        Ok(Requests {
            waves: pair(function, "amdgpu-waves-per-eu")?.map(|(low, high)| (narrow(low), high.map(narrow))),
            sgprs: integer(function, "amdgpu-num-sgpr")?.map(narrow),
            vgprs: integer(function, "amdgpu-num-vgpr")?.map(narrow),
            agprs: pair(function, "amdgpu-agpr-alloc")?.map(|(low, high)| (narrow(low), high.map(narrow))),
            table_high_half: integer(function, "amdgpu-git-ptr-high")?.filter(|half| *half != u32::MAX),
        })
    }
}

impl FloatMode {
    pub fn of(function: &Function, kind: EntryKind) -> FloatMode {
        let denormals = |name| function.attribute(name).map(Denormals::from_attribute);
        let flag = |name, default| function.attribute(name).map_or(default, |text| text == "true");
        let denormals_16_64 = denormals("denormal-fp-math").unwrap_or(Denormals::KEEP);
        FloatMode {
            denormals_32: denormals("denormal-fp-math-f32").unwrap_or(denormals_16_64),
            denormals_16_64,
            ieee: flag("amdgpu-ieee", kind == EntryKind::Kernel),
            dx10_clamp: flag("amdgpu-dx10-clamp", true),
        }
    }
}

pub(crate) fn integer(function: &Function, name: &'static str) -> Result<Option<u32>, Error> {
    function.attribute(name).map(|text| number(text).ok_or(Error::Integer(name))).transpose()
}

/// `first` or `first,second`.
fn pair(function: &Function, name: &'static str) -> Result<Option<(u32, Option<u32>)>, Error> {
    let Some(text) = function.attribute(name) else { return Ok(None) };
    let (first, second) = text.split_once(',').unwrap_or((text, ""));
    let parse = |text: &str, which| number(text.trim()).ok_or(Error::IntegerPair { which, name });
    let first = parse(first, "first")?;
    let second = if second.trim().is_empty() { None } else { Some(parse(second, "second")?) };
    Ok(Some((first, second)))
}

/// A number with one of C's prefixes for its base.
fn number(text: &str) -> Option<u32> {
    let (digits, base) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&text[2..], 16),
        [b'0', b'b' | b'B', ..] => (&text[2..], 2),
        [b'0', _, ..] => (&text[1..], 8),
        _ => (text, 10),
    };
    u32::from_str_radix(digits, base).ok().filter(|_| !digits.starts_with('+'))
}
