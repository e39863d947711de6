//! The outline of a random program: its variables, statements and control flow.
//!
//! The details of each statement come from a seed of its own, so removing one leaves the others as they were.

use std::ops::Range;

use fastrand::Rng;
use wavelift_isa::{Opcode, Processor};

use crate::Grid;
use crate::hardware::Hardware;

/// The processors that are tested unless others are named.
pub const PROCESSORS: [&str; 10] =
    ["gfx803", "gfx900", "gfx908", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1150", "gfx1201"];

/// A family of constructs. Each program leaves out some at random, so that the rest occur more densely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Feature {
    /// Integers whose width is not 1, 8, 16, 32 or 64
    OddWidths,
    /// Integers of 65 to 128 bits
    Wide,
    Half,
    Float,
    Double,
    Vectors,
    /// Vectors of integers of odd widths, which LLVM 22 often crashes on or gets wrong
    OddElements,
    Aggregates,
    /// Integer division and remainder
    Division,
    /// LDS and private arrays, stores to them, and copies
    Memory,
    /// Flat pointers, which gfx6 lacks
    Flat,
    Atomics,
    Barriers,
    Calls,
    Branches,
    Loops,
    Irreducible,
    /// Tight limits on the number of registers
    Budgets,
    /// Many vectors of two `half`, `i16` or `float`
    Pairs,
    /// Bytes and halves of registers, and multiply-adds
    Idioms,
    /// Neighbouring accesses, small arrays, short branches and counted loops
    Patterns,
    /// Dot products, which gfx906, CDNA and RDNA have
    Dots,
    /// Operations across the lanes of a wave
    Waves,
    /// Those of them that need gfx8: DPP, `ds.permute` and `ds.bpermute`
    Shuffles,
    /// What a front end emits before any optimisation: counted loops, index sums, repeated accesses and promises
    Raw,
    /// In raw programs, variables and counters that live in `alloca`s
    StackSlots,
    /// In raw programs, `alloca`s in address space 0, which LLVM 22 refuses
    FlatAllocas,
    /// In raw programs, flat pointers as the kernel's arguments
    FlatArguments,
    /// Calls that need not be inlined: `noinline`, tail calls, wide signatures, barriers and wave operations in callees
    RealCalls,
    /// With real calls, functions that call themselves and each other
    Recursion,
    /// With real calls, indirect ones
    FunctionPointers,
    /// With real calls, `inreg` arguments, which LLVM 22 often gets wrong
    ScalarArguments,
    /// With real calls, `alloca`s of run-time size, which LLVM 22 often gets wrong
    DynamicStack,
}

impl Feature {
    /// The features that LLVM 22 cannot be given.
    pub const LACKING_IN_LLVM: [Self; 4] =
        [Self::OddElements, Self::FlatAllocas, Self::ScalarArguments, Self::DynamicStack];

    /// In how many of a hundred programs it is on, if what it needs is.
    fn share(self, is_raw: bool) -> u8 {
        match self {
            Self::Raw => 100 * u8::from(is_raw),
            Self::Memory | Self::Branches | Self::Loops if is_raw => 90,
            Self::Wide | Self::Budgets | Self::Pairs | Self::FlatArguments => 30,
            Self::FlatAllocas | Self::DynamicStack => 40,
            Self::RealCalls | Self::ScalarArguments => 50,
            _ => 70,
        }
    }

    /// The features that it needs, which all come before it.
    fn needs(self) -> &'static [Self] {
        match self {
            Self::StackSlots => &[Self::Raw],
            Self::FlatAllocas => &[Self::Raw, Self::Flat],
            Self::FlatArguments => &[Self::Raw, Self::Flat, Self::Memory],
            Self::RealCalls => &[Self::Calls],
            Self::Recursion | Self::FunctionPointers | Self::ScalarArguments | Self::DynamicStack => &[Self::RealCalls],
            _ => &[],
        }
    }

    fn lacking_on(processor: &Processor) -> Vec<Self> {
        let needs = [
            (Self::Flat, Opcode::flat_load_dword),
            (Self::Dots, Opcode::v_dot4_u32_u8),
            (Self::Shuffles, Opcode::ds_permute_b32),
        ];
        needs.into_iter().filter(|&(_, opcode)| !processor.supports(opcode)).map(|(feature, _)| feature).collect()
    }
}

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

struct Planner<'a> {
    rng: Rng,
    features: &'a [Feature],
    variables: usize,
    /// Of the routine.
    index: usize,
    /// For each routine.
    needs: &'a [Convergence],
}

/// What encloses a statement.
#[derive(Clone, Copy)]
struct Place {
    /// The number of graphs and loops.
    nesting: u32,
    /// About how often it runs.
    repeats: u32,
    convergence: Convergence,
    may_escape: bool,
}

