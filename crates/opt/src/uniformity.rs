//! Finds how each value varies between lanes, and which loops lanes leave at different times.
//!
//! Variance spreads along data flow, and from control flow in two ways. Both are read off the path that the wave
//! will take, which runs the blocks in order while lanes wait for later ones:
//! - a block for which lanes wait gets its lanes over several edges at once, so its parameters are divergent;
//! - a loop that the wave stays in while lanes wait outside it is divergent, and so is any later use of its values.
//!
//! Assumes structured control flow. Ensures that what crosses either way does so in a VGPR, booleans included, where
//! each lane keeps its own copy. Scalar parameters are left only where the whole wave comes over one edge.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use wavelift_cfg::{BlockList, BlockMap, Graph, Structure};
use wavelift_lir::{Block, Builder, Def, Edge, Function, Homes, Inst, Op, Relation, Terminator, Value, Variance};

#[derive(Clone, Copy)]
enum User {
    Inst(Inst),
    Param(Value),
}

/// The users of each value with their blocks, as linked lists in one table.
struct Uses {
    first: Vec<u32>,
    entries: Vec<(User, Block, u32)>,
}

impl Uses {
    const END: u32 = u32::MAX;

    fn new(function: &Function) -> Self {
        let mut uses =
            Self { first: vec![Self::END; function.values.len()], entries: Vec::with_capacity(function.insts.len()) };
        for (block, data) in &function.blocks {
            let mut add = |value: Value, user: User| {
                if function.as_constant(value).is_none() {
                    let next = std::mem::replace(&mut uses.first[value.index()], uses.entries.len() as u32);
                    uses.entries.push((user, block, next));
                }
            };
            for &inst in data.insts.iter().filter(|&&inst| can_rise(function, inst)) {
                function.args(inst).iter().for_each(|&arg| add(arg, User::Inst(inst)));
            }
            for edge in data.terminator.edges() {
                edge.args
                    .iter()
                    .zip(&function.blocks[edge.to].params)
                    .for_each(|(&arg, &param)| add(arg, User::Param(param)));
            }
        }
        uses
    }

    fn of(&self, value: Value) -> impl Iterator<Item = (User, Block)> {
        let entry = |index: u32| self.entries.get(index as usize);
        std::iter::successors(entry(self.first[value.index()]), move |found| entry(found.2))
            .map(|found| (found.0, found.1))
    }
}

fn can_rise(function: &Function, inst: Inst) -> bool {
    function.insts[inst].results().any(|result| function.facts(result).variance != Variance::Divergent)
}

struct Analysis<'a> {
    function: &'a mut Function,
    structure: &'a Structure,
    uses: &'a Uses,
    homes: Homes,
    exits: BlockMap<Option<Vec<Block>>>,
    is_waited_for: BlockMap<bool>,
    changed: bool,
}

pub fn find_uniformity(builder: &mut Builder, structure: &Structure) {
    let Divergence { homes, exits, is_waited_for } = analyse(builder.function, structure);
    for (header, exits) in &exits {
        builder.function.blocks[header].is_divergent_loop = exits.is_some();
    }
    if exits.values().any(Option::is_some) {
        copy_out_of_loops(builder, structure, &homes);
    }
    pass_booleans_as_dwords(builder, structure, &is_waited_for);
    copy_args_before_branches(builder, structure);
}

/// What the analysis found out about control flow.
pub struct Divergence {
    homes: Homes,
    /// By header: for a divergent loop, the blocks that its exits lead to.
    exits: BlockMap<Option<Vec<Block>>>,
    is_waited_for: BlockMap<bool>,
}

/// Sets the variance of every value, and changes nothing else.
pub fn analyse(function: &mut Function, structure: &Structure) -> Divergence {
    for block in function.blocks.keys() {
        for index in 0..function.blocks[block].insts.len() {
            function.update_variance(function.blocks[block].insts[index]);
        }
    }
    let uses = Uses::new(function);
    let mut analysis = Analysis {
        structure,
        uses: &uses,
        homes: function.homes(),
        exits: function.block_map(None),
        is_waited_for: function.block_map(false),
        changed: true,
        function,
    };
    analysis.raise_params_to_args();
    while std::mem::take(&mut analysis.changed) {
        analysis.follow_wave();
    }
    let Analysis { homes, exits, is_waited_for, .. } = analysis;
    Divergence { homes, exits, is_waited_for }
}

