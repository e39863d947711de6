//! Finds the one pointer that each pointer of a function is based on, through address arithmetic, selects and phis.

use cranelift_entity::SecondaryMap;
use wavelift_ir::{Block, CastOp, Function, Module, Op, Operand, Value};

/// Pointers that go round loops of more depth than this are given up on.
const MOST_SWEEPS: usize = 8;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Base {
    /// Nothing has been seen to flow into it yet.
    #[default]
    Unseen,
    One(Operand),
    Several,
}

impl Base {
    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unseen, base) | (base, Self::Unseen) => base,
            _ if self == other => self,
            _ => Self::Several,
        }
    }
}

/// The pointer that an instruction moves or casts, if that is what it does.
pub fn moved_pointer(op: &Op) -> Option<Operand> {
    match *op {
        Op::GetElementPtr { base, .. } => Some(base),
        Op::Cast { op: CastOp::AddrSpaceCast | CastOp::Bitcast, value } => Some(value),
        _ => None,
    }
}

pub struct Bases(SecondaryMap<Value, Base>);

impl Bases {
    /// `order` has the reachable blocks.
    pub fn find(module: &Module, function: &Function, order: &[Block]) -> Self {
        let mut bases = Self(SecondaryMap::new());
        for &value in function.block_params(Block::ENTRY) {
            bases.0[value] = Base::One(value.into());
        }
        let is_settled = (0..MOST_SWEEPS).any(|_| !bases.sweep(module, function, order));
        if !is_settled {
            bases.0.clear();
        }
        bases
    }

    pub fn of(&self, pointer: Value) -> Option<Operand> {
        if let Base::One(base) = self.0[pointer] { Some(base) } else { None }
    }

    fn base(&self, operand: Operand) -> Base {
        match operand {
            Operand::Value(value) => self.0[value],
            Operand::Const(_) => Base::One(operand),
        }
    }

    /// Tells whether any parameter has changed.
    fn sweep(&mut self, module: &Module, function: &Function, order: &[Block]) -> bool {
        let is_pointer_type = |ty| module.types.address_space(ty).is_some();
        let is_pointer = |&value: &Value| is_pointer_type(function.value_type(value));
        let mut has_changed = false;
        for &block in order {
            for &inst in function.block_insts(block) {
                let Some(result) = function[inst].result.filter(is_pointer) else { continue };
                self.0[result] = match function[inst].op {
                    Op::Select { if_true, if_false, .. } => self.base(if_true).or(self.base(if_false)),
                    ref op => match moved_pointer(op) {
                        Some(from) if is_pointer_type(module.type_of(function, from)) => self.base(from),
                        _ => Base::One(result.into()),
                    },
                };
            }
            for target in function.terminator(block).targets() {
                let pairs = function.block_params(target.block).iter().zip(&function[target.args]);
                for (&param, &arg) in pairs.filter(|(param, _)| is_pointer(param)) {
                    let base = self.0[param].or(self.base(arg));
                    has_changed |= std::mem::replace(&mut self.0[param], base) != base;
                }
            }
        }
        has_changed
    }
}
