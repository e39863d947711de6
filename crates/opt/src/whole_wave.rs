//! Turns each [`Op::WholeWave`] into a stretch of code that runs with every lane active.
//!
//! The stretch is a copy of the arithmetic and the cross-lane operations that its arguments come from. The copy stops
//! at loads, parameters and the wave's inputs, which mean nothing in a lane that was not active. It stops too at
//! what an [`Op::SetInactive`] gives the active lanes, which may depend on which lanes those are.
//!
//! Assumes known variance and no pending replacements, and that no pass will share or move expressions any more.
//! Ensures that no [`Op::WholeWave`] or [`Op::SetInactive`] is left.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_lir::{Block, Builder, Def, Function, Homes, Inst, Op, Relation, Value, Variance};

use crate::dead_code::remove_dead_code;

/// The line of an [`Op::WholeWave`] that needs the inactive lanes of a value from where they cannot be kept.
pub struct OutOfReach(pub u32);

/// What stands for a value within the stretch.
#[derive(Clone, Copy)]
struct Copied {
    value: Value,
    /// Whether an [`Op::SetInactive`] is among what it comes from.
    has_inactive_lanes: bool,
}

struct Stretch<'b, 'a> {
    builder: &'b mut Builder<'a>,
    homes: &'b Homes,
    /// The values from this one on were made by this pass, for earlier stretches.
    first_new_value: Value,
    block: Block,
    /// Holds in the lanes that were active before.
    was_active: Value,
    /// What must run before the stretch starts.
    before: Vec<Inst>,
    copies: FxHashMap<Value, Copied>,
}

pub fn expand_whole_wave(builder: &mut Builder) -> Result<(), OutOfReach> {
    if !builder.function.insts.values().any(|data| matches!(data.op, Op::WholeWave(_) | Op::SetInactive)) {
        return Ok(());
    }
    let homes = builder.function.homes();
    let first_new_value = builder.function.values.next_key();
    for block in builder.function.blocks.keys() {
        builder.block = block;
        for inst in std::mem::take(&mut builder.function.blocks[block].insts) {
            builder.function.resolve_args(inst);
            match builder.function.insts[inst].op {
                Op::WholeWave(_) => expand(builder, &homes, first_new_value, inst)?,
                _ => builder.function.blocks[block].insts.push(inst),
            }
        }
        builder.function.resolve_terminator(block);
    }
    builder.function.has_replacements = false;
    // Whatever else uses a `SetInactive` sees only its active lanes.
    for inst in builder.function.insts.keys() {
        if builder.function.insts[inst].op == Op::SetInactive {
            let active = builder.function.args(inst)[0];
            builder.function.redefine(inst, Op::PerLane, &[active]);
        }
    }
    remove_dead_code(builder.function);
    Ok(())
}

fn expand(builder: &mut Builder, homes: &Homes, first_new_value: Value, inst: Inst) -> Result<(), OutOfReach> {
    let data = builder.function.insts[inst];
    let args = builder.function.args(inst).to_vec();
    let block = builder.block;
    let start = builder.function.blocks[block].insts.len();
    builder.function.stand_in_for(inst);
    let was_active = builder.op(Op::EnterWholeWave, &[]);
    let mut stretch = Stretch {
        builder,
        homes,
        first_new_value,
        block,
        was_active,
        before: Vec::new(),
        copies: FxHashMap::default(),
    };
    stretch.copy_all(&args).ok_or(OutOfReach(data.line))?;

    let Stretch { builder, before, copies, .. } = stretch;
    builder.function.stand_in_for(inst);
    builder.push(Op::LeaveWholeWave, &[was_active]);
    builder.function.blocks[block].insts.splice(start..start, before);
    for (old, arg) in data.results().zip(args) {
        let mut new = copies[&arg].value;
        if builder.function.facts(old).variance != Variance::Scalar {
            new = builder.op(Op::PerLane, &[new]);
        }
        builder.function.replace(old, new);
    }
    Ok(())
}

