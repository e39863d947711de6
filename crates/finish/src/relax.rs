//! Lays the blocks out, and sends each branch that cannot reach its target through islands of `s_branch`.
//!
//! Islands need no register and only lengthen paths, so waits and hazard padding stay right. They may stand at fixed
//! sites along the code; a site that no branch uses takes no room, and one that is used holds one `s_branch` for each
//! final target. A branch that can reach its target is never changed.
//!
//! If tens of thousands of distinct targets lie beyond one site, no island can help. There is then no listing.

use rustc_hash::FxHashMap;
use wavelift_isa::{Inst, Label, Listing, Opcode, Processor, branch_distance};

use crate::code::{Code, Machine, falls_through, insert_all, is_pc_relative, jump};

/// The bytes that a branch can go forward. It can go four more back.
const REACH: u32 = 4 * i16::MAX as u32;
/// The most code between two sites.
const SPACING: u32 = REACH / 8;
const BRANCH_BYTES: u32 = 4;

/// `None` if some branch cannot be brought within range.
pub fn relax_branches(code: Code, machine: Machine) -> Option<Listing> {
    let mut listing = flatten(code);
    // No instruction is longer than 8 bytes.
    let may_be_far = |(index, inst): (usize, &Inst)| {
        inst.target().is_some_and(|label| listing.labels[label.index()].abs_diff(index as u32) >= REACH / 8)
    };
    if listing.insts.len() >= (REACH / 8) as usize && listing.insts.iter().enumerate().any(may_be_far) {
        let mut plan = Plan::new(&listing, machine.processor);
        // Islands that are first planned without regard to their own size would be planned again and again, and each
        // time leave their old branches behind.
        if plan.reroute() {
            plan.forget_routes();
            while plan.reroute() {}
        }
        if !plan.branches.iter().all(|&branch| plan.reaches(branch)) {
            return None;
        }
        plan.apply(&mut listing);
    }
    Some(listing)
}

fn flatten(code: Code) -> Listing {
    let total: usize = code.blocks.iter().map(Vec::len).sum();
    let mut listing = Listing { insts: Vec::new(), labels: Vec::with_capacity(code.blocks.len()) };
    for block in code.blocks {
        listing.labels.push(listing.insts.len() as u32);
        if listing.insts.is_empty() {
            listing.insts = block;
            listing.insts.reserve(total - listing.insts.len());
        } else {
            listing.insts.extend_from_slice(&block);
        }
    }
    listing
}

/// A place for an island.
struct Site {
    /// The instruction that it stands before.
    index: usize,
    /// Whether execution would run into the island, which then starts with a jump over itself.
    needs_skip: bool,
    /// The island's branches, as indices into [`Plan::branches`].
    hops: Vec<usize>,
    /// The bytes of all islands before this one, as of the end of the last round.
    shift: u32,
}

impl Site {
    fn length(&self) -> usize {
        self.hops.len() + usize::from(self.needs_skip && !self.hops.is_empty())
    }
}

#[derive(Clone, Copy)]
enum Place {
    /// An instruction of the original code, or its end.
    Inst(usize),
    Island {
        site: usize,
        slot: usize,
    },
}

#[derive(Clone, Copy)]
struct Branch {
    place: Place,
    target: Label,
    /// The island branch that this one goes to instead.
    via: Option<usize>,
}

struct Plan {
    /// The offset of each instruction and of the end, without islands.
    offsets: Vec<u32>,
    labels: Vec<u32>,
    sites: Vec<Site>,
    branches: Vec<Branch>,
    hop_to: FxHashMap<(usize, Label), usize>,
    island_bytes: u32,
}

impl Plan {
    fn new(listing: &Listing, processor: &Processor) -> Self {
        let mut offsets = Vec::with_capacity(listing.insts.len() + 1);
        let (mut sites, mut branches) = (Vec::new(), Vec::new());
        let (mut offset, mut last_site) = (0, 0);
        for (index, inst) in listing.insts.iter().enumerate() {
            let needs_skip = falls_through(&listing.insts[..index]);
            if offset - last_site >= if needs_skip { SPACING } else { SPACING / 2 } && !is_pc_relative(inst) {
                sites.push(Site { index, needs_skip, hops: Vec::new(), shift: 0 });
                last_site = offset;
            }
            branches.extend(inst.target().map(|target| Branch { place: Place::Inst(index), target, via: None }));
            offsets.push(offset);
            offset += inst.size(processor);
        }
        offsets.push(offset);
        Self { offsets, labels: listing.labels.clone(), sites, branches, hop_to: FxHashMap::default(), island_bytes: 0 }
    }

    /// Brings the shifts up to date with the islands.
    fn measure(&mut self) {
        self.island_bytes = 0;
        for site in &mut self.sites {
            site.shift = self.island_bytes;
            self.island_bytes += BRANCH_BYTES * site.length() as u32;
        }
    }

