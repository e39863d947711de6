//! Fences, atomics, and volatile and nontemporal accesses get the waits and cache controls that llc gives them.
//! The emulator has no caches, so only the text can show this. Updates are also left to the hardware where llc does so.
//!
//! Each case is a kernel: a global and an LDS store of a byte, the operation, the same two stores of 16 bits, and a
//! store of the result. Nothing before that last store uses a loaded value, not even an argument, so every wait up to
//! there is for the ordering. The later stores' data is an input, since a new constant could take the register of a
//! result's unused half and so wait for it.
//!
//! Where stores have a counter of their own, a load of 64 bits comes first too.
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

/// A name, and perhaps features after a space.
#[derive(Clone, Copy)]
struct Processor(&'static str);

impl Processor {
    fn counts_stores_apart(self) -> bool {
        self.0.starts_with("gfx1")
    }

    fn flags(self) -> Vec<String> {
        ["-mcpu", "-mattr"].iter().zip(self.0.split(' ')).map(|(flag, value)| format!("{flag}={value}")).collect()
    }
}

struct Case {
    /// It accesses `%p`, and may define `%result`.
    operation: String,
    space: u32,
    /// Whether it keeps its place among the stores. If not, only its cache controls are compared.
    is_ordered: bool,
}

impl Case {
    fn kernel(&self, name: &str, processor: Processor) -> String {
        let Self { operation, space, .. } = self;
        let keep = if operation.contains("%result") { "store i32 %result, ptr addrspace(1) %out" } else { "" };
        let (load, keep_load) = if processor.counts_stores_apart() {
            let load = "%early = load atomic i64, ptr addrspace(1) %out syncscope(\"wavefront\") monotonic, align 8";
            (load, "%kept = getelementptr i64, ptr addrspace(1) %out, i32 1\nstore i64 %early, ptr addrspace(1) %kept")
        } else {
            ("", "")
        };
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
               {load}
               store i8 1, ptr addrspace(1) %global
               store i8 1, ptr addrspace(3) %lds
               {operation}
               store i16 %later, ptr addrspace(1) %later.global
               store i16 %later, ptr addrspace(3) %later.lds
               {keep}
               {keep_load}
               ret void
             }}\n"
        )
    }
}

fn atomics(cases: &mut Vec<Case>, space: u32, scope: &str) {
    let p = format!("ptr addrspace({space}) %p");
    let scope = format!("syncscope(\"{scope}\")");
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
    cases.push(Case { operation: "call void @llvm.amdgcn.s.barrier()".to_owned(), space: GLOBAL, is_ordered: true });
    for &space in spaces {
        for (volatile, hint) in [("volatile", ""), ("", ", !nontemporal !0"), ("volatile", ", !nontemporal !0")] {
            let load = format!("%result = load {volatile} i32, ptr addrspace({space}) %p{hint}");
            let store = format!("store {volatile} i32 %z, ptr addrspace({space}) %p{hint}");
            cases.extend([load, store].map(|operation| Case { operation, space, is_ordered: !volatile.is_empty() }));
        }
    }
    cases
}

/// The accesses that each counter still counts, oldest first. Before gfx10, `loads` has the stores too.
#[derive(Debug, Default)]
struct Pending {
    loads: Vec<&'static str>,
    stores: Vec<&'static str>,
    lds: Vec<&'static str>,
}

impl Pending {
    fn wait(&mut self, line: &str) {
        let number = |text: &str| text.strip_prefix("0x").map_or(text.parse(), |hex| usize::from_str_radix(hex, 16));
        let (mnemonic, operands) = line.split_once(' ').unwrap();
        let mut counts = Vec::new();
        if mnemonic == "s_waitcnt" {
            let fields = operands.split(' ').filter_map(|field| field.strip_suffix(')')?.split_once('('));
            counts.extend(fields.map(|(name, count)| (name, number(count).unwrap())));
        } else if let Ok(bits) = number(operands.rsplit(' ').next().unwrap()) {
            // Of two counters, the last has the low byte.
            counts.extend(mnemonic.rsplit('_').zip([bits & 0xff, bits >> 8]));
        }
        for (name, count) in counts {
            let accesses = match name {
                "vmcnt" | "loadcnt" => &mut self.loads,
                "vscnt" | "storecnt" => &mut self.stores,
                "lgkmcnt" | "dscnt" => &mut self.lds,
                _ => continue,
            };
            accesses.drain(..accesses.len().saturating_sub(count));
        }
    }

