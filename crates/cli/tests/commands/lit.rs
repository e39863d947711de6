//! What users of llc and lit write: llc's options, the keywords of a test, and checks for each function.

use crate::folder::Folder;

const KERNELS: &str = "\
define amdgpu_kernel void @s(ptr addrspace(1) %out) {
  store i32 7, ptr addrspace(1) %out
  ret void
}

define amdgpu_kernel void @empty() {
  ret void
}
";

/// What `wavelift test` says of a file with this script, which holds unless the script says otherwise.
fn verdict(script: &str, flags: &str) -> (i32, String) {
    Folder::with(format!("{script}\n{KERNELS}")).says(&format!("test k.ll {flags}"))
}

#[cfg(unix)]
#[test]
fn compile_takes_what_llc_takes() {
    let folder = Folder::with(KERNELS);
    let expected = folder.prints("compile k.ll --mcpu gfx900 --mtriple amdgcn-- -O0");
    let line = "wavelift compile -march=amdgcn -mcpu gfx900 -O0 -verify-machineinstrs=0 -global-isel=1 \
                -global-isel-abort 2 -o - < k.ll > out";
    let (status, said) = folder.shell(line);
    assert_eq!((status, folder.text("out")), (0, expected));
    let warnings: Vec<_> = said.lines().collect();
    let warning = |name| format!("warning: -{name} only tunes LLVM, and has no effect here");
    assert_eq!(warnings, [warning("global-isel"), warning("global-isel-abort")]);
    assert_eq!(folder.prints("compile k.ll -mcpu=gfx900 -filetype=null"), "");
}

#[test]
fn a_misspelt_option_or_one_that_changes_meaning_is_an_error() {
    let folder = Folder::with(KERNELS);
    for option in ["-global-isle", "-optimise-regalloc", "-denormal-fp-math-f32", "-march=r600"] {
        let (status, said) = folder.fails(&format!("compile k.ll -mcpu=gfx900 {option}"));
        assert!(status == 2 && said.contains(option.rsplit('=').next().unwrap()), "{said}");
    }
    assert_eq!(folder.names(), ["k.ll"]);
}

#[test]
fn llc_in_run_lines_has_llcs_defaults() {
    let script = "; RUN: llc -mtriple=amdgcn < %s | FileCheck -allow-unused-prefixes=true -check-prefixes=SI,NONE %s
                  ; RUN: llc -mtriple=amdgcn-amd-amdhsa -o %t.o %s && FileCheck -check-prefix=HSA %s < %t.o
                  ; RUN: llc -march=amdgcn -mcpu=tonga -filetype=null %s 2>&1 | count 0
                  ; RUN: not --crash llc -mcpu=unknown %s
                  ; SI: gfx600
                  ; HSA: gfx700";
    assert_eq!(verdict(script, "--llc"), (0, "1 passed, 0 failed\n".to_owned()));
    assert_eq!(verdict("; RUN: llc -mcpu=gfx900 < %s | count 0", "--llc").0, 1);
}

#[test]
fn conditions_decide_whether_a_file_runs_and_what_it_should_do() {
    const PASSES: &str = "; RUN: wavelift --version | FileCheck %s\n; CHECK: wavelift";
    const FAILS: &str = "; RUN: wavelift --version | FileCheck %s\n; CHECK: other";
    for (keyword, body, flags, expected) in [
        ("REQUIRES: wavelift, !asserts && (a || target={{amdgcn.*}})", PASSES, "", "1 passed, 0 failed\n"),
        (
            "REQUIRES: wavelift, asserts",
            FAILS,
            "",
            "UNSUPPORTED k.ll (REQUIRES: wavelift, asserts)\n0 passed, 0 failed, 1 unsupported\n",
        ),
        ("REQUIRES: gpu", PASSES, "--feature gpu", "1 passed, 0 failed\n"),
        (
            "UNSUPPORTED: a, true",
            FAILS,
            "",
            "UNSUPPORTED k.ll (UNSUPPORTED: a, true)\n0 passed, 0 failed, 1 unsupported\n",
        ),
        ("UNSUPPORTED: wave", PASSES, "", "1 passed, 0 failed\n"),
        ("XFAIL: *", FAILS, "--bless", "XFAIL k.ll\n0 passed, 0 failed, 1 failed as expected\n"),
        (
            "UNSUPPORTED: wavelift",
            "; RUN: wavelift -V | FileCheck %s --check-prefix=UNSUPPORTED",
            "",
            "1 passed, 0 failed\n",
        ),
        ("XFAIL: other", PASSES, "", "1 passed, 0 failed\n"),
    ] {
        assert_eq!(verdict(&format!("; {keyword}\n{body}"), flags), (0, expected.to_owned()));
    }
    for (keyword, body, cause) in [
        ("XFAIL: *", PASSES, "it passes, and XFAIL says that it should not"),
        ("XFAIL: *", "; RUN: a &", "RUN lines cannot use &"),
        ("REQUIRES: (a", PASSES, "line 1: in the condition `(a`: a `)` is missing"),
        ("REQUIRES: *", PASSES, "a feature is missing"),
        ("REDEFINE: %{a} = 1", PASSES, "line 1: %{a} is not defined yet; use DEFINE"),
        ("DEFINE: %{a} = %{a}\n; RUN: %{a}", PASSES, "line 2: %{a} is used by itself"),
    ] {
        let (status, said) = verdict(&format!("; {keyword}\n{body}"), "");
        assert!(status == 1 && said.contains(cause), "{said}");
    }
}

