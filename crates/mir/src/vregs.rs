//! A function's table of virtual registers.

use crate::function::Function;
use crate::register::{Class, File, VReg, Var, VarData};

impl Function {
    /// Whether it may have a virtual AGPR, or overwrites a physical one in its own code.
    pub fn names_agprs(&self) -> bool {
        let insts = self.blocks.values().filter(|_| self.may_have_fixed_registers()).flat_map(|data| &data.insts);
        let fixed = insts.filter(|inst| inst.writes_clobbers()).filter_map(|inst| self.fixed_registers(inst));
        let mut clobbers = fixed.flat_map(|fixed| &fixed.clobbers);
        self.var_count(File::Accumulator) > 0 || clobbers.any(|range| range.first.is_agpr())
    }

    /// Makes room for this many more dwords in a file.
    pub fn reserve_vars(&mut self, file: File, count: usize) {
        self.vars[file as usize].reserve(count);
    }

    #[inline]
    pub fn new_vreg(&mut self, class: Class, dwords: u8) -> VReg {
        let table = &mut self.vars[class.file() as usize];
        let first = Var::new(class.file(), table.len());
        for position in 0..dwords {
            table.push(VarData { class, position, dwords, line: 0 });
        }
        VReg { first, dwords, class }
    }

    /// A new register of one dword.
    #[inline]
    pub fn new_var(&mut self, file: File) -> Var {
        self.new_vreg(file.usual_class(), 1).first
    }

    /// The dwords of a new register of two.
    #[inline]
    pub fn new_pair(&mut self, file: File) -> [Var; 2] {
        let low = self.new_vreg(file.usual_class(), 2).first;
        [low, low.plus(1)]
    }

    /// The register that a dword is part of.
    #[inline]
    pub fn vreg_of(&self, var: Var) -> VReg {
        let VarData { class, position, dwords, .. } = self.vars[var.file() as usize][var.index()];
        VReg { first: Var::new(var.file(), var.index() - usize::from(position)), dwords, class }
    }

    /// The class of these dwords, if there are any and they all have the same.
    pub(crate) fn common_class(&self, vars: &[Var]) -> Option<Class> {
        let mut classes = vars.iter().map(|&var| self.vreg_of(var).class);
        let first = classes.next()?;
        classes.all(|class| class == first).then_some(first)
    }

    #[inline]
    pub fn var_count(&self, file: File) -> usize {
        self.vars[file as usize].len()
    }

    /// Starts a file's numbering afresh, once none of its variables is left.
    pub fn forget_vars(&mut self, file: File) {
        self.vars[file as usize].clear();
    }

    /// The line of the input that defines the value in a variable, or 0 if the compiler made it up.
    pub fn line_of(&self, var: Var) -> u32 {
        self.vars[var.file() as usize].get(var.index()).map_or(0, |data| data.line)
    }

    #[inline]
    pub fn set_line_of(&mut self, var: Var, line: u32) {
        self.vars[var.file() as usize][var.index()].line = line;
    }
}
