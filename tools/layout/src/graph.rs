//! Which file uses which, and the search for a cycle.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;

/// For each file, the files that it uses, each with the first name that shows it.
#[derive(Default)]
pub struct Graph {
    uses: BTreeMap<String, BTreeMap<String, String>>,
}

#[derive(Clone, Debug)]
struct Step {
    user: String,
    name: String,
    used: String,
}

/// It prints as one line for each file.
#[derive(Clone, Debug)]
pub struct Cycle(Vec<Step>);

impl fmt::Display for Cycle {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for Step { user, name, used } in &self.0 {
            writeln!(formatter, "{user} uses `{name}` from {used}")?;
        }
        Ok(())
    }
}

impl Graph {
    pub fn add(&mut self, user: &str, used: &str, name: &str) {
        if user != used {
            self.uses.entry(user.into()).or_default().entry(used.into()).or_insert_with(|| name.into());
        }
    }

    pub fn shortest_cycle(&self) -> Option<Cycle> {
        self.uses.keys().filter_map(|file| self.shortest_cycle_through(file)).min_by_key(|cycle| cycle.0.len())
    }

    /// A breadth-first search for a way back to `start`.
    fn shortest_cycle_through(&self, start: &str) -> Option<Cycle> {
        let mut visited = BTreeSet::new();
        let mut queue = VecDeque::from([(start, Vec::new())]);
        while let Some((user, steps)) = queue.pop_front() {
            for (used, name) in self.uses.get(user).into_iter().flatten() {
                let mut steps = steps.clone();
                steps.push(Step { user: user.into(), name: name.clone(), used: used.clone() });
                if used == start {
                    return Some(Cycle(steps));
                }
                if visited.insert(used) {
                    queue.push_back((used, steps));
                }
            }
        }
        None
    }
}
