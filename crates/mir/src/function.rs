//! A function: its blocks, its virtual registers, and how it meets the wave's start and end.

use std::slice;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use smallvec::SmallVec;
use wavelift_abi::{Input, InputLayout, Inputs, RegisterFile, WaveSize};
use wavelift_cfg::{Block, BlockMap, Graph};
use wavelift_isa::{MAX_OPERANDS, Reg, RegRange};

use crate::inst::{FixedId, Inst};
use crate::operand::Arg;
use crate::register::{Class, File, VReg, Var, VarData};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    /// SCC is set, as the block's instructions left it.
    Scc,
    /// EXEC is zero.
    NoLanes,
    /// Each lane goes by its bit of the mask. This stands only in a lane's graph, before the wave's path is laid.
    Lanes {
        mask: Arg,
        /// The bits of inactive lanes are known to be zero.
        is_exact: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Terminator {
    Jump(Block),
    Branch {
        condition: Condition,
        taken: Block,
        otherwise: Block,
    },
    #[default]
    Exit,
}

impl Terminator {
    #[inline]
    pub fn successors(self) -> impl Iterator<Item = Block> {
        let (first, second) = match self {
            Self::Jump(to) => (Some(to), None),
            Self::Branch { taken, otherwise, .. } => (Some(taken), Some(otherwise)),
            Self::Exit => (None, None),
        };
        first.into_iter().chain(second)
    }

    pub fn retarget(&mut self, mut new: impl FnMut(Block) -> Block) {
        match self {
            Self::Jump(to) => *to = new(*to),
            Self::Branch { taken, otherwise, .. } => (*taken, *otherwise) = (new(*taken), new(*otherwise)),
            Self::Exit => {}
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Vec<Var>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    /// One variable or constant for each parameter of the block jumped to, or for each of the function's outputs.
    pub args: Vec<Arg>,
    /// Whether it is the header of a loop that lanes leave in different rounds.
    pub is_divergent_loop: bool,
    /// In a function that was read from text, the lines of its label and its terminator.
    pub lines: [u32; 2],
}

/// The innermost loop around a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: Block,
    pub latch: Block,
    /// 1 for an outermost loop.
    pub depth: u32,
}

/// Where an operand's registers may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constraint {
    /// Anywhere in its class, at the alignment that the processor asks of such a tuple.
    Any,
    /// From this register on.
    Fixed(Reg),
    /// A result in the registers of the source with this index.
    Tied(usize),
    /// A result that is written before the sources are read, and so shares no register with them.
    EarlyClobber,
}

/// The physical registers that one instruction demands or destroys.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FixedRegisters {
    /// By operand: the register at which it must start.
    pub operands: [Option<Reg>; MAX_OPERANDS],
    /// Overwritten along with the results. A source may be in one, but nothing that lives on.
    pub clobbers: Vec<RegRange>,
}

/// Something that is in registers when the wave starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preload {
    Input(Input),
    /// One register of a shader's arguments.
    Argument {
        file: RegisterFile,
        index: u16,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub blocks: BlockMap<BlockData>,
    pub wave_size: WaveSize,
    /// The inputs that the hardware is asked for. Where each arrives depends on the whole set.
    pub enabled_inputs: Inputs,
    /// Values of the wave's start whose registers are not yet known. [`Function::bind_preloads`] settles them.
    pub preloads: Vec<(Preload, SmallVec<[Var; 4]>)>,
    /// The register in which each parameter of the entry block arrives.
    pub inputs: Vec<Reg>,
    /// The register in which each argument of an exit must be left.
    pub outputs: Vec<Reg>,
    /// The resource through which scratch memory is reached, once something uses it. The prologue defines it.
    pub scratch_descriptor: Option<[Var; 4]>,
    /// Likewise the resource with a base of zero, through which `addr64` instructions reach all of memory.
    pub addr64_descriptor: Option<[Var; 4]>,
    /// By [`File`].
    pub(crate) vars: [Vec<VarData>; 3],
    /// The dwords of each [`Arg::Tuple`].
    tuples: Vec<Var>,
    fixed: PrimaryMap<FixedId, FixedRegisters>,
}

impl Function {
    pub fn new(wave_size: WaveSize) -> Self {
        Self { wave_size, ..Self::default() }
    }

