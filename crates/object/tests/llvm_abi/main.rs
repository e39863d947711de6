//! Holds the ABI against llc 22, on seeded combinations of signature, convention, triple, processor and attributes:
//! where arguments and results are, which registers may be allocated, and what the object declares.
//!
//! No code is generated here. llc's own register counts stand for the code's, so every difference is one of ABI.

mod generate;

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use fastrand::Rng;
use generate::{FIRST_RESULT, Function, pick};
use wavelift_abi::{Convention, Input, Inputs, Interface, Needs, Os, Resources, Target, TargetRequest, Usage};
use wavelift_isa::{Feature, Generation, Inst, Listing, Opcode, PROCESSORS};
use wavelift_object::{Entry, Program, Symbol};

const MODULES: u64 = 4 * PROCESSORS.len() as u64;
const TRIPLES: [&str; 9] = [
    "amdgcn-amd-amdhsa",
    "amdgcn--amdhsa",
    "amdgcn-amd-amdhsa-opencl",
    "amdgcn-mesa-mesa3d",
    "amdgcn--mesa3d",
    "amdgcn-amd-amdpal",
    "amdgcn--amdpal",
    "amdgcn--",
    "amdgcn",
];
const STAGES: [&str; 7] = ["cs", "ps", "vs", "gs", "hs", "es", "ls"];
const FEATURES: [&str; 8] = ["", "", "", "-xnack", "+xnack", "-sramecc", "+trap-handler", "-trap-handler"];
const WAVE_FEATURES: [&str; 4] = ["", "+wavefrontsize64", "+cumode", "+wavefrontsize64,+cumode"];
/// llc keeps this for the stack pointer.
const STACK_POINTER: u16 = 32;

struct Case {
    target: Target,
    llc_flags: [String; 4],
    functions: Vec<Function>,
    interfaces: Vec<Interface>,
}

impl Case {
    fn new(seed: u64) -> Case {
        let rng = &mut Rng::with_seed(seed);
        let triple = TRIPLES[seed as usize % TRIPLES.len()];
        let features = pick(rng, &FEATURES);
        let version = rng.u32(4..=6);
        let row = &PROCESSORS[seed as usize % PROCESSORS.len()];
        // Outside HSA, llc miscounts the LDS blocks of gfx950; see docs/errata.md.
        let triple = if row.name == "gfx950" { TRIPLES[0] } else { triple };
        let version = if row.generic_version.is_some() { 6 } else { version };
        let is_rdna = row.has(Feature::Wave32);
        let features = if is_rdna { WAVE_FEATURES[seed as usize / PROCESSORS.len()] } else { features };
        let processor = row.name;
        let has_agprs = row.has(Feature::Agprs);
        let function = |stage: &'static str| {
            let convention = match stage {
                _ if triple.contains("amdhsa") => "kernel",
                "cs" if rng.bool() => "kernel",
                _ if is_rdna && (stage == "cs" || rng.bool()) => "cs",
                _ if is_rdna => "kernel",
                // PAL's metadata has room for one function of each stage.
                _ if triple.contains("amdpal") => stage,
                _ => pick(rng, &["kernel", "ps", stage, stage]),
            };
            Function::random(rng, format!("f{seed}_{stage}"), convention, has_agprs)
        };
        let count = if is_rdna && triple.contains("amdpal") { 1 } else { STAGES.len() };
        let functions: Vec<_> = STAGES.into_iter().take(count).map(function).collect();
        let text: String = functions.iter().map(Function::plain).collect();
        let module = wavelift_ir::parse(&text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        let request = TargetRequest {
            processor: Some(processor),
            triple: Some(triple),
            features,
            code_object_version: Some(version),
            ..TargetRequest::default()
        };
        let (target, _) = Target::resolve(&module, &request).unwrap();
        let interfaces =
            module.entry_points().map(|(_, function)| Interface::new(&module, function, &target).unwrap()).collect();
        let llc_flags = [
            format!("-mtriple={triple}"),
            format!("-mcpu={processor}"),
            format!("-mattr={features}"),
            format!("-amdhsa-code-object-version={version}"),
        ];
        Case { target, llc_flags, functions, interfaces }
    }

