//! The `difftest` command.

use std::cell::Cell;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use clap::Parser;
use clap::builder::PossibleValuesParser;
use rayon::prelude::*;
use wavelift::OptLevel;
use wavelift_difftest::{
    Compiler, Failure, Feature, Knobs, PROCESSORS, Plan, Program, Stage, check, shrink, write_reproduction,
};

/// Compiles random programs, runs them on the emulator and compares the results with an interpreter's.
#[derive(Parser)]
struct Options {
    /// One seed, or a range such as 0..1000
    #[arg(long, default_value = "0..100", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// The processors, which take the seeds in turn
    #[arg(long, default_values = PROCESSORS, value_delimiter = ',', value_parser = parse_processor)]
    mcpu: Vec<String>,
    /// About how many statements a kernel has
    #[arg(long, default_value_t = 30)]
    size: usize,
    /// Constructs to leave out
    #[arg(long, value_delimiter = ',')]
    without: Vec<Feature>,
    /// The register allocation policy [default: each seed picks its own]
    #[arg(long, value_parser = PossibleValuesParser::new(wavelift::policy::builtins().map(|policy| policy.name)))]
    regalloc: Option<String>,
    /// The optimisation level: 0, 1 or 2 [default: each seed picks its own, mostly 2]
    #[arg(long, value_name = "LEVEL", value_parser = parse_level, conflicts_with = "llc")]
    opt_level: Option<OptLevel>,
    /// Compile with llc-22 and ld.lld-22 instead, at this optimisation level
    #[arg(long, value_name = "LEVEL", num_args = 0..=1, default_missing_value = "2", conflicts_with = "regalloc")]
    llc: Option<u8>,
    /// Stop after this many failures
    #[arg(long, default_value_t = 5)]
    max_failures: usize,
    /// Write failing programs as they are
    #[arg(long)]
    no_shrink: bool,
    /// Where to write failing programs
    #[arg(long, default_value = "target/difftest")]
    out: PathBuf,
    /// Only print the programs
    #[arg(long)]
    print: bool,
}

fn parse_seeds(text: &str) -> Result<Range<u64>, std::num::ParseIntError> {
    match text.split_once("..") {
        Some((start, end)) => Ok(start.parse()?..end.parse()?),
        None => text.parse().map(|seed: u64| seed..seed.saturating_add(1)),
    }
}

fn parse_level(text: &str) -> Result<OptLevel, &'static str> {
    match text {
        "0" => Ok(OptLevel::O0),
        "1" => Ok(OptLevel::O1),
        "2" => Ok(OptLevel::O2),
        _ => Err("the levels are 0, 1 and 2"),
    }
}

/// An empty module compiles for any target id that is right.
fn parse_processor(id: &str) -> Result<String, wavelift::Error> {
    let mut options = wavelift::Options::default();
    options.processor = Some(id.to_owned());
    wavelift::compile("", &options).map(|_| id.to_owned())
}

thread_local! {
    /// Shrinking repeats a panic many times, and one report is enough.
    static SHRINKING: Cell<bool> = const { Cell::new(false) };
}

impl Options {
    fn processor(&self, seed: u64) -> &str {
        &self.mcpu[(seed % self.mcpu.len() as u64) as usize]
    }

    fn plan(&self, seed: u64) -> Plan {
        let mut without = self.without.clone();
        without.extend(self.llc.iter().flat_map(|_| Feature::LACKING_IN_LLVM));
        Plan::generate(seed, self.size, self.processor(seed), &without)
    }

    /// Checks one seed, reports a failure, and returns whether it passed.
    fn test(&self, seed: u64) -> bool {
        let mut plan = self.plan(seed);
        let mut knobs = Knobs::generate(&plan, !self.without.contains(&Feature::Budgets));
        knobs.regalloc = self.regalloc.clone().unwrap_or(knobs.regalloc);
        knobs.opt_level = self.opt_level.unwrap_or(knobs.opt_level);
        let compiler = self.llc.map_or(Compiler::Wavelift(knobs), Compiler::Llc);
        let processor = self.processor(seed);
        let failure_of = |plan: &Plan| check(&Program::new(plan), &compiler, processor).err();
        let Some(first) = failure_of(&plan) else { return true };
        SHRINKING.set(true);
        if !self.no_shrink {
            plan = shrink(plan, |plan| failure_of(plan).is_some_and(|failure| is_alike(&failure, &first)));
        }
        let failure = failure_of(&plan).unwrap_or(first);
        SHRINKING.set(false);
        let folder = self.out.join(format!("{seed}-{}", processor.replace(':', "_")));
        let place = match write_reproduction(&folder, &Program::new(&plan), &compiler, processor, &failure) {
            Ok(path) => path.display().to_string(),
            Err(error) => format!("cannot write to {}: {error}", folder.display()),
        };
        print(format!("seed {seed} on {processor}: {failure}\n    {place}\n"));
        false
    }
}

/// Whether two failures may have one cause. Their messages must start alike, but for numbers.
fn is_alike(a: &Failure, b: &Failure) -> bool {
    let words = |failure: &Failure| failure.message.chars().filter(|c| c.is_alphabetic()).take(24).collect::<String>();
    a.stage == b.stage && (a.stage == Stage::Compare || words(a) == words(b))
}

/// If no one reads this, the exit status and the files still give the verdict.
fn print(text: String) {
    let _ = io::stdout().write_all(text.as_bytes());
}

fn main() -> ExitCode {
    let options = Options::parse();
    if options.print {
        let write = |seed| write!(io::stdout(), "{}", Program::new(&options.plan(seed)).text());
        return match options.seeds.clone().try_for_each(write) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                eprintln!("error: cannot write to standard output: {error}");
                ExitCode::FAILURE
            }
            _ => ExitCode::SUCCESS,
        };
    }
    let report_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !SHRINKING.get() {
            report_panic(panic);
        }
    }));
    let passed = AtomicUsize::new(0);
    let failed = AtomicUsize::new(0);
    let seeds = options.seeds.clone().take_while(|_| failed.load(Ordering::Relaxed) < options.max_failures);
    seeds.par_bridge().for_each(|seed| {
        let count = if options.test(seed) { &passed } else { &failed };
        count.fetch_add(1, Ordering::Relaxed);
    });
    let passed = passed.into_inner();
    let failed = failed.into_inner();
    print(format!("{passed} programs passed, {failed} failed\n"));
    if failed == 0 && passed > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
