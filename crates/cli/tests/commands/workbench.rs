//! `wavelift report` and `wavelift sweep` as a shell sees them.

use serde_json::{Value, json};

use crate::folder::Folder;

const TILE: &str = include_str!("../../../../examples/tile.ll");
const LAUNCH: &str = "--grid 2 --arg f32[128] --arg f32[32]=iota --arg f32[32]=1,2,3 --arg u32=2";

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn variants(text: &str) -> Vec<Value> {
    parse(text)["variants"].as_array().unwrap().clone()
}

/// The data of a page, cut out where a browser would end it.
fn page_data(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
    parse(rest.split_once("</script").unwrap().0)
}

#[test]
fn a_report_names_the_values_at_the_peak_however_the_file_was_saved() {
    let text = Folder::with(TILE).prints("report --mcpu gfx900 k.ll --json");
    let kernel = &parse(&text)["kernels"][0];
    assert_eq!((&kernel["waves"], &kernel["limited_by"]), (&json!(4), &json!(["vgprs"])));
    assert_eq!(kernel["vgprs"]["budget_rule"], "work_group_size");
    let live = kernel["vgprs"]["live"].as_array().unwrap();
    assert!(live.iter().any(|value| value["name"] == "%row7" && value["registers"] == 8));
    for value in live.iter().filter(|value| value["name"].is_string()) {
        let line = TILE.lines().nth(value["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert_eq!(line.split_whitespace().next(), value["name"].as_str());
    }
    let saved = format!("\u{feff}{}", TILE.replace('\n', "\r\n").replace("  %", "\t%"));
    assert_eq!(Folder::with(saved).prints("report --mcpu gfx900 --json k.ll"), text);
}

#[test]
fn a_report_gives_the_real_price_of_one_more_wave() {
    let folder = Folder::with(TILE);
    let tried = &variants(&folder.prints("sweep --mcpu gfx900 k.ll --waves 5 --json"))[0];
    let spills = tried["vgpr_spills"].as_u64().unwrap() + tried["sgpr_spills"].as_u64().unwrap();
    let text = folder.prints("report --mcpu gfx900 k.ll").replace('\n', " ");
    assert!(text.contains(&format!("--waves 5 does that with {spills} stores and reloads.")), "{text}");
}

#[test]
fn occupancy_counts_the_lds_that_a_launch_adds() {
    let folder = Folder::with(
        r#"@lds = addrspace(3) global [100 x i8] poison
        define amdgpu_kernel void @k(ptr addrspace(3) align 128 %p) "amdgpu-flat-work-group-size"="1,256" {
          store volatile i8 0, ptr addrspace(3) @lds
          ret void
        }"#,
    );
    let report = |flags: &str| folder.prints(&format!("report k.ll --mcpu gfx900 {flags}")).replace('\n', " ");
    assert!(report("").contains("--dynamic-lds counts it"));
    let text = report("--dynamic-lds 20000");
    assert!(text.contains("3 waves per SIMD, limited by LDS. To gain a wave, 3716 LDS bytes (from 20100 to 16384)"));
    let kernel = &parse(&report("--dynamic-lds 20000 --json"))["kernels"][0];
    assert_eq!(["waves", "lds_bytes", "dynamic_lds_bytes"].map(|field| kernel[field].clone()), [3, 100, 20000]);

    for (flags, waves) in
        [("--dynamic-lds 16284", 4), ("--dynamic-lds 16285", 3), ("--arg local=16256", 4), ("--arg local=16257", 3)]
    {
        let swept = variants(&folder.prints(&format!("sweep k.ll --mcpu gfx900 --targets none {flags} --json")));
        assert_eq!(swept[0]["waves"], waves, "{flags}");
    }
    for command in ["report", "sweep"] {
        let message = "error: a work-group of `k` needs 65600 bytes of LDS, but gfx900 has 65536\n";
        assert_eq!(folder.fails(&format!("{command} k.ll --mcpu gfx900 --dynamic-lds 65500")), (2, message.to_owned()));
    }
}

#[test]
fn users_text_stays_text() {
    const NAME: &str = "</script><!--<script>alert(1)</script>, \"größe\" 'π' \\";
    let spelt = NAME.replace('\\', "\\5C").replace('"', "\\22");
    let folder =
        Folder::with(TILE.replace("@tile", &format!("@\"{spelt}\"")).replace("%row7", "%\"<b>é, </script>\u{1b}[2J\""));
    let text = folder.prints("report --mcpu gfx900 k.ll --html r.html")
        + &folder.prints("sweep --mcpu gfx900 k.ll --targets 4 --json s.json --csv s.csv --html s.html");
    assert!(text.contains("größe") && text.contains("%\"<b>é,") && !text.contains('\u{1b}'), "{text}");

    assert_eq!(parse(&folder.prints("report --mcpu gfx900 k.ll --json"))["kernels"][0]["name"], NAME);
    assert_eq!(variants(&folder.text("s.json"))[0]["kernel"], NAME);
    let table = folder.text("s.csv");
    assert_eq!(&csv::Reader::from_reader(table.as_bytes()).records().next().unwrap().unwrap()[1], NAME);
    for page in ["r.html", "s.html"].map(|name| folder.text(name)) {
        assert_eq!(page_data(&page)["kernels"][0]["name"], NAME);
        assert_eq!((page.matches("<script").count(), page.contains("<!--")), (2, false));
        assert!(["innerHTML", "src=", "href=", "url(", "@import"].iter().all(|outside| !page.contains(outside)));
    }
}

#[test]
fn a_name_is_no_formula_in_a_spreadsheet() {
    let folder = Folder::empty();
    folder.write("@é.ll", "define amdgpu_kernel void @\"=1+1\"() { ret void }");
    let table = folder.prints("sweep --mcpu gfx900 @é.ll --waves 4 --csv --json s.json");
    assert!(table.contains("\n'@é.ll,'=1+1,gfx900,"), "{table}");
    assert_eq!(variants(&folder.text("s.json"))[0]["kernel"], "=1+1");
}

#[test]
fn a_sweep_runs_every_variant_and_marks_those_that_none_beats() {
    let folder = Folder::with(TILE.replace("1,1024", "1,64"));
    let all = variants(&folder.prints(&format!("sweep --mcpu gfx900 k.ll {LAUNCH} --csv s.csv --json")));
    assert_eq!(all.len(), wavelift::policy::builtins().len() * 11);
    let figures = |variant: &Value| ["waves", "modelled_cycles"].map(|field| variant[field].as_u64().unwrap());
    for variant in &all {
        let [waves, cycles] = figures(variant);
        let beats = |other: [u64; 2]| other[0] >= waves && other[1] <= cycles && other != [waves, cycles];
        assert_eq!(variant["best"], !all.iter().map(figures).any(beats), "{variant}");
        assert!(waves >= variant["target"].as_u64().unwrap_or(1), "{variant}");
    }
    let stats = parse(&folder.prints(&format!("run --mcpu gfx900 k.ll {LAUNCH} --waves 10 --stats -")));
    let same = [&all[10]["executed_instructions"], &all[10]["modelled_cycles"], &all[10]["elapsed_cycles"]];
    assert_eq!(same, [&stats["instructions"], &stats["cycles"], &stats["elapsed_cycles"]]);
    let quickest = all.iter().min_by_key(|variant| variant["elapsed_cycles"].as_u64().unwrap()).unwrap();
    assert_eq!(Vec::from_iter(all.iter().filter(|variant| variant["winner"] == true)), [quickest]);
    assert_eq!(quickest["rank"], 1);

    let table = folder.text("s.csv");
    let fields: Vec<_> = all[0].as_object().unwrap().keys().cloned().collect();
    assert_eq!((table.lines().next().unwrap(), table.lines().count()), (&*fields.join(","), all.len() + 1));
}

#[test]
fn spill_heuristics_are_an_axis() {
    let folder = Folder::with(TILE);
    let sweep = "sweep --mcpu gfx900 k.ll --regalloc windows --waves 8";
    let both = variants(&folder.prints(&format!("{sweep} --spills furthest,rarest --json")));
    assert_eq!(both.len(), 2);
    for (variant, spill) in both.iter().zip(["furthest", "rarest"]) {
        let alone = &variants(&folder.prints(&format!("{sweep} --spill {spill} --json")))[0];
        assert_eq!([&variant["spill"], &alone["spill"]], [spill, spill]);
        assert_eq!(variant["code_bytes"], alone["code_bytes"]);
    }
    assert_ne!(both[0]["code_bytes"], both[1]["code_bytes"]);
    assert!(folder.prints(&format!("{sweep} --spills furthest,rarest")).contains("windows  rarest"));
}

#[test]
fn a_variant_that_another_policy_ran_for_has_no_figures() {
    let table = Folder::with(TILE).prints("sweep --mcpu gfx900 k.ll --policies first-fit --spills ion --waves 8");
    assert!(table.contains("ion ran, as regalloc2 was to choose what to spill"), "{table}");
}

#[test]
fn a_baseline_has_the_figures_of_the_variant_with_the_same_code() {
    let folder = Folder::with(TILE.replace("1,1024", "1,256"));
    for flags in ["--mcpu gfx900 --waves 5", "--mcpu gfx90a --waves 4", "--mcpu fiji --waves 3"] {
        folder.prints(&format!("compile k.ll {flags} --regalloc windows -o base.o"));
        for lds in [0, 30000] {
            let sweep = format!("sweep k.ll {flags} --regalloc windows --baseline base.o {LAUNCH} --dynamic-lds {lds}");
            let [baseline, own] = &variants(&folder.prints(&format!("{sweep} --json")))[..] else { panic!("two rows") };
            for field in ["waves", "vgprs", "sgprs", "scratch_bytes", "code_bytes", "elapsed_cycles", "rank"] {
                assert_eq!(baseline[field], own[field], "{field} of {sweep}");
            }
            assert!(baseline["baseline"] == "base.o" && baseline["winner"] == true && baseline["best"] == false);
            assert!(baseline["vgpr_spills"].is_null() && own["baseline"].is_null());
        }
    }
}

#[test]
fn a_baseline_must_suit_the_sweep() {
    let folder = Folder::with(TILE);
    folder.write("other.ll", TILE.replace("[ zeroinitializer,", "[ splat (float 1.0),"));
    folder.write("renamed.ll", TILE.replace("@tile", "@tyle"));
    folder.prints("compile other.ll --mcpu gfx900 -o other.o");
    folder.prints("compile renamed.ll --mcpu gfx900 -o renamed.o");
    folder.prints("compile k.ll --mcpu fiji -o fiji.o");
    for (baseline, status, words) in [
        ("other.o", 1, "WRONG: its results differ"),
        ("renamed.o", 0, "it has no kernel `tile`"),
        ("fiji.o", 1, "fiji.o: it is for gfx803, and the sweep for gfx900"),
        ("k.ll", 1, "error: k.ll: "),
        ("missing.o", 1, "cannot read missing.o"),
        ("other.o --csv other.o", 2, "would overwrite the input"),
    ] {
        let said = folder
            .says(&format!("sweep k.ll --mcpu gfx900 --regalloc windows --waves 4 {LAUNCH} --baseline {baseline}"));
        assert!(said.0 == status && said.1.contains(words), "{baseline}: {said:?}");
    }
}

#[test]
fn a_variant_that_cannot_fit_is_a_row() {
    let arguments: Vec<_> = (0..40).map(|index| format!("float %a{index}")).collect();
    let folder = Folder::with(format!("define amdgpu_cs float @k({}) {{ ret float %a39 }}", arguments.join(", ")));
    let found =
        variants(&folder.prints("sweep --mcpu gfx900 k.ll --mtriple amdgcn-mesa-mesa3d --regalloc windows --json"));
    assert!(found[0]["error"].is_null() && found[0]["best"] == true);
    assert!(found[10]["error"].as_str().unwrap().contains("the least that works") && found[10]["waves"].is_null());
}

#[test]
fn variants_that_disagree_fail_the_sweep() {
    // It stores the granted scratch, which depends on the spills, from the dispatch packet.
    let spy = "%packet = call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
        %field = getelementptr i8, ptr addrspace(4) %packet, i32 24
        %scratch = load i32, ptr addrspace(4) %field
        store volatile i32 %scratch, ptr addrspace(1) %left
        ret void";
    let output = Folder::with(TILE.replace("ret void", spy))
        .output(&format!("sweep --mcpu gfx900 k.ll {LAUNCH} --targets none,10"));
    let table = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(table.contains("WRONG: its results differ") && table.contains("argument 1"), "{table}");
}

#[test]
fn each_kernel_of_a_file_has_rows_of_its_own() {
    let folder = Folder::with(format!("define amdgpu_kernel void @idle() {{ ret void }}\n{TILE}"));
    let rows = |flags: &str| {
        let found = variants(
            &folder.prints(&format!("sweep --mcpu gfx900 k.ll --regalloc windows --targets none --json{flags}")),
        );
        Value::from_iter(found.iter().map(|variant| json!([variant["kernel"], variant["waves"]])))
    };
    assert_eq!(rows(""), json!([["idle", 10], ["tile", 4]]));
    assert_eq!(rows(&format!(" --kernel tile {LAUNCH}")), json!([["tile", 4]]));
}

#[test]
fn a_bad_file_does_not_lose_the_others() {
    let output = Folder::with(TILE).output("sweep --mcpu gfx900 missing.ll k.ll --targets 4 --json");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cannot read missing.ll"));
    assert_eq!(variants(&String::from_utf8(output.stdout).unwrap())[0]["file"], "k.ll");
}

#[test]
fn a_wrong_call_on_many_files_is_said_once_and_names_them() {
    let folder = Folder::with(TILE);
    folder.write("other.ll", TILE);
    let (status, message) = folder.fails("sweep k.ll other.ll --mcpu gfx90");
    assert_eq!((status, message.matches("not a supported processor").count()), (2, 1), "{message}");
    assert!(message.ends_with("error: k.ll and other.ll could not be swept\n"), "{message}");
}

#[test]
fn a_closed_pipe_neither_costs_a_file_nor_hides_a_failure() {
    let folder = Folder::with(TILE);
    assert_eq!(
        folder.status_on_closed_pipe("sweep --mcpu gfx900 k.ll --waves 4 --regalloc windows --json --csv s.csv"),
        0
    );
    assert_eq!(folder.text("s.csv").lines().count(), 2);
    assert_eq!(
        folder.status_on_closed_pipe("sweep --mcpu gfx900 missing.ll k.ll --waves 4 --regalloc windows --json"),
        1
    );
}

#[test]
fn wrong_calls_name_their_cause() {
    let folder = Folder::with(TILE);
    for (arguments, cause) in [
        ("report --mcpu gfx900 k.ll --kernel tyle", "the module has: tile"),
        ("report --mcpu gfx900 k.ll --json --html", "needs a PATH"),
        ("sweep --mcpu gfx900 --csv k.ll k.ll", "would overwrite an input"),
        ("sweep --mcpu gfx900 k.ll --csv --json", "only one of"),
        ("sweep --mcpu gfx900 k.ll --policies best", "is not an allocation policy"),
        ("sweep --mcpu gfx900 k.ll --spills nearest", "possible values"),
        ("sweep --mcpu gfx900 k.ll --targets 11", "from 1 to 10"),
        ("sweep --mcpu gfx900 k.ll --arg u32=1", "argument"),
    ] {
        let (status, message) = folder.fails(arguments);
        assert!(status == 2 && message.contains(cause), "{arguments}: {message}");
    }
    assert_eq!(folder.text("k.ll"), TILE);
}
