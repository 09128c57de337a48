//! The border between Godot's types and glam's. Godot's own maths can panic on tiny scales and
//! zero vectors, so values are converted first and worked on afterwards.

use glam::{Affine3A, Mat3A, Quat, Vec3};
use godot::builtin::{Basis, Quaternion, Transform3D, Vector3};

/// A value with a twin on the other side of the border.
pub trait Convert {
    type Twin;
    fn convert(self) -> Self::Twin;
}

macro_rules! twins {
    ($($from:ty => $to:ty: |$value:ident| $body:expr;)*) => {$(
        impl Convert for $from {
            type Twin = $to;
            #[inline]
            fn convert(self) -> $to {
                let $value = self;
                $body
            }
        }
    )*};
}

twins! {
    Vector3 => Vec3: |v| Vec3::new(v.x, v.y, v.z);
    Vec3 => Vector3: |v| Vector3::new(v.x, v.y, v.z);
    Quaternion => Quat: |q| Quat::from_xyzw(q.x, q.y, q.z, q.w);
    Quat => Quaternion: |q| Quaternion::new(q.x, q.y, q.z, q.w);
    Basis => Mat3A: |b| Mat3A::from_cols(
        b.col_a().convert().into(),
        b.col_b().convert().into(),
        b.col_c().convert().into(),
    );
    Mat3A => Basis: |m| Basis::from_cols(
        Vec3::from(m.x_axis).convert(),
        Vec3::from(m.y_axis).convert(),
        Vec3::from(m.z_axis).convert(),
    );
    Transform3D => Affine3A: |t| Affine3A {
        matrix3: t.basis.convert(),
        translation: t.origin.convert().into(),
    };
    Affine3A => Transform3D: |t| Transform3D::new(
        t.matrix3.convert(),
        Vec3::from(t.translation).convert(),
    );
}
