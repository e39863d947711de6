//! Branch relaxation: lays the blocks out in one list, and sends each branch that cannot reach its target through
//! islands of `s_branch`.
//!
//! 1. Sites for islands are fixed at regular distances along the code. A site that no branch uses takes no room.
//! 2. A branch that is out of range goes to a *hop* instead: an `s_branch` at the farthest site that it can reach. An
//!    island has one hop for each final target, and a hop can itself go by another.
//! 3. Islands make the code longer, which can put more branches out of range. So step 2 repeats until nothing changes.
//!
//! Ensures that every branch is in range, and that a branch which can reach its target is not changed. Islands need no
//! register and only lengthen paths, so waits and hazard padding stay right.
//!
//! If tens of thousands of distinct targets lie beyond one site, no island can help. There is then no listing.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use wavelift_isa::{Inst, Label, Listing, Opcode, Processor, branch_distance};

use crate::code::{Code, Insertion, Machine, branch_to, falls_through, insert_all, is_pc_relative};
use crate::inst_index::{InstIndex, indexed};

/// The bytes that a branch can go forward. It can go four more back.
const BRANCH_RANGE: u32 = 4 * i16::MAX as u32;
/// The bytes of code from one site to the next.
const SITE_SPACING: u32 = BRANCH_RANGE / 8;

/// `None` if some branch cannot be brought within range.
pub fn relax_branches(code: Code, machine: Machine) -> Option<Listing> {
    let mut listing = flatten(code);
    if !may_have_far_branch(&listing) {
        return Some(listing);
    }
    let mut plan = Plan::new(&listing, machine.processor);
    // The first round only estimates the sizes of the islands. Routes that ignore those sizes would have to be planned
    // again and again, and each time would leave their old hops behind.
    if plan.reroute() {
        plan.forget_routes();
        while plan.reroute() {}
    }
    if !plan.branches.iter().chain(plan.hops.values()).all(|&branch| plan.is_in_range(branch)) {
        return None;
    }
    plan.apply(&mut listing);
    Some(listing)
}

/// Like [`Code::to_listing`], but it reuses the first block's memory. That is often most of the code.
fn flatten(code: Code) -> Listing {
    let total: usize = code.blocks.values().map(Vec::len).sum();
    let mut listing =
        Listing { insts: Vec::new(), labels: Vec::with_capacity(code.blocks.len()), ..Listing::default() };
    for (_, insts) in code.blocks {
        listing.labels.push(listing.insts.len() as u32);
        if listing.insts.is_empty() {
            listing.insts = insts;
            listing.insts.reserve(total - listing.insts.len());
        } else {
            listing.insts.extend_from_slice(&insts);
        }
    }
    listing
}

/// A quick test that counts instructions, and spares most functions the measuring of each.
fn may_have_far_branch(listing: &Listing) -> bool {
    let always_in_range = BRANCH_RANGE / Inst::MAX_SIZE;
    let may_be_far = |(index, inst): (InstIndex, &Inst)| {
        inst.target().is_some_and(|label| listing.labels[label.index()].abs_diff(index.as_u32()) >= always_in_range)
    };
    listing.insts.len() >= always_in_range as usize && indexed(&listing.insts).any(may_be_far)
}

/// A place for an island. Sites are numbered in the order of the code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site(u32);
entity_impl!(Site);

/// An `s_branch` in an island.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Hop(u32);
entity_impl!(Hop);

struct Island {
    before: InstIndex,
    /// Whether execution would run into the island, which then starts with a jump over itself.
    needs_skip: bool,
    hops: Vec<Hop>,
    /// The instructions in all earlier islands, as of the end of the last round.
    added_before: u32,
}

impl Island {
    fn inst_count(&self) -> u32 {
        if self.hops.is_empty() { 0 } else { self.next_slot() }
    }

    fn next_slot(&self) -> u32 {
        u32::from(self.needs_skip) + self.hops.len() as u32
    }
}

#[derive(Clone, Copy)]
enum Place {
    /// An instruction of the original code, or its end.
    Inst(InstIndex),
    Island {
        site: Site,
        slot: u32,
    },
}

