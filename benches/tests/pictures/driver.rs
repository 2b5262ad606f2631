//! The replay's page in a browser, as the tests work it and read it.

use crate::browser::Browser;
use crate::*;
use serde_json::Value;

/// A replay that was written with [`view`].
pub struct Page {
    pub browser: Browser,
    /// The pixel of the view's middle, and the pixels to a metre.
    pub middle: [f64; 2],
    pub scale: f64,
}

impl Page {
    /// Paused at the first frame.
    pub fn open(folder: &Folder) -> Self {
        Self::open_in(Browser::start(&folder.0), folder)
    }

    /// The same on a touch screen of this width and height.
    pub fn open_on_phone(folder: &Folder, size: [u32; 2]) -> Self {
        let mut browser = Browser::start(&folder.0);
        browser.emulate_phone(size);
        Self::open_in(browser, folder)
    }

    fn open_in(browser: Browser, folder: &Folder) -> Self {
        let mut page = Self { browser, middle: [0.0; 2], scale: 0.0 };
        page.reload(folder);
        page
    }

    pub fn reload(&mut self, folder: &Folder) {
        self.browser.open(&folder.0.join("run.html"));
        self.browser.key("Home");
        let [left, top, width, height] = self.place_of("canvas");
        self.middle = [left + width / 2.0, top + height / 2.0];
        self.scale = width / 20.0;
    }

    /// A property of each element that a selector finds.
    pub fn all(&mut self, selector: &str, property: &str) -> Value {
        self.browser.value(&format!("[...document.querySelectorAll('{selector}')].map(found => found.{property})"))
    }

    /// The pixel in the middle of each element that a selector finds.
    pub fn middles(&mut self, selector: &str) -> Vec<[f64; 2]> {
        let boxes = self.all(selector, "getBoundingClientRect().toJSON()");
        let middle = |bounds: &Value| {
            let mean = |low: &str, high: &str| bounds[low].as_f64().unwrap().midpoint(bounds[high].as_f64().unwrap());
            [mean("left", "right"), mean("top", "bottom")]
        };
        boxes.as_array().unwrap().iter().map(middle).collect()
    }

    pub fn place_of(&mut self, id: &str) -> [f64; 4] {
        let bounds = self.browser.value(&format!("document.getElementById('{id}').getBoundingClientRect().toJSON()"));
        ["left", "top", "width", "height"].map(|key| bounds[key].as_f64().unwrap())
    }

    pub fn click(&mut self, id: &str, part_across: f64) {
        let [left, top, width, height] = self.place_of(id);
        let at = [left + part_across * width, top + height / 2.0];
        self.browser.drag(at, at);
    }

    pub fn choose(&mut self, id: &str, value: &str) {
        let select = format!("Object.assign(document.getElementById('{id}'), {{value: '{value}'}})");
        self.browser.value(&format!("{select}.dispatchEvent(new Event('change', {{bubbles: true}}))"));
    }

    /// Empty if it is hidden.
    pub fn text(&mut self, id: &str) -> String {
        let read = format!("(e => e.checkVisibility() ? e.textContent : '')(document.getElementById('{id}'))");
        self.browser.value(&read).as_str().unwrap().to_owned()
    }

    pub fn step(&mut self) -> u32 {
        self.text("clock").split(' ').nth(1).unwrap().parse().unwrap()
    }

    pub fn pixel_of(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.middle[0] + x * self.scale, self.middle[1] - (y - 2.0) * self.scale]
    }

    pub fn color_at(&mut self, point: [f64; 2]) -> [u8; 3] {
        let ([x, y], [left, top, ..]) = (self.pixel_of(point), self.place_of("canvas"));
        let image =
            format!("document.querySelector('canvas').getContext('2d').getImageData({}, {}, 1, 1)", x - left, y - top);
        serde_json::from_value(self.browser.value(&format!("[...{image}.data].slice(0, 3)"))).unwrap()
    }

    #[track_caller]
    pub fn shows(&mut self, point: [f64; 2], expected: [u8; 3]) {
        let found = self.color_at(point);
        assert!(is_like(found, expected), "{found:?} at {point:?} is not {expected:?}");
    }

    /// The name and the state.
    pub fn hover(&mut self, point: [f64; 2]) -> [String; 2] {
        self.browser.mouse("Moved", self.pixel_of(point), false);
        ["tip-name", "tip-state"].map(|id| self.text(id))
    }
}

pub fn gallery_page(name: &str, far: f64) -> (Folder, Page) {
    let folder = gallery_replay(name, far);
    let page = Page::open(&folder);
    (folder, page)
}

pub fn gallery_replay(name: &str, far: f64) -> Folder {
    let folder = Folder::new(name);
    folder.write("<b>&.json", gallery(far));
    folder.text(&format!("run <b>&.json --replay run.html --picture last.svg {}", view(far)));
    folder
}
