//! `wavelift sweep`: turns the flags into variants for the library's sweep, and writes what that measured.

mod output;
mod records;
mod results;

use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use wavelift::report::Report;
use wavelift::sweep::{Sweep, SweepError};
use wavelift::{Format, Options, RunErrorKind, Source};
use wavelift_emu::Argument;
use wavelift_interface::SpillName;

use self::results::{Choice, Kernel, Target, Variant};
use crate::files::Output;
use crate::prose::{listed, plural, printable};
use crate::report::{check_lds_fits, keep_kernel, output_path, reporting};
use crate::run::LaunchFlags;
use crate::{CompileFlags, Failure, files};

const EXAMPLES: &str = "\
With --arg or --grid, each variant is run as by `wavelift run`, and must leave the same bytes in every buffer.
The one with the fewest modelled elapsed cycles wins.

Examples:
  wavelift sweep tile.ll --mcpu gfx900 --html sweep.html
  wavelift sweep *.ll --mcpu gfx900 --targets none,8 --spills furthest,rarest --csv sweep.csv
  wavelift sweep saxpy.ll --mcpu gfx900 --baseline llc.hsaco \\
    --arg f32=2.5 --arg 'f32[64]=iota' --arg 'f32[64]=1' --arg u32=64";

#[derive(Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// LLVM IR text, or - for standard input; each file is swept on its own
    #[arg(value_name = "IN.ll", required = true)]
    inputs: Vec<PathBuf>,
    /// LLVM IR to link with each input; it can be repeated
    #[arg(long, value_name = "LIB.ll")]
    link: Vec<PathBuf>,
    /// The policies to try [default: that of --regalloc, else all]
    #[arg(long, value_name = "POLICY,..", value_delimiter = ',', conflicts_with = "regalloc")]
    policies: Vec<String>,
    /// The spill heuristics to try [default: that of --spill]
    #[arg(long, value_enum, value_name = "HEURISTIC,..", value_delimiter = ',', conflicts_with = "spill")]
    spills: Vec<SpillName>,
    /// The values of --waves to try, or none to leave it out [default: that of --waves, else none and all]
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = parse_target, conflicts_with = "waves")]
    targets: Vec<Target>,
    /// A code object from another compiler, to show and run beside the variants
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write every variant as JSON; without PATH, print that in place of the table
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-", value_parser = output_path)]
    json: Option<PathBuf>,
    /// The same as CSV
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-", value_parser = output_path)]
    csv: Option<PathBuf>,
    /// The same as a page with a plot
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = "-", value_parser = output_path)]
    html: Option<PathBuf>,
    #[command(flatten)]
    launch: LaunchFlags,
    #[command(flatten)]
    flags: CompileFlags,
}

fn parse_target(text: &str) -> Result<Target, &'static str> {
    if text == "none" { Ok(None) } else { text.parse().map(Some).map_err(|_| "expected a number of waves, or none") }
}

/// Makes the contents of `--json`, `--csv` or `--html`.
type Render = fn(&[Kernel]) -> Result<Vec<u8>, Failure>;

/// The forms that were asked for.
#[derive(Default)]
struct Destinations {
    /// The one that takes the table's place on standard output.
    printed: Option<Render>,
    saved: Vec<(Output, Render)>,
}

struct Baseline<'a> {
    path: &'a Path,
    code: Vec<u8>,
}

impl Arguments {
    fn destinations(&self) -> Result<Destinations, Failure> {
        let forms: [(_, Render); 3] =
            [(&self.json, records::json), (&self.csv, records::csv), (&self.html, output::page)];
        let mut destinations = Destinations::default();
        for (path, render) in forms {
            let Some(path) = path else { continue };
            if !files::is_standard_stream(path) {
                destinations.saved.push((Output::new(path)?, render));
            } else if destinations.printed.replace(render).is_some() {
                return Err(Failure::wrong_call("only one of --json, --csv and --html can go without a PATH"));
            }
        }
        let mut inputs: Vec<&Path> =
            self.inputs.iter().chain(&self.link).chain(&self.baseline).map(PathBuf::as_path).collect();
        inputs.extend(self.launch.files().map(|(_, path)| path));
        let standard = Output::standard();
        let outputs: Vec<&Output> = destinations.saved.iter().map(|(output, _)| output).chain([&standard]).collect();
        files::check_distinct(&inputs, &outputs)?;
        Ok(destinations)
    }

    /// Every combination of the axes. `reports` are those of the flags as they were given.
    fn choices(&self, options: &Options, reports: &[Report]) -> Vec<Choice> {
        let policies = match &options.regalloc {
            Some(policy) => vec![policy.clone()],
            None if self.policies.is_empty() => wavelift::policy::builtins().map(|policy| policy.name.into()).collect(),
            None => self.policies.clone(),
        };
        let spills = if self.spills.is_empty() { vec![self.flags.spill()] } else { self.spills.clone() };
        let most_waves = reports.iter().flat_map(|report| &report.limits).map(|limit| limit.waves).max().unwrap_or(0);
        let targets = match options.waves {
            Some(waves) => vec![Some(waves)],
            None if self.targets.is_empty() => [None].into_iter().chain((1..=most_waves).map(Some)).collect(),
            None => self.targets.clone(),
        };
        let mut choices = Vec::new();
        for policy in &policies {
            for &spill in &spills {
                choices.extend(targets.iter().map(|&target| Choice { policy: policy.clone(), spill, target }));
            }
        }
        choices
    }

    fn start(&self, path: &Path, sources: &[Source], options: &Options) -> Result<Sweep, Failure> {
        let sweep = if self.launch.is_given() {
            let (mut arguments, _) = self.launch.arguments()?;
            let arguments: Vec<_> = arguments.iter_mut().map(library_argument).collect();
            Sweep::linked_with_launch(sources, options, &self.launch.library_launch(), &arguments)
        } else {
            Sweep::linked(sources, options)
        };
        sweep.map_err(|error| failure(error, path, sources))
    }

