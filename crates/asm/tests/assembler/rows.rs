//! Every row of the table survives printing, assembling and decoding, and every spelling means its plain form.

use std::collections::BTreeSet;
use std::fmt::Write;

use wavelift_isa::{Inst, Opcode, Processor};

use crate::samples;
use crate::shared::{contents, disassembly, object, spellings};

#[test]
fn every_row_goes_through_print_assemble_and_decode() {
    let mut seen = BTreeSet::new();
    for name in ["gfx600", "gfx700", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950"] {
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
    for name in ["gfx600", "gfx803", "gfx950"] {
        let words = (0..4000).map(|_| format!(".long {}\n", rng.u32(..) & rng.u32(..) | rng.u32(..) << 23));
        let file = object(name, &(String::from_iter(words) + ".byte 1, 2, 3"));
        assert!(contents(&object(name, &disassembly(&file))) == contents(&file), "on {name}");
    }
}
