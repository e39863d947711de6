//! Bad input gets a message with its place and cause, and never a panic.

use std::fmt::Write;

use wavelift_ir::{Builder, CallingConvention, ErrorKind, Function, Module, Type, parse, verify};

fn refusal(text: impl AsRef<[u8]>) -> String {
    parse(text).map(|module| module.to_string()).unwrap_err().to_string()
}

#[test]
fn mistakes_in_a_body() {
    for (body, message) in [
        ("%a = ad i32 %x, 1", "2:6: `ad` is not an instruction"),
        ("%a = add i32 %x 1", "2:17: expected `,`, found `1`"),
        ("%a = add exact i32 %x, 1", "2:10: `exact` is not allowed here"),
        ("%é = add i32 %x, %ü", "2:18: `%ü` is not defined"),
        ("%x = add i32 1, 1", "2:1: `%x` is defined twice, or is both a value and a label"),
        ("%a = add i64 %x, 1", "2:14: `%x` has type i32, but is used as i64"),
        ("%a = add i64 %b, 1\n%b = add i8 1, 1", "2:14: `%b` has type i8, but is used as i64"),
        ("%a = fadd i32 %x, %x", "2:1: `fadd` needs half, bfloat, float or double, not i32"),
        ("%a = fadd float 1, 2.0", "2:17: an integer cannot have type float"),
        ("%a = fneg float 0x3FB999999999999A", "2:17: a number with these bits cannot have type float"),
        ("%a = zext i32 %x to i16", "2:1: `zext` cannot convert i32 to i16"),
        ("%a = load i32, i32 %x", "2:1: an address must be a pointer, not i32"),
        ("%a = add i8 1, 340282366920938463463374607431768211456", "2:16: this is not an integer of at most 128 bits"),
        ("%a = load fp128, ptr %p", "2:1: type fp128 has no size on this target"),
        ("%a = load i32, ptr %p, align 3", "2:30: an alignment must be a power of two, at most 2^32"),
        ("%a = load atomic i32, ptr %p release", "2:1: `load` cannot be `release`"),
        ("%a = store i32 0, ptr %p", "2:1: this instruction has no result to name"),
        ("call void @f(i32 udnef)", "2:18: expected a value, found `udnef`"),
        ("%a = bitcast i64 0 to ptr", "2:1: `bitcast` cannot convert i64 to ptr"),
        ("%a = bitextract i8, b32 0, i32 0", "2:6: `bitextract` is not supported"),
        ("%a = freeze <vscale x 2 x i8> poison", "2:14: scalable vectors are not supported"),
        ("%a = freeze ptr no_cfi @f", "2:17: `no_cfi` is not supported in a constant"),
        (
            "%a = load atomic elementwise <2 x i8>, ptr %p monotonic",
            "2:18: `elementwise` atomics are not supported; access each element on its own",
        ),
        (
            "%a = atomicrmw fminimumnum ptr %p, float 1.0 monotonic",
            "2:16: `atomicrmw fminimumnum` is not supported; use `fmax` or `fmin`",
        ),
        ("fence syncscope(\"block\") acquire", "2:17: unknown scope \"block\""),
        ("%a = getelementptr {i8}, ptr %p, i32 0, i32 %x", "2:1: an index into a struct must be an i32 constant"),
        ("%a = extractvalue [2 x i8] undef, 2", "2:1: indices [2] select nothing in [2 x i8]"),
        ("%a = freeze <2 x i8> <i8 1, i16 2>", "2:1: a member has type i16, but must be i8"),
        ("%a = call i32 @llvm.smax.i32(i32 %x)", "2:1: the number of arguments for `llvm.smax` must be 2, not 1"),
        ("%a = call i32 @llvm.fabs.i32(i32 %x)", "2:1: argument 1 of `llvm.fabs` cannot have type i32"),
        ("%a = call i32 @llvm.abs.i32(i32 %x, i1 %c)", "2:1: argument 2 of `llvm.abs` must be a constant"),
        ("%a = call i8 @llvm.ctpop.i32(i32 %x)", "2:1: with these arguments `llvm.ctpop` cannot return i8"),
        ("%a = call i64 @llvm.ssa.copy.i32(i32 %x)", "2:1: the result has type i64, but must be i32"),
        ("%a = call i32 @llvm.amdgcn.live.mask()", "2:1: the result has type i32, but must be i1"),
        ("%a = call i8 @llvm.vp.fneg(half 1.0, i1 %c, i32 1)", "2:1: the result has type i8, but must be half"),
        ("%a = call i8 @llvm.vp.select(i1 %c, i32 %x, i8 0, i32 1)", "2:1: the result has type i8, but must be i32"),
        (
            "%a = call i32 @llvm.experimental.constrained.fcmp(half 1.0, half 1.0, metadata !\"oeq\")",
            "2:1: a comparison of half cannot give i32",
        ),
        ("call void @g()", "2:11: `@g` is not defined"),
        ("%a = load i32, ptr %p, !range !9", "2:31: `!9` is not defined"),
        ("ret i32 0", "2:1: the returned value has type i32, but must be void"),
        ("br label %nowhere", "2:10: `%nowhere` is not defined"),
        ("br label %0", "2:1: no branch may lead to the entry block"),
        (
            "%a = freeze i8 0\nnext:",
            "3:1: expected an instruction (a block must end with `br`, `ret` or the like), found `next:`",
        ),
        ("switch i32 %x, label %a [i32 1, label %a i32 1, label %a]\na:", "2:1: case 1 is given twice"),
        ("%a = add i32 %a, 1", "2:1: the definition on line 2 does not dominate its use here"),
        ("br label %a\na:\n%v = phi i32 [1, %a]", "4:1: this phi has no value for an unnamed block"),
        (
            "br label %a\na:\n%v = phi i32 [1, %0], [1, %a]",
            "4:1: this phi has a value for `%a`, which does not branch here",
        ),
        (
            "br i1 %c, label %a, label %b\na:\n%v = add i32 %x, 1\nbr label %b\nb:\n%w = phi i32 [%v, %0], [%v, %a]",
            "2:1: the definition on line 4 does not dominate its use by a phi after this branch",
        ),
    ] {
        assert_eq!(refusal(format!("define void @f(i32 %x, ptr %p, i1 %c) {{\n{body}\nret void\n}}")), message);
    }
}

