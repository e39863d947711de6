//! Accumulators of matrix instructions in loops, in VGPRs and in AGPRs, with room to spare and without.

use std::fmt::Write;

use wavelift::{Argument, Format, Launch, Options, Resources, Spill, policy};

const LANES: usize = 64;
const ROUNDS: u32 = 3;

/// A loop that adds a product to each of its tiles in every round.
///
/// In the first round A and B are all ones, so each element grows by 1, and in the next ones by 2 and by 3.
#[derive(Clone, Copy, Debug)]
struct Kernel {
    /// 4, 16 or 32.
    tile_dwords: usize,
    tiles: usize,
    /// Values that other instructions update in the loop.
    others: usize,
    /// Whether the tiles start with what is in memory, or with a constant.
    start: Option<f32>,
    /// Whether other instructions double the first tile in each round, as in attention.
    rescales: bool,
    attributes: &'static str,
}

const SMALL: Kernel =
    Kernel { tile_dwords: 16, tiles: 4, others: 0, start: Some(0.0), rescales: false, attributes: "" };
/// 256 accumulators.
const LARGE: Kernel = Kernel { tiles: 16, others: 40, ..SMALL };

impl Kernel {
    fn dwords(self) -> usize {
        self.tiles * self.tile_dwords + self.others
    }

    fn source(self) -> String {
        let Self { tile_dwords, tiles, others, attributes, .. } = self;
        let ty = format!("<{tile_dwords} x float>");
        let shape = match tile_dwords {
            4 => "4x4",
            16 => "16x16",
            _ => "32x32",
        };
        let mut entry = String::new();
        let mut phis = String::new();
        let mut body = String::new();
        let mut exit = String::new();
        for index in 0..tiles + others {
            let is_tile = index < tiles;
            let ty = if is_tile { &ty } else { "float" };
            let dword = if is_tile { index * tile_dwords } else { tiles * tile_dwords + index - tiles };
            let place = format!("ptr addrspace(1) %place{index}, align 4");
            writeln!(entry, "%place{index} = getelementptr float, ptr addrspace(1) %record, i32 {dword}").unwrap();
            let first = match self.start.filter(|_| is_tile) {
                Some(value) => format!("splat (float {value:.1})"),
                None => {
                    writeln!(entry, "%first{index} = load {ty}, {place}").unwrap();
                    format!("%first{index}")
                }
            };
            writeln!(phis, "%old{index} = phi {ty} [{first}, %entry], [%new{index}, %loop]").unwrap();
            let mut addend = format!("%old{index}");
            if self.rescales && index == 0 {
                writeln!(body, "%doubled = fadd {ty} %old0, %old0").unwrap();
                addend = "%doubled".into();
            }
            let update = if is_tile {
                let product = format!("@llvm.amdgcn.mfma.f32.{shape}x1f32");
                format!("call {ty} {product}(float %a, float 1.0, {ty} {addend}, i32 0, i32 0, i32 0)")
            } else {
                format!("fadd float {addend}, %a")
            };
            writeln!(body, "%new{index} = {update}").unwrap();
            writeln!(exit, "store {ty} %new{index}, {place}").unwrap();
        }
        format!(
            "define amdgpu_kernel void @k(ptr addrspace(1) %data, i32 %rounds)
                \"amdgpu-flat-work-group-size\"=\"64,64\" {attributes} {{
            entry:
              %lane = call i32 @llvm.amdgcn.workitem.id.x()
              %record = getelementptr [{} x float], ptr addrspace(1) %data, i32 %lane
              {entry}
              br label %loop
            loop:
              %round = phi i32 [0, %entry], [%next, %loop]
              {phis}
              %next = add i32 %round, 1
              %a = uitofp i32 %next to float
              {body}
              %more = icmp ult i32 %next, %rounds
              br i1 %more, label %loop, label %exit
            exit:
              {exit}
              ret void
            }}",
            self.dwords()
        )
    }

    fn expected(self, index: usize) -> f32 {
        let dword = index % self.dwords();
        let is_in_tile = dword < self.tiles * self.tile_dwords;
        let first = self.start.filter(|_| is_in_tile).unwrap_or(index as f32);
        let scale = if self.rescales && dword < self.tile_dwords { 2.0 } else { 1.0 };
        (1..=ROUNDS).fold(first, |value, round| value * scale + round as f32)
    }

    /// Runs it, and checks every result.
    fn check(self, options: &Options) -> Resources {
        let case = format!("{self:?} on {:?} by {:?} and {:?}", options.processor, options.regalloc, options.spill);
        let output = wavelift::compile(self.source(), options).unwrap_or_else(|error| panic!("{case}: {error}"));
        let indices = 0..LANES * self.dwords();
        let mut data: Vec<u8> = indices.clone().flat_map(|index| (index as f32).to_le_bytes()).collect();
        let rounds = ROUNDS.to_le_bytes();
        let launch = Launch::new(&[LANES as u32], &[LANES as u32]);
        wavelift::run(&output.bytes, &launch, &mut [Argument::Buffer(&mut data), Argument::Value(&rounds)])
            .unwrap_or_else(|error| panic!("{case}: {error}"));
        let expected: Vec<u8> = indices.flat_map(|index| self.expected(index).to_le_bytes()).collect();
        assert!(data == expected, "{case}: the results are wrong");
        let used = output.kernels[0].resources;
        assert!(options.max_vgprs.is_none_or(|most| used.vgprs <= most), "{case}: {used:?}");
        used
    }

    fn assembly(self, options: &Options) -> Assembly {
        let mut options = options.clone();
        options.format = Format::Assembly;
        Assembly(String::from_utf8(wavelift::compile(self.source(), &options).unwrap().bytes).unwrap())
    }
}

struct Assembly(String);

