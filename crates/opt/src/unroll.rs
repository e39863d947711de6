//! Unrolls loops fully where their number of rounds is a constant. That can free arrays for `promote`.
//!
//! Inner loops go first, so that an outer one is judged by its real size. Where an inner loop's count depends on the
//! outer counter, the outer one is unrolled first, and the copies of the inner one in the next sweep.
//!
//! Assumes and ensures tidy control flow. May leave pending replacements.

mod rounds;

use wavelift_cfg::Graph;
use wavelift_ir::Unroll;
use wavelift_lir::{Builder, Function, Op, Space, Value};

use self::rounds::{Known, count_rounds};
use crate::dead_code::remove_dead_code;
use crate::loops::close::close_regions;
use crate::loops::copy::{Copies, Decision, Template};
use crate::loops::natural::{ExitTest, Loop, Loops, back_edges, is_convergent};
use crate::promote::promote_objects;
use crate::settle::settle;
use crate::simplify::apply_replacements;

/// The most instructions that one loop becomes.
const LARGEST: usize = 400;
/// The same if its counter indexes an array that could then live in registers.
const LARGEST_FOR_ARRAY: usize = 4000;
/// The same if the input asks for it.
const LARGEST_ON_REQUEST: usize = 1 << 16;
/// The most instructions that are copied in one function.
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
    /// What is left of [`FUNCTION_BUDGET`].
    budget: usize,
    known: Known,
}

/// An array of up to `most_array_dwords` is taken to fit in registers.
pub fn unroll_loops(builder: &mut Builder, most_array_dwords: u64) {
    if back_edges(builder.function).next().is_some() {
        // A counter may still be on the stack. An indexed array is best left there until its indices may be constants.
        promote_objects(builder, 0);
    }
    let mut chooser = Chooser { most_array_dwords, budget: FUNCTION_BUDGET, known: Known::default() };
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
        let counters = self.known.find(function, loops, found)?;
        let runs_in_every_round =
            |test: &ExitTest| found.latches.iter().all(|&latch| loops.dominators.dominates(test.block, latch));
        let test =
            found.exit_tests(function).filter(runs_in_every_round).find(|test| self.known.has(test.condition))?;
        // With another exit, the end of the last round may no longer be part of an outer loop, and run with other lanes.
        let has_other_exits = found.exit_tests(function).nth(1).is_some();
        if has_other_exits && found.insts(function).any(|inst| is_convergent(function.insts[inst].op)) {
            return None;
        }

        let all_insts = found.insts(function).count() + found.blocks.len();
        let size = all_insts - counters.insts.len();
        let most_rounds = match hint {
            Unroll::Full | Unroll::Enable => LARGEST_ON_REQUEST / size,
            Unroll::Count(count) => (LARGEST_ON_REQUEST / size).min(count as usize),
            _ if self.indexes_small_array(function, found) => LARGEST_FOR_ARRAY / size,
            _ if self.keeps_inner_loop(function, loops, found) => 1,
            _ => LARGEST / size,
        };
        // A test at the top runs once more than the body.
        let is_at_top = !found.latches.contains(&test.block) && test.block == found.header();
        let most_rounds = (most_rounds.max(1) + usize::from(is_at_top)).min(self.budget / all_insts);
        let rounds = count_rounds(builder, found, &counters, test, most_rounds)?;
        self.budget -= rounds * all_insts;
        Some(Choice { found, start: counters.start, test, rounds })
    }

    /// Whether the loop holds one that would still be a loop in the copies, as its exits do not depend on the counters.
    fn keeps_inner_loop(&self, function: &Function, loops: &Loops, found: &Loop) -> bool {
        found.blocks[1..].iter().any(|&block| {
            let sources = &loops.predecessors[block];
            let args = sources.iter().take(1).flat_map(|&from| function.blocks[from].terminator.edges());
            let mut start = args.filter(|edge| edge.to == block).flat_map(|edge| &edge.args);
            sources.iter().any(|&from| from >= block) && !start.any(|&arg| self.known.has(arg))
        })
    }

    /// Whether a counter goes into the index of a vector, or of a stack object that fits in registers.
    fn indexes_small_array(&self, function: &Function, found: &Loop) -> bool {
        found.insts(function).any(|inst| {
            let op = function.insts[inst].op;
            if matches!(op, Op::Element | Op::Replace(_)) {
                return self.known.goes_into(function, function.args(inst)[0]);
            }
            let is_private = op.access().is_some_and(|access| access.space == Space::Private);
            let place = is_private.then(|| function.place_in_object(function.args(inst)[0])).flatten();
            place.is_some_and(|place| {
                let fits = function.objects[place.object].size <= Some(4 * self.most_array_dwords);
                fits && self.known.goes_into(function, place.index)
            })
        })
    }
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
