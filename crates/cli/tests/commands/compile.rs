//! `wavelift compile` as a shell sees it: statuses, messages, and what becomes of the output file.

use std::fs;

use crate::folder::Folder;

const KERNEL: &str =
    "define amdgpu_kernel void @k(ptr addrspace(1) %out) {\n  store i32 7, ptr addrspace(1) %out\n  ret void\n}\n";

#[test]
fn the_format_follows_the_extension_unless_it_is_named() {
    let folder = Folder::with(KERNEL);
    let [assembly, object, code_object] = ["asm", "obj", "hsaco"]
        .map(|kind| folder.succeeds(&format!("compile k.ll --mcpu gfx900 --emit {kind}")).stdout);
    assert_eq!((&assembly[..8], object[16], code_object[16]), (&b"\t.amdgcn"[..], 1, 3));
    assert_eq!(folder.succeeds("compile k.ll --mcpu gfx900").stdout, assembly);
    for (name, flags, expected) in [
        ("a.s", "", &assembly),
        ("a.o", "", &object),
        ("A.HSACO", "", &code_object),
        ("b.s", " -filetype=obj", &object),
    ] {
        folder.succeeds(&format!("compile -mcpu=gfx900 k.ll -o {name}{flags}"));
        assert_eq!(&folder.read(name), expected, "{name}");
    }
}

#[test]
fn the_output_is_the_same_however_the_source_is_saved_or_compiled() {
    let kernels: String = (0..40).map(|number| KERNEL.replace("@k", &format!("@k{number}"))).collect();
    let compile = |source: &str, flags| {
        Folder::with(source).succeeds(&format!("compile k.ll --mcpu fiji --emit hsaco {flags}")).stdout
    };
    let expected = compile(&kernels, "--threads 1");
    assert_eq!(compile(&kernels, "--threads 3"), expected);
    assert_eq!(
        compile(&format!("\u{feff}{}", kernels.replace('\n', "\r\n").replace("  ", "\t")), "--verify"),
        expected
    );
}

#[test]
fn an_error_shows_its_line_and_leaves_the_output_alone() {
    let expected = " --> k.ll:2:33
  |
2 |   store i32 7, ptr addrspace(1) %\"größe\"
  |                                 ^^^^^^^^
";
    for newline in ["\n", "\r\n"] {
        let folder = Folder::with(KERNEL.replace("%out\n", "%\"größe\"\n").replace('\n', newline));
        folder.write("k.hsaco", "before");
        let (status, message) = folder.fails("compile k.ll --mcpu gfx900 -o k.hsaco");
        assert!(status == 1 && message.starts_with("error: ") && message.ends_with(expected), "{message}");
        assert_eq!(folder.read("k.hsaco"), b"before");
        assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 2);
    }
}

#[test]
fn a_wrong_call_exits_with_2_and_refused_input_with_1() {
    let folder = Folder::with(KERNEL);
    for (arguments, status, cause) in [
        ("compile k.ll", 2, "no processor is named"),
        ("compile k.ll --mcpu gfx1010", 2, "'gfx1010' is not a supported processor; these are: gfx600,"),
        ("compile k.ll --mcpu gfx803:xnack+", 2, "'xnack+' cannot be part of a target id for gfx803"),
        ("compile k.ll --mcpu gfx90a:xnack+:xnack-", 2, "the target id sets 'xnack' twice"),
        ("compile k.ll --mcpu gfx906:sramecc+:xnack-:sram-ecc-", 2, "the target id sets 'sramecc' twice"),
        ("compile k.ll --mcpu gfx900 --mtriple x86_64-linux", 2, "is not a triple for amdgcn"),
        ("compile k.ll --mcpu gfx900 --mattr +wavefrontsize32", 2, "'+wavefrontsize32' is not supported"),
        ("compile k.ll --mcpu gfx900 --code-object-version 7", 2, "versions 2 to 6"),
        ("compile k.ll --mcpu gfx942 --code-object-version 2", 2, "does not support processor gfx942\n"),
        ("compile k.ll --mcpu gfx90c --code-object-version 2", 2, "does not support processor gfx90c with XNACK\n"),
        ("compile k.ll --mcpu gfx900 --regalloc nonesuch", 2, "nonesuch"),
        ("compile k.ll --mcpu gfx900 --dump-after nonesuch", 2, "nonesuch"),
        ("compile k.ll --mcpu gfx900 --threads 0", 2, "--threads"),
        ("compile k.ll --mcpu gfx900 -o k.ll", 2, "say what to write with --emit"),
        ("compile none.ll --mcpu gfx900", 1, "cannot read none.ll"),
        ("compile . --mcpu gfx900", 1, "cannot read ."),
        ("compile k.ll --mcpu gfx900 -o none/k.s", 1, "cannot write none/k.s"),
        ("inspect k.ll", 1, "k.ll: not an ELF file for AMD GPUs"),
    ] {
        let failure = folder.fails(arguments);
        assert!(failure.0 == status && failure.1.contains(cause), "{arguments}: {failure:?}");
    }
    // The same fault is the input's where the module names the target.
    for header in [
        "target triple = \"x86_64-linux\"\n",
        "define amdgpu_kernel void @a() \"target-cpu\"=\"gfx1010\" { ret void }\n",
    ] {
        assert_eq!(
            Folder::with(header.to_owned() + &KERNEL.replace(") {", ") \"target-cpu\"=\"gfx900\" {"))
                .fails("compile k.ll")
                .0,
            1
        );
    }
}

#[test]
fn a_mistyped_processor_gets_a_suggestion_only_if_one_is_near() {
    let folder = Folder::with(KERNEL);
    for (given, suggestion) in [
        ("gxf906:xnack-", Some("`gfx906`?\n")),
        ("Fiji", Some("`fiji`?\n")),
        ("803", Some("`gfx803`?\n")),
        ("sm_80", None),
        ("gfx803:xnack+", None),
    ] {
        let (_, message) = folder.fails(&format!("compile k.ll --mcpu {given}"));
        assert_eq!(message.split_once("\nhelp: did you mean ").map(|(_, names)| names), suggestion, "{message}");
    }
}

#[test]
fn completions_know_the_flags_of_each_command() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::empty().prints(&format!("completions {shell}"));
        assert!(["mcpu", "grid", "disassembly", "bless"].iter().all(|flag| script.contains(flag)), "{script}");
    }
}

#[test]
fn dumps_and_times_go_to_standard_error() {
    let output = Folder::with(KERNEL).succeeds("compile k.ll --mcpu gfx900 -o k.s --dump-after parse --time-passes");
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.stdout.is_empty() && said.starts_with("; after parse\n") && said.contains("store i32 7"), "{said}");
    assert!(["parse", "write", "total"].iter().all(|pass| said.contains(&format!("\n{pass} "))), "{said}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(KERNEL);
    for arguments in
        ["compile k.ll --mcpu gfx900", "report k.ll --mcpu gfx900", "policies", "completions zsh", "--help"]
    {
        assert_eq!(folder.status_on_closed_pipe(arguments), 0, "{arguments}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_assembly_and_no_elf_file() {
    let folder = Folder::with(KERNEL);
    for (kind, status) in [("asm", 0), ("obj", 2), ("hsaco", 2)] {
        let terminal = fs::File::options().write(true).open("/dev/ptmx").unwrap();
        let output = folder.command(&format!("compile k.ll --mcpu gfx900 --emit {kind}")).stdout(terminal).output();
        assert_eq!(output.unwrap().status.code(), Some(status), "{kind}");
    }
}
