//! Turns the graph that one lane follows into the graph that the wave follows, with EXEC choosing the lanes.
//!
//! The wave runs the blocks in their order. Lanes that want a later block than the wave's next one *wait*: they leave
//! EXEC and are collected in a mask for that block. The wave always goes on to the earliest block that has lanes, so a
//! uniform branch stays a branch unless lanes wait for a block before its target. Which blocks can have waiting lanes at
//! each point is known here, and the masks are ordinary SSA values. Where there would be too many of them, lanes wait by
//! number instead.
//!
//! Assumes structured control flow and allocated VGPRs, so that an edge whose moves all vanished costs nothing.
//! Ensures that no block runs with an empty EXEC, except a short one that cannot have any effect then.

mod destinations;
mod numbers;
mod routes;
mod waiting;

use wavelift_cfg::{BlockMap, Graph};
use wavelift_isa::{Opcode, Processor, Reg};
use wavelift_mir::{Arg, Block, BlockData, Condition, Function, Inst, MaskOps, Op, Terminator, Var};

use self::destinations::Destinations;
use self::numbers::Numbers;
use self::routes::{Exec, Lanes, Route, Side, connect, join, merge_masks, pass_mask};
use self::waiting::{Entry, Waiting};

/// Running this many instructions with no lanes costs less than a branch around them.
const MAX_UNSKIPPED: usize = 8;

/// While lanes wait for this many blocks in SGPRs, they wait for any further one by number.
const MAX_MASKS: usize = 24;

/// Tells whether it used the spare VGPR. An error says which assumption did not hold.
pub fn linearise(
    function: &mut Function,
    processor: &Processor,
    ends_program: bool,
    spare_vgpr: Reg,
) -> Result<bool, &'static str> {
    let destinations = Destinations::of(function, ends_program);
    let end = destinations.end;
    let body_ends = function.block_map(BodyEnd { block: Block::ENTRY, index: 0, saved_exec: None });
    let lane_blocks = std::mem::take(&mut function.blocks);
    let mut lineariser = Lineariser {
        mask_ops: MaskOps::of(function.wave_size),
        numbers: Numbers { vgpr: Arg::Reg(spare_vgpr), ops: MaskOps::of(function.wave_size) },
        manners: Block::ENTRY.through(end).map(|_| None).collect(),
        function,
        processor,
        destinations: &destinations,
        body_ends,
        routes: Block::ENTRY.through(end).map(|_| Vec::new()).collect(),
        open_loops: Vec::new(),
        ends_program,
        deferred_outputs: None,
        current: Block::ENTRY,
    };
    for (block, data) in lane_blocks {
        if block == Block::ENTRY || !lineariser.routes[block].is_empty() {
            lineariser.build(block, data)?;
        }
    }
    let exit = lineariser.last_block();
    let uses_numbers = lineariser.manners.values().any(|&manner| manner == Some(Manner::ByNumber));
    if uses_numbers {
        lineariser.clear_numbers();
    }
    let routes_to_end = std::mem::take(&mut lineariser.routes[end]);
    let exit = function.blocks.push(exit);
    for route in routes_to_end {
        connect(function, route.from, route.side, exit);
    }
    Ok(uses_numbers)
}

/// How lanes wait for a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    InSgprs,
    ByNumber,
}

/// The place in the wave's graph where the instructions of a block of the lane's graph end.
#[derive(Clone, Copy)]
struct BodyEnd {
    block: Block,
    index: usize,
    /// The copy of EXEC that is made there, once a later block needs one.
    saved_exec: Option<Arg>,
}

/// A loop whose back edge is still to come.
struct OpenLoop {
    /// A block of the wave's graph.
    header: Block,
    waiting_at_header: Waiting,
    /// The blocks whose masks are the header's last parameters.
    exits: Vec<Block>,
}

/// A branch on a mask, with its targets resolved.
struct DivergentBranch {
    mask: Arg,
    /// The bits of inactive lanes are zero.
    is_exact: bool,
    taken: Block,
    otherwise: Block,
}

/// Its tables are by block of the lane's graph.
struct Lineariser<'a> {
    /// Its blocks are those of the wave's graph so far.
    function: &'a mut Function,
    processor: &'a Processor,
    mask_ops: &'static MaskOps,
    numbers: Numbers,
    /// Settled when lanes first wait for the block.
    manners: BlockMap<Option<Manner>>,
    destinations: &'a Destinations,
    body_ends: BlockMap<BodyEnd>,
    routes: BlockMap<Vec<Route>>,
    open_loops: Vec<OpenLoop>,
    ends_program: bool,
    /// The arguments of an exit that the wave could not take at once, as lanes may have been waiting.
    deferred_outputs: Option<Vec<Arg>>,
    /// The block of the wave's graph that is being filled.
    current: Block,
}

