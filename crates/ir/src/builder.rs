//! Makes function bodies by calls rather than from text.

use crate::{
    Align, Atomic, AtomicOp, BinaryOp, Block, Case, CastOp, Const, Error, Flags, FloatPredicate, Func, Instruction,
    IntPredicate, Intrinsic, List, Module, Op, Operand, Position, Signature, Target, Terminator, Type, Value, ValueDef,
    body::Body, verify::Verifier,
};

/// Appends blocks and instructions to one function of a module.
///
/// Only the `try_` methods check anything on the way: call [`verify`](crate::verify) on the finished module.
///
/// ```
/// use wavelift_ir::{BinaryOp, Builder, CallingConvention, Function, Module, Param, Terminator, Type};
///
/// let mut module = Module::default();
/// let signature = Function::new("twice", CallingConvention::Callable, vec![Param::new(Type::I32)], Type::I32);
/// let func = module.functions.push(signature);
/// let mut builder = Builder::new(&mut module, func);
/// let x = builder.param(0);
/// let two = builder.constant(Type::I32, 2);
/// let product = builder.binary(BinaryOp::Mul, x, two);
/// builder.terminate(Terminator::Return(Some(product)));
///
/// wavelift_ir::verify(&module)?;
/// assert!(module.to_string().contains("%2 = mul i32 %0, 2"));
/// # Ok::<(), wavelift_ir::Error>(())
/// ```
pub struct Builder<'m> {
    /// For making types, constants and globals on the way.
    pub module: &'m mut Module,
    func: Func,
    block: Block,
    /// Given to the instructions that follow.
    pub position: Position,
    flags: Flags,
}

impl<'m> Builder<'m> {
    /// Gives `func` a new body with an empty entry block, and starts there.
    pub fn new(module: &'m mut Module, func: Func) -> Self {
        let params: Vec<Type> = module.functions[func].params.iter().map(|param| param.ty).collect();
        module.functions[func].body = Body::default();
        let mut builder = Self::resume(module, func, Block::ENTRY);
        builder.add_block(&params);
        builder
    }

    /// Goes on with a body that was started earlier.
    pub fn resume(module: &'m mut Module, func: Func, block: Block) -> Self {
        Self { module, func, block, position: Position::default(), flags: Flags::empty() }
    }

    fn body(&mut self) -> &mut Body {
        &mut self.module.functions[self.func].body
    }

    /// The function's parameter at `index`.
    pub fn param(&self, index: usize) -> Operand {
        self.block_params(Block::ENTRY)[index].into()
    }

    pub fn block_params(&self, block: Block) -> &[Value] {
        self.module.functions[self.func].block_params(block)
    }

    pub fn type_of(&self, operand: Operand) -> Type {
        self.module.type_of(&self.module.functions[self.func], operand)
    }

    /// A new block with parameters of these types.
    pub fn add_block(&mut self, params: &[Type]) -> Block {
        let block = self.body().add_block();
        for &ty in params {
            self.add_block_param(block, ty);
        }
        block
    }

    pub fn add_block_param(&mut self, block: Block, ty: Type) -> Value {
        let body = self.body();
        let value = body.add_value(ty, ValueDef::Param(block));
        body.blocks[block].params.push(value);
        value
    }

    /// Whether the current block has its terminator.
    pub fn is_terminated(&self) -> bool {
        self.module.functions[self.func].body.blocks[self.block].terminator.is_some()
    }

    /// Appends `op` if its types are right. `stated` is the result's type where the operands do not determine it.
    pub fn try_append(&mut self, op: Op, stated: Option<Type>) -> Result<Option<Operand>, Error> {
        let ty = stated.unwrap_or_else(|| self.infer_type(&op));
        Verifier::new(self.module).operation(&self.module.functions[self.func], &op, ty)?;
        Ok(self.append_typed(op, ty))
    }

    /// Ends the current block if the terminator's types and edges are right.
    pub fn try_terminate(&mut self, terminator: Terminator) -> Result<(), Error> {
        Verifier::new(self.module).terminator(&self.module.functions[self.func], &terminator)?;
        self.terminate(terminator);
        Ok(())
    }

    /// Checks the finished function, but not its name or the rest of the module.
    pub fn verify(&self) -> Result<(), Error> {
        Verifier::new(self.module).function(&self.module.functions[self.func])
    }

