//! PAL's metadata: one pipeline, with one function and its registers for each hardware stage.

use rmpv::Value;
use wavelift_abi::{ConfigKey, Stage};

use super::pack::Map;
use super::{agpr_count, items, number};
use crate::{Entry, Program};

const SCRATCH_ALIGN: u32 = 16;

impl Program {
    /// The function that PAL's metadata describes for a stage: the last one.
    pub fn pal_entry(&self, stage: Stage) -> Option<&Entry> {
        self.entries.iter().rfind(|entry| entry.interface.kind().stage() == stage)
    }
}

pub(super) fn document(program: &Program) -> Map {
    let mut stages = Map::new();
    let mut registers = Vec::new();
    for stage in Stage::ALL {
        let Some(Entry { symbol, interface, resources, .. }) = program.pal_entry(stage) else { continue };
        let description = Map::new()
            .with_some(".agpr_count", agpr_count(&program.target, resources))
            .with(".entry_point", format!("_amdgpu_{}_main", stage.name()))
            .with(".entry_point_symbol", symbol.name.as_str())
            .with(".scratch_memory_size", resources.usage.scratch_bytes.next_multiple_of(SCRATCH_ALIGN))
            .with(".sgpr_count", resources.padded_sgprs)
            .with(".vgpr_count", resources.padded_vgprs);
        stages = stages.with(format!(".{}", stage.name()), description);
        registers.extend(resources.config(&program.target, interface));
    }
    registers.sort_unstable();
    let mut register_map = Map::new();
    for (key, value) in registers {
        register_map = register_map.with(key.pal(), value);
    }
    let pipeline = Map::new().with(".hardware_stages", stages).with(".registers", register_map);
    Map::new().with("amdpal.pipelines", [pipeline])
}

/// The name that assembly gives beside a register's number.
pub(super) fn register_name(number: u32) -> Option<String> {
    if number == ConfigKey::DISPATCH_INITIATOR.pal() {
        return Some("COMPUTE_DISPATCH_INITIATOR".into());
    }
    for stage in Stage::ALL {
        for (index, key) in [(1, stage.rsrc1()), (2, stage.rsrc2())] {
            match stage {
                _ if key.pal() != number => {}
                Stage::Compute => return Some(format!("COMPUTE_PGM_RSRC{index}")),
                _ => return Some(format!("SPI_SHADER_PGM_RSRC{index}_{}", stage.name().to_uppercase())),
            }
        }
    }
    let inputs = [(ConfigKey::PIXEL_INPUT_ENA, "ENA"), (ConfigKey::PIXEL_INPUT_ADDR, "ADDR")];
    inputs.into_iter().find(|(key, _)| key.pal() == number).map(|(_, name)| format!("SPI_PS_INPUT_{name}"))
}

/// What the document says of one stage.
pub(crate) struct StageInfo<'a> {
    pub symbol: &'a str,
    pub scratch_bytes: u32,
    pub rsrc1: u32,
    pub rsrc2: u32,
}

pub(crate) fn stage(root: &Value, stage: Stage) -> Option<StageInfo<'_>> {
    let pipeline = items(&root["amdpal.pipelines"]).first()?;
    let description = &pipeline[".hardware_stages"][format!(".{}", stage.name()).as_str()];
    let register = |key: ConfigKey| {
        let (_, value) = pipeline[".registers"].as_map()?.iter().find(|(known, _)| number(known) == Some(key.pal()))?;
        number(value)
    };
    Some(StageInfo {
        symbol: description[".entry_point_symbol"].as_str().or(description[".entry_point"].as_str())?,
        scratch_bytes: number(&description[".scratch_memory_size"]).unwrap_or(0),
        rsrc1: register(stage.rsrc1())?,
        rsrc2: register(stage.rsrc2()).unwrap_or(0),
    })
}
