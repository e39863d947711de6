//! The `wavelift` command.

mod allocation;
mod compile;
mod failure;
mod files;
mod golden;
mod html;
mod inspect;
mod llc_spelling;
mod report;
mod run;
mod sweep;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub(crate) use crate::compile::CompileFlags;
pub(crate) use crate::failure::Failure;

/// A code generator and emulator for AMD GCN GPUs.
#[derive(Parser)]
#[command(name = "wavelift", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the chosen command's flags are built, which shortens the start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Compile LLVM IR to assembly, an object or a loadable code object
    Compile(compile::Arguments),
    /// Run a kernel or a shader on the emulator
    Run(Box<run::Arguments>),
    /// List the contents of an object or a code object
    Inspect(inspect::Arguments),
    /// Say why each kernel spills, and what would gain it a wave
    Report(Box<report::Arguments>),
    /// Compare register allocation policies and occupancy targets
    Sweep(Box<sweep::Arguments>),
    /// List the register allocation policies
    Policies,
    /// Run golden files, which have RUN and CHECK lines as LLVM's tests do
    Test(golden::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse_from(llc_spelling::translate(std::env::args_os())).command {
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Sweep(arguments) => sweep::run(&arguments),
        Command::Policies => allocation::list_policies(),
        Command::Test(arguments) => golden::run(&arguments),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
