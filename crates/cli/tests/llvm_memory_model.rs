//! Fences, atomics, and volatile and nontemporal accesses get the waits and cache controls that llc gives them.
//! The emulator has no caches, so only the text can show this. Updates are also left to the hardware where llc does so.
//!
//! Each case is a kernel: a global and an LDS store of a byte, the operation, the same two stores of 16 bits, and a
//! store of the result. Nothing before that last store uses a loaded value, not even an argument, so every wait up to
//! there is for the ordering. The later stores' data is an input, since a new constant could take the register of a
//! result's unused half and so wait for it.
//!
//! Waits are compared by what they leave pending, however they are split or merged.

use std::collections::HashMap;
use std::fmt::Write;
use std::fs;
use std::process::Command;

const SCOPES: [&str; 10] = [
    "",
    "agent",
    "workgroup",
    "wavefront",
    "singlethread",
    "one-as",
    "agent-one-as",
    "workgroup-one-as",
    "wavefront-one-as",
    "singlethread-one-as",
];
const FLAT: u32 = 0;
const GLOBAL: u32 = 1;
const LDS: u32 = 3;
const PRIVATE: u32 = 5;

struct Case {
    /// It accesses `%p`, and may define `%result`.
    operation: String,
    space: u32,
    /// Whether it keeps its place among the stores. If not, only its cache controls are compared.
    is_ordered: bool,
}

impl Case {
    fn kernel(&self, name: &str) -> String {
        let Self { operation, space, .. } = self;
        let keep = if operation.contains("%result") { "store i32 %result, ptr addrspace(1) %out" } else { "" };
        format!(
            "define amdgpu_kernel void @{name}() {{
               %x = call i32 @llvm.amdgcn.workitem.id.x()
               %y = call i32 @llvm.amdgcn.workitem.id.y()
               %z = call i32 @llvm.amdgcn.workitem.id.z()
               %p = inttoptr i32 %x to ptr addrspace({space})
               %global = inttoptr i32 %y to ptr addrspace(1)
               %lds = inttoptr i32 %y to ptr addrspace(3)
               %out = inttoptr i32 %z to ptr addrspace(1)
               %later.global = getelementptr i8, ptr addrspace(1) %global, i32 %x
               %later.lds = inttoptr i32 %z to ptr addrspace(3)
               %later = trunc i32 %x to i16
               store i8 1, ptr addrspace(1) %global
               store i8 1, ptr addrspace(3) %lds
               {operation}
               store i16 %later, ptr addrspace(1) %later.global
               store i16 %later, ptr addrspace(3) %later.lds
               {keep}
               ret void
             }}\n"
        )
    }
}

fn atomics(cases: &mut Vec<Case>, space: u32, scope: &str) {
    let (p, scope) = (format!("ptr addrspace({space}) %p"), format!("syncscope(\"{scope}\")"));
    let mut add = |operation: String| {
        let is_ordered = space != PRIVATE && !operation.contains("unordered");
        cases.push(Case { operation, space, is_ordered });
    };
    for ordering in ["unordered", "monotonic", "acquire", "seq_cst"] {
        add(format!("%result = load atomic i32, {p} {scope} {ordering}, align 4"));
    }
    for ordering in ["unordered", "monotonic", "release", "seq_cst"] {
        add(format!("store atomic i32 %z, {p} {scope} {ordering}, align 4"));
    }
    for ordering in ["monotonic", "acquire", "release", "acq_rel", "seq_cst"] {
        add(format!("%result = atomicrmw add {p}, i32 %z {scope} {ordering}"));
        add(format!("%unused = atomicrmw add {p}, i32 %z {scope} {ordering}"));
        for failure in ["monotonic", "acquire", "seq_cst"] {
            add(format!(
                "%pair = cmpxchg {p}, i32 %y, i32 %z {scope} {ordering} {failure}
                 %result = extractvalue {{ i32, i1 }} %pair, 0"
            ));
        }
    }
}

