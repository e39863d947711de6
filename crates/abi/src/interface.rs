//! How one function is started: its arguments, its inputs and its modes.

use std::ops::Range;

use wavelift_ir::{CallingConvention, Function, Intrinsic, Module};
use wavelift_isa_defs::{Feature, Generation};

use crate::attributes::Requests;
use crate::call::{self, CallLayout};
use crate::preload::MAX_USER_SGPRS;
use crate::{
    Aperture, EntryKind, Error, FloatMode, Hidden, Input, InputLayout, Inputs, Kernarg, Os, RegisterFile,
    ShaderSignature, Stage, Target, WaveSize, WorkGroup,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Convention {
    Kernel(Kernarg),
    Shader(ShaderSignature),
    /// An ordinary function, which others call.
    Callable(CallLayout),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Interface {
    /// The function's symbol.
    pub name: String,
    pub convention: Convention,
    pub work_group: WorkGroup,
    pub wave_size: WaveSize,
    /// As [`Target::cu_mode`].
    pub cu_mode: bool,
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
    /// The interface of a function that is defined.
    pub fn new(module: &Module, function: &Function, target: &Target) -> Result<Interface, Error> {
        let target = &target.of_function(function);
        let unsupported = |cause| Err(Error::unsupported(module, function, cause));
        let kind = match function.convention {
            CallingConvention::Kernel | CallingConvention::Callable => EntryKind::Kernel,
            CallingConvention::Vertex => EntryKind::Shader(Stage::Vertex),
            CallingConvention::Pixel => EntryKind::Shader(Stage::Pixel),
            CallingConvention::Compute => EntryKind::Shader(Stage::Compute),
            CallingConvention::Geometry => EntryKind::Shader(Stage::Geometry),
            CallingConvention::Hull => EntryKind::Shader(Stage::Hull),
            CallingConvention::Export => EntryKind::Shader(Stage::Export),
            CallingConvention::Local => EntryKind::Shader(Stage::Local),
        };
        let convention = match kind {
            _ if function.has_foreign_convention => return unsupported("only the C calling convention can be called"),
            _ if function.convention == CallingConvention::Callable => {
                match CallLayout::of(&module.types, &function.signature(), target) {
                    Ok(layout) => Convention::Callable(layout),
                    Err(cause) => return unsupported(cause),
                }
            }
            EntryKind::Kernel => Convention::Kernel(Kernarg::of(module, function, target)?),
            EntryKind::Shader(_) if target.os() == Os::Hsa => {
                return unsupported("unsupported non-compute shaders with HSA");
            }
            EntryKind::Shader(stage) if stage != Stage::Compute && target.processor.generation >= Generation::Gfx10 => {
                return unsupported("graphics stages are not supported from gfx10 on");
            }
            EntryKind::Shader(stage) => Convention::Shader(ShaderSignature::of(module, function, stage, target)?),
        };
        Ok(Interface {
            name: function.name.clone(),
            convention,
            work_group: WorkGroup::of(function, kind, target)?,
            wave_size: target.wave_size,
            cu_mode: target.cu_mode,
            float_mode: FloatMode::of(function, kind),
            opencl_version: module.opencl_version,
            requests: Requests::of(function)?,
            title: title(module, function),
        })
    }

    /// The kind of entry function that it is or, for an ordinary function, that it runs as a part of.
    pub fn kind(&self) -> EntryKind {
        match &self.convention {
            Convention::Kernel(_) | Convention::Callable(_) => EntryKind::Kernel,
            Convention::Shader(shader) => EntryKind::Shader(shader.stage),
        }
    }

    pub fn kernarg(&self) -> Option<&Kernarg> {
        match &self.convention {
            Convention::Kernel(kernarg) => Some(kernarg),
            Convention::Shader(_) | Convention::Callable(_) => None,
        }
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.convention, Convention::Callable(_))
    }

    /// The bits that hold an input, if it is an id that shares its register with others.
    pub fn packed_bits(&self, target: &Target, input: Input) -> Option<Range<u32>> {
        input.packed_bits().filter(|_| self.is_callable()).or_else(|| target.packed_bits(input))
    }

    /// Whether a dword of an argument is in this register of those that arguments have.
    pub fn has_argument(&self, file: RegisterFile, index: u16) -> bool {
        match &self.convention {
            Convention::Kernel(kernarg) => file == RegisterFile::Scalar && index < kernarg.dwords_in_sgprs,
            Convention::Shader(shader) => shader.has_argument(file, index),
            Convention::Callable(layout) => layout.has_argument(file, index),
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
        Input::read_by(intrinsic).map(|input| self.source_of(target, input)).transpose()
    }

    /// Where this function finds an input, or what stands for it.
    pub fn source_of(&self, target: &Target, input: Input) -> Result<Source, Error> {
        match self.kernarg() {
            Some(kernarg) if input == Input::ImplicitArgPtr => Ok(Source::KernargAddress(kernarg.implicit_offset)),
            _ => self.check_input(target, input).map(|()| Source::Input(input)),
        }
    }

    /// Refuses an input that this function cannot be given.
    pub fn check_input(&self, target: &Target, input: Input) -> Result<(), Error> {
        let kernel = self.kind() == EntryKind::Kernel;
        let like_hsa = kernel && matches!(target.os(), Os::Hsa | Os::Mesa);
        match input {
            Input::DispatchPtr | Input::QueuePtr if !like_hsa => {
                self.refuse("unsupported hsa intrinsic without hsa target")
            }
            Input::FlatScratchInit | Input::ScratchDescriptor | Input::PrivateSegmentSize
                if !like_hsa && !self.is_callable() =>
            {
                self.refuse("flat pointers to private memory need an HSA or Mesa kernel")
            }
            _ if self.is_callable() => {
                let is_passed = Input::OF_CALL.contains(&input)
                    || input == Input::ScratchDescriptor
                    || call::launch_inputs().any(|(passed, _)| passed == input);
                if is_passed { Ok(()) } else { self.refuse("only a kernel has this input, and a call cannot pass it") }
            }
            _ if kernel && Input::OF_CALL.contains(&input) => {
                self.refuse("only a function that is called has this input")
            }
            Input::ImplicitBufferPtr if like_hsa => self.refuse("non-hsa intrinsic with hsa target"),
            Input::ImplicitBufferPtr if target.os() != Os::Mesa => {
                self.refuse("only a Mesa shader has an implicit buffer pointer")
            }
            Input::ImplicitBufferPtr | Input::GlobalTable | Input::ScratchWaveOffset => Ok(()),
            _ if kernel || target.architected_register(input).is_some() => Ok(()),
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
            Convention::Callable(layout) => layout.input_layout(target, inputs),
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
                InputLayout::of_kernel(target, inputs, preloaded_dwords, self.least_user_sgprs(target, inputs))
            }
        }
    }

    /// With [`Feature::InputSgprPaddingBug`], unused user SGPRs make up the number.
    fn least_user_sgprs(&self, target: &Target, inputs: Inputs) -> u16 {
        const LEAST_SGPRS: u16 = 16;
        let is_padded = target.processor.has(Feature::InputSgprPaddingBug) && self.wave_size == WaveSize::Wave32;
        let system_sgprs = Input::SYSTEM.into_iter().filter(|&input| inputs.contains(input)).count() as u16;
        if is_padded { LEAST_SGPRS - system_sgprs } else { 0 }
    }
}