    /// Continues at the end of `block`, before its terminator.
    pub fn switch_to(&mut self, block: Block) {
        self.block = block;
    }

    /// Sets the flags of the next instruction.
    pub fn with_flags(&mut self, flags: Flags) -> &mut Self {
        self.flags = flags;
        self
    }

    /// The integer or float with these bits.
    pub fn constant(&mut self, ty: Type, bits: u128) -> Operand {
        self.module.constants.scalar(&self.module.types, ty, bits).into()
    }

    /// Appends an operation that has no result.
    fn append_without_result(&mut self, op: Op) {
        self.append(op, None);
    }

    fn append_with_result(&mut self, op: Op, ty: Type) -> Operand {
        let body = self.body();
        let value = body.add_value(ty, ValueDef::Result(body.insts.next_key()));
        self.append(op, Some(value));
        value.into()
    }

    fn infer_type(&mut self, op: &Op) -> Type {
        let Module { functions, types, constants, .. } = self.module;
        functions[self.func].body.infer_type(types, constants, op)
    }

    fn append_inferred(&mut self, op: Op) -> Operand {
        let ty = self.infer_type(&op);
        self.append_with_result(op, ty)
    }

    fn append_typed(&mut self, op: Op, ty: Type) -> Option<Operand> {
        if ty == Type::VOID {
            self.append_without_result(op);
            return None;
        }
        Some(self.append_with_result(op, ty))
    }

    fn append(&mut self, op: Op, result: Option<Value>) {
        let instruction = Instruction { op, flags: std::mem::take(&mut self.flags), result, position: self.position };
        let block = self.block;
        let body = self.body();
        let inst = body.insts.push(instruction);
        body.blocks[block].insts.push(inst, &mut body.inst_lists);
    }

    pub fn operands(&mut self, operands: &[Operand]) -> List<Operand> {
        List::append(&mut self.body().operands, operands)
    }

    pub fn indices(&mut self, indices: &[u32]) -> List<u32> {
        List::append(&mut self.body().indices, indices)
    }

    pub fn binary(&mut self, op: BinaryOp, lhs: Operand, rhs: Operand) -> Operand {
        self.append_inferred(Op::Binary { op, lhs, rhs })
    }

    pub fn fneg(&mut self, value: Operand) -> Operand {
        self.append_inferred(Op::FNeg(value))
    }

    pub fn icmp(&mut self, predicate: IntPredicate, lhs: Operand, rhs: Operand) -> Operand {
        self.append_inferred(Op::ICmp { predicate, lhs, rhs })
    }

    pub fn fcmp(&mut self, predicate: FloatPredicate, lhs: Operand, rhs: Operand) -> Operand {
        self.append_inferred(Op::FCmp { predicate, lhs, rhs })
    }

    pub fn cast(&mut self, op: CastOp, value: Operand, to: Type) -> Operand {
        self.append_with_result(Op::Cast { op, value }, to)
    }

    pub fn select(&mut self, condition: Operand, if_true: Operand, if_false: Operand) -> Operand {
        self.append_inferred(Op::Select { condition, if_true, if_false })
    }

    pub fn freeze(&mut self, value: Operand) -> Operand {
        self.append_inferred(Op::Freeze(value))
    }

    pub fn get_element_ptr(&mut self, element: Type, base: Operand, indices: &[Operand]) -> Operand {
        let indices = self.operands(indices);
        self.append_inferred(Op::GetElementPtr { element, base, indices })
    }

    pub fn load(&mut self, ty: Type, pointer: Operand, align: Align, atomic: Option<Atomic>) -> Operand {
        self.append_with_result(Op::Load { pointer, align, atomic }, ty)
    }

    pub fn store(&mut self, value: Operand, pointer: Operand, align: Align, atomic: Option<Atomic>) {
        self.append_without_result(Op::Store { pointer, value, align, atomic });
    }

    /// Room on the stack for one `element`.
    pub fn alloca(&mut self, element: Type, align: Align) -> Operand {
        let count = self.constant(Type::I32, 1);
        self.append_inferred(Op::Alloca { element, count, align })
    }

    /// What an atomic access of `value` needs.
    pub fn natural_alignment(&self, value: Operand) -> Align {
        Align::covering(self.module.types.store_size(self.type_of(value)))
    }

