//! The marks on the slider, for removed bodies and broken joints.

use crate::driver::{Page, gallery_page};
use crate::*;
use serde_json::Value;

#[test]
#[ignore = "needs Chromium"]
fn a_removal_is_marked_where_the_slider_shows_it() {
    let (_, mut page) = gallery_page("removal", 0.0);
    // The joint that went with the body did not break.
    assert_eq!(page.all("#marks i", "title"), json!(["step 61: doomed was removed"]));
    let mark = page.middles("#marks i")[0];
    let on_slider = [mark[0], page.middles("#scrub")[0][1]];
    for at in [mark, on_slider] {
        page.browser.key("Home");
        assert_eq!(page.text("news"), "");
        page.browser.drag(at, at);
        assert_eq!(page.step(), 61);
        assert_eq!(page.text("news"), "step 61: doomed was removed");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_body_that_diverges_is_marked_once() {
    let folder = Folder::new("diverged");
    let bodies = json!([{"name": "wild", "gravity_scale": 1e15, "shapes": [{"circle": 0.5}]}]);
    let actions = json!([{"step": 5, "gravity": [1e15, -1e15]}, {"step": 9, "body": "wild", "remove": true}]);
    folder
        .write("wild.json", json!({"gravity": [0, 0], "steps": 20, "bodies": bodies, "actions": actions}).to_string());
    folder.text("run wild.json --replay run.html");
    assert_eq!(Page::open(&folder).all("#marks i", "title"), json!(["step 5: wild diverged"]));
}

/// Loads that break their ropes one by one as they are jerked, above a crowd that makes the frames costly.
fn ropes() -> String {
    let load = |k: u32| json!({"name": format!("<i>{k}"), "position": [3 * k, 10], "shapes": [{"box": [1, 1]}]});
    let speck = |k: u32| json!({"position": [k, -9], "velocity": [0, -1], "shapes": [{"circle": 0.2}]});
    let bodies: Vec<Value> =
        [json!({"type": "static"})].into_iter().chain((1..4).map(load)).chain((0..300).map(speck)).collect();
    let joints: Vec<Value> =
        (1..4).map(|k| json!({"type": "revolute", "a": 0, "b": k, "at": [3 * k, 10], "break_force": 10})).collect();
    let jerks = [5, 43, 90].into_iter().zip(1..).map(|(step, k)| json!({"step": step, "body": k, "velocity": [0, 9]}));
    let removals = (4..104).map(|k| json!({"step": 125, "body": k, "remove": true}));
    let actions: Vec<Value> = jerks.chain(removals).chain([json!({"step": 150, "body": 1, "remove": true})]).collect();
    json!({"gravity": [0, 0], "steps": 150, "bodies": bodies, "joints": joints, "actions": actions}).to_string()
}

#[test]
#[ignore = "needs Chromium"]
fn a_thinned_and_resumed_replay_marks_the_exact_steps() {
    let folder = Folder::new("ropes");
    folder.write("ropes.json", ropes());
    folder.text("run ropes.json --steps 10 --save start");
    folder.text("run ropes.json --resume start --trace trace --replay run.html --replay-limit 0.1");
    assert!(folder.read("run.html").len() <= 100_000);
    let trace = folder.read("trace");
    let breaks = trace.lines().zip(11..).filter(|(line, _)| line.contains("joint_broke")).map(|(_, step)| step);
    assert_eq!(breaks.collect::<Vec<_>>(), [43, 90]);

    let mut page = Page::open_on_phone(&folder, [390, 760]);
    page.browser.key("ArrowRight");
    let stride = page.step() - 10;
    assert!(stride >= 4, "{stride}");
    let first_to_show = |step: u32| 10 + (step - 10).next_multiple_of(stride);
    let many = (4..7).map(|k| format!("step 125: body {k} was removed\n")).collect::<String>() + "and 97 more";
    let all = Vec::from_iter((4..104).map(|k| format!("step 125: body {k} was removed"))).join("\n");
    let marks = [
        (first_to_show(43), "step 43: joint 1 (body 0 to <i>2) broke"),
        (first_to_show(90), "step 90: joint 2 (body 0 to <i>3) broke"),
        (first_to_show(125), many.as_str()),
        (150, "step 150: <i>1 was removed"),
    ];
    assert_eq!(page.all("#marks i", "title"), json!(marks.map(|(_, news)| news)));
    assert_eq!(page.all("#marks i", "className"), json!(["broke", "broke", "removed", "removed"]));
    let button = page.middles("#next-mark")[0];
    for (step, news) in marks.into_iter().chain([marks[0]]) {
        page.browser.tap(button);
        assert_eq!(page.step(), step);
        assert_eq!(page.text("news"), if news == many { &all } else { news });
    }
    for (key, step) in [("p", 150), ("p", marks[2].0), ("ArrowLeft", marks[2].0 - stride), ("n", marks[2].0)] {
        page.browser.key(key);
        assert_eq!(page.step(), step);
    }
    // The long list scrolls, and is never cut off at the side.
    let overflow = page.browser.value(
        "(({scrollHeight, clientHeight, scrollWidth, clientWidth}) =>
        [scrollHeight > clientHeight, scrollWidth > clientWidth])(document.getElementById('news'))",
    );
    assert_eq!(overflow, json!([true, false]));
    let [x, y] = page.middles("#marks i")[1];
    page.browser.tap([x + 18.0, y - 12.0]);
    assert_eq!(page.step(), marks[1].0);
}

#[test]
#[ignore = "needs Chromium"]
fn a_run_that_loses_nothing_has_no_marks_and_one_that_loses_thousands_has_few() {
    let folder = Folder::new("many-losses");
    let bodies: Vec<Value> = (0..2000).map(|k| json!({"type": "static", "position": [k, 0]})).collect();
    let actions: Vec<Value> = (0..2000).map(|k| json!({"step": k + 2, "body": k, "remove": true})).collect();
    folder.write("scene.json", json!({"steps": 2001, "bodies": bodies, "actions": actions}).to_string());
    folder.text("run scene.json --steps 1 --replay run.html");
    let mut page = Page::open(&folder);
    ["n", "p"].into_iter().for_each(|key| page.browser.key(key));
    assert_eq!(page.step(), 0);
    assert!(page.middles("#marks i").is_empty() && page.text("next-mark").is_empty());

    folder.text("run scene.json --replay run.html");
    page.reload(&folder);
    assert_eq!(page.middles("#marks i").len(), 301);
    ["n", "n", "n"].into_iter().for_each(|key| page.browser.key(key));
    assert_eq!(page.text("news"), "step 4: body 2 was removed");
    let in_play = "Object.assign(player, {step: 50, isPlaying: true}), render(), player.isPlaying = false,
        document.getElementById('news').textContent";
    let newest = (48..=50).map(|step| format!("step {step}: body {} was removed\n", step - 2)).collect::<String>();
    assert_eq!(page.browser.value(in_play), newest + "and 46 more");
}

#[test]
#[ignore = "needs Chromium"]
fn a_failed_run_says_why_it_ends() {
    let folder = Folder::new("failed-page");
    let bodies: Vec<_> = (0..30).map(|k| json!({"position": [9 * k, 0], "shapes": [{"circle": 1}]})).collect();
    let actions: Vec<_> = (0..30).map(|k| json!({"step": 5, "body": k, "position": [0, 0]})).collect();
    folder.write("crowd.json", json!({"pair_budget": [10, 0], "bodies": bodies, "actions": actions}).to_string());
    folder.fails(1, "run crowd.json --replay run.html", "step 5");
    let mut page = Page::open(&folder);
    assert!(page.text("failure").starts_with("The run failed at step 5: more than 10 pairs"));
    folder.text("run crowd.json --steps 4 --replay run.html");
    page.reload(&folder);
    assert_eq!(page.text("failure"), "");
}