fn cases(spaces: &[u32]) -> Vec<Case> {
    let mut cases = Vec::new();
    for scope in SCOPES {
        for ordering in ["acquire", "release", "acq_rel", "seq_cst"] {
            let operation = format!("fence syncscope(\"{scope}\") {ordering}");
            cases.push(Case { operation, space: GLOBAL, is_ordered: true });
        }
        spaces.iter().for_each(|&space| atomics(&mut cases, space, scope));
    }
    for &space in spaces {
        for (volatile, hint) in [("volatile", ""), ("", ", !nontemporal !0"), ("volatile", ", !nontemporal !0")] {
            let load = format!("%result = load {volatile} i32, ptr addrspace({space}) %p{hint}");
            let store = format!("store {volatile} i32 %z, ptr addrspace({space}) %p{hint}");
            cases.extend([load, store].map(|operation| Case { operation, space, is_ordered: !volatile.is_empty() }));
        }
    }
    cases
}

/// The accesses that each counter still counts, oldest first.
#[derive(Default)]
struct Pending {
    vm: Vec<&'static str>,
    lgkm: Vec<&'static str>,
}

impl Pending {
    fn wait(&mut self, line: &str) {
        for (counter, accesses) in [("vmcnt(", &mut self.vm), ("lgkmcnt(", &mut self.lgkm)] {
            if let Some((_, rest)) = line.split_once(counter) {
                let count: usize = rest.split(')').next().unwrap().parse().unwrap();
                accesses.drain(..accesses.len().saturating_sub(count));
            }
        }
    }

    fn issue(&mut self, name: &'static str, space: u32) {
        self.vm.extend((space != LDS).then_some(name));
        self.lgkm.extend(matches!(space, LDS | FLAT).then_some(name));
    }
}

/// The operation's instructions and then the next access, each with what is pending when it issues.
fn trace(case: &Case, code: &str) -> Vec<String> {
    let (mut pending, mut events) = (Pending::default(), Vec::new());
    let mut accesses: Vec<&str> = Vec::new();
    for line in code.lines().map(str::trim) {
        if ["s_waitcnt", "buffer_", "flat_", "global_", "scratch_", "ds_"].iter().any(|prefix| line.starts_with(prefix))
        {
            accesses.push(line);
        }
    }
    if !case.is_ordered {
        let controls = accesses.iter().flat_map(|line| line.split_whitespace());
        return controls.filter(|word| is_cache_control(word)).map(str::to_owned).collect();
    }
    for line in accesses {
        let mnemonic = line.split_whitespace().next().unwrap();
        let state = format!("with vm {:?} lgkm {:?}", pending.vm, pending.lgkm);
        let controls: Vec<_> = line.split_whitespace().filter(|word| is_cache_control(word)).collect();
        match mnemonic {
            "s_waitcnt" => pending.wait(line),
            "ds_write_b8" => pending.issue("earlier", LDS),
            _ if mnemonic.ends_with("store_byte") => pending.issue("earlier", GLOBAL),
            _ if mnemonic.ends_with("store_short") || mnemonic == "ds_write_b16" => {
                events.push(format!("the next access {state}"));
                return events;
            }
            _ if is_cache_control(mnemonic) => {
                events.push(format!("{controls:?} {state}"));
                pending.vm.extend((mnemonic == "buffer_wbl2").then_some("write-back"));
            }
            _ => {
                events.push(format!("the access {controls:?} {state}"));
                pending.issue("own", case.space);
            }
        }
    }
    panic!("no store follows the operation:\n{code}");
}

fn is_cache_control(word: &str) -> bool {
    matches!(word, "glc" | "slc" | "sc0" | "sc1" | "nt")
        || ["buffer_wb", "buffer_inv"].iter().any(|stem| word.starts_with(stem))
}

/// The assembly of each kernel, by its number.
fn compile(command: &mut Command) -> HashMap<usize, String> {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    let assembly = String::from_utf8(output.stdout).unwrap();
    let kernels = assembly.split("\ncase").skip(1).map(|text| text.split_once(':').unwrap());
    kernels.map(|(number, text)| (number.parse().unwrap(), text.split("s_endpgm").next().unwrap().to_owned())).collect()
}

