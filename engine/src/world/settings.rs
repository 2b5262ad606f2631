//! Reading a world's settings, and changing those that can change while it runs.

use super::World;
use crate::error::Result;
use crate::settings::Rules;

/// A getter and a setter for each setting that is one number, and that sleeping bodies would feel.
macro_rules! dials {
    ($($name:ident, $setter:ident: $type:ty, $unit:literal;)+) => {$(
        #[doc = concat!("See [`Settings::", stringify!($name), "`](crate::Settings::", stringify!($name), "). ", $unit)]
        pub fn $name(&self) -> $type {
            self.state.rules.$name as $type
        }

        #[doc = concat!("Changes [`", stringify!($name), "`](Self::", stringify!($name), "),")]
        /// and wakes every body if it is different.
        ///
        /// # Errors
        /// If it is out of its range.
        pub fn $setter(&mut self, value: $type) -> Result<()> {
            self.change_rules(Rules { $name: value.into(), ..self.state.rules })
        }
    )+};
}

impl World {
    dials! {
        substeps, set_substeps: u32, "A count for each step.";
        max_speed, set_max_speed: f32, "In metres a second.";
        max_boost, set_max_boost: u8, "A factor.";
        max_strain, set_max_strain: f32, "A share of the shapes' thickness.";
        contact_hertz, set_contact_hertz: f32, "In hertz.";
        contact_damping, set_contact_damping: f32, "A damping ratio.";
        joint_hertz, set_joint_hertz: f32, "In hertz.";
        joint_damping, set_joint_damping: f32, "A damping ratio.";
        max_push_speed, set_max_push_speed: f32, "In metres a second.";
        min_bounce_speed, set_min_bounce_speed: f32, "In metres a second.";
        sleep_speed, set_sleep_speed: f32, "In metres a second.";
        sleep_time, set_sleep_time: f32, "In seconds.";
    }

    /// How many world units make a metre. It cannot change, since every tolerance follows from it.
    pub fn units_per_meter(&self) -> f32 {
        self.state.rules.units_per_meter
    }

    /// Whether islands that have come to rest [fall asleep](crate::Settings::sleep).
    pub fn allows_sleep(&self) -> bool {
        self.state.rules.sleep
    }

    /// Allows sleep, or forbids it and wakes every body.
    pub fn set_allows_sleep(&mut self, allowed: bool) {
        if std::mem::replace(&mut self.state.rules.sleep, allowed) && !allowed {
            self.state.wake_all();
        }
    }

    /// The approach speed, in metres a second, above which a collision gives an [`Event::Hit`](crate::Event::Hit).
    pub fn hit_speed(&self) -> f32 {
        self.state.rules.hit_speed
    }

    /// Changes [`hit_speed`](Self::hit_speed). It wakes nothing.
    ///
    /// # Errors
    /// If it is negative or not finite.
    pub fn set_hit_speed(&mut self, meters_per_second: f32) -> Result<()> {
        let rules = Rules { hit_speed: meters_per_second, ..self.state.rules };
        rules.check().map(|()| self.state.rules = rules)
    }

    /// The base of the [pair budget](crate::Settings::pair_budget), and what each shape adds to it.
    pub fn pair_budget(&self) -> (u32, u32) {
        (self.state.rules.base_pairs, self.state.rules.pairs_per_shape)
    }

    /// Changes the [pair budget](crate::Settings::pair_budget), for instance to go on after a refused step.
    pub fn set_pair_budget(&mut self, base: u32, per_shape: u32) {
        self.state.rules.base_pairs = base;
        self.state.rules.pairs_per_shape = per_shape;
    }

    fn change_rules(&mut self, rules: Rules) -> Result<()> {
        rules.check()?;
        let state = &mut self.state;
        if rules != state.rules {
            state.rules = rules;
            state.wake_all();
        }
        Ok(())
    }
}
