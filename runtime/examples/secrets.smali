# A string decryptor of the kind that obfuscators put into apps. docs/calling-methods.md works through it.

.class public Lapp/Secrets;
.super Landroid/app/Activity;

# XORs each character with its index and the length of the calling method's name.
.method public static reveal(Ljava/lang/String;)Ljava/lang/String;
    .locals 2
    new-instance v0, Ljava/lang/Throwable;
    invoke-direct {v0}, Ljava/lang/Throwable;-><init>()V
    invoke-virtual {v0}, Ljava/lang/Throwable;->getStackTrace()[Ljava/lang/StackTraceElement;
    move-result-object v0
    const/4 v1, 1
    aget-object v0, v0, v1
    invoke-virtual {v0}, Ljava/lang/StackTraceElement;->getMethodName()Ljava/lang/String;
    move-result-object v0
    invoke-virtual {v0}, Ljava/lang/String;->length()I
    move-result v0
    invoke-static {p0, v0}, Lapp/Secrets;->decrypt(Ljava/lang/String;I)Ljava/lang/String;
    move-result-object v0
    return-object v0
.end method

# The same, with a key from native code.
.method public static revealNatively(Ljava/lang/String;)Ljava/lang/String;
    .locals 1
    invoke-static {}, Lapp/Jni;->key()I
    move-result v0
    invoke-static {p0, v0}, Lapp/Secrets;->decrypt(Ljava/lang/String;I)Ljava/lang/String;
    move-result-object v0
    return-object v0
.end method

.method static decrypt(Ljava/lang/String;I)Ljava/lang/String;
    .locals 4
    invoke-virtual {p0}, Ljava/lang/String;->toCharArray()[C
    move-result-object v0
    array-length v1, v0
    const/4 v2, 0
    :next
    if-ge v2, v1, :done
    aget-char v3, v0, v2
    xor-int/2addr v3, v2
    xor-int/2addr v3, p1
    int-to-char v3, v3
    aput-char v3, v0, v2
    add-int/lit8 v2, v2, 1
    goto :next
    :done
    new-instance v1, Ljava/lang/String;
    invoke-direct {v1, v0}, Ljava/lang/String;-><init>([C)V
    return-object v1
.end method

.class public Lapp/Jni;
.super Ljava/lang/Object;

.method public static native key()I
.end method

.class public Lapp/Counter;
.super Ljava/lang/Object;

.field private count:I

.method public constructor <init>(I)V
    .locals 0
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    iput p1, p0, Lapp/Counter;->count:I
    return-void
.end method

.method public add(I)I
    .locals 1
    iget v0, p0, Lapp/Counter;->count:I
    add-int/2addr v0, p1
    iput v0, p0, Lapp/Counter;->count:I
    return v0
.end method
