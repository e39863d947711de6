//! Runs the three commands: `wavelift`, `llvm-mc` and `llc`.

use std::fmt;
use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::NamedTempFile;

pub const HSA: &str = "amdgcn-amd-amdhsa";
const PAL: &str = "amdgcn-amd-amdpal";

#[derive(Clone, Copy)]
pub struct Processor {
    pub name: &'static str,
    /// As `--mattr` takes them.
    pub features: &'static str,
}

impl Processor {
    pub const fn new(name: &'static str) -> Self {
        Self { name, features: "" }
    }

    pub fn is_before_gfx9(self) -> bool {
        !self.name.starts_with("gfx9") && !self.is_rdna()
    }

    pub fn is_rdna(self) -> bool {
        self.name.starts_with("gfx1")
    }

    /// All three commands take the same options for the target.
    fn command(self, program: &str, subcommand: Option<&str>) -> Command {
        let mut command = Command::new(program);
        command.args(subcommand).arg(format!("--mcpu={}", self.name));
        if !self.features.is_empty() {
            command.arg(format!("--mattr={}", self.features));
        }
        command
    }
}

impl fmt::Display for Processor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.features {
            "" => write!(f, "{}", self.name),
            features => write!(f, "{} --mattr={features}", self.name),
        }
    }
}

pub struct Assembly {
    pub text: String,
    pub triple: &'static str,
}

/// Compiles for HSA, or else for PAL, which takes shaders too. The error is the first line of HSA's refusal.
pub fn compile(path: &Path, processor: Processor, options: &[&str]) -> Result<Assembly, String> {
    let compile_for = |triple| {
        let mut command = processor.command(env!("CARGO_BIN_EXE_wavelift"), Some("compile"));
        command.arg(path).args(["--mtriple", triple, "--emit=asm", "--threads=1"]).args(options);
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        match output.status.code() {
            Some(0) => Ok(Assembly { text: String::from_utf8(output.stdout).unwrap(), triple }),
            Some(1) => Err(message.lines().next().unwrap().to_owned()),
            _ => panic!("{command:?} ended with {}:\n{message}", output.status),
        }
    };
    compile_for(HSA).or_else(|refusal| compile_for(PAL).map_err(|_| refusal))
}

/// Pads code whose waits are already there, and gives its assembly.
pub fn pad_hazards(code: &str, processor: Processor) -> Assembly {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavelift"));
    command.args(["compile", "--start-after=waits", "--emit=asm"]);
    let Processor { name, features } = processor;
    let text = filter(command, &format!("wavelift mir 1\ntarget {name} features \"{features}\"\n{code}"));
    Assembly { text, triple: HSA }
}

/// The instructions among some encodings, each of which is a list of bytes in brackets.
pub fn disassemble(encodings: &str, processor: Processor) -> String {
    let mut command = processor.command("llvm-mc-22", None);
    command.args(["--disassemble", "--triple", HSA]);
    filter_leniently(command, encodings)
}

/// The assembly again, with LLVM's name for each opcode and operand in a comment.
pub fn show_instructions(assembly: &Assembly, processor: Processor) -> String {
    let mut command = processor.command("llvm-mc-22", None);
    command.args(["--show-inst", "--triple", assembly.triple]);
    filter(command, &assembly.text)
}

/// The MIR again, with the waits and wait states that LLVM finds missing. llc verifies its input first.
pub fn insert_waits(mir: &str, processor: Processor) -> String {
    let mut command = processor.command("llc-22", None);
    let passes = "--run-pass=si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards";
    command.args(["--mtriple", HSA, "-x=mir", passes, "-o=-"]);
    filter(command, mir)
}

/// Ignores complaints about parts of the input.
fn filter_leniently(mut command: Command, input: &str) -> String {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    String::from_utf8(command.arg(file.path()).output().unwrap().stdout).unwrap()
}

fn filter(mut command: Command, input: &str) -> String {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, input).unwrap();
    let output = command.arg(file.path()).output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    if !output.status.success() {
        // The verifier prints the whole function before its complaint.
        let message = String::from_utf8_lossy(&output.stderr);
        let start = message.find("*** Bad machine code").unwrap_or(0);
        let lines: Vec<_> = message[start..].lines().take(20).collect();
        file.keep().unwrap();
        panic!("{command:?} failed:\n{}", lines.join("\n"));
    }
    String::from_utf8(output.stdout).unwrap()
}