impl Stretch<'_, '_> {
    /// Copies the values after all that they come from. Fails if inactive lanes are out of reach.
    fn copy_all(&mut self, values: &[Value]) -> Option<()> {
        let mut worklist = values.to_vec();
        while let Some(&value) = worklist.last() {
            let function = &*self.builder.function;
            if self.copies.contains_key(&value) {
                worklist.pop();
                continue;
            }
            match function.values[value].def {
                Def::Result(inst) if value < self.first_new_value => {
                    let count = worklist.len();
                    worklist.extend(copied_args(function, inst).iter().filter(|arg| !self.copies.contains_key(arg)));
                    if worklist.len() == count {
                        self.copy_inst(inst)?;
                    }
                }
                _ => self.use_as_input(value),
            }
        }
        Some(())
    }

    fn copy_inst(&mut self, inst: Inst) -> Option<()> {
        let function = &*self.builder.function;
        let data = function.insts[inst];
        let old_args = copied_args(function, inst);
        let args: SmallVec<[Value; 4]> = old_args.iter().map(|arg| self.copies[arg].value).collect();
        let has_inactive_lanes =
            data.op == Op::SetInactive || old_args.iter().any(|arg| self.copies[arg].has_inactive_lanes);
        let facts = function.facts(data.result(0));
        let has_changed = args[..] != *old_args;
        let is_copied = match data.op {
            // The lanes that were active in another block are not known here.
            Op::SetInactive => self.homes[data.result(0)] == self.block,
            Op::Wave(_) | Op::LaneId => true,
            Op::FirstLane => has_inactive_lanes,
            Op::ReadLane => has_changed,
            Op::WorkItemId { .. } | Op::Argument { .. } | Op::Load(_) => false,
            op => op.is_repeatable() && (has_changed || facts.is_boolean || facts.variance != Variance::Scalar),
        };
        if !is_copied {
            data.results().for_each(|result| self.use_as_input(result));
            return (!has_inactive_lanes).then_some(());
        }
        self.builder.function.stand_in_for(inst);
        let results = match data.op {
            Op::SetInactive => {
                let active = self.input(self.builder.function.args(inst)[0]);
                self.builder.push_for_results(Op::Select, &[self.was_active, active, args[0]])
            }
            op => self.builder.push_for_results(op, &args),
        };
        for (old, value) in data.results().zip(results) {
            self.copies.insert(old, Copied { value, has_inactive_lanes });
        }
        Some(())
    }

    fn use_as_input(&mut self, value: Value) {
        let input = self.input(value);
        self.copies.insert(value, Copied { value: input, has_inactive_lanes: false });
    }

    /// What stands for a value that was made before the stretch. One that is the same in all active lanes must be so in
    /// the others too, so it passes through an SGPR.
    fn input(&mut self, value: Value) -> Value {
        let function = &mut *self.builder.function;
        let facts = function.facts(value);
        let mut before = |op: Op, args: &[Value]| {
            let inst = function.new_inst(op, args);
            self.before.push(inst);
            function.insts[inst].result(0)
        };
        match facts.variance {
            Variance::Divergent => value,
            _ if value == Value::TRUE || value == Value::FALSE => value,
            _ if facts.is_boolean => {
                let bit = before(Op::Select, &[value, Value::ONE, Value::ZERO]);
                self.builder.push_for_results(Op::Compare(Relation::Unequal), &[bit, Value::ZERO])[0]
            }
            Variance::Uniform => before(Op::FirstLane, &[value]),
            Variance::Scalar => value,
        }
    }
}

/// The arguments that the stretch computes again.
fn copied_args(function: &Function, inst: Inst) -> &[Value] {
    let args = function.args(inst);
    if function.insts[inst].op == Op::SetInactive { &args[1..] } else { args }
}

/// Whether inactive lanes are woken anywhere. What they compute then depends on where the loads and the parameters are,
/// so a pass that trades those for arithmetic, or the other way round, must leave the function alone.
pub fn has_whole_wave_code(function: &Function) -> bool {
    function.insts.values().any(|data| matches!(data.op, Op::WholeWave(_) | Op::EnterWholeWave))
}
