//! The tables behind a function definition, which the parser and the builder fill.

use cranelift_entity::{EntityList, ListPool, PrimaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{
    AddressSpace, AliasScopes, Block, Constants, Inst, Instruction, Op, Operand, Position, Terminator, Type, Types,
    Unroll, Value, ValueDef, ValueRange,
};

#[derive(Clone, Debug, Default)]
pub(crate) struct BlockData {
    pub params: SmallVec<[Value; 4]>,
    /// The line of each parameter's phi. Empty if the function was built rather than parsed.
    pub phi_lines: SmallVec<[u32; 4]>,
    pub insts: EntityList<Inst>,
    /// Absent only while the function is being made.
    pub terminator: Option<Terminator>,
    pub terminator_position: Position,
    /// From the terminator's `!llvm.loop`.
    pub unroll: Unroll,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ValueData {
    pub ty: Type,
    pub def: ValueDef,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    pub blocks: PrimaryMap<Block, BlockData>,
    pub insts: PrimaryMap<Inst, Instruction>,
    pub values: PrimaryMap<Value, ValueData>,
    pub inst_lists: ListPool<Inst>,
    pub operands: Vec<Operand>,
    pub indices: Vec<u32>,
    pub max_ulps: FxHashMap<Inst, f32>,
    pub ranges: FxHashMap<Inst, ValueRange>,
    pub alias_scopes: FxHashMap<Inst, AliasScopes>,
    /// What promoted variables hold before they are first stored to.
    pub undefined: Vec<Value>,
}

impl Body {
    pub fn add_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    #[inline]
    pub fn add_value(&mut self, ty: Type, def: ValueDef) -> Value {
        self.values.push(ValueData { ty, def })
    }

    #[inline]
    pub fn type_of(&self, constants: &Constants, operand: Operand) -> Type {
        match operand {
            Operand::Value(value) => self.values[value].ty,
            Operand::Const(constant) => constants.ty(constant),
        }
    }

    /// The result type where the operands determine it, else `void`. Ill-typed operands still get some type, so that
    /// the verifier can say what is wrong with them.
    #[inline]
    pub fn infer_type(&self, types: &mut Types, constants: &Constants, op: &Op) -> Type {
        let type_of = |operand| self.type_of(constants, operand);
        match *op {
            Op::Binary { lhs: like, .. }
            | Op::FNeg(like)
            | Op::Freeze(like)
            | Op::Select { if_true: like, .. }
            | Op::AtomicRmw { value: like, .. }
            | Op::InsertElement { vector: like, .. }
            | Op::InsertValue { aggregate: like, .. } => type_of(like),
            Op::ICmp { lhs, .. } | Op::FCmp { lhs, .. } => types.shaped_like(type_of(lhs), Type::I1),
            Op::GetElementPtr { base, indices, .. } => {
                let mut index_types = self.operands[indices.range()].iter().map(|&index| type_of(index));
                match index_types.find(|&ty| types.vector_length(ty).is_some()) {
                    Some(shape) if types.address_space(type_of(base)).is_some() => {
                        types.shaped_like(shape, type_of(base))
                    }
                    _ => type_of(base),
                }
            }
            Op::Alloca { .. } => types.pointer(AddressSpace::PRIVATE),
            Op::CmpXchg { new, .. } if types.is_sized(type_of(new)) => {
                types.structure(&[type_of(new), Type::I1], false)
            }
            Op::ExtractElement { vector, .. } => types.scalar(type_of(vector)),
            Op::ShuffleVector { first, mask, .. } if types.vector_length(type_of(first)).is_some() => {
                types.vector(types.scalar(type_of(first)), mask.range().len() as u32)
            }
            Op::CmpXchg { new: like, .. } | Op::ShuffleVector { first: like, .. } => type_of(like),
            Op::ExtractValue { aggregate, indices } => {
                types.nested_member(type_of(aggregate), &self.indices[indices.range()]).unwrap_or(type_of(aggregate))
            }
            Op::Cast { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::Fence(_)
            | Op::Call { .. }
            | Op::IndirectCall { .. }
            | Op::Assembly { .. }
            | Op::Intrinsic { .. }
            | Op::Unsupported(_) => Type::VOID,
        }
    }
}
