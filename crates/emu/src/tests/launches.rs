//! How waves are started, counted and timed.

use std::sync::Arc;

use wavelift_abi::{ArgumentKind, Hidden};
use wavelift_isa::Opcode::*;
use wavelift_object::KernelInfo;

use super::*;
use crate::{Alias, Preset};

impl TestKernel {
    /// Gives the kernel metadata, with the buffer first and then these parameters as kinds and sizes.
    fn declare(&mut self, parameters: &[(ArgumentKind, u32)]) {
        let sized = [(ArgumentKind::GlobalBuffer, 8)].into_iter().chain(parameters.iter().copied());
        let parameter = |(offset, (kind, size))| wavelift_object::Argument {
            name: None,
            offset,
            size,
            kind,
            pointee_align: Some(32),
        };
        self.entry.info = Some(KernelInfo {
            arguments: (0..).step_by(8).zip(sized).map(parameter).collect(),
            kernarg_size: 64,
            kernarg_align: 8,
            sgpr_count: 32,
            vgpr_count: 16,
            spilled_sgprs: 0,
            spilled_vgprs: 0,
            max_work_group_size: 256,
            required_work_group_size: None,
        });
    }

    /// The dword at each of these offsets in the kernarg segment.
    fn kernarg<const N: usize>(&mut self, offsets: [i32; N]) -> [u32; N] {
        offsets
            .map(|offset| self.values(s(12), &[op(s_load_dword, [s(12), KERNARG]).with(immediate_offset(offset))])[0])
    }

    fn refusal(&mut self) -> String {
        let Err(Error::Launch(message)) = self.run(&[]) else { panic!("expected a refusal") };
        message
    }
}

#[test]
fn the_last_work_groups_are_partial() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.entry.descriptor.set(Field::WORK_ITEM_IDS, 2);
    kernel.launch.grid = vec![7, 10, 2];
    kernel.launch.block = vec![5, 10, 2];
    let outcome = kernel.passes(&[]);
    assert_eq!((outcome.waves, outcome.registers.exec()), (3, (1 << 40) - 1));
    assert_eq!(kernel.values(s(8), &[]), [1]);
    assert_eq!(kernel.values(v(0), &[])[..4], [0, 1, 0, 1]);
    assert_eq!(kernel.values(v(2), &[])[19..21], [0, 1]);
}

#[test]
fn an_alias_points_into_another_buffer() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.declare(&[(ArgumentKind::GlobalBuffer, 8)]);
    kernel.arguments.push(Argument::Buffer(Vec::new()));
    kernel.launch.aliases = vec![Alias { argument: 1, buffer: 0, offset: 40 }];
    let [first, second] = kernel.kernarg([0, 8]);
    assert_eq!(second.wrapping_sub(first), 40);
    kernel.launch.aliases[0].offset = 301;
    assert_eq!(kernel.refusal(), "argument 1 cannot point into argument 0");
}

#[test]
fn a_run_can_be_stopped() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.launch.stop = Some(Arc::new(false.into()));
    kernel.passes(&[]);
    kernel.launch.stop = Some(Arc::new(true.into()));
    assert_eq!(kernel.fault(&[]).cause, Cause::Stopped);
}

#[test]
fn hidden_arguments_and_dynamic_lds_are_filled_in() {
    let mut kernel = TestKernel::new("gfx900");
    let hidden =
        [Hidden::BlockCountY, Hidden::RemainderY, Hidden::GlobalOffsetX, Hidden::GridDims, Hidden::DynamicLdsSize];
    let local = (ArgumentKind::DynamicSharedPointer, 4);
    kernel.declare(&[&[local; 2][..], &hidden.map(|kind| (ArgumentKind::Hidden(kind), 4))].concat());
    kernel.arguments.extend([Argument::Local(4), Argument::Local(8)]);
    kernel.launch = Launch { grid: vec![1, 11], block: vec![1, 4], global_offset: vec![9], ..Launch::default() };
    assert_eq!(kernel.kernarg([8, 16, 24, 32, 40, 48, 56]), [512, 544, 2, 3, 9, 2, 40]);
}

#[test]
fn a_kernel_without_an_os_gets_the_header() {
    let mut kernel = TestKernel::new("gfx600");
    kernel.target = Target::new(kernel.target.processor, Triple::of(Os::None));
    kernel.arguments = vec![Argument::Value(vec![1]), Argument::Value(vec![7; 8])];
    kernel.launch.grid = vec![6, 4];
    kernel.launch.block = vec![3, 1];
    assert_eq!(kernel.kernarg([0, 4, 8, 12, 16, 20, 24, 28, 32, 44]), [2, 4, 1, 6, 4, 1, 3, 1, 1, 0x0707_0707]);
}

