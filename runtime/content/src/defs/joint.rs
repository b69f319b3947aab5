//! A joint as written, apart from what it joins.

use glam::{Mat3, Quat, Vec3};

use crate::{Diagnostic, Node, choice, record};

choice! {
    /// What a joint allows.
    pub enum JointKind {
        /// Holds the anchors at `length`.
        Rod = "rod",
        /// Holds the anchors within `length`.
        Rope = "rope",
        /// Allows no motion.
        Fixed = "fixed",
        /// Allows turning about `axis`.
        Hinge = "hinge",
        /// Allows sliding along `axis`.
        Slider = "slider",
        /// Allows turning any way.
        Ball = "ball",
        /// Pulls the anchors toward `length`.
        Spring = "spring",
        /// Turns about `axis`, and steers about and travels along the Y of `a`, on a spring.
        Wheel = "wheel",
    }
}

impl JointKind {
    /// Whether it spans a length, rather than meeting at a point.
    #[inline]
    pub fn has_length(self) -> bool {
        matches!(self, JointKind::Rod | JointKind::Rope | JointKind::Spring)
    }

    /// Refuses a field that only joints of other `kinds` have.
    pub fn check_field(self, field: &str, kinds: &[JointKind]) -> Result<(), Diagnostic> {
        if kinds.contains(&self) {
            return Ok(());
        }
        let names: Vec<_> = kinds.iter().map(|kind| kind.name()).collect();
        Err(Diagnostic::error(format!("a {} joint has no `{field}`", self.name()))
            .help(format!("these have: {}", names.join(", "))))
    }

    /// Refuses a motor that it cannot have.
    pub fn check_motor(self, motor: Option<&MotorDef>) -> Result<(), Diagnostic> {
        self.check_field("motor", MOTORISED)?;
        let Some(motor) = motor else { return Ok(()) };
        if self.has_length() && (motor.stiffness.is_some() || motor.damping.is_some()) {
            return Err(Diagnostic::error(format!("the motor of a {} has no `stiffness` or `damping`", self.name()))
                .help("leave them out, or use a spring joint"));
        }
        if motor.stiffness.is_some() && motor.target.is_none() {
            return Err(Diagnostic::error("the motor has a `stiffness` but no `target`")
                .help("give the `target` to pull toward"));
        }
        Ok(())
    }
}

record! {
    /// Drives a hinge, a wheel, a slider, a ball joint's twist, or the length of a rod or rope.
    #[derive(PartialEq)]
    pub struct MotorDef("a motor") {
        /// The speed to drive at, in rad/s for an angle or else m/s. With a `target` it is a limit, which a spring ignores. A limit of 0 is none, except that a winch then stays still.
        speed: f32 = 0.0; in -1e3..=1e3,
        /// The angle, offset or length to go to and hold.
        target: Option<f32>; in -1e6..=1e6,
        /// The most it can exert: N·m for an angle, otherwise N.
        max_force: f32 = f32::INFINITY; in 1e-6..=f32::INFINITY,
        /// Makes it a spring that pulls toward `target`: N·m/rad or N/m. With none it holds exactly.
        stiffness: Option<f32>; in 1e-3..=1e12,
        /// Makes it a damper that pulls toward `speed`, or toward rest with a `target`: N·m·s/rad or N·s/m.
        damping: Option<f32>; in 0.0..=1e12,
    }
}

