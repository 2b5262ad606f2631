//! The replay's page, worked with the mouse and the keys, and judged by its pixels and its text.

use crate::driver::{Page, gallery_page};
use crate::*;
use serde_json::Value;

#[test]
#[ignore = "needs Chromium"]
fn the_controls_move_through_time_and_space() {
    let (_, mut page) = gallery_page("controls", 0.0);
    assert_eq!([page.text("clock"), page.text("notice")], ["step 0 of 120, 0.00 s", ""]);
    ["back", "forward", "forward", "forward", "back"].into_iter().for_each(|id| page.click(id, 0.5));
    page.browser.key("ArrowRight");
    assert_eq!(page.step(), 3);
    page.click("scrub", 0.5);
    assert_eq!(page.step(), 60);
    page.shows([-6.2, 4.2], shown(Class::Island(1)));

    page.choose("speed", "0.1");
    page.click("play", 0.5);
    assert!((0..3000).any(|_| page.step() > 60));
    assert_eq!(page.text("play"), "Pause");
    page.click("play", 0.5);
    let paused = page.step();
    std::thread::sleep(std::time::Duration::from_millis(400));
    assert!(paused > 60 && page.step() == paused);
    page.choose("speed", "4");
    page.click("play", 0.5);
    assert!((0..3000).any(|_| page.text("play") == "Play"));
    assert_eq!(page.step(), 120);

    let home = (page.middle, page.scale);
    page.browser.drag([300.0, 200.0], [220.0, 290.0]);
    page.middle = [home.0[0] - 80.0, home.0[1] + 90.0];
    assert_eq!(page.hover([-4.0, 4.0])[0], HOSTILE);
    let pivot = page.pixel_of([0.0, 1.0]);
    page.browser.wheel(pivot, -300.0);
    (page.middle, page.scale) = ([0, 1].map(|k| 2.0 * page.middle[k] - pivot[k]), 2.0 * page.scale);
    assert_eq!([[0.45, 1.9], [0.56, 1.9], [-0.45, 0.1]].map(|at| page.hover(at)[0].clone()), ["high", "", "low"]);
    page.click("fit", 0.5);
    (page.middle, page.scale) = home;
    assert_eq!(page.hover([9.0, 4.0])[0], "jumper");
}

#[test]
#[ignore = "needs Chromium"]
fn everything_shows_in_its_colour_far_from_the_origin() {
    let (_, mut page) = gallery_page("colours", 1e9);
    page.browser.key("ArrowRight");
    for (id, point, class) in [
        ("fluids", [-6.0, 1.0], Class::Fluid),
        ("sensors", [-3.0, 1.0], Class::Sensor),
        ("contacts", [0.5, 1.0], Class::Contact),
        ("joints", [7.0, 3.0], Class::Joint),
    ] {
        page.shows(point, shown(class));
        page.click(id, 0.5);
        assert!(!is_like(page.color_at(point), shown(class)), "{id}");
        page.click(id, 0.5);
    }
    page.shows([4.5, 2.5], BACKGROUND);
    page.shows([4.05, 2.5], shown(Class::Island(4)));
    page.shows([7.3, 3.0], shown(Class::Island(7)));
    page.shows([9.0, 1.0], shown(Class::Island(9)));

    page.browser.key("End");
    [[7.3, 3.0], [7.0, 3.0], [7.0, 2.0], [9.0, 1.0]].into_iter().for_each(|point| page.shows(point, BACKGROUND));
    page.shows([9.0, 4.0], shown(Class::Island(9)));
    for (coloring, ball, block) in [
        ("island", Class::Island(1), Class::Island(2)),
        ("sleep", Class::Awake, Class::Asleep),
        ("type", Class::Dynamic, Class::Dynamic),
    ] {
        page.choose("coloring", coloring);
        page.shows([-4.2, 4.2], shown(ball));
        page.shows([0.0, 1.5], shown(block));
        page.shows([7.0, 1.0], shown(Class::Kinematic));
    }
    let state = "dynamic, awake, island 1\nposition  999999996.000, 1000000004.000 m\nangle     0.0000 rad\n\
                 velocity  2.00, 0.00 m/s\nspin      0.00 rad/s";
    assert_eq!(page.hover([-4.0, 4.0])[1], state);
    assert!(page.hover([0.0, 1.5])[1].starts_with("dynamic, asleep, island 2\n"));
    assert_eq!([[5.0, -0.5], [-6.0, 1.0], [7.0, 3.0]].map(|at| page.hover(at)[0].clone()), ["body 0", "pool", ""]);
}

