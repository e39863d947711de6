//! What the caller allows the accumulators.

use wavelift_isa::Processor;

/// How many registers the accumulators may take.
#[derive(Clone, Copy, Debug)]
pub struct AccumulatorRoom {
    pub processor: &'static Processor,
    pub vgprs: u32,
    /// The most AGPRs to have live.
    pub agprs: u32,
    /// Whether accumulators may be left in VGPRs if they could fit there on their own.
    pub tries_vgprs: bool,
    /// Whether a copy to an AGPR may be made well before its use. The limit does not allow for the AGPRs that this takes.
    pub copies_early: bool,
    /// Whether every product must overwrite its C, so that a C which lives on can be spilled to make room for D.
    pub accumulates_in_place: bool,
}
