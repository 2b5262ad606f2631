//! A world's settings.

use crate::reply::Write;
use crate::request::{Read, Request};
use skerry2d::{Result, Settings, Vec2, World};

/// Declares `Changes` for the settings that have a builder's method, a getter of the same name, and a setter.
macro_rules! dials {
    ($($name:ident, $setter:ident: $kind:ty;)+) => {
        /// The settings that were given, of those that can change while a world runs.
        pub struct Changes {
            $($name: Option<$kind>,)+
            sleep: Option<bool>,
            pair_budget: Option<(u32, u32)>,
        }

        impl Read for Changes {
            fn read(request: &mut Request) -> Self {
                Self { $($name: request.read(),)+ sleep: request.read(), pair_budget: request.read() }
            }
        }

        impl Changes {
            pub fn made_to(&self, settings: Settings) -> Settings {
                $(let settings = self.$name.into_iter().fold(settings, Settings::$name);)+
                let settings = self.sleep.into_iter().fold(settings, Settings::sleep);
                self.pair_budget.into_iter().fold(settings, |settings, (base, more)| settings.pair_budget(base, more))
            }

            fn make(&self, world: &mut World) -> Result<()> {
                // An empty world takes them first, so that either all are made or none.
                World::new(self.made_to(Settings::default().units_per_meter(world.units_per_meter())))?;
                $(self.$name.map(|value| world.$setter(value)).transpose()?;)+
                self.sleep.inspect(|&allowed| world.set_allows_sleep(allowed));
                self.pair_budget.inspect(|&(base, more)| world.set_pair_budget(base, more));
                Ok(())
            }
        }

        /// A world's settings, in the order of their changes.
        struct Present<'a>(&'a World);

        impl Write for Present<'_> {
            fn write(self, reply: &mut Vec<f64>) {
                let world = self.0;
                $(world.$name().write(reply);)+
                (world.allows_sleep(), world.pair_budget(), world.units_per_meter(), world.is_for_rollback()).write(reply);
            }
        }
    };
}

dials! {
    gravity, set_gravity: Vec2;
    substeps, set_substeps: u32;
    hit_speed, set_hit_speed: f32;
    max_speed, set_max_speed: f32;
    max_boost, set_max_boost: u8;
    max_strain, set_max_strain: f32;
    contact_hertz, set_contact_hertz: f32;
    contact_damping, set_contact_damping: f32;
    joint_hertz, set_joint_hertz: f32;
    joint_damping, set_joint_damping: f32;
    max_push_speed, set_max_push_speed: f32;
    min_bounce_speed, set_min_bounce_speed: f32;
    sleep_speed, set_sleep_speed: f32;
    sleep_time, set_sleep_time: f32;
}

calls! {
    simulation, world, request;
    settings() => Present(world);
    configure(changes: Changes) => changes.make(world)?;
}
