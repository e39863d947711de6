//! Every row of the table survives printing, assembling and decoding, and every spelling means its plain form.

use std::collections::BTreeSet;
use std::fmt::Write;

use wavelift_isa::{Inst, Opcode, Processor};

use crate::samples;
use crate::shared::{contents, disassembly, object, spellings};

#[test]
fn every_row_goes_through_print_assemble_and_decode() {
    let mut seen = BTreeSet::new();
    for name in samples::REPRESENTATIVES {
        let processor = Processor::by_name(name).unwrap();
        let insts = samples::legal_instructions(processor, 2);
        let mut text = String::new();
        insts.iter().for_each(|inst| writeln!(text, "{}", inst.display(processor)).unwrap());
        let file = object(name, &text);
        let code = &contents(&file)[".text"];
        let mut rest = &code[..];
        for inst in &insts {
            let (decoded, size) = Inst::decode(rest, processor).unwrap();
            assert_eq!(decoded, *inst, "{} on {name}", inst.display(processor));
            rest = &rest[size as usize..];
            seen.insert(inst.opcode);
        }
        assert!(rest.is_empty());

        let text = disassembly(&file);
        assert!(!text.contains(".long"), "on {name}, an instruction is written as data");
        assert!(contents(&object(name, &text))[".text"] == *code, "the disassembly differs on {name}");
    }
    assert_eq!(Vec::from_iter(seen), Opcode::ALL);
}

#[test]
fn a_text_can_have_both_wave_sizes_and_each_kernel_is_disassembled_in_its_own() {
    let kernel = |name: &str, mask: &str, is_wave32: u8| {
        format!(
            ".text\n.p2align 8\n.globl {name}\n.type {name},@function\n{name}:\nv_cmp_eq_u32 {mask}, v0, v1\ns_endpgm
            .rodata\n.p2align 6\n.amdhsa_kernel {name}\n.amdhsa_wavefront_size32 {is_wave32}
            .amdhsa_next_free_vgpr 2\n.amdhsa_next_free_sgpr 0\n.end_amdhsa_kernel\n"
        )
    };
    let text = disassembly(&object("gfx1100", &(kernel("narrow", "vcc_lo", 1) + &kernel("wide", "vcc", 0))));
    let masks: Vec<_> = text.split("v_cmp_eq_u32_e32 ").skip(1).filter_map(|rest| rest.split(',').next()).collect();
    assert_eq!(masks, ["vcc_lo", "vcc"]);
}

#[test]
fn each_spelling_means_its_plain_form() {
    for (processor, written, plain) in spellings::CASES {
        let expected = contents(&object(processor, plain));
        assert!(!expected.is_empty());
        assert_eq!(contents(&object(processor, written)), expected, "{written}");
    }
}

#[test]
fn any_bytes_disassemble_to_themselves() {
    let mut rng = fastrand::Rng::with_seed(1);
    for name in ["gfx600", "gfx803", "gfx950", "gfx1030", "gfx1100", "gfx1201"] {
        let words = (0..4000).map(|_| format!(".long {}\n", rng.u32(..) & rng.u32(..) | rng.u32(..) << 23));
        let file = object(name, &(String::from_iter(words) + ".byte 1, 2, 3"));
        assert!(contents(&object(name, &disassembly(&file))) == contents(&file), "on {name}");
    }
}