#[test]
fn a_shader_starts_from_given_registers_and_ends_with_its_code() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.target = Target::new(kernel.target.processor, Triple::of(Os::Mesa));
    kernel.entry.stage = Stage::Pixel;
    kernel.launch.shader = Some(vec![(Reg::sgpr(2), Preset::Address(0)), (Reg::vgpr(0), Preset::Values(vec![5, 3]))]);
    kernel.launch.block = vec![2];
    let code = [op(global_load_ubyte, [v(0), v(0), s(2)]).with(immediate_offset(1)), kernel.wait_all()];
    let outcome = kernel.run_bytes(kernel.encode(&code)).unwrap();
    assert_eq!(outcome.registers.values(Reg::vgpr(0)).unwrap()[..2], [6, 4]);
    let unfinished = kernel.run_bytes(kernel.encode(&code[..1]));
    assert!(matches!(unfinished, Err(Error::Fault(fault)) if matches!(fault.cause, Cause::PendingLoad { .. })));
}

#[test]
fn a_launch_that_does_not_suit_the_kernel_is_refused() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.declare(&[(ArgumentKind::ByValue, 4)]);
    assert_eq!(kernel.refusal(), "`test` takes 2 arguments, not 1\n  0: a buffer\n  1: a value of 4 bytes");
    kernel.arguments.push(Argument::Value(vec![0; 8]));
    assert_eq!(kernel.refusal(), "argument 1 of `test` must be a value of 4 bytes, not a value of 8 bytes");
    kernel.arguments[1] = Argument::Value(vec![0; 4]);
    kernel.passes(&[]);
    for (launch, cause) in [
        (Launch { block: vec![16, 17], ..Launch::default() }, "allows 256 work-items"),
        (Launch { grid: vec![4, 0], ..Launch::default() }, "at least 1"),
        (Launch { grid: vec![1; 4], ..Launch::default() }, "three at most"),
        (Launch { dynamic_lds: 65536, ..Launch::default() }, "66048 bytes of LDS"),
        (Launch { shader: Some(Vec::new()), ..Launch::default() }, "is a kernel"),
    ] {
        kernel.launch = launch;
        assert!(kernel.refusal().contains(cause), "{cause}");
    }
}

#[test]
fn a_wave_that_spins_lets_the_others_run() {
    let mut kernel = TestKernel::new("gfx900");
    kernel.launch.block = vec![128];
    // The first wave waits until the second has stored its own offsets.
    let publish = op(ds_write_b32, [v(1), v(1)]);
    let poll = [op(ds_read_b32, [v(2), v(3)]), kernel.wait_all(), op(v_cmp_ne_u32, [VCC, v(2), v(3)])];
    let back = c(0x1_0000 - kernel.encode(&poll).len() as u32 / 4 - 1);
    let code = [&[publish, op(v_lshlrev_b32, [v(3), c(2), c(64)])][..], &poll, &[op(s_cbranch_vccnz, [back])]].concat();
    assert!(kernel.passes(&code).instructions > 1000);
}

#[test]
fn cycles_follow_the_model() {
    let mut kernel = TestKernel::new("gfx900");
    let wait = kernel.wait_all();
    let base = kernel.passes(&[]);
    assert_eq!((base.instructions, base.cycles), (7, 64 + 4));
    let load = op(global_load_dword, [v(2), v(1), BUFFER]);
    let add = op(v_add_f32, [v(3), v(0), v(0)]);
    let cases: [(&[Inst], u64); 11] = [
        (&[add], 4),
        (&[op(v_rcp_f32, [v(2), v(0)])], 16),
        (&[op(v_mul_lo_u32, [v(2), v(0), v(0)])], 16),
        (&[op(v_add_f64, [v(2), v(0), v(0)])], 16),
        (&[op(s_nop, [c(2)])], 12),
        (&[op(s_cbranch_execz, [c(0)])], 4),
        (&[op(s_cbranch_execnz, [c(0)])], 16),
        (&[op(ds_read_b32, [v(2), v(1)]), wait], 64),
        (&[load, wait], 400),
        (&[load, add, add, wait], 400),
        (&[wait], 4),
    ];
    for (code, cycles) in cases {
        assert_eq!(kernel.passes(code).cycles - base.cycles, cycles, "{:?}", code[0].opcode);
    }
    kernel.launch.grid = vec![192];
    assert_eq!(kernel.passes(&[]).cycles, 3 * base.cycles);
}
