//! Orders and dominators of a control-flow graph whose entry is node 0.

use smallvec::SmallVec;

/// The reachable nodes, each after all that lead to it other than round a cycle. A node's first successor comes first.
pub fn reverse_postorder<I: Iterator<Item = usize>>(count: usize, successors: impl Fn(usize) -> I) -> Vec<usize> {
    let mut order = Vec::with_capacity(count);
    let mut is_seen = vec![false; count];
    is_seen[0] = true;
    let mut path: Vec<(usize, SmallVec<[usize; 2]>)> = Vec::with_capacity(count);
    path.push((0, successors(0).collect()));
    while let Some((node, unvisited)) = path.last_mut() {
        match unvisited.pop() {
            Some(next) if !std::mem::replace(&mut is_seen[next], true) => path.push((next, successors(next).collect())),
            Some(_) => {}
            None => {
                order.push(*node);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The dominator tree of a graph whose nodes are numbered in a reverse postorder.
pub struct Dominators {
    /// The entry is its own.
    pub parents: Vec<usize>,
    /// For each node, the preorder numbers of its subtree.
    subtrees: Vec<std::ops::Range<usize>>,
}

impl Dominators {
    /// By the iteration of Cooper, Harvey and Kennedy. Its first round is exact unless a loop has several entries.
    pub fn new(predecessors: &[SmallVec<[usize; 2]>]) -> Self {
        let mut parents = vec![usize::MAX; predecessors.len()];
        parents[0] = 0;
        Self::refine(&mut parents, predecessors);
        let mut tree = Self::of_parents(parents);
        let leads_to_dominator = |(to, sources): (usize, &SmallVec<[usize; 2]>)| {
            sources.iter().all(|&from| from < to || tree.dominates(to, from))
        };
        if predecessors.iter().enumerate().all(leads_to_dominator) {
            return tree;
        }
        while Self::refine(&mut tree.parents, predecessors) {}
        Self::of_parents(tree.parents)
    }

    /// One round over the nodes. Tells whether it changed anything.
    fn refine(parents: &mut [usize], predecessors: &[SmallVec<[usize; 2]>]) -> bool {
        let mut changed = false;
        for node in 1..parents.len() {
            // Going from the last predecessor to the first climbs a chain of branches only once.
            let known = predecessors[node].iter().rev().copied().filter(|&before| parents[before] != usize::MAX);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (parents[a.max(b)], a.min(b));
                }
                a
            });
            changed |= std::mem::replace(&mut parents[node], common.unwrap_or(0)) != parents[node];
        }
        changed
    }

    fn of_parents(parents: Vec<usize>) -> Self {
        let count = parents.len();
        let mut sizes = vec![1; count];
        (1..count).rev().for_each(|node| sizes[parents[node]] += sizes[node]);
        let mut subtrees = vec![0..count; count];
        let mut next_free = vec![1; count];
        for node in 1..count {
            let start = next_free[parents[node]];
            subtrees[node] = start..start + sizes[node];
            next_free[parents[node]] += sizes[node];
            next_free[node] = start + 1;
        }
        Self { parents, subtrees }
    }

    /// The nodes, each followed by those that it dominates.
    pub fn preorder(&self) -> Vec<usize> {
        let mut order = vec![0; self.parents.len()];
        self.subtrees.iter().enumerate().for_each(|(node, subtree)| order[subtree.start] = node);
        order
    }

    /// For each node, the joins at which its dominance ends.
    pub fn frontiers(&self, predecessors: &[SmallVec<[usize; 2]>]) -> Vec<SmallVec<[usize; 2]>> {
        let mut frontiers = vec![SmallVec::new(); predecessors.len()];
        for (join, sources) in predecessors.iter().enumerate() {
            for mut node in sources.iter().copied() {
                while node != self.parents[join] && frontiers[node].last() != Some(&join) {
                    frontiers[node].push(join);
                    node = self.parents[node];
                }
            }
        }
        frontiers
    }

    /// How many nodes this one dominates.
    pub fn size(&self, node: usize) -> usize {
        self.subtrees[node].len()
    }

    /// A node dominates itself.
    #[inline]
    pub fn dominates(&self, above: usize, below: usize) -> bool {
        self.subtrees[above].contains(&self.subtrees[below].start)
    }
}
