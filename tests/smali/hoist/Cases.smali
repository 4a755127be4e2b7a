# What leaves a loop. A loop starts at its poll.
.class public LCases;
.super Ljava/lang/Object;

.field static a:I

# The product is the same in each iteration.
# ir: = mul
# ir: poll
# ir-not: = mul
.method public static invariantProduct(II)I
    .locals 3
    const/4 v0, 0
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    mul-int v2, p0, p0
    add-int/2addr v0, v2
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method

# The null check and the load go ahead of the loop.
# ir: guard-not
# ir: load field
# ir: poll
# ir-not: load
.method public static invariantField(LPoint;I)I
    .locals 3
    const/4 v0, 0
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    iget v2, p0, LPoint;->x:I
    add-int/2addr v0, v2
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method

# A moved check fails for a loop that never runs, which must not throw.
# ir: guard-not
# ir: poll
.method public static nullInEmptyLoop(II)I
    .locals 4
    invoke-static {p0}, LCases;->pointUnlessZero(I)LPoint;
    move-result-object v3
    const/4 v0, 0
    :try
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    iget v2, v3, LPoint;->x:I
    add-int/2addr v0, v2
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    :end
    .catchall {:try .. :end} :failed
    return v0
    :failed
    const/4 v0, -1
    return v0
.end method

# The division follows its check out of the loop.
# ir: guard-not
# ir: = div
# ir: poll
.method public static invariantQuotient(II)I
    .locals 4
    const/16 v3, 60
    const/4 v0, 0
    :try
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    div-int v2, v3, p0
    add-int/2addr v0, v2
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    :end
    .catchall {:try .. :end} :failed
    return v0
    :failed
    const/4 v0, -1
    return v0
.end method

# Not here: only the test in the loop makes the division safe.
# ir-not: = div
# ir: poll
# ir: = div
.method public static guardedQuotient(II)I
    .locals 4
    const/16 v3, 60
    const/4 v0, 0
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    if-eqz p0, :skip
    div-int v2, v3, p0
    add-int/2addr v0, v2
    :skip
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method

# Not here: the other point may be the same.
# ir: poll
# ir: load field
.method public static storedThroughAlias(LPoint;LPoint;I)I
    .locals 3
    const/4 v0, 0
    const/4 v1, 0
    :loop
    if-ge v1, p2, :done
    iget v2, p0, LPoint;->x:I
    add-int/2addr v0, v2
    iput v0, p1, LPoint;->x:I
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method

# Not here: the call changes the field.
# ir: poll
# ir: load static
.method public static changedByCall(II)I
    .locals 3
    sput p0, LCases;->a:I
    const/4 v0, 0
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    invoke-static {}, LCases;->bump()V
    sget v2, LCases;->a:I
    add-int/2addr v0, v2
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method

.method static pointUnlessZero(I)LPoint;
    .locals 1
    const/4 v0, 0
    if-eqz p0, :done
    new-instance v0, LPoint;
    invoke-direct {v0, p0, p0}, LPoint;-><init>(II)V
    :done
    return-object v0
.end method

# Adds 100 to a.
.method static bump()V
    .locals 1
    sget v0, LCases;->a:I
    add-int/lit8 v0, v0, 100
    sput v0, LCases;->a:I
    return-void
.end method
