# Loads and stores around loops and merges.
.class public LCases;
.super Ljava/lang/Object;

.field static a:I
.field static b:I
.field static kept:Ljava/lang/Object;

# A store of the same value cannot change a cell, whether or not it hits it.
# expect: loads<=0
.method public static sameValueThroughAlias(LPoint;LPoint;I)I
    .locals 1
    iput p2, p0, LPoint;->x:I
    iput p2, p1, LPoint;->x:I
    iget v0, p0, LPoint;->x:I
    return v0
.end method

# Not here: the value differs.
# expect: loads>=1
.method public static otherValueThroughAlias(LPoint;LPoint;II)I
    .locals 1
    iput p2, p0, LPoint;->x:I
    iput p3, p1, LPoint;->x:I
    iget v0, p0, LPoint;->x:I
    return v0
.end method

# The field holds the merged value already.
# expect: stores<=2
.method public static storeOfEqualPhi(II)I
    .locals 1
    if-eqz p0, :other
    const/4 v0, 1
    sput v0, LCases;->a:I
    if-eqz p1, :early
    goto :join
    :other
    const/4 v0, 2
    sput v0, LCases;->a:I
    if-eqz p1, :early
    :join
    sput v0, LCases;->a:I
    :early
    sget v0, LCases;->a:I
    return v0
.end method

# Swapping two equal fields changes nothing, however often it is done.
# expect: loads<=0 stores<=2
.method public static swapOfEquals(II)I
    .locals 4
    sput p0, LCases;->a:I
    sput p0, LCases;->b:I
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    sget v2, LCases;->a:I
    sget v3, LCases;->b:I
    sput v3, LCases;->a:I
    sput v2, LCases;->b:I
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    sget v0, LCases;->a:I
    return v0
.end method

# Not here: the fields start with different values.
.method public static swapOfOthers(II)I
    .locals 4
    sput p0, LCases;->a:I
    sput p1, LCases;->b:I
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    sget v2, LCases;->a:I
    sget v3, LCases;->b:I
    sput v3, LCases;->a:I
    sput v2, LCases;->b:I
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    invoke-static {}, LCases;->bump()V
    sget v0, LCases;->a:I
    return v0
.end method

# Each call is followed by a store, so the field is known at the header.
# expect: loads<=0
.method public static storedAfterCall(II)I
    .locals 2
    sput p0, LCases;->a:I
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    invoke-static {}, LCases;->bump()V
    sput v1, LCases;->a:I
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    sget v0, LCases;->a:I
    return v0
.end method

# Not here: the call comes last.
# expect: loads>=1
.method public static storedBeforeCall(II)I
    .locals 2
    sput p0, LCases;->a:I
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    sput v1, LCases;->a:I
    invoke-static {}, LCases;->bump()V
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    sget v0, LCases;->a:I
    return v0
.end method

