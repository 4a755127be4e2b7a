//! Android's framework: the built-in classes, and those that `--framework` gives.

use std::fs;

use libtest_mimic::Trial;

use crate::support::{Finished, Outcome, Problem, dexlift, execute, newest_jdk, same_text, test_path, trials};

pub fn trials() -> Vec<Trial> {
    trials!("framework":
        values_match_androids,
        context_reads_the_manifest,
        context_reads_resources_and_assets,
        context_keeps_files_and_preferences,
        loaders_run_a_second_stage,
        signers_come_from_the_newest_scheme,
        what_only_a_device_knows_is_a_gap,
        build_has_stated_values_that_change,
        messages_run_in_order,
        containers_keep_their_order,
        a_missing_superclass_is_a_gap_only_where_needed,
        a_framework_completes_ours,
        a_stub_is_a_gap,
    )
}

fn start(words: &str) -> Outcome<Finished> {
    newest_jdk()?;
    execute(dexlift(words.split_whitespace()).current_dir(test_path("data/framework")), "")
}

fn run(words: &str) -> Outcome<Finished> {
    start(&format!("run --platform android {words}"))
}

fn notes(apk: &str, topic: &str) -> Outcome<Finished> {
    run(&format!("--main org.example.notes.NotesApp NotesApp.java {apk}.apk -- {topic}"))
}

/// It prints these lines, and meets no gap.
fn prints(finished: Finished, lines: &[&str]) -> Outcome {
    same_text(&finished.stderr, "")?;
    same_text(&finished.success()?, &(lines.join("\n") + "\n"))
}

fn has_gap(finished: &Finished, text: &str) -> Outcome {
    match finished.stderr.lines().any(|line| line.contains("gap: ") && line.contains(text)) {
        true => Ok(()),
        false => Err(Problem::Failed(format!("no gap names {text}: {finished:?}"))),
    }
}

fn values_match_androids() -> Outcome {
    let expected = fs::read_to_string(test_path("data/framework/Values.out"))?;
    prints(run("Values.java")?, &expected.lines().collect::<Vec<_>>())
}

fn context_reads_the_manifest() -> Outcome {
    let expected = [
        "[org.example.notes, 3.1, 42, [android.permission.INTERNET], null]",
        "[21, 27, 0, /data/user/0/org.example.notes]",
        "[class org.example.notes.NotesApp, true]",
        "[secret, 7, 0.5, true, Notes, null, org.example.notes:array/planets]",
        "[null, Notes]",
    ];
    prints(notes("v1", "manifest")?, &expected)
}

fn context_reads_resources_and_assets() -> Outcome {
    let expected = [
        "[Notes, current, 0]",
        "[true]",
        "[12, ff336699]",
        "[[Mars, Notes], raw text]",
        "[[keys, stage.dex], [first.txt], asset text]",
        "[NotFoundException, FileNotFoundException]",
        "[Carnet]",
    ];
    prints(notes("v1", "resources")?, &expected)
}

fn context_keeps_files_and_preferences() -> Outcome {
    let expected = [
        "[/data/user/0/org.example.notes/files/log, xx, [log]]",
        "[true, [], IllegalArgumentException]",
        "[false, true, 1]",
        "[changed, null]",
        "[changed, kept]",
        "[{kept=yes}, {}]",
    ];
    prints(notes("v1", "storage")?, &expected)
}

fn loaders_run_a_second_stage() -> Outcome {
    let (dex, archive) = ("[org.example.notes, true, false]", "[org.example.notes, true, true]");
    prints(notes("v1", "loaders")?, &[dex, dex, archive, "[ClassNotFoundException]"])
}

fn signers_come_from_the_newest_scheme() -> Outcome {
    prints(notes("v1", "signers")?, &["[[CN=old], [CN=old], [CN=old]]"])?;
    prints(notes("v2", "signers")?, &["[[CN=new], [CN=new], [CN=new]]"])?;
    prints(notes("rotated", "signers")?, &["[[CN=old], [CN=new], [CN=old, CN=new]]"])
}

fn what_only_a_device_knows_is_a_gap() -> Outcome {
    let finished = notes("v1", "guesses")?;
    let gaps = ["string/shape", "org.example.other", "phone service", "Android's own resources"];
    gaps.iter().try_for_each(|gap| has_gap(&finished, gap))?;
    same_text(&finished.success()?, "[tall]\n[NameNotFoundException]\n")?;
    has_gap(&start("call Screen.smali --method android.app.Activity.getPackageName")?, "-Dapp.package")
}

fn build_has_stated_values_that_change() -> Outcome {
    let stated = "[34, Pixel 8, google/shiba/shiba:14/UD1A.230803.041/10808477:user/release-keys]";
    prints(run("Services.java -- build")?, &[stated])?;
    let options = "-Dro.build.version.sdk=30 -Dro.product.model=X1 -Dro.product.brand=acme";
    let changed = "[30, X1, acme/shiba/shiba:14/UD1A.230803.041/10808477:user/release-keys]";
    prints(run(&format!("{options} Services.java -- build"))?, &[changed])
}

fn messages_run_in_order() -> Outcome {
    let expected =
        ["[worker, 1]", "[worker, 2]", "[worker, 3]", "[worker, 4]", "[waited, true, true]", "[false, true]", "[main]"];
    prints(run("Services.java -- messages")?, &expected)
}

fn containers_keep_their_order() -> Outcome {
    let expected = [
        "[{-1=v1, 5=v5, 7=v4, 9=v2}, 5, 5, -3]",
        "[Bundle[{a=x, b=1, c=Bundle[{a=x, b=1}]}], -1, 2]",
        "[true, null]",
        "[0200000061006200000000000100000007000000feffffffffffffff]",
        "[ab, 7, -2, 0]",
    ];
    prints(run("Services.java -- containers")?, &expected)
}

fn call(options: &str, method: &str) -> Outcome<Finished> {
    start(&format!("call Screen.smali {options} --method {method}"))
}

fn a_missing_superclass_is_a_gap_only_where_needed() -> Outcome {
    prints(call("", "Screen.find")?, &["Screen"])?;
    has_gap(&call("", "Screen.inherited")?, "android.view.View")?;
    has_gap(&call("", "Screen.isContext")?, "android.view.View")
}

fn a_framework_completes_ours() -> Outcome {
    let options = "--framework real -Dapp.package=given";
    prints(call(options, "Screen.inherited")?, &["1"])?;
    prints(call(options, "Screen.isContext")?, &["false"])?;
    prints(call(options, "android.graphics.Color.red -- 5")?, &["5"])?;
    prints(call(options, "android.app.Activity.getOpPackageName")?, &["given"])?;
    has_gap(&call(options, "android.app.Activity.getTitle")?, "mTitle")
}

fn a_stub_is_a_gap() -> Outcome {
    prints(call("--framework stubs", "Screen.isContext")?, &["false"])?;
    prints(call("--framework stubs", "android.graphics.Color.red -- 5")?, &["0"])?;
    has_gap(&call("--framework stubs", "Screen.inherited")?, "generateViewId")
}