#[cfg(unix)]
#[test]
fn diff_is_a_check() {
    let script = "; RUN: echo a > %t && echo b >> %t\n; RUN: diff %t %p/expected; true";
    let folder = Folder::with(script);
    folder.write("expected", "a\nb\n");
    assert_eq!(folder.says("test k.ll"), (0, "1 passed, 0 failed\n".to_owned()));
    folder.write("expected", "a\nc\n");
    let (status, said) = folder.says("test k.ll");
    assert!(status == 1 && said.contains("< b\n---\n> c"), "{said}");
}

#[test]
fn the_whole_output_can_be_shown() {
    let script =
        |flag| format!("; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s {flag}\n; CHECK: .amdgcn_tagret");
    let shows_end = |flag, flags| verdict(&script(flag), flags).1.contains(".end_amdgpu_metadata");
    assert!(!shows_end("", "") && shows_end("--dump-input=fail", "") && shows_end("", "--dump-input"));
    assert!(!verdict(&script("--dump-input never"), "--dump-input").1.contains("in the output"));
}

#[test]
fn blessing_writes_the_instructions_of_each_function() {
    let script = "; RUN: wavelift compile %s --mcpu gfx803 | FileCheck %s --check-prefixes=ALL,VI
; RUN: wavelift compile %s --mcpu gfx900 | FileCheck %s --check-prefixes=ALL,GFX9
; RUN: wavelift run %s --mcpu gfx900 --kernel s --arg u32[1] --print 0 | FileCheck %s --check-prefix=RESULT
; RESULT: arg0[0] = 7
";
    let folder = Folder::with(format!("{script}; ALL: stale\n{KERNELS}"));
    let blessed = (0, "BLESSED k.ll\n1 passed, 0 failed\n".to_owned());
    assert_eq!(folder.says("test k.ll --bless=functions"), blessed);
    let text = folder.text("k.ll");
    assert!(text.contains(script) && !text.contains("stale") && text.lines().count() < 40, "{text}");
    assert!(text.contains("%out) {\n; VI-LABEL: s:\n; VI-NEXT:   s_load_dwordx2 "), "{text}");
    assert!(text.contains("s_endpgm\n;\n; GFX9-LABEL: s:\n"), "{text}");
    assert!(text.ends_with("@empty() {\n; ALL-LABEL: empty:\n; ALL-NEXT:   s_endpgm\n  ret void\n}\n"), "{text}");
    assert_eq!(folder.says("test k.ll --bless"), (0, "1 passed, 0 failed\n".to_owned()));

    // The checks notice a change, and the file is marked for a plain `--bless`.
    let changed = |text: &str| text.replace("i32 7", "i32 9").replace("= 7", "= 9");
    folder.write("k.ll", changed(&text));
    assert_eq!(folder.says("test k.ll").0, 1);
    assert_eq!(folder.says("test k.ll --bless"), blessed);
    assert_eq!(folder.text("k.ll"), changed(&text).replace(", 7\n", ", 9\n"));

    folder.write("k.ll", script.replace(",VI", "").replace(",GFX9", "") + KERNELS);
    assert!(folder.says("test k.ll --bless=functions").1.contains("print different things for s"));
}
