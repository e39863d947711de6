//! What an atomic instruction does, how it is ordered, and with whom it synchronises.

use std::fmt;

use crate::keyword::keyword_enum;

keyword_enum! {
    /// The operation of an `atomicrmw`.
    AtomicOp {
        Xchg = "xchg",
        Add = "add",
        Sub = "sub",
        And = "and",
        Nand = "nand",
        Or = "or",
        Xor = "xor",
        Max = "max",
        Min = "min",
        UMax = "umax",
        UMin = "umin",
        UIncWrap = "uinc_wrap",
        UDecWrap = "udec_wrap",
        USubCond = "usub_cond",
        USubSat = "usub_sat",
        FAdd = "fadd",
        FSub = "fsub",
        FMax = "fmax",
        FMin = "fmin",
        FMaximum = "fmaximum",
        FMinimum = "fminimum",
    }
}

impl AtomicOp {
    /// Whether it takes a float or a vector of floats. `Xchg` takes any scalar, and the others an integer.
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMax | Self::FMin | Self::FMaximum | Self::FMinimum)
    }
}

keyword_enum! {
    /// How an atomic operation orders the memory accesses around it.
    Ordering {
        Unordered = "unordered",
        Monotonic = "monotonic",
        Acquire = "acquire",
        Release = "release",
        AcqRel = "acq_rel",
        SeqCst = "seq_cst",
    }
}

impl Ordering {
    pub fn acquires(self) -> bool {
        matches!(self, Self::Acquire | Self::AcqRel | Self::SeqCst)
    }

    /// The strongest ordering that this one implies for a load.
    pub fn of_load(self) -> Self {
        match self {
            Self::Release => Self::Monotonic,
            Self::AcqRel => Self::Acquire,
            ordering => ordering,
        }
    }

    pub fn releases(self) -> bool {
        matches!(self, Self::Release | Self::AcqRel | Self::SeqCst)
    }
}

keyword_enum! {
    /// The work-items that an atomic operation synchronises with, from fewest to most.
    #[derive(PartialOrd, Ord, Default)]
    Scope {
        SingleThread = "singlethread",
        Wavefront = "wavefront",
        Workgroup = "workgroup",
        Cluster = "cluster",
        Agent = "agent",
        #[default]
        System = "",
    }
}

/// The argument of `syncscope`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SyncScope {
    pub scope: Scope,
    /// The `one-as` forms, which order only the address space of the access.
    pub one_address_space: bool,
}

impl SyncScope {
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let before_one_as = if name == "one-as" { Some("") } else { name.strip_suffix("-one-as") };
        let scope = Scope::from_keyword(before_one_as.unwrap_or(name))?;
        Some(Self { scope, one_address_space: before_one_as.is_some() })
    }
}

/// The name, without quotes.
impl fmt::Display for SyncScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.scope, self.one_address_space) {
            (scope, false) => write!(f, "{scope}"),
            (Scope::System, true) => f.write_str("one-as"),
            (scope, true) => write!(f, "{scope}-one-as"),
        }
    }
}

/// What makes a memory operation atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Atomic {
    pub ordering: Ordering,
    pub sync: SyncScope,
}
