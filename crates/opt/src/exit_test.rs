//! Makes a loop's exit test compare its counter after the step rather than before, which saves a copy in each round.
//!
//! Assumes and ensures structured control flow and no pending replacements. Runs before variance is known, and may leave
//! dead code.

use wavelift_cfg::Structure;
use wavelift_lir::{Block, Builder, Function, Homes, Op, Relation, Terminator, Value};

pub fn test_stepped_counters(builder: &mut Builder, structure: &Structure) {
    let mut homes = None;
    for header in builder.function.blocks.keys().filter(|&block| structure.is_header(block)) {
        let homes = homes.get_or_insert_with(|| builder.function.homes());
        if let Some(test) = CounterTest::of_loop(builder.function, structure, homes, header) {
            test.use_next_count(builder, structure.preheader(header));
        }
    }
}

/// The last test of a loop, where it compares a counter with an unchanging bound.
struct CounterTest {
    block: Block,
    op: Op,
    line: u32,
    bound: Value,
    step: u32,
    /// The counter after its step, which is available in `block`.
    next: Value,
}

impl CounterTest {
    fn of_loop(function: &Function, structure: &Structure, homes: &Homes, header: Block) -> Option<Self> {
        let latch = structure.latch(header);
        let &[block] = &structure.predecessors[latch][..] else { return None };
        let Terminator::Branch(condition, _) = function.blocks[block].terminator else { return None };
        let (op @ Op::Compare(Relation::Equal | Relation::Unequal), &[a, b]) = function.source(condition)? else {
            return None;
        };
        let (count, bound) = if homes[a] < header { (b, a) } else { (a, b) };
        let index = function.blocks[header].params.iter().position(|&param| param == count)?;
        let next = function.blocks[latch].terminator.edges()[0].args[index];
        let (stepped, step) = function.with_constant(Op::Add, next)?;
        let test = Self { block, op, line: function.values[condition].line, bound, step, next };
        (stepped == count && homes[bound] < header && homes[next] != latch).then_some(test)
    }

    /// Compares the stepped counter instead. The old count then dies at the step, and the two can share a register.
    fn use_next_count(self, builder: &mut Builder, preheader: Block) {
        builder.function.line = self.line;
        builder.block = preheader;
        let bound = builder.add(self.bound, self.step);
        builder.block = self.block;
        let test = builder.op(self.op, &[self.next, bound]);
        // A branch on a constant would no longer be tidy.
        if builder.function.as_constant(test).is_none() {
            builder.function.blocks[self.block].terminator.map_values(|_| test);
        }
    }
}
