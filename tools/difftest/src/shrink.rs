//! Makes a failing plan smaller, greedily, until no single cut keeps it failing.

use crate::plan::{Kind, Statement};
use crate::{Feature, Grid, Plan};

/// The smallest plan found for which `fails` still holds.
pub fn shrink(mut plan: Plan, fails: impl Fn(&Plan) -> bool) -> Plan {
    loop {
        let mut index = 0;
        let mut progress = false;
        // A cut that works disappears from the list, so the same index then names the next cut.
        while let Some(smaller) = cut(&plan, index) {
            if fails(&smaller) {
                plan = smaller;
                progress = true;
            } else {
                index += 1;
            }
        }
        if !progress {
            return plan;
        }
    }
}

/// Counts down through the possible cuts to the one that is wanted.
struct Cuts(usize);

impl Cuts {
    fn is_next(&mut self) -> bool {
        self.0 = self.0.wrapping_sub(1);
        self.0 == usize::MAX
    }
}

/// The plan after the cut with this index. Larger cuts come first.
fn cut(plan: &Plan, index: usize) -> Option<Plan> {
    let mut plan = plan.clone();
    let mut cuts = Cuts(index);
    let one_wave = Grid { block: [64, 1], groups: 1 };
    if plan.grid != one_wave && cuts.is_next() {
        return Some(Plan { grid: one_wave, ..plan });
    }
    if let Some(budget) = (0..plan.budgets.len()).find(|_| cuts.is_next()) {
        plan.budgets.remove(budget);
        return Some(plan);
    }
    // No statement depends on these.
    use Feature::*;
    for feature in [FlatArguments, FlatAllocas, StackSlots, FunctionPointers, ScalarArguments] {
        if plan.has(feature) && cuts.is_next() {
            plan.features.retain(|&other| other != feature);
            return Some(plan);
        }
    }
    plan.routines.iter_mut().any(|routine| cut_statements(&mut routine.body, &mut cuts)).then_some(plan)
}

fn cut_statements(statements: &mut Vec<Statement>, cuts: &mut Cuts) -> bool {
    let count = statements.len();
    for length in [count, count / 2, count / 4].into_iter().filter(|&length| length > 1).chain([1]) {
        if let Some(start) = (0..count).step_by(length).find(|_| cuts.is_next()) {
            statements.drain(start..count.min(start + length));
            return true;
        }
    }
    (0..count).any(|index| cut_within(statements, index, cuts))
}

fn cut_within(statements: &mut Vec<Statement>, index: usize, cuts: &mut Cuts) -> bool {
    let statement = &mut statements[index];
    if let Some(depth) = (0..statement.depth).find(|_| cuts.is_next()) {
        statement.depth = depth;
        return true;
    }
    if let Kind::Loop { counted, .. } = &mut statement.kind {
        if cuts.is_next() {
            let body = std::mem::take(&mut counted.body);
            statements.splice(index..=index, body);
            return true;
        }
        if let Some(trips) = [1, 2, 3, 8].into_iter().find(|&trips| trips < counted.trips && cuts.is_next()) {
            counted.trips = trips;
            return true;
        }
        return cut_statements(&mut counted.body, cuts);
    }
    let Kind::Graph { nodes, .. } = &mut statement.kind else { return false };
    if cuts.is_next() {
        let bodies: Vec<_> = nodes.drain(..).flat_map(|node| node.body).collect();
        statements.splice(index..=index, bodies);
        return true;
    }
    for node in nodes {
        if let Some(target) = (1..node.targets.len()).find(|_| cuts.is_next()) {
            node.targets.remove(target);
            return true;
        }
        if cut_statements(&mut node.body, cuts) {
            return true;
        }
    }
    false
}
