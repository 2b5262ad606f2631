//! The command never loses a file, mixes two up, or leaves one behind.

#[allow(dead_code, reason = "the other test files use the rest")]
mod support;

use std::fs;
use support::{DROP, Folder};

#[test]
fn a_save_is_refused_by_any_scene_that_starts_differently() {
    let folder = Folder::new("lineage");
    folder.text("run drop.json --steps 140 --save run.bin");
    let steps = r#""steps": 150"#;
    let ball = r#""circle": 0.5"#;
    for (old, new) in [
        (ball, r#""circle": 0.6"#),
        (ball, r#""box": [1, 1]"#),
        (ball, r#""circle": 0.5, "friction": 0"#),
        (r#""name": "ball""#, r#""name": "ball", "gravity_scale": 2"#),
        // The load was removed before the save.
        ("[1, 1]", "[1, 2]"),
        (steps, r#""gravity": [0, -9]"#),
        (steps, r#""substeps": 8"#),
        (steps, r#""max_boost": 8"#),
    ] {
        folder.write("other.json", DROP.replace(old, new));
        folder.fails(2, "run other.json --resume run.bin", "saved from another scene");
    }

    // Actions may change, those that set gravity included.
    folder.write("heavy.json", DROP.replace(r#""actions": ["#, r#""actions": [{"step": 5, "gravity": [0, -30]}, "#));
    folder.text("run heavy.json --resume run.bin");
    folder.text("run heavy.json --steps 10 --save heavy.bin");
    assert_eq!(folder.json("run heavy.json --resume heavy.bin")["hash"], folder.json("run heavy.json")["hash"]);
    folder.text("run drop.json --resume heavy.bin");
}

#[test]
fn diff_names_the_body_and_the_field() {
    let folder = Folder::new("diff");
    folder.write("other.json", DROP.replace(r#""name": "ball""#, r#""name": "ball", "angle": 0.5"#));
    folder.text("run drop.json --steps 3 --save a.bin");
    folder.text("run other.json --steps 3 --save b.bin");
    folder.write("a.snapshot", &fs::read(folder.0.join("a.bin")).unwrap()[32..]);
    assert_eq!(folder.text("diff a.bin a.snapshot"), "the states are the same\n");
    assert_eq!(folder.exits(1, "diff a.snapshot b.bin")[0], "body 1v0: angle is 0.0 against 0.5\n");

    folder.text("run drop.json --save b.bin");
    let [lines, summary] = folder.exits(1, "diff a.bin b.bin --limit 2");
    assert!(lines.lines().count() == 2 && summary.contains("--limit let 2"), "{lines}{summary}");
    folder.write("short.bin", "SKERRUN1");
    for file in ["drop.json", "missing.bin", "short.bin"] {
        folder.fails(2, &format!("diff a.bin {file}"), file);
    }
}

#[test]
fn a_scene_named_like_a_formula_is_text_in_csv() {
    let folder = Folder::new("formula");
    for name in ["=1+1", "+1", "@A1", "-1"] {
        folder.write(name, DROP);
        let csv = folder.text(&format!("bench --csv --steps 2 --threads 1 --rounds 1 -- {name}"));
        assert!(csv.lines().nth(1).unwrap().starts_with(&format!("'{name},")), "{csv}");
    }
}

#[cfg(unix)]
mod unix {
    use super::*;
    use std::os::unix::fs::symlink;
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    #[test]
    fn a_run_whose_trace_loses_its_reader_still_writes_its_files() {
        let folder = Folder::new("head");
        folder.text("run drop.json --save whole.bin");
        let mut command = folder.command("run drop.json --trace /dev/stdout --save run.bin --picture end.svg");
        let mut child = command.args(["--steps", "5000"]).stdout(std::process::Stdio::piped()).spawn().unwrap();
        // As `head` does. The trace is far longer than a pipe holds.
        std::io::Read::read_exact(&mut child.stdout.take().unwrap(), &mut [0; 100]).unwrap();
        assert!(child.wait().unwrap().success());
        folder.text("run drop.json --steps 5000 --save whole.bin");
        folder.text("diff run.bin whole.bin");
        assert!(folder.read("end.svg").starts_with("<svg"));
    }

    #[test]
    fn two_spellings_of_one_file_are_refused() {
        let folder = Folder::new("spellings");
        let path = |name: &str| folder.0.join(name);
        fs::create_dir(path("inner")).unwrap();
        symlink(".", path("here"))
            .and(symlink("out", path("dangling")))
            .and(symlink("drop.json", path("soft")))
            .unwrap();
        folder.write("old", "kept");
        fs::hard_link(path("drop.json"), path("hard")).and(fs::hard_link(path("old"), path("twin"))).unwrap();
        for (trace, save) in
            [("out", "./out"), ("out", "inner/../out"), ("here/out", "out"), ("dangling", "out"), ("old", "twin")]
        {
            folder.fails(2, &format!("run drop.json --trace {trace} --save {save}"), "two outputs");
        }
        for trace in ["hard", "soft", "here/drop.json", "inner/../drop.json"] {
            folder.fails(2, &format!("run drop.json --trace {trace}"), "would be overwritten");
        }
        assert!(folder.read("drop.json") == DROP && folder.read("old") == "kept" && !path("out").exists());
        folder.text("run drop.json --trace /dev/null --save /dev/null");
    }

    #[test]
    fn ctrl_c_during_a_write_leaves_no_temporary_file() {
        let folder = Folder::new("interrupt");
        // The watcher may miss the moment, and the command then ends by itself.
        let was_caught = (0..100).any(|_| {
            let mut child = folder.command("export tumbler --output scene.json").spawn().unwrap();
            let script = format!("until [ -e .tmp* ]; do :; done; kill -INT {}", child.id());
            let mut watcher = Command::new("sh").current_dir(&folder.0).args(["-c", &script]).spawn().unwrap();
            let status = child.wait().unwrap();
            watcher.kill().and(watcher.wait()).unwrap();
            status.signal() == Some(2)
        });
        assert!(was_caught);
        let mut names: Vec<_> = fs::read_dir(&folder.0).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, ["drop.json", "scene.json"]);
        assert_eq!(folder.read("scene.json"), folder.text("export tumbler"));
    }
}
