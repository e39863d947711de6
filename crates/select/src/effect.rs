//! Instructions that the wave runs once, for their effect or to read its state.

use smallvec::SmallVec;
use wavelift_isa::{self as isa, Feature, Format, Implicit, Modifiers, Opcode, Reg, Type};
use wavelift_mir::{self as mir, Arg, File};

use super::Selector;
use wavelift_lir::{InstData, Value};

impl Selector<'_> {
    pub(super) fn effect(&mut self, data: InstData, opcode: Opcode, immediate: u16, args: &[Value]) {
        let row = opcode.row();
        if row.memory.is_some_and(|memory| memory.access == isa::Access::CacheControl) {
            return self.cache_control(opcode, immediate != 0);
        }
        // An LDS instruction gives its result to every lane.
        let vector_result = (row.format == Format::Ds).then(|| Arg::from(self.function.new_var(File::Vector)));
        let mut operands = SmallVec::<[Arg; 3]>::new();
        operands.extend(vector_result.or_else(|| (row.result_count > 0).then(|| self.define(data.results()))));
        operands.extend(row.operands().iter().any(|info| info.ty == Type::Imm16).then(|| Arg::dword(immediate.into())));
        let inst = match args {
            [] => mir::Inst::new(opcode, &operands),
            // The wave does not come back from a trap, so its argument may overwrite any register.
            _ if opcode == Opcode::s_trap => {
                let queue = [Arg::Reg(Reg::sgpr(0)), self.tuple_in(File::Scalar, args)];
                self.push(mir::Inst::new(Opcode::s_mov_b64, &queue).ordered());
                mir::Inst::new(opcode, &operands)
            }
            &[m0] if row.always_reads().contains(Implicit::M0) => {
                operands.push(self.plain(m0));
                mir::Inst::pseudo(mir::Op::WithM0(opcode), row.result_count, &operands)
            }
            _ => {
                operands.push(self.tuple_in(File::Scalar, args));
                mir::Inst::new(opcode, &operands)
            }
        };
        self.push(inst.ordered());
        if let Some(vector) = vector_result {
            let scalar = self.register(data.result(0));
            self.emit(Opcode::v_readfirstlane_b32, &[scalar, vector]);
        }
    }

    fn cache_control(&mut self, opcode: Opcode, is_system_wide: bool) {
        let sc1 = self.processor.has(Feature::ScopeBits) && opcode.row().format == Format::Mubuf;
        let mods = Modifiers { glc: sc1 && is_system_wide, sc1, ..Modifiers::default() };
        self.push(mir::Inst::new(opcode, &[]).with(mods).ordered());
    }

    /// Starts or ends whole-wave code. A copy in a VGPR holds only in the lanes that made it, so none is used across.
    pub(super) fn switch_lanes(&mut self, op: mir::Op, was_active: Value) {
        self.is_whole_wave = op == mir::Op::EnterWholeWave;
        self.copies.start_block();
        let mask = self.register(was_active);
        self.push(mir::Inst::pseudo(op, self.is_whole_wave.into(), &[mask]).ordered());
    }
}
