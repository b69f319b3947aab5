//! Bodies, and their motion while no constraint acts.

use glam::{Mat3, Mat3A, Quat, Vec3, Vec3A, Vec4};

/// Of the solve for a tumbling body's turn.
const MAX_NEWTON_STEPS: usize = 4;
/// A first guess that is off by less than this share of the angular momentum is improved by substitution, which is cheaper.
const NEAR_GUESS: f32 = 1e-3;

/// A body is slender if the squares of its inverse moments of inertia sum to this share of their sum's square. A rod is then
/// about seven times as long as it is thick.
const SLENDER: f32 = 0.86;

/// A body's number in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BodyIndex(pub(crate) u32);

impl BodyIndex {
    /// Stands for everything that is static. Its frame is the world's.
    pub const STATIC: BodyIndex = BodyIndex(0);

    #[inline]
    pub(crate) fn get(self) -> usize {
        self.0 as usize
    }
}

/// A rigid body as a step begins.
#[derive(Clone, Copy, Debug)]
pub struct Body {
    /// Its centre of mass.
    pub center: Vec3,
    /// How it is turned.
    pub rotation: Quat,
    /// The velocity of its centre of mass.
    pub velocity: Vec3,
    /// Its angular velocity.
    pub spin: Vec3,
    /// One over its mass, along each of the world's axes. It is 0 along an axis that is locked.
    pub inverse_mass: Vec3,
    /// The inverse of its inertia tensor, in its own frame. With both inverses 0 it is kinematic.
    pub inverse_inertia: Mat3,
    /// 1 for each of the world's axes that it can turn about, and 0 for the others.
    pub free_axes: Vec3,
    /// From gravity and forces.
    pub acceleration: Vec3,
    /// From torques.
    pub angular_acceleration: Vec3,
    /// The rate at which its velocity and its spin die away, 1/s.
    pub drag: f32,
    /// Whether its own inertia changes its spin as it turns. Not so for a body whose velocity the caller integrates.
    pub is_gyroscopic: bool,
}

impl Default for Body {
    /// At rest at the origin, and immovable.
    #[inline]
    fn default() -> Body {
        Body {
            center: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            inverse_mass: Vec3::ZERO,
            inverse_inertia: Mat3::ZERO,
            free_axes: Vec3::ONE,
            acceleration: Vec3::ZERO,
            angular_acceleration: Vec3::ZERO,
            drag: 0.0,
            is_gyroscopic: true,
        }
    }
}

/// How a body has moved since the step began.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// How far its centre of mass has gone.
    pub translation: Vec3,
    /// How far it has turned, in the world's frame.
    pub turn: Quat,
    /// The velocity of its centre of mass.
    pub velocity: Vec3,
    /// Its angular velocity.
    pub spin: Vec3,
}

/// A linear and an angular vector: a velocity, or a small displacement.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Twist {
    pub linear: Vec3A,
    pub angular: Vec3A,
}

impl Twist {
    pub fn scaled(self, scale: f32) -> Twist {
        Twist { linear: self.linear * scale, angular: self.angular * scale }
    }

    pub fn add_scaled(&mut self, other: &Twist, scale: f32) {
        self.linear += other.linear * scale;
        self.angular += other.angular * scale;
    }
}

/// What the solver keeps of a body, apart from its velocity.
#[derive(Clone, Copy)]
pub(crate) struct BodyState {
    pub start: Body,
    pub translation: Vec3,
    pub turn: Quat,
    /// As contacts are to take it.
    pub inverse_mass: Vec3,
    /// Likewise: in the world's frame, as the step began.
    pub inverse_inertia: Mat3,
    /// In its own frame, scaled to a trace of about 1. `None` if its spin is not changed by its own inertia.
    shape_of_inertia: Option<(Mat3A, Mat3A)>,
    /// If it is slender: its long axis in the world's frame, as the step began. See [`BodyState::swing`].
    pub long_axis: Option<Vec3>,
}

/// The axis of least inertia, if a body is slender. Its inverse inertia is scaled to a trace of 1.
fn long_axis(inverse: Mat3) -> Option<Vec3> {
    let square = inverse * inverse;
    let iterate = || (square * square.col(inverse.diagonal().max_position())).try_normalize();
    (trace(square) > SLENDER).then(iterate).flatten()
}

/// A tensor of a body's frame in the world's, with nothing left about its locked axes.
pub(crate) fn in_world(tensor: Mat3, rotation: Quat, free_axes: Vec3) -> Mat3 {
    let rotation = Mat3::from_quat(rotation);
    let rotation =
        Mat3::from_cols(rotation.x_axis * free_axes, rotation.y_axis * free_axes, rotation.z_axis * free_axes);
    rotation * tensor * rotation.transpose()
}

/// The matrix that takes the cross product with a vector.
pub(crate) fn skew(Vec3 { x, y, z }: Vec3) -> Mat3 {
    Mat3::from_cols_array(&[0.0, z, -y, -z, 0.0, x, y, -x, 0.0])
}

pub(crate) fn trace(matrix: Mat3) -> f32 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

/// The rotation by a rotation vector. The series is exact to rounding for the turn of one substep at ordinary spins.
fn rotation_by(angle: Vec3) -> Quat {
    let square = angle.length_squared() / 4.0;
    if square > 0.01 {
        return Quat::from_scaled_axis(angle);
    }
    let (sine, cosine) = (1.0 - square / 6.0 + square * square / 120.0, 1.0 - square / 2.0 + square * square / 24.0);
    Quat::from_vec4((angle * (sine / 2.0)).extend(cosine))
}

