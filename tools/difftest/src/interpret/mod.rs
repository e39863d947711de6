//! The reference: runs a kernel one wave at a time, each up to its next barrier.
//!
//! The work-items of a wave take turns, and those that are least far in the order of the blocks go first. The
//! generator numbers blocks so that this brings them together again after a branch, a loop or a call. A function that
//! reaches no wave operation is run in one turn.
//!
//! It covers what the generator makes, and refuses the rest. It also refuses what would make a comparison meaningless:
//! poison from an operation, division by zero, a bad address, an uninitialised read, or a barrier that some miss.
//! Of the promises, it checks `nsw`, `nuw`, `disjoint`, `nneg`, `inbounds`, ranges and `!invariant.load`, but not
//! `noalias` or alias scopes.
//! A value is the list of its scalars' bits.

mod calls;
mod floats;
mod integers;
mod memory;
mod operations;
mod waves;

use cranelift_entity::{PrimaryMap, SecondaryMap};
use smallvec::{SmallVec, smallvec};
use wavelift_emu::Argument;
use wavelift_ir::{
    Block, Const, ConstKind, Func, Function, Inst, Intrinsic, Module, Op, Operand, Target, Terminator, Type, Value,
    ValueRange,
};

use crate::hardware::Hardware;
pub(crate) use integers::Int;
use memory::Memory;
pub(crate) use memory::without_padding;
use waves::{Wave, is_wave_operation};

type Scalars = SmallVec<[u128; 1]>;
type Result<T> = std::result::Result<T, String>;

/// The most instructions that a work-item may execute.
const MAX_STEPS: u32 = 10_000_000;

/// A row of two-dimensional work-groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub block: [u32; 2],
    pub groups: u32,
}

impl Grid {
    /// The size in each dimension.
    pub fn work_items(self) -> [u32; 2] {
        [self.block[0] * self.groups, self.block[1]]
    }

    pub fn group_size(self) -> usize {
        (self.block[0] * self.block[1]) as usize
    }

    pub fn count(self) -> usize {
        self.group_size() * self.groups as usize
    }
}

/// Runs the only kernel of a verified module, and leaves its results in the buffer arguments.
pub fn interpret(module: &Module, grid: Grid, arguments: &mut [Argument]) -> Result<()> {
    let (kernel, function) = module.entry_points().next().ok_or("the module has no kernel")?;
    if function.params.len() != arguments.len() {
        return Err(format!("the kernel takes {} arguments", function.params.len()));
    }
    let mut memory = Memory::default();
    let functions = module.functions.keys().map(|_| memory.allocate(0)).collect();
    let takes_turns = calls::taking_turns(module);
    let mut machine = Machine { module, memory, globals: Vec::new(), functions, takes_turns, constants: Vec::new() };
    machine.place_globals()?;
    let mut values = Vec::new();
    for (param, argument) in function.params.iter().zip(arguments.iter()) {
        values.push(match argument {
            Argument::Value(bytes) if param.pointee.is_none() => {
                let address = machine.memory.allocate_with(bytes);
                machine.memory.load(&module.types, param.ty, address)?
            }
            Argument::Value(bytes) | Argument::Buffer(bytes) => smallvec![machine.memory.allocate_with(bytes)],
            Argument::Local(_) => return Err("dynamic LDS is not interpreted".into()),
        });
    }
    for group in 0..grid.groups {
        machine.run_group(kernel, &values, grid, group)?;
    }
    for (argument, value) in arguments.iter_mut().zip(values) {
        if let Argument::Buffer(bytes) = argument {
            *bytes = machine.memory.read(value[0], bytes.len())?;
        }
    }
    Ok(())
}

struct Machine<'m> {
    module: &'m Module,
    memory: Memory,
    /// The address of each global.
    globals: Vec<u128>,
    /// The address of each function.
    functions: PrimaryMap<Func, u128>,
    /// Whether the lanes of a wave must keep together in each function.
    takes_turns: SecondaryMap<Func, bool>,
    /// The value of each constant, once it has been needed.
    constants: Vec<Option<Scalars>>,
}

