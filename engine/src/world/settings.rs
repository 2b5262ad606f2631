//! The settings whose change does not wake every body. `fields` has the others.

use super::World;
use crate::builders::Rules;
use crate::error::Result;

impl World {
    /// Allows sleep, or forbids it and wakes every body.
    pub fn set_allows_sleep(&mut self, allowed: bool) {
        if std::mem::replace(&mut self.state.rules.sleep, allowed) && !allowed {
            self.state.wake_all();
        }
    }

    /// Changes [`hit_speed`](Self::hit_speed). It wakes nothing.
    ///
    /// # Errors
    /// If it is negative or not finite.
    pub fn set_hit_speed(&mut self, meters_per_second: f32) -> Result<()> {
        let rules = Rules { hit_speed: meters_per_second, ..self.state.rules };
        rules.check().map(|()| self.state.rules = rules)
    }

    /// Changes the [pair budget](crate::Settings::pair_budget), for instance to go on after a refused step.
    pub fn set_pair_budget(&mut self, base: u32, per_shape: u32) {
        self.state.rules.pair_budget = [base, per_shape];
    }

    pub(super) fn rules(&self) -> &Rules {
        &self.state.rules
    }

    pub(super) fn set_rules(&mut self, rules: Rules) -> Result<()> {
        rules.check().map(|()| self.replace_rules(rules))
    }

    pub(super) fn replace_rules(&mut self, rules: Rules) {
        if rules != self.state.rules {
            self.state.rules = rules;
            self.state.wake_all();
        }
    }
}
