use std::cell::RefCell;
use std::sync::Arc;

use super::{Hierarchy, VerifyError, verify};
use crate::model::{Class, Code, Insn, Storage, Type};
use crate::smali;

const CLASSES: &str = "
    .class public Ljava/lang/Object;
    .class public Ljava/lang/String;
    .super Ljava/lang/Object;
    .class public Ljava/lang/Throwable;
    .super Ljava/lang/Object;
    .class public interface abstract LFace;
    .super Ljava/lang/Object;
    .class public LBase;
    .super Ljava/lang/Object;
    .field public x:I
    .class public LLeft;
    .super LBase;
    .field public y:I
    .class public LRight;
    .super LBase;
";

/// The classes above, and `LSub0;` to `LSub19;` under `LLeft;`. It records what it is asked.
struct World {
    classes: Vec<Arc<Class>>,
    asked: RefCell<Vec<String>>,
}

impl Hierarchy for World {
    fn linkable_class(&self, name: &Type) -> Option<Arc<Class>> {
        self.asked.borrow_mut().push(name.to_string());
        self.classes.iter().find(|class| class.name == *name).cloned()
    }

    fn is_library_class(&self, name: &Type) -> bool {
        name.descriptor().starts_with("Ljava/")
    }
}

/// Verifies a method of `LTest;`, a subclass of `LBase;`. In `body`, `|` ends a line.
fn run(header: &str, locals: usize, body: &str) -> (Result<Code, VerifyError>, Vec<String>) {
    let subclasses: String = (0..20).map(|index| format!(".class LSub{index};\n.super LLeft;\n")).collect();
    let text = format!(
        ".class LTest;\n.super LBase;\n.field own:I\n.method {header}\n.locals {locals}\n{}\n.end method\n{CLASSES}{subclasses}",
        body.replace('|', "\n")
    );
    let classes = smali::read("Test.smali", text.as_bytes()).unwrap().into_iter().map(Arc::new).collect();
    let world = World { classes, asked: RefCell::default() };
    let (class, method) = (&world.classes[0], &world.classes[0].methods[0]);
    (verify(&world, class, method, method.code.as_ref().unwrap().load().unwrap()), world.asked.take())
}

#[track_caller]
fn accepts(header: &str, body: &str) -> Code {
    run(header, 4, body).0.unwrap()
}

#[track_caller]
fn rejects(header: &str, body: &str, cause: &str) {
    let error = run(header, 4, body).0.unwrap_err();
    assert!(error.cause.contains(cause), "{error}");
}

#[test]
fn an_error_names_method_offset_line_and_cause() {
    let error = run("static f(F)I", 1, "const/16 v0, 1 | add-int v0, v0, p0 | return v0").0.unwrap_err();
    assert_eq!(error.to_string(), "LTest;->f(F)I: at offset 0x2 (line 7): v1 holds a float, but an int is needed");
}

#[test]
fn only_constants_are_untyped() {
    let merged =
        "const v0, 1 | if-eqz p0, :a | const v0, 2 | :a | add-int v1, v0, v0 | add-float v1, v0, v0 | return v1";
    accepts("static f(I)F", merged);
    accepts("static f()LBase;", "const v0, 0 | neg-float v1, v0 | neg-int v1, v0 | return-object v0");
    accepts("static f(I)Z", "return p0");
    rejects("static f(I)F", "const v0, 1 | if-eqz p0, :a | move v0, p0 | :a | return v0", "holds an int");
    rejects("static f(J)D", "return-wide p0", "holds a long");
    rejects("static f()LBase;", "const v0, 1 | return-object v0", "a reference is needed");
    rejects("static f(F)V", "if-eqz p0, :a | :a | return-void", "holds a float");
    rejects("static f(LBase;I)V", "if-eq p0, p1, :a | :a | return-void", "a reference is needed");
    rejects("static f(LBase;)V", "if-ltz p0, :a | :a | return-void", "an int is needed");
}

