//! A colour means what the legend says, and water and sensors do not change it.

use crate::driver::{Page, gallery_page};
use crate::*;
use serde_json::Value;

/// Points of [`immersed`], with their colours.
fn expected() -> [([f64; 2], [u8; 3]); 7] {
    [
        ([-6.0, 2.0], shown(Class::Island(0))),
        ([-4.0, 2.0], shown(Class::Static)),
        ([-2.0, 2.0], shown(Class::Kinematic)),
        ([4.0, 2.0], shown(Class::Island(3))),
        ([8.0, 2.0], shown(Class::Island(4))),
        ([-5.0, 2.0], shown(Class::Fluid)),
        ([3.0, 2.0], shown(Class::Sensor)),
    ]
}

/// A body of each type in a pool, one in a sensor, and one under a small drop. `specks` makes a crowd of it.
fn immersed(specks: u32) -> String {
    let block = [json!({"box": [1, 1]})];
    let mut bodies = vec![
        json!({"position": [-6, 2], "shapes": block}),
        json!({"type": "static", "position": [-4, 2], "shapes": block}),
        json!({"type": "kinematic", "position": [-2, 2], "shapes": block}),
        json!({"position": [4, 2], "shapes": [{"box": [0.4, 0.4]}]}),
        json!({"position": [8, 2], "shapes": [{"box": [2, 2]}, {"box": [1, 1], "sensor": true}]}),
        json!({"type": "static", "position": [-4, 2], "shapes": [{"box": [7, 3], "fluid": {}}]}),
        json!({"type": "static", "position": [4, 2], "shapes": [{"box": [3, 3], "sensor": true}]}),
        json!({"type": "static", "position": [8, 2], "shapes": [{"circle": 0.2, "fluid": {}}]}),
    ];
    let speck = |k| json!({"position": [-9.0 + 0.02 * f64::from(k), 4.5], "shapes": [{"circle": 0.005}]});
    bodies.extend((0..specks).map(speck));
    json!({"gravity": [0, 0], "sleep": false, "steps": 1, "bodies": bodies}).to_string()
}

#[test]
fn water_and_sensors_change_no_colour_in_a_png() {
    let folder = Folder::new("immersed-png");
    folder.write("scene.json", immersed(0));
    folder.text(&format!("run scene.json --picture last.png {}", view(0.0)));
    let image = Pixmap::load_png(folder.0.join("last.png")).unwrap();
    let color_at = |[x, y]: [f64; 2]| {
        let pixel = image.pixel((80.0 * (x + 10.0)) as u32, (80.0 * (5.0 - y)) as u32).unwrap();
        [pixel.red(), pixel.green(), pixel.blue()]
    };
    for (point, color) in expected() {
        assert!(is_like(color_at(point), color), "{:?} at {point:?}", color_at(point));
    }
    assert!(!is_like(color_at([7.5, 2.0]), shown(Class::Island(4))), "a sensor inside its body has an outline");
}

#[test]
#[ignore = "needs Chromium"]
fn water_and_sensors_change_no_colour_on_the_page_or_in_an_svg() {
    for specks in [0, 900] {
        let folder = Folder::new(&format!("immersed-among-{specks}"));
        folder.write("scene.json", immersed(specks));
        folder.text(&format!("run scene.json --replay run.html --picture last.svg {}", view(0.0)));
        let mut page = Page::open(&folder);
        expected().into_iter().for_each(|(point, color)| page.shows(point, color));
        let across_outline = [7.49, 7.5, 7.51].map(|x| page.color_at([x, 2.0]));
        assert!(across_outline.iter().any(|&color| !is_like(color, shown(Class::Island(4)))));

        page.browser.open(&folder.0.join("last.svg"));
        for ([x, y], class) in [([-6, 2], Class::Island(0)), ([-4, 2], Class::Static), ([4, 2], Class::Island(3))] {
            let front = format!("document.elementFromPoint({}, {})", 80 * (x + 10), 80 * (5 - y));
            let [red, green, blue, _] = class.color();
            let fill = page.browser.value(&format!("{front}.getAttribute('fill')"));
            assert_eq!(fill, format!("#{red:02x}{green:02x}{blue:02x}"));
        }
    }
}

fn legend(page: &mut Page) -> Value {
    page.all("#legend li", "textContent")
}

#[test]
#[ignore = "needs Chromium"]
fn the_legend_explains_each_colouring_and_names_only_what_is_there() {
    let (folder, mut page) = gallery_page("legend", 0.0);
    let island = "each colour is an island (bodies that touch or are jointed); colours repeat";
    let others = ["kinematic", "static", "fluid", "sensor", "joint", "contact", "body removed"];
    assert_eq!(legend(&mut page), json!([&[island][..], &others].concat()));
    let stripes = page.all("#legend .island", "style.background")[0].to_string();
    for index in 0..100 {
        let [red, green, blue, _] = Class::Island(index).color();
        assert!(stripes.contains(&format!("({red}, {green}, {blue})")), "{stripes}");
    }
    for (coloring, entries) in [("sleep", &["awake", "asleep"][..]), ("type", &["dynamic"])] {
        page.choose("coloring", coloring);
        assert_eq!(legend(&mut page), json!([entries, &others].concat()));
    }

    folder.write("ball.json", json!({"steps": 1, "bodies": [{"shapes": [{"circle": 1}]}]}).to_string());
    folder.text("run ball.json --replay run.html");
    page.reload(&folder);
    assert_eq!(legend(&mut page), json!([island]));
}
