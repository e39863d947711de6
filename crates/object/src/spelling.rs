//! How assembly spells the names of symbols and labels. Ensures that an assembler reads each back as that name.

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}

/// A name as a label or in a directive.
pub fn spelling(name: &str) -> String {
    let plain = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '.');
    if plain { name.to_owned() } else { quoted(name) }
}

/// A name as an operand, where some would be read as a register or a modifier.
pub fn operand_spelling(name: &str) -> String {
    const RESERVED: &str = "s v a acc ttmp m vcc vccz exec execz scc pc null tba tma flat_scratch xnack_mask \
        lds_direct shared_base shared_limit private_base private_limit pops_exiting_wave_id flat_scratch_base \
        off abs neg sext lit clamp glc slc nt sc idxen offen addr";
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = stem.trim_start_matches("src_").trim_end_matches("_lo").trim_end_matches("_hi");
    if RESERVED.split(' ').any(|word| word == stem) { quoted(name) } else { spelling(name) }
}

/// What the labels of a program's function start with, so that they differ from every other function's.
pub fn label_prefix(function_number: usize) -> String {
    format!(".LBB{function_number}_")
}
