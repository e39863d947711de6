//! Every row, in every form, survives encoding and decoding.

mod samples;

use wavelift_isa::*;

fn representatives() -> impl Iterator<Item = &'static Processor> {
    samples::REPRESENTATIVES.into_iter().map(|name| Processor::by_name(name).unwrap())
}

#[test]
fn decoding_undoes_encoding() {
    for processor in representatives() {
        let sizes = WaveSize::ALL.into_iter().filter(|size| size.exists_on(processor));
        for inst in sizes.flat_map(|size| samples::legal_instructions_in(processor, size, 4)) {
            let mut bytes = Vec::new();
            inst.encode(processor, &mut bytes).unwrap();
            let text = inst.display(processor);
            assert_eq!(inst.size(processor) as usize, bytes.len(), "{text}");
            assert_eq!(
                Inst::decode_as(&bytes, processor, inst.wave_size),
                Ok((inst, bytes.len() as u32)),
                "{text} on {}",
                processor.name
            );
            assert!(Inst::decode(&bytes[..bytes.len() - 1], processor).is_err(), "{text} cut short");
        }
    }
}

#[test]
fn shortening_keeps_instructions_legal_and_their_registers() {
    for processor in representatives() {
        for inst in samples::legal_instructions(processor, 4) {
            let mut short = inst;
            short.shorten(processor);
            let text = inst.display(processor);
            assert_eq!(short.check(processor), Ok(()), "{text}");
            assert!(short.size(processor) <= inst.size(processor), "{text}");
            let sorted = |ranges: &mut dyn Iterator<Item = RegRange>| {
                ranges.flat_map(RegRange::regs).collect::<std::collections::BTreeSet<_>>()
            };
            assert_eq!(sorted(&mut short.reads(processor)), sorted(&mut inst.reads(processor)), "{text}");
            assert_eq!(sorted(&mut short.writes()), sorted(&mut inst.writes()), "{text}");
        }
    }
}

#[test]
fn damaged_bytes_are_refused_or_decode_to_themselves() {
    let mut rng = fastrand::Rng::with_seed(1);
    for processor in representatives() {
        let mut refused = 0;
        for inst in samples::legal_instructions(processor, 2) {
            let mut bytes = Vec::new();
            inst.encode(processor, &mut bytes).unwrap();
            let length = bytes.len();
            bytes.resize(Inst::MAX_SIZE as usize, 0);
            for _ in 0..4 {
                bytes[rng.usize(..length)] ^= 1 << rng.u8(..8);
                let Ok((decoded, size)) = Inst::decode(&bytes, processor) else {
                    refused += 1;
                    continue;
                };
                let mut again = Vec::new();
                decoded.encode(processor, &mut again).unwrap();
                let has_half_literal = matches!(decoded.form, Form::Native | Form::Vop3)
                    && decoded
                        .row()
                        .operands()
                        .iter()
                        .any(|info| matches!(info.ty, Type::B16 | Type::F16 | Type::Bf16));
                // The high half of a 16-bit operand's literal means nothing.
                let ignored = if has_half_literal && size > 4 { 2 } else { 0 };
                let compared = size as usize - ignored;
                // Nor, on RDNA, does the top bit of the code of a scalar source that the instruction lacks.
                let mut expected = bytes.clone();
                let is_long = decoded.form.is_vop3() || decoded.row().format == Format::Vop3p;
                for (field, bit) in [(Field::Src1, 48), (Field::Src2, 57)] {
                    if is_long && processor.generation >= Generation::Gfx10 && decoded.row().position(field).is_none() {
                        expected[bit / 8] &= !(1 << (bit % 8));
                    }
                }
                assert_eq!(again[..compared], expected[..compared], "{}", decoded.display(processor));
            }
        }
        assert!(refused > 0);
    }
}

#[test]
fn commuting_twice_changes_nothing() {
    for &opcode in Opcode::ALL {
        let Some(other) = opcode.row().commuted else { continue };
        assert_eq!(other.row().commuted, Some(opcode));
        let mirrored = opcode.row().condition.map(|c| Condition { less: c.greater, greater: c.less, ..c });
        assert_eq!(other.row().condition, mirrored, "{opcode:?}");
    }
}
