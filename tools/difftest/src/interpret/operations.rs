//! The instructions other than calls, those that move the stack pointer, barriers and wave operations.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{
    Align, AtomicOp, BinaryOp, CastOp, Flags, Inst, Intrinsic, Op, Operand, Type, TypeKind, UNDEFINED_LANE,
};

use super::floats::Float;
use super::integers::Int;
use super::memory::{aligned, displace, member_offset, pack, unpack};
use super::{Frame, Ids, Machine, Result, Scalars};

/// An evaluated operand.
struct Arg {
    ty: Type,
    scalars: Scalars,
}

impl Arg {
    /// An element of a vector, or the scalar itself for every lane.
    fn lane(&self, lane: usize) -> u128 {
        self.scalars[lane.min(self.scalars.len() - 1)]
    }
}

impl Machine<'_> {
    /// Most of the time goes to accesses and scalar integers, so these read their operands in place.
    pub(super) fn execute(&mut self, frame: &Frame, inst: Inst, ids: Ids) -> Result<Scalars> {
        let function = frame.function;
        let types = &self.module.types;
        let result = function.result_type(inst);
        let flags = function[inst].flags;
        let bits = match function[inst].op {
            Op::Binary { op, lhs, rhs } if types.is_int(result) => {
                self.int(result).binary(op, flags, self.scalar(frame, lhs)?, self.scalar(frame, rhs)?)?
            }
            Op::ICmp { predicate, lhs, rhs } if result == Type::I1 => {
                let int = self.int(self.module.type_of(function, lhs));
                int.compare(predicate, self.scalar(frame, lhs)?, self.scalar(frame, rhs)?).into()
            }
            Op::Cast { op, value } if types.is_int(result) && op != CastOp::Bitcast => {
                let bits = self.scalar(frame, value)?;
                self.cast(op, flags, bits, self.module.type_of(function, value), result)?
            }
            Op::GetElementPtr { element, base, indices } => {
                let base = self.scalar(frame, base)?;
                let address = self.address(frame, element, base, &function[indices])?;
                self.memory.check_step(base, address, flags)?;
                address
            }
            Op::Load { pointer, align, .. } => {
                let address = aligned(self.scalar(frame, pointer)?, align)?;
                if flags.contains(Flags::INVARIANT) {
                    self.memory.promise_invariant(address)?;
                }
                return self.memory.load(types, result, address);
            }
            Op::Store { pointer, value, align, .. } => {
                let address = aligned(self.scalar(frame, pointer)?, align)?;
                let scalars = self.operand(frame, value)?;
                self.memory.store(types, self.module.type_of(function, value), address, &scalars)?;
                return Ok(Scalars::new());
            }
            _ => return self.execute_by_lanes(frame, inst, ids),
        };
        Ok(Scalars::from_buf([bits]))
    }

    fn execute_by_lanes(&mut self, frame: &Frame, inst: Inst, ids: Ids) -> Result<Scalars> {
        let function = frame.function;
        let types = &self.module.types;
        let mut operands = SmallVec::<[_; 4]>::new();
        let mut args = SmallVec::<[Arg; 4]>::new();
        function.visit_operands(inst, |operand| operands.push(operand));
        for operand in operands {
            args.push(Arg { ty: self.module.type_of(function, operand), scalars: self.operand(frame, operand)? });
        }
        let result = function.result_type(inst);
        let flags = function[inst].flags;
        let lanes = 0..self.count(result);
        match (&function[inst].op, &args[..]) {
            (&Op::Binary { op, .. }, [a, b]) if op.is_float() => {
                lanes.map(|lane| self.float(result).binary(op, a.lane(lane), b.lane(lane))).collect()
            }
            (&Op::Binary { op, .. }, [a, b]) => {
                lanes.map(|lane| self.int(result).binary(op, flags, a.lane(lane), b.lane(lane))).collect()
            }
            (Op::FNeg(_), [a]) => Ok(lanes.map(|lane| a.lane(lane) ^ self.float(result).sign_bit()).collect()),
            (&Op::ICmp { predicate, .. }, [a, b]) => {
                Ok(lanes.map(|lane| self.int(a.ty).compare(predicate, a.lane(lane), b.lane(lane)).into()).collect())
            }
            (&Op::FCmp { predicate, .. }, [a, b]) => {
                Ok(lanes.map(|lane| self.float(a.ty).compare(predicate, a.lane(lane), b.lane(lane)).into()).collect())
            }
            (Op::Cast { op: CastOp::Bitcast, .. }, [a]) => {
                Ok(unpack(&pack(&a.scalars, self.int(a.ty).0), self.int(result).0, lanes.len()))
            }
            (&Op::Cast { op, .. }, [a]) => lanes.map(|lane| self.cast(op, flags, a.lane(lane), a.ty, result)).collect(),
            (Op::Select { .. }, [test, a, b]) => {
                Ok(lanes.map(|lane| if test.lane(lane) != 0 { a.lane(lane) } else { b.lane(lane) }).collect())
            }
            (Op::Freeze(_), [a]) => Ok(a.scalars.clone()),
            (&Op::AtomicRmw { op, align, .. }, [pointer, value]) => {
                self.atomic(op, aligned(pointer.lane(0), align)?, value)
            }
            (&Op::CmpXchg { align, .. }, [pointer, expected, new]) => {
                let old = self.memory.load(types, new.ty, aligned(pointer.lane(0), align)?)?[0];
                let matches = old == expected.lane(0);
                self.memory.store(types, new.ty, pointer.lane(0), &[if matches { new.lane(0) } else { old }])?;
                Ok(smallvec![old, matches.into()])
            }
            (Op::Fence(_), []) => Ok(smallvec![]),
            (Op::ExtractElement { .. }, [vector, index]) => Ok(smallvec![vector.scalars[element(vector, index)?]]),
            (Op::InsertElement { .. }, [vector, value, index]) => Ok(replace(vector, element(vector, index)?, value)),
            (&Op::ShuffleVector { mask, .. }, [a, b]) if !function[mask].contains(&UNDEFINED_LANE) => {
                let both = [&a.scalars[..], &b.scalars].concat();
                Ok(function[mask].iter().map(|&lane| both[lane as usize]).collect())
            }
            (&Op::ExtractValue { indices, .. }, [whole]) => {
                Ok(whole.scalars[self.first_scalar(whole.ty, &function[indices])..][..lanes.len()].into())
            }
            (&Op::InsertValue { indices, .. }, [whole, value]) => {
                Ok(replace(whole, self.first_scalar(whole.ty, &function[indices]), value))
            }
            (&Op::Intrinsic { intrinsic, aligns, .. }, args) => self.intrinsic(intrinsic, args, aligns, result, ids),
            (op, _) => Err(format!("{op:?} is not interpreted")),
        }
    }

    fn int(&self, ty: Type) -> Int {
        Int(self.module.types.bits(self.module.types.scalar(ty)))
    }

    fn float(&self, ty: Type) -> Float {
        Float(self.int(ty).0)
    }

    fn cast(&self, op: CastOp, flags: Flags, value: u128, from: Type, to: Type) -> Result<u128> {
        use CastOp::*;
        if flags.contains(Flags::NNEG) && self.int(from).signed(value) < 0 {
            return Err(format!("`{op} nneg` of {value:#x} gives poison"));
        }
        Ok(match op {
            Trunc | ZExt => self.int(to).wrap(value),
            SExt => self.int(to).wrap(self.int(from).signed(value) as u128),
            FpTrunc | FpExt => self.float(to).round(self.float(from).value(value)),
            UiToFp if self.int(from).0 < 128 => self.float(to).round_integer(value as i128),
            SiToFp => self.float(to).round_integer(self.int(from).signed(value)),
            FpToUi | FpToSi => match self.float(from).to_integer(value, self.int(to), op == FpToSi) {
                (integer, true) => integer,
                (_, false) => return Err(format!("`{op}` of {} gives poison", self.float(from).value(value))),
            },
            AddrSpaceCast => value,
            _ => return Err(format!("this `{op}` is not interpreted")),
        })
    }

    fn address(&mut self, frame: &Frame, element: Type, mut address: u128, indices: &[Operand]) -> Result<u128> {
        let types = &self.module.types;
        let mut outer = None;
        for &index in indices {
            let int = self.int(self.module.type_of(frame.function, index));
            let index = int.signed(self.scalar(frame, index)?) as u64;
            let member = match outer.map(|outer| types.kind(outer)) {
                Some(TypeKind::Struct { fields, .. }) => fields[index as usize],
                Some(&(TypeKind::Array { element, .. } | TypeKind::Vector { element, .. })) => element,
                _ => element,
            };
            address = displace(address, member_offset(types, outer.unwrap_or(Type::VOID), member, index));
            outer = Some(member);
        }
        Ok(address)
    }

    /// Where a member of an aggregate starts among its scalars.
    fn first_scalar(&self, mut ty: Type, path: &[u32]) -> usize {
        let mut first = 0;
        for &index in path {
            let mut members = (0..).map_while(|index| self.module.types.member(ty, index));
            first += members.by_ref().take(index as usize).map(|member| self.count(member)).sum::<usize>();
            ty = members.next().unwrap_or(ty);
        }
        first
    }

    fn atomic(&mut self, op: AtomicOp, address: u128, value: &Arg) -> Result<Scalars> {
        let old = self.memory.load(&self.module.types, value.ty, address)?;
        let int = self.int(value.ty);
        let float = self.float(value.ty);
        let new = old.iter().zip(&value.scalars).map(|(&old, &value)| match op {
            AtomicOp::FAdd => float.binary(BinaryOp::FAdd, old, value),
            AtomicOp::FSub => float.binary(BinaryOp::FSub, old, value),
            AtomicOp::FMin => float.intrinsic(Intrinsic::MinNum, int, [old, value, 0]),
            AtomicOp::FMax => float.intrinsic(Intrinsic::MaxNum, int, [old, value, 0]),
            _ => int.atomic(op, old, value),
        });
        let new = new.collect::<Result<Scalars>>()?;
        self.memory.store(&self.module.types, value.ty, address, &new).map(|()| old)
    }

    fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        args: &[Arg],
        aligns: [Align; 2],
        result: Type,
        ids: Ids,
    ) -> Result<Scalars> {
        use Intrinsic::*;
        match (intrinsic, args) {
            (WorkitemIdX, []) => Ok(smallvec![ids.x.into()]),
            (WorkitemIdY, []) => Ok(smallvec![ids.y.into()]),
            (WorkgroupIdX, []) => Ok(smallvec![ids.group.into()]),
            (Memcpy | Memmove | Memset, [to, from, length, _]) => {
                let bytes = match intrinsic {
                    Memset => vec![from.lane(0) as u8; length.lane(0) as usize],
                    _ => self.memory.read(aligned(from.lane(0), aligns[1])?, length.lane(0) as usize)?,
                };
                self.memory.write(aligned(to.lane(0), aligns[0])?, &bytes).map(|()| smallvec![])
            }
            (SAddWithOverflow | UAddWithOverflow, [a, b]) => {
                self.checked(BinaryOp::Add, intrinsic == SAddWithOverflow, a, b)
            }
            (SSubWithOverflow | USubWithOverflow, [a, b]) => {
                self.checked(BinaryOp::Sub, intrinsic == SSubWithOverflow, a, b)
            }
            (SMulWithOverflow | UMulWithOverflow, [a, b]) => {
                self.checked(BinaryOp::Mul, intrinsic == SMulWithOverflow, a, b)
            }
            (SDot2 | UDot2 | SDot4 | UDot4 | SDot8 | UDot8, [a, b, sum, clamps]) => {
                Ok(smallvec![self.integer_dot(intrinsic, [a, b], sum.lane(0), clamps.lane(0) == 1)])
            }
            (FDot2, [a, b, sum, clamps]) if clamps.lane(0) == 0 => {
                let products = [0, 1].map(|lane| Float(16).value(a.lane(lane)) * Float(16).value(b.lane(lane)));
                Ok(smallvec![Float(32).round(products[0] + products[1] + Float(32).value(sum.lane(0)))])
            }
            (Frexp, [a]) => {
                let parts = a.scalars.iter().map(|&bits| libm::frexp(self.float(a.ty).value(bits)));
                let fractions = parts.clone().map(|(fraction, _)| self.float(a.ty).round(fraction));
                Ok(fractions.chain(parts.map(|(_, exponent)| (exponent as u32).into())).collect())
            }
            (_, [first, ..]) if intrinsic.name().starts_with("llvm.vector.reduce") => {
                let mut scalars = args.iter().flat_map(|arg| &arg.scalars).skip(1);
                let step = |total, &next| self.scalar_intrinsic(intrinsic, first.ty, result, [total, next, 0]);
                Ok(smallvec![scalars.try_fold(first.lane(0), step)?])
            }
            (_, [first, ..]) => {
                let lane = |lane| std::array::from_fn(|index| args.get(index).map_or(0, |arg| arg.lane(lane)));
                (0..self.count(result))
                    .map(|index| self.scalar_intrinsic(intrinsic, first.ty, result, lane(index)))
                    .collect()
            }
            _ => Err(format!("`{}` is not interpreted", intrinsic.name())),
        }
    }

    fn integer_dot(&self, intrinsic: Intrinsic, factors: [&Arg; 2], sum: u128, clamps: bool) -> u128 {
        use Intrinsic::*;
        let (bits, is_signed) = match intrinsic {
            SDot2 | UDot2 => (16, intrinsic == SDot2),
            SDot4 | UDot4 => (8, intrinsic == SDot4),
            _ => (4, intrinsic == SDot8),
        };
        let value = |int: Int, bits: u128| if is_signed { int.signed(bits) } else { bits as i128 };
        let [a, b] = factors.map(|arg| unpack(&pack(&arg.scalars, self.int(arg.ty).0), bits, 32 / bits as usize));
        let products = a.into_iter().zip(b).map(|(a, b)| value(Int(bits), a) * value(Int(bits), b));
        let exact = products.sum::<i128>() + value(Int(32), sum);
        let least = if is_signed { i32::MIN.into() } else { 0 };
        Int(32).wrap(if clamps { exact.clamp(least, least + i128::from(u32::MAX)) } else { exact } as u128)
    }

    fn scalar_intrinsic(&self, intrinsic: Intrinsic, first: Type, result: Type, args: [u128; 3]) -> Result<u128> {
        if self.module.types.is_float(self.module.types.scalar(first)) {
            self.float(first).intrinsic(intrinsic, self.int(result), args)
        } else {
            self.int(first).intrinsic(intrinsic, args).map(|value| self.int(result).wrap(value))
        }
    }

    /// The wrapped results, followed by the overflow bits.
    fn checked(&self, op: BinaryOp, is_signed: bool, a: &Arg, b: &Arg) -> Result<Scalars> {
        let int = self.int(a.ty);
        let pairs = a.scalars.iter().zip(&b.scalars);
        let results = pairs.clone().map(|(&a, &b)| int.binary(op, Flags::empty(), a, b));
        results.chain(pairs.map(|(&a, &b)| Ok(int.overflows(op, is_signed, a, b).into()))).collect()
    }
}

fn element(vector: &Arg, index: &Arg) -> Result<usize> {
    let index = usize::try_from(index.lane(0)).ok().filter(|&index| index < vector.scalars.len());
    index.ok_or_else(|| "a vector index out of range".into())
}

fn replace(whole: &Arg, start: usize, part: &Arg) -> Scalars {
    let mut scalars = whole.scalars.clone();
    scalars[start..][..part.scalars.len()].copy_from_slice(&part.scalars);
    scalars
}
