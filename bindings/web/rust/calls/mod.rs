//! The exports, by subject.

/// Declares exports on a world. `name(arguments) => result;` reads the arguments from the request in that order, and
/// replies with the result. The names before the first are those by which the results know the simulation, its world
/// and the rest of the request.
macro_rules! calls {
    ($simulation:ident, $world:ident, $request:ident; $($name:ident($($argument:ident: $kind:ty),*) => $result:expr;)+) => {$(
        #[wasm_bindgen::prelude::wasm_bindgen]
        #[allow(unused_variables, clippy::unit_arg)]
        pub fn $name(
            $simulation: &mut crate::Simulation,
            #[wasm_bindgen(unchecked_param_type = "number[]")] numbers: &[f64],
        ) -> Result<Vec<f64>, crate::Failure> {
            let $request = &mut crate::request::Request::new(numbers);
            $(let $argument: $kind = $request.read();)*
            let $world = &mut $simulation.world;
            Ok(crate::reply::reply($result))
        }
    )+};
}

mod arrays;
mod bodies;
mod characters;
mod drawing;
mod geometry;
mod joints;
mod queries;
mod saving;
pub mod settings;
mod shapes;
mod stepping;
mod trees;