#[derive(Clone, Copy, Debug)]
struct Ids {
    x: u32,
    y: u32,
    group: u32,
}

struct WorkItem<'m> {
    ids: Ids,
    frames: Vec<Frame<'m>>,
    steps: u32,
    is_at_barrier: bool,
}

impl WorkItem<'_> {
    fn can_go_on(&self) -> bool {
        !self.frames.is_empty() && !self.is_at_barrier
    }

    /// The block and the instruction of each frame, from the kernel's on. A caller is at its call.
    fn places(&self) -> impl Iterator<Item = (Block, usize)> {
        let callers = self.frames.len().saturating_sub(1);
        self.frames
            .iter()
            .enumerate()
            .map(move |(depth, frame)| (frame.block, frame.next - usize::from(depth < callers)))
    }

    /// How far it has come, as far as that decides whose turn it is.
    fn position(&self) -> impl Iterator<Item = (Block, usize)> {
        self.places().take(self.frames.iter().take_while(|frame| frame.takes_turns).count())
    }
}

/// One lane's part in a wave operation.
struct WaveCall {
    intrinsic: Intrinsic,
    args: Vec<Scalars>,
    result: Option<Value>,
}

struct Frame<'m> {
    function: &'m Function,
    block: Block,
    /// The index in the block of the next instruction.
    next: usize,
    values: Vec<Scalars>,
    /// Where the caller wants the result.
    result: Option<Value>,
    /// Whether it ends a turn with each block. If so, so do all the frames before it.
    takes_turns: bool,
    /// The addresses of its objects on the stack, from the oldest.
    objects: Vec<u128>,
}

impl<'m> Frame<'m> {
    fn new(function: &'m Function, args: Vec<Scalars>, result: Option<Value>, takes_turns: bool) -> Self {
        let values = vec![Scalars::new(); function.value_count()];
        let mut frame =
            Self { function, block: Block::ENTRY, next: 0, values, result, takes_turns, objects: Vec::new() };
        frame.enter(Block::ENTRY, args);
        frame
    }

    fn enter(&mut self, block: Block, args: Vec<Scalars>) {
        self.block = block;
        self.next = 0;
        for (&param, arg) in self.function.block_params(block).iter().zip(args) {
            self.set(Some(param), arg);
        }
    }

    fn set(&mut self, value: Option<Value>, scalars: Scalars) {
        if let Some(value) = value {
            self.values[value.as_u32() as usize] = scalars;
        }
    }
}

impl<'m> Machine<'m> {
    fn place_globals(&mut self) -> Result<()> {
        let Module { globals, types, constants, .. } = self.module;
        self.globals = globals.values().map(|global| self.memory.allocate(types.alloc_size(global.ty))).collect();
        for (global, address) in globals.values().zip(self.globals.clone()) {
            if let Some(initializer) =
                global.initializer.filter(|&constant| *constants.kind(constant) != ConstKind::Poison)
            {
                let value = self.constant(initializer)?;
                self.memory.store(types, global.ty, address, &value)?;
            }
        }
        Ok(())
    }

    fn run_group(&mut self, kernel: Func, args: &[Scalars], grid: Grid, group: u32) -> Result<()> {
        for (global, &address) in self.module.globals.values().zip(&self.globals) {
            if global.address_space == wavelift_ir::AddressSpace::LOCAL {
                self.memory.forget(address);
            }
        }
        let items = (0..grid.group_size() as u32).map(|index| WorkItem {
            ids: Ids { x: index % grid.block[0], y: index / grid.block[0], group },
            frames: vec![Frame::new(&self.module.functions[kernel], args.to_vec(), None, true)],
            steps: 0,
            is_at_barrier: false,
        });
        let mut items: Vec<_> = items.collect();
        let lanes = Hardware::lanes_of(&self.module.functions[kernel]);
        while items.iter().any(|item| !item.frames.is_empty()) {
            for wave in items.chunks_mut(lanes) {
                self.run_wave(wave, lanes)?;
            }
            if items.iter().any(|item| !item.places().eq(items[0].places())) {
                return Err("the work-items of a group do not meet at one barrier".into());
            }
        }
        Ok(())
    }

