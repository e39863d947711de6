//! `wavelift report`.

pub mod facts;
mod json;
mod page;
mod sections;
mod source;
mod summary;
mod views;

use std::path::PathBuf;

use clap::Args;
use wavelift::report::{Report, Resource};
use wavelift::{Format, Options};

pub use self::views::Views;
use crate::files::Output;
use crate::{CompileFlags, Failure, files};

const EXAMPLES: &str = "\
Examples:
  wavelift report tile.ll --mcpu gfx900                    Say why it spills, and what would gain a wave
  wavelift report tile.ll --mcpu gfx900 --html tile.html   Draw the pressure and the registers too";

#[derive(Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// LLVM IR text, or - for standard input; several files are linked
    #[arg(value_name = "IN.ll", required = true)]
    inputs: Vec<PathBuf>,
    /// Report on this kernel only
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// LDS that the launch will add for each work-group, to count in the occupancy
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    dynamic_lds: u32,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    /// Write a page with pictures; without PATH, print it in place of text
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-", value_parser = output_path)]
    html: Option<PathBuf>,
    #[command(flatten)]
    flags: CompileFlags,
}

/// A flag whose value is optional would otherwise take an input that follows it for the file to overwrite.
pub fn output_path(text: &str) -> Result<PathBuf, &'static str> {
    match text.to_ascii_lowercase().ends_with(".ll") {
        true => Err("this would overwrite an input; name the inputs before the flag"),
        false => Ok(text.into()),
    }
}

/// Keeps only the kernel with this name, if one is given.
pub fn keep_kernel(reports: &mut Vec<Report>, name: Option<&str>) -> Result<(), Failure> {
    let Some(name) = name else { return Ok(()) };
    if reports.iter().all(|report| report.name != name) {
        let names: Vec<_> = reports.iter().map(|report| report.name.as_str()).collect();
        let message = format!("there is no kernel `{name}`; the module has: {}", names.join(", "));
        return Err(Failure::wrong_call(message).suggesting(Some(name), names.into_iter()));
    }
    reports.retain(|report| report.name == name);
    Ok(())
}

/// Refuses more dynamic LDS than the kernel could be launched with.
pub fn check_lds_fits(report: &Report) -> Result<(), String> {
    let limit = report.limits.iter().find(|limit| limit.resource == Resource::Lds && limit.waves == 0);
    let Some(excess) = limit.and_then(|limit| limit.excess) else { return Ok(()) };
    let needed = facts::total_lds_bytes(report);
    Err(format!(
        "a work-group of `{}` needs {needed} bytes of LDS, but {} has {}",
        report.name,
        report.processor,
        needed - excess
    ))
}

pub fn reporting(mut options: Options) -> Options {
    options.report = true;
    options
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let page = arguments.html.as_deref().map(Output::new).transpose()?;
    let prints_page = arguments.html.as_deref().is_some_and(files::is_standard_stream);
    if prints_page && arguments.json {
        return Err(Failure::wrong_call("--json takes standard output, so --html needs a PATH"));
    }
    let inputs = Vec::from_iter(arguments.inputs.iter().map(PathBuf::as_path));
    files::check_distinct(&inputs, &Vec::from_iter(page.iter().chain([&Output::standard()])))?;
    let sources = files::read_sources(&arguments.inputs)?;
    let mut options = reporting(arguments.flags.options(Format::CodeObject));
    options.dynamic_lds = arguments.dynamic_lds;
    let mut compilation = arguments.flags.compile_with(&sources, &options)?;
    keep_kernel(&mut compilation.reports, arguments.kernel.as_deref())?;
    compilation.reports.iter().try_for_each(check_lds_fits).map_err(Failure::wrong_call)?;

    let views = Views::new(&compilation, &sources, &options);
    if let Some(page) = &page {
        files::write_all(&[(page, views.html())])?;
    }
    if arguments.json {
        files::print(views.json())
    } else if prints_page {
        Ok(())
    } else {
        files::print(views.text())
    }
}
