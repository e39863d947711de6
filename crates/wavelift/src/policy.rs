//! Register allocation policies: the built-in ones, and your own.
//!
//! wavelift spills until no more values are live than the budget holds, and joins the values that should be adjacent
//! or share a register into [`Web`]s. A policy then decides which registers each web gets.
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

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use wavelift_codegen::regalloc;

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

/// A kind of register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RegisterFile {
    /// SGPRs.
    Scalar,
    /// VGPRs.
    Vector,
}

/// The values of one function that need registers of one file.
#[derive(Clone, Copy, Debug)]
pub struct Problem<'a> {
    webs: &'a regalloc::Problem,
    file: RegisterFile,
}

impl<'a> Problem<'a> {
    /// The registers to give out.
    pub fn file(&self) -> RegisterFile {
        self.file
    }

    /// The registers below this number can be used without more spilling. Code that has spilled needs the highest of
    /// them for itself.
    pub fn budget(&self) -> u32 {
        self.webs.budget
    }

    /// In no particular order. Errors number them from 0.
    pub fn webs(&self) -> impl ExactSizeIterator<Item = Web<'a>> + use<'a> {
        let problem = self.webs;
        (0..problem.webs.len() as u32).map(move |index| Web { problem, id: regalloc::WebId::from_u32(index) })
    }
}

/// Values that take adjacent registers, or the same one at different times.
#[derive(Clone, Copy)]
pub struct Web<'a> {
    problem: &'a regalloc::Problem,
    id: regalloc::WebId,
}

impl<'a> Web<'a> {
    /// How many adjacent registers it takes.
    pub fn width(&self) -> u32 {
        self.problem.webs[self.id].width.into()
    }

    /// Whether it is aligned if it starts at this register. Of any four adjacent registers, at least one will do.
    pub fn allows(&self, first: u32) -> bool {
        self.problem.webs[self.id].alignment.allows(first)
    }

    /// An allowed first register that saves a copy, because a value arrives there or must be left there.
    pub fn hint(&self) -> Option<u32> {
        self.problem.webs[self.id].hint.map(|hint| hint.0)
    }

    /// When it needs each of its registers. There is at least one stay, and others may use the gaps between them.
    pub fn stays(&self) -> impl ExactSizeIterator<Item = Stay> + use<'a> {
        let segments = self.problem.segments(self.id).iter();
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
    regalloc::Policy::Custom(regalloc::Custom(Arc::new(move |webs, file| {
        let file = if file == regalloc::File::Vector { RegisterFile::Vector } else { RegisterFile::Scalar };
        policy.assign(&Problem { webs, file })
    })))
}
