//! How one entry function is started: its arguments, its inputs and its modes.

use wavelift_ir::{CallingConvention, Function, Intrinsic, Module};
use wavelift_isa_defs::Feature;

use crate::attributes::Requests;
use crate::preload::MAX_USER_SGPRS;
use crate::{
    Aperture, EntryKind, Error, FloatMode, Hidden, Input, InputLayout, Inputs, Kernarg, Os, RegisterFile,
    ShaderSignature, Stage, Target, WaveSize, WorkGroup,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Convention {
    Kernel(Kernarg),
    Shader(ShaderSignature),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    /// The function's symbol.
    pub name: String,
    pub convention: Convention,
    pub work_group: WorkGroup,
    pub wave_size: WaveSize,
    pub float_mode: FloatMode,
    /// The version of OpenCL C that it was written in.
    pub opencl_version: Option<[u32; 2]>,
    pub requests: Requests,
    /// The name and the type, for messages.
    title: String,
}

/// Where the result of an intrinsic comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Input(Input),
    /// [`Input::KernargPtr`] plus this offset.
    KernargAddress(u32),
    /// The dword at this offset from [`Input::KernargPtr`].
    KernargWord(u32),
}

/// Where the high half of an [`Aperture`]'s address is found. The low half is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApertureSource {
    /// In the high half of a 64-bit read of `src_shared_base` or `src_private_base`.
    Register,
    /// In the dword at `offset` from the address in `base`.
    Memory { base: Input, offset: u32 },
}

impl Error {
    pub(crate) fn unsupported(module: &Module, function: &Function, cause: &'static str) -> Error {
        Error::Unsupported { function: title(module, function), cause }
    }
}

fn title(module: &Module, function: &Function) -> String {
    let params: Vec<_> = function.params.iter().map(|param| module.types.display(param.ty).to_string()).collect();
    format!("{} {} ({})", function.name, module.types.display(function.return_type), params.join(", "))
}

impl Interface {
    /// The interface of a function that is defined, as a kernel or a shader.
    pub fn new(module: &Module, function: &Function, target: &Target) -> Result<Interface, Error> {
        let unsupported = |cause| Err(Error::unsupported(module, function, cause));
        let kind = match function.convention {
            CallingConvention::Kernel => EntryKind::Kernel,
            CallingConvention::Vertex => EntryKind::Shader(Stage::Vertex),
            CallingConvention::Pixel => EntryKind::Shader(Stage::Pixel),
            CallingConvention::Compute => EntryKind::Shader(Stage::Compute),
            CallingConvention::Geometry => EntryKind::Shader(Stage::Geometry),
            CallingConvention::Hull => EntryKind::Shader(Stage::Hull),
            CallingConvention::Export => EntryKind::Shader(Stage::Export),
            CallingConvention::Local => EntryKind::Shader(Stage::Local),
            CallingConvention::Callable => return unsupported("it is neither a kernel nor a shader"),
        };
        let convention = match kind {
            EntryKind::Kernel => Convention::Kernel(Kernarg::of(module, function, target)?),
            EntryKind::Shader(_) if target.os() == Os::Hsa => {
                return unsupported("unsupported non-compute shaders with HSA");
            }
            EntryKind::Shader(stage) => Convention::Shader(ShaderSignature::of(module, function, stage, target)?),
        };
        Ok(Interface {
            name: function.name.clone(),
            convention,
            work_group: WorkGroup::of(function, kind, target)?,
            wave_size: WaveSize::default_on(target.processor),
            float_mode: FloatMode::of(function, kind),
            opencl_version: module.opencl_version,
            requests: Requests::of(function)?,
            title: title(module, function),
        })
    }

    pub fn kind(&self) -> EntryKind {
        match &self.convention {
            Convention::Kernel(_) => EntryKind::Kernel,
            Convention::Shader(shader) => EntryKind::Shader(shader.stage),
        }
    }

    pub fn kernarg(&self) -> Option<&Kernarg> {
        match &self.convention {
            Convention::Kernel(kernarg) => Some(kernarg),
            Convention::Shader(_) => None,
        }
    }

    /// Whether a shader's argument, or a dword of a kernel's, is in this register of those that arguments have.
    pub fn has_argument(&self, file: RegisterFile, index: u16) -> bool {
        match &self.convention {
            Convention::Kernel(kernarg) => file == RegisterFile::Scalar && index < kernarg.dwords_in_sgprs,
            Convention::Shader(shader) => shader.has_argument(file, index),
        }
    }

    fn refuse<T>(&self, cause: &'static str) -> Result<T, Error> {
        Err(Error::Unsupported { function: self.title.clone(), cause })
    }

