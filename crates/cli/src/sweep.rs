//! `wavelift sweep`: compiles each file under every policy and occupancy target, and compares the variants.

mod output;
mod runner;
mod variant;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use wavelift::{Compilation, ErrorKind, Format, Options};

use self::runner::Runner;
use self::variant::{Kernel, Measures, Variant};
use crate::files::Output;
use crate::prose::{listed, plural, printable};
use crate::report::{check_lds_fits, keep_kernel, output_path, reporting};
use crate::run::LaunchFlags;
use crate::{CompileFlags, Failure, files};

const EXAMPLES: &str = "\
With --arg or --grid, each variant is run as by `wavelift run`, and must leave the same bytes in every buffer.

Examples:
  wavelift sweep tile.ll --mcpu gfx900 --html sweep.html
  wavelift sweep *.ll --mcpu gfx900 --targets none,8 --csv sweep.csv
  wavelift sweep saxpy.ll --mcpu gfx900 --arg f32=2.5 --arg 'f32[64]=iota' --arg 'f32[64]=1' --arg u32=64";

/// A compilation is timed this often, or until it has taken this long, and the shortest time counts.
const MOST_TIMINGS: usize = 3;
const ENOUGH_TIMING: Duration = Duration::from_millis(50);

#[derive(Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub struct Arguments {
    /// LLVM IR text, or - for standard input
    #[arg(value_name = "IN.ll", required = true)]
    inputs: Vec<PathBuf>,
    /// The policies to try [default: that of --regalloc, else all]
    #[arg(long, value_name = "POLICY,..", value_delimiter = ',', conflicts_with = "regalloc")]
    policies: Vec<String>,
    /// The values of --waves to try, or none to leave it out [default: that of --waves, else none and all]
    #[arg(long, value_name = "N,..", value_delimiter = ',', value_parser = parse_target, conflicts_with = "waves")]
    targets: Vec<Target>,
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

/// The waves per SIMD that a variant is compiled for, if any.
type Target = Option<u32>;

fn parse_target(text: &str) -> Result<Target, &'static str> {
    if text == "none" { Ok(None) } else { text.parse().map(Some).map_err(|_| "expected a number of waves, or none") }
}

/// One file, with what its variants are compared against.
struct Subject {
    source: Vec<u8>,
    options: Options,
    runner: Option<Runner>,
    kernels: Vec<Kernel>,
    most_waves: u32,
}

impl Arguments {
    /// Compiles and runs a file with the flags as they were given. What fails here would fail in every variant.
    fn load(&self, path: &Path) -> Result<Subject, Failure> {
        let source = files::read(path)?;
        let mut options = self.flags.options(path, Format::CodeObject);
        options.dynamic_lds = self.launch.launch().dynamic_lds;
        let mut compilation = self.flags.compile_with(&source, &reporting(options.clone()))?;
        keep_kernel(&mut compilation.reports, self.launch.kernel.as_deref())?;
        compilation.reports.iter().try_for_each(check_lds_fits)?;
        let runner = self.launch.is_given().then(|| Runner::new(&self.launch, path, &compilation.bytes)).transpose()?;
        // A launch is of one kernel, which is the only one that still has a report.
        let is_launched = |kernel: &&wavelift::Kernel| compilation.reports.iter().any(|own| own.name == kernel.name);
        if let (Some(runner), Some(kernel)) = (&runner, compilation.kernels.iter().find(is_launched)) {
            options.dynamic_lds = runner.dynamic_lds(kernel);
        }
        let limits = compilation.reports.iter().flat_map(|report| &report.limits);
        Ok(Subject {
            most_waves: limits.map(|limit| limit.waves).max().unwrap_or(0),
            kernels: compilation.reports.iter().map(|report| Kernel::new(files::name(path), report)).collect(),
            source,
            options,
            runner,
        })
    }

    fn choices(&self, Subject { options, most_waves, .. }: &Subject) -> Vec<(String, Target)> {
        let policies = match &options.regalloc {
            Some(policy) => vec![policy.clone()],
            None if self.policies.is_empty() => wavelift::policy::builtins().map(|policy| policy.name.into()).collect(),
            None => self.policies.clone(),
        };
        let targets = match options.waves {
            Some(waves) => vec![Some(waves)],
            None if self.targets.is_empty() => [None].into_iter().chain((1..=*most_waves).map(Some)).collect(),
            None => self.targets.clone(),
        };
        policies.iter().flat_map(|policy| targets.iter().map(|&target| (policy.clone(), target))).collect()
    }

    fn sweep(&self, path: &Path, title: String) -> Result<Vec<Kernel>, Failure> {
        let mut subject = self.load(path)?;
        let choices = self.choices(&subject);
        // It shows only on a terminal, and clears itself when it is dropped.
        let style = ProgressStyle::with_template("{prefix} [{bar:24}] {pos}/{len}, {eta} left: {wide_msg}");
        let style = style.map_err(Failure::refused)?.progress_chars("=> ");
        let progress = ProgressBar::new(choices.len() as u64).with_style(style).with_prefix(title);
        for (policy, target) in choices {
            progress.set_message(format!("{policy}, target {}", output::target_name(target)));
            subject.add_variant(policy, target, self.launch.kernel.as_deref())?;
            progress.inc(1);
        }
        subject.kernels.iter_mut().for_each(Kernel::mark_best);
        Ok(subject.kernels)
    }
}

