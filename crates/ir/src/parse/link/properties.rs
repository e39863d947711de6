//! What the files of a link say of the module as a whole: flags, data layouts and triples.
//!
//! Two files that give a flag different values are an error. So are two layouts under which a type of the module
//! differs; their text may differ freely.

use super::inputs::{FileId, Inputs};
use super::reader::Reader;
use crate::parse::Result;
use crate::parse::target::refuse_wrong_pointers;
use crate::{Error, ErrorKind, Module, Position, Types, Warning};

/// The value of a flag, and the file's list of flags that gave it.
type Stated = Option<(u32, Position)>;

/// Reads each file's named metadata. No symbol may have been parsed yet.
pub(super) fn read_flags(reader: &mut Reader) -> Result<()> {
    let inputs = reader.inputs;
    let mut version = None;
    let mut xnack = None;
    let mut sramecc = None;
    let mut opencl_version = None;
    for (file, placed) in &inputs.placed {
        // The language describes kernels, so that of a library does not count.
        let states_language = placed.defines_entry_point();
        for &mark in &placed.index.properties {
            let parser = reader.seek(file, mark);
            let position = parser.lex.token.position();
            parser.entity()?;
            parser.resolve_metadata()?;
            let module = &mut parser.module;
            // A version is written as 500 or as 5.
            let number = module.code_object_version.take().map(|flag| if flag < 100 { flag * 100 } else { flag });
            merge(inputs, "amdhsa_code_object_version", &mut version, number, position)?;
            merge(inputs, "amdgpu.xnack", &mut xnack, module.xnack.take().map(u32::from), position)?;
            merge(inputs, "amdgpu.sramecc", &mut sramecc, module.sramecc.take().map(u32::from), position)?;
            opencl_version = opencl_version.or(module.opencl_version.take().filter(|_| states_language));
        }
        let parser = reader.enter(file);
        // A flag may name a symbol, but that is no use of it.
        parser.symbols = Default::default();
        let warnings = placed.index.warnings.iter().cloned();
        let warnings = warnings.map(|warning| Warning { position: placed.position(warning.position), ..warning });
        parser.module.warnings.extend(warnings);
    }
    let module = &mut reader.parser.module;
    module.code_object_version = version.map(|(number, _)| number);
    module.xnack = xnack.map(|(on, _)| on == 1);
    module.sramecc = sramecc.map(|(on, _)| on == 1);
    module.opencl_version = opencl_version;
    Ok(())
}

fn merge(inputs: &Inputs, name: &str, known: &mut Stated, value: Option<u32>, position: Position) -> Result<()> {
    let Some(value) = value else { return Ok(()) };
    let (first, first_position) = *known.get_or_insert((value, position));
    if first == value {
        return Ok(());
    }
    let message = format!("the module flag `{name}` is {value} here, but {first} at {}", inputs.place(first_position));
    Err(Error::new(ErrorKind::Type, position, message))
}

/// Holds each file's layout to the module's, which is the first file's, and to the hardware's pointers.
pub(super) fn check_layouts(reader: &mut Reader) -> Result<()> {
    let inputs = reader.inputs;
    let Some(first) = inputs.ids().next() else { return Ok(()) };
    let mut checked = Vec::new();
    for (file, placed) in &inputs.placed {
        let layout = &placed.index.layout;
        if checked.contains(&layout.text()) {
            continue;
        }
        checked.push(layout.text());
        if file != first {
            let types = &reader.parser.module.types;
            compare_types(inputs, [(first, types), (file, &types.under_layout(layout.clone()))])?;
        }
        if let Some(own) = placed.index.layout_position {
            refuse_wrong_pointers(&reader.parser.module, layout, placed.position(own), &mut reader.parser.refusals);
        }
    }
    Ok(())
}

/// `sides` has the same types under the layouts of two files.
fn compare_types(inputs: &Inputs, mut sides: [(FileId, &Types); 2]) -> Result<()> {
    let stated = |file: FileId| inputs.placed[file].index.layout_position.map(|own| inputs.placed[file].position(own));
    // The error needs a line, which only a layout that is stated has.
    if stated(sides[1].0).is_none() {
        sides.reverse();
    }
    let [(there, theirs), (here, own)] = sides;
    let facts = |types: &Types, ty| (types.alloc_size(ty), types.align(ty).bytes());
    // A struct can differ only if one of these does, for it or for a member.
    let Some(ty) = own.iter().find(|&ty| facts(own, ty) != facts(theirs, ty)) else { return Ok(()) };
    let other = match stated(there) {
        Some(position) => format!("that at {}", inputs.place(position)),
        None => format!("the default one of {}", inputs.name(there)),
    };
    let (size, align) = facts(own, ty);
    let (their_size, their_align) = facts(theirs, ty);
    let message = format!(
        "this data layout gives {} {size} bytes aligned to {align}, but {other} gives it {their_size} aligned to \
         {their_align}",
        own.display(ty)
    );
    Err(Error::new(ErrorKind::Type, stated(here).unwrap_or_default(), message))
}

/// Takes the first triple, but that of a file with kernels or shaders before that of a library.
pub(super) fn set_target(module: &mut Module, inputs: &Inputs) {
    let stating = inputs.placed.values().zip(inputs.files.all()).filter(|(_, file)| file.triple.is_some());
    let chosen = stating.min_by_key(|(placed, _)| !placed.defines_entry_point());
    if let Some((triple, position)) = chosen.and_then(|(_, file)| file.triple.clone()) {
        module.triple = Some(triple);
        module.triple_position = position;
    }
}
