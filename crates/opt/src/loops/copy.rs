//! Copies the blocks of a closed region, once for each round of a loop, and folds each copy as it is made.
//!
//! Assumes that loops within the region have one entry. The copies are not in order, and leave work for `tidy`.

use cranelift_entity::SecondaryMap;
use wavelift_cfg::Graph;
use wavelift_lir::{Args, Block, BlockData, Builder, Edge, Function, Inst, Join, Terminator, Value};

/// For each value of a region, what stands for it in the current copy. One table serves all regions of a function.
pub type Copies = SecondaryMap<Value, Option<Value>>;

/// A branch whose outcome is known in this round.
#[derive(Clone, Copy)]
pub struct Decision {
    pub block: Block,
    pub condition: bool,
}

/// A region that has been taken out of its function.
pub struct Template {
    /// In rising order, and so with the header first.
    blocks: Vec<Block>,
    contents: Vec<BlockData>,
    /// For each block, whether it is the header of a loop within the region.
    is_inner_header: Vec<bool>,
}

impl Template {
    /// Leaves the blocks empty. The header gets new parameters, which are the start of the first round.
    pub fn take(function: &mut Function, blocks: &[Block]) -> (Self, Join) {
        let mut is_inner_header = vec![false; blocks.len()];
        for &from in blocks {
            for to in function.successors(from).filter(|&to| to <= from && to != blocks[0]) {
                if let Ok(index) = blocks.binary_search(&to) {
                    is_inner_header[index] = true;
                }
            }
        }
        let contents: Vec<BlockData> =
            blocks.iter().map(|&block| std::mem::take(&mut function.blocks[block])).collect();
        let values = contents[0].params.iter().map(|&param| function.add_param_for(blocks[0], param)).collect();
        (Self { blocks: blocks.to_vec(), contents, is_inner_header }, Join { block: blocks[0], values })
    }

    /// The header of a new loop, whose parameters are like those of the region's.
    pub fn new_header(&self, function: &mut Function) -> Join {
        header_like(function, &self.contents[0])
    }

    /// Copies the region from `start` on. The edges back to its header lead to `next`, which is made if it is absent.
    pub fn copy_round(
        &self,
        builder: &mut Builder,
        copies: &mut Copies,
        start: Join,
        decision: Option<Decision>,
        next: Option<Join>,
    ) -> Option<Join> {
        let mut joins = vec![None; self.blocks.len()];
        joins[0] = next;
        let mut start = Some(start);
        for (index, data) in self.contents.iter().enumerate() {
            let Some(join) = start.take().or_else(|| joins[index].clone()) else { continue };
            builder.block = join.block;
            builder.reserve(data.insts.len());
            for (&param, &value) in data.params.iter().zip(&join.values) {
                copies[param] = Some(value);
            }
            for &inst in &data.insts {
                copy_inst(builder, copies, inst);
            }
            let mut terminator = data.terminator.clone();
            terminator.map_values(|value| copies[value].unwrap_or(value));
            let decided = decision.filter(|decision| decision.block == self.blocks[index]);
            decide(&mut terminator, decided.map(|decision| decision.condition));
            for edge in terminator.edges_mut() {
                self.redirect(builder.function, &mut joins, edge);
            }
            builder.terminate(terminator);
        }
        joins.swap_remove(0)
    }

    /// Leads an edge within the region to the copy of its target.
    fn redirect(&self, function: &mut Function, joins: &mut [Option<Join>], edge: &mut Edge) {
        let Ok(index) = self.blocks.binary_search(&edge.to) else { return };
        if self.is_inner_header[index] && joins[index].is_none() {
            joins[index] = Some(header_like(function, &self.contents[index]));
        }
        *edge = Join::edge(&mut joins[index], function, std::mem::take(&mut edge.args));
    }
}

fn header_like(function: &mut Function, original: &BlockData) -> Join {
    let header = block_like(function, &original.params);
    function.blocks[header.block].unroll = original.unroll;
    header
}

/// A new block whose parameters may be passed any copy of these values.
pub fn block_like(function: &mut Function, values: &[Value]) -> Join {
    let block = function.new_block();
    Join { block, values: values.iter().map(|&value| function.add_param_for(block, value)).collect() }
}

/// Makes a jump of a branch whose condition is known.
fn decide(terminator: &mut Terminator, known: Option<bool>) {
    let Terminator::Branch(condition, [taken, otherwise]) = terminator else { return };
    let is_constant = matches!(*condition, Value::TRUE | Value::FALSE);
    if let Some(holds) = known.or(is_constant.then_some(*condition == Value::TRUE)) {
        *terminator = Terminator::Jump(if holds { taken.clone() } else { otherwise.clone() });
    }
}

#[inline]
fn copy_inst(builder: &mut Builder, copies: &mut Copies, inst: Inst) {
    let data = builder.function.insts[inst];
    let mut op = data.op;
    let mut args: Args = builder.function.args(inst).iter().map(|&arg| copies[arg].unwrap_or(arg)).collect();
    builder.function.stand_in_for(inst);
    if let Some(results) = builder.refold(&mut op, &mut args, data.no_wrap) {
        for (old, new) in data.results().zip(results) {
            copies[old] = Some(new);
        }
        return;
    }
    let copy = builder.push(op, &args);
    let function = &mut *builder.function;
    function.insts[copy].no_wrap = data.no_wrap;
    for (old, new) in data.results().zip(function.insts[copy].results()) {
        function.strengthen_facts(new, function.facts(old));
        let is_zero = function.facts(new).max() == 0;
        copies[old] = Some(if is_zero { Value::ZERO } else { new });
    }
}
