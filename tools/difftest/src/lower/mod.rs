//! Turns a plan into a module with its arguments.
//!
//! Whatever the plan, the program has no undefined behaviour, poison or race, and no result depends on a NaN's payload
//! or on a choice that LLVM leaves to the target. Variables, arrays and functions are made only when they are used, so
//! a small plan gives a small program.

mod aliasing;
mod annotations;
mod atomics;
mod conditions;
mod control;
mod convention;
mod counters;
mod dynamic_stack;
mod expressions;
mod floats;
mod idioms;
mod indices;
mod integers;
mod loops;
mod memory;
mod patterns;
mod pointers;
mod products;
mod slots;
mod statements;
mod types;
mod waves;

use fastrand::Rng;
use wavelift_emu::Argument;
use wavelift_ir::{
    AddressSpace, Align, BinaryOp, Block, Builder, CallingConvention, Func, Function, Global, Inlining, Intrinsic,
    Linkage, Module, Op, Operand, Param, ParamFlags, Pointee, PointeeKind, Signature, Terminator, Type,
};

use crate::plan::{Uniformity, pick};
use crate::{Feature, Grid, Plan, check, interpret};
use annotations::{Annotations, Node};
use indices::Bounded;
use memory::{REGION_BYTES, SCRAP_BYTES};
use slots::{Slot, Variable};
use types::Palette;

/// A kernel with its launch. Its results are in the first argument.
pub struct Program {
    /// It lacks the annotations of [`Self::text`].
    pub module: Module,
    pub grid: Grid,
    pub arguments: Vec<Argument>,
    pub(crate) columns: Vec<Column>,
    annotations: Annotations,
}

/// An array in the output buffer, mostly with an entry for each work-item.
pub(crate) struct Column {
    pub name: String,
    pub start: usize,
    pub stride: usize,
}

impl Program {
    pub fn new(plan: &Plan) -> Self {
        let mut module = Module { triple: Some("amdgcn-amd-amdhsa".into()), ..Module::default() };
        let mut shared = Shared::new(plan);
        let kernel = declare(&mut module, &shared, 0);
        shared.funcs[0] = Some(kernel);
        while let Some((index, func)) = shared.undefined_routine(&module) {
            Lowerer::new(&mut module, &mut shared, index, func).routine();
        }
        let mut rng = Rng::with_seed(!plan.seed);
        let mut output = vec![0; memory::SHARED_BYTES];
        output.extend(types::data(&mut rng.fork(), shared.output_bytes - output.len()));
        let scrap = vec![0; plan.grid.count() * SCRAP_BYTES];
        let mut arguments = [output, memory::input(&mut rng), scrap].map(Argument::Buffer).to_vec();
        for param in &module.functions[kernel].params[BUFFERS..] {
            let ty = param.pointee.map_or(param.ty, |pointee| pointee.ty);
            let bytes = types::data(&mut rng, module.types.alloc_size(ty) as usize);
            arguments.push(Argument::Value(interpret::without_padding(&module.types, ty, &bytes)));
        }
        Self { module, grid: plan.grid, arguments, columns: shared.columns, annotations: shared.annotations }
    }

    /// What is compiled: the module, with the metadata and attributes that it cannot hold.
    pub fn text(&self) -> String {
        self.annotations.apply(&self.module)
    }

    /// What the interpreter leaves in the first argument.
    pub fn expected_output(&self) -> Result<Vec<u8>, String> {
        wavelift_ir::verify(&self.module).map_err(|error| error.to_string())?;
        self.output_of(&self.module)
    }

    pub(crate) fn output_of(&self, module: &Module) -> Result<Vec<u8>, String> {
        let mut arguments = self.arguments.clone();
        interpret(module, self.grid, &mut arguments)?;
        Ok(check::output(&arguments).to_vec())
    }
}

/// Every routine starts with these parameters: the results, constant input, and room for bytes that nobody checks.
const OUTPUT: usize = 0;
const INPUT: usize = 1;
const SCRAP: usize = 2;
const BUFFERS: usize = 3;

/// What the routines of a program have in common.
struct Shared<'p> {
    plan: &'p Plan,
    palette: Palette,
    funcs: Vec<Option<Func>>,
    globals: Vec<(&'static str, Global)>,
    columns: Vec<Column>,
    output_bytes: usize,
    annotations: Annotations,
    /// The alias scopes of the lower and the upper half of every region.
    half_scopes: Option<[Node; 2]>,
}

