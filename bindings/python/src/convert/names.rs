//! The engine's enumerations, as the strings that scene files use too.

use super::{Export, Import, Object, Scope, no_class};
use crate::failure::InvalidValueError;
use pyo3::prelude::*;
use skerry2d::draw::Coloring;
use skerry2d::{BodyType, Combine, InteractionKind, JointKind, Simd};

macro_rules! names {
    ($($kind:ident { $($variant:ident $name:literal),+ })+) => {$(
        impl Import for $kind {
            fn import(value: &Object<'_>, scope: Scope<'_, '_>) -> PyResult<Self> {
                match String::import(value, scope)?.as_str() {
                    $($name => Ok(Self::$variant),)+
                    other => Err(InvalidValueError::new_err(format!("expected one of {:?}, but got {other:?}", [$($name),+]))),
                }
            }
        }

        impl Export for $kind {
            fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
                match self {
                    $(Self::$variant => Ok(pyo3::intern!(scope.py, $name).clone().into_any()),)+
                    other => Err(no_class(other)),
                }
            }
        }
    )+};
}

names! {
    BodyType { Static "static", Kinematic "kinematic", Dynamic "dynamic" }
    Coloring { Island "island", Sleep "sleep", BodyType "body_type" }
    Combine { GeometricMean "geometric_mean", Average "average", Min "min", Multiply "multiply", Max "max" }
    InteractionKind { Collision "collision", Sensor "sensor", Fluid "fluid" }
    JointKind {
        Revolute "revolute", Prismatic "prismatic", Distance "distance", Weld "weld", Wheel "wheel", Gear "gear",
        Pulley "pulley", LinearMotor "linear_motor", Target "target", AxisLock "axis_lock"
    }
    Simd { Scalar "scalar", Baseline "baseline", Best "best" }
}
