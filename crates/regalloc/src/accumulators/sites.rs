//! The places at which a copy between a VGPR and an AGPR can go.

use cranelift_entity::SecondaryMap;
use wavelift_cfg::{Block, Graph};
use wavelift_mir::{File, Function, Loop, Op, Var};

use crate::index::VarMap;

/// Just before the instruction with this index, or else before the terminator. Sites sort in layout order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub block: Block,
    pub index: usize,
}

pub struct Sites {
    pub loops: SecondaryMap<Block, Option<Loop>>,
    /// For each loop header with one way in, the end of the block that it is entered from.
    preheaders: SecondaryMap<Block, Option<Site>>,
    after_definition: VarMap<Site>,
}

impl Sites {
    pub fn new(function: &Function) -> Self {
        let loops = function.loops();
        let predecessors = function.predecessors();
        let mut preheaders = SecondaryMap::new();
        for header in function.blocks.keys().filter(|&block| loops[block].is_some_and(|inner| inner.header == block)) {
            let mut entries = predecessors[header].iter().copied().filter(|&block| block < header);
            if let (Some(block), None) = (entries.next(), entries.next()) {
                preheaders[header] = Some(Site { block, index: function.blocks[block].insts.len() });
            }
        }
        Self { loops, preheaders, after_definition: sites_after_definitions(function) }
    }

    /// The first site after the definition of a VGPR variable that is not in whole-wave code, which must write no AGPR.
    pub fn after_definition(&self, var: Var) -> Site {
        self.after_definition[var]
    }

    /// The site before all the loops that have a use in this block but not the definition, if there are any.
    pub fn before_loops(&self, var: Var, mut block: Block) -> Option<Site> {
        let home = self.after_definition[var].block;
        let mut hoisted = None;
        while let Some(inner) = self.loops[block].filter(|inner| inner.header > home)
            && let Some(site) = self.preheaders[inner.header]
        {
            hoisted = Some(site);
            block = site.block;
        }
        hoisted
    }
}

fn sites_after_definitions(function: &Function) -> VarMap<Site> {
    let mut sites = VarMap::filled(Site { block: Block::ENTRY, index: 0 }, function.var_count(File::Vector));
    for (block, data) in &function.blocks {
        for &param in data.params.iter().filter(|param| param.file() == File::Vector) {
            sites[param] = Site { block, index: 0 };
        }
        let mut region_end = None;
        for (index, inst) in data.insts.iter().enumerate().rev() {
            match inst.op {
                Op::LeaveWholeWave => region_end = Some(index),
                Op::EnterWholeWave => region_end = None,
                _ => {}
            }
            let site = Site { block, index: region_end.unwrap_or(index) + 1 };
            function.visit_vars(File::Vector, inst.results(), |var| sites[var] = site);
        }
    }
    sites
}
