//! `dexlift strings` on a generated app.

use std::fmt::Write;
use std::fs;

use crate::Result;
use crate::engine::Machine;
use crate::samples::Samples;
use crate::table::{Cell, Table};

const CLASSES: usize = 1_000;
const METHODS_PER_CLASS: usize = 50;
/// One method in so many has a site.
const SITE_EVERY: usize = 5;
const MOST_SECONDS: f64 = 10.0;

/// One decryptor takes a literal and a number. The other takes two arrays, and overwrites the first.
const DECRYPTORS: &str = "
.class public LCipher;
.super Ljava/lang/Object;
.method public static text(Ljava/lang/String;I)Ljava/lang/String;
    .locals 3
    invoke-virtual {p0}, Ljava/lang/String;->toCharArray()[C
    move-result-object v0
    array-length v1, v0
    :next
    add-int/lit8 v1, v1, -1
    aget-char v2, v0, v1
    xor-int/2addr v2, p1
    int-to-char v2, v2
    aput-char v2, v0, v1
    if-nez v1, :next
    new-instance v1, Ljava/lang/String;
    invoke-direct {v1, v0}, Ljava/lang/String;-><init>([C)V
    return-object v1
.end method
.method public static bytes([B[B)Ljava/lang/String;
    .locals 3
    array-length v0, p0
    :next
    add-int/lit8 v0, v0, -1
    aget-byte v1, p0, v0
    aget-byte v2, p1, v0
    xor-int/2addr v1, v2
    int-to-byte v1, v1
    aput-byte v1, p0, v0
    if-nez v0, :next
    new-instance v0, Ljava/lang/String;
    invoke-direct {v0, p0}, Ljava/lang/String;-><init>([B)V
    return-object v0
.end method
";

pub fn measure(machine: &Machine, runs: u32) -> Result<String> {
    let (path, (app, expected)) = (machine.path("strings.smali"), generate()?);
    fs::write(&path, app)?;
    let (mut seconds, mut peak) = (Samples::default(), Samples::default());
    for _ in 0..runs {
        let finished = machine.execute(machine.dexlift("strings").arg(&path).arg("--json"))?;
        let sites = finished
            .stdout
            .lines()
            .map(serde_json::from_str)
            .collect::<serde_json::Result<Vec<serde_json::Value>>>()?;
        if !sites.iter().map(|site| &site["value"]).eq(&expected) {
            return Err("`dexlift strings` has not given the strings of the generated app".into());
        }
        seconds.0.push(finished.seconds);
        peak.0.push(finished.peak_bytes);
    }
    let mut table = Table::new("Recovering strings", ["App", "Time, s", "Peak memory, MB"]);
    let flag = if seconds.median() > MOST_SECONDS { " (too slow)" } else { "" };
    let name = format!("{} methods, {} sites{flag}", CLASSES * METHODS_PER_CLASS, expected.len());
    table.add("", &name, [Cell::samples(&seconds, 1.0), Cell::samples(&peak, f64::from(1 << 20))]);
    Ok(table.to_string())
}

/// The app as smali, and its strings in order. Each method loops, and calls one of the class before.
fn generate() -> Result<(String, Vec<String>)> {
    let (mut app, mut expected) = (DECRYPTORS.to_owned(), Vec::new());
    for class in 0..CLASSES {
        writeln!(app, ".class public Lapp/C{class:04};\n.super Ljava/lang/Object;")?;
        for method in 0..METHODS_PER_CLASS {
            writeln!(app, ".method public static m{method:02}(I)I\n.locals 5\nconst/4 v2, 1\n:next")?;
            if method % SITE_EVERY == 0 {
                let secret = format!("https://example.org/{class}/{method}");
                app += &site(&secret, expected.len());
                app += "move-result-object v0\ninvoke-virtual {v0}, Ljava/lang/String;->length()I\n";
                expected.push(secret);
            } else {
                writeln!(app, "invoke-static {{v2}}, Lapp/C{:04};->m{method:02}(I)I", class.saturating_sub(1))?;
            }
            app += "move-result v0\nmul-int/lit8 v2, v2, 31\nadd-int/2addr v2, v0\n";
            app += "add-int/lit8 p0, p0, -1\nif-gtz p0, :next\nreturn v2\n.end method\n";
        }
    }
    Ok((app, expected))
}

fn site(secret: &str, serial: usize) -> String {
    let key = (serial % 127 + 1) as u8;
    let hidden = secret.bytes().map(|byte| byte ^ key);
    if serial.is_multiple_of(2) {
        let literal: String = hidden.map(|unit| format!("\\u{unit:04x}")).collect();
        return format!(
            "const-string v0, \"{literal}\"\nconst/16 v1, {key}\n\
             invoke-static {{v0, v1}}, LCipher;->text(Ljava/lang/String;I)Ljava/lang/String;\n"
        );
    }
    let array = |register, bytes: Vec<u8>| {
        let stores = bytes
            .iter()
            .enumerate()
            .map(|(index, byte)| format!("const/16 v3, {index}\nconst/16 v4, {byte}\naput-byte v4, {register}, v3\n"));
        format!("const/16 v3, {}\nnew-array {register}, v3, [B\n{}", bytes.len(), stores.collect::<String>())
    };
    array("v0", hidden.collect())
        + &array("v1", vec![key; secret.len()])
        + "invoke-static {v0, v1}, LCipher;->bytes([B[B)Ljava/lang/String;\n"
}
