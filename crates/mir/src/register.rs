//! Virtual registers, and their dwords.

/// A register file, or the spill area. The allocator works on one at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum File {
    Scalar,
    Vector,
    /// The AGPRs.
    Accumulator,
    /// The spill area of the file that is being allocated.
    Slot,
}

/// One dword of a virtual register. Each file numbers its own from zero, and a register's dwords are consecutive.
///
/// The low two bits hold the file, and the others the index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Var(u32);

impl Var {
    #[inline]
    pub fn new(file: File, index: usize) -> Self {
        Self((index as u32) << 2 | file as u32)
    }

    #[inline]
    pub fn file(self) -> File {
        match self.0 & 3 {
            0 => File::Scalar,
            1 => File::Vector,
            2 => File::Accumulator,
            _ => File::Slot,
        }
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> 2) as usize
    }

    /// The dword this many further on.
    #[inline]
    pub fn plus(self, dwords: u8) -> Self {
        Self::new(self.file(), self.index() + usize::from(dwords))
    }
}

/// The physical registers that a virtual one may be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Sgpr,
    Vgpr,
    Agpr,
    /// It is numbered among the VGPRs, and given one.
    VgprOrAgpr,
    /// A place in the spill area. Only the allocator makes these.
    Slot,
}

impl Class {
    #[inline]
    pub fn file(self) -> File {
        match self {
            Self::Sgpr => File::Scalar,
            Self::Vgpr | Self::VgprOrAgpr => File::Vector,
            Self::Agpr => File::Accumulator,
            Self::Slot => File::Slot,
        }
    }
}

impl File {
    /// The class that every instruction of this file's unit takes.
    #[inline]
    pub fn usual_class(self) -> Class {
        match self {
            Self::Scalar => Class::Sgpr,
            Self::Vector => Class::Vgpr,
            Self::Accumulator => Class::Agpr,
            Self::Slot => Class::Slot,
        }
    }
}

/// A virtual register: a value of one or more dwords, which are defined together in adjacent registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VReg {
    pub first: Var,
    pub dwords: u8,
    pub class: Class,
}

impl VReg {
    /// The widest that any instruction names.
    pub const MOST_DWORDS: u8 = 32;

    #[inline]
    pub fn vars(self) -> impl ExactSizeIterator<Item = Var> + Clone {
        (0..self.dwords).map(move |dword| self.first.plus(dword))
    }
}

/// What a function records of each [`Var`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct VarData {
    pub class: Class,
    /// Which dword of its register it is.
    pub position: u8,
    /// The width of its register.
    pub dwords: u8,
    /// The line of the input that defines its value, or 0 if the compiler made it up.
    pub line: u32,
}
