//! Variables, addresses, accesses and atomics.

use wavelift_ir::{self as ir, Align, ConstKind, Flags, Op};

use super::{AddressSpace, AtomicOp, BuildErrorKind, Builder, LDS_ALIGN, Ordering, Result, Scope, Type, Value};

/// How a load or a store is made. The default is a plain access, aligned as one lane of its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct Access {
    align: Option<u32>,
    is_volatile: bool,
    atomic: Option<(Ordering, Scope)>,
}

impl Access {
    /// The address is a multiple of `bytes`, a power of two. More alignment can give wider accesses.
    pub const fn aligned(self, bytes: u32) -> Self {
        Self { align: Some(bytes), ..self }
    }

    /// The access is never removed, merged or reordered with another volatile one.
    pub const fn volatile(self) -> Self {
        Self { is_volatile: true, ..self }
    }

    /// The access is atomic. A load cannot release, and a store cannot acquire.
    pub const fn atomic(self, ordering: Ordering, scope: Scope) -> Self {
        Self { atomic: Some((ordering, scope)), ..self }
    }

    fn lower(self, types: &ir::Types, ty: ir::Type) -> Result<(Align, Option<ir::Atomic>, Flags)> {
        let natural = match self.atomic {
            Some(_) => Align::covering(types.store_size(ty)),
            None => types.align(types.scalar(ty)),
        };
        let align = self.align.map_or(Some(natural), |bytes| Align::new(bytes.into()));
        let align = align.ok_or_else(|| BuildErrorKind::Type.error("an alignment must be a power of two"))?;
        let flags = if self.is_volatile { Flags::VOLATILE } else { Flags::empty() };
        Ok((align, self.atomic.map(|(ordering, scope)| atomic(ordering, scope)), flags))
    }
}

fn atomic(ordering: Ordering, scope: Scope) -> ir::Atomic {
    ir::Atomic { ordering: ordering.lower(), sync: ir::SyncScope { scope: scope.lower(), one_address_space: false } }
}

/// # Memory
impl Builder<'_> {
    /// An [`AddressSpace::Private`] pointer to room for `count` elements, which starts undefined and lasts for the whole
    /// function. Scalars and small arrays are kept in registers, so this is also the simple way to a mutable variable.
    pub fn private_array(&mut self, element: Type, count: u32) -> Result {
        let element = self.array(element, count)?;
        let align = self.module.types.align(element);
        let pointer = ir::Builder::resume(&mut self.module, self.func, ir::Block::ENTRY).alloca(element, align);
        Ok(self.wrap(pointer, Type::pointer(AddressSpace::Private)))
    }

    /// An [`AddressSpace::Local`] pointer to room for `count` elements in each work-group's LDS, which starts undefined
    /// and is aligned to 16 bytes. For a size that the launch decides, take a [parameter](Self::param) instead.
    pub fn local_array(&mut self, element: Type, count: u32) -> Result {
        let ty = self.array(element, count)?;
        Ok(self.variable(AddressSpace::Local, ty, ConstKind::Poison))
    }

    /// An [`AddressSpace::Constant`] pointer to a copy of `bytes` in the code object, aligned to 16 bytes.
    pub fn constant_array(&mut self, bytes: &[u8]) -> Result {
        let ty = self.array(Type::I8, bytes.len().try_into().unwrap_or(u32::MAX))?;
        Ok(self.variable(AddressSpace::Constant, ty, ConstKind::Bytes(bytes.into())))
    }

    /// The address `index` elements after `pointer`. The index is a signed integer of any width. A vector takes the
    /// room of the next power of two bytes.
    pub fn offset(&mut self, element: Type, pointer: Value, index: impl Into<Value>) -> Result {
        let element = self.lower(element)?;
        let base = self.operand(pointer)?;
        let indices = self.operands(&[index.into()])?;
        self.inferred_value(Op::GetElementPtr { element, base, indices })
    }

    /// Reads a value of type `ty`, with the default [`Access`].
    pub fn load(&mut self, ty: Type, pointer: Value) -> Result {
        self.load_with(ty, pointer, Access::default())
    }

    /// Reads a value of type `ty`.
    pub fn load_with(&mut self, ty: Type, pointer: Value, access: Access) -> Result {
        let ty = self.lower(ty)?;
        let pointer = self.operand(pointer)?;
        let (align, atomic, flags) = access.lower(&self.module.types, ty)?;
        self.value(Op::Load { pointer, align, atomic }, Some(ty), flags)
    }

    /// Writes `value`, with the default [`Access`].
    pub fn store(&mut self, pointer: Value, value: impl Into<Value>) -> Result<()> {
        self.store_with(pointer, value, Access::default())
    }

    /// Writes `value`.
    pub fn store_with(&mut self, pointer: Value, value: impl Into<Value>, access: Access) -> Result<()> {
        let pointer = self.operand(pointer)?;
        let value = self.operand(value)?;
        let ty = self.ir().type_of(value);
        let (align, atomic, flags) = access.lower(&self.module.types, ty)?;
        self.append(Op::Store { pointer, value, align, atomic }, None, flags).map(drop)
    }

    fn array(&mut self, element: Type, count: u32) -> Result<ir::Type> {
        let element = self.lower(element)?;
        if !(1..u32::MAX.into()).contains(&(self.module.types.alloc_size(element) * u64::from(count))) {
            return Err(BuildErrorKind::Limit.error("an array must have at least one element, and less than 4 GiB"));
        }
        Ok(self.module.types.array(element, count.into()))
    }

    fn variable(&mut self, space: AddressSpace, ty: ir::Type, contents: ConstKind) -> Value {
        let mut name = format!("{}.{}", self.module.functions[self.func].name, self.module.globals.len());
        while self.symbols.contains_key(&name) {
            name.push('_');
        }
        let ir::Module { types, constants, globals, .. } = &mut self.module;
        let global = globals.push(ir::GlobalVariable {
            linkage: ir::Linkage::Internal,
            is_constant: space == AddressSpace::Constant,
            initializer: Some(constants.intern(ty, contents)),
            align: Some(types.align(ty).max(Align::covering(LDS_ALIGN))),
            ..ir::GlobalVariable::new(name, space.lower(), ty)
        });
        let address = constants.intern(types.pointer(space.lower()), ConstKind::Global(global));
        self.wrap(address.into(), Type::pointer(space))
    }
}

