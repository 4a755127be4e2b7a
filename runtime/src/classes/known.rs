//! The classes, fields and methods that the VM knows by name. Each name is spelled once, here, and looked up once.

use std::sync::OnceLock;

use dexlift_compiler::bytecode::{Proto, Storage, Type};
use dexlift_compiler::host::{ClassId, MethodId};

use super::{Class, Classes, LinkError, Loader, Method};

/// An enum with a constant for each variant, which `spelling` gives.
macro_rules! names {
    ($(#[$doc:meta])* $name:ident: $spelling:ty { $($variant:ident = $value:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name {
            $($variant,)*
        }

        impl $name {
            const ALL: &[Self] = &[$(Self::$variant,)*];

            fn spelling(self) -> $spelling {
                match self {
                    $(Self::$variant => $value,)*
                }
            }
        }
    };
}

names! {
    /// A class of the boot loader.
    Known: &'static str {
        Object = "Ljava/lang/Object;",
        Class = "Ljava/lang/Class;",
        String = "Ljava/lang/String;",
        System = "Ljava/lang/System;",
        Thread = "Ljava/lang/Thread;",
        Shutdown = "Ljava/lang/Shutdown;",
        ClassLoader = "Ljava/lang/ClassLoader;",
        Cloneable = "Ljava/lang/Cloneable;",
        Serializable = "Ljava/io/Serializable;",
        StackTraceElement = "Ljava/lang/StackTraceElement;",
        Proxy = "Ljava/lang/reflect/Proxy;",
        Reference = "Ljava/lang/ref/Reference;",
        SoftReference = "Ljava/lang/ref/SoftReference;",
        WeakReference = "Ljava/lang/ref/WeakReference;",
        PhantomReference = "Ljava/lang/ref/PhantomReference;",
        Finalizer = "Ljava/lang/ref/Finalizer;",
        Math = "Ljava/lang/Math;",
        StrictMath = "Ljava/lang/StrictMath;",
        Raw = "Ljdk/internal/misc/Raw;",
        Arrays = "Ljava/util/Arrays;",
        Namespace = "Ljdk/internal/core/reflect/Namespace;",
        UnixException = "Lsun/nio/fs/UnixException;",
        Inflater = "Ljava/util/zip/Inflater;",

        Boolean = "Ljava/lang/Boolean;",
        Byte = "Ljava/lang/Byte;",
        Character = "Ljava/lang/Character;",
        Short = "Ljava/lang/Short;",
        Integer = "Ljava/lang/Integer;",
        Long = "Ljava/lang/Long;",
        Float = "Ljava/lang/Float;",
        Double = "Ljava/lang/Double;",

        BooleanArray = "[Z",
        ByteArray = "[B",
        CharArray = "[C",
        ShortArray = "[S",
        IntArray = "[I",
        LongArray = "[J",
        FloatArray = "[F",
        DoubleArray = "[D",
        ObjectArray = "[Ljava/lang/Object;",
        ClassArray = "[Ljava/lang/Class;",
        StringArray = "[Ljava/lang/String;",

        Throwable = "Ljava/lang/Throwable;",
        Error = "Ljava/lang/Error;",
        AbstractMethodError = "Ljava/lang/AbstractMethodError;",
        AnnotationFormatError = "Ljava/lang/annotation/AnnotationFormatError;",
        ArithmeticException = "Ljava/lang/ArithmeticException;",
        ArrayIndexOutOfBoundsException = "Ljava/lang/ArrayIndexOutOfBoundsException;",
        ArrayStoreException = "Ljava/lang/ArrayStoreException;",
        BootstrapMethodError = "Ljava/lang/BootstrapMethodError;",
        ClassCastException = "Ljava/lang/ClassCastException;",
        ClassCircularityError = "Ljava/lang/ClassCircularityError;",
        ClassFormatError = "Ljava/lang/ClassFormatError;",
        CloneNotSupportedException = "Ljava/lang/CloneNotSupportedException;",
        IllegalAccessError = "Ljava/lang/IllegalAccessError;",
        IllegalArgumentException = "Ljava/lang/IllegalArgumentException;",
        IllegalMonitorStateException = "Ljava/lang/IllegalMonitorStateException;",
        IllegalStateException = "Ljava/lang/IllegalStateException;",
        IncompatibleClassChangeError = "Ljava/lang/IncompatibleClassChangeError;",
        InstantiationError = "Ljava/lang/InstantiationError;",
        InternalError = "Ljava/lang/InternalError;",
        LinkageError = "Ljava/lang/LinkageError;",
        NegativeArraySizeException = "Ljava/lang/NegativeArraySizeException;",
        NoClassDefFoundError = "Ljava/lang/NoClassDefFoundError;",
        NoSuchFieldError = "Ljava/lang/NoSuchFieldError;",
        NoSuchMethodError = "Ljava/lang/NoSuchMethodError;",
        NullPointerException = "Ljava/lang/NullPointerException;",
        OutOfMemoryError = "Ljava/lang/OutOfMemoryError;",
        SecurityException = "Ljava/lang/SecurityException;",
        StackOverflowError = "Ljava/lang/StackOverflowError;",
        ThreadDeath = "Ljava/lang/ThreadDeath;",
        UnsatisfiedLinkError = "Ljava/lang/UnsatisfiedLinkError;",
        UnsupportedOperationException = "Ljava/lang/UnsupportedOperationException;",
        VerifyError = "Ljava/lang/VerifyError;",
        DataFormatException = "Ljava/util/zip/DataFormatException;",
        ExceptionInInitializerError = "Ljava/lang/ExceptionInInitializerError;",
    }
}

