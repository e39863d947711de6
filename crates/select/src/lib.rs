//! Chooses machine instructions for the low IR, block for block.
//!
//! Assumes structured control flow, known variance and fitted address modes. A scalar dword gets an SGPR, any other a
//! VGPR, and a boolean a pair of SGPRs whose bits matter only for active lanes. The result keeps the graph that a
//! single lane follows. Instructions that a pattern absorbed are made all the same, and removed at the end.

mod arithmetic;
mod condition;
mod effect;
mod memory;
mod operands;
mod parts;
mod unused;
mod wave;
mod wide;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use wavelift_abi::{Convention, Interface, Target};
use wavelift_isa::{Cause, Modifiers, Need, Opcode, Processor, Relocation, SymbolRef};
use wavelift_mir::{self as mir, Arg, File, Preload, Var};

use self::operands::Copies;
use wavelift_cfg::Structure;
use wavelift_lir::{self as lir, Op, Terminator, Value, Variance};

struct Selector<'a> {
    source: &'a lir::Function,
    target: &'a Target,
    processor: &'static Processor,
    structure: &'a Structure,
    function: mir::Function,
    /// For each value, its variable or pair, once it has one.
    registers: Vec<Arg>,
    use_counts: Vec<u32>,
    homes: lir::Homes,
    block: lir::Block,
    insts: Vec<mir::Inst>,
    copies: Copies,
    /// Whether a vector instruction cannot read a mask straight after another has written it.
    masks_come_late: bool,
    /// The boolean that SCC holds.
    in_scc: Option<Value>,
    /// Whether the code being made runs with every lane active.
    is_whole_wave: bool,
    /// Where in `insts` each load of less than a dword is.
    narrow_loads: FxHashMap<Value, usize>,
    /// Whether the work-item id of y or z is used, once that has been asked.
    reads_later_dimensions: Option<bool>,
}

pub fn select(source: &lir::Function, structure: &Structure, target: &Target, interface: &Interface) -> mir::Function {
    let mut selector = Selector {
        source,
        target,
        processor: target.processor,
        structure,
        function: mir::Function::new(interface.wave_size),
        registers: vec![Arg::Off; source.values.len()],
        use_counts: vec![0; source.values.len()],
        homes: source.homes(),
        block: lir::Block::ENTRY,
        insts: Vec::new(),
        copies: Copies::default(),
        masks_come_late: target.processor.wait_states(Cause::ValuWritesScalar, Need::ValuReadsScalar) > 0,
        in_scc: None,
        is_whole_wave: false,
        narrow_loads: FxHashMap::default(),
        reads_later_dimensions: None,
    };
    if let Convention::Shader(signature) = &interface.convention {
        selector.function.outputs = signature.result_registers().collect();
    }
    selector.function.reserve_vars(File::Scalar, source.values.len() / 2);
    selector.function.reserve_vars(File::Vector, source.values.len());
    selector.function.blocks.reserve(source.blocks.len());
    selector.count_uses();
    source.blocks.keys().for_each(|block| selector.select_block(block));
    let mut function = selector.function;
    unused::remove_unused(&mut function);
    // Where a VGPR input arrives does not depend on what the prologue will ask for.
    function.bind_preloads(File::Vector, &interface.input_layout(target, function.enabled_inputs));
    function
}

impl<'a> Selector<'a> {
    fn count_uses(&mut self) {
        let mut count = |values: &[Value]| values.iter().for_each(|value| self.use_counts[value.index()] += 1);
        for data in self.source.blocks.values() {
            data.insts.iter().for_each(|&inst| count(self.source.args(inst)));
            count(data.terminator.operands());
            data.terminator.edges().iter().for_each(|edge| count(&edge.args));
        }
    }

    #[inline]
    fn is_scalar(&self, value: Value) -> bool {
        self.source.facts(value).variance == Variance::Scalar
    }

    /// The variable of a dword, or the pair of a boolean.
    #[inline]
    fn register(&mut self, value: Value) -> Arg {
        if self.registers[value.index()] == Arg::Off {
            self.registers[value.index()] = if self.source.facts(value).is_boolean {
                let mask = self.function.new_vreg(File::Scalar.usual_class(), self.function.wave_size.mask_dwords());
                for var in mask.vars() {
                    self.function.set_line_of(var, self.source.values[value].line);
                }
                self.function.whole(mask)
            } else {
                self.new_var_for(if self.is_scalar(value) { File::Scalar } else { File::Vector }, value).into()
            };
        }
        self.registers[value.index()]
    }

