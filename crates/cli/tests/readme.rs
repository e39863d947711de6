//! The README's commands work as written, and print what it shows.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs one line. Cargo's commands are left to CI, since this test runs inside one of them.
fn run(line: &str, folder: &Path) -> Option<String> {
    let words = shlex::split(line).unwrap();
    if words[0] == "cargo" {
        return None;
    }
    assert_eq!(words[0], "wavelift");
    let output = Command::new(env!("CARGO_BIN_EXE_wavelift")).args(&words[1..]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    Some(String::from_utf8(output.stdout).unwrap())
}

#[test]
fn the_readme_is_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("examples")).unwrap();
    for example in fs::read_dir(root.join("examples")).unwrap().map(Result::unwrap).filter(|it| it.path().is_file()) {
        fs::copy(example.path(), folder.path().join("examples").join(example.file_name())).unwrap();
    }
    let readme = fs::read_to_string(root.join("README.md")).unwrap().replace("\r\n", "\n").replace("\\\n", "");
    let mut printed = String::new();
    let mut compared = 0;
    for block in readme.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => printed = commands.lines().filter_map(|line| run(line, folder.path())).collect(),
            ("text", shown) => {
                assert_eq!(printed, shown);
                compared += 1;
            }
            // The Python package's tests run the one, and the library's doc tests the other.
            ("python" | "rust", _) => {}
            (language, _) => panic!("nothing checks a block of {language:?}"),
        }
    }
    assert!(compared > 0);
}
