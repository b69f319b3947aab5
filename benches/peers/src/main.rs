//! Times Sunder beside its peers, on one thread and in processor time. `fracture` or `stress` runs that one alone.

mod fracture;
mod stress;

fn main() {
    let wanted = std::env::args().nth(1);
    for (name, run) in [("fracture", fracture::run as fn()), ("stress", stress::run)] {
        if wanted.as_ref().is_none_or(|wanted| wanted == name) {
            run();
        }
    }
}
