//! The webs while they are still growing: a union-find structure in which each member also has an offset.
//!
//! A variable gets a group only when it takes part in a merge. The many that never do become webs at the very end.

use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::{SmallVec, smallvec};
use wavelift_mir::Var;

use super::interval_set::IntervalSet;
use crate::liveness::Liveness;
use crate::points::Interval;
use crate::problem::{Alignment, Problem};
use crate::webs::{Node, Place};

/// A merge may make a group this wide. Beyond that, it may not be wider than the wider of the two.
const FREE_WIDTH: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
struct GroupId(u32);
entity_impl!(GroupId);

/// A register, counted from the first of a group. It may lie outside the group, on either side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct GroupPlace {
    group: GroupId,
    offset: i32,
}

impl GroupPlace {
    #[inline]
    pub fn plus(self, registers: i32) -> Self {
        Self { offset: self.offset + registers, ..self }
    }
}

/// One that has been merged into another is left empty.
struct Group {
    members: SmallVec<[Node; 4]>,
    /// When each of its registers is occupied.
    registers: SmallVec<[IntervalSet; 2]>,
    alignment: Alignment,
}

impl Group {
    /// A register outside the group is always free.
    #[inline]
    fn is_free(&self, offset: i32, interval: Interval) -> bool {
        let register = usize::try_from(offset).ok().and_then(|offset| self.registers.get(offset));
        register.is_none_or(|occupied| occupied.is_free(interval))
    }

    /// Whether the other group would overlap this one in time and place, if it started at this offset.
    fn interferes_with(&self, other: &Self, other_start: i32) -> bool {
        let mut registers = (other_start..).zip(&other.registers);
        registers.any(|(offset, occupied)| occupied.intervals().iter().any(|&interval| !self.is_free(offset, interval)))
    }
}

pub struct Groups<'a> {
    liveness: &'a Liveness,
    groups: PrimaryMap<GroupId, Group>,
    places: PrimaryMap<Node, Option<GroupPlace>>,
}

impl<'a> Groups<'a> {
    pub fn new(liveness: &'a Liveness) -> Self {
        let groups = PrimaryMap::with_capacity(liveness.var_count() / 4);
        Self { liveness, groups, places: vec![None; liveness.var_count()].into() }
    }

    #[inline]
    pub fn place_of(&self, node: impl Into<Node>) -> Option<GroupPlace> {
        self.places[node.into()]
    }

    /// Makes a group of variables that have none, side by side, and gives the place of the first.
    pub fn add_tuple(&mut self, vars: &[Var], alignment: Alignment) -> GroupPlace {
        let first = GroupPlace { group: self.groups.next_key(), offset: 0 };
        let mut group = Group { members: SmallVec::new(), registers: SmallVec::new(), alignment };
        for (offset, &var) in (0..).zip(vars) {
            group.members.push(var.into());
            group.registers.push(IntervalSet::of(self.liveness.range(var)));
            self.places[var.into()] = Some(first.plus(offset));
        }
        self.groups.push(group);
        first
    }

    /// Makes a group of free registers, and gives the anchor that stands for the first.
    pub fn add_anchor(&mut self, width: usize, alignment: Alignment) -> Node {
        let anchor = self.places.push(Some(GroupPlace { group: self.groups.next_key(), offset: 0 }));
        let registers = smallvec![IntervalSet::default(); width];
        self.groups.push(Group { members: smallvec![anchor], registers, alignment });
        anchor
    }

    /// The variable's place, in a new group of its own if it had none.
    pub fn ensure_place(&mut self, var: Var) -> GroupPlace {
        self.place_of(var).unwrap_or_else(|| self.add_tuple(&[var], Alignment::ANY))
    }

    /// The width of the group that a place is in.
    pub fn width(&self, place: GroupPlace) -> usize {
        self.groups[place.group].registers.len()
    }

    /// Whether the register at a place will have this alignment, wherever its group goes.
    pub fn is_aligned(&self, place: GroupPlace, wanted: Alignment) -> bool {
        let alignment = self.groups[place.group].alignment;
        alignment.and(wanted.seen_from_below(place.offset)) == Some(alignment)
    }

    #[inline]
    pub fn is_free(&self, place: GroupPlace, interval: Interval) -> bool {
        self.groups[place.group].is_free(place.offset, interval)
    }

