//! A report must describe the code that was really made.

use std::fs;
use std::path::Path;

use wavelift::report::{MoveKind, Registers, Report, Resource};
use wavelift::{Format, Options};

const PROCESSORS: [&str; 5] = ["gfx600", "gfx802", "gfx900", "gfx908", "gfx942"];

fn options(processor: &str) -> Options {
    let mut options = Options::default();
    options.processor = Some(processor.to_owned());
    options.format = Format::Assembly;
    options.report = true;
    options
}

fn example(name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples").join(name)).unwrap()
}

fn report(source: &str, options: &Options) -> Report {
    wavelift::compile(source, options).unwrap().reports.remove(0)
}

/// The examples on each processor, with room to spare and with little.
fn cases() -> impl Iterator<Item = (String, Options)> {
    let sources = ["tile.ll", "collatz.ll", "reduce.ll", "saxpy.ll"]
        .map(example)
        .into_iter()
        .chain([MANY_SCALARS, UNIFORM_INTO_PHI].map(String::from));
    sources.flat_map(|source| {
        PROCESSORS.into_iter().chain(["gfx1100", "gfx1201"]).flat_map(move |processor| {
            let mut tight = options(processor);
            tight.max_vgprs = Some(16);
            tight.max_sgprs = Some(32);
            [(source.clone(), options(processor)), (source.clone(), tight)]
        })
    })
}

const MANY_SCALARS: &str = "
    define amdgpu_kernel void @k(ptr addrspace(1) %out, <48 x i32> %a, i32 %n) {
    entry:
      br label %loop
    loop:
      %i = phi i32 [ 0, %entry ], [ %next, %loop ]
      %v = phi <48 x i32> [ %a, %entry ], [ %w, %loop ]
      %w = mul <48 x i32> %v, %v
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, %n
      br i1 %more, label %loop, label %done
    done:
      store <48 x i32> %w, ptr addrspace(1) %out
      ret void
    }";

const UNIFORM_INTO_PHI: &str = "
    define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %n) {
    entry:
      %item = call i32 @llvm.amdgcn.workitem.id.x()
      br label %loop
    loop:
      %v = phi i32 [ %a, %entry ], [ %w, %loop ]
      %w = add i32 %v, %item
      %more = icmp ult i32 %w, %n
      br i1 %more, label %loop, label %done
    done:
      store i32 %w, ptr addrspace(1) %out
      ret void
    }";

fn count(registers: &Registers, kind: MoveKind) -> usize {
    registers.moves.iter().filter(|moves| moves.kind == kind).map(|moves| moves.count as usize).sum()
}

#[test]
fn asking_changes_nothing_and_the_listing_is_the_assembly() {
    for (source, mut options) in cases() {
        let asked = wavelift::compile(&source, &options).unwrap();
        options.report = false;
        let plain = wavelift::compile(&source, &options).unwrap();
        assert!(plain.reports.is_empty() && plain.bytes == asked.bytes);
        let mut listing = String::new();
        for inst in &asked.reports[0].code {
            listing.extend(inst.labels.iter().map(|label| format!("{label}:\n")));
            listing += &format!("\t{}\n", inst.text);
        }
        assert!(String::from_utf8(plain.bytes).unwrap().contains(&listing), "{listing}");
    }
}

#[test]
fn spill_code_is_marked_where_it_stands() {
    let mut found = [0; 2];
    for (source, options) in cases() {
        let report = report(&source, &options);
        let files = [
            (
                &report.vgprs,
                [
                    &["_store_dword ", "_store_b32 ", "accvgpr_write"][..],
                    &["_load_dword ", "_load_b32 ", "accvgpr_read"],
                ],
            ),
            (&report.sgprs, [&["v_writelane"], &["v_readlane"]]),
        ];
        for ((registers, spellings), found) in files.into_iter().zip(&mut found) {
            for (kind, spellings) in [MoveKind::Store, MoveKind::Reload].into_iter().zip(spellings) {
                let marked = report.code.iter().zip(&registers.added).filter(|(_, added)| **added == Some(kind));
                let marked: Vec<_> = marked.map(|(inst, _)| &inst.text).collect();
                assert!(marked.iter().all(|text| spellings.iter().any(|word| text.contains(word))), "{marked:?}");
                assert_eq!(marked.len(), count(registers, kind));
                assert_eq!(marked.is_empty(), registers.spilled.is_empty());
                *found += marked.len();
            }
        }
    }
    assert!(found.iter().all(|&count| count > 0), "both files must spill somewhere");
}