#[test]
fn pairs_stay_whole() {
    accepts("static f(J)J", "move-wide v0, p0 | move-wide v1, v0 | return-wide v1");
    rejects("static f(J)J", "move-wide v0, p0 | move-wide v1, v0 | return-wide v0", "overwritten");
    rejects("static f(J)I", "return p1", "high half");
    rejects("static f(JJ)V", "invoke-static {p0, p3}, LX;->g(J)V | return-void", "no pair");
    rejects("static f()V", "const-wide v3, 0 | return-void", "v4 is out of range");
}

#[test]
fn a_conflict_can_be_copied_but_not_used() {
    let merge = "move v0, p0 | if-eqz p0, :a | move-object v0, p1 | :a | move v1, v0 |";
    assert_eq!(accepts("static f(ILBase;)V", &format!("{merge} return-void")).insns[3], Insn::Nop);
    rejects("static f(ILBase;)I", &format!("{merge} return v1"), "on all paths");
    rejects("static f()I", "return v0", "holds no value");
}

#[test]
fn a_loop_is_checked_with_what_its_later_trips_bring() {
    let body = "move-object v0, p0 | move-object v1, p0 | :a | iget v2, v1, LLeft;->y:I | move-object v1, v0";
    rejects("static f(LLeft;LRight;)V", &format!("{body} | move-object v0, p1 | goto :a"), "LLeft; or LRight;");
}

#[test]
fn control_flow_is_checked() {
    rejects("static f()V", "nop", "falls off the end");
    rejects("static f()V", "move-result v0 | return-void", "does not follow a call");
    rejects("static f()V", "invoke-static {}, LX;->g()J | move-result v0 | return-void", "type J");
    rejects("static f()V", "invoke-static {}, LX;->g()I | :a | move-result v0 | goto :a", "leads to a move-result");
    rejects("static f()V", "move-exception v0 | return-void", "without an exception");
    rejects("static f()V", "nop | move-exception v0 | return-void", "without an exception");
    let falls_in = ":a | const-string v0, \"\" | :b | move-exception v0 | return-void | .catchall {:a .. :b} :b";
    rejects("static f()V", falls_in, "without an exception");
    rejects("static f()I", "return-void", "result type I");
    rejects("static f()V", "invoke-static {}, LX;->g(I)V | return-void", "needs 1 argument");
    rejects("static f()V", "invoke-static {}, LX;-><clinit>()V | return-void", "cannot be called");
}

#[test]
fn a_handler_sees_the_registers_before_the_fault() {
    let body = "move v0, p0 | :a | const-string v0, \"\" | :b | const v0, 0 | :h | return v0 | .catchall {:a .. :b} :h";
    accepts("static f(I)I", body);
    rejects("static f(I)I", &body.replace("move v0, p0", "nop"), "on all paths");
}

#[test]
fn what_is_unreachable_becomes_nop() {
    let code = accepts("static f()V", ":a | const v0, 1 | :b | return-void | :h | throw v3 | .catchall {:a .. :b} :h");
    assert_eq!(code.insns[2], Insn::Nop);
    assert_eq!(accepts("static f()V", "return-void | invoke-static {v0, v1}, LX;->g()V").insns[1], Insn::Nop);
}

#[test]
fn storage_becomes_the_true_type() {
    let code =
        accepts("static f([F[[DI)V", "aget v0, p0, p2 | aget-object v0, p1, p2 | aget-wide v0, v0, p2 | return-void");
    assert!(matches!(code.insns[0], Insn::ArrayGet { storage: Storage::Float, .. }));
    assert!(matches!(code.insns[2], Insn::ArrayGet { storage: Storage::Double, .. }));
    rejects("static f([BI)V", "aget v0, p0, p1 | return-void", "array of B");
    rejects("static f([FI)V", "aput p1, p0, p1 | return-void", "a float is needed");
    rejects("static f([I[FI)V", "if-eqz p2, :a | move-object p0, p1 | :a | aget v0, p0, p2 | return-void", "one kind");
    rejects("static f(LBase;)V", "array-length v0, p0 | return-void", "an array");
    rejects("static f()V", "sget v0, LX;->f:LBase; | return-void", "cannot access");
    let fill = "fill-array-data p0, :d | return-void | :d | .array-data 4 | 1 | .end array-data";
    accepts("static f([F)V", fill);
    rejects("static f([LBase;)V", fill, "cannot fill");
}