    #[inline]
    fn var(&mut self, dword: Value) -> Var {
        let register = self.register(dword);
        self.function.vars(&register)[0]
    }

    #[inline]
    fn new_var_for(&mut self, file: File, value: Value) -> Var {
        let var = self.function.new_var(file);
        self.function.set_line_of(var, self.source.values[value].line);
        var
    }

    /// One register for the dwords that an instruction gives together.
    fn define(&mut self, results: impl ExactSizeIterator<Item = Value>) -> Arg {
        let dwords = results.len() as u8;
        self.define_padded(results, dwords)
    }

    /// The same, where the instruction gives further dwords that stand for no value.
    fn define_padded(&mut self, results: impl Iterator<Item = Value>, dwords: u8) -> Arg {
        let mut results = results.peekable();
        let file = if results.peek().is_some_and(|&first| self.is_scalar(first)) { File::Scalar } else { File::Vector };
        let vreg = self.function.new_vreg(file.usual_class(), dwords);
        for (result, var) in results.zip(vreg.vars()) {
            self.function.set_line_of(var, self.source.values[result].line);
            self.alias(result, var.into());
        }
        self.function.whole(vreg)
    }

    /// Lets a value live where another does.
    fn alias(&mut self, value: Value, other: Arg) {
        self.registers[value.index()] = other;
    }

    /// What gives a value, if that is in this block and nothing else uses it, so that a pattern can absorb it.
    #[inline]
    fn absorbable(&self, value: Value) -> Option<(Op, &'a [Value])> {
        self.source.source(value).filter(|_| self.use_counts[value.index()] == 1 && self.homes[value] == self.block)
    }

    #[inline]
    fn push(&mut self, inst: mir::Inst) {
        // Whatever stands between the writer of SCC and its last reader cannot be scheduled on its own.
        if inst.writes_scc() || !inst.opcode().is_some_and(|opcode| opcode.row().format.is_salu()) {
            self.in_scc = None;
        }
        self.insts.push(inst);
    }

    #[inline]
    fn emit(&mut self, opcode: Opcode, args: &[Arg]) {
        self.push(mir::Inst::new(opcode, args));
    }

    fn select_block(&mut self, block: lir::Block) {
        let data = &self.source.blocks[block];
        (self.block, self.in_scc) = (block, None);
        self.copies.start_block();
        self.narrow_loads.clear();
        self.insts.reserve(data.insts.len() + data.insts.len() / 4);
        let mut params = Vec::with_capacity(data.params.len());
        for &param in &data.params {
            let register = self.register(param);
            params.extend(self.function.vars(&register));
        }
        for &inst in &data.insts {
            let first = self.insts.len();
            self.select_inst(inst);
            self.insts[first..].iter_mut().for_each(|made| made.line = self.source.insts[inst].line);
        }
        let mut args = Vec::new();
        let terminator = match &data.terminator {
            Terminator::Jump(edge) => {
                edge.args.iter().for_each(|&arg| self.pass(arg, &mut args));
                mir::Terminator::Jump(edge.to)
            }
            Terminator::Branch(condition, edges) => self.branch(*condition, edges.each_ref().map(|edge| edge.to)),
            Terminator::Return(values) => {
                for (&value, reg) in values.iter().zip(self.function.outputs.clone()) {
                    args.push(if reg.is_vgpr() || self.is_scalar(value) {
                        self.plain(value)
                    } else {
                        self.first_lane(value)
                    });
                }
                mir::Terminator::Exit
            }
        };
        self.function.blocks.push(mir::BlockData {
            params,
            insts: std::mem::take(&mut self.insts),
            terminator,
            args,
            is_divergent_loop: data.is_divergent_loop,
            ..mir::BlockData::default()
        });
    }

    fn pass(&mut self, value: Value, args: &mut Vec<Arg>) {
        match self.plain(value) {
            Arg::Pair(pair) => args.extend(pair.map(Arg::Var)),
            Arg::Const(low, high) if self.source.facts(value).is_boolean => args.extend([low, high].map(Arg::dword)),
            arg => args.push(arg),
        }
    }

    fn first_lane(&mut self, value: Value) -> Arg {
        let (scalar, vector) = (self.function.new_var(File::Scalar).into(), self.register(value));
        self.emit(Opcode::v_readfirstlane_b32, &[scalar, vector]);
        scalar
    }

