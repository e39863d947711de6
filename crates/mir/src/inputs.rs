//! The values that a function starts with: the hardware's inputs, and the descriptors that the prologue makes.

use smallvec::SmallVec;
use wavelift_abi::{Input, InputLayout};
use wavelift_cfg::Block;

use crate::function::{Function, Preload};
use crate::operand::Arg;
use crate::register::{Class, File, Var};

impl Function {
    /// The dwords in which an input arrives. This enables it.
    pub fn input(&mut self, input: Input) -> SmallVec<[Var; 4]> {
        if let Some((_, vars)) = self.preloads.iter().find(|(known, _)| *known == Preload::Input(input)) {
            return vars.clone();
        }
        let class = if Input::WORK_ITEM_IDS.contains(&input) { Class::Vgpr } else { Class::Sgpr };
        let vars: SmallVec<[Var; 4]> = self.new_vreg(class, input.dwords()).vars().collect();
        self.enabled_inputs.insert(input);
        self.preloads.push((Preload::Input(input), vars.clone()));
        vars
    }

    /// Makes the preloads of one file parameters of the entry block. The layout must be that of the enabled inputs.
    pub fn bind_preloads(&mut self, file: File, layout: &InputLayout) {
        let mut preloads: Vec<_> = self.preloads.extract_if(.., |(_, vars)| vars[0].file() == file).collect();
        // The sort is stable, and only moves the arguments behind the inputs.
        preloads.sort_by_key(|(preload, _)| matches!(preload, Preload::Argument { .. }));
        for (preload, vars) in preloads {
            let first = match preload {
                Preload::Input(input) => layout.register(input).expect("a layout has the inputs that it was made for"),
                Preload::Argument { file, index } => layout.argument(file, index),
            };
            // A shader's argument can share its SGPR with an input, such as PAL's table. The two are then one value.
            if let [var] = vars[..]
                && let Some(index) = self.inputs.iter().position(|&reg| reg == first)
            {
                self.replace_uses(var, self.blocks[Block::ENTRY].params[index]);
                continue;
            }
            self.inputs.extend(first.tuple(vars.len() as u8).regs());
            self.blocks[Block::ENTRY].params.extend(vars);
        }
    }

    /// The stack pointer that an ordinary function starts with, as an operand.
    pub fn use_stack_pointer(&mut self) -> Arg {
        self.input(Input::StackPointer)[0].into()
    }

    /// The scratch descriptor as an operand.
    pub fn use_scratch_descriptor(&mut self) -> Arg {
        let words = self.scratch_descriptor.unwrap_or_else(|| self.new_descriptor());
        self.scratch_descriptor = Some(words);
        self.tuple(&words)
    }

    /// The `addr64` descriptor as an operand.
    pub fn use_addr64_descriptor(&mut self) -> Arg {
        let words = self.addr64_descriptor.unwrap_or_else(|| self.new_descriptor());
        self.addr64_descriptor = Some(words);
        self.tuple(&words)
    }

    /// The prologue makes the words one by one, so each is a register of its own.
    fn new_descriptor(&mut self) -> [Var; 4] {
        std::array::from_fn(|_| self.new_var(File::Scalar))
    }
}