impl Analysis<'_> {
    fn raise(&mut self, value: Value, variance: Variance) {
        let mut waiting = SmallVec::<[(Value, Variance); 16]>::from_slice(&[(value, variance)]);
        while let Some((value, variance)) = waiting.pop() {
            let own = &mut self.function.values[value].facts.variance;
            if *own >= variance {
                continue;
            }
            (*own, self.changed) = (variance, true);
            for (user, _) in self.uses.of(value) {
                match user {
                    User::Param(param) => waiting.push((param, variance)),
                    User::Inst(inst) => {
                        let variance = self.function.variance_from_args(inst);
                        waiting.extend(self.function.insts[inst].results().map(|result| (result, variance)));
                    }
                }
            }
        }
    }

    fn raise_params_to_args(&mut self) {
        for block in self.function.blocks.keys() {
            let Terminator::Jump(Edge { to, ref args }) = self.function.blocks[block].terminator else { continue };
            for index in 0..args.len() {
                let arg = self.function.blocks[block].terminator.edges()[0].args[index];
                self.raise(self.function.blocks[to].params[index], self.function.facts(arg).variance);
            }
        }
    }

    /// Walks the wave's path once, carrying to each block the sorted list of blocks that lanes may be waiting for.
    fn follow_wave(&mut self) {
        let mut arriving = self.function.block_map(SmallVec::<[Block; 4]>::new());
        for block in arriving.keys() {
            let mut waiting = std::mem::take(&mut arriving[block]);
            waiting.extend(self.exits[block].iter().flatten().copied());
            waiting.sort_unstable();
            waiting.dedup();
            if waiting.first() == Some(&block) {
                waiting.remove(0);
                self.mark_waited_for(block);
            }
            let successors: BlockList = self.function.successors(block).filter(|&to| to > block).collect();
            let splits = self.splits_lanes(block);
            // One way on for each group of lanes that can take the wave with it.
            for group in successors.chunks(if splits { 2 } else { 1 }).chain(successors.is_empty().then_some(&[][..])) {
                let Some(&next) = group.iter().chain(waiting.first()).min() else { continue };
                arriving[next].extend_from_slice(&waiting);
                for &to in group.iter().filter(|&&to| to != next) {
                    arriving[next].push(to);
                    let structure = self.structure;
                    structure
                        .loops_left(block, to)
                        .filter(|&header| next <= structure.latch(header))
                        .for_each(|header| self.mark_divergent(header));
                }
            }
        }
    }

    fn splits_lanes(&self, block: Block) -> bool {
        let Terminator::Branch(condition, _) = self.function.blocks[block].terminator else { return false };
        let mut left = self.structure.loops_left(self.homes[condition], block);
        self.function.facts(condition).variance == Variance::Divergent
            || left.any(|header| self.exits[header].is_some())
    }

    fn mark_waited_for(&mut self, block: Block) {
        if !std::mem::replace(&mut self.is_waited_for[block], true) {
            for param in self.function.blocks[block].params.clone() {
                self.raise(param, Variance::Divergent);
            }
        }
    }

    fn mark_divergent(&mut self, header: Block) {
        if self.exits[header].is_some() {
            return;
        }
        let (latch, function) = (self.structure.latch(header), &*self.function);
        let blocks = || header.through(latch);
        let exits = self.structure.exits(function, header);
        let values = blocks().flat_map(|block| {
            let data = &function.blocks[block];
            data.params.iter().copied().chain(data.insts.iter().flat_map(|&inst| function.insts[inst].results()))
        });
        let later_users: Vec<_> =
            values.flat_map(|value| self.uses.of(value)).filter(|&(_, block)| block > latch).collect();
        (self.exits[header], self.changed) = (Some(exits), true);
        for (user, _) in later_users {
            match user {
                User::Param(param) => self.raise(param, Variance::Divergent),
                User::Inst(inst) if self.function.insts[inst].op.gathers_lanes() => {}
                User::Inst(inst) => {
                    self.function.insts[inst].results().for_each(|result| self.raise(result, Variance::Divergent))
                }
            }
        }
    }
}

/// A new instruction whose result is divergent, and that result.
fn divergent(function: &mut Function, op: Op, args: &[Value]) -> (Inst, Value) {
    let inst = function.new_inst(op, args);
    let result = function.insts[inst].result(0);
    function.values[result].facts.variance = Variance::Divergent;
    (inst, result)
}

