//! `wavelift run`.

mod element;
mod npy;
mod output;
mod registers;
mod spec;

use std::path::PathBuf;

use clap::Args;
use wavelift::Format;
use wavelift_emu::{Argument, Error, Launch};
use wavelift_object::CodeObject;

use self::output::Outputs;
use self::registers::ShaderFlags;
use crate::{CompileFlags, Failure, files};

const FORMS: &str = "\
Forms of --arg:
  f32=2.5  i32=1,2,3  f32x3=1,2,3   A scalar, packed values, or a vector (padded to a power of two)
  f32[64]  f32[64]=1,2  f32[]=1,2   A buffer of zeros, of a repeated list, or of just the list
  u32[64]=iota                      A buffer that counts from 0
  file=PATH                         A buffer with a file's bytes, or with a .npy file's array
  hex=0a0b0c0d                      By value, these bytes in memory order
  local=BYTES                       LDS for a local pointer; null for a global one
The types are i8 to i64, u8 to u64, f16, f32 and f64. A number that starts with 0x gives the bits.

Example:
  wavelift run saxpy.hsaco --grid 64 --arg 'f32[64]=1' --arg 'f32[64]=iota' --arg f32=2.5 --arg u32=64 --print 0";

/// Run a kernel or a shader on the emulator
#[derive(Args)]
#[command(after_help = FORMS)]
pub struct Arguments {
    /// A code object or an object file from any compiler, or LLVM IR text to compile first
    #[arg(value_name = "FILE")]
    input: PathBuf,
    /// Needed where FILE has several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// The size of the launch in work-items [default: one work-group]
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', action = clap::ArgAction::Set)]
    grid: Vec<u32>,
    /// The size of a work-group [default: what the kernel requires, else up to 64 that divides the grid]
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', action = clap::ArgAction::Set)]
    block: Vec<u32>,
    /// OpenCL's global offset
    #[arg(long, value_name = "X[,Y[,Z]]", value_delimiter = ',', action = clap::ArgAction::Set)]
    global_offset: Vec<u64>,
    /// One for each explicit argument, in order; the forms are below
    #[arg(long = "arg", value_name = "SPEC")]
    specs: Vec<String>,
    /// LDS for a variable without a size
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    dynamic_lds: u32,
    /// Further scratch for each lane, where the stack has no fixed size
    #[arg(long, value_name = "BYTES", default_value_t = Launch::DEFAULT_DYNAMIC_STACK)]
    dynamic_stack: u32,
    /// Move the results of v_rcp_f32 and its like by one ulp, as hardware may
    #[arg(long)]
    perturb: bool,
    /// Fault if one work-group executes more instructions
    #[arg(long, value_name = "N", default_value_t = Launch::DEFAULT_MAX_STEPS)]
    max_steps: u64,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    shader: ShaderFlags,
    #[command(flatten)]
    flags: CompileFlags,
}

impl Arguments {
    fn launch(&self) -> Launch {
        Launch {
            kernel: self.kernel.clone(),
            grid: self.grid.clone(),
            block: self.block.clone(),
            global_offset: self.global_offset.clone(),
            dynamic_lds: self.dynamic_lds,
            dynamic_stack: self.dynamic_stack,
            shader: self.shader.presets(),
            perturb: self.perturb,
            max_steps: self.max_steps,
        }
    }

    /// The bytes of an ELF file: FILE's own, or what it compiles to.
    fn object(&self) -> Result<Vec<u8>, Failure> {
        let bytes = files::read(&self.input)?;
        if bytes.starts_with(b"\x7fELF") {
            Ok(bytes)
        } else {
            self.flags.compile(&self.input, &bytes, Format::CodeObject)
        }
    }
}

pub fn run(command: &Arguments) -> Result<(), Failure> {
    let specs: Result<Vec<_>, _> = command.specs.iter().map(|text| spec::read(text)).collect();
    let (mut arguments, layouts): (Vec<Argument>, Vec<_>) =
        specs?.into_iter().map(|spec| (spec.argument, spec.layout)).unzip();
    command.outputs.check(&arguments)?;

    let bytes = command.object()?;
    let about_file =
        |cause: &dyn std::fmt::Display| Failure::refused(format!("{}: {cause}", files::name(&command.input)));
    let object = CodeObject::parse(&bytes).map_err(|error| about_file(&error))?;
    let outcome = wavelift_emu::run(&object, &command.launch(), &mut arguments).map_err(|error| match error {
        Error::Launch(message) => Failure::wrong_call(message),
        Error::Fault(fault) => Failure::refused(fault),
        Error::Object(_) | Error::Unsupported(_) => about_file(&error),
    })?;

    let registers = command.shader.report(&outcome.registers)?;
    command.outputs.write(&arguments, &layouts, &outcome)?;
    files::print(registers)
}
