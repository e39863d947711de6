//! The edges of the wave's graph while their targets are not yet built, and how they are joined.

use wavelift_mir::{Arg, Block, BlockData, Function, Inst, MaskOps, Terminator, Var};

use super::waiting::Waiting;

/// What EXEC holds on the way to a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Exec {
    /// Lanes for that block, at least one.
    NonEmpty,
    /// Lanes for that block, perhaps none.
    MaybeEmpty,
    Empty,
    /// Lanes that now wait for a block, or have ended.
    Stale,
}

impl Exec {
    pub fn may_have_lanes(self) -> bool {
        matches!(self, Self::NonEmpty | Self::MaybeEmpty)
    }
}

/// Where the wave's lanes are.
#[derive(Clone)]
pub struct Lanes {
    pub exec: Exec,
    pub waiting: Waiting,
}

/// One of the edges from a block.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Taken,
    /// Also the only edge of a jump.
    Otherwise,
}

pub struct Route {
    /// A block of the wave's graph.
    pub from: Block,
    pub side: Side,
    pub lanes: Lanes,
    /// What must run on this edge alone.
    pub insts: Vec<Inst>,
    /// For the parameters of the target.
    pub args: Vec<Arg>,
}

/// Sets the target of an edge. A block that does not end in a branch gets a jump.
pub fn connect(function: &mut Function, from: Block, side: Side, to: Block) {
    match (&mut function.blocks[from].terminator, side) {
        (Terminator::Branch { taken, .. }, Side::Taken) => *taken = to,
        (Terminator::Branch { otherwise, .. }, Side::Otherwise) => *otherwise = to,
        (terminator, _) => *terminator = Terminator::Jump(to),
    }
}

/// Passes a mask to the parameters that stand for it.
pub fn pass_mask(function: &Function, mask: Arg, args: &mut Vec<Arg>) {
    args.extend(function.vars(&mask).iter().map(|&var| Arg::Var(var)));
}

/// Gives the lanes that wait once the routes have met. A mask becomes new parameters if it differs between the routes,
/// or if its block is among `loop_exits`.
pub fn merge_masks(
    function: &mut Function,
    routes: &mut [Route],
    loop_exits: &[Block],
    params: &mut Vec<Var>,
) -> Waiting {
    let mut merged = Waiting::union(routes.iter().map(|route| &route.lanes.waiting));
    for entry in merged.entries_mut() {
        let differs = |route: &Route| route.lanes.waiting.mask(entry.block) != entry.mask;
        if !loop_exits.contains(&entry.block) && !routes.iter().any(differs) {
            continue;
        }
        entry.mask = function.new_mask();
        params.extend(function.vars(&entry.mask));
        for route in routes.iter_mut() {
            let mut mask = route.lanes.waiting.mask(entry.block);
            if mask == Arg::ZERO {
                // A zero that is made before a branch usually needs no move on the edge itself.
                mask = function.new_mask();
                let clear = Inst::new(MaskOps::of(function.wave_size).mov, &[mask, Arg::ZERO]);
                function.blocks[route.from].insts.push(clear);
            }
            pass_mask(function, mask, &mut route.args);
        }
    }
    merged
}

/// Makes the block that the routes lead to. An edge of a branch is split if it has instructions or arguments.
pub fn join(function: &mut Function, mut routes: Vec<Route>, params: Vec<Var>) -> Block {
    for route in &mut routes {
        let is_branch = matches!(function.blocks[route.from].terminator, Terminator::Branch { .. });
        let is_bare = route.insts.is_empty() && route.args.is_empty();
        if is_branch && !is_bare {
            let middle = function.blocks.push(BlockData::default());
            connect(function, route.from, route.side, middle);
            route.from = middle;
        }
        let from = &mut function.blocks[route.from];
        from.insts.append(&mut route.insts);
        from.args.append(&mut route.args);
    }
    let block = function.blocks.push(BlockData { params, ..BlockData::default() });
    for route in &routes {
        connect(function, route.from, route.side, block);
    }
    block
}
