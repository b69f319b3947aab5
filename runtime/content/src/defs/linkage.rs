//! The `joints` of a body: which bonds they take the place of, and where they are.

use std::collections::HashMap;

use glam::Vec3;
use sunder_core::links::{self, Bond, TOLERANCE};

use crate::{Diagnostic, JointFields, JointKind, Located, Name, PlacedPart, record, suggest};

/// Joints in one body.
const MAX_JOINTS: usize = 256;

record! {
    /// A joint between two parts of a body, in place of their bond. Its anchors and its axis are in the body's frame.
    pub struct PartJointDef("a joint") {
        /// The `name` of a part.
        a: Located<Name>,
        /// The `name` of the other part.
        b: Located<Name>,
    }
    with {
        /// What it is and where.
        fields: JointFields,
    }
}

/// A joint of a body that is yet to be spawned.
#[derive(Clone, Debug)]
pub struct PlacedJoint {
    /// The indices of its two parts.
    pub parts: [u32; 2],
    /// The indices of the bonds that it takes the place of.
    pub replaces: Vec<usize>,
    /// In the body's frame.
    pub fields: JointFields,
}

/// For each of `count` parts, the number of the island that `bonds` make it part of.
pub(crate) fn islands<'a>(count: usize, bonds: impl Iterator<Item = &'a Bond>) -> Vec<u32> {
    let mut numbers = vec![0; count];
    for (number, island) in (0..).zip(links::islands(count, &Vec::from_iter(bonds.copied()))) {
        island.into_iter().for_each(|part| numbers[part as usize] = number);
    }
    numbers
}

fn is_between([a, b]: [u32; 2], ends: [u32; 2]) -> bool {
    ends == [a, b] || ends == [b, a]
}

pub(super) fn place(
    written: &[PartJointDef],
    parts: &[PlacedPart],
    bonds: &[Bond],
) -> Result<Vec<PlacedJoint>, Diagnostic> {
    if written.len() > MAX_JOINTS {
        return Err(
            Diagnostic::error(format!("a body has more than {MAX_JOINTS} `joints`")).help("make the rest in a script")
        );
    }
    let names: HashMap<_, _> = (0..).zip(parts).filter_map(|(nth, part)| Some((part.name.as_ref()?, nth))).collect();
    let find = |name: &Located<Name>| {
        names.get(&name.value).copied().ok_or_else(|| {
            let help = suggest(&name.value, parts.iter().filter_map(|part| part.name.as_ref()));
            let problem = Diagnostic::error(format!("the body has no part named `{}`", name.value));
            problem.at(name.origin.as_ref()).help(help.unwrap_or("give the part a `name`".into()))
        })
    };
    let (mut joints, mut is_replaced) = (Vec::new(), vec![false; bonds.len()]);
    for def in written {
        let (ends, mut fields) = ([find(&def.a)?, find(&def.b)?], def.fields.clone());
        fields.check().and_then(|()| fields.rotation(Vec3::Y)).map_err(|problem| problem.at(def.a.origin.as_ref()))?;
        let replaces: Vec<_> = (0..bonds.len()).filter(|&nth| is_between(ends, [bonds[nth].a, bonds[nth].b])).collect();
        if !fields.r#type.has_length() && fields.r#type != JointKind::Wheel && fields.anchor_b.is_none() {
            fields.anchor_a = fields.anchor_a.or(replaces.first().map(|&nth| bonds[nth].center));
        }
        replaces.iter().for_each(|&nth| is_replaced[nth] = true);
        joints.push(PlacedJoint { parts: ends, replaces, fields });
    }
    // A door of many parts comes free all along its post, and a second door in the same wall stays.
    for joint in &mut joints {
        let Some(own) = joint.replaces.first().map(|&nth| bonds[nth]) else { continue };
        let is_coplanar = |bond: &Bond| {
            bond.normal.cross(own.normal).length() < TOLERANCE
                && (bond.center - own.center).dot(own.normal).abs() < TOLERANCE
        };
        let kept = bonds.iter().zip(&is_replaced).filter(|&(bond, &is_gone)| !is_gone && !is_coplanar(bond));
        let islands = islands(parts.len(), kept.map(|it| it.0));
        let sides = joint.parts.map(|part| islands[part as usize]);
        for (nth, bond) in bonds.iter().enumerate().filter(|_| sides[0] != sides[1]) {
            if is_between(sides, [bond.a, bond.b].map(|part| islands[part as usize])) && !is_replaced[nth] {
                is_replaced[nth] = true;
                joint.replaces.push(nth);
            }
        }
    }
    let islands = islands(parts.len(), bonds.iter().zip(&is_replaced).filter(|it| !it.1).map(|it| it.0));
    let is_locked = |joint: &PlacedJoint| islands[joint.parts[0] as usize] == islands[joint.parts[1] as usize];
    match written.iter().zip(&joints).find(|it| is_locked(it.1)) {
        Some((PartJointDef { a, b, .. }, _)) => {
            let problem = format!("`{}` and `{}` have a joint, but other bonds hold them together", a.value, b.value);
            Err(Diagnostic::error(problem).at(a.origin.as_ref()).help("leave a gap around what is to move"))
        }
        None => Ok(joints),
    }
}
