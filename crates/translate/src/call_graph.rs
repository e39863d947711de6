//! Decides, once for a module, which calls are inlined, and so which ordinary functions get code of their own.
//!
//! The choice goes by the callee, and holds for all its calls. Only a shader inlines whatever it calls.

mod components;
mod shared_lds;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;
use wavelift_abi::{EntryKind, FloatMode, Input, Inputs, Target, call};
use wavelift_ir::{CallingConvention, ConstKind, Func, Function, Inlining, Intrinsic, Linkage, Module, Op};
use wavelift_isa::Feature;

use self::components::components;
pub use self::shared_lds::SharedLds;

/// Which calls are inlined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inline {
    /// Those that ask for it, and those that make the code little longer.
    #[default]
    Auto,
    /// All that can be.
    All,
}

/// A function with several calls is inlined if it has at most this many instructions, with those that it inlines.
const MOST_INLINED_INSTS: usize = 600;
/// Before LLVM's optimiser, a function has about so many times the instructions.
const RAW_SIZE_FACTOR: usize = 3;

#[derive(Clone, Default)]
struct Node {
    /// Those that it calls by name, once for each call.
    callees: Vec<Func>,
    calls_indirectly: bool,
    call_count: usize,
    is_address_taken: bool,
    is_inlined: bool,
    is_needed: bool,
    /// With the callees that it inlines.
    size: usize,
    /// The part of that which copies functions that also have code of their own.
    repeated_size: usize,
    /// What it and all that it calls read of the launch.
    inputs: Inputs,
    /// The longest chain of real calls from it, with each cycle counted as one function.
    height: usize,
}

pub struct CallGraph {
    nodes: SecondaryMap<Func, Node>,
    /// The ordinary functions to compile. Those of one level call only earlier levels, or each other in a cycle.
    pub levels: Vec<Vec<Func>>,
    /// Each kernel that makes real calls, with all the functions that it can reach.
    pub reached: Vec<(Func, Vec<Func>)>,
    pub lds: SharedLds,
    /// Whether any function may change how floats are rounded or flushed.
    pub changes_float_mode: bool,
    /// Whether some call would be inlined under [`Inline::All`], but is not.
    pub has_avoidable_calls: bool,
    /// Whether a linker may still join the code with other objects.
    will_be_linked: bool,
}

/// All that a function which is not known here may read of the launch.
pub fn all_launch_inputs() -> Inputs {
    call::launch_inputs().map(|(input, _)| input).collect()
}

/// Whether other objects can name the function, and expect to find it in this one.
pub fn is_exported(function: &Function) -> bool {
    is_defined_callable(function) && !function.linkage.is_local() && function.linkage != Linkage::AvailableExternally
}

fn is_defined_callable(function: &Function) -> bool {
    function.convention == CallingConvention::Callable && !function.is_declaration()
}

impl CallGraph {
    /// `entries` are the kernels and shaders that are compiled.
    pub fn new(module: &Module, target: &Target, entries: &[Func], inline: Inline, will_be_linked: bool) -> Self {
        let mut graph = Self {
            nodes: SecondaryMap::new(),
            levels: Vec::new(),
            reached: Vec::new(),
            lds: SharedLds::default(),
            changes_float_mode: false,
            has_avoidable_calls: false,
            will_be_linked,
        };
        if module.functions.len() == entries.len() && entries.iter().all(|&id| !has_calls(&module.functions[id])) {
            return graph;
        }
        let exported: Vec<Func> = module.functions.keys().filter(|&id| is_exported(&module.functions[id])).collect();
        let pointed_to = address_taken(module);
        for &id in &pointed_to {
            graph.nodes[id].is_address_taken = true;
        }
        let functions = graph.scan(module, target, &[entries, &exported, &pointed_to].concat());
        let modes: Vec<FloatMode> = entries.iter().map(|&id| float_mode(&module.functions[id])).collect();
        for component in components(&functions, |id| &graph.nodes[id].callees) {
            graph.decide(module, &component, inline, &modes);
        }
        graph.follow_kernels(module, entries, &pointed_to, &exported);
        graph.list_levels(module, &functions);
        graph.lds =
            SharedLds::place(module, &graph.reached, |id| graph.nodes[id].is_inlined, |id| &graph.nodes[id].callees);
        graph
    }

    pub fn is_inlined(&self, callee: Func) -> bool {
        self.nodes[callee].is_inlined
    }

