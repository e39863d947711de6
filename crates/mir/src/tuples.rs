//! Makes operands from variables, and finds the variables of operands.
//!
//! An operand of three or more dwords does not fit in an [`Arg`], so its variables are kept in the function.

use std::slice;

use crate::block::{Condition, Terminator};
use crate::function::Function;
use crate::operand::Arg;
use crate::register::{Class, File, VReg, Var};

impl Function {
    /// A new register with a bit for each lane.
    #[inline]
    pub fn new_mask(&mut self) -> Arg {
        let mask = self.new_vreg(Class::Sgpr, self.wave_size.mask_dwords());
        self.whole(mask)
    }

    /// A whole register as an operand.
    #[inline]
    pub fn whole(&mut self, vreg: VReg) -> Arg {
        match vreg.dwords {
            1 => Arg::Var(vreg.first),
            2 => Arg::Pair([vreg.first, vreg.first.plus(1)]),
            dwords => {
                let start = self.tuples.len() as u32;
                self.tuples.extend(vreg.vars());
                Arg::Tuple { start, dwords }
            }
        }
    }

    /// The operand that has these variables in adjacent registers.
    #[inline]
    pub fn tuple(&mut self, vars: &[Var]) -> Arg {
        match *vars {
            [] => Arg::Off,
            [var] => Arg::Var(var),
            [low, high] => Arg::Pair([low, high]),
            _ => {
                let start = self.tuples.len() as u32;
                self.tuples.extend_from_slice(vars);
                Arg::Tuple { start, dwords: vars.len() as u8 }
            }
        }
    }

    /// The variables of an operand, low dword first. A constant or a physical register has none.
    #[inline]
    pub fn vars<'a>(&'a self, arg: &'a Arg) -> &'a [Var] {
        match arg {
            Arg::Var(var) => slice::from_ref(var),
            Arg::Pair(pair) => pair,
            &Arg::Tuple { start, dwords } => &self.tuples[start as usize..][..dwords.into()],
            _ => &[],
        }
    }

    /// The variables of an operand, if they are of this file.
    #[inline]
    pub fn vars_of<'a>(&'a self, file: File, arg: &'a Arg) -> &'a [Var] {
        let vars = self.vars(arg);
        if vars.first().is_some_and(|var| var.file() == file) { vars } else { &[] }
    }

    /// Calls `visit` with each variable of this file among the operands.
    #[inline]
    pub fn visit_vars(&self, file: File, args: &[Arg], mut visit: impl FnMut(Var)) {
        for arg in args {
            for &var in self.vars_of(file, arg) {
                visit(var);
            }
        }
    }

    /// Calls `visit` with each variable among the operands.
    #[inline]
    pub fn visit_all_vars(&self, args: &[Arg], mut visit: impl FnMut(Var)) {
        for arg in args {
            for &var in self.vars(arg) {
                visit(var);
            }
        }
    }

    /// Puts `new` in the place of `old` in every operand. No instruction may define `old`.
    pub(crate) fn replace_uses(&mut self, old: Var, new: Var) {
        let replaced = |var: Var| if var == old { new } else { var };
        let replace = |arg: &mut Arg| match arg {
            Arg::Var(var) => *var = replaced(*var),
            Arg::Pair(pair) => *pair = pair.map(replaced),
            _ => {}
        };
        for data in self.blocks.values_mut() {
            data.insts.iter_mut().flat_map(|inst| &mut inst.args).for_each(replace);
            data.args.iter_mut().for_each(replace);
            if let Terminator::Branch { condition: Condition::Lanes { mask, .. }, .. } = &mut data.terminator {
                replace(mask);
            }
        }
        self.replace_in_tuples(old, new);
    }

    /// Puts `new` in the place of `old` in every operand of three or more dwords.
    pub fn replace_in_tuples(&mut self, old: Var, new: Var) {
        for var in self.tuples.iter_mut().filter(|var| **var == old) {
            *var = new;
        }
    }
}
