//! Decrypts an app's string from Rust, standing in for its native code.

use std::time::Duration;

use dexlift::{Error, Value, Vm};

fn main() -> Result<(), Error> {
    let mut vm = Vm::builder()
        .bytes("secrets.smali", include_str!("secrets.smali"))
        .max_heap(64 << 20)
        .timeout(Duration::from_secs(10))
        .static_method("Lapp/Jni;->key()I", |_| Ok(Value::Int(8)))
        .build()?;

    let plain = vm.call("app.Secrets.revealNatively", &["xhyx{b|k".into()])?;
    assert_eq!(plain.as_str(), Some("password"));
    println!("decrypted: {plain:?}");

    // A handle keeps its object across calls and collections.
    let counter = vm.call("app.Counter.<init>", &[40.into()])?;
    vm.call("java.lang.System.gc", &[])?;
    println!("counted: {:?}", vm.call("app.Counter.add", &[counter, 2.into()])?);

    match vm.call("app.Secrets.revealNatively", &[Value::Null]) {
        Err(Error::Exception(exception)) => print!("thrown: {}", exception.trace()),
        other => panic!("expected an exception, not {other:?}"),
    }
    Ok(())
}