impl BodyState {
    pub fn new(start: Body) -> BodyState {
        let scaled = start.inverse_inertia * (1.0 / trace(start.inverse_inertia));
        let is_uneven = scaled.is_finite() && !scaled.abs_diff_eq(Mat3::IDENTITY / 3.0, 1e-4);
        let is_gyroscopic = start.is_gyroscopic && is_uneven && start.free_axes == Vec3::ONE;
        let tensors = is_gyroscopic.then(|| (Mat3A::from(scaled.as_dmat3().inverse().as_mat3()), scaled.into()));
        BodyState {
            start,
            translation: Vec3::ZERO,
            turn: Quat::IDENTITY,
            inverse_mass: start.inverse_mass,
            inverse_inertia: in_world(start.inverse_inertia, start.rotation, start.free_axes),
            shape_of_inertia: tensors.filter(|(inertia, _)| inertia.is_finite()),
            long_axis: is_gyroscopic.then(|| long_axis(scaled)).flatten().map(|axis| start.rotation * axis),
        }
    }

    /// Whether impulses change its velocity.
    pub fn is_dynamic(&self) -> bool {
        self.start.inverse_mass != Vec3::ZERO || self.inverse_inertia != Mat3::ZERO
    }

    pub fn rotation(&self) -> Quat {
        self.turn * self.start.rotation
    }

    /// How far a slender body's long axis has swung in this step.
    ///
    /// Contacts keep the levers and the inertia that the step began with. Once a rod has swung, they would take its quick spin
    /// about its length for a tumble, which has thousands of times the energy. So the solver holds such a body's spin as if the
    /// rod had not swung, and this turns that into the true spin.
    #[inline]
    fn swing(&self) -> Option<Quat> {
        let axis = self.long_axis?;
        let twist = self.turn.xyz().project_onto_normalized(axis).extend(self.turn.w).normalize_or(Vec4::W);
        Some((self.turn * Quat::from_vec4(twist).conjugate()).normalize())
    }

    /// One of the solver's angular vectors, as it is in the world.
    #[inline]
    pub fn swung(&self, angular: Vec3) -> Vec3 {
        self.swing().map_or(angular, |swing| swing * angular)
    }

    /// An angular vector of the world, as the solver holds it.
    #[inline]
    pub fn unswung(&self, angular: Vec3) -> Vec3 {
        self.swing().map_or(angular, |swing| swing.conjugate() * angular)
    }

    pub fn displace(&mut self, linear: Vec3, angular: Vec3) {
        self.translation += linear;
        self.turn = rotation_by(self.swung(angular)) * self.turn;
    }

    /// Moves it through a substep, and gives the spin that it has afterwards.
    pub fn advance(&mut self, velocity: Vec3, spin: Vec3, h: f32) -> Vec3 {
        let (turn, spin) = self.free_turn(self.swung(spin), h);
        self.translation += velocity * h;
        self.turn = turn * self.turn;
        self.unswung(spin)
    }

    /// The turn that a spin gives it in a substep, in the world's frame, and its spin afterwards.
    pub fn free_turn(&self, spin: Vec3, h: f32) -> (Quat, Vec3) {
        self.tumble(spin, h).unwrap_or_else(|| (rotation_by(spin * h), spin))
    }

    /// The turn and the spin after a substep, if its own inertia changes its spin.
    fn tumble(&self, spin: Vec3, h: f32) -> Option<(Quat, Vec3)> {
        let (inertia, inverse) = self.shape_of_inertia.filter(|_| spin.length_squared() * h * h > 1e-8)?;
        // The implicit midpoint rule, which keeps both the angular momentum and the energy. Its turn is a little short of
        // the true one, and the longer step makes up for that.
        let rotation = self.rotation().normalize();
        let local = rotation.inverse() * Vec3A::from(spin);
        let (momentum, half) = (inertia * local, h / 2.0 * (1.0 + (local.length_squared() * h * h / 12.0).min(0.2)));
        let mut halfway = momentum + momentum.cross(local) * half;
        for step in 0..=MAX_NEWTON_STEPS {
            let residual = halfway - momentum - halfway.cross(inverse * halfway) * half;
            if residual.length_squared() < 1e-12 * momentum.length_squared() {
                break;
            }
            if step == 0 && residual.length_squared() < NEAR_GUESS * NEAR_GUESS * momentum.length_squared() {
                halfway -= residual;
                continue;
            }
            let [a, b] = [halfway, inverse * halfway].map(|it| Mat3A::from(skew(it.into())));
            let jacobian = Mat3A::IDENTITY - (a * inverse - b) * half;
            halfway -= jacobian.inverse() * residual;
        }
        let turn = Quat::from_vec4((inverse * halfway * half).extend(1.0)).normalize();
        let turned = turn.inverse() * momentum;
        let (after, before) = (inverse * turned, local.dot(momentum));
        // At hundreds of radians a second Newton's method may find nothing. Turning about the spin keeps the energy.
        let is_found = (after.dot(turned) / before - 1.0).abs() < 1e-3;
        let in_world = Quat::from_vec4((rotation * turn.xyz()).extend(turn.w));
        is_found.then(|| (in_world, (rotation * (turn * after)).into()))
    }
}
