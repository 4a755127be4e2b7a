#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| dexlift_fuzz::Target::Class.fuzz(data));