impl Planner<'_> {
    const MAX_NESTING: u32 = 4;
    /// About how many statements a counted loop may run in all, so that long loops have short bodies.
    const LOOP_BUDGET: u32 = 100;

    fn has(&self, feature: Feature) -> bool {
        self.features.contains(&feature)
    }

    fn routine(&mut self, size: usize) -> Routine {
        let is_kernel = self.index == 0;
        let convergence = self.needs[self.index];
        // A called function starts deeper, since loops around the call multiply its own.
        let place = Place {
            nesting: if is_kernel { 0 } else { 2 },
            repeats: if is_kernel { 1 } else { 8 },
            convergence,
            may_escape: true,
        };
        let mut body = self.statements(size, place);
        // Recursion is kept out of loops and to one call in a routine, as its cost multiplies.
        if self.has(Feature::Recursion) && self.rng.bool() {
            let guarded = Convergence { of_group: false, ..convergence };
            if let Some(call) = self.call(1..self.index + 1, guarded) {
                let statement = self.statement(call);
                body.insert(self.rng.usize(..=body.len()), statement);
            }
        }
        if is_kernel {
            let outputs = (0..self.variables).map(|variable| Kind::Output { variable });
            let outputs: Vec<_> = outputs.chain(self.has(Feature::Memory).then_some(Kind::OutputMemory)).collect();
            body.extend(outputs.into_iter().map(|kind| self.statement(kind)));
        }
        Routine { seed: self.rng.u64(..), variables: self.variables, convergence, body }
    }

    /// A call of one of the routines, if any can be called from such a place.
    fn call(&mut self, routines: Range<usize>, convergence: Convergence) -> Option<Kind> {
        let callable: Vec<_> = routines.filter(|&routine| convergence.covers(self.needs[routine])).collect();
        Some(Kind::Call { routine: self.rng.choice(callable)?, variable: self.rng.usize(..self.variables) })
    }

    fn statement(&mut self, kind: Kind) -> Statement {
        Statement { kind, seed: self.rng.u64(..), depth: self.rng.u32(1..=3) }
    }

    fn statements(&mut self, mut size: usize, place: Place) -> Vec<Statement> {
        let mut statements = Vec::new();
        while size > 0 {
            size -= 1;
            let may_nest = place.nesting < Self::MAX_NESTING;
            let is_raw = self.has(Feature::Raw);
            let kind = if may_nest && is_raw && self.has(Feature::Loops) && self.rng.u8(..6) == 0 {
                self.counted_loop(&mut size, place)
            } else if may_nest && self.has(Feature::Branches) && self.rng.u8(..if is_raw { 7 } else { 4 }) == 0 {
                let most = pick(&mut self.rng, &[2, 24, 24]);
                let inner = self.rng.usize(size.min(most / 12)..=size.min(most));
                size -= inner;
                self.graph(inner, place)
            } else {
                self.simple(place)
            };
            statements.push(self.statement(kind));
        }
        statements
    }

    fn simple(&mut self, place: Place) -> Kind {
        let variable = self.rng.usize(..self.variables);
        let pattern = |pattern| Kind::Pattern { pattern, variable };
        let patterns = self.has(Feature::Patterns);
        let memory = self.has(Feature::Memory);
        let has_real_calls = self.has(Feature::RealCalls);
        let may_call = place.repeats <= 16;
        let later = self.index + 1..self.needs.len();
        match self.rng.u8(..if self.has(Feature::Raw) { 200 } else { 133 }) {
            0..14 if self.has(Feature::Memory) => Kind::Store,
            14..19 if self.has(Feature::Memory) => Kind::Copy,
            19..23 if self.has(Feature::Atomics) => Kind::OwnAtomic { variable },
            23..27 if self.has(Feature::Atomics) => Kind::SharedAtomic,
            27..34 if self.has(Feature::Barriers) && place.convergence.of_group => Kind::Exchange { variable },
            34..40 if may_call => self.call(later, place.convergence).unwrap_or(Kind::Assign { variable }),
            40..50 if place.nesting > 0 && place.may_escape => Kind::Escape,
            50..52 if self.has(Feature::Branches) && place.may_escape => Kind::Return,
            52..55 => Kind::Output { variable },
            55..65 if may_call && has_real_calls && self.index == 0 => {
                self.call(later, place.convergence).unwrap_or(Kind::Assign { variable })
            }
            65..75 if may_call && has_real_calls && self.index == 0 => pattern(Pattern::Family),
            65..68 if place.repeats <= 8 && has_real_calls => pattern(Pattern::Family),
            75..85 if self.has(Feature::DynamicStack) => {
                pattern(Pattern::DynamicArrays { must_restore: place.repeats > 8 })
            }
            100..115 if self.has(Feature::Waves) && place.convergence.of_wave => pattern(Pattern::Wave),
            115..121 if patterns && memory => pattern(Pattern::Burst),
            121..124 if patterns && memory => pattern(Pattern::SmallArray),
            124..127 if patterns && self.has(Feature::Branches) => pattern(Pattern::Guarded),
            127..130 if patterns && self.has(Feature::Loops) => pattern(Pattern::Sweep),
            130..133 if patterns && self.has(Feature::Loops) => pattern(Pattern::Search),
            133..145 => pattern(Pattern::Indexed),
            145..153 if self.has(Feature::Branches) => pattern(Pattern::Padded),
            153..170 if memory => pattern(Pattern::Repeated),
            170..179 if memory => pattern(Pattern::PointerPair),
            179..184 if memory && self.has(Feature::Loops) && place.repeats <= 16 => pattern(Pattern::PointerWalk),
            184..191 => pattern(Pattern::Products),
            191.. if self.has(Feature::Barriers) && place.convergence.of_group && place.nesting > 0 => {
                Kind::Exchange { variable }
            }
            191.. if self.has(Feature::Waves) && place.convergence.of_wave => pattern(Pattern::Wave),
            _ => Kind::Assign { variable },
        }
    }

    /// The place inside a graph or loop that runs its body about `repeats` times.
    fn nest(&mut self, place: Place, uniformity: Uniformity, repeats: u32) -> Place {
        let structured = place.convergence.of_wave && self.has(Feature::Waves) && self.rng.u8(..3) > 0;
        Place {
            nesting: place.nesting + 1,
            repeats: place.repeats * repeats.max(1),
            convergence: Convergence {
                of_group: place.convergence.of_group && uniformity == Uniformity::Group,
                of_wave: structured,
            },
            may_escape: place.may_escape && !structured,
        }
    }

    /// Takes the statements of its body from `size`.
    fn counted_loop(&mut self, size: &mut usize, place: Place) -> Kind {
        const TRIPS: [u32; 16] = [0, 1, 2, 2, 3, 3, 4, 4, 5, 7, 7, 8, 8, 9, 15, 16];
        const LONG_TRIPS: [u32; 7] = [17, 31, 32, 33, 33, 64, 100];
        let choices = if self.rng.u8(..8) == 0 { &LONG_TRIPS[..] } else { &TRIPS };
        let trips = pick(&mut self.rng, choices).min((Self::LOOP_BUDGET / place.repeats).max(2));
        let uniformity = pick(&mut self.rng, &[Uniformity::Group, Uniformity::Uniform, Uniformity::Divergent]);
        let place = self.nest(place, uniformity, trips);
        let affordable = (Self::LOOP_BUDGET / 2 / place.repeats) as usize;
        let most = pick(&mut self.rng, &[1, 3, 3, 8]).min(affordable).min(*size);
        let inner = self.rng.usize(most / 2..=most);
        *size -= inner;
        let body = self.statements(inner, place);
        let counted = Loop { trips, uniformity, is_structured: place.convergence.of_wave, body };
        Kind::Loop { counted, variable: self.rng.usize(..self.variables) }
    }

    fn graph(&mut self, size: usize, place: Place) -> Kind {
        let uniformity = match self.rng.u8(..6) {
            0 => Uniformity::Group,
            1 => Uniformity::Uniform,
            _ => Uniformity::Divergent,
        };
        let place = self.nest(place, uniformity, 2);
        let shape = self.shape(place.convergence.of_wave);
        let mut sizes = vec![0; shape.len()];
        for _ in 0..size {
            sizes[self.rng.usize(..shape.len())] += 1;
        }
        let nodes =
            shape.into_iter().zip(sizes).map(|(node, size)| Node { body: self.statements(size, place), ..node });
        Kind::Graph { uniformity, nodes: nodes.collect() }
    }

    fn shape(&mut self, structured: bool) -> Vec<Node> {
        let node = |targets: &[usize], guarded| Node { body: Vec::new(), targets: targets.to_vec(), guarded };
        let loops = self.has(Feature::Loops);
        let irreducible = loops && self.has(Feature::Irreducible) && !structured;
        match self.rng.u8(..12) {
            0 | 1 if loops => vec![node(&[1, 0], true)],
            2 if loops => vec![node(&[2, 1], true), node(&[0], false)],
            3 if loops => vec![node(&[1, 3], false), node(&[2], false), node(&[3, 0], true)],
            4 if irreducible => vec![node(&[1, 2], false), node(&[2], false), node(&[3, 1], true)],
            5 | 6 => self.random_edges(irreducible),
            7 => vec![node(&[4, 1, 2, 3, 1], false), node(&[2], false), node(&[4], false), node(&[4], false)],
            8 | 9 => vec![node(&[1, 2], false), node(&[3], false), node(&[3], false)],
            _ => vec![node(&[1, 2], false), node(&[2], false)],
        }
    }

    /// Edges at random, each node's first leading forward.
    fn random_edges(&mut self, cyclic: bool) -> Vec<Node> {
        let count = self.rng.usize(3..=6);
        let nodes = (0..count).map(|index| {
            let mut targets = vec![self.rng.usize(index + 1..=count.min(index + 2))];
            for _ in 0..pick(&mut self.rng, &[0, 1, 1, 1, 2, 3]) {
                targets.push(self.rng.usize(if cyclic { 0 } else { index + 1 }..=count));
            }
            Node { body: Vec::new(), guarded: targets.iter().any(|&target| target <= index), targets }
        });
        nodes.collect()
    }
}
