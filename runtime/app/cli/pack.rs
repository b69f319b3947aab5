//! `sunder pack`.

use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use serde_json::json;
use sunder_content::{Diagnostic, Loaded, Location, Mod, Search};

use super::args::Pack;
use super::{Stop, check, loading, output};

pub fn pack(args: Pack) -> Result<(), Stop> {
    let mut search = args.sources.search();
    let is_folder = is_mod_folder(&args.which);
    if is_folder {
        search.paths.push(args.which.clone());
    }
    let loaded = sunder::load(&search);
    let source = match is_folder {
        true => loaded.mods.mods().iter().chain(loaded.mods.disabled()).find(|it| lies_at(it, &args.which)),
        false => None,
    };
    let id = source.map_or_else(|| args.which.to_string_lossy().into_owned(), |source| source.id.to_string());
    let loaded = checked(loaded, search, &id)?;
    let source = loading::find_mod(&loaded.mods, &id)?;

    let version = &source.manifest.version;
    let out = args.out.unwrap_or_else(|| PathBuf::from(format!("{id}-{version}.zip")));
    write(source, &out)?;
    let files = source.files().count();
    if args.sources.json {
        let file = out.to_string_lossy();
        return output::result(json!({ "id": id, "version": version.to_string(), "file": file, "files": files }));
    }
    output::result(format_args!("packed {} of `{id}` into {}", output::count(files, "file"), out.display()))
}

fn is_mod_folder(path: &Path) -> bool {
    path.read_dir().into_iter().flatten().flatten().any(|entry| entry.file_name().eq_ignore_ascii_case("mod.ron"))
}

fn lies_at(source: &Mod, folder: &Path) -> bool {
    matches!(source.location(), Location::Folder(path) if path.canonicalize().ok() == folder.canonicalize().ok())
}

/// Loads the mod as whoever gets the zip may have it, with only what it depends on, and refuses it on any error.
fn checked(mut loaded: Loaded, mut search: Search, id: &str) -> Result<Loaded, Stop> {
    if loaded.wrong_usage {
        return Err(Stop::Usage(loaded.diagnostics));
    }
    if loaded.mods.get(id).is_some() {
        let mods = loaded.mods.mods();
        let mut needed: Vec<&Mod> = Vec::new();
        for next in mods.iter().rev() {
            if &*next.id == id || needed.iter().any(|dependent| dependent.sees(&next.id)) {
                needed.push(next);
            }
        }
        let on_disk = mods.iter().filter(|it| *it.location() != Location::BuiltIn);
        let shipped = sunder::load(&Search { built_in: search.built_in.clone(), ..Search::default() }).mods;
        let kept = on_disk.filter(|it| shipped.get(&it.id).is_some() || needed.iter().any(|other| other.id == it.id));
        search.paths = kept.filter_map(path_of).collect();
        search.disabled.retain(|off| shipped.get(off).is_some());
        loaded = sunder::load(&search);
    }
    let mut problems = loaded.diagnostics.clone();
    problems.append(&mut check::lints(&loaded));
    if problems.iter().any(Diagnostic::is_error) {
        problems.push(Diagnostic::error(format!("`{id}` was not packed")).help("mend the errors above"));
        return Err(Stop::Failed(problems));
    }
    output::show(&problems);
    Ok(loaded)
}

fn path_of(source: &Mod) -> Option<PathBuf> {
    match source.location() {
        Location::BuiltIn => None,
        Location::Folder(path) | Location::Zip(path) => Some(path.clone()),
    }
}

/// Replaces `out` in one step, so that a failure leaves the old zip or none.
fn write(source: &Mod, out: &Path) -> Result<(), Diagnostic> {
    let failed = |error: io::Error| output::cannot_write(out, &error);
    if out.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(failed(io::Error::other("it is not a file")).help("give `--out` a name that ends in .zip"));
    }
    let folder = std::path::absolute(out).map_err(failed)?.with_file_name("");
    // Made like any other file, since a temporary one could be read by its owner alone.
    let file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path)).map_err(failed)?;
    sunder_content::pack(source, BufWriter::new(file.as_file()))?;
    file.as_file().sync_all().map_err(failed)?;
    file.persist(out).map(drop).map_err(|refused| failed(refused.error))
}