/// Our assembly and llc's must give the same `view` of each case.
fn compare_views(triple: &str, processor: &str, cases: &[Case], view: fn(&Case, &str) -> Vec<String>) {
    let mut module = format!("target triple = \"{triple}\"\n!0 = !{{i32 1}}\n!1 = !{{}}\n!2 = !{{i32 5, i32 6}}\n");
    module.extend(["x", "y", "z"].map(|axis| format!("declare i32 @llvm.amdgcn.workitem.id.{axis}()\n")));
    module.extend(cases.iter().enumerate().map(|(number, case)| case.kernel(&format!("case{number}"))));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cases.ll");
    fs::write(&file, module).unwrap();

    let flags = [&format!("-mcpu={processor}"), "-o", "-"];
    let ours = compile(Command::new(env!("CARGO_BIN_EXE_wavelift")).arg("compile").args(flags).arg(&file));
    let theirs = compile(Command::new("llc-22").args(flags).arg(&file));
    let mut differences = String::new();
    for (number, case) in cases.iter().enumerate() {
        let [ours, theirs] = [&ours, &theirs].map(|kernels| view(case, &kernels[&number]));
        if ours != theirs {
            let operation = case.operation.lines().next().unwrap();
            writeln!(differences, "{operation}\n  wavelift: {}\n  llc:      {}", ours.join("; "), theirs.join("; "))
                .unwrap();
        }
    }
    assert!(differences.is_empty(), "on {processor}:\n{differences}");
}

fn compare(triple: &str, processor: &str, spaces: &[u32]) {
    compare_views(triple, processor, &cases(spaces), trace);
}

/// Updates that only some processors make themselves, with each promise about the memory that bears on it.
fn updates(space: u32) -> Vec<Case> {
    const COARSE: &str = ", !amdgpu.no.fine.grained.memory !1";
    let flushing = format!("{COARSE}, !amdgpu.ignore.denormal.mode !1");
    let promises = [("agent", ""), ("", ""), ("", ", !amdgpu.no.remote.memory !1"), ("", COARSE), ("", &flushing)];
    let operations = [
        ("fadd", "float"),
        ("fadd", "double"),
        ("fadd", "<2 x half>"),
        ("fmin", "float"),
        ("fmax", "double"),
        ("or", "i32"),
    ];
    let mut cases = Vec::new();
    for (scope, promise) in &promises[..if space == LDS { 1 } else { promises.len() }] {
        for (operation, ty) in operations {
            let update = format!(
                "%old = atomicrmw {operation} ptr addrspace({space}) %p, {ty} undef syncscope(\"{scope}\") monotonic, \
                 !noalias.addrspace !2{promise}"
            );
            let used = format!("{update}\nstore {ty} %old, ptr addrspace(1) %out");
            cases.extend([update, used].map(|operation| Case { operation, space, is_ordered: true }));
        }
    }
    cases
}

#[test]
fn compare_and_swap_stands_in_where_it_does_for_llc() {
    let cases: Vec<Case> = [FLAT, GLOBAL, LDS].into_iter().flat_map(updates).collect();
    for processor in ["gfx700", "gfx908", "gfx90a", "gfx942"] {
        // On HSA, llc aborts on a global minimum of floats for gfx7.
        compare_views("amdgcn-amd-amdpal", processor, &cases, |_, code| {
            vec![if code.contains("cmpswap") || code.contains("cmpst") { "a loop" } else { "native" }.to_owned()]
        });
    }
}

#[test]
fn gfx600() {
    compare("amdgcn-mesa-mesa3d", "gfx600", &[GLOBAL, LDS, PRIVATE]);
}

#[test]
fn gfx700() {
    compare("amdgcn-amd-amdhsa", "gfx700", &[FLAT, GLOBAL, LDS, PRIVATE]);
}

#[test]
fn gfx803() {
    compare("amdgcn-amd-amdpal", "gfx803", &[FLAT, GLOBAL, LDS, PRIVATE]);
}

#[test]
fn gfx900() {
    compare("amdgcn-amd-amdhsa", "gfx900", &[FLAT, GLOBAL, LDS, PRIVATE]);
}

#[test]
fn gfx90a() {
    compare("amdgcn-amd-amdhsa", "gfx90a", &[FLAT, GLOBAL, LDS, PRIVATE]);
}

#[test]
fn gfx942() {
    compare("amdgcn-amd-amdhsa", "gfx942", &[FLAT, GLOBAL, LDS, PRIVATE]);
}
