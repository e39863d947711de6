//! Compiles a program, runs it on the emulator and compares the result with the interpreter's.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fmt, fs};

use wait_timeout::ChildExt;
use wavelift_emu::{Argument, Launch};
use wavelift_object::CodeObject;

use crate::{Knobs, Program};

/// The bytes of stack that each lane gets where its depth is unknown.
pub(crate) const DYNAMIC_STACK: u32 = 48 << 10;

#[derive(Clone, Debug)]
pub enum Compiler {
    /// With its verifiers on.
    Wavelift(Knobs),
    /// `llc-22` and `ld.lld-22`, to test the generator, the interpreter and the emulator. It holds the optimisation level.
    Llc(u8),
}

impl Compiler {
    /// Whether the code must be right even if `v_rcp_f32` is off by the one ulp that the hardware allows.
    ///
    /// LLVM 22's division of 24-bit integers is then wrong. And no compiler's `fdiv` can then round correctly when the
    /// divisor's mantissa is all ones.
    pub(crate) fn tolerates_rough_reciprocals(&self, text: &str) -> bool {
        matches!(self, Self::Wavelift(_)) && !text.contains(" fdiv ")
    }
}

/// Where a check failed. Shrinking keeps this the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The program is ill-formed or undefined: a fault of this tool.
    Reference,
    Compile,
    /// The compiler panicked.
    Panic,
    /// The emulator reported a fault.
    Run,
    Compare,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub stage: Stage,
    pub message: String,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stage = match self.stage {
            Stage::Reference => "the generated program is unsound",
            Stage::Compile => "compiling failed",
            Stage::Panic => "the compiler panicked",
            Stage::Run => "the run failed",
            Stage::Compare => "wrong result",
        };
        write!(f, "{stage}: {}", self.message)
    }
}

fn failure<E: ToString>(stage: Stage) -> impl Fn(E) -> Failure {
    move |error| Failure { stage, message: error.to_string() }
}

pub fn check(program: &Program, compiler: &Compiler, processor: &str) -> Result<(), Failure> {
    check_text(program, &program.text(), compiler, processor)
}

/// As [`check`], but compiles `text` in place of the program's own.
pub fn check_text(program: &Program, text: &str, compiler: &Compiler, processor: &str) -> Result<(), Failure> {
    let expected = program.expected_output().map_err(failure(Stage::Reference))?;
    compile_and_run(program, text, compiler, processor, &expected).map_err(|found| {
        // Only the text has the ranges, and a false one would explain the failure.
        let reread = wavelift_ir::parse(program.text()).ok();
        reread.and_then(|module| program.output_of(&module).err()).map_or(found, failure(Stage::Reference))
    })
}

fn compile_and_run(
    program: &Program,
    text: &str,
    compiler: &Compiler,
    processor: &str,
    expected: &[u8],
) -> Result<(), Failure> {
    let code = match compiler {
        Compiler::Wavelift(knobs) => compile_with_wavelift(text, processor, knobs)?,
        &Compiler::Llc(level) => compile_with_llc(text, processor, level).map_err(failure(Stage::Compile))?,
    };
    let object = CodeObject::parse(&code).map_err(failure(Stage::Run))?;
    let grid = program.grid.work_items().into();
    let block = program.grid.block.into();
    let perturb = compiler.tolerates_rough_reciprocals(text);
    // llc saves no registers in a function if it knows all the callers.
    let checks_calls = matches!(compiler, Compiler::Wavelift(_));
    let launch = Launch { grid, block, perturb, checks_calls, dynamic_stack: DYNAMIC_STACK, ..Launch::default() };
    let mut arguments = program.arguments.clone();
    wavelift_emu::run(&object, &launch, &mut arguments).map_err(failure(Stage::Run))?;
    compare(program, output(&arguments), expected).map_err(failure(Stage::Compare))
}

/// The contents of the one buffer that holds results.
pub(crate) fn output(arguments: &[Argument]) -> &[u8] {
    match &arguments[0] {
        Argument::Buffer(bytes) => bytes,
        other => panic!("the first argument should be a buffer, not {other:?}"),
    }
}

fn compile_with_wavelift(text: &str, processor: &str, knobs: &Knobs) -> Result<Vec<u8>, Failure> {
    let mut options = knobs.options();
    options.processor = Some(processor.into());
    match catch_unwind(AssertUnwindSafe(|| wavelift::compile(text, &options))) {
        Ok(compiled) => compiled.map(|compilation| compilation.bytes).map_err(failure(Stage::Compile)),
        Err(panic) => {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Err(failure(Stage::Panic)(message.unwrap_or("no message")))
        }
    }
}

fn compile_with_llc(text: &str, processor: &str, level: u8) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("kernel.ll"), text)?;
    for command in llvm_commands(processor, level) {
        run_tool(&command, folder.path()).map_err(|error| format!("{}: {error}", command[0]))?;
    }
    Ok(fs::read(folder.path().join("kernel.hsaco"))?)
}

/// The commands that turn `kernel.ll` into `kernel.hsaco`.
pub(crate) fn llvm_commands(processor: &str, level: u8) -> [Vec<String>; 2] {
    // From version 5, a function that LLVM 22 compiles for gfx8 looks for the flat apertures at address 0xc0.
    let version = "--amdhsa-code-object-version=4";
    let words = |command: String| command.split(' ').map(String::from).collect();
    let compile = format!("llc-22 -O{level} -mcpu {processor} {version} -filetype=obj kernel.ll -o kernel.o");
    let link = "ld.lld-22 -shared kernel.o -o kernel.hsaco".to_owned();
    [words(compile), words(link)]
}

fn run_tool(command: &[String], folder: &Path) -> Result<(), Box<dyn std::error::Error>> {
    // llc never finishes some of the programs.
    const TIMEOUT: Duration = Duration::from_secs(20);
    let log = folder.join("log");
    let mut tool = Command::new(&command[0]);
    tool.args(&command[1..]).current_dir(folder).env("LLVM_DISABLE_SYMBOLIZATION", "1").stderr(fs::File::create(&log)?);
    let mut child = tool.spawn()?;
    match child.wait_timeout(TIMEOUT)? {
        Some(status) if status.success() => Ok(()),
        Some(_) => Err(String::from_utf8_lossy(&fs::read(log)?).lines().next().unwrap_or_default().into()),
        None => {
            child.kill()?;
            child.wait()?;
            Err(format!("not finished after {TIMEOUT:?}").into())
        }
    }
}

fn compare(program: &Program, found: &[u8], expected: &[u8]) -> Result<(), String> {
    let Some(offset) = found.iter().zip(expected).position(|(a, b)| a != b) else { return Ok(()) };
    let column = program.columns.iter().rfind(|column| column.start <= offset).expect("a column starts at 0");
    let index = (offset - column.start) / column.stride;
    let cell = column.start + index * column.stride..column.start + (index + 1) * column.stride;
    let hex = |bytes: &[u8]| bytes[cell.clone()].iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    Err(format!("at byte {offset}, entry {index} of {} holds {} instead of {}", column.name, hex(found), hex(expected)))
}
