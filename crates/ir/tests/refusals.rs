//! The parser goes on after what is unsupported, and lists it all.

use wavelift_ir::{ErrorKind, Rejection, parse, parse_listing_refusals};

fn messages(rejection: &Rejection) -> Vec<&str> {
    let errors = [&rejection.error].into_iter().chain(&rejection.further);
    errors.inspect(|error| assert_eq!(error.kind(), ErrorKind::Unsupported)).map(|error| error.message()).collect()
}

const LAST: &str = "define void @last() { fence syncscope(\"last\") acquire ret void }";

/// The text gets these messages, the parser reaches its end, and the stand-ins pass the verifier.
fn check(text: &str, expected: &[&str]) {
    let rejection = parse_listing_refusals(format!("{text}\n{LAST}")).unwrap_err();
    assert_eq!(messages(&rejection), [expected, &["unknown scope \"last\""]].concat(), "{text}");
    assert!(rejection.remainder.is_some(), "{text}");
}

fn check_body(body: &str, expected: &[&str]) {
    check(&format!("define void @f(ptr %p) personality ptr null {{\nentry:\n{body}\nret void\n}}"), expected);
}

#[test]
fn symbols_are_passed() {
    check("declare cc 10 void @f()", &["the calling convention `cc` is not supported"]);
    check(
        "declare ptr @pick() @f = ifunc void (), ptr @pick define void @g() { call void @f() ret void }",
        &["`ifunc` is not supported"],
    );
    check(
        "@a = global ptr blockaddress(@f, %b) @b = global ptr no_cfi @f @c = global i1 fcmp oeq (half 0.0, half 1.0)",
        &[
            "`blockaddress` is not supported in a constant",
            "`no_cfi` is not supported in a constant",
            "`fcmp` is not supported in a constant",
        ],
    );
}

#[test]
fn instructions_are_passed() {
    check_body(
        "%a = bitextract i8, b32 0, i32 0\n%b = bitinsert b32 0, i8 %a, i32 8, !note !{}",
        &["`bitextract` is not supported", "`bitinsert` is not supported"],
    );
    check_body(
        "%a = atomicrmw elementwise add ptr %p, <3 x i32> poison monotonic\n\
         store atomic elementwise <3 x i32> %a, ptr %p monotonic, align 4",
        &["`elementwise` atomics are not supported; access each element on its own"],
    );
    check_body(
        "%a = atomicrmw fminimumnum ptr %p, float 1.0 monotonic",
        &["`atomicrmw fminimumnum` is not supported; use `fmax` or `fmin`"],
    );
}

#[test]
fn terminators_keep_their_edges() {
    check_body(
        "invoke void @f(ptr %p) nounwind to label %done unwind label %pad\n\
         pad:\n%e = landingpad { ptr, i32 } cleanup catch ptr null\nresume { ptr, i32 } %e\n\
         done:\n%v = phi i8 [ 1, %entry ]",
        &["`invoke` is not supported", "`landingpad` is not supported", "`resume` is not supported"],
    );
    check_body(
        "callbr void asm \"\", \"!i\"() to label %a [label %b]\n\
         a:\nindirectbr ptr %p, [label %b, label %b]\n\
         b:\n%v = phi i8 [ 1, %entry ], [ 2, %a ], [ 2, %a ]",
        &["`callbr` is not supported", "`indirectbr` is not supported"],
    );
}

#[test]
fn every_need_of_a_wide_float_is_one_refusal() {
    for body in [
        "%a = alloca { i8, [2 x fp128] }\n%b = getelementptr fp128, ptr %a, i32 1",
        "%a = fpext double 1.0 to fp128\n%b = fcmp olt fp128 %a, zeroinitializer\n%c = select i1 %b, i8 1, i8 2",
        "%a = load <2 x fp128>, ptr %p\n%b = extractelement <2 x fp128> %a, i32 0",
        "%a = freeze fp128 0xL00000000000000003FFF000000000000",
    ] {
        check_body(body, &["type fp128 has no size on this target"]);
    }
    let kernel = parse("define amdgpu_kernel void @k(x86_fp80 %x) { ret void }").unwrap_err();
    assert_eq!(kernel.kind(), ErrorKind::Unsupported);
}

#[test]
fn a_wide_float_may_be_passed_on() {
    let text =
        "define fp128 @f(fp128 %x) { %y = call fp128 @llvm.ceil.f128(fp128 %x) %z = freeze fp128 %y ret fp128 %z }";
    assert_eq!(parse(text).unwrap().functions.len(), 1);
}

#[test]
fn an_error_that_ends_parsing_keeps_the_refusals_before_it() {
    for (rest, further) in [
        ("nonsense", None),
        ("define void @f() { ret i8 0 }", None),
        ("define void @f() { %t = cleanuppad within none [] }", Some("`cleanuppad` is not supported")),
    ] {
        let rejection = parse_listing_refusals(format!("@own = thread_local global i32 0\n{rest}")).unwrap_err();
        let expected: Vec<_> = ["thread-local variables are not supported"].into_iter().chain(further).collect();
        assert_eq!(messages(&rejection), expected);
        assert!(rejection.remainder.is_none());
    }
}
