# Calls that are replaced by their targets, without a profile.
# options: --inline all
.class public LCases;
.super Ljava/lang/Object;

# A small static method goes, and so do the calls in it.
# ir-not: call
.method public static nestedHelpers(I)I
    .locals 1
    invoke-static {p0}, LCases;->fourTimes(I)I
    move-result v0
    return v0
.end method

# Not here: the user has named the callee.
# options: --never-inline fourTimes
# ir: call direct LCases;->fourTimes
.method public static excludedByName(I)I
    .locals 1
    invoke-static {p0}, LCases;->fourTimes(I)I
    move-result v0
    return v0
.end method

# The class of a new object is exact, so its virtual call has one target.
# ir-not: call direct
# ir: return 4
.method public static exactReceiver()I
    .locals 1
    new-instance v0, LSquare;
    invoke-direct {v0}, LSquare;-><init>()V
    invoke-virtual {v0}, LShape;->area()I
    move-result v0
    return v0
.end method

# Not here: either class can come back from the call.
# options: --never-inline pick
# ir: call virtual LShape;->area
.method public static unknownReceiver(I)I
    .locals 1
    invoke-static {p0}, LCases;->pick(I)LShape;
    move-result-object v0
    invoke-virtual {v0}, LShape;->area()I
    move-result v0
    return v0
.end method

# The callee's exception reaches the caller's handler.
# ir-not: call direct
# ir: = div
.method public static calleeThrows(II)I
    .locals 1
    :try
    invoke-static {p0, p1}, LCases;->quotient(II)I
    :end
    .catchall {:try .. :end} :failed
    move-result v0
    return v0
    :failed
    const/4 v0, -1
    return v0
.end method

# Recursion is unfolded only so far, and a call stays.
# ir: call direct LCases;->triangle
.method public static triangle(I)I
    .locals 1
    if-lez p0, :done
    add-int/lit8 v0, p0, -1
    invoke-static {v0}, LCases;->triangle(I)I
    move-result v0
    add-int/2addr p0, v0
    :done
    return p0
.end method

.method static twice(I)I
    .locals 0
    add-int/2addr p0, p0
    return p0
.end method

.method static fourTimes(I)I
    .locals 1
    invoke-static {p0}, LCases;->twice(I)I
    move-result v0
    invoke-static {v0}, LCases;->twice(I)I
    move-result v0
    return v0
.end method

.method static quotient(II)I
    .locals 0
    div-int/2addr p0, p1
    return p0
.end method

.method static pick(I)LShape;
    .locals 1
    if-eqz p0, :plain
    new-instance v0, LSquare;
    invoke-direct {v0}, LSquare;-><init>()V
    return-object v0
    :plain
    new-instance v0, LShape;
    invoke-direct {v0}, LShape;-><init>()V
    return-object v0
.end method

# The copy of a new object is virtual too.
# ir-not: call
# ir-not: new
.method public static copiedCell(I)I
    .locals 1
    new-instance v0, LCell;
    invoke-direct {v0, p0}, LCell;-><init>(I)V
    invoke-virtual {v0}, LCell;->copy()LCell;
    move-result-object v0
    iget v0, v0, LCell;->value:I
    return v0
.end method
