//! The variables that are in registers at the spiller's current point, and which of them to evict first.

use wavelift_mir::Var;

use super::analysis::Distance;
use crate::index::VarMap;

/// How good a victim a variable is. The highest is evicted first.
///
/// A last resort is below every other, and otherwise the distance decides. Both are packed into one word, so that the
/// search for the highest is a fast loop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Priority(u32);

impl Priority {
    /// That of a variable which must not be evicted. No distance is zero.
    pub const PINNED: Self = Self(0);
    /// Above every distance.
    const NO_LAST_RESORT: u32 = 1 << 31;

    #[inline]
    pub fn new(distance: Distance, is_last_resort: bool) -> Self {
        Self(if is_last_resort { distance.0 } else { distance.0 + Self::NO_LAST_RESORT })
    }

    fn is_last_resort(self) -> bool {
        self.0 < Self::NO_LAST_RESORT
    }
}

#[derive(Clone, Copy)]
struct Entry {
    /// The variable itself, or its latest reload.
    name: Var,
    /// In the lists of members and priorities.
    position: u32,
}

/// A set of variables of the original function.
pub struct WorkingSet {
    members: Vec<Var>,
    /// In the order of the members.
    priorities: Vec<Priority>,
    entries: VarMap<Option<Entry>>,
}

impl WorkingSet {
    pub fn new(var_count: usize) -> Self {
        Self { members: Vec::new(), priorities: Vec::new(), entries: VarMap::filled(None, var_count) }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn last(&self) -> Option<Var> {
        self.members.last().copied()
    }

    pub fn contains(&self, var: Var) -> bool {
        self.entries[var].is_some()
    }

    /// The name under which a variable is in a register, if it is.
    pub fn name_of(&self, var: Var) -> Option<Var> {
        self.entries[var].map(|entry| entry.name)
    }

    pub fn insert(&mut self, var: Var, name: Var, priority: Priority) {
        self.entries[var] = Some(Entry { name, position: self.members.len() as u32 });
        self.members.push(var);
        self.priorities.push(priority);
    }

    pub fn remove(&mut self, var: Var) {
        let Some(Entry { position, .. }) = self.entries[var].take() else { return };
        self.members.swap_remove(position as usize);
        self.priorities.swap_remove(position as usize);
        if let Some(&moved) = self.members.get(position as usize)
            && let Some(entry) = &mut self.entries[moved]
        {
            entry.position = position;
        }
    }

    /// Does nothing to a variable that is no member.
    pub fn set_priority(&mut self, var: Var, priority: Priority) {
        if let Some(entry) = self.entries[var] {
            self.priorities[entry.position as usize] = priority;
        }
    }

    /// The member with the highest priority, apart from the `pinned` ones. Only a new priority unpins those.
    pub fn choose_victim(&mut self, pinned: &[Var]) -> Option<Var> {
        for &var in pinned {
            self.set_priority(var, Priority::PINNED);
        }
        let highest = self.priorities.iter().map(|priority| priority.0).max().map(Priority)?;
        let position = self.priorities.iter().position(|&priority| priority == highest)?;
        (highest != Priority::PINNED).then(|| self.members[position])
    }

    /// The members that may be evicted: those that are not pinned, nor a last resort if there is another.
    pub fn candidates(&self) -> impl Iterator<Item = Var> {
        let takes_last_resort = self.priorities.iter().all(|priority| priority.is_last_resort());
        self.members.iter().zip(&self.priorities).filter_map(move |(&var, &priority)| {
            (priority != Priority::PINNED && priority.is_last_resort() == takes_last_resort).then_some(var)
        })
    }
}
