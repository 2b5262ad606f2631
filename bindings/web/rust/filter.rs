//! A query's filter, whose predicate is a function in JavaScript.

use crate::request::{Read, Request};
use crate::{Failure, Simulation, host};
use skerry2d::{BodyId, BodyType, QueryFilter, ShapeId, World};
use std::sync::Mutex;

/// A query's filter, with what the engine's would only borrow.
pub struct Filter {
    plain: QueryFilter<'static>,
    excluded: Vec<BodyId>,
    has_predicate: bool,
}

impl Read for Filter {
    fn read(request: &mut Request) -> Self {
        let filter = request.with(QueryFilter::default(), |filter, (group, mask)| filter.collision(group, mask));
        let filter = request.with(filter, |filter, types: Vec<BodyType>| filter.body_types(&types));
        let filter = request.with(filter, QueryFilter::sensors);
        let filter = request.with(filter, QueryFilter::fluids);
        let plain = request.with(filter, QueryFilter::one_way);
        Self { plain, excluded: request.read::<Option<_>>().unwrap_or_default(), has_predicate: request.read() }
    }
}

impl Filter {
    pub fn get(&self) -> QueryFilter<'_> {
        let filter = self.plain.excluding_all(&self.excluded);
        if self.has_predicate { filter.predicate(&is_accepted) } else { filter }
    }

    /// For a call that changes the world, during which a predicate could not read that. So `rehearse` first meets the same
    /// shapes, with the world only borrowed, and `change` is given the answers.
    ///
    /// If the predicate has thrown, no change is made, and JavaScript throws that again.
    pub fn change(
        &self,
        simulation: &Simulation,
        rehearse: impl FnOnce(&World, QueryFilter),
        change: impl FnOnce(&mut World, QueryFilter) -> skerry2d::Result<()>,
    ) -> Result<(), Failure> {
        if !self.has_predicate {
            return Ok(change(&mut simulation.edit()?.world, self.get())?);
        }
        // The engine wants a predicate that threads could share.
        let answers = Mutex::new(Some(Vec::new()));
        let ask = |shape, body| {
            let answer = host::ask((shape, body));
            let is_accepted = Request::new(&answer).read();
            let mut answers = answers.lock().expect("a panic ends the call");
            answers.take_if(|_| answer.is_empty());
            if let Some(accepted) = answers.as_mut().filter(|_| is_accepted) {
                accepted.push(ShapeId::to_bits(shape));
            }
            is_accepted
        };
        rehearse(&simulation.read()?.world, self.get().predicate(&ask));
        let Some(mut accepted) = answers.into_inner().expect("a panic ends the call") else { return Ok(()) };
        accepted.sort_unstable();
        let was_accepted = |shape: ShapeId, _| accepted.binary_search(&shape.to_bits()).is_ok();
        Ok(change(&mut simulation.edit()?.world, self.plain.predicate(&was_accepted))?)
    }
}

fn is_accepted(shape: ShapeId, body: BodyId) -> bool {
    Request::new(&host::ask((shape, body))).read()
}
