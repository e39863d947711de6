//! The `wavelift` command, as a library so that the Python package has the same one. Internal to wavelift, with no
//! stable API.

mod compile;
mod failure;
mod files;
mod flags;
mod golden;
mod html;
mod inspect;
mod llc_spelling;
mod prose;
mod report;
mod run;
mod sweep;
mod table;

use std::ffi::OsString;

use clap::{Args, CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

pub(crate) use crate::failure::Failure;
pub(crate) use crate::flags::CompileFlags;
pub use crate::report::{Views, check_lds_fits};

const EXAMPLES: &str = "\
Examples:
  wavelift compile saxpy.ll --mcpu gfx900 -o saxpy.hsaco
  wavelift inspect saxpy.hsaco --descriptors
  wavelift run saxpy.hsaco --arg f32=2.5 --arg 'f32[8]=iota' --arg 'f32[8]=1' --arg u32=8 --print 2

`wavelift help COMMAND` describes a command.";

const COMPLETION_EXAMPLES: &str = "\
Examples:
  source <(wavelift completions bash)
  wavelift completions fish > ~/.config/fish/completions/wavelift.fish";

/// A code generator and emulator for AMD GPUs.
#[derive(Parser)]
#[command(name = "wavelift", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the chosen command's flags are built, which shortens the start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile LLVM IR or assembly to assembly, an object or a loadable code object
    Compile(Box<compile::Arguments>),
    /// Run a kernel or a shader on the emulator
    Run(Box<run::Arguments>),
    /// List the contents of an object or a code object
    Inspect(inspect::Arguments),
    /// Say why each kernel spills, and what would gain it a wave
    Report(Box<report::Arguments>),
    /// Compare register allocation policies, spill heuristics and occupancy targets
    Sweep(Box<sweep::Arguments>),
    /// List the register allocation policies
    Policies,
    /// Run golden files, which have RUN and CHECK lines as LLVM's tests do
    Test(golden::Arguments),
    /// Print a script that makes a shell complete these commands
    Completions(Completions),
}

#[derive(Args)]
#[command(after_help = COMPLETION_EXAMPLES)]
struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    fn print(&self) -> Result<(), Failure> {
        // Through a buffer, because the generator panics on a closed pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "wavelift", &mut script);
        files::print(script)
    }
}

fn list_policies() -> Result<(), Failure> {
    let lines = wavelift::policy::builtins().map(|policy| format!("{:<12} {}\n", policy.name, policy.summary));
    files::print(String::from_iter(lines))
}

/// Runs a command line and gives its exit status. Like `--help`, a wrong flag ends the process.
///
/// `restart` has the words that start this command again, for golden files. If it is empty, the running program does.
pub fn main(command_line: impl Iterator<Item = OsString>, restart: &[OsString]) -> u8 {
    let outcome = match Cli::parse_from(llc_spelling::translate(command_line)).command {
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Sweep(arguments) => sweep::run(&arguments),
        Command::Policies => list_policies(),
        Command::Test(arguments) => golden::run(&arguments, restart),
        Command::Completions(completions) => completions.print(),
    };
    outcome.map_or_else(|failure| failure.report(), |()| 0)
}