    /// When the register at a place within its group is occupied.
    pub fn occupied(&self, place: GroupPlace) -> &IntervalSet {
        &self.groups[place.group].registers[place.offset as usize]
    }

    /// Keeps a register within its group for a copy. It must be free.
    pub fn reserve(&mut self, place: GroupPlace, interval: Interval) {
        self.groups[place.group].registers[place.offset as usize].insert(interval);
    }

    /// Puts `other` in the register of `var`, if nothing interferes.
    pub fn try_coalesce(&mut self, var: Var, other: Var) {
        let place = self.ensure_place(var);
        self.try_put(other, place);
    }

    /// Puts a variable at a place within a group, if nothing interferes with it or with the rest of its own group.
    pub fn try_put(&mut self, var: Var, place: GroupPlace) {
        if let Some(own) = self.place_of(var) {
            return self.try_merge(place, own);
        }
        let range = self.liveness.range(var);
        let group = &mut self.groups[place.group];
        let occupied = &mut group.registers[place.offset as usize];
        if range.iter().all(|&interval| occupied.is_free(interval)) {
            occupied.insert_all(range);
            group.members.push(var.into());
            self.places[var.into()] = Some(place);
        }
    }

    /// Merges two groups so that these places become one register, if alignment, width and interference allow.
    pub fn try_merge(&mut self, one: GroupPlace, other: GroupPlace) {
        // The group with fewer members is moved into the other.
        let member_count = |place: GroupPlace| self.groups[place.group].members.len();
        let (kept, moved) = if member_count(one) >= member_count(other) { (one, other) } else { (other, one) };
        let Ok([large, small]) = self.groups.get_disjoint_mut([kept.group, moved.group]) else { return };

        // Offsets here count from the large group's first register. If the small one starts lower, registers are added.
        let small_start = kept.offset - moved.offset;
        let added_below = (-small_start).max(0);
        let end = (small_start + small.registers.len() as i32).max(large.registers.len() as i32);
        let width = (added_below + end) as usize;
        let most_width = FREE_WIDTH.max(large.registers.len()).max(small.registers.len());
        let Some(alignment) = large.alignment.and(small.alignment.seen_from_below(small_start)) else { return };
        if width > most_width || large.interferes_with(small, small_start) {
            return;
        }

        let mut move_members = |members: &[Node], by: i32| {
            for &node in members {
                let place = &mut self.places[node];
                *place = place.map(|old| GroupPlace { group: kept.group, offset: old.offset + by });
            }
        };
        if added_below > 0 {
            move_members(&large.members, added_below);
            large.registers.insert_many(0, (0..added_below).map(|_| IntervalSet::default()));
        }
        let small_offset = added_below + small_start;
        move_members(&small.members, small_offset);
        large.members.append(&mut small.members);
        large.alignment = alignment.seen_from_below(added_below);
        large.registers.resize(width, IntervalSet::default());
        for (occupied, added) in large.registers[small_offset as usize..].iter_mut().zip(small.registers.drain(..)) {
            occupied.insert_all(added.intervals());
        }
    }

    /// Makes a web of each group, and of each live variable that is in none. Also gives each node's place in them.
    pub fn into_problem(self, budget: u32) -> (Problem, PrimaryMap<Node, Place>) {
        let node_count = self.places.len();
        let mut problem = Problem {
            webs: PrimaryMap::with_capacity(node_count),
            budget,
            segments: Vec::with_capacity(node_count + node_count / 4),
            point_count: self.liveness.points.count(),
            peak: self.liveness.peak(),
        };
        let mut places: PrimaryMap<Node, Place> = vec![Place::default(); node_count].into();
        for group in self.groups.values().filter(|group| !group.members.is_empty()) {
            let web = problem.add_web(group.registers.iter().map(IntervalSet::intervals), group.alignment);
            for &node in &group.members {
                let offset = self.places[node].map_or(0, |place| place.offset as u32);
                places[node] = Place { web, offset };
            }
        }
        for var in self.liveness.vars() {
            let range = self.liveness.range(var);
            if self.place_of(var).is_none() && !range.is_empty() {
                places[var.into()] = Place { web: problem.add_web([range], Alignment::ANY), offset: 0 };
            }
        }
        (problem, places)
    }
}
