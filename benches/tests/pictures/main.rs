//! `skerry run --picture` and `--replay`. The tests of the page need Chromium, and run with `-- --ignored`.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod clock;
#[cfg(unix)]
mod colors;
#[cfg(unix)]
mod driver;
mod first_view;
#[cfg(unix)]
mod keys;
#[cfg(unix)]
mod losses;
#[cfg(unix)]
mod page;
#[path = "../support/mod.rs"]
mod support;
#[cfg(unix)]
mod touch;
#[cfg(unix)]
mod y_down;

use serde_json::json;
use skerry2d::draw::Class;
use std::fs;
use support::{DROP, Folder};
use tiny_skia::Pixmap;

const HOSTILE: &str = "</script></title><img src=x onerror=\"document.title='run'\"><!-- &amp; ]]> {film} \u{2028}é";

/// Without gravity, so every position has a closed form. `far` is added to each.
fn gallery(far: f64) -> String {
    let at = |x: f64, y: f64| [far + x, far + y];
    let ell = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]];
    let block = [json!({"box": [1, 1]})];
    let bodies = json!([
        {"type": "static", "position": at(0.0, -1.0), "shapes": [{"box": [2000, 2]}]},
        {"name": HOSTILE, "position": at(-8.0, 4.0), "velocity": [2, 0], "shapes": [{"circle": 0.5}]},
        {"name": "low", "position": at(0.0, 0.5), "shapes": block},
        {"name": "high", "position": at(0.0, 1.5), "shapes": block},
        {"name": "ell", "position": at(3.0, 1.0), "shapes": [{"polygon": ell, "radius": 0.1}]},
        {"name": "pool", "type": "static", "position": at(-6.0, 1.0), "shapes": [{"box": [2, 2], "fluid": {}}]},
        {"name": "gate", "type": "static", "position": at(-3.0, 1.0), "shapes": [{"box": [2, 2], "sensor": true}]},
        {"name": "doomed", "position": at(7.0, 3.0), "shapes": block},
        {"name": "post", "type": "kinematic", "position": at(7.0, 1.0), "shapes": block},
        {"name": "jumper", "position": at(9.0, 1.0), "shapes": block},
    ]);
    let actions = json!([
        {"step": 61, "body": "doomed", "remove": true},
        {"step": 91, "body": "jumper", "position": at(9.0, 4.0)},
    ]);
    let joints = json!([{"type": "distance", "a": "doomed", "b": "post"}]);
    json!({"gravity": [0, 0], "steps": 120, "bodies": bodies, "joints": joints, "actions": actions}).to_string()
}

fn view(far: f64) -> String {
    format!("--view {},{},{},{}", far - 10.0, far - 1.0, far + 10.0, far + 5.0)
}

/// As it looks over the background.
fn shown(class: Class) -> [u8; 3] {
    let (color, background) = (class.color().map(u32::from), [0x14, 0x18, 0x21]);
    [0, 1, 2].map(|k| ((color[k] * color[3] + background[k] * (255 - color[3])) / 255) as u8)
}

const BACKGROUND: [u8; 3] = [0x14, 0x18, 0x21];

fn is_like(found: [u8; 3], expected: [u8; 3]) -> bool {
    (0..3).all(|k| found[k].abs_diff(expected[k]) <= 3)
}

