//! `dexlift strings`, and the library behind it.

use std::fs;
use std::path::Path;

use dexlift::strings::{Search, recover};
use dexlift::{Error, Vm};
use libtest_mimic::Trial;
use serde_json::{Value, json};

use crate::javac::data_classes;
use crate::support::{Outcome, dexlift, execute, newest_jdk, outside_program, same_text, test_path, trials};

pub fn trials() -> Vec<Trial> {
    trials![
        "strings":
        the_sample_needs_no_stand_in,
        the_walk_through_holds,
        arguments_are_recovered,
        what_cannot_be_known_has_a_reason,
        a_hostile_decryptor_costs_only_its_sites,
        loaded_code_is_searched,
        a_patch_assembles_and_behaves_as_before,
        a_patch_overwrites_nothing,
        a_search_can_be_cancelled_between_calls,
    ]
}

fn sites(input: &Path, options: &[&str]) -> Outcome<Vec<Value>> {
    let lines = execute(dexlift(["strings", "--json"]).arg(input).args(options), "")?.success()?;
    Ok(lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
}

/// One member of each site in the methods of this name.
fn column(sites: &[Value], method: &str, key: &str) -> Value {
    let is_wanted = |site: &&Value| site["site"].as_str().unwrap().contains(&format!("->{method}("));
    sites.iter().filter(is_wanted).map(|site| site[key].clone()).collect()
}

fn the_sample_needs_no_stand_in() -> Outcome {
    newest_jdk()?;
    let sites = sites(&test_path("data/sample.apk"), &[])?;
    let expected =
        "xor-1 xor-2 bytes aes5 aes7 quiet7 stack thread pkg sig asset-1 table-1 refl opaque stage2-1 stage2-2";
    assert_eq!(column(&sites, "onCreate", "value"), expected.split(' ').collect::<Value>());
    assert_eq!(column(&sites, "<clinit>", "value")[0], "field");
    Ok(())
}

/// Runs each command of the page. A line of `...` stands for any lines.
fn the_walk_through_holds() -> Outcome {
    newest_jdk()?;
    let (page, folder) = (fs::read_to_string(test_path("../docs/strings.md"))?, tempfile::tempdir()?);
    std::os::unix::fs::symlink(test_path(""), folder.path().join("tests"))?;
    for block in page.split("```console\n$ dexlift ").skip(1) {
        let (command, shown) = block.split_once("```").unwrap().0.split_once('\n').unwrap();
        let printed = execute(dexlift(command.split(' ')).current_dir(&folder), "")?.success()?;
        let rest = shown.split("...\n").try_fold(&*printed, |rest, part| Some(rest.split_once(part)?.1));
        assert!(rest.is_some(), "`{command}` printed\n{printed}");
    }
    assert!(fs::read_to_string(folder.path().join("plain/app/Main.smali"))?.contains("\"stage2-1\""));
    Ok(())
}

fn arguments_are_recovered() -> Outcome {
    let sites = sites(&data_classes("Hidden")?, &[])?;
    let expected = json!({
        "constant": ["hello"], "arithmetic": ["sum"], "nested": ["--uxp", "two"], "afterUnrelatedBranch": ["ok"],
        "reusedArray": ["cd", "bc"], "filledByLoop": ["abc"], "freshInLoop": ["up"], "afterHandler": ["caught"],
        "builder": ["built"], "locked": ["loud"], "instance": ["box"], "singleton": ["one"], "unusedReceiver": ["own"],
        "characters": ["chars"], "resultArray": ["out"], "reflection": ["mirror"], "inlined": ["inline"],
        "table": ["second"], "callerAsKey": ["caller"], "keySetOnce": ["once"], "keySetHere": ["here"], "clock": ["now"],
        "ownField": ["mine"], "ownMethod": ["this"], "throughInterface": ["via"], "varargs": [],
    });
    for (method, values) in expected.as_object().unwrap() {
        assert_eq!(&column(&sites, method, "value"), values, "{method}");
    }
    assert_eq!(
        column(&sites, "reflection", "source"),
        json!(["LCipher;->shift(Ljava/lang/String;I)Ljava/lang/String;"])
    );
    assert_eq!(column(&sites, "clock", "depends_on"), json!([["the clock"]]));
    assert_eq!(column(&sites, "constant", "depends_on"), json!([null]));
    Ok(())
}

fn what_cannot_be_known_has_a_reason() -> Outcome {
    let sites = sites(&data_classes("Hidden")?, &[])?;
    for (method, reason) in [
        ("parameter", "argument 2 is a parameter"),
        ("staleInLoop", "the path taken"),
        ("changedOnTwoPaths", "the path taken"),
        ("countedLoop", "2 strings"),
        ("eitherWay", "2 strings"),
        ("retunedSingleton", "LDial;->key:I, which LDial;->tune(I)V sets"),
        ("keySetTwice", "LLate;->twice:I"),
        ("ownState", "changes from call to call"),
        ("ownSetting", "LScreen;->mode:I"),
        ("lineAsKey", "the site's line"),
        ("depthAsKey", "who calls its method"),
        ("rolling", "changes from call to call"),
    ] {
        let given = &column(&sites, method, "reason")[0];
        assert!(given.as_str().is_some_and(|given| given.contains(reason)), "{method}: {given}");
        assert_eq!(column(&sites, method, "value")[0], Value::Null);
    }
    assert_eq!(column(&sites, "countedLoop", "values"), json!([["b", "a"]]));
    assert_eq!(column(&sites, "eitherWay", "values"), json!([["yes", "no"]]));
    Ok(())
}

fn a_hostile_decryptor_costs_only_its_sites() -> Outcome {
    let mut command = dexlift(["strings", "--timeout", "2", "--max-heap", "32M"]);
    let listing = execute(command.arg(data_classes("Hostile")?), "")?.success()?;
    let lines: Vec<_> = listing.split_once("->all(").unwrap().1.lines().skip(1).collect();
    let expected = [
        "ran out of time  ",
        "ran out of time  ",
        "ran out of time at earlier sites",
        "\"one\"",
        "exits with status 3",
        "\"two\"",
        "OutOfMemoryError",
        "\"three\"",
        "StackOverflowError",
        "\"\\u001b[2J\"",
    ];
    assert!(
        lines.len() == expected.len() && lines.iter().zip(expected).all(|(line, it)| line.contains(it)),
        "{listing}"
    );
    Ok(())
}

fn assemble(sources: &Path, dex: &Path) -> Outcome {
    // It reports bad input, but still succeeds.
    let finished = execute(outside_program("smali")?.args(["assemble", "--api", "28", "-o"]).args([dex, sources]), "")?;
    assert!(dex.exists(), "{}", finished.stderr);
    Ok(())
}

/// The second stage's site is in a method that nothing calls, and its decryptor is in the first stage.
fn loaded_code_is_searched() -> Outcome {
    newest_jdk()?;
    let folder = tempfile::tempdir()?;
    let [stage, dex, app] = ["Stage.smali", "stage.dex", "App.smali"].map(|name| folder.path().join(name));
    let text = r#".class public LStage;
        .super Ljava/lang/Object;
        .method static never()V
            .locals 1
            const-string v0, "dedaol"
            invoke-static {v0}, LApp;->turn(Ljava/lang/String;)Ljava/lang/String;
            return-void
        .end method"#;
    fs::write(&stage, text)?;
    assemble(&stage, &dex)?;
    let bytes: Vec<_> = fs::read(dex)?.into_iter().map(|byte| (byte as i8).to_string()).collect();
    let text = format!(
        ".class public LApp;
        .super Ljava/lang/Object;
        .method public static turn(Ljava/lang/String;)Ljava/lang/String;
            .locals 1
            new-instance v0, Ljava/lang/StringBuilder;
            invoke-direct {{v0, p0}}, Ljava/lang/StringBuilder;-><init>(Ljava/lang/String;)V
            invoke-virtual {{v0}}, Ljava/lang/StringBuilder;->reverse()Ljava/lang/StringBuilder;
            invoke-virtual {{v0}}, Ljava/lang/StringBuilder;->toString()Ljava/lang/String;
            move-result-object v0
            return-object v0
        .end method
        .method static unpack()V
            .locals 3
            const v0, {}
            new-array v0, v0, [B
            fill-array-data v0, :dex
            invoke-static {{v0}}, Ljava/nio/ByteBuffer;->wrap([B)Ljava/nio/ByteBuffer;
            move-result-object v0
            const/4 v1, 0
            new-instance v2, Ldalvik/system/InMemoryDexClassLoader;
            invoke-direct {{v2, v0, v1}}, Ldalvik/system/InMemoryDexClassLoader;-><init>(Ljava/nio/ByteBuffer;Ljava/lang/ClassLoader;)V
            return-void
            :dex
            .array-data 1 {} .end array-data
        .end method",
        bytes.len(),
        bytes.join(" ")
    );
    fs::write(&app, text)?;
    assert_eq!(column(&sites(&app, &[])?, "never", "value"), json!(["loaded"]));
    Ok(())
}

fn a_patch_assembles_and_behaves_as_before() -> Outcome {
    let (classes, folder) = (data_classes("Hidden")?, tempfile::tempdir()?);
    let (plain, dex) = (folder.path().join("plain"), folder.path().join("plain.dex"));
    // Named decryptors leave the calls in `main`, so each patched method runs.
    let mut command = dexlift(["strings", "--method", "Cipher.", "--method", "open", "--method", "Late.", "--patch"]);
    execute(command.args([&plain, &classes]), "")?.success()?;
    let smali = fs::read_to_string(plain.join("Hidden.smali"))?;
    let body = |name| smali.split_once(&format!(" {name}(")).unwrap().1.split_once(".end method").unwrap().0;
    assert!(body("constant").contains("\"hello\"") && !body("constant").contains("invoke"));
    assert!(body("locked").contains("\"loud\"") && body("locked").contains("->noisy("));
    assert!(!body("clock").contains("\"now\""));
    assemble(&plain, &dex)?;
    let run = |input: &Path| execute(dexlift(["run"]).arg(input), "")?.success();
    same_text(&run(&dex)?, &run(&classes)?)
}

fn a_patch_overwrites_nothing() -> Outcome {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("Table.smali"), "mine")?;
    let finished = execute(dexlift(["strings", "--patch"]).arg(folder.path()).arg(data_classes("Hidden")?), "")?;
    assert!(finished.status == Some(2) && finished.stderr.contains("Table.smali"), "{finished:?}");
    assert_eq!(fs::read_to_string(folder.path().join("Table.smali"))?, "mine");
    assert_eq!(fs::read_dir(&folder)?.count(), 1);
    Ok(())
}

fn a_search_can_be_cancelled_between_calls() -> Outcome {
    let mut vm = Vm::builder().path(data_classes("Hidden")?).stdout(std::io::sink()).build()?;
    let (canceller, mut reports) = (vm.canceller(), 0);
    let outcome = recover(&mut vm, &Search::default(), |_, _| {
        reports += 1;
        canceller.cancel();
    });
    assert!(matches!(outcome, Err(Error::Cancelled)) && reports == 1);
    assert!(!recover(&mut vm, &Search::default(), |_, _| {})?.is_empty());
    Ok(())
}
