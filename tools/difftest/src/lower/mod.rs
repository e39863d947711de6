//! Turns a plan into a module with its arguments.
//!
//! Whatever the plan, the program has no undefined behaviour, poison or race, and no result depends on a NaN's payload
//! or on a choice that LLVM leaves to the target. Variables, arrays and functions are made only when they are used, so
//! a small plan gives a small program.

mod atomics;
mod control;
mod expressions;
mod floats;
mod idioms;
mod integers;
mod memory;
mod patterns;
mod statements;
mod types;
mod waves;

use fastrand::Rng;
use wavelift_emu::Argument;
use wavelift_ir::{
    AddressSpace, Align, BinaryOp, Block, Builder, CallingConvention, Func, Function, Global, Intrinsic, Linkage,
    Module, Operand, Param, Pointee, PointeeKind, Terminator, Type,
};

use crate::plan::{Uniformity, pick};
use crate::{Feature, Grid, Plan, check, interpret};
use memory::{INPUT_BYTES, REGION_BYTES, SCRAP_BYTES};
use types::Palette;

/// A kernel with its launch. Its results are in the first argument.
pub struct Program {
    pub module: Module,
    pub grid: Grid,
    pub arguments: Vec<Argument>,
    pub(crate) columns: Vec<Column>,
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
        // A routine calls only later ones, so by its turn it is known whether it is called.
        for index in 0..plan.routines.len() {
            if let Some(func) = shared.funcs[index] {
                Lowerer::new(&mut module, &mut shared, index, func).routine();
            }
        }
        let mut rng = Rng::with_seed(!plan.seed);
        let mut output = vec![0; memory::SHARED_BYTES];
        output.extend(types::data(&mut rng.fork(), shared.output_bytes - output.len()));
        let scrap = vec![0; plan.grid.count() * SCRAP_BYTES];
        let mut arguments = [output, types::data(&mut rng, INPUT_BYTES), scrap].map(Argument::Buffer).to_vec();
        for param in &module.functions[kernel].params[BUFFERS..] {
            let ty = param.pointee.map_or(param.ty, |pointee| pointee.ty);
            let bytes = types::data(&mut rng, module.types.alloc_size(ty) as usize);
            arguments.push(Argument::Value(interpret::without_padding(&module.types, ty, &bytes)));
        }
        Self { module, grid: plan.grid, arguments, columns: shared.columns }
    }

    /// What the interpreter leaves in the first argument.
    pub fn expected_output(&self) -> Result<Vec<u8>, String> {
        wavelift_ir::verify(&self.module).map_err(|error| error.to_string())?;
        let mut arguments = self.arguments.clone();
        interpret(&self.module, self.grid, &mut arguments)?;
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
        };
        shared.add_column("the global arrays".into(), REGION_BYTES);
        shared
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
fn declare(module: &mut Module, shared: &Shared, index: usize) -> Func {
    let plan = shared.plan;
    let types = &mut module.types;
    let mut rng = Rng::with_seed(!plan.routines[index].seed);
    let mut params = vec![Param::new(types.pointer(AddressSpace::GLOBAL)); BUFFERS];
    for (param, name) in params.iter_mut().zip(["output", "input", "scrap"]) {
        param.name = Some(name.into());
    }
    if rng.bool() {
        params[INPUT].flags = wavelift_ir::ParamFlags::NOALIAS | wavelift_ir::ParamFlags::READONLY;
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
    for _ in 0..rng.usize(1..6) {
        params.push(Param::new(shared.palette.any(&mut rng, types)));
    }
    if index > 0 {
        let result = shared.palette.any(&mut rng, types);
        let mut function = Function::new(format!("routine{index}"), CallingConvention::Callable, params, result);
        function.linkage = Linkage::Internal;
        return module.functions.push(function);
    }
    let mut kernel = Function::new("kernel", CallingConvention::Kernel, params, Type::VOID);
    let size = ("amdgpu-flat-work-group-size".to_owned(), format!("1,{}", pick(&mut rng, &[128, 256])));
    let budgets = plan.budgets.iter().map(|&(key, count)| (key.to_owned(), count.to_string()));
    kernel.attributes = budgets.chain([size]).collect();
    module.functions.push(kernel)
}

struct Variable {
    ty: Type,
    uniformity: Uniformity,
    seed: u64,
    /// Made in the top block when first needed.
    initial: Option<Operand>,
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
    /// The current value of each slot: first the variables, then the counters of the enclosing graphs. A variable's is
    /// absent while it still has its initial value.
    values: Vec<Option<Operand>>,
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
            if plan.has(Feature::Flat) && plan.has(Feature::Memory) && rng.u8(..12) == 0 {
                let ty = module.types.pointer(AddressSpace::FLAT);
                return Variable { ty, uniformity: Uniformity::Divergent, seed, initial: None };
            }
            let uniformity = if rng.u8(..3) == 0 { Uniformity::Uniform } else { Uniformity::Divergent };
            Variable { ty: shared.palette.any(&mut rng, &mut module.types), uniformity, seed, initial: None }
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
            values: vec![None; variables.len()],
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

    fn alloca(&mut self, ty: Type, align: Align) -> Operand {
        self.builder.switch_to(Block::ENTRY);
        let address = self.builder.alloca(ty, align);
        self.builder.switch_to(self.block);
        address
    }

    /// Runs `make` at the end of the top block, whose values are available everywhere.
    fn at_top(&mut self, seed: u64, uniformity: Uniformity, make: impl FnOnce(&mut Self) -> Operand) -> Operand {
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

    /// The value of a variable or counter, given what `values` held for it.
    fn resolve(&mut self, slot: usize, value: Option<Operand>) -> Operand {
        if let Some(known) = value.or_else(|| self.variables[slot].initial) {
            return known;
        }
        let Variable { ty, uniformity, seed, .. } = self.variables[slot];
        let initial = self.at_top(seed, uniformity, |this| this.independent_value(ty));
        *self.variables[slot].initial.insert(initial)
    }

    fn variable(&mut self, slot: usize) -> Operand {
        self.resolve(slot, self.values[slot])
    }

    fn slot_type(&self, slot: usize) -> Type {
        self.variables.get(slot).map_or(Type::I32, |variable| variable.ty)
    }

    fn group_id(&mut self) -> Operand {
        self.hoist_once("group", |this| this.builder.intrinsic(Intrinsic::WorkgroupIdX, &[], Type::I32))
    }

    /// The work-item's index in its group.
    fn local_id(&mut self) -> Operand {
        self.hoist_once("local", |this| {
            let x = this.builder.intrinsic(Intrinsic::WorkitemIdX, &[], Type::I32);
            let [width, height] = this.plan.grid.block;
            if height == 1 {
                return x;
            }
            let y = this.builder.intrinsic(Intrinsic::WorkitemIdY, &[], Type::I32);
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