impl Assembly {
    fn products_in(&self, file: &str) -> usize {
        let results =
            self.0.lines().filter(|line| line.contains("v_mfma")).filter_map(|line| line.split_whitespace().nth(1));
        results.filter(|result| result.starts_with(file)).count()
    }

    /// The instructions between the loop's label and its branch that move vector registers.
    fn copies_in_loop(&self) -> usize {
        let (before, after) = self.0.split_once("v_mfma").unwrap();
        let head = before.rsplit_once(":\n").unwrap().1;
        let tail = after.split_once("s_cbranch").unwrap().0;
        let is_copy = |line: &&str| {
            ["v_accvgpr", "v_swap", "v_pk_mov", "v_mov_b64", "v_mov_b32"].iter().any(|name| line.contains(name))
        };
        // The factor of 1.0 may be made in the loop.
        head.lines().chain(tail.lines()).filter(is_copy).filter(|line| !line.ends_with("1.0")).count()
    }

    fn comment(&self, name: &str) -> u32 {
        self.0.lines().find_map(|line| line.split_once(name)?.1.trim_start_matches([':', ' ']).parse().ok()).unwrap()
    }
}

fn options(processor: &str) -> Options {
    let mut options = Options::default();
    options.processor = Some(processor.into());
    options.verify = true;
    options
}

#[test]
fn accumulators_stay_in_place_round_a_loop() {
    for (processor, kernel, file) in [
        ("gfx908", SMALL, "a"),
        ("gfx908", Kernel { start: None, tile_dwords: 4, ..SMALL }, "a"),
        ("gfx908", Kernel { start: Some(1000.0), tile_dwords: 32, ..SMALL }, "a"),
        ("gfx908", LARGE, "a"),
        ("gfx90a", SMALL, "v"),
        ("gfx942", Kernel { start: None, tile_dwords: 32, ..SMALL }, "v"),
        ("gfx90a", LARGE, "a"),
        ("gfx942", Kernel { start: None, ..LARGE }, "a"),
        ("gfx950", Kernel { tiles: 12, others: 100, ..SMALL }, "a"),
    ] {
        let used = kernel.check(&options(processor));
        let assembly = kernel.assembly(&options(processor));
        let found = (assembly.products_in(file), assembly.copies_in_loop(), used.spilled_vgprs);
        assert_eq!(found, (kernel.tiles, 0, 0), "{processor} {kernel:?}\n{}", assembly.0);
    }
}

#[test]
fn a_tile_that_other_instructions_change_is_the_one_to_stay_in_vgprs() {
    let kernel = Kernel { tiles: 17, rescales: true, ..LARGE };
    kernel.check(&options("gfx942"));
    let assembly = kernel.assembly(&options("gfx942"));
    assert_eq!((assembly.products_in("a"), assembly.products_in("v"), assembly.copies_in_loop()), (16, 1, 0));
}

#[test]
fn tight_budgets_work_with_every_policy_and_heuristic() {
    let policies = policy::builtins().map(|policy| (policy.name, Spill::Furthest));
    for (policy, spill) in policies.chain([("ion", Spill::Rarest), ("ion", Spill::Ion)]) {
        for (processor, vgprs, kernel) in [
            ("gfx908", 16, Kernel { tiles: 2, ..SMALL }),
            ("gfx908", 40, Kernel { others: 30, start: None, rescales: true, ..SMALL }),
            ("gfx942", 40, Kernel { others: 10, ..SMALL }),
            ("gfx942", 64, Kernel { others: 20, attributes: r#""amdgpu-agpr-alloc"="32""#, ..SMALL }),
        ] {
            let mut options = options(processor);
            options.max_vgprs = Some(vgprs);
            options.regalloc = Some(policy.into());
            options.spill = spill;
            kernel.check(&options);
        }
    }
}

#[test]
fn agprs_that_accumulators_leave_hold_spills() {
    let mut options = options("gfx908");
    options.max_vgprs = Some(64);
    let used = Kernel { tiles: 1, others: 70, ..SMALL }.check(&options);
    assert!(used.spilled_vgprs > 0 && used.scratch_bytes == 0, "{used:?}");
}

#[test]
fn the_attribute_divides_a_unified_file() {
    for (attributes, expected) in [
        (r#""amdgpu-waves-per-eu"="2" "amdgpu-agpr-alloc"="0""#, (256, 0)),
        (r#""amdgpu-waves-per-eu"="2" "amdgpu-agpr-alloc"="61""#, (192, 64)),
        (r#""amdgpu-agpr-alloc"="0""#, (256, 256)),
        (r#""amdgpu-agpr-alloc"="8,16""#, (256, 16)),
        (r#""amdgpu-agpr-alloc"="0,0""#, (256, 0)),
    ] {
        let assembly = Kernel { attributes, tiles: 1, ..SMALL }.assembly(&options("gfx942"));
        assert_eq!(
            (assembly.comment("AllocatableVGPRs"), assembly.comment("AllocatableAGPRs")),
            expected,
            "{attributes}"
        );
    }
    let forbidden = Kernel { attributes: r#""amdgpu-agpr-alloc"="0,0""#, ..LARGE };
    assert!(forbidden.check(&options("gfx942")).vgprs <= 256);
}

#[test]
fn the_report_counts_accumulators() {
    let mut options = options("gfx942");
    options.report = true;
    let output = wavelift::compile(LARGE.source(), &options).unwrap();
    let report = &output.reports[0];
    let accumulators = report.vgprs.reserved.iter().find(|reserved| reserved.cause.key == "accumulators").unwrap();
    // They start at a multiple of 4.
    assert!((256..260).contains(&accumulators.count), "{accumulators:?}");
    assert!(report.vgprs.used >= report.vgprs.peak + 256 && report.resources.waves_per_simd == 1);
}
