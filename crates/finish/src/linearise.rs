//! Turns the graph that one lane follows into the graph that the wave follows, with EXEC choosing the lanes.
//!
//! The wave runs the blocks in their order. Lanes that want a later block than the wave's next one are *parked*: they
//! leave EXEC and are collected in a mask for that block. The wave always goes on to the earliest block that has
//! lanes, so a uniform branch stays a branch unless lanes are parked before its target. Which blocks can have parked
//! lanes at each point is known here, and the masks are ordinary SSA values.
//!
//! Assumes structured control flow and allocated VGPRs, so that an edge whose moves all vanished costs nothing.
//! Ensures that no block runs with an empty EXEC, except a short one that cannot have any effect then.

use smallvec::SmallVec;
use wavelift_cfg::{BlockMap, Graph, Structure};
use wavelift_isa::Opcode::{self, *};
use wavelift_isa::Processor;
use wavelift_mir::{Arg, Block, BlockData, Condition, Function, Inst, Terminator, Var};

/// Running this many instructions with no lanes costs less than a branch around them.
const MOST_UNSKIPPED: usize = 8;

/// The blocks that may have parked lanes, in order, each with its mask: a pair, or zero while none is known.
type Parked = SmallVec<[(Block, Arg); 4]>;

/// What EXEC holds on the way to a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exec {
    /// Lanes for that block, at least one.
    Some,
    /// Lanes for that block, perhaps none.
    Maybe,
    Zero,
    /// Lanes that were parked or have ended.
    Stale,
}

/// An edge of the wave's graph whose target is not yet built.
struct Route {
    from: Block,
    /// For a branch, whether this is its taken edge.
    is_taken: bool,
    parked: Parked,
    exec: Exec,
    /// What must run on this edge alone.
    insts: Vec<Inst>,
    /// For the scalar parameters of the block that the lanes in EXEC are going to.
    args: Vec<Arg>,
}

struct Lineariser<'a> {
    source: BlockMap<BlockData>,
    function: &'a mut Function,
    structure: &'a Structure,
    /// For the header of each divergent loop, the blocks that its exits lead to.
    divergent_exits: BlockMap<Vec<Block>>,
    processor: &'a Processor,
    /// Where an edge to each block really leads, past empty blocks. The block after the last stands for the end of the program.
    destinations: BlockMap<Block>,
    /// Whether a later block gets back exactly the lanes that each block has.
    is_restored: BlockMap<bool>,
    /// For each block, the end of its body and the copy of EXEC made there, if there is one.
    saves: BlockMap<(Block, usize, Option<Arg>)>,
    routes: BlockMap<Vec<Route>>,
    /// For the loops that are open: the built header, and the blocks whose masks are its last parameters.
    loops: Vec<(Block, Parked, Vec<Block>)>,
    current: Block,
}

pub fn linearise(function: &mut Function, processor: &Processor, ends_program: bool) -> Result<(), &'static str> {
    let structure = Structure::of(function);
    let exits = |(header, data): (Block, &BlockData)| {
        if data.is_divergent_loop { structure.exits(function, header) } else { Vec::new() }
    };
    let blocks_and_end = Block::ENTRY.through(function.blocks.next_key());
    let mut this = Lineariser {
        structure: &structure,
        divergent_exits: function.blocks.iter().map(exits).collect(),
        processor,
        destinations: blocks_and_end.clone().collect(),
        is_restored: function.block_map(false),
        saves: function.block_map((Block::ENTRY, 0, None)),
        routes: blocks_and_end.map(|_| Vec::new()).collect(),
        loops: Vec::new(),
        current: Block::ENTRY,
        source: std::mem::take(&mut function.blocks),
        function,
    };
    this.bypass_empty_blocks(ends_program);
    for block in this.source.keys() {
        if block == Block::ENTRY || !this.routes[block].is_empty() {
            this.build(block)?;
        }
    }
    let routes = std::mem::take(&mut this.routes[this.source.next_key()]);
    let end = this.function.blocks.push(BlockData::default());
    routes.iter().for_each(|route| this.connect(route.from, route.is_taken, end));
    Ok(())
}

