//! The benchmark as a shell sees it. No time is compared with anything.

use std::process::Command;

fn bench(mode: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_wavelift-bench"));
    command.args([mode, "--runs", "1", concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/saxpy.ll")]);
    command
}

#[test]
fn a_table_ends_with_its_total_or_quietly_at_a_closed_pipe() {
    for mode in ["--passes-only", "--emulator"] {
        let table = String::from_utf8(bench(mode).output().unwrap().stdout).unwrap();
        assert!(table.contains("\nsaxpy ") && table.contains("\ntotal "), "{table}");

        let (_, closed) = std::io::pipe().unwrap();
        let output = bench(mode).stdout(closed).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{mode}");
    }
}
