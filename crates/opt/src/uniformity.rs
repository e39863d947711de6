//! Records how each value varies between lanes, and adds the copies that divergent control flow needs.
//!
//! Assumes structured control flow and no pending replacements. Ensures that variance is known and divergent loops are
//! marked. Whatever leaves such a loop, or goes to a block that lanes wait for, does so in a VGPR, booleans included,
//! where each lane keeps its own copy. Scalar parameters are left only where the whole wave comes over one edge.

use rustc_hash::FxHashMap;
use wavelift_cfg::{BlockMap, Structure};
use wavelift_lir::{Block, Builder, Def, Function, Homes, Inst, Op, Relation, Terminator, Value, Variance};

use crate::variance::{Divergence, find_variance};

pub fn find_uniformity(builder: &mut Builder, structure: &Structure) {
    let function = &mut *builder.function;
    let Divergence { homes, exits, is_waited_for } = find_variance(function, structure);
    for (header, exits) in &exits {
        function.blocks[header].is_divergent_loop = exits.is_some();
    }
    if exits.values().any(Option::is_some) {
        copy_out_of_loops(function, structure, &homes);
    }
    pass_booleans_as_dwords(function, structure, &is_waited_for);
    copy_args_before_branches(function, structure);
}

/// A new instruction whose result is divergent, and that result.
fn new_divergent_inst(function: &mut Function, op: Op, args: &[Value]) -> (Inst, Value) {
    let inst = function.new_inst(op, args);
    let result = function.insts[inst].result(0);
    function.values[result].facts.variance = Variance::Divergent;
    (inst, result)
}

/// Copies a value to a VGPR at the end of a block. A boolean becomes 1 or 0.
fn copy_to_vgpr(function: &mut Function, block: Block, value: Value) -> Value {
    function.line = function.values[value].line;
    let dword = match value {
        Value::FALSE => Value::ZERO,
        Value::TRUE => Value::ONE,
        _ if function.facts(value).is_boolean => {
            let (select, bit) = new_divergent_inst(function, Op::Select, &[value, Value::ONE, Value::ZERO]);
            function.blocks[block].insts.push(select);
            bit
        }
        _ => value,
    };
    let (inst, copy) = new_divergent_inst(function, Op::PerLane, &[dword]);
    function.blocks[block].insts.push(inst);
    copy
}

/// Makes the uses of a value after its divergent loop take an [`Op::PerLane`] copy that was made inside. For a VGPR the
/// copy costs nothing. No fold or pattern can look through it, to scalars that have moved on or masks of other lanes.
fn copy_out_of_loops(function: &mut Function, structure: &Structure, homes: &Homes) {
    let mut copies = FxHashMap::<Value, Value>::default();
    for block in function.blocks.keys() {
        let mut insts = Vec::with_capacity(function.blocks[block].insts.len());
        let mut usable_here = |function: &mut Function, insts: &mut Vec<Inst>, value: Value| {
            let home = homes[value];
            if !function.leaves_divergent_loop(structure, home, block) {
                return value;
            }
            let copy = *copies.entry(value).or_insert_with(|| copy_to_vgpr(function, home, value));
            if !function.facts(value).is_boolean {
                return copy;
            }
            let (inst, test) = new_divergent_inst(function, Op::Compare(Relation::Unequal), &[copy, Value::ZERO]);
            insts.push(inst);
            test
        };
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            for index in 0..function.args(inst).len() {
                function.args_mut(inst)[index] = usable_here(function, &mut insts, function.args(inst)[index]);
            }
            insts.push(inst);
        }
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        terminator.map_values(|value| usable_here(function, &mut insts, value));
        function.blocks[block].insts = insts;
        function.blocks[block].terminator = terminator;
    }
}

/// Turns the boolean parameters of blocks that lanes wait for into dwords. Each edge writes a VGPR in its own lanes
/// only, but would overwrite the whole of a mask.
fn pass_booleans_as_dwords(function: &mut Function, structure: &Structure, is_waited_for: &BlockMap<bool>) {
    for block in function.blocks.keys().filter(|&block| is_waited_for[block]) {
        for index in 0..function.blocks[block].params.len() {
            let boolean = function.blocks[block].params[index];
            if !function.facts(boolean).is_boolean {
                continue;
            }
            function.line = function.values[boolean].line;
            let dword = function.new_param(false);
            function.values[dword].facts.variance = Variance::Divergent;
            function.blocks[block].params[index] = dword;
            let (test, _) = new_divergent_inst(function, Op::Compare(Relation::Unequal), &[dword, Value::ZERO]);
            function.keep_only_result(test, boolean);
            function.values[boolean].def = Def::Result(test);
            function.blocks[block].insts.insert(0, test);
            for &from in &structure.predecessors[block] {
                let copier = branch_before(function, structure, from).unwrap_or(from);
                let arg = copy_to_vgpr(function, copier, function.blocks[from].terminator.edges()[0].args[index]);
                function.blocks[from].terminator.edges_mut()[0].args[index] = arg;
            }
        }
    }
}

/// For an empty block on one side of a divergent branch, the block that branches.
fn branch_before(function: &Function, structure: &Structure, block: Block) -> Option<Block> {
    let data = &function.blocks[block];
    let is_empty = data.insts.is_empty() && data.params.is_empty();
    let &[from] = &structure.predecessors[block][..] else { return None };
    let Terminator::Branch(condition, _) = function.blocks[from].terminator else { return None };
    (is_empty && function.facts(condition).variance == Variance::Divergent).then_some(from)
}

/// Moves scalars into VGPRs ahead of a divergent branch, so that an edge needs no turn of its own under EXEC.
fn copy_args_before_branches(function: &mut Function, structure: &Structure) {
    for block in function.blocks.keys() {
        let Some(from) = branch_before(function, structure, block) else { continue };
        let Terminator::Jump(edge) = &function.blocks[block].terminator else { continue };
        let mut edge = edge.clone();
        for (arg, param) in edge.args.iter_mut().zip(function.blocks[edge.to].params.clone()) {
            let in_vgpr =
                |value| function.facts(value).variance != Variance::Scalar && !function.facts(value).is_boolean;
            if in_vgpr(param) && !in_vgpr(*arg) {
                *arg = copy_to_vgpr(function, from, *arg);
            }
        }
        function.blocks[block].terminator = Terminator::Jump(edge);
    }
}
