//! The parser undoes the printer, and says where and why it refuses a text.

mod samples;

use wavelift_isa::*;

fn cpu(name: &str) -> &'static Processor {
    Processor::by_name(name).unwrap()
}

#[test]
fn parsing_undoes_printing() {
    for processor in PROCESSORS {
        let count = if samples::REPRESENTATIVES.contains(&processor.name) { 4 } else { 1 };
        for inst in samples::legal_instructions(processor, count) {
            let text = inst.display(processor).to_string();
            assert_eq!(Inst::parse(&text, processor), Ok(inst), "{text} on {}", processor.name);
        }
    }
}

#[test]
fn what_the_samples_lack_is_printed_as_it_was_read() {
    for text in [
        "s_cbranch_scc0 .L3",
        "s_branch -2",
        "s_add_u32 s0, s0, symbol3@rel32@lo+4",
        "s_addc_u32 s1, s1, symbol0@gotpcrel32@hi-2147483648",
        "v_mov_b32_e32 v0, symbol12@abs32@hi",
        "s_waitcnt vmcnt(62) expcnt(0) lgkmcnt(14)",
        "s_waitcnt lgkmcnt(0)",
        "s_mov_b32 s0, lit(0x1)",
        "v_rcp_f64_e32 v[0:1], lit(0x3ff00000)",
        "v_rcp_f64_e32 v[0:1], lit(0x1)",
        "s_load_dword s0, s[2:3], s4 offset:0x0",
        "s_mov_b64 s[0:1], src_shared_base",
    ] {
        let inst = Inst::parse(text, cpu("gfx900")).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!(inst.display(cpu("gfx900")).to_string(), text);
    }
}

#[test]
fn spacing_base_and_the_order_of_modifiers_are_free() {
    let parse = |text| Inst::parse(text, cpu("gfx900")).unwrap();
    assert_eq!(
        parse("\tglobal_load_dword  v0,v[2:3] , off glc offset:0x10\r\n"),
        parse("global_load_dword v0, v[2:3], off offset:16 glc")
    );
}

#[test]
fn a_mnemonic_means_what_it_did_in_that_generation() {
    let opcode = |text, name| Inst::parse(text, cpu(name)).unwrap().opcode;
    assert_eq!(opcode("v_add_u32_e32 v0, vcc, v1, v2", "gfx803"), Opcode::v_add_co_u32);
    assert_eq!(opcode("v_add_u32_e32 v0, v1, v2", "gfx900"), Opcode::v_add_u32);
}

