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

    folder.write("other.json", DROP.replace(steps, r#""dt": 0.02"#));
    folder.fails(2, "run other.json --resume run.bin", "`dt` is 0.016666668, and the scene's is 0.02");

    // Actions may change, those that set gravity included.
    folder.write("heavy.json", DROP.replace(r#""actions": ["#, r#""actions": [{"step": 5, "gravity": [0, -30]}, "#));
    folder.text("run heavy.json --resume run.bin");
    folder.text("run heavy.json --steps 10 --save heavy.bin");
    assert_eq!(folder.json("run heavy.json --resume heavy.bin")["hash"], folder.json("run heavy.json")["hash"]);
    folder.text("run drop.json --resume heavy.bin");
}

#[test]
fn a_resumed_run_carries_its_trace_on() {
    let folder = Folder::new("trace");
    folder.text("run drop.json --trace whole.jsonl");
    folder.text("run drop.json --steps 60 --save run.bin --trace parts.jsonl");
    let whole = folder.read("whole.jsonl");
    // The second time, the trace already goes beyond the save. The third time, it ends in half a line.
    for cut in [0, 0, 30] {
        let before = folder.read("parts.jsonl");
        folder.write("parts.jsonl", &before[..before.len() - cut]);
        folder.text("run drop.json --resume run.bin --trace parts.jsonl");
        assert!(folder.read("parts.jsonl") == whole);
    }
    folder.text("run drop.json --resume run.bin --trace new.jsonl");
    assert!(folder.read("new.jsonl").lines().eq(whole.lines().skip(60)));
}

#[test]
fn a_read_only_file_is_kept() {
    let folder = Folder::new("read-only");
    let path = folder.0.join("kept.svg");
    folder.write("kept.svg", "kept");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    for line in ["run drop.json --save", "run drop.json --trace", "run drop.json --picture", "export debris --output"] {
        folder.fails(2, &format!("{line} kept.svg"), "read-only");
    }
    assert_eq!(folder.read("kept.svg"), "kept");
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
    use std::process::{Command, ExitStatus};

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

    /// Runs a line of the shell, in which `skerry` is the command.
    fn shell(folder: &Folder, line: &str) -> ExitStatus {
        let line = line.replace("skerry", "\"$0\"");
        Command::new("sh").current_dir(&folder.0).args(["-c", &line, env!("CARGO_BIN_EXE_skerry")]).status().unwrap()
    }

    #[test]
    fn a_link_is_followed_even_if_it_dangles() {
        let folder = Folder::new("links");
        fs::create_dir(folder.0.join("inner")).unwrap();
        for (link, target) in [("first", "inner/second"), ("inner/second", "../scene.json"), ("loop", "loop")] {
            symlink(target, folder.0.join(link)).unwrap();
        }
        for scene in ["showcase", "tumbler"] {
            folder.text(&format!("export {scene} --output first"));
            assert!(folder.0.join("first").is_symlink() && folder.0.join("inner/second").is_symlink());
            assert!(folder.read("scene.json") == folder.text(&format!("export {scene}")));
        }
        folder.fails(2, "export showcase --output loop", "loop");
    }

    #[test]
    fn what_the_shell_opened_is_added_to() {
        let folder = Folder::new("streams");
        let scene = folder.text("export showcase");
        symlink("/dev/stdout", folder.0.join("link")).unwrap();
        for output in ["/dev/stdout >>", "link >>", "/dev/stderr 2>>", "/dev/fd/3 3>>"] {
            folder.write("log", "earlier\n");
            assert!(shell(&folder, &format!("skerry export showcase --output {output} log")).success());
            assert!(folder.read("log") == format!("earlier\n{scene}"), "{output}");
        }
        // The summary follows the trace, and is not written over it.
        folder.text("run drop.json --trace alone.jsonl");
        assert!(shell(&folder, "skerry run drop.json --trace /dev/stdout > log").success());
        assert!(folder.read("log").starts_with(&(folder.read("alone.jsonl") + "scene ")));
    }

    #[test]
    fn a_wrong_file_is_refused_by_its_first_bytes() {
        let folder = Folder::new("endless");
        folder.fails(2, "diff /dev/zero /dev/zero", "neither a snapshot nor");
        folder.fails(2, "run drop.json --resume /dev/zero", "not a file that");
    }

    #[test]
    fn a_run_that_was_started_with_sigint_ignored_outlives_one() {
        let folder = Folder::new("ignored");
        // The trace is far longer than a pipe holds, so the run is under way until it has been read.
        let run = "sh -c 'trap \"\" INT; echo $$; exec \"$@\"' - skerry run drop.json --steps 5000 --save run.bin";
        let reader = "{ read pid; read line; kill -INT $pid; cat > /dev/null; }";
        assert!(shell(&folder, &format!("{run} --trace /dev/stdout | {reader}")).success());
        folder.text("run drop.json --steps 5000 --save whole.bin");
        folder.text("diff run.bin whole.bin");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_signal_during_a_write_leaves_the_old_file_and_no_other() {
        let folder = Folder::new("interrupt");
        folder.write("scene.json", "old");
        // The system ends the process once it has written this many blocks.
        let status = shell(&folder, "ulimit -c 0; ulimit -f 8; exec skerry export tumbler --output scene.json");
        assert!(status.signal().is_some());
        let mut names: Vec<_> = fs::read_dir(&folder.0).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, ["drop.json", "scene.json"]);
        assert_eq!(folder.read("scene.json"), "old");
    }
}
