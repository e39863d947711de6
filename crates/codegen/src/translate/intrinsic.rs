//! Intrinsics on integers, memory and the machine's state.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{self as ir, Align, BinaryOp, Flags, Intrinsic, Operand, Type};
use wavelift_isa::Feature;
use wavelift_isa::Opcode::{self, *};

use super::Translator;
use crate::Error;
use crate::expand::{FloatOp, Overflowing, Pointer, Words};
use crate::lir::Sign::{Signed, Unsigned};
use crate::lir::{Op, Relation, Sign, Space, Terminator, Value};

/// The operands of `s_trap` that HSA's trap handler knows.
const TRAP: u16 = 2;
const DEBUG_TRAP: u16 = 3;

fn overflowing(intrinsic: Intrinsic) -> Option<(Overflowing, Sign)> {
    use Intrinsic::*;
    Some(match intrinsic {
        SAddSat | SAddWithOverflow => (Overflowing::Add, Signed),
        UAddSat | UAddWithOverflow => (Overflowing::Add, Unsigned),
        SSubSat | SSubWithOverflow => (Overflowing::Sub, Signed),
        USubSat | USubWithOverflow => (Overflowing::Sub, Unsigned),
        SShlSat => (Overflowing::Shl, Signed),
        UShlSat => (Overflowing::Shl, Unsigned),
        SMulWithOverflow => (Overflowing::Mul, Signed),
        UMulWithOverflow => (Overflowing::Mul, Unsigned),
        _ => return None,
    })
}

/// The instruction that an intrinsic on dwords stands for.
fn single_instruction(intrinsic: Intrinsic) -> Option<Opcode> {
    use Intrinsic::*;
    Some(match intrinsic {
        Ubfe => v_bfe_u32,
        Sbfe => v_bfe_i32,
        Sffbh => v_ffbh_i32,
        AlignByte => v_alignbyte_b32,
        Perm => v_perm_b32,
        MulI24 => v_mul_i32_i24,
        MulU24 => v_mul_u32_u24,
        MulHiI24 => v_mul_hi_i32_i24,
        MulHiU24 => v_mul_hi_u32_u24,
        Lerp => v_lerp_u8,
        SadU8 => v_sad_u8,
        SadHiU8 => v_sad_hi_u8,
        SadU16 => v_sad_u16,
        MsadU8 => v_msad_u8,
        FMulLegacy => v_mul_legacy_f32,
        FMadFtz => v_mad_f32,
        CvtPkU8F32 => v_cvt_pk_u8_f32,
        NativeLog2 => v_log_f32,
        NativeExp2 => v_exp_f32,
        NativeSin => v_sin_f32,
        NativeCos => v_cos_f32,
        FMed3 => v_med3_f32,
        _ => return None,
    })
}

fn dot_instruction(intrinsic: Intrinsic) -> Option<Opcode> {
    use Intrinsic::*;
    Some(match intrinsic {
        FDot2 => v_dot2_f32_f16,
        SDot2 => v_dot2_i32_i16,
        UDot2 => v_dot2_u32_u16,
        SDot4 => v_dot4_i32_i8,
        UDot4 => v_dot4_u32_u8,
        SDot8 => v_dot8_i32_i4,
        UDot8 => v_dot8_u32_u4,
        _ => return None,
    })
}

