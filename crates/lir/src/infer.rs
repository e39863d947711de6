//! Derives what is known of a result from its operation and what is known of the arguments.

use cranelift_entity::PrimaryMap;
use wavelift_abi::call::STACK_ALIGN;
use wavelift_abi::{Input, Kernarg, RegisterFile, WAVE_ID};
use wavelift_isa::{Opcode, Type};

use crate::access::Space;
use crate::data::{Def, ObjectData, ValueData};
use crate::entities::{Object, Value};
use crate::facts::{Facts, Variance, high_bits, low_bits};
use crate::op::{Op, Sign};
use crate::scalar_floats::scalar_twin;

type Values = PrimaryMap<Value, ValueData>;
type Objects = PrimaryMap<Object, ObjectData>;

/// No object in LDS or on a lane's stack reaches this bit.
const OBJECT_ADDRESS_BITS: u32 = 18;
/// The stack pointer can count the bytes of all 64 lanes.
const STACK_POINTER_BITS: u32 = OBJECT_ADDRESS_BITS + 6;

/// The least variance that the results can have.
#[inline]
pub(crate) fn variance(values: &Values, has_scalar_floats: bool, op: Op, args: &[Value]) -> Variance {
    let of_arg = |&arg: &Value| match values[arg].facts {
        // The scalar unit can test a uniform mask, wherever it came from.
        Facts { is_boolean: true, variance: Variance::Uniform, .. } => Variance::Scalar,
        facts => facts.variance,
    };
    let highest = args.iter().map(of_arg).max().unwrap_or(Variance::Scalar);
    match op {
        Op::WorkItemId { .. } | Op::PerLane | Op::Atomic(..) | Op::LoadTransposed(..) => Variance::Divergent,
        Op::Call(_) => Variance::Divergent,
        Op::Argument { file: RegisterFile::Vector, .. } => Variance::Divergent,
        Op::Load(access) if access.space.may_overlap(Space::Private) => Variance::Divergent,
        // A resource can add each lane's number to its address.
        Op::Load(access) if access.space == Space::Buffer && !access.suits_scalar_load() => Variance::Divergent,
        Op::Load(access) if !access.suits_scalar_load() => highest.max(Variance::Uniform),
        _ if op.gathers_lanes() => Variance::Scalar,
        Op::Assembly(_) => Variance::Divergent,
        Op::Wave(_) | Op::Matrix(_) | Op::LaneId | Op::SetInactive | Op::EnterWholeWave => Variance::Divergent,
        Op::WholeWave(_) if highest != Variance::Scalar => Variance::Divergent,
        Op::Machine(opcode) if has_scalar_floats && scalar_twin(opcode).is_some() => highest,
        Op::Machine(_) | Op::Saturating(_) | Op::Convert(..) | Op::BitOp3(_) | Op::Dot(_) => {
            highest.max(Variance::Uniform)
        }
        Op::PreferScalar if highest == Variance::Uniform => Variance::Scalar,
        _ => highest,
    }
}

