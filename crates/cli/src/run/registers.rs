//! `--sgpr`, `--vgpr` and `--print-reg`: a shader's arguments and results.

use clap::Args;
use wavelift_emu::{Preset, Registers};
use wavelift_isa::Reg;

use super::element::Element;
use super::{output, spec};
use crate::Failure;

type Presets = Vec<(Reg, Preset)>;

#[derive(Args)]
#[command(next_help_heading = "Shaders")]
pub struct ShaderFlags {
    /// Start compute code as a shader even with no register given
    #[arg(long)]
    shader: bool,
    /// Set registers from sN: to a number, to a typed value such as f64=2.5, or with argI to a buffer's address
    #[arg(long, value_name = "N=VALUE", value_parser = |text: &str| parse_presets('s', text))]
    sgpr: Vec<Presets>,
    /// Likewise from vN; a buffer form such as f32[64]=iota gives each lane its own value
    #[arg(long, value_name = "N=VALUE", value_parser = |text: &str| parse_presets('v', text))]
    vgpr: Vec<Presets>,
    /// Print a register of the last wave at its end, such as s0 or v1:f32
    #[arg(long, value_name = "REG[:TYPE]", value_parser = parse_printed)]
    print_reg: Vec<(Reg, Element)>,
}

fn register(file: char, number: usize) -> Result<Reg, String> {
    match (file, u16::try_from(number)) {
        ('s', Ok(number @ ..Reg::SGPRS)) => Ok(Reg::sgpr(number)),
        ('v', Ok(number @ ..Reg::VGPRS)) => Ok(Reg::vgpr(number)),
        _ => Err(format!("there is no register {file}{number}")),
    }
}

fn parse_number(text: &str) -> Result<usize, String> {
    text.parse::<u16>().map(usize::from).map_err(|_| format!("`{text}` is not a register number"))
}

/// Dword `index` of a value, with zeros after its end.
fn dword(value: &[u8], index: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|byte| value.get(4 * index + byte).copied().unwrap_or(0)))
}

fn parse_presets(file: char, text: &str) -> Result<Presets, String> {
    let (first, value) = text.split_once('=').ok_or("expected N=VALUE")?;
    let first = parse_number(first)?;
    if let Some(index) = value.strip_prefix("arg") {
        let index = index.parse().map_err(|_| format!("`{value}` does not name an argument, as arg0 does"))?;
        register(file, first + 1)?;
        return Ok(vec![(register(file, first)?, Preset::Address(index))]);
    }
    let lanes = spec::lane_values(value)?;
    let dwords = lanes.first().map_or(1, |value| value.len().div_ceil(4));
    let values = |index| Preset::Values(lanes.iter().map(|value| dword(value, index)).collect());
    (0..dwords).map(|index| Ok((register(file, first + index)?, values(index)))).collect()
}

fn parse_printed(text: &str) -> Result<(Reg, Element), String> {
    let (name, element) = Element::split_suffix(text)?;
    let element = element.unwrap_or(Element::U32);
    let mut letters = name.chars();
    let file = letters.next().filter(|file| "sv".contains(*file)).ok_or("expected a register such as s0 or v1")?;
    let number = parse_number(letters.as_str())?;
    register(file, number + element.size.div_ceil(4) - 1)?;
    Ok((register(file, number)?, element))
}

impl ShaderFlags {
    pub fn prints(&self) -> bool {
        !self.print_reg.is_empty()
    }

    /// The registers to start a shader with, if any flag says that it is one.
    pub fn presets(&self) -> Option<Presets> {
        let presets: Presets = self.sgpr.iter().chain(&self.vgpr).flatten().cloned().collect();
        (self.shader || !presets.is_empty()).then_some(presets)
    }

    /// What `--print-reg` asks for. A VGPR is shown up to the last active lane.
    pub fn report(&self, registers: &Registers) -> Result<String, Failure> {
        let mut text = String::new();
        for &(first, element) in &self.print_reg {
            let range = first.tuple(element.size.div_ceil(4) as u8);
            let dwords: Option<Vec<_>> = range.regs().map(|reg| registers.values(reg)).collect();
            let dwords = dwords.ok_or_else(|| Failure::wrong_call(format!("the code has no register {range}")))?;
            let value = |lane: usize| dwords.iter().flat_map(move |lanes| lanes[lane].to_le_bytes()).take(element.size);
            text += &if first.is_vgpr() {
                let lanes = (u64::BITS - registers.exec().leading_zeros()) as usize;
                output::listing(&range.to_string(), element, &(0..lanes).flat_map(value).collect::<Vec<_>>())
            } else {
                format!("{range} = {}\n", element.format(&value(0).collect::<Vec<_>>()))
            };
        }
        Ok(text)
    }
}
