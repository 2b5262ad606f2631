//! The `skerry` command, as a user meets it.

mod support;

use serde_json::{Value, json};
use std::fs;
use std::process::Stdio;
use support::{DROP, Folder};

#[test]
fn run_reports_what_ran() {
    let folder = Folder::new("run");
    let report = folder.json("run drop.json --threads 3 --simd scalar");
    assert_eq!([&report["steps"], &report["threads"], &report["simd"]], [&json!(150), &json!(3), &json!("scalar")]);
    let phases = ["broadphase", "contacts", "islands", "solve", "merge", "other"].map(|key| &report["phases"][key]);
    let sum: f64 = phases.iter().map(|ms| ms.as_f64().unwrap()).sum();
    assert!(sum > 0.0 && sum <= report["ms_per_step"].as_f64().unwrap());
    assert_eq!(report["bodies"].as_object().unwrap().keys().collect::<Vec<_>>(), ["ball"]);
    assert!((report["bodies"]["ball"]["velocity"][1].as_f64().unwrap() - (8.0 - 31.0 / 6.0)).abs() < 1e-3);

    let summary = folder.text("run drop.json");
    assert!(summary.contains("time per step") && summary.contains(report["hash"].as_str().unwrap()), "{summary}");
    assert_eq!(folder.json("run drop.json --steps 1")["ms_per_step"], 0.0);
    assert_eq!(folder.json("run drop.json --steps 0")["bodies"]["ball"]["position"], json!([0.0, 2.0]));
}

#[test]
fn parallel_collision_keeps_the_hash_and_only_shared_work_is_not_serial() {
    let folder = Folder::new("parallel");
    let plain = folder.json("run mixers --scale 0.1 --steps 40 --threads 1");
    for threads in [1, 3] {
        let report =
            folder.json(&format!("run mixers --scale 0.1 --steps 40 --threads {threads} --parallel-collision"));
        assert_eq!([&report["hash"], &report["parallel_collision"]], [&plain["hash"], &json!(true)]);
        assert!(
            0.0 < report["serial_ms"].as_f64().unwrap()
                && report["serial_ms"].as_f64() < Some(phase_sum(&report) - 1e-9)
        );
    }
    // A world of three bodies has nothing to share.
    let small = folder.json("run drop.json --parallel-collision");
    assert!((small["serial_ms"].as_f64().unwrap() - phase_sum(&small)).abs() < 1e-9);

    let row = &folder.json("bench drop.json --threads 1 --rounds 1 --parallel-collision")["rows"][0];
    assert!(row["parallel_collision"] == true && row["speedup_on_16"].is_f64() && row["speedup_on_8"].is_f64());
    assert_eq!(row["projected_speedups"], json!({"8": row["speedup_on_8"], "16": row["speedup_on_16"]}));
    let report = folder.json("bench drop.json --threads 1 --rounds 1 --project 1");
    assert_eq!(report["rows"][0]["projected_speedups"], json!({}));
    assert!(
        folder.text("bench drop.json --threads 1 --rounds 1 --project 4").contains("not measured\nscene      on 4\n")
    );
    for line in ["verify drop.json", "verify drop.json --parallel-collision"] {
        assert!(folder.text(line).contains("parallel collision in shuffled order"));
    }
}

fn phase_sum(report: &Value) -> f64 {
    report["phases"].as_object().unwrap().values().map(|ms| ms.as_f64().unwrap()).sum()
}

