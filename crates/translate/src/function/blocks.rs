//! The low blocks in which the input's blocks start, their parameters, and the edges that lead to them.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use wavelift_ir::{self as ir, Type};
use wavelift_isa::Feature;
use wavelift_lir::{Block, Edge, Facts, Value, Words};

use crate::emitter::Emitter;
use crate::error::Error;
use crate::frame::Frame;
use crate::plan::Arrival;

/// The words of each argument of an edge.
pub type EdgeArgs = SmallVec<[Words; 2]>;

/// For each block of the input that needs one, the low block in which it starts.
pub struct Blocks {
    starts: SecondaryMap<ir::Block, Block>,
}

impl Blocks {
    /// Makes the low blocks, and binds the parameters of the input's blocks to theirs.
    pub fn new(out: &mut Emitter, frame: &mut Frame) -> Result<Self, Error> {
        let plan = frame.plan.clone();
        let mut starts = SecondaryMap::with_capacity(frame.function.block_count());
        for &block in &plan.order {
            if plan.starts_low_block(block) {
                starts[block] = new_block(out, frame, block)?;
            }
        }
        Ok(Self { starts })
    }

    /// Goes on in the low block of an input block.
    pub fn enter(&self, out: &mut Emitter, frame: &mut Frame, block: ir::Block) {
        out.builder.block = self.starts[block];
        for &param in frame.function.block_params(block) {
            let ty = frame.function.value_type(param);
            if is_passed_packed(out, ty) {
                let words = out.unpack(&frame.words_of(param), ty);
                frame.set(param, &words);
            }
        }
    }

    pub fn edge(&self, out: &mut Emitter, frame: &Frame, target: &ir::Target) -> Result<Edge, Error> {
        let args = edge_args(out, frame, target)?;
        self.edge_with_args(out, frame, target.block, &args)
    }

    pub fn edge_with_args(
        &self,
        out: &mut Emitter,
        frame: &Frame,
        to: ir::Block,
        args: &[Words],
    ) -> Result<Edge, Error> {
        let start = self.starts[to];
        let mut edge = Edge { to: start, args: Vec::with_capacity(out.builder.function.blocks[start].params.len()) };
        for (words, &param) in args.iter().zip(frame.function.block_params(to)) {
            let ty = frame.function.value_type(param);
            if is_passed_packed(out, ty) {
                edge.args.extend(out.pack(words, ty));
            } else {
                edge.args.extend_from_slice(words);
            }
        }
        out.spend(edge.args.len())?;
        out.builder.function.admit_args(&edge);
        Ok(edge)
    }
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

/// A low block with the parameters of an input block.
fn new_block(out: &mut Emitter, frame: &mut Frame, source: ir::Block) -> Result<Block, Error> {
    let function = frame.function;
    let block = out.builder.function.new_block();
    // Unless the block starts a loop, all its edges are built before its code, and each widens the known bits.
    let learns_from_edges = frame.plan.arrivals[source] == Arrival::Forward;
    for (index, &param) in function.block_params(source).iter().enumerate() {
        let ty = function.value_type(param);
        let mut words = out.layout.zero(ty);
        if is_passed_packed(out, ty) {
            words.truncate(out.types.bits(ty).div_ceil(32) as usize);
        }
        out.builder.function.line = function.phi_line(source, index);
        for word in &mut words {
            let is_boolean = *word == Value::FALSE;
            *word = out.builder.function.add_param(block, is_boolean);
            if !is_boolean && learns_from_edges {
                out.builder.function.values[*word].facts = Facts::of_constant(0);
            }
        }
        frame.set(param, &words);
        out.spend(words.len())?;
    }
    Ok(block)
}
