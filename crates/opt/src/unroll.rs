//! Unrolls loops fully where their number of rounds is a constant. That can free arrays for `promote`.
//!
//! Inner loops go first, so that an outer one is judged by its real size. Where an inner loop's count depends on the
//! outer counter, the outer one is unrolled first, and the copies of the inner one in the next sweep.
//!
//! Assumes and ensures tidy control flow. May leave pending replacements.

mod rounds;

use rustc_hash::FxHashSet;
use wavelift_cfg::Graph;
use wavelift_ir::Unroll;
use wavelift_lir::{Builder, Function, Inst, Op, Space, Value};

use self::rounds::{Counters, count_rounds};
use crate::dead_code::remove_dead_code;
use crate::loops::close::close_regions;
use crate::loops::copy::{Copies, Decision, Template};
use crate::loops::natural::{ExitTest, Loop, Loops, back_edges, is_convergent};
use crate::promote::promote_objects;
use crate::settle::settle;
use crate::simplify::apply_replacements;
use crate::whole_wave::has_whole_wave_code;

/// The most instructions that one loop becomes.
const MOST_INSTS: usize = 400;
/// The same if its counter indexes an array that could then live in registers.
const MOST_INSTS_FOR_ARRAY: usize = 4000;
/// The same if the input asks for it.
const MOST_INSTS_ON_REQUEST: usize = 1 << 16;
/// The most instructions that are copied or evaluated in one function.
const FUNCTION_BUDGET: usize = 1 << 19;
/// Each sweep unrolls one more level of a nest.
const MOST_SWEEPS: usize = 8;

/// A loop that is to be unrolled.
struct Choice<'a> {
    found: &'a Loop,
    /// The constants that the header's parameters start with.
    start: Vec<Option<Value>>,
    /// It stays in the loop in every round but the last.
    test: ExitTest,
    rounds: usize,
}

struct Chooser {
    most_array_dwords: u64,
    has_whole_wave_code: bool,
    /// What is left of [`FUNCTION_BUDGET`].
    budget: usize,
}

/// An array of up to `most_array_dwords` is taken to fit in registers.
pub fn unroll_loops(builder: &mut Builder, most_array_dwords: u64) {
    if back_edges(builder.function).next().is_none() {
        return;
    }
    // A counter may still be on the stack. An indexed array is best left there until its indices may be constants.
    promote_objects(builder, 0);
    let has_whole_wave_code = has_whole_wave_code(builder.function);
    let mut chooser = Chooser { most_array_dwords, has_whole_wave_code, budget: FUNCTION_BUDGET };
    for _ in 0..MOST_SWEEPS {
        let Some(loops) = Loops::find(builder.function) else { break };
        apply_replacements(builder);
        let choices = chooser.choose(builder, &loops);
        if choices.is_empty() {
            break;
        }
        let regions = choices.iter().map(|choice| &choice.found.blocks[..]);
        close_regions(builder.function, &loops.predecessors, &loops.dominators, regions);
        let mut copies = Copies::new();
        for choice in &choices {
            unroll(builder, &mut copies, choice);
        }
        settle(builder);
        if choices.len() < loops.loops.len() {
            apply_replacements(builder);
            remove_dead_code(builder.function);
        }
    }
}

