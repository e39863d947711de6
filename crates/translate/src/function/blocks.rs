//! The low blocks in which the input's blocks start, their parameters, and the edges that lead to them.
//!
//! A low block is made for the first edge to it. A block that no edge has reached by its turn is dead.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use wavelift_ir::{self as ir, Type};
use wavelift_isa::Feature;
use wavelift_lir::{Edge, Join, Words};

use crate::emitter::Emitter;
use crate::error::Error;
use crate::frame::Frame;
use crate::plan::Arrival;

/// The words of each argument of an edge.
pub type EdgeArgs = SmallVec<[Words; 2]>;

pub struct Blocks {
    /// For each block of the input that has one yet, the low block in which it starts.
    starts: SecondaryMap<ir::Block, Option<Join>>,
}

impl Blocks {
    pub fn new(frame: &Frame) -> Self {
        Self { starts: SecondaryMap::with_capacity(frame.function.block_count()) }
    }

    /// Goes on in the low block of an input block, and binds its parameters. Tells whether any edge leads there.
    pub fn enter(&self, out: &mut Emitter, frame: &mut Frame, block: ir::Block) -> bool {
        let Some(start) = &self.starts[block] else { return false };
        out.builder.block = start.block;
        let mut rest = &start.values[..];
        for (index, &param) in frame.function.block_params(block).iter().enumerate() {
            let ty = frame.function.value_type(param);
            let (words, later) = rest.split_at(passed_word_count(out, ty));
            let first = start.values.len() - rest.len();
            let function = &mut *out.builder.function;
            for &low_param in &function.blocks[start.block].params[first..first + words.len()] {
                function.values[low_param].line = frame.function.phi_line(block, index);
            }
            if is_passed_packed(out, ty) {
                let words = out.unpack(words, ty);
                frame.set(param, &words);
            } else {
                frame.set(param, words);
            }
            rest = later;
        }
        true
    }

    /// An edge from the block that is being translated.
    pub fn edge(&mut self, out: &mut Emitter, frame: &Frame, target: &ir::Target) -> Result<Edge, Error> {
        let args = edge_args(out, frame, target)?;
        self.edge_with_args(out, frame, target.block, &args)
    }

    pub fn edge_with_args(
        &mut self,
        out: &mut Emitter,
        frame: &Frame,
        to: ir::Block,
        args: &[Words],
    ) -> Result<Edge, Error> {
        let mut passed = Vec::new();
        for (words, &param) in args.iter().zip(frame.function.block_params(to)) {
            let ty = frame.function.value_type(param);
            if is_passed_packed(out, ty) {
                passed.extend(out.pack(words, ty));
            } else {
                passed.extend_from_slice(words);
            }
        }
        out.spend(passed.len())?;
        let function = &mut *out.builder.function;
        if frame.plan.arrivals[to] == Arrival::Loop && self.starts[to].is_none() {
            let header = Join::of_loop(function, &passed);
            function.blocks[header.block].unroll = frame.plan.unroll_hints[to];
            self.starts[to] = Some(header);
        }
        Ok(Join::edge(&mut self.starts[to], function, passed))
    }
}

/// Whether a branch on a constant may leave its other side untranslated. After a refusal, the constant may only be the
/// zero that stands in for a value, and one compile is to list all that is unsupported.
pub fn may_skip_blocks(out: &Emitter, frame: &Frame) -> bool {
    out.refusals.is_empty() && frame.plan.is_reducible()
}

pub fn edge_args(out: &mut Emitter, frame: &Frame, target: &ir::Target) -> Result<EdgeArgs, Error> {
    frame.function[target.args].iter().map(|&arg| frame.get(out, arg)).collect()
}

/// Whether a block takes a vector of this type with several elements in a dword, as its users are likely to want.
fn is_passed_packed(out: &Emitter, ty: Type) -> bool {
    match (out.types.vector_length(ty), out.layout.width(ty)) {
        (Some(2..), 16) => out.builder.processor.has(Feature::PackedMath),
        (Some(9..), 8) => true,
        _ => false,
    }
}

fn passed_word_count(out: &Emitter, ty: Type) -> usize {
    if is_passed_packed(out, ty) { out.types.bits(ty).div_ceil(32) as usize } else { out.layout.word_count(ty) }
}
