//! A builder refuses misuse with a typed error, and never leaves its module invalid.

use wavelift::build::BuildErrorKind::{self, Foreign, Limit, Name, Structure};
use wavelift::build::{
    Access, AddressSpace, AtomicOp, Axis, BinaryOp, Block, BuildError, Builder, CastOp, IntPredicate, Ordering, Scope,
    Type, Value,
};
use wavelift::{ErrorKind, Module, Options};

const GLOBAL: Type = Type::pointer(AddressSpace::Global);

#[track_caller]
fn refused<T: std::fmt::Debug>(outcome: Result<T, BuildError>, kind: BuildErrorKind, message: &str) {
    let error = outcome.unwrap_err();
    assert_eq!((error.kind, error.message.as_str()), (kind, message));
}

#[test]
fn a_refused_call_changes_nothing() -> Result<(), BuildError> {
    let mut module = Module::new();
    let mut b = module.build_kernel("k")?;
    let n = b.param("n", Type::I32)?;
    let p = b.param("p", GLOBAL)?;
    let wrong = BuildErrorKind::Type;
    refused(b.binary(BinaryOp::Add, n, 1.5), wrong, "the second operand has type double, but must be i32");
    refused(b.load(Type::F32, n), wrong, "an address must be a pointer, not i32");
    refused(b.store_with(p, n, Access::default().aligned(3)), wrong, "an alignment must be a power of two");
    refused(b.fence(Ordering::Monotonic, Scope::Agent), wrong, "`fence` cannot be `monotonic`");
    refused(b.vector(&[n, p]), wrong, "a lane has type ptr addrspace(1), but must be i32");
    refused(b.intrinsic("llvm.ctpop", &[n], []), wrong, "with these arguments `llvm.ctpop` cannot return void");
    refused(b.set_no_alias(n), wrong, "only a pointer parameter can be `noalias`");
    refused(b.ret(Some(n)), wrong, "the returned value has type i32, but must be void");
    refused(b.intrinsic("sqrt", &[n], []), Name, "`sqrt` is not an intrinsic that wavelift knows");
    refused(b.call("k", &[]), Name, "there is no function `@k` to call");
    refused(b.param("n", Type::I8), Name, "the parameter name \"n\" is empty or taken");
    refused(b.param("z", Type::int(0)), Limit, "an integer must have 1 to 4096 bits");
    refused(b.vector(&[]), Limit, "a vector must have 1 to 4096 elements");
    refused(b.local_array(Type::I8, 0), Limit, "an array must have at least one element, and less than 4 GiB");
    refused(b.set_work_group_size([1 << 16, 1 << 16, 1]), Limit, "a work-group must have 1 to 1024 work-items");
    refused(b.jump(b.current_block(), &[n, p]), Structure, "no branch may lead to the entry block");
    b.ret(None)?;
    refused(b.barrier(), Structure, "the current block has ended; switch to another");
    b.finish()?;
    assert_eq!(module.to_string().trim(), "define amdgpu_kernel void @k(i32 %n, ptr addrspace(1) %p) {\n  ret void\n}");
    refused(module.build_kernel("k"), Name, "the module already has a `@k`");
    Ok(())
}

#[test]
fn a_work_group_size_that_the_code_may_hold_cannot_change() -> Result<(), BuildError> {
    let mut module = Module::new();
    let mut b = module.build_kernel("k")?;
    b.set_work_group_size([64, 1, 1])?;
    b.set_work_group_size([64, 1, 1])?;
    refused(b.set_work_group_size([128, 1, 1]), Structure, "the kernel already has another work-group size");
    assert_eq!(b.work_group_size(Axis::X)?, 64.into());
    Ok(())
}

#[test]
fn handles_work_only_in_their_own_function() -> Result<(), BuildError> {
    let mut module = Module::new();
    let mut other = Module::new();
    let mut b = module.build_kernel("k")?;
    let value = b.param("n", Type::I32)?;
    let block = b.block();
    drop(b);
    for module in [&mut module, &mut other] {
        let mut b = module.build_kernel("k")?;
        let _alike = (b.param("n", Type::I32)?, b.block());
        refused(b.binary(BinaryOp::Add, value, 1), Foreign, "this value belongs to another function");
        refused(b.switch_to(block), Foreign, "this block belongs to another function");
    }
    Ok(())
}