#[test]
fn a_png_shows_the_last_step_near_and_far() {
    let folder = Folder::new("png");
    for (far, coloring, [ball, block]) in [
        (0.0, "island", [Class::Island(1), Class::Island(2)]),
        (1e9, "sleep", [Class::Awake, Class::Asleep]),
        (-1e6, "type", [Class::Dynamic; 2]),
    ] {
        folder.write("gallery.json", gallery(far));
        folder.text(&format!("run gallery.json --picture last.PNG --color-by {coloring} {}", view(far)));
        let image = Pixmap::load_png(folder.0.join("last.PNG")).unwrap();
        assert_eq!([image.width(), image.height()], [1600, 480]);
        for ([x, y], expected) in [
            ([-4.2, 4.2], shown(ball)),
            ([-4.42, 4.42], BACKGROUND),
            ([0.0, 0.5], shown(block)),
            ([0.0, 1.5], shown(block)),
            ([0.5, 1.0], shown(Class::Contact)),
            ([4.5, 2.5], BACKGROUND),
            ([-9.99, -0.5], shown(Class::Static)),
            ([-6.0, 1.0], shown(Class::Fluid)),
            ([-3.0, 1.0], shown(Class::Sensor)),
            ([7.0, 1.0], shown(Class::Kinematic)),
            ([7.0, 3.0], BACKGROUND),
            ([9.0, 1.0], BACKGROUND),
        ] {
            let pixel = image.pixel((80.0 * (x + 10.0)) as u32, (80.0 * (5.0 - y)) as u32).unwrap();
            assert!(is_like([pixel.red(), pixel.green(), pixel.blue()], expected), "{far}: {pixel:?} at {x}, {y}");
        }
    }
}

#[test]
fn an_svg_keeps_names_as_text_and_frames_what_moves() {
    let folder = Folder::new("svg");
    folder.write("gallery.json", gallery(0.0).replace("post", "a\\u0000b"));
    folder.text("run gallery.json --picture last.svg");
    let svg = folder.read("last.svg");
    assert!(svg.contains("<title>&#60;/script&#62;&#60;/title&#62;&#60;img src=x onerror=&#34;"), "{svg}");
    assert!(svg.contains("<title>a\u{fffd}b</title>") && !svg.contains("<img") && !svg.contains("doomed"), "{svg}");
    // Framed whole, the floor would leave a block less than one pixel.
    let block = svg.lines().find(|line| line.contains("<title>low<")).unwrap();
    let xs =
        block.split('"').nth(1).unwrap()[1..].split([' ', ',']).step_by(2).map(|x| x.parse::<f32>().unwrap() as u32);
    assert!(xs.clone().max().unwrap() - xs.min().unwrap() > 30, "{block}");
}

#[test]
fn a_body_that_falls_off_does_not_shrink_the_picture() {
    let folder = Folder::new("stray");
    let staying = [
        json!({"type": "static", "shapes": [{"box": [10, 1]}]}),
        json!({"position": [0, 1], "shapes": [{"box": [1, 1]}]}),
    ];
    let stray = json!({"position": [7, 1], "shapes": [{"circle": 0.5}]});
    for (name, bodies) in [("with", json!([staying[0], staying[1], stray])), ("without", json!(staying))] {
        folder.write("scene.json", json!({"steps": 600, "bodies": bodies}).to_string());
        folder.text(&format!("run scene.json --picture {name}.png"));
    }
    let [with, without] = ["with.png", "without.png"].map(|name| Pixmap::load_png(folder.0.join(name)).unwrap());
    assert!(with == without);
}

