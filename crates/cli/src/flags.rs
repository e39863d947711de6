//! The flags of every command that compiles.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use clap::Args;
use wavelift::{Compilation, Format, Options, PassTime, Source};
use wavelift_interface::{AllocationFlags, CodeFlags, SpillName};

use crate::Failure;
use crate::failure::{print_to_stderr, warn};

#[derive(Args)]
#[command(next_help_heading = "Compiling")]
pub struct CompileFlags {
    #[command(flatten)]
    code: CodeFlags,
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
    pub fn processor(&self) -> Option<&str> {
        self.code.processor()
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
        self.code.apply(&mut options);
        self.allocation.apply(&mut options);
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
