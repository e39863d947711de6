//! Takes work out of loops: what expansion made of unchanging values, and the copy of a counter.
//!
//! Assumes structured control flow, no pending replacements and no dead code. May leave dead code.

use cranelift_entity::{EntityRef, SecondaryMap};

use super::structure::Structure;
use crate::lir::{Block, Builder, Function, Inst, Op, Relation, Terminator, Value};

/// What is hoisted holds registers all through the loop, which a long loop is more likely to be short of than of time.
const MOST_HOISTED: usize = 24;
const LONGEST_BLOCK: usize = 400;

/// The block that defines each value. Constants belong to the entry.
type Homes = SecondaryMap<Value, Block>;

pub fn lighten_loops(builder: &mut Builder, structure: &Structure) {
    let count = builder.function.blocks.len();
    let headers: Vec<usize> = (0..count).filter(|&block| structure.header(block) == Some(block)).collect();
    let Some(&first) = headers.first() else { return };
    let mut homes = Homes::with_capacity(builder.function.values.len());
    let mut hoisted_counts = vec![0; count];
    for block in (first..count).map(Block::new) {
        let function = &mut *builder.function;
        function.blocks[block].params.iter().for_each(|&param| homes[param] = block);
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
            function.insts[inst].results().for_each(|result| homes[result] = home);
            if home != block {
                function.blocks[home].insts.push(inst);
            }
            home == block
        });
        function.blocks[block].insts = insts;
    }
    headers.into_iter().for_each(|header| _ = test_next_count(builder, structure, &homes, header));
}

#[inline]
fn is_invariant(function: &Function, inst: Inst, homes: &Homes, header: usize) -> bool {
    let op = function.insts[inst].op;
    function.args(inst).iter().all(|&arg| homes[arg].index() < header) && op.is_repeatable() && op.access().is_none()
}

/// Where the last test of a loop compares a counter with a bound, lets it compare the stepped counter instead. The
/// old count then dies at the step, and the two can share a register.
fn test_next_count(builder: &mut Builder, structure: &Structure, homes: &Homes, header: usize) -> Option<()> {
    let (function, latch) = (&*builder.function, Block::new(structure.latch(header)));
    let &[tester] = &structure.predecessors[latch.index()][..] else { return None };
    let Terminator::Branch(condition, _) = function.blocks[Block::new(tester)].terminator else { return None };
    let (op @ Op::Compare(Relation::Equal | Relation::Unequal), &[a, b]) = function.source(condition)? else {
        return None;
    };
    let (count, bound) = if homes[a].index() < header { (b, a) } else { (a, b) };
    let place = function.blocks[Block::new(header)].params.iter().position(|&param| param == count)?;
    let next = function.blocks[latch].terminator.edges()[0].args[place];
    let (stepped, step) = function.with_constant(Op::Add, next)?;
    if stepped != count || homes[bound].index() >= header || homes[next] == latch {
        return None;
    }
    builder.function.line = function.values[condition].line;
    builder.block = Block::new(structure.preheader(header));
    let bound = builder.add(bound, step);
    builder.block = Block::new(tester);
    let test = builder.op(op, &[next, bound]);
    // A branch on a constant would no longer be tidy.
    builder
        .function
        .as_constant(test)
        .is_none()
        .then(|| builder.function.blocks[builder.block].terminator.map_values(|_| test))
}
