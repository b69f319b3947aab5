//! Noticing that the files of mods have been saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use notify::{Config, ErrorKind, Event, RecommendedWatcher, RecursiveMode, Watcher};
use sunder_content::{Diagnostic, Search, is_clutter, is_manifest};

/// An editor's save is several steps; it is taken to be done after this much quiet.
const QUIET: Duration = Duration::from_millis(100);
/// The longest that a stream of writes can put a reload off.
const PATIENCE: Duration = Duration::from_millis(500);
/// What the runtime can read. Reacting to any file would let a log in a mod's folder cause reloads without end.
const EXTENSIONS: [&str; 14] =
    ["ron", "lua", "luau", "zip", "gltf", "glb", "bin", "obj", "mtl", "vox", "png", "jpg", "jpeg", "ktx2"];

/// Watches every place in which a [`Search`] looks.
pub struct Watch {
    search: Search,
    /// Sends for as long as it is kept.
    watcher: Option<RecommendedWatcher>,
    channel: (Sender<PathBuf>, Receiver<PathBuf>),
    burst: Option<Burst>,
}

struct Burst {
    path: PathBuf,
    began: Instant,
    latest: Instant,
}

impl Watch {
    /// Make it before the mods are loaded, so that no save falls between the two.
    pub fn new(search: &Search) -> Result<Watch, Diagnostic> {
        // Only a folder that exists can be watched. If the user's cannot be made, nothing will be saved there.
        let _ = search.user_list.as_deref().and_then(Path::parent).map(std::fs::create_dir_all);
        let mut watch = Watch { search: search.clone(), watcher: None, channel: mpsc::channel(), burst: None };
        watch.renew()?;
        Ok(watch)
    }

    /// The last file to change, once the changes have settled.
    pub(crate) fn saved(&mut self) -> Option<PathBuf> {
        let now = Instant::now();
        if let Some(path) = self.channel.1.try_iter().last() {
            let began = self.burst.as_ref().map_or(now, |burst| burst.began);
            self.burst = Some(Burst { path, began, latest: now });
        }
        self.burst.take_if(|burst| now - burst.latest >= QUIET || now - burst.began >= PATIENCE).map(|burst| burst.path)
    }

    /// Looks again for what to watch, since mods come, go and are replaced. Call it before reading them.
    pub(crate) fn renew(&mut self) -> Result<(), Diagnostic> {
        let failed = |error: notify::Error| Diagnostic::error(format!("cannot watch the mods for changes: {error}"));
        let places = Places::of(&self.search);
        let (folders, sender) = (places.folders.clone(), self.channel.0.clone());
        let forward = move |event: notify::Result<Event>| {
            let changed = event.into_iter().filter(|event| !event.kind.is_access()).flat_map(|event| event.paths);
            // Nobody listens once the run is over.
            changed.filter(|path| places.matters(path)).for_each(|path| drop(sender.send(path)));
        };
        let config = Config::default().with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(forward, config).map_err(failed)?;
        for (folder, reach) in folders {
            let mode = if reach == Reach::Tree { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            // A folder that has just gone, or cannot be read, is for the load to report.
            match watcher.watch(&folder, mode) {
                Err(error) if matches!(error.kind, ErrorKind::MaxFilesWatch) => return Err(failed(error)),
                Ok(()) | Err(_) => {}
            }
        }
        self.watcher = Some(watcher);
        Ok(())
    }
}

/// How much of a watched folder matters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reach {
    Named,
    Children,
    Tree,
}

/// Real paths, with links resolved. Files are watched through their folders, because a save may replace them.
#[derive(Default)]
struct Places {
    folders: BTreeMap<PathBuf, Reach>,
    named: Vec<PathBuf>,
}

impl Places {
    fn of(search: &Search) -> Places {
        let mut places = Places::default();
        search.user_list.iter().chain(&search.user_settings).for_each(|file| places.add_name(file));
        for path in &search.paths {
            // `--mods my_mod/mod.ron` means its folder.
            let path = if is_manifest(path) { &Path::new(".").join(path).with_file_name("") } else { path };
            places.add_name(path);
            if places.add_folder(path) == Reach::Children {
                for child in children(path) {
                    match child.is_dir() {
                        true => drop(places.add_folder(&child)),
                        false if is_readable(&child) => places.add_name(&child),
                        false => {}
                    }
                }
            }
        }
        places
    }

    /// Watches one name in its folder, and the name that it links to.
    fn add_name(&mut self, path: &Path) {
        for path in [std::path::absolute(path), path.canonicalize()].into_iter().flatten() {
            if let (Some(Ok(folder)), Some(name)) = (path.parent().map(Path::canonicalize), path.file_name()) {
                self.named.push(folder.join(name));
                self.folders.entry(folder).or_insert(Reach::Named);
            }
        }
    }

    /// Watches all of a mod, and only the top of any other folder, which may be large or may yet become a mod.
    fn add_folder(&mut self, path: &Path) -> Reach {
        let reach = if children(path).any(|child| is_manifest(&child)) { Reach::Tree } else { Reach::Children };
        if let Some(real) = path.canonicalize().ok().filter(|real| real.is_dir()) {
            self.folders.entry(real).and_modify(|known| *known = reach.max(*known)).or_insert(reach);
        }
        reach
    }

    fn matters(&self, path: &Path) -> bool {
        let mut ancestors = path.ancestors().skip(1).zip(path.iter().rev().map(|name| name.to_string_lossy()));
        let mut depth = 0;
        let is_watched = ancestors.by_ref().take_while(|(_, name)| !is_clutter(name)).any(|(folder, _)| {
            depth += 1;
            self.folders
                .get(folder)
                .is_some_and(|&reach| reach == Reach::Tree || (reach, depth) == (Reach::Children, 1))
        });
        self.named.iter().any(|named| named == path) || is_watched && (is_readable(path) || !path.is_file())
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| !is_clutter(&entry.file_name().to_string_lossy())).map(|entry| entry.path())
}

fn is_readable(path: &Path) -> bool {
    path.extension().is_some_and(|end| EXTENSIONS.iter().any(|known| end.eq_ignore_ascii_case(known)))
}
