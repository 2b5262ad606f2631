//! Selecting a body, and the page on a phone.

use crate::driver::{Page, gallery_page, gallery_replay};
use crate::*;

const PHONE: [u32; 2] = [390, 760];
const CONTROLS: &str = "button, select, label, #scrub";

fn shifted([x, y]: [f64; 2], right: f64, down: f64) -> [f64; 2] {
    [x + right, y + down]
}

fn view_of(page: &mut Page) -> [f64; 3] {
    serde_json::from_value(page.browser.value("[stage.x, stage.y, stage.scale]")).unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn a_tap_that_wanders_selects_and_a_drag_or_a_pinch_moves_the_view() {
    let mut page = Page::open_on_phone(&gallery_replay("taps", 0.0), PHONE);
    let home = view_of(&mut page);
    for (point, wander, name) in [
        ([7.0, 3.0], 1.0, "doomed"),
        ([9.0, 1.0], 7.0, "jumper"),
        ([3.0, 7.0], 1.0, ""),
        ([-6.0, 1.3], 2.0, "pool"),
        // A finger is wide: this is on the floor, just under a block.
        ([0.0, -0.3], 0.0, "low"),
        ([-3.0, -1.5], 0.0, "body 0"),
    ] {
        let at = page.pixel_of(point);
        page.browser.touch(&[[at], [shifted(at, wander, wander)]]);
        assert_eq!(page.text("tip-name"), name);
        assert_eq!(view_of(&mut page), home);
    }

    let at = page.pixel_of([7.0, 3.0]);
    page.browser.touch(&[[at], [shifted(at, -5.0, 0.0)], [shifted(at, -39.0, 0.0)]]);
    assert!((view_of(&mut page)[0] - 2.0).abs() < 1e-3);
    let apart = |gap: f64| [-gap, gap].map(|right| shifted(page.middle, right, 0.0));
    let pinch = [apart(30.0), apart(45.0), apart(60.0)];
    page.browser.touch(&pinch);
    assert!((view_of(&mut page)[2] / home[2] - 2.0).abs() < 1e-3);
    assert_eq!(page.text("tip-name"), "body 0");
}

#[test]
#[ignore = "needs Chromium"]
fn a_tapped_body_stays_selected_as_it_moves_leaves_the_view_or_is_removed() {
    let mut page = Page::open_on_phone(&gallery_replay("selected", 0.0), PHONE);
    page.browser.tap(page.pixel_of([-8.0, 4.0]));
    page.choose("speed", "4");
    let play = page.middles("#play")[0];
    page.browser.tap(play);
    assert!((0..3000).any(|_| page.step() == 120));
    assert_eq!(page.text("tip-name"), HOSTILE);
    assert!(page.text("tip-state").contains("position  -4.000, 4.000"));

    page.browser.key("Home");
    page.browser.tap(page.pixel_of([7.0, 3.0]));
    page.browser.key("End");
    assert_eq!([page.text("tip-name"), page.text("tip-state")], ["doomed", "was removed at step 61"]);
    page.browser.key("Home");
    page.browser.touch(&[[page.middle], [shifted(page.middle, 150.0, 0.0)]]);
    assert!(page.text("tip-state").contains("position  7.000, 3.000"));
}

#[test]
#[ignore = "needs Chromium"]
fn a_click_selects_until_escape_and_the_state_does_not_hide_the_body() {
    let (_, mut page) = gallery_page("clicked-body", 0.0);
    let at = page.pixel_of([9.0, 1.0]);
    page.browser.drag(at, shifted(at, 1.0, 1.0));
    page.browser.key("End");
    let [name, state] = page.hover([0.0, 1.5]);
    assert!(name == "jumper" && state.contains("position  9.000, 4.000"), "{name}: {state}");

    let corner = page.middles("#tip")[0];
    page.browser.drag(page.pixel_of([9.0, 4.0]), corner);
    let [left, top, ..] = page.place_of("tip");
    assert!(page.text("tip-name") == "jumper" && left > corner[0] && top > corner[1]);
    page.browser.key("f");
    page.browser.key("Escape");
    assert_eq!(page.hover([0.0, 1.5])[0], "high");
}

#[test]
#[ignore = "needs Chromium"]
fn a_selected_speck_has_a_ring() {
    let folder = Folder::new("speck");
    let bodies = json!([{"position": [0, 2], "shapes": [{"circle": 0.02}]}]);
    folder.write("speck.json", json!({"steps": 0, "bodies": bodies}).to_string());
    folder.text(&format!("run speck.json --replay run.html {}", view(0.0)));
    let mut page = Page::open(&folder);
    let on_ring = [8.5 / page.scale, 2.0];
    page.shows(on_ring, BACKGROUND);
    page.browser.drag(page.middle, page.middle);
    assert!(page.color_at(on_ring).iter().all(|&channel| channel > 200));
}

#[test]
#[ignore = "needs Chromium"]
fn on_a_phone_controls_are_large_and_never_move() {
    let folder = gallery_replay("layout", 0.0);
    folder.text("run <b>&.json --steps 1000 --replay run.html");
    let mut page = Page::open(&folder);
    for size in [[320, 568], PHONE, [568, 320], [667, 375], [844, 390], [768, 1024]] {
        page.browser.emulate_phone(size);
        page.reload(&folder);
        let places = page.all(CONTROLS, "getBoundingClientRect().toJSON()");
        for place in places.as_array().unwrap() {
            let [left, right, bottom, width, height] =
                ["left", "right", "bottom", "width", "height"].map(|key| place[key].as_f64().unwrap());
            assert!(width >= 44.0 && height >= 44.0, "{size:?}: {place}");
            assert!(left >= 0.0 && right <= size[0].into() && bottom <= size[1].into(), "{size:?}: {place}");
        }
        assert!(page.place_of("canvas")[3] > 0.4 * f64::from(size[1]), "{size:?}");

        // Between them these change every text: the clock, the button, the news, the hint and the legend.
        let mut hints = Vec::new();
        for keys in [&["+"; 4][..], &["End"], &["n"], &[" "], &["-"; 9]] {
            keys.iter().for_each(|key| page.browser.key(key));
            hints.push(page.text("too-small"));
            assert_eq!(page.all(CONTROLS, "getBoundingClientRect().toJSON()"), places, "{size:?} after {keys:?}");
        }
        assert_eq!([&hints[0], &hints[4]], ["", "Zoom in to see contacts"]);
        page.choose("coloring", "type");
        assert_eq!(page.all(CONTROLS, "getBoundingClientRect().toJSON()"), places, "{size:?}");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_finger_drags_the_slider() {
    let mut page = Page::open_on_phone(&gallery_replay("slid", 0.0), PHONE);
    let middle = page.middles("#scrub")[0];
    page.browser.touch(&[-170.0, -100.0, 0.0].map(|right| [shifted(middle, right, 0.0)]));
    assert_eq!(page.step(), 60);
}

#[test]
#[ignore = "needs Chromium"]
fn holding_the_sliders_thumb_stops_play() {
    let (_, mut page) = crate::driver::gallery_page("thumb", 0.0);
    page.choose("speed", "0.1");
    page.browser.key(" ");
    let [left, top, _, height] = page.place_of("scrub");
    page.browser.mouse("Pressed", [left + 9.0, top + height / 2.0], true);
    assert_eq!(page.text("play"), "Play");
}

#[test]
#[ignore = "needs Chromium"]
fn with_one_body_selected_another_is_named_under_the_pointer() {
    let (_, mut page) = crate::driver::gallery_page("other", 0.0);
    let pool = page.pixel_of([-6.0, 1.0]);
    page.browser.drag(pool, pool);
    assert_eq!([page.hover([5.0, -0.5])[0].clone(), page.text("other-name")], ["pool", "body 0"]);
    page.hover([-6.0, 1.0]);
    assert_eq!(page.text("other-name"), "");
}

#[test]
#[ignore = "needs Chromium"]
fn turning_a_phone_keeps_in_sight_what_was() {
    let folder = crate::driver::gallery_replay("turned", 0.0);
    let mut page = Page::open_on_phone(&folder, [760, 390]);
    page.browser.key("+");
    let in_sight = "[stage.width / stage.scale, stage.height / stage.scale].map(Math.round)";
    let wide = page.browser.value(in_sight);
    let mut turn = |size| {
        page.browser.emulate_phone(size);
        page.browser.value("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
        page.browser.value(in_sight)
    };
    assert_eq!(turn([390, 760])[0], wide[0]);
    assert_eq!(turn([760, 390]), wide);
}
