//! Your own choice of what to spill.

use std::fmt;
use std::sync::Arc;

use wavelift_codegen::regalloc;

use super::code::{Code, Instruction, Value};

/// Your own way to choose what to spill, for [`Options::custom_spiller`](crate::Options::custom_spiller).
pub trait Spiller: Send + Sync {
    /// Returns the index of the [candidate](Eviction::candidates) that leaves its register. Any of them gives right
    /// code. An index past the last ends the compilation with [`ErrorKind::Policy`](crate::ErrorKind::Policy).
    ///
    /// Not every answer shows in the code. wavelift goes over a function several times and keeps one pass. It also
    /// asks for room to reload a value early, and gives that up if the choice is needed sooner.
    ///
    /// As with [`Policy::assign`](super::Policy::assign), calls come from several threads, and a panic passes on.
    fn choose(&self, eviction: &Eviction) -> usize;
}

impl fmt::Debug for dyn Spiller {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Spiller")
    }
}

/// A place where one value must leave its register.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Eviction<'a> {
    /// The function, without this file's spill code.
    pub code: Code<'a>,
    /// The instruction that needs room.
    pub instruction: Instruction<'a>,
    /// The values that may leave. There is at least one, and their order means nothing.
    ///
    /// A value that is evicted while later blocks need it crosses every block boundary in memory, and so takes
    /// another pass. After the first pass, such a value is offered only if there is no other.
    pub candidates: Vec<Candidate<'a>>,
}

/// A value that is in a register, and may leave it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// What would be spilled.
    pub value: Value<'a>,
    /// Its next use in program order, or in the next round of the current loop. It has none if only a later round
    /// of an outer loop needs it.
    pub next_use: Option<Instruction<'a>>,
    /// The points from here to that use. One after the current loop counts as further than any inside it.
    pub distance: u32,
    /// False for a constant that can be made again, and for a value that is in memory already.
    pub needs_store: bool,
}

pub(crate) fn adapt_spiller(spiller: Arc<dyn Spiller>) -> regalloc::Spiller {
    regalloc::Spiller(Arc::new(move |eviction| {
        let code = Code::new(eviction.view);
        let candidates = eviction.candidates.iter().map(|candidate| Candidate {
            value: code.value(candidate.var),
            next_use: candidate.next_use.map(|id| code.instruction(id)),
            distance: candidate.distance,
            needs_store: candidate.needs_store,
        });
        let instruction = code.instruction(eviction.inst);
        spiller.choose(&Eviction { code, instruction, candidates: candidates.collect() })
    }))
}