    fn issue(&mut self, name: &'static str, space: u32, is_on_stores: bool) {
        let vector = if is_on_stores { &mut self.stores } else { &mut self.loads };
        vector.extend((space != LDS).then_some(name));
        self.lds.extend(matches!(space, LDS | FLAT).then_some(name));
    }
}

/// The operation's instructions and then the next access, each with what is pending when it issues.
fn trace(case: &Case, code: &str, processor: Processor) -> Vec<String> {
    const PREFIXES: [&str; 7] = ["s_wait", "s_barrier", "buffer_", "flat_", "global_", "scratch_", "ds_"];
    let splits = processor.counts_stores_apart();
    let mut pending = Pending::default();
    let mut events = Vec::new();
    let lines = code.lines().map(|line| line.split(';').next().unwrap().trim());
    let lines = lines.filter(|line| PREFIXES.iter().any(|prefix| line.starts_with(prefix)));
    if !case.is_ordered {
        return lines
            .flat_map(str::split_whitespace)
            .filter(|word| is_cache_control(word))
            .map(str::to_owned)
            .collect();
    }
    for line in lines {
        let mnemonic = line.split_whitespace().next().unwrap();
        let ends_with = |endings: &[&str]| endings.iter().any(|ending| mnemonic.ends_with(ending));
        let space = if mnemonic.starts_with("ds_") { LDS } else { GLOBAL };
        let state = format!("with {pending:?}");
        let controls: Vec<_> = line.split_whitespace().filter(|word| is_cache_control(word)).collect();
        match mnemonic {
            _ if mnemonic.starts_with("s_wait") => pending.wait(line),
            _ if mnemonic.starts_with("s_barrier") => events.push(format!("{mnemonic} {state}")),
            _ if ends_with(&["load_dwordx2", "load_b64"]) => pending.issue("earlier", GLOBAL, false),
            _ if ends_with(&["store_byte", "_b8"]) => pending.issue("earlier", space, splits),
            _ if ends_with(&["store_short", "_b16"]) => {
                events.push(format!("the next access {state}"));
                return events;
            }
            _ if is_cache_control(mnemonic) => {
                events.push(format!("{controls:?} {state}"));
                if matches!(mnemonic, "buffer_wbl2" | "global_wb") {
                    pending.issue("write-back", GLOBAL, splits);
                }
            }
            _ => {
                events.push(format!("the access {controls:?} {state}"));
                // wavelift orders an update before it knows which of the two counters that will be on, so it also waits
                // for the earlier accesses on the other.
                if splits && mnemonic.contains("atomic") {
                    pending.loads.clear();
                    pending.stores.clear();
                }
                pending.issue("own", case.space, splits && !case.operation.contains("%result"));
            }
        }
    }
    panic!("no store follows the operation:\n{code}");
}