#[test]
fn an_unfinished_function_is_discarded() -> Result<(), BuildError> {
    let mut module = Module::new();
    let mut b = module.build_kernel("k")?;
    b.local_array(Type::I32, 4)?;
    let next = b.block();
    b.jump(next, &[])?;
    refused(b.finish(), Structure, "in `@k`: block b1 has no terminator");
    assert_eq!(format!("{next:?}"), "b1");

    let mut b = module.build_kernel("k")?;
    let flag = b.param("flag", Type::BOOL)?;
    let side = b.block();
    let join = b.block();
    b.branch(flag, side, &[], join, &[])?;
    b.switch_to(side)?;
    let id = b.work_item_id(Axis::X)?;
    b.jump(join, &[])?;
    b.switch_to(join)?;
    b.binary(BinaryOp::Add, id, 1)?;
    b.ret(None)?;
    refused(b.finish(), Structure, "in `@k`: the definition of %v1 does not dominate its use here");
    assert_eq!(format!("{id:?}"), "i32 %v1");
    assert_eq!(module.to_string(), "");
    Ok(())
}

/// Makes one call with arguments picked at random, and gives the values that it made.
fn random_call(
    b: &mut Builder,
    rng: &mut fastrand::Rng,
    values: &[Value],
    blocks: &[Block],
) -> Result<Vec<Value>, BuildError> {
    let scalars = [Type::BOOL, Type::I32, Type::I32, Type::I64, Type::F32, Type::int(0), Type::int(77), GLOBAL];
    let ty = scalars[rng.usize(..scalars.len())];
    let ty = if rng.u8(..4) == 0 { ty.vector(rng.u32(..4)) } else { ty };
    let [x, y, z] = [(); 3].map(|()| values[rng.usize(..values.len())]);
    let [block, other] = [(); 2].map(|()| blocks[rng.usize(..blocks.len())]);
    let some = &[x, y, z][..rng.usize(..4)];
    let ordering = [Ordering::Monotonic, Ordering::Release, Ordering::SeqCst][rng.usize(..3)];
    let value = match rng.u8(..22) {
        0 => b.binary([BinaryOp::Add, BinaryOp::UDiv, BinaryOp::FMul][rng.usize(..3)], x, y)?,
        1 => b.icmp(IntPredicate::Slt, x, y)?,
        2 => b.cast([CastOp::ZExt, CastOp::Bitcast, CastOp::IntToPtr][rng.usize(..3)], x, ty)?,
        3 => b.select(x, y, z)?,
        4 => b.vector(some)?,
        5 => b.extract_lane(x, y)?,
        6 => b.insert_lane(x, y, z)?,
        7 => b.shuffle(x, y, &[1, rng.u32(..9), u32::MAX][..rng.usize(..4)])?,
        8 => b.offset(ty, x, y)?,
        9 => b.load(ty, x)?,
        10 => b.local_array(ty, rng.u32(..3))?,
        11 => b.private_array(ty, rng.u32(..3))?,
        12 => b.atomic_rmw(AtomicOp::Xchg, x, y, ordering, Scope::Agent)?,
        13 => return b.compare_exchange(x, y, z, ordering, Scope::Agent).map(Vec::from),
        14 => return b.intrinsic("llvm.sadd.with.overflow", some, [x.ty(), ty]).map(Vec::from),
        15 => b.block_param(block, ty)?,
        16 => Value::constant(ty, rng.u64(..)),
        choice => {
            match choice {
                17 => b.store(x, y)?,
                18 => b.jump(block, some)?,
                19 => b.branch(x, block, some, other, &[])?,
                20 => b.switch(x, &[(rng.u64(..3), block), (1, block)], other)?,
                _ => b.switch_to(block)?,
            }
            return Ok(Vec::new());
        }
    };
    Ok(vec![value])
}

#[test]
fn random_calls_leave_a_valid_module() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut options = Options::default();
    let mut compiled = 0;
    options.processor = Some("gfx900".into());
    options.verify = true;
    for _ in 0..1000 {
        let mut module = Module::new();
        let mut b = module.build_kernel("k").unwrap();
        let mut values = vec![b.param("p", GLOBAL).unwrap(), b.work_item_id(Axis::X).unwrap(), true.into()];
        let blocks = [b.current_block(), b.block(), b.block()];
        for _ in 0..60 {
            values.extend(random_call(&mut b, &mut rng, &values, &blocks).unwrap_or_default());
        }
        for block in blocks {
            let _unless_ended = b.switch_to(block).and_then(|()| b.ret(None));
        }
        let is_finished = b.finish().is_ok();
        assert!(Module::parse(module.to_string()).is_ok(), "{module}");
        match module.compile(&options) {
            Ok(_) => compiled += usize::from(is_finished),
            Err(error) => assert_eq!(error.kind, ErrorKind::Unsupported, "{error}\n{module}"),
        }
    }
    assert!(compiled > 200, "{compiled}");
}