/// The kind and the bits of the result with this index.
#[inline]
pub(crate) fn known_bits(values: &Values, objects: &Objects, op: Op, args: &[Value], index: u8) -> Facts {
    use Sign::{Signed, Unsigned};
    let arg = |index: usize| values[args[index]].facts;
    let amount = |index: usize| if let Def::Const(amount) = values[args[index]].def { Some(amount & 31) } else { None };
    let product = || u64::from(arg(0).max()) * u64::from(arg(1).max());
    let sum = |a: Facts, b: Facts, max: u64| {
        Facts::at_most(max, a.trailing_zeros().min(b.trailing_zeros()), a.width(Signed).max(b.width(Signed)) + 1)
    };
    match (op, index) {
        (Op::And | Op::Or | Op::Xor, _) if arg(0).is_boolean => Facts::BOOLEAN,
        (Op::Compare(_) | Op::Compare64(_) | Op::EnterWholeWave, _) => Facts::BOOLEAN,
        (Op::And, _) => Facts::with(arg(0).zeros | arg(1).zeros, arg(0).or(arg(1)).sign_bits.into()),
        (Op::Min(Unsigned), _) => Facts::at_most(arg(0).max().min(arg(1).max()).into(), 0, 32),
        (Op::Or | Op::Xor | Op::Min(_) | Op::Max(_), _) => arg(0).or(arg(1)),
        (Op::Select, _) => arg(1).or(arg(2)),
        (Op::Add, _) => sum(arg(0), arg(1), u64::from(arg(0).max()) + u64::from(arg(1).max())),
        (Op::Sub, _) => sum(arg(0), arg(1), u64::MAX),
        (Op::Add64, 0) => sum(arg(0), arg(2), u64::MAX),
        (Op::Add64, _) => Facts::at_most(u64::from(arg(1).max()) + u64::from(arg(3).max()) + 1, 0, 32),
        (Op::Mul | Op::MulWide(_), 0) => {
            let trailing_zeros = arg(0).trailing_zeros() + arg(1).trailing_zeros();
            Facts::at_most(product(), trailing_zeros, arg(0).width(Signed) + arg(1).width(Signed))
        }
        (Op::MulHigh(Unsigned) | Op::MulWide(Unsigned), _) => Facts::at_most(product() >> 32, 0, 32),
        (Op::MulHigh(Signed) | Op::MulWide(Signed), _) => {
            Facts::at_most(u64::MAX, 0, (arg(0).width(Signed) + arg(1).width(Signed)).max(33) - 32)
        }
        (Op::Shl, _) => amount(1).map_or(Facts::with(low_bits(arg(0).trailing_zeros()), 1), |by| {
            Facts::with(arg(0).zeros << by | low_bits(by), u32::from(arg(0).sign_bits).saturating_sub(by))
        }),
        (Op::Shl64, 0) => Facts::with(low_bits(arg(0).trailing_zeros() + amount(2).unwrap_or(0)), 1),
        (Op::Shr(Unsigned), _) => amount(1).map_or(Facts::at_most(arg(0).max().into(), 0, 32), |by| {
            Facts::with(arg(0).zeros >> by | high_bits(by), 1)
        }),
        (Op::Shr(Signed), _) => Facts::with(0, u32::from(arg(0).sign_bits) + amount(1).unwrap_or(0)),
        (Op::Extract { sign: Unsigned, offset, width }, _) => {
            Facts::with(arg(0).zeros >> offset | !low_bits(width.into()), 1)
        }
        (Op::Extract { sign: Signed, width, .. }, _) => Facts::with(0, 33 - u32::from(width)),
        (Op::Halves, _) => Facts::with(arg(0).zeros & 0xFFFF | arg(1).zeros << 16, 1),
        (Op::CountOnes, _) => Facts::at_most(32, 0, 32),
        (Op::PreferScalar | Op::PerLane | Op::FirstLane, _) => arg(0),
        (Op::LaneId, _) => Facts::at_most(63, 0, 32),
        (Op::WaveId, _) => Facts::at_most(low_bits(WAVE_ID.1.len() as u32).into(), 0, 32),
        (Op::WorkItemId { max, .. }, _) => Facts::at_most(max.into(), 0, 32),
        (Op::Input(Input::KernargPtr), 0) => Facts::with(Kernarg::SEGMENT_ALIGN - 1, 1),
        (Op::Input(Input::DispatchPtr | Input::QueuePtr | Input::ImplicitArgPtr), 0) => Facts::with(3, 1),
        (Op::Input(Input::StackPointer) | Op::FrameSize | Op::RaiseStack, _) => {
            Facts::at_most(low_bits(STACK_POINTER_BITS).into(), STACK_ALIGN.ilog2(), 32)
        }
        (Op::Symbol(_, align), 0) => Facts::with(low_bits(align.log2().min(8)), 1),
        (Op::Object(object), _) => {
            let aligned = objects[object].align.log2().min(OBJECT_ADDRESS_BITS - 1);
            Facts::with(low_bits(aligned) | !low_bits(OBJECT_ADDRESS_BITS), 1)
        }
        (Op::Load(access), _) => Facts::with(!low_bits(8 * u32::from(access.bytes)), 1),
        (Op::Machine(opcode), _) if gives_mask(opcode, index) => Facts::BOOLEAN,
        _ => Facts::UNKNOWN,
    }
}

/// Whether this result of a machine instruction is a lane mask, which is always the last.
fn gives_mask(opcode: Opcode, index: u8) -> bool {
    let row = opcode.row();
    row.operands()[usize::from(row.result_count) - 1].ty == Type::Mask
        && index + 1 == Op::Machine(opcode).result_count()
}