impl<'p> Shared<'p> {
    fn new(plan: &'p Plan) -> Self {
        let mut shared = Self {
            plan,
            palette: Palette::new(plan),
            funcs: vec![None; plan.routines.len()],
            globals: Vec::new(),
            columns: vec![Column { name: "the shared atomics".into(), start: 0, stride: 8 }],
            output_bytes: memory::SHARED_BYTES,
            annotations: Annotations::default(),
            half_scopes: None,
        };
        shared.add_column("the global arrays".into(), REGION_BYTES);
        shared
    }

    /// The first routine that is called but has no body yet.
    fn undefined_routine(&self, module: &Module) -> Option<(usize, Func)> {
        let mut declared = self.funcs.iter().enumerate().filter_map(|(index, func)| Some((index, (*func)?)));
        declared.find(|&(_, func)| module.functions[func].is_declaration())
    }

    /// Makes room for `stride` bytes from each work-item, and returns where it starts.
    fn add_column(&mut self, name: String, stride: usize) -> usize {
        let start = self.output_bytes.next_multiple_of(64);
        self.output_bytes = start + stride * self.plan.grid.count();
        self.columns.push(Column { name, start, stride });
        start
    }
}

/// After the buffers, a kernel may have a `byref` array, and any other routine has a pointer to one of its caller's.
/// In a program with recursion, such a routine's last parameter is its fuel.
fn declare(module: &mut Module, shared: &Shared, index: usize) -> Func {
    let plan = shared.plan;
    let types = &mut module.types;
    let mut rng = Rng::with_seed(!plan.routines[index].seed);
    let space = if plan.has(Feature::FlatArguments) { AddressSpace::FLAT } else { AddressSpace::GLOBAL };
    let mut params = vec![Param::new(types.pointer(space)); BUFFERS];
    for (param, name) in params.iter_mut().zip(["output", "input", "scrap"]) {
        param.name = Some(name.into());
    }
    if rng.bool() {
        params[INPUT].flags = ParamFlags::NOALIAS | ParamFlags::READONLY;
    }
    let array = types.array(Type::I8, REGION_BYTES as u64);
    let mut region = |space, kind: Option<PointeeKind>| Param {
        pointee: kind.map(|kind| Pointee { kind, ty: array }),
        align: Some(memory::region_align()),
        ..Param::new(types.pointer(space))
    };
    params.extend(match rng.u8(..5) {
        0 | 1 if index == 0 => Some(region(AddressSpace::CONSTANT, Some(PointeeKind::ByRef))),
        _ if index == 0 => None,
        _ if !plan.has(Feature::Memory) => Some(region(AddressSpace::GLOBAL, None)),
        0 => Some(region(AddressSpace::PRIVATE, Some(PointeeKind::ByVal))),
        1 if plan.has(Feature::Flat) => Some(region(AddressSpace::FLAT, None)),
        _ => Some(region(pick(&mut rng, &[AddressSpace::PRIVATE, AddressSpace::LOCAL]), None)),
    });
    if plan.has(Feature::Raw) && rng.bool() {
        // A global or flat array of the caller's may lie in the output.
        let space = params.get(BUFFERS).and_then(|param| types.address_space(param.ty));
        let may_overlap = matches!(space, Some(AddressSpace::GLOBAL | AddressSpace::FLAT));
        for (position, param) in params.iter_mut().enumerate() {
            if param.pointee.is_none() && (!may_overlap || matches!(position, INPUT | SCRAP)) {
                param.flags |= ParamFlags::NOALIAS;
            }
        }
    }
    for _ in 0..rng.usize(1..6) {
        params.push(Param::new(shared.palette.any(&mut rng, types)));
    }
    if index > 0 {
        let result = shared.palette.any(&mut rng, types);
        params.extend(plan.has(Feature::Recursion).then(|| Param::new(Type::I32)));
        let signature = Signature { params, return_type: result, return_flags: ParamFlags::empty() };
        return module.functions.push(callable(format!("routine{index}"), signature, plan, &mut rng));
    }
    let mut kernel = Function::new("kernel", CallingConvention::Kernel, params, Type::VOID);
    let mut sizes = format!("1,{}", pick(&mut rng, &[128, 256]));
    if plan.has(Feature::Raw) && rng.bool() {
        let [width, height] = plan.grid.block;
        kernel.metadata.reqd_work_group_size = Some([width, height, 1]);
        sizes = format!("{0},{0}", width * height);
    }
    let size = ("amdgpu-flat-work-group-size".to_owned(), sizes);
    let budgets = plan.budgets.iter().map(|&(key, count)| (key.to_owned(), count.to_string()));
    kernel.attributes = budgets.chain([size]).chain(plan.hardware.attribute()).collect();
    module.functions.push(kernel)
}