#[test]
fn mistakes_in_a_module() {
    for (text, message) in [
        (&b"BC\xc0\xde5\x14"[..], "1:1: this is LLVM bitcode; turn it into text with llvm-dis"),
        (b"\xff\xfed\0", "1:1: this is UTF-16; save it as UTF-8"),
        (b";\0 \0", "1:1: this is UTF-16; save it as UTF-8"),
        (b"\n; caf\xe9\n", "2:6: the text is not UTF-8"),
        (b"__kernel void f()", "1:1: expected a function, a global, a type or metadata, found `__kernel`"),
        (b"define void @f() {\n", "2:1: expected an instruction, found the end of the file"),
        (b"source_filename = \"a", "1:19: expected a string, found a string without its closing quote"),
        (b"!0 = !{!{}", "1:7: this bracket is never closed"),
        (b"declare void @f()\n@f = global i8 0", "2:1: `@f` is defined twice"),
        (
            b"@a = global ptr @b\n@b = addrspace(1) global i8 0",
            "1:17: `@b` has type ptr addrspace(1), but is used as ptr",
        ),
        (b"@a = alias i8, ptr @b\n@b = alias i8, ptr @a", "1:1: a constant is cyclic or nested deeper than 64"),
        (b"%t = type { %t }\n@a = external global %t", "1:13: type `%t` contains itself"),
        (b"@a = external global %t", "1:22: type `%t` is not defined"),
        (b"@a = global [2 x i8] c\"abc\"", "1:1: this constant cannot have type [2 x i8]"),
        (b"@a = external global <0 x i8>", "1:22: a vector must have 1 to 4096 elements"),
        (b"@a = external global [18446744073709551615 x i64]", "1:22: this type is over 1099511627776 bytes"),
        (b"declare void @f([99999 x [99999 x {}]])", "1:1: a value cannot hold more than 65536 scalars"),
        (b"declare flaot @f()", "1:9: expected a type, found `flaot`"),
        (b"declare void @f(i8 i8)", "1:20: expected `)`, found `i8`"),
        (
            b"attributes #0 = { denormal_fpenv(float: flush) }",
            "1:41: expected `ieee`, `preservesign`, `positivezero` or `dynamic`, found `flush`",
        ),
        (b"declare amdgpu_kernel i32 @f()", "1:1: a kernel must return void"),
    ] {
        assert_eq!(refusal(text), message);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let chain = |link: fn(usize) -> String| (0..10_000).map(link).collect::<String>();
    for text in [
        format!("@a = external global {}", "[1 x ".repeat(100_000)),
        format!("@a = global i8 {}", "add (i8 ".repeat(100_000)),
        chain(|n| format!("%t{n} = type {{ %t{} }}\n", n + 1)) + "@a = external global %t0",
        chain(|n| format!("%t{n} = type %t{}\n", n + 1)) + "@a = external global %t0",
        chain(|n| format!("@a{} = alias i8, ptr getelementptr (i8, ptr @a{n}, i32 1)\n", n + 1)) + "@a0 = global i8 0",
    ] {
        assert_eq!(parse(&text).unwrap_err().kind(), ErrorKind::Limit, "{}", &text[..60]);
    }
}

#[test]
fn built_functions_are_named_in_errors() {
    let mut module = Module::default();
    let func = module.functions.push(Function::new("k", CallingConvention::Kernel, vec![], Type::VOID));
    let mut builder = Builder::new(&mut module, func);
    let next = builder.add_block(&[Type::I32]);
    builder.jump(next, &[]);
    assert_eq!(
        verify(&module).unwrap_err().to_string(),
        "in `@k`: the number of arguments for block b1 must be 1, not 0"
    );
}

/// A definition dominates a use exactly when taking its block away cuts the use off from the entry.
#[test]
fn dominance_agrees_with_its_definition_on_random_graphs() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let count = rng.usize(2..14);
        let edges: Vec<[usize; 2]> = (0..count).map(|_| [rng.usize(1..count), rng.usize(1..count)]).collect();
        let definer = rng.usize(0..count);
        let user = rng.usize(0..count);
        let mut text = String::from("define void @f(i1 %c) {\n");
        for (block, [a, b]) in edges.iter().enumerate() {
            let definition = if block == definer { "%v = freeze i1 %c" } else { "" };
            let condition = if block == user { "%v" } else { "%c" };
            writeln!(text, "b{block}: {definition} br i1 {condition}, label %b{a}, label %b{b}").unwrap();
        }
        let mut reached = vec![false; count];
        let mut pending = vec![0];
        while let Some(block) = pending.pop() {
            if block != definer && !std::mem::replace(&mut reached[block], true) {
                pending.extend(edges[block]);
            }
        }
        assert_eq!(parse(format!("{text}}}")).is_ok(), !reached[user], "{text}");
    }
}

