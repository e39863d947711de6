//! A call that is not inlined.

use std::ops::Range;

use wavelift_abi::call::launch_inputs;
use wavelift_abi::{Input, Inputs};

/// The arguments of a call are those of [`CallArgs`], in its order. What goes on the stack was stored there before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call {
    /// The symbol of a function in the same program. Without one, the first two arguments are the callee's address.
    pub callee: Option<u32>,
    /// What the callee is told of the launch. [`Input::WorkItemIdX`] stands for the dword with all the work-item ids.
    pub inputs: Inputs,
    /// How many arguments go in SGPRs, and how many in VGPRs.
    pub sgprs: u8,
    pub vgprs: u8,
    pub results: u8,
    /// Whether the callee needs nothing of the caller's stack, and so may take its place if the caller has ended.
    pub is_tail: bool,
}

/// Where among its arguments a call has each kind.
pub struct CallArgs {
    pub address: Range<usize>,
    /// The callee's.
    pub stack_pointer: usize,
    pub inputs: Range<usize>,
    pub sgprs: Range<usize>,
    pub vgprs: Range<usize>,
}

impl Call {
    /// The inputs, in the order of their arguments.
    pub fn passed_inputs(self) -> impl Iterator<Item = Input> {
        launch_inputs().map(|(input, _)| input).filter(move |&input| self.inputs.contains(input))
    }

    pub fn args(self) -> CallArgs {
        let after = |start: usize, count: u8| start..start + usize::from(count);
        let address = after(0, if self.callee.is_some() { 0 } else { 2 });
        let inputs = after(address.end + 1, self.passed_inputs().map(Input::dwords).sum());
        let sgprs = after(inputs.end, self.sgprs);
        let vgprs = after(sgprs.end, self.vgprs);
        CallArgs { stack_pointer: address.end, address, inputs, sgprs, vgprs }
    }
}
