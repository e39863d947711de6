//! The architecture that starts a triple. After LLVM 22 it can name a processor, as `amdgpu9.42` names gfx942, or a
//! family of them, as `amdgpu9` does.

use wavelift_isa_defs::{PROCESSORS, Processor};

use crate::TargetError;

/// The processors of an `amdgpu` architecture with a version.
#[derive(Clone, Debug)]
pub(crate) struct SubArchitecture<'a> {
    /// Such as `amdgpu9.42`.
    name: &'a str,
    /// Never empty.
    members: Vec<&'static Processor>,
}

impl<'a> SubArchitecture<'a> {
    /// The sub-architecture of a well-formed triple, if it has one.
    pub fn of(triple: &'a str) -> Result<Option<Self>, TargetError> {
        let name = triple.split('-').next().unwrap_or_default();
        let Some(version) = name.strip_prefix("amdgpu").filter(|version| !version.is_empty()) else { return Ok(None) };
        let members: Vec<_> = PROCESSORS.iter().filter(|processor| covers(version, processor)).collect();
        if members.is_empty() {
            return Err(TargetError::UnknownArchitecture(name.to_owned()));
        }
        Ok(Some(Self { name, members }))
    }

    /// The processor to take where nothing else names one: the only member, or the family's generic one.
    pub fn default_member(&self) -> Result<&'static Processor, TargetError> {
        let generic = self.members.iter().find(|member| member.generic_version.is_some());
        match (&self.members[..], generic) {
            ([member], _) | (_, Some(member)) => Ok(member),
            _ => Err(TargetError::Family { architecture: self.name.to_owned(), members: self.member_names() }),
        }
    }

    pub fn check_member(&self, processor: &'static Processor) -> Result<(), TargetError> {
        if self.members.contains(&processor) {
            return Ok(());
        }
        Err(TargetError::OutsideTriple {
            architecture: self.name.to_owned(),
            members: self.member_names(),
            processor: processor.name,
        })
    }

    fn member_names(&self) -> String {
        self.members.iter().map(|member| member.name).collect::<Vec<_>>().join(", ")
    }
}

/// Whether `version` is the processor's own or its family's. The families are LLVM's.
fn covers(version: &str, processor: &Processor) -> bool {
    let [major, minor, stepping] = processor.version;
    let is_family = match processor.version {
        [8, 1, _] | [9, 0, 0x8 | 0xa] => false,
        [9, 4 | 5, _] => matches!(version, "9.4" | "9.5"),
        [10, ..] => version == format!("{major}.{minor}"),
        _ => version == major.to_string(),
    };
    is_family || processor.generic_version.is_none() && version == format!("{major}.{minor}{stepping:x}")
}
