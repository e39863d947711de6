//! Binds the values that a wave starts with, and sets up what memory instructions rely on.

use smallvec::SmallVec;
use wavelift_abi::{FlatScratchSetup, Input, Inputs, Interface, ScratchSetup, Slot, Target};
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Feature, Format, Modifiers, Reg, Relocation, SymbolRef};
use wavelift_mir::{Arg, Block, File, Function, Inst, Var};

type Vars = SmallVec<[Var; 4]>;

/// The variables that must have their values before the entry block's instructions run.
#[derive(Default)]
pub struct InputVars {
    inputs: Vec<(Input, Vars)>,
    shared: Inputs,
    arguments: Vec<(Slot, u8, Var)>,
    addr64_descriptor: Option<([Var; 4], [u32; 2])>,
}

impl InputVars {
    pub fn of(&mut self, input: Input, function: &mut Function) -> Vars {
        if let Some((_, vars)) = self.inputs.iter().find(|(known, _)| *known == input) {
            return vars.clone();
        }
        let file = if Input::WORK_ITEM_IDS.contains(&input) { File::Vector } else { File::Scalar };
        let vars: Vars = (0..input.dwords()).map(|_| function.new_var(file)).collect();
        self.inputs.push((input, vars.clone()));
        vars
    }

    /// Asks for an input that arrives in the register of another.
    pub fn enable(&mut self, input: Input) {
        self.shared.insert(input);
    }

    pub fn add_argument(&mut self, slot: Slot, dword: u8, var: Var) {
        self.arguments.push((slot, dword, var));
    }

    /// The descriptor with a base of zero through which `addr64` instructions reach all of memory.
    pub fn addr64_descriptor(&mut self, words_2_3: [u32; 2], function: &mut Function) -> Arg {
        let fresh = || (std::array::from_fn(|_| function.new_var(File::Scalar)), words_2_3);
        let (vars, _) = *self.addr64_descriptor.get_or_insert_with(fresh);
        function.tuple(&vars)
    }

    pub fn used(&self) -> Inputs {
        self.inputs.iter().map(|&(input, _)| input).fold(self.shared, Inputs::with)
    }

    /// Makes the inputs and arguments of one file the entry block's parameters.
    pub fn bind(&self, file: File, function: &mut Function, target: &Target, interface: &Interface) {
        let layout = interface.input_layout(target, self.used());
        let placed = self.inputs.iter().flat_map(|(input, vars)| {
            let first = layout.register(*input).expect("a layout has the inputs that it was made for");
            first.tuple(input.dwords()).regs().zip(vars.iter().copied())
        });
        let arguments =
            self.arguments.iter().map(|&(slot, dword, var)| (layout.argument(slot).plus(dword.into()), var));
        for (reg, var) in placed.chain(arguments).filter(|(_, var)| var.file() == file) {
            function.inputs.push(reg);
            function.blocks[Block::ENTRY].params.push(var);
        }
    }
}

pub struct Prologue<'a> {
    pub function: &'a mut Function,
    pub inputs: &'a mut InputVars,
    pub target: &'a Target,
    pub interface: &'a Interface,
    /// The index of the first of [`ScratchSetup::SYMBOLS`] among the program's data.
    pub scratch_symbols: u32,
    pub has_flat_stack: bool,
}

