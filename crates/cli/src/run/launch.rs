//! The flags that say how a kernel is launched, which `wavelift sweep` takes too.

use std::path::Path;

use clap::Args;
use wavelift_emu::{Argument, Launch};

use super::npy::Layout;
use super::spec;
use crate::Failure;

#[derive(Args)]
#[command(next_help_heading = "Launching")]
pub struct LaunchFlags {
    /// The kernel, which a run needs where the file has several
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// The size of the launch in work-items [default: one work-group]
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', action = clap::ArgAction::Set)]
    grid: Vec<u32>,
    /// The size of a work-group [default: what the kernel requires, else up to 64 that divides the grid]
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', action = clap::ArgAction::Set)]
    block: Vec<u32>,
    /// OpenCL's global offset
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', action = clap::ArgAction::Set)]
    global_offset: Vec<u64>,
    /// One for each explicit argument, in order; `wavelift run --help` ends with the forms
    #[arg(long = "arg", value_name = "SPEC")]
    specs: Vec<String>,
    /// LDS for a variable without a size
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    pub dynamic_lds: u32,
    /// Further scratch for each lane, where the stack has no fixed size
    #[arg(long, value_name = "BYTES", default_value_t = Launch::DEFAULT_DYNAMIC_STACK)]
    dynamic_stack: u32,
    /// Move the results of v_rcp_f32 and its like by one ulp, as hardware may
    #[arg(long)]
    perturb: bool,
    /// Fault if one work-group executes more instructions
    #[arg(long, value_name = "N", default_value_t = Launch::DEFAULT_MAX_STEPS)]
    max_steps: u64,
}

impl LaunchFlags {
    pub fn is_given(&self) -> bool {
        !(self.specs.is_empty() && self.grid.is_empty() && self.block.is_empty())
    }

    pub fn launch(&self) -> Launch {
        Launch {
            kernel: self.kernel.clone(),
            grid: self.grid.clone(),
            block: self.block.clone(),
            global_offset: self.global_offset.clone(),
            dynamic_lds: self.dynamic_lds,
            dynamic_stack: self.dynamic_stack,
            checks_calls: false,
            shader: None,
            perturb: self.perturb,
            max_steps: self.max_steps,
            measure_elapsed: false,
            aliases: Vec::new(),
            stop: None,
        }
    }

    /// The same as [`Self::launch`], in the library's type.
    pub fn library_launch(&self) -> wavelift::Launch {
        let mut launch = wavelift::Launch::new(&self.grid, &self.block);
        launch.kernel = self.kernel.clone();
        launch.global_offset = self.global_offset.clone();
        launch.dynamic_lds = self.dynamic_lds;
        launch.dynamic_stack = self.dynamic_stack;
        launch.perturb = self.perturb;
        launch.max_steps = self.max_steps;
        launch
    }

    /// Each argument that comes from a file, by its number.
    pub fn files(&self) -> impl Iterator<Item = (usize, &Path)> {
        self.specs.iter().enumerate().filter_map(|(index, text)| Some((index, spec::file_named_by(text)?)))
    }

    /// The arguments, and the type and shape of those that have them.
    pub fn arguments(&self) -> Result<(Vec<Argument>, Vec<Option<Layout>>), Failure> {
        self.specs.iter().map(|text| spec::read(text).map(|spec| (spec.argument, spec.layout))).collect()
    }
}
