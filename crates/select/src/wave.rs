//! Operations across the lanes of a wave, the ids that tell lanes apart, and dot products.
//!
//! VGPRs are allocated on the graph that one lane follows, so a register means nothing in a lane that is not active.
//! Everything here writes active lanes only, and all but `v_readlane_b32` reads only those.

use wavelift_abi::Input;
use wavelift_isa::Modifiers;
use wavelift_isa::Opcode::{self, *};
use wavelift_mir::{self as mir, Arg, File};

use super::Selector;
use wavelift_lir::{InstData, Op, Value, Wave};

impl Selector<'_> {
    pub(super) fn work_item_id(&mut self, data: InstData, dimension: u8) {
        let input = Input::WORK_ITEM_IDS[usize::from(dimension)];
        // Where only the first id is enabled, it has the packed register to itself.
        let Some(bits) = self.target.packed_bits(input).filter(|_| self.reads_later_dimensions()) else {
            let var = self.function.input(input)[0];
            self.function.set_line_of(var, data.line);
            return self.alias(data.result(0), var.into());
        };
        self.function.enabled_inputs.insert(input);
        let packed = self.function.input(Input::WorkItemIdX)[0];
        self.function.set_line_of(packed, data.line);
        let result = self.register(data.result(0));
        self.emit(v_bfe_u32, &[result, packed.into(), Arg::dword(bits.start), Arg::dword(bits.len() as u32)]);
    }

    fn reads_later_dimensions(&mut self) -> bool {
        let source = self.source;
        let mut insts = source.blocks.values().flat_map(|data| &data.insts);
        *self.reads_later_dimensions.get_or_insert_with(|| {
            insts.any(|&inst| matches!(source.insts[inst].op, Op::WorkItemId { dimension: 1.., .. }))
        })
    }

    pub(super) fn lane_id(&mut self, result: Value) {
        let (all, low_count) = (Arg::dword(u32::MAX), self.new_var_for(File::Vector, result).into());
        let result = self.register(result);
        self.emit(v_mbcnt_lo_u32_b32, &[low_count, all, Arg::ZERO]);
        self.emit(v_mbcnt_hi_u32_b32, &[result, all, low_count]);
    }

    pub(super) fn read_lane(&mut self, result: Value, value: Value, lane: Value) {
        if self.is_scalar(value) {
            let scalar = self.in_file(File::Scalar, value);
            return self.alias(result, scalar.into());
        }
        let lane = match self.source.as_constant(lane) {
            Some(lane) => Arg::dword(lane % self.function.wave_size.lanes()),
            None if self.is_scalar(lane) => self.register(lane),
            None => self.first_lane(lane),
        };
        let operands = [self.register(result), self.register(value), lane];
        self.emit(v_readlane_b32, &operands);
    }

    pub(super) fn wave(&mut self, data: InstData, operation: Wave, args: &[Value]) {
        match operation {
            Wave::Ballot => self.ballot(data, args[0]),
            Wave::CountBelow(opcode) => {
                let result = self.register(data.result(0));
                self.vector(opcode, &[result], args);
            }
            Wave::Shuffle(opcode, offset) => {
                let mut inst = mir::Inst::new(opcode, &[self.register(data.result(0))]);
                for (operand, &arg) in inst.args[1..].iter_mut().zip(args) {
                    *operand = self.in_file(File::Vector, arg).into();
                }
                self.push(inst.with(Modifiers { offset: offset.into(), ..Modifiers::default() }));
            }
            Wave::Dpp(dpp) => {
                let operands = [self.register(data.result(0)), self.in_file(File::Vector, args[0]).into()];
                let inst = mir::Inst::pseudo(mir::Op::Dpp(dpp), 1, &operands);
                let old = args.get(1).map(|&old| self.in_file(File::Vector, old));
                self.push(old.map_or(inst, |old| inst.tied_to(old.into())));
            }
        }
    }

    fn ballot(&mut self, data: InstData, boolean: Value) {
        let mask = self.plain(boolean);
        match mask {
            Arg::Pair(pair) if self.is_exact(boolean, 3) => {
                data.results().zip(pair).for_each(|(result, var)| self.alias(result, var.into()));
            }
            _ => {
                let result = self.define(data.results());
                self.emit(s_and_b64, &[result, mask, Arg::EXEC]);
            }
        }
    }

    /// The sources are plain bits here: the instruction cannot take a float's absolute value.
    pub(super) fn dot(&mut self, result: Value, opcode: Opcode, clamp: bool, args: &[Value]) {
        let mut inst = mir::Inst::new(opcode, &[self.register(result)]);
        let on_bus = args.iter().copied().find(|&arg| arg != Value::ZERO && self.is_scalar(arg));
        for (operand, &arg) in inst.args[1..].iter_mut().zip(args) {
            let file = if Some(arg) == on_bus { File::Scalar } else { File::Vector };
            *operand = if arg == Value::ZERO { Arg::ZERO } else { self.in_file(file, arg).into() };
        }
        self.push(inst.with(Modifiers { clamp, ..Modifiers::default() }));
    }
}
