//! The machine function that is being built: the register of each value, and the instructions of the current block.
//!
//! Assumes that blocks are started in order, so that a value's definition is selected before its uses. A method that
//! gives an operand may first emit a copy, which never writes SCC or VCC.

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_abi::WaveSize;
use wavelift_isa::{Opcode, Type};
use wavelift_lir::{Block, Def, Op, Pair, Value};
use wavelift_mir::{self as mir, Arg, File, MaskOps, Var};

use crate::context::Context;
use crate::copies::{COPY_LIFETIME, CopyCache, CopyKey};

/// Copies are hoisted only out of blocks with fewer instructions than this, as they stay live through the loop.
const HOISTING_BLOCK_LIMIT: usize = 4 * COPY_LIFETIME;
/// Nor is one hoisted from a loop of so many blocks, where the copies would far outnumber the registers.
const HOISTING_LOOP_LIMIT: usize = 512;

pub struct Emitter<'a> {
    pub context: &'a Context<'a>,
    pub mask_ops: &'static MaskOps,
    pub function: mir::Function,
    /// `Arg::Off` for a value that has no register yet.
    registers: SecondaryMap<Value, Arg>,
    pub copies: CopyCache,
    /// The block that is being selected.
    pub block: Block,
    /// The block's instructions so far.
    pub insts: Vec<mir::Inst>,
    /// The boolean that SCC holds.
    pub in_scc: Option<Value>,
    /// The position in `insts` of each load of less than a dword.
    pub narrow_loads: FxHashMap<Value, usize>,
    /// Whether any instruction so far takes DPP.
    pub has_dpp: bool,
    is_whole_wave: bool,
}

pub fn constant_arg(bits: u64) -> Arg {
    Arg::Const(bits as u32, (bits >> 32) as u32)
}

/// Blocks and instructions.
impl<'a> Emitter<'a> {
    pub fn new(context: &'a Context<'a>, wave_size: WaveSize) -> Self {
        let value_count = context.source.values.len();
        let mut function = mir::Function::new(wave_size);
        function.reserve_vars(File::Scalar, value_count / 2);
        function.reserve_vars(File::Vector, value_count);
        function.blocks.reserve(context.source.blocks.len());
        let mut registers = SecondaryMap::new();
        registers.resize(value_count);
        Self {
            context,
            mask_ops: MaskOps::of(wave_size),
            function,
            registers,
            copies: CopyCache::default(),
            block: Block::ENTRY,
            insts: Vec::new(),
            in_scc: None,
            narrow_loads: FxHashMap::default(),
            has_dpp: false,
            is_whole_wave: false,
        }
    }

    pub fn start_block(&mut self, block: Block) {
        self.block = block;
        self.in_scc = None;
        self.copies.clear_local();
        self.narrow_loads.clear();
        let inst_count = self.context.source.blocks[block].insts.len();
        self.insts.reserve(inst_count + inst_count / 4);
    }

    /// Starts or ends whole-wave code. A copy in a VGPR holds only in the lanes that made it, so none is used across.
    pub fn set_whole_wave(&mut self, is_whole_wave: bool) {
        self.is_whole_wave = is_whole_wave;
        self.copies.clear_local();
    }

    #[inline]
    pub fn push(&mut self, inst: mir::Inst) {
        // The scheduler moves everything from SCC's writer to its last reader as one, so only SALU code may lie between.
        let is_salu = inst.opcode().is_some_and(|opcode| opcode.row().format.is_salu());
        if inst.writes_scc() || !is_salu {
            self.in_scc = None;
        }
        self.insts.push(inst);
    }

    #[inline]
    pub fn emit(&mut self, opcode: Opcode, args: &[Arg]) {
        self.push(mir::Inst::new(opcode, args));
    }

    /// A value's definition, if it is in this block and has no other use, so that a pattern can absorb it.
    #[inline]
    pub fn absorbable(&self, value: Value) -> Option<(Op, &'a [Value])> {
        let context = self.context;
        context.definition(value).filter(|_| context.use_counts[value] == 1 && context.homes[value] == self.block)
    }
}