fn callable(name: String, signature: Signature, plan: &Plan, rng: &mut Rng) -> Function {
    let mut function = Function::new(name, CallingConvention::Callable, signature.params, signature.return_type);
    function.return_flags = signature.return_flags;
    function.linkage = Linkage::Internal;
    function.attributes = plan.hardware.attribute().into_iter().collect();
    if plan.has(Feature::RealCalls) {
        function.linkage = pick(rng, &[Linkage::Internal, Linkage::Internal, Linkage::External]);
        function.inlining = match rng.u8(..10) {
            0 => Inlining::Always,
            1..3 => Inlining::Default,
            _ => Inlining::Never,
        };
    }
    function
}

/// Lowers one routine.
struct Lowerer<'m, 'p> {
    builder: Builder<'m>,
    shared: &'m mut Shared<'p>,
    plan: &'p Plan,
    index: usize,
    func: Func,
    rng: Rng,
    /// What the expression being made may depend on.
    uniformity: Uniformity,
    /// Set while code is hoisted into the top block, where variables and writable memory must not be read.
    hoisting: bool,
    /// Where hoisted values go. It follows the entry block, which holds only `alloca`s so that LLVM keeps them static.
    top: Block,
    block: Block,
    variables: Vec<Variable>,
    /// What each slot holds: first the variables, then the counters and results of the enclosing constructs.
    values: Vec<Slot>,
    /// The counters of the enclosing counted loops.
    counters: Vec<Bounded>,
    flow: control::Flow,
    /// Values in the top block, by name.
    hoisted: Vec<(&'static str, Operand)>,
}

impl<'m, 'p> Lowerer<'m, 'p> {
    fn new(module: &'m mut Module, shared: &'m mut Shared<'p>, index: usize, func: Func) -> Self {
        let plan = shared.plan;
        let mut rng = Rng::with_seed(plan.routines[index].seed);
        let variables = (0..plan.routines[index].variables).map(|_| {
            let seed = rng.u64(..);
            let is_on_stack = rng.u8(..8) > 0 && plan.has(Feature::StackSlots);
            let rarity = if plan.has(Feature::Raw) { 6 } else { 12 };
            if plan.has(Feature::Flat) && plan.has(Feature::Memory) && rng.u8(..rarity) == 0 {
                let ty = module.types.pointer(AddressSpace::FLAT);
                return Variable { ty, uniformity: Uniformity::Divergent, seed, is_on_stack, initial: None };
            }
            let uniformity = if rng.u8(..3) == 0 { Uniformity::Uniform } else { Uniformity::Divergent };
            let ty = shared.palette.any(&mut rng, &mut module.types);
            Variable { ty, uniformity, seed, is_on_stack, initial: None }
        });
        let variables: Vec<_> = variables.collect();
        let mut builder = Builder::new(module, func);
        let top = builder.add_block(&[]);
        builder.jump(top, &[]);
        builder.switch_to(top);
        Self {
            builder,
            shared,
            plan,
            index,
            func,
            rng,
            uniformity: Uniformity::Divergent,
            hoisting: false,
            top,
            block: top,
            values: vec![Slot::Initial; variables.len()],
            counters: Vec::new(),
            variables,
            flow: control::Flow::default(),
            hoisted: Vec::new(),
        }
    }

    fn routine(mut self) {
        self.statements(&self.plan.routines[self.index].body);
        self.emit_return(1);
        self.finish_edges();
    }

    /// A small function of its own. `make` gives the result, and must use no variable, buffer or expression.
    fn helper(&mut self, params: Vec<Param>, result: Type, make: impl FnOnce(&mut Lowerer) -> Operand) -> Func {
        let func = self.declare_helper(Signature { params, return_type: result, return_flags: ParamFlags::empty() });
        self.define_helper(func, |lowerer| Some(make(lowerer)));
        func
    }

    fn declare_helper(&mut self, signature: Signature) -> Func {
        let functions = &mut self.builder.module.functions;
        functions.push(callable(format!("helper{}", functions.len()), signature, self.plan, &mut self.rng))
    }

    fn define_helper(&mut self, func: Func, make: impl FnOnce(&mut Lowerer) -> Option<Operand>) {
        let mut lowerer = Lowerer::new(self.builder.module, self.shared, self.index, func);
        lowerer.rng = self.rng.fork();
        let result = make(&mut lowerer);
        lowerer.builder.terminate(Terminator::Return(result));
        lowerer.finish_edges();
    }

    fn call_helper(&mut self, helper: Func, args: &[Operand]) -> Operand {
        self.builder.call(helper, args).expect("a helper has a result")
    }