    fn select_inst(&mut self, inst: lir::Inst) {
        let (data, args) = (self.source.insts[inst], self.source.args(inst));
        let result = data.result(0);
        match data.op {
            Op::Load(access) => self.load(data, access, args),
            Op::Store(access) => self.store(access, args),
            Op::Atomic(access, operation) => self.atomic(data, access, operation, args),
            Op::Effect(opcode, immediate) => self.effect(data, opcode, immediate, args),
            Op::EnterWholeWave => self.switch_lanes(mir::Op::EnterWholeWave, result),
            Op::LeaveWholeWave => self.switch_lanes(mir::Op::LeaveWholeWave, args[0]),
            Op::Wait(wait) => self.push(mir::Inst::pseudo(mir::Op::Wait(wait), 0, &[]).ordered()),
            Op::Fence => {
                let kept = args.first().map(|&value| self.plain(value));
                self.push(mir::Inst::pseudo(mir::Op::Fence, 0, kept.as_slice()).ordered());
            }
            Op::Input(input) => {
                let vars = self.function.input(input);
                for (result, var) in data.results().zip(vars) {
                    self.function.set_line_of(var, data.line);
                    self.alias(result, var.into());
                }
            }
            Op::WorkItemId { dimension, .. } => self.work_item_id(data, dimension),
            Op::Argument { file, index } => {
                let var = self.var(result);
                self.function.preloads.push((Preload::Argument { file, index }, smallvec::smallvec![var]));
            }
            Op::Aperture(reg) => {
                let pair = self.function.new_pair(File::Scalar);
                self.emit(Opcode::s_mov_b64, &[Arg::Pair(pair), Arg::Reg(reg)]);
                self.alias(result, pair[1].into());
            }
            Op::Symbol(symbol, _) => {
                let args = [
                    self.define(data.results()),
                    Arg::Symbol(SymbolRef { symbol, kind: Relocation::Rel32Lo, addend: 0 }),
                ];
                self.push(mir::Inst::pseudo(mir::Op::Address, 1, &args));
            }
            Op::PreferScalar | Op::PerLane | Op::FirstLane => self.change_file(result, args[0]),
            Op::ReadLane => self.read_lane(result, args[0], args[1]),
            Op::Wave(operation) => self.wave(data, operation, args),
            Op::LaneId => self.lane_id(result),
            Op::Element | Op::Replace(_) => self.index_registers(data, args),
            Op::Saturating(opcode) => {
                let results = [self.register(result)];
                let inst =
                    self.vector_inst_with(opcode, &results, args, Modifiers { clamp: true, ..Modifiers::default() });
                self.push(inst);
            }
            Op::Dot { opcode, clamp } => self.dot(result, opcode, clamp, args),
            Op::Machine(opcode) => self.machine(data, opcode, args),
            _ if self.source.facts(result).is_boolean => self.boolean(result, data.op, args),
            _ if self.is_scalar(result) => self.scalar_arithmetic(data, args),
            _ => self.vector_arithmetic(data, args),
        }
    }

    /// An index out of range is brought within it, lest it reach the registers of other values.
    fn index_registers(&mut self, data: lir::InstData, args: &[Value]) {
        let (index, words) = (args[0], &args[if data.op == Op::Element { 1 } else { 2 }..]);
        let mut place = if self.is_scalar(index) { self.plain(index) } else { self.first_lane(index) };
        if !self.is_scalar(index) || self.source.facts(index).max() as usize >= words.len() {
            let bounded = self.function.new_var(File::Scalar).into();
            self.emit(Opcode::s_min_u32, &[bounded, place, Arg::dword(words.len() as u32 - 1)]);
            place = bounded;
        }
        let (result, tuple, dwords) =
            (self.define(data.results()), self.tuple_in(File::Vector, words), words.len() as u8);
        let inst = if data.op == Op::Element {
            mir::Inst::pseudo(mir::Op::ReadIndexed { dwords }, 1, &[result, tuple, place])
        } else {
            let new = self.in_file(File::Vector, args[1]).into();
            mir::Inst::pseudo(mir::Op::WriteIndexed { dwords }, 1, &[result, new, place]).tied_to(tuple)
        };
        self.push(inst);
    }

    fn change_file(&mut self, result: Value, arg: Value) {
        let register = match (self.is_scalar(result), self.is_scalar(arg)) {
            (true, false) => self.first_lane(arg),
            (false, true) => {
                let operands = [self.register(result), self.plain(arg)];
                return self.emit(Opcode::v_mov_b32, &operands);
            }
            _ => self.register(arg),
        };
        self.alias(result, register);
    }
}