/// The registers of values.
impl Emitter<'_> {
    /// The register of a dword or of a boolean's mask, which is made on first use. The value must not be a constant.
    #[inline]
    pub fn register(&mut self, value: Value) -> Arg {
        if self.registers[value] == Arg::Off {
            self.registers[value] = if self.context.is_boolean(value) {
                self.new_mask_for(value)
            } else {
                self.new_var_for(self.file_of(value), value).into()
            };
        }
        self.registers[value]
    }

    #[inline]
    fn file_of(&self, dword: Value) -> File {
        if self.context.is_scalar(dword) { File::Scalar } else { File::Vector }
    }

    fn new_mask_for(&mut self, boolean: Value) -> Arg {
        let mask = self.function.new_vreg(File::Scalar.usual_class(), self.function.wave_size.mask_dwords());
        for var in mask.vars() {
            self.function.set_line_of(var, self.context.source.values[boolean].line);
        }
        self.function.whole(mask)
    }

    /// A new variable, which reports trace to the line of `value`.
    #[inline]
    pub fn new_var_for(&mut self, file: File, value: Value) -> Var {
        let var = self.function.new_var(file);
        self.function.set_line_of(var, self.context.source.values[value].line);
        var
    }

    /// One register for the dwords that an instruction gives together.
    pub fn define(&mut self, results: impl ExactSizeIterator<Item = Value>) -> Arg {
        let dwords = results.len() as u8;
        self.define_padded(results, dwords)
    }

    /// Like [`Self::define`], where the instruction gives further dwords that stand for no value.
    pub fn define_padded(&mut self, results: impl Iterator<Item = Value>, dwords: u8) -> Arg {
        let mut results = results.peekable();
        let file = results.peek().map_or(File::Vector, |&first| self.file_of(first));
        let vreg = self.function.new_vreg(file.usual_class(), dwords);
        for (result, var) in results.zip(vreg.vars()) {
            self.function.set_line_of(var, self.context.source.values[result].line);
            self.assign(result, var.into());
        }
        self.function.whole(vreg)
    }

    /// Puts a value in a register that exists already.
    pub fn assign(&mut self, value: Value, register: Arg) {
        self.registers[value] = register;
    }

    pub fn share_a_register(&self, a: Value, b: Value) -> bool {
        self.registers[a] == self.registers[b]
    }
}

