//! `wavelift run`.

mod element;
mod launch;
mod npy;
mod output;
mod registers;
mod spec;
mod trace;

use std::path::{Path, PathBuf};

use clap::Args;
use wavelift::Format;
use wavelift_emu::{Error, Executed, Launch, Trace};
use wavelift_isa::Processor;
use wavelift_object::CodeObject;

pub use self::launch::LaunchFlags;
use self::output::Outputs;
use self::registers::ShaderFlags;
use self::trace::TraceFlags;
use crate::failure::warn_without_source;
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
  wavelift run examples/saxpy.ll --mcpu gfx900 --arg f32=2.5 --arg 'f32[8]=iota' \\
    --arg 'f32[8]=1' --arg u32=8 --print 2";

#[derive(Args)]
#[command(after_help = FORMS, args_override_self = true)]
pub struct Arguments {
    /// A code object or an object file from any compiler, assembly, or LLVM IR files to link and compile first
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    launch: LaunchFlags,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    shader: ShaderFlags,
    #[command(flatten)]
    trace: TraceFlags,
    #[command(flatten)]
    flags: CompileFlags,
}

impl Arguments {
    /// The bytes of an ELF file: FILE's own, or what it compiles to.
    fn object(&self) -> Result<Vec<u8>, Failure> {
        match &files::read_sources(&self.inputs)?[..] {
            [only] if only.text().starts_with(b"\x7fELF") => Ok(only.text().to_vec()),
            sources => self.flags.compile(sources, Format::CodeObject),
        }
    }

    /// Warns if `--mcpu` names another processor than the one that an object was compiled for.
    fn check_processor(&self, own: &Processor) {
        if self.flags.processor().is_some_and(|name| Processor::by_name(name) != Some(own)) {
            warn_without_source(format!(
                "{} is compiled for {}, so --mcpu has no effect",
                files::name(&self.inputs[0]),
                own.name
            ));
        }
    }
}

/// Why the code from a file did not run to its end.
fn failure(path: &Path, error: Error) -> Failure {
    match error {
        Error::Launch(message) => Failure::wrong_call(message),
        Error::Fault(fault) => Failure::refused(fault),
        Error::Object(_) | Error::Unsupported(_) => Failure::refused(format!("{}: {error}", files::name(path))),
    }
}

pub fn run(command: &Arguments) -> Result<(), Failure> {
    let traced_wave = command.trace.wave()?;
    let also_prints = traced_wave.is_some() || command.shader.prints();
    let destinations = command.outputs.destinations(&command.inputs, &command.launch, also_prints)?;
    let (mut arguments, layouts) = command.launch.arguments()?;
    command.outputs.check(&arguments)?;

    let bytes = command.object()?;
    let mut printed = Ok(());
    let observer = &mut |executed: &Executed| {
        if printed.is_ok() {
            printed = files::print(command.trace.line(executed));
        }
    };
    let trace = traced_wave.map(|(work_group, wave)| Trace { work_group, wave, observer });
    let measure_elapsed = command.outputs.wants_stats();
    let launch = Launch { shader: command.shader.presets(), measure_elapsed, ..command.launch.launch() };
    let object = CodeObject::parse(&bytes).map_err(|error| failure(&command.inputs[0], error.into()))?;
    command.check_processor(object.target.processor);
    let names = object.entries.iter().map(|entry| entry.name.as_str());
    let outcome = wavelift_emu::run_traced(&object, &launch, &mut arguments, trace)
        .map_err(|error| failure(&command.inputs[0], error).suggesting(launch.kernel.as_deref(), names))?;

    let registers = command.shader.report(&outcome.registers)?;
    command.outputs.write(&destinations, &arguments, &layouts, &outcome)?;
    printed.and_then(|()| files::print(registers))
}
