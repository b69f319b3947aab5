//! Tall columns of loose bodies.
//!
//! Sweeps pass a bending moment up a column so slowly that it acts as a soft beam, which sways and may buckle under its own
//! weight. So the contacts that carry a column are solved directly, as joints are.

mod face;

use glam::Vec3;

use crate::Contact;
use crate::body::Twist;
use crate::contact::{Contacts, Pass};
use crate::joint::Envelope;
use crate::solver::Bodies;
use face::Face;

/// Sweeps are enough for fewer bodies.
const MIN_HEIGHT: usize = 8;
/// What touches at fewer points can rock, and passes on no moment.
const MIN_POINTS: usize = 3;
/// The cosine of the steepest face that carries a column.
const COS_LEVEL: f32 = 0.9;

/// Bodies that carry each other in a line.
pub(crate) struct Column {
    /// From one end to the other.
    faces: Vec<Face>,
    /// Of the faces' constraints, in order.
    matrix: Envelope,
    changes: Vec<f64>,
}

/// Whether a contact is a level face that lies flat.
fn is_face(contact: &Contact, gravity: Vec3, slop: f32) -> bool {
    contact.points[..contact.count].iter().filter(|point| point.separation < slop).count() >= MIN_POINTS
        && contact.normal.dot(gravity).abs() > COS_LEVEL * gravity.length()
}

/// Finds the runs of bodies that each lie between two faces. `slop` is the widest gap at a point that touches.
pub(crate) fn find_columns(contacts: &Contacts, bodies: &Bodies, slop: f32) -> Vec<Column> {
    let (mut faces, mut degrees) = (vec![[0; 2]; bodies.states.len()], vec![0usize; bodies.states.len()]);
    for (nth, ends) in contacts.pairs().enumerate() {
        let own = || ends.into_iter().filter(|&body| bodies.is_dynamic(body));
        let is_level = |body: usize| is_face(contacts.get(nth), bodies.accelerations[body].linear.into(), slop);
        let is_mutual = || (0..2).all(|side| contacts.get(nth).pushes[side] || !bodies.is_dynamic(ends[side]));
        if own().next().is_some_and(is_level) && is_mutual() {
            for body in own() {
                faces[body][degrees[body] % 2] = nth;
                degrees[body] += 1;
            }
        }
    }
    let (mut columns, mut is_taken) = (Vec::new(), vec![false; degrees.len()]);
    let is_link = |body: usize| degrees[body] == 2;
    let across = |contact: usize, body: usize| contacts.ends(contact).into_iter().sum::<usize>() - body;
    for first in (0..degrees.len()).filter(|&body| is_link(body)) {
        // A column is walked from one of its ends.
        let end = faces[first].into_iter().find(|&contact| !is_link(across(contact, first)));
        let Some(mut contact) = end.filter(|_| !is_taken[first]) else { continue };
        let (mut run, mut body) = (vec![contact], first);
        while is_link(body) {
            contact = faces[body][usize::from(faces[body][0] == contact)];
            run.push(contact);
            (is_taken[body], body) = (true, across(contact, body));
        }
        // A run whose ends cannot move apart has no one solution.
        let base = across(run[0], first);
        if run.len() >= MIN_HEIGHT && base != body && (bodies.is_dynamic(base) || bodies.is_dynamic(body)) {
            columns.push(Column::new(run.into_iter().map(|it| Face::new(it, contacts, bodies, slop)).collect()));
        }
    }
    columns
}

impl Column {
    fn new(faces: Vec<Face>) -> Column {
        let (mut matrix, mut below) = (Envelope::default(), None::<&Face>);
        for face in &faces {
            let before = || below.into_iter().flat_map(Face::constraints);
            let first = matrix.len() - before().count();
            for (nth, constraint) in face.constraints().enumerate() {
                let others = before().chain(face.constraints().take(nth + 1));
                matrix.push_row(first, others.map(|other| constraint.coupling(other, &[])));
            }
            below = Some(face);
        }
        Column { faces, matrix, changes: Vec::new() }
    }

    /// Follows a sweep that has changed one of its bodies. It changes the impulses toward those that hold every face, as far as
    /// none would pull or slip.
    pub fn sweep(&mut self, contacts: &mut Contacts, twists: &mut [Twist], changed_in: &[u8], sweep: u8, pass: Pass) {
        if sweep > 1
            && self.faces.iter().all(|face| contacts.ends(face.contact).iter().all(|&it| changed_in[it] <= sweep))
        {
            return;
        }
        self.changes.clear();
        for face in &mut self.faces {
            face.read(contacts, pass);
            self.changes.extend(face.residuals(twists).map(f64::from));
        }
        self.matrix.solve(&mut self.changes);
        let mut changes = self.changes.iter().map(|&change| change as f32);
        let share = self.faces.iter_mut().map(|face| face.propose(&mut changes)).fold(1.0, f32::min);
        self.faces.iter().filter(|_| share > 0.0).for_each(|face| face.apply(share, contacts, twists));
    }
}