    /// The same registers and interface, with no blocks.
    pub fn without_blocks(&self) -> Self {
        Self {
            blocks: BlockMap::with_capacity(self.blocks.len()),
            preloads: self.preloads.clone(),
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
            vars: self.vars.clone(),
            tuples: self.tuples.clone(),
            fixed: self.fixed.clone(),
            ..*self
        }
    }

    /// Makes room for this many more dwords in a file.
    pub fn reserve_vars(&mut self, file: File, count: usize) {
        self.vars[file as usize].reserve(count);
    }

    #[inline]
    pub fn new_vreg(&mut self, class: Class, dwords: u8) -> VReg {
        let table = &mut self.vars[class.file() as usize];
        let first = Var::new(class.file(), table.len());
        for position in 0..dwords {
            table.push(VarData { class, position, dwords, line: 0 });
        }
        VReg { first, dwords, class }
    }

    /// A new register of one dword.
    #[inline]
    pub fn new_var(&mut self, file: File) -> Var {
        self.new_vreg(file.usual_class(), 1).first
    }

    /// The dwords of a new register of two.
    #[inline]
    pub fn new_pair(&mut self, file: File) -> [Var; 2] {
        let low = self.new_vreg(file.usual_class(), 2).first;
        [low, low.plus(1)]
    }

    /// A new register with a bit for each lane.
    #[inline]
    pub fn new_mask(&mut self) -> Arg {
        let mask = self.new_vreg(Class::Sgpr, self.wave_size.mask_dwords());
        self.whole(mask)
    }

    /// The register that a dword is part of.
    #[inline]
    pub fn vreg_of(&self, var: Var) -> VReg {
        let VarData { class, position, dwords, .. } = self.vars[var.file() as usize][var.index()];
        VReg { first: Var::new(var.file(), var.index() - usize::from(position)), dwords, class }
    }

    #[inline]
    pub fn var_count(&self, file: File) -> usize {
        self.vars[file as usize].len()
    }

    /// Starts a file's numbering afresh, once none of its variables is left.
    pub fn forget_vars(&mut self, file: File) {
        self.vars[file as usize].clear();
    }

    /// The line of the input that defines the value in a variable, or 0 for one that stands for none.
    pub fn line_of(&self, var: Var) -> u32 {
        self.vars[var.file() as usize].get(var.index()).map_or(0, |data| data.line)
    }

    #[inline]
    pub fn set_line_of(&mut self, var: Var, line: u32) {
        self.vars[var.file() as usize][var.index()].line = line;
    }

    /// A whole register as an operand.
    #[inline]
    pub fn whole(&mut self, vreg: VReg) -> Arg {
        match vreg.dwords {
            1 => Arg::Var(vreg.first),
            2 => Arg::Pair([vreg.first, vreg.first.plus(1)]),
            dwords => {
                let start = self.tuples.len() as u32;
                self.tuples.extend(vreg.vars());
                Arg::Tuple { start, dwords }
            }
        }
    }

    /// The operand that has these variables in adjacent registers.
    #[inline]
    pub fn tuple(&mut self, vars: &[Var]) -> Arg {
        match *vars {
            [] => Arg::Off,
            [var] => Arg::Var(var),
            [low, high] => Arg::Pair([low, high]),
            _ => {
                let start = self.tuples.len() as u32;
                self.tuples.extend_from_slice(vars);
                Arg::Tuple { start, dwords: vars.len() as u8 }
            }
        }
    }

    #[inline]
    pub fn vars<'a>(&'a self, arg: &'a Arg) -> &'a [Var] {
        match arg {
            Arg::Var(var) => slice::from_ref(var),
            Arg::Pair(pair) => pair,
            &Arg::Tuple { start, dwords } => &self.tuples[start as usize..][..dwords.into()],
            _ => &[],
        }
    }

    /// The variables of an operand, if they are of this file.
    #[inline]
    pub fn vars_of<'a>(&'a self, file: File, arg: &'a Arg) -> &'a [Var] {
        let vars = self.vars(arg);
        if vars.first().is_some_and(|var| var.file() == file) { vars } else { &[] }
    }

    /// Calls `visit` with each variable of this file among the operands.
    #[inline]
    pub fn visit_vars(&self, file: File, args: &[Arg], mut visit: impl FnMut(Var)) {
        for arg in args {
            self.vars_of(file, arg).iter().for_each(|&var| visit(var));
        }
    }