# Zeros stored into a new array leave all of it zero.
# expect: loads<=0 stores<=0
.method public static zerosIntoNewArray(II)I
    .locals 5
    new-array v3, p1, [I
    const/4 v4, 0
    move v0, p0
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    aget v2, v3, v1
    add-int/2addr v0, v2
    aput v4, v3, v1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v0
.end method

# The loop cannot see the first store, and the second follows it.
# expect: stores<=1
.method public static overwrittenAfterLoop(II)I
    .locals 2
    sput p0, LCases;->a:I
    const/4 v0, 0
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    add-int/2addr v0, v1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    sput v0, LCases;->a:I
    return v0
.end method

# Not here: the division in the loop may throw, and the handler reads the field.
.method public static seenFromLoop(II)I
    .locals 3
    sput p1, LCases;->a:I
    const/4 v0, 0
    :try
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    add-int/lit8 v2, v1, -2
    div-int v0, p0, v2
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    :end
    .catchall {:try .. :end} :failed
    sput v0, LCases;->a:I
    :failed
    sget v0, LCases;->a:I
    return v0
.end method

# Once the middle store is gone, the last puts back what is there.
# expect: stores<=0
.method public static changedAndRestored(LPoint;I)I
    .locals 1
    iget v0, p0, LPoint;->x:I
    iput p1, p0, LPoint;->x:I
    iput v0, p0, LPoint;->x:I
    return v0
.end method

# Nothing reads the array after the second store.
# expect: stores<=1
.method public static afterLastRead(II)I
    .locals 3
    add-int/lit8 v0, p1, 1
    new-array v0, v0, [I
    const/4 v1, 0
    aput p0, v0, v1
    aget v2, v0, p1
    aput p1, v0, v1
    return v2
.end method

# A sum in a field is stored once, after the loop.
# ir: poll
# ir-not: store
# ir: jump
# ir: store static
.method public static sumInField(II)I
    .locals 3
    sput p0, LCases;->a:I
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    sget v2, LCases;->a:I
    add-int/2addr v2, v1
    sput v2, LCases;->a:I
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    invoke-static {}, LCases;->bump()V
    sget v0, LCases;->a:I
    return v0
.end method

# The field is not known ahead of the loop, so it is loaded there, and stored at the end.
# ir: load field
# ir: poll
# ir-not: field
# ir: jump
# ir: store field
.method public static updatedField(LPoint;I)I
    .locals 3
    and-int/lit8 p1, p1, 7
    sput p1, LCases;->b:I
    invoke-static {}, LCases;->bump()V
    sget p1, LCases;->b:I
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    iget v2, p0, LPoint;->x:I
    add-int/2addr v2, v1
    iput v2, p0, LPoint;->x:I
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    invoke-static {}, LCases;->bump()V
    iget v0, p0, LPoint;->x:I
    return v0
.end method

# So is an element whose index does not change, and a bad index still throws only if the loop runs.
# ir: load element
# ir: poll
# ir-not: element
# ir: jump
# ir: store element
.method public static updatedElement([III)I
    .locals 3
    :try
    const/4 v1, 0
    :loop
    if-ge v1, p2, :done
    aget v2, p0, p1
    add-int/2addr v2, v1
    aput v2, p0, p1
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    :end
    .catchall {:try .. :end} :failed
    invoke-static {}, LCases;->bump()V
    const/4 v0, 1
    aget v0, p0, v0
    return v0
    :failed
    const/4 v0, -1
    return v0
.end method

# Not here: the other point may be the same.
# ir: poll
# ir: load field
.method public static updatedThroughAlias(LPoint;LPoint;II)I
    .locals 3
    const/4 v1, 0
    :loop
    if-ge v1, p3, :done
    iget v2, p0, LPoint;->x:I
    add-int/lit8 v2, v2, 1
    iput v2, p0, LPoint;->x:I
    iget v2, p1, LPoint;->x:I
    add-int/2addr v2, v2
    iput v2, p1, LPoint;->x:I
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    iget v0, p0, LPoint;->x:I
    return v0
.end method

# Only one path checks the index, so the element is not loaded again where the call may have changed it.
.method public static uncheckedElement(II)I
    .locals 4
    const/16 v0, 40
    new-array v0, v0, [I
    sput-object v0, LCases;->kept:Ljava/lang/Object;
    if-eqz p1, :join
    and-int/lit8 v1, p0, -4
    if-nez v1, :join
    aput p1, v0, p0
    :join
    const/4 v2, 0
    const/4 v1, 0
    :loop
    const/16 v3, 16
    if-ge v1, v3, :done
    if-eqz p1, :quiet
    if-ltz p0, :quiet
    aget v3, v0, p0
    add-int/2addr v2, v3
    :quiet
    and-int/lit8 v3, v1, 1
    if-nez v3, :next
    and-int/lit8 v3, v1, 2
    if-nez v3, :next
    and-int/lit8 v3, v1, 4
    if-nez v3, :next
    and-int/lit8 v3, v1, 8
    if-nez v3, :next
    invoke-static {}, LCases;->bump()V
    :next
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    return v2
.end method

# Adds 100 to a.
.method static bump()V
    .locals 1
    sget v0, LCases;->a:I
    add-int/lit8 v0, v0, 100
    sput v0, LCases;->a:I
    return-void
.end method