#[test]
fn errors_give_the_column_and_the_cause() {
    for (text, message) in [
        ("", "column 1: expected an instruction"),
        ("  s_move s0", "column 3: unknown instruction `s_move`"),
        ("v_mov_b64_e32 v[0:1], 0", "column 1: the processor lacks this instruction"),
        ("s_mov_b32_e64 s0, s1", "column 10: the instruction lacks this encoding"),
        ("s_mov_b32 s0", "column 13: expected 2 operands, found 1"),
        ("s_mov_b32 s0, s1, s2", "column 19: expected 2 operands, found 3"),
        ("s_mov_b32 s0, é", "column 15: expected an operand"),
        ("s_mov_b32 s0, v256", "column 15: there is no register `v256`"),
        ("s_mov_b32 s0, w1", "column 15: `w1` is not a register, a constant, a label or a symbol"),
        ("s_mov_b32 s0, v1", "column 15: operand 1 is of the wrong kind"),
        ("s_mov_b32 s0, 010", "column 15: expected a decimal or hexadecimal integer"),
        ("s_mov_b32 s0, 0x100000000", "column 15: operand 1 cannot hold this constant"),
        ("s_mov_b64 s[0:1], -17", "column 19: operand 1 cannot hold this constant"),
        ("s_mov_b64 s[0:1], s2", "column 19: expected 2 registers, found 1"),
        ("v_add_f16_e32 v0, lit(0x10000), v1", "column 19: operand 1 cannot hold this constant"),
        ("v_add_f32_e64 -v0, v1, v2", "column 15: the instruction lacks one of these modifiers"),
        ("v_add_f32_e64 v0, |v1, v2", "column 22: expected `|`"),
        ("v_add_f32_e64 v0, s1, s2", "column 1: more scalar values are read than the constant bus carries"),
        ("v_add_f32_e64 v0, v1, v2 mul:2 div:2", "column 32: `div` sets what is already set"),
        ("v_add_f32_e64 v0, v1, v2 mul:3", "column 30: `3` is not a value of this modifier"),
        ("v_pk_add_f16 v0, -v1, v2", "column 18: the instruction lacks one of these modifiers"),
        ("v_pk_add_f16 v0, v1, v2 op_sel:[1,0,1]", "column 37: the number is out of range"),
        ("v_mov_b32_dpp v0, v1", "column 21: expected a DPP control, such as `row_shr:1`"),
        ("v_mov_b32_dpp v0, v1 row_shr:16", "column 30: the number is out of range"),
        ("s_waitcnt lgkmcnt(16)", "column 19: the number is out of range"),
        ("global_load_dword v0, v[2:3], off sc1", "column 35: the instruction has no modifier `sc1`"),
        ("global_load_dword v0, v[2:3], off offset:4096", "column 35: the offset is out of range"),
    ] {
        assert_eq!(Inst::parse(text, cpu("gfx900")).unwrap_err().to_string(), message, "{text}");
    }
}

#[test]
fn damaged_text_is_refused_or_gives_a_legal_instruction() {
    let mut rng = fastrand::Rng::with_seed(1);
    let alphabet: Vec<char> = "0123456789-|()[]:, .@xsvaé".chars().collect();
    for processor in [cpu("gfx700"), cpu("gfx942")] {
        for inst in samples::legal_instructions(processor, 4) {
            let mut characters: Vec<char> = inst.display(processor).to_string().chars().collect();
            let place = rng.usize(..characters.len());
            match rng.u8(..4) {
                0 => characters.truncate(place),
                1 => drop(characters.remove(place)),
                2 => characters.insert(place, alphabet[rng.usize(..alphabet.len())]),
                _ => characters[place] = alphabet[rng.usize(..alphabet.len())],
            }
            let text: String = characters.iter().collect();
            match Inst::parse(&text, processor) {
                Ok(parsed) => {
                    assert_eq!(parsed.check(processor), Ok(()), "{text}");
                    assert_eq!(Inst::parse(&parsed.display(processor).to_string(), processor), Ok(parsed), "{text}");
                }
                Err(error) => assert!((1..=characters.len() + 1).contains(&error.column), "{text}: {error}"),
            }
        }
    }
}

#[test]
fn opcodes_are_found_by_name() {
    for &opcode in Opcode::ALL {
        assert_eq!(Opcode::from_name(opcode.name()), Some(opcode));
    }
    assert_eq!(Opcode::from_name("v_mov_b32_e32"), None);
}

#[test]
fn registers_are_read_as_they_are_printed() {
    let coded = (0..512).filter_map(|code| Reg::from_code(code, Generation::Gfx7));
    for reg in coded.chain((0..Reg::AGPRS).map(Reg::agpr)) {
        assert_eq!(reg.to_string().parse(), Ok(reg));
    }
    assert_eq!("vcc".parse(), Ok(Reg::VCC.tuple(2)));
    assert_eq!("a[252:255]".parse(), Ok(Reg::agpr(252).tuple(4)));
    for text in ["", "s", "s106", "v+1", "v01", "v[3:2]", "v[255:256]", "v[0:255]", "s[0:1", "é0"] {
        assert!(text.parse::<RegRange>().is_err(), "{text}");
    }
    assert!("vcc".parse::<Reg>().is_err());
}
