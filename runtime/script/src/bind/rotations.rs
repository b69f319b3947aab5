//! Rotations.

use glam::{Mat3, Quat, Vec3};

use super::FromLuaArg;
use super::from_lua::{Raw, Vector};
use crate::error::ScriptError;

functions! { "Rotations", Any:
    /// Converts a rotation in any form to a quaternion. With an `angle`, it returns the rotation about the axis `form`.
    [Always] fn "rotation"(vm, form: Raw, angle: Option<f32>) -> Quat {
        let Some(angle) = angle else { return Quat::from_lua_arg(vm, form.0, "form") };
        let axis = Vector::from_lua_arg(vm, form.0, "axis")?.0.try_normalize();
        let axis = axis.ok_or_else(|| ScriptError::new("the axis is zero", "give a vector with a length"))?;
        Ok(Quat::from_axis_angle(axis, angle))
    }

    /// A vector turned by a rotation.
    [Always] fn "rotate"(_, rotation: Quat, v: Vector) -> Vec3 {
        Ok(rotation * v.0)
    }

    /// A vector turned back by a rotation.
    [Always] fn "unrotate"(_, rotation: Quat, v: Vector) -> Vec3 {
        Ok(rotation.inverse() * v.0)
    }

    /// The product `outer × inner`: it turns by `inner`, then by `outer`.
    [Always] fn "compose"(_, outer: Quat, inner: Quat) -> Quat {
        Ok((outer * inner).normalize())
    }

    /// The rotation that turns -Z to `direction`, with Y as near as it can be to `up` (by default Y).
    [Always] fn "lookAt"(_, direction: Vector, up: Option<Vector>) -> Quat {
        let Some(back) = (-direction.0).try_normalize() else {
            return Err(ScriptError::new("`direction` is zero", "give a vector with a length"));
        };
        let across = up.map_or(Vec3::Y, |up| up.0.normalize_or(Vec3::Y)).cross(back);
        let right = if across.length() > 1e-4 { across.normalize() } else { back.any_orthonormal_vector() };
        Ok(Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back)).normalize())
    }
}
