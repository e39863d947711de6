//! Runs every golden file of the workspace through `wavelift test`.

use std::path::Path;
use std::process::Command;

#[test]
fn golden_files_hold() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut wavelift = Command::new(env!("CARGO_BIN_EXE_wavelift"));
    let output = wavelift.args(["test", "tests"]).current_dir(workspace).output().unwrap();
    let said = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&said));
}