impl Prologue<'_> {
    /// Runs after VGPRs are allocated, when it is known whether scratch is used, and before SGPRs are.
    pub fn insert(mut self) {
        let mut insts = Vec::new();
        if let Some(descriptor) = self.function.scratch_descriptor {
            self.set_up_scratch(descriptor, &mut insts);
        }
        if let Some(setup) = self.target.flat_scratch_setup().filter(|_| self.has_flat_stack) {
            self.set_up_flat_scratch(setup, &mut insts);
        }
        if let Some((vars, [third, fourth])) = self.inputs.addr64_descriptor {
            insts.extend(
                vars.into_iter()
                    .zip([0, 0, third, fourth])
                    .map(|(var, bits)| Inst::new(s_mov_b32, &[var.into(), Arg::dword(bits)])),
            );
        }
        let may_reach_lds = |inst: &Inst| {
            let format = inst.opcode().map(|opcode| opcode.row().format);
            format == Some(Format::Ds) || format == Some(Format::Flat) && !inst.mods.known_global
        };
        if self.target.processor.has(Feature::LdsNeedsM0)
            && self.function.blocks.values().flat_map(|data| &data.insts).any(may_reach_lds)
        {
            insts.push(Inst::new(s_mov_b32, &[Arg::Reg(Reg::M0), Arg::dword(u32::MAX)]));
        }
        self.function.blocks[Block::ENTRY].insts.splice(..0, insts);
    }

    fn input(&mut self, input: Input) -> Vars {
        self.inputs.of(input, self.function)
    }

    fn load(&mut self, opcode: Opcode, results: &[Var], address: &[Var], offset: u32) -> Inst {
        let args = [self.function.tuple(results), self.function.tuple(address)];
        Inst {
            clobbers_early: true,
            ..Inst::new(opcode, &args).with(Modifiers { offset: offset as i32, ..Modifiers::default() })
        }
    }

    fn add_wave_offset(&mut self, to: [Arg; 2], base: [Arg; 2], insts: &mut Vec<Inst>) {
        let offset = self.input(Input::ScratchWaveOffset)[0];
        insts.extend([
            Inst::new(s_add_u32, &[to[0], base[0], offset.into()]),
            Inst::new(s_addc_u32, &[to[1], base[1], Arg::ZERO]),
        ]);
    }

    fn set_up_scratch(&mut self, [low, high, third, fourth]: [Var; 4], insts: &mut Vec<Inst>) {
        let base = self.function.new_pair(File::Scalar);
        let (base, rest) = match self.interface.scratch_setup(self.target) {
            ScratchSetup::Architected => return,
            ScratchSetup::Preloaded => {
                self.inputs.inputs.push((Input::ScratchDescriptor, Vars::from_buf([base[0], base[1], third, fourth])));
                (base, None)
            }
            ScratchSetup::LoadedBase { words_2_3 } => {
                let pointer = self.input(Input::ImplicitBufferPtr);
                insts.push(self.load(s_load_dwordx2, &base, &pointer, 0));
                (base, Some(words_2_3))
            }
            ScratchSetup::PointerAsBase { words_2_3 } => {
                let pointer = self.input(Input::ImplicitBufferPtr);
                ([pointer[0], pointer[1]], Some(words_2_3))
            }
            ScratchSetup::RelocatedBase { words_2_3 } => {
                for (symbol, var) in (self.scratch_symbols..).zip(base) {
                    insts.push(Inst::new(
                        s_mov_b32,
                        &[var.into(), Arg::Symbol(SymbolRef { symbol, kind: Relocation::Abs32Lo, addend: 0 })],
                    ));
                }
                (base, Some(words_2_3))
            }
            ScratchSetup::Table { offset, high_half } => {
                let counter = self.function.new_pair(File::Scalar);
                insts.push(match high_half {
                    Some(bits) => Inst::new(s_mov_b32, &[counter[1].into(), Arg::dword(bits)]),
                    None => Inst::new(s_getpc_b64, &[Arg::Pair(counter)]),
                });
                let table = [self.input(Input::GlobalTable)[0], counter[1]];
                insts.push(self.load(s_load_dwordx4, &[base[0], base[1], third, fourth], &table, offset));
                (base, None)
            }
        };
        for (var, bits) in [third, fourth].into_iter().zip(rest.into_iter().flatten()) {
            insts.push(Inst::new(s_mov_b32, &[var.into(), Arg::dword(bits)]));
        }
        self.add_wave_offset([low.into(), high.into()], base.map(Arg::Var), insts);
    }

    fn set_up_flat_scratch(&mut self, setup: FlatScratchSetup, insts: &mut Vec<Inst>) {
        let (init, [low, high]) =
            (self.input(Input::FlatScratchInit), [Reg::FLAT_SCRATCH, Reg::FLAT_SCRATCH_HI].map(Arg::Reg));
        match setup {
            FlatScratchSetup::Address => self.add_wave_offset([low, high], [init[0].into(), init[1].into()], insts),
            FlatScratchSetup::SizeAndOffset => {
                let (offset, sum) = (self.input(Input::ScratchWaveOffset)[0], self.function.new_var(File::Scalar));
                insts.extend([
                    Inst::new(s_mov_b32, &[low, init[1].into()]),
                    Inst::new(s_add_i32, &[sum.into(), init[0].into(), offset.into()]),
                    Inst::new(s_lshr_b32, &[high, sum.into(), Arg::dword(8)]),
                ]);
            }
        }
    }
}