#[test]
fn an_access_to_a_null_array_throws() {
    let code = accepts("static f()F", "const v0, 0 | aget v1, v0, v0 | return v1");
    assert_eq!(code.insns[1..], [Insn::Throw { exception: 0 }, Insn::Nop]);
    rejects("static f()LBase;", "const v0, 0 | aget v1, v0, v0 | return-object v1", "a reference is needed");
    rejects("static f()I", "const v0, 0 | aget-object v1, v0, v0 | return v1", "holds null");
}

#[test]
fn classes_are_trusted_and_interfaces_are_not() {
    for (from, to, fits) in [
        ("LLeft;", "LBase;", true),
        ("LBase;", "LLeft;", false),
        ("[I", "LFace;", true),
        ("LFace;", "LBase;", false),
        ("LBase;", "LGone;", true),
        ("[[LLeft;", "[[LBase;", true),
        ("[[I", "[LFace;", true),
        ("[I", "[LFace;", false),
        ("[I", "[Ljava/lang/Object;", false),
        ("[I", "[F", false),
        ("LGone;", "[I", false),
    ] {
        assert_eq!(run(&format!("static f({from}){to}"), 0, "return-object p0").0.is_ok(), fits, "{from} as {to}");
    }
    rejects("static f(LBase;)V", "throw p0", "Throwable; is needed");
    rejects("f(LLeft;)V", "invoke-super {p1}, LBase;->g()V | return-void", "LTest; is needed");
}

#[test]
fn a_merge_of_many_classes_is_their_superclass() {
    let arms: String = (0..20).map(|index| format!("sget-object v0, LX;->f:LSub{index}; | if-eqz p0, :a |")).collect();
    accepts("static f(I)LLeft;", &format!(":top | {arms} goto :top | :a | return-object v0"));
    rejects("static f(I)LSub0;", &format!("{arms} :a | return-object v0"), "LSub0; is needed");
    let code = accepts("static f(I)LLeft;", &format!("{arms} sget-object v0, LX;->f:LGone; | :a | return-object v0"));
    assert!(matches!(code.insns[41], Insn::CheckCast { .. }));
}

#[test]
fn the_hierarchy_is_asked_only_about_uses() {
    let merge =
        "if-eqz p0, :a | move-object p0, p1 | :a | instance-of v0, p0, LSub0; | if-eqz v0, :b | :b | return-object p0";
    assert!(run("static f(LLeft;LRight;)Ljava/lang/Object;", 1, merge).1.is_empty());
    assert_eq!(run("static f(LLeft;LRight;)LFace;", 1, merge).1, ["LFace;"]);
}

#[test]
fn a_receiver_only_needs_the_declaring_class() {
    let code = accepts("static f(LRight;)I", "iget v0, p0, LLeft;->x:I | return v0");
    assert!(matches!(&code.insns[0], Insn::FieldGet { field, .. } if field.class.descriptor() == "LBase;"));
    rejects("static f(LRight;)I", "iget v0, p0, LLeft;->y:I | return v0", "LLeft; is needed");
}

#[test]
fn instance_of_narrows_on_its_true_edge_only() {
    let body = "instance-of v0, p0, LLeft; | if-eqz v0, :a | iget v0, p0, LLeft;->y:I | :a | return v0";
    accepts("static f(LBase;)I", body);
    accepts("static f(LBase;)I", &body.replace("instance-of v0, p0", "move-object v1, p0 | instance-of v0, v1"));
    rejects("static f(LBase;)I", &body.replace("if-eqz", "if-nez"), "LLeft; is needed");
    let joined = format!("const v0, 1 | if-eqz p0, :j | {}", body.replace("if-eqz", ":j | if-eqz"));
    rejects("static f(LBase;)I", &joined, "LLeft; is needed");
}

