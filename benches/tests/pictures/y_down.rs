//! `--y-down`.

use crate::driver::Page;
use crate::*;

/// A gallery's point as `--y-down` shows it: turned over about the middle of [`view`].
fn turned([x, y]: [f64; 2]) -> [f64; 2] {
    [x, 4.0 - y]
}

#[test]
fn a_png_is_turned_over_and_the_view_may_name_either_side_first() {
    let folder = Folder::new("y-down-png");
    folder.write("gallery.json", gallery(0.0));
    folder.text("run gallery.json --y-down --picture down.png --view -10,-1,10,5");
    folder.text("run gallery.json --y-down --picture swapped.png --view -10,5,10,-1");
    let [down, swapped] = ["down.png", "swapped.png"].map(|name| Pixmap::load_png(folder.0.join(name)).unwrap());
    assert!(down == swapped);
    for ([x, y], expected) in [
        ([-9.0, -0.5], shown(Class::Static)),
        ([-4.2, 4.2], shown(Class::Island(1))),
        ([4.5, 1.5], shown(Class::Island(4))),
        ([4.5, 2.5], BACKGROUND),
        ([0.5, 1.0], shown(Class::Contact)),
    ] {
        let pixel = down.pixel((80.0 * (x + 10.0)) as u32, (80.0 * (y + 1.0)) as u32).unwrap();
        assert!(is_like([pixel.red(), pixel.green(), pixel.blue()], expected), "{pixel:?} at {x}, {y}");
    }
}

#[test]
fn an_svg_has_the_world_s_own_coordinates() {
    let folder = Folder::new("y-down-svg");
    let roof = json!({"name": "roof", "type": "static", "shapes": [{"polygon": [[800, 100], [900, 300], [700, 300]]}]});
    folder.write("roof.json", json!({"steps": 1, "units_per_meter": 50, "bodies": [roof]}).to_string());
    folder.text("run roof.json --y-down --picture roof.svg --view 0,0,1600,1000");
    let svg = folder.read("roof.svg");
    assert!(["800.00,100.00", "900.00,300.00", "700.00,300.00"].iter().all(|corner| svg.contains(corner)), "{svg}");
}

#[test]
#[ignore = "needs Chromium"]
fn the_page_is_turned_over_and_the_pointer_with_it() {
    let folder = Folder::new("y-down-page");
    folder.write("gallery.json", gallery(0.0));
    folder.text(&format!("run gallery.json --y-down --replay run.html {}", view(0.0)));
    let mut page = Page::open(&folder);
    page.browser.key("ArrowRight");
    for (point, color) in [
        ([-9.0, -0.5], shown(Class::Static)),
        ([4.5, 1.5], shown(Class::Island(4))),
        ([4.5, 2.5], BACKGROUND),
        ([0.5, 1.0], shown(Class::Contact)),
        ([7.0, 3.0], shown(Class::Joint)),
    ] {
        page.shows(turned(point), color);
    }
    let [name, state] = page.hover(turned([9.0, 1.0]));
    assert!(name == "jumper" && state.contains("position  9.000, 1.000"), "{name}: {state}");
    assert!((page.place_of("tip")[1] - page.pixel_of(turned([9.0, 1.0]))[1] - 16.0).abs() < 2.0);

    page.browser.drag([300.0, 200.0], [220.0, 290.0]);
    page.middle = [page.middle[0] - 80.0, page.middle[1] + 90.0];
    assert_eq!(page.hover(turned([7.0, 3.0]))[0], "doomed");
}

#[test]
#[ignore = "needs Chromium"]
fn a_crowd_s_small_shapes_are_turned_over_too() {
    let folder = Folder::new("y-down-crowd");
    let ell = [[0.0, 0.0], [0.6, 0.0], [0.6, 0.2], [0.2, 0.2], [0.2, 0.6], [0.0, 0.6]];
    let speck = |k| json!({"position": [-9.0 + 0.02 * f64::from(k), 4.5], "shapes": [{"circle": 0.005}]});
    let bodies: Vec<_> = [json!({"shapes": [{"polygon": ell}]})].into_iter().chain((0..900).map(speck)).collect();
    folder.write("crowd.json", json!({"gravity": [0, 0], "steps": 1, "bodies": bodies}).to_string());
    folder.text(&format!("run crowd.json --y-down --replay run.html {}", view(0.0)));
    let mut page = Page::open(&folder);
    page.shows(turned([0.5, 0.1]), shown(Class::Island(0)));
    page.shows(turned([0.5, 0.5]), BACKGROUND);
}
