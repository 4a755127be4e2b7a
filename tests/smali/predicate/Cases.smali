# Bounds checks that are replaced by checks ahead of a counted loop. A case gives -1 if it goes out of bounds.
.class public LCases;
.super Ljava/lang/Object;

# No check is left in a loop over a whole array, and no poll.
# ir-not: guard bounds
# ir-not: poll
.method public static wholeArray([I)I
    .locals 4
    const/4 v0, 0
    array-length v3, p0
    const/4 v1, 0
    :loop
    if-ge v1, v3, :done
    aget v2, p0, v1
    add-int/2addr v0, v2
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method

# Both ends are checked once. An empty range throws nothing, wherever it lies.
# ir: loop-predicate
# ir-not: guard bounds
.method public static range([III)I
    .locals 3
    const/4 v0, 0
    :try
    move v1, p1
    :loop
    if-ge v1, p2, :done
    aget v2, p0, v1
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

# The index is linear in a counter that falls.
# ir-not: guard bounds
.method public static downward([III)I
    .locals 3
    const/4 v0, 0
    :try
    move v1, p2
    :loop
    if-le v1, p1, :done
    add-int/lit8 v2, v1, -1
    aget v2, p0, v2
    add-int/2addr v0, v2
    add-int/lit8 v1, v1, -1
    goto :loop
    :done
    :end
    .catchall {:try .. :end} :failed
    return v0
    :failed
    const/4 v0, -1
    return v0
.end method

# With a step of two, the limit may lie beyond the array.
# ir-not: guard bounds
.method public static everyOther([III)I
    .locals 3
    const/4 v0, 0
    :try
    move v1, p1
    :loop
    if-ge v1, p2, :done
    aget v2, p0, v1
    add-int/2addr v0, v2
    add-int/lit8 v1, v1, 2
    goto :loop
    :done
    :end
    .catchall {:try .. :end} :failed
    return v0
    :failed
    const/4 v0, -1
    return v0
.end method

# A limit that is allowed itself, up to the greatest int.
# ir-not: guard bounds
.method public static inclusive([III)I
    .locals 3
    const/4 v0, 0
    :try
    move v1, p1
    :loop
    if-gt v1, p2, :done
    aget v2, p0, v1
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

# The iterations before a fault still happen.
# ir-not: guard bounds
.method public static sumUntilFault([III)I
    .locals 3
    const/4 v0, 0
    :try
    move v1, p1
    :loop
    if-ge v1, p2, :done
    aget v2, p0, v1
    add-int/2addr v0, v2
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    :end
    .catchall {:try .. :end} :failed
    :failed
    return v0
.end method

# Not here: a square is not linear.
# ir: guard bounds
.method public static squares([III)I
    .locals 3
    const/4 v0, 0
    :try
    move v1, p1
    :loop
    if-ge v1, p2, :done
    mul-int v2, v1, v1
    aget v2, p0, v2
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

# Not here: only some iterations reach the check.
# ir: guard bounds
.method public static oddOnly([III)I
    .locals 3
    const/4 v0, 0
    :try
    move v1, p1
    :loop
    if-ge v1, p2, :done
    and-int/lit8 v2, v1, 1
    if-eqz v2, :skip
    aget v2, p0, v1
    add-int/2addr v0, v2
    :skip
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