    fn is_kernel(&self) -> bool {
        self.index == 0
    }

    /// Ends the current block with a return.
    fn emit_return(&mut self, depth: u32) {
        let ty = self.builder.module.functions[self.func].return_type;
        let result = (ty != Type::VOID).then(|| self.expression(ty, depth));
        self.builder.terminate(Terminator::Return(result));
    }

    fn chance(&mut self, percent: u8) -> bool {
        self.rng.u8(..100) < percent
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        pick(&mut self.rng, choices)
    }

    /// Runs `make` with its own random numbers and uniformity.
    fn scoped<T>(&mut self, rng: Rng, uniformity: Uniformity, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer_rng = std::mem::replace(&mut self.rng, rng);
        let outer_uniformity = std::mem::replace(&mut self.uniformity, uniformity);
        let result = make(self);
        self.rng = outer_rng;
        self.uniformity = outer_uniformity;
        result
    }

    /// The result is private, or in some programs flat.
    fn alloca(&mut self, ty: Type, align: Align) -> Operand {
        let space = if self.plan.has(Feature::FlatAllocas) { AddressSpace::FLAT } else { AddressSpace::PRIVATE };
        self.alloca_in(space, ty, align)
    }

    fn alloca_in(&mut self, space: AddressSpace, element: Type, align: Align) -> Operand {
        let pointer = self.types().pointer(space);
        let count = self.number(Type::I32, 1);
        self.builder.switch_to(Block::ENTRY);
        let address = self.builder.try_append(Op::Alloca { element, count, align }, Some(pointer));
        self.builder.switch_to(self.block);
        address.ok().flatten().expect("the type should have a size")
    }

    /// Runs `make` at the end of the top block, whose values are available everywhere.
    fn at_top<T>(&mut self, seed: u64, uniformity: Uniformity, make: impl FnOnce(&mut Self) -> T) -> T {
        let outer_block = std::mem::replace(&mut self.block, self.top);
        let was_hoisting = std::mem::replace(&mut self.hoisting, true);
        self.builder.switch_to(self.top);
        let result = self.scoped(Rng::with_seed(seed), uniformity, make);
        self.block = outer_block;
        self.hoisting = was_hoisting;
        self.builder.switch_to(self.block);
        result
    }

    /// The value of this name, which `make` puts in the top block the first time.
    fn hoist_once(&mut self, name: &'static str, make: impl FnOnce(&mut Self) -> Operand) -> Operand {
        if let Some(&(_, value)) = self.hoisted.iter().find(|(known, _)| *known == name) {
            return value;
        }
        let seed = self.plan.routines[self.index].seed.wrapping_add(name.bytes().map(u64::from).sum());
        let value = self.at_top(seed, Uniformity::Divergent, make);
        self.hoisted.push((name, value));
        value
    }

    /// Reads an id that is below `count`, and in a raw program may say so.
    fn id(&mut self, intrinsic: Intrinsic, count: u32) -> Operand {
        let id = self.builder.intrinsic(intrinsic, &[], Type::I32);
        if self.plan.has(Feature::Raw) && self.chance(40) {
            self.annotate_returned_range(count);
        }
        id
    }

    fn group_id(&mut self) -> Operand {
        self.hoist_once("group", |this| this.id(Intrinsic::WorkgroupIdX, this.plan.grid.groups))
    }

    fn work_item_id(&mut self, axis: usize) -> Operand {
        let (name, intrinsic) = [("x", Intrinsic::WorkitemIdX), ("y", Intrinsic::WorkitemIdY)][axis];
        self.hoist_once(name, |this| this.id(intrinsic, this.plan.grid.block[axis]))
    }

    /// The work-item's index in its group.
    fn local_id(&mut self) -> Operand {
        self.hoist_once("local", |this| {
            let x = this.work_item_id(0);
            let [width, height] = this.plan.grid.block;
            if height == 1 {
                return x;
            }
            let y = this.work_item_id(1);
            let row = this.with_number(BinaryOp::Mul, y, width.into());
            this.builder.binary(BinaryOp::Add, row, x)
        })
    }

    /// The index in the whole grid of a work-item of this group.
    fn in_grid(&mut self, local_id: Operand) -> Operand {
        if self.plan.grid.groups == 1 {
            return local_id;
        }
        let group = self.group_id();
        let first = self.with_number(BinaryOp::Mul, group, self.plan.grid.group_size() as u128);
        self.builder.binary(BinaryOp::Add, first, local_id)
    }

    fn global_id(&mut self) -> Operand {
        self.hoist_once("global", |this| {
            let local_id = this.local_id();
            this.in_grid(local_id)
        })
    }
}
