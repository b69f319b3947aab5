use serde_json::json;
use sunder_content::draft::Autosave;

use super::*;

#[test]
fn unsaved_work_outlives_its_editor_until_it_is_saved() {
    let (fixture, mut library) = workshop("");
    let autosave = || Autosave::new(fixture.path(".drafts"));
    let (mut first, mut second, mut draft) = (autosave(), autosave(), begun(&library));
    first.keep(&draft).unwrap();
    add(&mut draft, "beam", [0.0; 3], Vec3::Y).unwrap();
    second.keep(&draft).unwrap();
    assert!(autosave().orphans().is_empty(), "both editors are still running");

    drop(second);
    let mut third = autosave();
    let orphan = third.orphans().pop().unwrap();
    let other_mods = Fixture::new("//- empty:").load().catalog;
    expect(&[orphan.open(other_mods).unwrap_err()], &["there is no section `cube`"]);
    let mut recovered = orphan.open(library.loaded().catalog.clone()).unwrap();
    third.take_over(orphan);
    assert_eq!((recovered.to_json(), recovered.is_unsaved()), (draft.to_json(), true));

    save(&mut library, &mut recovered, "mine", "it").unwrap();
    third.keep(&recovered).unwrap();
    drop((first, third));
    assert_eq!(autosave().orphans().iter().map(|it| it.summary().unwrap().1).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_draft_that_was_put_off_or_is_damaged_is_not_written_over() {
    let (fixture, library) = workshop("");
    fixture.write(".drafts/1.draft", "not a draft");
    let mut autosave = Autosave::new(fixture.path(".drafts"));
    autosave.keep(&begun(&library)).unwrap();
    let orphans = autosave.orphans();
    expect(&orphans.iter().map(|it| it.summary().unwrap_err().clone()).collect::<Vec<_>>(), &["not a Sunder draft"]);
}

#[test]
fn a_draft_of_format_1_opens() {
    let (fixture, library) = workshop("");
    fixture.write(".drafts/1.draft", include_bytes!("format-1.draft"));
    let draft = Autosave::new(fixture.path(".drafts")).orphans()[0].open(library.loaded().catalog.clone()).unwrap();
    let parts = json!([{"section": "cube", "position": [0, 0, 0]}, {"section": "cube", "position": [0, 1, 0]}]);
    assert_eq!(draft.to_json(), json!({"parts": parts}));
    assert_eq!(draft.home(), Some(&Home { mod_id: "mine".into(), id: "it".into() }));
}
