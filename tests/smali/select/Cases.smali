# Branches that become conditional moves. The pass runs after the IR is listed, so these look at Cranelift's.
# options: --inline constructors --emit clif
.class public LCases;
.super Ljava/lang/Object;

.field static a:I

# The arms only pick a value.
# ir-not: brif
# ir: select
.method public static larger(II)I
    .locals 0
    if-ge p0, p1, :done
    move p0, p1
    :done
    return p0
.end method

# A little arithmetic is done on both paths.
# ir-not: brif
# ir: select
.method public static distance(II)I
    .locals 1
    if-ge p0, p1, :above
    sub-int v0, p1, p0
    goto :done
    :above
    sub-int v0, p0, p1
    :done
    return v0
.end method

# Not here: the division is safe only on its arm.
# ir-not: select
# ir: sdiv
# ir-not: select
.method public static quotientOrZero(II)I
    .locals 1
    const/4 v0, 0
    if-eqz p1, :done
    div-int v0, p0, p1
    :done
    return v0
.end method

# Not here: the store must happen on its arm only.
# ir-not: select
.method public static storeOnOneArm(II)I
    .locals 1
    sput p0, LCases;->a:I
    if-ge p0, p1, :done
    sput p1, LCases;->a:I
    move p0, p1
    :done
    sget v0, LCases;->a:I
    add-int/2addr v0, p0
    return v0
.end method