#[test]
#[ignore = "needs Chromium"]
fn names_stay_text() {
    let (folder, mut page) = gallery_page("names", 0.0);
    assert_eq!([page.hover([-8.0, 4.0])[0].clone(), page.text("title")], [HOSTILE, "<b>&.json"]);
    assert_eq!(page.browser.value("[document.title, document.images.length]"), json!(["<b>&.json", 0]));
    page.browser.open(&folder.0.join("last.svg"));
    let titles = "[...document.querySelectorAll('path title')].slice(0, 3).map(title => title.textContent)";
    assert_eq!(page.browser.value(titles), json!(["pool", "gate", HOSTILE]));
    assert_eq!(page.browser.value("document.querySelectorAll('parsererror, img').length"), 0);
}

#[test]
#[ignore = "needs Chromium"]
fn a_thinned_and_resumed_crowd_is_where_its_trace_says() {
    let folder = Folder::new("crowd");
    let speck = |k: u32| {
        let position = [-9.0 + 0.3 * f64::from(k % 60), 0.25 * f64::from(k / 60)];
        json!({"position": position, "velocity": [0.1, 0.05], "angular_velocity": 1, "shapes": [{"box": [0.14, 0.14]}]})
    };
    let mut bodies: Vec<Value> = (0..1200).map(speck).collect();
    bodies[630]["name"] = json!("probe");
    folder.write("crowd.json", json!({"gravity": [0, 0], "steps": 207, "bodies": bodies}).to_string());
    folder.text("run crowd.json --steps 10 --save start");
    folder.text(&format!(
        "run crowd.json --resume start --trace trace --replay run.html --replay-limit 0.7 {}",
        view(0.0)
    ));
    let trace: Vec<Value> = folder.read("trace").lines().map(|line| line.parse().unwrap()).collect();

    let mut page = Page::open(&folder);
    assert!(page.text("notice").contains("thinned to one step in 4, 51 frames of 198"), "{}", page.text("notice"));
    for (key, step) in [("ArrowRight", 14), ("End", 207), ("ArrowLeft", 206), ("ArrowLeft", 202)] {
        page.browser.key(key);
        assert_eq!(page.step(), step);
        let probe = &trace[step as usize - 11]["bodies"]["probe"];
        let [x, y]: [f64; 2] = serde_json::from_value(probe["position"].clone()).unwrap();
        page.shows([x, y], shown(Class::Island(630)));
        page.shows([x + 0.15, y + 0.125], BACKGROUND);
        let [name, state] = page.hover([x, y]);
        assert!(name == "probe" && state.contains(&format!("position  {x:.4}, {y:.4}")), "{name}: {state}");
    }
}

/// Prints what a frame costs at 20,000 bodies, which is too noisy to assert.
#[test]
#[ignore = "needs Chromium"]
fn twenty_thousand_bodies_play() {
    let folder = Folder::new("large");
    folder.text("run mixers --steps 30 --replay run.html");
    let mut page = Page::open(&folder);
    let timed = "(() => {
        const times = Array.from({length: 60}, (_, k) => {
            const start = performance.now();
            player.step = k / 2;
            render();
            stage.context.getImageData(0, 0, 1, 1);
            return performance.now() - start;
        });
        return [stage.seenCount, times.sort((a, b) => a - b)[30]];
    })()";
    assert_eq!(page.browser.value("stage.seenCount"), 20_800);
    for _ in 0..4 {
        let result = page.browser.value(timed);
        println!("{} shapes in view: {:.1} ms a frame", result[0], result[1].as_f64().unwrap());
        page.browser.wheel(page.middle, -300.0);
    }
}