    /// llc's standard output and standard error.
    fn llc(&self, text: String) -> [String; 2] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, text).unwrap();
        let output = Command::new("llc-22")
            .args(&self.llc_flags)
            .args(["-o", "-"])
            .arg(file.path())
            .output()
            .expect("llc-22 runs");
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    }

    fn describe(&self, index: usize) -> String {
        format!("\nllc-22 {}\n{}", self.llc_flags.join(" "), self.functions[index].probing())
    }

    fn describe_all(&self) -> String {
        (0..self.functions.len()).map(|index| self.describe(index)).collect()
    }

    fn check_locations(&self, index: usize, code: &str) {
        let interface = &self.interfaces[index];
        let context = self.describe(index);
        match &interface.convention {
            Convention::Kernel(kernarg) => {
                let start = format!("\t{} ", Opcode::s_load_dword.mnemonic(self.target.processor.generation));
                let load = code.lines().find(|line| line.starts_with(&start)).expect(&context);
                let offset = u32::from_str_radix(load.rsplit_once("0x").unwrap().1, 16).unwrap();
                let unit = if self.target.processor.generation < Generation::Gfx8 { 4 } else { 1 };
                assert_eq!(kernarg.arguments[self.functions[index].loaded].offset, offset * unit, "{context}");
            }
            Convention::Callable(_) => panic!("only entry functions are generated: {context}"),
            Convention::Shader(shader) => {
                let layout = interface.input_layout(&self.target, Inputs::default());
                let probes: Vec<_> = code.lines().filter_map(|line| line.strip_prefix("\t; argument ")).collect();
                assert_eq!(probes.len(), context.matches("; argument ").count(), "{context}");
                for probe in probes {
                    let [param, scalar, register] = probe.split(' ').collect::<Vec<_>>()[..] else { panic!("{probe}") };
                    let slot = shader.arguments[param.parse::<usize>().unwrap()][scalar.parse::<usize>().unwrap()];
                    assert_eq!(
                        layout.argument(slot.file, slot.index).to_string(),
                        register,
                        "argument {probe}{context}"
                    );
                }
                for scalar in self.functions[index].telling_results() {
                    let set = format!(" {}, {:#x}\n", shader.results[scalar].result(), FIRST_RESULT + scalar as u32);
                    assert!(code.contains(&set), "no{set}{context}");
                }
                assert_eq!(shader.ends_program, code.contains("s_endpgm"), "{context}");
            }
        }
    }

    fn check_budget(&self, index: usize, reserved: &str) {
        let function = &self.functions[index];
        let target = &self.target;
        let possible = target.processor.has(Feature::Flat)
            && self.interfaces[index].check_input(target, Input::FlatScratchInit).is_ok();
        let needs = Needs {
            flat_scratch: function.flat_scratch && possible,
            lds_bytes: function.lds_bytes,
            ..Needs::default()
        };
        let budget = self.interfaces[index].budget(target, needs);
        let preloaded = self.interfaces[index].input_layout(target, needs.inputs);
        let numbers = |file| {
            reserved.split(", ").filter_map(|name| name.strip_prefix(file)?.parse().ok()).collect::<BTreeSet<u16>>()
        };
        // Unlike llc's, our budget always covers the arguments.
        let vgprs = numbers("v").first().copied().unwrap_or(256);
        // With AGPRs in a file of their own, llc keeps the last VGPR for copying between them.
        let has = |feature| target.processor.has(feature);
        let vgprs = vgprs + u16::from(has(Feature::Agprs) && !has(Feature::UnifiedVectorFile));
        assert_eq!(budget.vgprs, vgprs.max(preloaded.vgprs), "VGPRs{}", self.describe(index));

        // llc also reserves the last aligned mask and the last aligned four (for scratch) within its limit. That hides the
        // difference between two even limits, but an odd `amdgpu-num-sgpr` shows the same arithmetic exactly.
        let addressable = target.processor.addressable_sgprs;
        let reserved_at = |limit: u16| {
            let last = |count: u16| limit / count * count - count..limit / count * count;
            let descriptor = if target.processor.has(Feature::ArchitectedScratch) { 0..0 } else { last(4) };
            last(target.wave_size.mask_dwords().into())
                .chain(descriptor)
                .chain(limit..addressable)
                .chain([STACK_POINTER])
                .collect::<BTreeSet<_>>()
        };
        let cap = if self.follows_the_assembler() { 100 } else { addressable };
        let limits = (4..=addressable).filter(|limit| reserved_at(*limit) == numbers("s"));
        let limits: Vec<_> = limits.map(|limit| limit.min(cap).max(preloaded.sgprs)).collect();
        assert!(limits.contains(&budget.sgprs), "{} SGPRs, not {limits:?}{}", budget.sgprs, self.describe(index));
    }

    /// On gfx6, llvm-mc counts a descriptor's SGPRs otherwise than llc does.
    fn follows_the_assembler(&self) -> bool {
        self.target.os() == Os::Hsa && self.target.processor.generation == Generation::Gfx6
    }

    /// Empty functions that use what llc's do.
    fn program(&self, theirs: &str) -> Program {
        let entry = |(function, interface): (&Function, &Interface)| {
            let count = |key| values(theirs, &format!(".set {}.{key},", function.name))[0].parse::<u16>().unwrap();
            let usage = Usage {
                sgprs: count("numbered_sgpr"),
                vgprs: count("num_vgpr"),
                agprs: count("num_agpr"),
                vcc: count("uses_vcc") == 1,
                flat_scratch: count("uses_flat_scratch") == 1,
                lds_bytes: function.lds_bytes,
                ..Usage::default()
            };
            Entry {
                symbol: Symbol {
                    name: function.name.clone(),
                    linkage: Default::default(),
                    visibility: Default::default(),
                },
                interface: interface.clone(),
                resources: Resources::new(&self.target, interface, usage).unwrap(),
                listing: Listing { insts: vec![Inst::new(Opcode::s_endpgm, &[])], ..Listing::default() },
            }
        };
        let entries = self.functions.iter().zip(&self.interfaces).map(entry).collect();
        Program { target: self.target.clone(), entries, data: Vec::new() }
    }

    fn check_declarations(&self, theirs: &str, complaints: &str) {
        const KEYS: [&str; 25] = [
            ".amdhsa_wavefront_size32",
            ".amdhsa_workgroup_processor_mode",
            ".amdhsa_memory_ordered",
            ".amdhsa_forward_progress",
            "enable_wavefront_size32 = 1",
            "enable_wgp_mode = 1",
            ".amdhsa_accum_offset",
            "; NumAgprs:",
            "; TotalNumVgprs:",
            "; VGPRBlocks:",
            ".amdgcn_target",
            ".amd_amdgpu_isa",
            ".amdhsa_kernarg_size",
            ".amdhsa_next_free_vgpr",
            ".amdhsa_float_",
            ".amdhsa_ieee_mode",
            ".amdhsa_dx10_clamp",
            "kernarg_segment_byte_size =",
            "kernarg_segment_alignment =",
            "wavefront_sgpr_count =",
            "granulated_lds_size =",
            "enable_trap_handler =",
            "; TotalNumSgprs:",
            "; NumVGPRsForWavesPerEU:",
            "; Occupancy:",
        ];
        const SGPR_KEYS: [&str; 3] = [".amdhsa_next_free_sgpr", "; SGPRBlocks:", "; NumSGPRsForWavesPerEU:"];
        let program = self.program(theirs);
        let warnings: Vec<_> =
            program.entries.iter().flat_map(|entry| &entry.resources.warning).map(ToString::to_string).collect();
        assert_eq!(warnings, values(complaints, "warning: <unknown>:0:0:"));
        let ours = program.assembly().unwrap();
        let context = self.describe_all();
        for key in KEYS.iter().chain(SGPR_KEYS.iter().filter(|_| !self.follows_the_assembler())) {
            assert_eq!(values(&ours, key), values(theirs, key), "{key}{context}");
        }
        assert_eq!(config(&ours), config(theirs), "{context}");
        let ours = metadata(&ours);
        let theirs = metadata(theirs);
        assert_eq!(ours.is_empty(), matches!(self.target.os(), Os::Mesa | Os::None));
        let difference = (0..ours.len().max(theirs.len())).find(|line| ours.get(*line) != theirs.get(*line));
        assert_eq!(difference.map(|line| ours.get(line)), difference.map(|line| theirs.get(line)), "{context}");
    }
}

