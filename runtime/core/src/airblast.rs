//! The wave of a surface burst of TNT, by scaled distance Z = R / W^⅓.
//!
//! The fits are Swisdak's (1994), as transcribed in fcento100/kingery-bulmash (MIT).

/// The energy of a kilogram of TNT, J.
pub const TNT: f32 = 4.184e6;
/// The least scaled distance that every fit covers, m/kg^⅓.
pub const NEAREST: f32 = 0.2;
/// The greatest scaled distance that every fit covers, m/kg^⅓.
pub const FARTHEST: f32 = 40.0;
/// At sea level, kg/m³.
const AIR_DENSITY: f32 = 1.225;

/// The logarithm of a quantity, as polynomials in ln Z.
struct Fit {
    from: f64,
    /// The Z at which each piece ends, and its coefficients from the constant term up.
    pieces: &'static [(f64, &'static [f64])],
}

/// Arrival time, ms/kg^⅓.
const ARRIVAL: Fit = Fit {
    from: 0.06,
    pieces: &[
        (1.5, &[-0.7604, 1.8058, 0.1257, -0.0437, -0.031, -0.00669]),
        (40.0, &[-0.7137, 1.5732, 0.5561, -0.4213, 0.1054, -0.00929]),
    ],
};
/// Peak incident overpressure, kPa.
const INCIDENT_PRESSURE: Fit = Fit {
    from: 0.2,
    pieces: &[
        (2.9, &[7.2106, -2.1069, -0.3229, 0.1117, 0.0685]),
        (23.8, &[7.5938, -3.0523, 0.40977, 0.0261, -0.01267]),
        (198.5, &[6.0536, -1.4066]),
    ],
};
/// Peak reflected overpressure, kPa.
const REFLECTED_PRESSURE: Fit = Fit {
    from: 0.06,
    pieces: &[
        (2.0, &[9.006, -2.6893, -0.6295, 0.1011, 0.29255, 0.13505, 0.019736]),
        (40.0, &[8.8396, -1.733, -2.64, 2.293, -0.8232, 0.14247, -0.0099]),
    ],
};
/// Duration of the positive phase, ms/kg^⅓.
const DURATION: Fit = Fit {
    from: 0.2,
    pieces: &[
        (1.02, &[0.5426, 3.2299, -1.5931, -5.9667, -4.0815, -0.9149]),
        (2.8, &[0.544, 2.7082, -9.7354, 14.3425, -9.7791, 2.8535]),
        (40.0, &[-2.4608, 7.1639, -5.6215, 2.2711, -0.44994, 0.03486]),
    ],
};
/// Incident impulse, kPa·ms/kg^⅓.
const INCIDENT_IMPULSE: Fit = Fit {
    from: 0.2,
    pieces: &[
        (0.96, &[5.522, 1.117, 0.6, -0.292, -0.087]),
        (2.38, &[5.465, -0.308, -1.464, 1.362, -0.432]),
        (33.7, &[5.2749, -0.4677, -0.2499, 0.0588, -0.00554]),
        (158.7, &[5.9825, -1.062]),
    ],
};
/// Reflected impulse, kPa·ms/kg^⅓.
const REFLECTED_IMPULSE: Fit = Fit { from: 0.06, pieces: &[(40.0, &[6.7853, -1.3466, 0.101, -0.01123])] };
/// Speed of the shock front, km/s.
const SPEED: Fit = Fit {
    from: 0.06,
    pieces: &[
        (1.5, &[0.1794, -0.956, -0.0866, 0.109, 0.0699, 0.01218]),
        (40.0, &[0.2597, -1.326, 0.3767, 0.0396, -0.0351, 0.00432]),
    ],
};

impl Fit {
    /// Evaluates the fit. It is constant below its range, and extrapolated as Z to the power `tail` above it.
    fn at(&self, z: f64, tail: f64) -> f64 {
        let last = self.pieces[self.pieces.len() - 1];
        let (end, terms) = self.pieces.iter().copied().find(|&(end, _)| z <= end).unwrap_or(last);
        let log = libm::log(z.clamp(self.from, end));
        libm::exp(terms.iter().rev().fold(0.0, |sum, term| sum * log + term)) * libm::pow((z / end).max(1.0), tail)
    }
}

/// A blast wave where it arrives.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wave {
    /// Peak overpressure in the open, Pa.
    pub incident_pressure: f32,
    /// Peak overpressure on a wall that faces it, Pa.
    pub reflected_pressure: f32,
    /// Impulse per area in the open, Pa·s.
    pub incident_impulse: f32,
    /// Impulse per area on a wall that faces the burst, Pa·s.
    pub reflected_impulse: f32,
    /// Arrival time after the burst, s.
    pub arrival: f32,
    /// Duration of the overpressure, s.
    pub duration: f32,
    /// Speed of the shock front, m/s.
    pub speed: f32,
}

impl Wave {
    /// The speed of the air behind the shock front, m/s, by the Rankine-Hugoniot condition for momentum.
    pub fn flow_speed(&self) -> f32 {
        self.incident_pressure / (AIR_DENSITY * self.speed)
    }
}

/// The wave of `tnt` kg at `distance` m. It is finite for every argument, and all zeros for no charge.
pub fn wave(tnt: f32, distance: f32) -> Wave {
    if tnt.is_nan() || tnt <= 0.0 {
        return Wave::default();
    }
    let scale = libm::cbrt(f64::from(tnt.min(f32::MAX)));
    let z = f64::from(if distance > 0.0 { distance.min(f32::MAX) } else { 0.0 }) / scale;
    // The slopes of the farthest incident fits.
    let (pressure, impulse) = (-1.4066, -1.062);
    Wave {
        incident_pressure: (INCIDENT_PRESSURE.at(z, pressure) * 1e3) as f32,
        reflected_pressure: (REFLECTED_PRESSURE.at(z, pressure) * 1e3) as f32,
        incident_impulse: (INCIDENT_IMPULSE.at(z, impulse) * scale) as f32,
        reflected_impulse: (REFLECTED_IMPULSE.at(z, impulse) * scale) as f32,
        arrival: (ARRIVAL.at(z, 1.0) * scale * 1e-3) as f32,
        duration: (DURATION.at(z, 0.0) * scale * 1e-3) as f32,
        speed: (SPEED.at(z, 0.0) * 1e3) as f32,
    }
}
