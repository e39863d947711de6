//! The compiler's crates are in layers, and the check finds each way to break that.

use std::path::Path;

use wavelift_layout::find_cycle;

/// The folders under `crates` that are checked.
const CRATES: &[&str] =
    &["asm", "cfg", "codegen", "finish", "lir", "mir", "opt", "regalloc", "select", "text", "translate"];

#[test]
fn no_file_uses_a_file_that_uses_it() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates");
    let mut report = String::new();
    for name in CRATES {
        if let Some(cycle) = find_cycle(&crates.join(name).join("src/lib.rs")).unwrap() {
            report += &format!("\nin crates/{name}/src:\n{cycle}");
        }
    }
    assert!(report.is_empty(), "files use each other in a cycle{report}");
}

/// The cycle in a crate of these files, as text that is empty if there is none.
fn cycle_in(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    find_cycle(&folder.path().join("lib.rs")).unwrap().map(|cycle| cycle.to_string()).unwrap_or_default()
}

#[test]
fn a_cycle_is_shown_through_imports_paths_and_reexports() {
    let cycle = cycle_in(&[
        ("lib.rs", "mod a; mod b; mod c; pub use a::A;"),
        ("a.rs", "use crate::b::{self, Inner as Renamed}; pub struct A;"),
        ("b.rs", "mod inner; pub use inner::*;"),
        ("b/inner.rs", "pub struct Inner; fn f() { super::super::c::c() }"),
        ("c.rs", "pub fn c() { vec![crate::A]; }"),
    ]);
    let expected = "a.rs uses `Inner` from b/inner.rs\nb/inner.rs uses `c` from c.rs\nc.rs uses `A` from a.rs\n";
    assert_eq!(cycle, expected);
}

#[test]
fn a_parent_that_uses_its_child_is_a_user() {
    let cycle = cycle_in(&[
        ("lib.rs", "mod a; pub use a::f; struct Shared; fn g() { f() }"),
        ("a.rs", "use super::*; pub fn f() { Shared; }"),
    ]);
    assert_eq!(cycle, "a.rs uses `Shared` from lib.rs\nlib.rs uses `f` from a.rs\n");
}

#[test]
fn a_method_in_another_file_is_a_use() {
    for call in ["self.g()", "Self::g(self)", "A::g(self)", "vec![self.g()]"] {
        let cycle = cycle_in(&[
            ("lib.rs", "mod a; mod b;"),
            ("a.rs", &format!("pub struct A; impl A {{ fn f(&self) {{ {call}; }} }}")),
            ("b.rs", "impl crate::a::A { pub fn g(&self) {} }"),
        ]);
        assert_eq!(cycle, "a.rs uses `g` from b.rs\nb.rs uses `A` from a.rs\n", "{call}");
    }
}

#[test]
fn reexports_tests_and_other_crates_make_no_cycle() {
    let cycle = cycle_in(&[
        ("lib.rs", "mod high; mod low; pub use high::high; pub use low::Low; struct Shared;"),
        ("high.rs", "use crate::{Low, Shared}; use smallvec::smallvec; pub fn high() { smallvec![Low]; }"),
        ("low.rs", "pub struct Low; fn f(high: u8) -> u8 { high } #[cfg(test)] mod tests { use crate::high; }"),
    ]);
    assert_eq!(cycle, "");
}

#[test]
fn a_missing_file_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("lib.rs");
    std::fs::write(&root, "mod absent;").unwrap();
    assert!(find_cycle(&root).unwrap_err().contains("absent.rs"));
}