#[test]
fn a_trace_has_every_step_and_event() {
    let folder = Folder::new("trace");
    let report = folder.json("run drop.json --trace trace.jsonl");
    let lines: Vec<Value> = folder.read("trace.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((lines.len(), &lines[0]["step"]), (150, &json!(1)));
    assert_eq!([&lines[149]["hash"], &lines[149]["bodies"]], [&report["hash"], &report["bodies"]]);
    let events: Vec<&Value> = lines.iter().flat_map(|line| line["events"].as_array().unwrap()).collect();
    for expected in [
        json!({"event": "joint_broke", "joint": 0, "user_data": 7}),
        json!({"event": "begin", "kind": "collision", "a": 0, "b": "ball"}),
        json!({"event": "sleep", "body": "ball"}),
        json!({"event": "wake", "body": "ball"}),
        json!({"event": "end", "kind": "collision", "a": 0, "b": "load"}),
    ] {
        assert!(events.contains(&&expected), "{expected} is not in {events:?}");
    }
    assert!(events.iter().any(|event| event["event"] == "hit" && event["speed"].as_f64().unwrap() > 5.0));
}

#[test]
fn bad_arguments_and_files_exit_with_2() {
    let folder = Folder::new("bad");
    folder.write("typo.json", DROP.replace("circle", "circel"));
    folder.write("flat.json", DROP.replace("[1, 1]", "[1, 0]"));
    for (line, cause) in [
        ("walk", "unrecognized subcommand"),
        ("run drop.json --threads 0", "from 1 to 1024"),
        ("run drop.json --simd wide", "scalar, baseline, best"),
        ("run pyramids", "pyramids: no such file, and no such built-in scene"),
        ("run typo.json --json", "typo.json:5:65: bodies[1].shapes[0].circel: unknown key"),
        ("run flat.json --json", "flat.json:6:57: bodies[2].shapes[0]: "),
        ("run drop.json --trace missing/trace.jsonl", "missing/trace.jsonl: "),
        ("run drop.json --trace ./drop.json", "would be overwritten"),
        ("run drop.json --scale 2", "only to built-in scenes"),
        ("export debris --scale 1e9", "at most 80"),
        ("export debris --scale NaN", "above zero"),
        ("bench flat.json", "flat.json: line 6"),
        ("bench drop.json --json --csv", "cannot be used with"),
        ("bench drop.json --plot plot.png", "must end in .svg"),
        ("bench drop.json --baseline drop.json", "not the output of `skerry bench --json`"),
    ] {
        let [stdout, stderr] = folder.exits(2, line);
        assert!(stdout.is_empty() && stderr.contains(cause), "skerry {line}\n{stderr}");
    }
    assert_eq!(folder.read("drop.json"), DROP);
}

#[test]
fn a_refused_step_exits_with_1() {
    let folder = Folder::new("crowd");
    let bodies = vec![json!({"shapes": [{"circle": 1}]}); 30];
    folder.write("crowd.json", json!({"pair_budget": [10, 0], "bodies": bodies}).to_string());
    folder.fails(1, "run crowd.json", "crowd.json: step 1: more than 10 pairs");
    folder.fails(1, "bench crowd.json", "crowd.json: step 1: more than 10 pairs");
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let folder = Folder::new("pipe");
    for line in ["scenes", "export tumbler", "run drop.json --json"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((output.status.code(), &output.stderr[..]), (Some(0), &b""[..]), "skerry {line}");
    }
}

#[test]
fn every_built_in_scene_runs_as_its_export_does() {
    let folder = Folder::new("export");
    let list = folder.text("scenes");
    assert_eq!(list.lines().count(), skerry2d_harness::scenes::ALL.len());
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        folder.text(&format!("export {name} --scale 0.01 --output scene.json"));
        assert_eq!(folder.text(&format!("export {name} --scale 0.01")), folder.read("scene.json"));
        let built_in = folder.json(&format!("run {name} --scale 0.01 --steps 5"));
        assert_eq!(built_in["hash"], folder.json("run scene.json --steps 5")["hash"], "{name}");
    }
}

#[test]
fn scale_multiplies_the_bodies() {
    let bodies = |name, scale| {
        let scene = skerry2d_harness::scenes::find(name).unwrap().scene(scale).unwrap();
        scene.as_json().matches("\"shapes\"").count()
    };
    assert_eq!([1.0, 0.5].map(|scale| bodies("many_pyramids", scale)), [22_001, 11_001]);
    assert_eq!([1.0, 4.0].map(|scale| bodies("tumbler", scale)), [2_027, 8_102]);
}

