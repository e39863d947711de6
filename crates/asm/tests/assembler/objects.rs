//! Symbols, relocations, descriptors and metadata, in both kinds of file and back.

use wavelift_abi::{Field, TargetRequest};
use wavelift_asm::assemble;
use wavelift_object::CodeObject;

use crate::shared::{PROGRAM, contents, disassembly, linkage, object, try_assemble};

fn code_object(text: &str) -> Vec<u8> {
    try_assemble("gfx900", text).unwrap().loadable().unwrap()
}

#[test]
fn resources_may_depend_on_what_comes_later() {
    let file = object("gfx900", PROGRAM);
    let object = CodeObject::parse(&file).unwrap();
    let [entry] = &object.entries[..] else { panic!("{:?}", object.entries) };
    let descriptor = entry.descriptor;
    // 13 VGPRs; 32 SGPRs and 6 reserved ones.
    assert_eq!((descriptor.granted_vgprs(&object.target), descriptor.granted_sgprs(&object.target)), (16, 40));
    assert_eq!((descriptor.lds_bytes, descriptor.get(Field::USER_SGPRS)), (16, 2));
    assert_eq!(entry.info.as_ref().unwrap().arguments[0].name.as_deref(), Some("n"));
}

#[test]
fn an_object_leaves_its_references_to_the_linker() {
    let lines = linkage(&object("gfx900", PROGRAM));
    for expected in [
        ".rela.text 8 type 8 alias+4",
        ".rela.text 28 type 10 .rodata.str1.1+5",
        ".rela.text 56 type 11 .bss+12",
        ".rela.text 88 type 1 elsewhere+0",
        ".rela.data 8 type 3 table+8",
        ".rela.rodata 16 type 5 k+16",
        "alias in .text.twice (2, 1, 0, 0, 8)",
        "elsewhere in  (0, 1, 0, 0, 0)",
        "shared in  (1, 1, 0, 8, 24)",
    ] {
        assert!(lines.iter().any(|line| line == expected), "{expected} is not among {lines:#?}");
    }
}

#[test]
fn a_code_object_has_its_references_filled_in() {
    const BASE: u64 = 1 << 40;
    let file = code_object(PROGRAM);
    let object = CodeObject::parse(&file).unwrap();
    let image = object.load(BASE, |name| (name == "elsewhere").then_some(77)).unwrap();
    let address = |name: &str| object.symbols.iter().find(|symbol| symbol.name == name).unwrap().address;
    let quad = |at: u64| u64::from_le_bytes(image[at as usize..][..8].try_into().unwrap());
    // Each `s_getpc_b64` is followed by two additions of a literal.
    let reached = |number: u64| {
        let after = address("k") + 20 * number + 4;
        after.wrapping_add(quad(after) >> 32 | quad(after + 8) >> 32 << 32)
    };
    assert_eq!(quad(reached(0)), BASE + address("twice"));
    assert_eq!(&image[reached(1) as usize..][..3], b"i\n\0");
    assert_eq!(reached(2), address("counter"));
    assert_eq!(reached(3), address("k") + 60);
    let table = address("table");
    assert_eq!([0, 8, 16].map(|offset| quad(table + offset)), [BASE + address("twice"), BASE + table + 8, 77]);
    // Sections of zeros do not overlap.
    assert!(address("shared") >= address("counter") + 104 && address("shared") + 24 <= object.image_size());
}

#[test]
fn a_disassembly_assembles_to_the_same_file() {
    let file = object("gfx900", PROGRAM);
    let text = disassembly(&file);
    assert!(text.contains(".amdhsa_kernel k") && text.contains("s_cbranch_scc0 .L"), "{text}");
    let again = object("gfx900", &text);
    assert_eq!((contents(&again), linkage(&again)), (contents(&file), linkage(&file)), "{text}");

    let linked = code_object(PROGRAM);
    assert_eq!(contents(&code_object(&disassembly(&linked)))[".text"], contents(&linked)[".text"]);
}