#[derive(Clone, Copy)]
struct Branch {
    place: Place,
    /// Where it must arrive in the end.
    target: Label,
    /// The hop that it goes to instead.
    via: Option<Hop>,
}

struct Plan {
    /// The size of one `s_branch`.
    jump_bytes: u32,
    /// The byte offset of each instruction and of the end, without islands.
    offsets: PrimaryMap<InstIndex, u32>,
    /// By label.
    label_places: Vec<InstIndex>,
    islands: PrimaryMap<Site, Island>,
    /// The instructions in all islands, as of the end of the last round.
    added: u32,
    /// Those of the original code.
    branches: Vec<Branch>,
    hops: PrimaryMap<Hop, Branch>,
    hop_by_target: FxHashMap<(Site, Label), Hop>,
}

impl Plan {
    fn new(listing: &Listing, processor: &Processor) -> Self {
        let mut plan = Self {
            jump_bytes: branch_to(Opcode::s_branch, Label(0)).size(processor),
            offsets: PrimaryMap::with_capacity(listing.insts.len() + 1),
            label_places: listing.labels.iter().map(|&index| InstIndex::from_u32(index)).collect(),
            islands: PrimaryMap::new(),
            added: 0,
            branches: Vec::new(),
            hops: PrimaryMap::new(),
            hop_by_target: FxHashMap::default(),
        };
        let mut offset = 0;
        let mut last_site_offset = 0;
        let mut rest_of_clause = 0usize;
        for (index, inst) in indexed(&listing.insts) {
            // A site that needs no jump over it is cheaper, so it is taken sooner.
            let needs_skip = falls_through(&listing.insts[..index.index()]);
            let spacing = if needs_skip { SITE_SPACING } else { SITE_SPACING / 2 };
            // A wait for the ALU may stand between `s_getpc_b64` and a relative symbol.
            let must_follow = rest_of_clause > 0 || is_pc_relative(inst) || inst.opcode == Opcode::s_waitcnt_depctr;
            rest_of_clause = inst.clause_length().max(rest_of_clause.saturating_sub(1));
            if offset - last_site_offset >= spacing && !must_follow {
                plan.islands.push(Island { before: index, needs_skip, hops: Vec::new(), added_before: 0 });
                last_site_offset = offset;
            }
            if let Some(target) = inst.target() {
                plan.branches.push(Branch { place: Place::Inst(index), target, via: None });
            }
            plan.offsets.push(offset);
            offset += inst.size(processor);
        }
        plan.offsets.push(offset);
        plan
    }

    /// The first site that does not lie before a place. That may be the number after the last site.
    fn site_from(&self, place: Place) -> Site {
        match place {
            Place::Inst(index) => {
                Site::new(self.islands.values().as_slice().partition_point(|island| island.before <= index))
            }
            Place::Island { site, .. } => site,
        }
    }

    /// The first site that lies after a place, likewise.
    fn site_after(&self, place: Place) -> Site {
        match place {
            Place::Inst(_) => self.site_from(place),
            Place::Island { site, .. } => Site::new(site.index() + 1),
        }
    }

    /// The first original instruction at or after a place.
    fn original_inst(&self, place: Place) -> InstIndex {
        match place {
            Place::Inst(index) => index,
            Place::Island { site, .. } => self.islands[site].before,
        }
    }

    /// How many instructions of islands come before a place.
    fn added_before(&self, place: Place) -> u32 {
        match place {
            Place::Inst(_) => self.islands.get(self.site_from(place)).map_or(self.added, |island| island.added_before),
            Place::Island { site, slot } => self.islands[site].added_before + slot,
        }
    }

    fn final_offset(&self, place: Place) -> u32 {
        self.offsets[self.original_inst(place)] + self.jump_bytes * self.added_before(place)
    }

    fn final_index(&self, place: Place) -> u32 {
        self.original_inst(place).as_u32() + self.added_before(place)
    }

    /// Where a branch goes directly.
    fn destination(&self, branch: Branch) -> Place {
        match branch.via {
            Some(hop) => self.hops[hop].place,
            None => Place::Inst(self.label_places[branch.target.index()]),
        }
    }

