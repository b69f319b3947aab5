//! Diagnostics as a modder sees them.

use std::sync::Arc;

use serde_json::json;
use sunder_content::{Diagnostic, Origin, SourceFile};

use crate::fixture::check;

fn file(text: &str) -> Arc<SourceFile> {
    Arc::new(SourceFile { mod_id: "a".into(), path: "main.lua".into(), text: text.into() })
}

#[test]
fn an_error_shows_its_line_with_the_remedy_beneath() {
    let files = "//- rusty_hulls/content/hulls.ron\n[\n\n\n    Section(id: \"plate\", helth: 100),\n]";
    let problem = &check(files, &["helth"]).diagnostics[0];
    let expected = r#"error: a section has no field `helth`
 --> rusty_hulls/content/hulls.ron:4:26
  |
4 |     Section(id: "plate", helth: 100),
  |                          ^^^^^ did you mean `health`?"#;
    assert_eq!(problem.render(false), expected);
    assert!(problem.render(true).contains("\x1b["));
    let expected = json!({
        "severity": "error", "message": "a section has no field `helth`", "help": "did you mean `health`?", "notes": [],
        "mod": "rusty_hulls", "file": "content/hulls.ron", "line": 4, "column": 26,
    });
    assert_eq!(problem.to_json(), expected);
}

#[test]
fn a_place_may_be_a_line_a_file_or_out_of_date() {
    let at = |line| Diagnostic::warning("odd").at(Some(&Origin::line(file("one\n  two\n\n"), line))).note("x\ny");
    assert!(at(2).render(false).contains("2 |   two\n  |   ^^^"));
    assert_eq!(at(2).to_string(), "a/main.lua:2: odd");
    assert_eq!(at(0).to_string(), "a/main.lua: odd");
    for line in [0, 3, 99] {
        assert!(at(line).render(false).contains("a/main.lua"));
    }
}

#[test]
fn a_mods_text_cannot_drive_or_flood_the_terminal() {
    let line = format!("{0}\x1b[2J\u{9b}{0}", "é".repeat(100_000));
    let origin = Origin { span: 200_000..200_004, ..Origin::line(file(&line), 1) };
    let problem = Diagnostic::error(format!("\x1b[2J\n{line}")).at(Some(&origin)).help("\x07").note(&line);
    for text in [problem.render(false), problem.to_string()] {
        assert!(text.len() < 10_000 && !text.contains(['\x1b', '\x07', '\u{9b}']), "{text}");
    }
    assert!(!problem.to_string().contains('\n'));
}
