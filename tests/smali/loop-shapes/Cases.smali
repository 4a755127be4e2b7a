# Loops that are copied for an invariant test, count with a long, or read what they last stored.
# A case gives -1 if it goes out of bounds.
.class public LCases;
.super Ljava/lang/Object;

# The flag is tested ahead of two loops, neither of which checks an index.
# ir-not: guard bounds
# ir: if
# ir: load element
# ir: load element
.method public static sumOrProduct([II)I
    .locals 4
    const/4 v0, 1
    array-length v3, p0
    const/4 v1, 0
    :loop
    if-ge v1, v3, :done
    aget v2, p0, v1
    if-eqz p1, :sum
    mul-int/2addr v0, v2
    aput v0, p0, v1
    goto :next
    :sum
    add-int/2addr v0, v2
    :next
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method

# The long becomes an int once its limit is known to fit, and then its checks leave the loop.
# ir: loop-predicate
# ir-not: guard bounds
.method public static longCounter([II)I
    .locals 8
    const/4 v0, 0
    int-to-long v4, p1
    const-wide/16 v2, 0
    const-wide/16 v6, 1
    :try
    :loop
    cmp-long v1, v2, v4
    if-gez v1, :done
    long-to-int v1, v2
    aget v1, p0, v1
    add-int/2addr v0, v1
    add-long/2addr v2, v6
    goto :loop
    :done
    :end
    .catchall {:try .. :end} :failed
    return v0
    :failed
    const/4 v0, -1
    return v0
.end method

# Each sum goes to the next iteration in a register: one load is ahead of the loop, and one in it.
# ir: load element
# ir: jump
# ir: load element
# ir-not: load element
.method public static prefixSums([I)I
    .locals 4
    const/4 v0, 0
    array-length v3, p0
    const/4 v1, 1
    :loop
    if-ge v1, v3, :done
    add-int/lit8 v2, v1, -1
    aget v0, p0, v2
    aget v2, p0, v1
    add-int/2addr v0, v2
    aput v0, p0, v1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method

# Not here: the other array may be the same one.
# ir-not: load element
# ir: if
# ir: load element
.method public static sumsBesideStores([I[I)I
    .locals 4
    const/4 v0, 0
    array-length v3, p0
    const/4 v1, 1
    :loop
    if-ge v1, v3, :done
    add-int/lit8 v2, v1, -1
    aget v2, p0, v2
    add-int/2addr v0, v2
    aput v0, p0, v1
    aput v1, p1, v1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method
