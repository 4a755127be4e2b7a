# Objects that are allocated only where they escape.
.class public LCases;
.super Ljava/lang/Object;

.field static a:I
.field static b:I
.field static kept:Ljava/lang/Object;

# The object is made on the arm that publishes it.
# ir-not: = new
# ir: if
# ir: = new LPoint;
.method public static escapesOnOneArm(II)I
    .locals 1
    new-instance v0, LPoint;
    invoke-direct {v0, p0, p1}, LPoint;-><init>(II)V
    if-gez p0, :join
    sput-object v0, LCases;->kept:Ljava/lang/Object;
    :join
    iget v0, v0, LPoint;->y:I
    return v0
.end method

# A failed check rebuilds the object, and the handler reads it.
# expect: allocations<=0
# ir: guard-not * #0=LPoint;
.method public static rebuiltForHandler(II)I
    .locals 2
    new-instance v0, LPoint;
    invoke-direct {v0, p0, p1}, LPoint;-><init>(II)V
    :try
    div-int v1, p0, p1
    :end
    .catchall {:try .. :end} :failed
    return v1
    :failed
    iget v1, v0, LPoint;->x:I
    add-int/lit8 v1, v1, 50
    return v1
.end method

# Identity is known without the objects: two names for one on an arm, and two objects on the other.
# expect: allocations<=0
.method public static identity(II)I
    .locals 2
    new-instance v0, LPoint;
    invoke-direct {v0, p0, p1}, LPoint;-><init>(II)V
    if-eqz p0, :second
    if-ne v0, v0, :differ
    const/4 v0, 1
    return v0
    :second
    new-instance v1, LPoint;
    invoke-direct {v1, p0, p1}, LPoint;-><init>(II)V
    if-ne v0, v1, :differ
    const/4 v0, 2
    return v0
    :differ
    const/4 v0, 3
    return v0
.end method

# The last point of a loop, or null if it never ran.
# expect: allocations<=0
.method public static lastOrNull(II)I
    .locals 2
    const/4 v0, 0
    const/4 v1, 0
    :loop
    if-ge v1, p1, :done
    new-instance v0, LPoint;
    invoke-direct {v0, v1, p0}, LPoint;-><init>(II)V
    add-int/lit8 v1, v1, 1
    goto :loop
    :done
    if-eqz v0, :failed
    iget v0, v0, LPoint;->x:I
    return v0
    :failed
    const/4 v0, -1
    return v0
.end method

# Not here: the callee changes the object.
# expect: allocations>=1 field_loads>=1
.method public static passedToCall(II)I
    .locals 1
    new-instance v0, LPoint;
    invoke-direct {v0, p0, p1}, LPoint;-><init>(II)V
    invoke-static {v0}, LCases;->nudge(LPoint;)V
    iget v0, v0, LPoint;->x:I
    return v0
.end method

# Not here: the second name is the first on one path only, and a store through it must show.
.method public static aliasOnOneArm(II)I
    .locals 3
    new-instance v0, LPoint;
    invoke-direct {v0, p0, p1}, LPoint;-><init>(II)V
    move-object v1, v0
    if-eqz p0, :join
    new-instance v1, LPoint;
    invoke-direct {v1, p1, p0}, LPoint;-><init>(II)V
    :join
    const/16 v2, 77
    iput v2, v1, LPoint;->x:I
    iget v0, v0, LPoint;->x:I
    return v0
.end method

# Not here: the length is unknown, and a negative one throws.
# expect: allocations>=1
.method public static unknownLength(II)I
    .locals 2
    :try
    new-array v0, p0, [I
    const/4 v1, 1
    aput p1, v0, v1
    and-int/lit8 v1, p1, 1
    aget v0, v0, v1
    :end
    .catchall {:try .. :end} :failed
    return v0
    :failed
    const/4 v0, -1
    return v0
.end method

# The array is made for a load that needs no check, just after a store and ahead of a merge.
.method public static madeWithoutCheck(II)I
    .locals 2
    const/16 v0, 8
    new-array v0, v0, [I
    const/4 v1, 3
    aput p0, v0, v1
    sput p0, LCases;->a:I
    and-int/lit8 v1, p1, 7
    aget v1, v0, v1
    goto :next
    :next
    sput v1, LCases;->b:I
    return v1
.end method

.method static nudge(LPoint;)V
    .locals 1
    iget v0, p0, LPoint;->x:I
    add-int/lit8 v0, v0, 1
    iput v0, p0, LPoint;->x:I
    return-void
.end method

# A short copy between new arrays lets neither escape.
# ir-not: new-array
# ir: return v1
.method public static shortCopy(II)I
    .locals 5
    filled-new-array {p0, p1}, [I
    move-result-object v0
    const v4, 2
    const v3, 3
    new-array v2, v3, [I
    const v1, 0
    const v3, 1
    invoke-static {v0, v1, v2, v3, v4}, Ljava/lang/System;->arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V
    aget v0, v2, v4
    return v0
.end method

# A test has fixed the count.
# ir-not: copy-elements
.method public static copiedExactly([II)I
    .locals 3
    const/4 v1, 2
    const/4 v2, 0
    new-array v0, v1, [I
    if-ne p1, v1, :done
    invoke-static {p0, v2, v0, v2, p1}, Ljava/lang/System;->arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V
    aget v2, v0, v2
    :done
    return v2
.end method

# A test has only bounded the count.
# ir: copy-elements
.method public static copiedAtMost([II)I
    .locals 3
    const/4 v1, 2
    const/4 v2, 0
    new-array v0, v1, [I
    if-gt p1, v1, :done
    invoke-static {p0, v2, v0, v2, p1}, Ljava/lang/System;->arraycopy(Ljava/lang/Object;ILjava/lang/Object;II)V
    aget v2, v0, v2
    :done
    return v2
.end method
