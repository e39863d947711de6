//! Sets up what memory instructions rely on, and settles in which SGPRs the wave's inputs arrive.
//!
//! Assumes that VGPRs are allocated, so that it is known whether scratch is used, and that SGPRs are not. Ensures that
//! the descriptors which the function uses are defined at its start, and that every preload is a parameter of the entry.

use wavelift_abi::{FlatScratchSetup, GlobalAccess, Input, Interface, ScratchSetup, Target};
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::{
    self as isa, Feature, Format, HardwareField, HardwareRegister, Modifiers, Processor, Reg, Relocation, SymbolRef,
};
use wavelift_mir::{Arg, Block, Class, File, Function, Inst, Preload, Var};

/// What M0 holds between its other uses, on processors where it bounds every LDS access.
pub(crate) const NO_LDS_LIMIT: u32 = u32::MAX;
/// With [`FlatScratchSetup::SizeAndOffset`], the offset counts units of 256 bytes.
const FLAT_SCRATCH_OFFSET_SHIFT: u32 = 8;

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
    pub fn insert(self) -> Result<(), wavelift_abi::Error> {
        let Self { function, target, interface, scratch_symbols, has_flat_stack } = self;
        let mut builder = Builder { function, insts: Vec::new() };
        if let Some(descriptor) = builder.function.scratch_descriptor.take() {
            if interface.is_callable() {
                builder.preload_scratch_descriptor(descriptor);
            } else {
                builder.define_scratch_descriptor(descriptor, interface.scratch_setup(target), scratch_symbols);
            }
        }
        // An ordinary function finds this done by its kernel.
        if has_flat_stack
            && !interface.is_callable()
            && let Some(setup) = target.flat_scratch_setup()
        {
            builder.set_up_flat_scratch(setup, target.processor);
        }
        if let Some([low, high, third, fourth]) = builder.function.addr64_descriptor.take()
            && let GlobalAccess::Addr64 { words_2_3 } = target.global_access()
        {
            builder.set_words([low, high], [0, 0]);
            builder.set_words([third, fourth], words_2_3);
        }
        let mut insts = builder.function.blocks.values().flat_map(|data| &data.insts);
        if target.processor.has(Feature::LdsNeedsM0) && insts.any(may_access_lds) {
            builder.emit(s_mov_b32, &[Arg::Reg(Reg::M0), Arg::dword(NO_LDS_LIMIT)]);
        }
        if interface.kernarg().is_some_and(|kernarg| kernarg.dwords_in_sgprs > 0) {
            let layout = interface.input_layout(target, builder.function.enabled_inputs);
            builder.load_arguments_from(layout.preloaded_dwords);
        }
        let prologue = builder.insts;
        function.blocks[Block::ENTRY].insts.splice(..0, prologue);

        for input in function.enabled_inputs.iter() {
            interface.check_input(target, input)?;
        }
        let layout = interface.input_layout(target, function.enabled_inputs);
        function.bind_preloads(File::Scalar, &layout);
        Ok(())
    }
}

/// Gives M0 the value that the prologue does, after code that has used it otherwise.
pub(crate) fn restore_m0() -> isa::Inst {
    isa::Inst::new(s_mov_b32, &[Reg::M0.into(), isa::Operand::Const(NO_LDS_LIMIT.into())])
}

fn may_access_lds(inst: &Inst) -> bool {
    match inst.opcode().map(|opcode| opcode.row().format) {
        Some(Format::Ds) => true,
        Some(Format::Flat) => !inst.mods.known_global,
        _ => inst.is_assembly(),
    }
}

/// Collects the prologue's instructions.
struct Builder<'a> {
    function: &'a mut Function,
    insts: Vec<Inst>,
}

