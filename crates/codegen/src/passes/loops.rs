//! Takes work out of loops: what expansion made of unchanging values, and the copy of a counter.
//!
//! Assumes structured control flow, no pending replacements and no dead code. May leave dead code.

use cranelift_entity::EntityRef;

use super::structure::Structure;
use crate::lir::{Block, Builder, Function, Homes, Inst, Op, Relation, Terminator, Value};

/// What is hoisted holds registers all through the loop, which a long loop is more likely to be short of than of time.
const MOST_HOISTED: usize = 24;
const LONGEST_BLOCK: usize = 400;

pub fn lighten_loops(builder: &mut Builder, structure: &Structure) {
    let count = builder.function.blocks.len();
    let headers: Vec<usize> = (0..count).filter(|&block| structure.header(block) == Some(block)).collect();
    let Some(&first) = headers.first() else { return };
    let mut homes = builder.function.homes();
    let mut hoisted_counts = vec![0; count];
    for block in (first..count).map(Block::new) {
        let function = &mut *builder.function;
        let mut insts = std::mem::take(&mut function.blocks[block].insts);
        let is_short = insts.len() <= LONGEST_BLOCK;
        insts.retain(|&inst| {
            let mut home = block;
            while let Some(header) = structure.header(home.index())
                && is_short
                && hoisted_counts[header] < MOST_HOISTED
                && is_invariant(function, inst, &homes, header)
                && structure.dominates(home.index(), structure.latch(header))
            {
                hoisted_counts[header] += 1;
                home = Block::new(structure.preheader(header));
            }
            if home != block {
                function.insts[inst].results().for_each(|result| homes[result] = home);
                function.blocks[home].insts.push(inst);
            }
            home == block
        });
        function.blocks[block].insts = insts;
    }
    for header in headers {
        if let Some(test) = CounterTest::of_loop(builder.function, structure, &homes, header) {
            test.use_next_count(builder, Block::new(structure.preheader(header)));
        }
    }
}

#[inline]
fn is_invariant(function: &Function, inst: Inst, homes: &Homes, header: usize) -> bool {
    let op = function.insts[inst].op;
    function.args(inst).iter().all(|&arg| homes[arg].index() < header) && function.can_move(op) && op.access().is_none()
}

/// The last test of a loop, where it compares a counter with an unchanging bound.
struct CounterTest {
    block: Block,
    op: Op,
    line: u32,
    bound: Value,
    step: u32,
    /// The counter after its step, which is at hand in `block`.
    next: Value,
}

impl CounterTest {
    fn of_loop(function: &Function, structure: &Structure, homes: &Homes, header: usize) -> Option<Self> {
        let latch = Block::new(structure.latch(header));
        let &[tester] = &structure.predecessors[latch.index()][..] else { return None };
        let block = Block::new(tester);
        let Terminator::Branch(condition, _) = function.blocks[block].terminator else { return None };
        let (op @ Op::Compare(Relation::Equal | Relation::Unequal), &[a, b]) = function.source(condition)? else {
            return None;
        };
        let (count, bound) = if homes[a].index() < header { (b, a) } else { (a, b) };
        let place = function.blocks[Block::new(header)].params.iter().position(|&param| param == count)?;
        let next = function.blocks[latch].terminator.edges()[0].args[place];
        let (stepped, step) = function.with_constant(Op::Add, next)?;
        let test = Self { block, op, line: function.values[condition].line, bound, step, next };
        (stepped == count && homes[bound].index() < header && homes[next] != latch).then_some(test)
    }

    /// Compares the stepped counter instead. The old count then dies at the step, and the two can share a register.
    fn use_next_count(self, builder: &mut Builder, preheader: Block) {
        (builder.function.line, builder.block) = (self.line, preheader);
        let bound = builder.add(self.bound, self.step);
        builder.block = self.block;
        let test = builder.op(self.op, &[self.next, bound]);
        // A branch on a constant would no longer be tidy.
        if builder.function.as_constant(test).is_none() {
            builder.function.blocks[self.block].terminator.map_values(|_| test);
        }
    }
}
