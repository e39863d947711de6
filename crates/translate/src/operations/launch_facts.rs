//! What a kernel's attributes tell of its launch: the size of its work-groups, and that none of them is partial.
//!
//! Device libraries read both from the dispatch packet or the hidden arguments, and branch on them.

use wavelift_abi::{Hidden, Input, PacketField};
use wavelift_lir::{Op, Pair, Value};

use crate::context::OptLevel;
use crate::emitter::Emitter;
use crate::expand::memory::Pointer;

const GROUP_IDS: [Input; 3] = [Input::WorkGroupIdX, Input::WorkGroupIdY, Input::WorkGroupIdZ];
const GROUP_COUNTS: [Hidden; 3] = [Hidden::BlockCountX, Hidden::BlockCountY, Hidden::BlockCountZ];
const GROUP_SIZES: [Hidden; 3] = [Hidden::GroupSizeX, Hidden::GroupSizeY, Hidden::GroupSizeZ];
const REMAINDERS: [Hidden; 3] = [Hidden::RemainderX, Hidden::RemainderY, Hidden::RemainderZ];

/// The input that an address is a constant away from, and that distance.
fn place(out: &Emitter, base: Pair, offset: i32) -> Option<(Input, u32)> {
    let (base, added) = out.builder.split_offset64(base);
    let (Op::Input(input), _) = out.builder.function.source64(base)? else { return None };
    let offset = u32::try_from(added.checked_add(offset.into())?).ok()?;
    (out.context.level > OptLevel::O0).then_some((input, offset))
}

fn is_hidden(out: &Emitter, place: (Input, u32), kind: Hidden) -> bool {
    let offset = out.context.interface.kernarg().and_then(|kernarg| kernarg.hidden_offset(kind));
    offset.is_some_and(|offset| place == (Input::KernargPtr, offset))
}

/// The 16 bits that a pointer leads to, if they are known.
pub fn known_field(out: &Emitter, pointer: Pointer) -> Option<u32> {
    let group = &out.context.interface.work_group;
    let place = place(out, pointer.base, pointer.offset)?;
    (0..3).find_map(|axis| {
        let is_in_packet = place == (Input::DispatchPtr, PacketField::WORK_GROUP_SIZES[axis].offset);
        if is_in_packet || is_hidden(out, place, GROUP_SIZES[axis]) {
            return Some(group.required_size?[axis]);
        }
        (group.uniform && is_hidden(out, place, REMAINDERS[axis])).then_some(0)
    })
}

/// Whether `id < count` asks if the work-group is a whole one, in a kernel where all are.
pub fn is_whole_group_test(out: &Emitter, id: Value, count: Value) -> bool {
    let function = &*out.builder.function;
    let (Some((Op::Input(input), _)), Some((Op::Load(access), &[low, high]))) =
        (function.source(id), function.source(count))
    else {
        return false;
    };
    let Some(axis) = GROUP_IDS.iter().position(|&id| id == input) else { return false };
    out.context.interface.work_group.uniform
        && access.bytes == 4
        && place(out, [low, high], access.offset).is_some_and(|place| is_hidden(out, place, GROUP_COUNTS[axis]))
}
