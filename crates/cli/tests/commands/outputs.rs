//! No command loses a file: what becomes of links, streams, modes, inputs and old outputs.

use std::fs;
use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};

use crate::folder::Folder;

const KERNEL: &str =
    "define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) \"target-cpu\"=\"gfx900\" {
  store i8 55, ptr addrspace(1) %a
  ret void
}";
const RUN: &str = "run kernel --grid 1 --arg file=a --arg file=b";
/// Each way to write a file, up to its path.
const WRITERS: [&str; 7] = [
    "compile kernel --emit asm -o ",
    "run kernel --grid 1 --arg file=a --arg file=b --save 0=",
    "run kernel --grid 1 --arg file=a --arg file=b --stats ",
    "report kernel --html ",
    "sweep kernel --waves 1 --csv ",
    "sweep kernel --waves 1 --json ",
    "sweep kernel --waves 1 --html ",
];

fn folder() -> Folder {
    let folder = Folder::empty();
    folder.write("kernel", KERNEL);
    folder.write("a", "aa");
    folder.write("b", "bb");
    folder
}

#[track_caller]
fn assert_inputs_kept(folder: &Folder) {
    assert_eq!(["kernel", "a", "b"].map(|name| folder.text(name)), [KERNEL, "aa", "bb"]);
}

#[test]
fn a_descriptor_is_written_where_it_stands() {
    let folder = folder();
    symlink("/dev/stdout", folder.path("alias")).unwrap();
    for (path, number) in [
        ("-", 1),
        ("/dev/stdout", 1),
        ("alias", 1),
        ("/dev/../dev/fd/1", 1),
        ("/dev/stderr", 2),
        ("/dev/fd/3", 3),
        ("/proc/self/fd/7", 7),
        ("/proc/thread-self/fd/3", 3),
    ] {
        for (operator, expected) in [(">>", "old\nfirst\n7alast\n"), (">", "first\n7alast\n")] {
            folder.write("log", "old\n");
            let commands = format!("echo first >&{number}; wavelift {RUN} --save 0={path}; echo last >&{number}");
            assert_eq!(folder.shell(&format!("{{ {commands}; }} {number}{operator} log")), (0, String::new()));
            assert_eq!(folder.text("log"), expected, "{path}");
        }
    }
    folder.write("log", "old\n");
    assert_eq!(folder.shell(&format!("exec 3>> log; wavelift {RUN} --save 0=/proc/$$/fd/3; exit")).0, 0);
    assert_eq!(folder.text("log"), "old\n7a");
}

#[test]
fn a_descriptor_that_is_not_open_for_writing_is_an_error() {
    let folder = folder();
    folder.write("log", "old");
    for redirection in ["3< log", "3>&-"] {
        let (status, said) = folder.shell(&format!("wavelift {RUN} --stats new --save 0=/dev/fd/3 {redirection}"));
        assert!(status == 1 && said.contains("cannot write /dev/fd/3"), "{said}");
        assert!(folder.text("log") == "old" && !folder.path("new").exists());
    }
}

#[test]
fn links_and_modes_are_kept() {
    for writer in WRITERS {
        let folder = folder();
        let old = "old".repeat(100_000);
        for name in ["real", "first name", "private"] {
            folder.write(name, &old);
        }
        fs::create_dir(folder.path("inner")).unwrap();
        symlink("../real", folder.path("inner/link")).unwrap();
        symlink("missing", folder.path("inner/dangling")).unwrap();
        fs::hard_link(folder.path("first name"), folder.path("hard")).unwrap();
        fs::set_permissions(folder.path("private"), fs::Permissions::from_mode(0o710)).unwrap();

        for (path, written) in [
            ("inner/link", "real"),
            ("inner/dangling", "inner/missing"),
            ("hard", "first name"),
            ("private", "private"),
        ] {
            folder.succeeds(&format!("{writer}{path}"));
            let text = folder.text(written);
            assert!(!text.is_empty() && !text.contains("oldold") && text == folder.text(path), "{writer}{path}");
        }
        assert!(folder.path("inner/link").is_symlink() && folder.path("inner/dangling").is_symlink());
        assert_eq!(fs::metadata(folder.path("private")).unwrap().permissions().mode() & 0o777, 0o710);
        assert_eq!(folder.names(), ["a", "b", "first name", "hard", "inner", "kernel", "private", "real"]);
    }
}

#[test]
fn a_pipe_stays_a_pipe() {
    let folder = folder();
    assert_eq!(folder.shell(&format!("mkfifo pipe; cat pipe > got & wavelift {RUN} --save 0=pipe; wait")).0, 0);
    assert_eq!(folder.text("got"), "7a");
    assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
}

