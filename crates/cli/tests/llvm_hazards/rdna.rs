//! What differs on RDNA: LLVM's names for its instructions, and the additions that show nothing missing.

use crate::findings::{Finding, Wanted};
use crate::listing::Instruction;

/// How far back a wait is looked for that LLVM has moved.
const MERGED_DISTANCE: usize = 32;

const ENCODINGS: [&str; 4] = ["_gfx10", "_gfx11", "_gfx12", "_gfx10_gfx11"];

/// The vector instructions that LLVM's passes or its verifier know by their pseudo-opcodes, with the stems of those.
/// Any other can stand in MIR under the name of its encoding.
const PSEUDO_STEMS: [(&str, &str); 13] = [
    ("V_ADD_CO_CI_U32", "V_ADDC_U32"),
    ("V_SUB_CO_CI_U32", "V_SUBB_U32"),
    ("V_SUBREV_CO_CI_U32", "V_SUBBREV_U32"),
    ("V_CNDMASK_B32", "V_CNDMASK_B32"),
    ("V_DIV_FMAS_F32", "V_DIV_FMAS_F32"),
    ("V_DIV_FMAS_F64", "V_DIV_FMAS_F64"),
    ("V_PERMLANE16_B32", "V_PERMLANE16_B32"),
    ("V_PERMLANEX16_B32", "V_PERMLANEX16_B32"),
    ("V_PERMLANE64_B32", "V_PERMLANE64_B32"),
    ("V_MOVRELS_B32", "V_MOVRELS_B32"),
    ("V_MOVRELD_B32", "V_MOVRELD_B32"),
    ("V_WRITELANE_B32", "V_WRITELANE_B32"),
    ("V_NOP", "V_NOP"),
];

/// The name in MIR of an instruction that `llvm-mc` calls `opcode`.
pub fn name(opcode: &str) -> String {
    let plain = ENCODINGS.iter().rev().find_map(|encoding| opcode.strip_suffix(encoding)).unwrap_or(opcode);
    if let Some((stem, pseudo)) = PSEUDO_STEMS.iter().find(|(stem, _)| plain.starts_with(stem)) {
        let form = plain[stem.len()..].replace("_w32", "").replace("_w64", "");
        match (*pseudo, form.as_str()) {
            ("V_WRITELANE_B32" | "V_PERMLANE64_B32", _) => (*pseudo).to_owned(),
            (_, "") => format!("{pseudo}_e64"),
            _ => format!("{pseudo}{form}"),
        }
    } else if ["V_", "S_LOAD_", "S_BUFFER_LOAD_"].iter().any(|prefix| opcode.starts_with(prefix)) {
        opcode.to_owned()
    } else {
        plain.replace("_FMIN_X2", "_MIN_F64").replace("_FMAX_X2", "_MAX_F64")
    }
}

pub fn is_excused(finding: &Finding) -> bool {
    let Wanted::Other(code) = &finding.wanted else { return false };
    let next = finding.function.instructions.get(finding.index);
    if let Some(bits) = code.strip_prefix("S_WAITCNT_DEPCTR ").and_then(|bits| bits.parse::<i64>().ok()) {
        // After the write of a mask, LLVM adds its wait without looking whether one follows. It also moves the waits of
        // the last few instructions into that one.
        let alu_wait = |inst: &Instruction| inst.wait_bits().filter(|_| inst.opcode.starts_with("S_WAITCNT_DEPCTR"));
        let Some(own) = next.and_then(alu_wait) else { return false };
        let earlier = finding.function.instructions[..finding.index].iter().rev().take(MERGED_DISTANCE);
        return earlier.filter_map(alu_wait).fold(own, |all, other| all & other) & !(bits as u16) == 0;
    }
    // It gives up the VGPRs by its own count of them, which is for speed alone.
    let is_release = code.starts_with("S_SENDMSG 3") || code == "S_NOP 0";
    is_release && next.is_none_or(|next| next.opcode.starts_with("S_ENDPGM"))
}
