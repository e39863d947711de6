//! The processor that a program is made for, and the kind of wave that it asks for there.

use fastrand::Rng;
use wavelift_ir::Function;
use wavelift_isa::{Feature, Processor, WaveSize};

const FEATURES: &str = "target-features";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hardware {
    pub processor: &'static Processor,
    pub wave_size: WaveSize,
    cu_mode: bool,
}

impl Hardware {
    pub fn choose(target_id: &str, seed: u64) -> Self {
        let name = target_id.split(':').next().unwrap_or(target_id);
        let processor = Processor::by_name(name).expect("the processor is known");
        let mut rng = Rng::with_seed(seed.rotate_left(29) ^ 5);
        let wave_size = if rng.u8(..3) == 0 { WaveSize::Wave64 } else { WaveSize::default_on(processor) };
        Self { processor, wave_size, cu_mode: rng.u8(..4) == 0 }
    }

    /// The attribute that states the choices, where there are any.
    pub fn attribute(self) -> Option<(String, String)> {
        let mode = if self.cu_mode { ",+cumode" } else { "" };
        let features = format!("+wavefrontsize{}{mode}", self.wave_size.lanes());
        self.processor.has(Feature::Wave32).then(|| (FEATURES.to_owned(), features))
    }

    /// The lanes of a kernel's waves, by that attribute.
    pub fn lanes_of(kernel: &Function) -> usize {
        if kernel.attribute(FEATURES).is_some_and(|features| features.contains("+wavefrontsize32")) { 32 } else { 64 }
    }
}
