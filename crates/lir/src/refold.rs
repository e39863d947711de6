//! Folds an operation again, after a pass has given it other arguments.

use smallvec::SmallVec;
use wavelift_cfg::Block;

use crate::builder::Builder;
use crate::entities::{Pair, Value, Words};
use crate::op::{NoWrap, Op};

/// The arguments of one instruction.
pub type Args = SmallVec<[Value; 8]>;

impl Builder<'_> {
    /// Gives the results if they can be had without the operation. Otherwise it may still improve an access's address.
    #[inline]
    pub fn refold(&mut self, op: &mut Op, args: &mut Args, no_wrap: NoWrap) -> Option<Words> {
        if let Some(mut access) = op.access() {
            let old_len = access.space.pointer_dwords();
            let base = self.split_address(&mut access, &args[..old_len]);
            let new_len = access.space.pointer_dwords();
            args.drain(new_len..old_len);
            args[..new_len].copy_from_slice(&base[..new_len]);
            *op = op.with_access(access);
        }
        if matches!(op, Op::Element | Op::Replace(_)) {
            return self.function.as_constant(args[0]).map(|_| self.spell_out(*op, args));
        }
        let first_new = self.function.insts.next_key();
        let results = self.fold(*op, args)?;
        self.keep_promise(*op, args, no_wrap, results[0], first_new);
        Some(Words::from_slice(&results))
    }

    /// The results of an operation on constants, if they are constants. It leaves no instruction behind, and the
    /// builder in the entry.
    pub fn evaluate(&mut self, op: Op, args: &[Value]) -> Option<Pair> {
        self.block = Block::ENTRY;
        let old_len = self.function.blocks[self.block].insts.len();
        let results = self.fold(op, args);
        self.function.blocks[self.block].insts.truncate(old_len);
        results.filter(|results| results.iter().all(|&result| self.function.as_constant(result).is_some()))
    }
}
