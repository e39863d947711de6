//! Starts a shader from given register values.

use wavelift_abi::{EntryKind, Field, Input, InputLayout, Inputs, Os, ScratchSetup};
use wavelift_isa::Reg;

use super::{ArgumentRegister, Dispatch, SCRATCH_WORDS, map_constant, scratch_descriptor};
use crate::memory::GlobalMemory;
use crate::{Error, Launch, Preset};

impl Dispatch<'_> {
    /// `addresses` has the address of each argument that is a buffer.
    pub(super) fn prepare_shader(
        &mut self,
        launch: &Launch,
        addresses: &[Option<u64>],
        global: &mut GlobalMemory,
    ) -> Result<(), Error> {
        if self.target.os() == Os::Hsa || self.entry.kernel_code.is_some() {
            return Err(Error::Launch(format!(
                "`{}` is a kernel, so it takes arguments, not registers",
                self.entry.name
            )));
        }
        if addresses.contains(&None) {
            return Err(Error::Launch(format!(
                "`{}` is a shader, so it takes values in registers only",
                self.entry.name
            )));
        }
        for (reg, preset) in launch.shader.iter().flatten() {
            match preset {
                Preset::Values(values) => self.preset(*reg, values.clone())?,
                Preset::Address(index) => {
                    let missing = || Error::Launch(format!("{reg} is to point to argument {index}, but there is none"));
                    let address = addresses.get(*index).copied().flatten().ok_or_else(missing)?;
                    self.preset(*reg, vec![address as u32])?;
                    self.preset(reg.plus(1), vec![(address >> 32) as u32])?;
                }
            }
        }
        let setup = ScratchSetup::of(self.target, EntryKind::Shader(self.entry.stage));
        self.layout = self.shader_layout(if self.scratch_bytes > 0 { setup.inputs() } else { Inputs::default() })?;
        let pointer = match setup {
            ScratchSetup::PointerAsBase { .. } => SCRATCH_WORDS,
            _ => map_constant(global, "the implicit buffer", scratch_descriptor(self.target).to_le_bytes().to_vec()),
        };
        self.common.push((Input::ImplicitBufferPtr, pointer.into()));
        Ok(())
    }

    fn preset(&mut self, reg: Reg, values: Vec<u32>) -> Result<(), Error> {
        let descriptor = &self.entry.descriptor;
        let (number, granted) = match reg.as_vgpr() {
            Some(number) => (Some(number), descriptor.granted_vgprs(self.target)),
            None => (reg.as_sgpr(), descriptor.granted_sgprs(self.target)),
        };
        if number.is_none_or(|number| number >= granted) {
            return Err(Error::Launch(format!("`{}` has only {granted} registers like {reg}", self.entry.name)));
        }
        let max_values = if reg.is_vgpr() { self.target.wave_size.lanes() as usize } else { 1 };
        if !(1..=max_values).contains(&values.len()) {
            return Err(Error::Launch(format!("{reg} cannot hold {} values", values.len())));
        }
        self.presets.push(ArgumentRegister { reg, values });
        Ok(())
    }

    /// An object does not say how many SGPRs the arguments take, so they are taken to end at the last one given.
    fn shader_layout(&self, inputs: Inputs) -> Result<InputLayout, Error> {
        let is_enabled = |&id: &Input| Field::enabling(id).is_some_and(|field| self.entry.descriptor.get(field) != 0);
        let inputs = inputs | Input::WORK_GROUP_IDS.into_iter().filter(is_enabled).collect();
        let layout = |sgprs| InputLayout::of_shader(self.target, self.entry.stage, inputs, [sgprs, 0]);
        let end = self.presets.iter().filter_map(|argument| Some(argument.reg.as_sgpr()? + 1)).max().unwrap_or(0);
        if end >= Reg::SGPRS {
            return Err(Error::Launch("the arguments leave no SGPR for the scratch offset".to_owned()));
        }
        Ok(layout(end.saturating_sub(layout(0).user_sgprs)))
    }
}