names! {
    /// An instance field. Its class must exist.
    KnownField: (Known, &'static str) {
        StringValue = (Known::String, "value"),
        StringCoder = (Known::String, "coder"),
        ClassId = (Known::Class, "id"),
        MirrorLoader = (Known::Class, "loader"),
        LoaderNumber = (Known::Namespace, "number"),
        LoaderObject = (Known::Namespace, "loader"),
        Referent = (Known::Reference, "referent"),
        ReferenceQueue = (Known::Reference, "queue"),
        Message = (Known::Throwable, "detailMessage"),
        Backtrace = (Known::Throwable, "backtrace"),
        Cause = (Known::Throwable, "cause"),
        Suppresses = (Known::Throwable, "suppresses"),
        TraceIsWritable = (Known::Throwable, "traceIsWritable"),
        NullPointerMethod = (Known::NullPointerException, "method"),
        NullPointerNextPc = (Known::NullPointerException, "nextPc"),
        InputConsumed = (Known::Inflater, "inputConsumed"),
        OutputConsumed = (Known::Inflater, "outputConsumed"),
    }
}

names! {
    /// A method or a constructor that the VM calls.
    KnownMethod: (Known, &'static str, &'static str) {
        ToString = (Known::Object, "toString", "()Ljava/lang/String;"),
        Finalize = (Known::Object, "finalize", "()V"),
        AttachMainThread = (Known::Thread, "attach", "()V"),
        RunThread = (Known::Thread, "run", "()V"),
        MountThread = (Known::Thread, "mount", "()V"),
        NewUnixException = (Known::UnixException, "<init>", "(I)V"),
        ExitThread = (Known::Thread, "exit", "(Ljava/lang/Throwable;)V"),
        AwaitOtherThreads = (Known::Thread, "awaitOthers", "()V"),
        DispatchUncaught = (Known::Thread, "dispatchUncaught", "(Ljava/lang/Throwable;)Z"),
        ExitFromOutside = (Known::Thread, "exitFromOutside", "(I)V"),
        RunShutdownHooks = (Known::Shutdown, "runHooks", "()V"),
        GetMessage = (Known::Throwable, "getMessage", "()Ljava/lang/String;"),
        GetCause = (Known::Throwable, "getCause", "()Ljava/lang/Throwable;"),
        GetSuppressed = (Known::Throwable, "getSuppressed", "()[Ljava/lang/Throwable;"),
        GetStackTrace = (Known::Throwable, "getStackTrace", "()[Ljava/lang/StackTraceElement;"),
        LoadForVm = (Known::ClassLoader, "loadForVm$", "(Ljava/lang/String;)Ljava/lang/Class;"),
        NewInitializerError = (Known::ExceptionInInitializerError, "<init>", "(Ljava/lang/Throwable;)V"),
        NewElementOfClass =
            (Known::StackTraceElement, "<init>", "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;I)V"),
        NewElementOfName =
            (Known::StackTraceElement, "<init>", "(Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I)V"),
    }
}

