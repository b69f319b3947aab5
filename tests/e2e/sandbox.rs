//! A temporary folder to run `sunder` in, with a user's folder of its own and no display.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

/// Cargo runs tests in the package's root. `env!` would name the clone that this was compiled in.
pub fn repository() -> PathBuf {
    std::env::current_dir().unwrap()
}

fn binary() -> PathBuf {
    let deps = std::env::current_exe().unwrap().with_file_name("");
    deps.with_file_name(format!("sunder{}", std::env::consts::EXE_SUFFIX))
}

/// api/sunder.json.
pub fn api() -> Json {
    serde_json::from_slice(&fs::read(repository().join("api/sunder.json")).unwrap()).unwrap()
}

/// JSON as a Lua expression.
pub fn lua(json: &Json) -> String {
    let table = |items: Vec<String>| format!("{{{}}}", items.join(","));
    match json {
        Json::Null => "nil".into(),
        Json::Array(items) => table(items.iter().map(lua).collect()),
        Json::Object(fields) => table(fields.iter().map(|(name, it)| format!("[{name:?}]={}", lua(it))).collect()),
        other => other.to_string(),
    }
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(TempDir::new().unwrap())
    }

    /// With the mod `m`, whose scenario `m` lasts ten ticks and runs `script`.
    pub fn playing(script: &str) -> Sandbox {
        let sandbox = Sandbox::new();
        let scenario = r#"Scenario(id: "m", script: "play.lua", ticks: 10)"#;
        sandbox.add_mod("m", "", &[("content/scenario.ron", scenario), ("play.lua", script)]);
        sandbox
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.with_file_name("")).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    /// Replaces the first `from` in a file.
    #[track_caller]
    pub fn edit(&self, path: &str, from: &str, to: &str) {
        let text = String::from_utf8(self.read(path)).unwrap();
        assert!(text.contains(from), "no {from:?} in {path}");
        self.write(path, text.replacen(from, to, 1));
    }

    /// Makes `mods/ID`, at version 1.0.0 and with the further fields `manifest`.
    pub fn add_mod(&self, id: &str, manifest: &str, files: &[(&str, &str)]) {
        self.write(&format!("mods/{id}/mod.ron"), format!(r#"(id: "{id}", version: "1.0.0", {manifest})"#));
        files.iter().for_each(|(path, text)| self.write(&format!("mods/{id}/{path}"), text));
    }

    pub fn copy(&self, from: &Path, to: &str) {
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            let to = format!("{to}/{}", entry.file_name().to_str().unwrap());
            match entry.path().is_dir() {
                true => self.copy(&entry.path(), &to),
                false => self.write(&to, fs::read(entry.path()).unwrap()),
            }
        }
    }

    /// `line` is split at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(binary());
        command.args(line.split_whitespace()).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("SUNDER_HOME", self.path("home")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    #[track_caller]
    pub fn exits(&self, status: i32, line: &str) -> Ran {
        Ran::expecting(status, &mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> Ran {
        self.exits(0, line)
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Json {
        self.ok(&format!("{line} --json")).json()
    }

    /// The ids of the mods that load, without the shipped ones.
    #[track_caller]
    pub fn order(&self, flags: &str) -> Vec<String> {
        let mods = self.json(&format!("list {flags}"));
        let on_disk = mods.as_array().unwrap().iter().filter(|it| it["location"] != "built in");
        on_disk.map(|it| it["id"].as_str().unwrap().to_owned()).collect()
    }
}

pub struct Ran {
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn expecting(expected: i32, command: &mut Command) -> Ran {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        let args: Vec<_> = command.get_args().collect();
        assert!(
            status.code() == Some(expected) && !stderr.contains("panicked"),
            "{args:?}: {status}\n{stdout}{stderr}"
        );
        Ran { stdout, stderr }
    }

    #[track_caller]
    pub fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}", self.stdout))
    }

    #[track_caller]
    pub fn json_lines(&self) -> Vec<Json> {
        self.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
    }

    /// Asserts that stdout has each of `texts`.
    #[track_caller]
    pub fn prints(self, texts: &[&str]) -> Ran {
        assert_has(&self.stdout, texts);
        self
    }

    /// Asserts that stderr has each of `texts`.
    #[track_caller]
    pub fn logs(self, texts: &[&str]) -> Ran {
        assert_has(&self.stderr, texts);
        self
    }
}

#[track_caller]
fn assert_has(output: &str, texts: &[&str]) {
    for text in texts {
        assert!(output.contains(text), "no {text:?} in:\n{output}");
    }
}
