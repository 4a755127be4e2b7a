//! The emitted code orders memory as Java's model asks. An emulator does not show weak ordering, so these tests
//! read the code instead of running it.

use libtest_mimic::Trial;

use crate::support::{Outcome, dexlift, execute, newest_jdk, test_path, trial};

/// For each method of `tests/data/fences.smali`: its [`accesses`] on AArch64, and on x86-64.
const CASES: [(&str, &str, &str); 10] = [
    ("plainAccesses", "store", ""),
    ("volatileLoad", "acquire", ""),
    ("volatileStaticLoad", "acquire", ""),
    ("unusedVolatileLoads", "acquire acquire", ""),
    ("volatileStores", "release store release release store release", "atomic atomic atomic atomic"),
    ("<init>", "store fence", ""),
    // The header, the final field, the reference.
    ("publishFrozen", "store fence store fence store", ""),
    ("publishArray", "store fence store", ""),
    ("locked", "atomic atomic", "atomic atomic"),
    ("atomicAdd", "acquire atomic", "atomic"),
];

pub fn trials() -> Vec<Trial> {
    let on_both = |(method, arm, x86)| {
        [("aarch64", arm), ("x86_64", x86)].map(|(target, expected)| {
            trial(format!("fences::{method}::{target}"), move || check(method, target, expected))
        })
    };
    CASES.into_iter().flat_map(on_both).collect()
}

fn check(method: &str, target: &str, expected: &str) -> Outcome {
    let mut command = dexlift(["compile", "--emit", "asm", "--target", target, "--method", method]);
    if method == "atomicAdd" {
        command.arg("--jdk").arg(newest_jdk()?.1);
    }
    let listing = execute(command.arg(test_path("data/fences.smali")), "")?.success()?;
    assert_eq!(accesses(&listing).join(" "), expected, "{listing}");
    Ok(())
}

/// What orders memory on the way to the first return. A run of plain stores on AArch64 counts as one `store`; on
/// x86-64, plain accesses are in order anyway, and are left out.
fn accesses(listing: &str) -> Vec<&'static str> {
    let mnemonics = listing.lines().filter(|line| !line.trim_start().starts_with(';'));
    let mnemonics = mnemonics.filter_map(|line| line.split_whitespace().nth(1));
    assert!(mnemonics.clone().any(|mnemonic| mnemonic == "ret"), "{listing}");
    let kind = |mnemonic| match mnemonic {
        "str" | "strb" => Some("store"),
        "ldar" => Some("acquire"),
        "stlr" => Some("release"),
        "dmb" | "mfence" => Some("fence"),
        "casal" | "ldaddal" | "lock" | "xchg" => Some("atomic"),
        _ => None,
    };
    let mut kinds: Vec<_> = mnemonics.take_while(|&mnemonic| mnemonic != "ret").filter_map(kind).collect();
    kinds.dedup_by(|later, earlier| *later == "store" && *earlier == "store");
    kinds
}