    fn sweep_file(
        &self,
        path: &Path,
        libraries: &[Source],
        baseline: Option<&Baseline>,
        title: String,
    ) -> Result<Vec<Kernel>, Failure> {
        let mut sources = vec![Source::new(files::name(path), files::read(path)?)];
        sources.extend_from_slice(libraries);
        let mut options = self.flags.options(Format::CodeObject);
        options.dynamic_lds = self.launch.dynamic_lds;
        // This compilation prints the warnings once, and finds the kernels.
        let mut reports = self.flags.compile_with(&sources, &reporting(options.clone()))?.reports;
        keep_kernel(&mut reports, self.launch.kernel.as_deref())?;
        reports.iter().try_for_each(check_lds_fits).map_err(Failure::wrong_call)?;

        let mut sweep = self.start(path, &sources, &options)?;
        // The choice behind each row of the sweep.
        let mut row_choices = Vec::new();
        if let Some(Baseline { path, code }) = baseline {
            sweep.add_baseline(files::name(path), code).map_err(|error| failure(error, path, &[]))?;
            row_choices.push(None);
        }
        let choices = self.choices(&options, &reports);
        let progress = progress_bar(title, choices.len())?;
        for choice in choices {
            progress.set_message(choice.flags());
            options.regalloc = Some(choice.policy.clone());
            options.spill = choice.spill.into();
            options.waves = choice.target;
            sweep.add(choice.flags(), &options).map_err(|error| failure(error, path, &sources))?;
            row_choices.push(Some(choice));
            progress.inc(1);
        }

        let kernel = |report: Report| {
            let rows = row_choices.iter().cloned().zip(sweep.rows(&report.name));
            let variants = rows.map(|(choice, row)| Variant { choice, row }).collect();
            Kernel { file: files::name(path), name: report.name, processor: report.processor, variants }
        };
        Ok(reports.into_iter().map(kernel).collect())
    }
}

fn library_argument(argument: &mut Argument) -> wavelift::Argument<'_> {
    match argument {
        Argument::Value(bytes) => wavelift::Argument::Value(bytes),
        Argument::Buffer(bytes) => wavelift::Argument::Buffer(bytes),
        Argument::Local(size) => wavelift::Argument::Local(*size),
    }
}

/// `path` is the file that the error is about, and `sources` are what it was compiled from.
fn failure(error: SweepError, path: &Path, sources: &[Source]) -> Failure {
    match error {
        SweepError::Compile(error) => Failure::compiling(&error, sources),
        SweepError::Run(error) if error.kind == RunErrorKind::Launch => Failure::wrong_call(error),
        SweepError::Run(error) if error.kind == RunErrorKind::Fault => Failure::refused(error),
        other => Failure::refused(format!("{}: {other}", files::name(path))),
    }
}

/// It shows only on a terminal, and clears itself when it is dropped.
fn progress_bar(title: String, length: usize) -> Result<ProgressBar, Failure> {
    let style = ProgressStyle::with_template("{prefix} [{bar:24}] {pos}/{len}, {eta} left: {wide_msg}");
    let style = style.map_err(Failure::refused)?.progress_chars("=> ");
    Ok(ProgressBar::new(length as u64).with_style(style).with_prefix(title))
}

impl Destinations {
    fn print(&self, kernels: &[Kernel]) -> Result<(), Failure> {
        match self.printed {
            Some(render) => files::print(render(kernels)?),
            None => files::print(output::text(kernels)),
        }
    }

    fn save(&self, kernels: &[Kernel]) -> Result<(), Failure> {
        let mut contents = Vec::new();
        for (output, render) in &self.saved {
            contents.push((output, render(kernels)?));
        }
        match files::write_all(&contents) {
            Err(failure) if failure.is_closed_pipe() => Ok(()),
            written => written,
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let destinations = arguments.destinations()?;
    let baseline = match &arguments.baseline {
        Some(path) => Some(Baseline { path, code: files::read(path)? }),
        None => None,
    };

    if arguments.link.iter().any(|path| files::is_standard_stream(path)) {
        files::check_one_standard_input(arguments.inputs.iter().chain(&arguments.link))?;
    }
    let libraries = files::read_sources(&arguments.link)?;

    let mut kernels = Vec::new();
    let mut failures = Vec::new();
    let mut failed_files = Vec::new();
    for (index, path) in arguments.inputs.iter().enumerate() {
        let title = format!("{} ({} of {})", printable(&files::name(path)), index + 1, arguments.inputs.len());
        match arguments.sweep_file(path, &libraries, baseline.as_ref(), title) {
            Ok(swept) => kernels.extend(swept),
            Err(failure) if arguments.inputs.len() == 1 => return Err(failure),
            Err(failure) => {
                // A wrong flag fails every file in the same words, and is reported once.
                if !failures.contains(&failure) {
                    failure.report();
                    failures.push(failure);
                }
                failed_files.push(files::name(path));
            }
        }
    }

    // A failure to print comes last, so that a closed pipe neither costs a file nor hides another failure.
    let printed = destinations.print(&kernels);
    destinations.save(&kernels)?;
    let wrong = kernels.iter().flat_map(|kernel| &kernel.variants).filter(|variant| variant.went_wrong()).count();
    if wrong > 0 {
        let variants = plural(wrong as u32, "variant");
        return Err(Failure::refused(format!("{variants} went wrong; each has the cause in its row")));
    }
    if !failed_files.is_empty() {
        return Err(Failure::summing_up(&failures, format!("{} could not be swept", listed(&failed_files))));
    }
    printed
}