#[test]
fn the_figures_agree_with_each_other() {
    for (source, options) in cases() {
        let report = report(&source, &options);
        assert_eq!(report.limits.iter().map(|limit| limit.waves).min(), Some(report.resources.waves_per_simd));
        for registers in [&report.vgprs, &report.sgprs] {
            assert_eq!(registers.live.iter().map(|value| value.registers).sum::<u32>(), registers.peak);
            assert_eq!(registers.pressure.len(), report.code.len());
            assert_eq!(registers.pressure.iter().max(), Some(&registers.peak));
            assert_eq!(registers.pressure[registers.peak_instruction], registers.peak);
            let values = registers.used - registers.reserved.iter().map(|reserved| reserved.count).sum::<u32>();
            assert!(registers.holdings.iter().all(|holding| holding.register < values.min(registers.budget)));
            for [a, b] in registers.holdings.array_windows() {
                assert!(a.register < b.register || a.instructions.end <= b.instructions.start, "{a:?} {b:?}");
            }
        }
    }
}

#[test]
fn instructions_keep_their_lines_when_others_are_paired() {
    let source = example("tile.ll");
    let report = report(&source, &options("gfx1201"));
    let is_sum = |half: &str| half.contains("_fma");
    let sums: Vec<_> = report.code.iter().filter(|inst| inst.text.split("::").all(is_sum)).collect();
    assert!(sums.iter().any(|inst| inst.text.contains("::")));
    for inst in sums {
        assert!(source.lines().nth(inst.line.unwrap() as usize - 1).unwrap().contains("@llvm.fma"), "{}", inst.text);
    }
}

#[test]
fn each_sum_is_held_in_the_register_that_its_instruction_writes() {
    let source = example("tile.ll");
    for processor in PROCESSORS {
        let report = report(&source, &options(processor));
        let sums: Vec<_> = report.code.iter().enumerate().filter(|(_, inst)| inst.text.contains("_fma")).collect();
        assert!(sums.len() >= 32, "{processor}");
        for (at, inst) in sums {
            assert!(source.lines().nth(inst.line.unwrap() as usize - 1).unwrap().contains("@llvm.fma"));
            let holding = report.vgprs.holdings.iter().find(|holding| holding.instructions.start == at).unwrap();
            let result = inst.text.split([' ', ',', ':']).nth(1).unwrap().replace('[', "");
            assert_eq!(result, format!("v{}", holding.register));
            assert_eq!(holding.line, inst.line);
        }
    }
}

#[test]
fn losing_the_excess_gains_a_wave_and_losing_less_does_not() {
    let with_lds = |bytes: u32| {
        let source = format!(
            "@lds = addrspace(3) global [{bytes} x i8] poison
            define amdgpu_kernel void @k() \"amdgpu-flat-work-group-size\"=\"256,256\" {{
              store volatile i8 0, ptr addrspace(3) @lds
              ret void
            }}"
        );
        report(&source, &options("gfx900"))
    };
    let excess = |report: &Report, resource| report.limits.iter().find(|limit| limit.resource == resource)?.excess;
    let bytes = 20_000 - excess(&with_lds(20_000), Resource::Lds).unwrap();
    assert_eq!([20_000, bytes + 1, bytes].map(|bytes| with_lds(bytes).resources.waves_per_simd), [3, 3, 4]);

    let source = example("tile.ll");
    let mut options = options("gfx900");
    let before = report(&source, &options);
    options.max_vgprs = Some(before.vgprs.used - excess(&before, Resource::Vgprs).unwrap());
    assert_eq!((before.resources.waves_per_simd, options.max_vgprs), (4, Some(48)));
    assert_eq!(report(&source, &options).resources.waves_per_simd, 5);
}

#[test]
fn lds_counts_in_whole_blocks_though_the_assembly_follows_llc() {
    // 13 groups of one wave would make 4 on a SIMD, and 5041 bytes are a 13th of the LDS, but each group takes 5120.
    let source = r#"@lds = addrspace(3) global [5041 x i8] poison
        define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="64,64" {
          store volatile i8 0, ptr addrspace(3) @lds
          ret void
        }"#;
    let compiled = wavelift::compile(source, &options("gfx900")).unwrap();
    let limit = compiled.reports[0].limits.iter().find(|limit| limit.resource == Resource::Lds).unwrap();
    assert_eq!((compiled.kernels[0].resources.waves_per_simd, limit.waves, limit.excess), (3, 3, Some(5041 - 4608)));
    assert!(String::from_utf8(compiled.bytes).unwrap().contains("; Occupancy: 4\n"));
}

#[test]
fn dynamic_lds_counts_as_static_lds_does_and_in_whole_blocks() {
    let source = |bytes: u32| {
        format!(
            r#"@lds = addrspace(3) global [{bytes} x i8] poison
            define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="192,192" {{
              store volatile i8 0, ptr addrspace(3) @lds
              ret void
            }}"#
        )
    };
    for (processor, block) in [("gfx600", 256), ("gfx900", 512), ("gfx942", 512)] {
        let plain = wavelift::compile(source(100), &options(processor)).unwrap();
        let mut launched = options(processor);
        for total in (7_000..32_000).step_by(3_001) {
            launched.dynamic_lds = total - 100;
            let compiled = wavelift::compile(source(100), &launched).unwrap();
            assert_eq!((&compiled.bytes, &compiled.kernels), (&plain.bytes, &plain.kernels));

            let dynamic = &compiled.reports[0];
            let fixed = report(&source(total), &options(processor));
            let lds = |report: &Report| *report.limits.iter().find(|limit| limit.resource == Resource::Lds).unwrap();
            assert_eq!(lds(dynamic), lds(&fixed), "{processor}, {total}");
            assert_eq!(dynamic.resources.waves_per_simd, fixed.resources.waves_per_simd);
            assert_eq!((total - lds(dynamic).excess.unwrap()) % block, 0);
        }
    }
}

