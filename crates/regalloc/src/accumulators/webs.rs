//! Finds the accumulator webs, and what it would cost to have each in AGPRs.
//!
//! A web has the whole result of a matrix instruction. With any variable it also has each parameter that this is passed
//! to, and the result of each matrix instruction that adds to it. So nothing else defines a variable of a web.

use cranelift_entity::{PrimaryMap, entity_impl};
use wavelift_isa::MatrixKind;
use wavelift_mir::{Arg, Block, File, Function, Inst, Terminator, Var};

use super::sites::Sites;
use crate::frequency::block_frequency;
use crate::index::VarMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WebId(u32);
entity_impl!(WebId);

#[derive(Default)]
pub struct Web {
    pub vars: Vec<Var>,
    /// The dwords that matrix instructions write.
    products: Work,
    /// The dwords that must be copied in or out if it is in AGPRs.
    copies: Work,
}

impl Web {
    /// Whether some copy would run as often as the products do.
    pub fn has_copies_beside_products(&self) -> bool {
        self.copies.highest_frequency >= self.products.highest_frequency
    }
}

#[derive(Default)]
struct Work {
    total: u64,
    highest_frequency: u64,
}

impl Work {
    fn add(&mut self, frequency: u64) {
        self.total = self.total.saturating_add(frequency);
        self.highest_frequency = self.highest_frequency.max(frequency);
    }
}

pub struct Webs {
    pub all: PrimaryMap<WebId, Web>,
    of_var: VarMap<Option<WebId>>,
}

/// The index in [`Inst::args`] of the C of a matrix instruction.
pub fn addend_index(inst: &Inst) -> Option<usize> {
    let is_last = inst.matrix()?.kind == MatrixKind::Sparse || inst.is_tied;
    Some(if is_last { Inst::TIED } else { Inst::ADDEND })
}

impl Webs {
    pub fn new(function: &Function, sites: &Sites) -> Self {
        let var_count = function.var_count(File::Vector);
        let flows = Flows::new(function);
        let is_member = flows.reached_from_results();
        let mut neighbours = VarMap::filled(Vec::new(), var_count);
        for &(from, to) in flows.edges.iter().filter(|&&(from, _)| is_member[from]) {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }

        let mut webs = Self { all: PrimaryMap::new(), of_var: VarMap::filled(None, var_count) };
        for &seed in &flows.results {
            if webs.of_var[seed].is_some() {
                continue;
            }
            let web = webs.all.push(Web::default());
            let mut pending = vec![seed];
            while let Some(var) = pending.pop() {
                if webs.of_var[var].replace(web).is_none() {
                    webs.all[web].vars.push(var);
                    pending.append(&mut neighbours[var]);
                }
            }
        }
        for block in function.blocks.keys() {
            webs.count_work(function, sites, block);
        }
        webs
    }

    pub fn of(&self, var: Var) -> Option<WebId> {
        if var.file() == File::Vector { self.of_var[var] } else { None }
    }

    /// Those first that need the fewest copies for their products.
    pub fn best_first(&self) -> Vec<WebId> {
        let cost = |id: WebId| self.all[id].copies.total as f64 / self.all[id].products.total as f64;
        let mut order: Vec<WebId> = self.all.keys().collect();
        order.sort_by(|&one, &other| cost(one).total_cmp(&cost(other)));
        order
    }

    fn count_work(&mut self, function: &Function, sites: &Sites, block: Block) {
        let frequency = block_frequency(sites.loops[block]);
        let data = &function.blocks[block];
        for inst in &data.insts {
            let addend = addend_index(inst);
            for (operand, arg) in inst.args.iter().enumerate().skip(inst.result_count.into()) {
                let vars = function.vars_of(File::Vector, arg);
                if Some(operand) == addend {
                    self.count_writes(function.vars(&inst.args[0]), vars, frequency);
                    continue;
                }
                for &var in vars {
                    let Some(web) = self.of(var) else { continue };
                    let read_in = sites.before_loops(var, block).map_or(block, |site| site.block);
                    self.all[web].copies.add(block_frequency(sites.loops[read_in]));
                }
            }
            for &result in function.vars_of(File::Vector, &inst.args[0]).iter().filter(|_| addend.is_some()) {
                let web = self.of_var[result].expect("each result of a matrix instruction is in a web");
                self.all[web].products.add(frequency);
            }
        }
        for (arg, param) in passed_by(function, block) {
            self.count_writes(&[param], &[arg], frequency);
        }
    }

    /// Counts each of `sources` that flows into a web from outside.
    fn count_writes(&mut self, targets: &[Var], sources: &[Var], frequency: u64) {
        for (&target, &source) in targets.iter().zip(sources) {
            if let (Some(web), None) = (self.of(target), self.of(source)) {
                self.all[web].copies.add(frequency);
            }
        }
    }
}

/// Each VGPR variable that a block's jump passes, with its parameter.
fn passed_by(function: &Function, block: Block) -> impl Iterator<Item = (Var, Var)> {
    let data = &function.blocks[block];
    let params = if let Terminator::Jump(target) = data.terminator { &function.blocks[target].params[..] } else { &[] };
    data.args.iter().zip(params).filter_map(|(&arg, &param)| match arg {
        Arg::Var(arg) if arg.file() == File::Vector => Some((arg, param)),
        _ => None,
    })
}

/// The ways by which membership of a web passes from one VGPR variable to another.
struct Flows {
    var_count: usize,
    /// The dwords that matrix instructions define.
    results: Vec<Var>,
    /// Sorted by their first variable, from which they lead.
    edges: Vec<(Var, Var)>,
}

impl Flows {
    fn new(function: &Function) -> Self {
        let mut results = Vec::new();
        let mut edges = Vec::new();
        for (block, data) in &function.blocks {
            for inst in &data.insts {
                let Some(addend) = addend_index(inst) else { continue };
                let result = function.vars_of(File::Vector, &inst.args[0]);
                let Some(&first) = result.first() else { continue };
                results.extend(result);
                let addend = function.vars_of(File::Vector, &inst.args[addend]);
                edges.extend(result[1..].iter().chain(addend).map(|&var| (var, first)));
            }
            edges.extend(passed_by(function, block));
        }
        edges.sort_by_key(|&(from, _)| from.index());
        Self { var_count: function.var_count(File::Vector), results, edges }
    }

    fn reached_from_results(&self) -> VarMap<bool> {
        let mut is_reached = VarMap::filled(false, self.var_count);
        let mut pending = self.results.clone();
        while let Some(var) = pending.pop() {
            if !std::mem::replace(&mut is_reached[var], true) {
                let first = self.edges.partition_point(|&(from, _)| from.index() < var.index());
                pending.extend(self.edges[first..].iter().take_while(|&&(from, _)| from == var).map(|&(_, to)| to));
            }
        }
        is_reached
    }
}
