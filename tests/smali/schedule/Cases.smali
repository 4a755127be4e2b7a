# Arithmetic that moves to where it is needed. The pass runs after the IR is listed, so these look at Cranelift's.
# options: --inline constructors --disable unroll,select --emit clif
.class public LCases;
.super Ljava/lang/Object;

.field static a:I

# Only the code after the loop reads the product.
# ir-not: imul
# ir: brif
# ir: imul
.method public static lastProduct(II)I
    .locals 2
    and-int/lit8 v0, p0, 7
    :again
    mul-int v1, v0, p1
    add-int/lit8 v0, v0, 1
    const/16 p0, 9
    if-lt v0, p0, :again
    return v1
.end method

# Not here: each iteration needs it.
# ir: imul
# ir: brif
# ir-not: imul
.method public static storedProduct(II)I
    .locals 2
    and-int/lit8 v0, p0, 7
    :again
    mul-int v1, v0, p1
    sget p0, LCases;->a:I
    xor-int/2addr p0, v1
    sput p0, LCases;->a:I
    add-int/lit8 v0, v0, 1
    const/16 p0, 9
    if-lt v0, p0, :again
    return v1
.end method

# Not here: its only use is in a loop, which runs more often.
# ir: imul
# ir: jump
# ir-not: imul
.method public static productBeforeLoop(II)I
    .locals 2
    mul-int v1, p0, p1
    const/4 v0, 0
    :again
    xor-int/2addr p1, v1
    add-int/2addr p1, v0
    add-int/lit8 v0, v0, 1
    const/16 p0, 99
    if-lt v0, p0, :again
    return p1
.end method
