//! What is known of the library's methods without looking into them.

use dexlift_compiler::bytecode::{MethodRef, Type};

pub const STRING: &str = "Ljava/lang/String;";

fn name(class: &Type) -> &str {
    class.descriptor().strip_prefix('L').and_then(|rest| rest.strip_suffix(';')).unwrap_or_default()
}

/// Whether the app's context can stand for a value of this class.
pub fn is_context(class: &Type) -> bool {
    matches!(
        name(class).strip_prefix("android/"),
        Some("content/Context" | "content/ContextWrapper" | "app/Activity" | "app/Application" | "app/Service")
    )
}

/// Whether no use of a value of this type changes what a later use finds.
pub fn is_immutable(ty: &Type) -> bool {
    !ty.is_reference()
        || is_context(ty)
        || matches!(
            name(ty).strip_prefix("java/"),
            Some("lang/String" | "lang/Class" | "lang/Integer" | "lang/Long" | "lang/Character" | "lang/Byte")
                | Some("lang/Short" | "lang/Boolean" | "lang/Float" | "lang/Double" | "math/BigInteger")
                | Some("nio/charset/Charset" | "util/Locale" | "util/Base64$Decoder" | "io/File")
        )
}

/// Whether a method may change, or keep, the object that it gets at `index`. A receiver is the first.
pub fn may_change(method: &MethodRef, is_static: bool, index: usize) -> bool {
    let class = name(&method.class);
    if !is_static && index == 0 {
        return !matches!(&*method.name, "toString" | "length" | "charAt" | "size" | "clone" | "getClass" | "equals");
    }
    match (class, &*method.name) {
        ("java/lang/System", "arraycopy") => index == 2,
        // These have forms that write to an array.
        (_, "getChars" | "getBytes") => true,
        ("javax/crypto/Cipher", _) => index > 1 && method.proto.params[index - usize::from(!is_static)].is_array(),
        ("java/util/Base64$Decoder", "decode") => index > 1,
        ("java/security/MessageDigest", _) => method.proto.result.descriptor() == "I",
        ("java/util/Arrays", name) => !matches!(name, "copyOf" | "copyOfRange" | "equals" | "toString" | "hashCode"),
        ("java/lang/String" | "java/lang/StringBuilder" | "java/lang/StringBuffer" | "java/math/BigInteger", _)
        | ("java/io/PrintStream" | "android/util/Base64" | "android/util/Log", _) => false,
        _ => !class.starts_with("javax/crypto/spec/") && !class.starts_with("kotlin/jvm/internal/"),
    }
}

/// Whether a method only computes: all that it changes is among its arguments.
pub fn is_quiet(method: &MethodRef) -> bool {
    let class = name(&method.class);
    let is_of_lang = |rest| {
        matches!(rest, "StringBuilder" | "StringBuffer" | "Math" | "Throwable" | "Exception" | "StackTraceElement")
    };
    method.class.is_array()
        || class.starts_with("java/")
            && class != "java/io/File"
            && class != "java/lang/Class"
            && is_immutable(&method.class)
        || class.strip_prefix("java/lang/").is_some_and(is_of_lang)
        || class.starts_with("javax/crypto/")
        || class.ends_with("Exception") && method.is_constructor()
        || matches!(
            class,
            "java/util/Arrays" | "java/util/Base64" | "android/util/Base64" | "java/security/MessageDigest"
        )
        || matches!(
            (class, &*method.name),
            ("java/lang/Object", "<init>")
                | ("java/lang/System", "arraycopy")
                | ("java/lang/Thread", "currentThread" | "getStackTrace")
        )
}

/// Whether it makes a string of an array.
pub fn makes_text(method: &MethodRef) -> bool {
    method.class.descriptor() == STRING
        && matches!(&*method.name, "<init>" | "valueOf" | "copyValueOf")
        && method.proto.params.first().is_some_and(Type::is_array)
}

/// Whether decryptors use it, and little else does.
pub fn unscrambles(method: &MethodRef) -> bool {
    matches!(&*method.name, "doFinal" | "reverse" | "inflate")
        || &*method.name == "decode" && name(&method.class).contains("Base64")
}

pub fn is_reflective_call(method: &MethodRef) -> bool {
    &*method.name == "invoke" && name(&method.class) == "java/lang/reflect/Method"
}

/// Whether it checks that its caller may use the member which is its receiver.
pub fn checks_access(method: &MethodRef) -> bool {
    let is_member =
        matches!(name(&method.class).strip_prefix("java/lang/reflect/"), Some("Method" | "Field" | "Constructor"));
    is_member && method.proto.params.first().is_some_and(|first| first.is_object() || first.is_array())
}

/// Whether a member, named as in smali, is in one of the platform's packages.
pub fn owns(member: &str) -> bool {
    ["Ljava/", "Ljavax/", "Landroid/", "Ldalvik/"].iter().any(|package| member.starts_with(package))
}

pub fn loads_code(method: &MethodRef) -> bool {
    method.is_constructor() && name(&method.class).starts_with("dalvik/system/")
}