#[test]
#[cfg(unix)]
fn a_replaced_file_keeps_its_permissions() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::new("private");
    folder.write("old.svg", "old");
    fs::set_permissions(folder.0.join("old.svg"), PermissionsExt::from_mode(0o600)).unwrap();
    folder.text("run showcase --steps 1 --picture old.svg");
    assert!(folder.read("old.svg").ends_with("</svg>\n"));
    assert_eq!(fs::metadata(folder.0.join("old.svg")).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn odd_scenes_are_drawn_too() {
    let folder = Folder::new("odd");
    for bodies in [
        json!([]),
        json!([{}, {"enabled": false, "shapes": [{"circle": 1}]}]),
        json!([{"position": [1e15, -1e15], "shapes": [{"circle": 1e-9}]}]),
        json!([{"type": "static", "shapes": [{"circle": 1e9}]}, {"position": [0, 1e9], "shapes": [{"circle": 1e-3}]}]),
    ] {
        folder.write("odd.json", json!({"steps": 2, "bodies": bodies}).to_string());
        folder.text("run odd.json --picture odd.svg --replay odd.html");
        let svg = folder.read("odd.svg");
        assert!(svg.ends_with("</svg>\n") && !svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        assert!(
            !folder.read("odd.html").lines().any(|line| line.starts_with("<script id=\"cast") && line.contains("null"))
        );
    }
}

#[test]
fn a_bad_name_is_found_before_the_run_and_harms_no_file() {
    let folder = Folder::new("bad");
    folder.write("scene.svg", DROP);
    folder.write("old.png", "old");
    fs::create_dir(folder.0.join("folder.png")).unwrap();
    for (options, cause) in [
        ("--picture last.jpg", "must end in .png or .svg"),
        ("--picture old.png --replay run", "must end in .html"),
        ("--picture missing/last.png", "missing/last.png: "),
        ("--replay missing/run.html", "missing/run.html: "),
        ("--picture folder.png", "this is a folder"),
        ("--picture new.png/", "this is a folder"),
        ("--picture scene.svg", "would be overwritten"),
        ("--picture old.png --trace ./old.png", "two outputs"),
        ("--picture old.png --view 1,2,3", "four numbers"),
        ("--picture old.png --view 1,2,1,4", "RIGHT must be greater than LEFT"),
        ("--picture old.png --view 1,4,3,2", "only with --y-down may BOTTOM be the greater"),
        ("--picture old.png --view 1,2,3,2 --y-down", "and TOP than BOTTOM"),
        ("--y-down", "--picture"),
        ("--replay run.html --replay-limit 0", "from 0.1 to 500"),
        ("--color-by sleep", "--picture"),
    ] {
        folder.fails(2, &format!("run scene.svg --steps 1000000000000 {options}"), cause);
    }
    assert_eq!([folder.read("scene.svg"), folder.read("old.png")], [DROP, "old"]);
    assert_eq!(fs::read_dir(&folder.0).unwrap().count(), 4);
}

#[test]
fn a_replay_is_thinned_to_its_limit_and_changes_no_result() {
    let folder = Folder::new("thin");
    let line = "run mixers --scale 0.005 --steps 401 --threads 1";
    let [report, remark] = folder.exits(0, &format!("{line} --json --replay run.html --replay-limit 0.2"));
    assert!(report.contains(folder.json(line)["hash"].as_str().unwrap()));
    let page = folder.read("run.html");
    assert!((100_000..=200_000).contains(&page.len()), "{}", page.len());
    let notice = remark.strip_prefix("note: ").unwrap().trim_end();
    assert!(notice.contains("thinned to one step in") && page.contains(notice), "{remark}");
    assert_eq!(folder.exits(0, &format!("{line} --replay run.html"))[1], "");

    let [_, remark] = folder.exits(0, "run debris --scale 0.1 --steps 3 --replay run.html --replay-limit 0.1");
    assert!(remark.contains("only its first and last frames"), "{remark}");
}

#[test]
fn a_failed_run_is_drawn_up_to_its_last_good_step() {
    let folder = Folder::new("failed");
    let bodies: Vec<_> = (0..30).map(|k| json!({"position": [9 * k, 0], "shapes": [{"circle": 1}]})).collect();
    let actions: Vec<_> = (0..30).map(|k| json!({"step": 5, "body": k, "position": [0, 0]})).collect();
    folder.write("crowd.json", json!({"pair_budget": [10, 0], "bodies": bodies, "actions": actions}).to_string());
    folder.fails(1, "run crowd.json --picture last.svg --replay run.html", "step 5: more than 10 pairs");
    assert!(folder.read("last.svg").contains("step 4</title>") && folder.read("run.html").ends_with("</html>\n"));
}

#[test]
fn in_the_showcase_the_car_clears_the_water_and_the_ragdolls_float() {
    let report = Folder::new("showcase").json("run showcase --threads 1 --steps 160");
    let at = |name: &str, axis: usize| report["bodies"][name]["position"][axis].as_f64().unwrap();
    assert!(at("car", 0) > 5.2 && at("swimmer's torso", 1).abs() < 0.4 && at("stone", 1) < -1.5, "{report}");
    assert!(skerry2d_harness::scenes::BENCHMARKS.iter().all(|scene| scene.name() != "showcase"));
}
