//! Holds Ctrl-C back while a temporary file exists.

use crate::failure::{Failure, Outcome};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

struct Flags {
    /// While this is set, a signal ends the process at once, as it would without a handler.
    is_open: Arc<AtomicBool>,
    /// The signal that came meanwhile, or zero.
    pending: Arc<AtomicUsize>,
}

static FLAGS: LazyLock<io::Result<Flags>> = LazyLock::new(|| {
    let flags = Flags { is_open: Arc::new(true.into()), pending: Arc::default() };
    for signal in [SIGINT, SIGTERM] {
        flag::register_usize(signal, flags.pending.clone(), signal as usize)?;
        flag::register_conditional_default(signal, flags.is_open.clone())?;
    }
    Ok(flags)
});

/// Lets `replace` finish with the file at `path`, and only then acts on a signal that came.
pub fn held_back<T>(path: &Path, replace: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    // A pipe is written in place, and may block for ever.
    if path.exists() && !path.is_file() {
        return replace();
    }
    let failed = |error: &io::Error| Failure::Failed(format!("cannot handle signals: {error}"));
    let Flags { is_open, pending } = FLAGS.as_ref().map_err(failed)?;
    is_open.store(false, SeqCst);
    let outcome = replace();
    is_open.store(true, SeqCst);
    match pending.load(SeqCst) {
        0 => outcome,
        signal => low_level::emulate_default_handler(signal as i32).map_err(|error| failed(&error)).and(outcome),
    }
}
