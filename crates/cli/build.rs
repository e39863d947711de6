//! Links the command statically on Linux with glibc, where loading shared libraries takes a quarter of a small compile.
//!
//! `-C target-feature=+crt-static` gives the same program, but Cargo cannot set it for one binary: it would reach the
//! procedural macros, which cannot be static. So the link arguments are given here, and only once a trial program has
//! linked and run with them. In any other case, and without the feature `static-link`, the link is the ordinary one.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// What rustc asks the linker for. An empty linker script takes the place of each shared library.
const SHARED: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];
const STATIC: &str = "-Wl,-Bstatic,--start-group,-lgcc_eh,-lgcc,-lutil,-lrt,-lpthread,-lm,-ldl,-lc,--end-group";

/// It needs threads, unwinding and the maths library.
const TRIAL: &str = "fn main() {
    let fail = || assert!(std::hint::black_box(8f64).log2() < 0.0);
    assert!(std::thread::spawn(fail).join().is_err());
}";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let is_native = variable("HOST") == variable("TARGET");
    if !(cfg!(feature = "static-link") && is_native && variable("TARGET").ends_with("-linux-gnu")) {
        return Ok(());
    }
    let folder = variable("OUT_DIR");
    for library in SHARED {
        fs::write(Path::new(&folder).join(format!("lib{library}.so")), "/* Linked statically. */\n")?;
    }
    let arguments = [&format!("-L{folder}"), "-static", "-no-pie", STATIC];
    if trial_runs(Path::new(&folder), &arguments)? {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
    Ok(())
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn trial_runs(folder: &Path, link_arguments: &[&str]) -> io::Result<bool> {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, TRIAL)?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.arg(source).arg("-o").arg(&program).args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args(link_arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |mut command: Command| command.stdout(Stdio::null()).status().is_ok_and(|status| status.success());
    Ok(succeeds(rustc) && succeeds(Command::new(program)))
}
