//! Headless Chromium, driven by the DevTools protocol through a pipe, so that no port is opened.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --disable-sync \
                     --disable-background-networking --disable-component-update --window-size=1280,800";
/// Only a browser that hangs takes this long.
const PATIENCE: Duration = Duration::from_secs(600);
const KEY_CODES: [(&str, u8); 10] = [
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    (" ", 32),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
];

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Value,
    calls: u64,
}

impl Browser {
    /// Its profile goes in `folder`.
    pub fn start(folder: &Path) -> Self {
        // The protocol runs over descriptors 3 and 4. Chromium refuses to sandbox itself as root.
        let script = r#"browser=$(command -v chromium || command -v chromium-browser || command -v google-chrome) ||
                            { echo "there is no chromium on PATH" >&2; exit 1; }
                        if [ "$(id -u)" = 0 ]; then set -- --no-sandbox "$@"; fi
                        exec "$browser" "$@" 3<&0 4>&1 </dev/null >chromium.log 2>&1"#;
        let mut command = Command::new("sh");
        command.args(["-c", script, "sh", "--user-data-dir=profile"]).args(FLAGS.split_whitespace());
        let mut process = command.current_dir(folder).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let messages = listen(process.stdout.take().unwrap());
        let mut browser = Self { process, messages, session: Value::Null, calls: 0 };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.session = attached["sessionId"].take();
        ["Page.enable", "Runtime.enable"].into_iter().for_each(|method| drop(browser.call(method, json!({}))));
        browser
    }

    pub fn open(&mut self, file: &Path) {
        let address: String = file.to_str().unwrap().bytes().map(|byte| format!("%{byte:02x}")).collect();
        self.send("Page.navigate", json!({"url": format!("file://{}", address.replace("%2f", "/"))}));
        self.wait_for(|message| message["method"] == "Page.loadEventFired");
    }

    /// The value of an expression, once the page has drawn what it was about to.
    pub fn value(&mut self, expression: &str) -> Value {
        let frame = "await new Promise(requestAnimationFrame);";
        let expression = format!("(async () => {{ {frame} {frame} return {expression}; }})()");
        let options = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let mut reply = self.call("Runtime.evaluate", options);
        assert!(reply["exceptionDetails"].is_null(), "{expression}: {reply}");
        reply["result"]["value"].take()
    }

    /// `kind` is `Moved`, `Pressed` or `Released`.
    pub fn mouse(&mut self, kind: &str, [x, y]: [f64; 2], is_held: bool) {
        let button = if is_held { "left" } else { "none" };
        let event = json!({"type": format!("mouse{kind}"), "x": x, "y": y, "button": button, "clickCount": 1});
        self.call("Input.dispatchMouseEvent", event);
    }

    pub fn drag(&mut self, from: [f64; 2], to: [f64; 2]) {
        [("Pressed", from), ("Moved", to), ("Released", to)]
            .into_iter()
            .for_each(|(kind, at)| self.mouse(kind, at, true));
    }

    pub fn wheel(&mut self, [x, y]: [f64; 2], down: f64) {
        self.call(
            "Input.dispatchMouseEvent",
            json!({"type": "mouseWheel", "x": x, "y": y, "deltaX": 0, "deltaY": down}),
        );
    }

    pub fn key(&mut self, key: &str) {
        // Without its code, a key reaches the page's script but works none of the browser's own controls.
        let code = KEY_CODES.iter().find(|&&(name, _)| name == key).map_or(0, |&(_, code)| code);
        let text = if key.len() == 1 { key } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({"type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    pub fn emulate_phone(&mut self, [width, height]: [u32; 2]) {
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 2, "mobile": true});
        self.call("Emulation.setDeviceMetricsOverride", screen);
        self.call("Emulation.setTouchEmulationEnabled", json!({"enabled": true, "maxTouchPoints": 2}));
    }

    /// The fingers come down at the first of `places`, move through the others, and lift.
    pub fn touch<const FINGERS: usize>(&mut self, places: &[[[f64; 2]; FINGERS]]) {
        for (index, fingers) in places.iter().enumerate() {
            let points: Vec<_> =
                fingers.iter().enumerate().map(|(id, [x, y])| json!({"id": id, "x": x, "y": y})).collect();
            let kind = if index == 0 { "touchStart" } else { "touchMove" };
            self.call("Input.dispatchTouchEvent", json!({"type": kind, "touchPoints": points}));
        }
        self.call("Input.dispatchTouchEvent", json!({"type": "touchEnd", "touchPoints": []}));
    }

    pub fn tap(&mut self, at: [f64; 2]) {
        self.touch(&[[at]]);
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        let id = self.send(method, parameters);
        self.wait_for(|message| message["id"] == id)["result"].take()
    }

    fn send(&mut self, method: &str, parameters: Value) -> u64 {
        self.calls += 1;
        let mut message = json!({"id": self.calls, "method": method, "params": parameters});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_mut().unwrap(), "{message}\0").expect("Chromium has ended");
        self.calls
    }

    /// Any error in the page fails the test.
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(PATIENCE).expect("Chromium has ended or hangs");
            assert!(message["method"] != "Runtime.exceptionThrown" && message["error"].is_null(), "{message}");
            if is_wanted(&message) {
                return message;
            }
        }
    }
}

fn listen(pipe: ChildStdout) -> Receiver<Value> {
    let (sender, receiver) = mpsc::channel();
    let mut messages = BufReader::new(pipe).split(0).map_while(|bytes| serde_json::from_slice(&bytes.ok()?).ok());
    std::thread::spawn(move || messages.try_for_each(|message| sender.send(message)));
    receiver
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}
