# Phis that always hold the same value.
.class public LCases;
.super Ljava/lang/Object;

# Two fields of a local point start equal and step together, so their difference is zero.
# ir: return 0
.method public static stepTogether(II)I
    .locals 4
    new-instance v0, LPoint;
    invoke-direct {v0, p0, p0}, LPoint;-><init>(II)V
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    iget v2, v0, LPoint;->x:I
    iget v3, v0, LPoint;->y:I
    iput v3, v0, LPoint;->x:I
    iput v2, v0, LPoint;->y:I
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    iget v2, v0, LPoint;->x:I
    iget v3, v0, LPoint;->y:I
    sub-int/2addr v2, v3
    return v2
.end method

# Not here: they start equal, and part ways.
# ir: = sub
.method public static partWays(II)I
    .locals 4
    new-instance v0, LPoint;
    invoke-direct {v0, p0, p0}, LPoint;-><init>(II)V
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    iget v2, v0, LPoint;->x:I
    iput v2, v0, LPoint;->y:I
    iput v1, v0, LPoint;->x:I
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    iget v2, v0, LPoint;->x:I
    iget v3, v0, LPoint;->y:I
    sub-int/2addr v2, v3
    return v2
.end method
