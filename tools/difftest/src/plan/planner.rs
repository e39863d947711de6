//! Chooses the statements and the control flow of one routine.
//!
//! Ensures that every graph and loop terminates, and that a barrier, a wave operation or a call stands only where its
//! [`Convergence`] holds.

use std::ops::Range;

use fastrand::Rng;

use super::{Convergence, Feature, Kind, Loop, Node, Pattern, Routine, Statement, Uniformity, pick};

pub(super) struct Planner<'a> {
    pub rng: Rng,
    pub features: &'a [Feature],
    pub variables: usize,
    /// Of the routine.
    pub index: usize,
    /// For each routine.
    pub needs: &'a [Convergence],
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

    pub(super) fn routine(&mut self, size: usize) -> Routine {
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