#[test]
fn too_much_dynamic_lds_leaves_no_wave() {
    let mut options = options("gfx900");
    for (bytes, waves) in [(65_536, 4), (65_537, 0), (u32::MAX, 0)] {
        options.dynamic_lds = bytes;
        let report = report("define amdgpu_kernel void @k(ptr addrspace(3) %p) { ret void }", &options);
        assert_eq!((report.resources.waves_per_simd, report.uses_dynamic_lds), (waves, true));
    }
}

#[test]
fn attributes_are_named_as_rules_and_as_limits() {
    for (attribute, rule, limit) in [
        ("", "work_group_size", (Resource::Processor, 10)),
        (r#""amdgpu-flat-work-group-size"="64,64""#, "hardware", (Resource::Processor, 10)),
        (r#""amdgpu-flat-work-group-size"="1024,1024""#, "work_group_size", (Resource::WorkGroup, 8)),
        (r#""amdgpu-waves-per-eu"="5,6""#, "waves_attribute", (Resource::Attribute, 6)),
        (r#""amdgpu-num-vgpr"="32""#, "count_attribute", (Resource::Processor, 10)),
    ] {
        let report = report(&format!("define amdgpu_kernel void @k() {attribute} {{ ret void }}"), &options("gfx900"));
        assert_eq!((report.vgprs.budget_rule.key, report.resources.waves_per_simd), (rule, limit.1), "{attribute}");
        assert!(report.limits.iter().any(|own| (own.resource, own.waves) == limit), "{attribute}");
    }
}

#[test]
fn an_attribute_that_is_overruled_is_not_named_as_the_rule() {
    let rules = |attributes: &str, lds_dwords: u32| {
        let source = format!(
            "@lds = addrspace(3) global [{lds_dwords} x i32] poison
            define amdgpu_kernel void @k(i32 %x) {attributes} {{ store volatile i32 %x, ptr addrspace(3) @lds  ret void }}"
        );
        let Report { vgprs, sgprs, .. } = report(&source, &options("gfx900"));
        [vgprs, sgprs].map(|registers| (registers.budget, registers.budget_rule.key))
    };
    let large = r#""amdgpu-flat-work-group-size"="1024,1024""#;
    let small = r#""amdgpu-flat-work-group-size"="256,256""#;
    for (size, attributes, lds_dwords, expected) in [
        (large, r#""amdgpu-num-vgpr"="8""#, 1, (29, "work_group_size")),
        (large, r#""amdgpu-num-vgpr"="29""#, 1, (29, "count_attribute")),
        (large, r#""amdgpu-num-vgpr"="200""#, 1, (64, "work_group_size")),
        (large, r#""amdgpu-waves-per-eu"="2""#, 1, (64, "work_group_size")),
        (small, r#""amdgpu-num-vgpr"="8""#, 4096, (49, "lds")),
        (small, r#""amdgpu-num-vgpr"="8" "amdgpu-waves-per-eu"="1,2""#, 1, (85, "waves_attribute")),
        (small, r#""amdgpu-num-vgpr"="200" "amdgpu-waves-per-eu"="2""#, 1, (128, "waves_attribute")),
    ] {
        assert_eq!(rules(&format!("{size} {attributes}"), lds_dwords)[0], expected, "{size} {attributes}");
    }
    for (size, count, rule) in [(small, 40, "count_attribute"), (large, 40, "hardware")] {
        assert_eq!(rules(&format!(r#"{size} "amdgpu-num-sgpr"="{count}""#), 1)[1].1, rule, "{size} {count}");
    }
    let three_inputs = r#"define amdgpu_kernel void @k() "amdgpu-flat-work-group-size"="256,256" "amdgpu-num-sgpr"="5" {
        %x = call i32 @llvm.amdgcn.workgroup.id.x()  store volatile i32 %x, ptr addrspace(3) null
        %y = call i32 @llvm.amdgcn.workgroup.id.y()  store volatile i32 %y, ptr addrspace(3) null
        %z = call i32 @llvm.amdgcn.workgroup.id.z()  store volatile i32 %z, ptr addrspace(3) null
        ret void
    }"#;
    let sgprs = report(three_inputs, &options("gfx900")).sgprs;
    assert_eq!((sgprs.budget, sgprs.budget_rule.key), (3, "inputs"));
}
