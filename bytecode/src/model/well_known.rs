//! The descriptors and names that have a meaning of their own in bytecode.

pub const OBJECT: &str = "Ljava/lang/Object;";
pub const OBJECT_ARRAY: &str = "[Ljava/lang/Object;";
pub const STRING: &str = "Ljava/lang/String;";
pub const CLASS: &str = "Ljava/lang/Class;";
pub const THROWABLE: &str = "Ljava/lang/Throwable;";
pub const SERIALIZABLE: &str = "Ljava/io/Serializable;";
pub const METHOD_HANDLE: &str = "Ljava/lang/invoke/MethodHandle;";
pub const METHOD_TYPE: &str = "Ljava/lang/invoke/MethodType;";
pub const VAR_HANDLE: &str = "Ljava/lang/invoke/VarHandle;";

pub const CONSTRUCTOR: &str = "<init>";
pub const CLASS_INITIALIZER: &str = "<clinit>";
