//! Makes one round of a counted loop do the work of several, so that their loads can merge and be issued together.
//!
//! Only the last copy keeps the counter's test. If the number of rounds may leave a remainder, a copy of the loop as it
//! was runs that first. Lanes with different counts then no longer run their rounds together, so that is not done to a
//! loop in which it matters.
//!
//! Assumes and ensures structured control flow, no pending replacements and no dead code. Runs before variance is known.

use wavelift_cfg::{Graph, Structure};
use wavelift_ir::Unroll;
use wavelift_lir::{Block, Builder, Edge, Function, Join, Op, Sign, Terminator, Value, Variance, Words};

use crate::dead_code::remove_dead_code;
use crate::loops::close::close_regions;
use crate::loops::copy::{Copies, Decision, Template};
use crate::loops::counter::CountedExit;
use crate::loops::invariant::Hoister;
use crate::loops::natural::{ExitTest, is_convergent};
use crate::settle::restructure;
use crate::whole_wave::has_whole_wave_code;

/// The most instructions that one loop becomes.
const MOST_INSTS: usize = 160;
/// The same if the input asks for it.
const MOST_INSTS_ON_REQUEST: usize = 1 << 14;
/// The most instructions that are copied in one function.
const FUNCTION_BUDGET: usize = 1 << 17;
/// The most rounds that become one.
const MOST_COPIES: usize = 16;
/// The same where the count is not constant, and the rounds of the remainder are slow.
const MOST_COPIES_AT_RUN_TIME: usize = 4;

/// A loop that is to be unrolled.
struct Choice {
    blocks: Vec<Block>,
    test: ExitTest,
    copies: u32,
    /// The rounds that must run first, so that the rest are a multiple of `copies`.
    remainder: Value,
}

/// What one round of a loop takes.
struct Cost {
    insts: usize,
    /// Those that it loads, which are all live at once if the loads are to overlap.
    loaded_registers: usize,
    carried_registers: usize,
    is_convergent: bool,
}

/// Tells whether control flow has changed. A loop is not made to need more than `most_registers` for its loads.
pub fn unroll_partly(builder: &mut Builder, structure: &Structure, most_registers: usize) -> bool {
    if has_whole_wave_code(builder.function) {
        return false;
    }
    let mut hoister = None;
    let mut budget = FUNCTION_BUDGET;
    let mut choices: Vec<Choice> = Vec::new();
    for header in builder.function.blocks.keys().rev().filter(|&block| structure.is_header(block)) {
        let latch = structure.latch(header);
        let hint = builder.function.blocks[header].unroll;
        let is_wanted =
            matches!(hint, Unroll::Count(_)) || hint != Unroll::Disable && !structure.has_inner_loop(header);
        let holds_choice = choices.last().is_some_and(|inner| inner.blocks[0] <= latch);
        if !is_wanted || holds_choice {
            continue;
        }
        let function = &*builder.function;
        let Some(exit) = CountedExit::find(function, structure, header).filter(|exit| exit.can_count(function)) else {
            continue;
        };
        let cost = Cost::of(function, header, latch);
        let is_constant = |words: &Words| builder.as_u128(words).is_some();
        let has_constant_count = is_constant(&exit.counter.start) && is_constant(&exit.bound);
        let most_copies = most_copies(function, hint, &exit, &cost, has_constant_count, most_registers);
        let most_copies = most_copies.min(budget / cost.insts);
        let hoister = hoister.get_or_insert_with(|| Hoister::new(function, structure));
        if most_copies < 2 || !hoister.are_invariant(function, header, &exit.bound) {
            continue;
        }
        for &word in &exit.bound {
            hoister.hoist_value(builder.function, header, word);
        }
        hoister.finish(builder.function);
        builder.block = structure.preheader(header);
        let back_edges = exit.back_edge_count(builder);
        let copies = match builder.as_u128(&back_edges) {
            Some(back_edges) if !matches!(hint, Unroll::Count(_)) => best_divisor(back_edges + 1, most_copies),
            None if !matches!(hint, Unroll::Count(_)) => 1 << most_copies.ilog2(),
            _ => most_copies as u32,
        };
        let remainder = remainder(builder, &back_edges, copies);
        budget -= copies as usize * cost.insts;
        choices.push(Choice { blocks: header.through(latch).collect(), test: exit.test, copies, remainder });
    }
    if choices.is_empty() {
        return false;
    }
    let regions = choices.iter().map(|choice| &choice.blocks[..]);
    close_regions(builder.function, &structure.predecessors, &structure.dominators, regions);
    let mut copies = Copies::new();
    for choice in &choices {
        unroll(builder, &mut copies, choice);
    }
    restructure(builder);
    remove_dead_code(builder.function);
    true
}

