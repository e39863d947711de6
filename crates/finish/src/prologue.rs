//! Sets up what memory instructions rely on, and settles in which SGPRs the wave's inputs arrive.
//!
//! Runs after VGPRs are allocated, when it is known whether scratch is used, and before SGPRs are.

use wavelift_abi::{FlatScratchSetup, GlobalAccess, Input, Interface, ScratchSetup, Target};
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{Feature, Format, Modifiers, Reg, Relocation, SymbolRef};
use wavelift_mir::{Arg, Block, Class, File, Function, Inst, Preload, Var};

pub struct Prologue<'a> {
    pub function: &'a mut Function,
    pub target: &'a Target,
    pub interface: &'a Interface,
    /// The index of the first of [`ScratchSetup::SYMBOLS`] among the program's data.
    pub scratch_symbols: u32,
    pub has_flat_stack: bool,
}

impl Prologue<'_> {
    /// Fails if it needs an input that the function cannot have.
    pub fn insert(mut self) -> Result<(), wavelift_abi::Error> {
        let mut insts = Vec::new();
        if let Some(descriptor) = self.function.scratch_descriptor.take() {
            self.set_up_scratch(descriptor, &mut insts);
        }
        if let Some(setup) = self.target.flat_scratch_setup().filter(|_| self.has_flat_stack) {
            self.set_up_flat_scratch(setup, &mut insts);
        }
        if let Some(vars) = self.function.addr64_descriptor.take()
            && let GlobalAccess::Addr64 { words_2_3: [third, fourth] } = self.target.global_access()
        {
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
        for input in self.function.enabled_inputs.iter() {
            self.interface.check_input(self.target, input)?;
        }
        let layout = self.interface.input_layout(self.target, self.function.enabled_inputs);
        self.function.bind_preloads(File::Scalar, &layout);
        Ok(())
    }

    fn load(&mut self, opcode: Opcode, results: &[Var], address: &[Var], offset: u32) -> Inst {
        let args = [self.function.tuple(results), self.function.tuple(address)];
        Inst {
            clobbers_early: true,
            ..Inst::new(opcode, &args).with(Modifiers { offset: offset as i32, ..Modifiers::default() })
        }
    }

    fn add_wave_offset(&mut self, to: [Arg; 2], base: [Arg; 2], insts: &mut Vec<Inst>) {
        let offset = self.function.input(Input::ScratchWaveOffset)[0];
        insts.extend([
            Inst::new(s_add_u32, &[to[0], base[0], offset.into()]),
            Inst::new(s_addc_u32, &[to[1], base[1], Arg::ZERO]),
        ]);
    }

    fn set_up_scratch(&mut self, [low, high, third, fourth]: [Var; 4], insts: &mut Vec<Inst>) {
        let (base, rest) = match self.interface.scratch_setup(self.target) {
            ScratchSetup::Architected => return,
            ScratchSetup::Preloaded => {
                let base = self.function.new_pair(File::Scalar);
                self.function.enabled_inputs.insert(Input::ScratchDescriptor);
                self.function
                    .preloads
                    .push((Preload::Input(Input::ScratchDescriptor), [base[0], base[1], third, fourth].into()));
                (base, None)
            }
            ScratchSetup::LoadedBase { words_2_3 } => {
                let base = self.function.new_pair(File::Scalar);
                let pointer = self.function.input(Input::ImplicitBufferPtr);
                insts.push(self.load(s_load_dwordx2, &base, &pointer, 0));
                (base, Some(words_2_3))
            }
            ScratchSetup::PointerAsBase { words_2_3 } => {
                let pointer = self.function.input(Input::ImplicitBufferPtr);
                ([pointer[0], pointer[1]], Some(words_2_3))
            }
            ScratchSetup::RelocatedBase { words_2_3 } => {
                let base = [self.function.new_var(File::Scalar), self.function.new_var(File::Scalar)];
                for (symbol, var) in (self.scratch_symbols..).zip(base) {
                    insts.push(Inst::new(
                        s_mov_b32,
                        &[var.into(), Arg::Symbol(SymbolRef { symbol, kind: Relocation::Abs32Lo, addend: 0 })],
                    ));
                }
                (base, Some(words_2_3))
            }
            ScratchSetup::Table { offset, high_half } => {
                let loaded: Vec<Var> = self.function.new_vreg(Class::Sgpr, 4).vars().collect();
                let table_high = self.table_high_half(high_half, insts);
                let table = [self.function.input(Input::GlobalTable)[0], table_high];
                insts.push(self.load(s_load_dwordx4, &loaded, &table, offset));
                self.function.replace_in_tuples(third, loaded[2]);
                self.function.replace_in_tuples(fourth, loaded[3]);
                ([loaded[0], loaded[1]], None)
            }
        };
        for (var, bits) in [third, fourth].into_iter().zip(rest.into_iter().flatten()) {
            insts.push(Inst::new(s_mov_b32, &[var.into(), Arg::dword(bits)]));
        }
        self.add_wave_offset([low.into(), high.into()], base.map(Arg::Var), insts);
    }

    /// The high half of the address of PAL's table: these bits, or else those of the code's own address.
    fn table_high_half(&mut self, bits: Option<u32>, insts: &mut Vec<Inst>) -> Var {
        let Some(bits) = bits else {
            let address = self.function.new_pair(File::Scalar);
            insts.push(Inst::new(s_getpc_b64, &[Arg::Pair(address)]));
            return address[1];
        };
        let high = self.function.new_var(File::Scalar);
        insts.push(Inst::new(s_mov_b32, &[high.into(), Arg::dword(bits)]));
        high
    }

    fn set_up_flat_scratch(&mut self, setup: FlatScratchSetup, insts: &mut Vec<Inst>) {
        let (init, [low, high]) =
            (self.function.input(Input::FlatScratchInit), [Reg::FLAT_SCRATCH, Reg::FLAT_SCRATCH_HI].map(Arg::Reg));
        match setup {
            FlatScratchSetup::Address => self.add_wave_offset([low, high], [init[0].into(), init[1].into()], insts),
            FlatScratchSetup::SizeAndOffset => {
                let (offset, sum) =
                    (self.function.input(Input::ScratchWaveOffset)[0], self.function.new_var(File::Scalar));
                insts.extend([
                    Inst::new(s_mov_b32, &[low, init[1].into()]),
                    Inst::new(s_add_i32, &[sum.into(), init[0].into(), offset.into()]),
                    Inst::new(s_lshr_b32, &[high, sum.into(), Arg::dword(8)]),
                ]);
            }
        }
    }
}