#[test]
fn mutated_text_is_refused_with_a_place_or_survives_printing() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut accepted = 0;
    for source in [include_str!("inputs/canonical.ll"), include_str!("inputs/loose.ll")] {
        let pieces: Vec<&str> = source.split_inclusive([' ', ',', '(', ')', '\n']).collect();
        for _ in 0..5000 {
            let mut mutant = pieces.clone();
            for _ in 0..rng.usize(1..3) {
                let at = rng.usize(..pieces.len());
                let other = pieces[rng.usize(..pieces.len())];
                let alike = pieces.iter().copied().filter(|piece| piece.get(..1) == pieces[at].get(..1));
                mutant[at] = match rng.u8(..4) {
                    0 => &other[..rng.usize(..other.len())],
                    1 => other,
                    _ => rng.choice(alike.collect::<Vec<_>>()).unwrap(),
                };
            }
            let text = mutant.concat();
            match parse(&text) {
                Ok(module) => {
                    accepted += 1;
                    parse(module.to_string()).unwrap_or_else(|error| panic!("{error} in\n{module}\nfrom\n{text}"));
                }
                Err(error) => assert!(error.position().line > 0, "{error} in\n{text}"),
            }
        }
    }
    assert!(accepted > 500, "only {accepted} mutants were accepted");
}
