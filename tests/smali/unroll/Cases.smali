# Loops whose bodies are repeated. The pass runs after the IR is listed, so these look at Cranelift's.
# options: --inline constructors --emit clif
.class public LCases;
.super Ljava/lang/Object;

.field static a:I

# Four iterations become four copies. Each keeps its exit, and what follows gets the values of the copy that left.
# ir: imul
# ir: imul
# ir: imul
# ir: imul
.method public static hash(II)I
    .locals 3
    const/4 v2, 4
    const/4 v1, 0
    :loop
    if-ge v1, v2, :done
    if-eq v1, p1, :done
    mul-int/lit8 p0, p0, 37
    add-int/2addr p0, v1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    add-int/2addr p0, v1
    return p0
.end method

# With a profile, this loop is repeated. Its count leaves each remainder in turn.
.method public static longRunning(II)I
    .locals 3
    const v2, 100000
    add-int/2addr v2, p1
    const/4 v1, 0
    :loop
    if-ge v1, v2, :done
    mul-int/lit8 p0, p0, 37
    add-int/2addr p0, v1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return p0
.end method

# Not here: without a profile, nothing says that the loop runs long.
# ir: imul
# ir-not: imul
.method public static unknownCount(II)I
    .locals 2
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    mul-int/lit8 p0, p0, 37
    add-int/2addr p0, v1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return p0
.end method

# Not here: the call costs more than the jump back.
# ir: imul
# ir-not: imul
.method public static withCall(II)I
    .locals 3
    const/4 v2, 4
    const/4 v1, 0
    :loop
    if-ge v1, v2, :done
    invoke-static {}, LCases;->bump()V
    mul-int/lit8 p0, p0, 37
    add-int/2addr p0, v1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return p0
.end method

# Adds 100 to a.
.method static bump()V
    .locals 1
    sget v0, LCases;->a:I
    add-int/lit8 v0, v0, 100
    sput v0, LCases;->a:I
    return-void
.end method
