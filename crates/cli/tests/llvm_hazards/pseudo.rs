//! What MIR says of an instruction and `llvm-mc` does not: the pseudo-opcode that stands for all its encodings, how
//! many operands are results, and the implicit registers.
//!
//! All of it is told from LLVM's names. llc refuses an unknown opcode, a wrong count of results and a missing implicit
//! register, so an instruction that these rules do not cover fails the test. It accepts extra implicit registers, so
//! those that play no part in waits and hazards (MODE, SCC, a read of EXEC) are given to whole families.

use crate::rdna;
use crate::tools::Processor;

const ENCODINGS: [&str; 9] = ["_gfx6_gfx7", "_gfx6", "_gfx7", "_si", "_ci", "_vi", "_gfx9", "_gfx90a", "_gfx940"];
const VECTOR_FORMS: [&str; 4] = ["_e32", "_e64", "_sdwa", "_dpp"];

/// Vector instructions whose pseudo-opcode names no form.
const FORMLESS: [&str; 12] = [
    "V_PK_",
    "V_DOT",
    "V_MAD_MIX",
    "V_FMA_MIX",
    "V_MADAK_",
    "V_MADMK_",
    "V_FMAAK_",
    "V_FMAMK_",
    "V_READLANE_",
    "V_READFIRSTLANE_",
    "V_WRITELANE_",
    "V_SWAP_",
];
const WRITES_CARRY: [&str; 3] = ["V_ADD_CO_", "V_SUB_CO_", "V_SUBREV_CO_"];
const READS_AND_WRITES_CARRY: [&str; 3] = ["V_ADDC_", "V_SUBB_", "V_SUBBREV_"];
const SCALAR_MEMORY: [&str; 5] = ["S_LOAD_", "S_BUFFER_LOAD_", "S_MEMTIME", "S_MEMREALTIME", "S_DCACHE_"];

/// Scalar instructions that have no result, and read or write nothing but their operands.
const SCALAR_CONTROL: [&str; 14] = [
    "S_BARRIER",
    "S_BRANCH",
    "S_CLAUSE",
    "S_DELAY_ALU",
    "S_DECPERFLEVEL",
    "S_ENDPGM",
    "S_ICACHE_INV",
    "S_INCPERFLEVEL",
    "S_NOP",
    "S_SETHALT",
    "S_SETPRIO",
    "S_SLEEP",
    "S_TRAP",
    "S_WAIT",
];

pub struct Pseudo {
    pub name: String,
}

impl Pseudo {
    pub fn of(opcode: &str, processor: Processor) -> Self {
        if processor.is_rdna() {
            return Self { name: rdna::name(opcode) };
        }
        if opcode.starts_with("V_MFMA_") || opcode.starts_with("V_SMFMAC_") {
            return Self { name: matrix_name(opcode) };
        }
        let name = ENCODINGS.iter().find_map(|encoding| opcode.strip_suffix(encoding)).unwrap_or(opcode);
        let name = if name.starts_with("V_") { vector_name(name, processor) } else { memory_name(name) };
        Self { name }
    }

    pub fn is_any(&self, prefixes: &[&str]) -> bool {
        prefixes.iter().any(|prefix| self.name.starts_with(prefix))
    }

