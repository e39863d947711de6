//! Why a target or an entry function is refused. Where LLVM has the same complaint, the words are LLVM's.

use std::fmt;

use wavelift_isa_defs::PROCESSORS;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error("'{0}' is not a triple for amdgcn, such as amdgcn-amd-amdhsa")]
    Triple(String),
    #[error("'{0}' in the triple names no supported processor; these are: {names}", names = processor_names())]
    UnknownArchitecture(String),
    #[error("'{architecture}' in the triple is a family: choose one of {members} with --mcpu")]
    Family { architecture: String, members: String },
    #[error("the processor is {processor}, but '{architecture}' in the triple means {members}; --mtriple replaces it")]
    OutsideTriple { architecture: String, members: String, processor: &'static str },
    #[error("no processor is named: give --mcpu (Options::processor in the library), or a target-cpu attribute")]
    NoProcessor,
    #[error("'{0}' is not a supported processor; these are: {names}", names = processor_names())]
    UnknownProcessor(String),
    #[error("functions name different processors, {0} and {1}: choose one with --mcpu")]
    MixedProcessors(String, String),
    #[error("'{part}' cannot be part of a target id for {processor}")]
    TargetId { processor: &'static str, part: String },
    #[error("the target id sets '{0}' twice")]
    RepeatedInTargetId(&'static str),
    #[error("the feature '{0}' is not supported")]
    Feature(String),
    #[error("functions disagree on the feature '{0}', which holds for a whole code object")]
    MixedFeature(&'static str),
    #[error("a function disagrees with the module flag 'amdgpu.{0}'")]
    AgainstModuleFlag(&'static str),
    #[error("code object version {0} is not supported; versions 2 to 6 are")]
    Version(u32),
    #[error("code object version 2 does not support processor {processor}{with}")]
    NotInVersion2 { processor: &'static str, with: &'static str },
    #[error("{0} is only available on code object version 6 or better")]
    GenericNeedsVersion6(&'static str),
}

fn processor_names() -> String {
    PROCESSORS.iter().map(|processor| processor.name).collect::<Vec<_>>().join(", ")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resource {
    AddressableSgprs,
    Sgprs,
    Vgprs,
    Lds,
    Scratch,
    Kernarg,
    SgprArguments,
    VgprArguments,
    SgprResults,
    VgprResults,
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::AddressableSgprs => "addressable scalar registers",
            Self::Sgprs => "scalar registers",
            Self::Vgprs => "vector registers",
            Self::Lds => "local memory",
            Self::Scratch => "stack frame size",
            Self::Kernarg => "kernel argument size",
            Self::SgprArguments => "scalar argument registers",
            Self::VgprArguments => "vector argument registers",
            Self::SgprResults => "scalar result registers",
            Self::VgprResults => "vector result registers",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("in function {function}: {cause}")]
    Unsupported { function: String, cause: &'static str },
    #[error("cannot parse integer attribute {0}")]
    Integer(&'static str),
    #[error("can't parse {which} integer attribute {name}")]
    IntegerPair { which: &'static str, name: &'static str },
    #[error("{resource} ({used}) exceeds limit ({limit}) in function '{function}'")]
    Limit { resource: Resource, used: u64, limit: u64, function: String },
}

impl Resource {
    pub(crate) fn check(self, function: &str, used: impl Into<u64>, limit: impl Into<u64>) -> Result<(), Error> {
        let used = used.into();
        let limit = limit.into();
        if used > limit {
            return Err(Error::Limit { resource: self, used, limit, function: function.to_owned() });
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Warning {
    #[error("'{0}' in the triple is none of amdhsa, amdpal and mesa3d, so the code is made for no OS")]
    UnknownOs(String),
    #[error("'{0}' is not a recognized feature for this target (ignoring feature)")]
    UnknownFeature(String),
    #[error("'{feature}' was requested for {processor}, which does not support it (ignoring feature)")]
    UnsupportedFeature { feature: &'static str, processor: &'static str },
    #[error("the feature '{0}' is not supported, and is ignored")]
    IgnoredFeature(String),
    #[error("the attribute {0:?} is unknown or not supported, and is ignored")]
    IgnoredAttribute(String),
    #[error("the hardware has no denormal mode {0:?}, so denormals are kept")]
    DenormalMode(String),
    #[error(
        "failed to meet occupancy target given by 'amdgpu-waves-per-eu' in '{function}': \
         desired occupancy was {desired}, final occupancy is {reached}"
    )]
    Occupancy { function: String, desired: u16, reached: u16 },
    #[error("'{function}' cannot have {wanted} waves per SIMD: its LDS, work-group size and attributes allow {most}")]
    WavesOutOfReach { function: String, wanted: u16, most: u16 },
    #[error("'{symbol}' is left out, as no kernel needs it and it cannot be compiled: {cause}")]
    LeftOut { symbol: String, cause: String },
    #[error("every call is inlined, as the module cannot be compiled otherwise: {0}")]
    AllInlined(String),
}
