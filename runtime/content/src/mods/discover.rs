//! From the search paths to one mod for each id.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use super::archive::Archive;
use super::store::{Store, has_extension, is_clutter};
use super::{Location, Manifest, Mod, UserList, check_mod_id};
use crate::{Diagnostic, Name, Origin, Search, SourceFile, suggest, syntax};

const MANIFEST: &str = "mod.ron";

#[derive(Default)]
pub(crate) struct Found {
    /// Each with its rank: 0 for a built-in mod or its replacement, then by search path.
    pub mods: BTreeMap<Name, (usize, Mod)>,
    pub disabled: BTreeMap<Name, Mod>,
    /// Ids, or best guesses at them, of mods whose failure has been reported.
    pub broken: BTreeSet<Name>,
    /// Those of them whose other files can be read.
    pub without_manifest: Vec<Mod>,
    /// Whether the search named a path or a mod that does not exist.
    pub wrong_usage: bool,
}

struct Discovery<'a> {
    found: Found,
    /// Ids that are switched off, and whether a mod has answered to each.
    off: BTreeMap<&'a str, bool>,
    visited: BTreeSet<PathBuf>,
    problems: &'a mut Vec<Diagnostic>,
}

pub(crate) fn discover(search: &Search, list: &UserList, problems: &mut Vec<Diagnostic>) -> Found {
    let off = search.disabled.iter().chain(list.disabled()).map(|id| (id.as_str(), false)).collect();
    let mut discovery = Discovery { found: Found::default(), off, visited: BTreeSet::new(), problems };
    for root in &search.built_in {
        discovery.admit(Ok(Store::built_in(root)), Location::BuiltIn, &file_name(root.path()), 0);
    }
    for (index, path) in search.paths.iter().enumerate() {
        if let Err(error) = discovery.search(path, index + 1) {
            let problem = Diagnostic::error(format!("cannot look for mods in `{}`: {error}", path.display()));
            discovery.problems.push(problem.help("name a mod's folder, a zip, or a folder of those"));
            discovery.found.wrong_usage = true;
        }
    }
    let Discovery { mut found, off, problems, .. } = discovery;
    for id in search.disabled.iter().filter(|id| !off[id.as_str()]) {
        let help = suggest(id, found.mods.keys().map(|id| &**id));
        problems.push(Diagnostic::error(format!("there is no mod `{id}` to disable")).hint(help));
        found.wrong_usage = true;
    }
    found.disable_stranded();
    found
}

impl Found {
    /// A built-in mod goes with what it needs, so that a list of disabled mods still loads when a release adds one.
    fn disable_stranded(&mut self) {
        loop {
            let is_stranded = |own: &Mod| {
                own.location == Location::BuiltIn
                    && own.manifest.depends.iter().any(|needed| self.disabled.contains_key(&needed.id))
            };
            let Some((id, (_, own))) = self.mods.extract_if(.., |_, (_, own)| is_stranded(own)).next() else { return };
            self.disabled.insert(id, own);
        }
    }
}

impl Discovery<'_> {
    fn search(&mut self, path: &Path, rank: usize) -> io::Result<()> {
        if !path.metadata()?.is_dir() {
            match path.parent().filter(|_| is_manifest(path)) {
                Some(folder) => self.open(&Path::new(".").join(folder), rank),
                None => self.open(path, rank),
            }
            return Ok(());
        }
        let children = children(path)?;
        if children.iter().any(|child| is_manifest(child)) {
            self.open(path, rank);
            return Ok(());
        }
        if let Some(problem) = without_manifest(path, &children) {
            self.problems.push(problem);
            return Ok(());
        }
        for child in children {
            if child.is_dir() {
                self.search_child(&child, rank);
            } else if has_extension(&file_name(&child), &["zip"]) {
                self.open(&child, rank);
            } else if !child.exists() {
                self.problems.push(Diagnostic::warning(format!("`{}` is a link to nothing", child.display())));
            }
        }
        Ok(())
    }

    /// A folder in a folder of mods. One that only looks like a mod earns a warning.
    fn search_child(&mut self, folder: &Path, rank: usize) {
        let inside = match children(folder) {
            Ok(inside) if inside.iter().any(|path| is_manifest(path)) => return self.open(folder, rank),
            Ok(inside) => inside,
            Err(error) => {
                return self.problems.push(Diagnostic::warning(format!("cannot read `{}`: {error}", folder.display())));
            }
        };
        let too_deep = || {
            let nested = inside.iter().find(|path| path.join(MANIFEST).is_file())?;
            let problem = Diagnostic::error(format!("the mod in `{}` is one folder too deep", nested.display()));
            Some(problem.help("move it up a level, or name its folder with `--mods`"))
        };
        self.problems.extend(without_manifest(folder, &inside).or_else(too_deep).map(Diagnostic::into_warning));
    }

    fn open(&mut self, path: &Path, rank: usize) {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if !self.visited.insert(real.clone()) {
            return;
        }
        if path.is_dir() {
            self.admit(Store::folder(path), Location::Folder(path.to_owned()), &file_name(&real), rank);
        } else {
            self.admit(Archive::open(path), Location::Zip(path.to_owned()), &file_name(&path.with_extension("")), rank);
        }
    }

    /// `label` stands for the mod's id for as long as that is not known.
    fn admit(&mut self, store: io::Result<Store>, location: Location, label: &str, rank: usize) {
        let mut id = Name::from(label);
        let mut problems = Vec::new();
        let opened = store
            .map_err(|error| Diagnostic::error(format!("cannot load the mod `{location}`: {error}")))
            .and_then(|store| Ok((read_manifest(&store, &mut id, &mut problems)?, store)));
        let opened = opened.map_err(|problem| problems.push(problem)).ok();
        let is_whole = matches!(opened, Some((Some(_), _)));
        let candidate = opened.map(|(manifest, store)| {
            let manifest = manifest.unwrap_or_else(|| Manifest::placeholder(id.clone()));
            Mod { id: manifest.id.clone(), manifest, location, store, dependencies: Vec::new() }
        });
        if let Some(answered) = self.off.get_mut(&*id) {
            *answered = true;
            return self.found.disabled.extend(candidate.filter(|_| is_whole).map(|candidate| (id, candidate)));
        }
        self.problems.append(&mut problems);
        let candidate = match candidate {
            Some(candidate) if is_whole => candidate,
            unusable => {
                self.found.broken.insert(id);
                return self.found.without_manifest.extend(unusable);
            }
        };
        let rank = match self.found.mods.get(&id) {
            None => rank,
            Some((rank, first)) if first.location == Location::BuiltIn && candidate.location != first.location => *rank,
            Some((_, first)) => {
                let (first, second) = (&first.location, &candidate.location);
                let problem = Diagnostic::error(format!("two mods have the id `{id}`: `{first}` and `{second}`"));
                let problem = problem.at(candidate.manifest.origin.as_ref());
                return self.problems.push(problem.help("remove one, or give it another id"));
            }
        };
        self.problems.extend(unreadable_sources(&candidate).chain(stray_content(&candidate)));
        self.found.mods.insert(id, (rank, candidate));
    }
}

