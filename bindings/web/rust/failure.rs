//! Why a call was refused, in the form that `src/error.ts` reads.

use skerry2d::Error;
use skerry2d::scene::SceneError;
use wasm_bindgen::JsValue;

/// It is thrown as the text `code: message`.
pub struct Failure(String);

impl Failure {
    pub fn new(code: &str, message: impl std::fmt::Display) -> Self {
        Self(format!("{code}: {message}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        use Error::*;
        let code = match error {
            StaleBody(_) | StaleShape(_) | StaleJoint(_) | StaleGroup(_) | StaleCompound(_) => "stale",
            NotApplicable(_) => "not-applicable",
            Crowded { .. } => "crowded",
            BadSnapshot(_) => "bad-snapshot",
            _ => "invalid-value",
        };
        Self::new(code, error)
    }
}

impl From<SceneError> for Failure {
    fn from(error: SceneError) -> Self {
        Self::new("bad-scene", error)
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0.into()
    }
}

/// What one of the engine's setters returns, which for some is nothing.
pub trait Edited {
    fn outcome(self) -> Result<(), Failure>;
}

impl Edited for () {
    fn outcome(self) -> Result<(), Failure> {
        Ok(())
    }
}

impl<E: Into<Failure>> Edited for Result<(), E> {
    fn outcome(self) -> Result<(), Failure> {
        self.map_err(Into::into)
    }
}