impl Known {
    /// Each primitive type, with the class that boxes it.
    pub const BOXES: [(Storage, Self); 8] = [
        (Storage::Boolean, Self::Boolean),
        (Storage::Byte, Self::Byte),
        (Storage::Char, Self::Character),
        (Storage::Short, Self::Short),
        (Storage::Int, Self::Integer),
        (Storage::Long, Self::Long),
        (Storage::Float, Self::Float),
        (Storage::Double, Self::Double),
    ];

    pub fn name(self) -> Type {
        Type::new(self.spelling())
    }

    /// The one that has this name.
    pub fn named(name: &Type) -> Option<Self> {
        Self::ALL.iter().copied().find(|known| known.spelling() == name.descriptor())
    }

    /// The primitive type that this class boxes.
    pub fn unboxed(self) -> Option<Storage> {
        Self::BOXES.iter().find(|&&(_, class)| class == self).map(|&(storage, _)| storage)
    }
}

impl KnownField {
    /// Its offset, given the class that declares it.
    pub(super) fn offset_in(self, holder: &Class) -> u32 {
        holder.field(self.spelling().1).unwrap_or_else(|| panic!("the core library lacks {self:?}")).offset
    }
}

/// What has been looked up so far.
pub(super) struct Cache {
    classes: [OnceLock<ClassId>; Known::ALL.len()],
    offsets: [OnceLock<u32>; KnownField::ALL.len()],
    methods: [OnceLock<MethodId>; KnownMethod::ALL.len()],
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            classes: [const { OnceLock::new() }; _],
            offsets: [const { OnceLock::new() }; _],
            methods: [const { OnceLock::new() }; _],
        }
    }
}

impl Classes {
    /// It fails for a class of the JDK if there is none.
    #[inline]
    pub fn known(&self, class: Known) -> Result<&Class, LinkError> {
        let cached = &self.known.classes[class as usize];
        match cached.get() {
            Some(&id) => Ok(self.class(id)),
            None => self.load(Loader::BOOT, &class.name()).inspect(|class| _ = cached.set(class.id)),
        }
    }

    /// A class without which the core library would be broken.
    #[inline]
    pub fn core(&self, class: Known) -> &Class {
        self.known(class).unwrap_or_else(|error| panic!("the core library is broken: {error}"))
    }

    #[inline]
    pub fn offset(&self, field: KnownField) -> u32 {
        *self.known.offsets[field as usize].get_or_init(|| field.offset_in(self.core(field.spelling().0)))
    }

    /// It fails as [`Classes::known`] does.
    pub fn known_method(&self, method: KnownMethod) -> Result<&Method, LinkError> {
        let (class, name, proto) = method.spelling();
        let class = self.known(class)?;
        let find = || {
            let found = Proto::parse(proto).and_then(|proto| class.method(name, &proto));
            found.unwrap_or_else(|| panic!("the core library lacks {method:?}")).id
        };
        Ok(self.method(*self.known.methods[method as usize].get_or_init(find)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::classes::{JdkChoice, Sources};
    use crate::decoded::Thresholds;
    use crate::memory::{Heap, HeapOptions};

    #[test]
    fn each_name_stands_for_something() {
        let sources = Sources::new(Default::default(), JdkChoice::Find, Vec::new());
        let classes = Classes::new(Heap::new(HeapOptions::default()).unwrap(), sources, Thresholds::NEVER);
        let lacks_jdk = |error: &LinkError| classes.sources.jdk().is_none() && error.is_missing_class();
        for &class in Known::ALL {
            let loaded = classes.known(class).map(|loaded| loaded.known);
            assert!(loaded == Ok(Some(class)) || loaded.as_ref().is_err_and(lacks_jdk), "{class:?}: {loaded:?}");
        }
        for &method in KnownMethod::ALL {
            assert!(classes.known_method(method).err().as_ref().is_none_or(lacks_jdk), "{method:?}");
        }
        assert!(
            KnownField::ALL
                .iter()
                .filter(|field| classes.known(field.spelling().0).is_ok())
                .all(|&field| classes.offset(field) >= 8)
        );
    }
}
