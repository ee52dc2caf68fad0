//! What git answers about an earlier revision, and the comparison with it.
#![no_main]

#[expect(dead_code, reason = "only the command uses the names")]
#[path = "../../src/cli/git/objects.rs"]
mod objects;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut answers = bytes;
    while let Ok(object) = objects::next(&mut answers, 1000) {
        if let objects::Object::File(before) = object {
            tfknot::changed_lines(&before, answers);
        }
    }
});
