//! From the names of passes in the options to the part of the pipeline that runs.

use wavelift_codegen::{Document, Pass, Plan};

use crate::Options;

/// The step before the first pass of the code generator.
pub(crate) const PARSE: &str = "parse";

/// The place just after a pass. `None` is after parsing.
type Point = Option<Pass>;

fn point_after(name: &str) -> Result<Point, String> {
    if name == PARSE {
        return Ok(None);
    }
    Pass::named(name).map(Some).ok_or_else(|| {
        let names: Vec<&str> = [PARSE].into_iter().chain(Pass::all().map(Pass::name)).collect();
        format!("'{name}' is not a pass; these are: {}", names.join(", "))
    })
}

fn name_of(point: Point) -> &'static str {
    point.map_or(PARSE, Pass::name)
}

impl Options {
    /// Whether the output is the module as it was parsed.
    pub(crate) fn stops_after_parsing(&self) -> bool {
        [&self.stop_after, &self.run_pass].into_iter().flatten().any(|name| name == PARSE)
    }

    /// `document` is the source, if that is not LLVM IR.
    pub(crate) fn plan(&self, document: Option<&Document>) -> Result<Plan, String> {
        let dump_points: Vec<Point> = self.dump_after.iter().map(|name| point_after(name)).collect::<Result<_, _>>()?;
        let mut start = self.start_after.as_deref().map(point_after).transpose()?;
        let mut stop = self.stop_after.as_deref().map(point_after).transpose()?;
        if let Some(name) = &self.run_pass {
            if start.is_some() || stop.is_some() {
                return Err("a pass to run alone leaves no room for one to start or stop after".to_owned());
            }
            let point = point_after(name)?;
            start = Some(point.and_then(Pass::previous));
            stop = Some(point);
        }

        let start: Point = match (start, document) {
            (Some(Some(pass)), None) => {
                return Err(format!("the source is LLVM IR, and not the code after {}", pass.name()));
            }
            (Some(start), _) => start,
            (None, None) => None,
            (None, Some(document)) => {
                Some(document.after.ok_or("the file has no `after` line, so name the pass to start after")?)
            }
        };
        if let Some(stop) = stop.filter(|&stop| stop < start) {
            return Err(format!("cannot stop after {}, which comes before {}", name_of(stop), name_of(start)));
        }
        if self.report && (stop.is_some() || start >= Pass::named("allocate-vgprs")) {
            return Err("a report needs every pass from allocate-vgprs on".to_owned());
        }
        Ok(Plan {
            start_after: start,
            stop_after: stop.flatten(),
            dump_after: dump_points.into_iter().flatten().collect(),
        })
    }
}
