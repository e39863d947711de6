//! The vector ALU.
//!
//! A source that is not simply a vector register is laid out in a [`Staging`] column, with its modifiers applied. The
//! operation runs over all lanes, and the active lanes' results go back. So an operation is written once, whatever the
//! encoding.

mod alu;
mod cdna4;
mod directed;
mod floating;
mod integer;
mod modifiers;
mod rdna;
mod scalar_float;

use alu::{Alu, Column, Source};
use modifiers::Modifiers;
use wavelift_isa::{Conversion, Field, Implicit, Inst, Opcode, Operand, Processor, Reg, RegRange, Type};

use super::Machine;
use super::cross_lane::{self, Gather};
use crate::fault::{Cause, Step};
use crate::wave::{LANES, Lanes, Mode, Registers, expand, set_bits};

/// Room for an instruction's sources and result.
pub(crate) struct Staging {
    sources: [Column; 3],
    result: Column,
}

impl Staging {
    pub(crate) const EMPTY: Self = Self { sources: [Column::ZERO; 3], result: Column::ZERO };
}

/// Where a source comes from.
#[derive(Clone, Copy)]
struct Input {
    operand: Operand,
    field: Field,
    ty: Type,
    /// The registers with its low and high dwords, if they are vector registers.
    vectors: Option<[Reg; 2]>,
}

/// How a VALU instruction is carried out.
enum Route {
    /// By an operation of the [`Alu`].
    LaneByLane,
    MovesLanes,
    Converts(Conversion),
    SumsMaskedDifferences,
    /// As these two halves.
    Pair(Box<[(Inst, VectorPlan); 2]>),
}

/// What decoding works out for a VALU instruction.
pub(crate) struct VectorPlan {
    /// An instruction that adds to its result has that as its third source.
    inputs: [Option<Input>; 3],
    /// The registers of its result, unless that is only a lane mask.
    result: Option<RegRange>,
    /// Where its lane mask goes.
    mask: Option<Reg>,
    route: Route,
    /// In this mode the instruction has no modifier and flushes nothing, so its sources need no staging.
    plain_in: Option<Mode>,
}

impl VectorPlan {
    pub(crate) const NONE: Self =
        Self { inputs: [None; 3], result: None, mask: None, route: Route::LaneByLane, plain_in: None };

    pub(crate) fn new(inst: &Inst, mode: Mode, processor: &Processor) -> Self {
        let row = inst.row();
        let mut plan = Self::NONE;
        plan.route = match (inst.halves(), row.conversion) {
            (Some(halves), _) => Route::Pair(Box::new(halves.map(|half| (half, Self::new(&half, mode, processor))))),
            (_, Some(conversion)) => Route::Converts(conversion),
            _ if cross_lane::moves_lanes(inst.opcode) => Route::MovesLanes,
            _ if inst.opcode == Opcode::v_mqsad_u32_u8 => Route::SumsMaskedDifferences,
            _ => Route::LaneByLane,
        };
        if !matches!(plan.route, Route::LaneByLane) {
            return plan;
        }
        for (index, info) in row.operands().iter().enumerate() {
            let operand = match inst.operands[index] {
                Operand::Const(bits)
                    if matches!(info.ty, Type::F16x2 | Type::Bf16x2)
                        && processor.repeats_inline_constants(inst.opcode)
                        && info.ty.is_inline(bits, processor)
                        && !inst.mods.keep_literal =>
                {
                    Operand::Const((bits & 0xffff) * 0x1_0001)
                }
                operand => operand,
            };
            let is_wide = info.dwords == 2;
            let vectors = operand.reg().filter(|reg| reg.is_vector()).map(|reg| [reg, reg.plus(is_wide.into())]);
            let input = Some(Input { operand, field: info.field, ty: info.ty, vectors });
            match index.checked_sub(row.result_count.into()) {
                Some(slot) => plan.inputs[slot] = input,
                None if info.ty == Type::Mask => plan.mask = inst.range(index).map(|mask| mask.first),
                None => {
                    plan.result = operand.reg().filter(|&reg| reg != Reg::NULL).map(|reg| reg.tuple(info.dwords));
                    plan.inputs[2] = input.filter(|_| info.is_read);
                }
            }
        }
        Self { plain_in: Modifiers { inst, mode, processor }.change_nothing().then_some(mode), ..plan }
    }
}

impl Input {
    #[inline]
    fn copy_to(&self, column: &mut Column, registers: &Registers) {
        let is_wide = self.ty.dwords() == 2;
        if let Some([low, high]) = self.vectors {
            column.low = *registers.vector(low);
            if is_wide {
                column.high = *registers.vector(high);
            }
            return;
        }
        let value = registers.scalar(self.operand, self.ty.dwords());
        if self.ty == Type::Mask {
            column.low = expand(value);
        } else {
            column.low = [value as u32; LANES];
            if is_wide {
                column.high = [(value >> 32) as u32; LANES];
            }
        }
    }
}