/// # Synchronisation
///
/// An atomic operation works on 8, 16, 32 or 64 bits, aligned to their size. For loads and stores, see [`Access::atomic`].
impl Builder<'_> {
    /// Changes the value at `pointer` atomically, and gives the old one.
    pub fn atomic_rmw(
        &mut self,
        op: AtomicOp,
        pointer: Value,
        value: impl Into<Value>,
        ordering: Ordering,
        scope: Scope,
    ) -> Result {
        let pointer = self.operand(pointer)?;
        let value = self.operand(value)?;
        let align = self.ir().natural_alignment(value);
        self.inferred_value(Op::AtomicRmw { op: op.lower(), pointer, value, align, atomic: atomic(ordering, scope) })
    }

    /// Stores `new` if the integer or pointer at `pointer` is `expected`, atomically. Gives the old value, and whether
    /// it stored.
    pub fn compare_exchange(
        &mut self,
        pointer: Value,
        expected: impl Into<Value>,
        new: impl Into<Value>,
        ordering: Ordering,
        scope: Scope,
    ) -> Result<[Value; 2]> {
        let pointer = self.operand(pointer)?;
        let expected = self.operand(expected)?;
        let new = self.operand(new)?;
        let align = self.ir().natural_alignment(new);
        let atomic = atomic(ordering, scope);
        let op = Op::CmpXchg { pointer, expected, new, align, atomic, failure: atomic.ordering.of_load() };
        let pair = self.append(op, None, Flags::empty())?.expect("`cmpxchg` has a result");
        Ok([self.member(pair, 0)?, self.member(pair, 1)?])
    }

    /// Orders the memory accesses around it. The ordering cannot be [`Ordering::Monotonic`].
    pub fn fence(&mut self, ordering: Ordering, scope: Scope) -> Result<()> {
        self.append(Op::Fence(atomic(ordering, scope)), None, Flags::empty()).map(drop)
    }

    /// Waits for the whole work-group, whose earlier writes can then be read: OpenCL's `barrier`, HIP's
    /// `__syncthreads`. Every work-item of the group must get here.
    pub fn barrier(&mut self) -> Result<()> {
        self.fence(Ordering::Release, Scope::Workgroup)?;
        let [] = self.known_intrinsic(ir::Intrinsic::Barrier, &[], [])?;
        self.fence(Ordering::Acquire, Scope::Workgroup)
    }
}
