//! RDNA's hazards, in random sequences of instructions that crowd into a few registers.
//!
//! LLVM must add nothing to what wavelift has guarded, and must add each kind of guard when those are taken out.

use std::fmt::Write;

use rayon::prelude::*;

use crate::tools::{self, Assembly, Processor};
use crate::{RDNA, WAVE64, flat, listing};

const FUNCTIONS: usize = 60;
const LENGTH: usize = 60;

/// `V` stands for a VGPR, `S` for an SGPR, `M` for a mask, and `C` for VCC. `#` is the width of a mask.
const COMMON: [&str; 19] = [
    "v_add_f32_e32 V, V, V",
    "v_add_f32_e32 V, V, V",
    "v_fmac_f32_e32 V, V, V",
    "v_mov_b32_e32 V, S",
    "v_rcp_f32_e32 V, V",
    "v_nop",
    "v_cmp_eq_u32_e64 M, V, V",
    "v_cndmask_b32_e64 V, V, V, M",
    "v_add_co_ci_u32_e32 V, C, V, V, C",
    "v_readfirstlane_b32 S, V",
    "v_cmpx_eq_u32_e32 V, V",
    "v_permlane16_b32 V, V, S, 0",
    "s_add_u32 S, S, S",
    "s_and_b# M, M, M",
    "s_and_saveexec_b# M, M",
    "s_cbranch_scc1 L",
    "global_store_dword v[20:21], V, off",
    "buffer_store_dword V, off, s[20:23], null",
    "s_nop 1",
];

/// The instructions of one design, and the start of each guard that LLVM must miss there.
fn specialities(processor: Processor) -> (Vec<&'static str>, Vec<&'static str>) {
    const VGPR_WAIT: &str = "s_waitcnt_depctr 3999";
    const SCALAR_WAITS: [&str; 3] = ["s_waitcnt_depctr 65438", "s_waitcnt_depctr 65437", "s_waitcnt_depctr 61855"];
    let is_wave64 = processor.features == WAVE64;
    let products = match (processor.name, is_wave64) {
        ("gfx1030", _) => return (vec!["global_atomic_fmin v[20:21], V, off", "s_denorm_mode 3"], vec!["s_nop"]),
        ("gfx1201", false) => [
            "v_wmma_f32_16x16x16_f16 v[32:39], v[40:43], v[48:51], v[32:39]",
            "v_wmma_f32_16x16x16_f16 v[40:47], v[32:35], v[48:51], v[40:47]",
        ],
        ("gfx1201", true) => [
            "v_wmma_f32_16x16x16_f16 v[32:35], v[40:41], v[48:49], v[32:35]",
            "v_wmma_f32_16x16x16_f16 v[40:43], v[32:33], v[48:49], v[40:43]",
        ],
        (_, false) => [
            "v_wmma_f32_16x16x16_f16 v[32:39], v[40:47], v[48:55], v[32:39]",
            "v_wmma_f32_16x16x16_f16 v[40:47], v[32:39], v[48:55], v[40:47]",
        ],
        (_, true) => [
            "v_wmma_f32_16x16x16_f16 v[32:35], v[40:47], v[48:55], v[32:35]",
            "v_wmma_f32_16x16x16_f16 v[40:43], v[32:39], v[48:55], v[40:43]",
        ],
    };
    let mut guards = vec!["v_nop", "v_mov_b32"];
    if processor.name == "gfx1100" || processor.name == "gfx1150" && is_wave64 {
        guards.push(VGPR_WAIT);
    }
    if processor.name == "gfx1201" || is_wave64 {
        guards.extend(SCALAR_WAITS);
    }
    (products.to_vec(), guards)
}

/// Each block has its label, and a branch ends its block.
fn function(name: usize, menu: &[&str], is_wave64: bool, random: &mut impl FnMut(usize) -> usize) -> String {
    let masks = if is_wave64 { ["vcc", "s[0:1]", "s[2:3]"] } else { ["vcc_lo", "s0", "s3"] };
    let choices: Vec<&str> = (0..LENGTH).map(|_| menu[random(menu.len())]).collect();
    let block_count = 1 + choices.iter().filter(|choice| choice.contains('L')).count();
    let mut text = format!("function \"f{name}\" {{\n.L0:\n");
    let mut block = 0;
    for choice in choices {
        for letter in choice.chars() {
            match letter {
                'V' => write!(text, "v{}", random(5)),
                'S' => write!(text, "s{}", random(6)),
                'M' => write!(text, "{}", masks[random(masks.len())]),
                'C' => write!(text, "{}", masks[0]),
                '#' => write!(text, "{}", if is_wave64 { 64 } else { 32 }),
                'L' => {
                    block += 1;
                    write!(text, ".L{}\n.L{block}:", random(block_count))
                }
                _ => write!(text, "{letter}"),
            }
            .unwrap();
        }
        text.push('\n');
    }
    text + "s_endpgm\n}\n"
}

fn findings(assembly: &Assembly, processor: Processor) -> Vec<(String, String)> {
    let functions = listing::parse(&tools::show_instructions(assembly, processor), &processor.to_string());
    assert_eq!(functions.len(), FUNCTIONS);
    flat::find(&functions, processor).iter().map(|finding| (finding.wanted.to_string(), finding.to_string())).collect()
}

fn check(processor: Processor) {
    let (own, guards) = specialities(processor);
    let menu = [&COMMON[..], &own].concat();
    let mut state = 1u64;
    let mut random = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    let is_wave64 = processor.features == WAVE64;
    let code: String = (0..FUNCTIONS).map(|name| function(name, &menu, is_wave64, &mut random)).collect();
    let mut assembly = tools::pad_hazards(&code, processor);
    let missing: Vec<String> = findings(&assembly, processor).into_iter().map(|(_, message)| message).collect();
    assert!(missing.is_empty(), "{} failures:\n{}", missing.len(), missing.join("\n"));

    let is_guard = |line: &str| {
        let words: Vec<&str> = line.split([' ', ',', '\t']).filter(|word| !word.is_empty()).collect();
        matches!(words[..], ["s_waitcnt_depctr" | "s_wait_alu" | "s_nop" | "v_nop", ..])
            || matches!(words[..], ["v_mov_b32_e32", to, from] if to == from)
    };
    assembly.text = assembly.text.lines().filter(|line| !is_guard(line)).flat_map(|line| [line, "\n"]).collect();
    let restored = findings(&assembly, processor);
    for guard in guards {
        assert!(restored.iter().any(|(wanted, _)| wanted.contains(guard)), "{processor}: LLVM adds no `{guard}`");
    }
}

#[test]
fn llvm_misses_no_guard_until_they_are_taken_out() {
    RDNA.into_par_iter().for_each(|(processor, _)| check(processor));
}
