//! The contract between GPU code and the runtime that starts it.
//!
//! Everything here is a pure function of a signature, its attributes and a [`Target`]:
//!
//! 1. [`Target::resolve`] combines options with what a module says.
//! 2. [`Interface::new`] lays out an entry function's arguments. [`Interface::input_layout`] says which registers
//!    the [`Input`]s arrive in, and [`Interface::budget`] how many registers there are to allocate.
//! 3. [`Resources::new`] turns the [`Usage`] of finished code into the counts and the [`KernelDescriptor`] that an
//!    object file holds, or into the limit that was exceeded.

mod attributes;
mod budget;
mod buffer;
pub mod call;
mod descriptor;
mod descriptor_keys;
mod error;
mod float_environment;
mod float_mode;
mod hidden;
mod ignored;
mod input;
mod interface;
mod kernarg;
mod kernel_code;
mod kernel_code_keys;
mod memory_model;
mod occupancy;
mod packet;
mod preload;
mod region;
mod request;
mod resources;
mod schedule_hint;
mod scratch;
mod shader;
mod special_sgprs;
mod stage;
mod sub_architecture;
mod target;
pub mod trap;
mod triple;
mod wave_features;

pub use attributes::WorkGroup;
pub use budget::{Budget, Needs};
pub use buffer::{CachePolicy, RESOURCE_BASE_HIGH_BITS};
pub use descriptor::{Field, KernelDescriptor};
pub use descriptor_keys::{DescriptorKey, INPUT_KEYS, KeyError, mode_keys};
pub use error::{Error, Resource, TargetError, Warning};
pub use float_environment::{StateField, rounding_number};
pub use float_mode::{Denormals, FloatMode};
pub use hidden::{Hidden, HiddenArgument};
pub use ignored::ignored_attributes;
pub use input::{Input, InputLayout, Inputs, WAVE_ID};
pub use interface::{ApertureSource, Convention, Interface, Source};
pub use kernarg::{Access, ArgumentKind, Kernarg, KernelArgument, Qualifiers};
pub use kernel_code::KernelCode;
pub use kernel_code_keys::KernelCodeBytes;
pub use packet::PacketField;
pub use preload::PRELOAD_HEADER_BYTES;
pub use region::Region;
pub use request::TargetRequest;
pub use resources::{Calls, Resources, Usage};
pub use schedule_hint::{InstKind, KindMask, ScheduleHint};
pub use scratch::{FlatScratchSetup, ScratchSetup};
pub use shader::{Form, PixelInputs, RegisterFile, ShaderSignature, Slot};
pub use special_sgprs::SpecialSgprs;
pub use stage::{ConfigKey, EntryKind, Stage};
pub use target::{Aperture, CodeEnd, CodeObjectVersion, GlobalAccess, Mode, Setting, Target};
pub use triple::{Os, Triple};
pub use wave_features::WaveFeatures;
pub use wavelift_ir::AliasScopes;
pub use wavelift_isa_defs::WaveSize;
