//! Blocks and the branches between them.

use std::fmt;

use wavelift_ir::{self as ir, Terminator};

use super::{BuildErrorKind, Builder, Owner, Result, Type, Value, from_ir_error};

/// A basic block of one function.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block {
    owner: Owner,
    id: ir::Block,
}

impl fmt::Debug for Block {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.id)
    }
}

/// # Control flow
///
/// Each block ends with one of `jump`, `branch`, `switch`, `ret` and `unreachable`. Any graph will do, and work-items
/// may take different ways through it, but no branch may lead to the first block.
impl Builder<'_> {
    /// A new, empty block. The current block stays the same.
    pub fn block(&mut self) -> Block {
        Block { owner: self.owner, id: self.ir().add_block(&[]) }
    }

    /// Adds a parameter to a block, after those that it has. Do this before branching to the block.
    pub fn block_param(&mut self, block: Block, ty: Type) -> Result {
        let block = self.id(block)?;
        let lowered = self.lower(ty)?;
        if block == ir::Block::ENTRY {
            return Err(BuildErrorKind::Structure.error("the first block has only the function's parameters"));
        }
        let value = self.ir().add_block_param(block, lowered);
        Ok(self.wrap(value.into(), ty))
    }

    /// The block that is appended to.
    pub fn current_block(&self) -> Block {
        Block { owner: self.owner, id: self.block }
    }

    /// Makes `block` the one that is appended to.
    pub fn switch_to(&mut self, block: Block) -> Result<()> {
        self.block = self.id(block)?;
        Ok(())
    }

    /// Goes to `target`, with an argument for each of its parameters.
    pub fn jump(&mut self, target: Block, args: &[Value]) -> Result<()> {
        let target = self.edge(target, args)?;
        self.end(Terminator::Jump(target))
    }

    /// Goes to one of two blocks, with its arguments. If they are the same block, the arguments must be the same too.
    pub fn branch(
        &mut self,
        condition: impl Into<Value>,
        if_true: Block,
        true_args: &[Value],
        if_false: Block,
        false_args: &[Value],
    ) -> Result<()> {
        let condition = self.operand(condition)?;
        let if_true = self.edge(if_true, true_args)?;
        let if_false = self.edge(if_false, false_args)?;
        self.end(Terminator::Branch { condition, if_true, if_false })
    }

    /// Goes to the block of the case that equals the integer `value`, or else to `default`. No two cases may be equal,
    /// and these blocks have no parameters.
    pub fn switch(&mut self, value: impl Into<Value>, cases: &[(u64, Block)], default: Block) -> Result<()> {
        let value = value.into();
        let case = |&(bits, block): &(u64, Block)| {
            if value.ty().int_bits().and_then(|width| bits.checked_shr(width)).is_some_and(|excess| excess != 0) {
                return Err(BuildErrorKind::Type.error(format!("case {bits} does not fit in {}", value.ty())));
            }
            let value = super::value::constant(&mut self.module, value.ty(), bits)?;
            Ok(ir::Case { value, target: self.edge(block, &[])? })
        };
        let cases = cases.iter().map(case).collect::<Result<_>>()?;
        let value = self.operand(value)?;
        let default = self.edge(default, &[])?;
        self.end(Terminator::Switch { value, default, cases })
    }

    /// Returns, with the function's result if it has one. A kernel has none.
    pub fn ret(&mut self, result: Option<Value>) -> Result<()> {
        let result = result.map(|value| self.operand(value)).transpose()?;
        self.end(Terminator::Return(result))
    }

    /// Promises that no work-item gets here.
    pub fn unreachable(&mut self) -> Result<()> {
        self.end(Terminator::Unreachable)
    }

    fn id(&self, block: Block) -> Result<ir::Block> {
        self.check_owner(block.owner, "block").map(|()| block.id)
    }

    fn edge(&mut self, block: Block, args: &[Value]) -> Result<ir::Target> {
        Ok(ir::Target { block: self.id(block)?, args: self.operands(args)? })
    }

    fn end(&mut self, terminator: Terminator) -> Result<()> {
        self.open_block()?.try_terminate(terminator).map_err(from_ir_error)
    }
}