record! {
    /// All of a joint but its two ends.
    pub struct JointFields("a joint") {
        /// What it allows.
        r#type: JointKind,
        /// Where it holds `a`. By default the centre of `a`; for a joint that meets at a point, `anchorB` if given; for a wheel, the centre of `b`.
        anchor_a: Option<Vec3>,
        /// Where it holds `b`. By default the centre of `b`; for a joint that meets at a point, `anchorA`.
        anchor_b: Option<Vec3>,
        /// The axis of a hinge, a wheel or a slider, or the middle of a ball joint's cone.
        axis: Vec3 = Vec3::Y,
        /// The length of a rod, rope or spring, m. By default it is the current distance.
        length: Option<f32>; in 0.0..=1e6,
        /// The force that breaks it, N.
        max_force: Option<f32>; in 0.0..=f32::INFINITY,
        /// With `area`, another way to give `maxForce`, Pa.
        tensile: Option<f32>; in 0.0..=1e15,
        /// Its cross-section, m².
        area: Option<f32>; in 0.0..=1e6,
        /// The torque that breaks it, N·m.
        max_torque: Option<f32>; in 0.0..=f32::INFINITY,
        /// The lower and upper limits of a hinge's angle, a slider's or a wheel's offset, a ball joint's twist, or a
        /// rod's length.
        limits: Option<Vec<f32>>,
        /// The greatest angle between a ball joint's sides and `axis`, rad.
        swing: Option<f32>; in 0.0..=std::f32::consts::PI,
        /// The stiffness of a spring or a wheel's suspension, N/m. The default is 1000.
        stiffness: Option<f32>; in 1e-3..=1e12,
        /// The damping of a spring or a wheel's suspension, N·s/m.
        damping: Option<f32>; in 0.0..=1e12,
        /// Drives a hinge, a wheel, a slider, a ball joint, a rod or a rope.
        motor: Option<MotorDef>,
        /// Whether the two bodies collide. By default only across a rod, rope or spring.
        collide: Option<bool>,
        /// Whether it is left undrawn.
        hidden: bool = false,
        /// Any data; `jointBreak` hands it back.
        user_data: Option<Node>,
    }
}

impl JointFields {
    /// The frame of the joint, whose X is its axis. `up` is the Y of the body `a`.
    pub fn rotation(&self, up: Vec3) -> Result<Quat, Diagnostic> {
        let axis = self.axis.normalize();
        match up.reject_from_normalized(axis) {
            _ if self.r#type != JointKind::Wheel => Ok(Quat::from_rotation_arc(Vec3::X, axis)),
            up if up.length() > 0.1 => {
                Ok(Quat::from_mat3(&Mat3::from_cols(axis, up.normalize(), axis.cross(up.normalize()))))
            }
            _ => Err(Diagnostic::error("the wheel's `axis` is along the Y of `a`, which it travels along")
                .help("give the axle as `axis`, such as { 1, 0, 0 }")),
        }
    }

    /// Refuses fields that do not go together.
    pub fn check(&self) -> Result<(), Diagnostic> {
        use JointKind::{Ball, Hinge, Rod, Rope, Slider, Spring, Wheel};
        let fields: [(&str, bool, &[JointKind]); 5] = [
            ("length", self.length.is_some(), &[Rod, Rope, Spring]),
            ("limits", self.limits.is_some(), &[Hinge, Slider, Ball, Rod, Wheel]),
            ("swing", self.swing.is_some(), &[Ball]),
            ("stiffness", self.stiffness.is_some(), &[Spring, Wheel]),
            ("damping", self.damping.is_some(), &[Spring, Wheel]),
        ];
        for (field, _, kinds) in fields.into_iter().filter(|(_, given, _)| *given) {
            self.r#type.check_field(field, kinds)?;
        }
        self.motor.iter().try_for_each(|motor| self.r#type.check_motor(Some(motor)))?;
        let refuse = |cause: &str, remedy: &str| Err(Diagnostic::error(cause).help(remedy));
        if self.tensile.is_some() != self.area.is_some() || self.tensile.is_some() && self.max_force.is_some() {
            return refuse("the joint's limit is unclear", "give `maxForce`, or both `tensile` and `area`");
        }
        if self.limits.as_ref().is_some_and(|limits| limits.len() != 2 || limits[0] > limits[1]) {
            return refuse("`limits` is not a range", "give { least, greatest }");
        }
        if self.axis.try_normalize().is_none() {
            return refuse("`axis` has no direction", "give a vector that is not zero");
        }
        Ok(())
    }
}

const MOTORISED: &[JointKind] =
    &[JointKind::Hinge, JointKind::Slider, JointKind::Ball, JointKind::Rod, JointKind::Rope, JointKind::Wheel];