    fn is_in_range(&self, branch: Branch) -> bool {
        let branch_end = self.final_offset(branch.place) + self.jump_bytes;
        branch_distance(branch_end, self.final_offset(self.destination(branch))).is_some()
    }

    /// One round: gives each branch that is out of range a nearer hop, and tells whether any changed.
    ///
    /// A branch's hop only ever comes nearer to it, so the rounds end.
    fn reroute(&mut self) -> bool {
        let mut has_changed = false;
        for index in 0..self.branches.len() {
            if let Some(nearer) = self.nearer_hop(self.branches[index]) {
                self.branches[index].via = Some(nearer);
                has_changed = true;
            }
        }
        // This also visits the hops that it adds.
        let mut hop = Hop::new(0);
        while let Some(&branch) = self.hops.get(hop) {
            if let Some(nearer) = self.nearer_hop(branch) {
                self.hops[hop].via = Some(nearer);
                has_changed = true;
            }
            hop = Hop::new(hop.index() + 1);
        }
        self.measure_islands();
        has_changed
    }

    fn measure_islands(&mut self) {
        self.added = 0;
        for island in self.islands.values_mut() {
            island.added_before = self.added;
            self.added += island.inst_count();
        }
    }

    /// Empties the islands, but keeps their measured sizes as an estimate for the next round.
    fn forget_routes(&mut self) {
        for branch in &mut self.branches {
            branch.via = None;
        }
        for island in self.islands.values_mut() {
            island.hops.clear();
        }
        self.hops.clear();
        self.hop_by_target.clear();
    }

    /// The hop for a branch that is out of range, which is added if it is new.
    fn nearer_hop(&mut self, branch: Branch) -> Option<Hop> {
        if self.is_in_range(branch) {
            return None;
        }
        let site = self.site_between(branch.place, self.destination(branch))?;
        let hop = self.hop_by_target.entry((site, branch.target)).or_insert_with(|| {
            let island = &mut self.islands[site];
            let place = Place::Island { site, slot: island.next_slot() };
            let hop = self.hops.push(Branch { place, target: branch.target, via: None });
            island.hops.push(hop);
            hop
        });
        Some(*hop)
    }

    /// The site strictly between two places that is farthest from the first, with some range to spare for growth.
    fn site_between(&self, from: Place, to: Place) -> Option<Site> {
        let sites_between = |low, high| (self.site_after(low).index()..self.site_from(high).index()).map(Site::new);
        let origin = self.final_offset(from);
        let is_near = |&site: &Site| {
            self.final_offset(Place::Island { site, slot: 0 }).abs_diff(origin) <= BRANCH_RANGE - SITE_SPACING
        };
        let forward = sites_between(from, to).take_while(is_near).last();
        forward.or_else(|| sites_between(to, from).rev().take_while(is_near).last())
    }

    fn apply(&self, listing: &mut Listing) {
        for (index, &place) in listing.labels.iter_mut().zip(&self.label_places) {
            *index = self.final_index(Place::Inst(place));
        }
        // The labels of the hops follow those of the blocks.
        let first_hop_label = listing.labels.len() as u32;
        listing.labels.extend(self.hops.values().map(|hop| self.final_index(hop.place)));
        let direct_target = |branch: &Branch| match branch.via {
            Some(hop) => Label(first_hop_label + hop.as_u32()),
            None => branch.target,
        };
        for branch in &self.branches {
            let inst = &mut listing.insts[self.original_inst(branch.place).index()];
            *inst = branch_to(inst.opcode, direct_target(branch));
        }

        let mut insertions = Vec::new();
        for island in self.islands.values().filter(|island| !island.hops.is_empty()) {
            let jump = |target| Insertion { before: island.before, inst: branch_to(Opcode::s_branch, target) };
            if island.needs_skip {
                let after_island = Label(listing.labels.len() as u32);
                listing.labels.push(self.final_index(Place::Inst(island.before)));
                insertions.push(jump(after_island));
            }
            for &hop in &island.hops {
                insertions.push(jump(direct_target(&self.hops[hop])));
            }
        }
        insert_all(&mut listing.insts, &insertions);
    }
}
