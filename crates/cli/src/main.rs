//! The `wavelift` command.

mod compile;
mod failure;
mod files;
mod golden;
mod inspect;
mod llc_spelling;
mod run;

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

#[derive(Subcommand)]
enum Command {
    Compile(compile::Arguments),
    Run(Box<run::Arguments>),
    Inspect(inspect::Arguments),
    Test(golden::Arguments),
}

fn main() -> ExitCode {
    let outcome = match Cli::parse_from(llc_spelling::translate(std::env::args_os())).command {
        Command::Compile(arguments) => compile::run(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Inspect(arguments) => inspect::run(&arguments),
        Command::Test(arguments) => golden::run(&arguments),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}