    /// The bytes of islands before an original instruction.
    fn shift(&self, index: usize) -> u32 {
        let next = self.sites.partition_point(|site| site.index <= index);
        self.sites.get(next).map_or(self.island_bytes, |site| site.shift)
    }

    fn start(&self, site: &Site) -> u32 {
        self.offsets[site.index] + site.shift
    }

    fn offset(&self, place: Place) -> u32 {
        match place {
            Place::Inst(index) => self.offsets[index] + self.shift(index),
            Place::Island { site, slot } => self.start(&self.sites[site]) + BRANCH_BYTES * slot as u32,
        }
    }

    fn goal(&self, branch: Branch) -> Place {
        branch.via.map_or(Place::Inst(self.labels[branch.target.index()] as usize), |hop| self.branches[hop].place)
    }

    fn reaches(&self, branch: Branch) -> bool {
        branch_distance(self.offset(branch.place) + BRANCH_BYTES, self.offset(self.goal(branch))).is_some()
    }

    /// Gives each branch that is out of range a nearer island, and tells whether any changed.
    ///
    /// Code only grows, so a branch's island only comes nearer, and the rounds end.
    fn reroute(&mut self) -> bool {
        let mut changed = false;
        let mut next = 0;
        while let Some(&branch) = self.branches.get(next) {
            if !self.reaches(branch)
                && let Some(site) = self.site_between(branch.place, self.goal(branch))
            {
                self.branches[next].via = Some(self.hop(site, branch.target));
                changed = true;
            }
            next += 1;
        }
        self.measure();
        changed
    }

    /// Empties the islands, but leaves the shifts as an estimate for the next round.
    fn forget_routes(&mut self) {
        self.branches.truncate(self.branches.len() - self.hop_to.len());
        self.branches.iter_mut().for_each(|branch| branch.via = None);
        self.sites.iter_mut().for_each(|site| site.hops.clear());
        self.hop_to.clear();
    }

    /// The site strictly between two places that is farthest from the first, with some reach to spare for growth.
    fn site_between(&self, from: Place, to: Place) -> Option<usize> {
        let before = |place| match place {
            Place::Inst(index) => self.sites.partition_point(|site| site.index <= index),
            Place::Island { site, .. } => site,
        };
        let after = |place| before(place) + usize::from(matches!(place, Place::Island { .. }));
        let origin = self.offset(from);
        let is_near = |&site: &usize| self.start(&self.sites[site]).abs_diff(origin) <= REACH - SPACING;
        let forward = (after(from)..before(to)).take_while(is_near).last();
        forward.or_else(|| (after(to)..before(from)).rev().take_while(is_near).last())
    }

    /// The site's branch to a target, which is added if it is new.
    fn hop(&mut self, site: usize, target: Label) -> usize {
        *self.hop_to.entry((site, target)).or_insert_with(|| {
            let island = &mut self.sites[site];
            let place = Place::Island { site, slot: island.hops.len() + usize::from(island.needs_skip) };
            island.hops.push(self.branches.len());
            self.branches.push(Branch { place, target, via: None });
            self.branches.len() - 1
        })
    }

    fn apply(&self, listing: &mut Listing) {
        let final_index = |place| match place {
            Place::Inst(index) => index as u32 + self.shift(index) / BRANCH_BYTES,
            Place::Island { site, slot } => {
                (self.sites[site].index + slot) as u32 + self.sites[site].shift / BRANCH_BYTES
            }
        };
        listing.labels.iter_mut().for_each(|index| *index = final_index(Place::Inst(*index as usize)));
        // Each island branch gets a label, in the order in which they were made.
        let originals = self.branches.len() - self.hop_to.len();
        let first_new = listing.labels.len();
        listing.labels.extend(self.branches[originals..].iter().map(|hop| final_index(hop.place)));
        let goal = |branch: &Branch| branch.via.map_or(branch.target.index(), |hop| first_new + hop - originals);

        for branch in &self.branches {
            if let Place::Inst(index) = branch.place {
                listing.insts[index] = jump(listing.insts[index].opcode, goal(branch));
            }
        }
        let mut islands: Vec<(usize, Inst)> = Vec::new();
        for site in self.sites.iter().filter(|site| !site.hops.is_empty()) {
            if site.needs_skip {
                islands.push((site.index, jump(Opcode::s_branch, listing.labels.len())));
                listing.labels.push(final_index(Place::Inst(site.index)));
            }
            islands
                .extend(site.hops.iter().map(|&hop| (site.index, jump(Opcode::s_branch, goal(&self.branches[hop])))));
        }
        insert_all(&mut listing.insts, &islands);
    }
}