impl Chooser {
    /// The innermost loops that are worth unrolling.
    fn choose<'a>(&mut self, builder: &mut Builder, loops: &'a Loops) -> Vec<Choice<'a>> {
        let mut is_chosen = builder.function.block_map(false);
        let mut choices = Vec::new();
        for found in &loops.loops {
            if !found.blocks.iter().any(|&block| is_chosen[block])
                && let Some(choice) = self.consider(builder, loops, found)
            {
                is_chosen[found.header()] = true;
                choices.push(choice);
            }
        }
        choices
    }

    fn consider<'a>(&mut self, builder: &mut Builder, loops: &Loops, found: &'a Loop) -> Option<Choice<'a>> {
        let function = &*builder.function;
        let hint = function.blocks[found.header()].unroll;
        if hint == Unroll::Disable {
            return None;
        }
        let counters = Counters::find(function, loops, found)?;
        let runs_in_every_round =
            |test: &ExitTest| found.latches.iter().all(|&latch| loops.dominators.dominates(test.block, latch));
        let test =
            found.exit_tests(function).filter(runs_in_every_round).find(|test| counters.knows(test.condition))?;
        // With another exit, the end of the last round may no longer be part of an outer loop, and run with other lanes.
        let has_other_exits = found.exit_tests(function).nth(1).is_some();
        let minds_lanes = || found.insts(function).any(|inst| is_convergent(function.insts[inst].op));
        if has_other_exits && (self.has_whole_wave_code || minds_lanes()) {
            return None;
        }

        let all_insts = found.insts(function).count() + found.blocks.len();
        // The copies share what is invariant, but each takes time to make.
        let unfolded = all_insts - counters.insts.len();
        let size = unfolded.saturating_sub(invariant_count(function, found)).max(unfolded.div_ceil(2));
        let inner_loops = inner_loops(function, loops, found, &counters);
        let index_of = |inst| index_of_small_array(function, inst, self.most_array_dwords);
        let frees_array = found
            .insts(function)
            .filter_map(index_of)
            .any(|index| inner_loops == InnerLoops::MayUnroll || counters.go_into(function, index));
        let most_rounds = match hint {
            Unroll::Full | Unroll::Enable => MOST_INSTS_ON_REQUEST / size,
            Unroll::Count(count) => (MOST_INSTS_ON_REQUEST / size).min(count as usize),
            _ if frees_array => MOST_INSTS_FOR_ARRAY / size,
            _ if inner_loops == InnerLoops::Stay => 1,
            _ => MOST_INSTS / size,
        };
        // A test at the top runs once more than the body.
        let is_at_top = !found.latches.contains(&test.block) && test.block == found.header();
        let most_rounds = (most_rounds.max(1) + usize::from(is_at_top)).min(self.budget / all_insts);
        let Some(rounds) = count_rounds(builder, found, &counters, test, most_rounds) else {
            // The attempt has taken time too.
            self.budget -= most_rounds * counters.insts.len();
            return None;
        };
        self.budget -= rounds * all_insts;
        Some(Choice { found, start: counters.start, test, rounds })
    }
}

/// How many of a loop's instructions give the same in every round.
fn invariant_count(function: &Function, found: &Loop) -> usize {
    let mut varying: FxHashSet<Value> =
        found.blocks.iter().flat_map(|&block| &function.blocks[block].params).copied().collect();
    let mut count = 0;
    for inst in found.insts(function) {
        let data = &function.insts[inst];
        if function.can_move(data.op) && !function.args(inst).iter().any(|arg| varying.contains(arg)) {
            count += 1;
        } else {
            varying.extend(data.results());
        }
    }
    count
}

/// The loops within a loop, as they would be in its copies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum InnerLoops {
    None,
    /// Each starts or ends by the outer counters, and may then have a constant number of rounds.
    MayUnroll,
    Stay,
}

fn inner_loops(function: &Function, loops: &Loops, found: &Loop, counters: &Counters) -> InnerLoops {
    let fate = |inner: &Loop| {
        let entry = &function.blocks[loops.predecessors[inner.header()][0]].terminator;
        let mut start = entry.edges().iter().filter(|edge| edge.to == inner.header()).flat_map(|edge| &edge.args);
        let depends_on_counters = start.any(|&arg| counters.knows(arg))
            || inner.exit_tests(function).any(|test| counters.go_into(function, test.condition));
        if depends_on_counters { InnerLoops::MayUnroll } else { InnerLoops::Stay }
    };
    found.blocks[1..].iter().filter_map(|&block| loops.starting_at(block)).map(fate).max().unwrap_or(InnerLoops::None)
}

/// The index with which an instruction reaches into a vector, or into a stack object that fits in registers.
fn index_of_small_array(function: &Function, inst: Inst, most_dwords: u64) -> Option<Value> {
    let op = function.insts[inst].op;
    if matches!(op, Op::Element | Op::Replace(_)) {
        return Some(function.args(inst)[0]);
    }
    op.access().filter(|access| access.space == Space::Private)?;
    let place = function.place_in_object(function.args(inst)[0])?;
    let fits = function.objects[place.object].size <= Some(4 * most_dwords);
    (fits && place.index != Value::ZERO).then_some(place.index)
}

fn unroll(builder: &mut Builder, copies: &mut Copies, choice: &Choice) {
    let (template, mut first) = Template::take(builder.function, &choice.found.blocks);
    for (value, constant) in first.values.iter_mut().zip(&choice.start) {
        *value = constant.unwrap_or(*value);
    }
    let mut next = Some(first);
    for round in 1..=choice.rounds {
        let Some(start) = next else { break };
        let stays = round < choice.rounds;
        let decision = Decision { block: choice.test.block, condition: stays == choice.test.stays_if };
        next = template.copy_round(builder, copies, start, Some(decision), None);
    }
}