impl Lineariser<'_> {
    fn end(&self) -> Block {
        self.source.next_key()
    }

    /// The block whose EXEC this one can simply take back.
    fn equivalent(&self, block: Block) -> Option<Block> {
        if block == self.end() { None } else { self.structure.equivalent(block) }
    }

    fn needs_mask(&self, block: Block) -> bool {
        block != self.end() && self.equivalent(block).is_none()
    }

    /// Code that runs on after the function needs all its lanes back, so they are not simply dropped at an exit.
    fn bypass_empty_blocks(&mut self, ends_program: bool) {
        for (block, data) in self.source.iter().skip(1).rev() {
            let is_empty = data.insts.is_empty() && data.args.is_empty() && data.params.is_empty();
            self.destinations[block] = match data.terminator {
                Terminator::Exit if is_empty && ends_program => self.end(),
                Terminator::Jump(next) if is_empty && next > block => {
                    let last = self.destinations[next];
                    let is_anchor = self.structure.is_header(next) || self.equivalent(next) == Some(block);
                    if is_anchor || !self.needs_mask(block) && self.needs_mask(last) { block } else { last }
                }
                _ => block,
            };
            if let Some(anchor) = self.equivalent(block).filter(|_| self.destinations[block] == block) {
                self.is_restored[anchor] = true;
            }
        }
    }

    fn emit(&mut self, opcode: Opcode, args: &[Arg]) {
        self.function.blocks[self.current].insts.push(Inst::new(opcode, args));
    }

    fn new_mask(&mut self) -> Arg {
        self.function.new_mask()
    }

    /// Adds lanes to a block's mask, by instructions appended to `insts`.
    fn park(&mut self, parked: &mut Parked, block: Block, lanes: Arg, insts: &mut Vec<Inst>) {
        if block == self.end() {
            return;
        }
        let at = parked.partition_point(|&(other, _)| other < block);
        if parked.get(at).is_none_or(|&(other, _)| other != block) {
            parked.insert(at, (block, Arg::ZERO));
        }
        let old = parked[at].1;
        parked[at].1 = match (old, lanes) {
            _ if lanes == Arg::ZERO || !self.needs_mask(block) => old,
            (Arg::ZERO, Arg::Pair(_)) => lanes,
            _ => {
                let new = self.new_mask();
                insts.push(if old == Arg::ZERO {
                    Inst::new(s_mov_b64, &[new, lanes])
                } else {
                    Inst::new(s_or_b64, &[new, old, lanes])
                });
                new
            }
        };
    }

    /// Sends the wave from the current block toward `wanted`, or to an earlier block that has parked lanes.
    fn leave(&mut self, is_taken: bool, wanted: Block, mut parked: Parked, mut exec: Exec, args: Vec<Arg>) {
        let next = parked.first().map_or(wanted, |&(first, _)| first.min(wanted));
        let mut insts = Vec::new();
        if next != wanted && matches!(exec, Exec::Some | Exec::Maybe) {
            self.park(&mut parked, wanted, Arg::EXEC, &mut insts);
            exec = Exec::Stale;
        }
        self.routes[next].push(Route { from: self.current, is_taken, parked, exec, insts, args });
    }

    fn connect(&mut self, from: Block, is_taken: bool, to: Block) {
        match &mut self.function.blocks[from].terminator {
            Terminator::Branch { taken, otherwise, .. } => *(if is_taken { taken } else { otherwise }) = to,
            terminator => *terminator = Terminator::Jump(to),
        }
    }

    fn branch(&mut self, condition: Condition) {
        self.function.blocks[self.current].terminator =
            Terminator::Branch { condition, taken: Block::ENTRY, otherwise: Block::ENTRY };
    }

    fn build(&mut self, block: Block) -> Result<(), &'static str> {
        let data = std::mem::take(&mut self.source[block]);
        let (parked, mut exec) = self.enter(block, data.params)?;
        let is_harmless =
            |inst: &Inst| !inst.is_ordered && inst.opcode().is_none_or(|opcode| opcode.row().memory.is_none());
        let runs_into_join = matches!(data.terminator, Terminator::Jump(to)
            if to > block && data.args.is_empty() && parked.first().is_some_and(|&(first, _)| first <= self.destinations[to]));
        if exec == Exec::Maybe
            && !(runs_into_join && data.insts.len() <= MOST_UNSKIPPED && data.insts.iter().all(is_harmless))
        {
            self.branch(Condition::NoLanes);
            self.leave(true, self.end(), parked.clone(), Exec::Zero, Vec::new());
            let body = self.function.blocks.push(BlockData::default());
            self.connect(self.current, false, body);
            (self.current, exec) = (body, Exec::Some);
        }
        let insts = &mut self.function.blocks[self.current].insts;
        let set_up = std::mem::replace(insts, data.insts);
        insts.splice(..0, set_up);
        self.saves[block] = (self.current, insts.len(), None);
        match data.terminator {
            Terminator::Jump(to) if to <= block => return self.close_loop(&parked, data.args),
            Terminator::Jump(to) => self.leave(false, self.destinations[to], parked, exec, data.args),
            Terminator::Exit if data.args.is_empty() => self.leave(false, self.end(), parked, exec, Vec::new()),
            Terminator::Exit if !parked.is_empty() => return Err("lanes are still waiting when the shader returns"),
            Terminator::Exit => self.function.blocks[self.current].args = data.args,
            Terminator::Branch { condition, taken, otherwise } => {
                let sides = [taken, otherwise].map(|side| self.destinations[side]);
                match condition {
                    _ if sides[0] == sides[1] => self.leave(false, sides[0], parked, exec, Vec::new()),
                    Condition::Lanes { mask, is_exact } => self.split(block, mask, is_exact, sides, parked),
                    _ => {
                        self.branch(condition);
                        self.leave(true, sides[0], parked.clone(), exec, Vec::new());
                        self.leave(false, sides[1], parked, exec, Vec::new());
                    }
                }
            }
        }
        Ok(())
    }

    /// A divergent branch: the side that comes next keeps its lanes in EXEC, and the other is parked.
    fn split(&mut self, block: Block, mask: Arg, is_exact: bool, sides: [Block; 2], mut parked: Parked) {
        let next = parked.first().map_or(self.end(), |&(first, _)| first).min(sides[0]).min(sides[1]);
        let narrowings = [s_and_b64, s_andn2_b64];
        let mut insts = Vec::new();
        for (&side, opcode) in sides.iter().zip(narrowings).filter(|&(&side, _)| side != next) {
            let lanes = if !self.needs_mask(side) || is_exact && opcode == s_and_b64 { mask } else { self.new_mask() };
            if lanes != mask {
                insts.push(Inst::new(opcode, &[lanes, Arg::EXEC, mask]));
            }
            self.park(&mut parked, side, lanes, &mut insts);
        }
        self.function.blocks[self.current].insts.append(&mut insts);
        let Some(kept) = sides.iter().position(|&side| side == next) else {
            return self.leave(false, self.end(), parked, Exec::Stale, Vec::new());
        };
        let saving = [s_and_saveexec_b64, s_andn1_saveexec_b64][kept];
        if self.is_restored[block] && self.processor.supports(saving) {
            let saved = self.new_mask();
            self.saves[block].2 = Some(saved);
            self.emit(saving, &[saved, mask]);
        } else {
            self.emit(narrowings[kept], &[Arg::EXEC, Arg::EXEC, mask]);
        }
        self.leave(false, next, parked, Exec::Maybe, Vec::new());
    }

    fn saved_exec(&mut self, block: Block) -> Arg {
        let (body, position, saved) = self.saves[block];
        saved.unwrap_or_else(|| {
            let saved = self.new_mask();
            self.function.blocks[body].insts.insert(position, Inst::new(s_mov_b64, &[saved, Arg::EXEC]));
            self.saves[block].2 = Some(saved);
            saved
        })
    }

    /// Starts a block: joins the routes to it and gives EXEC its lanes. Returns what stays parked.
    fn enter(&mut self, block: Block, mut params: Vec<Var>) -> Result<(Parked, Exec), &'static str> {
        let mut routes = std::mem::take(&mut self.routes[block]);
        if routes.iter().any(|route| route.args.len() != params.len()) {
            return Err("lanes wait for a block that has scalar parameters");
        }
        let has_lanes = |route: &Route| matches!(route.exec, Exec::Some | Exec::Maybe);
        let is_awaited = routes.iter().any(|route| route.parked.first().is_some_and(|&(first, _)| first == block));
        let keeps_exec = routes.iter().any(has_lanes) && routes.iter().all(|route| route.exec != Exec::Stale);
        for route in routes.iter_mut().filter(|route| !keeps_exec && has_lanes(route)) {
            self.park(&mut route.parked, block, Arg::EXEC, &mut route.insts);
        }
        let is_header = self.structure.is_header(block);
        let exits = self.divergent_exits[block].iter().map(|&exit| self.destinations[exit]);
        let mut changing: Vec<Block> = exits.collect();
        for route in &mut routes {
            changing.iter().for_each(|&exit| self.park(&mut route.parked, exit, Arg::ZERO, &mut route.insts));
        }
        changing.retain(|&exit| self.needs_mask(exit));
        changing.sort_unstable();
        changing.dedup();

        let mut parked = self.merge_masks(&mut routes, &changing, &mut params);
        let is_certain = self.equivalent(block).is_some() || routes.iter().all(|route| route.exec == Exec::Some);
        self.join(routes, params);
        if is_header {
            self.loops.push((self.current, parked.clone(), changing));
        }
        if is_awaited {
            let (_, lanes) = parked.remove(0);
            match self.equivalent(block).map(|anchor| self.saved_exec(anchor)) {
                None if keeps_exec => self.emit(s_or_b64, &[Arg::EXEC, Arg::EXEC, lanes]),
                saved => self.emit(s_mov_b64, &[Arg::EXEC, saved.unwrap_or(lanes)]),
            }
        }
        Ok((parked, if is_certain { Exec::Some } else { Exec::Maybe }))
    }

    /// Unites what the routes have parked. A mask that differs between them, or will change in a loop, becomes a pair
    /// of parameters.
    fn merge_masks(&mut self, routes: &mut [Route], changing: &[Block], params: &mut Vec<Var>) -> Parked {
        let mut merged: Parked = routes.iter().flat_map(|route| route.parked.iter().copied()).collect();
        merged.sort_by_key(|&(block, _)| block);
        merged.dedup_by_key(|&mut (block, _)| block);
        for (block, mask) in &mut merged {
            if changing.contains(block) || routes.iter().any(|route| mask_for(&route.parked, *block) != *mask) {
                *mask = self.new_mask();
                params.extend(self.function.vars(mask));
                for route in routes.iter_mut() {
                    let mut own = mask_for(&route.parked, *block);
                    // Made before a branch, the zero usually needs no move on the edge itself.
                    if own == Arg::ZERO {
                        own = self.new_mask();
                        self.function.blocks[route.from].insts.push(Inst::new(s_mov_b64, &[own, Arg::ZERO]));
                    }
                    route.args.extend(self.function.vars(&own).iter().map(|&var| Arg::Var(var)));
                }
            }
        }
        merged
    }

    /// Makes the block that the routes lead to, with a block before it for each edge of a branch that needs one.
    fn join(&mut self, mut routes: Vec<Route>, params: Vec<Var>) {
        for route in &mut routes {
            let is_branch = matches!(self.function.blocks[route.from].terminator, Terminator::Branch { .. });
            if is_branch && !(route.insts.is_empty() && route.args.is_empty()) {
                let middle = self.function.blocks.push(BlockData::default());
                self.connect(std::mem::replace(&mut route.from, middle), route.is_taken, middle);
            }
            let from = &mut self.function.blocks[route.from];
            from.insts.append(&mut route.insts);
            from.args.append(&mut route.args);
        }
        self.current = self.function.blocks.push(BlockData { params, ..BlockData::default() });
        routes.iter().for_each(|route| self.connect(route.from, route.is_taken, self.current));
    }

    fn close_loop(&mut self, parked: &Parked, mut args: Vec<Arg>) -> Result<(), &'static str> {
        let (header, at_header, changing) = self.loops.pop().ok_or("a back edge closes no loop")?;
        let is_as_expected =
            |&(block, mask): &(Block, Arg)| at_header.contains(&(block, mask)) || changing.contains(&block);
        if !parked.iter().all(is_as_expected) {
            return Err("lanes leave a loop that was found uniform");
        }
        for &block in &changing {
            args.extend(self.function.vars(&mask_for(parked, block)).iter().map(|&var| Arg::Var(var)));
        }
        let latch = &mut self.function.blocks[self.current];
        (latch.terminator, latch.args) = (Terminator::Jump(header), args);
        Ok(())
    }
}

fn mask_for(parked: &Parked, block: Block) -> Arg {
    parked.binary_search_by_key(&block, |&(other, _)| other).map_or(Arg::ZERO, |at| parked[at].1)
}