/// Improves `id` to what the manifest says, even if that does not parse. With an error, nothing more of the mod is read.
fn read_manifest(store: &Store, id: &mut Name, problems: &mut Vec<Diagnostic>) -> Result<Option<Manifest>, Diagnostic> {
    let Some(path) = store.find(MANIFEST) else {
        let missing = || Diagnostic::error(format!("the mod `{id}` has no `{MANIFEST}`"));
        return Err(store.refusal(id, MANIFEST).unwrap_or_else(missing));
    };
    let file = store.text(id, path)?;
    let mut parse = |guess: Option<&str>| {
        if let Some(guess) = guess.filter(|guess| check_mod_id(guess).is_ok()) {
            *id = guess.into();
        }
        syntax::document(&SourceFile { mod_id: id.clone(), path: path.clone(), text: file.text.clone() }.into())
    };
    // Origins name their mod, so the id must be guessed first. A comment can mislead the guess.
    let guess = syntax::first_id(&file.text);
    let Ok(mut node) = parse(guess).map_err(|problem| problems.push(problem)) else { return Ok(None) };
    if let Some(Ok(written)) = node.field("id").map(|node| crate::access::text(node, "").cloned())
        && Some(&*written) != guess
    {
        node = parse(Some(&written))?;
    }
    if &**path != MANIFEST {
        problems.push(super::set::other_case(id, path, MANIFEST));
    }
    Manifest::check_suits(&mut node)?;
    Ok(Manifest::read(&node, problems))
}

/// Refused paths that would have been read without anything naming them. The others are reported where they are named.
fn unreadable_sources(source: &Mod) -> impl Iterator<Item = Diagnostic> {
    let is_source = |path: &str| {
        let is_folder = |name: &str| path.eq_ignore_ascii_case(name);
        let in_content = path.starts_with("content/") && !path.contains('.');
        has_extension(path, &["ron", "lua", "luau"]) || is_folder("content") || is_folder("tests") || in_content
    };
    let paths = source.store.refused.keys().filter(move |path| is_source(path));
    paths.filter_map(|path| source.store.refusal(&source.id, path))
}

/// Warnings for RON files that seem meant as content: beside the manifest, or in a folder such as `contents`.
fn stray_content(source: &Mod) -> impl Iterator<Item = Diagnostic> {
    let is_stray = |path: &&str| match path.split_once('/') {
        None => !path.eq_ignore_ascii_case(MANIFEST),
        Some((top, _)) => !top.eq_ignore_ascii_case("content") && suggest(top, ["content"]).is_some(),
    };
    source.files().filter(|path| has_extension(path, &["ron"])).filter(is_stray).map(|path| {
        let problem = Diagnostic::warning(format!("`{path}` is not read")).at(Some(&Origin::file(&source.id, path)));
        problem.help("definitions go in the folder `content`")
    })
}

/// The error for a folder that holds a mod's files but no manifest.
fn without_manifest(folder: &Path, children: &[PathBuf]) -> Option<Diagnostic> {
    let has = |name: &str| children.iter().any(|child| file_name(child).eq_ignore_ascii_case(name));
    let help = if has("mod.ron.txt") {
        "rename `mod.ron.txt` to `mod.ron`"
    } else if has("main.lua") || has("data.lua") || (has("content") && !folder.join("content/mod.ron").exists()) {
        "add one: `(id: \"my_mod\", version: \"1.0.0\")`"
    } else {
        return None;
    };
    Some(Diagnostic::error(format!("`{}` is not a mod: it has no `{MANIFEST}`", folder.display())).help(help))
}

/// Sorted, and without clutter.
fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| !is_clutter(&file_name(path)));
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Whether a path names a mod's `mod.ron`, in any letter case.
pub fn is_manifest(path: &Path) -> bool {
    file_name(path).eq_ignore_ascii_case(MANIFEST)
}
