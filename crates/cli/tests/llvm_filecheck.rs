//! LLVM's FileCheck gives the verdicts that ours is held to.

mod check_cases;

use std::fs;
use std::process::Command;

#[test]
fn the_cases_are_llvms() {
    let folder = tempfile::tempdir().unwrap();
    for (flags, checks, output, holds) in check_cases::CASES {
        fs::write(folder.path().join("checks"), checks).unwrap();
        fs::write(folder.path().join("output"), output).unwrap();
        let mut command = Command::new("FileCheck-22");
        command.args(["checks", "--input-file=output"]).args(shlex::split(flags).unwrap()).current_dir(&folder);
        assert_eq!(
            command.output().expect("FileCheck-22 runs").status.success(),
            *holds,
            "{flags}\n{checks}\n{output}"
        );
    }
}
