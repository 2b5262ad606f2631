//! Who gets the keys: the replay, or the control that has the focus.

use crate::driver::{Page, gallery_page};
use serde_json::Value;

fn settings(page: &mut Page) -> [Value; 3] {
    [page.all("select", "value"), page.all("[type=checkbox]", "checked"), page.browser.value("stage.scale")]
}

#[test]
#[ignore = "needs Chromium"]
fn after_a_click_on_any_control_the_keys_work_the_replay() {
    let (_, mut page) = gallery_page("clicked", 0.0);
    page.choose("speed", "0.1");
    let controls = page.all("button, select, input", "id");
    assert_eq!(controls.as_array().unwrap().len(), 12);
    for id in controls.as_array().unwrap().iter().map(|id| id.as_str().unwrap()) {
        for (key, frames) in [(" ", 0), ("ArrowRight", 1), ("ArrowLeft", -1), ("ArrowUp", 0), ("ArrowDown", 0)] {
            ["Home", "ArrowRight", "ArrowRight"].into_iter().for_each(|key| page.browser.key(key));
            page.click(id, 0.5);
            match id {
                "play" => page.click(id, 0.5),
                // An open menu has the keys, until it is closed.
                "coloring" | "speed" => page.browser.key("Escape"),
                _ => {}
            }
            assert_eq!(page.browser.value("document.activeElement.id"), id);
            let before = settings(&mut page);
            let step = page.step();
            page.browser.key(key);
            assert_eq!(page.text("play"), if key == " " { "Pause" } else { "Play" }, "{key:?} after {id}");
            assert!(key == " " || page.step() == step.strict_add_signed(frames), "{key:?} after {id}");
            assert_eq!(settings(&mut page), before, "{key:?} after {id}");
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_control_that_was_reached_with_tab_keeps_its_keys() {
    let (_, mut page) = gallery_page("tabbed", 0.0);
    page.click("title", 0.1);
    ["Tab", "ArrowDown", "Tab", " "].into_iter().for_each(|key| page.browser.key(key));
    assert_eq!(page.all("#coloring", "value")[0], "sleep");
    assert_eq!(page.all("#contacts", "checked")[0], false);
    assert_eq!(page.text("play"), "Play");
    assert_eq!(page.step(), 0);
}

#[test]
#[ignore = "needs Chromium"]
fn an_open_menu_has_the_keys_until_a_choice_is_made() {
    let (_, mut page) = gallery_page("menu", 0.0);
    page.choose("speed", "0.1");
    page.click("coloring", 0.5);
    assert_eq!(page.all("select:open", "id")[0], "coloring");
    ["ArrowDown", "Enter"].into_iter().for_each(|key| page.browser.key(key));
    assert_eq!(page.all("#coloring", "value")[0], "sleep");
    page.browser.key(" ");
    assert_eq!(page.text("play"), "Pause");
}
