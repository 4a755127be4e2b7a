//! Linkage that javac would not produce. Each case runs interpreted and compiled.

use crate::{Error, JdkChoice, Mode, Value, Vm};

/// A class in smali, whose lines are parted by `|`. It extends `Object` unless it says otherwise.
pub(crate) fn smali(text: &str) -> String {
    let text = text.replace('|', "\n");
    let (header, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let parent = if rest.contains(".super") { "" } else { ".super Ljava/lang/Object;\n" };
    format!(".class {header}\n{parent}{rest}")
}

pub(crate) fn builder(classes: &[impl AsRef<str>]) -> crate::Builder {
    let builder = Vm::builder().jdk(JdkChoice::None).platform(crate::Platform::Java);
    let builder = builder.compile_filter(|method| !method.starts_with("Ljava/"));
    classes.iter().fold(builder, |builder, class| builder.bytes("class.smali", smali(class.as_ref())))
}

/// A method that returns a constant.
pub(crate) fn giving(signature: &str, value: i32) -> String {
    format!(".method {signature}()I|.locals 1|const v0, {value}|return v0|.end method")
}

pub(crate) fn constructor(parent: &str) -> String {
    format!(".method public <init>()V|.locals 0|invoke-direct {{p0}}, {parent}-><init>()V|return-void|.end method")
}

/// Runs instructions that leave an int in `v0`, twice in each mode. Gives that, or the error with its message.
fn outcome(classes: &[impl AsRef<str>], body: &str) -> String {
    let main = format!("public LMain;|.method static run()I|.locals 2|const v0, 0|{body}|return v0|.end method");
    let mut outcomes = Vec::new();
    for mode in [Mode::Interpret, Mode::Compile] {
        let mut vm = builder(classes).bytes("Main.smali", smali(&main)).mode(mode).build().unwrap();
        outcomes.extend([(); 2].map(|()| match vm.call("Main.run", &[]) {
            Ok(Value::Int(value)) => value.to_string(),
            Err(Error::Exception(exception)) => exception.to_string(),
            other => panic!("{other:?}"),
        }));
        assert_eq!(vm.stats().bailouts, 0);
    }
    outcomes.dedup();
    assert_eq!(outcomes.len(), 1, "{outcomes:?}");
    outcomes.remove(0)
}

#[track_caller]
fn fails(classes: &[impl AsRef<str>], body: &str, error: &str, detail: &str) {
    let outcome = outcome(classes, body);
    assert!(outcome.starts_with(&format!("java.lang.{error}: ")) && outcome.contains(detail), "{outcome}");
}

/// Calls `f()I` on a new instance of a class.
fn call_on_new(class: &str, kind: &str, named: &str) -> String {
    format!(
        "new-instance v1, {class}|invoke-direct {{v1}}, {class}-><init>()V|invoke-{kind} {{v1}}, {named}->f()I|move-result v0"
    )
}

#[test]
fn what_is_missing_is_named_with_its_user() {
    let classes = ["public LEmpty;"];
    fails(&classes, "sget v0, La/Gone;->x:I", "NoClassDefFoundError", "a/Gone, used by LMain;->run()I");
    fails(&classes, "sget v0, LEmpty;->x:I", "NoSuchFieldError", "LEmpty;->x:I, used by LMain;->run()I");
    fails(&classes, "invoke-static {}, LEmpty;->f()V", "NoSuchMethodError", "LEmpty;->f()V, used by LMain;->run()I");
    fails(&classes, "new-instance v1, Ljava/util/BitSet;", "NoClassDefFoundError", "supply a JDK");
    assert_eq!(outcome(&classes, "check-cast v0, La/Gone;|instance-of v0, v0, La/Gone;"), "0");
}

#[test]
fn a_class_without_its_superclass_has_statics_but_no_instances() {
    let classes = [format!("public LScreen;|.super La/Gone;|.field public x:I|{}", giving("public static f", 7))];
    assert_eq!(outcome(&classes, "const-class v1, LScreen;|invoke-static {}, LScreen;->f()I|move-result v0"), "7");
    for body in ["new-instance v1, LScreen;", "iget v0, v0, LScreen;->x:I", "invoke-static {}, LScreen;->g()V"] {
        fails(&classes, body, "NoClassDefFoundError", "a/Gone, a supertype of Screen");
    }
}

#[test]
fn a_field_of_a_missing_class_takes_only_null() {
    let classes = ["public LBox;|.field public static one:La/Gone;|.field public static many:[La/Gone;"];
    let (one, many) = ("sput-object v1, LBox;->one:La/Gone;", "sput-object v1, LBox;->many:[La/Gone;");
    assert_eq!(outcome(&classes, &format!("const v1, 0|{one}|{many}")), "0");
    fails(&classes, &format!("const-string v1, \"\"|{one}"), "NoClassDefFoundError", "a/Gone");
    fails(&classes, &format!("new-array v1, v0, [Ljava/lang/String;|{many}"), "NoClassDefFoundError", "a/Gone");
}

#[test]
fn members_of_the_wrong_kind_or_access_are_refused() {
    let classes = [
        format!(
            "public Lp/A;|.field public x:I|.field static y:I|.field public static final z:I|{}",
            giving("private static f", 1)
        ),
        "Lp/Hidden;".to_owned(),
        "public interface abstract LFace;|.method public abstract f()I|.end method".to_owned(),
    ];
    fails(&classes, "sget v0, Lp/A;->x:I", "IncompatibleClassChangeError", "is not static");
    fails(&classes, "sget v0, Lp/A;->y:I", "IllegalAccessError", "package-private");
    fails(&classes, "sput v0, Lp/A;->z:I", "IllegalAccessError", "is final");
    fails(&classes, "invoke-static {}, Lp/A;->f()I", "IllegalAccessError", "is private");
    fails(&classes, "const-class v1, [Lp/Hidden;", "IllegalAccessError", "not public");
    fails(&classes, "new-instance v1, LFace;", "InstantiationError", "Face");
    fails(&classes, "new-instance v1, Ljava/lang/Class;", "IllegalAccessError", "java.lang.Class");
    fails(&classes, "invoke-virtual {v0}, LFace;->f()I", "IncompatibleClassChangeError", "not a class");
    fails(
        &classes,
        "const-string v1, \"\"|invoke-interface {v1}, LFace;->f()I",
        "IncompatibleClassChangeError",
        "does not implement",
    );
}

#[test]
fn a_program_can_neither_join_the_library_nor_reach_its_internals() {
    let classes =
        ["public Ljava/lang/Spy;".to_owned(), format!("public Landroid/util/Log;|{}", giving("public static f", 3))];
    fails(&classes, "const-class v1, Ljava/lang/Spy;", "NoClassDefFoundError", "java/lang/Spy");
    fails(&classes, "invoke-static {}, Ljdk/internal/misc/Raw;->fence()V", "IllegalAccessError", "internal");
    assert_eq!(outcome(&classes, "invoke-static {}, Landroid/util/Log;->f()I|move-result v0"), "3");
}

#[test]
fn bad_hierarchies_are_refused() {
    let mut classes: Vec<_> = (1..400).map(|depth| format!("LC{depth};|.super LC{};", depth - 1)).collect();
    classes.extend(
        ["LC0;", "LEgg;|.super LHen;", "LHen;|.super LEgg;", "LText;|.super Ljava/lang/String;"].map(String::from),
    );
    fails(&classes, "const-class v1, LC399;", "LinkageError", "limit");
    fails(&classes, "const-class v1, LEgg;", "ClassCircularityError", "Egg");
    fails(&classes, "const-class v1, LText;", "IncompatibleClassChangeError", "final class");
    assert_eq!(outcome(&classes, "new-array v1, v0, [LC200;|instance-of v0, v1, [LC100;"), "1");
}

#[test]
fn a_package_private_method_is_overridden_only_from_its_package() {
    let call = ".method public static call(Lp/A;)I|.locals 0|invoke-virtual {p0}, Lp/A;->f()I|move-result p0|return p0|.end method";
    let classes = [
        format!("public Lp/A;|{}|{}|{call}", constructor("Ljava/lang/Object;"), giving("f", 1)),
        format!("public Lq/B;|.super Lp/A;|{}|{}", constructor("Lp/A;"), giving("public f", 2)),
        format!("public Lp/C;|.super Lq/B;|{}|{}", constructor("Lq/B;"), giving("public f", 3)),
        format!("public Lr/D;|.super Lp/C;|{}|{}", constructor("Lp/C;"), giving("public f", 4)),
    ];
    for (class, through_a, through_b) in [("Lq/B;", "1", "2"), ("Lp/C;", "3", "3"), ("Lr/D;", "4", "4")] {
        let virtual_call = call_on_new(class, "virtual", "Lq/B;");
        assert_eq!(outcome(&classes, &virtual_call), through_b);
        assert_eq!(
            outcome(&classes, &(virtual_call + "|invoke-static {v1}, Lp/A;->call(Lp/A;)I|move-result v0")),
            through_a
        );
    }
}

#[test]
fn an_interface_call_needs_exactly_one_implementation() {
    let object = constructor("Ljava/lang/Object;");
    let classes = [
        format!("public interface abstract LOne;|{}", giving("public f", 1)),
        format!("public interface abstract LTwo;|{}", giving("public f", 2)),
        "public interface abstract LUndone;|.implements LOne;|.method public abstract f()I|.end method".to_owned(),
        format!("LTorn;|.implements LOne;|.implements LTwo;|{object}"),
        format!("LLacking;|.implements LUndone;|{object}"),
        format!("LShy;|.implements LOne;|{object}|{}", giving("f", 3)),
    ];
    fails(&classes, &call_on_new("LTorn;", "interface", "LOne;"), "IncompatibleClassChangeError", "Conflicting");
    fails(&classes, &call_on_new("LLacking;", "interface", "LOne;"), "AbstractMethodError", "Lacking");
    fails(&classes, &call_on_new("LShy;", "interface", "LOne;"), "IllegalAccessError", "not public");
}

#[test]
fn a_rejected_method_throws_and_its_neighbours_run() {
    let classes =
        [format!("LMixed;|.method static bad()I|.locals 1|return v0|.end method|{}", giving("static good", 5))];
    fails(&classes, "invoke-static {}, LMixed;->bad()I", "VerifyError", "LMixed;->bad()I");
    assert_eq!(outcome(&classes, "invoke-static {}, LMixed;->good()I|move-result v0"), "5");
}

#[test]
fn nonsense_that_nothing_reaches_is_no_fault() {
    assert_eq!(outcome(&["LEmpty;"], "const v0, 4|goto :end|invoke-static {v0, v1}, LEmpty;->f()V|:end"), "4");
}

#[test]
fn asking_for_a_class_by_name_finds_its_faults() {
    let classes = ["LMixed;|.method static bad()I|.locals 1|return v0|.end method", "LOrphan;|.super LGone;"];
    let ask = |name| {
        format!(
            "const-string v1, \"{name}\"|invoke-static {{v1}}, Ljava/lang/Class;->forName(Ljava/lang/String;)Ljava/lang/Class;"
        )
    };
    fails(&classes, &ask("Mixed"), "VerifyError", "LMixed;->bad()I");
    fails(&["abstract final LNever;"], &ask("Never"), "VerifyError", "abstract and final");
    fails(&classes, &ask("Orphan"), "ClassNotFoundException", "Orphan");
}

#[test]
fn a_constructor_is_inherited_but_never_past_the_library() {
    let classes = [format!("LBare;|{}", giving("public f", 6)), "LCount;|.super Ljava/lang/Enum;".to_owned()];
    assert_eq!(outcome(&classes, &call_on_new("LBare;", "virtual", "LBare;")), "6");
    fails(&classes, "new-instance v1, LCount;|invoke-direct {v1}, LCount;-><init>()V", "NoSuchMethodError", "<init>");
}
