//! Times wavelift beside llc and ld.lld on the same files, and then each of wavelift's passes.
//! Or shows how wavelift's cost grows with its input.

mod emulator;
mod output;
mod process;
mod scaling;

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};

use clap::Parser;
use output::{Stop, say};
use process::{Cost, TIME_BUDGET, measure, measure_by_turns};
use wavelift::{Options, PassTime};

/// Time wavelift beside llc -O2 and ld.lld, from LLVM IR to a loadable code object
#[derive(Parser)]
#[command(after_help = "Example:\n  cargo build --release && target/release/wavelift-bench examples/*.ll")]
struct Arguments {
    /// LLVM IR for amdhsa
    #[arg(value_name = "FILE.ll", required_unless_present = "scaling")]
    files: Vec<PathBuf>,
    /// The processor to compile for
    #[arg(long, default_value = "gfx900")]
    mcpu: String,
    /// The most runs of each command; the cheapest counts
    #[arg(long, default_value_t = 10)]
    runs: u32,
    /// Time only the library and its passes, which needs no LLVM
    #[arg(long)]
    passes_only: bool,
    /// In place of files, generate inputs of about this many instructions and ten times as many, and compare their costs
    #[arg(long, value_name = "SIZE", num_args = 0..=1, default_missing_value = "10000")]
    #[arg(value_parser = clap::value_parser!(u32).range(100..=1_000_000), conflicts_with_all = ["files", "passes_only"])]
    scaling: Option<u32>,
    /// Time the emulator, on kernels with `launch` and `arg` comments; the code for X.cl is X.ll
    #[arg(long, conflicts_with_all = ["scaling", "passes_only"])]
    emulator: bool,
    /// The wavelift command [default: the one beside this program]
    #[arg(long)]
    wavelift: Option<PathBuf>,
    /// LLVM's compiler
    #[arg(long, default_value = "llc-22")]
    llc: PathBuf,
    /// LLVM's linker
    #[arg(long, default_value = "ld.lld-22")]
    lld: PathBuf,
}

struct Row {
    wavelift: Cost,
    llc: Cost,
    lld: Cost,
}

struct LibraryRun {
    time: Duration,
    passes: Vec<PassTime>,
}

impl Row {
    fn speedup(&self) -> f64 {
        self.llvm_time().div_duration_f64(self.wavelift.cpu)
    }

    fn llvm_time(&self) -> Duration {
        self.llc.cpu + self.lld.cpu
    }

    fn memory_percent(&self) -> f64 {
        100.0 * mebibytes(self.wavelift) / mebibytes(self.llc)
    }
}

