//! Each spelling of a number gives the right bits, or an error that says why it has none.

use wavelift_ir::{ConstKind, parse};

fn read(literal: &str) -> Result<u128, String> {
    let module = parse(format!("@g = global {literal}")).map_err(|error| error.message().to_owned())?;
    let initializer = module.globals.values().next().unwrap().initializer.unwrap();
    match *module.constants.kind(initializer) {
        ConstKind::Int(bits) => Ok(bits),
        ConstKind::Float(bits) => Ok(bits.into()),
        ref other => panic!("{other:?}"),
    }
}

#[test]
fn each_spelling_has_its_bits() {
    for (literal, bits) in [
        ("i32 u0xFF", 0xff),
        ("i32 s0xFF", 0xffff_ffff),
        ("i32 s0x8000", 0xffff_8000),
        ("i16 s0x0001", 0xffff),
        ("i16 s0x5", 0xfffd),
        ("i16 s0x0", 0),
        ("i128 s0x80000000000000000", u128::MAX << 67),
        ("b16 -2", 0xfffe),
        ("half f0x3C01", 0x3c01),
        ("bfloat f0x3f81", 0x3f81),
        ("float f0x7F800001", 0x7f80_0001),
        ("double f0x8000000000000001", 0x8000_0000_0000_0001),
        ("half -inf", 0xfc00),
        ("bfloat +inf", 0x7f80),
        ("double -inf", 0xfff0_0000_0000_0000),
        ("float -Infinity", 0xff80_0000),
        ("float +INF", 0x7f80_0000),
        ("half -NaN", 0xfe00),
        ("half +5", 0x4500),
        ("half -.5", 0xb800),
        ("half 1e1", 0x4900),
        ("half +qnan", 0x7e00),
        ("bfloat -qnan", 0xffc0),
        ("double +qnan", 0x7ff8_0000_0000_0000),
        ("half -nan(0x1FF)", 0xffff),
        ("bfloat +snan(0x3F)", 0x7fbf),
        ("double +snan(0x1)", 0x7ff0_0000_0000_0001),
        ("half 0x1.ffcp+15", 0x7bff),
        ("half -0x1.p-24", 0x8001),
        ("bfloat +0x1.01p0", 0x3f80),
        ("bfloat 0x1.0100000000000000001p0", 0x3f81),
        ("float 0x1.000001000000001p0", 0x3f80_0001),
        ("double 0x1.8P1", 0x4008_0000_0000_0000),
        ("float -0x0.0p0", 0x8000_0000),
        ("half -0.0e-99", 0x8000),
        ("half 0.1", 0x2e66),
        ("bfloat +1.e-1", 0x3dcd),
        ("double 1.0e400", 0x7ff0_0000_0000_0000),
        ("half 0xH7C01", 0x7c01),
        ("half 0x3FF8000000000000", 0x3e00),
        ("half 0xFFF0040000000000", 0xfc01),
        ("float 0x7FF0000020000000", 0x7f80_0001),
    ] {
        assert_eq!(read(literal), Ok(bits), "{literal}");
    }
}

#[test]
fn a_number_outside_its_types_range_is_rounded_with_a_warning() {
    for (literal, bits, range_and_result) in [
        ("half 65520.0", 0x7c00, "half, and becomes infinity"),
        ("float -1.0e39", 0xff80_0000, "float, and becomes infinity"),
        ("float -1.0e-50", 0x8000_0000, "float, and becomes zero"),
        ("bfloat 0x1.p99999999999999999999", 0x7f80, "bfloat, and becomes infinity"),
        ("half 1.0e-99999999999999999999", 0, "half, and becomes zero"),
        ("double 1.0e-400", 0, "double, and becomes zero"),
    ] {
        assert_eq!(read(literal), Ok(bits), "{literal}");
        let warnings = parse(format!("@g = global {literal}")).unwrap().warnings;
        let messages: Vec<_> = warnings.into_iter().map(|warning| warning.message).collect();
        assert_eq!(messages, [format!("this number is outside the range of {range_and_result}")]);
    }
    for literal in ["half 65519.0", "half 6.0e-8", "float 0.0e-99", "float +inf"] {
        assert_eq!(parse(format!("@g = global {literal}")).unwrap().warnings, [], "{literal}");
    }
}

#[test]
fn a_float_may_have_thousands_of_digits() {
    assert_eq!(read(&format!("float 1.{}", "0".repeat(5000))), Ok(0x3f80_0000));
}

#[test]
fn what_has_no_bits_is_refused() {
    for (literal, message) in [
        ("float f0x3C00", "a number with these bits cannot have type float"),
        ("half f0x3F800000", "a number with these bits cannot have type half"),
        ("float f0x3F80000G", "expected a number, found `f0x3F80000G`"),
        ("bfloat 0xH3C00", "a number with these bits cannot have type bfloat"),
        ("i32 f0x3F800000", "a floating-point number cannot have type i32"),
        ("float s0x1", "an integer cannot have type float"),
        ("i32 u0x1_0", "this is not an integer of at most 128 bits"),
        ("half +nan(0x200)", "a NaN with this payload cannot have type half"),
        ("float +snan(0x0)", "a NaN with this payload cannot have type float"),
        ("float +snan", "expected `(`, found the end of the file"),
        ("half 1.0e", "expected a number, found `1.0e`"),
        ("half 1.0.0", "expected a number, found `1.0.0`"),
        ("float 0x1.8p", "expected a number, found `0x1.8p`"),
        ("float 0x1.8", "expected a number, found `0x1.8`"),
        ("float --1.0", "expected a number, found `--1.0`"),
    ] {
        assert_eq!(read(literal), Err(message.to_owned()), "{literal}");
    }
}

/// Just above and below a tie the nearest double is the tie itself, so rounding through a double goes wrong.
#[test]
fn decimals_beside_a_tie_round_once() {
    type Value = fn(u32) -> f64;
    let formats: [(&str, u32, Value); 3] = [
        ("half", 0x7bff, |bits| half::f16::from_bits(bits as u16).to_f64()),
        ("bfloat", 0x7f7f, |bits| half::bf16::from_bits(bits as u16).to_f64()),
        ("float", 0x7f7f_ffff, |bits| f32::from_bits(bits).into()),
    ];
    let mut rng = fastrand::Rng::with_seed(3);
    for (name, largest, value) in formats {
        for _ in 0..300 {
            let low = rng.u32(1..largest);
            let tie = format!("{:.200}", (value(low) + value(low + 1)) / 2.0);
            let last = tie.rfind(|digit| !matches!(digit, '0' | '.')).unwrap();
            let lowered = char::from(tie.as_bytes()[last] - 1);
            let below = format!("{}{lowered}{}", &tie[..last], tie[last + 1..].replace('0', "9"));
            for (text, bits) in [(below, low), (format!("{tie}1"), low + 1), (tie, low.next_multiple_of(2))] {
                assert_eq!(read(&format!("{name} {text}")), Ok(bits.into()), "{name} {text}");
            }
        }
    }
}