    fn has_any(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.name.contains(part))
    }

    pub fn loads_into_lds(&self) -> bool {
        self.name.contains("_LDS_")
    }

    /// Whether a carry or a mask is in VCC, with no operand for it.
    fn is_short(&self) -> bool {
        !self.name.contains("_e64")
    }

    /// `llvm-mc` gives the 16 bits of such a constant, and MIR wants its value.
    pub fn has_signed_short_constant(&self) -> bool {
        self.name.ends_with("K_I32")
            || self.is_any(&["S_SETREG_B32"])
            || self.is_any(&["S_CMPK_"]) && self.name.ends_with("_I32")
    }

    pub fn result_count(&self) -> usize {
        let (family, _) = self.name.split_once('_').unwrap();
        match family {
            "V" if self.is_any(&["V_CMPX"]) && self.name.contains("_gfx1") => 0,
            "V" if self.is_any(&["V_CMP"]) => usize::from(!self.name.contains("_e32")),
            "V" if self.is_any(&WRITES_CARRY) || self.is_any(&READS_AND_WRITES_CARRY) => {
                1 + usize::from(!self.is_short())
            }
            "V" if self.is_any(&["V_DIV_SCALE_", "V_MAD_U64_", "V_MAD_I64_", "V_MAD_CO_", "V_DUAL_"]) => 2,
            "V" if self.name.contains("_SWAP_") => 2,
            "V" => usize::from(!self.is_any(&["V_NOP", "V_MOVRELD_"])),
            "S" if self.is_any(&SCALAR_CONTROL) || self.is_any(&["S_DENORM_MODE"]) => 0,
            "S" if self.is_any(&["S_SENDMSG_RTN"]) => 1,
            "S" => {
                let no_result = ["S_CMP", "S_BITCMP", "S_CBRANCH_", "S_SET", "S_SENDMSG", "S_DCACHE_", "S_TTRACE"];
                usize::from(!self.is_any(&no_result))
            }
            "DS" => usize::from(self.has_any(&["_READ", "_RTN", "PERMUTE", "_SWIZZLE", "_APPEND", "_CONSUME"])),
            _ if self.loads_into_lds() => 0,
            _ => usize::from(self.has_any(&["_LOAD_", "_RTN"])),
        }
    }

    pub fn implicit_operands(&self) -> Vec<&'static str> {
        let (family, _) = self.name.split_once('_').unwrap();
        match family {
            // The verifier counts these.
            "V" if self.is_any(&["V_MOVREL"]) => vec!["implicit $m0", "implicit $exec"],
            "V" => [&["implicit $mode", "implicit $exec"], self.vector_implicit_operands()].concat(),
            "S" => self.scalar_implicit_operands().to_vec(),
            "DS" => vec!["implicit $m0", "implicit $exec"],
            _ if self.loads_into_lds() => vec!["implicit $m0", "implicit $exec"],
            "FLAT" | "SCRATCH" => vec!["implicit $exec", "implicit $flat_scr"],
            "BUFFER" | "TBUFFER" | "GLOBAL" => vec!["implicit $exec"],
            _ => panic!("unknown family of instructions: {}", self.name),
        }
    }

    fn vector_implicit_operands(&self) -> &'static [&'static str] {
        if self.is_any(&["V_DIV_FMAS_"]) {
            &["implicit $vcc"]
        } else if self.is_any(&["V_DUAL_"]) && self.name.contains("CNDMASK") {
            &["implicit $vcc", "implicit $vcc_lo"]
        } else if self.is_any(&["V_CMPX_"]) {
            &["implicit-def $exec"]
        } else if !self.is_short() {
            &[]
        } else if self.is_any(&WRITES_CARRY) || self.is_any(&["V_CMP_"]) && self.name.contains("_e32") {
            &["implicit-def $vcc"]
        } else if self.is_any(&READS_AND_WRITES_CARRY) {
            &["implicit-def $vcc", "implicit $vcc"]
        } else if self.is_any(&["V_CNDMASK_"]) {
            &["implicit $vcc"]
        } else {
            &[]
        }
    }

    fn scalar_implicit_operands(&self) -> &'static [&'static str] {
        if self.is_any(&SCALAR_CONTROL) || self.is_any(&SCALAR_MEMORY) || self.is_any(&["S_SETPC_"]) {
            &[]
        } else if self.is_any(&["S_CBRANCH_SCC"]) {
            &["implicit $scc"]
        } else if self.is_any(&["S_CBRANCH_VCC"]) {
            &["implicit $vcc"]
        } else if self.is_any(&["S_CBRANCH_EXEC"]) {
            &["implicit $exec"]
        } else if self.has_any(&["_SAVEEXEC_"]) {
            &["implicit-def $exec", "implicit-def $scc", "implicit $exec"]
        } else if self.is_any(&["S_SET_GPR_IDX_ON"]) {
            &["implicit-def $m0", "implicit-def $mode", "implicit $m0", "implicit $mode"]
        } else if self.is_any(&["S_SET_GPR_IDX_OFF", "S_SETREG_", "S_DENORM_MODE"]) {
            &["implicit-def $mode", "implicit $mode"]
        } else if self.is_any(&["S_SENDMSG", "S_MOVREL", "S_TTRACE"]) {
            &["implicit $m0", "implicit $exec"]
        } else {
            &["implicit-def $scc", "implicit $scc", "implicit $mode"]
        }
    }
}

/// The name of an encoding ends in `_vcd` or `_acd` to say whether C and D are VGPRs or AGPRs.
fn matrix_name(opcode: &str) -> String {
    let encoding = opcode.trim_end_matches("_vcd").trim_end_matches("_acd");
    let stem = ENCODINGS.iter().find_map(|suffix| encoding.strip_suffix(suffix)).unwrap_or(encoding);
    format!("{stem}{}_e64", if opcode.ends_with("_vcd") { "_vgprcd" } else { "" })
}

fn memory_name(name: &str) -> String {
    name.replace("_VE", "").replace("_FMIN_X2", "_MIN_F64").replace("_FMAX_X2", "_MAX_F64")
}

fn vector_name(name: &str, processor: Processor) -> String {
    let form = VECTOR_FORMS.into_iter().find(|form| name.ends_with(form));
    let stem = &name[..name.len() - form.map_or(0, str::len)];
    let stem = match stem {
        // Before gfx9 every addition writes a carry.
        "V_ADD_I32" | "V_ADD_U32" if processor.is_before_gfx9() => "V_ADD_CO_U32",
        "V_SUB_I32" | "V_SUB_U32" if processor.is_before_gfx9() => "V_SUB_CO_U32",
        "V_SUBREV_I32" | "V_SUBREV_U32" if processor.is_before_gfx9() => "V_SUBREV_CO_U32",
        "V_FMA_LEGACY_F16" => "V_FMA_F16",
        "V_ADDC_CO_U32" => "V_ADDC_U32",
        "V_SUBB_CO_U32" => "V_SUBB_U32",
        "V_SUBBREV_CO_U32" => "V_SUBBREV_U32",
        other => other,
    };
    let default_form = if FORMLESS.iter().any(|prefix| stem.starts_with(prefix)) { "" } else { "_e64" };
    format!("{stem}{}", form.unwrap_or(default_form))
}