impl Cost {
    fn of(function: &Function, header: Block, latch: Block) -> Self {
        let carried_registers = function.blocks[header].params.len();
        let mut cost = Self { insts: 1, loaded_registers: 0, carried_registers, is_convergent: false };
        let mut loaded_bytes = 0;
        for block in header.through(latch) {
            cost.insts += function.blocks[block].insts.len() + function.successors(block).count() - 1;
            for &inst in &function.blocks[block].insts {
                let op = function.insts[inst].op;
                cost.is_convergent |= is_convergent(op);
                if let Op::Load(access) = op {
                    loaded_bytes += usize::from(access.bytes);
                }
            }
        }
        Self { loaded_registers: loaded_bytes.div_ceil(4), ..cost }
    }
}

fn most_copies(
    function: &Function,
    hint: Unroll,
    exit: &CountedExit,
    cost: &Cost,
    has_constant_count: bool,
    most_registers: usize,
) -> usize {
    let varies = |words: &Words| words.iter().any(|&word| function.facts(word).variance == Variance::Divergent);
    let is_divergent = varies(&exit.counter.start) || varies(&exit.bound);
    let by_registers = most_registers.saturating_sub(cost.carried_registers) / cost.loaded_registers.max(1);
    let by_size = MOST_INSTS / cost.insts;
    match hint {
        _ if cost.is_convergent && !has_constant_count => 1,
        Unroll::Count(count) => (count as usize).min(MOST_INSTS_ON_REQUEST / cost.insts),
        Unroll::Enable | Unroll::Full if !has_constant_count => {
            MOST_COPIES_AT_RUN_TIME.min(MOST_INSTS_ON_REQUEST / cost.insts)
        }
        Unroll::Enable | Unroll::Full => MOST_COPIES.min(MOST_INSTS_ON_REQUEST / cost.insts),
        _ if has_constant_count => MOST_COPIES.min(by_size).min(by_registers),
        Unroll::Auto if !is_divergent && cost.loaded_registers > 0 => {
            MOST_COPIES_AT_RUN_TIME.min(by_size).min(by_registers)
        }
        _ => 1,
    }
}

/// A number of copies that leaves no remainder, if there is one that is not much smaller than it could be.
fn best_divisor(rounds: u128, most_copies: usize) -> u32 {
    let most = most_copies as u32;
    let power_of_two = 1 << most.ilog2();
    let mut candidates = [power_of_two].into_iter().chain((most.div_ceil(4).max(2)..=most).rev());
    candidates.find(|&copies| rounds.is_multiple_of(copies.into())).unwrap_or(power_of_two)
}

/// Builds `(back_edges + 1) % copies`, without the overflow.
fn remainder(builder: &mut Builder, back_edges: &[Value], copies: u32) -> Value {
    let divisor = builder.constant_words(copies.into(), back_edges.len());
    let rest = builder.divide(Sign::Unsigned, back_edges, &divisor, 32 * back_edges.len() as u32).remainder;
    let rounds = builder.add(rest[0], 1);
    builder.divide(Sign::Unsigned, &[rounds], &divisor[..1], 32).remainder[0]
}

fn unroll(builder: &mut Builder, copies: &mut Copies, choice: &Choice) {
    let (template, entry) = Template::take(builder.function, &choice.blocks);
    let main = template.new_header(builder.function);
    builder.function.blocks[main.block].unroll = Unroll::Disable;
    builder.block = entry.block;
    if choice.remainder == Value::ZERO {
        builder.jump(main.block, &entry.values);
    } else {
        add_remainder_loop(builder, copies, &template, choice.remainder, entry, main.block);
    }
    let stays = Decision { block: choice.test.block, condition: choice.test.stays_if };
    let mut next = Some(main.clone());
    for _ in 1..choice.copies {
        next = next.and_then(|start| template.copy_round(builder, copies, start, Some(stays), None));
    }
    if let Some(start) = next {
        template.copy_round(builder, copies, start, None, Some(main));
    }
}

/// Runs `remainder` rounds with all their tests, and then goes on to `main`.
fn add_remainder_loop(
    builder: &mut Builder,
    copies: &mut Copies,
    template: &Template,
    remainder: Value,
    entry: Join,
    main: Block,
) {
    let header = template.new_header(builder.function);
    let block = header.block;
    builder.function.blocks[block].unroll = Unroll::Disable;
    let left = builder.function.add_param(block, false);
    let go_on = |builder: &mut Builder, from: Join, left: Value| {
        let is_done = builder.equal(left, 0);
        let again = Edge { to: block, args: from.values.iter().copied().chain([left]).collect() };
        builder.terminate(Terminator::Branch(is_done, [Edge { to: main, args: from.values }, again]));
    };
    go_on(builder, entry, remainder);
    if let Some(end) = template.copy_round(builder, copies, header, None, None) {
        builder.block = end.block;
        let left = builder.sub(left, 1);
        go_on(builder, end, left);
    }
}
