//! Splits live ranges where a custom splitter asks for it.
//!
//! A split is a copy into a new variable, which the uses that the copy dominates then read. The other uses keep the old
//! variable, so the function stays in SSA form and no block needs a new parameter.
//!
//! Ensures that the original instructions stay in order. A copy is an [`Op::Move`] between two variables of the file,
//! which no other step makes.

use smallvec::SmallVec;
use wavelift_cfg::{Dominators, Graph};
use wavelift_mir::{Arg, File, Function, Inst, Op, Var};

use crate::error::Error;
use crate::hooks::{Split, Splitter};
use crate::index::VarMap;
use crate::insertions::Insertions;
use crate::liveness::Liveness;
use crate::points::{Point, Points};
use crate::request::Request;
use crate::view::View;

/// A copy of a variable of the original function, just before the instruction that reads at a point.
#[derive(Clone, Copy)]
struct Site {
    var: Var,
    point: Point,
}

/// Inserts the copies. Gives the original variable of each new one, in the order of their numbers.
pub fn split(
    function: &mut Function,
    liveness: &Liveness,
    request: &Request,
    Splitter(choose): &Splitter,
) -> Result<Vec<Var>, Error> {
    let dominance = Dominance { points: &liveness.points, dominators: Dominators::new(&function.predecessors()) };
    let view = request.view(function, liveness);
    let mut sites = Vec::new();
    for split in choose(&view) {
        check(split, &view)?;
        let point = view.insts[split.before].point;
        if view.uses(split.var).iter().any(|&user| dominance.holds(point, view.insts[user].point)) {
            sites.push(Site { var: split.var, point });
        }
    }
    sites.sort_unstable_by_key(|site| (site.point, site.var.index()));
    sites.dedup_by_key(|site| (site.point, site.var));

    let copies = VarMap::filled(Vec::new(), liveness.var_count());
    Renamer { file: request.file, dominance, copies }.rewrite(function, &sites);
    Ok(sites.iter().map(|site| site.var).collect())
}

fn check(Split { var, before }: Split, view: &View) -> Result<(), Error> {
    let Some(inst) = view.insts.get(before).filter(|_| view.has_var(var)) else {
        let fault = "the splitter named a value or an instruction of other code".to_owned();
        return Err(Error::Policy { line: 0, fault });
    };
    let reason = if !view.is_live_before(var, before) {
        "where it is not live"
    } else if view.is_pinned(var) {
        "but a copy would lose its inactive lanes, which are read"
    } else {
        return Ok(());
    };
    let value = match view.line_of(var) {
        0 => "a value of the compiler's own".to_owned(),
        line => format!("the value of line {line}"),
    };
    let line = if inst.line == 0 { view.line_of(var) } else { inst.line };
    let place = format!("{} at point {}", inst.mnemonic, inst.point.0);
    Err(Error::Policy { line, fault: format!("the splitter split {value} before {place}, {reason}") })
}

/// Removes the copies whose two ends have got one register, and shows each to `note`.
pub fn remove_idle_copies(function: &mut Function, mut note: impl FnMut(&Inst)) {
    let is_idle = |inst: &mut Inst| inst.op == Op::Move && inst.args[0] == inst.args[1];
    for data in function.blocks.values_mut() {
        for copy in data.insts.extract_if(.., is_idle) {
            note(&copy);
        }
    }
}

/// Dominance between the points of the original function.
struct Dominance<'a> {
    points: &'a Points,
    dominators: Dominators,
}

impl Dominance<'_> {
    /// Whether every path to `below` passes `above`.
    fn holds(&self, above: Point, below: Point) -> bool {
        above <= below && self.dominators.dominates(self.points.block_at(above), self.points.block_at(below))
    }
}

#[derive(Clone, Copy)]
struct InsertedCopy {
    point: Point,
    result: Var,
}

/// One pass in layout order, in which each copy comes before all that it dominates.
struct Renamer<'a> {
    file: File,
    dominance: Dominance<'a>,
    /// The copies of each variable so far, in layout order.
    copies: VarMap<Vec<InsertedCopy>>,
}

impl Renamer<'_> {
    /// The sites are in layout order.
    fn rewrite(mut self, function: &mut Function, sites: &[Site]) {
        let points = self.dominance.points;
        let mut sites = sites.iter().peekable();
        let mut insertions = Insertions::default();
        for block in function.blocks.keys() {
            let mut insts = std::mem::take(&mut function.blocks[block].insts);
            let mut args = std::mem::take(&mut function.blocks[block].args);
            // The last index is that of the terminator.
            for index in 0..=insts.len() {
                let point = points.reading(block, index);
                let line = insts.get(index).map_or(0, |inst| inst.line);
                while let Some(&site) = sites.next_if(|site| site.point == point) {
                    insertions.insts.push(Inst { line, ..self.copy(function, site) });
                }
                insertions.place_before(index);
                let sources = match insts.get_mut(index) {
                    Some(inst) => &mut inst.args[inst.result_count.into()..],
                    None => &mut args[..],
                };
                self.rename(function, sources, point);
            }
            insertions.insert_into(&mut insts);
            function.blocks[block].insts = insts;
            function.blocks[block].args = args;
        }
    }

    fn copy(&mut self, function: &mut Function, Site { var, point }: Site) -> Inst {
        let source = self.name_at(var, point);
        let result = function.new_var(self.file);
        function.set_line_of(result, function.line_of(var));
        self.copies[var].push(InsertedCopy { point, result });
        Inst::copy(result.into(), source.into())
    }

    fn rename(&self, function: &mut Function, sources: &mut [Arg], point: Point) {
        for arg in sources {
            let vars = function.vars_of(self.file, arg);
            let names: SmallVec<[Var; 16]> = vars.iter().map(|&var| self.name_at(var, point)).collect();
            if names.as_slice() != vars {
                *arg = function.tuple(&names);
            }
        }
    }

    /// The result of the nearest copy that dominates the point, or else the variable itself.
    fn name_at(&self, var: Var, point: Point) -> Var {
        let nearest = self.copies[var].iter().rfind(|copy| self.dominance.holds(copy.point, point));
        nearest.map_or(var, |copy| copy.result)
    }
}
