//! An `amd_kernel_code_t` as assembly states it: the keys of an `.amd_kernel_code_t` block, each a run of its bits.

use std::ops::Range;

use crate::{Field, INPUT_KEYS, KernelCode, KernelDescriptor, Target};

/// By their first byte, the keys that are whole integers, with their size in bytes.
const INTEGERS: [(&str, u32, u32); 27] = [
    ("amd_code_version_major", 0, 4),
    ("amd_code_version_minor", 4, 4),
    ("amd_machine_kind", 8, 2),
    ("amd_machine_version_major", 10, 2),
    ("amd_machine_version_minor", 12, 2),
    ("amd_machine_version_stepping", 14, 2),
    ("kernel_code_entry_byte_offset", 16, 8),
    ("kernel_code_prefetch_byte_size", 32, 8),
    ("workitem_private_segment_byte_size", 60, 4),
    ("workgroup_group_segment_byte_size", 64, 4),
    ("gds_segment_byte_size", 68, 4),
    ("kernarg_segment_byte_size", 72, 8),
    ("workgroup_fbarrier_count", 80, 4),
    ("wavefront_sgpr_count", 84, 2),
    ("workitem_vgpr_count", 86, 2),
    ("reserved_vgpr_first", 88, 2),
    ("reserved_vgpr_count", 90, 2),
    ("reserved_sgpr_first", 92, 2),
    ("reserved_sgpr_count", 94, 2),
    ("debug_wavefront_private_segment_offset_sgpr", 96, 2),
    ("debug_private_segment_buffer_sgpr", 98, 2),
    ("kernarg_segment_alignment", 100, 1),
    ("group_segment_alignment", 101, 1),
    ("private_segment_alignment", 102, 1),
    ("wavefront_size", 103, 1),
    ("call_convention", 104, 4),
    ("runtime_loader_kernel_symbol", 120, 8),
];

/// The keys for the two resource registers, each with the longer name that older compilers wrote.
const REGISTER_FIELDS: [(&str, &str, Field); 17] = [
    ("granulated_workitem_vgpr_count", "compute_pgm_rsrc1_vgprs", Field::VGPR_BLOCKS),
    ("granulated_wavefront_sgpr_count", "compute_pgm_rsrc1_sgprs", Field::SGPR_BLOCKS),
    ("priority", "compute_pgm_rsrc1_priority", Field::PRIORITY),
    ("float_mode", "compute_pgm_rsrc1_float_mode", Field::FLOAT_MODE),
    ("priv", "compute_pgm_rsrc1_priv", Field::PRIVILEGED),
    ("enable_dx10_clamp", "compute_pgm_rsrc1_dx10_clamp", Field::DX10_CLAMP),
    ("debug_mode", "compute_pgm_rsrc1_debug_mode", Field::DEBUG_MODE),
    ("enable_ieee_mode", "compute_pgm_rsrc1_ieee_mode", Field::IEEE),
    ("enable_wgp_mode", "compute_pgm_rsrc1_wgp_mode", Field::WGP_MODE),
    ("enable_mem_ordered", "compute_pgm_rsrc1_mem_ordered", Field::MEMORY_ORDERED),
    ("enable_fwd_progress", "compute_pgm_rsrc1_fwd_progress", Field::FORWARD_PROGRESS),
    ("user_sgpr_count", "compute_pgm_rsrc2_user_sgpr", Field::USER_SGPRS),
    ("enable_trap_handler", "compute_pgm_rsrc2_trap_handler", Field::TRAP_HANDLER),
    ("enable_vgpr_workitem_id", "compute_pgm_rsrc2_tidig_comp_cnt", Field::WORK_ITEM_IDS),
    ("enable_exception_msb", "compute_pgm_rsrc2_excp_en_msb", Field::MEMORY_EXCEPTIONS),
    ("granulated_lds_size", "compute_pgm_rsrc2_lds_size", Field::LDS_BLOCKS),
    ("enable_exception", "compute_pgm_rsrc2_excp_en", Field::EXCEPTIONS),
];

