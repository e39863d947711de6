//! Calls of functions and intrinsics, and what a work-item can ask about its launch.

use wavelift_abi::PacketField;
use wavelift_ir::{self as ir, Flags, Intrinsic, Op};

use super::{AddressSpace, Axis, BinaryOp, BuildErrorKind, Builder, CastOp, Result, Type, Value};

/// # Calls
impl Builder<'_> {
    /// Calls a function that the module already has, and gives its result if it has one.
    pub fn call(&mut self, name: &str, args: &[Value]) -> Result<Option<Value>> {
        let callee = self.symbols.get(name).copied().flatten();
        let callee = callee.filter(|&callee| !self.module.functions[callee].convention.is_entry());
        let callee =
            callee.ok_or_else(|| BuildErrorKind::Name.error(format!("there is no function `@{name}` to call")))?;
        let result_type = self.module.functions[callee].return_type;
        let ty = (result_type != ir::Type::VOID).then(|| Type::lift(&self.module.types, result_type)).transpose()?;
        let args = self.operands(args)?;
        let result = self.append(Op::Call { callee, args }, Some(result_type), Flags::empty())?;
        Ok(result.zip(ty).map(|(result, ty)| self.wrap(result, ty)))
    }

    /// Calls one of LLVM's intrinsics, whose name needs no type suffix. `results` has the type of its result; or none,
    /// or the two of a pair.
    ///
    /// ```
    /// # use wavelift::build::Type;
    /// # let mut module = wavelift::Module::new();
    /// # let mut b = module.build_kernel("k")?;
    /// # let x = b.param("x", Type::F32)?;
    /// # let n = b.param("n", Type::I32)?;
    /// let [root] = b.intrinsic("llvm.sqrt", &[x], [Type::F32])?;
    /// let [sum, carry] = b.intrinsic("llvm.uadd.with.overflow", &[n, 1.into()], [Type::I32, Type::BOOL])?;
    /// b.intrinsic("llvm.amdgcn.s.sleep", &[2.into()], [])?;
    /// # Ok::<(), wavelift::build::BuildError>(())
    /// ```
    pub fn intrinsic<const N: usize>(&mut self, name: &str, args: &[Value], results: [Type; N]) -> Result<[Value; N]> {
        let unknown = || BuildErrorKind::Name.error(format!("`{name}` is not an intrinsic that wavelift knows"));
        self.known_intrinsic(Intrinsic::from_name(name).ok_or_else(unknown)?, args, results)
    }

    pub(super) fn known_intrinsic<const N: usize>(
        &mut self,
        intrinsic: Intrinsic,
        args: &[Value],
        results: [Type; N],
    ) -> Result<[Value; N]> {
        let result_type = match results.iter().map(|&ty| self.lower(ty)).collect::<Result<Vec<_>>>()?[..] {
            [] => ir::Type::VOID,
            [only] => only,
            ref fields => self.module.types.structure(fields, false),
        };
        let op = Op::Intrinsic { intrinsic, args: self.operands(args)?, aligns: Default::default() };
        let mut values = results.map(|ty| Value::constant(ty, 0));
        if let Some(whole) = self.append(op, Some(result_type), Flags::empty())? {
            for (value, index) in values.iter_mut().zip(0..) {
                *value = if N == 1 { self.wrap(whole, value.ty()) } else { self.member(whole, index)? };
            }
        }
        Ok(values)
    }
}

/// # The launch
///
/// Each of these gives a [`Type::I32`]. The sizes come from HSA's dispatch packet.
impl Builder<'_> {
    /// The work-item's index within its work-group.
    pub fn work_item_id(&mut self, axis: Axis) -> Result {
        self.id_along(axis, [Intrinsic::WorkitemIdX, Intrinsic::WorkitemIdY, Intrinsic::WorkitemIdZ])
    }

    /// The work-group's index within the grid.
    pub fn work_group_id(&mut self, axis: Axis) -> Result {
        self.id_along(axis, [Intrinsic::WorkgroupIdX, Intrinsic::WorkgroupIdY, Intrinsic::WorkgroupIdZ])
    }

    /// The work-item's index within the grid, without OpenCL's global offset.
    pub fn global_id(&mut self, axis: Axis) -> Result {
        let group = self.work_group_id(axis)?;
        let size = self.work_group_size(axis)?;
        let item = self.work_item_id(axis)?;
        let first = self.binary(BinaryOp::Mul, group, size)?;
        self.binary(BinaryOp::Add, first, item)
    }

    /// The work-items in a whole work-group. It is a constant after [`set_work_group_size`](Self::set_work_group_size).
    pub fn work_group_size(&mut self, axis: Axis) -> Result {
        if let Some(size) = self.function().metadata.reqd_work_group_size {
            return Ok(size[axis as usize].into());
        }
        let size = self.packet_field(PacketField::WORK_GROUP_SIZES[axis as usize])?;
        self.cast(CastOp::ZExt, size, Type::I32)
    }

    /// The work-items in the grid.
    pub fn grid_size(&mut self, axis: Axis) -> Result {
        self.packet_field(PacketField::GRID_SIZES[axis as usize])
    }

    fn id_along(&mut self, axis: Axis, intrinsics: [Intrinsic; 3]) -> Result {
        self.known_intrinsic(intrinsics[axis as usize], &[], [Type::I32]).map(|[id]| id)
    }

    fn packet_field(&mut self, PacketField { offset, size }: PacketField) -> Result {
        let [packet] = self.known_intrinsic(Intrinsic::DispatchPtr, &[], [Type::pointer(AddressSpace::Constant)])?;
        let field = self.offset(Type::I8, packet, offset)?;
        self.load(Type::int(8 * size), field)
    }
}
