//! The engine's enumerations, each as its place in the list of names in `src/names.ts`.

use crate::reply::Write;
use crate::request::{Read, Request};
use skerry2d::draw::Coloring;
use skerry2d::{BodyType, Combine, InteractionKind, JointKind};

macro_rules! names {
    ($($kind:ident: $($variant:ident)+;)+) => {$(
        impl Read for $kind {
            fn read(request: &mut Request) -> Self {
                [$(Self::$variant),+][request.read::<usize>()]
            }
        }

        impl Write for $kind {
            fn write(self, reply: &mut Vec<f64>) {
                let place = [$(Self::$variant),+].iter().position(|&variant| variant == self);
                place.expect("every variant has a name").write(reply);
            }
        }
    )+};
}

names! {
    BodyType: Static Kinematic Dynamic;
    Coloring: Island Sleep BodyType;
    Combine: GeometricMean Average Min Multiply Max;
    InteractionKind: Collision Sensor Fluid;
    JointKind: Revolute Prismatic Distance Weld Wheel Gear Pulley LinearMotor Target AxisLock;
}
