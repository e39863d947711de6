//! Finds where the files of a linked module were written for different targets.
//!
//! It assumes that the module's own target has been resolved. A module that was not linked has no disagreement.

use wavelift_abi::{Target, TargetRequest};
use wavelift_ir::{Function, Module, Position};
use wavelift_isa_defs::Processor;

/// A place, and a message that names the other.
pub(crate) type Disagreement = (Position, String);

/// The first triple that has another system than the module's, or that does not cover the target's processor.
pub(crate) fn of_triples(module: &Module, target: &Target) -> Option<Disagreement> {
    let chosen = module.triple.as_deref()?;
    let system = |triple| {
        let request = TargetRequest {
            processor: Some(target.processor.name),
            triple: Some(triple),
            code_object_version: Some(6),
            ..TargetRequest::default()
        };
        Target::resolve(module, &request).ok().map(|(target, _)| target.os())
    };
    let mut triples = module.files.all().iter().filter_map(|file| file.triple.as_ref());
    let (other, position) = triples.find(|(triple, _)| triple != chosen && system(triple) != system(chosen))?;
    let place = module.files.place(module.triple_position)?;
    Some((*position, format!("the triple is '{other}' here, but '{chosen}' at {place}")))
}

/// The first function that names another processor than the one of another file that decides the target.
pub(crate) fn of_processors(module: &Module) -> Option<Disagreement> {
    if !module.files.is_linked() {
        return None;
    }
    let file_of = |function: &Function| module.files.locate(function.position.line).0;
    let entries = module.entry_points().map(|(_, function)| function);
    let definitions = module.functions.values().filter(|function| !function.is_declaration());
    let mut naming = entries.chain(definitions).filter_map(|function| Some((function, processor_of(function)?)));
    let (first, chosen) = naming.next()?;
    let (other, name) =
        naming.find(|&(function, name)| file_of(function) != file_of(first) && !runs_on(name, chosen))?;
    let place = module.files.place(first.position)?;
    Some((other.position, format!("'{}' is for {name}, but '{}' at {place} is for {chosen}", other.name, first.name)))
}

fn processor_of(function: &Function) -> Option<&str> {
    function.attribute("target-cpu").filter(|name| !matches!(*name, "" | "generic" | "generic-hsa"))
}

/// Code for a generic processor suits the others of its major version.
fn runs_on(written_for: &str, chosen: &str) -> bool {
    match (Processor::by_name(written_for), Processor::by_name(chosen)) {
        (Some(own), Some(chosen)) => {
            own == chosen || own.generic_version.is_some() && own.version[0] == chosen.version[0]
        }
        _ => written_for == chosen,
    }
}
