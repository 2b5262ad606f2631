//! Stepping one world, and the pre-solve hook.

use super::World;
use crate::convert::{Record, Scope, wrong_type};
use crate::failure::Outcome;
use crate::nesting::call_back;
use crate::stepping::{advance, check, in_slices, play};
use crate::store::Contents;
use pyo3::prelude::*;
use skerry2d::{Frame, PreSolve};

#[pymethods]
impl World {
    /// Advances the world by `dt` seconds, `steps` times. A fixed `dt`, such as 1/60, gives the best results.
    ///
    /// Forces that were applied before the call act in all its steps, and afterwards `events` has those of all of them.
    /// Other Python threads run meanwhile, and Ctrl-C ends a run between two steps. A world from a scene first makes
    /// the edits that the scene has for each step.
    ///
    /// `pre_solve` is called with a `PreSolve` for each awake collision of a shape that has `pre_solve=True`. It may
    /// read the world, as it was when the step began, and not change it. If it raises, that step is undone and the
    /// exception reaches you.
    #[pyo3(signature = (dt, steps=1, *, pre_solve=None))]
    fn step(this: &Bound<'_, Self>, dt: f32, steps: i64, pre_solve: Option<&Bound<'_, PyAny>>) -> Outcome<()> {
        let steps = check(dt, steps)?;
        let Self { store, index, .. } = this.get();
        let frame = &Frame::new(&store.write()?.kept.worlds()[*index]);
        let Some(hook) = pre_solve else {
            return in_slices(this.py(), steps, |slice| {
                let Contents { kept, origins, .. } = &mut *store.write()?;
                this.py().detach(|| advance(&mut kept.worlds_mut()[*index], &origins[*index], frame, dt, slice))
            });
        };
        if !hook.is_callable() {
            return Err(wrong_type("a callable for pre_solve", hook).into());
        }
        in_slices(this.py(), steps, |slice| {
            (0..slice).try_for_each(|_| step_with_hook(this, frame, dt, hook.as_unbound()))
        })
    }
}

fn step_with_hook(this: &Bound<'_, World>, frame: &Frame, dt: f32, hook: &Py<PyAny>) -> Outcome<()> {
    let owner = this.as_unbound();
    owner.get().on_loan(this.py(), |world, origin| {
        let mut answer = Ok(());
        let ask_python = |contact: &mut PreSolve<'_>| {
            if answer.is_ok() {
                // There is nobody to ask once the interpreter is shutting down.
                answer = Python::try_attach(|py| ask(hook.bind(py), owner, contact)).unwrap_or(Ok(()));
            }
        };
        play(world, origin, |world| Ok(frame.step(world, dt, ask_python)?))?;
        answer
    })
}

fn ask(hook: &Bound<'_, PyAny>, owner: &Py<World>, contact: &mut PreSolve<'_>) -> Outcome<()> {
    let scope = Scope::of(owner.bind(hook.py()));
    let fields = (
        contact.shapes().map(|shape| shape.id()),
        contact.bodies().map(|body| body.id()),
        contact.point(),
        contact.normal(),
        contact.penetration(),
        contact.friction(),
        contact.restitution(),
        contact.surface_speed(),
    );
    let shown = scope.give(Record("PreSolve", fields))?;
    call_back(hook, &shown, "pre_solve")?;

    // What the hook left alone is not written back, since the engine's own values need not pass its checks.
    let changed = |name, old: f32| scope.field::<f32>(&shown, name).map(|new| (new != old).then_some(new));
    if let Some(friction) = changed("friction", contact.friction())? {
        contact.set_friction(friction)?;
    }
    if let Some(restitution) = changed("restitution", contact.restitution())? {
        contact.set_restitution(restitution)?;
    }
    if let Some(speed) = changed("surface_speed", contact.surface_speed())? {
        contact.set_surface_speed(speed)?;
    }
    if scope.field(&shown, "_until_parted")? {
        contact.ignore_until_parted();
    } else if scope.field(&shown, "_ignored")? {
        contact.ignore();
    }
    Ok(())
}