/// Older names of the keys that enable system SGPRs.
const OLDER_INPUT_NAMES: [(&str, &str); 5] = [
    ("compute_pgm_rsrc2_scratch_en", "enable_sgpr_private_segment_wave_byte_offset"),
    ("compute_pgm_rsrc2_tgid_x_en", "enable_sgpr_workgroup_id_x"),
    ("compute_pgm_rsrc2_tgid_y_en", "enable_sgpr_workgroup_id_y"),
    ("compute_pgm_rsrc2_tgid_z_en", "enable_sgpr_workgroup_id_z"),
    ("compute_pgm_rsrc2_tg_size_en", "enable_sgpr_workgroup_info"),
];

/// The properties that a descriptor lacks, by their mask in that dword.
const PROPERTIES: [(&str, u32); 10] = [
    ("enable_sgpr_grid_workgroup_count_x", 1 << 7),
    ("enable_sgpr_grid_workgroup_count_y", 1 << 8),
    ("enable_sgpr_grid_workgroup_count_z", 1 << 9),
    ("enable_wavefront_size32", KernelCode::WAVE32),
    ("enable_ordered_append_gds", 1 << 16),
    ("private_element_size", 3 * KernelCode::DWORD_PRIVATE_ELEMENTS),
    ("is_ptr64", KernelCode::POINTERS_64),
    ("is_dynamic_callstack", KernelCode::DYNAMIC_STACK),
    ("is_debug_enabled", 1 << 21),
    ("is_xnack_enabled", KernelCode::XNACK),
];

/// The bytes of an `amd_kernel_code_t`, which keys read and write.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelCodeBytes(pub [u8; KernelCode::SIZE]);

impl KernelCodeBytes {
    /// What an empty block stands for.
    pub fn new(target: &Target) -> Self {
        let mut descriptor = KernelDescriptor::default();
        descriptor.set_wave_modes(target);
        let header = KernelCode {
            descriptor,
            isa_version: target.processor.version.map(u16::from),
            xnack: false,
            sgpr_count: 0,
            vgpr_count: 0,
            debugger_vgprs: 0..0,
            kernarg_align_log2: KernelCode::SEGMENT_ALIGN_LOG2,
        };
        let mut bytes = header.encode();
        let properties = u32::from(descriptor.properties).to_le_bytes();
        bytes[KernelDescriptor::PROPERTIES..][..properties.len()].copy_from_slice(&properties);
        Self(bytes)
    }

    /// Each key with its bits.
    pub fn keys() -> impl Iterator<Item = (String, Range<u32>)> {
        let integers = INTEGERS.map(|(name, byte, size)| (name.to_owned(), 8 * byte..8 * (byte + size)));
        let fields = REGISTER_FIELDS.map(|(name, _, field)| (name.to_owned(), field.encoded_bits()));
        let inputs = INPUT_KEYS.into_iter().filter_map(|(input, _, name)| {
            Some((format!("enable_sgpr_{name}"), Field::enabling(input)?.encoded_bits()))
        });
        let properties = PROPERTIES.map(|(name, mask)| {
            let first = 8 * KernelDescriptor::PROPERTIES as u32 + mask.trailing_zeros();
            (name.to_owned(), first..first + mask.count_ones())
        });
        integers.into_iter().chain(fields).chain(inputs).chain(properties)
    }

    /// The bits of the key that has this name, or had it once.
    pub fn bits_of(name: &str) -> Option<Range<u32>> {
        let mut renamed = REGISTER_FIELDS.iter().map(|&(name, older, _)| (older, name)).chain(OLDER_INPUT_NAMES);
        let name = renamed.find(|(older, _)| *older == name).map_or(name, |(_, name)| name);
        Self::keys().find(|(known, _)| known == name).map(|(_, bits)| bits)
    }

    pub fn get(&self, bits: Range<u32>) -> u64 {
        bits.rev().fold(0, |value, bit| value << 1 | u64::from(self.0[bit as usize / 8] >> (bit % 8) & 1))
    }

    /// Takes as many of the value's low bits as there is room for.
    pub fn set(&mut self, bits: Range<u32>, value: u64) {
        for (index, bit) in bits.enumerate() {
            let byte = &mut self.0[bit as usize / 8];
            *byte = *byte & !(1 << (bit % 8)) | ((value >> index & 1) as u8) << (bit % 8);
        }
    }
}
