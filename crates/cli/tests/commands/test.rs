//! `wavelift test` itself: what it passes, what it fails and says, and what it blesses.

use crate::check_cases;
use crate::folder::Folder;

/// With this as `t.ll`.
fn golden(script: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::empty();
    folder.write("t.ll", script);
    folder
}

#[test]
fn checks_mean_what_they_mean_to_llvm() {
    let folder = Folder::empty();
    for (number, (flags, checks, output, _)) in check_cases::CASES.iter().enumerate() {
        folder.write(&format!("{number}.test"), format!("{checks}\nRUN: FileCheck %s {flags} < {number}.txt"));
        folder.write(&format!("{number}.txt"), output);
    }
    let (_, report) = folder.says("test .");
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
    let folder = Folder::empty();
    folder.write("a folder/é.ll", script);
    folder.write("a folder/Inputs/no-test.ll", "");
    assert_eq!(folder.says("test 'a folder'"), (0, "1 passed, 0 failed\n".to_owned()));
}

#[cfg(unix)]
#[test]
fn run_lines_mean_what_they_mean_to_a_shell() {
    for line in [
        "echo a;echo b>>out;",
        "false;echo a>out",
        "false&&echo a>out||echo b>out",
        "true||echo a>out&&echo b>>out",
        "echo a|tr a b|cat>out",
        "echo a>in;<in cat 0<in 1>out",
        r#"echo ';' "&&" \| '>x' a\ b "2>&1" 1 2 >out # echo c>out"#,
        "sh -c 'echo a; echo b >&2' >out 2>&1",
        "sh -c 'echo a; echo b >&2' 2>&1 >/dev/null|cat>out",
        "sh -c 'echo a; echo b >&2' 2>out >&2",
        "echo a>out;sh -c 'echo b >&2' 2>>out",
        "sh -c 'echo b >&2' 2>/dev/stdout|cat>out",
        "echo a>other>out",
    ] {
        let theirs = Folder::empty();
        assert_eq!(theirs.shell(line).0, 0, "{line}");
        let ours = golden(format!("; RUN: {line}\n; RUN: echo done | FileCheck %s\n; CHECK: done"));
        assert_eq!(ours.says("test t.ll"), (0, "1 passed, 0 failed\n".to_owned()), "{line}");
        assert_eq!(ours.text("out"), theirs.text("out"), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_test_outlives_its_own_run_lines_whatever_its_name() {
    let script = "; RUN: rm -f %t.s; wavelift compile %s --mcpu gfx900 &>%t.s;FileCheck %s<%t.s
                  ; CHECK: s_endpgm
                  define amdgpu_kernel void @k() { ret void }";
    let folder = Folder::empty();
    let names = ["t.ll", "-o.ll", "a b;c|d&e>f.ll", "'$(x)\" `%t` #\\.ll", "x; y/t.ll"];
    names.iter().for_each(|name| folder.write(name, script));
    assert_eq!(folder.says("test ."), (0, "5 passed, 0 failed\n".to_owned()));
    assert_eq!(names.map(|name| folder.text(name)), [script; 5]);
}

#[cfg(unix)]
#[test]
fn other_shell_syntax_is_an_error_before_anything_runs() {
    for line in [
        "rm -f %t& cat %s",
        "rm -f $(echo %s )",
        "rm -f `echo %s `",
        "true || (rm -f %t; cat %s)",
        "true || { rm -f %t; cat %s; }",
        "for f in %s; do true; done",
        "cd %S; cat %s",
        "A=1 cat %s",
        "cat %s 2>&-",
    ] {
        let folder = golden(format!("; RUN: touch ran\n; RUN: {line}"));
        let (status, report) = folder.says("test t.ll");
        assert!(status == 1 && report.contains("line 2: ") && report.contains("RUN lines cannot use"), "{report}");
        assert_eq!(folder.names(), ["t.ll"]);
    }
}

#[test]
fn a_redirection_cannot_write_the_test() {
    for redirection in ["> %s", ">>%S/t.ll", "2>%s"] {
        let script = format!("; RUN: wavelift --version {redirection}");
        let folder = golden(&script);
        let (status, report) = folder.says("test t.ll");
        assert!(status == 1 && report.contains("would overwrite the test"), "{report}");
        assert_eq!(folder.text("t.ll"), script);
    }
}

#[test]
fn a_folder_of_build_output_is_searched_only_when_named() {
    let folder = Folder::empty();
    folder.write("project/a.test", "RUN: wavelift --version | FileCheck %s\nCHECK: wavelift");
    folder.write("project/target/CACHEDIR.TAG", "");
    folder.write("project/target/deps/kernel.ll", "");
    assert_eq!(folder.says("test project"), (0, "1 passed, 0 failed\n".to_owned()));
    let (status, said) = folder.says("test project/target");
    assert!(status == 1 && said.contains("it has no RUN line"), "{said}");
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
        ("; RUN: wavelift --version || FileCheck %s", "it checks nothing"),
        ("; RUN: wavelift --version | FileCheck %s; wavelift --version\n; CHECK: other", "nothing matches"),
        ("; RUN: wavelift none && wavelift --version | FileCheck %s; wavelift --version", "wavelift failed"),
        ("; RUN: wavelift --version | FileCheck %s; wavelift none;\n; CHECK: wavelift", "wavelift failed"),
        ("; RUN: no-such-program; wavelift --version | FileCheck %s\n; CHECK: wavelift", "cannot run"),
        ("; RUN: wavelift --version >", "no file follows"),
        ("; RUN: wavelift --version &&", "a command is missing"),
        ("; RUN: wavelift 'compile", "a quotation is not closed"),
        ("; RUN: wavelift \\", "is continued"),
    ] {
        let (status, report) = golden(script).says("test t.ll");
        assert!(status == 1 && report.contains(cause), "{script}\n{report}");
    }
    let (status, report) = Folder::empty().says("test .");
    assert!(status == 1 && report.contains("holds no golden file"), "{report}");
}

#[test]
fn assembly_is_a_test_if_it_has_a_script_however_faulty() {
    let folder = Folder::empty();
    folder.write("output.s", "s_endpgm");
    folder.write("continued.s", "; RUN: wavelift --version \\");
    folder.write("undefined.s", "; REDEFINE: %{flag} = --version\n; RUN: wavelift %{flag}");
    let (status, report) = folder.says("test .");
    assert!(status == 1 && report.contains("0 passed, 2 failed"), "{report}");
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
    let folder = golden(script);
    folder.write("out", output);
    assert_eq!(folder.says("test t.ll"), (1, expected.to_owned()));
}

#[test]
fn blessing_rewrites_full_output_checks_and_no_others() {
    let runs = "; RUN: FileCheck %s --full-output < out\n; RUN: FileCheck %s --check-prefix=HAND < out\n";
    let folder = golden(format!("{runs}; CHECK: old\n; CHECK-NEXT: lines\n; HAND: two\n"));
    folder.write("out", "\none [[1]]\n \n\ttwo\n");
    assert_eq!(folder.says("test t.ll --bless"), (0, "BLESSED t.ll\n1 passed, 0 failed\n".to_owned()));
    let checks = "; CHECK{LITERAL}:      one [[1]]\n; CHECK-EMPTY:\n; CHECK-NEXT:   two\n; HAND: two\n";
    assert_eq!(folder.text("t.ll"), format!("{runs}{checks}"));
    assert_eq!(folder.says("test t.ll --bless"), (0, "1 passed, 0 failed\n".to_owned()));

    for changed in ["zero\none [[1]]\n\ntwo", "one [[1]]\n\ntwo\nthree", "one [[1]]\n\ntwo more"] {
        folder.write("out", changed);
        assert_eq!(folder.says("test t.ll").0, 1, "{changed}");
    }
    folder.write("out", "one");
    assert_eq!(folder.says("test t.ll --bless").0, 1, "the check written by hand must still fail");
}

#[test]
fn blessing_keeps_a_byte_order_mark_and_line_ends() {
    let saved = |checked| format!("\u{feff}; CHECK:      {checked}\r\n; RUN: FileCheck %s --full-output < out\r\n");
    let folder = golden(saved("old"));
    folder.write("out", "größe\n");
    folder.succeeds("test t.ll --bless");
    assert_eq!(folder.text("t.ll"), saved("größe"));
}

#[test]
fn another_encoding_is_named_as_the_cause() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let script = "; RUN: wavelift --version | FileCheck checks\n";
    let folder = golden(script);
    for bytes in [utf16(script), utf16(&format!("\u{feff}{script}")), [script.as_bytes(), b"; \xf6"].concat()] {
        folder.write("checks", bytes);
        for file in ["t.ll", "checks"] {
            let (status, report) = folder.says(&format!("test {file}"));
            assert!(status == 1 && report.contains("checks is not UTF-8 text"), "{report}");
        }
    }
}
