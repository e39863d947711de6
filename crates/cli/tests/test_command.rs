//! `wavelift test` itself: what it passes, what it fails and says, and what it blesses.

mod check_cases;

use std::fs;
use std::process::Command;

use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    /// Whether the tests passed, and the report.
    fn test(&self, arguments: &[&str]) -> (bool, String) {
        let mut wavelift = Command::new(env!("CARGO_BIN_EXE_wavelift"));
        let output = wavelift.arg("test").args(arguments).current_dir(&self.0).output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
        (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
    }
}

#[test]
fn checks_mean_what_they_mean_to_llvm() {
    let folder = Folder::with(&[]);
    for (number, (flags, checks, output, _)) in check_cases::CASES.iter().enumerate() {
        folder.write(&format!("{number}.test"), &format!("{checks}\nRUN: FileCheck %s {flags} < {number}.txt"));
        folder.write(&format!("{number}.txt"), output);
    }
    let (_, report) = folder.test(&["."]);
    for (number, (flags, checks, output, holds)) in check_cases::CASES.iter().enumerate() {
        assert_eq!(!report.contains(&format!("FAIL ./{number}.test\n")), *holds, "{flags}\n{checks}\n{output}");
    }
}

#[test]
fn run_lines_join_redirect_and_negate() {
    let script = "\u{feff}; RUN: wavelift --version > %t.txt && FileCheck %s \\\r\n\
                  ; RUN:   --input-file %t.txt\r\n\
                  ; RUN: not wavelift compile 'no such.ll' 2>&1 | FileCheck --check-prefix=ERROR %s\r\n\
                  ; RUN: not wavelift compile 100%%.ll 2>%t && not FileCheck --check-prefix=ERROR %s <%t\r\n\
                  ; CHECK: wavelift {{[0-9]}}\r\n\
                  ; ERROR: cannot read no such.ll\r\n";
    let folder = Folder::with(&[("a folder/é.ll", script), ("a folder/Inputs/no-test.ll", "")]);
    assert_eq!(folder.test(&["a folder"]), (true, "1 passed, 0 failed\n".to_owned()));
}

#[test]
fn a_file_that_cannot_prove_anything_fails() {
    for (script, cause) in [
        ("; CHECK: a", "it has no RUN line"),
        ("; RUN: wavelift --version", "it checks nothing"),
        ("; RUN: wavelift --version | FileCheck %s", "has no checks with the prefix CHECK"),
        ("; RUN: wavelift --version | not FileCheck %s", "has no checks with the prefix CHECK"),
        ("; RUN: wavelift --version | FileCheck %s\n; CHECK: wavelift\n; CHECK-NXT: a", "is -NEXT meant?"),
        ("; RUN: not wavelift --version | FileCheck %s\n; CHECK: wavelift", "wavelift succeeded, and it should not"),
        (
            "; RUN: wavelift compile none.ll 2>&1 | FileCheck %s\n; CHECK: error",
            "wavelift failed (exit status: 1)\nerror",
        ),
        ("; RUN: no-such-program | FileCheck %s\n; CHECK: a", "cannot run no-such-program"),
        ("; RUN: wavelift --version | | FileCheck %s", "a command is missing"),
        ("; RUN: wavelift --version || FileCheck %s", "RUN lines cannot use ||"),
        ("; RUN: wavelift 'compile", "a quotation is not closed"),
        ("; RUN: wavelift \\", "is continued"),
    ] {
        let (passed, report) = Folder::with(&[("t.ll", script)]).test(&["t.ll"]);
        assert!(!passed && report.contains(cause), "{script}\n{report}");
    }
    let (passed, report) = Folder::with(&[]).test(&["."]);
    assert!(!passed && report.contains("holds no .ll or .test file"), "{report}");
}

#[test]
fn a_failure_stands_beside_the_nearest_output() {
    let output = format!("k:\n{}v_add_f32 v0, v1, v3\ns_endpgm\n", "s_nop 0\n".repeat(6));
    let script = "; RUN: FileCheck %s < out\n; CHECK: k:\n; CHECK: v_add_f32 v0, v1, v2";
    let expected = "\
FAIL t.ll
line 1: RUN: FileCheck %s < out
t.ll:3: nothing matches this check
    CHECK: v_add_f32 v0, v1, v2
in the output:
     1 | k:    <- the search began here
     4 | s_nop 0
     5 | s_nop 0
     6 | s_nop 0
     7 | s_nop 0
>    8 | v_add_f32 v0, v1, v3    <- the nearest line
     9 | s_endpgm

0 passed, 1 failed
error: 1 of 1 golden files failed
";
    assert_eq!(Folder::with(&[("t.ll", script), ("out", &output)]).test(&["t.ll"]), (false, expected.to_owned()));
}

#[test]
fn blessing_rewrites_full_output_checks_and_no_others() {
    let runs = "; RUN: FileCheck %s --full-output < out\n; RUN: FileCheck %s --check-prefix=HAND < out\n";
    let folder = Folder::with(&[("t.ll", &format!("{runs}; CHECK: old\n; CHECK-NEXT: lines\n; HAND: two\n"))]);
    folder.write("out", "\none [[1]]\n \n\ttwo\n");
    assert_eq!(folder.test(&["t.ll", "--bless"]), (true, "BLESSED t.ll\n1 passed, 0 failed\n".to_owned()));
    let checks = "; CHECK{LITERAL}:      one [[1]]\n; CHECK-EMPTY:\n; CHECK-NEXT:   two\n; HAND: two\n";
    assert_eq!(fs::read_to_string(folder.0.path().join("t.ll")).unwrap(), format!("{runs}{checks}"));
    assert_eq!(folder.test(&["t.ll", "--bless"]), (true, "1 passed, 0 failed\n".to_owned()));

    for changed in ["zero\none [[1]]\n\ntwo", "one [[1]]\n\ntwo\nthree", "one [[1]]\n\ntwo more"] {
        folder.write("out", changed);
        assert!(!folder.test(&["t.ll"]).0, "{changed}");
    }
    folder.write("out", "one");
    assert!(!folder.test(&["t.ll", "--bless"]).0, "the check written by hand must still fail");
}
