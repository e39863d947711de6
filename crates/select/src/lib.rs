//! Chooses machine instructions for the low IR, block for block.
//!
//! Assumes the `Selectable` stage of the low IR. A scalar dword gets an SGPR and any other a VGPR. A boolean gets a lane
//! mask in SGPRs, whose bits matter only for active lanes. The result keeps the graph that a single lane follows.
//!
//! Selection goes forwards, and a pattern looks back at the definitions of its arguments. An instruction that a pattern
//! absorbs has therefore been emitted already, and `dead_code` removes it at the end.
//!
//! Each layer uses only those before it:
//!
//! 1. `context`, `patterns` and `copies` hold facts and tables, and emit nothing.
//! 2. `emitter` holds the machine function, and gives values their registers.
//! 3. `salu` and `valu` build one instruction with operands that it can encode.
//! 4. `instructions` has a file for each family of operations. A new family adds a file and an arm in `dispatch`.
//! 5. `block` selects a block with its parameters and its terminator.
//!
//! Last, `dpp` folds moves between lanes into their users.

mod block;
mod context;
mod copies;
mod dead_code;
mod dpp;
mod emitter;
mod instructions;
mod patterns;
mod salu;
mod valu;

use wavelift_abi::call::RETURN_ADDRESS;
use wavelift_abi::{Convention, Interface, Target};
use wavelift_cfg::Structure;
use wavelift_lir as lir;
use wavelift_mir::{self as mir, File};

use self::context::{ClobbersOf, Context};
use self::emitter::Emitter;

pub fn select<'a>(
    source: &'a lir::Function,
    structure: &'a Structure,
    target: &'a Target,
    interface: &'a Interface,
    clobbers_of: ClobbersOf<'a>,
) -> mir::Function {
    let context = Context::new(source, structure, target, interface, clobbers_of);
    let mut out = Emitter::new(&context, interface.wave_size);
    if let Convention::Shader(signature) = &interface.convention {
        out.function.outputs = signature.result_registers().collect();
    }
    out.function.returns_through = interface.is_callable().then_some(RETURN_ADDRESS);
    for block in source.blocks.keys() {
        block::select(&mut out, block);
    }
    let mut function = out.function;
    dead_code::remove(&mut function, target.processor);
    if out.has_dpp {
        dpp::fold_moves(&mut function, target.processor);
        dead_code::remove(&mut function, target.processor);
    }
    // Where a VGPR input arrives does not depend on what the prologue will ask for, so it can be bound already.
    let layout = interface.input_layout(target, function.enabled_inputs);
    function.bind_preloads(File::Vector, &layout);
    function
}
