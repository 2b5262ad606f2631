//! The calls from the module back into JavaScript. None throws, so no exception unwinds through the engine.

use crate::reply::{Raw, Write, reply};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "../src/host.js")]
extern "C" {
    fn answer(question: &[f64]) -> Vec<f64>;
    fn fill(numbers: &[f64]);
    #[wasm_bindgen(js_name = notePanic)]
    fn note_panic(message: &str);
}

/// Asks the hook or the predicate of the call in progress. The answer is laid out as a request, and is empty if the
/// user's function has failed.
pub fn ask(question: impl Write) -> Vec<f64> {
    answer(&reply(question))
}

/// Numbers as a reply, or else copied straight into the array that the call in progress was given to fill.
pub fn deliver(numbers: Vec<f64>, fills: bool) -> Raw {
    if !fills {
        return Raw(numbers);
    }
    fill(&numbers);
    Raw(Vec::new())
}

/// A panic ends in a trap, which has no message of its own.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
}