impl Lineariser<'_> {
    fn build(&mut self, block: Block, mut data: BlockData) -> Result<(), &'static str> {
        let mut lanes = self.enter(block, std::mem::take(&mut data.params))?;
        if lanes.exec == Exec::MaybeEmpty && !self.may_run_without_lanes(block, &data, &lanes.waiting) {
            self.skip_if_no_lanes(&lanes.waiting);
            lanes.exec = Exec::NonEmpty;
        }

        // The body is the longer part, so its memory is the one that is kept.
        let insts = &mut self.function.blocks[self.current].insts;
        let exec_setup = std::mem::replace(insts, data.insts);
        insts.splice(..0, exec_setup);
        self.body_ends[block] = BodyEnd { block: self.current, index: insts.len(), saved_exec: None };

        match data.terminator {
            Terminator::Jump(to) if to <= block => self.close_loop(&lanes.waiting, data.args)?,
            Terminator::Jump(to) => self.leave(Side::Otherwise, self.destinations.resolve(to), lanes, data.args),
            Terminator::Exit => self.exit(lanes, data.args),
            Terminator::Branch { condition, taken, otherwise } => {
                let taken = self.destinations.resolve(taken);
                let otherwise = self.destinations.resolve(otherwise);
                if taken == otherwise {
                    self.leave(Side::Otherwise, taken, lanes, Vec::new());
                } else if let Condition::Lanes { mask, is_exact } = condition {
                    self.diverge(block, &DivergentBranch { mask, is_exact, taken, otherwise }, lanes.waiting);
                } else {
                    self.end_with_branch(condition);
                    self.leave(Side::Taken, taken, lanes.clone(), Vec::new());
                    self.leave(Side::Otherwise, otherwise, lanes, Vec::new());
                }
            }
        }
        Ok(())
    }

    /// Ends the current block with an exit that passes these outputs.
    ///
    /// The wave cannot return while lanes wait for a later block, as they may for a loop that never ends. It then goes on
    /// to that block, and returns from the last.
    fn exit(&mut self, lanes: Lanes, outputs: Vec<Arg>) {
        let returns = !self.ends_program || !outputs.is_empty();
        if returns && lanes.waiting.first_block().is_some() {
            self.deferred_outputs = Some(outputs);
        } else if !outputs.is_empty() {
            self.function.blocks[self.current].args = outputs;
            return;
        }
        self.leave(Side::Otherwise, self.destinations.end, lanes, Vec::new());
    }

    /// The block that ends the wave's graph. If it stands for an exit that was deferred, it gives all lanes back.
    fn last_block(&mut self) -> BlockData {
        let Some(args) = self.deferred_outputs.take() else { return BlockData::default() };
        let all_lanes = self.saved_exec(Block::ENTRY);
        BlockData { insts: vec![Inst::new(self.mask_ops.mov, &[Arg::EXEC, all_lanes])], args, ..BlockData::default() }
    }

    /// Starts a block: joins the routes to it, and gives EXEC its lanes.
    fn enter(&mut self, block: Block, mut params: Vec<Var>) -> Result<Lanes, &'static str> {
        let mut routes = std::mem::take(&mut self.routes[block]);
        if routes.iter().any(|route| route.args.len() != params.len()) {
            return Err("lanes wait for a block that has scalar parameters");
        }
        let is_awaited = routes.iter().any(|route| route.lanes.waiting.first_block() == Some(block));
        let equivalent = self.destinations.equivalent(block);
        let has_lanes = equivalent.is_some() || routes.iter().all(|route| route.lanes.exec == Exec::NonEmpty);

        // If EXEC is stale on one route, the block must ignore it on all. The others then hand their lanes over by mask.
        let keeps_exec = routes.iter().any(|route| route.lanes.exec.may_have_lanes())
            && routes.iter().all(|route| route.lanes.exec != Exec::Stale);
        for route in &mut routes {
            if !keeps_exec && route.lanes.exec.may_have_lanes() {
                self.add_waiting(&mut route.lanes.waiting, block, Arg::EXEC, &mut route.insts);
            }
        }

        let exits = self.prepare_loop_exits(block, &mut routes);
        let mut waiting = merge_masks(self.function, &mut routes, &exits, &mut params);
        self.current = join(self.function, routes, params);
        if self.destinations.is_header(block) {
            self.open_loops.push(OpenLoop { header: self.current, waiting_at_header: waiting.clone(), exits });
        }

        if is_awaited && waiting.numbered.remove_if_first(block) {
            let all_lanes = self.saved_exec(Block::ENTRY);
            self.function.blocks[self.current].insts = self.numbers.wake(self.function, all_lanes, block, keeps_exec);
        } else if is_awaited && let Some(mask) = waiting.take_first(block) {
            if let Some(earlier) = equivalent {
                let saved_exec = self.saved_exec(earlier);
                self.emit(self.mask_ops.mov, &[Arg::EXEC, saved_exec]);
            } else if keeps_exec {
                self.emit(self.mask_ops.or, &[Arg::EXEC, Arg::EXEC, mask]);
            } else {
                self.emit(self.mask_ops.mov, &[Arg::EXEC, mask]);
            }
        }
        Ok(Lanes { exec: if has_lanes { Exec::NonEmpty } else { Exec::MaybeEmpty }, waiting })
    }

    /// In a divergent loop, lanes may wait for each exit from the header on, as they may have left in an earlier
    /// iteration. This adds the exits to the routes, and gives those whose masks change in the loop.
    fn prepare_loop_exits(&mut self, header: Block, routes: &mut [Route]) -> Vec<Block> {
        let mut exits: Vec<Block> = self.destinations.divergent_exits(header).collect();
        exits.retain(|&exit| exit != self.destinations.end);
        exits.sort_unstable();
        exits.dedup();
        for route in routes {
            for &exit in &exits {
                match self.manner(exit, &route.lanes.waiting) {
                    Manner::InSgprs => _ = route.lanes.waiting.insert(exit),
                    Manner::ByNumber => route.lanes.waiting.numbered.insert(exit),
                }
            }
        }
        exits.retain(|&exit| self.destinations.needs_mask(exit) && self.manners[exit] != Some(Manner::ByNumber));
        exits
    }

    fn manner(&mut self, block: Block, waiting: &Waiting) -> Manner {
        let has_room = waiting.entries().len() < MAX_MASKS;
        *self.manners[block].get_or_insert(if has_room { Manner::InSgprs } else { Manner::ByNumber })
    }

    /// No lane has a number at the start, or after a call, which may overwrite the VGPR in the lanes that make it.
    fn clear_numbers(&mut self) {
        for data in self.function.blocks.values_mut() {
            if let Some(last_call) = data.insts.iter().rposition(|inst| inst.op == Op::Call) {
                data.insts.insert(last_call + 1, self.numbers.clear());
            }
        }
        self.function.blocks[Block::ENTRY].insts.insert(0, self.numbers.clear());
    }

    /// The copy of the EXEC that an earlier block ran with, which is added if it is new.
    fn saved_exec(&mut self, block: Block) -> Arg {
        let body_end = &mut self.body_ends[block];
        *body_end.saved_exec.get_or_insert_with(|| {
            let saved = self.function.new_mask();
            let copy = Inst::new(self.mask_ops.mov, &[saved, Arg::EXEC]);
            self.function.blocks[body_end.block].insts.insert(body_end.index, copy);
            saved
        })
    }

    /// Whether a block is short and has no effect without lanes, and the wave goes the same way after it as without it.
    fn may_run_without_lanes(&self, block: Block, data: &BlockData, waiting: &Waiting) -> bool {
        let Terminator::Jump(to) = data.terminator else { return false };
        let runs_into_join = to > block
            && data.args.is_empty()
            && waiting.first_block().is_some_and(|first| first <= self.destinations.resolve(to));
        // A matrix instruction ignores EXEC, and so would overwrite the registers of the lanes that wait. Inline assembly
        // may have such an instruction, and may be of any length.
        let is_harmless = |inst: &Inst| {
            let row = inst.opcode().map(|opcode| opcode.row());
            let is_opaque = inst.is_assembly() && !inst.is_blank();
            !inst.is_ordered && !is_opaque && row.is_none_or(|row| row.memory.is_none() && !row.is_product())
        };
        runs_into_join && data.insts.len() <= MAX_UNSKIPPED && data.insts.iter().all(is_harmless)
    }

    /// Branches to the first block that lanes wait for if EXEC is empty, and otherwise goes on in a new block.
    fn skip_if_no_lanes(&mut self, waiting: &Waiting) {
        self.end_with_branch(Condition::NoLanes);
        let no_lanes = Lanes { exec: Exec::Empty, waiting: waiting.clone() };
        self.leave(Side::Taken, self.destinations.end, no_lanes, Vec::new());
        let body = self.function.blocks.push(BlockData::default());
        connect(self.function, self.current, Side::Otherwise, body);
        self.current = body;
    }

    /// Ends `block`. The side that the wave runs next keeps its lanes in EXEC, and those of any other side wait.
    fn diverge(&mut self, block: Block, branch: &DivergentBranch, mut waiting: Waiting) {
        let &DivergentBranch { mask, is_exact, taken, otherwise } = branch;
        let ops = self.mask_ops;
        let next = waiting.next_block(taken.min(otherwise));

        let mut insts = Vec::new();
        for (side, target, narrow) in [(Side::Taken, taken, ops.and), (Side::Otherwise, otherwise, ops.and_not)] {
            if target == next {
                continue;
            }
            let mut lanes = mask;
            let is_mask_enough = is_exact && side == Side::Taken;
            let needs_lanes = self.destinations.needs_mask(target)
                || target != self.destinations.end && self.manner(target, &waiting) == Manner::ByNumber;
            if needs_lanes && !is_mask_enough {
                lanes = self.function.new_mask();
                insts.push(Inst::new(narrow, &[lanes, Arg::EXEC, mask]));
            }
            self.add_waiting(&mut waiting, target, lanes, &mut insts);
        }
        self.function.blocks[self.current].insts.append(&mut insts);

        let mut exec = Exec::MaybeEmpty;
        if next == taken {
            self.narrow_exec(block, mask, ops.and, ops.and_saveexec);
        } else if next == otherwise {
            self.narrow_exec(block, mask, ops.and_not, ops.and_not_saveexec);
        } else {
            exec = Exec::Stale;
        }
        self.leave(Side::Otherwise, next, Lanes { exec, waiting }, Vec::new());
    }

    /// Combines EXEC with a mask at the end of `block`. `saving` does the same as `plain`, and also gives the old EXEC.
    fn narrow_exec(&mut self, block: Block, mask: Arg, plain: Opcode, saving: Opcode) {
        if self.destinations.is_restored(block) && self.processor.supports(saving) {
            let saved = self.function.new_mask();
            self.body_ends[block].saved_exec = Some(saved);
            self.emit(saving, &[saved, mask]);
        } else {
            self.emit(plain, &[Arg::EXEC, Arg::EXEC, mask]);
        }
    }

    /// Sends the wave from the current block toward `wanted`, or to an earlier block that lanes wait for.
    fn leave(&mut self, side: Side, wanted: Block, mut lanes: Lanes, args: Vec<Arg>) {
        let next = lanes.waiting.next_block(wanted);
        let mut insts = Vec::new();
        if next != wanted && lanes.exec.may_have_lanes() {
            self.add_waiting(&mut lanes.waiting, wanted, Arg::EXEC, &mut insts);
            lanes.exec = Exec::Stale;
        }
        self.routes[next].push(Route { from: self.current, side, lanes, insts, args });
    }

    /// Makes the lanes of a mask wait for a block, by instructions that are appended to `insts`.
    fn add_waiting(&mut self, waiting: &mut Waiting, block: Block, lanes: Arg, insts: &mut Vec<Inst>) {
        if block == self.destinations.end {
            return;
        }
        if self.manner(block, waiting) == Manner::ByNumber {
            waiting.numbered.insert(block);
            return self.numbers.mark(self.function, lanes, block, insts);
        }
        let mask = waiting.insert(block);
        if !self.destinations.needs_mask(block) {
            return;
        }
        let old = *mask;
        if old == Arg::ZERO && lanes != Arg::EXEC {
            *mask = lanes;
            return;
        }
        *mask = self.function.new_mask();
        insts.push(if old == Arg::ZERO {
            Inst::new(self.mask_ops.mov, &[*mask, lanes])
        } else {
            Inst::new(self.mask_ops.or, &[*mask, old, lanes])
        });
    }

    fn close_loop(&mut self, waiting: &Waiting, mut args: Vec<Arg>) -> Result<(), &'static str> {
        let OpenLoop { header, waiting_at_header, exits } =
            self.open_loops.pop().ok_or("a back edge closes no loop")?;
        let is_expected = |entry: &Entry| waiting_at_header.entries().contains(entry) || exits.contains(&entry.block);
        if !waiting.entries().iter().all(is_expected) {
            return Err("lanes leave a loop that was found uniform");
        }
        for &exit in &exits {
            pass_mask(self.function, waiting.mask(exit), &mut args);
        }
        let latch = &mut self.function.blocks[self.current];
        latch.terminator = Terminator::Jump(header);
        latch.args = args;
        Ok(())
    }

    /// The targets are set later, when they are built.
    fn end_with_branch(&mut self, condition: Condition) {
        let branch = Terminator::Branch { condition, taken: Block::ENTRY, otherwise: Block::ENTRY };
        self.function.blocks[self.current].terminator = branch;
    }

    fn emit(&mut self, opcode: Opcode, args: &[Arg]) {
        self.function.blocks[self.current].insts.push(Inst::new(opcode, args));
    }
}