/// Values as operands.
impl Emitter<'_> {
    /// A value as it is, with no copy: a constant or a register.
    #[inline]
    pub fn operand(&mut self, value: Value) -> Arg {
        match self.context.constant(value) {
            Some(_) if value == Value::TRUE => self.mask_ops.all_lanes,
            Some(bits) => Arg::dword(bits),
            None => self.register(value),
        }
    }

    /// A dword in a register of this file. For an SGPR, it must be scalar.
    #[inline]
    pub fn in_file(&mut self, file: File, value: Value) -> Var {
        self.repetition_in_file(file, value, 0)
    }

    #[inline]
    pub fn in_vgpr(&mut self, value: Value) -> Arg {
        self.in_file(File::Vector, value).into()
    }

    #[inline]
    pub fn in_sgpr(&mut self, value: Value) -> Arg {
        self.in_file(File::Scalar, value).into()
    }

    pub fn constant_in_sgpr(&mut self, bits: u32) -> Arg {
        let key = CopyKey { original: Arg::dword(bits), file: File::Scalar, repetition: 0 };
        self.copy(key, Value::ZERO).into()
    }

    /// A dword as an operand that does not use the constant bus.
    pub fn inline_or_vgpr(&mut self, value: Value) -> Arg {
        match self.context.constant(value) {
            Some(bits) if !self.context.is_literal(value) => Arg::dword(bits),
            _ => self.in_vgpr(value),
        }
    }

    /// Dwords in adjacent registers of this file, or `Arg::Off` if there are none.
    #[inline]
    pub fn tuple_in(&mut self, file: File, words: &[Value]) -> Arg {
        match *words {
            [word] => self.in_file(file, word).into(),
            [low, high] if low != high => Arg::Pair([self.in_file(file, low), self.in_file(file, high)]),
            _ => self.general_tuple_in(file, words),
        }
    }

    fn general_tuple_in(&mut self, file: File, words: &[Value]) -> Arg {
        let mut vars = SmallVec::<[Var; 4]>::new();
        for (index, &word) in words.iter().enumerate() {
            let repetition = words[..index].iter().filter(|&&earlier| earlier == word).count();
            vars.push(self.repetition_in_file(file, word, repetition as u8));
        }
        self.function.tuple(&vars)
    }

    /// A scalar pair as an inline constant or in SGPRs.
    pub fn scalar_pair(&mut self, pair: Pair) -> Arg {
        match self.context.source.as_constant64(pair) {
            Some(bits) if Type::B64.is_inline(bits, self.context.processor) => constant_arg(bits),
            _ => self.tuple_in(File::Scalar, &pair),
        }
    }

    /// A variable whose bits do not matter.
    pub fn undefined(&mut self, file: File) -> Var {
        let var = self.function.new_var(file);
        // A fence defines its result without any code.
        self.push(mir::Inst::pseudo(mir::Op::Fence, 1, &[var.into()]));
        var
    }

    /// A boolean's mask in SGPRs, even if it is constant.
    pub fn mask_in_sgprs(&mut self, boolean: Value) -> Arg {
        let operand = self.operand(boolean);
        if !matches!(operand, Arg::Const(..)) {
            return operand;
        }
        let mask = self.function.new_mask();
        self.emit(self.mask_ops.mov, &[mask, operand]);
        mask
    }

    /// A dword as a scalar operand. If it is in a VGPR, the first active lane gives it.
    pub fn first_lane(&mut self, value: Value) -> Arg {
        if self.context.is_scalar(value) {
            return self.operand(value);
        }
        let scalar = self.function.new_var(File::Scalar).into();
        let vector = self.register(value);
        self.emit(Opcode::v_readfirstlane_b32, &[scalar, vector]);
        scalar
    }

    #[inline]
    fn repetition_in_file(&mut self, file: File, value: Value, repetition: u8) -> Var {
        match self.operand(value) {
            Arg::Var(var) if var.file() == file => var,
            original => self.copy(CopyKey { original, file, repetition }, value),
        }
    }

    /// Finds or emits a copy. `value` is what is copied; for a constant, any constant will do.
    fn copy(&mut self, key: CopyKey, value: Value) -> Var {
        let opcode = if key.file == File::Vector { Opcode::v_mov_b32 } else { Opcode::s_mov_b32 };
        if let Some(header) = self.loop_to_hoist_from(value) {
            if let Some(&copy) = self.copies.hoisted.get(&(key, header)) {
                return copy;
            }
            let copy = self.new_var_for(key.file, value);
            let preheader = self.context.structure.preheader(header);
            self.function.blocks[preheader].insts.push(mir::Inst::new(opcode, &[copy.into(), key.original]));
            self.copies.hoisted.insert((key, header), copy);
            return copy;
        }
        let position = self.insts.len();
        let copy = self.copies.recent(key, position).unwrap_or_else(|| {
            let copy = self.new_var_for(key.file, value);
            self.emit(opcode, &[copy.into(), key.original]);
            copy
        });
        self.copies.record_use(key, copy, position);
        copy
    }

    /// The header of the innermost loop around this block, if a copy of the value is to be made before that loop.
    pub fn loop_to_hoist_from(&self, value: Value) -> Option<Block> {
        let Context { source, structure, homes, .. } = self.context;
        let header = structure.header(self.block).filter(|&header| !structure.has_inner_loop(header))?;
        let is_invariant = match source.values[value].def {
            Def::Const(_) => true,
            Def::Result(_) => homes[value] < header,
            Def::Param => false,
        };
        let is_small = source.blocks[self.block].insts.len() < HOISTING_BLOCK_LIMIT
            && structure.latch(header).index() - header.index() < HOISTING_LOOP_LIMIT;
        (is_invariant && is_small && !self.is_whole_wave).then_some(header)
    }
}
