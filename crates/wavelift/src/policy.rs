//! Register allocation policies: the built-in ones, and your own.
//!
//! wavelift spills until no more values are live than the budget holds, and joins the values that should be adjacent
//! or share a register into [`Web`]s. A policy then decides which registers each web gets. A [`Spiller`] can
//! choose what is spilled, and a [`Splitter`] where live ranges are cut beforehand. All three see the [`Code`].
//!
//! ```
//! use wavelift::policy::{Policy, Problem};
//!
//! /// Never uses a register twice.
//! struct Wasteful;
//!
//! impl Policy for Wasteful {
//!     fn assign(&self, problem: &Problem) -> Vec<u32> {
//!         let mut next = 0;
//!         let place = |web: wavelift::policy::Web| {
//!             let first = (next..).find(|&first| web.allows(first)).unwrap();
//!             next = first + web.width();
//!             first
//!         };
//!         problem.webs().map(place).collect()
//!     }
//! }
//!
//! let mut options = wavelift::Options::default();
//! options.processor = Some("gfx900".to_owned());
//! options.custom_policy = Some(std::sync::Arc::new(Wasteful));
//! let source = "define amdgpu_kernel void @k(ptr addrspace(1) %p) { store i32 7, ptr addrspace(1) %p  ret void }";
//! wavelift::compile(source, &options)?;
//! # Ok::<(), wavelift::Error>(())
//! ```

mod code;
mod spiller;
mod splitter;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use wavelift_codegen::regalloc;

pub use self::code::{Affinity, Code, Instruction, RegisterFile, Value};
pub(crate) use self::spiller::adapt_spiller;
pub use self::spiller::{Candidate, Eviction, Spiller};
pub(crate) use self::splitter::adapt_splitter;
pub use self::splitter::{Split, Splitter};

/// A policy that [`Options::regalloc`](crate::Options::regalloc) can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Builtin {
    /// Such as `first-fit`.
    pub name: &'static str,
    /// One line on how it works.
    pub summary: &'static str,
}

/// The built-in policies, the default first.
pub fn builtins() -> impl ExactSizeIterator<Item = Builtin> {
    regalloc::BUILTIN_POLICIES.iter().map(|policy| Builtin { name: policy.name, summary: policy.summary })
}

/// Your own way to choose registers, for [`Options::custom_policy`](crate::Options::custom_policy).
pub trait Policy: Send + Sync {
    /// Returns the first register of each web, in the order of [`Problem::webs`].
    ///
    /// Each must be one that its web [allows](Web::allows), and no two [`Stay`]s may be in one register at one point.
    /// Every answer is checked, and a wrong one ends the compilation with
    /// [`ErrorKind::Policy`](crate::ErrorKind::Policy).
    ///
    /// An answer may go past the [budget](Problem::budget). wavelift then spills more and asks again.
    ///
    /// It is called at least once for each register file of each function, from several threads at once. The
    /// output is repeatable only if the answers are. A panic here passes on to the caller of `compile`.
    fn assign(&self, problem: &Problem) -> Vec<u32>;
}

impl fmt::Debug for dyn Policy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Policy")
    }
}

/// The values of one function that need registers of one file.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    inner: &'a regalloc::CustomProblem<'a>,
}

impl<'a> Problem<'a> {
    /// The registers to give out.
    pub fn file(&self) -> RegisterFile {
        self.code().file()
    }

    /// The function with its spill code. Each reload is a value of its own.
    pub fn code(&self) -> Code<'a> {
        Code::new(self.inner.view)
    }

    /// The registers below this number can be used without more spilling. Code that has spilled needs the highest of
    /// them for itself.
    pub fn budget(&self) -> u32 {
        self.inner.problem.budget
    }

    /// In no particular order. Errors number them from 0.
    pub fn webs(&self) -> impl ExactSizeIterator<Item = Web<'a>> + use<'a> {
        let inner = self.inner;
        inner.problem.webs.keys().map(move |id| Web { inner, id })
    }
}

impl fmt::Debug for Problem<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.webs()).finish()
    }
}

/// Values that take adjacent registers, or the same one at different times.
#[derive(Clone, Copy)]
pub struct Web<'a> {
    inner: &'a regalloc::CustomProblem<'a>,
    id: regalloc::WebId,
}

impl<'a> Web<'a> {
    /// How many adjacent registers it takes.
    pub fn width(&self) -> u32 {
        self.inner.problem.webs[self.id].width.into()
    }

    /// Whether it is aligned if it starts at this register. Of any four adjacent registers, at least one will do.
    pub fn allows(&self, first: u32) -> bool {
        self.inner.problem.webs[self.id].alignment.allows(first)
    }

    /// An allowed first register that saves a copy, because a value arrives there or must be left there.
    pub fn hint(&self) -> Option<u32> {
        self.inner.problem.webs[self.id].hint.map(|hint| hint.0)
    }

    /// The values that were coalesced into it, each after its register, counted from the web's first. A web that only
    /// holds the copies for a tuple has none.
    pub fn values(&self) -> impl ExactSizeIterator<Item = (u32, Value<'a>)> + use<'a> {
        let code = Code::new(self.inner.view);
        self.inner.members[self.id].iter().map(move |&(offset, var)| (offset, code.value(var)))
    }

    /// When it needs each of its registers. There is at least one stay, and others may use the gaps between them.
    pub fn stays(&self) -> impl ExactSizeIterator<Item = Stay> + use<'a> {
        let segments = self.inner.problem.segments(self.id).iter();
        segments
            .map(|segment| Stay { offset: segment.offset, points: segment.interval.start.0..segment.interval.end.0 })
    }
}

impl fmt::Debug for Web<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.stays()).finish()
    }
}

/// A time during which a web needs one of its registers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stay {
    /// The register, counted from the web's first.
    pub offset: u32,
    /// Never empty. Points rise along the program, by about two for each instruction.
    pub points: Range<u32>,
}

pub(crate) fn adapt(policy: Arc<dyn Policy>) -> regalloc::Policy {
    regalloc::Policy::Custom(regalloc::Custom(Arc::new(move |inner| policy.assign(&Problem { inner }))))
}