fn is_cache_control(word: &str) -> bool {
    const STEMS: [&str; 7] = ["buffer_wb", "buffer_inv", "buffer_gl", "global_wb", "global_inv", "th:", "scope:"];
    matches!(word, "glc" | "slc" | "dlc" | "sc0" | "sc1" | "nt") || STEMS.iter().any(|stem| word.starts_with(stem))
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
fn compare_views(
    triple: &str,
    processor: &'static str,
    cases: &[Case],
    view: fn(&Case, &str, Processor) -> Vec<String>,
) {
    let processor = Processor(processor);
    let mut module = format!("target triple = \"{triple}\"\n!0 = !{{i32 1}}\n!1 = !{{}}\n!2 = !{{i32 5, i32 6}}\n");
    module.extend(["x", "y", "z"].map(|axis| format!("declare i32 @llvm.amdgcn.workitem.id.{axis}()\n")));
    module.extend(cases.iter().enumerate().map(|(number, case)| case.kernel(&format!("case{number}"), processor)));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("cases.ll");
    fs::write(&file, module).unwrap();

    let flags = [processor.flags(), vec!["-o".to_owned(), "-".to_owned()]].concat();
    let ours = compile(Command::new(env!("CARGO_BIN_EXE_wavelift")).arg("compile").args(&flags).arg(&file));
    let theirs = compile(Command::new("llc-22").args(&flags).arg(&file));
    let mut differences = String::new();
    for (number, case) in cases.iter().enumerate() {
        let [ours, theirs] = [&ours, &theirs].map(|kernels| view(case, &kernels[&number], processor));
        if ours != theirs {
            let operation = case.operation.lines().next().unwrap();
            writeln!(differences, "{operation}\n  wavelift: {}\n  llc:      {}", ours.join("; "), theirs.join("; "))
                .unwrap();
        }
    }
    assert!(differences.is_empty(), "on {}:\n{differences}", processor.0);
}

fn compare(triple: &str, processor: &'static str, spaces: &[u32]) {
    let mut cases = cases(spaces);
    // In CU mode only a release waits for vector memory. wavelift counts the ordering on failure as one, and llc does not.
    let releases_on_failure =
        |case: &Case| ["monotonic seq_cst", "acquire seq_cst"].iter().any(|pair| case.operation.contains(pair));
    cases.retain(|case| !(processor.ends_with("+cumode") && releases_on_failure(case)));
    compare_views(triple, processor, &cases, trace);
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
        compare_views("amdgcn-amd-amdpal", processor, &cases, |_, code, _| {
            vec![if code.contains("cmpswap") || code.contains("cmpst") { "a loop" } else { "native" }.to_owned()]
        });
    }
}

/// Accesses to a buffer with each of these cache policies, volatile or not.
fn buffer_accesses(policies: &[u32]) -> Vec<Case> {
    const PLACE: &str = "<4 x i32> <i32 0, i32 0, i32 64, i32 0>, i32 %x, i32 0";
    let mut cases = Vec::new();
    for policy in policies.iter().flat_map(|policy| [*policy, policy | 1 << 31]) {
        let load = format!("%result = call i32 @llvm.amdgcn.raw.buffer.load.i32({PLACE}, i32 {policy})");
        let store = format!("call void @llvm.amdgcn.raw.buffer.store.i32(i32 %z, {PLACE}, i32 {policy})");
        cases.extend([load, store].map(|operation| Case { operation, space: GLOBAL, is_ordered: false }));
    }
    cases
}

#[test]
fn rdna_takes_the_cache_policy_of_a_buffer_intrinsic() {
    for processor in ["gfx1030", "gfx1100"] {
        compare_views("amdgcn-amd-amdhsa", processor, &buffer_accesses(&[0, 1, 2, 4, 7]), trace);
    }
    compare_views("amdgcn-amd-amdhsa", "gfx1201", &buffer_accesses(&[0, 1, 2, 3, 4, 5, 6, 8, 17, 24, 27]), trace);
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

#[test]
fn gfx1030() {
    compare("amdgcn-amd-amdhsa", "gfx1030", &[FLAT, GLOBAL, LDS, PRIVATE]);
    compare("amdgcn-amd-amdhsa", "gfx1030 +cumode", &[GLOBAL, LDS]);
}

#[test]
fn gfx1100() {
    compare("amdgcn-amd-amdhsa", "gfx1100", &[FLAT, GLOBAL, LDS, PRIVATE]);
    compare("amdgcn-amd-amdhsa", "gfx1100 +cumode", &[GLOBAL, LDS]);
}

#[test]
fn gfx1201() {
    compare("amdgcn-amd-amdhsa", "gfx1201", &[FLAT, GLOBAL, LDS, PRIVATE]);
    compare("amdgcn-amd-amdhsa", "gfx1201 +cumode", &[GLOBAL, LDS]);
}
