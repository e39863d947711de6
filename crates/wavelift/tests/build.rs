//! Built kernels compute what they should, and print as text that compiles to the same bytes.

use wavelift::build::{
    Access, AddressSpace, AtomicOp, Axis, BinaryOp, BuildError, Builder, CastOp, FastMath, FloatPredicate,
    IntPredicate, Ordering, Scope, Type, Value,
};
use wavelift::{Argument, Launch, Module, Options};

type Built<T = ()> = Result<T, BuildError>;

fn options(processor: &str) -> Options {
    let mut options = Options::default();
    options.processor = Some(processor.into());
    options.verify = true;
    options
}

/// Adds a kernel in which each work-item replaces its word of a buffer by what `body` makes of the buffer and the word.
fn add_kernel(module: &mut Module, body: impl FnOnce(&mut Builder, Value, Value) -> Built<Value>) -> Built {
    let mut b = module.build_kernel("k")?;
    let words = b.param("words", Type::pointer(AddressSpace::Global))?;
    b.set_no_alias(words)?;
    let i = b.global_id(Axis::X)?;
    let own = b.offset(Type::I32, words, i)?;
    let word = b.load(Type::I32, own)?;
    let result = body(&mut b, words, word)?;
    b.store(own, result)?;
    b.ret(None)?;
    b.finish()
}

/// Runs `items` work-items in groups of `block`, on a buffer that counts from 0 and has one word to spare.
fn run(module: &Module, items: u32, block: u32) -> Vec<u32> {
    let results = ["gfx700", "gfx900"].map(|processor| {
        let code = module.compile(&options(processor)).unwrap().bytes;
        assert!(code == wavelift::compile(module.to_string(), &options(processor)).unwrap().bytes, "{module}");
        let mut launch = Launch::default();
        launch.grid = vec![items];
        launch.block = vec![block];
        let mut bytes: Vec<u8> = (0..=items).flat_map(u32::to_le_bytes).collect();
        wavelift::run(&code, &launch, &mut [Argument::Buffer(&mut bytes)]).unwrap();
        bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>()
    });
    assert_eq!(results[0], results[1]);
    results[0].clone()
}

fn check(body: impl FnOnce(&mut Builder, Value) -> Built<Value>, expected: impl Fn(u32) -> u32) {
    let mut module = Module::new();
    add_kernel(&mut module, |b, _, word| body(b, word)).unwrap();
    assert_eq!(run(&module, 256, 128)[..256], (0..256).map(expected).collect::<Vec<_>>());
}

#[test]
fn a_divergent_loop_with_block_parameters() {
    let body = |b: &mut Builder, n| {
        let head = b.block();
        let step = b.block();
        let done = b.block();
        let i = b.block_param(head, Type::I32)?;
        let sum = b.block_param(head, Type::I32)?;
        b.jump(head, &[0.into(), 7.into()])?;
        b.switch_to(head)?;
        let more = b.icmp(IntPredicate::Ult, i, n)?;
        b.branch(more, step, &[], done, &[])?;
        b.switch_to(step)?;
        let next = [b.binary(BinaryOp::Add, i, 1)?, b.binary(BinaryOp::Add, sum, i)?];
        b.jump(head, &next)?;
        b.switch_to(done)?;
        Ok(sum)
    };
    check(body, |n| 7 + (0..n).sum::<u32>());
}

#[test]
fn a_switch_sets_a_private_variable() {
    let body = |b: &mut Builder, word| {
        let [one, two, never, done] = [(); 4].map(|()| b.block());
        let variable = b.private_array(Type::I32, 1)?;
        let low = b.binary(BinaryOp::And, word, 3)?;
        b.store(variable, -1)?;
        b.switch(low, &[(1, one), (2, two), (9, never)], done)?;
        for (block, value) in [(one, 10), (two, 20)] {
            b.switch_to(block)?;
            b.store(variable, value)?;
            b.jump(done, &[])?;
        }
        b.switch_to(never)?;
        b.unreachable()?;
        b.switch_to(done)?;
        b.load(Type::I32, variable)
    };
    check(body, |word| [u32::MAX, 10, 20, u32::MAX][word as usize % 4]);
}

#[test]
fn lds_and_a_barrier_reverse_a_work_group() {
    let body = |b: &mut Builder, word: Value| {
        b.set_work_group_size([128, 1, 1])?;
        let shared = b.local_array(Type::I32, 128)?;
        let item = b.work_item_id(Axis::X)?;
        let own = b.offset(Type::I32, shared, item)?;
        b.store(own, word)?;
        b.barrier()?;
        let mirror = b.binary(BinaryOp::Sub, 127, item)?;
        let other = b.offset(Type::I32, shared, mirror)?;
        let flat = b.cast(CastOp::AddrSpaceCast, other, Type::pointer(AddressSpace::Flat))?;
        b.load_with(Type::I32, flat, Access::default().volatile())
    };
    check(body, |word| word ^ 127);
}

