//! Measures how many wave instructions the emulator executes in a second.
//!
//! A kernel describes its launch in comments that start a line, with `;` or `//`:
//!
//! ```text
//! ; launch 32,24 by 16,8              the grid and the work-group
//! ; arg out f32[768]                  a buffer of zeros
//! ; arg in f32[768] random -1 1       a buffer of numbers in a range; `inout` means the same
//! ; arg in u32[100] iota              a buffer that counts from 0
//! ; arg i32x2 -1 2                    a scalar or a vector
//! ; arg local 1024                    bytes of LDS
//! ```

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use half::f16;
use wavelift::{Argument, Launch, Options};

use crate::output::{Stop, say};
use crate::process::TIME_BUDGET;

#[derive(Clone)]
enum Input {
    Value(Vec<u8>),
    Buffer(Vec<u8>),
    Local(u32),
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, String> {
    text.parse().map_err(|_| format!("`{text}` is not a number that fits here"))
}

/// A number type such as `f32`.
#[derive(Clone, Copy)]
struct Element {
    is_float: bool,
    size: usize,
}

impl Element {
    fn named(name: &str) -> Result<Self, String> {
        match name.split_at_checked(1) {
            Some(("i" | "u", bits @ "8") | ("i" | "u" | "f", bits @ ("16" | "32" | "64"))) => {
                Ok(Self { is_float: name.starts_with('f'), size: number::<usize>(bits)? / 8 })
            }
            _ => Err(format!("`{name}` is not a number type")),
        }
    }

    /// The bytes of a number from `least` to `most`.
    fn between(self, least: &str, most: &str, random: &mut fastrand::Rng) -> Result<Vec<u8>, String> {
        let bits = if self.is_float {
            let least: f64 = number(least)?;
            let most: f64 = number(most)?;
            let value = least + (most - least) * random.f64();
            match self.size {
                2 => f16::from_f64(value).to_bits().into(),
                4 => (value as f32).to_bits().into(),
                _ => value.to_bits(),
            }
        } else {
            let least: i128 = number(least)?;
            let most: i128 = number(most)?;
            random.i128(least.min(most)..=most.max(least)) as u64
        };
        Ok(bits.to_le_bytes()[..self.size].to_vec())
    }
}

fn input(words: &[&str], random: &mut fastrand::Rng) -> Result<Input, String> {
    let join = |parts: Result<Vec<Vec<u8>>, String>| parts.map(|parts| parts.concat());
    match *words {
        ["local", size] => Ok(Input::Local(number(size)?)),
        ["in" | "out" | "inout", shape, ref contents @ ..] => {
            let (name, count) = shape.trim_end_matches(']').split_once('[').ok_or("expected TYPE[LENGTH]")?;
            let element = Element::named(name)?;
            let count = number::<u32>(count)?;
            let part = |index: u32| match *contents {
                [] => element.between("0", "0", random),
                ["iota"] => element.between(&index.to_string(), &index.to_string(), random),
                ["random", least, most] => element.between(least, most, random),
                _ => Err("expected `iota`, `random LEAST MOST` or nothing after the buffer's type".to_owned()),
            };
            join((0..count).map(part).collect()).map(Input::Buffer)
        }
        [name, ref values @ ..] => {
            let element = Element::named(name.split_once('x').map_or(name, |(name, _)| name))?;
            join(values.iter().map(|value| element.between(value, value, random)).collect()).map(Input::Value)
        }
        [] => Err("expected a type".to_owned()),
    }
}

/// A compiled kernel, ready to run.
struct Workload {
    code: Vec<u8>,
    launch: Launch,
    inputs: Vec<Input>,
}

impl Workload {
    /// The comments come from `file`, and the code from the `.ll` file of the same name.
    fn read(file: &Path, processor: &str) -> Result<Self, String> {
        let read =
            |path: &Path| fs::read_to_string(path).map_err(|error| format!("cannot read {}: {error}", path.display()));
        let mut launch = Launch::default();
        let mut inputs = Vec::new();
        let mut random = fastrand::Rng::with_seed(0);
        let extent = |text: &str| text.split(',').map(number).collect::<Result<Vec<u32>, _>>();
        for (line, text) in (1..).zip(read(file)?.trim_start_matches('\u{feff}').lines()) {
            let place = |cause| format!("{}:{line}: {cause}", file.display());
            match text.split_whitespace().collect::<Vec<_>>()[..] {
                [";" | "//", "launch", grid, "by", block] => {
                    launch.grid = extent(grid).map_err(place)?;
                    launch.block = extent(block).map_err(place)?;
                }
                [";" | "//", "arg", ref words @ ..] => inputs.push(input(words, &mut random).map_err(place)?),
                _ => {}
            }
        }
        if launch.grid.is_empty() {
            return Err(format!("{} has no comment such as `; launch 1024 by 64`", file.display()));
        }
        let source = file.with_extension("ll");
        let mut options = Options::default();
        options.processor = Some(processor.to_owned());
        options.file_name = Some(source.display().to_string());
        let code = wavelift::compile(read(&source)?, &options).map_err(|error| error.to_string())?.bytes;
        Ok(Self { code, launch, inputs })
    }

    /// The CPU time of one whole call, from reading the code object to copying the buffers back, and its instructions.
    fn run(&self) -> Result<(Duration, u64), wavelift::RunError> {
        let mut inputs = self.inputs.clone();
        let arguments = inputs.iter_mut().map(|input| match input {
            Input::Value(bytes) => Argument::Value(bytes),
            Input::Buffer(bytes) => Argument::Buffer(bytes),
            Input::Local(size) => Argument::Local(*size),
        });
        let mut arguments = arguments.collect::<Vec<_>>();
        let start = ThreadTime::now();
        wavelift::run(&self.code, &self.launch, &mut arguments).map(|stats| (start.elapsed(), stats.instructions))
    }
}

fn print_row(name: &str, time: Duration, instructions: u64) -> Result<(), Stop> {
    let microseconds = time.as_secs_f64() * 1e6;
    say!("{name:<32.32} {instructions:>12} {microseconds:>12.0} {:>10.2}", instructions as f64 / microseconds)
}

/// Prints the quickest of up to `runs` launches of each kernel, and the totals.
pub fn report(files: &[PathBuf], processor: &str, runs: u32) -> Result<(), Stop> {
    say!("The emulator on {processor}, in CPU time of one thread, with every check on, loading and decoding included")?;
    say!("{:<32} {:>12} {:>12} {:>10}", "file", "instructions", "microseconds", "million/s")?;
    let mut all_time = Duration::ZERO;
    let mut all_instructions = 0;
    for file in files {
        let workload = Workload::read(file, processor)?;
        let start = Instant::now();
        let runs = (0..runs.max(1)).take_while(|run| *run == 0 || start.elapsed() < TIME_BUDGET);
        let runs = runs.map(|_| workload.run()).collect::<Result<Vec<_>, _>>();
        let runs = runs.map_err(|error| format!("{}: {error}", file.display()))?;
        let (time, instructions) = runs.into_iter().min().unwrap_or_default();
        print_row(&file.file_stem().unwrap_or_default().to_string_lossy(), time, instructions)?;
        all_time += time;
        all_instructions += instructions;
    }
    print_row("total", all_time, all_instructions)
}