fn name(file: &Path) -> String {
    file.file_stem().unwrap_or_default().display().to_string()
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn mebibytes(cost: Cost) -> f64 {
    cost.peak_bytes as f64 / f64::from(1 << 20)
}

impl Arguments {
    fn llc(&self, file: &Path, object: &Path) -> Result<Cost, String> {
        let flags = ["-O2", &format!("-mcpu={}", self.mcpu), "-filetype=obj", "-o"];
        measure(Command::new(&self.llc).args(flags).args([object, file]), self.runs)
    }

    fn wavelift(&self, file: &Path, output: &Path) -> Result<Command, String> {
        let beside = || std::env::current_exe().map(|bench| bench.with_file_name("wavelift"));
        let wavelift = self.wavelift.clone().map_or_else(beside, Ok).map_err(|error| error.to_string())?;
        let mut command = Command::new(wavelift);
        command.args(["compile", "--mcpu", &self.mcpu, "-o"]).args([output, file]);
        Ok(command)
    }

    fn compare_sizes(&self, size: u32) -> Result<(), Stop> {
        let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
        let output = folder.path().join("out.hsaco");
        say!("About {size} instructions and ten times as many, on {}", self.mcpu)?;
        say!("{:<16} {:>26} {:>26}", "", "CPU time in ms", "peak memory in MiB")?;
        say!("{:<16}{}", "shape", format!(" {:>9} {:>9} {:>6}", "small", "large", "ratio").repeat(2))?;
        for (shape, generate) in scaling::SHAPES {
            let compile = |size: u32| {
                let input = folder.path().join(format!("{size}.ll"));
                // Straight to the file, since memory used here would count towards the child's peak.
                let written = File::create(&input).map(BufWriter::new);
                let written = written.and_then(|mut file| generate(&mut file, size).and_then(|()| file.flush()));
                written.map_err(|error| format!("cannot write {}: {error}", input.display()))?;
                self.wavelift(&input, &output)
            };
            let commands = [compile(size)?, compile(10 * size)?];
            let costs = measure_by_turns(commands, self.runs).map_err(|cause| format!("{shape}: {cause}"))?;
            let columns = |[small, large]: [f64; 2]| format!("{small:>9.1} {large:>9.1} {:>6.1}", large / small);
            let times = costs.map(|cost| milliseconds(cost.cpu));
            let peaks = costs.map(mebibytes);
            say!("{shape:<16} {} {}", columns(times), columns(peaks))?;
        }
        Ok(())
    }

    fn compare_processes(&self) -> Result<Vec<Row>, Stop> {
        let folder = tempfile::tempdir().map_err(|error| error.to_string())?;
        let empty = folder.path().join("empty.ll");
        let object = folder.path().join("llc.o");
        let output = folder.path().join("out.hsaco");
        fs::write(&empty, "target triple = \"amdgcn-amd-amdhsa\"").map_err(|error| error.to_string())?;
        let start_up = self.llc(&empty, &object)?.cpu;

        say!("Whole processes on {}: CPU time in ms, and peak memory in MiB", self.mcpu)?;
        say!(
            "{:<32} {:>9} {:>9} {:>7} {:>8} {:>9} {:>7} {:>6}",
            "file",
            "wavelift",
            "llc",
            "ld.lld",
            "speed-up",
            "wavelift",
            "llc",
            "share"
        )?;
        let mut rows = Vec::new();
        for file in &self.files {
            let row = Row {
                wavelift: measure(&mut self.wavelift(file, &output)?, self.runs)?,
                llc: self.llc(file, &object)?,
                lld: measure(Command::new(&self.lld).args(["-shared", "-o"]).args([&output, &object]), self.runs)?,
            };
            let ours = milliseconds(row.wavelift.cpu);
            let llc = milliseconds(row.llc.cpu);
            let lld = milliseconds(row.lld.cpu);
            let our_peak = mebibytes(row.wavelift);
            let llc_peak = mebibytes(row.llc);
            say!(
                "{:<32.32} {ours:>9.2} {llc:>9.1} {lld:>7.1} {:>8.1} {our_peak:>9.1} {llc_peak:>7.1} {:>5.1}%",
                name(file),
                row.speedup(),
                row.memory_percent()
            )?;
            rows.push(row);
        }

        let whole = (rows.iter().map(|row| row.speedup().ln()).sum::<f64>() / rows.len() as f64).exp();
        let llc_work: Duration = rows.iter().map(|row| row.llc.cpu.saturating_sub(start_up)).sum();
        let net = llc_work.div_duration_f64(rows.iter().map(|row| row.wavelift.cpu).sum());
        say!("whole {whole:.1}: the geometric mean of the speed-ups over llc and ld.lld together")?;
        say!("net {net:.1}: the totals, against llc alone less its start-up of {:.1} ms", milliseconds(start_up))?;
        let memory = rows.iter().map(Row::memory_percent).fold(0.0, f64::max);
        say!("memory {memory:.1}%: the largest share of llc's peak\n")?;
        Ok(rows)
    }

    /// The quickest compilation of a file through the library, from text in memory to a code object there.
    fn through_library(&self, file: &Path) -> Result<LibraryRun, String> {
        let source = fs::read(file).map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        let mut options = Options::default();
        options.processor = Some(self.mcpu.clone());
        options.threads = Some(NonZeroUsize::MIN);
        options.file_name = Some(file.display().to_string());
        let once = || {
            let start = Instant::now();
            let passes = wavelift::compile(&source, &options).map_err(|error| error.to_string())?.pass_times;
            Ok::<_, String>(LibraryRun { time: start.elapsed(), passes })
        };
        let start = Instant::now();
        let mut best = once()?;
        for _ in (1..self.runs).take_while(|_| start.elapsed() < TIME_BUDGET) {
            best = std::cmp::min_by_key(best, once()?, |run| run.time);
        }
        Ok(best)
    }

    /// `rows` has one for each file, or none.
    fn time_library(&self, rows: &[Row]) -> Result<(), Stop> {
        let runs = self.files.iter().map(|file| self.through_library(file)).collect::<Result<Vec<_>, _>>()?;
        say!("The library on one thread: ms, and the share of the time of llc and ld.lld where they ran")?;
        for (index, (file, run)) in self.files.iter().zip(&runs).enumerate() {
            let share =
                rows.get(index).map(|row| format!(" {:>6.2}%", 100.0 * run.time.div_duration_f64(row.llvm_time())));
            say!("{:<32.32} {:>9.3}{}", name(file), milliseconds(run.time), share.unwrap_or_default())?;
        }
        print_passes(runs.into_iter().flat_map(|run| run.passes))
    }
}

fn print_passes(passes: impl Iterator<Item = PassTime>) -> Result<(), Stop> {
    let mut totals: Vec<PassTime> = Vec::new();
    for pass in passes {
        match totals.iter_mut().find(|total| total.pass == pass.pass) {
            Some(total) => total.time += pass.time,
            None => totals.push(pass),
        }
    }
    let all: Duration = totals.iter().map(|total| total.time).sum();
    say!("\nIts passes: ms over all files")?;
    for (pass, time) in totals.iter().map(|total| (total.pass, total.time)).chain([("total", all)]) {
        say!("{pass:<16} {:>10.3} {:>5.1}%", milliseconds(time), 100.0 * time.div_duration_f64(all))?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match arguments.scaling {
        Some(size) => arguments.compare_sizes(size),
        None if arguments.emulator => emulator::report(&arguments.files, &arguments.mcpu, arguments.runs),
        None if arguments.passes_only => arguments.time_library(&[]),
        // The processes go first, while this one is still small: a child's peak memory is never reported below its
        // parent's.
        None => arguments.compare_processes().and_then(|rows| arguments.time_library(&rows)),
    };
    match outcome {
        Ok(()) | Err(Stop::ClosedPipe) => ExitCode::SUCCESS,
        Err(Stop::Failed(cause)) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}