#[test]
fn constant_tables_vectors_and_floats() {
    let body = |b: &mut Builder, word| {
        let table = b.constant_array(&[1.0f32, 2.0, 3.0, 4.0].map(f32::to_le_bytes).concat())?;
        let row = b.load_with(Type::F32.vector(4), table, Access::default().aligned(16))?;
        let x = b.cast(CastOp::UiToFp, word, Type::F32)?;
        let negated = b.fneg(x)?;
        let own = b.vector(&[x, negated, x, 0.5f32.into()])?;
        let mixed = b.shuffle(row, own, &[3, 4, 5])?;
        let doubled = b.binary(BinaryOp::FMul, mixed, Value::constant(mixed.ty(), 2f32.to_bits().into()))?;
        let index = b.binary(BinaryOp::URem, word, 3)?;
        let lane = b.extract_lane(doubled, index)?;
        let is_negative = b.fcmp(FloatPredicate::Olt, lane, 0f32)?;
        let chosen = b.select(is_negative, 1f32, lane)?;
        b.cast(CastOp::FpToUi, chosen, Type::I32)
    };
    check(body, |word| [8, 2 * word, 1][word as usize % 3]);
}

#[test]
fn intrinsics_with_two_results_and_the_launch() {
    let body = |b: &mut Builder, word| {
        let args = [word, (u32::MAX - 99).into()];
        let [sum, carry] = b.intrinsic("llvm.uadd.with.overflow.i32", &args, [Type::I32, Type::BOOL])?;
        let grid = b.grid_size(Axis::X)?;
        let group = b.work_group_size(Axis::X)?;
        let sizes = b.binary(BinaryOp::Add, grid, group)?;
        b.select(carry, sum, sizes)
    };
    check(body, |word| word.checked_sub(100).unwrap_or(256 + 128));
}

#[test]
fn atomics_count_and_choose_one_winner() {
    let mut module = Module::new();
    let body = |b: &mut Builder, words, word| {
        let spare = b.offset(Type::I32, words, 64)?;
        let [_, won] = b.compare_exchange(spare, 64, 1000, Ordering::AcqRel, Scope::Agent)?;
        b.atomic_rmw(AtomicOp::Add, spare, word, Ordering::Monotonic, Scope::Agent)?;
        b.load_with(Type::I32, spare, Access::default().atomic(Ordering::Acquire, Scope::Agent))?;
        b.cast(CastOp::ZExt, won, Type::I32)
    };
    add_kernel(&mut module, body).unwrap();
    let words = run(&module, 64, 64);
    assert_eq!((words[..64].iter().sum(), words[64]), (1, 1000 + (0..64).sum::<u32>()));
}

#[test]
fn built_code_calls_parsed_and_built_functions() -> Built {
    let mut module =
        Module::parse("define internal i32 @square(i32 %x) {\n%y = mul i32 %x, %x\nret i32 %y\n}").unwrap();
    let mut b = module.build_function("fourth", Some(Type::I32))?;
    let x = b.param("x", Type::I32)?;
    let square = b.call("square", &[x])?.unwrap();
    let fourth = b.call("square", &[square])?;
    b.ret(fourth)?;
    b.finish()?;
    add_kernel(&mut module, |b, _, word| Ok(b.call("fourth", &[word])?.unwrap()))?;
    assert_eq!(run(&module, 4, 4), [0, 1, 16, 81, 4]);
    Ok(())
}

#[test]
fn fast_math_attributes_and_addresses_reach_the_text() -> Built {
    let mut module = Module::new();
    let mut b = module.build_kernel("a \"quoted\" näme")?;
    b.set_attribute("amdgpu-waves-per-eu", "1");
    b.set_attribute("amdgpu-waves-per-eu", "2");
    let x = b.param("0", Type::F32)?;
    b.set_fast_math(FastMath::Fast);
    let quotient = b.binary(BinaryOp::FDiv, 1f32, x)?;
    b.store(Value::constant(Type::pointer(AddressSpace::Global), 4096), quotient)?;
    b.ret(None)?;
    b.finish()?;
    let text = Module::parse(module.to_string()).unwrap().to_string();
    for part in [r#") "amdgpu-waves-per-eu"="2" {"#, "fdiv fast float", "inttoptr (i64 4096 to ptr addrspace(1))"] {
        assert!(text.contains(part), "{text}");
    }
    assert_eq!(module.compile(&options("gfx900")).unwrap().kernels[0].name, "a \"quoted\" näme");
    Ok(())
}
