# Shapes that other compilers have got wrong, and that only DEX can spell. Each runs with 0, then with 1.
.class public LMain;
.super Ljava/lang/Object;

.field flag:Z
.field small:B
.field value:I
.field static kept:Ljava/lang/Object;

.method constructor <init>()V
    .locals 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    const/16 v0, 50
    iput v0, p0, LMain;->value:I
    return-void
.end method

# An int constant goes to a boolean field. The store must stay if the load does: 1, 1.
.method static constantToBoolean(I)I
    .locals 2
    new-instance v0, LMain;
    invoke-direct {v0}, LMain;-><init>()V
    const/16 v1, 0x101
    iput-boolean v1, v0, LMain;->flag:Z
    iget-boolean v1, v0, LMain;->flag:Z
    return v1
.end method

# An int passes through a byte field on one arm: 384, -127.
.method static narrowedOnOneArm(I)I
    .locals 2
    new-instance v0, LMain;
    invoke-direct {v0}, LMain;-><init>()V
    sput-object v0, LMain;->kept:Ljava/lang/Object;
    add-int/lit16 v1, p0, 0x180
    if-eqz p0, :join
    iput-byte v1, v0, LMain;->small:B
    iget-byte v1, v0, LMain;->small:B
    :join
    return v1
.end method

.method static wrap(I)[LMain;
    .locals 1
    new-instance v0, LMain;
    invoke-direct {v0}, LMain;-><init>()V
    iput p0, v0, LMain;->value:I
    filled-new-array {v0}, [LMain;
    move-result-object v0
    return-object v0
.end method

# A fresh object leaves only as an element of filled-new-array: 0, 1.
.method static wrappedInArray(I)I
    .locals 2
    invoke-static {p0}, LMain;->wrap(I)[LMain;
    move-result-object v0
    sput-object v0, LMain;->kept:Ljava/lang/Object;
    const/4 v1, 0
    aget-object v0, v0, v1
    iget v0, v0, LMain;->value:I
    return v0
.end method

# A register holds 0 or an array, and is only moved and tested: 10, 20.
.method static zeroOrArray(I)I
    .locals 3
    const/4 v0, 0
    add-int/lit8 v2, v0, 10
    if-eqz p0, :join
    new-array v0, p0, [I
    :join
    move-object v1, v0
    if-eqz v1, :done
    add-int/2addr v2, v2
    :done
    return v2
.end method

# One null is read as a long[] and as an Object[]: 1, 2.
.method static nullAsTwoArrays(I)I
    .locals 4
    const/4 v0, 0
    const/4 v3, 1
    :start
    if-eqz p0, :long
    const/4 v3, 2
    aget-object v1, v0, v0
    sput-object v1, LMain;->kept:Ljava/lang/Object;
    :long
    aget-wide v1, v0, v0
    long-to-int v3, v1
    :end
    return v3
    .catch Ljava/lang/NullPointerException; {:start .. :end} :end
.end method

# Zero goes into a double[][], the bits of 1.0f into a float[], and one null serves as two classes: 1, 2.
.method static constantsTypedByUse(I)I
    .locals 4
    const/4 v0, 0
    const/4 v1, 1
    new-array v2, v1, [[D
    aput-object v0, v2, v0
    sput-object v2, LMain;->kept:Ljava/lang/Object;
    new-array v2, v1, [F
    const/high16 v3, 0x3f800000
    aput v3, v2, v0
    aget v3, v2, v0
    float-to-int v3, v3
    invoke-static {v0, v0}, LMain;->takeTwo(Ljava/lang/String;LMain;)V
    add-int/2addr v3, p0
    return v3
.end method

.method static takeTwo(Ljava/lang/String;LMain;)V
    .locals 0
    return-void
.end method

# An uninitialized string is in several registers across an irreducible loop and a handler: 4, 4.
.method static uninitializedString(I)I
    .locals 4
    new-instance v0, Ljava/lang/String;
    move-object v1, v0
    const/4 v3, 3
    if-eqz p0, :second
    :first
    move-object v2, v1
    move-object v1, v2
    :second
    move-object v2, v0
    add-int/lit8 v3, v3, -1
    if-gtz v3, :first
    :start
    div-int v3, v3, p0
    :end
    const-string v3, "text"
    invoke-direct {v2, v3}, Ljava/lang/String;-><init>(Ljava/lang/String;)V
    if-ne v0, v1, :split
    invoke-virtual {v1}, Ljava/lang/String;->length()I
    move-result p0
    :split
    return p0
    .catchall {:start .. :end} :end
.end method

# The object is a Main, though only Object's constructor runs: 1, 1.
.method static constructorOfSuperclass(I)I
    .locals 2
    new-instance v0, LMain;
    invoke-direct {v0}, Ljava/lang/Object;-><init>()V
    iget v1, v0, LMain;->value:I
    instance-of v0, v0, LMain;
    add-int/2addr v0, v1
    return v0
.end method

# A constant picked before a long loop is read after it as a float and as an int: 2 + 128, 4 + 129.
.method static untypedAcrossLongLoop(I)I
    .locals 2
    const/high16 v0, 0x40000000
    if-eqz p0, :join
    const/high16 v0, 0x40800000
    :join
    const v1, 3000000
    :loop
    add-int/lit8 v1, v1, -1
    if-gtz v1, :loop
    float-to-int v1, v0
    shr-int/lit8 v0, v0, 23
    add-int/2addr v0, v1
    return v0
.end method

.method static print(I)V
    .locals 1
    sget-object v0, Ljava/lang/System;->out:Ljava/io/PrintStream;
    invoke-virtual {v0, p0}, Ljava/io/PrintStream;->println(I)V
    return-void
.end method

.method public static main([Ljava/lang/String;)V
    .locals 2
    array-length v0, p0
    :loop
    invoke-static {v0}, LMain;->constantToBoolean(I)I
    move-result v1
    invoke-static {v1}, LMain;->print(I)V
    invoke-static {v0}, LMain;->narrowedOnOneArm(I)I
    move-result v1
    invoke-static {v1}, LMain;->print(I)V
    invoke-static {v0}, LMain;->wrappedInArray(I)I
    move-result v1
    invoke-static {v1}, LMain;->print(I)V
    invoke-static {v0}, LMain;->zeroOrArray(I)I
    move-result v1
    invoke-static {v1}, LMain;->print(I)V
    invoke-static {v0}, LMain;->nullAsTwoArrays(I)I
    move-result v1
    invoke-static {v1}, LMain;->print(I)V
    invoke-static {v0}, LMain;->constantsTypedByUse(I)I
    move-result v1
    invoke-static {v1}, LMain;->print(I)V
    invoke-static {v0}, LMain;->uninitializedString(I)I
    move-result v1
    invoke-static {v1}, LMain;->print(I)V
    invoke-static {v0}, LMain;->constructorOfSuperclass(I)I
    move-result v1
    invoke-static {v1}, LMain;->print(I)V
    invoke-static {v0}, LMain;->untypedAcrossLongLoop(I)I
    move-result v1
    invoke-static {v1}, LMain;->print(I)V
    add-int/lit8 v0, v0, 1
    const/4 v1, 2
    if-lt v0, v1, :loop
    return-void
.end method
