mod linkage;
mod tiering;

use std::sync::mpsc::channel;
use std::time::Duration;

use crate::{Builder, Capture, Error, Exception, JdkChoice, Mode, Value, Vm};

const GUEST: &str = r#"
.class public LGuest;
.super Ljava/lang/Object;

.method static same(Ljava/lang/Object;)Ljava/lang/Object;
    .locals 0
    return-object p0
.end method

.method static grid([[S)[[S
    .locals 0
    return-object p0
.end method

.method static divide(IJ)J
    .locals 2
    int-to-long v0, p0
    div-long/2addr v0, p1
    return-wide v0
.end method

.method static circle()[Ljava/lang/Object;
    .locals 2
    const/4 v0, 1
    new-array v0, v0, [Ljava/lang/Object;
    const/4 v1, 0
    aput-object v0, v0, v1
    return-object v0
.end method

.method static spin()V
    .locals 0
    invoke-static {}, LHost;->started()V
    :again
    goto :again
.end method

.method static fill()[B
    .locals 1
    const/4 v0, 2
    new-array v0, v0, [B
    invoke-static {v0}, LHost;->fill([B)V
    return-object v0
.end method

.method static huge()[J
    .locals 1
    const v0, 100000000
    new-array v0, v0, [J
    return-object v0
.end method

.method public static main([Ljava/lang/String;)V
    .locals 2
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    const/4 v1, 0
    aget-object v1, p0, v1
    invoke-virtual {v0, v1}, Ljava/io/PrintStream;->println(Ljava/lang/String;)V
    const/4 v1, 3
    invoke-static {v1}, Ljava/lang/System;->exit(I)V
    return-void
.end method
"#;

fn guest() -> Builder {
    Vm::builder().bytes("Guest.smali", GUEST).jdk(JdkChoice::None)
}

fn thrown(result: Result<Value, Error>) -> Exception {
    match result {
        Err(Error::Exception(exception)) => exception,
        other => panic!("no exception: {other:?}"),
    }
}

#[test]
fn values_cross_over_and_back() {
    let mut vm = guest().stress_gc(true).stress_always(true).build().unwrap();
    let values = vec![
        Value::Null,
        true.into(),
        Value::Byte(-1),
        Value::Char(0xffff),
        i64::MIN.into(),
        1.5f32.into(),
        "grüß 😀".into(),
        Value::Utf16(vec![0xd800]),
        vec![0u8, 255].into(),
        Value::Array(vec![1.into(), "nested".into()]),
    ];
    assert_eq!(vm.call("Guest.same", &[values.clone().into()]), Ok(values.into()));
    let grid = |item: Value| Value::Array(vec![Value::Array(vec![item]), Value::Null]);
    assert_eq!(vm.call("Guest.grid", &[grid((-2).into())]), Ok(grid(Value::Short(-2))));
}

#[test]
fn values_of_the_wrong_type_never_reach_the_guest() {
    let (mut vm, mut other) = (guest().build().unwrap(), guest().build().unwrap());
    let foreign = other.call("java.lang.Object.<init>", &[]).unwrap();
    let calls: [(&str, &[Value]); 6] = [
        ("Guest.grid", &["text".into()]),
        ("Guest.grid", &[Value::Array(vec![Value::Array(vec![70_000.into()])])]),
        ("Guest.divide", &[1.into()]),
        ("Guest.divide", &[Value::Null, 1.into()]),
        ("Guest.same", &[foreign]),
        ("java.lang.String.length", &[1.into()]),
    ];
    for (method, arguments) in calls {
        assert!(matches!(vm.call(method, arguments), Err(Error::Argument(_))), "{method}");
    }
}

#[test]
fn the_librarys_internals_are_out_of_reach() {
    let vm = guest().build().unwrap();
    for name in ["jdk.internal.misc.Raw.putLong", "jdk.internal.misc.Unsafe.getUnsafe", "java.lang.Class.<init>"] {
        assert!(matches!(vm.method(name), Err(Error::Lookup { .. })), "{name}");
    }
    let replaced = guest().static_method("java.lang.Math.abs(I)I", |_| Ok(0.into())).build();
    assert!(matches!(replaced, Err(Error::Setup(_))));
}

#[test]
fn an_array_that_holds_itself_stays_a_handle() {
    let Ok(Value::Array(items)) = guest().build().unwrap().call("Guest.circle", &[]) else { panic!() };
    assert!(matches!(&items[..], [Value::Object(inner)] if inner.class() == "[Ljava.lang.Object;"));
}

#[test]
fn a_handle_follows_its_object_and_may_outlive_its_vm() {
    let mut vm = guest().build().unwrap();
    let text = vm.call("java.lang.StringBuilder.<init>(Ljava/lang/String;)V", &["kept".into()]).unwrap();
    vm.call("java.lang.System.gc", &[]).unwrap();
    assert!(vm.stats().collections > 0);
    assert_eq!(vm.call("java.lang.Object.toString", std::slice::from_ref(&text)), Ok("kept".into()));
    drop(vm);
    drop(text);
}

#[test]
fn exceptions_are_errors() {
    let mut vm = guest().max_heap(16 << 20).build().unwrap();
    let exception = thrown(vm.call("Guest.divide", &[1.into(), 0.into()]));
    assert_eq!(exception.to_string(), "java.lang.ArithmeticException: divide by zero");
    assert!(exception.trace().contains("at Guest.divide("), "{}", exception.trace());
    assert_eq!(thrown(vm.call("Guest.huge", &[])).class(), "java.lang.OutOfMemoryError");
    assert_eq!(vm.call("Guest.divide", &[6.into(), 3.into()]), Ok(Value::Long(2)));
}

#[test]
fn a_run_gives_its_output_and_status() {
    let (out, err) = (Capture::default(), Capture::default());
    let mut vm = guest().stdout(out.clone()).stderr(err.clone()).build().unwrap();
    assert_eq!((vm.run(None, &["héllo".to_owned()]), out.take()), (Ok(3), "héllo\n".to_owned()));
    assert_eq!(vm.run(Some("LGuest;"), &[]), Ok(1));
    assert!(err.take().starts_with("Exception in thread \"main\" java.lang.ArrayIndexOutOfBoundsException"));
}

#[test]
fn host_methods_give_results_exceptions_and_buffers() {
    let fill = |body: fn(&mut [Value]) -> Result<Value, Exception>| {
        guest().static_method("LHost;->fill([B)V", body).build().unwrap().call("Guest.fill", &[])
    };
    let filled = fill(|arguments| {
        arguments[0] = vec![7u8, 8].into();
        Ok(Value::Void)
    });
    assert_eq!(filled, Ok(vec![7u8, 8].into()));
    assert_eq!(
        thrown(fill(|_| Err(Exception::new("java.io.IOException", "no")))).to_string(),
        "java.io.IOException: no"
    );
    assert_eq!(thrown(fill(|_| Err(Exception::new("java.lang.String", "no")))).class(), "java.lang.InternalError");
    assert_eq!(thrown(fill(|_| panic!("in the host"))).class(), "java.lang.InternalError");
}

#[test]
fn an_endless_call_can_be_stopped_in_every_mode() {
    for mode in [Mode::Interpret, Mode::Tiered, Mode::Compile] {
        let (started, has_started) = channel();
        let builder = guest().mode(mode).static_method("LHost;->started()V", move |_| {
            started.send(()).ok();
            Ok(Value::Void)
        });
        let mut vm = builder.build().unwrap();
        let canceller = vm.canceller();
        std::thread::spawn(move || has_started.recv().map(|()| canceller.cancel()));
        assert_eq!(vm.call("Guest.spin", &[]), Err(Error::Cancelled));
        vm.set_timeout(Some(Duration::from_millis(20)));
        assert_eq!(vm.call("Guest.spin", &[]), Err(Error::Timeout));
        vm.set_timeout(None);
        assert_eq!(vm.call("Guest.divide", &[6.into(), 3.into()]), Ok(Value::Long(2)));
    }
}

#[test]
fn several_vms_run_at_once() {
    let vms: Vec<Vm> = (0..4).map(|_| guest().stress_gc(true).build().unwrap()).collect();
    std::thread::scope(|scope| {
        for (number, mut vm) in vms.into_iter().enumerate() {
            scope.spawn(move || {
                for round in 0..2000 {
                    let text = Value::from(format!("{number} {round}"));
                    assert_eq!(vm.call("Guest.same", std::slice::from_ref(&text)), Ok(text));
                }
            });
        }
    });
}
