//! The outline of a random program: its variables, statements and control flow.
//!
//! The details of each statement come from a seed of its own, so removing one leaves the others as they were.

mod feature;
mod planner;

use fastrand::Rng;

pub use self::feature::Feature;
use self::planner::Planner;
use crate::Grid;
use crate::hardware::Hardware;

/// The processors that are tested unless others are named.
pub const PROCESSORS: [&str; 10] =
    ["gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1150", "gfx1201"];

/// A statement that only works out a value for a variable.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pattern {
    Wave,
    Burst,
    SmallArray,
    Guarded,
    Sweep,
    Search,
    Indexed,
    Padded,
    Repeated,
    PointerPair,
    PointerWalk,
    Products,
    Family,
    DynamicArrays { must_restore: bool },
}

/// Among which work-items a value is meant to be equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Uniformity {
    /// Certainly equal in the whole work-group, so a barrier may depend on it.
    Group,
    /// Made from uniform values, though divergent control flow may have set them apart.
    Uniform,
    Divergent,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub kind: Kind,
    pub seed: u64,
    /// The depth of its expressions.
    pub depth: u32,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Assign {
        variable: usize,
    },
    Pattern {
        pattern: Pattern,
        variable: usize,
    },
    Call {
        routine: usize,
        variable: usize,
    },
    Store,
    /// `memcpy`, `memmove` or `memset`.
    Copy,
    /// Any atomic operation on the work-item's own memory.
    OwnAtomic {
        variable: usize,
    },
    /// A commutative one on memory that all work-items share.
    SharedAtomic,
    /// Passes values between work-items across barriers.
    Exchange {
        variable: usize,
    },
    /// Perhaps jumps forward in an enclosing graph.
    Escape,
    /// Perhaps returns.
    Return,
    Graph {
        uniformity: Uniformity,
        nodes: Vec<Node>,
    },
    /// The variable gets a checksum of the loop's own work.
    Loop {
        counted: Loop,
        variable: usize,
    },
    Output {
        variable: usize,
    },
    /// Writes out the work-item's LDS and private arrays.
    OutputMemory,
}

/// A node of a control-flow graph that is entered at node 0 and left at the index past its last node.
///
/// Every cycle passes through a guarded node by another edge than its first, so every graph terminates.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub body: Vec<Statement>,
    pub targets: Vec<usize>,
    /// Whether all targets but the first are closed once the graph's counter reaches a small limit.
    pub guarded: bool,
}

/// A counted loop. Its counter, its form and its own exits come from the statement's seed.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    /// About how many trips it makes at the most.
    pub trips: u32,
    pub uniformity: Uniformity,
    /// Whether it must have only one latch, for the sake of wave operations.
    pub is_structured: bool,
    pub body: Vec<Statement>,
}

/// What a statement may rely on, and what a routine needs of every call of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convergence {
    /// Whether all of the work-group reaches it together.
    pub of_group: bool,
    /// Whether it is clear which lanes reach it together: each loop round it has one entry and one latch, and nothing
    /// escapes from that loop.
    pub of_wave: bool,
}

impl Convergence {
    fn covers(self, needed: Self) -> bool {
        self.of_group >= needed.of_group && self.of_wave >= needed.of_wave
    }
}

/// The kernel or a function that it calls.
#[derive(Clone, Debug)]
pub(crate) struct Routine {
    /// Gives the signature, and the variables' types and first values.
    pub seed: u64,
    pub variables: usize,
    pub convergence: Convergence,
    pub body: Vec<Statement>,
}

/// Everything that determines a [`Program`](crate::Program).
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) seed: u64,
    pub(crate) features: Vec<Feature>,
    pub(crate) hardware: Hardware,
    pub(crate) grid: Grid,
    /// Function attributes that limit registers.
    pub(crate) budgets: Vec<(&'static str, u32)>,
    /// The kernel comes first. A routine calls only later ones, except that it may spend fuel on recursion.
    pub(crate) routines: Vec<Routine>,
}

impl Plan {
    /// A plan of about `size` statements for a known processor or target id, with none of the features in `without`.
    pub fn generate(seed: u64, size: usize, processor: &str, without: &[Feature]) -> Self {
        let hardware = Hardware::choose(processor, seed);
        let without = &[without, &Feature::lacking_on(hardware.processor)].concat();
        let mut rng = Rng::with_seed(seed);
        let is_raw = rng.bool() && !without.contains(&Feature::Raw);
        let mut features = Vec::new();
        for &feature in <Feature as clap::ValueEnum>::value_variants() {
            let is_possible = !without.contains(&feature) && feature.needs().iter().all(|need| features.contains(need));
            if rng.u8(..100) < feature.share(is_raw) && is_possible {
                features.push(feature);
            }
        }
        let has_real_calls = features.contains(&Feature::RealCalls);
        let mut budgets = Vec::new();
        if features.contains(&Feature::Budgets) {
            let (vgprs, sgprs) = fewest_registers(&features);
            budgets.push(("amdgpu-num-vgpr", vgprs + pick(&mut rng, &[0, 0, 8, 24])));
            budgets.push(("amdgpu-num-sgpr", sgprs + pick(&mut rng, &[0, 0, 8, 16])));
        }
        let block = pick(&mut rng, &[[64, 1], [64, 1], [37, 1], [96, 1], [8, 8], [20, 5]]);
        let grid = Grid { block, groups: rng.u32(1..=2) };
        let count = if features.contains(&Feature::Calls) { rng.usize(2..=4) } else { 1 };
        let convergence = |index| Convergence {
            of_group: index == 0 || has_real_calls && features.contains(&Feature::Barriers) && rng.u8(..3) == 0,
            of_wave: index == 0 || has_real_calls && features.contains(&Feature::Waves) && rng.u8(..3) == 0,
        };
        let needs: Vec<_> = (0..count).map(convergence).collect();
        let routines = (0..count).map(|index| {
            let has_high_pressure = index == 0 && (!budgets.is_empty() || rng.u8(..8) == 0);
            let variables = rng.usize(if has_high_pressure { 16..48 } else { 2..10 });
            let mut planner = Planner { rng: rng.fork(), features: &features, variables, index, needs: &needs };
            // Real calls bring code of their own, so the kernel is made shorter.
            planner.routine(if index > 0 {
                size / 6
            } else if has_real_calls {
                size * 2 / 3
            } else {
                size
            })
        });
        Self { seed, routines: routines.collect(), features, hardware, grid, budgets }
    }

    pub(crate) fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }
}

/// The fewest VGPRs and SGPRs that a program with these features may be limited to.
pub(crate) fn fewest_registers(features: &[Feature]) -> (u32, u32) {
    if features.contains(&Feature::RealCalls) { (48, 48) } else { (24, 32) }
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}