    pub fn atomic_rmw(&mut self, op: AtomicOp, pointer: Operand, value: Operand, atomic: Atomic) -> Operand {
        self.append_inferred(Op::AtomicRmw { op, pointer, value, align: self.natural_alignment(value), atomic })
    }

    /// On failure it has the strongest ordering that `atomic` implies for a load.
    pub fn cmpxchg(&mut self, pointer: Operand, expected: Operand, new: Operand, atomic: Atomic) -> Operand {
        let failure = atomic.ordering.of_load();
        self.append_inferred(Op::CmpXchg {
            pointer,
            expected,
            new,
            align: self.natural_alignment(new),
            atomic,
            failure,
        })
    }

    pub fn fence(&mut self, atomic: Atomic) {
        self.append_without_result(Op::Fence(atomic));
    }

    pub fn extract_element(&mut self, vector: Operand, index: Operand) -> Operand {
        self.append_inferred(Op::ExtractElement { vector, index })
    }

    pub fn insert_element(&mut self, vector: Operand, element: Operand, index: Operand) -> Operand {
        self.append_inferred(Op::InsertElement { vector, element, index })
    }

    pub fn shuffle_vector(&mut self, first: Operand, second: Operand, mask: &[u32]) -> Operand {
        let mask = self.indices(mask);
        self.append_inferred(Op::ShuffleVector { first, second, mask })
    }

    pub fn extract_value(&mut self, aggregate: Operand, indices: &[u32]) -> Operand {
        let indices = self.indices(indices);
        self.append_inferred(Op::ExtractValue { aggregate, indices })
    }

    pub fn insert_value(&mut self, aggregate: Operand, value: Operand, indices: &[u32]) -> Operand {
        let indices = self.indices(indices);
        self.append_inferred(Op::InsertValue { aggregate, value, indices })
    }

    /// Gives the result, unless the callee returns `void`.
    pub fn call(&mut self, callee: Func, args: &[Operand]) -> Option<Operand> {
        let args = self.operands(args);
        self.append_typed(Op::Call { callee, args }, self.module.functions[callee].return_type)
    }

    /// Gives the result, unless the signature returns `void`.
    pub fn indirect_call(&mut self, pointer: Operand, signature: Signature, args: &[Operand]) -> Option<Operand> {
        let args = self.operands(args);
        let result = signature.return_type;
        let signature = self.module.signatures.push(signature);
        self.append_typed(Op::IndirectCall { pointer, signature, args }, result)
    }

    /// Calls an intrinsic that returns a value of type `result`.
    pub fn intrinsic(&mut self, intrinsic: Intrinsic, args: &[Operand], result: Type) -> Operand {
        let args = self.operands(args);
        self.append_with_result(Op::Intrinsic { intrinsic, args, aligns: Default::default() }, result)
    }

    /// Calls an intrinsic that returns nothing. `aligns` is as in [`Op::Intrinsic`].
    pub fn void_intrinsic(&mut self, intrinsic: Intrinsic, args: &[Operand], aligns: [Align; 2]) {
        let args = self.operands(args);
        self.append_without_result(Op::Intrinsic { intrinsic, args, aligns });
    }

    /// An edge for a terminator of this function.
    pub fn target(&mut self, block: Block, args: &[Operand]) -> Target {
        Target { block, args: self.operands(args) }
    }

    /// Ends the current block.
    pub fn terminate(&mut self, terminator: Terminator) {
        let block = self.block;
        let position = self.position;
        let data = &mut self.body().blocks[block];
        data.terminator = Some(terminator);
        data.terminator_position = position;
    }

    pub fn jump(&mut self, block: Block, args: &[Operand]) {
        let target = self.target(block, args);
        self.terminate(Terminator::Jump(target));
    }

    pub fn branch(&mut self, condition: Operand, if_true: Target, if_false: Target) {
        self.terminate(Terminator::Branch { condition, if_true, if_false });
    }

    pub fn switch(&mut self, value: Operand, default: Target, cases: &[(u128, Target)]) {
        let ty = self.type_of(value);
        let Module { types, constants, .. } = self.module;
        let mut constant = |bits| -> Const { constants.scalar(types, ty, bits) };
        let cases = cases.iter().map(|&(bits, target)| Case { value: constant(bits), target }).collect();
        self.terminate(Terminator::Switch { value, default, cases });
    }
}
