//! The generated description of the API.

use std::path::PathBuf;

use sunder_script::api_files;

fn repository() -> PathBuf {
    let here = std::env::current_dir().unwrap();
    here.ancestors().find(|folder| folder.join("Cargo.lock").exists()).expect("tests run inside the repository").into()
}

#[test]
fn the_generated_files_are_current() {
    for (path, text) in api_files() {
        let file = repository().join(path);
        if std::env::var_os("UPDATE_API").is_some() {
            std::fs::create_dir_all(file.parent().unwrap()).unwrap();
            std::fs::write(&file, &text).unwrap();
        }
        let on_disk = std::fs::read_to_string(&file).unwrap_or_default().replace("\r\n", "\n");
        assert!(on_disk == text, "{path} is stale: run `UPDATE_API=1 cargo test --workspace --test script api`");
    }
}