#[test]
fn a_section_for_tools_is_written_only_where_the_program_needs_it() {
    assert!(!disassembly(&object("gfx900", ".section .debug_x\n.byte 1")).contains(".debug_x"));
    for text in [".section .debug_x,\"a\"\n.byte 1", ".section .debug_x\nd: .byte 1\n.data\n.quad d"] {
        let file = object("gfx900", text);
        assert_eq!(contents(&object("gfx900", &disassembly(&file))), contents(&file));
    }
}

#[test]
fn a_damaged_file_that_can_be_read_can_be_disassembled() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut listed = 0;
    for sound in [object("gfx900", PROGRAM), code_object(PROGRAM)] {
        for _ in 0..2000 {
            let mut file = sound.clone();
            for _ in 0..4 {
                file[rng.usize(..sound.len())] = [0, 8, 0xFF, rng.u8(..)][rng.usize(..4)];
            }
            let Ok(damaged) = CodeObject::parse(&file) else { continue };
            assert!(wavelift_asm::disassemble(&damaged).to_string().contains(".amdgcn_target"));
            listed += 1;
        }
    }
    assert!(listed > 1000);
}

#[test]
fn a_linked_file_can_be_edited() {
    let text = disassembly(&code_object(PROGRAM));
    let edited = code_object(&text.replace("  k:\n", "  k:\n.fill 2000, 4, 0xbf800000\n"));
    let expected = code_object(&PROGRAM.replace("k:\ts_getpc", "k:\n.fill 2000, 4, 0xbf800000\ns_getpc"));
    assert!(contents(&edited)[".text"] == contents(&expected)[".text"], "{text}");
}

#[test]
fn the_text_names_the_target() {
    let target = |text: &str, processor| {
        let file = assemble(text, &TargetRequest { processor, ..TargetRequest::default() }).unwrap().relocatable();
        let target = CodeObject::parse(&file).unwrap().target;
        format!("{target} {}", target.version as u8)
    };
    let stated = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx906:xnack-\"";
    assert_eq!(target(stated, None), "amdgcn-amd-amdhsa--gfx906:xnack- 6");
    assert_eq!(target(stated, Some("gfx906")), "amdgcn-amd-amdhsa--gfx906:xnack- 6");
    assert_eq!(target(".amdgcn_target \"amdgcn-amd-amdhsa--gfx906+xnack\"", None), "amdgcn-amd-amdhsa--gfx906+xnack 3");
    assert_eq!(target(".amd_amdgpu_isa \"amdgcn-mesa-mesa3d--gfx803\"", Some("fiji")), "amdgcn-mesa-mesa3d--gfx803 6");
    assert_eq!(target(".hsa_code_object_isa 9,0,0,\"AMD\",\"AMDGPU\"", None), "amdgcn-amd-amdhsa--gfx900 2");
}

#[test]
fn line_ends_marks_and_names_of_any_kind_are_read() {
    let clean = object("gfx900", PROGRAM);
    for variant in [format!("\u{feff}{}", PROGRAM.replace('\n', "\r\n")), PROGRAM.replace('\n', "\r")] {
        assert!(object("gfx900", &variant) == clean);
    }
    let file = object("gfx900", ".globl größe\ngröße: s_branch größe");
    assert_eq!(linkage(&object("gfx900", &disassembly(&file))), ["größe in .text (0, 1, 0, 0, 0)"]);
}

#[test]
fn what_is_left_out_or_cannot_run_gets_a_warning() {
    let text = ".file 1 \"a.c\"\n.loc 1 2 3\ns_nop 0\nk:\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr 1\n\
                .amdhsa_next_free_sgpr 1\n.end_amdhsa_kernel\n.section .debug_info\n.long 1";
    let assembled = try_assemble("gfx900", text).unwrap();
    let warnings: Vec<_> =
        assembled.warnings.iter().map(|each| format!("{} {}", each.position.line, each.message)).collect();
    let expected = [
        "1 debug information is left out",
        "5 a GPU needs a descriptor aligned to 64 bytes; add `.p2align 6`",
        "4 a GPU needs a kernel aligned to 256 bytes; add `.p2align 8`",
    ];
    assert_eq!(warnings, expected);
    assert!(!contents(&assembled.relocatable()).contains_key(".debug_info"));
}
