#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| dexlift_fuzz::Target::Archive.fuzz(data));
