//! Self-contained pages. Each is a fixed script and its data as JSON.
//!
//! Users' text reaches a page only in that JSON, and the scripts show it as text nodes, so it never becomes markup.

use serde_json::Value;

const STYLE: &str = include_str!("html/page.css");
const COMMON: &str = include_str!("html/page.js");
pub const REPORT: &str = include_str!("html/report.js");
pub const SWEEP: &str = include_str!("html/sweep.js");

pub fn page(script: &str, data: &Value) -> String {
    // JSON has `<` only in strings, where the escape means the same but cannot end the element.
    let data = data.to_string().replace('<', "\\u003c");
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>wavelift</title>
<style>
{STYLE}</style>
<body>
<noscript>This page draws its pictures with JavaScript.</noscript>
<script type="application/json" id="data">{data}</script>
<script>
{COMMON}
{script}</script>
</body>
</html>
"#
    )
}