impl Subject {
    /// Adds a row to each kernel. Only a mistake in the options is a failure; any other becomes the row.
    fn add_variant(&mut self, policy: String, target: Target, kernel: Option<&str>) -> Result<(), Failure> {
        let mut options = self.options.clone();
        (options.regalloc, options.waves) = (Some(policy.clone()), target);
        let outcome = match wavelift::compile(&self.source, &reporting(options.clone())) {
            Err(error) if error.kind == ErrorKind::Options => return Err(Failure::compiling(&error, &self.source)),
            Err(error) => Err(variant::Error::compiling(error)),
            Ok(mut compilation) => {
                keep_kernel(&mut compilation.reports, kernel)?;
                self.measure(&compilation, &options)
            }
        };
        for (index, kernel) in self.kernels.iter_mut().enumerate() {
            let outcome = outcome.as_ref().map(|measures| measures[index]).map_err(variant::Error::clone);
            kernel.variants.push(Variant { policy: policy.clone(), target, outcome, is_best: false });
        }
        Ok(())
    }

    fn measure(&mut self, compilation: &Compilation, options: &Options) -> Result<Vec<Measures>, variant::Error> {
        let cost = self.runner.as_mut().map(|runner| runner.confirm(&compilation.bytes)).transpose();
        let (cost, time) = (cost.map_err(variant::Error::Wrong)?, self.compile_time(options));
        Ok(compilation.reports.iter().map(|report| Measures::new(report, time, cost)).collect())
    }

    /// Measured apart, since making a report takes time too.
    fn compile_time(&self, options: &Options) -> Duration {
        let mut times: Vec<Duration> = Vec::new();
        while times.len() < MOST_TIMINGS && times.iter().sum::<Duration>() < ENOUGH_TIMING {
            let passes = wavelift::compile(&self.source, options).into_iter().flat_map(|done| done.pass_times);
            times.push(passes.map(|pass| pass.time).sum());
        }
        times.into_iter().min().unwrap_or_default()
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let paths = [&arguments.json, &arguments.csv, &arguments.html].into_iter().map(Option::as_deref);
    let outputs = paths.zip([output::json, output::csv, output::page]).filter_map(|(path, form)| Some((path?, form)));
    let (printed, saved): (Vec<_>, Vec<_>) = outputs.partition(|(path, _)| files::is_standard_stream(path));
    if printed.len() > 1 {
        return Err(Failure::wrong_call("only one of --json, --csv and --html can go without a PATH"));
    }
    let saved: Vec<_> =
        saved.into_iter().map(|(path, form)| Ok((Output::new(path)?, form))).collect::<Result<_, Failure>>()?;
    let argument_files = arguments.launch.files().map(|(_, path)| path);
    let inputs = Vec::from_iter(arguments.inputs.iter().map(PathBuf::as_path).chain(argument_files));
    files::check_apart(&inputs, &Vec::from_iter(saved.iter().map(|(output, _)| output).chain([&Output::standard()])))?;

    let (mut kernels, mut failures, mut unswept) = (Vec::new(), Vec::new(), Vec::new());
    for (index, path) in arguments.inputs.iter().enumerate() {
        let title = format!("{} ({} of {})", printable(&files::name(path)), index + 1, arguments.inputs.len());
        match arguments.sweep(path, title) {
            Ok(own) => kernels.extend(own),
            Err(failure) if arguments.inputs.len() == 1 => return Err(failure),
            Err(failure) => {
                // A wrong flag fails every file in the same words.
                if !failures.contains(&failure) {
                    failure.report();
                    failures.push(failure);
                }
                unswept.push(files::name(path));
            }
        }
    }

    // A closed pipe must neither cost a file nor hide a failure.
    let table = match printed.first() {
        Some((_, form)) => files::print(form(&kernels)?),
        None => files::print(output::text(&kernels)),
    };
    let contents: Vec<_> =
        saved.iter().map(|(output, form)| Ok((output, form(&kernels)?))).collect::<Result<_, Failure>>()?;
    match files::write_all(&contents) {
        Err(failure) if failure.is_closed_pipe() => {}
        written => written?,
    }
    let variants = kernels.iter().flat_map(|kernel| &kernel.variants);
    match variants.filter(|variant| matches!(variant.outcome, Err(variant::Error::Wrong(_)))).count() as u32 {
        0 if unswept.is_empty() => table,
        0 => Err(Failure::summing_up(&failures, format!("{} could not be swept", listed(&unswept)))),
        wrong => {
            Err(Failure::refused(format!("{} went wrong; each has the cause in its row", plural(wrong, "variant"))))
        }
    }
}
