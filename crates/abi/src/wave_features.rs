//! The features that each function can choose for itself: the size of its waves, and CU mode.
//!
//! Budgets and occupancy depend on both, so they are asked of the [`Target`] that [`Interface::target`] or
//! [`KernelDescriptor::target`] gives for the function.

use wavelift_ir::Function;
use wavelift_isa_defs::{Feature, WaveSize};

use crate::request::features;
use crate::{Field, Interface, KernelDescriptor, Target};

/// What a list of features says. The last word on each holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WaveFeatures {
    pub wave_size: Option<WaveSize>,
    pub cu_mode: Option<bool>,
}

impl WaveFeatures {
    pub(crate) fn of(list: &str) -> Self {
        let mut stated = Self::default();
        for feature in features(list) {
            match feature {
                ("wavefrontsize32", true) | ("wavefrontsize64", false) => stated.wave_size = Some(WaveSize::Wave32),
                ("wavefrontsize64", true) | ("wavefrontsize32", false) => stated.wave_size = Some(WaveSize::Wave64),
                ("cumode", on) => stated.cu_mode = Some(on),
                _ => {}
            }
        }
        stated
    }

    pub(crate) fn has_name(name: &str) -> bool {
        name == "cumode" || name.starts_with("wavefrontsize")
    }
}

impl Target {
    /// The target with the wave size and the mode that a function has.
    pub fn of_function(&self, function: &Function) -> Target {
        self.with_wave_features(WaveFeatures::of(function.attribute("target-features").unwrap_or_default()))
    }

    /// The target with these choices, where the options have made none and the processor has one.
    pub(crate) fn with_wave_features(&self, own: WaveFeatures) -> Target {
        let wave_size = self.wave_options.wave_size.or(own.wave_size).filter(|size| size.exists_on(self.processor));
        let cu_mode = self.wave_options.cu_mode.or(own.cu_mode);
        Target {
            wave_size: wave_size.unwrap_or(self.wave_size),
            cu_mode: cu_mode.unwrap_or(self.cu_mode) || !self.processor.has(Feature::WorkGroupProcessors),
            ..self.clone()
        }
    }
}

impl Interface {
    /// The module's target, with this function's wave size and mode.
    pub fn target(&self, target: &Target) -> Target {
        Target { wave_size: self.wave_size, cu_mode: self.cu_mode, ..target.clone() }
    }
}

impl KernelDescriptor {
    /// An object holds it only for a kernel on HSA or Mesa. Anything else has the target's.
    pub fn wave_size(&self, target: &Target) -> WaveSize {
        let is_stated = target.has_descriptors() || target.has_kernel_code_headers();
        match self.get(Field::WAVE32) {
            _ if !is_stated || !target.processor.has(Feature::Wave32) => target.wave_size,
            0 => WaveSize::Wave64,
            _ => WaveSize::Wave32,
        }
    }

    /// The object's target, with this kernel's wave size and mode.
    pub fn target(&self, target: &Target) -> Target {
        let spreads = target.processor.has(Feature::WorkGroupProcessors) && self.get(Field::WGP_MODE) != 0;
        Target { wave_size: self.wave_size(target), cu_mode: !spreads, ..target.clone() }
    }
}
