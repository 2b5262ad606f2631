//! The exports, by subject.

/// Declares exports that read a world. `name(arguments) => result;` reads the arguments from the request in that order, and
/// replies with the result. The names before the first are those by which the results know the simulation's contents, its
/// world and the rest of the request.
macro_rules! reads {
    ($($all:tt)+) => { calls! { read [&] $($all)+ } };
}

/// The same for exports that change a world.
macro_rules! edits {
    ($($all:tt)+) => { calls! { edit [&mut] $($all)+ } };
}

macro_rules! calls {
    ($borrow:ident $lend:tt $contents:ident, $world:ident, $request:ident;
        $($name:ident($($argument:ident: $kind:ty),*) => $result:expr;)+
    ) => {$(
        #[wasm_bindgen::prelude::wasm_bindgen]
        #[allow(unused_variables, clippy::unit_arg)]
        pub fn $name(
            simulation: &crate::Simulation,
            #[wasm_bindgen(unchecked_param_type = "number[]")] numbers: &[f64],
        ) -> Result<Vec<f64>, wasm_bindgen::JsValue> {
            crate::calls::serve(simulation, numbers, |simulation, $request, reply| {
                $(let $argument: $kind = $request.read();)*
                let $contents = calls!(@ $lend *simulation.$borrow()?);
                let $world = calls!(@ $lend $contents.world);
                Ok(crate::reply::Write::write($result, reply))
            })
        }
    )+};
    (@ [$($lend:tt)+] $place:expr) => { $($lend)+ $place };
}

mod arrays;
mod bodies;
mod characters;
mod drawing;
mod geometry;
mod joints;
mod queries;
mod quick;
mod saving;
mod shapes;
mod stepping;
mod trees;

use crate::request::Request;
use crate::{Failure, Simulation};
use wasm_bindgen::JsValue;

type Call = fn(&Simulation, &mut Request, &mut Vec<f64>) -> Result<(), Failure>;

/// What every export does around its call. There are over 200 of them, so it is compiled once.
#[inline(never)]
pub fn serve(simulation: &Simulation, numbers: &[f64], call: Call) -> Result<Vec<f64>, JsValue> {
    let mut reply = Vec::new();
    call(simulation, &mut Request::new(numbers), &mut reply)?;
    Ok(reply)
}