#[test]
fn objects_are_constructed_once_before_use() {
    let new = |class, owner| {
        format!("new-instance v0, {class} | move-object v1, v0 | invoke-direct {{v1}}, {owner}-><init>()V |")
    };
    accepts("static f()LLeft;", &(new("LLeft;", "Ljava/lang/Object;") + "return-object v0"));
    rejects("static f()V", &(new("LBase;", "LLeft;") + "return-void"), "cannot initialize");
    rejects("static f()V", &(new("Ljava/lang/String;", "Ljava/lang/Object;") + "return-void"), "skips");
    rejects("static f()V", &(new("LBase;", "LBase;") + "invoke-direct {v0}, LBase;-><init>()V"), "uninitialized");
    rejects("static f()LBase;", "new-instance v0, LBase; | return-object v0", "an initialized object");
    let stale = "const v1, 0 | :a | new-instance v0, LBase; | if-eqz p0, :b | move-object v1, v0 | goto :a | :b \
                 | invoke-direct {v0}, LBase;-><init>()V | return-object v1";
    rejects("static f(I)LBase;", stale, "on all paths");

    let call = "invoke-direct {p0}, LBase;-><init>()V";
    accepts("constructor <init>(I)V", &format!("iput p1, p0, LTest;->own:I | {call} | return-void"));
    rejects("constructor <init>(I)V", &format!("iput p1, p0, LTest;->x:I | {call} | return-void"), "uninitialized");
    rejects("constructor <init>(I)V", &format!("if-eqz p1, :a | {call} | :a | return-void"), "without calling");
}

#[test]
fn a_value_of_a_missing_class_is_cast_where_it_is_used() {
    let body = ".line 1 | if-eqz p1, :r | :a | .line 2 | .local p0, \"it\":LGone; | iget v0, p0, LBase;->x:I \
                | :r | .line 3 | return-object p0 | :b | .end local p0 | return-object p1 | .catchall {:a .. :b} :b";
    let code = accepts("static f(LGone;LLeft;)LLeft;", body);
    let listing: Vec<_> = code.insns.iter().map(|insn| matches!(insn, Insn::CheckCast { object: 4, .. })).collect();
    assert_eq!(listing, [false, true, false, true, false, false]);
    assert_eq!(code.insns[0].targets().collect::<Vec<_>>(), [3]);
    let covered: Vec<_> = (0..6).map(|pc| code.handlers_at(pc).first().map(|handler| handler.target)).collect();
    assert_eq!(covered, [None, Some(5), Some(5), None, None, None]);
    assert_eq!(code.offsets, [0, 2, 2, 4, 4, 5]);
    assert_eq!((1..5).map(|pc| code.line_at(pc).unwrap()).collect::<Vec<_>>(), [2, 2, 3, 3]);
    assert!(code.locals.iter().any(|local| &*local.name == "it" && (local.start, local.end) == (1, 5)));
}

#[test]
fn many_registers_and_blocks_are_cheap_but_endless_work_is_refused() {
    let set = |index| format!("if-eqz v0, :a{index} | move/16 v{index}, v0 | :a{index} |");
    let wide: String = (1..5000).map(set).collect();
    run("static f()V", 5000, &format!("const v0, 0 | {wide} return-void")).0.unwrap();

    // Each trip around the loop moves the int one register on.
    let zeros: String = (0..9000).map(|index| format!("move/16 v{index}, v0 |")).collect();
    let shifts: String = (1..9000).rev().map(|index| format!("move/16 v{index}, v{} |", index - 1)).collect();
    let error = run("static f()V", 9000, &format!("const v0, 0 | {zeros} :a | {shifts} neg-int v0, v0 | goto/32 :a")).0;
    assert!(error.unwrap_err().cause.contains("limit on the work of verifying"));
}

#[test]
fn casts_cannot_multiply_handlers_without_bound() {
    let returns: String =
        (0..1100).map(|index| format!("if-eqz p0, :a{index} | return-object p0 | :a{index} |")).collect();
    let catches: String = (0..1000).map(|index| format!(".catch LE{index}; {{:a .. :b}} :b |")).collect();
    rejects(
        "static f(LGone;)LLeft;",
        &format!(":a | {returns} :b | throw p0 | {catches}"),
        "limit on the cases or handlers",
    );
}