#[test]
fn bench_reports_each_scene_at_each_thread_count() {
    let folder = Folder::new("bench");
    let line = "bench many_pyramids large_pyramid --scale 0.05 --steps 6 --threads 2,1 --rounds 2";
    let results = folder.json(&format!("{line} --plot plot.svg"));
    let [single, double, giant, _] = &results["rows"].as_array().unwrap()[..] else { panic!("{results}") };
    let number = |row: &Value, key| row[key].as_f64().unwrap();
    assert_eq!(["bodies", "threads", "speedup"].map(|key| number(single, key)), [1101.0, 1.0, 1.0]);
    assert_eq!(single["hash"], folder.json("run many_pyramids --scale 0.05 --steps 6")["hash"]);
    assert_eq!([single, giant].map(|row| number(row, "largest_island_share")), [0.05, 1.0]);
    assert_eq!(number(double, "efficiency"), number(single, "mean_ms") / number(double, "mean_ms") / 2.0);
    assert!(number(single, "median_ms") <= number(single, "p99_ms") && number(double, "speedup_cap") > 1.0);
    assert_eq!(single["peak_bytes"].is_u64(), cfg!(target_os = "linux"));
    let plot = folder.read("plot.svg");
    assert!(plot.starts_with("<svg") && plot.contains("many_pyramids, 1101 bodies"), "{plot}");

    let csv = folder.text(&format!("{line} --csv"));
    assert_eq!(csv.lines().map(|line| line.split(',').count()).collect::<Vec<_>>(), [28; 5]);
    assert!(csv.starts_with("scene,scale,bodies,steps,threads,"), "{csv}");
    assert_eq!(folder.text(line).matches(single["hash"].as_str().unwrap()).count(), 2);
}

#[test]
fn bench_exits_with_1_on_a_slowdown() {
    let folder = Folder::new("baseline");
    let line = "bench drop.json --threads 1 --rounds 1";
    let mut results = folder.json(line);
    for (file, ms) in [("fast.json", 1e-9), ("slow.json", 1e9)] {
        results["rows"][0]["mean_ms"] = json!(ms);
        results["rows"][0]["rounds_ms"] = json!([ms]);
        folder.write(file, results.to_string());
    }
    assert!(folder.text(&format!("{line} --baseline slow.json")).contains("-100.0%"));
    folder.fails(1, &format!("{line} --baseline fast.json"), "% slower");
    folder.fails(2, &format!("{line} --baseline slow.json --steps 9"), "nothing to compare");
}

#[test]
fn a_resumed_run_ends_as_an_unbroken_one() {
    let folder = Folder::new("resume");
    let whole = folder.json("run drop.json --threads 1");
    folder.text("run drop.json --steps 100 --save run.bin");
    let rest = folder.json("run drop.json --resume run.bin --threads 3 --simd scalar");
    assert_eq!([&rest["steps"], &rest["hash"], &rest["bodies"]], [&json!(50), &whole["hash"], &whole["bodies"]]);

    folder.text("run drop.json --resume run.bin --steps 25 --save run.bin");
    assert_eq!(folder.json("run drop.json --resume run.bin --steps 25 --trace trace.jsonl")["hash"], whole["hash"]);
    assert!(folder.read("trace.jsonl").starts_with(r#"{"step":126,"#));
}

#[test]
fn a_wrong_or_damaged_save_exits_with_2() {
    let folder = Folder::new("damaged");
    folder.text("run drop.json --steps 50 --save run.bin");
    folder.write("other.json", DROP.replace("[0, 2]", "[0, 3]"));
    folder.fails(2, "run other.json --resume run.bin", "saved from another scene");
    folder.fails(2, "run drop.json --resume drop.json", "not a file that `skerry run --save`");
    folder.fails(2, "run drop.json --save missing/run.bin", "missing/run.bin: ");
    let saved = fs::read(folder.0.join("run.bin")).unwrap();
    for at in [0, 8, 16, 24, 32, saved.len() / 2, saved.len() - 1] {
        let mut flipped = saved.clone();
        flipped[at] ^= 1;
        for damaged in [&flipped[..], &saved[..at]] {
            folder.write("damaged.bin", damaged);
            folder.fails(2, "run drop.json --resume damaged.bin", "damaged.bin: ");
        }
    }
}

#[test]
fn verify_names_the_first_step_that_differs_from_a_record() {
    let folder = Folder::new("verify");
    let summary = folder.text("verify drop.json --record record.json");
    for part in ["8 threads", "scalar", "rollbacks", "bytes", folder.json("run drop.json")["hash"].as_str().unwrap()] {
        assert!(summary.contains(part), "{summary}");
    }
    assert!(folder.text("verify drop.json --against record.json --threads 2").contains("the record by skerry"));
    folder.write("other.json", DROP.replace("[0, 8]", "[0, 8.000001]"));
    folder.fails(1, "verify other.json --against record.json", "first difference at step 120:");
    folder.fails(2, "verify drop.json --against record.json --steps 151", "ends at step 150");
    folder.fails(2, "verify drop.json --against drop.json", "not a record");
}
