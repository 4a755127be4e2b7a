# schedule: compile,validate
# A short copy becomes stores with no checkpoint between them, and each lets another object escape.
.class public LA;
.super Ljava/lang/Object;
.field public number:I

.class public LMain;
.super Ljava/lang/Object;
.field public static kept:Ljava/lang/Object;

.method static make(I)LA;
    .locals 1
    new-instance v0, LA;
    invoke-direct {v0}, Ljava/lang/Object;-><init>()V
    iput p0, v0, LA;->number:I
    return-object v0
.end method

# Both objects are virtual.
.method public static run0(II)J
    .locals 5
    invoke-static {p0}, LMain;->make(I)LA;
    move-result-object v0
    invoke-static {p1}, LMain;->make(I)LA;
    move-result-object v1
    filled-new-array {v0, v1}, [LA;
    move-result-object v2
    const v3, 0
    const v4, 2
    new-array v0, v4, [LA;
    sput-object v0, LMain;->kept:Ljava/lang/Object;
    invoke-static {v2, v3, v0, v3, v4}, Ljava/lang/System;->arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V
    const-wide v0, 0
    return-wide v0
.end method

# The second is lazy.
.method public static run1(II)J
    .locals 5
    invoke-static {p0}, LMain;->make(I)LA;
    move-result-object v0
    invoke-static {p1}, LMain;->make(I)LA;
    move-result-object v1
    const v4, 2
    if-ne p0, v4, :copy
    sput-object v1, LMain;->kept:Ljava/lang/Object;
    :copy
    if-gez p1, :end
    filled-new-array {v0, v1}, [LA;
    move-result-object v2
    const v3, 0
    new-array v0, v4, [LA;
    sput-object v0, LMain;->kept:Ljava/lang/Object;
    invoke-static {v2, v3, v0, v3, v4}, Ljava/lang/System;->arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V
    :end
    iget v1, v1, LA;->number:I
    int-to-long v0, v1
    return-wide v0
.end method
