//! Finds adjacent registers for the operands that need them.
//!
//! A tuple source may list any variables, in any order. It is *gathered*: it gets a group of registers, as many of its
//! variables as possible are merged into that, and the registers of the others are reserved for copies just before the
//! instruction. A tied source is gathered likewise, into the registers of the result.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelift_mir::{Block, Function, Inst, Var};

use super::groups::{GroupPlace, Groups};
use crate::liveness::Liveness;
use crate::points::{Interval, Point};
use crate::problem::Alignment;
use crate::request::Request;
use crate::webs::{Gathering, Node, OperandAt};

/// The copies for a tuple are used again if it is read again within this many points.
const COPY_LIFETIME: u32 = 16;

/// [`Coalescing::Cautious`] copies a variable that lives for more points than this.
const LONG_RANGE: u32 = 32;

/// Which single variables are merged into a tuple source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coalescing {
    /// All that can be.
    Eager,
    /// Only those that were made shortly before. The others cost a copy each, but the webs are less ragged.
    Cautious,
}

/// A tuple that was gathered a short while ago.
struct RecentTuple<'a> {
    vars: &'a [Var],
    anchor: Node,
    last_read: Point,
}

pub struct Tuples<'a> {
    function: &'a Function,
    liveness: &'a Liveness,
    request: &'a Request<'a>,
    coalescing: Coalescing,
    recent: SmallVec<[RecentTuple<'a>; 4]>,
    pub gatherings: FxHashMap<OperandAt, Gathering>,
}

impl<'a> Tuples<'a> {
    pub fn new(function: &'a Function, liveness: &'a Liveness, request: &'a Request, coalescing: Coalescing) -> Self {
        Self { function, liveness, request, coalescing, recent: SmallVec::new(), gatherings: FxHashMap::default() }
    }

    /// Puts the dwords of each result side by side, and gathers a tied source. The instruction reads at `point`.
    pub fn place_results(&mut self, groups: &mut Groups, inst: &Inst, point: Point) {
        for result in inst.results() {
            let vars = self.function.vars_of(self.request.file, result);
            if vars.len() > 1 {
                groups.add_tuple(vars, self.alignment(vars));
            }
        }
        if inst.is_tied
            && let Some(&result) = self.function.vars_of(self.request.file, &inst.args[0]).first()
        {
            groups.ensure_place(result);
            let tied = OperandAt { point, operand: Inst::TIED as u8 };
            self.gather(groups, tied, self.function.vars(&inst.args[Inst::TIED]), result.into());
        }
    }

    /// Gathers the tuple sources of the instruction with this index, other than a tied one.
    pub fn place_sources(&mut self, groups: &mut Groups, block: Block, index: usize) {
        let function = self.function;
        let inst = &function.blocks[block].insts[index];
        let point = self.liveness.points.reading(block, index);
        let earlier_in_block = Interval { start: self.liveness.points.block_start(block), end: point };
        self.recent
            .retain(|tuple| earlier_in_block.contains(tuple.last_read) && point - tuple.last_read <= COPY_LIFETIME);

        let end = if inst.is_tied { Inst::TIED } else { inst.args.len() };
        for operand in inst.result_count.into()..end {
            let vars = function.vars_of(self.request.file, &inst.args[operand]);
            if vars.len() < 2 || self.is_in_place(groups, vars) {
                continue;
            }
            let source = OperandAt { point, operand: operand as u8 };
            if let Some(anchor) = self.reuse_copies(groups, vars, point) {
                self.gatherings.insert(source, Gathering { anchor, reuses_copies: true });
            } else {
                let anchor = groups.add_anchor(vars.len(), self.alignment(vars));
                self.gather(groups, source, vars, anchor);
                self.recent.push(RecentTuple { vars, anchor, last_read: point });
            }
        }
    }

    fn is_better_copied(&self, groups: &Groups, var: Var, tuple_width: usize) -> bool {
        let is_single = || groups.place_of(var).is_none_or(|place| groups.width(place) == 1);
        let is_long = || self.liveness.range(var).iter().map(|interval| interval.length()).sum::<u32>() > LONG_RANGE;
        self.coalescing == Coalescing::Cautious && tuple_width > 1 && is_single() && is_long()
    }

    fn alignment(&self, vars: &[Var]) -> Alignment {
        Alignment { step: self.request.tuple_alignment(vars.len()), phase: 0 }
    }

    /// Whether the variables are adjacent and aligned already.
    fn is_in_place(&self, groups: &Groups, vars: &[Var]) -> bool {
        groups.place_of(vars[0]).is_some_and(|first| {
            groups.is_aligned(first, self.alignment(vars)) && copy_targets(groups, vars, first).next().is_none()
        })
    }

    /// The anchor of a recent gathering of the same tuple, if its copies can be kept until `point`.
    ///
    /// Within one instruction they always can, and must, or the tuple would count twice on the constant bus.
    fn reuse_copies(&mut self, groups: &mut Groups, vars: &[Var], point: Point) -> Option<Node> {
        let recent = self.recent.iter_mut().rfind(|recent| recent.vars == vars)?;
        if recent.last_read < point {
            let first = anchor_place(groups, recent.anchor);
            let extension = Interval { start: recent.last_read + 1, end: point + 1 };
            if !can_reserve_copies(groups, vars, first, extension) {
                return None;
            }
            reserve_copies(groups, vars, first, extension);
            recent.last_read = point;
        }
        Some(recent.anchor)
    }

    /// Merges as many of `vars` as it can into the registers from `anchor` on, and reserves the rest for copies.
    fn gather(&mut self, groups: &mut Groups, source: OperandAt, vars: &[Var], anchor: Node) {
        let reading = Interval::at(source.point);
        for (position, &var) in (0..).zip(vars) {
            // Each merge may move the anchor to another group.
            let first = anchor_place(groups, anchor);
            match groups.place_of(var) {
                _ if self.is_better_copied(groups, var, vars.len()) => {}
                None => groups.try_put(var, first.plus(position)),
                Some(own) => {
                    // The variable's group comes with it, and must leave room for the tuple's other dwords.
                    let first_in_own_group = own.plus(-position);
                    if can_reserve_copies(groups, vars, first_in_own_group, reading) {
                        groups.try_merge(first, first_in_own_group);
                    }
                }
            }
        }
        reserve_copies(groups, vars, anchor_place(groups, anchor), reading);
        self.gatherings.insert(source, Gathering { anchor, reuses_copies: false });
    }
}

fn anchor_place(groups: &Groups, anchor: Node) -> GroupPlace {
    groups.place_of(anchor).expect("an anchor has a group")
}

/// The registers of a tuple from `first` on whose variables lie elsewhere.
fn copy_targets(groups: &Groups, vars: &[Var], first: GroupPlace) -> impl Iterator<Item = GroupPlace> {
    (0..).zip(vars).filter_map(move |(position, &var)| {
        let place = first.plus(position);
        (groups.place_of(var) != Some(place)).then_some(place)
    })
}

fn can_reserve_copies(groups: &Groups, vars: &[Var], first: GroupPlace, interval: Interval) -> bool {
    copy_targets(groups, vars, first).all(|place| groups.is_free(place, interval))
}

fn reserve_copies(groups: &mut Groups, vars: &[Var], first: GroupPlace, interval: Interval) {
    for (position, &var) in (0..).zip(vars) {
        let place = first.plus(position);
        if groups.place_of(var) != Some(place) {
            groups.reserve(place, interval);
        }
    }
}
