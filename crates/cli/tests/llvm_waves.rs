//! The examples and tests of wave operations and float atomics give the same results from llc's code as from ours.
//! Their golden checks say what those results are.

use std::fs;
use std::path::Path;
use std::process::Command;

const FILES: [&str; 9] = [
    "examples/float_histogram.ll",
    "examples/wave_reduce.ll",
    "examples/wave_scan.ll",
    "tests/execute/atomic/native_floats.ll",
    "tests/execute/atomic/shared_address.ll",
    "tests/execute/integer/dot_products.ll",
    "tests/execute/wave/exec.ll",
    "tests/execute/wave/shuffles.ll",
    "tests/execute/wave/votes.ll",
];

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The processor and the launch flags of each of a file's RUN lines.
fn launches(text: &str) -> Vec<(String, String)> {
    let launch = |line: &str| {
        let (processor, rest) = line.split_once("--mcpu ")?.1.split_once(' ')?;
        Some((processor.to_owned(), rest.split_once('|')?.0.to_owned()))
    };
    text.replace("\\\n; RUN:", "").lines().filter(|line| line.starts_with("; RUN:")).filter_map(launch).collect()
}

#[test]
fn llcs_code_gives_our_results() {
    let folder = tempfile::tempdir().unwrap();
    let object = folder.path().join("k.o");
    let loadable = folder.path().join("k.hsaco");
    for file in FILES.map(|file| Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(file)) {
        let launches = launches(&fs::read_to_string(&file).unwrap());
        assert!(launches.len() >= 2, "{file:?}");
        for (processor, flags) in launches {
            let cpu = format!("-mcpu={processor}");
            let features = flags.split_whitespace().filter(|flag| flag.starts_with("--mattr="));
            output(Command::new("llc-22").args(features).args([&cpu, "-filetype=obj", "-o"]).args([&object, &file]));
            output(Command::new("ld.lld-22").args(["-shared", "-o"]).args([&loadable, &object]));
            let run = |input: &Path, more: &[&str]| {
                let wavelift = env!("CARGO_BIN_EXE_wavelift");
                output(Command::new(wavelift).arg("run").arg(input).args(more).args(flags.split_whitespace()))
            };
            assert_eq!(run(&file, &["--mcpu", &processor]), run(&loadable, &[]), "{file:?} on {processor}");
        }
    }
}