/// Copies a value to a VGPR at the end of a block. A boolean becomes 1 or 0.
fn to_vgpr(function: &mut Function, block: Block, value: Value) -> Value {
    function.line = function.values[value].line;
    let dword = match value {
        Value::FALSE => Value::ZERO,
        Value::TRUE => Value::ONE,
        _ if function.facts(value).is_boolean => {
            let (select, bit) = divergent(function, Op::Select, &[value, Value::ONE, Value::ZERO]);
            function.blocks[block].insts.push(select);
            bit
        }
        _ => value,
    };
    let (inst, copy) = divergent(function, Op::PerLane, &[dword]);
    function.blocks[block].insts.push(inst);
    copy
}

/// Makes the uses of a value after its divergent loop take an [`Op::PerLane`] copy that was made inside. For a VGPR the
/// copy costs nothing. No fold or pattern can look through it, to scalars that have moved on or masks of other lanes.
fn copy_out_of_loops(builder: &mut Builder, structure: &Structure, homes: &Homes) {
    let function = &mut *builder.function;
    let mut copies = FxHashMap::<Value, Value>::default();
    for block in function.blocks.keys() {
        let mut insts = Vec::with_capacity(function.blocks[block].insts.len());
        let mut carried = |function: &mut Function, insts: &mut Vec<Inst>, value: Value| {
            let (home, facts) = (homes[value], function.facts(value));
            if !function.leaves_divergent_loop(structure, home, block) {
                return value;
            }
            let copy = *copies.entry(value).or_insert_with(|| to_vgpr(function, home, value));
            if !facts.is_boolean {
                return copy;
            }
            let (inst, test) = divergent(function, Op::Compare(Relation::Unequal), &[copy, Value::ZERO]);
            insts.push(inst);
            test
        };
        for inst in std::mem::take(&mut function.blocks[block].insts) {
            for index in 0..function.args(inst).len() {
                function.args_mut(inst)[index] = carried(function, &mut insts, function.args(inst)[index]);
            }
            insts.push(inst);
        }
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        terminator.map_values(|value| carried(function, &mut insts, value));
        (function.blocks[block].insts, function.blocks[block].terminator) = (insts, terminator);
    }
}

/// A mask cannot be merged by writing it on each edge, as a VGPR can.
fn pass_booleans_as_dwords(builder: &mut Builder, structure: &Structure, is_waited_for: &BlockMap<bool>) {
    let function = &mut *builder.function;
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
            let (test, _) = divergent(function, Op::Compare(Relation::Unequal), &[dword, Value::ZERO]);
            function.keep_only_result(test, boolean);
            function.values[boolean].def = Def::Result(test);
            function.blocks[block].insts.insert(0, test);
            for &from in &structure.predecessors[block] {
                let place = branch_before(function, structure, from).unwrap_or(from);
                let arg = to_vgpr(function, place, function.blocks[from].terminator.edges()[0].args[index]);
                function.blocks[from].terminator.edges_mut()[0].args[index] = arg;
            }
        }
    }
}

/// For an empty block on one side of a divergent branch, the block that branches.
fn branch_before(function: &Function, structure: &Structure, block: Block) -> Option<Block> {
    let data = &function.blocks[block];
    let (&[from], [], []) = (&structure.predecessors[block][..], &data.insts[..], &data.params[..]) else {
        return None;
    };
    let Terminator::Branch(condition, _) = function.blocks[from].terminator else { return None };
    (function.facts(condition).variance == Variance::Divergent).then_some(from)
}

/// Moves scalars into VGPRs ahead of a divergent branch, so that an edge needs no turn of its own under EXEC.
fn copy_args_before_branches(builder: &mut Builder, structure: &Structure) {
    let function = &mut *builder.function;
    for block in function.blocks.keys() {
        let (Some(from), Terminator::Jump(edge)) =
            (branch_before(function, structure, block), &function.blocks[block].terminator)
        else {
            continue;
        };
        let mut edge = edge.clone();
        for (arg, param) in edge.args.iter_mut().zip(function.blocks[edge.to].params.clone()) {
            let in_vgpr =
                |value| function.facts(value).variance != Variance::Scalar && !function.facts(value).is_boolean;
            if in_vgpr(param) && !in_vgpr(*arg) {
                *arg = to_vgpr(function, from, *arg);
            }
        }
        function.blocks[block].terminator = Terminator::Jump(edge);
    }
}