    /// Runs a wave up to its next barrier.
    fn run_wave(&mut self, wave: &mut [WorkItem<'m>], lane_count: usize) -> Result<()> {
        for item in wave.iter_mut() {
            item.is_at_barrier = false;
        }
        while let Some(least) =
            wave.iter().filter(|item| item.can_go_on()).min_by(|a, b| a.position().cmp(b.position()))
        {
            let least: SmallVec<[_; 4]> = least.position().collect();
            let is_least = |item: &WorkItem| item.can_go_on() && item.position().eq(least.iter().copied());
            let mut calls = Vec::new();
            for (lane, item) in wave.iter_mut().enumerate().filter(|(_, item)| is_least(item)) {
                let Ids { x, y, group } = item.ids;
                let stop =
                    self.take_turn(item).map_err(|cause| format!("work-item {x},{y} of group {group}: {cause}"))?;
                calls.extend(stop.map(|call| (lane, call)));
            }
            if calls.is_empty() {
                continue;
            }
            let mut lanes = Wave(vec![None; lane_count]);
            for (lane, call) in &calls {
                lanes.0[*lane] = Some(call.args.clone());
            }
            for (lane, call) in calls {
                let frame = wave[lane].frames.last_mut().ok_or("nothing is running")?;
                frame.set(call.result, lanes.result(call.intrinsic, lane, &call.args)?);
            }
        }
        Ok(())
    }

    /// Runs a work-item to the end of its turn, to a barrier, or to a wave operation, which it returns.
    fn take_turn(&mut self, item: &mut WorkItem<'m>) -> Result<Option<WaveCall>> {
        while item.steps < MAX_STEPS {
            item.steps += 1;
            let frame = item.frames.last_mut().ok_or("nothing is running")?;
            let Frame { function, takes_turns, .. } = *frame;
            let Some(&inst) = function.block_insts(frame.block).get(frame.next) else {
                self.terminator(&mut item.frames)?;
                if takes_turns {
                    return Ok(None);
                }
                continue;
            };
            frame.next += 1;
            match function[inst].op {
                Op::Intrinsic { intrinsic: Intrinsic::Barrier, .. } => {
                    item.is_at_barrier = true;
                    return Ok(None);
                }
                Op::Intrinsic { intrinsic, args, .. } if takes_turns && is_wave_operation(intrinsic) => {
                    let args = self.operands(frame, &function[args])?;
                    return Ok(Some(WaveCall { intrinsic, args, result: function[inst].result }));
                }
                Op::Call { .. } | Op::IndirectCall { .. } => {
                    let callee = self.call(frame, inst)?;
                    let ends_turn = callee.takes_turns;
                    item.frames.push(callee);
                    if ends_turn {
                        return Ok(None);
                    }
                }
                Op::Alloca { element, count, .. } => self.alloca(frame, element, count, function[inst].result)?,
                // The stack pointer is the number of objects.
                Op::Intrinsic { intrinsic: Intrinsic::StackSave, .. } => {
                    frame.set(function[inst].result, smallvec![frame.objects.len() as u128]);
                }
                Op::Intrinsic { intrinsic: Intrinsic::StackRestore, args, .. } => {
                    let kept = self.scalar(frame, function[args][0])?;
                    self.free_objects(frame, kept as usize);
                }
                _ => {
                    let result = self.execute(frame, inst, item.ids)?;
                    self.check_range(function, inst, &result)?;
                    frame.set(function[inst].result, result);
                }
            }
        }
        Err(format!("no end after {MAX_STEPS} steps"))
    }

    fn check_range(&self, function: &Function, inst: Inst, result: &[u128]) -> Result<()> {
        let Some(ValueRange { start, end }) = function.range(inst) else { return Ok(()) };
        let int = Int(self.module.types.bits(function.result_type(inst)));
        let distance = |value: u128| int.wrap(value.wrapping_sub(start.into()));
        if distance(result[0]) < distance(end.into()) {
            return Ok(());
        }
        Err(format!("{:#x} is outside its range", result[0]))
    }

    fn terminator(&mut self, frames: &mut Vec<Frame<'m>>) -> Result<()> {
        let frame = frames.last_mut().ok_or("nothing is running")?;
        let terminator = frame.function.terminator(frame.block);
        let value = terminator.operand().map(|operand| self.operand(frame, operand)).transpose()?.unwrap_or_default();
        let target: &Target = match terminator {
            Terminator::Jump(target) => target,
            Terminator::Branch { if_true, .. } if value[0] != 0 => if_true,
            Terminator::Branch { if_false, .. } => if_false,
            Terminator::Switch { default, cases, .. } => {
                let case = cases.iter().find(|case| self.module.constants.as_int(case.value) == Some(value[0]));
                case.map_or(default, |case| &case.target)
            }
            Terminator::Unreachable => return Err("`unreachable` is reached".into()),
            Terminator::Return(_) => {
                self.free_objects(frame, 0);
                let result = frames.pop().and_then(|frame| frame.result);
                if let Some(caller) = frames.last_mut() {
                    caller.set(result, value);
                }
                return Ok(());
            }
        };
        let args = self.operands(frame, &frame.function[target.args])?;
        frame.enter(target.block, args);
        Ok(())
    }

    fn operands(&mut self, frame: &Frame, operands: &[Operand]) -> Result<Vec<Scalars>> {
        operands.iter().map(|&operand| self.operand(frame, operand)).collect()
    }

    fn operand(&mut self, frame: &Frame, operand: Operand) -> Result<Scalars> {
        match operand {
            Operand::Value(value) => Ok(Scalars::from_slice(&frame.values[value.as_u32() as usize])),
            Operand::Const(constant) => self.constant(constant),
        }
    }

    fn scalar(&mut self, frame: &Frame, operand: Operand) -> Result<u128> {
        match operand {
            Operand::Value(value) => Ok(frame.values[value.as_u32() as usize][0]),
            Operand::Const(constant) => match *self.module.constants.kind(constant) {
                ConstKind::Int(bits) => Ok(bits),
                _ => Ok(self.constant(constant)?[0]),
            },
        }
    }

    /// A `poison` constant reads as zero: the generator uses one only for parts that it overwrites or ignores.
    fn constant(&mut self, constant: Const) -> Result<Scalars> {
        let index = constant.as_u32() as usize;
        self.constants.resize(self.constants.len().max(index + 1), None);
        if let Some(known) = &self.constants[index] {
            return Ok(Scalars::from_slice(known));
        }
        let count = self.count(self.module.constants.ty(constant));
        let value: Scalars = match self.module.constants.kind(constant) {
            &ConstKind::Int(bits) => smallvec![bits],
            &ConstKind::Float(bits) => smallvec![bits.into()],
            ConstKind::Zero | ConstKind::Poison => smallvec![0; count],
            &ConstKind::Splat(element) => smallvec![self.constant(element)?[0]; count],
            ConstKind::Aggregate(members) => {
                let members = members.iter().map(|&member| self.constant(member)).collect::<Result<Vec<_>>>()?;
                members.into_iter().flatten().collect()
            }
            &ConstKind::Global(global) => smallvec![self.globals[global.as_u32() as usize]],
            &ConstKind::Function(func) => smallvec![self.functions[func]],
            other => return Err(format!("{other:?} is not interpreted")),
        };
        self.constants[index] = Some(value.clone());
        Ok(value)
    }

    fn count(&self, ty: Type) -> usize {
        self.module.types.scalar_count(ty) as usize
    }
}