    /// Calls `visit` with each variable among the operands.
    #[inline]
    pub fn visit_all_vars(&self, args: &[Arg], mut visit: impl FnMut(Var)) {
        for arg in args {
            self.vars(arg).iter().for_each(|&var| visit(var));
        }
    }

    /// Puts `new` in the place of `old` in every operand of three or more dwords.
    pub fn replace_in_tuples(&mut self, old: Var, new: Var) {
        for var in self.tuples.iter_mut().filter(|var| **var == old) {
            *var = new;
        }
    }

    /// The constraint on the operand of an instruction with this index.
    pub fn constraint(&self, inst: &Inst, operand: usize) -> Constraint {
        match self.fixed_registers(inst).and_then(|fixed| fixed.operands[operand]) {
            Some(reg) => Constraint::Fixed(reg),
            None if inst.is_tied && operand == 0 => Constraint::Tied(Inst::TIED),
            None if inst.clobbers_early && operand < inst.result_count.into() => Constraint::EarlyClobber,
            None => Constraint::Any,
        }
    }

    #[inline]
    pub fn fixed_registers(&self, inst: &Inst) -> Option<&FixedRegisters> {
        inst.fixed.expand().map(|id| &self.fixed[id])
    }

    /// The instruction with these fixed operands and clobbers.
    pub fn with_fixed_registers(&mut self, inst: Inst, fixed: FixedRegisters) -> Inst {
        let id = (fixed != FixedRegisters::default()).then(|| self.fixed.push(fixed));
        Inst { fixed: id.into(), ..inst }
    }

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
        let mut own: Vec<_> = self.preloads.extract_if(.., |(_, vars)| vars[0].file() == file).collect();
        own.sort_by_key(|(preload, _)| matches!(preload, Preload::Argument { .. }));
        for (preload, vars) in own {
            let first = match preload {
                Preload::Input(input) => layout.register(input).expect("a layout has the inputs that it was made for"),
                Preload::Argument { file, index } => layout.argument(file, index),
            };
            self.inputs.extend(first.tuple(vars.len() as u8).regs());
            self.blocks[Block::ENTRY].params.extend(vars);
        }
    }

    /// The scratch descriptor as an operand.
    pub fn use_scratch_descriptor(&mut self) -> Arg {
        let words = self.scratch_descriptor.unwrap_or_else(|| self.new_descriptor());
        self.scratch_descriptor = Some(words);
        self.tuple(&words)
    }

    pub fn use_addr64_descriptor(&mut self) -> Arg {
        let words = self.addr64_descriptor.unwrap_or_else(|| self.new_descriptor());
        self.addr64_descriptor = Some(words);
        self.tuple(&words)
    }

    /// The prologue makes the words one by one, so each is a register of its own.
    fn new_descriptor(&mut self) -> [Var; 4] {
        std::array::from_fn(|_| self.new_var(File::Scalar))
    }

    /// The highest physical VGPR that the function names, plus one.
    pub fn physical_vgprs(&self) -> u16 {
        let insts = self.blocks.values().flat_map(|data| &data.insts);
        let named = insts.flat_map(|inst| (0..inst.args.len()).filter_map(|index| inst.physical_registers(index)));
        let registers = named.flat_map(RegRange::regs).chain(self.inputs.iter().chain(&self.outputs).copied());
        registers.filter_map(Reg::as_vgpr).map(|number| number + 1).max().unwrap_or(0)
    }

    /// The innermost loop around each block.
    pub fn loops(&self) -> SecondaryMap<Block, Option<Loop>> {
        let mut loops = SecondaryMap::new();
        loops.resize(self.blocks.len());
        let mut open: Vec<Loop> = Vec::new();
        for latch in self.blocks.keys().rev() {
            while open.pop_if(|inner| inner.header > latch).is_some() {}
            if let Some(header) = self.blocks[latch].terminator.successors().find(|&to| to <= latch) {
                open.push(Loop { header, latch, depth: open.len() as u32 + 1 });
            }
            loops[latch] = open.last().copied();
        }
        loops
    }
}

impl Graph for Function {
    fn block_count(&self) -> usize {
        self.blocks.len()
    }

    #[inline]
    fn successors(&self, block: Block) -> impl Iterator<Item = Block> {
        self.blocks[block].terminator.successors()
    }
}