    /// Where an intrinsic that asks about the launch gets its result, or `None` for any other intrinsic.
    pub fn source(&self, target: &Target, intrinsic: Intrinsic) -> Result<Option<Source>, Error> {
        use Intrinsic::*;
        #[rustfmt::skip]
        const HEADER: [Intrinsic; 9] = [
            ReadNGroupsX, ReadNGroupsY, ReadNGroupsZ,
            ReadGlobalSizeX, ReadGlobalSizeY, ReadGlobalSizeZ,
            ReadLocalSizeX, ReadLocalSizeY, ReadLocalSizeZ,
        ];
        if let Some(index) = HEADER.iter().position(|word| *word == intrinsic) {
            return match self.kernarg() {
                _ if target.os() == Os::Hsa => self.refuse("non-hsa intrinsic with hsa target"),
                Some(kernarg) if kernarg.explicit_offset > 0 => Ok(Some(Source::KernargWord(4 * index as u32))),
                _ => self.refuse("llvm.r600.read needs the header before a kernel's arguments, and here is none"),
            };
        }
        let input = match intrinsic {
            WorkitemIdX => Input::WorkItemIdX,
            WorkitemIdY => Input::WorkItemIdY,
            WorkitemIdZ => Input::WorkItemIdZ,
            WorkgroupIdX => Input::WorkGroupIdX,
            WorkgroupIdY => Input::WorkGroupIdY,
            WorkgroupIdZ => Input::WorkGroupIdZ,
            DispatchPtr => Input::DispatchPtr,
            DispatchId => Input::DispatchId,
            QueuePtr => Input::QueuePtr,
            KernargSegmentPtr | ImplicitArgPtr => Input::KernargPtr,
            ImplicitBufferPtr => Input::ImplicitBufferPtr,
            _ => return Ok(None),
        };
        self.check_input(target, input)?;
        Ok(Some(match self.kernarg() {
            Some(kernarg) if intrinsic == ImplicitArgPtr => Source::KernargAddress(kernarg.implicit_offset),
            _ => Source::Input(input),
        }))
    }

    /// Refuses an input that this function cannot be given.
    pub fn check_input(&self, target: &Target, input: Input) -> Result<(), Error> {
        let kernel = self.kind() == EntryKind::Kernel;
        let like_hsa = kernel && matches!(target.os(), Os::Hsa | Os::Mesa);
        match input {
            Input::DispatchPtr | Input::QueuePtr if !like_hsa => {
                self.refuse("unsupported hsa intrinsic without hsa target")
            }
            Input::FlatScratchInit | Input::ScratchDescriptor | Input::PrivateSegmentSize if !like_hsa => {
                self.refuse("flat pointers to private memory need an HSA or Mesa kernel")
            }
            Input::ImplicitBufferPtr if like_hsa => self.refuse("non-hsa intrinsic with hsa target"),
            Input::ImplicitBufferPtr if target.os() != Os::Mesa => {
                self.refuse("only a Mesa shader has an implicit buffer pointer")
            }
            Input::ImplicitBufferPtr | Input::GlobalTable | Input::ScratchWaveOffset => Ok(()),
            _ if kernel => Ok(()),
            _ => self.refuse("a shader has no kernel inputs; it gets its ids and pointers as arguments"),
        }
    }

    pub fn aperture(&self, target: &Target, aperture: Aperture) -> Result<ApertureSource, Error> {
        if !target.processor.has(Feature::Flat) {
            return self.refuse("this processor has no flat pointers to LDS or private memory");
        }
        if target.processor.has(Feature::ApertureRegisters) {
            return Ok(ApertureSource::Register);
        }
        if let Some(offset) = self.kernarg().and_then(|kernarg| kernarg.hidden_offset(Hidden::base_of(aperture))) {
            return Ok(ApertureSource::Memory { base: Input::KernargPtr, offset });
        }
        match self.check_input(target, Input::QueuePtr) {
            Ok(()) => Ok(ApertureSource::Memory { base: Input::QueuePtr, offset: aperture.queue_offset() }),
            Err(_) => self.refuse("before gfx9, flat pointers to LDS or private memory need an HSA or Mesa kernel"),
        }
    }

    /// Where `inputs` arrive, given that each has passed [`Interface::check_input`].
    pub fn input_layout(&self, target: &Target, mut inputs: Inputs) -> InputLayout {
        match &self.convention {
            Convention::Shader(shader) => shader.input_layout(target, inputs),
            Convention::Kernel(kernarg) => {
                // These systems have no enable bits, so user SGPRs can only be left off the end.
                if matches!(target.os(), Os::Pal | Os::None) && inputs.contains(Input::DispatchId) {
                    inputs.insert(Input::KernargPtr);
                }
                let mut preloaded_dwords = kernarg.dwords_in_sgprs;
                if preloaded_dwords > 0 {
                    // The header for older firmware loads through this.
                    inputs.insert(Input::KernargPtr);
                    let taken: u8 =
                        Input::USER.into_iter().filter(|&input| inputs.contains(input)).map(Input::dwords).sum();
                    preloaded_dwords = preloaded_dwords.min(MAX_USER_SGPRS - u16::from(taken));
                }
                InputLayout::of_kernel(target, inputs, preloaded_dwords, 0)
            }
        }
    }
}
