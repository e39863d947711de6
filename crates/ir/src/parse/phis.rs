//! Turns the incoming values of phis into arguments of the edges, once a function's blocks are all known.

use smallvec::SmallVec;

use super::locals::Label;
use super::{Parser, Result};
use crate::{Block, Error, ErrorKind, List, Operand, Position, Type};

#[derive(Default)]
pub(super) struct Phis {
    /// In the order of the text, and so by block.
    phis: Vec<Phi>,
    incoming: Vec<(Label, Operand)>,
}

struct Phi {
    block: Block,
    position: Position,
    incoming: std::ops::Range<usize>,
}

/// All the edges from one block to another that has phis.
struct Edge {
    to: Block,
    from: Block,
    args: List<Operand>,
}

impl Parser<'_> {
    /// Reads the `[ value, label ]` pairs, and returns whether a comma follows them.
    pub(super) fn phi_incoming(&mut self, block: Block, ty: Type, position: Position) -> Result<bool> {
        let start = self.phis.incoming.len();
        let mut comma_taken = false;
        while (comma_taken || self.phis.incoming.len() == start) && self.lex.eat(b'[') {
            let value = self.operand(ty)?;
            self.lex.expect(b',')?;
            let label = self.label()?;
            self.lex.expect(b']')?;
            self.phis.incoming.push((label, value));
            comma_taken = self.lex.eat(b',');
        }
        self.phis.phis.push(Phi { block, position, incoming: start..self.phis.incoming.len() });
        Ok(comma_taken)
    }

    pub(super) fn pass_phi_arguments(&mut self) -> Result<()> {
        if self.phis.phis.is_empty() {
            return Ok(());
        }
        let mut edges = self.edges_to_phis();
        // A block's phis form a table, with a column for each phi and a row for each edge.
        let mut columns = Vec::new();
        let mut incoming = Vec::new();
        for phis in self.phis.phis.chunk_by(|a, b| a.block == b.block) {
            let first = edges.partition_point(|edge| edge.to < phis[0].block);
            let count = edges[first..].partition_point(|edge| edge.to == phis[0].block);
            let edges = &mut edges[first..first + count];
            columns.clear();
            for phi in phis {
                self.incoming_by_predecessor(phi, edges, &mut incoming)?;
                columns.extend(incoming.iter().map(|&(_, value)| value));
            }
            for (row, edge) in edges.iter_mut().enumerate() {
                let args: SmallVec<[Operand; 16]> = columns[row..].iter().step_by(count).copied().collect();
                edge.args = List::append(&mut self.body.operands, &args);
            }
        }
        for (from, data) in self.body.blocks.iter_mut() {
            for target in data.terminator.iter_mut().flat_map(|terminator| terminator.targets_mut()) {
                if let Ok(index) = edges.binary_search_by_key(&(target.block, from), |edge| (edge.to, edge.from)) {
                    target.args = edges[index].args;
                }
            }
        }
        self.phis.phis.clear();
        self.phis.incoming.clear();
        Ok(())
    }

    fn edges_to_phis(&self) -> Vec<Edge> {
        let mut edges = Vec::new();
        for (from, data) in self.body.blocks.iter() {
            let targets = data.terminator.iter().flat_map(|terminator| terminator.targets());
            let with_phis = targets.filter(|target| !self.body.blocks[target.block].params.is_empty());
            edges.extend(with_phis.map(|target| Edge { to: target.block, from, args: List::EMPTY }));
        }
        edges.sort_unstable_by_key(|edge| (edge.to, edge.from));
        edges.dedup_by_key(|edge| (edge.to, edge.from));
        edges
    }

    /// Leaves in `incoming` exactly one value for each of `edges`, in their order.
    fn incoming_by_predecessor(&self, phi: &Phi, edges: &[Edge], incoming: &mut Vec<(Block, Operand)>) -> Result<()> {
        incoming.clear();
        for &(label, value) in &self.phis.incoming[phi.incoming.clone()] {
            incoming.push((self.locals.block(label)?, value));
        }
        incoming.sort_unstable_by_key(|&(block, _)| block);
        incoming.dedup();
        if incoming.iter().map(|&(block, _)| block).eq(edges.iter().map(|edge| edge.from)) {
            return Ok(());
        }
        let name = |block| match self.locals.name_of(block) {
            "" => "an unnamed block".to_owned(),
            name => format!("`%{name}`"),
        };
        let agreed = incoming.iter().zip(edges).take_while(|&(&(from, _), edge)| from == edge.from).count();
        let given_from = |index: usize| incoming.get(index).map(|&(from, _)| from);
        let message = match (given_from(agreed), edges.get(agreed).map(|edge| edge.from)) {
            (Some(given), _) if agreed > 0 && given_from(agreed - 1) == Some(given) => {
                format!("this phi has two different values for {}", name(given))
            }
            (Some(given), needed) if needed.is_none_or(|needed| given < needed) => {
                format!("this phi has a value for {}, which does not branch here", name(given))
            }
            (_, needed) => format!("this phi has no value for {}", name(needed.unwrap_or(phi.block))),
        };
        Err(Error::new(ErrorKind::Structure, phi.position, message))
    }
}