    /// Whether some kernel can come to it by real calls.
    pub fn is_needed(&self, function: Func) -> bool {
        self.nodes[function].is_needed
    }

    pub fn is_address_taken(&self, function: Func) -> bool {
        self.nodes[function].is_address_taken
    }

    /// Whether a call of the function may end in other code than its own here.
    pub fn may_be_replaced(&self, function: &Function) -> bool {
        self.will_be_linked
            && (function.is_declaration() || function.linkage != Linkage::External && is_exported(function))
    }

    pub fn inputs(&self, callee: Func) -> Inputs {
        self.nodes[callee].inputs
    }

    /// Whether the function or one that it inlines makes a real call.
    pub fn makes_calls(&self, function: Func) -> bool {
        self.nodes[function].height > 0
    }

    /// Whether a kernel can come to code from another object.
    pub fn calls_other_objects(&self, module: &Module, kernel: Func) -> bool {
        let Ok(index) = self.reached.binary_search_by_key(&kernel, |&(kernel, _)| kernel) else { return false };
        self.reached[index].1.iter().any(|&id| self.may_be_replaced(&module.functions[id]))
    }

    /// Notes what each function does itself, and gives all those that the roots reach.
    fn scan(&mut self, module: &Module, target: &Target, roots: &[Func]) -> Vec<Func> {
        let mut seen = FxHashSet::default();
        let mut functions: Vec<Func> = roots.iter().copied().filter(|&id| seen.insert(id)).collect();
        let mut next = 0;
        while let Some(&id) = functions.get(next) {
            next += 1;
            let function = &module.functions[id];
            let mut inputs = Inputs::default();
            for instruction in function.instructions() {
                match instruction.op {
                    Op::Call { callee, .. } => {
                        self.nodes[id].callees.push(callee);
                        self.nodes[callee].call_count += 1;
                        functions.extend(seen.insert(callee).then_some(callee));
                    }
                    Op::IndirectCall { .. } => self.nodes[id].calls_indirectly = true,
                    Op::Intrinsic { intrinsic, .. } => {
                        inputs = inputs | Input::read_by(intrinsic).into_iter().collect();
                        self.changes_float_mode |= changes_float_mode(intrinsic);
                    }
                    _ => {}
                }
            }
            // The queue has the apertures of flat pointers, and older trap handlers need it.
            let processor = target.processor;
            if !processor.has(Feature::ApertureRegisters) || processor.has(Feature::TrapNeedsQueue) {
                inputs.insert(Input::QueuePtr);
            }
            let node = &mut self.nodes[id];
            // What another object defines may call back.
            node.calls_indirectly |= function.is_declaration();
            node.inputs = if node.calls_indirectly { all_launch_inputs() } else { inputs };
        }
        functions
    }

    /// Settles functions that can all reach each other. Their other callees must be settled.
    fn decide(&mut self, module: &Module, component: &[Func], inline: Inline, modes: &[FloatMode]) {
        let is_recursive = component.len() > 1 || self.nodes[component[0]].callees.contains(&component[0]);
        let may_be_replaced = |&id: &Func| self.may_be_replaced(&module.functions[id]);
        let mut inputs =
            if is_recursive && component.iter().any(may_be_replaced) { all_launch_inputs() } else { Inputs::default() };
        let mut height = 0;
        for &id in component {
            let node = &self.nodes[id];
            let mut size = module.functions[id].inst_count();
            let mut repeated_size: usize = 0;
            inputs = inputs | node.inputs;
            height = height.max(node.calls_indirectly.into());
            for &callee_id in &node.callees {
                let callee = &self.nodes[callee_id];
                inputs = inputs | callee.inputs;
                height = height.max(callee.height + usize::from(!callee.is_inlined));
                if callee.is_inlined {
                    let has_own_code = callee.is_address_taken || is_exported(&module.functions[callee_id]);
                    size = size.saturating_add(callee.size);
                    repeated_size =
                        repeated_size.saturating_add(if has_own_code { callee.size } else { callee.repeated_size });
                }
            }
            self.nodes[id].repeated_size = repeated_size;
            self.nodes[id].size = size;
        }
        for &id in component {
            let function = &module.functions[id];
            let node = &self.nodes[id];
            let can_inline = !is_recursive && !function.is_declaration();
            // Code of its own would assume other modes than the kernel has set.
            let has_other_mode = self.changes_float_mode || modes.iter().any(|&mode| mode != float_mode(function));
            let must_inline = !is_defined_callable(function) || function.has_foreign_convention || has_other_mode;
            // Only `odr` promises that another definition does the same.
            let may_differ = self.will_be_linked && matches!(function.linkage, Linkage::Weak | Linkage::LinkOnce);
            let is_chosen =
                if may_differ { function.inlining == Inlining::Always } else { is_worth_inlining(function, node) };
            let is_inlined = can_inline && (inline == Inline::All || must_inline || is_chosen);
            let is_unknown = !is_inlined && self.may_be_replaced(function);
            self.has_avoidable_calls |= can_inline && !is_inlined && node.call_count > 0;
            let node = &mut self.nodes[id];
            node.is_inlined = is_inlined;
            node.inputs = if is_unknown { all_launch_inputs() } else { inputs };
            node.height = height;
        }
    }

