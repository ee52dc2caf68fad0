//! Two revisions of a root module, whose expressions are evaluated and compared. Paths that start with `old/` are the
//! earlier one's.
#![no_main]

use tfknot::{Inputs, MemoryFolder};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut now, mut earlier) = (MemoryFolder::default(), MemoryFolder::default());
    for (path, content) in tfknot_fuzz::files(bytes) {
        match path.strip_prefix("old/") {
            Some(path) => earlier.0.insert(path.to_owned(), content.to_vec()),
            None => now.0.insert(path, content.to_vec()),
        };
    }
    let mut inputs = Inputs::default();
    inputs.add_configuration(".", now);
    inputs.add_earlier_configuration(".", earlier);
    tfknot_fuzz::explain(&inputs, bytes.len());
});