impl Translator<'_> {
    pub(super) fn refuse_intrinsic(&self, intrinsic: Intrinsic, detail: &str) -> Error {
        self.unsupported(format_args!("the intrinsic {}{detail}", intrinsic.name()))
    }

    pub(super) fn refuse_overload(&self, intrinsic: Intrinsic, ty: Type) -> Error {
        self.refuse_intrinsic(intrinsic, &format!(" for {}", self.module.types.display(ty)))
    }

    /// The instruction that an intrinsic stands for, if the processor has it.
    pub(super) fn require(&self, intrinsic: Intrinsic, opcode: Opcode) -> Result<Opcode, Error> {
        if self.builder.processor.supports(opcode) {
            Ok(opcode)
        } else {
            Err(self.refuse_lacking(intrinsic, opcode.name()))
        }
    }

    pub(super) fn refuse_lacking(&self, intrinsic: Intrinsic, what: &str) -> Error {
        self.refuse_intrinsic(intrinsic, &format!(" on {}, which lacks {what}", self.builder.processor.name))
    }

    pub(super) fn intrinsic(
        &mut self,
        inst: ir::Inst,
        intrinsic: Intrinsic,
        operands: &[Operand],
        aligns: [Align; 2],
    ) -> Result<Words, Error> {
        use Intrinsic::*;
        let source = self.context.interface.source(self.context.target, intrinsic);
        if let Some(source) = source.map_err(|error| Error::of_abi(self.position, error))? {
            return Ok(self.launch_value(source));
        }
        let ty = self.frame.function.result_type(inst);
        let immediate = operands.first().map_or(0, |&operand| self.immediate(operand)) as u16;
        let op = match intrinsic {
            LifetimeStart | LifetimeEnd | Assume => return Ok(Words::new()),
            Expect | ArithmeticFence | LaunderInvariantGroup | StripInvariantGroup => return self.get(operands[0]),
            IsConstant => return Ok(smallvec![Value::boolean(matches!(operands[0], Operand::Const(_)))]),
            ObjectSize if self.module.as_int(operands[1]) == Some(1) => return Ok(self.zero(ty)),
            ObjectSize => {
                let unknown = self.builder.highest(Unsigned, self.width(ty));
                return Ok(self.of_integers(unknown, self.width(ty)));
            }
            WavefrontSize => return Ok(smallvec![self.builder.constant(self.builder.processor.wave_size)]),
            Memcpy | MemcpyInline | Memmove | Memset | MemsetInline => {
                return self.transfer(intrinsic, operands, aligns);
            }
            Ballot | InverseBallot | WaveICmp | WaveFCmp => return self.vote(intrinsic, operands, ty),
            ReadFirstLane | ReadLane | WriteLane => return self.lane_access(intrinsic, operands, ty),
            MovDpp | UpdateDpp => return self.move_between_lanes(intrinsic, operands, ty),
            MbcntLo | MbcntHi | DsSwizzle | DsPermute | DsBpermute => {
                return self.wave_instruction(intrinsic, operands);
            }
            _ if let Some(opcode) = dot_instruction(intrinsic) => return self.dot(intrinsic, opcode, operands),
            IsShared | IsPrivate => {
                let aperture = self.aperture(if intrinsic == IsShared { Space::Lds } else { Space::Private })?;
                let pointer = self.get(operands[0])?;
                return Ok(smallvec![self.builder.equal(pointer[1], aperture)]);
            }
            EndPgm | Trap if !self.context.ends_program() => {
                return Err(self.refuse_intrinsic(intrinsic, " in a shader that returns values"));
            }
            EndPgm | Trap => {
                if intrinsic == Trap && self.context.target.trap_handler {
                    self.trap();
                }
                self.builder.terminate(Terminator::default());
                self.builder.block = self.builder.function.new_block();
                return Ok(Words::new());
            }
            GroupStaticSize => Op::StaticLdsSize,
            // The lanes of one wave are always in step.
            Barrier if *self.context.interface.work_group.flat_size.end() <= self.builder.processor.wave_size => {
                Op::Fence
            }
            Barrier => Op::Effect(s_barrier, 0),
            DebugTrap if self.context.target.trap_handler => Op::Effect(s_trap, DEBUG_TRAP),
            DebugTrap | WaveBarrier | SchedBarrier => Op::Fence,
            Waitcnt => Op::Effect(s_waitcnt, immediate),
            Sleep => Op::Effect(s_sleep, immediate),
            GetReg => Op::Effect(s_getreg_b32, immediate),
            MemTime | ReadCycleCounter => Op::Effect(s_memtime, 0),
            MemRealTime => Op::Effect(self.require(intrinsic, s_memrealtime)?, 0),
            _ => return self.computation(inst, intrinsic, operands),
        };
        let inst = self.builder.push(op, &[]);
        Ok(self.builder.function.insts[inst].results().collect())
    }

    fn dot(&mut self, intrinsic: Intrinsic, opcode: Opcode, operands: &[Operand]) -> Result<Words, Error> {
        let op = Op::Dot { opcode: self.require(intrinsic, opcode)?, clamp: self.immediate(operands[3]) != 0 };
        let args = self.get_dwords(&operands[..3])?;
        Ok(smallvec![self.builder.op(op, &args)])
    }

    /// The dwords of these operands, one after another.
    pub(super) fn get_dwords(&mut self, operands: &[Operand]) -> Result<Words, Error> {
        operands.iter().try_fold(Words::new(), |mut words, &operand| {
            words.extend(self.get_packed(operand)?);
            Ok(words)
        })
    }

    /// An operand that the verifier has found to be a constant of at most 32 bits.
    pub(super) fn immediate(&self, operand: Operand) -> u32 {
        self.module.as_int(operand).unwrap_or(0) as u32
    }

    /// A handler that cannot ask the hardware for the queue is given it, if the kernel has it.
    fn trap(&mut self) {
        let source = self.context.interface.source(self.context.target, Intrinsic::QueuePtr).ok().flatten();
        let source = source.filter(|_| self.builder.processor.has(Feature::TrapNeedsQueue));
        let queue = source.map(|source| self.launch_value(source)).unwrap_or_default();
        self.builder.push(Op::Effect(s_trap, TRAP), &queue);
    }

    fn transfer(&mut self, intrinsic: Intrinsic, operands: &[Operand], aligns: [Align; 2]) -> Result<Words, Error> {
        let flags = if self.module.as_int(operands[3]) == Some(1) { Flags::VOLATILE } else { Flags::empty() };
        let (to, length) = (self.destination(operands[0], aligns[0], flags)?, self.get(operands[2])?);
        let length = self.resize(Unsigned, &length, self.width(self.type_of(operands[2])), 64);
        if matches!(intrinsic, Intrinsic::Memset | Intrinsic::MemsetInline) {
            let byte = self.get(operands[1])?[0];
            self.memory().fill(to, byte, &length);
            return Ok(Words::new());
        }
        let from = self.pointer(operands[1], aligns[1], flags)?;
        if intrinsic != Intrinsic::Memmove || !to.space.may_overlap(from.space) {
            self.memory().copy(to, from, &length);
        } else if to.space == from.space {
            self.memory().copy_overlapping(to, from, &length);
        } else {
            let (to, from) = (self.flat_pointer(to)?, self.flat_pointer(from)?);
            self.memory().copy_overlapping(to, from, &length);
        }
        Ok(Words::new())
    }

    fn flat_pointer(&mut self, pointer: Pointer) -> Result<Pointer, Error> {
        let flat = self.flatten(pointer.address(), pointer.space)?;
        Ok(Pointer { space: Space::Flat, base: [flat[0], flat[1]], ..pointer })
    }

    /// An intrinsic whose result depends on its operands alone.
    fn computation(&mut self, inst: ir::Inst, intrinsic: Intrinsic, operands: &[Operand]) -> Result<Words, Error> {
        let Some(&last) = operands.last() else { return Err(self.refuse_intrinsic(intrinsic, "")) };
        if intrinsic.name().starts_with("llvm.vector.reduce.") {
            return self.reduce(intrinsic, operands, self.type_of(last));
        }
        let (result, ty) = (self.frame.function.result_type(inst), self.type_of(operands[0]));
        let (lanes, accuracy) = (self.lane_count(ty), self.accuracy(inst));
        let args = operands
            .iter()
            .map(|&operand| self.get_lanes(operand, lanes))
            .collect::<Result<SmallVec<[Words; 4]>, _>>()?;
        let args: SmallVec<[&[Value]; 4]> = args.iter().map(Words::as_slice).collect();
        let single = single_instruction(intrinsic).filter(|_| self.module.types.bits(result) == 32);
        let single = single.map(|opcode| self.require(intrinsic, opcode)).transpose()?;
        let words = self.each_lane(lanes, &args, |this, args| match single {
            Some(opcode) => Ok(smallvec![this.builder.machine(opcode, &args.concat())]),
            _ if this.module.types.is_float(this.module.types.scalar(ty)) => {
                this.float_intrinsic(intrinsic, args, [ty, this.type_of(last), result], accuracy)
            }
            _ => this.integer_intrinsic(intrinsic, args, [ty, this.type_of(last), result]),
        })?;
        // A pair of vectors came out as a pair for each lane.
        let Some(first) = self.module.types.member(result, 0).filter(|_| self.module.types.is_aggregate(result)) else {
            return Ok(words);
        };
        let (size, split) = (words.len() / lanes, self.word_count(first) / lanes);
        let (firsts, seconds) =
            (words.chunks(size).map(|lane| &lane[..split]), words.chunks(size).map(|lane| &lane[split..]));
        Ok(firsts.chain(seconds).flatten().copied().collect())
    }

    /// The types are those of the first operand, the last operand and the result.
    fn integer_intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        args: &[&[Value]],
        [ty, last, result]: [Type; 3],
    ) -> Result<Words, Error> {
        use Intrinsic::*;
        let (width, last_width, result_width) = (self.width(ty), self.width(last), self.width(result));
        let (a, b) = (self.as_integers(args[0]), self.as_integers(args[args.len().min(2) - 1]));
        let (amount, may_be_zero) = (self.as_integers(args[args.len() - 1]), args[args.len() - 1] == [Value::FALSE]);
        let builder = &mut self.builder;
        let mut words = match (intrinsic, overflowing(intrinsic)) {
            (_, Some((op, sign))) if self.module.types.is_aggregate(result) => {
                let (wrapped, overflows) = builder.overflowing(op, sign, &a, &b, width);
                let mut words = self.of_integers(wrapped, width);
                words.push(overflows);
                return Ok(words);
            }
            (_, Some((op, sign))) => builder.saturating(op, sign, &a, &b, width),
            (Abs, _) => {
                let extended = builder.normalise(Signed, &a, width);
                builder.magnitude(&extended).0
            }
            (SMin, _) => builder.extremum(Op::Min(Signed), &a, &b, width),
            (SMax, _) => builder.extremum(Op::Max(Signed), &a, &b, width),
            (UMin, _) => builder.extremum(Op::Min(Unsigned), &a, &b, width),
            (UMax, _) => builder.extremum(Op::Max(Unsigned), &a, &b, width),
            (SCmp | UCmp, _) => {
                let sign = if intrinsic == SCmp { Signed } else { Unsigned };
                let [is_less, is_greater] = [Relation::Less(sign), Relation::Greater(sign)]
                    .map(|relation| builder.compare_integers(relation, &a, &b, width));
                let order = builder.select(is_greater, 1, 0);
                let order = builder.select(is_less, u32::MAX, order);
                return Ok(self.resize(Signed, &[order], 32, result_width));
            }
            (Ctpop, _) => smallvec![builder.count_ones(&a, width)],
            (Ctlz, _) => smallvec![builder.leading_zeros(&a, width, may_be_zero)],
            (Cttz, _) => smallvec![builder.trailing_zeros(&a, width, may_be_zero)],
            (Fshl | Fshr, _) => builder.funnel_shift(intrinsic == Fshl, &a, &b, &amount, width),
            (Bswap, _) => builder.swap_bytes(&a, width),
            (BitReverse, _) => builder.reverse_bits(&a, width),
            (PtrMask, _) if last_width == width => builder.bitwise(Op::And, &a, &b),
            _ => return Err(self.refuse_overload(intrinsic, result)),
        };
        words.resize(a.len(), Value::ZERO);
        Ok(self.of_integers(words, width))
    }

    /// Combines the elements from first to last, after the start value if there is one.
    fn reduce(&mut self, intrinsic: Intrinsic, operands: &[Operand], vector: Type) -> Result<Words, Error> {
        use Intrinsic::*;
        let (element, width, format) = (self.module.types.scalar(vector), self.width(vector), self.format(vector));
        let mut words = Words::new();
        operands.iter().try_for_each(|&operand| self.get(operand).map(|more| words.extend(more)))?;
        let size = self.word_count(element);
        words[size..].chunks(size).try_fold(Words::from_slice(&words[..size]), |total, next| {
            let mut extremum = |intrinsic| self.integer_intrinsic(intrinsic, &[&total, next], [element; 3]);
            Ok(match intrinsic {
                ReduceSMin => extremum(SMin)?,
                ReduceSMax => extremum(SMax)?,
                ReduceUMin => extremum(UMin)?,
                ReduceUMax => extremum(UMax)?,
                ReduceAdd => self.integer_binary(BinaryOp::Add, &total, next, width),
                ReduceMul => self.integer_binary(BinaryOp::Mul, &total, next, width),
                ReduceAnd => self.integer_binary(BinaryOp::And, &total, next, width),
                ReduceOr => self.integer_binary(BinaryOp::Or, &total, next, width),
                ReduceXor => self.integer_binary(BinaryOp::Xor, &total, next, width),
                ReduceFAdd => self.floats(format).add(&total, next),
                ReduceFMul => self.floats(format).mul(&total, next),
                ReduceFMin => self.floats(format).apply(FloatOp::Min, &[&total, next]),
                ReduceFMax => self.floats(format).apply(FloatOp::Max, &[&total, next]),
                ReduceFMinimum => self.floats(format).extremum_or_nan(FloatOp::Min, &total, next),
                ReduceFMaximum => self.floats(format).extremum_or_nan(FloatOp::Max, &total, next),
                _ => return Err(self.refuse_intrinsic(intrinsic, "")),
            })
        })
    }
}
