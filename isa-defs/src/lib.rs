//! Tables of GCN instructions, formats, processors and hazards.

mod format;
mod processor;
mod register;

pub use format::Format;
pub use processor::{Feature, Generation, PROCESSORS, Processor};
pub use register::{Reg, RegRange};