impl Machine<'_> {
    #[inline]
    pub(super) fn vector(&mut self, inst: &Inst, plan: &VectorPlan) -> Step {
        match &plan.route {
            Route::LaneByLane => return self.lane_by_lane(inst, plan),
            Route::Converts(conversion) => return self.convert(inst, *conversion),
            Route::Pair(halves) => return self.pair(halves),
            Route::MovesLanes => self.move_lanes(inst),
            Route::SumsMaskedDifferences => self.sum_masked_differences(inst),
        }
        Ok(())
    }

    /// Both halves read before either writes, so the first one's result is held back while the second runs.
    #[inline(never)]
    fn pair(&mut self, [(x, x_plan), (y, y_plan)]: &[(Inst, VectorPlan); 2]) -> Step {
        let Some(RegRange { first: result, .. }) = x_plan.result else { return Ok(()) };
        let mut held = *self.wave.registers.vector(result);
        self.lane_by_lane(x, x_plan)?;
        std::mem::swap(&mut held, self.wave.registers.vector_mut(result));
        self.lane_by_lane(y, y_plan)?;
        *self.wave.registers.vector_mut(result) = held;
        Ok(())
    }

    fn lane_by_lane(&mut self, inst: &Inst, plan: &VectorPlan) -> Step {
        let mode = self.wave.mode;
        if !mode.rounds_as_usual() {
            directed::check(inst, mode)?;
        }
        let modifiers = Modifiers { inst, mode, processor: self.target.processor };
        let is_plain = plan.plain_in == Some(mode);
        let lanes = if is_plain { self.wave.registers.exec() } else { self.stage_modified(plan, &modifiers) };

        let registers = &mut self.wave.registers;
        let Staging { sources: [a, b, c], result } = &mut *self.staging;
        let [first, second, third] = &plan.inputs;
        let sources = [
            source(first, a, is_plain, registers),
            source(second, b, is_plain, registers),
            source(third, c, is_plain, registers),
        ];
        let mut alu = Alu::new(inst, sources, result, lanes, registers.pair(Reg::VCC), mode, self.perturb);
        alu.operate(inst.opcode, modifiers.processor).ok_or(Cause::Unsupported("this instruction"))?;
        if inst.opcode == Opcode::v_lshl_add_u64
            && let Some(lane) = set_bits(alu.mask() & lanes).next()
        {
            return Err(Cause::ShiftTooFar.in_lane(lane));
        }

        if let Some(reg) = plan.mask {
            let mask = alu.mask() & lanes;
            registers.set_mask(reg, mask);
            if inst.row().implicit_writes.contains(Implicit::EXEC) {
                registers.set_mask(Reg::EXEC, mask);
            }
        }
        if let Some(RegRange { first: reg, dwords }) = plan.result {
            if !is_plain {
                modifiers.apply_to_result(result, registers.vector(reg));
            }
            registers.write_lanes(reg, &result.low, lanes);
            if dwords == 2 {
                registers.write_lanes(reg.plus(1), &result.high, lanes);
            }
        }
        Ok(())
    }

    /// `v_mqsad_u32_u8`, whose sums are wider than a [`Column`].
    #[cold]
    fn sum_masked_differences(&mut self, inst: &Inst) {
        let registers = &mut self.wave.registers;
        let [Operand::Reg(result), bytes, reference, Operand::Reg(sums), ..] = inst.operands else { return };
        let read = |operand: Operand, dwords: u8, lane: usize| match operand {
            Operand::Reg(first) if first.is_vector() => (0..dwords.into())
                .map(|dword| u64::from(registers.vector(first.plus(dword))[lane]) << (32 * dword))
                .sum(),
            _ => registers.scalar(operand, dwords),
        };
        let columns: [Lanes; 4] = std::array::from_fn(|index| {
            std::array::from_fn(|lane| {
                let window = (read(bytes, 2, lane) >> (8 * index)) as u32;
                let reference = read(reference, 1, lane) as u32;
                let distance = integer::masked_distance(window.to_le_bytes(), reference.to_le_bytes()) as u32;
                let sum = registers.vector(sums.plus(index as u16))[lane];
                if inst.mods.clamp { sum.saturating_add(distance) } else { sum.wrapping_add(distance) }
            })
        });
        for (reg, column) in result.tuple(4).regs().zip(&columns) {
            registers.write_lanes(reg, column, registers.exec());
        }
    }

    /// Stages every source, and gives the lanes that the instruction writes.
    #[inline(never)]
    fn stage_modified(&mut self, plan: &VectorPlan, modifiers: &Modifiers) -> u64 {
        let exec = self.wave.registers.exec();
        let mut lanes = exec;
        for (input, column) in plan.inputs.iter().zip(&mut self.staging.sources) {
            let Some(input) = input else { continue };
            input.copy_to(column, &self.wave.registers);
            if input.field == Field::Src0
                && let Some(gather) = Gather::of_dpp(modifiers.inst.form, exec)
            {
                column.low = gather.apply(&column.low);
                column.high = gather.apply(&column.high);
                lanes = gather.written;
            }
            modifiers.apply_to_source(column, input.field, input.ty);
        }
        lanes
    }
}

/// A plain instruction reads vector registers in place, and stages its other sources here.
#[inline(always)]
fn source<'a>(input: &Option<Input>, column: &'a mut Column, is_plain: bool, registers: &'a Registers) -> Source<'a> {
    match input {
        Some(Input { vectors: Some([low, high]), .. }) if is_plain => {
            return Source { low: registers.vector(*low), high: registers.vector(*high), is_uniform: false };
        }
        Some(input) if is_plain => input.copy_to(column, registers),
        _ => {}
    }
    Source { low: &column.low, high: &column.high, is_uniform: is_plain }
}
