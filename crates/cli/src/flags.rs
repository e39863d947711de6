//! The flags of every command that compiles.

mod allocation;

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Duration;

use clap::{Args, ValueEnum};
use wavelift::{Abi, Compilation, Format, FpContract, OptLevel, Options, PassTime, Source};

use self::allocation::AllocationFlags;
pub use self::allocation::SpillName;
use crate::Failure;
use crate::failure::{print_to_stderr, warn};

#[derive(Clone, Copy, Default, ValueEnum)]
enum AbiName {
    #[default]
    Llvm22,
    Classic,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum FpContractName {
    /// Only where both instructions have the flag `contract`
    Off,
    /// In llvm.fmuladd too
    #[default]
    On,
    /// Anywhere
    Fast,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum LevelName {
    /// Leave loops and memory accesses as they are written
    #[value(name = "0")]
    Zero,
    /// Optimise without making the code longer
    #[value(name = "1")]
    One,
    /// Unroll loops too; 3 means the same
    #[default]
    #[value(name = "2", alias = "3")]
    Two,
}

#[derive(Args)]
#[command(next_help_heading = "Compiling")]
pub struct CompileFlags {
    /// gfx900, an alias such as fiji, or a target id such as gfx906:xnack- [default: the module's target-cpu]
    #[arg(long, value_name = "NAME")]
    mcpu: Option<String>,
    /// The system to compile for [default: the module's triple, else amdgcn-amd-amdhsa]
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// Target features to turn on or off
    #[arg(long, value_name = "+A,-B", allow_hyphen_values = true)]
    mattr: Vec<String>,
    /// From 2 to 6 [default: the module's flag, else 6]
    #[arg(long, value_name = "N")]
    code_object_version: Option<u32>,
    /// Whose rules decide implicit arguments and register budgets
    #[arg(long, value_enum, default_value_t)]
    abi: AbiName,
    /// Where a multiply and an add may be fused, so that the product is not rounded
    #[arg(long, value_enum, default_value_t, value_name = "MODE")]
    fp_contract: FpContractName,
    /// How much to optimise
    #[arg(short = 'O', long, value_enum, default_value_t, value_name = "LEVEL", overrides_with = "opt_level")]
    opt_level: LevelName,
    /// The most threads to use; the output is the same for every N [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Check the result of each pass, register allocation included
    #[arg(long)]
    verify: bool,
    /// Print the code after a pass, on standard error; a wrong name lists the passes
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    dump_after: Vec<String>,
    /// Go on from low IR or machine IR that has been through a pass [default: the one that the file names]
    #[arg(long, value_name = "PASS")]
    start_after: Option<String>,
    /// Print the time that each pass took, on standard error
    #[arg(long)]
    time_passes: bool,
    #[command(flatten)]
    allocation: AllocationFlags,
}

impl CompileFlags {
    /// The name in `--mcpu`, without the features of a target id.
    pub fn processor(&self) -> Option<&str> {
        self.mcpu.as_deref()?.split(':').next()
    }

    pub fn spill(&self) -> SpillName {
        self.allocation.spill
    }

    /// Links and compiles the sources, and prints warnings, dumps and times.
    pub fn compile(&self, sources: &[Source], format: Format) -> Result<Vec<u8>, Failure> {
        Ok(self.compile_with(sources, &self.options(format))?.bytes)
    }

    pub fn compile_with(&self, sources: &[Source], options: &Options) -> Result<Compilation, Failure> {
        let outcome = match sources {
            [only] if is_named_as_assembly(only) => {
                let mut options = options.clone();
                options.file_name = Some(only.name().to_owned());
                wavelift::assemble(only.text(), &options)
            }
            _ => wavelift::compile_linked(sources, options),
        };
        let compilation = outcome.map_err(|error| {
            Failure::compiling(&error, sources).suggesting(self.processor(), wavelift::processors())
        })?;
        for dump in &compilation.dumps {
            print_to_stderr(format!("; after {}\n{}\n", dump.pass, dump.text.trim_end()));
        }
        compilation.warnings.iter().for_each(|warning| warn(warning, sources));
        if self.time_passes {
            print_to_stderr(time_table(&compilation.pass_times));
        }
        Ok(compilation)
    }

    pub fn options(&self, format: Format) -> Options {
        let mut options = Options::default();
        options.format = format;
        options.processor = self.mcpu.clone();
        options.triple = self.mtriple.clone();
        options.features = self.mattr.join(",");
        options.code_object_version = self.code_object_version;
        options.abi = match self.abi {
            AbiName::Llvm22 => Abi::Llvm22,
            AbiName::Classic => Abi::Classic,
        };
        options.fp_contract = match self.fp_contract {
            FpContractName::Off => FpContract::Off,
            FpContractName::On => FpContract::On,
            FpContractName::Fast => FpContract::Fast,
        };
        options.opt_level = match self.opt_level {
            LevelName::Zero => OptLevel::O0,
            LevelName::One => OptLevel::O1,
            LevelName::Two => OptLevel::O2,
        };
        self.allocation.apply(&mut options);
        options.threads = self.threads;
        options.verify = self.verify;
        options.dump_after = self.dump_after.clone();
        options.start_after = self.start_after.clone();
        options
    }
}

/// The library knows assembly by its first statement, but a mistake in that should not be reported as one in IR.
fn is_named_as_assembly(source: &Source) -> bool {
    let extension = Path::new(source.name()).extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("s") || extension.eq_ignore_ascii_case("asm")
}

fn time_table(times: &[PassTime]) -> String {
    let total: Duration = times.iter().map(|pass| pass.time).sum();
    let rows = times.iter().map(|pass| (pass.pass, pass.time)).chain([("total", total)]);
    let mut table = String::new();
    for (pass, time) in rows {
        let share = 100.0 * time.div_duration_f64(total);
        let _ = writeln!(table, "{pass:<16} {:>10.3} ms {share:>5.1}%", time.as_secs_f64() * 1e3);
    }
    table
}