#[test]
fn no_output_takes_the_place_of_the_program() {
    let folder = folder();
    symlink("kernel", folder.path("soft")).unwrap();
    fs::hard_link(folder.path("kernel"), folder.path("hard")).unwrap();
    for writer in WRITERS {
        let from_stdin = writer.replace("kernel", "-") + "kernel < kernel";
        let ends = ["./kernel", "soft", "hard", "- >> kernel", "/dev/fd/3 3>> kernel"];
        for line in ends.map(|end| format!("{writer}{end}")).into_iter().chain([from_stdin]) {
            let (status, said) = folder.shell(&format!("wavelift {line}"));
            assert!(status == 2 && said.ends_with("would overwrite the input\n"), "{line}: {said}");
            assert_inputs_kept(&folder);
        }
    }
}

#[test]
fn only_its_own_buffer_can_update_the_file_of_an_argument() {
    let folder = folder();
    symlink("a", folder.path("a.npy")).unwrap();
    let refused = ["--save 0=b", "--stats a", "--save 0=a.npy", "--save 0=- >> a", "--print 0 >> b"];
    let sweep = RUN.replace("run", "sweep") + " --csv b";
    for line in refused.map(|flags| format!("{RUN} {flags}")).into_iter().chain([sweep]) {
        let (status, said) = folder.shell(&format!("wavelift {line}"));
        assert!(status == 2 && said.ends_with("would overwrite the input\n"), "{line}: {said}");
        assert_inputs_kept(&folder);
    }
    folder.succeeds(&format!("{RUN} --save 0=./a"));
    assert_eq!(folder.text("a"), "7a");
}

#[test]
fn two_outputs_cannot_share_a_file() {
    let folder = folder();
    folder.write("old", "old");
    fs::hard_link(folder.path("old"), folder.path("hard")).unwrap();
    symlink("new", folder.path("dangling")).unwrap();
    for line in [
        format!("{RUN} --save 0=new --save 1=./new"),
        format!("{RUN} --save 0=new --stats dangling"),
        format!("{RUN} --save 0=old --stats hard"),
        format!("{RUN} --save 0=old --print 0 >> old"),
        format!("{RUN} --save 0=old --trace >> old"),
        "report kernel --html old >> old".to_owned(),
        "sweep kernel --json new --csv new".to_owned(),
    ] {
        let (status, said) = folder.shell(&format!("wavelift {line}"));
        assert!(status == 2 && said.contains("two outputs would go to the same file"), "{line}: {said}");
        assert!(folder.text("old") == "old" && !folder.path("new").exists());
    }
    assert_eq!(
        folder.prints(&format!("{RUN} --save 0=- --save 1=/dev/stdout --save 0=/dev/null --stats /dev/null")),
        "7abb"
    );
}

#[test]
fn no_output_lands_unless_all_do() {
    let folder = folder();
    folder.write("old", "old");
    fs::create_dir(folder.path("folder")).unwrap();
    symlink("loop", folder.path("loop")).unwrap();
    let names = folder.names();
    for bad in ["none/file", "folder", "none/", "old/file", "loop", "/dev/full"] {
        for writer in [
            format!("{RUN} --save 0=old --save 1=new --stats"),
            "sweep kernel --waves 1 --json old --csv new --html".into(),
        ] {
            let (status, said) = folder.says(&format!("{writer} {bad}"));
            assert!(status == 1 && said.contains(&format!("cannot write {bad}: ")), "{writer} {bad}: {said}");
            assert_eq!((folder.text("old"), folder.names()), ("old".to_owned(), names.clone()));
        }
    }
}

#[test]
fn a_write_that_fails_halfway_leaves_the_old_contents() {
    let folder = folder();
    for name in ["plain", "linked"] {
        folder.write(name, "old");
    }
    fs::hard_link(folder.path("linked"), folder.path("link")).unwrap();
    let names = folder.names();
    for name in ["plain", "linked"] {
        let (status, said) = folder.shell(&format!("trap '' XFSZ; ulimit -f 1; wavelift compile kernel -o {name}"));
        assert!(status == 1 && said.contains("File too large"), "{said}");
        assert_eq!((folder.text(name), folder.names()), ("old".to_owned(), names.clone()));
    }
}

#[test]
fn blessing_keeps_a_link_and_a_mode() {
    let folder = Folder::empty();
    folder.write("real", "; RUN: echo new | FileCheck %s --full-output\n; CHECK: old\n");
    fs::set_permissions(folder.path("real"), fs::Permissions::from_mode(0o750)).unwrap();
    symlink("real", folder.path("t.test")).unwrap();
    folder.succeeds("test t.test --bless");
    assert!(folder.path("t.test").is_symlink() && folder.text("real").ends_with(" new\n"));
    assert_eq!(fs::metadata(folder.path("real")).unwrap().permissions().mode() & 0o777, 0o750);
}
