//! `--json`. Programs read these fields, so each keeps its name and meaning; docs/workbench.md lists them.

use serde_json::{Value as Json, json};
use wavelift::report::{CallGraph, CallNode, Limit, Moves, Registers, Report, Reserved, Value};

use super::facts::limiters;
use super::source::Source;

pub fn document(reports: &[Report], source: &Source) -> Json {
    json!({ "file": source.first_file(), "kernels": Json::from_iter(reports.iter().map(|report| kernel(report, source))) })
}

fn kernel(report: &Report, source: &Source) -> Json {
    let limit =
        |limit: &Limit| json!({ "resource": limit.resource.key(), "waves": limit.waves, "excess": limit.excess });
    json!({
        "name": report.name,
        "file": report.line.map(|line| source.file(line)),
        "line": report.line.map(|line| source.number(line)),
        "processor": report.processor,
        "code_bytes": report.code_bytes,
        "lds_bytes": report.resources.lds_bytes,
        "dynamic_lds_bytes": report.dynamic_lds_bytes,
        "scratch_bytes": report.resources.scratch_bytes,
        "waves": report.resources.waves_per_simd,
        "limited_by": Json::from_iter(limiters(report).into_iter().map(|limit| limit.resource.key())),
        "limits": Json::from_iter(report.limits.iter().map(limit)),
        "vgprs": registers(&report.vgprs, source),
        "sgprs": registers(&report.sgprs, source),
        "dynamic_stack": report.resources.has_dynamic_stack,
        "call_graph": report.call_graph.as_ref().map(call_graph),
    })
}

fn call_graph(graph: &CallGraph) -> Json {
    let node = |function: &CallNode| {
        json!({
            "name": function.name,
            "vgprs": function.vgprs,
            "sgprs": function.sgprs,
            "frame_bytes": function.frame_bytes,
            "callees": function.callees,
            "calls_indirectly": function.calls_indirectly,
        })
    };
    json!({
        "functions": Json::from_iter(graph.functions.iter().map(node)),
        "vgprs_set_by": graph.vgprs_set_by,
        "sgprs_set_by": graph.sgprs_set_by,
        "scratch_set_by": graph.scratch_set_by,
    })
}

fn registers(registers: &Registers, source: &Source) -> Json {
    let reserved = |Reserved { cause, count, .. }: &Reserved| json!({ "cause": cause.key, "count": count });
    let moves = |moves: &Moves| json!({ "kind": moves.kind.key(), "cause": moves.cause.key, "count": moves.count });
    let value = |&Value { line, registers, .. }| {
        let name = line.and_then(|line| source.name(line));
        let file = line.map(|line| source.file(line));
        json!({ "name": name, "file": file, "line": line.map(|line| source.number(line)), "registers": registers })
    };
    json!({
        "used": registers.used,
        "reserved": Json::from_iter(registers.reserved.iter().map(reserved)),
        "budget": registers.budget,
        "budget_rule": registers.budget_rule.key,
        "policy": registers.policy,
        "substitution": registers.substitution.as_ref().map(|reason| reason.key),
        "values": registers.values,
        "values_by_regalloc2": registers.values_by_regalloc2,
        "peak": registers.peak,
        "peak_file": registers.peak_line.map(|line| source.file(line)),
        "peak_line": registers.peak_line.map(|line| source.number(line)),
        "live": Json::from_iter(registers.live.iter().map(value)),
        "spilled": Json::from_iter(registers.spilled.iter().map(value)),
        "moves": Json::from_iter(registers.moves.iter().map(moves)),
    })
}
