//! Compares the variants of one kernel: which no other beats, and which takes the fewest elapsed cycles.

use super::measures::{Measures, VariantError};

/// One kernel in one variant, and how it compares with the others.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// The name that the variant was added under.
    pub name: String,
    /// Its figures, or why it has none.
    pub outcome: Result<Measures, VariantError>,
    /// Whether no other variant beats it on both waves and [`cycles`](crate::RunStats::cycles), or without a launch on
    /// waves, spills and code size. Baselines take no part in this.
    pub is_best: bool,
    /// Its place by elapsed cycles, from 1. Equal counts share a place, and no place is skipped. Absent if it has not run.
    pub rank: Option<u32>,
    /// Whether it is the first row of rank 1. A baseline can win.
    pub is_winner: bool,
    /// Whether it came from [`Sweep::add_baseline`](super::Sweep::add_baseline).
    pub is_baseline: bool,
}

impl Row {
    pub(super) fn new(name: String, is_baseline: bool, outcome: Result<Measures, VariantError>) -> Self {
        Self { name, outcome, is_best: false, rank: None, is_winner: false, is_baseline }
    }

    fn elapsed_cycles(&self) -> Option<u64> {
        self.outcome.as_ref().ok()?.elapsed_cycles()
    }

    /// What [`Self::is_best`] compares; less is better. Spills and size stand in for the cycles of code that has not run.
    fn costs(&self) -> Option<[u64; 3]> {
        let measures = self.outcome.as_ref().ok().filter(|_| !self.is_baseline)?;
        let missing_waves = u64::MAX - u64::from(measures.waves);
        Some(match measures.run {
            Some(run) => [missing_waves, run.cycles, 0],
            None => [missing_waves, (measures.vgpr_spills? + measures.sgpr_spills?).into(), measures.code_bytes.into()],
        })
    }
}

/// Whether `own` is worse in nothing, and better in something.
fn dominates(own: [u64; 3], other: [u64; 3]) -> bool {
    own != other && own.iter().zip(&other).all(|(own, other)| own <= other)
}

/// Marks the Pareto front.
pub(super) fn mark_best(rows: &mut [Row]) {
    let rivals: Vec<_> = rows.iter().filter_map(Row::costs).collect();
    for row in rows {
        row.is_best = row.costs().is_some_and(|own| !rivals.iter().any(|&rival| dominates(rival, own)));
    }
}

pub(super) fn rank(rows: &mut [Row]) {
    let mut counts: Vec<u64> = rows.iter().filter_map(Row::elapsed_cycles).collect();
    counts.sort_unstable();
    counts.dedup();
    for row in rows.iter_mut() {
        row.rank = row.elapsed_cycles().map(|own| 1 + counts.partition_point(|&count| count < own) as u32);
    }
    if let Some(winner) = rows.iter_mut().find(|row| row.rank == Some(1)) {
        winner.is_winner = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::RunStats;

    fn compiled(waves: u32, spills: u32, code_bytes: u32) -> Row {
        let measures =
            Measures { waves, vgpr_spills: Some(spills), sgpr_spills: Some(0), code_bytes, ..Measures::default() };
        Row::new(String::new(), false, Ok(measures))
    }

    fn run(waves: u32, cycles: u64, elapsed_cycles: u64) -> Row {
        let stats = RunStats { waves: 1, instructions: 1, cycles, elapsed_cycles: Some(elapsed_cycles) };
        Row::new(String::new(), false, Ok(Measures { waves, run: Some(stats), ..Measures::default() }))
    }

    fn best<const N: usize>(mut rows: [Row; N]) -> [bool; N] {
        mark_best(&mut rows);
        rows.map(|row| row.is_best)
    }

    #[test]
    fn a_variant_beats_another_only_if_it_is_worse_in_nothing() {
        assert_eq!(best([compiled(4, 0, 100), compiled(3, 0, 100), compiled(4, 1, 100)]), [true, false, false]);
        assert_eq!(best([compiled(4, 0, 100), compiled(4, 0, 100), compiled(5, 9, 100)]), [true; 3]);
        assert_eq!(best([run(4, 10, 9), run(4, 11, 1), run(3, 9, 9)]), [true, false, true]);
        assert_eq!(best([run(4, 10, 1), Row { is_baseline: true, ..run(8, 1, 1) }]), [true, false]);
    }

    #[test]
    fn equal_counts_share_a_rank_and_the_first_wins() {
        let failed = Row::new(String::new(), false, Err(VariantError::Wrong(String::new())));
        let mut rows = [failed, run(1, 1, 30), run(1, 9, 20), run(1, 1, 20), run(1, 1, 40)];
        rank(&mut rows);
        assert_eq!(rows.each_ref().map(|row| row.rank), [None, Some(2), Some(1), Some(1), Some(3)]);
        assert_eq!(rows.map(|row| row.is_winner), [false, false, true, false, false]);
    }
}
