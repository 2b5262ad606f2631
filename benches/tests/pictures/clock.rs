//! The page's clock and speeds, at any time step.

use crate::driver::Page;
use crate::*;

#[test]
#[ignore = "needs Chromium"]
fn the_clock_tells_steps_apart_and_a_brief_run_starts_slowly() {
    let folder = Folder::new("clock");
    let record = |dt: f64| {
        let bodies = json!([{"shapes": [{"circle": 1}]}]);
        folder.write("scene.json", json!({"dt": dt, "steps": 600, "bodies": bodies}).to_string());
        folder.text("run scene.json --replay run.html");
    };
    record(1.0);
    let mut page = Page::open(&folder);
    for (dt, first, last, speed, slowest) in [
        (10.0, "10.00", "6000.00", "1", "0.1"),
        (1.0 / 60.0, "0.02", "10.00", "1", "0.1"),
        (1.0 / 240.0, "0.004", "2.500", "1", "0.1"),
        (1e-3, "0.001", "0.600", "0.25", "0.1"),
        (1e-4, "0.0001", "0.0600", "0.01", "0.01"),
        (1e-6, "0.000001", "0.000600", "0.0001", "0.0001"),
    ] {
        record(dt);
        page.reload(&folder);
        page.browser.key("ArrowRight");
        assert_eq!(page.text("clock"), format!("step 1 of 600, {first} s"));
        page.browser.key("End");
        assert_eq!(page.text("clock"), format!("step 600 of 600, {last} s"));
        assert_eq!(page.all("#speed", "value")[0], speed, "{dt}");
        assert_eq!(page.all("#speed option", "value")[0], slowest, "{dt}");
    }
}
