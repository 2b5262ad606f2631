//! The part of the world with which a replay opens.

use crate::*;
use serde_json::Value;

fn floor(width: f64) -> Value {
    json!({"type": "static", "position": [0, -0.5], "shapes": [{"box": [width, 1]}]})
}

fn ball(velocity: [f64; 2]) -> Value {
    json!({"name": "ball", "position": [0, 0.5], "velocity": velocity, "shapes": [{"circle": 0.25}]})
}

fn beside_a_stack(floor_width: f64, ball: Value) -> Value {
    let boxes = (0..5).map(|k| json!({"position": [3.0, 0.5 + f64::from(k)], "shapes": [{"box": [1, 1]}]}));
    [floor(floor_width), ball].into_iter().chain(boxes).collect()
}

/// The view's left, bottom, right and top, and the ball's place after each step.
fn record(folder: &Folder, scene: &Value, options: &str) -> ([f64; 4], Vec<[f64; 2]>) {
    folder.write("scene.json", scene.to_string());
    folder.text(&format!("run scene.json --threads 1 --replay run.html --trace trace {options}"));
    let page = folder.read("run.html");
    let summary = page.split(r#"<script id="summary" type="application/json">"#).nth(1).unwrap();
    let mut summary: Value = summary.split("</script>").next().unwrap().parse().unwrap();
    let place = |line: &str| line.parse::<Value>().unwrap()["bodies"]["ball"]["position"].take();
    let path = folder.read("trace").lines().map(place).collect();
    (serde_json::from_value(summary["view"].take()).unwrap(), serde_json::from_value(path).unwrap())
}

fn holds([left, bottom, right, top]: [f64; 4], [x, y]: [f64; 2]) -> bool {
    (left..right).contains(&x) && (bottom..top).contains(&y)
}

#[test]
fn a_thrown_ball_stays_in_view() {
    let folder = Folder::new("thrown");
    let far = json!({"name": "ball", "position": [1e9, 1e9], "velocity": [5, 20], "shapes": [{"circle": 0.25}]});
    for scene in [
        json!({"steps": 300, "bodies": [floor(200.0), ball([12.0, 20.0])]}),
        json!({"steps": 420, "bodies": beside_a_stack(10.0, ball([0.0, 30.0]))}),
        json!({"steps": 100, "bodies": beside_a_stack(10.0, ball([0.0, 60.0]))}),
        json!({"steps": 300, "bodies": beside_a_stack(400.0, ball([-20.0, 20.0]))}),
        json!({"steps": 400, "bodies": [ball([12.0, 20.0])]}),
        json!({"steps": 240, "bodies": [far]}),
        json!({"steps": 240, "gravity": [0, 10], "bodies": [ball([3.0, -20.0])]}),
        json!({"steps": 240, "gravity": [0, 0], "bodies": [floor(4.0), ball([9.0, 20.0])]}),
    ] {
        let (view, path) = record(&folder, &scene, "");
        assert!(path.iter().all(|&place| holds(view, place)), "{view:?} for {scene}");
        assert!(view[2] - view[0] < 150.0 && view[3] - view[1] < 150.0, "{view:?} for {scene}");
    }
}

#[test]
fn a_ball_that_misses_the_level_is_in_view_until_it_falls_past() {
    let scene = json!({"steps": 600, "bodies": [floor(10.0), ball([12.0, 20.0])]});
    let (view, path) = record(&Folder::new("missed"), &scene, "");
    assert!(path.iter().all(|&place| holds(view, place) || place[1] < -1.0), "{view:?}");
    assert!(view[1] > -10.0 && path[599][1] < -250.0, "{view:?}");
}

#[test]
fn a_body_that_is_lost_does_not_shrink_the_others() {
    let folder = Folder::new("lost");
    for velocity in [[-6.0, 0.0], [-300.0, 0.0], [0.0, 900.0]] {
        let scene = json!({"steps": 600, "bodies": beside_a_stack(10.0, ball(velocity))});
        let (view, path) = record(&folder, &scene, "");
        assert!(!holds(view, path[599]) && holds(view, [3.0, 5.0]), "{view:?}");
        assert!(view[2] - view[0] < 20.0 && view[3] - view[1] < 20.0, "{view:?} for {velocity:?}");
    }
}

#[test]
fn a_fall_off_the_level_of_any_length_leaves_the_view_on_the_level() {
    let folder = Folder::new("short-falls");
    for steps in (120..300).step_by(30) {
        let scene = json!({"steps": steps, "bodies": beside_a_stack(10.0, ball([-6.0, 0.0]))});
        let (view, path) = record(&folder, &scene, "");
        assert!(view[1] > -4.0, "{view:?} for a fall to {:?}", path.last());
    }
}

#[test]
fn the_view_does_not_depend_on_thinning_and_a_given_one_is_kept() {
    let folder = Folder::new("view-thinned");
    let scene = json!({"steps": 2000, "bodies": beside_a_stack(10.0, ball([0.0, 30.0]))});
    let (whole, _) = record(&folder, &scene, "");
    let (thinned, _) = record(&folder, &scene, "--replay-limit 0.1");
    assert!(folder.read("run.html").contains("thinned to one step in"));
    assert_eq!(whole, thinned);
    assert_eq!(record(&folder, &scene, "--view -1,-2,3,4").0, [-1.0, -2.0, 3.0, 4.0]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium"]
fn a_thrown_ball_is_drawn_in_every_frame_on_a_phone() {
    let folder = Folder::new("thrown-page");
    record(&folder, &json!({"steps": 300, "bodies": [floor(200.0), ball([12.0, 20.0])]}), "");
    let mut page = crate::driver::Page::open_on_phone(&folder, [390, 760]);
    let frames_with_the_ball = "recording.steps.filter((step) => {
        player.step = step;
        render();
        return shapesOf(stage, 1).some(({x, y}) => stage.sees(x, y, 0));
    }).length";
    assert_eq!(page.browser.value(frames_with_the_ball), 301);
}