/// What follows `key` on each line that starts with it.
fn values<'a>(assembly: &'a str, key: &str) -> Vec<&'a str> {
    assembly.lines().filter_map(|line| line.trim().strip_prefix(key)).map(str::trim).collect()
}

/// `.AMDGPU.config`, without the bits that enable a kernel's inputs: llc enables more than the code reads.
fn config(assembly: &str) -> Vec<(u32, u32)> {
    let words: Vec<u32> = values(assembly, ".long").iter().map(|word| word.parse().unwrap()).collect();
    words.chunks(2).map(|pair| (pair[0], if pair[0] == 0xB84C { pair[1] & !0x1FBE } else { pair[1] })).collect()
}

fn metadata(assembly: &str) -> Vec<&str> {
    let document = assembly.lines().skip_while(|line| *line != "---").take_while(|line| *line != "...");
    document.filter(|line| !line.contains("COMPUTE_PGM_RSRC2")).collect()
}

fn check(seed: u64) -> usize {
    let case = Case::new(seed);
    let [assembly, complaints] = case.llc(case.functions.iter().map(Function::probing).collect());
    let bodies: Vec<_> = assembly.split("; -- Begin function").skip(1).collect();
    assert_eq!(bodies.len(), case.functions.len(), "{complaints}{}", case.describe_all());
    for (index, code) in bodies.iter().enumerate() {
        case.check_locations(index, code);
    }
    case.check_declarations(&assembly, &complaints);

    let sgprs = case.target.processor.addressable_sgprs;
    let [_, warnings] = case.llc(case.functions.iter().map(|function| function.clobbering(sgprs)).collect());
    let lists = values(&warnings, "warning: inline asm clobber list contains reserved registers:");
    assert_eq!(lists.len(), case.functions.len(), "seed {seed}: {warnings}");
    for (index, reserved) in lists.iter().enumerate() {
        case.check_budget(index, reserved);
    }
    case.functions.len()
}

#[test]
fn the_abi_is_llcs() {
    let half = |first| move || (first..MODULES).step_by(2).map(check).sum::<usize>();
    let odd = std::thread::spawn(half(1));
    assert!(half(0)() + odd.join().unwrap() >= 500);
}