impl Builder<'_> {
    /// The first two words are the base of the whole dispatch's scratch memory, plus this wave's offset.
    fn define_scratch_descriptor(&mut self, descriptor: [Var; 4], setup: ScratchSetup, first_symbol: u32) {
        let [low, high, third, fourth] = descriptor;
        let base = match setup {
            ScratchSetup::Architected => return,
            ScratchSetup::Preloaded => {
                let base = self.function.new_pair(File::Scalar);
                self.preload_scratch_descriptor([base[0], base[1], third, fourth]);
                base
            }
            ScratchSetup::LoadedBase { words_2_3 } => {
                let base = self.function.new_pair(File::Scalar);
                let pointer = self.function.input(Input::ImplicitBufferPtr);
                self.load(s_load_dwordx2, &base, &pointer, 0);
                self.set_words([third, fourth], words_2_3);
                base
            }
            ScratchSetup::PointerAsBase { words_2_3 } => {
                let pointer = self.function.input(Input::ImplicitBufferPtr);
                self.set_words([third, fourth], words_2_3);
                [pointer[0], pointer[1]]
            }
            ScratchSetup::RelocatedBase { words_2_3 } => {
                let base = [self.symbol_value(first_symbol), self.symbol_value(first_symbol + 1)];
                self.set_words([third, fourth], words_2_3);
                base
            }
            ScratchSetup::Table { offset, high_half, word_3_mask } => {
                let loaded: Vec<Var> = self.function.new_vreg(Class::Sgpr, 4).vars().collect();
                let table_high = self.table_high_half(high_half);
                let table_low = self.function.input(Input::GlobalTable)[0];
                self.load(s_load_dwordx4, &loaded, &[table_low, table_high], offset);
                self.function.replace_in_tuples(third, loaded[2]);
                match word_3_mask {
                    Some(mask) => self.emit(s_and_b32, &[fourth.into(), loaded[3].into(), Arg::dword(mask)]),
                    None => self.function.replace_in_tuples(fourth, loaded[3]),
                }
                [loaded[0], loaded[1]]
            }
        };
        self.add_wave_offset([low.into(), high.into()], base);
    }

    fn preload_scratch_descriptor(&mut self, words: [Var; 4]) {
        self.function.enabled_inputs.insert(Input::ScratchDescriptor);
        self.function.preloads.push((Preload::Input(Input::ScratchDescriptor), words.into()));
    }

    /// The high half of the address of PAL's table: these bits, or else those of the code's own address.
    fn table_high_half(&mut self, bits: Option<u32>) -> Var {
        if let Some(bits) = bits {
            let high = self.function.new_var(File::Scalar);
            self.emit(s_mov_b32, &[high.into(), Arg::dword(bits)]);
            high
        } else {
            let address = self.function.new_pair(File::Scalar);
            self.emit(s_getpc_b64, &[Arg::Pair(address)]);
            address[1]
        }
    }

    /// Loads the dwords of a kernel's arguments from `first` on, for which the other inputs have left no user SGPR.
    fn load_arguments_from(&mut self, first: u16) {
        let is_left_out = |preload: &Preload| matches!(*preload, Preload::Argument { index, .. } if index >= first);
        let left_out: Vec<_> = self.function.preloads.extract_if(.., |(preload, _)| is_left_out(preload)).collect();
        for (preload, vars) in left_out {
            let Preload::Argument { index, .. } = preload else { continue };
            let segment = self.function.input(Input::KernargPtr);
            self.load(s_load_dword, &vars, &segment, 4 * u32::from(index));
        }
    }

    fn set_up_flat_scratch(&mut self, setup: FlatScratchSetup, processor: &Processor) {
        let init = self.function.input(Input::FlatScratchInit);
        let low = Arg::Reg(Reg::FLAT_SCRATCH);
        let high = Arg::Reg(Reg::FLAT_SCRATCH_HI);
        match setup {
            FlatScratchSetup::Address if processor.has(Feature::FlatScratchInHardwareRegisters) => {
                let sum = [(); 2].map(|()| Arg::Var(self.function.new_var(File::Scalar)));
                self.add_wave_offset(sum, [init[0], init[1]]);
                for (register, word) in HardwareRegister::FLAT_SCRATCH.into_iter().zip(sum) {
                    let field = Arg::dword(HardwareField::new(register, 0, 32).0.into());
                    self.insts.push(Inst::new(s_setreg_b32, &[field, word]).ordered());
                }
            }
            FlatScratchSetup::Address => self.add_wave_offset([low, high], [init[0], init[1]]),
            FlatScratchSetup::SizeAndOffset => {
                let dispatch_offset = init[0];
                let size = init[1];
                let wave_offset = self.function.input(Input::ScratchWaveOffset)[0];
                let offset = self.function.new_var(File::Scalar);
                self.emit(s_mov_b32, &[low, size.into()]);
                self.emit(s_add_i32, &[offset.into(), dispatch_offset.into(), wave_offset.into()]);
                self.emit(s_lshr_b32, &[high, offset.into(), Arg::dword(FLAT_SCRATCH_OFFSET_SHIFT)]);
            }
        }
    }

    fn add_wave_offset(&mut self, sum: [Arg; 2], base: [Var; 2]) {
        let offset = self.function.input(Input::ScratchWaveOffset)[0];
        self.emit(s_add_u32, &[sum[0], base[0].into(), offset.into()]);
        self.emit(s_addc_u32, &[sum[1], base[1].into(), Arg::ZERO]);
    }

    /// An SGPR with the dword that the loader gives to a symbol.
    fn symbol_value(&mut self, symbol: u32) -> Var {
        let var = self.function.new_var(File::Scalar);
        let value = Arg::Symbol(SymbolRef { symbol, kind: Relocation::Abs32Lo, addend: 0 });
        self.emit(s_mov_b32, &[var.into(), value]);
        var
    }

    fn set_words(&mut self, vars: [Var; 2], words: [u32; 2]) {
        for (var, bits) in vars.into_iter().zip(words) {
            self.emit(s_mov_b32, &[var.into(), Arg::dword(bits)]);
        }
    }

    fn load(&mut self, opcode: Opcode, results: &[Var], address: &[Var], offset: u32) {
        let args = [self.function.tuple(results), self.function.tuple(address)];
        let mods = Modifiers { offset: offset as i32, ..Modifiers::default() };
        // The load may be replayed, so its address must survive it.
        self.insts.push(Inst { clobbers_early: true, ..Inst::new(opcode, &args).with(mods) });
    }

    fn emit(&mut self, opcode: Opcode, args: &[Arg]) {
        self.insts.push(Inst::new(opcode, args));
    }
}