    /// `pointed_to` are the functions whose address the module takes. That of any `exported` one may come from outside.
    fn follow_kernels(&mut self, module: &Module, entries: &[Func], pointed_to: &[Func], exported: &[Func]) {
        let any_target = [pointed_to, exported].concat();
        for &kernel in entries {
            if module.functions[kernel].convention == CallingConvention::Kernel && self.makes_calls(kernel) {
                for id in self.really_called(kernel, pointed_to) {
                    self.nodes[id].is_needed = true;
                }
                self.reached.push((kernel, self.really_called(kernel, &any_target)));
            }
        }
    }

    /// The functions that run as code of their own under a kernel, if an indirect call leads to the `targets`.
    fn really_called(&self, kernel: Func, mut targets: &[Func]) -> Vec<Func> {
        let mut seen = FxHashSet::from_iter([kernel]);
        let mut called = Vec::new();
        let mut worklist = vec![kernel];
        while let Some(id) = worklist.pop() {
            let node = &self.nodes[id];
            let targets = if node.calls_indirectly { std::mem::take(&mut targets) } else { &[] };
            called.extend(node.callees.iter().filter(|&&callee| !self.nodes[callee].is_inlined).chain(targets));
            worklist.extend(node.callees.iter().chain(targets).filter(|&&callee| seen.insert(callee)));
        }
        called.sort_unstable();
        called.dedup();
        called
    }

    fn list_levels(&mut self, module: &Module, functions: &[Func]) {
        let mut functions = functions.to_vec();
        functions.sort_unstable();
        for id in functions.into_iter().filter(|&id| is_defined_callable(&module.functions[id])) {
            let function = &module.functions[id];
            let node = &self.nodes[id];
            // Whoever else uses a `linkonce` function has a copy of it.
            let may_be_dropped =
                matches!(function.linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr) && node.call_count > 0;
            let is_called = node.call_count > 0 && !node.is_inlined;
            if is_called || node.is_address_taken || is_exported(function) && !may_be_dropped {
                self.levels.resize(self.levels.len().max(node.height + 1), Vec::new());
                self.levels[node.height].push(id);
            }
        }
    }
}

fn is_worth_inlining(function: &Function, node: &Node) -> bool {
    let most_insts = MOST_INLINED_INSTS * if function.is_optimised { 1 } else { RAW_SIZE_FACTOR };
    match function.inlining {
        Inlining::Always => true,
        Inlining::Never => false,
        // Along a chain of exported functions, each would otherwise hold a copy of all the rest.
        Inlining::Default => node.size <= most_insts || node.call_count <= 1 && node.repeated_size <= most_insts,
    }
}

pub fn changes_float_mode(intrinsic: Intrinsic) -> bool {
    matches!(intrinsic, Intrinsic::SetRounding | Intrinsic::SetFpEnv | Intrinsic::SetReg)
}

fn float_mode(function: &Function) -> FloatMode {
    FloatMode::of(function, EntryKind::Kernel)
}

fn has_calls(function: &Function) -> bool {
    function.instructions().any(|instruction| matches!(instruction.op, Op::Call { .. } | Op::IndirectCall { .. }))
}

/// The ordinary functions that some constant names.
fn address_taken(module: &Module) -> Vec<Func> {
    let function_of = |constant| match *module.constants.kind(constant) {
        ConstKind::Function(id) if module.functions[id].convention == CallingConvention::Callable => Some(id),
        _ => None,
    };
    module.constants.iter().filter_map(function_of).collect()
}
