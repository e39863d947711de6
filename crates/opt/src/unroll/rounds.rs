//! Counts the rounds of a loop by running, on constants, just the part of it that depends on nothing else. So any
//! counter will do that the folder can follow, such as one that is halved.

use rustc_hash::{FxHashMap, FxHashSet};
use wavelift_lir::{Args, Builder, Function, Inst, Op, Value};

use crate::loops::natural::{ExitTest, Loop, Loops, agreed_arg};

/// How many operations are looked through for a counter.
const SEARCH_DEPTH: u32 = 4;
/// How often the search starts again without the parameters that have turned out not to be known.
const MOST_ATTEMPTS: usize = 4;

/// The values of one loop that are constants in each round.
pub struct Counters {
    known: FxHashSet<Value>,
    /// For each parameter of the header, the constant that it starts with.
    pub start: Vec<Option<Value>>,
    /// The indices of the parameters that are known in each round, each with what it is in the next.
    steps: Vec<(usize, Value)>,
    /// Those that give known values, in order.
    pub insts: Vec<Inst>,
}

impl Counters {
    /// Gives nothing if the loop has no such value.
    pub fn find(function: &Function, loops: &Loops, found: &Loop) -> Option<Self> {
        let header = found.header();
        let sources = &loops.predecessors[header];
        let entering = &sources[..sources.partition_point(|&from| from < header)];
        let params = &function.blocks[header].params;
        let is_constant = |&value: &Value| function.as_constant(value).is_some();
        let first_arg = |index| agreed_arg(function, entering, header, index).filter(is_constant);
        let start: Vec<Option<Value>> = (0..params.len()).map(first_arg).collect();
        let step = |index: usize| Some((index, start[index].and(agreed_arg(function, &found.latches, header, index))?));
        let mut steps: Vec<(usize, Value)> = (0..params.len()).filter_map(step).collect();

        // Each parameter is taken to be known, until it turns out that its next value is not.
        for _ in 0..MOST_ATTEMPTS {
            if steps.is_empty() {
                break;
            }
            let mut known: FxHashSet<Value> = steps.iter().map(|&(index, _)| params[index]).collect();
            let mut insts = Vec::new();
            for inst in found.insts(function) {
                let args = function.args(inst);
                if is_arithmetic(function.insts[inst].op)
                    && args.iter().all(|arg| is_constant(arg) || known.contains(arg))
                {
                    known.extend(function.insts[inst].results());
                    insts.push(inst);
                }
            }
            let count = steps.len();
            steps.retain(|(_, next)| is_constant(next) || known.contains(next));
            if steps.len() == count {
                return Some(Self { known, start, steps, insts });
            }
        }
        None
    }

    pub fn knows(&self, value: Value) -> bool {
        self.known.contains(&value)
    }

    /// Whether a value is known, or is a sum or comparison with such a term.
    pub fn go_into(&self, function: &Function, value: Value) -> bool {
        self.is_term(function, value, SEARCH_DEPTH)
    }

    fn is_term(&self, function: &Function, value: Value, depth: u32) -> bool {
        let mut terms = match function.source(value) {
            Some((Op::Add | Op::Sub | Op::Or | Op::Shl | Op::Mul | Op::Compare(_), args)) if depth > 0 => args.iter(),
            _ => [].iter(),
        };
        self.knows(value) || terms.any(|&term| self.is_term(function, term, depth - 1))
    }
}

/// Whether the folder gives a constant for constant arguments.
fn is_arithmetic(op: Op) -> bool {
    use Op::*;
    matches!(op, Add | Sub | Mul | ShortMul | MulHigh(_) | And | Or | Xor | Shl | Shr(_) | Min(_) | Max(_))
        || matches!(op, Extract { .. } | FunnelRight | Select | Compare(_) | Compare64(_))
        || matches!(op, Add64 | Shl64 | Shr64(_) | MulWide(_))
}

/// How often the test runs until it leaves the loop, if that is at most `most_rounds`.
pub fn count_rounds(
    builder: &mut Builder,
    found: &Loop,
    counters: &Counters,
    test: ExitTest,
    most_rounds: usize,
) -> Option<usize> {
    let params = builder.function.blocks[found.header()].params.clone();
    let insts = needed_insts(builder.function, counters, test.condition);
    let mut values = FxHashMap::default();
    let mut state: Args = counters.steps.iter().filter_map(|&(index, _)| counters.start[index]).collect();
    let value_of = |values: &FxHashMap<Value, Value>, value: Value| values.get(&value).copied().unwrap_or(value);
    for round in 1..=most_rounds {
        values.extend(counters.steps.iter().map(|&(index, _)| params[index]).zip(state));
        for &inst in &insts {
            let data = builder.function.insts[inst];
            let args: Args = builder.function.args(inst).iter().map(|&arg| value_of(&values, arg)).collect();
            values.extend(data.results().zip(builder.evaluate(data.op, &args)?));
        }
        if value_of(&values, test.condition) != Value::boolean(test.stays_if) {
            return Some(round);
        }
        state = counters.steps.iter().map(|&(_, next)| value_of(&values, next)).collect();
    }
    None
}

/// The instructions that the condition and the next round depend on.
fn needed_insts(function: &Function, counters: &Counters, condition: Value) -> Vec<Inst> {
    let mut needed: FxHashSet<Value> = counters.steps.iter().map(|&(_, next)| next).chain([condition]).collect();
    let mut insts = Vec::new();
    for &inst in counters.insts.iter().rev() {
        if function.insts[inst].results().any(|result| needed.contains(&result)) {
            needed.extend(function.args(inst));
            insts.push(inst);
        }
    }
    insts.reverse();
    insts
}
