//! Decides which operands Ion can do without, in a run that keeps live ranges whole.
//!
//! Ion then learns nothing from an operand but how far its value lives, while its time goes by the number of operands.
//! So a block mentions a value only where that is defined, and where it is last needed or else at the block's end.

use wavelift_mir::{Block, Var};

use super::context::Context;
use crate::index::VarMap;
use crate::points::Point;

pub struct Mentions<'a> {
    context: &'a Context<'a>,
    /// The first and the last point of the block at hand.
    block_start: Point,
    terminator: Point,
    /// The variables that the block has read without a mention, and that live to its end.
    pub owed: Vec<Var>,
    /// The end of the last block that has owed a mention to each variable.
    owed_at: VarMap<Point>,
}

impl<'a> Mentions<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            block_start: Point::FIRST,
            terminator: Point::FIRST,
            owed: Vec::new(),
            owed_at: VarMap::filled(Point::FIRST, context.liveness.var_count()),
        }
    }

    pub fn start_block(&mut self, block: Block) {
        self.block_start = self.context.liveness.points.block_start(block);
        self.terminator = self.context.liveness.points.terminator(block);
    }

    /// Whether a later mention stands for one at this point. It may be one that is now [owed](Self::owed).
    #[inline]
    pub fn defer(&mut self, var: Var, point: Point) -> bool {
        let Context { liveness, chains, .. } = self.context;
        let end = liveness.interval_at(var, point).end;
        if end > self.terminator {
            if std::mem::replace(&mut self.owed_at[var], self.terminator) != self.terminator {
                self.owed.push(var);
            }
            return true;
        }
        // A variable from another block can die in several, and its chain may go on in only one of them.
        end > point + 1 || chains.is_continued[var] && liveness.definition(var) >= self.block_start
    }
}
