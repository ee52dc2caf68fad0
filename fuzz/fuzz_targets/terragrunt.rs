//! Terragrunt's files: two units, a file for them to include, a stack and a module, parted by form feeds.
#![no_main]

use tfknot::{Inputs, MemoryFolder};

const FILES: [&str; 6] = [
    "terragrunt.hcl",
    "../b/terragrunt.hcl",
    "../root.hcl",
    "../s/terragrunt.stack.hcl",
    "../m/main.tf",
    "../j/terragrunt.hcl.json",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = FILES.iter().zip(bytes.split(|&byte| byte == b'\x0c'));
    let mut inputs = Inputs::default();
    inputs.add_configuration("a", MemoryFolder(files.map(|(path, text)| (path.to_string(), text.to_vec())).collect()));
    tfknot_fuzz::explain(&inputs, bytes.len());
});
